"""Plays a stored turn from its start, as far as its recorded answers go, and writes down what comes of it."""

import gc
import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from pydantic import TypeAdapter

from fracas.engine import counted
from fracas.errors import BadInput, Fault
from fracas.fan_council_campaign.commands import editing, submitting
from fracas.fan_council_campaign.rules.operations import DOCTRINE
from fracas.fan_council_campaign.rules.sequence import play
from fracas.fan_council_campaign.rules.turn import Asked, Turn, Waiting
from fracas.fan_council_campaign.storage.records import record_of
from fracas.fan_council_campaign.storage.store import Due, Place, Store, StoredQuestion, StoredTurn, state_text
from fracas.fan_council_campaign.world.state import RULESET
from fracas.games.questions import Option, Question, Stale, decision_question
from fracas.games.stored_moments import rules_version

#: Stands for an answer from before an undo that is none of the options, such as a MegaMek result.
AS_BEFORE = "same"
_LONGEST_LABEL = 200
_SELDOM = 1_000_000, 20, 1 << 30
_OPTIONS = TypeAdapter(tuple[Option, ...])


def question_of(stored: StoredQuestion) -> Question:
    data = stored.question
    return Question(
        id=stored.id,
        seat=stored.seat,
        options=_OPTIONS.validate_python(data["options"]),
        about=data["about"] or "A secret operation",
        so_far=tuple(data["so_far"]),
        **{key: data[key] for key in ("kind", "rule", "prompt", "default", "hint")},
    )


def watched(stored: StoredQuestion, seat: str | None) -> Question | None:
    """A question that is put to somebody else, with only what this seat may read of it."""
    lines = stored.question.get("watchers", {}).get(seat)
    if lines is None:
        return None
    # Its id would count the game master's other questions.
    return replace(question_of(stored), id=0, options=(), default="", hint="", so_far=tuple(lines))


def turn_rules() -> str:
    """A version that changes whenever the code that resolves a turn does."""
    return rules_version(RULESET, "fracas.fan_council_campaign")


@contextmanager
def _without_collections() -> Iterator[None]:
    """A turn makes millions of objects and hardly a cycle, and searching them all for one would double its time."""
    thresholds = gc.get_threshold()
    gc.set_threshold(*_SELDOM)
    try:
        yield
    finally:
        if thresholds != _SELDOM:  # Or else another turn, perhaps on another thread, has the usual ones to put back.
            gc.set_threshold(*thresholds)


@_without_collections()
def replay(store: Store, turn: StoredTurn, answers: Mapping[Place, str], *, auto: bool) -> Turn:
    """It has run to its end unless it is `waiting`."""
    t = Turn(store.world(turn.number), turn.dice, answers, auto=auto)
    with suppress(Waiting):
        play(t, store.sheets(turn.number))
    return t


@_without_collections()
def resolve(store: Store, seed: int | None, *, auto: bool) -> tuple[bool, tuple[Fault, ...]]:
    """Says whether the turn has closed, and which rows it passed over."""
    _refit(store, turn := store.current)
    answers = store.answers(turn.number)
    if seed is not None and seed != turn.seed:
        if answers:
            raise BadInput(f"turn {turn.number} is being resolved, so its dice are settled; finish it, or undo it")
        store.reopen(turn.number)
        turn = turn._replace(seed=seed)
    store.begin(turn, turn_rules())
    if auto:
        for place, text in store.answers(turn.number, set_aside=True).items():
            if place not in answers:
                store.reinstate(turn.number, place, answers.setdefault(place, text))
    t = replay(store, turn, answers, auto=auto)
    _post_questions(store, t)
    if not t.waiting:
        state = state_text(t.world)
        store.close_turn(t.number, record_of(t, state))
        store.open_turn(t.world, state)
        submitting.repeat_orders(store, t.number)
        renew(store, t.number)
        editing.correct_again(store)
    return not t.waiting, tuple(t.passed_over)


def answer(store: Store, stored: StoredQuestion, text: str) -> None:
    if _refit(store, turn := store.current):
        standing = {(question.seat, question.id): question for question in store.open_questions()}
        if (stored.seat, stored.id) not in standing:
            raise Stale("an upgrade has changed what the turn asks; the game master should run `resolve` again")
        stored = standing[stored.seat, stored.id]
    text = text or stored.question["default"]
    if text.casefold() == AS_BEFORE:
        text = store.answers(turn.number, set_aside=True).get(stored.place, text)
    t = replay(store, turn, store.answers(turn.number) | {stored.place: text}, auto=False)
    if stored.place in t.refused:
        raise t.refused[stored.place]
    store.update(stored._replace(answer=text))
    _post_questions(store, t)


def _refit(store: Store, turn: StoredTurn) -> bool:
    """If other rules began the turn, match its answers to today's questions, and set aside those that fit none.

    Within a fight an answer's key is only a count, which shifts with every question that the rules gain or lose.
    """
    if not turn.begun or turn.rules == turn_rules():
        return False
    answers = {place: text for place, text in store.answers(turn.number).items() if not place[1]}
    unplaced = [stored for stored in store.answered_questions(turn.number) if stored.place not in answers]
    while True:
        t, placed = replay(store, turn, answers, auto=False), len(answers)
        for asked in t.waiting:
            place = asked.scope, asked.key
            stored = next((old for old in unplaced if _is_same(old, asked) and _fits(asked, str(old.answer))), None)
            if stored:
                unplaced.remove(stored)
                answers[place] = str(stored.answer)
                store.update(stored._replace(place=place))
        if len(answers) == placed:
            break
    for stored in unplaced:
        store.update(stored, withdrawn=True)
    if unplaced:
        notice = f"An upgrade changed the rules in mid-turn, and set aside {counted(len(unplaced), 'answer')}."
        store.give_notice(turn.number, notice, public=False)
    store.begin(turn, turn_rules())
    _post_questions(store, t)
    return True


def _is_same(stored: StoredQuestion, asked: Asked) -> bool:
    return (stored.place[0], stored.seat, stored.question["rule"]) == (asked.scope, asked.seat, asked.decision.rule)


def _fits(asked: Asked, text: str) -> bool:
    try:
        asked.decision.understand(text)
    except BadInput:
        return bool(asked.key) and text.casefold() == DOCTRINE
    return True


def _post_questions(store: Store, t: Turn) -> None:
    """A question that still stands keeps its id."""
    wanted, earlier = {(asked.scope, asked.key): asked for asked in t.waiting}, store.answers(t.number, set_aside=True)
    for stored in store.open_questions():
        if (asked := wanted.get(stored.place)) and _is_same(stored, asked):
            del wanted[stored.place]
        else:
            store.update(stored, withdrawn=True)
    for place, asked in wanted.items():
        question = decision_question(0, asked.decision)
        if place in earlier and _fits(asked, earlier[place]):
            question = _as_before(question, earlier[place])
        context = {"about": asked.about, "so_far": asked.so_far, "watchers": asked.watchers}
        store.ask(t.number, asked.seat, place, question.to_dict() | context)


def _as_before(question: Question, earlier: str) -> Question:
    """An answer that was set aside becomes the default."""
    if any(option.answer == earlier for option in question.options):
        return replace(question, default=earlier)
    label = "As answered before" + f": {earlier}" * (len(earlier) <= _LONGEST_LABEL)
    return replace(question, default=AS_BEFORE, options=(Option(AS_BEFORE, label), *question.options))


_LONGEST = timedelta(days=366)


def checked(time: datetime, every_days: float | None) -> Due:
    if time.utcoffset() is None:
        raise BadInput("a deadline needs its time zone")
    if not timedelta(0) < time - datetime.now(UTC) <= _LONGEST:
        raise BadInput("a deadline must lie ahead, by at most a year")
    if every_days is not None and not 1 <= every_days <= _LONGEST.days:
        raise BadInput(f"deadlines come every 1 to {_LONGEST.days} days")
    return Due(time, every_days)


def standing(store: Store) -> Due | None:
    """A turn that the game master has begun is left to them."""
    return None if (turn := store.current).begun else store.due(turn.number)


def renew(store: Store, turn: int) -> None:
    """The next turn keeps the rhythm, and has at least half the usual time, however early or late this one closed."""
    if (due := store.due(turn)) and due.every_days:
        period = timedelta(days=due.every_days)
        periods = math.ceil((datetime.now(UTC) - due.time) / period + 0.5)
        store.set_due(turn + 1, due._replace(time=due.time + periods * period))

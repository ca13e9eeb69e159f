"""Plays a stored turn from its start, as far as its recorded answers go, and writes down what comes of it."""

import gc
import hashlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import fracas
from fracas.campaign import editing
from fracas.campaign.records import record_of
from fracas.campaign.rules.sequence import play
from fracas.campaign.store import OpenQuestion, Place, Store, StoredTurn, state_text
from fracas.campaign.turn import Asked, Turn, Waiting
from fracas.errors import BadInput
from fracas.games.questions import Option, Question, decision_question

#: Stands for an answer from before an undo that is none of the options, such as a MegaMek result.
AS_BEFORE = "same"
_LONGEST_LABEL = 200


def question_of(stored: OpenQuestion) -> Question:
    data = stored.question
    return Question(
        id=stored.id,
        seat=stored.seat,
        options=tuple(Option(**option) for option in data["options"]),
        about=data["about"] or "A secret operation",
        so_far=tuple(data["so_far"]),
        **{key: data[key] for key in ("kind", "rule", "prompt", "default", "hint")},
    )


def watched(stored: OpenQuestion, seat: str | None) -> Question | None:
    """A question that is put to somebody else, with only what this seat may read of it."""
    lines = stored.question.get("watchers", {}).get(seat)
    if lines is None:
        return None
    # Its id would count the game master's other questions.
    return replace(question_of(stored), id=0, options=(), default="", hint="", so_far=tuple(lines))


@cache
def rules_version() -> str:
    """Changes whenever the code that resolves a turn does."""
    digest, root = hashlib.sha256(), Path(fracas.__file__).parent
    for folder in root / "engine", root / "rulesets" / "fan_council", Path(__file__).parent:
        for source in sorted(folder.rglob("*.py")):
            digest.update(source.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:12]


@contextmanager
def _without_collections() -> Iterator[None]:
    """A turn makes millions of objects that last, and searching them all for cycles would double its time."""
    thresholds = gc.get_threshold()
    gc.set_threshold(thresholds[0], thresholds[1], 1 << 30)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


def replay(store: Store, turn: StoredTurn, answers: Mapping[Place, str], *, auto: bool) -> Turn:
    """It has run to its end unless it is `waiting`."""
    with _without_collections():
        t = Turn(store.world(turn.number), turn.dice, answers, auto=auto)
        with suppress(Waiting):
            play(t, store.sheets(turn.number))
    return t


def resolve(store: Store, seed: int | None, *, auto: bool) -> bool:
    """Says whether the turn has closed."""
    turn = store.current
    answers = store.answers(turn.number)
    if seed is not None and seed != turn.seed:
        if answers:
            raise BadInput(f"turn {turn.number} is being resolved, so its dice are settled; finish it, or undo it")
        store.reopen(turn.number)
        turn = turn._replace(seed=seed)
    store.begin(turn)
    if auto:
        for place, text in store.answers(turn.number, set_aside=True).items():
            if place not in answers:
                store.reinstate(turn.number, place, answers.setdefault(place, text))
    t = replay(store, turn, answers, auto=auto)
    _post_questions(store, t)
    if not t.waiting:
        state = state_text(t.world)
        store.close_turn(t.number, record_of(t, state), rules_version())
        store.open_turn(t.world, state)
        editing.correct_again(store)
    return not t.waiting


def answer(store: Store, stored: OpenQuestion, text: str) -> None:
    turn = store.current
    text = text or stored.question["default"]
    if text.casefold() == AS_BEFORE:
        text = store.answers(turn.number, set_aside=True).get(stored.place, text)
    t = replay(store, turn, store.answers(turn.number) | {stored.place: text}, auto=False)
    if stored.place in t.refused:
        raise t.refused[stored.place]
    store.settle(stored, text)
    _post_questions(store, t)


def _post_questions(store: Store, t: Turn) -> None:
    """A question that still stands keeps its id."""
    wanted, earlier = {(asked.scope, asked.key): asked for asked in t.waiting}, store.answers(t.number, set_aside=True)
    for stored in store.open_questions():
        if not wanted.pop(stored.place, None):
            store.settle(stored, None)
    for place, asked in wanted.items():
        store.ask(t.number, asked.seat, place, _written(asked, earlier.get(place)))


def _written(asked: Asked, earlier: str | None) -> dict[str, Any]:
    question = decision_question(0, asked.decision)
    if earlier is not None:
        with suppress(BadInput):
            asked.decision.understand(earlier)
            question = _as_before(question, earlier)
    return question.to_dict() | {"about": asked.about, "so_far": asked.so_far, "watchers": asked.watchers}


def _as_before(question: Question, earlier: str) -> Question:
    """The answer that an undo set aside becomes the default."""
    if any(option.answer == earlier for option in question.options):
        return replace(question, default=earlier)
    label = "As answered before the undo" + f": {earlier}" * (len(earlier) <= _LONGEST_LABEL)
    return replace(question, default=AS_BEFORE, options=(Option(AS_BEFORE, label), *question.options))

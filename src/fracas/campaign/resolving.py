"""Plays a stored turn from its start, as far as its recorded answers go, and writes down what comes of it."""

import gc
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from fracas.campaign.records import digest, record_of
from fracas.campaign.rules.sequence import play
from fracas.campaign.store import OpenQuestion, Store, TurnRow, state_text
from fracas.campaign.turn import Asked, Turn, Waiting
from fracas.games.questions import Option, Question, decision_question


@dataclass(frozen=True, kw_only=True)
class CampaignQuestion(Question):
    #: The fight, move or mission that it belongs to.
    about: str = ""
    #: The last that the seat has heard of that.
    so_far: tuple[str, ...] = ()


def question_of(stored: OpenQuestion) -> CampaignQuestion:
    data = stored.question
    return CampaignQuestion(
        id=stored.id,
        seat=stored.seat,
        options=tuple(Option(**option) for option in data["options"]),
        so_far=tuple(data["so_far"]),
        **{key: data[key] for key in ("kind", "rule", "prompt", "default", "hint", "about")},
    )


def _stored(asked: Asked) -> dict[str, Any]:
    return decision_question(0, asked.decision).to_dict() | {"about": asked.about, "so_far": asked.so_far}


@contextmanager
def _without_collections() -> Iterator[None]:
    """A turn makes millions of objects that last, and searching them all for cycles would double its time."""
    thresholds = gc.get_threshold()
    gc.set_threshold(thresholds[0], thresholds[1], 1 << 30)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


def replay(store: Store, turn: TurnRow, answers: Mapping[tuple[str, str], str], *, auto: bool) -> Turn:
    """It has run to its end unless it is `waiting`."""
    with _without_collections():
        t = Turn(store.world(turn.number), turn.dice, answers, auto=auto)
        with suppress(Waiting):
            play(t, store.sheets(turn.number))
    return t


def post_questions(store: Store, t: Turn) -> None:
    """A question that still stands keeps its id."""
    wanted = {(asked.scope, asked.key): asked for asked in t.waiting}
    for stored in store.open_questions():
        if not wanted.pop((stored.scope, stored.key), None):
            store.settle(stored, None)
    for asked in wanted.values():
        store.ask(t.number, asked.seat, asked.scope, asked.key, _stored(asked))


def close(store: Store, t: Turn) -> None:
    state = state_text(t.world)
    store.close_turn(t.number, record_of(t, state), state)


def discrepancies(store: Store) -> Iterator[str]:
    """Resolve every past turn again, from its sheets, its answers and its secret."""
    *past, _ = store.turns()
    for turn in past:
        stored, t = store.record(turn.number), replay(store, turn, store.answers(turn.number), auto=True)
        if record_of(t, state_text(t.world)).text() != stored.text():
            yield f"turn {turn.number} does not come out as it is recorded"
        elif digest(store.state(turn.number + 1)) != stored.closing and not store.was_edited(turn.number + 1):
            yield f"turn {turn.number + 1} does not open as turn {turn.number} closed, and no correction is logged"

"""What a seat is shown of a game. It is all built from what that seat may know."""

import base64
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from fracas.analysis.story import Event, Story, facts_known_to
from fracas.engine import Battle, Block, Note, Position, Value, words
from fracas.engine import events as engine
from fracas.engine.state import Snapshot
from fracas.errors import BadInput
from fracas.games import entries as e
from fracas.games.base import BaseGame
from fracas.games.journal import Journal
from fracas.games.questions import named
from fracas.games.replay import Replay, Stretch, replayed
from fracas.games.session import Outdated, Session
from fracas.games.standing import listed
from fracas.games.store import GAME
from fracas.reports import Document, Reportable

#: Stands beside a game master's remark, where an event has the id of its rule.
GAME_MASTER_RULE = "GM"


@dataclass(frozen=True, kw_only=True)
class View(Reportable):
    """The forces and the field, as one seat knows them."""

    title: str
    seat: str | None
    facts: Mapping[str, Value]
    blocks: tuple[Block, ...] = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        return {"facts": dict(self.facts), "figures": [e.plain_figure(block) for block in self.blocks]}

    def _document(self) -> Document:
        return Document(self.title, f"As {named(self.seat)} sees it.", self.blocks)


class Telling(BaseGame):
    def view(self, seat: str | None, at: int | None = None) -> View:
        """What a seat sees now, or saw after the first `at` events of its story."""
        with self._reading_as(seat) as seat:
            return _view(self._session, seat, at)

    def story(self, seat: str | None) -> Story:
        with self._reading_as(seat) as seat:
            session = self._session
            journal = session.journal
            end = scene_of(journal.ending.scenes, seat) if journal.ending else _so_far(session, seat)
            seed = session.terms.seed if journal.ending or seat is None else None
            return Story(
                ruleset=session.terms.ruleset,
                title=session.terms.title,
                seed=seed,
                seat=seat,
                facts=end.facts,
                events=tuple(event_of(entry) for entry in _heard(session, seat).values()),
                opening=scene_of(journal.opening.scenes, seat).figures,
                closing=end.figures,
                _dice_note=_dice_note(journal, seed),
            )

    def result(self, seat: str | None) -> str:
        """Who won, in words, as far as a seat may know. Empty until the battle is over."""
        with self._reading_as(seat) as seat:
            if not (ending := self._session.journal.ending):
                return ""
        if (winner := scene_of(ending.scenes, seat).facts.get("winner")) is None:
            return "The result is hidden from you"
        return "Nobody wins" if winner == "none" else f"{winner} wins"

    def export(self, seat: str | None) -> dict[str, Any]:
        """The game as plain data: all of it for the game master, and for a seat what it knows."""
        with self.held_still(), self._reading_as(seat) as seat:
            journal, header = self._session.journal, self._session.journal.header
            data = {
                "format": GAME.version,
                "ruleset": header.terms.ruleset,
                "title": header.terms.title,
                "rules": journal.rules,
                "seat": seat,
                "players": {name: journal.seated[name].player for name in header.terms.seats},
                "over": bool(journal.ending),
                "commitment": header.commitment,
                "secret": header.secret if journal.ending else None,
                "reopenings": [
                    {"commitment": promise, "secret": secret if journal.ending else None}
                    for promise, secret in list(journal.commitments().items())[1:]
                ],
                **self.story(seat).to_dict(),
                "decisions": [
                    _decision_data(entry, seat)
                    for entry in journal.live.values()
                    if isinstance(entry, e.Decided) and seat in (None, entry.seat)
                ],
                "standing_answers": [asdict(each) for each in listed(journal, seat)],
            }
            if seat is None:
                data["scenario"] = header.terms.scenario
                data["files"] = {name: base64.b64encode(content).decode() for name, content in header.files.items()}
                data["terms"] = header.text
                data["journal"] = [line._asdict() for line in journal.lines]
            return data


def _view(session: Session, seat: str | None, at: int | None = None) -> View:
    position: Position
    heard = [] if at is None else list(_heard(session, seat))
    if at is not None and at not in range(len(heard) + 1):
        raise BadInput(f"the story has {len(heard)} events, so there is no view after event {at}")
    if at == 0:
        position = session.battle.state.start()
    elif at is None or at == len(heard):
        try:
            position = session.present()
        except Outdated:
            if not session.journal.ending:
                raise
            end = scene_of(session.journal.ending.scenes, seat)
            return View(title=session.terms.title, seat=seat, facts=end.facts, blocks=end.figures)
    else:
        position = _before_entry(session, heard[int(at)])
    blocks, facts = tuple(session.battle.view(position, seat)), facts_known_to(seat, session.battle, position)
    return View(title=session.terms.title, seat=seat, facts=facts, blocks=blocks)


class _Seen(BaseException):
    """The last event of a stretch is being told."""

    def __init__(self, position: Snapshot) -> None:
        self.position = position


class _ToAnEvent(Replay):
    def __init__(self, battle: Battle, journal: Journal, stretch: Stretch) -> None:
        super().__init__(battle, journal, stretch)
        self.events = _HeardAtOnce(self)

    def hear(self, place: int) -> None:
        if [*self.script] == [self.end - 1] and not self.change:
            raise _Seen(self.snapshot())
        super().hear(place)


class _HeardAtOnce(list[engine.Event]):
    def __init__(self, table: Replay) -> None:
        self._table = table

    def append(self, event: engine.Event) -> None:
        if not self._table.moment.is_told:
            super().append(event)
            self._table.stamp()


def _before_entry(session: Session, number: int) -> Position:
    stretch = session.stretch_to(number)._replace(before=number + 1)
    try:
        return replayed(session.battle, session.journal, stretch, _ToAnEvent)
    except _Seen as seen:
        return seen.position


def _heard(session: Session, seat: str | None) -> dict[int, e.Told | e.Remarked]:
    """A seat's story, by the numbers of its entries."""
    live = session.journal.live.items()
    return {n: entry for n, entry in live if isinstance(entry, e.Told | e.Remarked) and entry.reaches(seat)}


def event_of(entry: e.Told | e.Remarked) -> Event:
    if isinstance(entry, e.Remarked):
        return Event(rule=GAME_MASTER_RULE, text=entry.text, kind=engine.Kind.NOTE.value)
    return Event(
        rule=entry.rule,
        text=entry.text,
        kind=entry.kind.value,
        dice=entry.dice,
        modifiers=entry.modifiers,
        seat=entry.seat,
        _block=entry.figure,
    )


def scene_of(scenes: tuple[e.Scene, ...], seat: str | None) -> e.Scene:
    return next((scene for scene in scenes if scene.seat == seat), e.Scene(seat=seat, figures=(), facts={}))


def waited_for(seats: Sequence[str | None]) -> str:
    return words([named(seat) for seat in seats]) if seats else "others"


def _so_far(session: Session, seat: str | None) -> e.Scene:
    notice = [Note(text) for text in [session.notice()] if text]
    try:
        now, waiting = _view(session, seat), waited_for(session.waiting_for(seat))
    except Outdated:
        return e.Scene(seat=seat, figures=(Note("The battle is not over."), *notice), facts={})
    figures = (Note(f"The battle is not over: it is waiting for {waiting}."), *notice, *now.blocks)
    return e.Scene(seat=seat, figures=figures, facts=dict(now.facts))


def _dice_note(journal: Journal, seed: int | None) -> str:
    header, typed = journal.header, [seated.typed_dice for seated in journal.seated.values()]
    if all(typed) and not (journal.ending and journal.drawn):
        return "Dice as typed in"
    template = "commitment {}; secret {}" if journal.ending else "commitment {}"
    first, *later = (template.format(*made) for made in journal.commitments().items())
    seeded = "Dice from a seed, not a committed secret" if seed is None else f"Seed {seed}"
    note = "; reopened with ".join((f"Dice {first}" if header.terms.seed is None else seeded, *later))
    # Whether one was typed in could be a secret, so it goes by whether any could have been.
    has_typed = any(isinstance(entry, e.Seated) and entry.typed_dice for entry in journal.entries)
    return f"{note}; some dice typed in" if has_typed else note


def _decision_data(entry: e.Decided, viewer: str | None) -> dict[str, Any]:
    by = "person" if entry.is_choice and viewer not in (None, entry.answerer) else entry.by
    return {"seat": entry.seat, "rule": entry.rule, "prompt": entry.prompt, "answer": entry.answer, "by": by}

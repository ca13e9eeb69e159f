"""What a seat is shown of a game. It is all built from what that seat may know."""

import base64
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from fracas.analysis.story import Event, Story, facts_known_to
from fracas.engine import Block, Note, Position, Value, words
from fracas.engine import events as engine
from fracas.engine.state import Snapshot
from fracas.errors import BadInput
from fracas.games import entries as e
from fracas.games.journal import Journal
from fracas.games.questions import named
from fracas.games.replay import Memory, Replay
from fracas.games.sitting import Outdated, Sitting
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
    _blocks: tuple[Block, ...] = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        return {"facts": dict(self.facts), "figures": [e.plain_figure(block) for block in self._blocks]}

    def _document(self) -> Document:
        return Document(self.title, f"As {named(self.seat)} sees it.", self._blocks)


def view(sitting: Sitting, seat: str | None, at: int | None = None) -> View:
    position: Position
    heard = _heard(sitting.journal, seat)
    if at is not None and not 0 <= at <= len(heard):
        raise BadInput(f"the story has {len(heard)} events, so there is no view after event {at}")
    if sitting.journal.unstirred() or at == 0:
        position = sitting.battle.state.start()
    elif at is None or at == len(heard):
        position = sitting.table()
    else:
        position = _before_event(sitting, heard[at][0])
    blocks, facts = tuple(sitting.battle.view(position, seat)), facts_known_to(seat, sitting.battle, position)
    return View(title=sitting.terms.title, seat=seat, facts=facts, _blocks=blocks)


class _Stills(list[engine.Event]):
    """A table's events, with the position as each was told."""

    def __init__(self, table: Replay) -> None:
        self.table = table
        self.positions: list[Snapshot] = []

    def append(self, event: engine.Event) -> None:
        self.positions.append(self.table.snapshot())
        super().append(event)


def _before_event(sitting: Sitting, index: int) -> Position:
    journal, now = sitting.journal, sitting.table()
    if len(now.memory.stills) != len(journal.events):
        table = Replay(sitting.battle, journal.answers, changes=journal.changes)
        table.memory = Memory(choices=now.memory.choices)
        table.events = stills = _Stills(table)
        table.play(sitting.battle.fight)
        now.memory.stills = stills.positions
    return now.memory.stills[index] if index < len(journal.events) else now


def _heard(journal: Journal, seat: str | None) -> list[tuple[int, e.Told | e.Remarked]]:
    """A seat's story, each line with the number of events, heard or not, that came before it."""
    heard, told = [], 0
    for entry in journal.standing.values():
        if isinstance(entry, e.Told | e.Remarked) and entry.reaches(seat):
            heard.append((told, entry))
        told += isinstance(entry, e.Told)
    return heard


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


def story(sitting: Sitting, seat: str | None) -> Story:
    journal = sitting.journal
    end = scene_of(journal.ending.scenes, seat) if journal.ending else _so_far(sitting, seat)
    seed = sitting.terms.seed if journal.ending or seat is None else None
    return Story(
        ruleset=sitting.terms.ruleset,
        title=sitting.terms.title,
        seed=seed,
        seat=seat,
        facts=end.facts,
        events=tuple(event_of(entry) for _, entry in _heard(journal, seat)),
        _opening=scene_of(journal.opening.scenes, seat).figures,
        _closing=end.figures,
        _dice_note=_dice_note(journal, seed),
    )


def scene_of(scenes: tuple[e.Scene, ...], seat: str | None) -> e.Scene:
    return next((scene for scene in scenes if scene.seat == seat), e.Scene(seat=seat, figures=(), facts={}))


def _so_far(sitting: Sitting, seat: str | None) -> e.Scene:
    notice = [Note(text) for text in [sitting.notice()] if text]
    try:
        now, waiting = view(sitting, seat), words([named(other) for other in sitting.waiting_for()])
    except Outdated:
        return e.Scene(seat=seat, figures=(Note("The battle is not over."), *notice), facts={})
    figures = (Note(f"The battle is not over: it is waiting for {waiting}."), *notice, *now._blocks)
    return e.Scene(seat=seat, figures=figures, facts=dict(now.facts))


def _dice_note(journal: Journal, seed: int | None) -> str:
    header, typed = journal.header, [seated.typed_dice for seated in journal.seated.values()]
    if all(typed) and not (journal.ending and journal.drawn):
        return "Dice as typed in"
    if header.terms.seed is not None:
        note = "Dice from a seed, not a committed secret" if seed is None else f"Seed {seed}"
    else:
        note = f"Dice commitment {header.commitment}" + (f"; secret {header.secret}" if journal.ending else "")
    return f"{note}; some dice typed in" if any(typed) else note


def export(sitting: Sitting, seat: str | None) -> dict[str, Any]:
    journal, header = sitting.journal, sitting.journal.header
    told = story(sitting, seat).to_dict()
    data = {
        "format": GAME.version,
        "ruleset": header.terms.ruleset,
        "title": header.terms.title,
        "rules": journal.opening.rules,
        "seat": seat,
        "players": {name: journal.seated[name].player for name in header.terms.seats},
        "over": bool(journal.ending),
        "commitment": header.commitment,
        "secret": header.secret if journal.ending else None,
        **told,
        "decisions": [
            {"seat": entry.seat, "rule": entry.rule, "prompt": entry.prompt, "answer": entry.answer, "by": entry.by}
            for entry in journal.answers.values()
            if isinstance(entry, e.Decided) and seat in (None, entry.seat)
        ],
    }
    if seat is None:
        data["scenario"] = header.terms.scenario
        data["files"] = {name: base64.b64encode(content).decode() for name, content in header.files.items()}
        data["terms"] = header.text
        data["journal"] = [line._asdict() for line in journal.lines]
    return data

"""A resolved turn as it is stored: every line as it was told, so that a report never depends on today's rules."""

import hashlib
import json
from collections.abc import Iterator
from fractions import Fraction
from typing import Any, NamedTuple

from fracas.campaign.books import Posting
from fracas.campaign.turn import THREAD, Turn
from fracas.campaign.values import ZERO, plain
from fracas.engine import Note, Sheet
from fracas.engine.events import Event


class Line(NamedTuple):
    kind: str
    rule: str
    text: str
    #: None for everybody.
    seats: list[str] | None
    game_master: bool
    dice: list[int]
    #: A table's headings, and then its rows.
    table: list[list[str]]

    @property
    def in_a_thread(self) -> bool:
        return self.seats is not None and THREAD in self.seats

    def reaches(self, seat: str | None) -> bool:
        return self.game_master if seat is None else self.seats is None or seat in self.seats


class TurnRecord(NamedTuple):
    lines: list[Line]
    #: Each faction's orders: the row, the order as understood, its MP and its RP.
    orders: dict[str, list[list[str]]]
    ledger: list[Posting]
    #: Each treasury as the turn opened.
    opening: dict[str, Fraction]
    #: A digest of the world as the turn left it, before any correction.
    closing: str

    def text(self) -> str:
        ledger = [(faction, book, plain(amount), rule, reason) for faction, book, amount, rule, reason in self.ledger]
        opening = {faction: plain(rp) for faction, rp in self.opening.items()}
        return json.dumps(self._asdict() | {"ledger": ledger, "opening": opening}, separators=(",", ":"))

    @classmethod
    def read(cls, text: str) -> "TurnRecord":
        data: dict[str, Any] = json.loads(text)
        return cls(
            [Line(*line) for line in data["lines"]],
            data["orders"],
            [
                Posting(faction, book, Fraction(str(amount)), rule, why)
                for faction, book, amount, rule, why in data["ledger"]
            ],
            {faction: Fraction(str(rp)) for faction, rp in data["opening"].items()},
            data["closing"],
        )


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def record_of(t: Turn, state: str) -> TurnRecord:
    opening = {name: faction.rp for name, faction in t.world.factions.items()}
    for posting in t.books.ledger:
        if posting.book == "rp":
            opening[posting.faction] = opening.get(posting.faction, ZERO) - posting.amount
    return TurnRecord(
        [line for event in t.events for line in _lines(event)], t.echoes, t.books.ledger, opening, digest(state)
    )


def _lines(event: Event) -> Iterator[Line]:
    seats = None if event.audience.seats is None else sorted(event.audience.seats)
    block = event.block
    table = [list(map(str, row)) for row in (block.columns, *block.rows)] if isinstance(block, Sheet) else []
    if block is None or isinstance(block, Sheet | Note):
        yield Line(event.kind.value, event.rule, event.text, seats, event.audience.game_master, list(event.dice), table)

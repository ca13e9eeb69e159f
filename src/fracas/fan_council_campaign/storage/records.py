"""A resolved turn as it is stored: every event as it was told, so that a report never depends on today's rules."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from fracas.analysis.story import Event
from fracas.engine import Note, Sheet
from fracas.engine.events import Kind, fill
from fracas.fan_council_campaign.rules.dice import THREAD, Origin
from fracas.fan_council_campaign.rules.turn import Turn
from fracas.fan_council_campaign.world.ledger import Posting
from fracas.fan_council_campaign.world.values import ZERO
from fracas.rulesets.fan_council.rules.arithmetic import plain


class StoredEvent(NamedTuple):
    """An event and its audience, in the few bytes that a turn of a hundred thousand can afford."""

    kind: str
    rule: str
    text: str
    #: None for everybody.
    seats: list[str] | None
    game_master: bool
    dice: list[int]
    #: A table's headings, and then its rows.
    table: list[list[str]]
    #: An `Origin`, if the dice were drawn so that they can be checked.
    origin: Sequence[Any] | None = None

    @property
    def in_a_thread(self) -> bool:
        return self.seats is not None and THREAD in self.seats

    def reaches(self, seat: str | None) -> bool:
        return self.game_master if seat is None else self.seats is None or seat in self.seats

    def event(self) -> Event:
        block: Sheet | Note | None = Note(self.text) if self.kind == Kind.FIGURE else None
        if self.table:
            block = Sheet(self.text, tuple(self.table[0]), tuple(map(tuple, self.table[1:])))
        return Event(rule=self.rule, text=self.text, kind=self.kind, dice=tuple(self.dice), _block=block)


class TurnRecord(NamedTuple):
    lines: list[StoredEvent]
    #: Each faction's orders: the row, the order as understood, its MP and its RP.
    orders: dict[str, list[list[str]]]
    ledger: list[Posting]
    #: Each treasury as the turn opened.
    opening: dict[str, Fraction]
    #: A digest of the world as the turn left it, before any correction.
    closing: str

    def heard_by(self, seat: str | None, *, threads_are_out: bool) -> list[StoredEvent]:
        """A turn's threads reach everybody once the next turn is over (FC-127)."""
        return [line for line in self.lines if line.reaches(seat) or (threads_are_out and seat and line.in_a_thread)]

    def text(self) -> str:
        opening = {faction: plain(rp) for faction, rp in self.opening.items()}
        data = self._asdict() | {"ledger": written_ledger(self.ledger), "opening": opening}
        return json.dumps(data, separators=(",", ":"))

    @classmethod
    def read(cls, text: str) -> "TurnRecord":
        data: dict[str, Any] = json.loads(text)
        lines, ledger = [StoredEvent(*line) for line in data["lines"]], read_ledger(data["ledger"])
        opening = {faction: Fraction(str(rp)) for faction, rp in data["opening"].items()}
        return cls(lines, data["orders"], ledger, opening, data["closing"])


def written_ledger(ledger: Iterable[Posting]) -> list[tuple[object, ...]]:
    return [(faction, book, plain(amount), rule, reason) for faction, book, amount, rule, reason in ledger]


def read_ledger(rows: Iterable[Sequence[Any]]) -> list[Posting]:
    return [Posting(faction, book, Fraction(str(amount)), rule, why) for faction, book, amount, rule, why in rows]


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def record_of(t: Turn, state: str) -> TurnRecord:
    opening = {name: faction.rp for name, faction in t.world.factions.items()}
    for posting in t.books.ledger:
        if posting.book == "rp":
            opening[posting.faction] = opening.get(posting.faction, ZERO) - posting.amount
    return TurnRecord(list(_lines(t)), t.echoes, t.books.ledger, opening, digest(state))


def _lines(t: Turn) -> Iterator[StoredEvent]:
    origin: Origin | None = None
    for event in t.events:
        block, seats, game_master = event.block, event.audience.seats, event.audience.game_master
        # A roll that the game master does not hear is the last one again, retold to a seat that knows less.
        if event.dice and game_master:
            origin = t.turn_dice.claim(event.rule, fill(event.template, event.fields), event.dice)
        if block is None or isinstance(block, Sheet | Note):
            yield StoredEvent(
                event.kind.value,
                event.rule,
                event.text,
                None if seats is None else sorted(seats),
                game_master,
                list(event.dice),
                [list(map(str, row)) for row in (block.columns, *block.rows)] if isinstance(block, Sheet) else [],
                origin if event.dice else None,
            )

"""The tables that fight one battle from start to end: in silence for a sample, or telling every roll."""

from bisect import bisect
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import accumulate
from random import Random
from typing import Any, NamedTuple, Protocol, TypeVar

from fracas.engine.asks import Ask
from fracas.engine.blocks import Block
from fracas.engine.decisions import NO_ORDER
from fracas.engine.dice import Dice, Faces, Roll, chances
from fracas.engine.events import EVERYONE, Audience, Event, Kind, fill
from fracas.engine.ruleset import Battle
from fracas.engine.state import Part, Snapshot
from fracas.engine.table import Board, Table
from fracas.engine.wording import counted
from fracas.errors import BadInput, Fault

T = TypeVar("T")


class SingleBoard(Board):
    """A board that holds one battle."""

    def __init__(self, battle: Battle, start: Snapshot | None = None) -> None:
        self.players = battle
        self.values: list[Any] = list((start or battle.state.start()).values)
        # A board that watches its reads must see them all, so nothing is remembered for it.
        self.memos = battle.state.memos if type(self).__getitem__ is SingleBoard.__getitem__ else None

    def __getitem__(self, part: Part[T], /) -> T:
        return self.values[part.index]  # type: ignore[no-any-return]

    def __setitem__(self, part: Part[T], value: T, /) -> None:
        self.values[part.index] = value

    def snapshot(self) -> Snapshot:
        return Snapshot(self.values)

    def unasked(self, ask: Ask[T], *, heeds_orders: bool = True) -> T:
        """What `ask` gives where no person answers, without making a `Decision` that nobody will look at."""
        if not (ask.hint or ask.is_costly) and len(options := ask.options(self)) == 1:
            return options[0]
        order = ask.order(self) if heeds_orders else NO_ORDER
        return self.consult(ask) if order is NO_ORDER else order


class Sampler(SingleBoard):
    """Draws each reading at one go, with no faces and no story."""

    attended = False

    def __init__(self, battle: Battle, random: Random, start: Snapshot | None = None) -> None:
        super().__init__(battle, start)
        self._uniform = random.random

    def roll(self, roll: Roll[T], rule: str, seat: str | None, what: str, /, **fields: object) -> T:
        return draw(roll, self._uniform())

    def ask(self, ask: Ask[T]) -> T:
        return self.unasked(ask) if type(self).decide is Table.decide else super().ask(ask)


def draw(roll: Roll[T], luck: float) -> T:
    """The reading that lies this far, from 0 to 1, through a roll's chances."""
    readings, bounds = _ladder(roll)
    reading: T = readings[bisect(bounds, luck)]
    return reading


@lru_cache(maxsize=1 << 14)
def _ladder(roll: Roll[Any]) -> tuple[tuple[Any, ...], list[float]]:
    readings, probabilities = zip(*chances(roll), strict=True)
    return readings, list(accumulate(probabilities[:-1]))


class Throw(NamedTuple):
    """Dice that are wanted: for which roll, by whom and what for."""

    roll: Roll[Any]
    rule: str
    seat: str | None
    what: str


class DiceSource(Protocol):
    def faces(self, throw: Throw) -> Faces: ...


class SeededDice:
    def __init__(self, seed: int) -> None:
        self._random = Random(seed)

    def faces(self, throw: Throw) -> Faces:
        # Only random() is promised to give the same numbers in every version of Python.
        number, sides = throw.roll.dice
        return tuple(1 + int(self._random.random() * sides) for _ in range(number))


class TypedDice:
    """The faces of physical dice, in the order that the rules roll them."""

    def __init__(self, faces: Sequence[int]) -> None:
        self._faces = tuple(faces)
        self._used = 0
        self._last: Throw | None = None

    def faces(self, throw: Throw) -> Faces:
        dice: Dice = throw.roll.dice
        faces = self._faces[self._used : self._used + dice.number]
        if len(faces) < dice.number:
            given = counted(len(self._faces), "face")
            raise _refusal(f'too few dice: after the {given} given, "{throw.what}" still needs its {dice}', throw)
        for place, face in enumerate(faces, start=self._used + 1):
            if not 1 <= face <= dice.sides:
                raise _refusal(f'die number {place} shows {face}, but "{throw.what}" is rolled on {dice}', throw)
        self._used += dice.number
        self._last = throw
        return faces

    def check_all_used(self) -> None:
        if spare := self._faces[self._used :]:
            last = f'the last roll was "{self._last.what}"' if self._last else "nothing was rolled"
            raise _refusal(f"too many dice: {last}, which leaves {','.join(map(str, spare))} unused", self._last)


def _refusal(cause: str, throw: Throw | None) -> BadInput:
    return BadInput(Fault(cause, ("dice",), throw.rule if throw else None))


class Recorder(Table):
    """Rolls real faces and writes down all that happens."""

    listening = True

    def __init__(self, dice: DiceSource) -> None:
        self.dice = dice
        self.events: list[Event] = []
        self.audience = EVERYONE

    def roll(self, roll: Roll[T], rule: str, seat: str | None, what: str, /, **fields: object) -> T:
        throw = Throw(roll, rule, seat, fill(what, fields))
        while True:
            faces = self.dice.faces(throw) if roll.dice.number else ()
            self.events.append(Event(Kind.ROLL, rule, what, fields, self.audience, seat, roll, faces))
            if roll.stands(faces):
                return roll.read(faces)

    def tell(self, rule: str, template: str, /, **fields: object) -> None:
        self.events.append(Event(Kind.NOTE, rule, template, fields, self.audience))

    def retell(self, roll: Roll[Any], rule: str, seat: str | None, what: str, /, **fields: object) -> None:
        last = next(event for event in reversed(self.events) if event.roll)
        self.events.append(Event(Kind.ROLL, rule, what, fields, self.audience, seat, roll, roll.counted(last.dice)))

    def skip(self, rule: str, template: str, /, **fields: object) -> None:
        self.events.append(Event(Kind.SKIPPED, rule, template, fields, self.audience))

    def heading(self, rule: str, template: str, /, **fields: object) -> None:
        self.events.append(Event(Kind.HEADING, rule, template, fields, self.audience))

    def subheading(self, rule: str, template: str, /, **fields: object) -> None:
        self.events.append(Event(Kind.SUBHEADING, rule, template, fields, self.audience))

    def show(self, rule: str, block: Callable[[], Block]) -> None:
        figure = block()
        title = getattr(figure, "title", None) or getattr(figure, "text", "")
        self.events.append(Event(Kind.FIGURE, rule, title, audience=self.audience, block=figure))

    @contextmanager
    def heard_by(self, audience: Callable[[], Audience]) -> Iterator[None]:
        around, self.audience = self.audience, audience()
        try:
            yield
        finally:
            self.audience = around


class Referee(Recorder, SingleBoard):
    """Fights one battle with real faces, and writes down all that happens."""

    def __init__(self, battle: Battle, dice: DiceSource, start: Snapshot | None = None) -> None:
        Recorder.__init__(self, dice)
        SingleBoard.__init__(self, battle, start)

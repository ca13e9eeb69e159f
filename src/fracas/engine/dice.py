"""A roll is dice plus a reading. The referee shows its faces; the other tables branch on its readings."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields, replace
from functools import lru_cache
from itertools import product
from math import comb
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeVar, cast

from fracas.engine.wording import counted, words

T = TypeVar("T")
Faces = tuple[int, ...]
Chances = tuple[tuple[T, float], ...]


class Dice(NamedTuple):
    """So many dice of one kind. No dice at all is allowed, and totals 0."""

    number: int
    sides: int = 6

    def __str__(self) -> str:
        return f"{self.number}d{self.sides}"

    @classmethod
    def parse(cls, text: str) -> "Dice":
        """Read `3d6` or `d8`."""
        if not (match := re.fullmatch(r"\s*(\d{0,3})[dD]([1-9]\d{0,2})\s*", text)):
            raise ValueError(f'"{text}" is not dice; write them as 3d6')
        return cls(int(match[1] or 1), int(match[2]))


class Modifier(NamedTuple):
    amount: int
    reason: str


def total_of(modifiers: Iterable[tuple[int, *tuple[object, ...]]]) -> int:
    """What they add. A game's own kind of modifier will do, if its amount comes first."""
    total = 0
    for modifier in modifiers:
        total += modifier[0]
    return total


def itemised(modifiers: Iterable[Modifier]) -> str:
    """` +2 piloting -1 wounded`, leaving out those that add nothing."""
    return "".join(f" {amount:+} {reason}".rstrip() for amount, reason in modifiers if amount)


@dataclass(frozen=True)
class Roll(ABC, Generic[T]):
    """Subclass as a frozen dataclass: equal rolls share one table of chances."""

    dice: Dice

    #: For judging luck: 1 if the roller hopes for high faces, -1 for low ones, 0 if neither.
    hopes: ClassVar[int] = 1
    #: Whether the game adds its modifiers to the number of dice.
    is_pool: ClassVar[bool] = False
    #: The dice that it needs, however many effects take away.
    fewest_dice: ClassVar[int] = 1

    @abstractmethod
    def read(self, faces: Faces) -> T:
        """What the rules make of these faces. Keep only what matters, so that equal readings merge."""

    @abstractmethod
    def show(self, faces: Faces) -> str:
        """The faces, the arithmetic and the reading, for a report."""

    def stands(self, faces: Faces) -> bool:
        """False for faces that must be rolled again."""
        return True

    def plus(self, modifier: Modifier) -> Self | None:
        """The same roll with one more modifier, or None if it can take none."""
        if not any(field.name == "modifiers" and field.compare for field in fields(self)):
            return None
        summed = cast(Any, self)
        return cast(Self, replace(summed, modifiers=(*summed.modifiers, modifier)))

    def counted(self, faces: Faces) -> Faces:
        """The faces that count, which are all that a retelling shows."""
        return faces

    def condense(self, faces: Faces) -> Faces:
        """As many faces, that read as these do whatever dice follow. It keeps the odds of a changed pool quick."""
        return faces

    def weights(self) -> Iterable[tuple[T, float]]:
        """Readings with their relative chances. This tries every throw, so override it for large pools."""
        throws = product(range(1, self.dice.sides + 1), repeat=self.dice.number)
        return ((self.read(faces), 1) for faces in throws if self.stands(faces))


@lru_cache(maxsize=1 << 14)
def chances(roll: Roll[T]) -> Chances[T]:
    """Each possible reading of a roll, with its probability."""
    merged: dict[T, float] = {}
    for reading, weight in roll.weights():
        merged[reading] = merged.get(reading, 0) + weight
    whole = sum(merged.values())
    return tuple((reading, weight / whole) for reading, weight in merged.items() if weight)


@lru_cache(maxsize=256)
def sums(dice: Dice) -> Chances[int]:
    """The chance of each natural total, by convolution."""
    ways = Counter({0: 1})
    for _ in range(dice.number):
        before, ways = ways, Counter()
        for (total, count), face in product(before.items(), range(1, dice.sides + 1)):
            ways[total + face] += count
    return tuple((total, count / dice.sides**dice.number) for total, count in ways.items())


def as_total(faces: Faces) -> Faces:
    return (sum(faces), *[0] * (len(faces) - 1)) if faces else ()


@dataclass(frozen=True)
class SumRoll(Roll[T]):
    """A roll in which only the sum of the faces and modifiers matters."""

    modifiers: tuple[Modifier, ...] = ()

    @abstractmethod
    def reading(self, total: int) -> T:
        """What the rules make of this modified total."""

    @property
    def bonus(self) -> int:
        return total_of(self.modifiers)

    def read(self, faces: Faces) -> T:
        return self.reading(sum(faces) + self.bonus)

    def condense(self, faces: Faces) -> Faces:
        is_plain = type(self).read is SumRoll.read and type(self).stands is Roll.stands
        return as_total(faces) if is_plain else faces

    def weights(self) -> Iterable[tuple[T, float]]:
        bonus = self.bonus
        return ((self.reading(total + bonus), chance) for total, chance in sums(self.dice))

    def show(self, faces: Faces) -> str:
        terms = ("+".join(map(str, faces)) or "0") + itemised(self.modifiers)
        return terms if terms.isdigit() else f"{terms} = {sum(faces) + self.bonus}"


@dataclass(frozen=True)
class Total(SumRoll[int]):
    """Reads as the modified total."""

    def reading(self, total: int) -> int:
        return total


@dataclass(frozen=True, kw_only=True)
class Check(SumRoll[bool]):
    """Passes on a modified total of `needs` or more."""

    needs: int
    passes: str = "success"
    fails: str = "failure"

    def reading(self, total: int) -> bool:
        return total >= self.needs

    def show(self, faces: Faces) -> str:
        return f"{super().show(faces)}, needing {self.needs}: {self.passes if self.read(faces) else self.fails}"


@dataclass(frozen=True, kw_only=True)
class Lookup(SumRoll[T]):
    """Reads as the row of a table. Pass functions defined once, never fresh lambdas, or nothing is cached."""

    row: Callable[[int], T]
    caption: Callable[[T], str] = words

    def reading(self, total: int) -> T:
        return self.row(total)

    def show(self, faces: Faces) -> str:
        return f"{super().show(faces)}: {self.caption(self.read(faces))}"


@dataclass(frozen=True, kw_only=True)
class Successes(Roll[int]):
    """Reads as the number of dice that show `on` or more."""

    on: int
    is_pool: ClassVar[bool] = True
    fewest_dice: ClassVar[int] = 0

    def condense(self, faces: Faces) -> Faces:
        return tuple(sorted(self.on if face >= self.on else 1 for face in faces))

    def read(self, faces: Faces) -> int:
        return sum(face >= self.on for face in faces)

    def weights(self) -> Iterable[tuple[int, float]]:
        number, sides = self.dice
        good, bad = sides - self.on + 1, self.on - 1
        return ((k, comb(number, k) * good**k * bad ** (number - k) / sides**number) for k in range(number + 1))

    def show(self, faces: Faces) -> str:
        return f"{','.join(map(str, faces)) or 'no dice'}: {counted(self.read(faces), 'success', 'successes')}"


@dataclass(frozen=True)
class Pick(Roll[T]):
    """One of `among`, each entry as likely as any other. The dice are read as the digits of one number.

    The entries are counted off again and again while they fit whole, and what is left over is rolled again.
    """

    among: tuple[T, ...]
    hopes: ClassVar[int] = 0

    @classmethod
    def of(cls, among: Iterable[T], sides: int) -> "Pick[T]":
        """Pick with the fewest such dice that can tell the entries apart."""
        entries, number = tuple(among), 1
        while sides**number < len(entries):
            number += 1
        return cls(Dice(number, sides), entries)

    def _place(self, faces: Faces) -> int:
        # As on percentile dice: the top face is the digit 0, and all zeros is the highest number.
        sides = self.dice.sides
        number: int = sum(face % sides * sides**power for power, face in enumerate(reversed(faces)))
        return (number - 1) % self._span

    @property
    def _span(self) -> int:
        return int(self.dice.sides**self.dice.number)

    def stands(self, faces: Faces) -> bool:
        return self._place(faces) < self._span - self._span % len(self.among)

    def read(self, faces: Faces) -> T:
        return self.among[self._place(faces) % len(self.among)]

    def weights(self) -> Iterable[tuple[T, float]]:
        return ((entry, 1) for entry in self.among)

    def show(self, faces: Faces) -> str:
        result = words(self.read(faces)) if self.stands(faces) else "roll again"
        return f"{','.join(map(str, faces))} (one of {len(self.among)}): {result}"

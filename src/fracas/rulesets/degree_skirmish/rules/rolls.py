"""The game's one roll: a d10 at or under a level, whose face is the degree of success (DS-4, DS-R1)."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from math import fsum
from typing import ClassVar, NamedTuple, TypeVar

from fracas.engine import Dice, Modifier, Pick, Roll, itemised, total_of
from fracas.engine.dice import Faces, chances
from fracas.rulesets.degree_skirmish.rules.knowledge import ALL, ALLY, Insight
from fracas.rulesets.degree_skirmish.rules.state import Setting

T = TypeVar("T")

D10 = Dice(1, 10)
_pick = lru_cache(maxsize=1 << 12)(Pick.of)


class Term(NamedTuple):
    """A mod, and how much one must know of the unit that it comes from to know of it."""

    amount: int
    reason: str
    needs: Insight = ALLY
    #: Whether it comes from invested APs, which a penetrating attack goes without (DS-R6).
    is_invested: bool = False


Terms = tuple[Term, ...]


class Level(NamedTuple):
    degree: int
    #: The roller's own mods, and those that come from the target of an attack.
    own: Terms = ()
    opposed: Terms = ()

    @property
    def total(self) -> int:
        return self.degree + total_of(self.own + self.opposed)

    @property
    def modifiers(self) -> tuple[Modifier, ...]:
        return tuple(Modifier(term.amount, term.reason) for term in self.own + self.opposed)

    def with_mod(self, amount: int, reason: str) -> "Level":
        return Level(self.degree, self.own + terms((amount, reason)), self.opposed)

    def plus(self, modifier: Modifier) -> "Level":
        return self._replace(own=(*self.own, Term(*modifier)))

    def known(self, of_roller: Insight, of_target: Insight = ALL) -> "Level":
        own = tuple(term for term in self.own if term.needs <= of_roller)
        return Level(self.degree, own, tuple(term for term in self.opposed if term.needs <= of_target))

    def __str__(self) -> str:
        mods = itemised(self.modifiers)
        return f"level {self.total} ({self.degree}°{mods})" if mods else f"level {self.total}"


@lru_cache(maxsize=1 << 10)
def terms(*mods: tuple[int, str]) -> Terms:
    """Those of these mods that add something. Only allies know of them."""
    return tuple([Term(amount, reason) for amount, reason in mods if amount])


@dataclass(frozen=True)
class DegreeRoll(Roll[int]):
    """Reads as the degree of success, and 0 for a failure. Of several dice, the best success counts (DS-R27)."""

    total: int
    one_always_hits: bool
    level: Level = field(compare=False)
    #: What a success, with its degree, and a failure are called.
    verdicts: tuple[str, str] = field(compare=False)
    hopes: ClassVar[int] = -1

    @property
    def modifiers(self) -> tuple[Modifier, ...]:
        return self.level.modifiers

    def plus(self, modifier: Modifier) -> "DegreeRoll":
        level = self.level.plus(modifier)
        return replace(self, total=level.total, level=level)

    def _succeeds(self, face: int) -> bool:
        return face <= max(self.total, self.one_always_hits)

    def counted(self, faces: Faces) -> Faces:
        return (max(filter(self._succeeds, faces), default=min(faces)),)

    def condense(self, faces: Faces) -> Faces:
        return self.counted(faces) * len(faces)

    def read(self, faces: Faces) -> int:
        return max(filter(self._succeeds, faces), default=0)

    def show(self, faces: Faces) -> str:
        return f"{','.join(map(str, faces))} at {self.level}: {verdict(self.read(faces), self.verdicts)}"


@dataclass(frozen=True)
class Glimpse(Roll[str]):
    """A roll as a seat sees it: the face, as much of the level as it knows, and what it could tell of the result."""

    level: Level | None
    verdict: str
    #: Whether the level may have mods that the seat does not know.
    is_opposed: bool = True
    hopes: ClassVar[int] = -1

    @property
    def modifiers(self) -> tuple[Modifier, ...]:
        return self.level.modifiers if self.level else ()

    def plus(self, modifier: Modifier) -> "Glimpse":
        return replace(self, level=self.level and self.level.plus(modifier))

    def read(self, faces: Faces) -> str:
        return self.verdict

    def show(self, faces: Faces) -> str:
        level = f" at {'known ' * self.is_opposed}{self.level}" if self.level else ""
        return f"{faces[0]}{level}: {self.verdict}"


SUCCESS = "a {}° success", "a failure"
HIT = "a {}° hit", "a miss"


def verdict(degree: int, verdicts: tuple[str, str]) -> str:
    return verdicts[0].format(degree) if degree else verdicts[1]


@lru_cache(maxsize=1 << 12)
def d10(level: Level, setting: Setting, verdicts: tuple[str, str] = SUCCESS) -> DegreeRoll:
    return DegreeRoll(D10, level.total, setting.options.one_always_hits, level, verdicts)


def one_of(among: Sequence[T]) -> Pick[T]:
    return _pick(among, D10.sides)


@lru_cache(maxsize=1 << 10)
def chance_of(roll: Roll[int]) -> float:
    """That a d10 roll succeeds, whatever effects have made of it."""
    return round(fsum(chance for degree, chance in chances(roll) if degree), 12)


def plain_level(roll: Roll[int]) -> int:
    """The level at which one plain d10 would succeed about as often."""
    if isinstance(roll, DegreeRoll):
        return roll.total
    return max(1, round(D10.sides * chance)) if (chance := chance_of(roll)) else 0

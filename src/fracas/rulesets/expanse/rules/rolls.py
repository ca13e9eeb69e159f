"""The game's own rolls: the 3d6 test with its Drama Die, opposed tests, and the Hull roll."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product
from math import prod
from typing import Any, NamedTuple, TypeVar

from fracas.engine import Dice, Modifier, Roll, Table, Total, itemised, shortcut, total_of
from fracas.engine.dice import Faces, as_total, chances, sums
from fracas.rulesets.expanse.rules.state import Modifiers, Person, Ship
from fracas.rulesets.expanse.rules.terms import SMALL, TINY

T = TypeVar("T")
U = TypeVar("U")

THREE_DICE = Dice(3)
#: Reads the faces of a test, given by how much its total beat the TN.
Reader = Callable[[Faces, int], T]


def drama_place(faces: Faces) -> int:
    """EX-R1: the third die, or the last where an effect leaves fewer."""
    return min(2, len(faces) - 1)


def success(faces: Faces, margin: int) -> bool:
    return margin >= 0


def drama_die(faces: Faces, margin: int) -> int:
    """The Drama Die of a success, and 0 for a failure."""
    return faces[drama_place(faces)] if margin >= 0 else 0


def by_how_much(faces: Faces, margin: int) -> int:
    return margin


class UnreadTest(NamedTuple):
    """A test before it is read, while Fortune may still turn a die. It serves as its own `Reader`."""

    faces: Faces
    margin: int


def margin_and_drama(faces: Faces, margin: int) -> tuple[int, int]:
    return margin, faces[drama_place(faces)]


@lru_cache(maxsize=1024)
def _readings(reader: Reader[T], edge: int) -> tuple[tuple[T, int], ...]:
    return tuple(Counter(reader(faces, sum(faces) + edge) for faces in product(range(1, 7), repeat=3)).items())


@dataclass(frozen=True)
class Test(Roll[T]):
    """3d6 and modifiers against a TN, or with no TN against another test. The Drama Die is in brackets (EX-R1)."""

    reader: Reader[T]
    modifiers: Modifiers
    tn: int | None = None
    tn_modifiers: Modifiers = ()

    @property
    def needs(self) -> int:
        return (self.tn or 0) + total_of(self.tn_modifiers)

    @property
    def edge(self) -> int:
        return total_of(self.modifiers) - self.needs

    @property
    def chance(self) -> float:
        return chance_of_success(self.edge)

    def read_as(self, reader: Reader[U]) -> "Test[U]":
        return Test(self.dice, reader, self.modifiers, self.tn, self.tn_modifiers)

    def read(self, faces: Faces) -> T:
        return self.reader(faces, sum(faces) + self.edge)

    def weights(self) -> Iterable[tuple[T, float]]:
        return _readings(self.reader, self.edge)

    def show(self, faces: Faces) -> str:
        total = sum(faces) + total_of(self.modifiers)
        # Where the faces do not matter, a person may have typed their total alone.
        drama = drama_place(faces) if len(faces) >= self.dice.number else None
        dice = "+".join(f"[{face}]" if place == drama else str(face) for place, face in enumerate(faces))
        rolled = f"{dice}{itemised(self.modifiers)} = {total}"
        return rolled if self.tn is None else f"{rolled} {self.verdict(total)}"

    def verdict(self, total: int) -> str:
        working = f" ({self.tn}{terms})" if (terms := itemised(self.tn_modifiers)) else ""
        return f"against TN {self.needs}{working}: {'success' if total >= self.needs else 'failure'}"


@lru_cache(maxsize=1 << 13)
def pass_or_fail(modifiers: Modifiers, tn: int, tn_modifiers: Modifiers) -> Test[bool]:
    return Test(THREE_DICE, success, modifiers, tn, tn_modifiers)


@lru_cache(maxsize=256)
def chance_of_success(edge: int) -> float:
    """For a test whose modifiers less its TN come to this."""
    return sum(chance for total, chance in sums(THREE_DICE) if total + edge >= 0)


class Entrant(NamedTuple):
    """One ship's part in an opposed test."""

    ship: Ship
    test: Test[tuple[int, int]]
    #: Its skill as the scenario gives it, which breaks ties.
    skill: int
    person: Person | None = None
    #: The one enemy that it rolls against, if there is just one.
    rival: Ship | None = None

    def score(self, reading: tuple[int, int]) -> tuple[int, int, int] | None:
        """What it is ranked by: total, Drama Die, skill (EX-R1). None if it missed its TN."""
        return None if self.test.tn is not None and reading[0] < 0 else (*reading, self.skill)


#: The winner of an opposed test and its Drama Die, or None if nobody won.
Victory = tuple[Ship, int] | None


def victory_of(entrants: Sequence[Entrant], readings: Iterable[tuple[int, int]]) -> Victory:
    scores = list(map(Entrant.score, entrants, readings))
    best = max(filter(None, scores), default=None)
    return (entrants[scores.index(best)].ship, best[1]) if best and scores.count(best) == 1 else None


@dataclass(frozen=True)
class Contest(Roll[Victory]):
    """A whole opposed test as one roll, so that odds need not try every ship's dice against every other's."""

    entrants: tuple[Entrant, ...]

    def _throws(self, faces: Faces) -> Iterable[tuple[Test[Any], Faces]]:
        return ((entrant.test, faces[3 * place : 3 * place + 3]) for place, entrant in enumerate(self.entrants))

    def read(self, faces: Faces) -> Victory:
        return victory_of(self.entrants, (test.read(thrown) for test, thrown in self._throws(faces)))

    def show(self, faces: Faces) -> str:
        return "; ".join(test.show(thrown) for test, thrown in self._throws(faces))

    def weights(self) -> Iterable[tuple[Victory, float]]:
        # Going up the scores, a ship wins with one if all the others are still below it.
        below, scored = [0] * len(self.entrants), dict[tuple[int, int, int], list[tuple[int, int]]]()
        for place, entrant in enumerate(self.entrants):
            for reading, ways in _readings(entrant.test.reader, entrant.test.edge):
                if score := entrant.score(reading):
                    scored.setdefault(score, []).append((place, ways))
                else:
                    below[place] += ways
        undecided = 6**self.dice.number
        for score, throws in sorted(scored.items()):
            for place, ways in throws:
                wins = ways * prod(below[:place]) * prod(below[place + 1 :])
                undecided -= wins
                yield (self.entrants[place].ship, score[1]), wins
            for place, ways in throws:
                below[place] += ways
        yield None, undecided


def _as_one_contest(t: Table, entrants: Sequence[Entrant], rule: str, what: str) -> Victory:
    return t.roll(Contest(Dice(3 * len(entrants)), tuple(entrants)), rule, None, "Opposed test")


@shortcut(_as_one_contest, without=("EX-16", "EX-21"), only_when_tabulating=True)
def opposed(t: Table, entrants: Sequence[Entrant], rule: str, what: str) -> Victory:
    """Each ship rolls in turn. `what` may name it as `{ship}`."""
    return victory_of(entrants, [roll_among(t, each, each.test, rule, what) for each in entrants])


def roll_among(t: Table, entrant: Entrant, test: Test[T], rule: str, what: str) -> T:
    with t.acting(entrant.ship, entrant.rival, entrant.person):
        return t.roll(test, rule, entrant.ship.side, what, ship=entrant.ship)


@dataclass(frozen=True)
class HullRoll(Roll[int]):
    """Reads as the damage that gets past (EX-R15). A Small hull's d3 is the first die, halved and rounded up."""

    modifiers: Modifiers
    starts_with_d3: bool
    halved: bool
    damage: int

    @classmethod
    def of(cls, category: int, extra_dice: int, modifiers: Modifiers, halved: bool, damage: int) -> "HullRoll":
        """EX-39: a flat 1 for Tiny, 1d3 for Small, then a d6 for each category. Below Tiny there is nothing."""
        dice = 1 if category == SMALL else max(0, category - SMALL)
        flat = Modifier(int(category == TINY), "tiny hull")
        return cls(Dice(dice + extra_dice), (flat, *modifiers), category == SMALL, halved, damage)

    def condense(self, faces: Faces) -> Faces:
        return (faces[0], *as_total(faces[1:])) if self.starts_with_d3 else as_total(faces)

    def _pips(self, faces: Faces) -> Faces:
        return ((faces[0] + 1) // 2, *faces[1:]) if self.starts_with_d3 else faces

    def _total(self, pips: int) -> int:
        return max(0, pips + total_of(self.modifiers))

    def _past(self, pips: int) -> int:
        return max(0, self.damage - self._total(pips) // (2 if self.halved else 1))

    def read(self, faces: Faces) -> int:
        return self._past(sum(self._pips(faces)))

    def weights(self) -> Iterable[tuple[int, float]]:
        d3 = (1, 2, 3) if self.starts_with_d3 else (0,)
        d6s = sums(Dice(self.dice.number - self.starts_with_d3))
        return ((self._past(first + rest), chance) for first in d3 for rest, chance in d6s)

    def show(self, faces: Faces) -> str:
        pips = list(map(str, self._pips(faces)))
        if self.starts_with_d3:
            pips[0] += f" (a d3, from {faces[0]})"
        total = self._total(sum(self._pips(faces)))
        text = ("+".join(pips) or "0") + itemised(self.modifiers)
        text += ("" if text.isdigit() else f" = {total}") + (f", halved to {total // 2}" if self.halved else "")
        return f"{text}, so {past} gets through" if (past := self.read(faces)) else f"{text}, and it holds"


@dataclass(frozen=True)
class Strike(Roll[int]):
    """A damage roll and the Hull roll against it as one, so that odds need not try every pair of totals."""

    damage: Total
    hull: HullRoll

    @classmethod
    def of(cls, damage: Total, hull: HullRoll) -> "Strike":
        return cls(Dice(damage.dice.number + hull.dice.number), damage, hull)

    def read(self, faces: Faces) -> int:
        first = self.damage.dice.number
        return replace(self.hull, damage=self.damage.read(faces[:first])).read(faces[first:])

    def show(self, faces: Faces) -> str:
        return f"{self.read(faces)} gets through"

    def weights(self) -> Iterable[tuple[int, float]]:
        for damage, chance in chances(self.damage):
            yield from ((past, chance * share) for past, share in chances(replace(self.hull, damage=damage)))

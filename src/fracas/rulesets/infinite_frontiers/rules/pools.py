"""Dice pools and difficulties: sums that can say what they are made of."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import NamedTuple

from fracas.engine import Dice, Modifier, Roll, Successes, itemised, total_of
from fracas.engine.dice import chances
from fracas.rulesets.infinite_frontiers.rules.state import UnitState

#: IF-40
SUCCESS_ON = 5
#: The term that a sum starts from.
BASE = "base"


class Sum(NamedTuple):
    total: int
    terms: tuple[Modifier, ...]

    @property
    def is_changed(self) -> bool:
        return any(term.reason != BASE for term in self.terms)

    def __str__(self) -> str:
        if not self.is_changed:
            return str(self.total)
        return f"{self.total} ({itemised(self.terms).removeprefix(' +').strip()})"


def summed(*terms: Modifier, at_least: int = 0) -> Sum:
    """IF-R13: a sum that falls below its floor is raised to it."""
    total = total_of(terms)
    raised = Modifier(max(0, at_least - total), f"to the least, {at_least}")
    return Sum(total + raised.amount, tuple(term for term in (*terms, raised) if term.amount))


def mood_dice(state: UnitState) -> Modifier:
    """IF-R18: Resolve adds a die to every pool, and Shaken takes one away."""
    return Modifier((state is UnitState.RESOLVE) - (state is UnitState.SHAKEN), state.capitalize())


@dataclass(frozen=True, kw_only=True)
class PoolRoll(Successes):
    #: What the dice are for. They are told, and do not change the chances.
    modifiers: tuple[Modifier, ...] = field(default=(), compare=False)


@lru_cache(maxsize=1 << 12)
def pool_roll(pool: Sum, on: int = SUCCESS_ON) -> PoolRoll:
    return PoolRoll(Dice(pool.total), on=on, modifiers=pool.terms)


@lru_cache(maxsize=1 << 12)
def chances_of(roll: Roll[int]) -> Callable[[int], float]:
    """For any number of successes, the chance that a pool gives so many or more."""
    return cache(lambda successes: sum(p for count, p in chances(roll) if count >= successes))

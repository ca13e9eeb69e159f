"""Dice pools and difficulties: sums that can say what they are made of."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from fracas.engine import Dice, Modifier, Successes, itemised
from fracas.engine.dice import chances
from fracas.rulesets.infinite_frontiers.rules.state import UnitState

#: IF-40
SUCCESS_ON = 5


class Sum(NamedTuple):
    total: int
    terms: tuple[Modifier, ...]

    def __str__(self) -> str:
        if [reason for _, reason in self.terms] in ([], ["base"]):
            return str(self.total)
        return f"{self.total} ({itemised(self.terms).removeprefix(' +').strip()})"


def summed(*terms: Modifier, at_least: int = 0) -> Sum:
    """IF-R13: a sum that falls below its floor is raised to it."""
    total = sum(amount for amount, _ in terms)
    raised = Modifier(max(0, at_least - total), f"to the least, {at_least}")
    return Sum(total + raised.amount, tuple(term for term in (*terms, raised) if term.amount))


def mood_dice(state: UnitState) -> Modifier:
    """IF-R18: Resolve adds a die to every pool, and Shaken takes one away."""
    return Modifier((state is UnitState.RESOLVE) - (state is UnitState.SHAKEN), state.capitalize())


@dataclass(frozen=True, kw_only=True)
class PoolRoll(Successes):
    #: What the dice are for. They are told, and do not change the chances.
    modifiers: tuple[Modifier, ...] = field(default=(), compare=False)

    @classmethod
    def of(cls, pool: Sum) -> "PoolRoll":
        return cls(Dice(pool.total), on=SUCCESS_ON, modifiers=pool.terms)


@lru_cache(maxsize=1 << 12)
def chance_of(successes: int, dice: int) -> float:
    """That so many dice give so many successes or more."""
    return sum(p for count, p in chances(Successes(Dice(dice), on=SUCCESS_ON)) if count >= successes)

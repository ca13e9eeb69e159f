"""How far a fact can go. A sample that has never met a rare ending cannot say what that ending would do to a mean."""

from functools import cached_property
from random import Random
from typing import TypeVar

from fracas.engine import Battle
from fracas.engine.dice import Roll, chances
from fracas.engine.referee import Sampler
from fracas.scenarios.loading import Scenario, battle_of

T = TypeVar("T")

_FEWEST_BATTLES, _MOST_BATTLES = 2, 48


class _LoadedDice(Sampler):
    """Every reading of a roll is as likely as any other, so that long shots come off."""

    def __init__(self, battle: Battle, random: Random) -> None:
        super().__init__(battle, random)
        self._choice = random.choice

    def roll(self, roll: Roll[T], rule: str, seat: str | None, what: str, /, **fields: object) -> T:
        reading: T = self._choice([reading for reading, chance in chances(roll) if chance])
        return reading


class Extremes:
    """Fights a few freak battles, when first asked: never many more than the sample that they serve."""

    def __init__(self, scenario: Scenario, facts: tuple[str, ...], trials: int) -> None:
        self._scenario, self._facts = scenario, facts
        self._battles = min(_MOST_BATTLES, max(_FEWEST_BATTLES, trials // 2))

    def of(self, fact: str) -> list[float]:
        """Values that the fact can end with."""
        return [value for value in self._endings[fact] if isinstance(value, int | float)]

    @cached_property
    def _endings(self) -> dict[str, set[object]]:
        battle = battle_of(self._scenario)
        facts, random = battle.facts(), Random(0)
        endings: dict[str, set[object]] = {name: set() for name in self._facts}
        for _ in range(self._battles):
            battle.fight(table := _LoadedDice(battle, random))
            for name, values in endings.items():
                values.add(facts[name](table))
        return endings

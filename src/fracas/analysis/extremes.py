"""How far a fact can go. A sample that has never met a rare ending cannot say what that ending would do to a mean."""

from functools import cached_property
from random import Random
from typing import TypeVar

from fracas.analysis.measures import Vocabulary
from fracas.engine import Battle
from fracas.engine.dice import Roll, chances
from fracas.engine.referee import Sampler
from fracas.engine.state import Snapshot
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

    def __init__(self, scenario: Scenario, trials: int) -> None:
        self._scenario = scenario
        self._battles = min(_MOST_BATTLES, max(_FEWEST_BATTLES, trials // 2))

    def of(self, fact: str) -> list[float]:
        """Values that the fact can end with."""
        endings = map(Vocabulary.of(battle_of(self._scenario)).fact(fact), self._endings)
        return [value for value in endings if isinstance(value, int | float)]

    @cached_property
    def _endings(self) -> list[Snapshot]:
        battle, random, endings = battle_of(self._scenario), Random(0), []
        for _ in range(self._battles):
            battle.fight(table := _LoadedDice(battle, random))
            endings.append(table.snapshot())
        return endings

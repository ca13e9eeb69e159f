"""Fights a few battles by themselves, to see how a scenario's odds are best had.

It goes by counts and never by the clock, so that a seed gives the same odds on every machine.
"""

from random import Random
from typing import Any, TypeVar

from fracas.analysis.budget import WORK_PER_DECISION, Budget
from fracas.engine import Battle, Decision, Part, Roll, Tally
from fracas.engine.referee import Sampler
from fracas.engine.table import Call

T = TypeVar("T")

_MOST_BATTLES, _TIMED_BATTLES = 8, 3
_WORK_PER_CALL = 0.3
# So few rolls cannot go many ways, however many parts they change.
_FEW_ROLLS = 30

# Reading a part takes a microsecond or two in any rule set.
_USUAL_READS, _MOST_READS = 4_000_000, 20_000_000
_ENOUGH_TRIALS, _FEWEST_TRIALS = 400, 20


class _Scout(Sampler):
    """Counts what a battle costs, in the budget's units."""

    memoises = True
    rolls = 0

    def __init__(self, battle: Battle, random: Random, budget: Budget) -> None:
        super().__init__(battle, random)
        self._budget = budget

    def call_step(self, call: Call) -> Any:
        self._budget.spend(_WORK_PER_CALL)
        return call.run(self)

    call_query = call_rule = call_step

    def decide(self, decision: Decision[T]) -> T:
        self._budget.spend(WORK_PER_DECISION)
        return decision.unattended()

    def roll(self, roll: Roll[T], rule: str, seat: str | None, what: str, /, **fields: object) -> T:
        self.rolls += 1
        return super().roll(roll, rule, seat, what)


def work_per_battle(battle: Battle) -> float:
    budget, random = Budget(), Random(0)
    for _ in range(_TIMED_BATTLES):
        battle.fight(_Scout(battle, random, budget))
    return budget.spent / _TIMED_BATTLES


def varies(battle: Battle, ways: int, budget: Budget) -> bool:
    """Whether battles are long, and differ in so many ways. Parts that always change together are one way."""
    places = [part.index for part in battle.state.parts if not isinstance(part, Tally)]
    random, endings = Random(0), list[list[object]]()
    for _ in range(_MOST_BATTLES):
        battle.fight(scout := _Scout(battle, random, budget))
        if scout.rolls < _FEW_ROLLS and not endings:
            return False
        endings.append([scout.values[place] for place in places])
        if len({tuple(map(values.index, values)) for values in zip(*endings, strict=True)}) > ways:
            return True
    return False


class _ReadCounter(Sampler):
    reads = 0

    def __getitem__(self, part: Part[T], /) -> T:
        self.reads += 1
        return super().__getitem__(part)


def affordable_trials(battle: Battle) -> int:
    """How many battles can be fought one by one in a few seconds. It waits longer rather than have too few."""
    random, reads, battles = Random(0), 1, 0
    while battles < _TIMED_BATTLES and reads < _USUAL_READS / _ENOUGH_TRIALS:
        battle.fight(table := _ReadCounter(battle, random))
        reads, battles = reads + table.reads, battles + 1
    each = reads / battles
    trials = max(_USUAL_READS / each, min(_ENOUGH_TRIALS, _MOST_READS / each), _FEWEST_TRIALS)
    return min(battle.usual_trials, int(float(f"{trials:.1g}")))

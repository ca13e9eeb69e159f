"""The exact table: a crowd that takes every branch, weighted by its probability."""

from collections.abc import Mapping

import numpy as np

from fracas.analysis.budget import NEGLIGIBLE, Budget, OverBudget
from fracas.analysis.columns import Array, Ints, spread
from fracas.analysis.crowd import OTHER_CELLS_PER_ROW, Crowd, Marcher, Returned
from fracas.analysis.inquiry import Reading, Weights
from fracas.analysis.tabulation import Tabulator
from fracas.engine import Battle

# A large crowd goes through a step in shifts, so that its branches merge before they fill the memory.
_SHIFT = 20_000
_MOST_CELLS = 100_000_000
_LONG_LOOP = 64


class _ExactMarcher(Marcher):
    def fork(self, tables: Ints, weight: Array) -> tuple[Ints, Ints, Array]:
        known = self.forest.chance_tables
        starts, lengths = known.start.array[tables], known.length.array[tables]
        self._check_room(int(lengths.sum()))
        row, entry = spread(starts, lengths)
        return row, entry - starts[row], weight[row] * known.chance.array[entry]

    def give_up(self, passes: int, weight: Array) -> bool:
        if passes <= _LONG_LOOP or weight.sum() >= NEGLIGIBLE:
            return False
        self.forest.tabulator.cut_short = True
        return True

    def call(self, crowd: Crowd, trees: Ints) -> Returned:
        if len(trees) <= _SHIFT:
            return super().call(crowd, trees)
        returned: list[Returned] = []
        for rows in np.array_split(np.arange(len(trees)), -(-len(trees) // _SHIFT)):
            returned.append(super().call(crowd.pick(rows), trees[rows]))
            self._check_room(sum(len(results) for _, results in returned))
        return self.gathered(returned, crowd, merging=True)

    def _check_room(self, rows: int) -> None:
        if rows * (len(self.forest.column_values) + OTHER_CELLS_PER_ROW) > _MOST_CELLS:
            raise OverBudget


def exact_weights(battle: Battle, facts: Mapping[str, Reading], budget: Budget) -> tuple[Weights, float]:
    """Each fact's distribution, and the probability that was left in endless loops. Raises `OverBudget`."""
    tabulator = Tabulator(budget)
    weights = _ExactMarcher(battle, facts, tabulator).weigh(1.0)
    resolved = min((sum(values.values()) for values in weights.values()), default=1.0)
    return weights, max(1 - resolved, NEGLIGIBLE) if tabulator.cut_short else 0.0

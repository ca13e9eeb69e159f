"""The exact table: a crowd that takes every branch, weighted by its probability."""

from collections.abc import Mapping, Sequence

import numpy as np

from fracas.analysis.budget import NEGLIGIBLE, Budget, OverBudget
from fracas.analysis.columns import Array, Ints, joint_groups, spread
from fracas.analysis.crowd import OTHER_CELLS_PER_ROW, Crowd, Marcher, Returned
from fracas.analysis.inquiry import Reading, Weights
from fracas.analysis.tabulation import Tabulator
from fracas.engine import Battle

# A large crowd goes through a step in shifts, so that its branches merge before they fill the memory.
_SHIFT = 30_000
_MOST_CELLS = 300_000_000
_LONG_LOOP = 64


class _ExactMarcher(Marcher):
    defers = True
    _in_shifts = False
    _columns_read: set[int] | None = None

    def weigh_all(self) -> Weights:
        endings, deferred = self.fight(1.0), self.forest.deferred or {}
        by_steps: dict[tuple[int, ...], list[str]] = {}
        for name, tallies in self.tallies.items():
            steps = tuple(step for step, fills in deferred.items() if not tallies.isdisjoint(fills))
            by_steps.setdefault(steps, []).append(name)
        weights: Weights = {}
        for steps, names in by_steps.items():
            weights |= self._weigh_after(steps, endings, names) if steps else self.weigh(endings, names)
        return {name: weights[name] for name in self.facts}

    def _weigh_after(self, steps: tuple[int, ...], endings: Crowd, names: list[str]) -> Weights:
        """Run closing steps once for all the endings that agree on what they read, which is found by trying."""
        rows, columns = np.arange(len(endings.weight)), set[int]()
        while True:
            read = (self.layout.read(endings.cells, rows, np.full(len(rows), column)) for column in columns)
            first, group = joint_groups((endings.caller, *read))
            crowd = endings.pick(first)._replace(weight=np.bincount(group, endings.weight))
            self._columns_read = seen = set[int]()
            for step in steps:
                crowd = self.take_through(crowd, step)
            weights, self._columns_read = self.weigh(crowd, names), None
            if seen <= columns:
                return weights
            columns |= seen

    def read(self, cells: Array, rows: Ints, columns: Ints) -> Array:
        if self._columns_read is not None:
            self._columns_read.update(np.flatnonzero(np.bincount(columns)).tolist())
        return super().read(cells, rows, columns)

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
        around, self._in_shifts = self._in_shifts, True
        for rows in np.array_split(np.arange(len(trees)), -(-len(trees) // _SHIFT)):
            returned.append(super().call(crowd.pick(rows), trees[rows]))
            self._check_room(sum(len(results) for _, results in returned))
        self._in_shifts = around
        return super().gathered(returned, crowd, merging=True)

    def gathered(self, returned: Sequence[Returned], like: Crowd, merging: bool) -> Returned:
        # All the shifts are merged at their end, so one merges by itself only if it has outgrown its size.
        can_wait = self._in_shifts and sum(len(results) for _, results in returned) <= _SHIFT
        return super().gathered(returned, like, merging and not can_wait)

    def _check_room(self, rows: int) -> None:
        if rows * (self.layout.width + OTHER_CELLS_PER_ROW) > _MOST_CELLS:
            raise OverBudget


def exact_weights(battle: Battle, facts: Mapping[str, Reading], budget: Budget) -> tuple[Weights, float]:
    """Each fact's distribution, and the probability that was left in endless loops. Raises `OverBudget`."""
    tabulator = Tabulator(battle, budget)
    weights = _ExactMarcher(battle, facts, tabulator).weigh_all()
    resolved = min((sum(values.values()) for values in weights.values()), default=1.0)
    return weights, max(1 - resolved, NEGLIGIBLE) if tabulator.cut_short else 0.0

"""Fights a crowd of battles at once. Each battle is a row, and each part of the state a column of value numbers."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from fracas.analysis.cells import Layout, first_equals
from fracas.analysis.columns import Array, Ints, groups, joint_groups
from fracas.analysis.inquiry import Reading, Weights
from fracas.analysis.tabulation import Tabulator
from fracas.analysis.tracing import CHANCE, END, QUERY, READ, STRIDE, Forest
from fracas.engine import Battle
from fracas.engine.state import tallies_read_by
from fracas.engine.table import Call

#: Besides its parts, a marching row takes about this many cells' worth of memory.
OTHER_CELLS_PER_ROW = 40
# What a pass over the rows costs, in the budget's units.
_WORK_PER_PASS, _WORK_PER_ROW = 5, 0.004
_FEWEST_SLOTS, _SLOTS_PER_NODE, _MOST_SLOTS = 1 << 12, 16, 1 << 21
# So few are looked up one by one quicker than they are grouped.
_FEW_EDGES = 100


class Crowd(NamedTuple):
    cells: Array
    #: A probability, or a count of sampled battles.
    weight: Array
    #: Where each row goes back to when its step returns. Rows merge only if they go back to the same place.
    caller: Ints

    def pick(self, rows: Array) -> "Crowd":
        return Crowd(self.cells.take(rows, axis=0), self.weight[rows], self.caller[rows])


Returned = tuple[Crowd, Ints]


class Marcher(ABC):
    """Marches a crowd down the trees of a battle's steps. Subclasses say what happens where the dice fork."""

    #: Whether closing steps wait until the facts are read.
    defers = False

    def __init__(self, battle: Battle, facts: Mapping[str, Reading], tabulator: Tabulator) -> None:
        self.tallies = {name: tallies_read_by(fact) for name, fact in facts.items()}
        self.layout = Layout(battle.state, set().union(*self.tallies.values()))
        self.forest = Forest(self.layout, tabulator, defers=self.defers)
        self.budget = tabulator.budget
        #: By an edge's low bits, the node that it led to. A newer edge may evict an older.
        self._shortcuts: Ints = np.zeros(_FEWEST_SLOTS, np.int64)
        self._fight = self.forest.tree(Call(battle.fight))
        self.facts = {name: self.forest.tree(Call(fact)) for name, fact in facts.items()}

    @abstractmethod
    def fork(self, tables: Ints, weight: Array) -> tuple[Ints | None, Ints, Array]:
        """Split rows over their tables of chances. For each branch: its row, its place in the table, its weight.

        The rows are None if each takes one branch, whole.
        """

    def worth_merging(self, crowd: Crowd) -> bool:
        return True

    def give_up(self, passes: int, weight: Array) -> bool:
        """Whether to drop rows that are still in a loop."""
        return False

    def fight(self, weight: float) -> Crowd:
        """Every ending of a battle that starts with this weight."""
        return self.take_through(Crowd(self.layout.start(), np.array([weight]), np.zeros(1, np.int64)), self._fight)

    def take_through(self, crowd: Crowd, tree: int) -> Crowd:
        return self.call(crowd, np.full(len(crowd.weight), tree))[0]

    def weigh(self, crowd: Crowd, names: Iterable[str]) -> Weights:
        """How much of a crowd's weight is on each value of these facts."""
        weights: Weights = {}
        rows = np.arange(len(crowd.weight))
        for name in names:
            root = self._follow(np.array([self.facts[name]]), crowd.cells)
            results = self._ask(crowd.cells, rows, root.repeat(len(rows)))
            first, group = groups(results)
            values = [self.forest.results.values[number] for number in results[first].tolist()]
            totals = np.bincount(group, crowd.weight).tolist()
            weights[name] = {(type(value), value): total for value, total in zip(values, totals, strict=True)}
        return weights

    def call(self, crowd: Crowd, trees: Ints) -> Returned:
        """Take each row through its step, to the rows that come out and what the step returned to each.

        The crowd's cells may be written over.
        """
        forest, merging, passes = self.forest, self.worth_merging(crowd), 0
        returned: list[Returned] = []
        node = self._follow(trees, crowd.cells)
        while len(node):
            rows, node, weight = self._advance(crowd, node)
            if weight is not crowd.weight:
                crowd = Crowd(crowd.cells.take(rows, axis=0), weight, crowd.caller[rows])
            crowd = self._written(crowd, node)
            ended = forest.kind.array.take(node) == END
            if ended.all():
                returned.append((crowd, forest.subject.array.take(node)))
                break
            if ended.any():
                done, going = np.flatnonzero(ended), np.flatnonzero(~ended)
                returned.append((crowd.pick(done), forest.subject.array.take(node[done])))
                crowd, node = crowd.pick(going), node[going]
            if self.give_up(passes := passes + 1, crowd.weight):
                break
            crowd, node = self._call_inner(crowd, node, merging)
        return self.gathered(returned, crowd, merging)

    def _call_inner(self, crowd: Crowd, node: Ints, merging: bool) -> Returned:
        first, place = joint_groups((crowd.caller, node)) if merging else (np.arange(len(node)),) * 2
        inner, results = self.call(crowd._replace(caller=place), self.forest.subject.array.take(node))
        source = first.take(inner.caller)
        return inner._replace(caller=crowd.caller[source]), self._follow(node[source] * STRIDE + results, inner.cells)

    def gathered(self, returned: Sequence[Returned], like: Crowd, merging: bool) -> Returned:
        if not returned:
            return like.pick(nobody := np.zeros(0, np.int64)), nobody
        crowd, results = returned[0]
        if len(returned) > 1:
            pieces = [
                (self.layout.fitted(cells), weight, caller, result) for (cells, weight, caller), result in returned
            ]
            cells, weight, caller, results = map(np.concatenate, zip(*pieces, strict=True))
            crowd = Crowd(cells, weight, caller)
        if not merging or len(results) < 2:
            return crowd, results
        self.budget.spend(_WORK_PER_PASS + len(results) * _WORK_PER_ROW * 2)
        # Rows keep their order, not their numbers' order, so that draws never depend on what was cached before.
        first = first_equals(crowd.cells, crowd.caller * STRIDE + results)
        kept = np.flatnonzero(first == np.arange(len(first)))
        if len(kept) == len(first):
            return crowd, results
        weight = np.bincount(first, crowd.weight)[kept].astype(crowd.weight.dtype)
        return crowd.pick(kept)._replace(weight=weight), results[kept]

    def _advance(self, crowd: Crowd, node: Ints) -> tuple[Ints, Ints, Array]:
        """Read and roll until every branch has come to an inner step or to the end: their rows, nodes and weights."""
        rows, weight, passes = np.arange(len(node)), crowd.weight, 0
        while True:
            node = self._read_on(crowd.cells, rows, node)
            rolling = self.forest.kind.array[node] == CHANCE
            if not rolling.any():
                return rows, node, weight
            still, forks = np.flatnonzero(~rolling), np.flatnonzero(rolling)
            if self.give_up(passes := passes + 1, weight[forks]):
                return rows[still], node[still], weight[still]
            source, outcome, share = self.fork(self.forest.subject.array[node[forks]], weight[forks])
            if source is None:
                node[forks] = self._follow(node[forks] * STRIDE + outcome, crowd.cells, rows[forks])
                continue
            source = forks[source]
            onward = self._follow(node[source] * STRIDE + outcome, crowd.cells, rows[source])
            rows = np.concatenate((rows[still], rows[source]))
            node, weight = np.concatenate((node[still], onward)), np.concatenate((weight[still], share))

    def _read_on(self, cells: Array, rows: Ints, node: Ints) -> Ints:
        """Answer reads and queries until none is asked."""
        forest = self.forest
        while len(node):
            kind = forest.kind.array.take(node)
            if (last_kind := kind.max()) > QUERY:
                if len(asking := np.flatnonzero(kind <= QUERY)):
                    node[asking] = self._read_on(cells, rows[asking], node[asking])
                break
            subject = forest.subject.array.take(node)
            if last_kind == READ:
                answers = self.read(cells, rows, subject)
            elif kind.min() == QUERY:
                answers = self._ask(cells, rows, subject)
            else:
                answers, reads, queries = subject, np.flatnonzero(kind == READ), np.flatnonzero(kind == QUERY)
                answers[queries] = self._ask(cells, rows[queries], subject[queries])
                answers[reads] = self.read(cells, rows[reads], subject[reads])
            node = self._follow(node * STRIDE + answers, cells, rows)
        return node

    def read(self, cells: Array, rows: Ints, columns: Ints) -> Array:
        return self.layout.read(cells, rows, columns)

    def _ask(self, cells: Array, rows: Ints, roots: Ints) -> Ints:
        ends = self._read_on(cells, rows, roots)
        return self.forest.subject.array.take(ends)

    def _follow(self, edges: Ints, cells: Array, rows: Ints | None = None) -> Ints:
        """The nodes that these edges lead to, growing any that are new."""
        self.budget.spend(_WORK_PER_PASS + len(edges) * _WORK_PER_ROW)
        onward = self._shortcuts.take(edges & len(self._shortcuts) - 1)
        missed = (self.forest.edge.array.take(onward) != edges).nonzero()[0]
        while len(missed) > _FEW_EDGES:
            # Short keys are quick to group. The odd edge that shares its key with another goes round again.
            sought, low_bits = edges.take(missed), (1 << (len(missed) + 256).bit_length()) - 1
            first, group = groups(sought & low_bits)
            onward[missed] = found = self._children(edges, missed[first], cells, rows).take(group)
            missed = missed[self.forest.edge.array.take(found) != sought]
        if len(missed):
            onward[missed] = self._children(edges, missed, cells, rows)
        return onward

    def _remember(self, nodes: Ints) -> None:
        edges = self.forest.edge.array
        if len(self._shortcuts) < min(_MOST_SLOTS, _SLOTS_PER_NODE * len(edges)):
            self._shortcuts, nodes = np.zeros(2 * len(self._shortcuts), np.int64), np.arange(len(edges))
        self._shortcuts[edges[nodes] & len(self._shortcuts) - 1] = nodes

    def _children(self, edges: Ints, some: Ints, cells: Array, rows: Ints | None) -> Ints:
        known, grow, flat, width = self.forest.children.get, self.forest.grow, cells.reshape(-1).data, cells.shape[1]
        starts = zip(edges[some].tolist(), ((some if rows is None else rows[some]) * width).tolist(), strict=True)
        self._remember(nodes := np.array([known(edge) or grow(edge, flat[at : at + width]) for edge, at in starts]))
        return nodes

    def _written(self, crowd: Crowd, node: Ints) -> Crowd:
        """The crowd, with what its steps have written on the way to these nodes."""
        forest, cells = self.forest, self.layout.fitted(crowd.cells)
        writes = forest.last_write.array.take(node)
        writes = writes.take(rows := (writes != 0).nonzero()[0])
        while len(rows):
            self.layout.write(
                cells, rows, forest.written_column.array.take(writes), forest.written_value.array.take(writes)
            )
            if not (writes := forest.earlier_write.array.take(writes)).all():
                going = (writes != 0).nonzero()[0]
                rows, writes = rows.take(going), writes.take(going)
        return Crowd(cells, crowd.weight, crowd.caller)

"""Learns what each step does by watching it: a tree of the questions that it asks, and what it then writes.

A step is ordinary Python, and all it knows comes from the table. So battles that give it the same answers go the same
way, and it need run only once for all of them.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import accumulate
from typing import Any, NoReturn, TypeVar

import numpy as np

from fracas.analysis.budget import WORK_PER_DECISION
from fracas.analysis.cells import Layout, Row
from fracas.analysis.columns import Growing, Interner
from fracas.analysis.tabulation import Tabulator, TooManyPaths
from fracas.engine.decisions import Decision
from fracas.engine.dice import Chances, Roll, chances
from fracas.engine.state import Part, Tally
from fracas.engine.table import Board, Call, Table

T = TypeVar("T")
Item = TypeVar("Item")

# The kinds of node. Each has a subject: a column, a query's root, a table of chances, a step's tree, or a result.
READ, QUERY, CHANCE, STEP, END = range(5)

#: An edge is a node times this, plus an answer to its question. A tree's root hangs from node 0.
#: Its low bits are those of the golden ratio, so that an edge's own low bits are a good hash of it.
STRIDE = 0x1_9E37_79B1

_ROLLED_OUT, _UNREAD = object(), object()


class ChanceTables:
    """Every table of chances met so far, laid end to end."""

    def __init__(self) -> None:
        self.tables: list[Chances[Any]] = []
        self.start, self.length = Growing(), Growing()
        self.chance = Growing(np.float64)
        #: The running total of its table's chances, which ends beyond any luck.
        self.bound = Growing(np.float64)
        self._numbers: dict[int, int] = {}

    def number(self, table: Chances[Any]) -> int:
        number = self._numbers.setdefault(id(table), len(self.tables))
        if number == len(self.tables):
            probabilities = [chance for _, chance in table]
            self.tables.append(table)
            self.start.append(len(self.chance))
            self.length.append(len(table))
            self.chance.extend(probabilities)
            self.bound.extend([*accumulate(probabilities[:-1]), 1.0])
        return number


class Forest:
    """The trees of one battle's steps and queries, grown as battles need their branches."""

    def __init__(self, layout: Layout, tabulator: Tabulator, *, defers: bool) -> None:
        self.layout, self.tabulator = layout, tabulator
        #: The steps that `lastly` has put off, with the tallies that each fills; None if they are run in their place.
        self.deferred: dict[int, Collection[Tally[Any]]] | None = {} if defers else None
        self.results = Interner()
        self.chance_tables = ChanceTables()
        self.children: dict[int, int] = {}
        self.edge, self.kind, self.subject = Growing(), Growing(np.int8), Growing()
        #: A node's writes are a chain, from its last back to write 0, which is none.
        self.last_write, self.earlier_write = Growing(), Growing()
        self.written_column, self.written_value = Growing(), Growing(np.int32)
        for column in self.earlier_write, self.written_column, self.written_value:
            column.append(0)
        self._writes = 0
        self._calls: list[Call] = []
        self._trees: dict[object, int] = {}
        #: For each node: its kind and subject, its call, and the answers that lead to it.
        self._nodes: list[tuple[int, int, Call, tuple[object, ...]]] = []
        self.add_node(-1, END, 0, Call(_nothing), ())

    def tree(self, call: Call) -> int:
        number = self._trees.setdefault(call.key(), len(self._calls))
        if number == len(self._calls):
            self._calls.append(call)
        return number

    def root(self, call: Call, row: Sequence[int]) -> int:
        tree = self.tree(call)
        return self.children.get(tree) or self.grow(tree, row)

    def grow(self, edge: int, row: Sequence[int]) -> int:
        """Add the node at the end of this edge, by running its step for a battle that has come that way."""
        node, answer = divmod(edge, STRIDE)
        if node:
            kind, subject, call, answers = self._nodes[node]
            answers = (*answers, self._answer(kind, subject, answer))
        else:
            call, answers = self._calls[answer], ()
        self.tabulator.budget.spend(1 + len(answers) / 20)
        _Tracer(self, call, answers, edge, row).trace()
        return self.children[edge]

    def _answer(self, kind: int, subject: int, answer: int) -> object:
        if kind == CHANCE:
            return self.chance_tables.tables[subject][answer][0]
        return (self.layout.values[subject] if kind == READ else self.results).values[answer]

    def add_node(
        self,
        edge: int,
        kind: int,
        subject: int,
        call: Call,
        answers: tuple[object, ...],
        writes: Collection[tuple[Part[Any], object]] = (),
    ) -> int:
        self.children[edge] = node = len(self._nodes)
        self._nodes.append((kind, subject, call, answers))
        self.edge.append(edge)
        self.kind.append(kind)
        self.subject.append(subject)
        last = 0
        for part, value in writes:
            self.earlier_write.append(last)
            self.written_column.append(column := self.layout.column_of[part])
            self.written_value.append(self.layout.number(column, value))
            last = self._writes = self._writes + 1
        self.last_write.append(last)
        return node


class _Paused(BaseException):
    """The step has asked something that one battle cannot answer alone."""


class _Tracer(Board):
    """Gives a step the answers that are known, and adds a node for each new question."""

    memoises = True
    attended = False

    def __init__(self, forest: Forest, call: Call, answers: tuple[object, ...], edge: int, row: Sequence[int]) -> None:
        self._forest, self._call, self._edge, self._row = forest, call, edge, row
        self._layout, self.players = forest.layout, forest.tabulator.players
        self._answers = list(answers)
        self._unheard = list(reversed(answers))
        self._known: dict[Part[Any], Any] = {}
        self._writes: dict[Part[Any], Any] = {}

    def trace(self) -> None:
        try:
            result = self._call.run(self)
        except _Paused:
            return
        self._add(END, self._forest.results.number(result), self._writes.items())

    def _add(self, kind: int, subject: int, writes: Collection[tuple[Part[Any], object]] = ()) -> int:
        return self._forest.add_node(self._edge, kind, subject, self._call, tuple(self._answers), writes)

    def _go_on(self, node: int, number: int, answer: T) -> T:
        self._edge = node * STRIDE + number
        self._answers.append(answer)
        return answer

    def _pause(self, kind: int, subject: int, writes: Collection[tuple[Part[Any], object]] = ()) -> NoReturn:
        self._add(kind, subject, writes)
        raise _Paused

    def __getitem__(self, part: Part[T], /) -> T:
        value: Any
        if part in self._known:
            value = self._known[part]
        elif self._unheard:
            value = self._known[part] = self._unheard.pop()
        else:
            column = self._layout.column(part)
            number = self._layout.number_in(self._row, column)
            value = self._known[part] = self._layout.values[column].values[number]
            self._go_on(self._add(READ, column), number, value)
        return value  # type: ignore[no-any-return]

    def __setitem__(self, part: Part[T], value: T, /) -> None:
        if part in self._layout.column_of and self._known.get(part, _UNREAD) is not value:
            self._known[part] = self._writes[part] = value

    def keeps(self, tally: Tally[Any]) -> bool:
        return tally in self._layout.column_of

    def add(self, tally: Tally[int], amount: int = 1) -> None:
        # A step of its own, so that the caller does not branch on the count so far.
        if amount and self.keeps(tally):
            self.call_step(Call(_add_to, (tally, amount)))

    def lastly(self, fills: Collection[Tally[Any]], step: Callable[..., None], *args: object) -> None:
        if self._forest.deferred is None:
            super().lastly(fills, step, *args)
        else:
            self._forest.deferred[self._forest.tree(Call(step, args))] = fills

    def call_step(self, call: Call) -> Any:
        if not self._unheard:
            self._pause(STEP, self._forest.tree(call), self._writes.items())
        self._known, self._writes = {}, {}
        return self._unheard.pop()

    def call_query(self, call: Call) -> Any:
        if self._writes:
            self.call_step(Call(_nothing))
        if self._unheard:
            return self._unheard.pop()
        result = call.run(Row(self._layout, self._row))
        node = self._add(QUERY, self._forest.root(call, self._row))
        return self._go_on(node, self._forest.results.number(result), result)

    def _chance(self, tabulate: Callable[..., Chances[Any]], *args: object) -> Any:
        if self._unheard:
            return self._unheard.pop()
        try:
            table = tabulate(*args)
        except TooManyPaths:
            table = ((_ROLLED_OUT, 1.0),)
        if len(table) != 1:
            self._pause(CHANCE, self._forest.chance_tables.number(table))
        self._answers.append(table[0][0])
        return table[0][0]

    def roll(self, roll: Roll[T], rule: str, seat: str | None, what: str, /, **fields: object) -> T:
        reading: T = self._chance(chances, roll)
        return reading

    def decide(self, decision: Decision[T]) -> T:
        self._forest.tabulator.budget.spend(WORK_PER_DECISION)
        return decision.unattended()

    def call_rule(self, call: Call) -> Any:
        result = self._chance(self._forest.tabulator.of_rule, call)
        return call.run(self) if result is _ROLLED_OUT else result

    def each(self, rule: Callable[[Table, T, Item], T], state: T, items: Iterable[Item]) -> T:
        result = self._chance(self._forest.tabulator.of_each, rule, state, items := tuple(items))
        return super().each(rule, state, items) if result is _ROLLED_OUT else result

    def repeat(self, rule: Callable[[Table, T], T], state: T, until: Callable[[T], bool]) -> T:
        result = self._chance(self._forest.tabulator.of_repeat, rule, state, until)
        return super().repeat(rule, state, until) if result is _ROLLED_OUT else result


def _add_to(t: Board, tally: Tally[int], amount: int) -> None:
    t[tally] += amount


def _nothing(t: Board) -> None:
    """A step that only makes its caller's writes take effect."""

"""Works out every result of a sub-rule by running it once down each path that its dice can take."""

import math
from collections.abc import Callable, Iterable
from typing import Any, TypeVar, cast

from fracas.analysis.budget import NEGLIGIBLE, Budget
from fracas.engine.decisions import Decision
from fracas.engine.dice import Chances, Roll, chances
from fracas.engine.table import Call, Players, Table

T = TypeVar("T")
Item = TypeVar("Item")

_LONG_PATH = 64


class TooManyPaths(Exception):
    """A sub-rule is better rolled than tabulated."""


class _Abandoned(Exception):
    """A path has become too long and too unlikely to follow."""


class _Merger:
    """Adds up the chances of equal results, keeping apart those that are equal but of different types."""

    def __init__(self) -> None:
        self._weights: dict[tuple[type, Any], float] = {}

    def add(self, result: object, weight: float) -> None:
        key = type(result), result
        self._weights[key] = self._weights.get(key, 0.0) + weight

    def chances(self) -> Chances[Any]:
        return tuple([(result, weight) for (_, result), weight in self._weights.items()])


class Tabulator:
    """The tables of one battle's sub-rules. Being one battle's, they cannot go stale when an option changes."""

    def __init__(self, players: Players, budget: Budget, most_paths: float = math.inf) -> None:
        self.players, self.budget = players, budget
        self.cut_short = False
        self._most_paths = most_paths
        self._tables: dict[object, Chances[Any] | None] = {}

    def of_rule(self, call: Call) -> Chances[Any]:
        key = call.key()
        return self._tables.get(key) or self._remembered(key, self._enumerate, call)

    def of_each(self, rule: Callable[..., T], state: T, items: tuple[object, ...]) -> Chances[T]:
        return self._remembered((rule, type(state), state, items), self._fold, rule, state, items)

    def of_repeat(self, rule: Callable[..., T], state: T, until: Callable[[T], bool]) -> Chances[T]:
        return self._remembered((rule, type(state), state, until), self._loop, rule, state, until)

    def _remembered(self, key: object, tabulate: Callable[..., Chances[T]], *args: object) -> Chances[T]:
        if key not in self._tables:
            try:
                self._tables[key] = tabulate(*args)
            except TooManyPaths:
                self._tables[key] = None
        if (table := self._tables[key]) is None:
            raise TooManyPaths
        return table

    def _enumerate(self, call: Call) -> Chances[Any]:
        results, path, paths = _Merger(), _Path(self), 0
        while True:
            if (paths := paths + 1) > self._most_paths:
                raise TooManyPaths
            self.budget.spend(0.5)
            try:
                results.add(call.run(path), path.weight)
            except _Abandoned:
                self.cut_short = True
            if not path.turn():
                return results.chances()

    def _advance(self, rule: Callable[..., T], states: Iterable[tuple[T, float]], *args: object) -> Chances[T]:
        after, paths = _Merger(), 0
        for state, weight in states:
            table = self.of_rule(Call(getattr(rule, "__wrapped__", rule), (state, *args)))
            if (paths := paths + len(table)) > self._most_paths:
                raise TooManyPaths
            self.budget.spend(0.2 + len(table) / 20)
            for result, chance in table:
                after.add(result, weight * chance)
        return after.chances()

    def _fold(self, rule: Callable[..., T], state: T, items: tuple[object, ...]) -> Chances[T]:
        states: Chances[T] = ((state, 1.0),)
        for item in items:
            states = self._advance(rule, states, item)
        return states

    def _loop(self, rule: Callable[..., T], state: T, until: Callable[[T], bool]) -> Chances[T]:
        finished, passes = _Merger(), 0
        states: Chances[T] = ((state, 1.0),)
        while states:
            going = []
            for state, weight in states:
                if until(state):
                    finished.add(state, weight)
                else:
                    going.append((state, weight))
            if going and (passes := passes + 1) > _LONG_PATH and sum(weight for _, weight in going) < NEGLIGIBLE:
                self.cut_short = True
                break
            states = self._advance(rule, going)
        return finished.chances()


class _Path(Table):
    """One path through a sub-rule. Like an odometer, it turns its last fork and runs again."""

    memoises = True
    attended = False

    def __init__(self, tabulator: Tabulator) -> None:
        self.weight = 1.0
        self._tabulator, self.players = tabulator, tabulator.players
        self._forks: list[Chances[Any]] = []
        self._taken: list[int] = []
        self._depth = 0

    def turn(self) -> bool:
        """Go on to the next path, if there is one."""
        forks, taken = self._forks, self._taken
        while forks and taken[-1] == len(forks[-1]) - 1:
            forks.pop()
            taken.pop()
        if forks:
            taken[-1] += 1
        self.weight, self._depth = 1.0, 0
        return bool(forks)

    def _fork(self, branches: Callable[..., Chances[Any]], *args: object) -> Any:
        depth = self._depth
        if depth == len(self._forks):
            if depth > _LONG_PATH and self.weight < NEGLIGIBLE:
                raise _Abandoned
            self._forks.append(branches(*args))
            self._taken.append(0)
        self._depth += 1
        result, chance = self._forks[depth][self._taken[depth]]
        self.weight *= chance
        return result

    def roll(self, roll: Roll[T], rule: str, seat: str | None, what: str, /, **fields: object) -> T:
        return cast(T, self._fork(chances, roll))

    def decide(self, decision: Decision[T]) -> T:
        return cast(T, self._fork(lambda: ((decision.unattended(), 1.0),)))

    def call_rule(self, call: Call) -> Any:
        return self._fork(self._tabulator.of_rule, call)

    def each(self, rule: Callable[[Table, T, Item], T], state: T, items: Iterable[Item]) -> T:
        return cast(T, self._fork(self._tabulator.of_each, rule, state, tuple(items)))

    def repeat(self, rule: Callable[[Table, T], T], state: T, until: Callable[[T], bool]) -> T:
        return cast(T, self._fork(self._tabulator.of_repeat, rule, state, until))

"""Searches for the least value, or the cheapest mix of values, at which a fact reaches a target."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple, Unpack

import numpy as np

from fracas.analysis.intervals import Estimate
from fracas.engine.numbers import plain
from fracas.errors import BadInput, unknown
from fracas.scenarios import Source
from fracas.scenarios.patterns import operator_of
from fracas.sweeps.axes import checked_axes, grid
from fracas.sweeps.findings import Search
from fracas.sweeps.results import Point
from fracas.sweeps.survey import Survey
from fracas.sweeps.worklist import Settings

#: The place of each path's value, among its values from the cheapest up.
Mix = tuple[int, ...]
Price = float | Sequence[float]

# Fixed, so that the answer is the same for any number of cores.
_PROBES = 8
_ROUNDING = 1e-9


def cheapest(
    scenario: Source,
    vary: Mapping[str, Iterable[Any]],
    fact: str | None = None,
    *,
    target: float,
    costs: Mapping[str, Price] | None = None,
    **settings: Unpack[Settings],
) -> Search:
    """Find the cheapest mix of these values at which the chance or mean of `fact` clearly reaches `target`.

    By default the fact is that the first side wins. `costs` gives a path its price for each 1 (by default 1), or a
    list with the cost of each value. A figure that falls as more is spent reaches its target from above.
    """
    axes = _priced(checked_axes(vary), costs or {})
    if not _is_number(target := plain(target)):
        raise BadInput(f"the target should be a number, not {target!r}")
    survey = Survey(scenario, fact and [fact], settings)
    survey.refuse_if_all_illegal(grid({axis.path: axis.values for axis in axes}))
    return _Searcher(survey, axes, target).result()


class _Axis(NamedTuple):
    path: str
    #: From the cheapest up.
    values: Sequence[Any]
    costs: Sequence[float]


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and math.isfinite(value)


def _priced(axes: Mapping[str, list[Any]], prices: Mapping[str, Price]) -> list[_Axis]:
    """Values that are not numbers cost their price for each step along their list."""
    by_path = {operator_of(path)[0].strip(): plain(price) for path, price in prices.items()}
    paths = [operator_of(path)[0].strip() for path in axes]
    if stray := next((path for path in by_path if path not in paths), None):
        raise BadInput(unknown("varied path", stray, paths))
    priced = []
    for path, (text, values) in zip(paths, axes.items(), strict=True):
        price = by_path.get(path, 1)
        amounts = values if all(map(_is_number, values)) else range(len(values))
        costs = [price * amount for amount in amounts] if _is_number(price) else price
        if not isinstance(costs, list | tuple) or len(costs) != len(values) or not all(map(_is_number, costs)):
            raise BadInput(f"the cost of {path} should be one number, or one for each of its {len(values)} values")
        order = sorted(range(len(values)), key=lambda place: (costs[place], amounts[place]))
        priced.append(_Axis(text, [values[place] for place in order], [costs[place] for place in order]))
    return priced


class _Searcher:
    """It supposes that spending more never hurts, so one mix that falls short rules out every mix within it.

    Once its own figures clearly say otherwise, it rules out only what it has tried.
    """

    def __init__(self, survey: Survey, axes: Sequence[_Axis], target: float) -> None:
        self._survey, self._axes, self._target, self._name = survey, axes, target, survey.measures[0]
        self._sizes = [len(axis.values) for axis in axes]
        self._mixes: list[Mix] = sorted(product(*map(range, self._sizes)), key=self._order)
        self._tried: dict[Mix, Point] = {}
        self._retested: set[Mix] = set()
        #: 1 if the figure rises as more is spent, and -1 if it falls.
        self._sign = 1
        self._is_steady = True

    def result(self) -> Search:
        self._look_around()
        alone = self._each_alone()
        best = self._confirmed(self._mixes)
        perhaps = self._first(self._mixes, lambda _, found: self._margins(found)[1] >= 0)
        if not self._is_steady:  # It may have come to light after they were looked for.
            alone, best = self._each_alone(), self._confirmed(self._mixes)
        legal = self._legal()
        closest = min(legal, key=lambda mix: round(abs(legal[mix].value - self._target), 9))
        shortfalls = [mix for mix, found in legal.items() if self._margins(found)[1] < 0]
        short = max((mix for mix in shortfalls if best and mix < best), default=None)
        is_line, line, tried = len(self._axes) == 1, self._axes[0].values, sorted(self._tried, key=self._order)
        # A figure that starts beyond its target and moves away from it never comes to it.
        if self._sign < 0 and not shortfalls and best == next(iter(legal)) and not self._is_at_target(legal[best]):
            best = perhaps = None

        def point(mix: Mix | None) -> Point | None:
            return self._tried[mix] if mix else None

        return Search(
            ruleset=self._survey.scenario.ruleset,
            title=self._survey.scenario.title,
            seed=self._survey.seed,
            measures=(self._name,),
            points=tuple(self._tried[mix] for mix in tried),
            costs=tuple(map(self._cost, tried)),
            target=self._target,
            is_falling=self._sign < 0,
            least=point(best),
            perhaps=point(perhaps) if perhaps != best else None,
            closest=self._tried[closest],
            alone={path: point(mix) for path, mix in alone.items()},
            even=point(closest) if is_line and short else None,
            between=(line[short[0]], line[best[0]]) if is_line and short and best else None,
            _axes={axis.path: axis.values for axis in self._axes},
            _is_steady=self._is_steady,
        )

    def _look_around(self) -> None:
        """A coarse grid, which shows which way the figure goes."""
        levels = _PROBES + 1 if len(self._axes) == 1 else 3
        coarse = product(*(_spread(range(size), levels) for size in self._sizes))
        mixes = [*(mix for mix in coarse if np.count_nonzero(mix) <= 2), self._mixes[-1]]
        self._survey.worklist.expect(len(mixes) + sum(size.bit_length() for size in self._sizes) * len(self._axes) ** 2)
        self._try(mixes)
        untried = (mix for mix in self._mixes if mix not in self._tried)
        while not (legal := list(self._legal().values())):
            if not (mix := next(untried, None)):
                raise BadInput(str(self._tried[self._mixes[0]].error))
            self._try([mix])
        if legal[0].is_chance and not 0 <= self._target <= 1:
            raise BadInput(f"{self._name} is a chance, so its target is a share from 0 to 1: for 90%, give 0.9")
        trend, best = legal[-1] - legal[0], max(legal, key=lambda found: found.value)
        self._sign = -1 if trend.value < 0 and trend.is_clear() and not self._is_rise(legal[0], best) else 1
        # Bad luck at the strongest mix would rule out all the others.
        strongest, found = max(self._legal().items(), key=lambda tried: self._sign * tried[1].value)
        if self._margins(found)[0] < 0 <= self._margins(found)[1]:
            self._retest(strongest)

    def _each_alone(self) -> dict[str, Mix | None]:
        lines = {
            axis.path: [mix for mix in self._mixes if sum(mix) == mix[place]] for place, axis in enumerate(self._axes)
        }
        return {path: self._confirmed(line) for path, line in lines.items()} if len(lines) > 1 else {}

    def _confirmed(self, mixes: Sequence[Mix]) -> Mix | None:
        """Of many that nearly reach the target one will seem to by luck, so it must clearly do so on fresh battles."""

        def reaches(mix: Mix, found: Estimate) -> bool:
            seems_to = self._sign * (found.value - self._target) >= -_ROUNDING
            return self._margins(found)[0] >= 0 if mix in self._retested else seems_to

        while (best := self._first(mixes, reaches)) and best not in self._retested:
            self._retest(best)
        return best

    def _retest(self, mix: Mix) -> None:
        self._tried[mix] = self._survey.retested(self._tried[mix])
        self._retested.add(mix)

    def _first(self, mixes: Sequence[Mix], reaches: Callable[[Mix, Estimate], bool]) -> Mix | None:
        """The first of these, which are in order of cost, that reaches. Each round halves or trims those left."""
        places, rank = np.array(mixes), {mix: place for place, mix in enumerate(mixes)}
        while True:
            legal = self._legal()
            self._is_steady = self._is_steady and not self._spending_hurts(legal)
            best = min((rank[mix] for mix in legal if mix in rank and reaches(mix, legal[mix])), default=len(mixes))
            is_open = np.arange(len(mixes)) < best
            is_open[[rank[mix] for mix in self._tried if mix in rank]] = False
            for mix in (mix for mix in legal if self._is_steady and not reaches(mix, legal[mix])):
                is_open &= (places > mix).any(axis=1)
            if not (left := [mixes[place] for place in np.flatnonzero(is_open).tolist()]):
                return mixes[best] if best < len(mixes) else None
            self._try(_spread(_outermost(left[: (len(left) + 1) // 2]), _PROBES) if self._is_steady else left[:_PROBES])

    def _spending_hurts(self, legal: Mapping[Mix, Estimate]) -> bool:
        places, found = np.array(list(legal)), list(legal.values())
        values = self._sign * np.array([each.value for each in found])
        for mix, less in legal.items():
            worst = found[int(np.where((places >= mix).all(axis=1), values, np.inf).argmin())]
            if self._is_rise(*(worst, less)[:: self._sign]):
                return True
        return False

    def _is_rise(self, before: Estimate, after: Estimate) -> bool:
        change = after - before
        return change.value > _ROUNDING and change.is_clear(among=len(self._tried) ** 2)

    def _is_at_target(self, found: Estimate) -> bool:
        return abs(found.value - self._target) <= _ROUNDING

    def _margins(self, found: Estimate) -> list[float]:
        """By how much it is past the target, at worst and at best."""
        return sorted(self._sign * (end - self._target) + _ROUNDING for end in (found.low, found.high))

    def _try(self, mixes: Sequence[Mix]) -> None:
        variants = [{axis.path: axis.values[at] for axis, at in zip(self._axes, mix, strict=True)} for mix in mixes]
        self._tried |= zip(mixes, self._survey.points(variants), strict=True)

    def _legal(self) -> dict[Mix, Estimate]:
        points = ((mix, self._tried[mix]) for mix in sorted(self._tried, key=self._order))
        return {mix: point.estimates[self._name] for mix, point in points if not point.error}

    def _cost(self, mix: Mix) -> float:
        return round(sum(axis.costs[place] for axis, place in zip(self._axes, mix, strict=True)), 9)

    def _order(self, mix: Mix) -> tuple[float, Mix]:
        return self._cost(mix), mix


def _outermost(mixes: Iterable[Mix]) -> list[Mix]:
    """Those that have no neighbour with one step more."""
    among = set(mixes)
    return sorted(
        mix for mix in among if not any((*mix[:at], mix[at] + 1, *mix[at + 1 :]) in among for at in range(len(mix)))
    )


def _spread(items: Sequence[Any], most: int) -> list[Any]:
    """Evenly, with both ends."""
    return [items[place] for place in sorted({(len(items) - 1) * step // (most - 1) for step in range(most)})]

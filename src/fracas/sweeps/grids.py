"""Sweeps a grid of values, or searches one range for the value that makes a fight even."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, Unpack

from fracas.analysis.intervals import Difference, Estimate
from fracas.analysis.results import chance
from fracas.errors import BadInput
from fracas.scenarios import Source
from fracas.sweeps.axes import grid
from fracas.sweeps.results import Point, Sweep, changes, spelt
from fracas.sweeps.search import cheapest
from fracas.sweeps.survey import Survey
from fracas.sweeps.worklist import Settings

_PROBES = 9
_ROUNDING = 1e-9


def sweep(
    scenario: Source,
    vary: Mapping[str, Iterable[Any]],
    facts: Iterable[str] | None = None,
    **settings: Unpack[Settings],
) -> Sweep:
    """The odds at every combination of values of these dotted paths.

    Each of `facts` is a condition (`winner=red`, `rounds <= 3`), for its chance, or a number, for its mean. The
    default is each side's chance of winning and, if that does not clearly move, the leading facts that do. An illegal
    point is marked, and stops nothing else.
    """
    variants = grid(vary)
    survey = Survey(scenario, facts, settings)
    survey.refuse_if_all_illegal(variants)
    points = survey.points(variants)
    legal = [point for point in points if not point.error]
    if survey.has_facts or len(legal) < 2 or any(_spread(legal, each).is_clear() for each in survey.measures):
        return _swept(survey, points)
    return _with_what_changes(survey, points)


def _spread(points: Sequence[Point], name: str) -> Difference:
    found = sorted((point.estimates[name] for point in points), key=lambda each: each.value)
    return found[-1] - found[0]


def _with_what_changes(survey: Survey, points: list[Point]) -> Sweep:
    """The facts that odds lead with are asked for only now, since each of them makes exact odds slower."""
    swept = _swept(survey, points)
    leading = [fact for fact, _ in survey.battle.headlines() if fact != "winner"]
    more = survey.points([point.values for point in points if not point.error], leading) if leading else []
    if any(point.error for point in more):
        return swept
    names = dict.fromkeys(name for point in more for name in point.estimates)
    # What a point lacks is a word that none of its battles ended with.
    more = [replace(p, estimates={name: p.estimates.get(name) or chance(0, p.trials) for name in names}) for p in more]
    moving = [name for name in names if _spread(more, name).value > _ROUNDING]
    extras = iter(more)

    def widened(point: Point) -> Point:
        extra = next(extras)
        estimates = {**point.estimates, **{name: extra.estimates[name] for name in moving}}
        return replace(point, estimates=estimates, trials=point.trials or extra.trials)

    if not moving:
        return swept
    points = [point if point.error else widened(point) for point in points]
    return replace(swept, measures=(*swept.measures, *moving), points=tuple(points), _hides_zeros=True)


def solve(
    scenario: Source,
    path: str,
    values: Iterable[Any],
    fact: str | None = None,
    *,
    target: float | None = None,
    **settings: Unpack[Settings],
) -> Sweep:
    """Find, among these values in order, the one that makes the fight even. It is the result's `even`.

    Even means that the first side wins as often as its strongest rival or, with a `fact`, that it has a chance of a
    half. It probes the range, then narrows in on where the balance tips. `between` gives two values that it tips
    between, far enough apart to allow for the luck of a sample. With a `target`, it is `cheapest` for one path.
    """
    if target is not None:
        return cheapest(scenario, {path: values}, fact, target=target, **settings)
    variants = grid({path: values})
    survey = Survey(scenario, fact and [fact], settings)
    survey.refuse_if_all_illegal(variants)
    survey.worklist.expect(min(len(variants), 2 * _PROBES))
    if not fact and len(survey.measures) < 2:
        raise BadInput("with only one side, say which fact should come out even")

    def lead(point: Point) -> Difference:
        first, *others = point.estimates.values()
        if fact:
            return first - Estimate(0.5, 0.5, 0.5, first.is_chance)
        # In one sample, one side's good luck is the other's bad, so their doubts add up in full.
        rival = max(others, key=lambda found: found.value)
        return Difference(first.value - rival.value, first.low - rival.high, first.high - rival.low, True)

    def is_contested(point: Point) -> bool:
        return not point.error and (bool(fact) or any(found.value for found in point.estimates.values()))

    points, tipping = _narrowed(survey, variants, lambda point: lead(point).value if is_contested(point) else None)
    swept, contested = _swept(survey, points), [point for point in points if is_contested(point)]
    if not contested:
        return replace(swept, _finding="Nobody wins anywhere in this range; say which fact should come out even.")
    if not tipping:
        nearest = min(contested, key=lambda point: abs(lead(point).value))
        is_sure = all(lead(point).is_clear() or not point.trials for point in contested)
        finding = "does not tip anywhere in this range" if is_sure else "was not seen to tip, but that may be luck"
        return replace(swept, _finding=f"The balance {finding}. It is nearest at {changes(nearest)}.")
    bracket = points[points.index(tipping[0]) : points.index(tipping[1]) + 1]
    even = min((point for point in bracket if not point.error), key=lambda point: abs(lead(point).value))
    place = contested.index(tipping[0])
    low, high = (
        next((point.values[path] for point in side if not point.trials or lead(point).is_clear()), None)
        for side in (contested[place::-1], contested[place + 1 :])
    )
    return replace(swept, even=even, between=(low, high), _finding=_found(even, low, high))


def _found(even: Point, low: object, high: object) -> str:
    if low is not None and high is not None:
        where = f"the balance tips between {spelt(low)} and {spelt(high)}"
    else:
        where = "with so few battles, the balance may as well tip outside this range"
    return f"It {'looks' if even.trials else 'is'} most even at {changes(even)}; {where}."


def _narrowed(
    survey: Survey, variants: Sequence[Mapping[str, Any]], lead: Callable[[Point], float | None]
) -> tuple[list[Point], list[Point]]:
    """Every point that was tried, and the two legal neighbours between which the lead changes hands."""
    tried: dict[int, Point] = {}
    tipping: tuple[int, ...] = ()
    low, high = 0, len(variants) - 1
    while fresh := sorted({low + (high - low) * probe // (_PROBES - 1) for probe in range(_PROBES)} - tried.keys()):
        tried |= zip(fresh, survey.points([variants[place] for place in fresh]), strict=True)
        leads = {at: by for at in sorted(tried) if low <= at <= high and (by := lead(tried[at])) is not None}
        tipping = next((pair for pair in pairwise(leads) if leads[pair[0]] * leads[pair[1]] <= _ROUNDING**2), ())
        if tipping:
            low, high = tipping
    return [tried[place] for place in sorted(tried)], [tried[place] for place in tipping]


def _swept(survey: Survey, points: Iterable[Point]) -> Sweep:
    scenario, measures = survey.scenario, survey.measures
    return Sweep(
        ruleset=scenario.ruleset, title=scenario.title, seed=survey.seed, measures=measures, points=tuple(points)
    )

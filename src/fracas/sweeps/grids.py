"""Sweeps a grid of values, or searches one range for the value that makes a fight even."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, Unpack

from fracas.errors import BadInput
from fracas.scenarios import Source
from fracas.sweeps.axes import grid
from fracas.sweeps.results import Point, Sweep, changes, spelt
from fracas.sweeps.survey import Settings, Survey

_PROBES = 9


def sweep(
    scenario: Source,
    vary: Mapping[str, Iterable[Any]],
    facts: Iterable[str] | None = None,
    **settings: Unpack[Settings],
) -> Sweep:
    """The odds at every combination of values of these dotted paths.

    Each of `facts` is a condition (`winner=red`, `rounds<=3`), for its chance, or a fact's name, for its mean. The
    default is each side's chance of winning. An illegal point is marked, and stops nothing else.
    """
    variants = grid(vary)
    survey = Survey(scenario, facts, settings)
    survey.refuse_if_all_illegal(variants)
    return _swept(survey, survey.points(variants))


def solve(
    scenario: Source,
    path: str,
    values: Iterable[Any],
    fact: str | None = None,
    *,
    target: float = 0.5,
    **settings: Unpack[Settings],
) -> Sweep:
    """Find, among these values in order, the one that makes the fight even. It is the result's `even`.

    Even means that the first side wins as often as its strongest rival or, with a `fact`, that its chance or mean is
    `target`. It probes the range, then narrows in on where the balance tips.
    """
    variants = grid({path: values})
    survey = Survey(scenario, fact and [fact], settings)
    survey.refuse_if_all_illegal(variants)
    if not fact and len(survey.measures) < 2:
        raise BadInput("with only one side, say which fact should come out even")

    def lead(point: Point) -> float:
        first, *others = (found.value for found in point.estimates.values())
        return first - (target if fact else max(others))

    points, tipping = _narrowed(survey, variants, lead)
    swept = _swept(survey, points)
    if not tipping:
        nearest = min((point for point in points if not point.error), key=lambda point: abs(lead(point)), default=None)
        closest = f" It is nearest at {changes(nearest)}." if nearest else ""
        return replace(swept, _finding=f"The balance does not tip anywhere in this range.{closest}")
    even = min(tipping, key=lambda point: abs(lead(point)))
    between = " and ".join(spelt(point.values[path]) for point in tipping)
    return replace(
        swept, even=even, _finding=f"It is most even at {changes(even)}; the balance tips between {between}."
    )


def _narrowed(
    survey: Survey, variants: Sequence[Mapping[str, Any]], lead: Callable[[Point], float]
) -> tuple[list[Point], list[Point]]:
    """Every point that was tried, and the two legal neighbours between which the lead changes hands."""
    tried: dict[int, Point] = {}
    tipping: tuple[int, ...] = ()
    low, high = 0, len(variants) - 1
    while fresh := sorted({low + (high - low) * probe // (_PROBES - 1) for probe in range(_PROBES)} - tried.keys()):
        tried |= zip(fresh, survey.points([variants[place] for place in fresh]), strict=True)
        legal = [place for place in sorted(tried) if low <= place <= high and not tried[place].error]
        tipping = next((pair for pair in pairwise(legal) if lead(tried[pair[0]]) * lead(tried[pair[1]]) <= 1e-18), ())
        if tipping:
            low, high = tipping
    return [tried[place] for place in sorted(tried)], [tried[place] for place in tipping]


def _swept(survey: Survey, points: Iterable[Point]) -> Sweep:
    scenario = survey.scenario
    return Sweep(
        ruleset=scenario.ruleset, title=scenario.title, seed=survey.seed, measures=survey.measures, points=tuple(points)
    )

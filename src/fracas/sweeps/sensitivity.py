"""Which one statistic, and which disputed ruling, moves a fact most."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import Enum
from typing import Any, Literal, Unpack, get_args, get_origin

from fracas.analysis.intervals import Estimate
from fracas.engine import Note, Sheet, registry
from fracas.errors import BadInput, FieldPath, dotted
from fracas.reports import Document, Item, charts
from fracas.reports.document import Chart
from fracas.scenarios import Scenario, Source, load
from fracas.sweeps.results import Point, Sweep, changes
from fracas.sweeps.survey import Settings, Survey

_MOST_BARS = 20
_NO_EFFECT = 1e-12


def sensitivity(scenario: Source, fact: str | None = None, **settings: Unpack[Settings]) -> Sweep:
    """Move each number that the scenario gives by one, up and down, and switch each option, one change at a time.

    The first point is the scenario as it stands; the legal changes follow, the largest effect on `fact` first. By
    default that is the first side's chance of winning.
    """
    scenario = load(scenario)
    survey = Survey(scenario, [fact or f"winner={scenario.seats[0]}"], settings)
    (name,) = survey.measures
    statistics = {key: value for key, value in scenario.data.items() if key not in ("options", "rounds")}
    variants = [{dotted(path): value + step} for path, value in _numbers(statistics, ()) for step in (1, -1)]
    base, *points = survey.points([{}, *variants, *_other_readings(scenario)])
    if base.error:
        raise BadInput(base.error)
    legal = [point for point in points if not point.error]
    legal.sort(key=lambda point: -round(abs(point.estimates[name].value - base.estimates[name].value), 12))
    return _Sensitivity(
        ruleset=scenario.ruleset, title=scenario.title, seed=survey.seed, measures=(name,), points=(base, *legal)
    )


def _numbers(data: object, path: FieldPath) -> Iterator[tuple[FieldPath, float]]:
    """The numbers in tables. Bare numbers in a list are places or dice, not statistics."""
    if isinstance(data, dict):
        for key, value in data.items():
            if isinstance(value, int | float) and not isinstance(value, bool):
                yield (*path, key), value
            yield from _numbers(value, (*path, key))
    elif isinstance(data, list):
        for place, value in enumerate(data):
            yield from _numbers(value, (*path, place))


def _other_readings(scenario: Scenario) -> Iterator[Mapping[str, Any]]:
    options = getattr(registry.ruleset(scenario.ruleset).model.model_validate(scenario.data), "options", None)
    for name, field in getattr(type(options), "model_fields", {}).items():
        now = getattr(options, name)
        if isinstance(now, bool):
            others: list[Any] = [not now]
        elif isinstance(now, Enum):
            others = [member.value for member in type(now) if member is not now]
        elif get_origin(field.annotation) is Literal:
            others = [value for value in get_args(field.annotation) if value != now]
        else:
            others = [now + 1, now - 1] if isinstance(now, int | float) else []
        yield from ({f"options.{name}": other} for other in others)


@dataclass(frozen=True, kw_only=True)
class _Sensitivity(Sweep):
    def _estimate(self, point: Point) -> Estimate:
        return point.estimates[self.measures[0]]

    def _shift(self, point: Point) -> float:
        return self._estimate(point).value - self._estimate(self.points[0]).value

    def _moving(self) -> list[Point]:
        return [point for point in self.points if abs(self._shift(point)) > _NO_EFFECT]

    def _charts(self) -> list[Chart]:
        shifts = {changes(point): self._shift(point) for point in self._moving()[:_MOST_BARS]}
        return [charts.shifts(f"Change in {self.measures[0]}", shifts, self._estimate(self.points[0]).is_chance)]

    def _row(self, point: Point) -> tuple[str, ...]:
        found, base, shift = self._estimate(point), self._estimate(self.points[0]), self._shift(point)
        # The two intervals are taken as independent, which errs towards doubt: they share a seed.
        noise = ((found.high - found.low) ** 2 + (base.high - base.low) ** 2) ** 0.5 / 2
        moved = f"{shift * 100:+.1f} points" if found.is_chance else f"{shift:+.2f}"
        return changes(point), str(found), moved + (" (may be luck)" if abs(shift) < noise else "")

    def _document(self) -> Document:
        moving = self._moving()
        items: list[Item] = [
            Note(f"As it stands, {self.measures[0]} is {self._estimate(self.points[0])}."),
            *self._charts(),
        ]
        for title, is_option in ("Statistics", False), ("Disputed rulings", True):
            rows = tuple(self._row(point) for point in moving if changes(point).startswith("options.") == is_option)
            items += [Sheet(title, ("Change", self.measures[0], "Shift"), rows)] if rows else []
        items.append(Note(f"Changes that made no difference: {len(self.points) - 1 - len(moving)}."))
        return Document(self.title, self._method(), items)

"""Which one statistic, and which disputed ruling, moves a fact most."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from enum import Enum
from fractions import Fraction
from typing import Any, Literal, Unpack, get_args, get_origin

from fracas.analysis.intervals import Difference
from fracas.engine import Note, Sheet
from fracas.engine.numbers import is_number
from fracas.engine.schema import Model, as_written
from fracas.errors import BadInput, FieldPath, dotted
from fracas.reports import Document, Item, charts
from fracas.reports.document import Chart
from fracas.scenarios import Source, load
from fracas.scenarios.loading import completed_model, from_data
from fracas.scenarios.patterns import tree_of
from fracas.sweeps.results import Point, Sweep, changes
from fracas.sweeps.survey import Survey
from fracas.sweeps.worklist import Settings

_MOST_BARS = 20
_NO_STATISTICS = "options", "rounds", "full_strength"
_NO_EFFECT = 1e-12


def sensitivity(scenario: Source, fact: str | None = None, **settings: Unpack[Settings]) -> Sweep:
    """Move each number by one, up and down, written or left at its default, and switch each option, one at a time.

    The first point is the scenario as it stands; the legal changes follow, the largest effect on `fact` first. By
    default that is the first side's chance of winning or, where nobody can win, the first number that its odds show.
    """
    scenario = load(scenario)
    model = completed_model(scenario)
    scenario = from_data(_in_full(model), scenario.files, scenario.title)
    survey = Survey(scenario, fact and [fact], settings)
    measures = () if fact else _usual_measure(survey)
    name = (measures or survey.measures)[0]
    numbers = dict(_numbers(tree_of(model), ())) | dict(_numbers(tree_of(survey.battle.implied()), ()))
    statistics = [(path, value) for path, value in numbers.items() if path[0] not in _NO_STATISTICS]
    variants = [{dotted(path): as_written(value + step)} for path, value in statistics for step in (1, -1)]
    base, *points = survey.points([{}, *variants, *_other_readings(getattr(model, "options", None))], measures)
    if base.error:
        raise BadInput(base.error)
    legal = [point for point in points if not point.error]
    legal.sort(key=lambda point: -round(abs(point.estimates[name].value - base.estimates[name].value), 12))
    return _Sensitivity(
        ruleset=scenario.ruleset, title=scenario.title, seed=survey.seed, measures=(name,), points=(base, *legal)
    )


def _usual_measure(survey: Survey) -> Sequence[str]:
    battle, winning = survey.battle, survey.measures[:1]
    leading = [headline.fact for headline in battle.headlines()]
    if "winner" in leading or any(found.value for found in survey.points([{}])[0].estimates.values()):
        return winning
    facts, start = battle.facts(), battle.state.start()
    if numbers := [name for name in leading if not isinstance(facts[name](start), str)]:
        return numbers[:1]
    (base,) = survey.points([{}], leading[:1])
    likeliest = max(base.estimates, key=lambda name: base.estimates[name].value, default=None)
    return [likeliest] if likeliest else winning


def _in_full(value: object) -> Any:
    """With shorthand and default tables written out, so that every number has a path, and setting it moves no other."""
    if isinstance(value, dict):
        return {str(key): _in_full(item) for key, item in value.items()}
    if not isinstance(value, Model):
        return as_written(value)
    fields = type(value).model_fields
    tables = {fields[name].alias or name: _in_full(item) for name, item in value if isinstance(item, Model | dict)}
    return as_written(value) | {key: table for key, table in tables.items() if table}


def _numbers(value: object, path: FieldPath) -> Iterator[tuple[FieldPath, float | Fraction]]:
    """The numbers in a tree's tables. Bare numbers in a list are places or dice, not statistics."""
    for key, item in value.items() if isinstance(value, dict) else ():
        if is_number(item) and isinstance(key, str):
            yield (*path, key), item
        yield from _numbers(item, (*path, key))


def _other_readings(options: Model | None) -> Iterator[Mapping[str, Any]]:
    for name, field in (type(options).model_fields if options else {}).items():
        now = getattr(options, name)
        if isinstance(now, bool):
            others: list[Any] = [not now]
        elif isinstance(now, Enum):
            others = [member.value for member in type(now) if member is not now]
        elif get_origin(field.annotation) is Literal:
            others = [value for value in get_args(field.annotation) if value != now]
        else:
            others = []
        yield from ({f"options.{name}": other} for other in others)
    for path, number in _numbers(tree_of(options), ("options",)):
        yield from ({dotted(path): as_written(number + step)} for step in (1, -1))


@dataclass(frozen=True, kw_only=True)
class _Sensitivity(Sweep):
    def _shift(self, point: Point) -> Difference:
        return self._figure(point) - self._figure(self.points[0])

    def _moving(self) -> list[Point]:
        return [point for point in self.points if abs(self._shift(point).value) > _NO_EFFECT]

    def to_dict(self) -> dict[str, Any]:
        found = super().to_dict()
        for point, written in zip(self.points[1:], found["points"][1:], strict=True):
            written["shift"] = asdict(self._shift(point))
        return found

    def _charts(self) -> list[Chart]:
        shifts = {changes(point): self._shift(point).value for point in self._moving()[:_MOST_BARS]}
        return [charts.shifts(f"Change in {self.measures[0]}", shifts, self._figure(self.points[0]).is_chance)]

    def _row(self, point: Point) -> tuple[str, ...]:
        shift = self._shift(point)
        remark = "" if shift.is_clear(among=len(self.points) - 1) else ", may be luck"
        return changes(point), str(self._figure(point)), f"{shift}{remark}"

    def _document(self) -> Document:
        moving = self._moving()
        items: list[Item] = [
            Note(f"As it stands, {self.measures[0]} is {self._figure(self.points[0])}."),
            *self._charts(),
        ]
        for title, is_option in ("Statistics", False), ("Disputed rulings", True):
            rows = tuple(self._row(point) for point in moving if changes(point).startswith("options.") == is_option)
            items += [Sheet(title, ("Change", self.measures[0], "Shift"), rows)] if rows else []
        where = " in these battles" if self.points[0].trials else ""
        items.append(Note(f"Changes that made no difference{where}: {len(self.points) - 1 - len(moving)}."))
        return Document(self.title, self._method(), items)

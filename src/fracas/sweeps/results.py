"""What a sweep comes to."""

import json
import os
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from fracas.analysis.intervals import Difference, Estimate
from fracas.engine import Note, Sheet, words
from fracas.errors import BadInput
from fracas.files.export import csv_text
from fracas.files.writing import write_picture
from fracas.reports import Document, Item, Reportable, charts
from fracas.reports.document import Chart
from fracas.scenarios.patterns import operator_of


@dataclass(frozen=True)
class Point:
    """One variant: the fields that were changed and what came of it or, if it is illegal, why."""

    values: Mapping[str, Any]
    estimates: Mapping[str, Estimate] = field(default_factory=dict)
    #: None if it is exact.
    trials: int | None = None
    error: str | None = None


@dataclass(frozen=True, kw_only=True)
class Study(Reportable):
    """What many battles come to, as a report, as data and as charts."""

    ruleset: str
    title: str
    seed: int

    @abstractmethod
    def to_records(self) -> list[dict[str, Any]]:
        """Rows, as `pandas.DataFrame` takes them."""

    @abstractmethod
    def _charts(self) -> list[Chart]: ...

    def to_csv(self) -> str:
        records = self.to_records()
        return csv_text([list(records[0]), *(record.values() for record in records)] if records else [])

    def save_chart(self, path: str | os.PathLike[str], *, replace: bool = False) -> None:
        """Write `.html` (the charts and the table, needing no network), `.svg` or `.png`.

        It takes the place of an earlier chart that nobody has edited and, with `replace`, of any file.
        """
        file = chart_file(path)
        if file.suffix.lower() == ".html":
            write_picture(file, self.report("html").encode(), replace=replace)
        elif not (drawn := self._charts()):
            raise BadInput("there is no picture of this, as a picture shows one or two paths; save .html or CSV")
        elif file.suffix.lower() == ".svg":
            write_picture(file, charts.stacked(drawn).encode(), replace=replace)
        else:
            write_picture(file, charts.png(drawn), replace=replace)


@dataclass(frozen=True, kw_only=True)
class Sweep(Study):
    #: What was measured: the chance of a condition such as `winner=red`, or the mean of a fact.
    measures: tuple[str, ...]
    points: tuple[Point, ...]
    #: From `solve`: the point that is nearest to even, if the range holds one.
    even: Point | None = None
    #: From `solve`: the nearest values on each side of `even` that are clearly on that side; None where none is.
    between: tuple[Any, Any] | None = None
    _finding: str = field(default="", repr=False)
    #: Whether the report leaves out what is 0 at every point, as winning is in a single attack.
    _hides_zeros: bool = field(default=False, repr=False)

    def to_dict(self) -> dict[str, Any]:
        """What `fracas sweep --json` prints."""
        points = [asdict(point) for point in self.points]
        even = {"even": asdict(self.even) if self.even else None, "between": self.between} if self._finding else {}
        return {"ruleset": self.ruleset, "seed": self.seed, "measures": list(self.measures), "points": points, **even}

    def to_records(self) -> list[dict[str, Any]]:
        """A row for each point, as `pandas.DataFrame` takes them."""
        records = []
        for point in self.points:
            record = {path: point.values.get(path) for path in self._paths}
            for name in self.measures:
                record |= columns(name, point.estimates.get(name))
            records.append(record | {"trials": point.trials, "error": point.error})
        return records

    @property
    def _paths(self) -> list[str]:
        return list(dict.fromkeys(path for point in self.points for path in point.values))

    @property
    def _shown(self) -> list[str]:
        above_zero = {name for point in self.points for name, found in point.estimates.items() if found.value}
        return [name for name in self.measures if name in above_zero or not self._hides_zeros]

    def _method(self) -> str:
        return method_of([point.trials for point in self.points if not point.error], "a point", self.seed)

    def _figure(self, point: Point) -> Estimate:
        return point.estimates[self.measures[0]]

    def _values_of(self, path: str) -> list[Any]:
        return [point.values[path] for point in self.points]

    def _charts(self) -> list[Chart]:
        paths = self._paths
        axes = [list(dict.fromkeys(map(spelt, self._values_of(path)))) for path in paths]
        at = {tuple(map(spelt, point.values.values())): point.estimates for point in self.points}
        kinds = {name: found.is_chance for point in self.points for name, found in point.estimates.items()}
        are_chances = {name: kinds[name] for name in self._shown if name in kinds}
        if len(paths) == 2:
            return [
                charts.heat_map(
                    name,
                    (paths[1], axes[1]),
                    (paths[0], axes[0]),
                    [[_value(at.get((y, x), {}).get(name)) for x in axes[1]] for y in axes[0]],
                    is_chance,
                )
                for name, is_chance in are_chances.items()
            ]
        if len(paths) != 1:
            return []
        groups = [[name for name, is_chance in are_chances.items() if is_chance]]
        groups += [[name] for name, is_chance in are_chances.items() if not is_chance]
        return [
            charts.lines(
                (paths[0], axes[0]),
                {name: [_band(at.get((x,), {}).get(name)) for x in axes[0]] for name in names},
                are_chances[names[0]],
            )
            for names in groups
            if names
        ]

    def _document(self) -> Document:
        paths, shown = self._paths, self._shown
        rows = tuple(
            (
                *(spelt(point.values[path]) for path in paths),
                *(str(point.estimates.get(m, "illegal")) for m in shown),
            )
            for point in self.points
        )
        items: list[Item] = [Note(self._finding)] if self._finding else []
        items += [*self._charts(), Sheet("", (*paths, *shown), rows)]
        if illegal := tuple((changes(point), point.error) for point in self.points if point.error):
            items.append(Sheet("Illegal points", ("Point", "Why"), illegal))
        return Document(self.title, self._method(), items)


def chart_file(path: str | os.PathLike[str]) -> Path:
    file = Path(path)
    if file.suffix.lower() not in (".html", ".svg", ".png"):
        raise BadInput(f"{file}: a chart is saved as .html, .svg or .png")
    return file


def spelt(value: object) -> str:
    """A value as it would be typed."""
    return json.dumps(value, default=str) if isinstance(value, bool | list | dict) else words(value)


def changes(point: Point) -> str:
    parts = ((*operator_of(text), spelt(value)) for text, value in point.values.items())
    return ", ".join(f"{path} {operator}= {value}" for path, operator, value in parts)


def columns(name: str, found: Estimate | Difference | None) -> dict[str, float | None]:
    numbers = (found.value, found.low, found.high) if found else (None,) * 3
    return dict(zip((name, f"{name} low", f"{name} high"), numbers, strict=True))


def method_of(trials: Sequence[int | None], each: str, seed: int) -> str:
    if not any(trials):
        return "Exact odds."
    sampled = f"from {min(filter(None, trials)):,} or more battles {each} (seed {seed}), with 95% intervals."
    return f"Sampled {sampled}" if all(trials) else f"Exact where no interval is shown; otherwise sampled {sampled}"


def _value(found: Estimate | None) -> float | None:
    return found.value if found else None


def _band(found: Estimate | None) -> charts.Band | None:
    return charts.Band(found.value, found.low, found.high) if found else None

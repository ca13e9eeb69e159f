"""What a search for a target comes to."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from fracas.engine import Note, Sheet
from fracas.reports import Document, Item
from fracas.sweeps.results import Point, Sweep, changes, spelt

_MOST_ROWS = 12


@dataclass(frozen=True, kw_only=True)
class Search(Sweep):
    """Its points are those that were tried, the cheapest first."""

    target: float
    #: The cost of each point.
    costs: tuple[float, ...]
    #: Whether the figure falls as more is spent, and so reaches its target from above.
    is_falling: bool
    #: The cheapest point that clearly reaches the target, if any does.
    least: Point | None
    #: The cheapest that may reach it, if the sample leaves a cheaper one than `least` in doubt.
    perhaps: Point | None
    #: The point that came nearest to the target.
    closest: Point
    #: For each of several paths, the least that does with all the others at their cheapest.
    alone: Mapping[str, Point | None]
    _axes: Mapping[str, Sequence[Any]] = field(repr=False)
    _is_steady: bool = field(repr=False)

    def cost_of(self, point: Point) -> float:
        return self.costs[self.points.index(point)]

    def to_dict(self) -> dict[str, Any]:
        """What `fracas sweep --target --json` prints."""

        def written(point: Point | None) -> dict[str, Any] | None:
            return asdict(point) | {"cost": self.cost_of(point)} if point else None

        return super().to_dict() | {
            "points": [asdict(point) | {"cost": cost} for point, cost in zip(self.points, self.costs, strict=True)],
            "target": self.target,
            "is_falling": self.is_falling,
            **{name: written(getattr(self, name)) for name in ("least", "perhaps", "closest", "even")},
            "between": self.between,
            "alone": {path: written(point) for path, point in self.alone.items()},
        }

    def to_records(self) -> list[dict[str, Any]]:
        return [record | {"cost": cost} for record, cost in zip(super().to_records(), self.costs, strict=True)]

    def _values_of(self, path: str) -> list[Any]:
        tried = super()._values_of(path)
        return [value for value in self._axes[path] if value in tried]

    def _described(self, point: Point) -> str:
        cost = f", for a cost of {self.cost_of(point):g}" if self.alone else ""
        return f"{changes(point)}{cost}: {self._figure(point)}"

    def _answer(self) -> str:
        target = f"{self.target * 100:g}%" if self._figure(self.closest).is_chance else f"{self.target:g}"
        aim = f"{self.measures[0]} {'down to' if self.is_falling else 'to'} {target}"
        clearly = "clearly " if any(point.trials for point in (self.least, self.perhaps) if point) else ""
        if self.least:
            what = "cheapest mix" if self.alone else "least"
            sentences = [f"The {what} that {clearly}brings {aim} is {self._described(self.least)}."]
            before = [point for point in self.points[: self.points.index(self.least)] if not point.error]
            if before and not self.alone and before[-1] != self.perhaps:
                sentences.append(f"One step short is {self._described(before[-1])}.")
        else:
            closest = self._described(self.closest)
            sentences = [f"Nothing in this range {clearly}brings {aim}. The closest is {closest}."]
        if self.perhaps:
            sentences.append(f"As little as this may do, and more trials would tell: {self._described(self.perhaps)}.")
        if not self._is_steady:
            sentences.append("Spending more sometimes hurts here, so every cheaper point was tried.")
        return " ".join(sentences)

    def _document(self) -> Document:
        items: list[Item] = [Note(self._answer())]
        if self.alone:
            each = tuple(
                (path, spelt(point.values[path]), f"{self.cost_of(point):g}", str(self._figure(point)))
                if point
                else (path, "none in range", "", "")
                for path, point in self.alone.items()
            )
            items.append(Sheet("Each by itself", ("Path", "Least", "Cost", self.measures[0]), each))
        place = self.points.index(self.least or self.closest)
        start = max(0, min(place - _MOST_ROWS // 2, len(self.points) - _MOST_ROWS))
        rows = tuple(
            (
                *map(spelt, point.values.values()),
                *[f"{self.cost_of(point):g}"] * bool(self.alone),
                point.error or str(self._figure(point)),
            )
            for point in self.points[start : start + _MOST_ROWS]
        )
        title = f"The nearest of {len(self.points)} points tried" if len(rows) < len(self.points) else "Points tried"
        items += [*self._charts(), Sheet(title, (*self._axes, *["Cost"] * bool(self.alone), *self.measures), rows)]
        return Document(self.title, self._method(), items)

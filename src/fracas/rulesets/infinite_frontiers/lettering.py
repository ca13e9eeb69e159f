"""Finds room on a drawing for names, so that they cover neither bases nor each other."""

from collections.abc import Iterable
from itertools import filterfalse

from fracas.rulesets.infinite_frontiers.measures import Figure, Point

_LINES_ACROSS_THE_TABLE = 62
_LETTER_WIDTH = 0.66

#: A centre, with half a width and half a height.
_Box = tuple[float, float, float, float]


class Lettering:
    def __init__(self, width: float, depth: float, figures: Iterable[Figure]) -> None:
        self.size = width / _LINES_ACROSS_THE_TABLE
        self._width, self._depth = width, depth
        self._taken: list[_Box] = [(figure.x, figure.y, figure.radius, figure.radius) for figure in figures]

    def _box(self, x: float, y: float, text: str) -> _Box:
        """Moved onto the table if need be."""
        across, up = len(text) * self.size * _LETTER_WIDTH / 2, self.size / 2
        return min(max(x, across), self._width - across), min(max(y, up), self._depth - up), across, up

    def _covered(self, box: _Box) -> float:
        x, y, across, up = box
        covered = 0.0
        for other_x, other_y, other_across, other_up in self._taken:
            if (height := up + other_up - abs(y - other_y)) > 0:
                covered += height * max(0, across + other_across - abs(x - other_x))
        return covered

    def beside(self, figure: Figure, text: str) -> Point:
        """Below a figure, above it or to one side: wherever the text covers least."""
        x, y, clear = figure.x, figure.y, figure.radius + 0.15
        across, up = clear + self._box(x, y, text)[2], clear + self.size / 2
        slant = across - 2 * clear
        offsets = (0, -up), (0, up), (across, 0), (-across, 0), (slant, -up), (-slant, -up), (slant, up), (-slant, up)
        boxes = [self._box(x + dx, y + dy, text) for dx, dy in offsets]
        self._taken.append(box := next(filterfalse(self._covered, boxes), None) or min(boxes, key=self._covered))
        return box[:2]

    def on(self, point: Point, text: str) -> Point | None:
        """At a point or just off it, if there is room at all."""
        boxes = (self._box(point[0], point[1] + lines * self.size, text) for lines in (0, -1.5, 1.5, -3, 3))
        if box := next(filterfalse(self._covered, boxes), None):
            self._taken.append(box)
        return box[:2] if box else None

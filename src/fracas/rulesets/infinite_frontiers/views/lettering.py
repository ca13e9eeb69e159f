"""Finds room on a drawing for names, so that they cover neither bases nor each other."""

from collections.abc import Iterable, Iterator
from math import cos, sin, tau
from typing import NamedTuple

from fracas.rulesets.infinite_frontiers.rules.measures import Figure, Point

_LINES_ACROSS_THE_TABLE = 62
_LETTER_WIDTH, _MARGIN = 0.66, 0.3
_OFF_THE_BASE = 0.15
# With no room beside its figure, a name is tried in so many directions, at each of these distances in lines of text.
_DIRECTIONS = 12
_LINES_AWAY = (1.5, 3, 4.5, 6, 8)


class _Box(NamedTuple):
    """A centre, with half a width and half a height."""

    x: float
    y: float
    across: float
    up: float


class Caption(NamedTuple):
    centre: Point
    #: A line from the figure to its name, if they had to be set apart.
    pointer: tuple[Point, ...] = ()


class Lettering:
    def __init__(self, width: float, depth: float, figures: Iterable[Figure]) -> None:
        self.size = width / _LINES_ACROSS_THE_TABLE
        self._width, self._depth = width, depth
        self._taken = [_Box(figure.x, figure.y, figure.radius, figure.radius) for figure in figures]

    def _half_width(self, text: str) -> float:
        return (len(text) * _LETTER_WIDTH / 2 + _MARGIN) * self.size

    def _claim(self, centres: Iterable[Point], text: str) -> _Box | None:
        """The first of these places that is free, once it has been moved onto the table."""
        across, up = self._half_width(text), self.size / 2
        for x, y in centres:
            x, y = min(max(x, across), self._width - across), min(max(y, up), self._depth - up)
            if not any(abs(y - box.y) < up + box.up and abs(x - box.x) < across + box.across for box in self._taken):
                self._taken.append(_Box(x, y, across, up))
                return self._taken[-1]
        return None

    def beside(self, figure: Figure, text: str) -> Caption | None:
        """Below a figure, above it or to one side, if there is room."""
        clear = figure.radius + _OFF_THE_BASE
        across, up = clear + self._half_width(text), clear + self.size / 2
        slant = max(0.0, across - 2 * clear)
        offsets = (0, -up), (0, up), (across, 0), (-across, 0), (slant, -up), (-slant, -up), (slant, up), (-slant, up)
        box = self._claim(((figure.x + dx, figure.y + dy) for dx, dy in offsets), text)
        return Caption((box.x, box.y)) if box else None

    def apart(self, figure: Figure, text: str) -> Caption | None:
        """As near to a crowded figure as there is room."""
        if not (box := self._claim(self._rings(figure, self._half_width(text)), text)):
            return None
        reach = box.across - _MARGIN * self.size
        x, y = min(max(figure.x, box.x - reach), box.x + reach), min(max(figure.y, box.y - box.up), box.y + box.up)
        return Caption((box.x, box.y), ((figure.x, figure.y), (x, y)))

    def _rings(self, figure: Figure, half_width: float) -> Iterator[Point]:
        for lines in _LINES_AWAY:
            away = figure.radius + lines * self.size
            for turn in (tau * place / _DIRECTIONS for place in range(_DIRECTIONS)):
                yield figure.x + (away + half_width) * sin(turn), figure.y - away * cos(turn)

    def on(self, point: Point, text: str) -> Point | None:
        """At a point or just off it, if there is room."""
        box = self._claim(((point[0], point[1] + lines * self.size) for lines in (0, -1.5, 1.5, -3, 3)), text)
        return (box.x, box.y) if box else None

"""Where a straight line runs inside a shape.

shapely makes the shapes. This one question is asked of them thousands of times a game, and a few multiplications
answer it in less time than it takes to build a shapely line.
"""

import shapely
from shapely.geometry.base import BaseGeometry


class Outline:
    """The edges of a shape, which may be concave, have holes or be in several parts."""

    def __init__(self, shape: BaseGeometry) -> None:
        rings = [shapely.get_coordinates(ring).tolist() for ring in shapely.get_rings(shapely.get_parts(shape))]
        self._rings: list[tuple[list[float], list[list[float]]]] = [(ring[0], ring[1:]) for ring in rings]

    def spans(self, x: float, y: float, dx: float, dy: float) -> list[tuple[float, float]]:
        """The stretches of the line from x,y to x+dx,y+dy that lie inside, as shares of its length."""
        level, crossings = dx * y - dy * x, []
        for (x1, y1), corners in self._rings:
            before = dx * y1 - dy * x1
            for x2, y2 in corners:
                after = dx * y2 - dy * x2
                if (after <= level) if before > level else (after > level):
                    crossings.append(((x1 - x) * (y2 - y1) - (y1 - y) * (x2 - x1)) / (after - before))
                x1, y1, before = x2, y2, after
        crossings.sort()
        spans = []
        while crossings:
            end, start = crossings.pop(), crossings.pop()
            if start < 1 and end > 0:
                spans.append((start if start > 0 else 0.0, end if end < 1 else 1.0))
        return spans

    def holds(self, x: float, y: float) -> bool:
        return any(start == 0 for start, _ in self.spans(x, y, 1, 0))

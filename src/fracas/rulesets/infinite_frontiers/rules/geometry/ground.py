"""The table and its terrain (IF-R22): each piece is a prism from the ground up to its height."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import hypot

import shapely

from fracas.rulesets.infinite_frontiers.rules.geometry.outlines import Outline
from fracas.rulesets.infinite_frontiers.rules.measures import CONTACT, SLACK, Figure, Point
from fracas.rulesets.infinite_frontiers.rules.terms import Cover, TerrainKind

#: A line this near to a surface only grazes it.
GRAZE = 1e-6


@dataclass(frozen=True, eq=False)
class Piece:
    name: str
    corners: tuple[Point, ...]
    height: float
    kind: TerrainKind
    cover: Cover

    @cached_property
    def footprint(self) -> shapely.Polygon:
        return shapely.Polygon(self.corners)

    @cached_property
    def inside(self) -> Outline:
        """The footprint without its edges, which a line of sight may graze."""
        return Outline(self.footprint.buffer(-GRAZE, join_style="mitre"))

    @cached_property
    def roof(self) -> Outline:
        """The footprint with its edges, on which a figure may stand."""
        return Outline(self.footprint.buffer(GRAZE, join_style="mitre"))


@dataclass(frozen=True, eq=False)
class Ground:
    width: float
    depth: float
    pieces: tuple[Piece, ...]

    @cached_property
    def obstacles(self) -> "Ground":
        """Without the areas, which are walked and seen through."""
        return self.only(lambda piece: piece.kind is not TerrainKind.AREA)

    @cached_property
    def _boxes(self) -> list[tuple[Piece, float, float, float, float]]:
        """Each piece with its bounds: west, south, east and north."""
        return [(piece, *piece.footprint.bounds) for piece in self.pieces]

    def near(self, x: float, y: float, dx: float, dy: float, margin: float) -> list[Piece]:
        """The pieces that may come within a margin of a line. It is quick, and errs on the side of too many."""
        west, east = (x - margin, x + dx + margin) if dx > 0 else (x + dx - margin, x + margin)
        south, north = (y - margin, y + dy + margin) if dy > 0 else (y + dy - margin, y + margin)
        run, rise, aside, level = abs(dx), abs(dy), 2 * margin * hypot(dx, dy), 2 * (dx * y - dy * x)
        return [
            piece
            for piece, w, s, e, n in self._boxes
            if s <= north and n >= south and w <= east and e >= west
            if abs(dx * (s + n) - dy * (w + e) - level) <= (e - w) * rise + (n - s) * run + aside
        ]

    def only(self, is_wanted: Callable[[Piece], bool]) -> "Ground":
        return Ground(self.width, self.depth, tuple(filter(is_wanted, self.pieces)))

    def overhang(self, point: Point, radius: float) -> float:
        """How far a base sticks out over the table's edge: less than nothing if it is clear of it."""
        x, y = point
        return radius - min(x, y, self.width - x, self.depth - y)


def under(ground: Ground, point: Point) -> list[Piece]:
    """The pieces whose footprints hold a point."""
    return [piece for piece in ground.near(*point, 0, 0, SLACK) if piece.roof.holds(*point)]


@lru_cache(maxsize=1 << 16)
def stand(ground: Ground, point: Point, radius: float, height: float) -> Figure:
    """A figure put down here: on top of the highest solid piece under its centre."""
    z = max([piece.height for piece in under(ground, point) if piece.kind is TerrainKind.SOLID], default=0.0)
    return Figure(*point, z, radius, height)


@lru_cache(maxsize=1 << 15)
def touched(ground: Ground, figure: Figure) -> Mapping[Piece, float]:
    """The pieces that a base is on, in or against, each with the distance from its centre."""
    point, limit = figure.point, figure.radius + CONTACT + SLACK
    nearby = {piece: piece.footprint.distance(shapely.points(point)) for piece in ground.near(*point, 0, 0, limit)}
    return {piece: float(away) for piece, away in nearby.items() if away <= limit}


def obstruction(ground: Ground, figure: Figure) -> tuple[Piece, float] | None:
    """IF-R24: a piece that keeps a figure from stopping here, and how far its base overlaps that piece."""
    for piece, away in touched(ground, figure).items():
        if away < figure.radius - SLACK:
            is_wall = piece.kind is TerrainKind.SOLID and piece.height > figure.z + SLACK
            if is_wall or piece.kind is TerrainKind.IMPASSABLE:
                return piece, figure.radius - away
    return None

"""Line of sight and cover (IF-R23): six lines from the top of one figure to the other.

They go to its centre and its two edges, at the top and a third of the way up. Whatever meets a high line meets the low
one under it, so sight hangs on the high lines alone, and cover on the low.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import chain
from math import hypot

from fracas.rulesets.infinite_frontiers.rules.geometry.ground import GRAZE, Ground, Piece, stand, touched
from fracas.rulesets.infinite_frontiers.rules.geometry.outlines import Outline
from fracas.rulesets.infinite_frontiers.rules.geometry.routes import Path, waypoints
from fracas.rulesets.infinite_frontiers.rules.measures import SLACK, Figure
from fracas.rulesets.infinite_frontiers.rules.terms import Cover

_RANKS = {cover: rank for rank, cover in enumerate(Cover)}

#: Its start, and how far it runs: east, north and up.
_Line = tuple[float, float, float, float, float, float]


def _lines(viewer: Figure, target: Figure, height: float) -> Iterator[_Line]:
    x, y, z = viewer.x, viewer.y, viewer.z + viewer.height
    dx, dy, dz = target.x - x, target.y - y, target.z + height - z
    yield x, y, z, dx, dy, dz
    spread = target.radius / (hypot(dx, dy) or 1)
    yield x, y, z, dx - dy * spread, dy + dx * spread, dz
    yield x, y, z, dx + dy * spread, dy - dx * spread, dz


def _meets(line: _Line, piece: Piece, outline: Outline) -> bool:
    x, y, z, dx, dy, dz = line
    spans, top = outline.spans(x, y, dx, dy), piece.height - GRAZE - z
    return bool(spans) and any(dz * start < top or dz * end < top for start, end in spans)


@lru_cache(maxsize=512)
def _core(piece: Piece, radius: float) -> Outline:
    """So deep inside a piece that a line between two centres cannot pass here unless the other five meet it too."""
    return Outline(piece.footprint.buffer(-radius - SLACK, join_style="mitre"))


@lru_cache(maxsize=512)
def _walls(ground: Ground, above: float) -> Ground:
    return ground.obstacles.only(lambda piece: piece.height > above)


def _have_a_clear_line(ground: Ground, one: Figure, other: Figure) -> bool:
    x, y, z, radius = one.x, one.y, one.z + one.height, max(one.radius, other.radius)
    dx, dy, top = other.x - x, other.y - y, other.z + other.height
    if not (walls := _walls(ground, min(z, top)).near(x, y, dx, dy, radius)):
        return True
    for wall in walls:
        if _meets((x, y, z, dx, dy, top - z), wall, _core(wall, radius)):
            return False
    lines = chain(_lines(one, other, other.height), _lines(other, one, one.height))
    return not all(any(_meets(line, wall, wall.inside) for wall in walls) for line in lines)


@lru_cache(maxsize=1 << 17)
def in_sight(ground: Ground, one: Figure, other: Figure) -> bool:
    """IF-27: two figures see each other if either has a clear line."""
    return _have_a_clear_line(ground, one, other)


@lru_cache(maxsize=1 << 15)
def sees_pass(ground: Ground, watcher: Figure, mover: Figure, path: Path) -> bool:
    """Whether a mover is in sight anywhere on its way."""
    return any(_have_a_clear_line(ground, watcher, figure) for figure in _passing(ground, mover, path))


@lru_cache(maxsize=1 << 12)
def _passing(ground: Ground, mover: Figure, path: Path) -> list[Figure]:
    return [stand(ground, point, mover.radius, mover.height) for point in waypoints(path)]


def cover_from(ground: Ground, viewer: Figure, target: Figure) -> Cover:
    """The best that the viewer's own lines meet. Pieces that the viewer touches give none."""
    best = Cover.NONE
    for piece in ground.near(viewer.x, viewer.y, target.x - viewer.x, target.y - viewer.y, target.radius):
        if _RANKS[piece.cover] > _RANKS[best] and piece not in touched(ground, viewer):
            for line in _lines(viewer, target, target.height / 3):
                if _meets(line, piece, piece.inside):
                    best = piece.cover
                    break
    return best

"""Line of sight and cover (IF-R23): six lines from the top of one figure to the other.

They go to its centre and its two edges, at the top and a third of the way up. Whatever meets a high line meets the low
one under it, so sight hangs on the high lines alone, and cover on the low.
"""

from collections.abc import Iterator
from functools import lru_cache
from math import hypot

from fracas.rulesets.infinite_frontiers.rules.geometry.ground import GRAZE, Ground, Piece, stand, touched
from fracas.rulesets.infinite_frontiers.rules.geometry.routes import Path, waypoints
from fracas.rulesets.infinite_frontiers.rules.measures import Figure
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


def _meets(line: _Line, pieces: list[Piece]) -> bool:
    x, y, z, dx, dy, dz = line
    for piece in pieces:
        top = piece.height - GRAZE - z
        for start, end in piece.inside.spans(x, y, dx, dy):
            if dz * start < top or dz * end < top:
                return True
    return False


def _have_a_clear_line(ground: Ground, one: Figure, other: Figure) -> bool:
    lowest = min(one.z + one.height, other.z + other.height)
    nearby = ground.near(one.x, one.y, other.x - one.x, other.y - one.y, max(one.radius, other.radius))
    if not (walls := [piece for piece in nearby if piece.height > lowest and piece.blocks_sight]):
        return True
    for viewer, target in (one, other), (other, one):
        for line in _lines(viewer, target, target.height):
            if not _meets(line, walls):
                return True
    return False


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
    best, at_hand = Cover.NONE, touched(ground, viewer)
    for piece in ground.near(viewer.x, viewer.y, target.x - viewer.x, target.y - viewer.y, target.radius):
        if _RANKS[piece.cover] > _RANKS[best] and piece not in at_hand:
            for line in _lines(viewer, target, target.height / 3):
                if _meets(line, [piece]):
                    best = piece.cover
                    break
    return best

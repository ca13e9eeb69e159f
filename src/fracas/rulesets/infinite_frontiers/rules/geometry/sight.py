"""Line of sight and cover (IF-R23): six lines from the top of one figure to the other."""

from functools import lru_cache
from math import hypot
from typing import NamedTuple

from fracas.rulesets.infinite_frontiers.rules.geometry.ground import GRAZE, Ground, Piece, touched
from fracas.rulesets.infinite_frontiers.rules.measures import Figure, Point
from fracas.rulesets.infinite_frontiers.rules.terms import Cover, TerrainKind

# A set of lines is kept as bits: two, the high line and the low, for each of the centre and the two edges.
_ALL_SIX = 0b111111
_COVERS = list(Cover)


class View(NamedTuple):
    has_clear_line: bool
    cover: Cover


_OPEN = View(True, Cover.NONE)


@lru_cache(maxsize=1 << 16)
def look(ground: Ground, viewer: Figure, target: Figure) -> View:
    """What the viewer's own six lines meet. Pieces that the viewer touches can block them, but give no cover."""
    dx, dy = target.x - viewer.x, target.y - viewer.y
    pieces = ground.near(viewer.x, viewer.y, dx, dy, target.radius)
    if not pieces or not (dx or dy):
        return _OPEN
    spread = target.radius / hypot(dx, dy)
    aims = (dx, dy), (dx - dy * spread, dy + dx * spread), (dx + dy * spread, dy - dx * spread)
    blocked, cover = 0, Cover.NONE
    for piece in pieces:
        if lines := _lines_through(piece, viewer, target, aims):
            if piece.kind is not TerrainKind.AREA:
                blocked |= lines
            if _COVERS.index(piece.cover) > _COVERS.index(cover) and piece not in touched(ground, viewer):
                cover = piece.cover
            if blocked == _ALL_SIX and cover is Cover.HEAVY:
                break
    return View(blocked != _ALL_SIX, cover)


def in_sight(ground: Ground, one: Figure, other: Figure) -> bool:
    """IF-27: two figures see each other if either has a clear line."""
    return look(ground, one, other).has_clear_line or look(ground, other, one).has_clear_line


def _lines_through(piece: Piece, viewer: Figure, target: Figure, aims: tuple[Point, ...]) -> int:
    x, y, eye = viewer.x, viewer.y, viewer.z + viewer.height
    high, low = target.z + target.height - eye, target.z + target.height / 3 - eye
    top = piece.height - GRAZE - eye
    if top <= 0 and top <= low:
        return 0
    lines = 0
    for dx, dy in aims:
        lines <<= 2
        for start, end in piece.inside.spans(x, y, dx, dy):
            if high * start < top or high * end < top:
                lines |= 0b11
            elif low * start < top or low * end < top:
                lines |= 0b01
    return lines

"""Line of sight and cover (IF-R23): six lines from the top of one figure to the other."""

from functools import lru_cache
from math import hypot
from typing import NamedTuple

from fracas.rulesets.infinite_frontiers.rules.geometry.ground import GRAZE, Ground, Piece, touched
from fracas.rulesets.infinite_frontiers.rules.measures import Figure, Point
from fracas.rulesets.infinite_frontiers.rules.terms import Cover, TerrainKind

# A set of lines is kept as bits: two, the high line and the low, for each of the centre and the two edges.
_ALL_SIX = 0b111111
_RANKS = {cover: rank for rank, cover in enumerate(Cover)}
_BEST_COVER = _RANKS[Cover.HEAVY]


class View(NamedTuple):
    has_clear_line: bool
    cover: Cover


_OPEN = View(True, Cover.NONE)
_VIEWS = {(is_clear, rank): View(is_clear, cover) for is_clear in (False, True) for rank, cover in enumerate(Cover)}


@lru_cache(maxsize=1 << 18)
def look(ground: Ground, viewer: Figure, target: Figure) -> View:
    """What the viewer's own six lines meet. Pieces that the viewer touches can block them, but give no cover."""
    x, y = viewer.x, viewer.y
    dx, dy = target.x - x, target.y - y
    pieces = ground.near(x, y, dx, dy, target.radius)
    if not pieces or not (dx or dy):
        return _OPEN
    spread, eye = target.radius / hypot(dx, dy), viewer.z + viewer.height
    aims = (dx, dy), (dx - dy * spread, dy + dx * spread), (dx + dy * spread, dy - dx * spread)
    high, low = target.z + target.height - eye, target.z + target.height / 3 - eye
    blocked = cover = 0
    for piece in pieces:
        if lines := _lines_through(piece, x, y, aims, high, low, piece.height - GRAZE - eye):
            if piece.kind is not TerrainKind.AREA:
                blocked |= lines
            if (rank := _RANKS[piece.cover]) > cover and piece not in touched(ground, viewer):
                cover = rank
            if blocked == _ALL_SIX and cover == _BEST_COVER:
                break
    return _VIEWS[blocked != _ALL_SIX, cover]


def in_sight(ground: Ground, one: Figure, other: Figure) -> bool:
    """IF-27: two figures see each other if either has a clear line."""
    return look(ground, one, other).has_clear_line or look(ground, other, one).has_clear_line


def _lines_through(
    piece: Piece, x: float, y: float, aims: tuple[Point, ...], high: float, low: float, top: float
) -> int:
    """The heights, of the two lines' ends and of the piece, are above the viewer's eye."""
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

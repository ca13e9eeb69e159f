"""The part of the table that a figure can get to, to show to a player. It is a sketch: routes have the last word."""

from collections.abc import Sequence
from functools import lru_cache
from math import cos, dist, sin, tau

import shapely

from fracas.rulesets.infinite_frontiers.rules.geometry.ground import Ground
from fracas.rulesets.infinite_frontiers.rules.geometry.outlines import Outline
from fracas.rulesets.infinite_frontiers.rules.geometry.routes import (
    Path,
    affordable_share,
    along,
    corners,
    meets,
    passage,
)
from fracas.rulesets.infinite_frontiers.rules.measures import SLACK, Figure, Point
from fracas.rulesets.infinite_frontiers.rules.terms import TerrainKind

# Rays come in eights, so that some run along walls that are square to the table.
_EIGHTS_PER_INCH = 0.6
_MOST_RAYS = 64


@lru_cache(maxsize=256)
def reach(ground: Ground, mover: Figure, enemies: tuple[Figure, ...], allowance: float) -> tuple[Path, ...]:
    """The borders of where its centre can go: fans of straight legs, from itself and from each corner it can turn."""
    ground, start, radius = ground.obstacles, mover.point, mover.radius
    waiting = {turn: allowance for turn in corners(ground, radius, enemies) if dist(start, turn) < allowance}
    waiting[start] = 0.0
    fans = []
    while waiting and (spent := min(waiting.values())) < allowance:
        del waiting[here := min(waiting, key=waiting.__getitem__)]
        near = [enemy for enemy in enemies if dist(here, enemy.point) < allowance - spent + radius + enemy.radius]
        fans.append(_fan(ground, here, radius, near, allowance - spent))
        for turn, cost in waiting.items():
            if spent + dist(here, turn) < cost:
                waiting[turn] = min(cost, spent + passage(ground, here, turn, radius, enemies))
    table = shapely.box(radius, radius, ground.width - radius, ground.depth - radius)
    region = shapely.union_all(fans).intersection(table).simplify(0.02)
    borders = [ring for ring in shapely.get_rings(shapely.get_parts(region)) if shapely.Polygon(ring).area > radius]
    return tuple(tuple(map(tuple, shapely.get_coordinates(ring).round(2).tolist())) for ring in borders)


def _fan(ground: Ground, centre: Point, radius: float, enemies: Sequence[Figure], length: float) -> shapely.Geometry:
    rays, rim = min(_MOST_RAYS, 8 * (2 + int(length * _EIGHTS_PER_INCH))), []
    for ray in range(rays):
        dx, dy = length * cos(tau * ray / rays), length * sin(tau * ray / rays)
        end = centre[0] + dx, centre[1] + dy
        barriers = [start for start, _ in _barriers(ground, radius).spans(*centre, dx, dy)]
        share = min([affordable_share(ground, centre, end, length), *barriers, *meets(centre, end, radius, enemies)])
        rim.append(along(centre, end, max(share, SLACK)))
    return shapely.make_valid(shapely.Polygon(rim), method="structure", keep_collapsed=False)


@lru_cache(maxsize=64)
def _barriers(ground: Ground, radius: float) -> Outline:
    footprints = [piece.footprint for piece in ground.pieces if piece.kind is TerrainKind.IMPASSABLE]
    return Outline(shapely.union_all(footprints).buffer(radius - 2 * SLACK, quad_segs=2))

"""A player's feel for the table: some hundreds of places worth standing at, how far apart they are, and who sees whom.

The answers come from the real geometry, and are kept for every game on the same ground. They only rank places: whatever
is chosen is then measured exactly.
"""

from dataclasses import replace
from functools import lru_cache
from itertools import product
from math import sqrt

import numpy as np
import shapely

from fracas.rulesets.infinite_frontiers.doctrine.lines import HIDDEN, LEVEL, Array, lines_between
from fracas.rulesets.infinite_frontiers.rules.difficulty import REACH
from fracas.rulesets.infinite_frontiers.rules.game import Game
from fracas.rulesets.infinite_frontiers.rules.geometry.ground import Ground, obstruction, stand, touched
from fracas.rulesets.infinite_frontiers.rules.geometry.routes import leg_cost
from fracas.rulesets.infinite_frontiers.rules.measures import Figure, Point
from fracas.rulesets.infinite_frontiers.rules.terms import TerrainKind

_UNKNOWN = -1
_GRID_POSTS, _WALL_POSTS = 230, 150
_CLOSEST_SPACING = 2.4
_NEIGHBOURS = 12
_OFF_THE_WALL = 0.02
_LONGEST_MARCH = 500


class Survey:
    def __init__(self, ground: Ground, radius: float, height: float, landmarks: tuple[Point, ...]) -> None:
        self._ground = ground
        spacing = max(_CLOSEST_SPACING, sqrt(ground.width * ground.depth / _GRID_POSTS))
        places = [
            *landmarks,
            *_around(landmarks, 2 * radius + 0.7),
            *_by_walls(ground, radius),
            *_grid(ground, spacing),
        ]
        points = dict.fromkeys((round(x, 2), round(y, 2)) for x, y in places)
        figures = [stand(ground, point, radius, height) for point in points]
        self.posts = [figure for figure in figures if _is_free(ground, figure)] or figures[:1]
        self.x, self.y, self.z = np.array([(post.x, post.y, post.z) for post in self.posts]).T.copy()
        apart = np.hypot(self.x[:, None] - self.x, self.y[:, None] - self.y)
        lines = np.where(apart > max(REACH.values()) + 2 * spacing, LEVEL + HIDDEN, _UNKNOWN)
        self._lines = np.stack([lines, lines], axis=1).astype(np.int8)
        self._neighbours = np.argsort(apart, axis=1, kind="stable")[:, : _NEIGHBOURS + 1]
        legs = zip(self.posts, self._neighbours.tolist(), strict=True)
        self._legs = np.array(
            [[leg_cost(ground, a.point, self.posts[b].point, radius) for b in ends] for a, ends in legs]
        )
        self.touches_terrain = np.array([bool(touched(ground, post)) for post in self.posts])
        self.nearest = lru_cache(maxsize=1 << 13)(self._nearest)
        self.travel = lru_cache(maxsize=None)(self._travel)
        self.march = lru_cache(maxsize=None)(self._march)
        self.within = lru_cache(maxsize=1 << 12)(self._within)
        self.away_from = lru_cache(maxsize=1 << 13)(self._away_from)
        self._room_for = lru_cache(maxsize=32)(self._has_room_for)

    def _nearest(self, figure: Figure) -> int:
        """The post that stands in for a figure: on its own level, if any is near."""
        return int(((self.x - figure.x) ** 2 + (self.y - figure.y) ** 2 + 4 * (self.z - figure.z) ** 2).argmin())

    def _travel(self, post: int) -> Array:
        """What it costs to go between this post and each other, round the terrain."""
        costs = np.full(len(self.posts), np.inf)
        costs[self._neighbours[post]] = self._legs[post]
        while not np.array_equal(costs, lowered := (costs[self._neighbours] + self._legs).min(axis=1)):
            costs = lowered
        return costs

    def _march(self, post: int) -> Array:
        """The same for weighing, where no way at all must count as a long one."""
        march: Array = np.minimum(self.travel(post), _LONGEST_MARCH)
        return march

    def _within(self, figure: Figure, reach: float) -> tuple[Array, Array, Array]:
        """Its own post and those that it could go to if nobody stood there, their costs, and the cost of every post."""
        own = self.nearest(figure)
        costs = np.maximum(self.travel(own), np.hypot(self.x - figure.x, self.y - figure.y))
        (posts,) = ((costs <= reach) & self._room_for(figure.radius)).nonzero()
        return np.append(own, posts), np.append(0, costs[posts]), costs

    def _has_room_for(self, radius: float) -> Array:
        return np.array([_is_free(self._ground, replace(post, radius=radius)) for post in self.posts])

    def _away_from(self, figure: Figure, radius: float) -> Array:
        """The distance to a base of this radius at each post."""
        gaps = np.hypot(self.x - figure.x, self.y - figure.y) - figure.radius - radius
        away: Array = np.hypot(np.maximum(gaps, 0), self.z - figure.z)
        return away

    def lines(self, targets: list[int], posts: Array) -> Array:
        """For each target's post, the lines of fire to it from each of these posts, and then those from it."""
        known: Array = self._lines.take(targets, axis=0).take(posts, axis=2)
        if known.min() > _UNKNOWN:
            return known
        rows, columns = (known[:, 0] == _UNKNOWN).nonzero()
        for target, post in zip(np.take(targets, rows).tolist(), posts[columns].tolist(), strict=True):
            to, back = lines_between(self._ground, self.posts[post], self.posts[target])
            self._lines[target, 0, post] = self._lines[post, 1, target] = to
            self._lines[target, 1, post] = self._lines[post, 0, target] = back
        return self.lines(targets, posts)


def _is_free(ground: Ground, figure: Figure) -> bool:
    return ground.overhang(figure.point, figure.radius) <= 0 and not obstruction(ground, figure)


def _grid(ground: Ground, spacing: float) -> list[Point]:
    counts = [(span, max(1, round(span / spacing))) for span in (ground.width, ground.depth)]
    xs, ys = ([span * (place + 0.5) / count for place in range(count)] for span, count in counts)
    return list(product(xs, ys))


def _around(landmarks: tuple[Point, ...], away: float) -> list[Point]:
    return [(x + dx, y + dy) for x, y in landmarks for dx, dy in ((away, 0), (-away, 0), (0, away), (0, -away))]


@lru_cache(maxsize=32)
def along_walls(ground: Ground, radius: float) -> Array:
    """Points in base contact with a wall, about a base's width apart."""
    walls = [p.footprint.buffer(radius + _OFF_THE_WALL, 2) for p in ground.obstacles.pieces]
    return shapely.get_coordinates(shapely.segmentize(np.array(walls, dtype=object), max(1.0, 2 * radius))).round(2)


def _by_walls(ground: Ground, radius: float) -> list[Point]:
    """Places in base contact with each wall, and along the inside of each roof and wood."""
    outside = [p.footprint.buffer(radius + _OFF_THE_WALL) for p in ground.obstacles.pieces]
    inside = [p.footprint.buffer(-radius) for p in ground.pieces if p.kind is not TerrainKind.IMPASSABLE]
    rings = shapely.get_rings(shapely.get_parts(np.array([*outside, *inside], dtype=object)))
    spacing = max(_CLOSEST_SPACING, sum(ring.length for ring in rings) / _WALL_POSTS)
    stops = [(ring, np.linspace(0, ring.length, int(ring.length / spacing) + 1, endpoint=False)) for ring in rings]
    return [(point.x, point.y) for ring, lengths in stops for point in shapely.line_interpolate_point(ring, lengths)]


_shared_survey = lru_cache(maxsize=8)(Survey)


@lru_cache(maxsize=8)
def survey_for(game: Game) -> Survey:
    """Made for a figure of the middle size."""
    radius, height = sorted((unit.radius, unit.height) for unit in game.units.values())[(len(game.units) - 1) // 2]
    return _shared_survey(game.ground, radius, height, tuple(goal.at.initial for goal in game.objectives.values()))

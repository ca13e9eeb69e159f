"""Places that a unit might stand at, and how each lies to each enemy."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain

import numpy as np

from fracas.engine import Position
from fracas.rulesets.infinite_frontiers.doctrine.survey import BLOCKED, SIGHT, Array, Survey, survey_for
from fracas.rulesets.infinite_frontiers.rules.difficulty import BASE_DIFFICULTY, HEIGHT_STEP, RANGE_MODIFIER, REACH
from fracas.rulesets.infinite_frontiers.rules.game import Game, on_table
from fracas.rulesets.infinite_frontiers.rules.geometry import look, touched
from fracas.rulesets.infinite_frontiers.rules.measures import SLACK, Figure
from fracas.rulesets.infinite_frontiers.rules.movement import other_figures
from fracas.rulesets.infinite_frontiers.rules.orders import Order, Verb, going
from fracas.rulesets.infinite_frontiers.rules.state import Unit

#: The difficulty that stands for "no shot".
HOPELESS = 23

_LIMITS = np.array(list(REACH.values())) + SLACK
_BY_BAND = np.array([*RANGE_MODIFIER.values(), HOPELESS]) + BASE_DIFFICULTY
_FARTHEST = 500


def difficulty_at(away: Array) -> Array:
    """In the open, at each of these distances."""
    needed: Array = _BY_BAND[_LIMITS.searchsorted(away)]
    return needed


@lru_cache(maxsize=64)
def _laid_out(survey: Survey, figures: tuple[Figure, ...]) -> tuple[Array, Array]:
    """Their posts; and their x, y, z and radius, a row for each."""
    return np.array(list(map(survey.nearest, figures))), np.array([figure[:4] for figure in figures]).T.copy()


class Places:
    """Arrays have a row for each place and a column for each enemy."""

    #: The posts that stand in for them, and their x, y and z.
    posts: Array
    points: Array
    #: From base to base, and how much higher the place is.
    away: Array
    above: Array
    #: As in `Survey.sight`: from the place, and to it.
    out: Array
    back: Array
    #: Whether a unit there could Take Cover.
    touches_terrain: Array

    def __init__(self, p: Position, game: Game, unit: Unit) -> None:
        self.game, self.unit, self.survey = game, unit, survey_for(game)
        self._home = self.survey.nearest(game.figure(p, unit))
        self.enemies = on_table(p, game.enemies[unit.side])
        self.enemy_figures = tuple(game.figures(p, self.enemies))
        self.enemy_posts, self._enemy_points = _laid_out(self.survey, self.enemy_figures)

    def _measure(self) -> None:
        (x, y, z), (enemy_x, enemy_y, enemy_z, radius) = self.points[:, :, None], self._enemy_points
        self.above = z - enemy_z
        gaps = np.hypot(x - enemy_x, y - enemy_y) - radius - self.unit.radius
        self.away = np.hypot(np.maximum(gaps, 0), self.above)

    def _rate(self) -> None:
        self.seen = np.minimum(self.out, self.back) < BLOCKED
        by_range, steps = difficulty_at(self.away) + self.game.environment, (self.above / HEIGHT_STEP).astype(int)
        #: The difficulty of its attacks and of the enemies', but for stances and the limits.
        self.to_hit = by_range + self.out % BLOCKED - np.maximum(steps, 0)
        self.to_be_hit = by_range + self.back % BLOCKED + np.minimum(steps, 0)

    def limited(self, needed: Array) -> Array:
        limited: Array = np.minimum(np.maximum(needed, self.game.options.min_difficulty), HOPELESS)
        return limited

    def distance_to(self, marker: Figure) -> Array:
        x, y, z = self.points
        away: Array = np.hypot(np.maximum(np.hypot(x - marker.x, y - marker.y) - self.unit.radius, 0), z - marker.z)
        return away

    def march_to(self, post: int) -> Array:
        """From each place, round the terrain."""
        march: Array = np.minimum(self.survey.travel(post)[self.posts], _FARTHEST)
        return march

    def march_to_enemy(self) -> Array:
        """To the one that is now nearest."""
        return self.march_to(int(self.enemy_posts[self.survey.travel(self._home)[self.enemy_posts].argmin()]))


class WithinReach(Places):
    """Row 0 is where the unit stands. Then come the free posts within reach, and a charge at each enemy in reach."""

    def __init__(self, p: Position, game: Game, unit: Unit, reach: float) -> None:
        super().__init__(p, game, unit)
        survey, here, radius = self.survey, game.figure(p, unit), unit.radius
        costs = survey.costs_from(here)
        is_open = (costs <= reach) & survey.room_for(radius)
        is_open[[*chain.from_iterable([survey.crowded_by(at, radius) for at in other_figures(p, game, (unit,))])]] = (
            False
        )
        (open_posts,), (charges,) = is_open.nonzero(), (costs[self.enemy_posts] <= reach + radius).nonzero()
        self.posts = posts = np.concatenate(([self._home], open_posts, self.enemy_posts[charges]))
        self.first_charge, self._charged = 1 + len(open_posts), charges.tolist()
        self.cost, self.points = costs[posts], survey.points.take(posts, axis=1)
        self.cost[0], self.points[:, 0] = 0, here[:3]
        self._measure()
        for row, column in enumerate(self._charged, self.first_charge):
            self.away[row, column] = 0
            self.cost[row] -= radius
        self.out, self.back = (
            survey.sight(posts[:, None], self.enemy_posts),
            survey.sight(self.enemy_posts, posts[:, None]),
        )
        self.touches_terrain = survey.touches_terrain[posts]
        self._rate()

    def order_for(self, row: int, verb: Verb) -> Order:
        if row >= self.first_charge:
            return Order(verb, (self.enemies[self._charged[row - self.first_charge]].name,))
        return going(self.survey.posts[self.posts[row]][:2], verb)


class Spots(Places):
    """Any places. Their lines of sight are measured, or else taken from the nearest posts."""

    def __init__(self, p: Position, game: Game, unit: Unit, figures: Sequence[Figure], *, measured: bool) -> None:
        super().__init__(p, game, unit)
        survey, ground, enemies = self.survey, game.ground, self.enemy_figures
        self.posts = posts = np.array(list(map(survey.nearest, figures)))
        self.points = np.array([figure[:3] for figure in figures]).T
        self.touches_terrain = np.array([bool(touched(ground, figure)) for figure in figures])
        self._measure()
        if measured:
            self.out = np.array([[SIGHT[look(ground, at, enemy)] for enemy in enemies] for at in figures])
            self.back = np.array([[SIGHT[look(ground, enemy, at)] for enemy in enemies] for at in figures])
        else:
            self.out = survey.sight(posts[:, None], self.enemy_posts)
            self.back = survey.sight(self.enemy_posts, posts[:, None])
        self._rate()

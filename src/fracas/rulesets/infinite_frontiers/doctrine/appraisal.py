"""What each place within a unit's reach is worth: for the fire it can give, the fire it would take, and the mission."""

from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from fracas.engine import Position, Roll
from fracas.rulesets.infinite_frontiers.doctrine.goals import Goal
from fracas.rulesets.infinite_frontiers.doctrine.shooting import hit_worth
from fracas.rulesets.infinite_frontiers.doctrine.survey import BLOCKED, Array, survey_for
from fracas.rulesets.infinite_frontiers.rules.attack import attack_pool, attack_roll
from fracas.rulesets.infinite_frontiers.rules.damage import blow_of
from fracas.rulesets.infinite_frontiers.rules.difficulty import (
    BASE_DIFFICULTY,
    HEIGHT_STEP,
    RANGE_MODIFIER,
    REACH,
    TAKING_COVER,
    Situation,
    attack_forbidden_by,
    mark_of,
)
from fracas.rulesets.infinite_frontiers.rules.game import Game, on_table
from fracas.rulesets.infinite_frontiers.rules.measures import SLACK, distance
from fracas.rulesets.infinite_frontiers.rules.movement import other_figures
from fracas.rulesets.infinite_frontiers.rules.pools import chance_of, pool_roll
from fracas.rulesets.infinite_frontiers.rules.prices import price_of, reaction_markup
from fracas.rulesets.infinite_frontiers.rules.squads import ap_of
from fracas.rulesets.infinite_frontiers.rules.state import Unit, Weapon, is_able, weapon_in_hand
from fracas.rulesets.infinite_frontiers.rules.terms import Cover

# The difficulty that stands for "no shot".
_HOPELESS = 23
_LIMITS = np.array(list(REACH.values())) + SLACK
_BY_BAND = np.array([*RANGE_MODIFIER.values(), _HOPELESS])
# Enemies who have no shot yet may move to get one.
_MAY_COME_TO_BEAR = 0.2
# The shares of their fire that a unit expects to draw.
_WORST_ENEMY, _EVERY_ENEMY, _OVERWATCH = 0.6, 0.15, 0.5
# An objective is worth less by this share for each turn's march that is left.
_LOST_PER_TURN = 0.5
_FARTHEST = 500


@lru_cache(maxsize=512)
def _hit_chances(roll: Roll[int], harder_by: int = 0, least: int = 0) -> Array:
    """By the difficulty before effects."""
    return np.array([*(chance_of(max(least, needed + harder_by), roll) for needed in range(_HOPELESS)), 0.0])


class Threat(NamedTuple):
    """One unit's fire at another, wherever they stand."""

    chances: Array = np.zeros(_HOPELESS + 1)
    wounds: int = 0
    reach: float = 0
    indirect: bool = False


def _threat(p: Position, game: Game, shooter: Unit, weapon: Weapon, target: Unit) -> Threat:
    """Effects are taken as they would be in the open, at the present distance or the weapon's longest."""
    reach = REACH[weapon.range]
    if not shooter.has_effects:
        chances = _hit_chances(pool_roll(attack_pool(p, shooter, weapon)))
        return Threat(chances, blow_of(p, shooter, weapon, target).wounds, reach, weapon.indirect)
    away = min(reach, distance(game.figure(p, shooter), game.figure(p, target)))
    situation = Situation.measured(away, Cover.NONE, False, 0, game.environment)
    mark = mark_of(p, shooter, weapon, target, situation, away)
    if attack_forbidden_by(p, shooter, weapon, mark):
        return Threat()
    changes = shooter.effects.changes(p, "difficulty", BASE_DIFFICULTY, target, weapon, **dict(mark.readings))
    harder_by = sum(change.amount for change in changes)
    chances = _hit_chances(attack_roll(p, shooter, weapon, mark), harder_by, game.options.min_difficulty)
    return Threat(chances, blow_of(p, shooter, weapon, target, mark.readings).wounds, reach, weapon.indirect)


class Appraisal:
    """Arrays have a row for each place and a column for each enemy.

    Row 0 is where the unit stands. Then come the free posts within reach, and last a charge at each enemy within reach.
    """

    def __init__(self, p: Position, game: Game, unit: Unit, reach: float) -> None:
        self._p, self._game, self._unit = p, game, unit
        self.survey = survey = survey_for(game)
        self.enemies = on_table(p, game.enemies[unit.side])
        here, figures = game.figure(p, unit), [game.figure(p, enemy) for enemy in self.enemies]
        home, self._enemy_posts = survey.nearest(here), np.array([survey.nearest(figure) for figure in figures])
        travel = np.maximum(survey.travel(home), np.hypot(survey.x - here.x, survey.y - here.y))
        open_posts = self._unoccupied(np.flatnonzero((travel <= reach) & survey.room_for(unit.radius)))
        charges = np.flatnonzero(travel[self._enemy_posts] <= reach + unit.radius)
        self.posts = np.concatenate(([home], open_posts, self._enemy_posts[charges]))
        self.first_charge, self.charged = 1 + len(open_posts), [self.enemies[place] for place in charges.tolist()]
        self.cost, self._x, self._y, self._z = (column[self.posts] for column in (travel, survey.x, survey.y, survey.z))
        self.cost[0], self._x[0], self._y[0], self._z[0] = 0, here.x, here.y, here.z
        x, y, z, radius, _ = np.array(figures).T
        self._above = self._z[:, None] - z
        gaps = np.hypot(self._x[:, None] - x, self._y[:, None] - y) - radius - unit.radius
        self._away = np.hypot(np.maximum(gaps, 0), self._above)
        self._away[self.first_charge + np.arange(len(charges)), charges] = 0
        self.cost[self.first_charge :] -= unit.radius
        self._out = survey.sight(self.posts[:, None], self._enemy_posts)
        self._back = survey.sight(self._enemy_posts, self.posts[:, None])
        self._seen = np.minimum(self._out, self._back) < BLOCKED
        self._by_range = _BY_BAND[_LIMITS.searchsorted(self._away)] + (BASE_DIFFICULTY + game.environment)

    def _unoccupied(self, posts: Array) -> Array:
        x, y, _, radius, _ = np.array(other_figures(self._p, self._game, (self._unit,))).T
        apart = np.hypot(self.survey.x[posts, None] - x, self.survey.y[posts, None] - y)
        free: Array = posts[(apart - radius).min(axis=1) >= self._unit.radius]
        return free

    def _difficulty(self, sight: Array, above: Array, stance: Array | int = 0) -> Array:
        needed = self._by_range + sight % BLOCKED + stance - (np.maximum(above, 0) / HEIGHT_STEP).astype(int)
        clipped: Array = np.minimum(np.maximum(needed, self._game.options.min_difficulty), _HOPELESS)
        return clipped

    @cached_property
    def _to_hit(self) -> Array:
        stances = np.array([TAKING_COVER * self._p[enemy.in_cover] for enemy in self.enemies])
        return self._difficulty(self._out, self._above, stances)

    def fire(self, shooter: Unit, weapon: Weapon) -> Array:
        """What a unit's best shot with a weapon would be worth, from each place."""
        p, game = self._p, self._game
        worths = [hit_worth(p, shooter, weapon, enemy) for enemy in self.enemies]
        can_fire = self._away <= REACH[weapon.range] + SLACK
        if shooter.has_effects:
            by_enemy = np.array([_threat(p, game, shooter, weapon, enemy).chances for enemy in self.enemies])
            chances = by_enemy[np.arange(len(by_enemy)), self._to_hit]
        else:
            chances = _threat(p, game, shooter, weapon, self.enemies[0]).chances[self._to_hit]
        best: Array = (chances * worths * (can_fire if weapon.indirect else can_fire & self._seen)).max(axis=1)
        return best

    def danger(self) -> Array:
        """The damage to be feared at each place: from enemies in their turns, and from Overwatch for moving there."""
        p, unit = self._p, self._unit
        threats = [
            _threat(p, self._game, enemy, weapon, unit)
            if (weapon := weapon_in_hand(p, enemy)) and is_able(p, enemy)
            else Threat()
            for enemy in self.enemies
        ]
        by_enemy, damages, ranges, indirect = zip(*threats, strict=True)
        needed = self._difficulty(self._back, -self._above)
        chances = np.array(by_enemy)[np.arange(len(by_enemy)), needed]
        bears = (self._away <= ranges) & (self._seen | indirect)
        feared = chances * damages * np.where(bears, 1, _MAY_COME_TO_BEAR)
        total: Array = _WORST_ENEMY * feared.max(axis=1) + _EVERY_ENEMY * feared.sum(axis=1)
        watchers = [self._is_ready_to_fire(enemy) for enemy in self.enemies]
        total[1:] += _OVERWATCH * (feared * bears * watchers).sum(axis=1)[1:]
        return total

    def _is_ready_to_fire(self, enemy: Unit) -> bool:
        p, weapon = self._p, weapon_in_hand(self._p, enemy)
        if not weapon or not p[enemy.on_overwatch] or enemy.effects.forbidden_by(p, "react"):
            return False
        return p[ap_of(p, self._game, enemy)] >= price_of(p, enemy, weapon) * reaction_markup(p, enemy)

    def progress(self, goal: Goal, pace: float) -> tuple[Array, Array]:
        """Whether each place is at the goal, and what the march that is left from there takes off its prize."""
        marker = self._game.marker(self._p, goal.objective)
        gaps = np.maximum(np.hypot(self._x - marker.x, self._y - marker.y) - self._unit.radius, 0)
        arrived = np.hypot(gaps, self._z - marker.z) <= goal.radius
        march = np.minimum(self.survey.travel(self.survey.nearest(marker))[self.posts], _FARTHEST)
        return arrived, np.where(arrived, 0, goal.prize * _LOST_PER_TURN / pace * march)

    def march_to_enemy(self) -> Array:
        """From each place to the nearest enemy, round the terrain."""
        nearest = int(self._enemy_posts[self.survey.travel(int(self.posts[0]))[self._enemy_posts].argmin()])
        march: Array = np.minimum(self.survey.travel(nearest)[self.posts], _FARTHEST)
        return march

"""What each place within a unit's reach is worth: for the fire it can give, the fire it would take, and the mission."""

import numpy as np

from fracas.engine import Position
from fracas.rulesets.infinite_frontiers.doctrine.goals import Goal
from fracas.rulesets.infinite_frontiers.doctrine.places import WithinReach
from fracas.rulesets.infinite_frontiers.doctrine.shooting import hit_worth
from fracas.rulesets.infinite_frontiers.doctrine.survey import Array
from fracas.rulesets.infinite_frontiers.doctrine.threats import can_fire_back, chances_to_hit, threats_to
from fracas.rulesets.infinite_frontiers.rules.attack import attack_pool
from fracas.rulesets.infinite_frontiers.rules.difficulty import REACH, TAKING_COVER
from fracas.rulesets.infinite_frontiers.rules.game import Game
from fracas.rulesets.infinite_frontiers.rules.measures import SLACK
from fracas.rulesets.infinite_frontiers.rules.state import Unit, Weapon

# Enemies who have no shot yet may move to get one.
_MAY_COME_TO_BEAR = 0.2
# The shares of their fire that a unit expects to draw.
_WORST_ENEMY, _EVERY_ENEMY, _OVERWATCH = 0.6, 0.15, 0.5
# An objective is worth less by this share for each turn's march that is left.
_LOST_PER_TURN = 0.5


class Appraisal:
    def __init__(self, p: Position, game: Game, unit: Unit, reach: float) -> None:
        self._p, self._game, self._unit = p, game, unit
        self.places = places = WithinReach(p, game, unit, reach)
        self._to_hit = places.limited(places.to_hit + [TAKING_COVER * p[enemy.in_cover] for enemy in places.enemies])
        self._nearest = places.away.min()
        self._fire: dict[object, Array] = {}

    def fire(self, shooter: Unit, weapon: Weapon) -> Array:
        """What a unit's best shot with a weapon would be worth, from each place. Squadmates often shoot alike."""
        p, places = self._p, self.places
        if self._nearest > REACH[weapon.range] + SLACK:
            return np.zeros(len(places.posts))
        key = weapon, shooter if shooter.has_effects else attack_pool(p, shooter, weapon).total
        if key not in self._fire:
            worths = [hit_worth(p, shooter, weapon, enemy) for enemy in places.enemies]
            self._fire[key] = (chances_to_hit(p, places, shooter, weapon, self._to_hit) * worths).max(axis=1)
        return self._fire[key]

    def danger(self) -> Array:
        """The damage to be feared at each place: from enemies in their turns, and from Overwatch for moving there."""
        p, places = self._p, self.places
        by_enemy, damages, ranges, indirect = zip(*threats_to(p, places), strict=True)
        chances = np.array(by_enemy)[np.arange(len(by_enemy)), places.limited(places.to_be_hit)]
        bears = (places.away <= ranges) & (places.seen | indirect)
        feared = chances * damages * np.where(bears, 1, _MAY_COME_TO_BEAR)
        total: Array = _WORST_ENEMY * feared.max(axis=1) + _EVERY_ENEMY * feared.sum(axis=1)
        if any(watchers := [p[enemy.on_overwatch] and can_fire_back(p, self._game, enemy) for enemy in places.enemies]):
            total[1:] += _OVERWATCH * (feared * bears * watchers).sum(axis=1)[1:]
        return total

    def progress(self, goal: Goal, pace: float) -> tuple[Array, Array]:
        """Whether each place is at the goal, and what the march that is left from there takes off its prize."""
        places, marker = self.places, self._game.marker(self._p, goal.objective)
        arrived, march = places.distance_to(marker) <= goal.radius, places.march_to(places.survey.nearest(marker))
        return arrived, np.where(arrived, 0, goal.prize * _LOST_PER_TURN / pace * march)

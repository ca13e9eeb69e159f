"""What each place within a unit's reach is worth: for the fire it can give, the fire it would take, and the mission."""

from functools import lru_cache

import numpy as np

from fracas.engine import Position
from fracas.rulesets.infinite_frontiers.doctrine.goals import Goal
from fracas.rulesets.infinite_frontiers.doctrine.lines import Array, looked_up
from fracas.rulesets.infinite_frontiers.doctrine.places import WithinReach
from fracas.rulesets.infinite_frontiers.doctrine.shooting import hit_worth
from fracas.rulesets.infinite_frontiers.doctrine.threats import Threat, can_fire_back, threat_from, threats_of
from fracas.rulesets.infinite_frontiers.rules.difficulty import REACH
from fracas.rulesets.infinite_frontiers.rules.game import Game
from fracas.rulesets.infinite_frontiers.rules.measures import SLACK
from fracas.rulesets.infinite_frontiers.rules.state import Unit, Weapon

# Enemies who have no shot yet may move to get one.
_MAY_COME_TO_BEAR = 0.2
# The shares of their fire that a unit expects to draw.
_WORST_ENEMY, _EVERY_ENEMY, _OVERWATCH = 0.6, 0.15, 0.5
# An objective is worth less by this share for each turn's march that is left.
_LOST_PER_TURN = 0.5
# What is left of its worth to a unit that arrives without the AP to Interact.
_TOO_LATE_TO_SCORE = 0.3


class Appraisal:
    def __init__(self, p: Position, game: Game, unit: Unit, reach: float) -> None:
        self._p, self._game, self._unit = p, game, unit
        self.places = places = WithinReach(p, game, unit, reach)
        self._nearest = places.away.min()
        self._fire: dict[object, Array] = {}

    def fire(self, shooter: Unit, weapon: Weapon) -> Array | None:
        """What a unit's best shot with a weapon would be worth from each place, if any enemy is in range."""
        p, places = self._p, self.places
        if self._nearest > REACH[weapon.range] + SLACK:
            return None
        threats = threats_of(p, places, shooter, weapon)
        # Squadmates often shoot alike.
        if (key := (weapon, shooter if shooter.has_effects else threats[0])) not in self._fire:
            worths = np.array([hit_worth(p, shooter, weapon, enemy) for enemy in places.enemies])
            chances = looked_up([threat.chances for threat in threats], places.to_hit)
            self._fire[key] = (chances * worths[:, None]).max(axis=0)
        return self._fire[key]

    def danger(self) -> Array:
        """The damage to be feared at each place: from enemies in their turns, and from Overwatch for moving there."""
        p, game, places = self._p, self._game, self.places
        threats = [threat_from(p, game, enemy, self._unit) for enemy in places.enemies]
        feared = looked_up(list(map(_feared, threats)), places.to_be_hit)
        total: Array = _WORST_ENEMY * feared.max(axis=0) + _EVERY_ENEMY * feared.sum(axis=0)
        if any(watchers := [p[enemy.on_overwatch] and can_fire_back(p, game, enemy) for enemy in places.enemies]):
            wounds = [_OVERWATCH * threat.wounds * watches for threat, watches in zip(threats, watchers, strict=True)]
            chances = looked_up([threat.chances for threat in threats], places.to_be_hit)
            total[1:] += (chances * np.array(wounds)[:, None]).sum(axis=0)[1:]
        return total

    def progress(self, goal: Goal, pace: float, can_score: Array | bool) -> Array:
        """The prize at the goal, and elsewhere what the march that is left takes off it."""
        places, marker = self.places, self._game.marker(self._p, goal.objective)
        delay = -goal.prize * _LOST_PER_TURN / pace * places.march_to(places.survey.nearest(marker))
        prize = np.where(can_score, goal.prize, _TOO_LATE_TO_SCORE * goal.prize)
        return np.where(places.away_from([marker])[0] <= goal.radius, prize, delay)


@lru_cache(maxsize=1 << 11)
def _feared(threat: Threat) -> Array:
    return threat.wounds * np.maximum(threat.chances, _MAY_COME_TO_BEAR * threat.if_it_bore)

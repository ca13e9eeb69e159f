"""What each place within a unit's reach is worth: for the fire it can give, the fire it would take, and the mission."""

from collections.abc import Iterator
from functools import reduce

import numpy as np

from fracas.engine import Position
from fracas.rulesets.infinite_frontiers.doctrine.goals import Goal, goal_for
from fracas.rulesets.infinite_frontiers.doctrine.lines import Array, looked_up
from fracas.rulesets.infinite_frontiers.doctrine.places import WithinReach, movers_with
from fracas.rulesets.infinite_frontiers.doctrine.shooting import (
    DRAWING_DISCOUNT,
    hit_worth,
    price_of_firing,
    ready_weapons,
)
from fracas.rulesets.infinite_frontiers.doctrine.threats import can_fire_back, threat_from, threats_of
from fracas.rulesets.infinite_frontiers.rules.actions import Actor
from fracas.rulesets.infinite_frontiers.rules.difficulty import REACH
from fracas.rulesets.infinite_frontiers.rules.measures import SLACK
from fracas.rulesets.infinite_frontiers.rules.orders import Verb
from fracas.rulesets.infinite_frontiers.rules.prices import price_of
from fracas.rulesets.infinite_frontiers.rules.state import Unit, Weapon, weapon_in_hand

# The weights, in hit points: of a shot that must wait for a later turn, of damage feared, of an AP, of an inch closed.
_LATER_FIRE = 0.4
CAUTION, _CARRIERS_CAUTION = 0.6, 2.0
_AP_WORTH = 0.15
_EAGERNESS = 0.2
# The shares of their fire that a unit expects to draw.
_WORST_ENEMY, _EVERY_ENEMY, _OVERWATCH = 0.6, 0.15, 0.5
# An objective is worth less by this share for each turn's march that is left.
_LOST_PER_TURN = 0.5
# What is left of its worth to a unit that arrives without the AP to Interact.
_TOO_LATE_TO_SCORE = 0.3


class Appraisal:
    """For a unit that can move. A squad counts the fire of all."""

    def __init__(self, p: Position, actor: Actor, fire_here: float) -> None:
        game, unit, _ = actor
        self._p, self._game, self._unit, self._fire_here = p, game, unit, fire_here
        movers = movers_with(p, game, unit)
        self.places = places = WithinReach(p, game, movers, actor.can_sprint(p))
        self._nearest, self._fire_by_kind = places.away.min(), dict[object, Array]()
        price = price_of(p, unit, Verb.MOVE) + places.is_far * price_of(p, unit, Verb.SPRINT)
        price[0] = 0
        ap_left = actor.ap(p) - price
        self._fire_now, any_fire = self._own_fire(ap_left)
        worth = self._fire_now + _LATER_FIRE * any_fire - _AP_WORTH * price
        for follower in movers[1:]:
            if (weapon := weapon_in_hand(p, follower)) and (fire := self._fire(follower, weapon)) is not None:
                worth += fire
        is_carrying = unit.name in [p[objective.carrier] for objective in game.objectives.values()]
        worth -= self._danger() * (_CARRIERS_CAUTION if is_carrying else CAUTION)
        if goal := goal_for(p, game, unit):
            worth += self._progress(goal, ap_left)
        if unit.weapons and not is_carrying:
            worth -= _EAGERNESS * (0.25 if goal else 1) * places.march_to_enemy() * (any_fire < 1)
        self._worth = worth

    def ranking(self) -> Iterator[tuple[int, float]]:
        """The other places, best first, with how much better each is than staying. Few are ever wanted."""
        left, staying, place = self._worth.copy(), self._worth.item(0), 0
        for _ in range(len(left) - 1):
            left[place] = -np.inf
            yield (place := int(left.argmax())), left.item(place) - staying

    def gain_in_fire(self, place: int) -> float:
        """The part of a gain which is the unit's own attack from there, beyond what it could do where it is."""
        return max(0.0, float(self._fire_now.item(place)) - self._fire_here)

    def _own_fire(self, ap_left: Array) -> tuple[Array, Array]:
        """The worth of its attack in this turn, before or after the move, and of its best weapon there."""
        p, unit = self._p, self._unit
        now, ever, ready = np.zeros(len(ap_left)), np.zeros(len(ap_left)), ready_weapons(p, unit)
        for weapon in unit.weapons.values():
            if (fire := self._fire(unit, weapon)) is None:
                continue
            is_in_hand = weapon.name == p[unit.in_hand]
            fire = fire if is_in_hand else fire * DRAWING_DISCOUNT
            ever = np.maximum(ever, fire)
            if weapon in ready:
                fire = np.maximum(fire, self._fire_here) if is_in_hand else fire
                now = np.maximum(now, fire * (ap_left >= price_of_firing(p, unit, weapon)))
        now[0] = self._fire_here
        return now, ever

    def _fire(self, shooter: Unit, weapon: Weapon) -> Array | None:
        """What a unit's best shot with a weapon would be worth from each place, if any enemy is in range."""
        p, places = self._p, self.places
        if self._nearest > REACH[weapon.range] + SLACK:
            return None
        threats = threats_of(p, places, shooter, weapon)
        # Squadmates often shoot alike.
        if (kind := (weapon, shooter if shooter.has_effects else threats[0])) not in self._fire_by_kind:
            worths = np.array([hit_worth(p, shooter, weapon, enemy) for enemy in places.enemies])
            chances = looked_up([threat.chances for threat in threats], places.to_hit)
            self._fire_by_kind[kind] = (chances * worths[:, None]).max(axis=0)
        return self._fire_by_kind[kind]

    def _danger(self) -> Array:
        """The damage to be feared at each place: from enemies in their turns, and from Overwatch for moving there."""
        p, game, places = self._p, self._game, self.places
        threats = [threat_from(p, game, enemy, self._unit) for enemy in places.enemies]
        feared = looked_up([threat.feared for threat in threats], places.to_be_hit)
        total: Array = _WORST_ENEMY * feared.max(axis=0) + _EVERY_ENEMY * feared.sum(axis=0)
        watched = [
            threats[row].chances.take(places.to_be_hit[row]) * (_OVERWATCH * threats[row].wounds)
            for row, enemy in enumerate(places.enemies)
            if p[enemy.on_overwatch] and can_fire_back(p, game, enemy)
        ]
        if watched:
            total[1:] += reduce(np.add, watched)[1:]
        return total

    def _progress(self, goal: Goal, ap_left: Array) -> Array:
        """The prize at the goal, and elsewhere what the march that is left takes off it."""
        (objective, prize), places = goal, self.places
        marker = self._game.marker(self._p, objective)
        worth = -prize * _LOST_PER_TURN / places.pace * places.march_to(places.survey.nearest(marker))
        is_there = places.away_from([marker])[0] <= objective.reach
        worth[is_there] = prize
        if not objective.is_held:
            worth[is_there & (ap_left < price_of(self._p, self._unit, Verb.INTERACT))] = _TOO_LATE_TO_SCORE * prize
        return worth

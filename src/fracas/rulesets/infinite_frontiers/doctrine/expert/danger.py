"""The fire that a unit would draw at a place, beyond what its side would take anyway."""

from collections.abc import Sequence

import numpy as np

from fracas.engine import Position
from fracas.engine.weights import Weights
from fracas.rulesets.infinite_frontiers.doctrine.lines import LEVEL, Array, for_range, is_open, looked_up, shelter_along
from fracas.rulesets.infinite_frontiers.doctrine.places import Places, Spots
from fracas.rulesets.infinite_frontiers.doctrine.threats import Threat, can_fire_back, threat_from
from fracas.rulesets.infinite_frontiers.rules.actions import Actor
from fracas.rulesets.infinite_frontiers.rules.difficulty import TAKING_COVER
from fracas.rulesets.infinite_frontiers.rules.game import Game
from fracas.rulesets.infinite_frontiers.rules.measures import CONTACT
from fracas.rulesets.infinite_frontiers.rules.movement import allowance
from fracas.rulesets.infinite_frontiers.rules.orders import Verb
from fracas.rulesets.infinite_frontiers.rules.prices import price_of
from fracas.rulesets.infinite_frontiers.rules.squads import ap_of, head_of
from fracas.rulesets.infinite_frontiers.rules.state import Unit, weapon_in_hand

# An enemy who can come this near can also get round most of the cover.
_OUTFLANKED_WITHIN = 3
_STANCES = np.array([0, TAKING_COVER])[:, None, None]


def will_fire_back(p: Position, game: Game, unit: Unit) -> bool:
    """Whether it could still react with an attack in this turn."""
    return Verb.ATTACK not in p[unit.used] and can_fire_back(p, game, unit)


class Danger:
    """Arrays have a row for each enemy. An enemy fires from where it is or, less surely, after a Move."""

    def __init__(self, p: Position, actor: Actor, movers: Sequence[Unit], weights: Weights) -> None:
        game, unit, _ = actor
        self._p, self._game, self._weights = p, game, weights
        enemies = game.enemies_of(p, unit)
        self._paces = np.array([[allowance(p, enemy) * self._can_move_and_fire(enemy)] for enemy in enemies])
        self._turns = np.array([self._turns_before_ours(actor, enemy) for enemy in enemies])
        self._watchers = np.array([p[enemy.on_overwatch] and will_fire_back(p, game, enemy) for enemy in enemies])
        self._watchers &= not actor.provokers
        shots = np.array([[weapon.most_targets if (weapon := weapon_in_hand(p, enemy)) else 1] for enemy in enemies])
        self._further_targets = np.minimum(shots, len(movers)) - 1
        #: Each enemy's chance against the easiest of its other targets.
        self._elsewhere: Array | float = 0.0
        if friends := {friend: at for friend, at in game.friends_of(p, unit).items() if friend not in movers}:
            places = Spots(p, game, unit, list(friends.values()), measured=False)
            _, (exposed, covered) = self._chances(self._threats(p, places), places)
            chances = np.where([p[friend.in_cover] for friend in friends], covered, exposed)
            self._elsewhere = weights["other_targets"] * chances.max(axis=1, keepdims=True) / shots

    def _can_move_and_fire(self, enemy: Unit) -> bool:
        p, weapon = self._p, weapon_in_hand(self._p, enemy)
        if not p[enemy.rank] or not weapon:
            return True
        return p[ap_of(p, self._game, enemy)] >= price_of(p, enemy, Verb.MOVE) + price_of(p, enemy, weapon)

    def _turns_before_ours(self, actor: Actor, enemy: Unit) -> float:
        """How many an enemy can be expected to have before the unit's own next turn."""
        p, game, rank = self._p, self._game, self._p[actor.unit.rank]
        is_acting = bool(actor.provokers) and head_of(p, game, enemy) is head_of(p, game, actor.provokers[0].unit)
        this_round = (is_acting and Verb.ATTACK not in p[enemy.used]) or p[enemy.rank] >= max(1, rank)
        return this_round + self._weights["next_round"] * (not rank and p[game.round] < game.rounds)

    def _threats(self, p: Position, places: Places) -> list[Threat]:
        return [threat_from(p, self._game, enemy, places.unit) for enemy in places.enemies]

    def _chances(self, threats: list[Threat], places: Places) -> tuple[Array, Array]:
        """Of a hit from where each enemy stands, and in its turn. Each is without Take Cover, and then with it."""
        weights, tables, cover = self._weights, [threat.chances for threat in threats], shelter_along(places.back)
        ranges, indirect = np.array([(threat.reach, threat.indirect) for threat in threats]).T[:, :, None]
        closest = np.maximum(places.away - self._paces, np.minimum(ranges, 2 * CONTACT))
        cover_left = np.where(closest < _OUTFLANKED_WITHIN, cover // 2, cover) * (ranges > CONTACT)
        stance = _STANCES if self._game.options.cover_stacks else np.clip(_STANCES - cover, 0, _STANCES)
        standing = looked_up(tables, places.to_be_hit + stance)
        moving = looked_up(tables, for_range(closest) + LEVEL + cover_left + stance) * (self._paces > 0)
        moving *= np.where(
            is_open(places.back) | (indirect > 0), weights["enemies_close"], weights["enemies_come_round"]
        )
        return standing, np.maximum(standing, moving)

    def wounds_at(self, p: Position, places: Places, has_moved: Array) -> Array:
        """Without Take Cover, with it, and lying low. Overwatch catches a mover before it can take cover."""
        weights, threats = self._weights, self._threats(p, places)
        (standing, in_turn), wounds = self._chances(threats, places), np.array([threat.wounds for threat in threats])
        if self._further_targets.any():
            standing, in_turn = (chance + self._further_targets * chance**4 for chance in (standing, in_turn))
        drawn = np.hypot(in_turn, self._elsewhere) - self._elsewhere
        expected = weights["caution"] * ((wounds * self._turns) @ drawn)
        watched = weights["overwatch"] * ((wounds * self._watchers) @ standing)
        exposed, covered = expected + np.where(has_moved, watched[0], watched)
        return np.array([exposed, covered, np.where(has_moved, exposed, expected[0])])

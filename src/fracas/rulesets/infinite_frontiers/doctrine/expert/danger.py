"""The fire that a unit would draw at a place, beyond what its side would take anyway."""

from collections.abc import Sequence

import numpy as np

from fracas.engine import Position
from fracas.engine.weights import Weights
from fracas.rulesets.infinite_frontiers.doctrine.places import Places, Spots, difficulty_at
from fracas.rulesets.infinite_frontiers.doctrine.survey import BLOCKED, Array
from fracas.rulesets.infinite_frontiers.doctrine.threats import can_fire_back, threats_to
from fracas.rulesets.infinite_frontiers.rules.actions import Actor
from fracas.rulesets.infinite_frontiers.rules.difficulty import TAKING_COVER
from fracas.rulesets.infinite_frontiers.rules.game import Game, on_table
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
    """Arrays have a column for each enemy. An enemy fires from where it is or, less surely, after a Move."""

    def __init__(self, p: Position, actor: Actor, movers: Sequence[Unit], weights: Weights) -> None:
        game, unit, _ = actor
        self._p, self._game, self._weights = p, game, weights
        enemies = on_table(p, game.enemies[unit.side])
        self._paces = np.array([allowance(p, enemy) * self._can_move_and_fire(enemy) for enemy in enemies])
        self._turns = np.array([self._turns_before_ours(actor, enemy) for enemy in enemies])
        self._watchers = np.array([p[enemy.on_overwatch] and will_fire_back(p, game, enemy) for enemy in enemies])
        self._watchers &= not actor.provokers
        shots = np.array([weapon.most_targets if (weapon := weapon_in_hand(p, enemy)) else 1 for enemy in enemies])
        self._further_targets = np.minimum(shots, len(movers)) - 1
        self._kept: list[Array] = []
        #: Each enemy's chance against the easiest of its other targets.
        self._elsewhere: Array | float = 0.0
        if friends := [friend for friend in on_table(p, game.sides[unit.side].units) if friend not in movers]:
            _, chances = self._chances(p, Spots(p, game, unit, game.figures(p, friends), measured=False))
            stances = [int(p[friend.in_cover]) for friend in friends]
            self._elsewhere = weights["other_targets"] * chances[stances, np.arange(len(friends))].max(axis=0) / shots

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

    def _read_threats(self, p: Position, places: Places) -> list[Array]:
        """Effects may depend on the place that a position supposes, so only the real one's are kept."""
        if p is not self._p or not self._kept:
            threats = list(map(np.array, zip(*threats_to(p, places), strict=True)))
            if p is not self._p:
                return threats
            self._kept = threats
        return self._kept

    def _chances(self, p: Position, places: Places) -> tuple[Array, Array]:
        """Of a hit from where each enemy stands, and in its turn. Each is without Take Cover, and then with it."""
        weights, (by_enemy, _, ranges, indirect) = self._weights, self._read_threats(p, places)
        columns, has_line, cover = np.arange(len(ranges)), places.seen | indirect, places.back % BLOCKED
        closest = np.maximum(places.away - self._paces, np.minimum(ranges, 2 * CONTACT))
        cover_left = np.where(closest < _OUTFLANKED_WITHIN, cover // 2, cover) * (ranges > CONTACT)
        after_moving = difficulty_at(closest) + cover_left + self._game.environment
        stance = _STANCES if self._game.options.cover_stacks else np.maximum(_STANCES - cover, 0)
        standing = by_enemy[columns, places.limited(places.to_be_hit + stance)] * (has_line & (places.away <= ranges))
        moving = by_enemy[columns, places.limited(after_moving + stance)] * ((closest <= ranges) & (self._paces > 0))
        moving *= np.where(has_line, weights["enemies_close"], weights["enemies_come_round"])
        return standing, np.maximum(standing, moving)

    def wounds_at(self, p: Position, places: Places, has_moved: Array) -> Array:
        """Without Take Cover, and with it. Overwatch catches a mover before it can take cover."""
        weights, (standing, in_turn), wounds = self._weights, self._chances(p, places), self._read_threats(p, places)[1]
        if self._further_targets.any():
            standing, in_turn = (chance + self._further_targets * chance**4 for chance in (standing, in_turn))
        drawn = np.hypot(in_turn, self._elsewhere) - self._elsewhere
        expected: Array = weights["caution"] * (drawn @ (wounds * self._turns))
        if self._watchers.any():
            watched = standing @ (wounds * self._watchers)
            expected += weights["overwatch"] * np.where(has_moved, watched[0], watched)
        return expected

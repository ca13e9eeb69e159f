"""What units, hits, spare AP and places are worth to the expert, in VP."""

from collections.abc import Sequence
from functools import cached_property
from math import ceil
from typing import NamedTuple

import numpy as np

from fracas.engine import Position
from fracas.engine.weights import Weights
from fracas.rulesets.infinite_frontiers.doctrine.evaluation import firepower_in
from fracas.rulesets.infinite_frontiers.doctrine.expert.plan import Plan
from fracas.rulesets.infinite_frontiers.doctrine.places import Places, difficulty_at
from fracas.rulesets.infinite_frontiers.doctrine.shooting import harm_of_a_hit
from fracas.rulesets.infinite_frontiers.doctrine.survey import BLOCKED, Array
from fracas.rulesets.infinite_frontiers.doctrine.threats import can_fire_back, chances_to_hit, threats_to
from fracas.rulesets.infinite_frontiers.rules.actions import Actor
from fracas.rulesets.infinite_frontiers.rules.damage import damage_to_defeat
from fracas.rulesets.infinite_frontiers.rules.difficulty import REACH, TAKING_COVER
from fracas.rulesets.infinite_frontiers.rules.game import on_table
from fracas.rulesets.infinite_frontiers.rules.measures import CONTACT, SLACK, within
from fracas.rulesets.infinite_frontiers.rules.movement import allowance
from fracas.rulesets.infinite_frontiers.rules.orders import Verb
from fracas.rulesets.infinite_frontiers.rules.prices import price_of
from fracas.rulesets.infinite_frontiers.rules.squads import followers
from fracas.rulesets.infinite_frontiers.rules.state import Readings, Unit, Weapon, is_able, weapon_in_hand
from fracas.rulesets.infinite_frontiers.rules.terms import ObjectiveKind, Overwatch

_ROUNDS_THAT_COUNT = 4
# An enemy who can come this near can also get round most of the cover.
_OUTFLANKED_WITHIN = 3
# A Broken unit is likely to flee, and yield its VP anyway.
_BROKEN = 0.3
# The worth of a shot that is too poor to stop for.
_POOR_SHOT = 0.05
_STANCES = np.array([0, TAKING_COVER])[:, None, None]


class Standing(NamedTuple):
    """For each place."""

    #: What it is worth to stand there, before any AP are spent.
    worth: Array
    #: What Take Cover would add. It is 0 where that cannot be done.
    cover: Array
    #: Its best shot with each weapon.
    fire: dict[Weapon, Array]
    #: Its best shot with the weapon in hand, which is the one that it reacts with.
    fire_in_hand: Array


class Valuation:
    """For one decision. The movers are the actor and those who would come along."""

    def __init__(self, p: Position, actor: Actor, movers: Sequence[Unit], weights: Weights) -> None:
        self.p, self.actor, self.movers, self.weights = p, actor, movers, weights
        self.game = game = actor.game
        self.later_rounds = min(_ROUNDS_THAT_COUNT, game.rounds - p[game.round])
        self._units_left = {name: len(on_table(p, side.units)) for name, side in game.sides.items()}
        self._turns_to_come = sum(bool(p[unit.rank]) and not p[unit.leader] for unit in game.enemies[actor.unit.side])
        self._unit_worths: dict[Unit, float] = {}
        self._hit_worths: dict[tuple[Unit, float], float] = {}

    @cached_property
    def _plan(self) -> Plan:
        return Plan(self.p, self.game, self.movers, self.weights)

    def unit_worth(self, unit: Unit) -> float:
        """What its side would lose with it: its VP, its fire to come, its squad, and what it holds or carries."""
        if (known := self._unit_worths.get(unit)) is not None:
            return known
        p, game, weights = self.p, self.game, self.weights
        turns = self.later_rounds + bool(p[unit.rank])
        worth = unit.vp + turns * (weights["body"] + weights["firepower"] * firepower_in(game)[unit])
        worth += weights["leader"] * self.later_rounds * len(followers(p, game, unit))
        for goal in game.objectives.values():
            if goal.kind is ObjectiveKind.HOLD:
                worth += weights["holder"] * goal.vp * within(goal.radius, game.figure(p, unit), game.marker(p, goal))
            elif p[goal.carrier] == unit.name:
                worth += weights["carrier"] * goal.vp
        if not is_able(p, unit):
            worth = unit.vp * (_BROKEN if turns else 1)
        self._unit_worths[unit] = worth = worth + weights["last_unit"] / self._units_left[unit.side] ** 2
        return worth

    def hit_worth(self, p: Position, shooter: Unit, weapon: Weapon, target: Unit, readings: Readings = ()) -> float:
        """A share of the target's worth that is largest for the last blow, and less if the target will fire back."""
        if (harm := harm_of_a_hit(p, shooter, weapon, target, readings)) <= 0:
            return 0
        if (known := self._hit_worths.get((target, harm))) is not None:
            return known
        weights, needed = self.weights, damage_to_defeat(p[target.attributes], target.options)
        share = (min(1.0, harm / needed) + 1 / ceil(needed / harm)) / 2
        wounding = weights["wounding"] if self.later_rounds else weights["wounding_at_the_last"]
        worth = self.unit_worth(target) * share * (wounding + (1 - wounding) * share)
        if share < 1 and not self.actor.provokers and can_fire_back(p, self.game, target):
            worth /= 1 + weights["shyness"]
        self._hit_worths[target, harm] = worth
        return worth

    def reserve(self, spare: Array, fire: Array, *, watching: bool | Array) -> Array:
        """What AP are worth that are kept for reactions, on Overwatch or not."""
        weights, rule = self.weights, self.game.options.overwatch
        price = self._price_of_a_reaction * np.where(watching & (rule is Overwatch.DISCOUNT), 1, 2)
        unwatched = 0 if rule is Overwatch.REQUIRED else weights["unwatched"]
        reactions = np.minimum(spare // price, self._turns_to_come) * np.where(watching, 1, unwatched)
        worth: Array = reactions * (weights["reaction"] + weights["return_fire"] * fire) + weights["ap"] * spare
        return worth

    @cached_property
    def _price_of_a_reaction(self) -> int:
        unit = self.actor.unit
        return max(1, price_of(self.p, unit, weapon_in_hand(self.p, unit) or Verb.MOVE))

    def standing(self, p: Position, places: Places, has_moved: Array, can_interact: Array) -> Standing:
        """The position is the one in which effects are read: it may suppose that the unit has moved."""
        unit, weights, nothing = self.actor.unit, self.weights, np.zeros(len(places.posts))
        needed = places.limited(places.to_hit + [TAKING_COVER * p[enemy.in_cover] for enemy in places.enemies])
        nearest = places.away.min()

        def fire_of(shooter: Unit, weapon: Weapon | None) -> Array:
            if not weapon or nearest > REACH[weapon.range] + SLACK:
                return nothing
            worths = [self.hit_worth(p, shooter, weapon, enemy) for enemy in places.enemies]
            best: Array = (chances_to_hit(p, places, shooter, weapon, needed) * worths).max(axis=1)
            return best

        fire = {weapon: fire_of(unit, weapon) for weapon in unit.weapons.values()}
        best = np.max([nothing, *fire.values()], axis=0)
        theirs = sum((fire_of(other, weapon_in_hand(p, other)) for other in self.movers[1:]), nothing)
        has_later = bool(self.later_rounds or p[unit.rank])
        worth = weights["followers_fire"] * theirs + has_later * weights["later_fire"] * (best + theirs)
        worth += self._plan.worth(places, can_interact)
        if (
            has_later
            and unit.weapons
            and not any(p[goal.carrier] == unit.name for goal in self.game.objectives.values())
        ):
            worth -= weights["eagerness"] * len(self.movers) * places.march_to_enemy() * (best < _POOR_SHOT)
        exposed, covered = self._dangers(p, places, has_moved)
        in_hand = weapon_in_hand(p, unit)
        cover = (exposed - covered) * places.touches_terrain
        return Standing(worth - exposed, cover, fire, fire[in_hand] if in_hand else nothing)

    def _dangers(self, p: Position, places: Places, has_moved: Array) -> Array:
        """What it stands to lose at each place, without Take Cover and with it.

        An enemy fires from where it is or, with less chance, from where a Move would bring it.
        """
        unit, weights, enemies, options = self.actor.unit, self.weights, places.enemies, self.game.options
        by_enemy, wounds, ranges, indirect = map(np.array, zip(*threats_to(p, places), strict=True))
        columns, has_line, cover = np.arange(len(enemies)), places.seen | indirect, places.back % BLOCKED
        closest = np.maximum(places.away - [allowance(p, enemy) for enemy in enemies], np.minimum(ranges, 2 * CONTACT))
        cover_left = np.where(closest < _OUTFLANKED_WITHIN, cover // 2, cover) * (ranges > CONTACT)
        after_moving = difficulty_at(closest) + cover_left + self.game.environment
        stance = _STANCES if options.cover_stacks else np.maximum(_STANCES - cover, 0)
        standing = by_enemy[columns, places.limited(places.to_be_hit + stance)] * (has_line & (places.away <= ranges))
        moving = by_enemy[columns, places.limited(after_moving + stance)] * (closest <= ranges)
        moving *= np.where(has_line, weights["enemies_close"], weights["enemies_come_round"])
        next_round = weights["next_round"] * bool(self.later_rounds)
        feared = np.maximum(standing, moving) * (wounds * [1 if p[enemy.rank] else next_round for enemy in enemies])
        expected = weights["worst_enemy"] * feared.max(axis=-1) + weights["every_enemy"] * feared.sum(axis=-1)
        if not self.actor.provokers:
            watchers = [p[enemy.on_overwatch] and can_fire_back(p, self.game, enemy) for enemy in enemies]
            expected += weights["overwatch"] * has_moved * (standing[0] @ (wounds * watchers))
        at_stake = self.unit_worth(unit) * (1 + weights["squads_risk"] * (len(self.movers) - 1))
        dangers: Array = at_stake * np.tanh(expected / max(1, damage_to_defeat(p[unit.attributes], options)))
        return dangers

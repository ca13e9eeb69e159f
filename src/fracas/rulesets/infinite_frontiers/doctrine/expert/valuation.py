"""What units, hits, spare AP and places are worth to the expert, in VP."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from math import ceil, exp, tanh
from typing import NamedTuple

import numpy as np

from fracas.engine import Position
from fracas.engine.weights import Weights
from fracas.rulesets.infinite_frontiers.doctrine.evaluation import firepower_in
from fracas.rulesets.infinite_frontiers.doctrine.expert.danger import Danger, will_fire_back
from fracas.rulesets.infinite_frontiers.doctrine.expert.plan import Plan
from fracas.rulesets.infinite_frontiers.doctrine.lines import (
    LEVEL,
    Array,
    difficulty_along,
    for_range,
    is_open,
    looked_up,
    made_harder,
    shelter_along,
)
from fracas.rulesets.infinite_frontiers.doctrine.places import Places
from fracas.rulesets.infinite_frontiers.doctrine.shooting import harm_of_a_hit
from fracas.rulesets.infinite_frontiers.doctrine.threats import threats_of
from fracas.rulesets.infinite_frontiers.rules.actions import Actor
from fracas.rulesets.infinite_frontiers.rules.attack import attack_pool
from fracas.rulesets.infinite_frontiers.rules.damage import damage_to_defeat
from fracas.rulesets.infinite_frontiers.rules.difficulty import REACH
from fracas.rulesets.infinite_frontiers.rules.game import on_table
from fracas.rulesets.infinite_frontiers.rules.measures import CONTACT, SLACK, within
from fracas.rulesets.infinite_frontiers.rules.orders import Verb
from fracas.rulesets.infinite_frontiers.rules.prices import price_of
from fracas.rulesets.infinite_frontiers.rules.squads import followers, head_of, members
from fracas.rulesets.infinite_frontiers.rules.state import Readings, Unit, Weapon, is_able, weapon_in_hand
from fracas.rulesets.infinite_frontiers.rules.terms import Overwatch

_ROUNDS_THAT_COUNT, _TARGETS_THAT_COUNT = 4, 3
# A Broken unit is likely to flee, and yield its VP anyway.
_BROKEN = 0.3
# The worth of a shot that is too poor to stop for.
_POOR_SHOT = 0.05
_OUT_OF_HARMS_WAY = 36


class Standing(NamedTuple):
    """For each place."""

    #: What it is worth to stand there, before any AP are spent, and apart from the mission.
    worth: Array
    #: What Take Cover would add. It is 0 where that cannot be done.
    cover: Array
    #: What it would add to do nothing at all, and so draw no fire from Overwatch.
    lying_low: Array
    #: Its best shot with each weapon.
    fire: dict[Weapon, Array]
    #: The enemy turns in which it may get to fire from Overwatch, and the worth of such a shot.
    openings: Array
    reaction_fire: Array


class Valuation:
    """For one decision. The movers are the actor and those who would come along."""

    def __init__(self, p: Position, actor: Actor, movers: Sequence[Unit], weights: Weights) -> None:
        self.p, self.actor, self.movers, self.weights = p, actor, movers, weights
        self.game = game = actor.game
        self.later_rounds = min(_ROUNDS_THAT_COUNT, game.rounds - p[game.round])
        self._units_left = {name: len(on_table(p, side.units)) for name, side in game.sides.items()}
        self._carried = Counter[str | None]()
        for goal in game.objectives.values():
            self._carried[p[goal.carrier]] += goal.vp
        self._unit_worths: dict[Unit, float] = {}
        self._hit_worths: dict[tuple[Unit, float], float] = {}

    @cached_property
    def plan(self) -> Plan:
        return Plan(self.p, self.game, self.movers, self.weights)

    @cached_property
    def _danger(self) -> Danger:
        return Danger(self.p, self.actor, self.movers, self.weights)

    @cached_property
    def _prudence(self) -> float:
        """More than 1 for a side that leads on VP, and less for one that trails."""
        p, game = self.p, self.game
        scores = {
            name: p[side.vp] + sum(self._carried[unit.name] for unit in side.units) for name, side in game.sides.items()
        }
        lead = scores.pop(self.actor.unit.side) - max(scores.values())
        return exp(self.weights["guarding_a_lead"] * tanh(lead / (1 + self.later_rounds)))

    def unit_worth(self, unit: Unit) -> float:
        """What its side would lose with it: its VP, its fire to come, its squad, and what it holds or carries."""
        if (known := self._unit_worths.get(unit)) is not None:
            return known
        p, game, weights = self.p, self.game, self.weights
        turns = self.later_rounds + bool(p[unit.rank])
        worth = unit.vp + turns * (weights["body"] + weights["firepower"] * firepower_in(game)[unit])
        worth += weights["leader"] * self.later_rounds * len(followers(p, game, unit))
        for goal in game.objectives.values():
            if goal.is_held:
                worth += weights["holder"] * goal.vp * within(goal.radius, game.figure(p, unit), game.marker(p, goal))
        worth += weights["carrier"] * self._carried[unit.name]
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
        share *= wounding + (1 - wounding) * share
        if is_able(p, target) and (self.later_rounds or p[target.rank]):
            share += weights["panic"] * (1 - share) * _chance_of_breaking(p, target, harm)
        worth = self.unit_worth(target) * share
        if share < 1 and not self.actor.provokers and will_fire_back(p, self.game, target):
            worth /= 1 + weights["shyness"]
        self._hit_worths[target, harm] = worth
        return worth

    def reserve(self, spare: Array, standing: Standing, *, watching: bool | Array) -> Array:
        """What AP are worth that are kept for reactions, on Overwatch or not."""
        weights, rule = self.weights, self.game.options.overwatch
        shots = np.maximum(spare, 0) // (self._price_of_a_reaction * (2 - (watching & (rule is Overwatch.DISCOUNT))))
        unwatched = 0 if rule is Overwatch.REQUIRED else weights["unwatched"]
        openings = standing.openings * np.where(watching, 1, unwatched)
        taken = shots * np.tanh(openings / (shots + SLACK))
        trust = weights["holding_fire" if self.actor.provokers else "return_fire"]
        worth: Array = trust * taken * standing.reaction_fire + weights["ap"] * spare
        return worth

    @cached_property
    def _price_of_a_reaction(self) -> int:
        unit = self.actor.unit
        return max(1, price_of(self.p, unit, weapon_in_hand(self.p, unit) or Verb.MOVE))

    def standing(self, p: Position, places: Places, has_moved: Array) -> Standing:
        """The position is the one in which effects are read: it may suppose that the unit has moved."""
        unit, weights, nothing = self.actor.unit, self.weights, np.zeros(len(places.posts))
        nearest = places.away.min()

        alike: dict[object, Array] = {}

        def fire_of(shooter: Unit, weapon: Weapon | None) -> Array:
            if not weapon or nearest > REACH[weapon.range] + SLACK:
                return nothing
            key = weapon, shooter if shooter.has_effects else attack_pool(p, shooter, weapon).total
            if key not in alike:
                alike[key] = self._volleys(p, places, shooter, weapon)
            return alike[key]

        fire = {weapon: fire_of(unit, weapon) for weapon in unit.weapons.values()}
        best = np.max([nothing, *fire.values()], axis=0)
        theirs = sum((fire_of(other, weapon_in_hand(p, other)) for other in self.movers[1:]), nothing)
        has_later = bool(self.later_rounds or p[unit.rank])
        worth = weights["followers_fire"] * theirs
        if has_later and (carried := self._carried[unit.name]):
            worth += weights["flight"] * carried * np.minimum(places.away.min(axis=0) / _OUT_OF_HARMS_WAY, 1)
        elif has_later and unit.weapons:
            march, longest = places.march_to_enemy(), max(REACH[weapon.range] for weapon in unit.weapons.values())
            idleness = weights["eagerness"] * march * (best < _POOR_SHOT)
            idleness += weights["closing"] * np.maximum(march - longest, 0)
            worth -= idleness * len(self.movers) / self._prudence
        at_stake = sum(map(self.unit_worth, self.movers)) * self._prudence
        if self.movers[1:]:
            at_stake += weights["leaders_risk"] * self.unit_worth(unit)
        to_defeat = max(1, sum(damage_to_defeat(p[mover.attributes], unit.options) for mover in self.movers))
        exposed, covered, low = at_stake * np.tanh(self._danger.wounds_at(p, places, has_moved) / to_defeat)
        cover = (exposed - covered) * places.touch_terrain()
        return Standing(worth - exposed, cover, exposed - low, fire, *self._chances_to_react(p, places, unit))

    def _volleys(self, p: Position, places: Places, shooter: Unit, weapon: Weapon) -> Array:
        """The best target from each place, then the best for the successes that may be left over, and so on."""
        game, lines, columns = self.game, places.to_hit, np.arange(len(places.posts))
        tables, total = [threat.chances for threat in threats_of(p, places, shooter, weapon)], np.zeros(len(columns))
        worths = np.tile([[float(self.hit_worth(p, shooter, weapon, enemy))] for enemy in places.enemies], len(columns))
        for _ in range(min(weapon.most_targets, len(places.enemies), _TARGETS_THAT_COUNT)):
            shots = looked_up(tables, lines) * worths
            best = shots.argmax(axis=0), columns
            total += shots[best]
            spent = np.maximum(difficulty_along(lines[best]) + game.environment, game.options.min_difficulty)
            worths[best], lines = 0, made_harder(places.to_hit, spent)
        return total

    def _chances_to_react(self, p: Position, places: Places, unit: Unit) -> tuple[Array, Array]:
        """The enemy turns to come in which it may get a shot from each place, and what such a shot is worth."""
        weapon, enemies = weapon_in_hand(p, unit), places.enemies
        turns = [bool(p[enemy.rank]) / len(members(p, self.game, head_of(p, self.game, enemy))) for enemy in enemies]
        if not weapon or not any(turns) or unit.effects.forbidden_by(p, "react"):
            return np.zeros(len(places.posts)), np.zeros(len(places.posts))
        nearer = np.maximum(places.away - self.weights["enemies_advance"], 2 * CONTACT)
        in_view = np.where(is_open(places.out) | weapon.indirect, 1, self.weights["enemies_appear"])
        openings = in_view * np.array(turns)[:, None] * (nearer <= REACH[weapon.range])
        tables = [threat.chances for threat in threats_of(p, places, unit, weapon)]
        chances = looked_up(tables, for_range(nearer) + LEVEL + shelter_along(places.out))
        worths = chances * [[self.hit_worth(p, unit, weapon, each)] for each in enemies]
        return openings.sum(axis=0), (openings * worths).sum(axis=0) / (openings.sum(axis=0) + SLACK)


def _chance_of_breaking(p: Position, unit: Unit, harm: float) -> float:
    """Roughly, if it takes this much more in this turn, on Mind first and then on Spirit."""
    shock, (mind, _, spirit) = p[unit.shock], p[unit.attributes]
    if shock.checked or 2 * (shock.lost + harm) < unit.full.hp:
        return 0
    return 0.6 * float(0.6 ** (min(spirit, max(0, mind + spirit - harm)) + unit.talent("willpower")))

"""Where to move."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from fracas.engine import Position
from fracas.rulesets.infinite_frontiers.doctrine.appraisal import Appraisal
from fracas.rulesets.infinite_frontiers.doctrine.goals import goal_for
from fracas.rulesets.infinite_frontiers.doctrine.lines import Array
from fracas.rulesets.infinite_frontiers.doctrine.shooting import (
    DRAWING_DISCOUNT,
    best_fire,
    harm_of,
    price_of_firing,
    ready_weapons,
)
from fracas.rulesets.infinite_frontiers.rules.actions import Actor, attempt
from fracas.rulesets.infinite_frontiers.rules.formation import is_formed_at, places_in_formation
from fracas.rulesets.infinite_frontiers.rules.game import Game
from fracas.rulesets.infinite_frontiers.rules.measures import distance, within
from fracas.rulesets.infinite_frontiers.rules.mission import is_there_for_the_taking
from fracas.rulesets.infinite_frontiers.rules.movement import Stride, allowance, terrain_entered
from fracas.rulesets.infinite_frontiers.rules.orders import Order, Verb, going
from fracas.rulesets.infinite_frontiers.rules.prices import price_of
from fracas.rulesets.infinite_frontiers.rules.squads import head_of, members
from fracas.rulesets.infinite_frontiers.rules.state import Unit, weapon_in_hand
from fracas.rulesets.infinite_frontiers.rules.terms import Band, ObjectiveKind

# The weights, in hit points: of a shot that must wait for a later turn, of damage feared, of an AP, of an inch closed.
_LATER_FIRE = 0.4
_CAUTION = 0.6
_CARRIERS_CAUTION = 2.0
_AP_WORTH = 0.15
_EAGERNESS = 0.2
_PLACES_TRIED = 4


class Prospect(NamedTuple):
    """A move, with what the survey expects of it."""

    order: Order
    #: How much better it is than staying.
    gain: float
    #: The part of that which is the unit's own attack from there, beyond what it could do where it is.
    by_fire: float


class Move(NamedTuple):
    order: Order
    price: int
    #: The worth of the attack that the unit can make from there in this turn.
    fire: float
    #: What the terrain on the way will do to it.
    harm: float


def best_move(p: Position, actor: Actor, fire_here: float) -> Move | None:
    """The best of the few places that the survey likes most, once they have been measured. None is to stay."""
    if not actor.may(p, Verb.MOVE):
        return None
    if p[actor.unit.leader]:
        return next(filter(None, (_measured(p, actor, order) for order in _followers_moves(p, actor, fire_here))), None)
    best, most = None, 0.0
    for order, gain, by_fire in islice(_prospects(p, actor, fire_here), _PLACES_TRIED):
        if gain <= most:
            break
        if move := _measured(p, actor, order):
            # The survey's places are near the real ones, but a shot can hang on a hair.
            gain += min(0.0, max(0.0, move.fire - fire_here) - by_fire) - _CAUTION * move.harm
            best, most = (move, gain) if gain > most else (best, most)
    return best


def promising_moves(p: Position, actor: Actor) -> list[Order]:
    """A few good moves, for a menu."""
    if p[actor.unit.leader] and not actor.provokers:
        return list(islice(_followers_moves(p, actor, 0), _PLACES_TRIED))
    return [prospect.order for prospect in islice(_prospects(p, actor, 0), _PLACES_TRIED)]


def _measured(p: Position, actor: Actor, order: Order) -> Move | None:
    action = attempt(p, actor, order)
    if not action or not action.stride:
        return None
    there = actor.game.figure_at(action.stride.path[-1], actor.unit)
    fire = best_fire(p, actor, actor.ap(p) - action.price, there).worth
    return Move(order, action.price, fire, harm_on_the_way(p, actor.game, action.stride))


def harm_on_the_way(p: Position, game: Game, move: Stride) -> float:
    unit = move.unit
    crossed = terrain_entered(game, move) if unit.has_effects else ()
    triggers = (trigger for terrain in crossed for trigger in unit.effects.triggers(p, "enter", using=terrain))
    return sum(harm_of(p, trigger, unit) for trigger in triggers if trigger.inflicts)


def _prospects(p: Position, actor: Actor, fire_here: float) -> Iterator[Prospect]:
    """Moves, best first. A squad goes at the pace of its slowest, and counts the fire of all."""
    game, unit, _ = actor
    squad, move_ap = [member for member in members(p, game, unit) if allowance(p, member)], price_of(p, unit, Verb.MOVE)
    if unit not in squad:
        return
    pace = min(allowance(p, member) for member in squad)
    can_sprint = actor.can_sprint(p)
    appraisal = Appraisal(p, game, unit, min(allowance(p, member, can_sprint) for member in squad))
    places = appraisal.places
    is_far = places.cost > pace
    price = move_ap + is_far * price_of(p, unit, Verb.SPRINT)
    price[0] = 0
    ap_left = actor.ap(p) - price
    own_fire, any_fire = _own_fire(p, unit, appraisal, ap_left, fire_here)
    is_carrying = any(p[objective.carrier] == unit.name for objective in game.objectives.values())
    worth = own_fire + _LATER_FIRE * any_fire - _AP_WORTH * price
    for follower in squad[1:]:
        if (weapon := weapon_in_hand(p, follower)) and (fire := appraisal.fire(follower, weapon)) is not None:
            worth += fire
    worth -= appraisal.danger() * (_CARRIERS_CAUTION if is_carrying else _CAUTION)
    if goal := goal_for(p, game, unit):
        can_score = goal.objective.kind is ObjectiveKind.HOLD or ap_left >= price_of(p, unit, Verb.INTERACT)
        worth += appraisal.progress(goal, pace, can_score)
    if unit.weapons and not is_carrying:
        worth -= _EAGERNESS * (0.25 if goal else 1) * places.march_to_enemy() * (any_fire < 1)
    for place in (-worth).argsort(kind="stable").tolist():
        if place and (order := places.order_for(place, Verb.SPRINT if is_far[place] else Verb.MOVE)):
            yield Prospect(order, worth.item(place) - worth.item(0), max(0.0, own_fire.item(place) - fire_here))


def _own_fire(p: Position, unit: Unit, appraisal: Appraisal, ap_left: Array, fire_here: float) -> tuple[Array, Array]:
    """For each place: the worth of its attack in this turn, before or after the move, and of its best weapon there."""
    now, ever, ready = np.zeros(len(ap_left)), np.zeros(len(ap_left)), ready_weapons(p, unit)
    for weapon in unit.weapons.values():
        fire, is_in_hand = appraisal.fire(unit, weapon), weapon.name == p[unit.in_hand]
        if fire is None:
            continue
        fire = fire if is_in_hand else fire * DRAWING_DISCOUNT
        ever = np.maximum(ever, fire)
        if weapon in ready:
            fire = np.maximum(fire, fire_here) if is_in_hand else fire
            now = np.maximum(now, fire * (ap_left >= price_of_firing(p, unit, weapon)))
    now[0] = fire_here
    return now, ever


def charge(p: Position, actor: Actor) -> Order | None:
    """For a follower with a blade in hand: the move that brings it to blows in this turn, if there is one."""
    game, unit, _ = actor
    weapon, here = weapon_in_hand(p, unit), game.figure(p, unit)
    if not weapon or weapon.range is not Band.MELEE:
        return None
    if actor.ap(p) < price_of(p, unit, Verb.MOVE) + price_of(p, unit, weapon):
        return None
    nearest, there = min(actor.opponents(p).items(), key=lambda enemy: distance(here, enemy[1]))
    return Order(Verb.MOVE, (nearest.name,)) if within(allowance(p, unit), here, there) else None


def _followers_moves(p: Position, actor: Actor, fire_here: float) -> Iterator[Order]:
    """A follower with its own Move fetches what is near, charges, closes up, or shifts within the squad for a shot."""
    game, unit, _ = actor
    leader, here, pace = head_of(p, game, unit), game.figure(p, unit), allowance(p, unit)
    if actor.ap(p) >= price_of(p, unit, Verb.MOVE) + price_of(p, unit, Verb.INTERACT):
        for name, objective in game.objectives.items():
            if is_there_for_the_taking(p, objective) and within(pace, here, game.marker(p, objective)):
                yield Order(Verb.MOVE, (name,))
    if not fire_here and (order := charge(p, actor)):
        yield order
    places = islice(places_in_formation(p, game, leader, unit, p[unit.at], pace), _PLACES_TRIED)
    if not is_formed_at(p, game, leader, unit, p[unit.at]):
        yield from map(going, places)
        yield Order(Verb.SPRINT, (leader.name,))
    elif not fire_here and Verb.ATTACK not in p[unit.used]:
        ap_left = actor.ap(p) - price_of(p, unit, Verb.MOVE)
        yield from (going(at) for at in places if best_fire(p, actor, ap_left, game.figure_at(at, unit)).worth)

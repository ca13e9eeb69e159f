"""Where to move."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from fracas.engine import Position
from fracas.rulesets.infinite_frontiers.doctrine.appraisal import CAUTION, Appraisal
from fracas.rulesets.infinite_frontiers.doctrine.shooting import best_fire, harm_of
from fracas.rulesets.infinite_frontiers.rules.actions import Actor, attempt
from fracas.rulesets.infinite_frontiers.rules.formation import is_formed_at, places_in_formation
from fracas.rulesets.infinite_frontiers.rules.game import Game
from fracas.rulesets.infinite_frontiers.rules.measures import distance, within
from fracas.rulesets.infinite_frontiers.rules.mission import open_objectives
from fracas.rulesets.infinite_frontiers.rules.movement import Stride, allowance, terrain_entered
from fracas.rulesets.infinite_frontiers.rules.orders import Order, Verb, going
from fracas.rulesets.infinite_frontiers.rules.prices import price_of
from fracas.rulesets.infinite_frontiers.rules.squads import head_of
from fracas.rulesets.infinite_frontiers.rules.state import weapon_in_hand
from fracas.rulesets.infinite_frontiers.rules.terms import Band

_PLACES_TRIED = 4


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
    if not allowance(p, actor.unit):
        return None
    appraisal, best, most, tries = Appraisal(p, actor, fire_here), None, 0.0, _PLACES_TRIED
    for place, gain in appraisal.ranking():
        if gain <= most or not tries:
            break
        if not (order := appraisal.places.order_for(place)):
            continue
        tries -= 1
        if move := _measured(p, actor, order):
            # The survey's places are near the real ones, but a shot can hang on a hair.
            gain += min(0.0, max(0.0, move.fire - fire_here) - appraisal.gain_in_fire(place)) - CAUTION * move.harm
            best, most = (move, gain) if gain > most else (best, most)
    return best


def promising_moves(p: Position, actor: Actor) -> list[Order]:
    """A few good moves, for a menu."""
    if p[actor.unit.leader] and not actor.provokers:
        return list(islice(_followers_moves(p, actor, 0), _PLACES_TRIED))
    if not allowance(p, actor.unit):
        return []
    appraisal = Appraisal(p, actor, 0)
    orders = (appraisal.places.order_for(place) for place, _ in appraisal.ranking())
    return list(islice(filter(None, orders), _PLACES_TRIED))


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
        for objective, marker in open_objectives(p, game).items():
            if not objective.is_held and within(pace, here, marker):
                yield Order(Verb.MOVE, (objective.name,))
    if not fire_here and (order := charge(p, actor)):
        yield order
    places = islice(places_in_formation(p, game, leader, unit, p[unit.at], pace), _PLACES_TRIED)
    if not is_formed_at(p, game, leader, unit, p[unit.at]):
        yield from map(going, places)
        yield Order(Verb.SPRINT, (leader.name,))
    elif not fire_here and Verb.ATTACK not in p[unit.used]:
        ap_left = actor.ap(p) - price_of(p, unit, Verb.MOVE)
        yield from (going(at) for at in places if best_fire(p, actor, ap_left, game.figure_at(at, unit)).worth)

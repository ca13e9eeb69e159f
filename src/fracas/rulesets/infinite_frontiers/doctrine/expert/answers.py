"""The expert's answer to each decision of a game on a table."""

from functools import partial

from fracas.engine import Doctrine, Position
from fracas.engine.weights import Weights
from fracas.rulesets.infinite_frontiers.doctrine.evaluation import FITTED, firepower
from fracas.rulesets.infinite_frontiers.doctrine.expert.moves import Search
from fracas.rulesets.infinite_frontiers.doctrine.expert.valuation import Valuation
from fracas.rulesets.infinite_frontiers.doctrine.spending import (
    COVER,
    OVERWATCH,
    grab,
    longer_weapon,
    owed_to_followers,
)
from fracas.rulesets.infinite_frontiers.doctrine.standard import standard
from fracas.rulesets.infinite_frontiers.rules.actions import Actor
from fracas.rulesets.infinite_frontiers.rules.choosing import React, TakeAction
from fracas.rulesets.infinite_frontiers.rules.damage import USUAL_SOAK, SpreadDamage
from fracas.rulesets.infinite_frontiers.rules.following import FallIn, Follow, Following
from fracas.rulesets.infinite_frontiers.rules.initiative import AssignDie
from fracas.rulesets.infinite_frontiers.rules.measures import distance
from fracas.rulesets.infinite_frontiers.rules.movement import allowance
from fracas.rulesets.infinite_frontiers.rules.orders import PASS, Order, Verb
from fracas.rulesets.infinite_frontiers.rules.prices import cheapest_price, price_of
from fracas.rulesets.infinite_frontiers.rules.squads import followers
from fracas.rulesets.infinite_frontiers.rules.state import Attributes, Unit, weapon_in_hand
from fracas.rulesets.infinite_frontiers.rules.terms import Overwatch


def expert_with(weights: Weights) -> Doctrine:
    weights = {name: max(0.0, weight) for name, weight in weights.items()}
    doctrine = Doctrine(like=standard)
    doctrine.answers(TakeAction)(partial(_next_order, weights))
    doctrine.answers(React)(partial(_reaction, weights))
    doctrine.answers(FallIn)(partial(_place_in_the_squad, weights))
    doctrine.answers(Follow)(_way_of_following)
    doctrine.answers(AssignDie)(_taker)
    doctrine.answers(SpreadDamage)(_spread)
    return doctrine


def _next_order(weights: Weights, p: Position, asked: TakeAction) -> Order:
    """Where it means to stay, it takes cover before it fires, so that return fire finds it there."""
    game, unit, _ = actor = asked.actor
    if order := grab(p, actor):
        return order
    spare = actor.ap(p) - owed_to_followers(p, actor)
    if Verb.OVERWATCH in p[unit.used]:
        return PASS
    valuation = Valuation(
        p, actor, [unit, *(other for other in followers(p, game, unit) if allowance(p, other))], weights
    )
    choice = Search(valuation, max(spare, min(1, actor.ap(p)))).best(may_move=not p[unit.in_cover])
    if choice.move.stride:
        return choice.volley.first_step(p, unit) if choice.volley.worth and choice.fires_first else choice.move.order
    if choice.takes_cover:
        return COVER
    return choice.volley.first_step(p, unit) if choice.volley.worth else _with_spare_ap(p, actor, spare)


def _with_spare_ap(p: Position, actor: Actor, spare: int) -> Order:
    """A weapon that reaches, and then Overwatch if that leaves enough for a shot or a Move."""
    game, unit, _ = actor
    here, enemies = game.figure(p, unit), actor.opponents(p)
    if order := longer_weapon(p, actor, min(distance(here, enemy) for enemy in game.figures(p, enemies)), spare):
        return order
    to_react = min(price_of(p, unit, Verb.MOVE), price_of(p, unit, weapon_in_hand(p, unit) or Verb.MOVE))
    to_react *= 1 if game.options.overwatch is Overwatch.DISCOUNT else 2
    is_of_use = any(p[enemy.rank] for enemy in enemies) and not unit.effects.forbidden_by(p, "react")
    can_pay = spare >= price_of(p, unit, Verb.OVERWATCH) + to_react and actor.may(p, Verb.OVERWATCH)
    return OVERWATCH if is_of_use and can_pay else PASS


def _reaction(weights: Weights, p: Position, asked: React) -> Order:
    """It fires, takes cover or moves, but keeps the AP for a Move and an attack in a turn that is still to come."""
    actor, unit = asked.actor, asked.actor.unit
    if order := grab(p, actor):
        return order
    weapon = weapon_in_hand(p, unit)
    kept = bool(p[unit.rank]) * (price_of(p, unit, Verb.MOVE) + (price_of(p, unit, weapon) if weapon else 0))
    if (spare := actor.ap(p) - kept) < cheapest_price(p, unit) * actor.markup(p):
        return PASS
    choice = Search(Valuation(p, actor, [unit], weights), spare).best()
    return choice.volley.order if choice.volley.worth else COVER if choice.takes_cover else choice.move.order


def _way_of_following(p: Position, asked: Follow) -> Following:
    """Only in a squad that the built-in player leads does a follower pick its own place."""
    return Following.IN_STEP if asked.leader.plans else Following.ELSEWHERE


def _place_in_the_squad(weights: Weights, p: Position, asked: FallIn) -> Order:
    """It stays behind, and keeps its own Move, where that does more than any place in formation."""
    actor = Actor(asked.game, asked.unit)
    if asked.unit.plans or asked.led.unit.plans:
        return standard.answer(p, asked)
    valuation = Valuation(p, actor, [asked.unit], weights)
    following = Search(valuation, actor.ap(p), may_fire_first=False).best_in_following(asked)
    if not following:
        return standard.answer(p, asked)
    return following.move.order if following.worth >= Search(valuation, actor.ap(p)).best().worth else PASS


def _taker(p: Position, asked: AssignDie) -> Unit:
    """The best die goes to the largest squad, and then to the unit that can do most with it."""
    return max(asked.waiting, key=lambda unit: (len(unit.squad), firepower(unit)))


def _spread(p: Position, asked: SpreadDamage) -> Attributes:
    """The attribute that it aims with is the last to go."""
    weapons = list(asked.unit.weapons.values())
    return asked.soaked(sorted(USUAL_SOAK, key=lambda soak: bool(weapons) and soak.value == weapons[0].attribute.value))


expert = expert_with(FITTED.play)

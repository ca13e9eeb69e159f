"""The expert's answer to each decision of a game on a table."""

from dataclasses import replace
from functools import partial

from fracas.engine import Doctrine, Position
from fracas.engine.weights import Weights
from fracas.rulesets.infinite_frontiers.doctrine.evaluation import FITTED, firepower, firepower_in
from fracas.rulesets.infinite_frontiers.doctrine.expert.choices import STAY, Chooser
from fracas.rulesets.infinite_frontiers.doctrine.expert.danger import will_fire_back
from fracas.rulesets.infinite_frontiers.doctrine.expert.moves import (
    best_choice,
    may_go_afield,
    moves_afield,
    moves_in_following,
)
from fracas.rulesets.infinite_frontiers.doctrine.expert.valuation import Valuation
from fracas.rulesets.infinite_frontiers.doctrine.places import movers_with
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
from fracas.rulesets.infinite_frontiers.rules.difficulty import reaches
from fracas.rulesets.infinite_frontiers.rules.following import FallIn, Follow, Following
from fracas.rulesets.infinite_frontiers.rules.initiative import AssignDie
from fracas.rulesets.infinite_frontiers.rules.losing_player import GiveBonus
from fracas.rulesets.infinite_frontiers.rules.measures import distance
from fracas.rulesets.infinite_frontiers.rules.orders import PASS, Order, Verb
from fracas.rulesets.infinite_frontiers.rules.prices import cheapest_price, price_of
from fracas.rulesets.infinite_frontiers.rules.squads import ap_of, members
from fracas.rulesets.infinite_frontiers.rules.state import Attributes, Unit, is_able, weapon_in_hand

# Inches by which an enemy is taken to come nearer in its turn.
_ADVANCE = 5


def expert_with(weights: Weights) -> Doctrine:
    weights = {name: max(0.0, weight) for name, weight in weights.items()}
    doctrine = Doctrine(like=standard)
    doctrine.answers(TakeAction)(partial(_next_order, weights))
    doctrine.answers(React)(partial(_reaction, weights))
    doctrine.answers(FallIn)(partial(_place_in_the_squad, weights))
    doctrine.answers(Follow)(_way_of_following)
    doctrine.answers(AssignDie)(_taker)
    doctrine.answers(SpreadDamage)(_spread)
    doctrine.answers(GiveBonus)(_receiver)
    return doctrine


def _next_order(weights: Weights, p: Position, asked: TakeAction) -> Order:
    """Where it means to stay, it takes cover before it fires, so that return fire finds it there."""
    game, unit, _ = actor = asked.actor
    if order := grab(p, actor):
        return order
    if Verb.OVERWATCH in p[unit.used]:
        return PASS
    spare = actor.ap(p) - owed_to_followers(p, actor)
    chooser = Chooser(Valuation(p, actor, movers_with(p, game, unit), weights), max(spare, min(1, actor.ap(p))))
    choice = chooser.staying() if p[unit.in_cover] else best_choice(chooser)
    if choice.move.stride:
        return choice.volley.first_step(p, unit) if choice.volley.worth and choice.fires_first else choice.move.order
    if choice.takes_cover or choice.lies_low:
        return COVER if choice.takes_cover else PASS
    return choice.volley.first_step(p, unit) if choice.volley.worth else _with_spare_ap(p, actor, spare)


def _with_spare_ap(p: Position, actor: Actor, spare: int) -> Order:
    """A weapon that reaches, and then Overwatch if that leaves enough for a shot."""
    game, unit, _ = actor
    here, enemies = game.figure(p, unit), actor.opponents(p)
    if order := longer_weapon(p, actor, min(distance(here, enemy) for enemy in enemies.values()), spare):
        return order
    left, weapon = spare - price_of(p, unit, Verb.OVERWATCH), weapon_in_hand(p, unit)
    to_react = price_of(p, unit, weapon or Verb.MOVE) * unit.markup_on_overwatch
    has_turns_to_watch = any(p[enemy.rank] for enemy in enemies)
    if left < 0 or not actor.may(p, Verb.OVERWATCH) or unit.effects.forbidden_by(p, "react"):
        return PASS
    if has_turns_to_watch and spare >= to_react:
        return OVERWATCH if left >= to_react else PASS
    # With no shot to pay for now, it watches for the next round's sake, unless that would draw fire.
    is_watched = any(p[enemy.on_overwatch] and will_fire_back(p, game, enemy) for enemy in enemies)
    return OVERWATCH if p[game.round] < game.rounds and not is_watched else PASS


def _reaction(weights: Weights, p: Position, asked: React) -> Order:
    """It fires, takes cover or moves, but keeps the AP for a Move and an attack in a turn that is still to come."""
    actor, unit = asked.actor, asked.actor.unit
    if order := grab(p, actor):
        return order
    weapon = weapon_in_hand(p, unit)
    kept = bool(p[unit.rank]) * (price_of(p, unit, Verb.MOVE) + (price_of(p, unit, weapon) if weapon else 0))
    if (spare := actor.ap(p) - kept) < cheapest_price(p, unit) * actor.markup(p):
        return PASS
    # An enemy's turn provokes many times. Once is enough to think of moving.
    may_move = not p[unit.on_overwatch] or any(stride.goes_anywhere for stride in actor.provokers)
    chooser = Chooser(Valuation(p, actor, [unit], weights), spare)
    choice = best_choice(chooser) if may_move else chooser.staying()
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
    chooser = Chooser(valuation, actor.ap(p), may_fire_first=False)
    if not (moves := moves_in_following(chooser, asked)):
        return standard.answer(p, asked)
    following, alone = chooser.best_of(moves), Chooser(valuation, actor.ap(p))
    if may_go_afield(alone) and alone.best_of([STAY, *moves_afield(alone)]).worth > following.worth:
        return PASS
    return following.move.order


def _taker(p: Position, asked: AssignDie) -> Unit:
    """The best die goes to the largest squad, and then to the unit that can do most with it."""
    return max(asked.waiting, key=lambda unit: (len(unit.squad), firepower(unit)))


def _receiver(p: Position, asked: GiveBonus) -> Unit:
    """Where one more AP buys most fire: in a turn to come, or in reactions to the enemy's."""
    game = asked.game
    to_come = [game.figure(p, unit) for unit in game.enemies[asked.seat()] if p[unit.rank] and not p[unit.leader]]

    def gain(unit: Unit) -> float:
        weapon, here, ap = weapon_in_hand(p, unit), game.figure(p, unit), p[unit.ap]
        to_fire = max(1, price_of(p, unit, weapon or Verb.MOVE))
        targets = sum(reaches(weapon.range, distance(here, at) - _ADVANCE) for at in to_come) if weapon else 0
        if p[unit.rank]:
            return 1 if ap <= to_fire else 0.6 if ap < to_fire + 3 + 2 * to_fire * targets else 0.1
        has_use = targets > ap // (2 * to_fire)
        completes_a_shot = (ap + 1) % (2 * to_fire) == 0
        return has_use * (0.7 if completes_a_shot else 0.4) * (1 if p[unit.on_overwatch] else 0.35) / to_fire

    def gains(head: Unit) -> float:
        spenders = {ap_of(p, game, unit): unit for unit in reversed(members(p, game, head)) if is_able(p, unit)}
        return sum(gain(unit) * (0.5 + firepower_in(game)[unit]) for unit in spenders.values())

    return max(asked.units, key=gains)


def _spread(p: Position, asked: SpreadDamage) -> Attributes:
    """The attribute that it aims with is the last to go, but for one point of Spirit: the last morale die is dear."""
    weapons, spare = list(asked.unit.weapons.values()), asked.spare
    asked = replace(asked, spare=spare.less(Attributes(0, 0, min(1, spare.spirit, spare.hp - asked.damage))))
    return asked.soaked(sorted(USUAL_SOAK, key=lambda soak: bool(weapons) and soak.value == weapons[0].attribute.value))


expert = expert_with(FITTED.play)

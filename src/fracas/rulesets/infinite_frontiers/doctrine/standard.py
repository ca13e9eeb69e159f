"""The standard player's answer to each decision."""

from collections.abc import Iterator

from fracas.engine import Doctrine, Position
from fracas.rulesets.infinite_frontiers.doctrine.manoeuvre import charge, promising_moves
from fracas.rulesets.infinite_frontiers.doctrine.shooting import best_volley
from fracas.rulesets.infinite_frontiers.doctrine.spending import bonus_receiver, next_order, reaction
from fracas.rulesets.infinite_frontiers.rules.actions import Actor
from fracas.rulesets.infinite_frontiers.rules.attack import SpendSuccesses
from fracas.rulesets.infinite_frontiers.rules.choosing import React, TakeAction
from fracas.rulesets.infinite_frontiers.rules.damage import SpreadDamage
from fracas.rulesets.infinite_frontiers.rules.following import FallIn, Follow, Following
from fracas.rulesets.infinite_frontiers.rules.initiative import AssignDie, GoNext
from fracas.rulesets.infinite_frontiers.rules.losing_player import GiveBonus
from fracas.rulesets.infinite_frontiers.rules.measures import distance
from fracas.rulesets.infinite_frontiers.rules.orders import PASS, Order, Verb
from fracas.rulesets.infinite_frontiers.rules.state import weapon_in_hand
from fracas.rulesets.infinite_frontiers.rules.turns import NextFollower

_ENEMIES_TO_CLOSE_WITH = 2

standard = Doctrine()
standard.takes_first(AssignDie, GoNext, NextFollower, SpendSuccesses)
standard.answers(SpreadDamage)(lambda p, asked: asked.soaked())
standard.answers(TakeAction)(lambda p, asked: next_order(p, asked.actor))
standard.answers(React)(lambda p, asked: reaction(p, asked.actor))
standard.answers(GiveBonus)(lambda p, asked: bonus_receiver(p, asked.game, asked.units))
standard.answers(FallIn)(lambda p, asked: next(asked.places(p), PASS))


@standard.answers(Follow)
def way_of_following(p: Position, asked: Follow) -> Following:
    """Only in a squad that the built-in player leads does a follower keep its Move for a charge."""
    charges = not asked.leader.plans and charge(p, Actor(asked.game, asked.unit))
    return Following.STAY if charges else Following.IN_STEP


@standard.suggests(React)
@standard.suggests(TakeAction)
def ideas(p: Position, asked: TakeAction) -> Iterator[Order]:
    """A shortlist, not all of it legal: every single target, stance, weapon and objective, and some good moves."""
    game, unit, _ = actor = asked.actor
    here = game.figure(p, unit)
    opponents = sorted(actor.opponents(p), key=lambda enemy: distance(here, game.figure(p, enemy)))
    if (weapon := weapon_in_hand(p, unit)) and actor.may(p, weapon):
        yield best_volley(p, actor, weapon).order
        yield from (Order(Verb.ATTACK, (enemy.name,)) for enemy in opponents)
    yield from (Order(Verb.INTERACT, (name,)) for name in game.objectives)
    if actor.may(p, Verb.MOVE):
        yield from promising_moves(p, actor)
        landmarks = [*game.objectives, *(enemy.name for enemy in opponents[:_ENEMIES_TO_CLOSE_WITH])]
        yield from (Order(verb, (name,)) for name in landmarks for verb in (Verb.MOVE, Verb.SPRINT))
    yield from (Order(Verb.COVER), Order(Verb.OVERWATCH))
    yield from (Order(Verb.SWITCH, (name,)) for name in unit.weapons)

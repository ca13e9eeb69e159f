"""Carrying out an action, with all that comes of it but the reactions."""

from typing import NamedTuple

from fracas.engine import Board, Narrator, narration, step
from fracas.rulesets.infinite_frontiers.rules.actions import Action, Actor
from fracas.rulesets.infinite_frontiers.rules.attack import Attack, make_attack, set_off_triggers
from fracas.rulesets.infinite_frontiers.rules.following import find_a_place, follow, gather_squad
from fracas.rulesets.infinite_frontiers.rules.formation import Advance
from fracas.rulesets.infinite_frontiers.rules.game import Game, Trace
from fracas.rulesets.infinite_frontiers.rules.mission import remove_defeated, take
from fracas.rulesets.infinite_frontiers.rules.morale import check_morale_if_due
from fracas.rulesets.infinite_frontiers.rules.movement import Stride, arrive, go
from fracas.rulesets.infinite_frontiers.rules.orders import ACTION_OF, Verb
from fracas.rulesets.infinite_frontiers.rules.prices import itemised_price
from fracas.rulesets.infinite_frontiers.rules.squads import ap_of, followers
from fracas.rulesets.infinite_frontiers.rules.state import Unit, happens_to


class Provocation(NamedTuple):
    """What enemies may react to."""

    #: Who did it, each with the way that it went: one point, if it did not move.
    doers: tuple[Stride, ...]
    is_move: bool = False
    targets: tuple[Unit, ...] = ()


@step("IF-10")
def perform(t: Board, actor: Actor, action: Action, ordered: bool) -> Provocation | None:
    game, unit, _ = actor
    if action.advance and action.stride:
        return _move(t, actor, action, action.advance, action.stride)
    _pay(t, actor, action)
    if action.weapon:
        _attack(t, game, Attack(unit, action.weapon, action.marks, ordered))
    elif action.order.verb is Verb.COVER:
        t[unit.in_cover] = True
        t.tell("IF-19", "{unit} takes cover", unit=unit)
        happens_to(t, unit, "cover")
    elif action.order.verb is Verb.OVERWATCH:
        t[unit.on_overwatch] = True
        t.tell("IF-20", "{unit} goes on Overwatch", unit=unit)
    elif action.order.verb is Verb.SWITCH:
        t[unit.in_hand] = weapon = action.order.names[0]
        t.tell("IF-21", "{unit} switches to its {weapon}", unit=unit, weapon=weapon)
    else:
        take(t, game, unit, game.objectives[action.order.names[0]])
        happens_to(t, unit, "interact")
    return Provocation((Stride(unit, (t[unit.at],)),), targets=tuple(mark.unit for mark in action.marks))


@step("IF-10", "IF-23")
def _pay(t: Board, actor: Actor, action: Action) -> None:
    game, unit, provokers = actor
    _tell_price(t, unit, action)
    t[ap_of(t, game, unit)] -= action.price
    t[unit.used] |= {ACTION_OF[action.order.verb]}
    t.add(unit.ap_spent, action.price)
    if provokers:
        t.add(unit.reactions)
        whom = [who for who, _ in provokers]
        t.tell("IF-22", "{unit} reacts to {whom} for {price} AP", unit=unit, whom=whom, price=action.price)


@narration
def _tell_price(t: Narrator, unit: Unit, action: Action) -> None:
    """If effects have changed it."""
    verb, sprints = ACTION_OF[action.order.verb], bool(action.advance and action.advance.sprinting)
    for name, paid_for in [(verb, action.weapon or verb), *[(Verb.SPRINT, Verb.SPRINT)] * sprints]:
        if (price := itemised_price(t, unit, paid_for)).is_changed:
            t.tell("IF-R1", "The AP for {unit} to {action} is {price}", unit=unit, action=name, price=price)


def _move(t: Board, actor: Actor, action: Action, advance: Advance, move: Stride) -> Provocation | None:
    """IF-R6: a Leader's Move in its own turn brings the squad along."""
    game, unit, provokers = actor
    squad = [] if provokers else followers(t, game, unit)
    move, copies, stragglers = gather_squad(t, game, advance) if squad else (move, (), ())
    if not move.goes_anywhere:
        t[unit.used] |= {Verb.MOVE}
        t.skip("IF-R24", "{unit} does not move: a follower who stays is in the way", unit=unit)
        return None
    _pay(t, actor, action)
    go(t, game, move, *(("IF-17", "sprints") if advance.sprinting else ("IF-16", "moves")))
    moves = {copy.unit: copy for copy in copies}
    for copy in copies:
        follow(t, game, copy)
    for straggler in stragglers:
        if (own := find_a_place(t, game, move, straggler, advance.sprinting)) and own.goes_anywhere:
            follow(t, game, own)
            moves[straggler] = own
    strides = move, *(moves[follower] for follower in squad if follower in moves)
    arrive(t, game, strides)
    return Provocation(strides, is_move=True)


@step("IF-18")
def _attack(t: Board, game: Game, attack: Attack) -> None:
    """IF-R16: all the damage is dealt before anybody checks morale, in the order that they were declared."""
    hits = make_attack(t, attack)
    if t.keeps(game.traces):
        for (target, _, _), was_hit in zip(attack.marks, hits, strict=True):
            line = t[attack.attacker.at], t[target.at]
            t[game.traces] += (Trace("hit" if was_hit else "miss", attack.attacker.name, line, target.name),)
    if wounded := [mark.unit for mark, was_hit in zip(attack.marks, hits, strict=True) if was_hit]:
        remove_defeated(t, game, wounded)
    set_off_triggers(t, attack, hits)
    for unit in wounded:
        check_morale_if_due(t, game, unit)

"""Sections 1.2 and 2: the turn around the combats. MF-1: a combat is an attack or an interrupt, never a blockade."""

from collections.abc import Sequence

from fracas.engine import NO_ORDER, Ask, Board, NoOrder, Position, only, step, words
from fracas.rulesets.medium_frontier.rules.asks import Confirm
from fracas.rulesets.medium_frontier.rules.combat import PLACE_NAMES, against_combat, fight_combat
from fracas.rulesets.medium_frontier.rules.legality import Objection
from fracas.rulesets.medium_frontier.rules.orders import Agenda, Combat
from fracas.rulesets.medium_frontier.rules.results import move_track
from fracas.rulesets.medium_frontier.rules.state import (
    NONE,
    Action,
    Factory,
    FactoryState,
    Player,
    PlayerTurn,
    Progress,
    Sides,
    put,
)
from fracas.rulesets.medium_frontier.rules.supports import works
from fracas.rulesets.medium_frontier.scenario.fields import Place

NEW_FACTORY_CUBES = 2


class DeclareCombat(Confirm):
    def cites(self) -> str:
        return "MF-14" if self.combat.is_interrupt else "MF-11"

    def prompt(self, p: Position) -> str:
        return f"Do you {_challenge(self.combat)} {PLACE_NAMES[self.combat.sides.at]}?"

    def order(self, p: Position) -> bool | NoOrder:
        return self.orders(p).by_script(self.player, True)

    def is_premise(self) -> bool:
        return True


class AddAttack(Ask[Combat | None]):
    """MF-12: a person may attack where he has not yet attacked this turn."""

    rule, question, declined = "MF-11", "Do you declare an attack?", None
    turn: PlayerTurn
    unwritten: tuple[Combat, ...]

    def seat(self) -> str:
        return self.turn.phasing

    def options(self, p: Position) -> Sequence[Combat | None]:
        if p[self.turn.is_over]:
            return (None,)
        fresh = (combat for combat in self.unwritten if combat.sides.at not in p[self.turn.attacked])
        return None, *(combat for combat in fresh if not against_combat(p, combat))

    def is_premise(self) -> bool:
        return True

    def spell(self, combat: Combat | None) -> str:
        return f"{combat.sides.defender} {combat.sides.at}" if combat else NONE

    def label(self, p: Position, combat: Combat | None) -> str:
        return f"Attack {combat.sides.defender} {PLACE_NAMES[combat.sides.at]}" if combat else "Do not attack"


class DeclareAction(Ask[bool]):
    rule, question = "MF-R18", "Do you declare your {action}?"
    player: Player
    action: Action
    is_scripted: bool

    def seat(self) -> str:
        return self.player.name

    def options(self, p: Position) -> Sequence[bool]:
        return True, False

    def order(self, p: Position) -> bool | NoOrder:
        return self.is_scripted or NO_ORDER

    def is_premise(self) -> bool:
        return True


@step("MF-11")
def attack(t: Board, combat: Combat) -> None:
    """A written attack, which only a person declines."""
    if _is_declared(t, combat):
        _fight_attack(t, combat)


def _fight_attack(t: Board, combat: Combat) -> None:
    t[combat.turn.attacked] |= {combat.sides.at}
    template = "{sides.attacker} attacks {sides.defender} {place}{name}"
    t.heading("MF-11", template, sides=combat.sides, place=PLACE_NAMES[combat.sides.at], name=_tag(combat))
    fight_combat(t, combat)


def _tag(combat: Combat) -> str:
    return f" ({combat.name})" if combat.name else ""


def _challenge(combat: Combat) -> str:
    return f"{'interrupt' if combat.is_interrupt else 'attack'} {combat.sides.defender}"


def _is_declared(t: Board, combat: Combat) -> bool:
    """MF-R18: a combat in which a side has no unit left is dropped."""
    if t[combat.turn.is_over]:
        return False
    if objection := against_combat(t, combat):
        _drop(t, combat, objection)
    return not objection and t.ask(DeclareCombat(combat, combat.sides.attacker))


def _drop(t: Board, combat: Combat, objection: Objection) -> None:
    if combat.name:
        combat.void(t, combat.sides.attacker, _challenge(combat) + _tag(combat), objection)


@step("MF-12")
def offer_attack(t: Board, turn: PlayerTurn, unwritten: tuple[Combat, ...]) -> bool:
    """Returns whether one was made."""
    for _, combat in (taken := t.offer([AddAttack(turn, unwritten)])):
        _fight_attack(t, combat)
    return bool(taken)


def unwritten_attacks(turn: PlayerTurn, agenda: Agenda) -> tuple[Combat, ...]:
    places = () if agenda.is_scripted(turn.phasing) else tuple(Place) if turn.site else (Place.SPACE,)
    return tuple(Combat(turn=turn, sides=Sides(turn.phasing, other, at)) for at in places for other in agenda.others)


def interrupts(turn: PlayerTurn, agenda: Agenda) -> tuple[Combat, ...]:
    """MF-15, MF-16: one for each other player, in turn order: that written for him, or one that he may add."""
    if not turn.action:
        return ()
    written = {combat.sides.attacker: combat for combat in agenda.interrupts}
    return tuple(
        written.get(other) or Combat(turn=turn, sides=Sides(other, turn.phasing, turn.action.at))
        for other in agenda.others
        if other in written or not agenda.is_scripted(other)
    )


def against_needs(p: Position, turn: PlayerTurn, action: Action) -> Objection | None:
    """MF-4: no crew is needed, only the cards that the scenario names."""
    stacks = [stack for stack in turn.stacks_of(p, turn.phasing) if stack.at is action.at]
    if absent := [card for card in action.needs if not any(card in stack.cards for stack in stacks)]:
        return Objection("MF-R18", f"{turn.phasing} does not have {words(absent)} {PLACE_NAMES[action.at]}")
    if idle := [card for card in action.needs if not any(works(card, stack.cards, turn.solar) for stack in stacks)]:
        return Objection("MF-R18", f"{words(idle)} cannot work, for want of supports or sunlight")
    return None


def _against_action(p: Position, turn: PlayerTurn, action: Action) -> Objection | None:
    if action.claim_jump and p[turn.claim] in (NONE, turn.phasing):
        return Objection("MF-R20", "nobody holds the claim" if p[turn.claim] == NONE else "the claim is already his")
    if action.claim_jump and p[turn.factory].owner != NONE:
        return Objection("MF-R20", "a factory still stands on the site")
    return against_needs(p, turn, action)


@step("MF-R18")
def attempt_action(t: Board, turn: PlayerTurn, action: Action, challenges: tuple[Combat, ...], scripted: bool) -> None:
    """MF-5, MF-17: an interrupt does not use the action up, so it goes ahead if it still can, at no more infamy."""
    if objection := _against_action(t, turn, action):
        with t.heard_by(lambda: only(turn.phasing)):
            t.heading("MF-R18", "{player}'s {action} is not declared", player=turn.phasing, action=action)
            template = "{player}'s order to attempt the {action} is void: {cause}"
            t.skip(objection.rule, template, player=turn.phasing, action=action, cause=objection.cause)
        return
    if not t.ask(DeclareAction(turn.players[turn.phasing], action, scripted)):
        return
    _declare_action(t, turn, action)
    interrupted = False
    for combat in challenges:
        if objection:
            _drop(t, combat, Objection("MF-R18", f"the {action.name} is already stopped"))
        elif _interrupts(t, combat):
            interrupted = True
            if objection := _against_action(t, turn, action):
                t[turn.progress] = Progress.STOPPED
                t.heading("MF-R18", "The {action} is stopped", action=action)
                t.tell(objection.rule, "{cause}", cause=objection.cause)
    if not (objection or t[turn.is_over]):
        if interrupted:
            t.heading("MF-17", "The {action} goes ahead", action=action)
        _complete_action(t, turn, action)


def _declare_action(t: Board, turn: PlayerTurn, action: Action) -> None:
    t[turn.progress] = Progress.DECLARED
    if action.claim_jump:
        t.heading("MF-3", "{player} jumps {holder}'s claim", player=turn.phasing, holder=t[turn.claim])
        t.tell("MF-3", "{player} earns a point of infamy for declaring it", player=turn.phasing)
        t[turn.players[turn.phasing].infamy] += 1
    else:
        t.heading("MF-14", "{player} attempts an action {place}", player=turn.phasing, place=PLACE_NAMES[action.at])
    if action.needs:
        t.tell("MF-R18", "It depends on {cards}", cards=action.needs)


@step("MF-14")
def _interrupts(t: Board, combat: Combat) -> bool:
    if not _is_declared(t, combat):
        return False
    t.heading("MF-14", "{sides.attacker} interrupts {sides.defender}{name}", sides=combat.sides, name=_tag(combat))
    fight_combat(t, combat)
    return True


def _complete_action(t: Board, turn: PlayerTurn, action: Action) -> None:
    t[turn.progress] = Progress.DONE
    if not action.claim_jump:
        t.tell("MF-17", "{player} carries out the action", player=turn.phasing)
        return
    put(t, *(stack.losing(action.needs) for stack in turn.stacks_of(t, turn.phasing)))
    t[turn.factory] = Factory(FactoryState.BUILT, turn.phasing, NEW_FACTORY_CUBES)
    t[turn.claim] = turn.phasing
    template = "{player} builds a factory and takes the claim" + ", using up {cards}" * bool(action.needs)
    t.tell("MF-R20", template, player=turn.phasing, cards=action.needs)
    move_track(t, turn, +1)

"""Reads the written combats: who fights whom, where, and in what order."""

from dataclasses import replace
from itertools import takewhile

from fracas.engine import Context, State, words
from fracas.errors import FieldPath
from fracas.rulesets.medium_frontier.rules.combat import PLACE_NAMES
from fracas.rulesets.medium_frontier.rules.orders import Agenda, Combat
from fracas.rulesets.medium_frontier.rules.state import CombatResult, PlayerTurn, Sides
from fracas.rulesets.medium_frontier.scenario.fields import CombatEntry, Place, Scenario
from fracas.rulesets.medium_frontier.scenario.order_reader import OrderReader


def read_agenda(scenario: Scenario, turn: PlayerTurn, state: State, context: Context) -> Agenda:
    entries = scenario.combats or ({} if scenario.action else {"main": CombatEntry()})
    combats: list[Combat] = []
    for name, entry in entries.items():
        field = ("combats", name)
        if sides := _sides(scenario, turn, entry, field, context):
            _check_once_only(sides, combats, field, context)
            is_first = len(entries) == 1 or (not combats and sides.attacker == turn.phasing)
            orders = OrderReader(turn, sides, field, context, is_first=is_first).read(entry)
            result = state.tally(f"combats.{name}", CombatResult())
            combats.append(Combat(turn=turn, sides=sides, name=name, result=result, written=orders))
    before = list(takewhile(lambda combat: not combat.is_interrupt, combats))
    after = [combat for combat in combats[len(before) :] if not combat.is_interrupt]
    interrupts = [combat for combat in combats if combat.is_interrupt]
    others = _others_in_turn(scenario, turn, interrupts, context)
    interrupts.sort(key=lambda combat: others.index(combat.sides.attacker))
    ready = _looking_ahead(before + interrupts + after)
    first, last = len(before), len(before) + len(interrupts)
    return Agenda(ready[:first], ready[first:last], ready[last:], tuple(others))


def _sides(
    scenario: Scenario, turn: PlayerTurn, entry: CombatEntry, field: FieldPath, context: Context
) -> Sides | None:
    named = {"attacker": entry.attacker, "defender": entry.defender}
    if [role for role, who in named.items() if who and not context.known((*field, role), "player", who, turn.players)]:
        return None
    if entry.attacker not in (None, turn.phasing):
        return _interrupt_sides(turn, entry, str(entry.attacker), field, context)
    others, place = [player for player in turn.players if player != turn.phasing], entry.at or scenario.usual_place
    if place is Place.SITE and not turn.site:
        context.fault((*field, "at"), "there is no site", "MF-6")
    elif entry.defender == turn.phasing:
        context.fault((*field, "defender"), f"{turn.phasing} cannot attack himself", "MF-7")
    elif not others:
        context.fault(field, f"{turn.phasing} has nobody to fight", "MF-7")
    elif not entry.defender and len(others) > 1:
        context.fault((*field, "defender"), f"is required, to choose among {words(others)}", "MF-7")
    else:
        return Sides(turn.phasing, entry.defender or others[0], place)
    return None


def _interrupt_sides(
    turn: PlayerTurn, entry: CombatEntry, attacker: str, field: FieldPath, context: Context
) -> Sides | None:
    if not turn.action:
        cause = f"it is {turn.phasing}'s turn, so {attacker} can only interrupt, and there is no action to interrupt"
        context.fault((*field, "attacker"), cause, "MF-14")
    elif entry.defender not in (None, turn.phasing):
        cause = f"{attacker} can interrupt only the phasing player, {turn.phasing}, and not {entry.defender}"
        context.fault((*field, "defender"), cause, "MF-14")
    elif entry.at not in (None, turn.action.at):
        cause = f"{attacker} must interrupt where the action is, {PLACE_NAMES[turn.action.at]}"
        context.fault((*field, "at"), cause, "MF-14")
    else:
        return Sides(attacker, turn.phasing, turn.action.at)
    return None


def _check_once_only(sides: Sides, earlier: list[Combat], field: FieldPath, context: Context) -> None:
    for combat in earlier:
        if (combat.sides.attacker, combat.sides.at) == (sides.attacker, sides.at):
            cause = f"{sides.attacker} has already declared a combat {PLACE_NAMES[sides.at]} this turn ({combat.name})"
            context.fault(field, cause, "MF-16" if combat.is_interrupt else "MF-12")


def _others_in_turn(scenario: Scenario, turn: PlayerTurn, interrupts: list[Combat], context: Context) -> list[str]:
    """MF-15: whoever would take his turn first interrupts first."""
    interrupters = list(dict.fromkeys(combat.sides.attacker for combat in interrupts))
    missing = [player for player in (turn.phasing, *interrupters) if player not in scenario.turn_order]
    if len(interrupters) > 1 and missing:
        rivals = words([f"{combat.sides.attacker} ({combat.name})" for combat in interrupts])
        context.fault(("turn_order",), f"must list {words(missing)}, to say who interrupts first: {rivals}", "MF-15")
    order = list(dict.fromkeys([*scenario.turn_order, *turn.players]))
    place = order.index(turn.phasing)
    return order[place + 1 :] + order[:place]


def _looking_ahead(combats: list[Combat]) -> tuple[Combat, ...]:
    """Each combat, with what later orders count on added to what its own do."""
    spoken_for: frozenset[str] = frozenset()
    ready = []
    for combat in reversed(combats):
        spoken_for |= combat.written.spoken_for
        ready.append(replace(combat, written=replace(combat.written, spoken_for=spoken_for)))
    return tuple(reversed(ready))

"""Finds the orders that the rules forbid from the start, by having the real rules declare them with no dice.

A later combat's order may be illegal as the table stands and legal by the time it comes, or the other way about. So
the turn is rehearsed three times, and an order is refused only if it is void in each, and no earlier roll of the dice
could change that.
"""

from collections.abc import Callable
from dataclasses import replace

from fracas.engine import Battle, Board, Context
from fracas.engine.referee import Referee, TypedDice
from fracas.engine.state import Snapshot
from fracas.errors import FieldPath
from fracas.rulesets.medium_frontier.rules.beams import declare_beams
from fracas.rulesets.medium_frontier.rules.combat import against_combat, clear_away
from fracas.rulesets.medium_frontier.rules.forming import form_stacks
from fracas.rulesets.medium_frontier.rules.ground import declare_assaults
from fracas.rulesets.medium_frontier.rules.legality import Objection, unit_of
from fracas.rulesets.medium_frontier.rules.orders import Agenda, Combat
from fracas.rulesets.medium_frontier.rules.ramming import come_down, declare_rams
from fracas.rulesets.medium_frontier.rules.scene import Scene
from fracas.rulesets.medium_frontier.rules.state import FACTORY, NONE

_Objections = dict[FieldPath, Objection]
_WHOLE_COMBAT: FieldPath = ()


def rehearse(battle: Battle, agenda: Agenda, context: Context) -> None:
    # The table as typed; with earlier combats' forming done; and with their burns and crashes too.
    formed = flown = start = battle.state.start()
    at_risk: set[str] = set()
    for written in agenda.combats:
        combat = replace(written, written=replace(written.written, scripted=frozenset(written.sides.players)))
        as_typed, _ = _run(battle, start, combat, _declare_all)
        as_formed, _ = _run(battle, formed, combat, _declare_all)
        as_flown, flown = _run(battle, flown, combat, _declare_all)
        for where, objection in _in_every([as_formed, as_flown, as_typed]).items():
            field = ("combats", combat.name, *where)
            # Effects are not yet in force, so a burn that they might help is judged when it comes.
            if objection.rule in ("MF-22", "MF-24") and ("stat", "acceleration") in combat.turn.affected:
                continue
            if at_risk.intersection(objection.hangs_on):
                context.warn(field, f"skipped unless an earlier combat changes this: {objection.cause}", objection.rule)
            else:
                context.fault(field, objection.cause, objection.rule)
        _, formed = _run(battle, formed, combat, form_stacks)
        at_risk.update(_at_risk(written, written.scene(formed)))


def _at_risk(combat: Combat, scene: Scene) -> list[str]:
    """The units that a combat may change. After an interrupt, a claim jump may build the factory."""
    orders, action = combat.written, combat.turn.action
    built = [FACTORY] if combat.is_interrupt and action and action.claim_jump else []
    if not orders.scripted.issuperset(combat.sides.players):
        return built + [unit for player in combat.sides.players for unit in scene.in_reach(player)]
    rams = [unit for name, target in orders.ram.items() if target != NONE for unit in (name, target)]
    assaults = [unit for name, targets in orders.ground.items() if targets for unit in (name, *targets)]
    return built + rams + assaults + [unit for beam in orders.beams.values() if (unit := unit_of(scene, beam.at))]


def _in_every(rehearsals: list[_Objections]) -> _Objections:
    fought = [objections for objections in rehearsals if _WHOLE_COMBAT not in objections] or rehearsals
    return {where: found for where, found in fought[0].items() if all(where in other for other in fought)}


def _declare_all(t: Board, combat: Combat) -> None:
    for phase in form_stacks, declare_rams, declare_assaults, declare_beams, come_down:
        phase(t, combat)


def _run(
    battle: Battle, start: Snapshot, combat: Combat, phases: Callable[[Board, Combat], None]
) -> tuple[_Objections, Snapshot]:
    if objection := against_combat(start, combat):
        return {_WHOLE_COMBAT: objection}, start
    objections: _Objections = {}
    phases(table := Referee(battle, TypedDice(()), start), replace(combat, on_void=objections.__setitem__))
    clear_away(table, combat.turn)
    return objections, table.snapshot()

"""Raids (FC-2, FC-22 to FC-25, FC-31, FC-39, FC-76), as FC-R15 reads them."""

from typing import ClassVar

from fracas.engine import Board, Modifier, Narrator, NoOrder, Position, narration, only, ordered, step
from fracas.rulesets.fan_council.rules.acting import side_roll
from fracas.rulesets.fan_council.rules.arithmetic import decimal, exact_fp
from fracas.rulesets.fan_council.rules.asks import Menu
from fracas.rulesets.fan_council.rules.endings import conclude, is_decided
from fracas.rulesets.fan_council.rules.engagements import IN_SPACE, is_unopposed, naval_engagement, set_down, settle
from fracas.rulesets.fan_council.rules.exchange import Clash, engage, exchange
from fracas.rulesets.fan_council.rules.forces import (
    Force,
    Forces,
    can_fight,
    draw_up,
    eligible_fp,
    kind_of,
    raiding_forces,
)
from fracas.rulesets.fan_council.rules.horrors import struck
from fracas.rulesets.fan_council.rules.interdiction import (
    contest_interdiction,
    interdiction_holds,
    pirate_transit,
    raise_interdiction,
)
from fracas.rulesets.fan_council.rules.rounds import lift_disruption, play_round
from fracas.rulesets.fan_council.rules.state import Operation, Plunder, Post
from fracas.rulesets.fan_council.rules.strikes import ravage
from fracas.rulesets.fan_council.rules.tables import RAID_DEFENSE, RAID_EFFECT, RAID_TRANSIT
from fracas.rulesets.fan_council.rules.terms import NAVAL_TYPES, Conclusion, OnIntercept, Order, UnitOrder, UnitType

PIRATE_POINT_SURPRISE = 2


class PressOn(Menu[OnIntercept]):
    cited: str
    question = "Your transit has failed. Do you press on?"
    labels: ClassVar = {OnIntercept.PRESS: "Press on, and fight", OnIntercept.ABORT: "Withdraw unharmed"}

    def cites(self) -> str:
        return self.cited

    def order(self, p: Position) -> OnIntercept | NoOrder:
        return ordered(self.side.orders.on_intercept)


def raid(t: Board, op: Operation) -> None:
    """Transit, any interception, and one exchange with whatever the defender can muster."""
    through = _insert(t, op)
    in_space = raiding_forces(op.scenario) == IN_SPACE
    exposed = not in_space or (op.scenario.hex.blockade and op.scenario.pirate_transit)
    number = 1
    if not through and exposed and raise_interdiction(t, op, op.defender, is_usual=True):
        if t.ask(PressOn(op.attacker, "FC-2")) == OnIntercept.ABORT:
            t.tell("FC-2", "{side} calls off the raid", side=op.attacker)
            return conclude(t, op, op.defender)
        play_round(t, op, number, _interception, raid=True)
        number += 1
    if number <= op.rounds and not is_decided(t, op):
        surprise = through and op.scenario.pirate_transit
        play_round(t, op, number, _surprise_attack if surprise else _attack, raid=True)
    return None


def _insert(t: Board, op: Operation) -> bool:
    op.rely_on(t, "FC-R15")
    raiders = [unit for unit in op.attacker.units if unit.listed.order != UnitOrder.HOLD and not unit.listed.reserve]
    if all(unit.listed.type == UnitType.SPECIAL_FORCES for unit in raiders):
        t.tell("FC-64", "Special Forces get in without a roll")
        return True
    if op.scenario.pirate_transit:
        return pirate_transit(t, op)
    return side_roll(t, op, op.attacker, RAID_TRANSIT, "FC-39", "Raid transit", label="raid-transit")


@step("FC-2")
def _interception(t: Board, op: Operation, rounds_left: bool) -> None:
    troops = Force.MARINES if Force.MARINES in raiding_forces(op.scenario) else Force.GROUND
    beaten = interdiction_holds(t, op) and contest_interdiction(t, op, op.attacker, troops, rounds_left)
    if beaten or interdiction_holds(t, op):
        t.tell("FC-2", "{side} does not get through, and the raid fails", side=op.attacker)
        conclude(t, op, op.defender)
    else:
        _tell_lapse(t, op)
    lift_disruption(t, op)


@narration
def _tell_lapse(t: Narrator, op: Operation) -> None:
    if any(t[side.disrupted] for side in op.sides):
        t.tell("FC-R15", "The raid goes on to its target, and the disruption lapses")


def _attack(t: Board, op: Operation, rounds_left: bool) -> None:
    _meet_the_muster(t, op, 0)


def _surprise_attack(t: Board, op: Operation, rounds_left: bool) -> None:
    _meet_the_muster(t, op, -PIRATE_POINT_SURPRISE)


@step("FC-2")
def _meet_the_muster(t: Board, op: Operation, surprise: int) -> None:
    """There is no retreat once this is rolled."""
    forces = raiding_forces(op.scenario)
    if Force.GROUND in forces:
        set_down(t, op)
    if _muster(t, op, forces, surprise):
        _fight_at_the_target(t, op, forces)


@step("FC-39")
def _muster(t: Board, op: Operation, forces: Forces, surprise: int) -> bool:
    roll = RAID_DEFENSE.roll(Modifier(surprise, "pirate transit"))
    percent = side_roll(t, op, op.defender, roll, "FC-39", "Raid defence", label="defence")
    muster = op.share(eligible_fp(t, op, op.attacker, forces[0]), percent)
    t.tell("FC-39", "{side} may muster {muster} FP", side=op.defender, muster=muster)
    return _meet_at_the_target(t, op, forces, muster.quarters)


@step("FC-2")
def _meet_at_the_target(t: Board, op: Operation, forces: Forces, muster: int | None = None) -> bool:
    """Draw both sides up, and say whether there is a fight."""
    if is_unopposed(t, op, forces):
        t[op.raider_at_target] = t[op.result].winner == op.attacker.name
        return False
    draw_up(t, op, forces, muster)
    return True


def _fight_at_the_target(t: Board, op: Operation, forces: Forces) -> None:
    verdict = engage(t, op, Clash(forces))
    settle(t, op, verdict, forces)
    t[op.raider_at_target] = op.attacker not in (*verdict.destroyed, verdict.driven_off)


def planned_naval_engagement(t: Board, op: Operation) -> None:
    """FC-31: one exchange with one unit or, after a failed transit, an ordinary naval engagement."""
    if pirate_transit(t, op):
        play_round(t, op, 1, _ambush, raid=True)
    else:
        t.tell("FC-31", "It becomes an ordinary naval engagement")
        t[op.plan_failed] = True
        naval_engagement(t, op)


def _ambush(t: Board, op: Operation, rounds_left: bool) -> None:
    if _meet_at_the_target(t, op, forces := (Force.FLEET, Force.TARGET)):
        _fight_at_the_target(t, op, forces)


def naval_recon(t: Board, op: Operation) -> None:
    """FC-23. After a failed transit the scouts see only what attacks them."""
    if pirate_transit(t, op):
        return conclude(t, op, op.attacker)
    if t.ask(PressOn(op.attacker, "FC-23")) == OnIntercept.PRESS:
        play_round(t, op, 1, _draw_fire, raid=True)
    else:
        t.tell("FC-23", "{side} withdraws, having learnt nothing", side=op.attacker)
    return conclude(t, op, op.defender)


@step("FC-23")
def _draw_fire(t: Board, op: Operation, rounds_left: bool) -> None:
    if all(can_fight(t, op, side, Force.FLEET) for side in op.sides):
        exchange(t, op, Clash(IN_SPACE))
    else:
        t.tell("FC-23", "Nothing comes out to fight")
    conclude(t, op, op.defender)


@step("FC-22", "FC-23", "FC-24", "FC-25")
def reap(t: Board, op: Operation) -> None:
    """What a successful raid gains."""
    if t[op.result].outcome != Conclusion.SUCCESS:
        return
    match op.scenario.order:
        case Order.RECON_RAID:
            _scout(t, op, "FC-22", tuple(UnitType))
        case Order.NAVAL_RECON:
            _scout(t, op, "FC-23", (*NAVAL_TYPES, UnitType.JUMPSHIP))
        case Order.RESOURCE_RAID:
            output, carried = op.scenario.hex.output, exact_fp(eligible_fp(t, op, op.attacker, Force.GROUND_AND_AIR))
            t[op.plunder] = Plunder(loot := min(output, carried))
            amounts = {"loot": decimal(loot), "output": decimal(output), "carried": decimal(carried)}
            template = "{side} steals {loot} RP: the lesser of the hex's {output} and its own {carried} FP"
            t.tell("FC-24", template, side=op.attacker, **amounts)
        case Order.DESTROY_RESOURCES_RAID:
            element = str(op.scenario.element)
            turns = side_roll(t, op, op.attacker, RAID_EFFECT.roll(), "FC-25", "The {element}", element=element)
            ravage(t, op, lambda havoc: struck(havoc, element, turns))


def _scout(t: Board, op: Operation, rule: str, types: tuple[UnitType, ...]) -> None:
    if t.keeps(op.scouted):
        here = [unit for unit in op.defender.roster if t[unit.condition].post == Post.HERE]
        found = [unit for unit in here if kind_of(unit, t[unit.condition]) in types]
        t[op.scouted] = frozenset(unit.name for unit in found)
        with t.heard_by(lambda: only(op.attacker.name)):
            t.tell(rule, "{side} finds {units}", side=op.attacker, units=found)

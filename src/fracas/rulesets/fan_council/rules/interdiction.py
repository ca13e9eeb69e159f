"""Getting in and getting out: transit, patrols and interdiction (FC-20, FC-28, FC-33 to FC-36, FC-R13)."""

from typing import ClassVar

from fracas.engine import Board, Check, Modifier, NoOrder, Position, only, ordered, query, step
from fracas.rulesets.fan_council.rules.acting import side_roll
from fracas.rulesets.fan_council.rules.arithmetic import fp
from fracas.rulesets.fan_council.rules.asks import Premise
from fracas.rulesets.fan_council.rules.exchange import Clash, exchange
from fracas.rulesets.fan_council.rules.forces import Force, can_fight, declare, eligible, kind_of, seeks_unseen_ships
from fracas.rulesets.fan_council.rules.state import Interdiction, Operation, Post, Side, Unit
from fracas.rulesets.fan_council.rules.tables import TWO_D6
from fracas.rulesets.fan_council.rules.terms import GROUND_TYPES, NAVAL_TYPES, UnitOrder, UnitType

BLOCKADE_PENALTY = 2
PATROL = Check(TWO_D6, needs=5, passes="it joins the defence", fails="it is too far away")


def pirate_transit(t: Board, op: Operation) -> bool:
    """It uses the Raid Transit table (FC-R15), and a blockade makes it harder (FC-28)."""
    blockade = Modifier(-BLOCKADE_PENALTY * op.scenario.hex.blockade, "blockade")
    roll = Check(TWO_D6, (blockade,), needs=op.options.pirate_transit_target)
    op.rely_on(t, "FC-R15")
    return side_roll(t, op, op.attacker, roll, "FC-39", "Pirate transit", label="pirate-transit")


@step("FC-20")
def recall_patrols(t: Board, op: Operation) -> None:
    """Against a battle, each patrol must roll to be there."""
    side = op.defender
    for unit in side.units:
        if unit.listed.order == UnitOrder.PATROL and t[unit.condition].post == Post.HERE:
            with t.acting(unit), t.heard_by(lambda: only(side.name)):
                joins = t.roll(PATROL, "FC-20", side.name, "{unit} is on patrol", unit=unit)
            if joins:
                declare(t, side, [unit])
                t.tell("FC-20", "{unit} comes in from patrol", unit=unit)
            else:
                t[unit.condition] = t[unit.condition]._replace(post=Post.GONE)


def _may_meet_jumpships(op: Operation, side: Side) -> bool:
    """As far as the side can tell, so that the question gives nothing away: unseen defenders may have some."""
    enemy = op.enemy_of(side)
    if any(unit.type == UnitType.JUMPSHIP and unit.name in enemy.declared.initial for unit in enemy.units):
        return True
    return side is op.attacker and seeks_unseen_ships(op.scenario)


class TargetJumpShips(Premise[bool]):
    rule = "FC-44"
    question = "Do you target JumpShips?"
    labels: ClassVar = {False: "Keep the Honors of War", True: "Attack any JumpShips too"}

    def order(self, p: Position) -> bool | NoOrder:
        return ordered(self.side.orders.target_jumpships)


def weigh_the_honors_of_war(t: Board, op: Operation) -> None:
    """FC-44."""
    for side, enemy in op.pairs:
        if (side.orders.target_jumpships or _may_meet_jumpships(op, side)) and t.ask(TargetJumpShips(side)):
            t[enemy.jumpships_targeted] = True
            t.tell("FC-44", "{side} sets aside the Honors of War, and targets JumpShips", side=side)


def _is_free_to_interdict(p: Position, unit: Unit) -> bool:
    return not (unit.effects.forbidden_by(p, "interdict") or unit.effects.forbidden_by(p, "fight"))


class Interdict(Premise[bool]):
    rule = "FC-33"
    question = "Do your aerospace and WarShips without orders interdict the enemy's transports?"
    labels: ClassVar = {True: "Interdict", False: "Let them pass"}


class InterdictUnusually(Interdict):
    """The same where custom is against it: in a Trial, or against a beaten enemy's retreat (FC-27, FC-34)."""

    labels: ClassVar = {False: "Let them pass", True: "Interdict"}
    declined = False


@step("FC-33", "FC-34")
def raise_interdiction(t: Board, op: Operation, side: Side, *, is_usual: bool) -> bool:
    """Say whether a side interdicts."""
    its_order = UnitOrder.DEFENSIVE_INTERDICTION if side is op.defender else UnitOrder.OFFENSIVE_INTERDICTION
    craft = [u for u in side.units if t[u.condition].present and kind_of(u, t[u.condition]) in NAVAL_TYPES]
    craft = [unit for unit in craft if _is_free_to_interdict(t, unit)]
    free = [unit for unit in craft if unit.listed.order in (None, UnitOrder.PATROL)]
    if free and not t.ask(Interdict(side) if is_usual else InterdictUnusually(side)):
        free = []
    units = [unit for unit in craft if unit.listed.order == its_order or unit in free]
    if units:
        total = sum(t[unit.condition].present for unit in units)
        t[op.interdiction] = Interdiction(side.index, tuple(unit.place for unit in units), total)
        declare(t, side, units)
        template = "{side} interdicts with {units}: {total} FP, which fail once they have lost {limit}"
        rule = "FC-33" if side is op.defender else "FC-34"
        t.tell(rule, template, side=side, units=units, total=fp(total), limit=fp(total) / 4)
        op.rely_on(t, "FC-R13")
    return bool(units)


@query
def is_interdicted(p: Position, op: Operation) -> bool:
    return p[op.interdiction] is not None


@query
def _is_worn_out(p: Position, op: Operation) -> bool | None:
    if (interdiction := p[op.interdiction]) is None:
        return None
    units = (op.sides[interdiction.side].units[place] for place in interdiction.places)
    able = (unit for unit in units if _is_free_to_interdict(p, unit))
    return not interdiction.margin or not any(p[unit.condition].present for unit in able)


def interdiction_holds(t: Board, op: Operation) -> bool:
    """It fails when a quarter of it is lost (FC-35), or none of it is left."""
    worn_out = _is_worn_out(t, op)
    if worn_out:
        t.tell("FC-35", "The interdiction fails")
        t[op.interdiction] = None
    return worn_out is False


@step("FC-35", "FC-36")
def contest_interdiction(t: Board, op: Operation, mover: Side, troops: Force, rounds_left: bool) -> bool:
    """One exchange against the interdictors, by the escorts or else the transports. Says if the mover is beaten."""
    interdictor = op.enemy_of(mover)
    escorted = _has_escorts(t, op, mover)
    force = Force.FLEET if escorted else troops
    if not can_fight(t, op, mover, force):
        return True
    forces = (force, Force.INTERDICTORS) if mover is op.attacker else (Force.INTERDICTORS, force)
    verdict = exchange(t, op, Clash(forces, True, rounds_left, breaker=None if escorted else mover))
    if verdict.driven_off is interdictor:
        _disperse_interdictors(t, op, interdictor)
    return verdict.driven_off is mover or _is_spent(t, mover, troops)


@query
def _has_escorts(p: Position, op: Operation, mover: Side) -> bool:
    """JumpShips alone are no escort."""
    fleet = eligible(p, op, mover, Force.FLEET)
    return any(fleet[unit.place] and kind_of(unit, p[unit.condition]) in NAVAL_TYPES for unit in mover.units)


@query
def _is_spent(p: Position, mover: Side, troops: Force) -> bool:
    """Whether it has lost all its troops or, if it never had any, all its craft."""
    types = (UnitType.MARINES,) if troops == Force.MARINES else GROUND_TYPES
    carried = [unit for unit in mover.units if unit.type in types and unit.condition.initial.present]
    everything = [unit for unit in mover.units if unit.type in (types if carried else NAVAL_TYPES)]
    return not any(p[unit.condition].present for unit in everything)


@step("FC-35")
def _disperse_interdictors(t: Board, op: Operation, side: Side) -> None:
    """They alone leave."""
    if interdiction := t[op.interdiction]:
        for unit in map(side.units.__getitem__, interdiction.places):
            t[unit.condition] = t[unit.condition]._replace(post=Post.GONE)
    t[op.interdiction] = None
    t.tell("FC-35", "Only the interdictors leave, and the interdiction fails")

"""The end of an exchange: damage control (FC-14), and the events that wait for it (FC-R6)."""

from fracas.engine import Board, Narrator, narration, step
from fracas.rulesets.fan_council.rules.acting import side_percentage
from fracas.rulesets.fan_council.rules.arithmetic import fp
from fracas.rulesets.fan_council.rules.criticals import feel_aftereffects
from fracas.rulesets.fan_council.rules.forces import units_in_the_fight
from fracas.rulesets.fan_council.rules.losses import record_toll, regrade, reinforce
from fracas.rulesets.fan_council.rules.state import Operation, Side, Unit

REPAIR_PERCENT = 10


def assess_damage(t: Board, op: Operation) -> None:
    for side in op.sides:
        _assess(t, op, side)
    if t.keeps(op.toll):
        _count_the_toll(t, op)


@step("FC-14")
def _assess(t: Board, op: Operation, side: Side) -> None:
    """A tenth of the damage can be made good, if any of the side's FP in the fight survive (FC-R10)."""
    own, survivors = side.fighting, units_in_the_fight(t, side)
    damage = t[own.damage]
    t[own.damage], t[own.lost], t[own.line] = 0, 0, ()
    t[own.survivors] = tuple(unit.place for unit in survivors)
    if damage and survivors:
        repaired = op.share(damage, min(100, side_percentage(t, op, side, "repairs", REPAIR_PERCENT, "FC-14")))
        t[own.repair] = repaired.quarters
        t.tell("FC-14", "{side}'s damage control: {repaired}", side=side, repaired=repaired)
    t.add(side.damage, damage)
    t.add(op.toll, damage)


@step("FC-15")
def _count_the_toll(t: Board, op: Operation) -> None:
    record_toll(t, op, t[op.toll])


@step("FC-11", "FC-14")
def recover(t: Board, op: Operation, *, lasting: bool = False) -> None:
    """Event 9 takes the enemy's repairs, if the looter survives. Event 3 comes last, on every unit still fighting."""
    for side in op.sides:
        feel_aftereffects(t, op, side, lasting=lasting)
    t[op.toll] = 0
    if looters := tuple(side for side in op.sides if t[side.fighting.loots]):
        _loot(t, op, looters)
    for side in op.sides:
        _repair(t, side)
    for side in op.sides:
        if t[side.fighting.demoted]:
            _demote(t, op, side)
        t[side.fighting.survivors], t[side.fighting.loots], t[side.fighting.demoted] = (), False, False


@step("FC-11")
def _loot(t: Board, op: Operation, looters: tuple[Side, ...]) -> None:
    repairs = {side: t[side.fighting.repair] for side in op.sides}
    for side, enemy in op.pairs:
        t[side.fighting.repair] = repairs[side] * (enemy not in looters) + repairs[enemy] * (side in looters)
        if side in looters and repairs[enemy]:
            t.tell("FC-11", "{side} loots {amount} FP of repairs", side=side, amount=fp(repairs[enemy]))


@step("FC-14")
def _repair(t: Board, side: Side) -> None:
    """It all goes to the first unit still in the fight."""
    if amount := t[side.fighting.repair]:
        t[side.fighting.repair] = 0
        reinforce(t, unit := side.units[t[side.fighting.survivors][0]], amount)
        _tell_repair(t, side, unit, amount)
    t[side.fighting.damaged] = ()


@narration
def _tell_repair(t: Narrator, side: Side, unit: Unit, amount: int) -> None:
    total = fp(t[unit.condition].quarters)
    t.tell("FC-14", "{unit} regains {amount} FP and has {total}", unit=unit, amount=fp(amount), total=total)
    if others := [side.units[place] for place in t[side.fighting.damaged] if place != unit.place]:
        template = "This includes what is saved of {others}, whose survivors join {unit}"
        t.tell("FC-R10", template, others=others, unit=unit)


@step("FC-11")
def _demote(t: Board, op: Operation, side: Side) -> None:
    for place in t[side.fighting.survivors]:
        _demote_unit(t, op, side.units[place])


@step("FC-11")
def _demote_unit(t: Board, op: Operation, unit: Unit) -> None:
    regrade(t, op, unit, -1, "FC-11")

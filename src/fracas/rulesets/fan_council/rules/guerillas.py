"""Guerillas and Castles Brian (FC-32, FC-R21)."""

from fracas.engine import Board, Check, step
from fracas.rulesets.fan_council.rules.acting import as_side, side_roll
from fracas.rulesets.fan_council.rules.arithmetic import QUARTERS
from fracas.rulesets.fan_council.rules.endings import conclude, is_decided
from fracas.rulesets.fan_council.rules.exchange import combat_roll
from fracas.rulesets.fan_council.rules.forces import (
    Force,
    can_fight,
    form_line,
    stand_down,
    strength,
    units_in_the_fight,
)
from fracas.rulesets.fan_council.rules.losses import allocate, hurt, record_damage, reinforce
from fracas.rulesets.fan_council.rules.rounds import begin_round, end_round, special_scenarios
from fracas.rulesets.fan_council.rules.state import Operation, Side
from fracas.rulesets.fan_council.rules.tables import D6, INTERDICTION, TWO_D6, roll_amount

PIN_DOWN = Check(TWO_D6, needs=10, passes="the guerillas are pinned down", fails="they slip away")
PENETRATE = Check(TWO_D6, needs=10, passes="the defences are breached", fails="the assault is repelled")


def hunt_guerillas(t: Board, op: Operation) -> None:
    """One try a turn."""
    op.rely_on(t, "FC-R21")
    hunter, guerillas = op.sides
    if guerillas.orders.going_to_ground:
        form_line(t, op, guerillas, Force.GROUND)
        with as_side(t, op, guerillas, "FC-32"):
            abandoned = roll_amount(t, D6, "FC-32", guerillas.name, "Equipment left behind, in FP", "abandon")
        _lose(t, op, guerillas, abandoned * QUARTERS)
    is_gone = not can_fight(t, op, guerillas, Force.GROUND)
    pinned = is_gone or side_roll(t, op, hunter, PIN_DOWN, "FC-32", "The hunt", label="hunt")
    if not pinned:
        form_line(t, op, guerillas, Force.GROUND)
        _attrition(t, op, guerillas, strength(t, guerillas))
    stand_down(t, op)
    conclude(t, op, hunter if pinned or not can_fight(t, op, guerillas, Force.GROUND) else guerillas)


def assault_castle(t: Board, op: Operation) -> None:
    """One try a round, for `exchanges` tries."""
    op.rely_on(t, "FC-R21")
    for number in range(1, min(op.rounds, op.scenario.exchanges) + 1):
        begin_round(t, op, number)
        special_scenarios(t, op, number, op.sides)
        _storm(t, op)
        end_round(t, op)
        if is_decided(t, op):
            return
    if op.scenario.exchanges <= op.rounds:
        conclude(t, op, op.defender)


@step("FC-32")
def _storm(t: Board, op: Operation) -> None:
    attacker, defender = op.sides
    breached = False
    if all(can_fight(t, op, side, Force.GROUND) for side in op.sides):
        breached = side_roll(t, op, attacker, PENETRATE, "FC-32", "The assault", label="assault")
        for side in op.sides:
            form_line(t, op, side, Force.GROUND)
        own_fp = op.options.castle_damage == "own-fp"
        bases = [strength(t, side if own_fp else enemy) for side, enemy in op.pairs]
        _attrition(t, op, attacker, bases[0])
        if not breached:
            _attrition(t, op, defender, bases[1])
        stand_down(t, op)
    if breached or not can_fight(t, op, defender, Force.GROUND):
        conclude(t, op, attacker)
    elif not can_fight(t, op, attacker, Force.GROUND):
        conclude(t, op, defender)


@step("FC-32")
def _attrition(t: Board, op: Operation, side: Side, base: int) -> None:
    """A roll costs the roller its percentage. Defenders grow on the lowest rows; assaulters never do."""
    row = combat_roll(t, op, side, INTERDICTION, "FC-32")
    if row.growth and side is op.defender:
        growth = op.share(strength(t, side), row.growth)
        reinforce(t, first := units_in_the_fight(t, side)[0], growth.quarters)
        t.tell("FC-32", "{unit} grows by {growth} FP", unit=first, growth=growth)
    else:
        loss = op.share(base, row.percent)
        t.tell("FC-32", "{side} loses {loss} FP", side=side, loss=loss)
        _lose(t, op, side, loss.quarters)


@step("FC-32")
def _lose(t: Board, op: Operation, side: Side, amount: int) -> None:
    amount = min(amount, strength(t, side))
    for unit, taken in allocate(t, side, amount):
        hurt(t, unit, taken, "FC-32")
    record_damage(t, op, side, amount)

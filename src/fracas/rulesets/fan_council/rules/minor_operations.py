"""The operations that have a roll of their own instead of rounds of exchanges."""

from fractions import Fraction

from fracas.engine import Board, Check, Dice, Lookup, step
from fracas.rulesets.fan_council.rules.acting import side_roll
from fracas.rulesets.fan_council.rules.arithmetic import decimal
from fracas.rulesets.fan_council.rules.boarding import board, is_free_to_board, marines_of, take_prize
from fracas.rulesets.fan_council.rules.endings import conclude, is_decided
from fracas.rulesets.fan_council.rules.engagements import IN_SPACE, fight_on
from fracas.rulesets.fan_council.rules.exchange import trade_damage
from fracas.rulesets.fan_council.rules.forces import Force, can_fight, form_line, ships_afloat, stand_down, strength
from fracas.rulesets.fan_council.rules.horrors import count_the_dead
from fracas.rulesets.fan_council.rules.losses import allocate, hurt, record_damage
from fracas.rulesets.fan_council.rules.missions import launch, try_again
from fracas.rulesets.fan_council.rules.repairs import assess_damage, recover
from fracas.rulesets.fan_council.rules.rounds import begin_round, end_round, fight_rounds, special_scenarios
from fracas.rulesets.fan_council.rules.state import Operation, Plunder, Ship, Side
from fracas.rulesets.fan_council.rules.tables import (
    BLOCKADE_RUNNING,
    COMMERCE_DISRUPTION,
    COMMERCE_RAIDER_CAUGHT,
    D6,
    TWO_D6,
    times_five,
)
from fracas.rulesets.fan_council.rules.terms import Conclusion, Order

EXCHANGES_WHEN_CAUGHT = 2
SCUTTLING = Check(TWO_D6, needs=9, passes="it is gone for good")


def run_blockade(t: Board, op: Operation) -> None:
    """FC-29. The fire has damage control and survival rolls, but no checks (FC-R22)."""
    op.rely_on(t, "FC-R22")
    outcome = side_roll(t, op, op.attacker, BLOCKADE_RUNNING.roll(), "FC-29", "{side} runs the blockade", label="run")
    conclude(t, op, op.attacker if outcome == Conclusion.SUCCESS else op.defender, outcome)
    if outcome != Conclusion.CAUGHT:
        return
    form_line(t, op, op.attacker, Force.CONVOY)
    form_line(t, op, op.defender, Force.FLEET)
    _trade_fire(t, op, op.attacker, D6)
    _trade_fire(t, op, op.defender, TWO_D6)
    trade_damage(t, op)
    assess_damage(t, op)
    recover(t, op)
    count_the_dead(t, op)


@step("FC-29")
def _trade_fire(t: Board, op: Operation, side: Side, dice: Dice) -> None:
    roll = Lookup(dice, row=times_five, caption="x 5 is {}%".format)
    damage = op.share(strength(t, side), side_roll(t, op, side, roll, "FC-29", "{side} fires", label="fire"))
    t.tell("FC-29", "{side} deals {damage}", side=side, damage=damage)
    t[op.enemy_of(side).fighting.damage] = damage.quarters


def disrupt_commerce(t: Board, op: Operation) -> None:
    """FC-30."""
    op.rely_on(t, "FC-R22")
    raider, output = op.attacker, op.scenario.hex.output
    row = side_roll(t, op, raider, COMMERCE_DISRUPTION.roll(), "FC-30", "Commerce Disruption", label="disruption")
    if row.outcome == Conclusion.CAUGHT:
        return _catch_the_fleet(t, op)
    if row.outcome == Conclusion.SUCCESS:
        lost = output if row.rp is None else min(output, Fraction(row.rp))
        template = "The hex loses {lost} RP now, and {later} a cycle for {cycles} cycles"
        t.tell("FC-30", template, lost=decimal(lost), later=decimal(row.rp_a_cycle), cycles=row.cycles)
        caught = side_roll(t, op, raider, COMMERCE_RAIDER_CAUGHT.roll(), "FC-30", "The getaway", label="getaway")
        t[op.plunder] = Plunder(lost, row.rp_a_cycle, row.cycles, caught)
    return conclude(t, op, raider if row.outcome == Conclusion.SUCCESS else op.defender)


def _catch_the_fleet(t: Board, op: Operation) -> None:
    """Half of it is lost for good, and the rest fights any defenders twice (FC-R22)."""
    raider = op.attacker
    t[op.plunder] = Plunder(caught=True)
    form_line(t, op, raider, Force.CONVOY)
    half = op.share(strength(t, raider), 50)
    t.tell("FC-30", "{side} is caught, and loses {half} FP", side=raider, half=half)
    for unit, amount in allocate(t, raider, half.quarters):
        hurt(t, unit, amount, "FC-30")
    record_damage(t, op, raider, half.quarters)
    stand_down(t, op)
    if can_fight(t, op, op.defender, Force.FLEET):
        fight_rounds(t, op, _caught_round)
        if not is_decided(t, op):
            return
    else:
        t[op.pool] = 0
        count_the_dead(t, op)
    t[op.fleeing] = False
    conclude(t, op, op.defender, Conclusion.CAUGHT)


@step("FC-30")
def _caught_round(t: Board, op: Operation, rounds_left: bool) -> None:
    fight_on(t, op, IN_SPACE, EXCHANGES_WHEN_CAUGHT, rounds_left)


def boarding(t: Board, op: Operation) -> None:
    """The attacker's unit with most marines boards the target, or else the defender's first ship (FC-40)."""
    parties = [unit for unit in op.attacker.units if marines_of(t, unit) and is_free_to_board(t, unit)]
    if not parties:
        t.tell("FC-40", "{side} has nobody who may board", side=op.attacker)
        return conclude(t, op, op.defender)
    party = max(parties, key=lambda unit: marines_of(t, unit))
    ship = next(ship for ship in ships_afloat(t, op.defender) if op.scenario.target in (None, ship.name))
    if taken := board(t, op, party, ship):
        take_prize(t, op, ship)
    return conclude(t, op, op.attacker if taken else op.defender)


def scuttle_wreck(t: Board, op: Operation) -> None:
    """FC-46."""
    wreck = op.scenario.target or "the wreck"
    scuttled = side_roll(t, op, op.attacker, SCUTTLING, "FC-46", "Scuttling {wreck}", wreck=wreck)
    for unit in op.units:
        if scuttled and t[unit.condition].ship == Ship.SALVAGEABLE:
            t[unit.condition] = t[unit.condition]._replace(ship=Ship.LOST)
    conclude(t, op, op.attacker if scuttled else op.defender)


def token_strike(t: Board, op: Operation) -> None:
    """Strikes with no fight. The attacker wins if they have any effect on the defender (FC-50)."""
    last_round = min(op.rounds, max((number for number, _ in op.strikes), default=1))
    harmed = False
    for number in range(1, last_round + 1):
        begin_round(t, op, number)
        harmed |= op.defender in special_scenarios(t, op, number, op.sides)
        end_round(t, op)
        if is_decided(t, op):
            return
    conclude(t, op, op.attacker if harmed else op.defender)


def lone_mission(t: Board, op: Operation) -> None:
    """An intelligence or Special Forces mission on its own."""
    (mission,) = op.missions
    op.rely_on(t, "FC-R29" if mission.order == Order.ATTACK_ENEMY_SF_TEAM else "FC-R27", "FC-R28")
    succeeded = launch(t, op, mission)
    while t[mission.tries]:
        try_again(t, op, mission)
    conclude(t, op, op.attacker if succeeded else op.defender)

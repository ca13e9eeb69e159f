"""Battles, trials, naval engagements and invasions (FC-3, FC-4, FC-26 to FC-28)."""

from fracas.engine import Board, Narrator, Position, narration, query, step
from fracas.rulesets.fan_council.rules.acting import happens_to
from fracas.rulesets.fan_council.rules.arithmetic import fp
from fracas.rulesets.fan_council.rules.endings import conclude, put_to_flight
from fracas.rulesets.fan_council.rules.exchange import Clash, Verdict, exchange
from fracas.rulesets.fan_council.rules.forces import Force, Forces, can_fight, ground_fp, has_ground
from fracas.rulesets.fan_council.rules.interdiction import (
    InterdictUnusually,
    contest_interdiction,
    interdiction_holds,
    is_interdicted,
    pirate_transit,
    raise_interdiction,
    recall_patrols,
)
from fracas.rulesets.fan_council.rules.rounds import fight_rounds, lift_disruption, play_round
from fracas.rulesets.fan_council.rules.state import NOBODY, Operation, Side
from fracas.rulesets.fan_council.rules.terms import GROUND_TYPES, SHIPS, Order, UnitOrder, UnitType

BATTLES_IN_AN_INVASION = 3
ON_THE_GROUND: Forces = (Force.GROUND_AND_AIR, Force.GROUND_AND_AIR)
IN_SPACE: Forces = (Force.FLEET, Force.FLEET)


def battle(t: Board, op: Operation) -> None:
    """FC-3. A trial (FC-27) is one too, but is interdicted only on orders, or by a blockade after a failed transit."""
    trial = op.scenario.order == Order.TRIAL
    slipped_in = op.scenario.pirate_transit and pirate_transit(t, op)
    recall_patrols(t, op)
    if not slipped_in:
        caught = op.scenario.hex.blockade and bool(op.scenario.pirate_transit)
        _meet_interdiction(t, op, is_usual=caught or not trial)
    _pursue(t, op, fight_rounds(t, op, _battle_round))


def invasion(t: Board, op: Operation) -> None:
    """FC-4. Patrols always come."""
    _meet_interdiction(t, op, is_usual=True)
    _pursue(t, op, fight_rounds(t, op, _invasion_round))


def naval_engagement(t: Board, op: Operation) -> None:
    """FC-26."""
    recall_patrols(t, op)
    fight_rounds(t, op, _naval_round)


def blockade(t: Board, op: Operation) -> None:
    """A blockade is laid by winning the hex's space (FC-28, FC-R36)."""
    op.rely_on(t, "FC-R36")
    fight_rounds(t, op, _naval_round)


def break_interdiction(t: Board, op: Operation) -> None:
    """FC-36, as an order of its own: the attacker wins by getting through."""
    recall_patrols(t, op)
    _meet_interdiction(t, op, is_usual=True)
    fight_rounds(t, op, _breaking_round)


def _meet_interdiction(t: Board, op: Operation, *, is_usual: bool) -> None:
    if not op.scenario.landed and not op.scenario.battles:
        raise_interdiction(t, op, op.defender, is_usual=is_usual)


def set_down(t: Board, op: Operation) -> None:
    """The attacker's troops reach the ground."""
    troops = (unit for unit in op.attacker.units if unit.type in GROUND_TYPES and unit.listed.order != UnitOrder.HOLD)
    happens_to(t, op, "enter", troops)


def _land(t: Board, op: Operation) -> None:
    if t.changes("enter") and not t[op.landed]:
        set_down(t, op)
    t[op.landed] = True


def _is_held_off(t: Board, op: Operation, rounds_left: bool) -> bool:
    """While an interdiction holds, the round goes on fighting it (FC-R13)."""
    if not is_interdicted(t, op):
        _land(t, op)
        return False
    if not interdiction_holds(t, op):
        # Strikes have broken it, which leaves this round without an exchange.
        _land(t, op)
        lift_disruption(t, op)
    elif contest_interdiction(t, op, op.attacker, Force.GROUND, rounds_left):
        t.tell("FC-R13", "{side} cannot get through", side=op.attacker)
        put_to_flight(t, op, op.attacker, on_the_ground=False)
    elif not interdiction_holds(t, op):
        _land(t, op)
    return True


@step("FC-36")
def _breaking_round(t: Board, op: Operation, rounds_left: bool) -> None:
    _is_held_off(t, op, rounds_left)
    if not t[op.fleeing] and not interdiction_holds(t, op):
        conclude(t, op, op.attacker)


def _battle_round(t: Board, op: Operation, rounds_left: bool) -> None:
    if not _is_held_off(t, op, rounds_left):
        forces = (Force.ALL_ARMS, Force.ALL_ARMS) if op.scenario.order == Order.TRIAL else ON_THE_GROUND
        fight_on(t, op, forces, op.scenario.exchanges, rounds_left)


def _naval_round(t: Board, op: Operation, rounds_left: bool) -> None:
    fight_on(t, op, IN_SPACE, op.scenario.exchanges, rounds_left)


def is_unopposed(t: Board, op: Operation, forces: Forces) -> bool:
    """A side with nothing to fight with loses (FC-R11)."""
    able = [side for side in op.sides if can_fight(t, op, side, forces[side.index])]
    for side in op.sides:
        if side not in able:
            t.tell("FC-R11", "{side} has nothing to fight with", side=side)
    if len(able) < 2:
        conclude(t, op, able[0] if able else None)
    return len(able) < 2


def settle(t: Board, op: Operation, verdict: Verdict, forces: Forces) -> None:
    """The winner of this exchange wins the operation."""
    if verdict.driven_off:
        put_to_flight(t, op, verdict.driven_off, on_the_ground=Force.FLEET not in forces)
    else:
        conclude(t, op, verdict.winner)


@query
def _leader(p: Position, op: Operation) -> Side:
    return op.attacker if p[op.lead] > 0 else op.defender


def fight_on(t: Board, op: Operation, forces: Forces, exchanges: int, rounds_left: bool) -> None:
    """The next of so many exchanges. It ends with a side destroyed or driven off, or on summed losses (FC-R11)."""
    if is_unopposed(t, op, forces):
        return
    t[op.fought] = number = t[op.fought] + 1
    goes_on = number < exchanges or _may_pursue(t, op)
    verdict = exchange(t, op, Clash(forces, goes_on, rounds_left, summed=exchanges > 1))
    agreed = op.games and t[op.games_played] <= len(op.games) and op.games[t[op.games_played] - 1].winner
    if verdict.destroyed or verdict.driven_off or (number == exchanges and (exchanges == 1 or agreed)):
        settle(t, op, verdict, forces)
    elif number == exchanges:
        conclude(t, op, winner := _leader(t, op))
        _tell_lead(t, op, winner)


@narration
def _tell_lead(t: Narrator, op: Operation, winner: Side) -> None:
    template = "Over all the exchanges {side} has lost {amount} FP less" if t[op.lead] else "The losses are equal"
    t.tell("FC-R11", template, side=winner, amount=fp(abs(t[op.lead])))


@step("FC-4")
def _invasion_round(t: Board, op: Operation, rounds_left: bool) -> None:
    """FC-R14."""
    if _is_held_off(t, op, rounds_left):
        return
    op.rely_on(t, "FC-R14")
    if is_unopposed(t, op, ON_THE_GROUND):
        for side, enemy in op.pairs:
            if t[op.result].winner == enemy.name:
                put_to_flight(t, op, side, on_the_ground=True)
        return
    third = len(t[op.battles]) == BATTLES_IN_AN_INVASION - 1
    verdict = exchange(t, op, Clash(ON_THE_GROUND, not third or _may_pursue(t, op), rounds_left))
    t[op.battles] += (verdict.winner.name if verdict.winner else NOBODY,)
    _judge_invasion(t, op, verdict.driven_off)


@query
def _weaker_on_the_ground(p: Position, op: Operation) -> Side:
    return op.defender if ground_fp(p, op.defender) < ground_fp(p, op.attacker) else op.attacker


@step("FC-4")
def _judge_invasion(t: Board, op: Operation, driven_off: Side | None) -> None:
    grounded = [side for side in op.sides if has_ground(t, side)]
    battles = t[op.battles]
    if not grounded:
        t.tell("FC-4", "Neither side has any ground forces left")
        conclude(t, op, None)
    elif len(grounded) == 1:
        _lose_invasion(t, op, op.enemy_of(grounded[0]), "has no ground forces left")
    elif driven_off:
        _lose_invasion(t, op, driven_off, "is driven off")
    elif len(battles) < BATTLES_IN_AN_INVASION:
        return
    elif swept := [side for side, enemy in op.pairs if set(battles) == {enemy.name}]:
        _lose_invasion(t, op, swept[0], "has lost all three battles")
    else:
        _lose_invasion(t, op, _weaker_on_the_ground(t, op), "is not the stronger on the ground after three battles")


def _lose_invasion(t: Board, op: Operation, loser: Side, why: str) -> None:
    t.tell("FC-4", "{side} {why}, and loses the invasion", side=loser, why=why)
    put_to_flight(t, op, loser, on_the_ground=True)


def _may_pursue(t: Board, op: Operation) -> bool:
    orders = {unit.listed.order for unit in op.attacker.units if unit.type in (*SHIPS, UnitType.AERO)}
    may_choose_to = None in orders and not t.declines(InterdictUnusually(op.attacker))
    return may_choose_to or UnitOrder.OFFENSIVE_INTERDICTION in orders


def _pursue(t: Board, op: Operation, last_round: int) -> None:
    """A beaten defender's troops must get past any offensive interdiction, as the attacker's did (FC-34)."""
    if not t[op.fleeing] or t[op.result].winner != op.attacker.name or t[op.interdiction]:
        return
    if not has_ground(t, op.defender) or not raise_interdiction(t, op, op.attacker, is_usual=False):
        return
    for number in range(last_round + 1, op.rounds + 1):
        play_round(t, op, number, _breakout_round)
        if not t[op.fleeing] or not interdiction_holds(t, op):
            return
    t.tell("FC-34", "The turn ends with {side} still trapped", side=op.defender)
    t[op.fleeing] = False


@step("FC-34")
def _breakout_round(t: Board, op: Operation, rounds_left: bool) -> None:
    if interdiction_holds(t, op) and contest_interdiction(t, op, op.defender, Force.GROUND, rounds_left):
        t.tell("FC-34", "{side} cannot get away", side=op.defender)
        t[op.fleeing] = False

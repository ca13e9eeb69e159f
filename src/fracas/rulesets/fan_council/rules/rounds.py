"""The combat procedure (FC-7): a round."""

from collections.abc import Callable
from typing import ClassVar

from fracas.engine import NO_ORDER, Board, Modifier, NoOrder, Position, Total, step
from fracas.rulesets.fan_council.rules.acting import side_roll
from fracas.rulesets.fan_council.rules.arithmetic import fp
from fracas.rulesets.fan_council.rules.asks import Ordered, Premise
from fracas.rulesets.fan_council.rules.endings import is_decided, result_of, take_stock
from fracas.rulesets.fan_council.rules.forces import declare, ships_afloat, who_knows
from fracas.rulesets.fan_council.rules.horrors import count_the_dead
from fracas.rulesets.fan_council.rules.missions import launch, try_again
from fracas.rulesets.fan_council.rules.reserves import call_reserves, land_reserves
from fracas.rulesets.fan_council.rules.state import Absent, Initiative, Operation, Post, Ship, Side, Unit
from fracas.rulesets.fan_council.rules.strikes import make_strikes
from fracas.rulesets.fan_council.rules.tables import TWO_D6
from fracas.rulesets.fan_council.rules.terms import SHIPS, Order
from fracas.rulesets.fan_council.rules.tokens import declare_strikes

#: What a round is fought for. It is told whether the turn has another round.
Contest = Callable[[Board, Operation, bool], None]


class Attack(Premise[str]):
    rule = "FC-7"
    question = "Your order for this round?"
    labels: ClassVar = {"attack": "Attack", "hold": "Hold, and fight only if attacked"}


class QuitAlliance(Ordered):
    rule = "FC-5"
    question = "Does the ally leave?"


class Scuttle(Premise[bool]):
    ship: Unit
    round: int
    rule = "FC-46"
    question = "Scuttle {ship}?"
    labels: ClassVar = {False: "No", True: "Scuttle it"}

    def order(self, p: Position) -> bool | NoOrder:
        due = self.ship.listed.scuttle_in
        return NO_ORDER if due is None else due == self.round

    def pieces(self, answer: bool) -> tuple[str, ...]:
        return (self.ship.name,) * answer


def fight_rounds(t: Board, op: Operation, contest: Contest) -> int:
    """Until the operation is decided or the turn runs out. Gives the number of the last round."""
    for number in range(1, op.rounds + 1):
        play_round(t, op, number, contest)
        if is_decided(t, op):
            break
    return number


@step("FC-7")
def play_round(t: Board, op: Operation, number: int, contest: Contest, *, raid: bool = False) -> None:
    """A raid is too quick for holding back or for reserves, and a scout that stays gives up the initiative (FC-23)."""
    begin_round(t, op, number)
    declaring = op.sides if op.scenario.order == Order.NAVAL_RECON else _roll_initiative(t, op)
    for side in declaring:
        if any(unit.type in SHIPS for unit in side.units):
            _scuttle(t, side, number)
    attacked = raid or any(not t[side.disrupted] and t.ask(Attack(side)) == "attack" for side in declaring)
    special_scenarios(t, op, number, declaring)
    if attacked:
        contest(t, op, number < op.rounds)
    else:
        t.tell("FC-R9", "Neither side attacks, so the round passes")
        lift_disruption(t, op)
    end_round(t, op)
    if not is_decided(t, op):
        take_stock(t, op)
    if not raid and not is_decided(t, op):
        for side in op.sides:
            call_reserves(t, op, side, number)


def lift_disruption(t: Board, op: Operation) -> None:
    for side in op.sides:
        t[side.disrupted] = False


def begin_round(t: Board, op: Operation, number: int) -> None:
    t.heading("FC-7", "Round {number}", number=number)
    t[op.rounds_fought] = number
    for side in op.sides:
        if any(unit.listed.reserve for unit in side.units):
            land_reserves(t, op, side, number)
        for unit in side.units:
            if unit.listed.leaves_in == number and t.ask(QuitAlliance(side)):
                _quit(t, op, unit)
    t.begin_round(number)


@step("FC-5")
def _quit(t: Board, op: Operation, ally: Unit) -> None:
    with t.heard_by(lambda: who_knows(t, op, ally)):
        t.tell("FC-5", "{ally} quits the alliance, and disengages", ally=ally)
    t[ally.condition] = t[ally.condition]._replace(post=Post.GONE)


def end_round(t: Board, op: Operation) -> None:
    if t.keeps(op.round_damage):
        count_the_dead(t, op)
    for side in op.sides:
        absent = t[side.absent]
        t[side.absent] = Absent(this_turn=absent.this_turn, scattered=absent.scattered_next_round)
    if t.end_round() and (decreed := result_of(t, op)) != t[op.result]:
        t[op.result], t[op.fleeing] = decreed, False


def _roll_initiative(t: Board, op: Operation) -> tuple[Side, Side]:
    """The sides in the order that they declare. It changes nothing else (FC-R31), so odds do without it."""
    if not op.options.initiative or not t.keeps(op.attacker.initiative):
        return op.sides
    standings = t[op.attacker.initiative], t[op.defender.initiative]
    for side, standing in zip(op.sides, standings, strict=True):
        t[side.initiative] = standing._replace(holds_prisoner=False)
    last = _declares_last(t, op, standings)
    t.tell("FC-6", "{side} has the initiative, and declares last", side=last)
    op.rely_on(t, "FC-R31")
    return op.enemy_of(last), last


def _declares_last(t: Board, op: Operation, standings: tuple[Initiative, Initiative]) -> Side:
    if standings[0].holds_prisoner != standings[1].holds_prisoner:
        return op.sides[standings[1].holds_prisoner]
    totals = []
    for side, standing in zip(op.sides, standings, strict=True):
        modifiers = Modifier(int(standing.won_last_exchange), "last winner"), Modifier(standing.bonus, "events")
        totals.append(side_roll(t, op, side, Total(TWO_D6, modifiers), "FC-6", "Initiative for {side}"))
    return op.attacker if totals[0] > totals[1] else op.defender


@step("FC-46")
def _scuttle(t: Board, side: Side, number: int) -> None:
    """A scuttled ship leaves the fight with all its FP, and can be salvaged."""
    afloat = ships_afloat(t, side)
    for ship in side.units:
        if ship in afloat and (effect := ship.effects.forbidden_by(t, "scuttle")):
            if ship.listed.scuttle_in == number:
                t.skip_order(side.name, "FC-46", "{effect} forbids scuttling {ship}", effect=effect, ship=ship)
        elif ship in afloat and t.ask(Scuttle(side, ship, number)):
            before = t[ship.condition]
            t[ship.condition] = before._replace(quarters=0, hull=0, behind=0, ship=Ship.SALVAGEABLE)
            declare(t, side, [ship])
            template = "{ship} is scuttled, and {amount} FP leave the fight"
            t.tell("FC-46", template, ship=ship, amount=fp(before.quarters))
        elif ship.listed.scuttle_in == number:
            t.skip_order(side.name, "FC-46", "{ship} is not there to be scuttled", ship=ship)


def special_scenarios(t: Board, op: Operation, number: int, declaring: tuple[Side, Side]) -> tuple[Side, ...]:
    """Missions inside the fight, and then token strikes. Gives the sides that strikes have harmed."""
    for mission in op.missions:
        if number == mission.round and t[mission.tries]:
            launch(t, op, mission)
        elif number > mission.round:
            try_again(t, op, mission)
    armed = (side for side in declaring if any(any(unit.tokens.initial) for unit in side.units))
    declared = [strike for side in armed for strike in declare_strikes(t, op, side, number)]
    return make_strikes(t, op, declared) if declared else ()

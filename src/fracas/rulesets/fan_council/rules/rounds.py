"""The combat procedure (FC-7): a round, and the ways in which an operation ends."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial

from fracas.engine import EVERYONE, Board, Modifier, Position, Table, Total, only, query, rule, step
from fracas.rulesets.fan_council.rules import asks as doctrine
from fracas.rulesets.fan_council.rules.arithmetic import QUARTERS, fp
from fracas.rulesets.fan_council.rules.forces import declare, present_fp, ships_afloat
from fracas.rulesets.fan_council.rules.horrors import count_the_dead
from fracas.rulesets.fan_council.rules.losses import surrender, surrender_militia
from fracas.rulesets.fan_council.rules.missions import launch, try_again
from fracas.rulesets.fan_council.rules.reserves import call_reserves, land_reserves
from fracas.rulesets.fan_council.rules.state import (
    NOBODY,
    Absent,
    Initiative,
    Operation,
    Post,
    Result,
    Ship,
    Side,
    Unit,
)
from fracas.rulesets.fan_council.rules.strikes import declare_strikes, make_strikes
from fracas.rulesets.fan_council.rules.tables import TWO_D6
from fracas.rulesets.fan_council.rules.terms import SHIPS, Order, Outcome, Terms

#: What a round is fought for. It is told whether the turn has another round.
Contest = Callable[[Board, Operation, bool], None]

_FOR_THE_GROUND = (Order.BATTLE, Order.TRIAL, Order.INVASION)


def is_decided(p: Position, op: Operation) -> bool:
    return p[op.result].outcome != Outcome.CONTINUES


def conclude(t: Board, op: Operation, winner: Side | None, outcome: Outcome | None = None) -> None:
    usual = Outcome.SUCCESS if winner is op.attacker else Outcome.FAILURE
    t[op.result] = Result(outcome or usual, winner.name if winner else NOBODY)


def put_to_flight(t: Board, op: Operation, loser: Side, *, on_the_ground: bool) -> None:
    """A side that is driven off loses (FC-R8), and leaves its militia to surrender (FC-R17)."""
    conclude(t, op, op.enemy_of(loser))
    t[op.fleeing] = True
    if on_the_ground:
        surrender_militia(t, op, loser)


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
        _scuttle_ships(t, side, number)
    attacked = raid or any(not t[side.disrupted] and doctrine.attacks(t, side) for side in declaring)
    special_scenarios(t, op, number, declaring)
    if attacked:
        contest(t, op, number < op.rounds)
    else:
        t.tell("FC-R9", "Neither side attacks, so the round passes")
        lift_disruption(t, op)
    end_round(t, op)
    if not is_decided(t, op):
        _take_stock(t, op)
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
            if unit.listed.leaves_in == number and doctrine.quits_alliance(t, side):
                _quit(t, side, unit)


@step("FC-5")
def _quit(t: Board, side: Side, ally: Unit) -> None:
    with t.heard_by(lambda: EVERYONE if ally.name in t[side.declared] else only(side.name)):
        t.tell("FC-5", "{ally} quits the alliance, and disengages", ally=ally)
    t[ally.condition] = t[ally.condition]._replace(post=Post.GONE)


def end_round(t: Board, op: Operation) -> None:
    if t.keeps(op.round_damage):
        count_the_dead(t, op)
    for side in op.sides:
        absent = t[side.absent]
        t[side.absent] = Absent(this_turn=absent.this_turn, scattered=absent.scattered_next_round)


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


@rule("FC-6")
def _declares_last(t: Table, op: Operation, standings: tuple[Initiative, Initiative]) -> Side:
    if standings[0].holds_prisoner != standings[1].holds_prisoner:
        return op.sides[standings[1].holds_prisoner]
    totals = []
    for side, standing in zip(op.sides, standings, strict=True):
        modifiers = Modifier(int(standing.won_last_exchange), "last winner"), Modifier(standing.bonus, "events")
        totals.append(t.roll(Total(TWO_D6, modifiers), "FC-6", side.name, "Initiative for {side}", side=side))
    return op.attacker if totals[0] > totals[1] else op.defender


def _scuttle_ships(t: Board, side: Side, number: int) -> None:
    if any(unit.type in SHIPS for unit in side.units):
        _scuttle(t, side, number)


@step("FC-46")
def _scuttle(t: Board, side: Side, number: int) -> None:
    """A scuttled ship leaves the fight with all its FP, and can be salvaged."""
    afloat = ships_afloat(t, side)
    for ship in side.units:
        if ship in afloat and doctrine.scuttles(t, side, ship, number):
            condition = t[ship.condition]
            t[ship.condition] = condition._replace(quarters=0, hull=0, behind=0, ship=Ship.SALVAGEABLE)
            declare(t, side, [ship])
            t.tell(
                "FC-46", "{ship} is scuttled, and {amount} FP leave the fight", ship=ship, amount=fp(condition.quarters)
            )
        elif ship.listed.scuttle_in == number:
            doctrine.call_off(t, "FC-46", side, "{ship} is not there to be scuttled", ship=ship)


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


@query
def _is_below(p: Position, side: Side, threshold: Fraction) -> bool:
    return present_fp(p, side) < threshold * QUARTERS


@step("FC-17")
def _take_stock(t: Board, op: Operation) -> None:
    """Each side may retreat or surrender. If both would, neither does (FC-R8)."""
    resolves = [
        doctrine.resolve(t, side, partial(_is_below, t, side), may_retreat=not t[side.disrupted]) for side in op.sides
    ]
    for giving_way in "surrender", "retreat":
        sides = [side for side in op.sides if resolves[side.index] == giving_way]
        if len(sides) == 2:
            t.tell("FC-R8", "Both sides would {give_way}, so neither does", give_way=giving_way)
        elif sides and giving_way == "surrender":
            return _capitulate(t, op, sides[0])
        elif sides:
            t.tell("FC-17", "{side} retreats", side=sides[0])
            return put_to_flight(t, op, sides[0], on_the_ground=op.scenario.order in _FOR_THE_GROUND)
    return None


def _capitulate(t: Board, op: Operation, side: Side) -> None:
    terms = doctrine.terms_of_surrender(t, side, op.enemy_of(side))
    t.tell("FC-17", "{side} surrenders. Terms: {terms}", side=side, terms=terms)
    conclude(t, op, op.enemy_of(side))
    if terms == Terms.SAFE_PASSAGE:
        t[side.retreated] = True
        return
    for unit in side.units:
        surrender(t, op, unit, ransom=terms == Terms.STANDARD)

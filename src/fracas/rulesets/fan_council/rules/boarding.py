"""Marines against a ship (FC-40 to FC-42, FC-47, FC-R20)."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from fracas.engine import Board, Modifier, NoOrder, Position, Table, itemised, ordered, query, rule, step, total_of
from fracas.rulesets.fan_council.rules.arithmetic import fp
from fracas.rulesets.fan_council.rules.asks import SideAsk
from fracas.rulesets.fan_council.rules.forces import declare, ships_afloat
from fracas.rulesets.fan_council.rules.horrors import spend_chemical
from fracas.rulesets.fan_council.rules.losses import reduced, withdraw_from_line
from fracas.rulesets.fan_council.rules.state import Operation, Ship, Side, Unit
from fracas.rulesets.fan_council.rules.tables import D4, SIMPLE_RESOLUTION, Row, roll_amount
from fracas.rulesets.fan_council.rules.terms import GROUND_TYPES, SHIPS, Order, Quality, UnitOrder, UnitType

SHIPS_MILITIA = 4


class Melee(NamedTuple):
    op: Operation
    party: Unit
    ship: Unit
    chemical: bool
    boarders: int
    marines: int
    militia: int
    taxis: int
    #: Each side's posted rolls, the boarders' first.
    posted: tuple[tuple[int, ...], tuple[int, ...]]

    def is_over(self) -> bool:
        return not self.boarders or not self.marines + self.militia


def marines_of(p: Position, unit: Unit) -> int:
    condition = p[unit.condition]
    return condition.present if unit.type == UnitType.MARINES else p[unit.marines]


def is_free_to_board(p: Position, unit: Unit) -> bool:
    return not (unit.effects.forbidden_by(p, "board") or unit.effects.forbidden_by(p, "fight"))


def _boarding_party(p: Position, side: Side) -> Unit | None:
    """The unit in the fight with most marines."""
    line = p[side.fighting.line]
    joining = (unit for unit in side.units if unit.listed.order != UnitOrder.HOLD)
    units = [unit for unit in joining if unit.type == UnitType.MARINES or (unit.listed.marines and line[unit.place])]
    able = (unit for unit in units if marines_of(p, unit) and is_free_to_board(p, unit))
    return max(able, key=partial(marines_of, p), default=None)


def _ships_in_the_fight(p: Position, side: Side) -> list[Unit]:
    return [ship for ship in ships_afloat(p, side) if p[side.fighting.line][ship.place]]


def may_board(p: Position, side: Side, enemy: Side) -> bool:
    """In a naval exchange, a side with marines boards an enemy with a ship (FC-R19)."""
    return any(unit.type in SHIPS for unit in enemy.units) and _may_board(p, side, enemy)


@query
def _may_board(p: Position, side: Side, enemy: Side) -> bool:
    troops = (p[each.fighting.line][u.place] for each in (side, enemy) for u in each.units if u.type in GROUND_TYPES)
    return _boarding_party(p, side) is not None and not any(troops) and bool(_ships_in_the_fight(p, enemy))


def _boarding_roll(t: Table, side: Side, posted: tuple[int, ...], bonus: int) -> Row:
    if not posted:
        roll = SIMPLE_RESOLUTION.roll(Modifier(bonus, "chemical"))
        return t.roll(roll, "FC-40", side.name, "{side} fights on board", side=side)
    added = t.additions("FC-40", side.name)
    t.tell("FC-40", "{side} has posted a roll of {total}{added}", side=side, total=posted[0], added=itemised(added))
    return SIMPLE_RESOLUTION(posted[0] + bonus + total_of(added))


@rule("FC-40", "FC-42")
def _fight_on_board(t: Table, melee: Melee) -> Melee:
    op, party, ship = melee.op, melee.party, melee.ship
    with t.acting(party, ship):
        row = _boarding_roll(t, op.side_of(party), melee.posted[0], melee.chemical)
    with t.acting(ship, party):
        reply = _boarding_roll(t, op.side_of(ship), melee.posted[1], 0)
    blow = op.share(melee.boarders + melee.taxis, row.percent)
    answer = op.share(melee.marines + melee.militia, reply.percent)
    dealt, taken = max(1, blow.quarters), max(1, answer.quarters)
    boarders = max(0, melee.boarders - taken)
    marines = max(0, melee.marines - dealt)
    militia = max(0, melee.militia - max(0, dealt - melee.marines))
    t.tell("FC-R20", "Boarders deal {blow}; defenders deal {answer}; each at least 0.25", blow=blow, answer=answer)
    if militia and boarders and "R" in row.letters:
        t.tell("FC-42", "The ship's militia surrenders")
        militia = 0
    left = {"boarders": fp(boarders), "marines": fp(marines), "militia": fp(militia)}
    t.tell("FC-40", "{boarders} FP of boarders face {marines} of marines and {militia} of militia", **left)
    posted = melee.posted[0][1:], melee.posted[1][1:]
    return melee._replace(boarders=boarders, marines=marines, militia=militia, taxis=0, posted=posted)


def _taxis_docked(t: Table, side: Side, party: Unit) -> int:
    """Each is a quarter of an FP, on the first roll (FC-41)."""
    taxis = party.listed.taxis
    if taxis > 1:
        with t.acting(party):
            taxis = min(taxis, roll_amount(t, D4, "FC-41", side.name, "Battle taxis"))
    if taxis:
        t.tell("FC-41", "Battle taxis add {amount} FP to the first roll", amount=fp(taxis))
    return taxis


def _gas(t: Board, op: Operation, party: Unit) -> bool:
    """Spend a chemical token, the party's own by choice. A scenario that lists none for the side takes it on trust."""
    units = (party, *op.attacker.units)
    carrier = next((unit for unit in units if t[unit.tokens].chemical), None)
    if has_token := carrier is not None or not any(unit.tokens.initial.chemical for unit in units):
        spend_chemical(t, op, carrier)
    return has_token


@step("FC-40")
def board(t: Board, op: Operation, party: Unit, ship: Unit) -> bool:
    """Fight until the ship is taken or the boarders are dead, and say whether it is taken."""
    side, crew = op.side_of(party), op.side_of(ship)
    chemical = op.scenario.operation.chemical and side is op.attacker and _gas(t, op, party)
    t.tell("FC-40", "{party} boards {ship}", party=party, ship=ship)
    declare(t, side, [party])
    op.rely_on(t, "FC-R20")
    boarders = marines_of(t, party)
    militia = SHIPS_MILITIA if ship.type == UnitType.WARSHIP else 0
    posted = (t[side.posted], t[crew.posted]) if op.scenario.order == Order.BOARDING else ((), ())
    melee = Melee(op, party, ship, chemical, boarders, t[ship.marines], militia, _taxis_docked(t, side, party), posted)
    melee = t.repeat(_fight_on_board, melee, Melee.is_over)
    t[ship.marines] = melee.marines
    if party.type == UnitType.MARINES:
        t[party.condition] = reduced(t[party.condition], boarders - melee.boarders)
    else:
        t[party.marines] = melee.boarders
    if not melee.boarders:
        t.tell("FC-40", "The boarders are repelled")
    return melee.boarders > 0


@step("FC-47")
def take_prize(t: Board, op: Operation, ship: Unit) -> int:
    """The hull changes hands, green; its fighters escape. Gives the FP that its side has lost."""
    condition = t[ship.condition]
    prize = op.regraded(condition.hull, condition.quality, Quality.GREEN)
    after = reduced(condition, condition.hull, hull_first=True)._replace(ship=Ship.CAPTURED)
    t[ship.condition] = after if after.quarters else after._replace(quality=Quality.GREEN)
    t[ship.prize] = prize.quarters
    template = "{ship} is taken. Under a green prize crew it is {prize} FP, and can only move"
    t.tell("FC-47", template, ship=ship, prize=prize)
    if after.quarters:
        t.tell("FC-47", "{amount} FP of its fighters escape", amount=fp(after.quarters))
    return condition.hull


class ChooseShip(SideAsk[Unit]):
    ships: list[Unit]
    #: The name of the ship that the side has come for, if any.
    prize: str | None
    rule = "FC-40"
    question = "Which ship do you board?"

    def options(self, p: Position) -> Sequence[Unit]:
        return self.ships

    def order(self, p: Position) -> Unit | NoOrder:
        return ordered(next((ship for ship in self.ships if ship.name == self.prize), None))


@step("FC-40")
def seize_opportunity(t: Board, op: Operation, side: Side) -> None:
    """Board in the middle of an exchange."""
    enemy = op.enemy_of(side)
    party, ships = _boarding_party(t, side), _ships_in_the_fight(t, enemy)
    if party is None or not ships:
        t.tell("FC-40", "{side} has nobody left to board with, or no ship left to board", side=side)
    elif board(t, op, party, ship := t.ask(ChooseShip(side, ships, op.scenario.target)) if ships[1:] else ships[0]):
        hull = take_prize(t, op, ship)
        t[enemy.fighting.lost] += hull
        withdraw_from_line(t, enemy, ship, hull)

"""What damage, capture and demotion do to units."""

from collections.abc import Sequence
from fractions import Fraction

from fracas.engine import Board, Check, Position, Table, Teller, narration, step
from fracas.rulesets.fan_council.rules.arithmetic import fp, scaled
from fracas.rulesets.fan_council.rules.asks import SideAsk
from fracas.rulesets.fan_council.rules.forces import declare
from fracas.rulesets.fan_council.rules.state import Condition, Operation, Post, Ship, Side, Unit
from fracas.rulesets.fan_council.rules.tables import TWO_D6
from fracas.rulesets.fan_council.rules.terms import FIGHTS, SHIPS, Quality, UnitType

GREEN_RANSOM_PERCENT = 20
SURVIVAL = Check(TWO_D6, needs=6, passes="the escorts take it first", fails="the ship itself is hit")


def reduced(condition: Condition, amount: int, fate: Ship = Ship.WRECKED, *, hull_first: bool = False) -> Condition:
    """A unit's other FP go before its hull, unless the hull is hit (FC-R19). A ship with no hull left meets `fate`."""
    left = condition.quarters - amount
    hull = max(0, condition.hull - amount) if hull_first else min(condition.hull, left)
    ship = fate if condition.hull and not hull else condition.ship
    return Condition(left, hull, condition.quality, ship, condition.post, condition.behind)


class TakeLosses(SideAsk[Unit]):
    units: list[Unit]
    quarters: int
    rule = "FC-R4"

    def prompt(self, p: Position) -> str:
        return f"You have {fp(self.quarters):g} FP to lose. Which unit takes it first?"

    def options(self, p: Position) -> Sequence[Unit]:
        return self.units


def allocate(t: Board, side: Side, amount: int) -> list[tuple[Unit, int]]:
    """Take FP out of the fight, one unit emptied before the next (FC-R4)."""
    line, shares = list(t[side.fighting.line]), []
    while amount:
        units = [unit for unit in side.units if line[unit.place]]
        unit = t.ask(TakeLosses(side, units, amount)) if units[1:] and amount < sum(line) else units[0]
        taken = min(amount, line[unit.place])
        shares.append((unit, taken))
        line[unit.place] -= taken
        amount -= taken
    t[side.fighting.line] = tuple(line)
    return shares


def withdraw_from_line(t: Board, side: Side, unit: Unit, amount: int) -> int:
    """Take up to this much of one unit out of the fight, and say how much that was."""
    line = list(t[side.fighting.line])
    amount = min(amount, line[unit.place])
    line[unit.place] -= amount
    t[side.fighting.line] = tuple(line)
    return amount


def hurt(t: Board, unit: Unit, amount: int, rule: str, fate: Ship = Ship.WRECKED, *, hull_first: bool = False) -> None:
    before = t[unit.condition]
    t[unit.condition] = after = reduced(before, amount, fate, hull_first=hull_first)
    _tell_loss(t, unit, before, after, rule)


@narration
def _tell_loss(t: Teller, unit: Unit, before: Condition, after: Condition, rule: str) -> None:
    template = "{unit} loses {amount} FP and has {left}" if after.quarters else "{unit} loses its last {amount} FP"
    t.tell(rule, template, unit=unit, amount=fp(before.quarters - after.quarters), left=fp(after.quarters))
    if after.ship != before.ship:
        survivors = "; its survivors fight on as aerospace" if after.quarters else ""
        t.tell("FC-43", "The ship {unit} is destroyed" + survivors, unit=unit)


def fails_survival(t: Board, side: Side, unit: Unit, amount: int) -> bool:
    """A ship's unit rolls when it is damaged but not wiped out (FC-43)."""
    condition = t[unit.condition]
    if unit.type not in SHIPS or condition.ship != Ship.AFLOAT or amount == condition.quarters:
        return False
    with t.acting(unit):
        return not t.roll(SURVIVAL, "FC-43", side.name, "Survival of {unit}", unit=unit)


def weaken_interdiction(t: Board, op: Operation, unit: Unit, amount: int) -> None:
    """Losses outside an exchange count towards an interdiction's failing (FC-35)."""
    interdiction = t[op.interdiction]
    if interdiction and interdiction.includes(op.side_of(unit).index, unit.place):
        t[op.interdiction] = interdiction._replace(margin=max(0, interdiction.margin - 4 * amount))


def record_damage(t: Board, op: Operation, side: Side, amount: int) -> None:
    t.add(side.damage, amount)
    record_toll(t, op, amount)


def record_toll(t: Board, op: Operation, amount: int) -> None:
    """Count damage for the Horrors of War and for salvage, which only fights have (FC-R16)."""
    t.add(op.round_damage, amount)
    if op.scenario.order in FIGHTS:
        t.add(op.pool, amount)


def reinforce(t: Board, unit: Unit, amount: int) -> None:
    """Give a unit FP, never to its hull (FC-R10)."""
    before = t[unit.condition]
    t[unit.condition] = Condition(before.quarters + amount, *before[1:])


def regrade(t: Board, op: Operation, unit: Unit, levels: int, rule: str) -> None:
    """Move a unit's quality, and its FP with it (FC-R3)."""
    before = t[unit.condition]
    quality = before.quality.shifted(levels)
    if quality == before.quality:
        return
    whole, hull, behind = (
        op.regraded(amount, before.quality, quality) for amount in (before.quarters, before.hull, before.behind)
    )
    least = min(1, before.hull)
    t[unit.condition] = before._replace(
        quarters=max(least, whole.quarters), hull=max(least, hull.quarters), behind=behind.quarters, quality=quality
    )
    t.tell(rule, "{unit} is now {quality}: {working} FP", unit=unit, quality=quality, working=whole)
    op.rely_on(t, "FC-R3")


def spoils(t: Table, op: Operation, unit: Unit, amount: int, quality: Quality) -> tuple[int, int]:
    """The equipment and the ransom that surrendered FP are worth (FC-17, FC-R17)."""
    template = "{unit} gives up {amount} FP. Equipment: {equipment} FP. Ransom: {ransom} RP"
    if quality == Quality.GREEN:
        ransom = op.share(amount, GREEN_RANSOM_PERCENT)
        t.tell("FC-17", template, unit=unit, amount=fp(amount), equipment=fp(amount), ransom=ransom)
        return amount, ransom.quarters
    multiplier = op.multiplier(quality)
    equipment = scaled(amount, Fraction(1), multiplier, op.options.halves)
    crews = scaled(amount, max(multiplier - op.multiplier(Quality.GREEN), Fraction(0)), multiplier, op.options.halves)
    t.tell("FC-17", template, unit=unit, amount=fp(amount), equipment=equipment, ransom=crews)
    return equipment.quarters, crews.quarters


@step("FC-17")
def give_up(t: Board, op: Operation, unit: Unit, amount: int, *, ransom: bool = True) -> None:
    """Some of a unit surrenders."""
    condition, captor = t[unit.condition], op.enemy_of(op.side_of(unit))
    t[unit.condition] = reduced(condition, amount, Ship.CAPTURED)
    equipment, crews = spoils(t, op, unit, amount, condition.quality)
    op.rely_on(t, "FC-R17")
    t.add(captor.equipment, equipment)
    t.add(captor.ransom, crews if ransom else 0)


@step("FC-17")
def surrender(t: Board, op: Operation, unit: Unit, *, ransom: bool = True) -> None:
    """All of a unit that is here surrenders, with its ship and its tokens."""
    condition = t[unit.condition]
    if condition.post != Post.HERE or not (condition.present or unit.type in (*SHIPS, UnitType.STOCKPILE)):
        return
    declare(t, op.side_of(unit), [unit])
    t[unit.surrendered] = True
    if condition.present:
        give_up(t, op, unit, condition.present, ransom=ransom)
    if t[unit.condition].ship == Ship.AFLOAT:
        t[unit.condition] = t[unit.condition]._replace(ship=Ship.CAPTURED, hull=0)

"""A pirate base's defences (FC-76, FC-77, FC-R30, FC-R33)."""

from fracas.engine import Board, only, step
from fracas.rulesets.fan_council.rules import tables
from fracas.rulesets.fan_council.rules.acting import as_side
from fracas.rulesets.fan_council.rules.arithmetic import fp, quarters
from fracas.rulesets.fan_council.rules.endings import conclude
from fracas.rulesets.fan_council.rules.raids import raid
from fracas.rulesets.fan_council.rules.state import Defences, Operation, Ship
from fracas.rulesets.fan_council.rules.tables import Chart, Muster
from fracas.rulesets.fan_council.rules.terms import BaseKind, Conclusion, Order, UnitType
from fracas.rulesets.fan_council.scenario.fields import Scenario

WINGS, GARRISON, WARSHIPS = "pirate wings", "pirate garrison", ("pirate warship 1", "pirate warship 2")


def pirate_units(scenario: Scenario) -> dict[str, UnitType]:
    """The units that the tables will fill. A base whose defenders are listed has been rolled before."""
    if scenario.order != Order.PIRATE_BASE or any(unit.side == scenario.defender for unit in scenario.units.values()):
        return {}
    ships = WARSHIPS if _charts(scenario)[0] is tables.STATION_HEAVY_AIR_AFTER_3055 else ()
    return {WINGS: UnitType.AERO, **dict.fromkeys(ships, UnitType.WARSHIP), GARRISON: UnitType.GROUND}


def _charts(scenario: Scenario) -> tuple[Chart[Muster], Chart[Muster]]:
    if scenario.base.kind == BaseKind.GROUND:
        return tables.GROUND_BASE_AIR, tables.GROUND_BASE_FORCES
    heavy, defenders = tables.STATION_HEAVY_AIR, tables.STATION_DEFENDERS
    if scenario.options.after_3055:
        heavy, defenders = tables.STATION_HEAVY_AIR_AFTER_3055, tables.STATION_DEFENDERS_AFTER_3055
    return heavy if scenario.base.heavy else tables.STATION_LIGHT_AIR, defenders


def assault_base(t: Board, op: Operation) -> None:
    """Only a raid can attack one (FC-76). With no attacker, the defences are just rolled."""
    if pirate_units(op.scenario):
        _roll_defences(t, op)
    if op.attacker.units:
        raid(t, op)
    else:
        conclude(t, op, None, Conclusion.NONE)


@step("FC-77")
def _roll_defences(t: Board, op: Operation) -> None:
    op.rely_on(t, "FC-R30", *["FC-R33"] * op.options.after_3055)
    aloft, within = _charts(op.scenario)
    with t.heard_by(lambda: only(op.defender.name)), as_side(t, op, op.defender, "FC-77"):
        air = t.roll(aloft.roll(), "FC-77", None, "Air defences", label="air")
        ground = t.roll(within.roll(), "FC-77", None, "Defenders", label="defenders")
        t[op.defences] = defences = Defences(_worth(op, air), _worth(op, ground))
        template = "The base has {aero} FP aloft and {ground} FP within"
        t.tell("FC-R30", template, aero=fp(defences.aero), ground=fp(defences.ground))
    strengths = {GARRISON: defences.ground}
    if "light_warship" in dict(air):
        strengths |= dict.fromkeys(WARSHIPS, quarters(op.options.pirate_fp.light_warship))
    else:
        strengths[WINGS] = defences.aero
    for unit in op.defender.roster:
        amount = strengths.get(unit.name, 0)
        condition = t[unit.condition]._replace(quarters=amount)
        afloat = amount and unit.type == UnitType.WARSHIP
        t[unit.condition] = condition._replace(hull=amount, ship=Ship.AFLOAT) if afloat else condition


def _worth(op: Operation, muster: Muster) -> int:
    return sum(number * quarters(getattr(op.options.pirate_fp, name)) for name, number in muster)

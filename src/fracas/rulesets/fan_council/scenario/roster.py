"""The units of a scenario, with what it leaves unsaid filled in."""

from fractions import Fraction

from fracas.rulesets.fan_council.rules.arithmetic import quarters
from fracas.rulesets.fan_council.rules.pirates import pirate_units
from fracas.rulesets.fan_council.rules.state import Tokens
from fracas.rulesets.fan_council.rules.terms import SHIPS, BaseKind, Movement, Order, Token, UnitType
from fracas.rulesets.fan_council.rules.tokens import orbital_tokens
from fracas.rulesets.fan_council.scenario.fields import Scenario, UnitModel

Roster = dict[str, UnitModel]

_USUAL_MOVEMENT = {
    UnitType.WARSHIP: Movement.WARSHIP,
    UnitType.MILITIA: Movement.STATIC,
    UnitType.JUMPSHIP: Movement.MOBILE,
    UnitType.SPECIAL_FORCES: Movement.LFB_MOBILE,
}


def roster_of(scenario: Scenario) -> Roster:
    """The listed units and, at a pirate base, its defenders and the marines who leave their ships to storm it."""
    units = dict(scenario.units)
    if scenario.order == Order.PIRATE_BASE and scenario.base.kind == BaseKind.STATION:
        for name, unit in scenario.units.items():
            if unit.side == scenario.attacker and unit.marines and f"{name} marines" not in units:
                units[name] = unit.model_copy(update={"marines": Fraction(0)})
                units[f"{name} marines"] = UnitModel(
                    side=unit.side, fp=unit.marines, type=UnitType.MARINES, traits=unit.traits, statuses=unit.statuses
                )
    for name, kind in pirate_units(scenario).items():
        units.setdefault(name, UnitModel(side=scenario.defender, fp=Fraction(0), type=kind))
    return units


def type_of(unit: UnitModel) -> UnitType:
    """A Special Forces team fights on the ground, or else in the air (FC-64, FC-R34)."""
    return UnitType.AERO if unit.in_air else unit.type


def movement_of(movement: Movement | None, kind: UnitType) -> Movement:
    return movement or _USUAL_MOVEMENT.get(kind, Movement.TRANSPORTED)


def hull_of(unit: UnitModel) -> int:
    return quarters(unit.fp if unit.hull is None else unit.hull) if unit.type in SHIPS else 0


def orbital_allowance(unit: UnitModel) -> dict[Token, int]:
    hull = hull_of(unit) if unit.type == UnitType.WARSHIP else 0
    full, limited = orbital_tokens(hull, quarters(unit.armed_dropships))
    return {Token.ORBITAL: full, Token.ORBITAL_LIMITED: limited}


def tokens_of(unit: UnitModel) -> Tokens:
    """Those listed, and the orbital ones that its ships give it unless fewer are listed (FC-48, FC-49)."""
    held = orbital_allowance(unit) | unit.tokens
    return Tokens(*(held.get(token, 0) for token in Token))

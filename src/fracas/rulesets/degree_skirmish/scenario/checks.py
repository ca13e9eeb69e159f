"""Everything that makes a scenario illegal, other than its orders."""

from collections import Counter

from fracas.engine import Context, words
from fracas.errors import FieldPath
from fracas.rulesets.degree_skirmish.rules.maps import Map, MapKind, Spot
from fracas.rulesets.degree_skirmish.rules.terms import POINTS_PER_AP, PROPULSION
from fracas.rulesets.degree_skirmish.scenario.fields import (
    EVERY_ENEMY,
    MAX_APS_IN_ALL,
    MAX_LOCATIONS,
    MAX_OWN_SEATS,
    MAX_POINTS_IN_ALL,
    MAX_SIDES,
    USUAL_ROUNDS,
    EngageSpec,
    Scenario,
    Skill,
    Terrain,
    UnitSpec,
)


def side_names(scenario: Scenario) -> tuple[str, ...]:
    return tuple(dict.fromkeys(unit.side for unit in scenario.units.values()))


def located(text: str | None, space: Map, field: FieldPath, context: Context) -> Spot | None:
    """A location as written, if it is on the map. If it is not, that is a fault."""
    try:
        return None if text is None else space.locate(text)
    except ValueError as error:
        context.fault(field, str(error), "DS-29" if space.kind is MapKind.LINE else "DS-R17")
        return None


def check(scenario: Scenario, context: Context) -> None:
    _check_field(scenario, context)
    _check_size(scenario, context)
    _check_sides(scenario, context)
    _check_initiative(scenario, context)
    for name, unit in scenario.units.items():
        field = ("units", name)
        _check_equipment(unit, field, context)
        _check_awareness(scenario, unit, field, context)
        if unit.aboard is not None:
            _check_aboard(scenario, unit, unit.aboard, field, context)
        if unit.own_seat and name in side_names(scenario):
            context.fault((*field, "own_seat"), f'a side already has the seat "{name}"; rename the unit', "DS-R26")


def _check_field(scenario: Scenario, context: Context) -> None:
    field = scenario.field
    if field.map is MapKind.NARRATIVE:
        if scenario.engagement:
            context.fault(("engagement",), "a narrative has no engagement roll", "DS-R17")
        if field.terrain is Terrain.AXIS:
            context.fault(("field", "terrain"), "a narrative has no locations for an axis to run along", "DS-R17")
        return
    if field.distance is not None:
        context.fault(("field", "distance"), 'is only for map = "narrative"; give the units locations', "DS-R17")
    if field.map is MapKind.LINE and field.size[1:] not in ([], [1]):
        context.fault(("field", "size"), 'a line has one length; for two, set map = "grid" or "hex"', "DS-29")
    if field.map is not MapKind.LINE and field.size[0] * field.size[-1] > MAX_LOCATIONS:
        context.fault(("field", "size"), f"a map may have at most {MAX_LOCATIONS:,} locations")


def _check_size(scenario: Scenario, context: Context) -> None:
    units, rounds = scenario.units.values(), scenario.rounds or USUAL_ROUNDS
    if sum(unit.own_seat for unit in units) > MAX_OWN_SEATS:
        context.fault(("units",), f"at most {MAX_OWN_SEATS} may have a seat of their own")
    kinds = (kind for unit in units for kind in (unit.front_armor, unit.back_armor, unit.systems or {}))
    points = sum(unit.hp + unit.front_ops for unit in units) + sum(sum(kind.values()) for kind in kinds)
    if points > MAX_POINTS_IN_ALL:
        context.fault(("units",), f"have {points:,} HPs and other points in all; the limit is {MAX_POINTS_IN_ALL:,}")
    aps = sum(sum(dict(unit.aps).values()) + unit.most_propulsion // POINTS_PER_AP for unit in units)
    if aps * rounds > MAX_APS_IN_ALL:
        cause = f"{rounds:,} rounds of {aps:,} APs is past the limit of {MAX_APS_IN_ALL:,} APs in a battle"
        context.fault(("rounds",) if scenario.rounds else ("units",), cause)


def _check_sides(scenario: Scenario, context: Context) -> None:
    sides = side_names(scenario)
    if not 2 <= len(sides) <= MAX_SIDES:
        context.fault(("units",), f"a battle needs two to {MAX_SIDES} sides, not {len(sides)}", "DS-R10")
    elif not any(unit.takes_part for unit in scenario.units.values()):
        context.fault(("units",), "none of them is active", "DS-R10")
    for name, unit in scenario.units.items():
        if unit.side in ("none", EVERY_ENEMY):
            context.fault(("units", name, "side"), f'"{unit.side}" has a meaning of its own, and cannot name a side')
    for name, side in scenario.sides.items():
        if context.known(("sides", name), "side", name, sides):
            _check_engage(scenario, name, side.engage, context)
        if side.held_for >= scenario.options.hold_rounds:
            context.fault(("sides", name, "held_for"), "should be less than hold_rounds", "DS-R25")


def _check_engage(scenario: Scenario, side: str, engage: EngageSpec, context: Context) -> None:
    field = ("sides", side, "engage")
    if engage.unit is None:
        able = [unit for unit in scenario.units.values() if unit.side == side and not _cannot_engage(unit, side)]
    elif not context.known((*field, "unit"), "unit", engage.unit, scenario.units, "DS-20"):
        return
    elif reason := _cannot_engage(scenario.units[engage.unit], side):
        context.fault((*field, "unit"), f"{engage.unit} cannot make the engagement roll: {reason}", "DS-20")
        return
    else:
        able = [scenario.units[engage.unit]]
    skills = [engage.skill] if engage.skill else list(Skill)
    if (engage.unit or engage.skill) and not any(getattr(unit, skill) for unit in able for skill in skills):
        who = engage.unit or f"every unit that {side} can roll for"
        context.fault(field, f"{who} has {words(skills)} at 0, and so cannot engage by it", "DS-20")


def _cannot_engage(unit: UnitSpec, side: str) -> str:
    if unit.side != side:
        return f"it is an enemy of {side}"
    if not unit.takes_part:
        return f"it is {unit.status}"
    if unit.aboard is not None:
        return "it is a passenger"
    return "it arrives late" if unit.arrives > 1 else ""


def _check_initiative(scenario: Scenario, context: Context) -> None:
    if scenario.initiative is None:
        return
    for place, name in enumerate(scenario.initiative):
        context.known(("initiative", place), "unit", name, scenario.units, "DS-24")
    named = Counter(scenario.initiative)
    if missing := [name for name, unit in scenario.units.items() if unit.takes_part and not named[name]]:
        context.fault(("initiative",), f"should name every unit once, but leaves out {words(missing)}", "DS-24")
    if repeated := [name for name in scenario.units if named[name] > 1]:
        context.fault(("initiative",), f"should name every unit once, but repeats {words(repeated)}", "DS-24")


def _check_equipment(unit: UnitSpec, field: FieldPath, context: Context) -> None:
    systems = unit.systems or {}
    for name, weapon in unit.weapons.items():
        if weapon.system is not None:
            context.known((*field, "weapons", name, "system"), "system", weapon.system, systems, "DS-13")
        if weapon.precision is not False and weapon.area is False:
            context.fault((*field, "weapons", name, "precision"), "only an area weapon has precision", "DS-50")
    for place, name in enumerate(unit.back_systems or ()):
        context.known((*field, "back_systems", place), "system", name, systems, "DS-13")
    if unit.attack is not None and "attack" in unit.weapons:
        context.fault((*field, "attack"), "is short for weapons.attack, which is given too")
    if unit.spare_points and PROPULSION not in systems:
        context.fault((*field, "spare_points"), "only a unit with a propulsion system has points to split", "DS-15")


def _check_awareness(scenario: Scenario, unit: UnitSpec, field: FieldPath, context: Context) -> None:
    enemies = [side for side in side_names(scenario) if side != unit.side]
    for side in unit.awareness:
        if side != EVERY_ENEMY:
            context.known((*field, "awareness", side), "enemy side", side, enemies, "DS-R12")


def _check_aboard(scenario: Scenario, unit: UnitSpec, name: str, field: FieldPath, context: Context) -> None:
    if not context.known((*field, "aboard"), "unit", name, scenario.units, "DS-12"):
        return
    vehicle = scenario.units[name]
    if vehicle.side != unit.side:
        context.fault((*field, "aboard"), f"{name} is an enemy, and only a friend can carry it", "DS-R20")
    elif vehicle.systems is None:
        context.fault((*field, "aboard"), f"{name} has no systems, and only a mechanized unit has room", "DS-12")
    elif not (unit.takes_part and vehicle.takes_part):
        context.fault((*field, "aboard"), "a unit that takes no part neither rides nor carries", "DS-R20")
    elif vehicle.aboard is not None:
        context.fault((*field, "aboard"), f"{name} is itself aboard a vehicle", "DS-R20")
    for shared in "location", "awareness", "arrives":
        if shared in unit.model_fields_set and getattr(unit, shared) != getattr(vehicle, shared):
            context.warn((*field, shared), f"is ignored: a passenger shares that of {name}", "DS-R20")

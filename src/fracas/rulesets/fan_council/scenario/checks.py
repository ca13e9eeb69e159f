"""What the rules forbid from the start. Every fault is told to the context, with its field and its rule."""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction

from fracas.engine import Context, possessive
from fracas.errors import FieldPath, unknown
from fracas.rulesets.fan_council.rules.arithmetic import decimal
from fracas.rulesets.fan_council.rules.forces import TYPES_IN, Force, raiding_forces
from fracas.rulesets.fan_council.rules.missions import MOST_BONUS
from fracas.rulesets.fan_council.rules.state import NOBODY
from fracas.rulesets.fan_council.rules.tables import MISSIONS, RAID_MINIMUM, TOKENS_FOR, USES_ON_A_UNIT
from fracas.rulesets.fan_council.rules.terms import (
    FIGHTS,
    GROUND_TYPES,
    MISSIONS_IN_FIGHTS,
    MUSTERING_RAIDS,
    NAVAL_TYPES,
    ORBITAL_TOKENS,
    RAIDS,
    SHIPS,
    TAKE_ROUNDS,
    UNDER_THEIR_OWN_POWER,
    Element,
    Movement,
    Order,
    Quality,
    Token,
    UnitOrder,
    UnitType,
    Use,
)
from fracas.rulesets.fan_council.scenario.fields import MAX_MARINES, MissionModel, Scenario, StrikeModel, UnitModel
from fracas.rulesets.fan_council.scenario.roster import (
    Roster,
    movement_of,
    orbital_allowance,
    roster_of,
    tokens_of,
    type_of,
)

RAID_LIMIT = GUERILLA_LIMIT = 10
USUAL_ROUNDS = 6

_BY_PIRATE_POINT = {Order.NAVAL_RECON: "FC-23", Order.PLANNED_NAVAL_ENGAGEMENT: "FC-31"}
_HELPED_BY_CHEMICALS = (*FIGHTS, Order.BOARDING, Order.ATTACK_ENEMY_SF_TEAM, Order.ASSASSINATION, Order.KIDNAPPING)
_FORCE_NEEDED = {
    Force.GROUND_AND_AIR: "ground or aerospace forces",
    Force.FLEET: "aerospace forces or WarShips",
    Force.MARINES: "marines",
}


def check(scenario: Scenario, context: Context) -> None:
    _check_sides(scenario, context)
    for name, unit in scenario.units.items():
        _check_unit(scenario, context, ("units", name), unit)
        _check_unit_order(scenario, context, ("units", name), unit)
    _check_terms(scenario, context)
    _check_forces(scenario, context)
    _check_strikes(scenario, context)
    _check_missions(scenario, context)


def _acting(scenario: Scenario, side: str, types: Iterable[UnitType]) -> Roster:
    """A side's units of these types that are there and take part."""
    units = {name: unit for name, unit in roster_of(scenario).items() if unit.side == side and type_of(unit) in types}
    return {name: unit for name, unit in units.items() if unit.order != UnitOrder.HOLD and not unit.reserve}


def _fp(scenario: Scenario, side: str, types: Iterable[UnitType]) -> Fraction:
    return sum((unit.fp for unit in _acting(scenario, side, types).values()), Fraction(0))


def _check_sides(scenario: Scenario, context: Context) -> None:
    sides = scenario.side_names
    if scenario.attacker == scenario.defender:
        context.fault(("defender",), "should differ from the attacker", "FC-1")
    for field, name in zip(("attacker", "defender"), sides, strict=True):
        if name == NOBODY:
            context.fault((field,), f'cannot be "{NOBODY}", which is the winner when nobody wins')
    for name, orders in scenario.sides.items():
        context.known(("sides", name), "side", name, sides)
        for place, total in enumerate(orders.rolled):
            if not 2 <= total <= 12:
                context.fault(("sides", name, "rolled", place), f"2d6 make 2 to 12, not {total}", "FC-9")
        if orders.rolled and scenario.order not in (*FIGHTS, Order.BOARDING, Order.GUERILLA_HUNT, Order.CASTLE_ASSAULT):
            context.warn(("sides", name, "rolled"), f"is not used: {scenario.order} has no combat rolls", "FC-9")
        if orders.going_to_ground and (scenario.order, name) == (Order.CASTLE_ASSAULT, scenario.defender):
            context.warn(("sides", name, "going_to_ground"), "is not used: entering a castle costs nothing", "FC-32")
        elif orders.going_to_ground and (scenario.order, name) != (Order.GUERILLA_HUNT, scenario.defender):
            context.fault(("sides", name, "going_to_ground"), "is for the defender in a guerilla-hunt", "FC-32")
        if orders.commander:
            allies = (unit.faction for unit in scenario.units.values() if unit.side == name and unit.faction)
            factions = dict.fromkeys((name, *allies))
            context.known(("sides", name, "commander"), "faction", orders.commander, factions, "FC-5")
    for place, winner in enumerate(scenario.battles):
        context.known(("battles", place), "side", winner, (*sides, NOBODY), "FC-4")


def _check_unit(scenario: Scenario, context: Context, field: FieldPath, unit: UnitModel) -> None:
    context.known((*field, "side"), "side", unit.side, scenario.side_names, "FC-1")
    naval = unit.type in (*SHIPS, UnitType.AERO)
    misplaced = (
        ("hull", unit.hull is not None and unit.type not in SHIPS, "a warship or a jumpship", "FC-43"),
        ("scuttle_in", unit.scuttle_in and unit.type not in SHIPS, "a warship or a jumpship", "FC-46"),
        ("marines", unit.marines and not naval, "a ship or a wing", "FC-40"),
        ("taxis", unit.taxis and not naval and unit.type != UnitType.MARINES, "a ship, a wing or marines", "FC-41"),
        ("armed_dropships", unit.armed_dropships and not naval, "a ship or a wing", "FC-49"),
        ("in_air", unit.in_air and unit.type != UnitType.SPECIAL_FORCES, "special-forces", "FC-64"),
        ("leaves_in", unit.leaves_in and not unit.faction, "an ally, which has a `faction`", "FC-5"),
    )
    for key, wrong, owner, rule in misplaced:
        if wrong:
            context.fault((*field, key), f"is only for {owner}", rule)
    if unit.hull is not None and unit.hull > unit.fp:
        context.fault((*field, "hull"), f"{decimal(unit.hull)} is above the unit's fp of {decimal(unit.fp)}", "FC-43")
    if max(unit.marines, unit.fp if unit.type == UnitType.MARINES else 0) > MAX_MARINES:
        context.fault(field, f"has more than the limit of {MAX_MARINES} FP of marines", "FC-40")
    for token, allowed in orbital_allowance(unit).items():
        if unit.tokens.get(token, 0) > allowed:
            context.fault((*field, "tokens"), f"its hull and armed DropShips give it only {allowed} {token}", "FC-49")
    if unit.side == scenario.attacker and unit.type in (UnitType.MILITIA, UnitType.STOCKPILE):
        rule = "FC-48" if unit.type == UnitType.STOCKPILE else "FC-R17"
        context.fault((*field, "type"), f"a {unit.type} unit cannot attack", rule)
    if unit.reserve and movement_of(unit.movement, unit.type) == Movement.STATIC:
        context.fault((*field, "reserve"), "a static unit cannot come as a reserve", "FC-37")


def _check_unit_order(scenario: Scenario, context: Context, field: FieldPath, unit: UnitModel) -> None:
    attacking, kind, movement = unit.side == scenario.attacker, type_of(unit), movement_of(unit.movement, unit.type)
    craft = kind in NAVAL_TYPES
    demands = {
        UnitOrder.PATROL: (
            not attacking and movement in UNDER_THEIR_OWN_POWER, "a defender with mobile or warship movement", "FC-20"
        ),
        UnitOrder.DEFENSIVE_INTERDICTION: (craft and not attacking, "the defender's aero and WarShips", "FC-33"),
        UnitOrder.OFFENSIVE_INTERDICTION: (craft and attacking, "the attacker's aero and WarShips", "FC-34"),
        UnitOrder.GROUND_SUPPORT: (kind == UnitType.AERO, "aero, never a WarShip", "FC-21"),
    }  # fmt: skip
    if unit.order in demands and not (demand := demands[unit.order])[0]:
        cause = f"{unit.order} is for {demand[1]}; this is {possessive(unit.side)} {movement} {kind}"
        context.fault((*field, "order"), cause, demand[2])
    jumps_in = attacking and unit.order != UnitOrder.HOLD and scenario.order in _BY_PIRATE_POINT
    if jumps_in and movement not in UNDER_THEIR_OWN_POWER:
        cause = f"{scenario.order} needs mobile or warship movement, not {movement}"
        context.fault((*field, "movement"), cause, _BY_PIRATE_POINT[scenario.order])


def _check_terms(scenario: Scenario, context: Context) -> None:
    order = scenario.order
    if scenario.zellbrigen and order != Order.TRIAL:
        context.fault(("zellbrigen",), f"is only for a trial, not {order}", "FC-15")
    if scenario.pirate_transit and order == Order.INVASION:
        context.fault(("pirate_transit",), "an invasion cannot use a pirate point", "FC-4")
    if scenario.pirate_transit is False and order in _BY_PIRATE_POINT:
        context.fault(("pirate_transit",), f"{order} must use a pirate point", _BY_PIRATE_POINT[order])
    if scenario.battles and order != Order.INVASION:
        context.fault(("battles",), "is only for an invasion that is resumed", "FC-4")
    for field, given in ("games", scenario.games), ("pool", scenario.pool):
        if given and order not in FIGHTS:
            context.fault((field,), f"{order} has no exchanges", "FC-8")
    if order in (Order.RESOURCE_RAID, Order.COMMERCE_DISRUPTION) and not scenario.hex.output:
        context.warn(("hex", "output"), "is 0, so there are no RP to take", "FC-24")


def _check_forces(scenario: Scenario, context: Context) -> None:
    order, attacker = scenario.order, scenario.attacker
    if order in RAIDS and (order != Order.PIRATE_BASE or _acting(scenario, attacker, UnitType)):
        _check_raid(scenario, context)
    if order == Order.INVASION and not _fp(scenario, attacker, GROUND_TYPES):
        context.fault(("units",), f"an invasion needs ground forces, and {attacker} has none", "FC-4")
    if order == Order.GUERILLA_HUNT and (size := _fp(scenario, scenario.defender, GROUND_TYPES)) > GUERILLA_LIMIT:
        cause = f"{scenario.defender} has {decimal(size)} FP on the ground; guerillas may have {GUERILLA_LIMIT} at most"
        context.fault(("units",), cause, "FC-32")
    if order == Order.BOARDING:
        _check_boarding(scenario, context)
    if order == Order.PLANNED_NAVAL_ENGAGEMENT:
        craft = _acting(scenario, scenario.defender, (*SHIPS, UnitType.AERO))
        _check_target(scenario, context, craft, "naval unit", "FC-31")
    if order == Order.SCUTTLE_WRECK:
        _check_scuttling(scenario, context)


def _check_target(scenario: Scenario, context: Context, among: Iterable[str], kind: str, rule: str) -> None:
    if scenario.target is None:
        context.fault(("target",), f"{scenario.order} needs a target: {', '.join(among) or f'a {kind}'}", rule)
    else:
        context.known(("target",), kind, scenario.target, among, rule)


def _check_raid(scenario: Scenario, context: Context) -> None:
    force = raiding_forces(scenario)[0] if scenario.order in MUSTERING_RAIDS else Force.FLEET
    size = _fp(scenario, scenario.attacker, TYPES_IN[force])
    whole = _fp(scenario, scenario.attacker, {*TYPES_IN[force], *TYPES_IN[Force.GROUND_AND_AIR]})
    if whole > RAID_LIMIT:
        cause = f"{scenario.attacker} has {decimal(whole)} FP; a raid may have {RAID_LIMIT} at most"
        context.fault(("units",), cause, "FC-2")
    element = scenario.element if scenario.order == Order.DESTROY_RESOURCES_RAID else None
    if scenario.order == Order.DESTROY_RESOURCES_RAID and element is None:
        return _check_target(scenario, context, list(Element), "hex element", "FC-25")
    rule = "FC-25" if element else "FC-76" if scenario.order == Order.PIRATE_BASE else "FC-2"
    against = f"{scenario.order} against {element}" if element else scenario.order
    if element and force == Force.GROUND_AND_AIR and not _fp(scenario, scenario.attacker, GROUND_TYPES):
        context.fault(("units",), f"{against} needs ground forces, and {scenario.attacker} has none", rule)
    elif not size and not (scenario.order == Order.NAVAL_RECON and _fp(scenario, scenario.attacker, UnitType)):
        context.fault(("units",), f"{against} needs {_FORCE_NEEDED[force]}, and {scenario.attacker} has none", rule)
    elif element and size < RAID_MINIMUM[element]:
        cause = f"a raid on {element} needs at least {decimal(RAID_MINIMUM[element])} FP, not {decimal(size)}"
        context.fault(("target",), cause, rule)
    return None


def _check_boarding(scenario: Scenario, context: Context) -> None:
    boarders = [unit for unit in scenario.units.values() if unit.side == scenario.attacker]
    if not any(unit.marines or (unit.type == UnitType.MARINES and unit.fp and not unit.reserve) for unit in boarders):
        context.fault(("units",), f"boarding needs marines, and {scenario.attacker} has none", "FC-40")
    ships = [n for n, u in scenario.units.items() if u.side == scenario.defender and u.type in SHIPS and not u.reserve]
    if scenario.target:
        context.known(("target",), "ship", scenario.target, ships, "FC-40")
    elif not ships:
        context.fault(("units",), f"{scenario.defender} has no ship to board", "FC-40")


def _check_scuttling(scenario: Scenario, context: Context) -> None:
    others = {name: unit for name, unit in scenario.units.items() if name != scenario.target}
    scuttlers = [unit for unit in others.values() if unit.side == scenario.attacker]
    if scuttlers and not any(type_of(unit) in NAVAL_TYPES and unit.fp for unit in scuttlers):
        cause = f"scuttling a wreck needs aero or a WarShip, and {scenario.attacker} has none"
        context.fault(("units",), cause, "FC-46")
    if scenario.target in scenario.units and scenario.units[scenario.target].type not in SHIPS:
        context.fault(("target",), f"{scenario.target} is not a ship", "FC-46")


def _check_strikes(scenario: Scenario, context: Context) -> None:
    if scenario.strikes and scenario.order not in TAKE_ROUNDS:
        return context.fault(("strikes",), f"{scenario.order} has no round for a strike; use token-strike", "FC-50")
    spent: Counter[tuple[str, Token, int]] = Counter()
    for place, strike in enumerate(scenario.strikes):
        field = "strikes", place
        _check_round(scenario, context, field, strike.round)
        if strike.token not in TOKENS_FOR[strike.use]:
            fit = " or ".join(TOKENS_FOR[strike.use])
            cause = f"a {strike.token} token cannot be spent on {strike.use}, which takes {fit}"
            context.fault((*field, "use"), cause, "FC-50")
        if scenario.order == Order.PIRATE_BASE and (strike.token in ORBITAL_TOKENS or strike.use == Use.STATION):
            context.fault((*field, "token"), f"a pirate base is too well hidden for a {strike.token} strike", "FC-76")
        if not context.known((*field, "by"), "unit", strike.by, scenario.units, "FC-48"):
            continue
        # Full orbital tokens come back every round (FC-49).
        spent[key := (strike.by, strike.token, strike.round * (strike.token == Token.ORBITAL))] += 1
        if spent[key] > (held := tokens_of(scenario.units[strike.by]).of(strike.token)):
            cause = f"{strike.by} carries {f'only {held}' if held else 'no'} {strike.token} token"
            context.fault((*field, "token"), cause, "FC-48")
        if strike.use in USES_ON_A_UNIT:
            _check_strike_target(scenario, context, (*field, "target"), strike)
    return None


def _check_strike_target(scenario: Scenario, context: Context, field: FieldPath, strike: StrikeModel) -> None:
    side = scenario.units[strike.by].side
    types = (UnitType.WARSHIP,) if strike.use == Use.SHIP else tuple(UnitType)
    enemies = [name for name, unit in roster_of(scenario).items() if unit.side != side and unit.type in types]
    kind = "enemy WarShip" if strike.use == Use.SHIP else "enemy unit"
    if strike.target is None:
        context.fault(field, f"{strike.use} needs an {kind} as its target", "FC-50")
    elif strike.target not in enemies:
        context.fault(field, unknown(kind, strike.target, enemies), "FC-50")


def _check_round(scenario: Scenario, context: Context, field: FieldPath, number: int) -> None:
    if number > (rounds := scenario.rounds or USUAL_ROUNDS):
        context.warn((*field, "round"), f"never comes: the operation stops after round {rounds}", "FC-7")


def _check_missions(scenario: Scenario, context: Context) -> None:
    _check_mission(context, ("operation",), scenario.operation, chemicals=scenario.order in _HELPED_BY_CHEMICALS)
    if scenario.order not in MISSIONS and scenario.operation.model_fields_set - {"chemical"}:
        context.warn(("operation",), f"is not used: {scenario.order} is no mission; see [[operations]]", "FC-53")
    if scenario.operations and scenario.order not in TAKE_ROUNDS:
        context.fault(("operations",), f"go inside a fight, which {scenario.order} is not", "FC-67")
    for place, mission in enumerate(scenario.operations):
        field = "operations", place
        _check_mission(context, field, mission, chemicals=False)
        _check_round(scenario, context, field, mission.round)
        if mission.side:
            context.known((*field, "side"), "side", mission.side, scenario.side_names)
        if mission.order not in MISSIONS_IN_FIGHTS:
            context.fault((*field, "order"), f"only {', '.join(MISSIONS_IN_FIGHTS)} take effect in a fight", "FC-67")


def _check_mission(context: Context, field: FieldPath, mission: MissionModel, *, chemicals: bool) -> None:
    for key, rule in ("bonus", "FC-53"), ("protection", "FC-66"), ("counterintelligence", "FC-62"):
        if not 0 <= (bought := getattr(mission, key) or 0) <= MOST_BONUS:
            context.fault((*field, key), f"a bought bonus is 0 to {MOST_BONUS}, not {bought}", rule)
    for key in "team", "enemy_team":
        if getattr(mission, key) == Quality.GREEN:
            context.fault((*field, key), "a Special Forces team is regular at least, never green", "FC-64")
    if mission.chemical and not chemicals:
        context.fault((*field, "chemical"), "helps only a boarding, an attack on a team or an assassination", "FC-50")

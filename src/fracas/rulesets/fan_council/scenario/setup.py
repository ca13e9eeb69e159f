"""From a checked scenario to the pieces of an operation."""

from fractions import Fraction
from typing import Any

from fracas.engine import Context, Effects, HasTraits, State, Tally, possessive
from fracas.errors import FieldPath
from fracas.files.text import squashed
from fracas.rulesets.fan_council.rules.arithmetic import quarters
from fracas.rulesets.fan_council.rules.fighting import Fighting
from fracas.rulesets.fan_council.rules.forces import Force, raiding_forces
from fracas.rulesets.fan_council.rules.pirates import pirate_units
from fracas.rulesets.fan_council.rules.state import (
    Absent,
    Atrocities,
    Condition,
    Defences,
    Guard,
    Havoc,
    Initiative,
    Mission,
    Operation,
    Plunder,
    Post,
    Report,
    Result,
    Ship,
    Side,
    Strike,
    Terrain,
    Unit,
)
from fracas.rulesets.fan_council.rules.tables import MISSIONS, USES_ON_A_UNIT
from fracas.rulesets.fan_council.rules.terms import (
    GROUND_TYPES,
    MUSTERING_RAIDS,
    NAVAL_TYPES,
    RAIDS,
    SHIPS,
    Order,
    UnitOrder,
    UnitType,
    Use,
)
from fracas.rulesets.fan_council.scenario.checks import USUAL_ROUNDS, check
from fracas.rulesets.fan_council.scenario.fields import MissionModel, Scenario, SideOrders, UnitModel
from fracas.rulesets.fan_council.scenario.megamek import read_game
from fracas.rulesets.fan_council.scenario.roster import Roster, hull_of, roster_of, tokens_of, type_of

_NO_ORDERS = SideOrders()
_IN_SPACE = (Order.NAVAL_ENGAGEMENT, Order.BLOCKADE, Order.BOARDING)


def set_up(scenario: Scenario, context: Context) -> Operation:
    check(scenario, context)
    games = tuple(read_game(scenario, context, place) for place in range(len(scenario.games)))
    context.stop_if_faulty()
    state = State()
    toll = state.tally("toll", 0)
    pool = state.tally("pool_quarters", quarters(scenario.pool), needs=[toll])
    roster = roster_of(scenario)
    sides = _side(state, scenario, context, roster, 0, pool), _side(state, scenario, context, roster, 1, pool)
    round_damage = state.tally("round_damage", 0, needs=[toll])
    bloodbath = state.tally("bloodbath", False, needs=[round_damage])
    atrocities = state.tally("atrocities", Atrocities())
    horrors_need: list[Tally[Any]] = [] if scenario.defer_horrors else [bloodbath, *(side.damage for side in sides)]
    op = Operation(
        scenario=scenario,
        options=scenario.options,
        state=state,
        rounds=scenario.rounds or USUAL_ROUNDS,
        sides=sides,
        terrain=Terrain(context.effects_of(state, ("hex",), scenario.hex, is_place=True)),
        strikes=_strikes(scenario, sides),
        games=games,
        missions=_missions(state, scenario, context, sides),
        result=state.part("result", Result()),
        fleeing=state.part("fleeing", False),
        interdiction=state.part("interdiction", None),
        raider_at_target=state.part("raider_at_target", False),
        plan_failed=state.part("plan_failed", False),
        battles=state.part("battles", tuple(scenario.battles)),
        fought=state.part("fought", 0),
        lead=state.part("lead", 0),
        games_played=state.part("games_played", 0),
        invaders=state.part("invaders_quarters", sum(unit.condition.initial.present for unit in sides[0].units)),
        toll=toll,
        pool=pool,
        round_damage=round_damage,
        bloodbath=bloodbath,
        atrocities=atrocities,
        havoc=state.tally("havoc", Havoc(), needs=(atrocities, *horrors_need)),
        plunder=state.tally("plunder", Plunder()),
        scouted=state.tally("scouted", frozenset()),
        defences=state.tally("defences", _listed_defences(scenario, sides[1])),
        landed=state.tally("landed", scenario.landed or bool(scenario.battles)),
        rounds_fought=state.tally("rounds_fought", 0),
        relied_on=state.tally("relied_on", frozenset()),
    )
    if op.terrain.effects.in_force:
        state.read_by_rules |= {op.attacker.declared, op.defender.declared, op.landed}
    if any(squashed(name) == "expert" for name in scenario.doctrines.values()):
        state.read_by_rules |= {op.attacker.declared, op.defender.declared}
    return op


def _side(state: State, scenario: Scenario, context: Context, roster: Roster, index: int, pool: Tally[int]) -> Side:
    name = scenario.side_names[index]
    orders, key = scenario.sides.get(name) or _NO_ORDERS, f"sides.{name}"
    listed = {unit_name: unit for unit_name, unit in roster.items() if unit.side == name}
    units = [
        _unit(state, scenario, unit_name, place, unit, context.effects_of(state, ("units", unit_name), unit, name))
        for place, (unit_name, unit) in enumerate(listed.items())
    ]
    declared = frozenset(unit.name for unit in units if _is_declared(scenario, unit))
    stand_in = _stand_in(state, scenario, len(units)) if index and scenario.order in MUSTERING_RAIDS else None
    ransom = state.tally(f"{key}.ransom_quarters", 0)
    return Side(
        name=name,
        index=index,
        orders=orders,
        units=(*units, stand_in) if stand_in else tuple(units),
        stand_in=stand_in,
        fighting=Fighting.of(state, f"{key}.fighting"),
        posted=state.part(f"{key}.rolled", tuple(orders.rolled)),
        edge=state.part(f"{key}.edge", 0),
        disrupted=state.part(f"{key}.disrupted", False),
        absent=state.part(f"{key}.absent", Absent()),
        exposed=state.part(f"{key}.exposed", None),
        shaken=state.part(f"{key}.shaken", ()),
        jumpships_targeted=state.part(f"{key}.jumpships_targeted", False),
        called_ready=state.part(f"{key}.called_ready", False),
        called_unplanned=state.part(f"{key}.called_unplanned", False),
        inbound=state.part(f"{key}.inbound", ()),
        initiative=state.tally(f"{key}.initiative", Initiative()),
        declared=state.tally(f"{key}.declared", declared),
        damage=state.tally(f"{key}.damage_quarters", 0),
        reinforced=state.tally(f"{key}.reinforced_quarters", 0),
        vips_lost=state.tally(f"{key}.vips_lost", 0),
        vips_captured=state.tally(f"{key}.vips_captured", 0),
        modifier=state.tally(f"{key}.modifier", 0),
        salvage=state.tally(f"{key}.salvage_quarters", 0, needs=[pool]),
        equipment=state.tally(f"{key}.captured_quarters", 0),
        ransom=ransom,
        prisoners=state.tally(f"{key}.prisoners", None, needs=[ransom]),
        retreated=state.tally(f"{key}.retreated", False),
        effects=context.effects_of(state, ("sides", name), orders, name, is_place=True),
    )


def _unit(state: State, scenario: Scenario, name: str, place: int, unit: UnitModel, effects: Effects) -> Unit:
    key = effects.dotted
    ship = Ship.AFLOAT if unit.type in SHIPS and name not in pirate_units(scenario) else Ship.NONE
    if ship == Ship.AFLOAT and scenario.order == Order.SCUTTLE_WRECK and name == scenario.target:
        ship = Ship.SALVAGEABLE
    post = Post.WAITING if unit.reserve else Post.HERE
    return Unit(
        name=name,
        place=place,
        listed=unit,
        type=type_of(unit),
        condition=state.part(f"{key}.condition", Condition(quarters(unit.fp), hull_of(unit), unit.quality, ship, post)),
        marines=state.part(f"{key}.marines_quarters", quarters(unit.marines)),
        tokens=state.part(f"{key}.tokens", tokens_of(unit)),
        prize=state.tally(f"{key}.prize_quarters", 0),
        surrendered=state.tally(f"{key}.surrendered", False),
        called=state.tally(f"{key}.called_quarters", None),
        effects=effects,
    )


def _stand_in(state: State, scenario: Scenario, place: int) -> Unit:
    kind = UnitType.AERO if raiding_forces(scenario)[1] == Force.FLEET else UnitType.GROUND
    unit = UnitModel(side=scenario.defender, fp=Fraction(0), type=kind, order=UnitOrder.DEFENSE)
    name = "unseen defenders"
    return _unit(state, scenario, name, place, unit, Effects(("unseen",), name, scenario.defender, HasTraits()))


def _is_declared(scenario: Scenario, unit: Unit) -> bool:
    """A unit that takes part is declared in full (FC-1), but a raid's defenders only as they are met."""
    listed, order = unit.listed, scenario.order
    if unit.name == scenario.target and order not in MISSIONS:
        return True
    if order in MISSIONS or listed.reserve or listed.order in (UnitOrder.HOLD, UnitOrder.PATROL):
        return False
    if listed.side == scenario.defender and order in (*RAIDS, Order.COMMERCE_DISRUPTION):
        return False
    if order in _IN_SPACE:
        return unit.type not in (*GROUND_TYPES, UnitType.STOCKPILE)
    return unit.type != UnitType.STOCKPILE


def _listed_defences(scenario: Scenario, pirates: Side) -> Defences:
    if scenario.order != Order.PIRATE_BASE:
        return Defences()
    aloft = sum(unit.condition.initial.quarters for unit in pirates.units if unit.type in NAVAL_TYPES)
    return Defences(aloft, sum(unit.condition.initial.quarters for unit in pirates.units) - aloft)


def _strikes(scenario: Scenario, sides: tuple[Side, Side]) -> tuple[tuple[int, Strike], ...]:
    units = {unit.name: unit for side in sides for unit in side.roster}
    strikes = []
    for place, strike in enumerate(scenario.strikes):
        target = units[strike.target] if strike.target and strike.use in USES_ON_A_UNIT else None
        element = (strike.target or scenario.element) if strike.use == Use.SABOTAGE else None
        strikes.append((strike.round, Strike(units[strike.by], strike.token, strike.use, target, element, place)))
    return tuple(strikes)


def _missions(state: State, scenario: Scenario, context: Context, sides: tuple[Side, Side]) -> tuple[Mission, ...]:
    def mission(key: str, path: FieldPath, order: Order, plan: MissionModel, number: int, side: str | None) -> Mission:
        index = side == scenario.defender
        effects = context.effects_of(state, path, plan, sides[index].name)
        effects.name = f"{possessive(sides[index].name)} {order.caption}"
        return Mission(
            order=order,
            table=MISSIONS[order],
            plan=plan,
            side=sides[index],
            enemy=sides[1 - index],
            target=scenario.target,
            round=number,
            report=state.tally(f"{key}.report", Report()),
            guard=state.part(f"{key}.guard", Guard(plan.protection, plan.enemy_team, plan.counterintelligence)),
            tries=state.part(f"{key}.tries", scenario.exchanges if order == Order.DESTROY_SUPPLIES else 1),
            bonus=state.part(f"{key}.bonus", 0),
            effects=effects,
        )

    if scenario.order in MISSIONS:
        return (mission("operation", ("operation",), scenario.order, scenario.operation, 1, None),)
    return tuple(
        mission(f"operations.{place + 1}", ("operations", place), plan.order, plan, plan.round, plan.side)
        for place, plan in enumerate(scenario.operations)
    )

"""From a scenario to a battle."""

from fracas.engine import Context, Effects, State
from fracas.engine.expressions import NOBODY
from fracas.rulesets.degree_skirmish.rules.maps import Map, MapKind, Spot
from fracas.rulesets.degree_skirmish.rules.points import Points
from fracas.rulesets.degree_skirmish.rules.state import (
    Body,
    Build,
    Hold,
    OpenTurn,
    Setting,
    Side,
    Site,
    Unit,
    Viewpoint,
    Weapon,
    World,
)
from fracas.rulesets.degree_skirmish.rules.terms import (
    COMMS,
    DEFAULT_ARMOR,
    FOGGED,
    LIFE_SUPPORT,
    PROPULSION,
    Footing,
    Mods,
    Reach,
    Status,
)
from fracas.rulesets.degree_skirmish.scenario.checks import check, located, side_names
from fracas.rulesets.degree_skirmish.scenario.fields import (
    MAX_UNITS,
    USUAL_ROUNDS,
    Scenario,
    SideSpec,
    UnitSpec,
    WeaponSpec,
)
from fracas.rulesets.degree_skirmish.scenario.options import AwarenessBy
from fracas.rulesets.degree_skirmish.scenario.orders import OrderReader

_ANTHROPIC_POINTS = 3
_PRECISION_DEGREE = 3
_HITS_ALL_FROM = 6
_REACH_BY_DEGREE = {0: Reach.PRESENT, 1: Reach.PRESENT, 2: Reach.CLOSE, 3: Reach.FAR}


def set_up(scenario: Scenario, state: State, context: Context) -> World:
    check(scenario, context)
    space = map_of(scenario)
    setting = Setting(
        options=scenario.options,
        field=scenario.field,
        sites=_sites(scenario, space, state, context),
        objective=located(scenario.options.hold_location, space, ("options", "hold_location"), context),
        sides=side_names(scenario),
        rounds=scenario.rounds or USUAL_ROUNDS,
        by_unit=scenario.options.awareness_by is AwarenessBy.UNIT,
    )
    units = {name: _unit(OrderReader(scenario, space, name, context), setting, state) for name in scenario.units}
    context.stop_if_faulty()
    sides = {name: _side(name, scenario, units, state) for name in setting.sides}
    unplaced = any(unit.spec.takes_part and not unit.start and not unit.spec.aboard for unit in units.values())
    holds = (Hold(name, side.held_for) for name, side in scenario.sides.items() if side.held_for)
    return World(
        setting=setting,
        units=units,
        sides=sides,
        viewpoints=_viewpoints(sides),
        rolls_engagement=unplaced if scenario.engagement is None else scenario.engagement,
        rolls_initiative=scenario.initiative is None,
        resume=scenario.resume,
        map=state.part("map", space),
        round=state.part("round", 0),
        initiative=state.part("initiative", tuple(scenario.initiative or ())),
        acting=state.part("acting", None),
        hold=state.part("hold", next(holds, Hold())),
        engagement=state.tally("engagement", "skipped"),
        first=state.tally("first", next(iter(scenario.initiative or ()), NOBODY)),
    )


def map_of(scenario: Scenario) -> Map:
    field, options = scenario.field, scenario.options
    height = field.size[-1] if field.map in (MapKind.GRID, MapKind.HEX) else 1
    return Map(field.map, field.size[0], height, options.far, options.wrap_distance, field.distance or Reach.PRESENT)


def _sites(scenario: Scenario, space: Map, state: State, context: Context) -> dict[Spot, Site]:
    sites: dict[Spot, Site] = {}
    for key, spec in scenario.locations.items():
        if not (spot := located(key, space, ("locations", key), context)):
            continue
        if spot in sites:
            context.fault(("locations", key), f"location {space.label(spot)} is described twice", "DS-35")
        points = _ANTHROPIC_POINTS if spec.anthropic is True else int(spec.anthropic)
        if spec.subdual > points:
            context.fault(("locations", key, "subdual"), f"is more than its {points} anthropic points", "DS-R22")
        mods = Mods(spec.attack, spec.defense, spec.recon, spec.evasion, spec.hazard)
        subdual = state.part(f"locations.{space.label(spot)}.subdual", spec.subdual)
        effects = context.effects_of(state, ("locations", key), spec, is_place=True)
        effects.name = f"location {space.label(spot)}"
        sites[spot] = Site(mods, points, subdual, effects, spec.secret)
    return sites


def _side(name: str, scenario: Scenario, units: dict[str, Unit], state: State) -> Side:
    return Side(
        name=name,
        units=tuple(unit for unit in units.values() if unit.side == name),
        enemies=tuple(unit for unit in units.values() if unit.side != name),
        engage=scenario.sides.get(name, SideSpec()).engage,
        won_engagement=state.tally(f"sides.{name}.won_engagement", False),
    )


def _viewpoints(sides: dict[str, Side]) -> dict[str, Viewpoint]:
    """The sides' seats, and then those of single units. A side that plays no unit itself has the eyes of them all."""
    seats = {
        name: Viewpoint(name, tuple(unit for unit in side.units if unit.seat == name) or side.units)
        for name, side in sides.items()
    }
    single = (unit for side in sides.values() for unit in side.units if unit.spec.own_seat)
    return seats | {unit.name: Viewpoint(unit.side, (unit,)) for unit in single}


def _unit(reader: OrderReader, setting: Setting, state: State) -> Unit:
    name, spec = reader.name, reader.scenario.units[reader.name]
    path, resume, systems = f"units.{name}", spec.resume, spec.systems or {}
    watchers = list(reader.scenario.units if setting.by_unit else setting.sides)
    effects = reader.context.effects_of(state, ("units", name), spec, spec.side)
    build = _build(spec, _weapons(reader, state))
    ops = Points(**dict(spec.ops))
    start = located(spec.location, reader.space, ("units", name, "location"), reader.context)
    if not reader.space.has_locations:
        start = Spot(setting.sides.index(spec.side) + 1)
    turn = None if resume.aps is None else OpenTurn(Points(**dict(resume.aps)), resume.has_paid, chosen=reader.chosen())
    is_there = spec.takes_part and spec.arrives == 1 and not spec.aboard
    return Unit(
        name=name,
        side=spec.side,
        seat=name if spec.own_seat else spec.side,
        watcher=watchers.index(name if setting.by_unit else spec.side),
        spec=spec,
        build=build,
        wet=not build.mechanized if spec.wet is None else spec.wet,
        aps=Points(**dict(spec.aps)),
        mods=Mods(**dict(spec.mods)),
        start=start,
        orders=reader.by_round(),
        standing_orders=reader.standing(),
        effects=effects,
        status=state.part(f"{path}.status", Status(spec.status)),
        body=state.part(f"{path}.points", _body(spec, build)),
        ops=state.part(f"{path}.ops", ops._replace(entangled=0) if systems.get(COMMS) == 0 else ops),
        location=state.part(f"{path}.location", start if is_there else None),
        aboard=state.part(f"{path}.aboard", spec.aboard),
        awareness=state.part(f"{path}.awareness", (FOGGED,) * len(watchers)),
        footing=state.part(f"{path}.position", Footing(**dict(resume.position))),
        finds=state.part(f"{path}.terrain", Mods(**dict(resume.terrain))),
        full_propulsion=state.part(f"{path}.full_propulsion", resume.propulsion or systems.get(PROPULSION, 0)),
        turn=state.part(f"{path}.turn", turn),
        held=state.part(f"{path}.held", reader.held()),
        next_mod=state.part(f"{path}.next_mod", 0),
        last_turn=state.part(f"{path}.last_turn", int(resume.has_acted)),
        incoming=state.part(f"{path}.incoming", None),
        remains=state.tally(f"{path}.remains", None),
    )


def _build(spec: UnitSpec, weapons: dict[str, Weapon]) -> Build:
    spare = {DEFAULT_ARMOR: 0} if spec.spare_points else {}
    return Build(
        mechanized=spec.systems is not None,
        weapons=weapons,
        front_armor=tuple(spec.front_armor | spare),
        back_armor=tuple(spec.back_armor | spare),
        systems=tuple(spec.systems or ()),
        back_systems=frozenset([LIFE_SUPPORT] if spec.back_systems is None else spec.back_systems),
    )


def _body(spec: UnitSpec, build: Build) -> Body:
    return Body(
        hp=spec.hp,
        defensive_points=spec.resume.defensive_points,
        front_ops=spec.front_ops,
        front_armor=tuple(spec.front_armor.get(kind, 0) for kind in build.front_armor),
        back_armor=tuple(spec.back_armor.get(kind, 0) for kind in build.back_armor),
        systems=tuple((spec.systems or {}).values()),
    )


def _weapons(reader: OrderReader, state: State) -> dict[str, Weapon]:
    unit, weapons = reader.scenario.units[reader.name], {}
    short = {} if unit.attack is None else {"attack": WeaponSpec(degree=unit.attack)}
    for name, spec in (short | unit.weapons).items():
        effects = reader.context.effects_of(state, ("units", reader.name, "weapons", name), spec, unit.side)
        weapons[name] = _weapon(name, spec, reader.space, effects)
    return weapons


def _weapon(name: str, spec: WeaponSpec, space: Map, effects: Effects) -> Weapon:
    """Its degree gives its range (DS-27) and the size of its area (DS-48), unless the scenario says otherwise."""
    reach = spec.range or _REACH_BY_DEGREE.get(spec.degree, Reach.VERY_FAR)
    return Weapon(
        name=name,
        degree=spec.degree,
        reach=reach,
        span=space.span(reach),
        system=spec.system,
        extra_victims=_switched(spec.area, MAX_UNITS if spec.degree >= _HITS_ALL_FROM else spec.degree),
        precision=_switched(spec.precision, _PRECISION_DEGREE),
        penetrating=spec.penetrating,
        subdue=spec.subdue,
        effects=effects,
    )


def _switched(value: bool | int, usual: int) -> int | None:
    return None if value is False else usual if value is True else value

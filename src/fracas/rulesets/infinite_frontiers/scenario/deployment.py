"""Laying out a game on a table, and what is illegal there: in the terrain, the placing of units, and squads."""

from collections.abc import Mapping
from functools import lru_cache, partial

import shapely

from fracas.engine import Context, State, counted, words
from fracas.rulesets.infinite_frontiers.rules.game import Game, Objective, Side, Terrain
from fracas.rulesets.infinite_frontiers.rules.geometry.ground import Ground, Piece, obstruction, stand
from fracas.rulesets.infinite_frontiers.rules.measures import (
    SLACK,
    Figure,
    Point,
    distance,
    gap,
    inches,
    located,
    overlap,
    within,
)
from fracas.rulesets.infinite_frontiers.rules.squads import FROM_LEADER, FROM_NEIGHBOUR, in_formation, talent_to_lead
from fracas.rulesets.infinite_frontiers.rules.state import NOBODY
from fracas.rulesets.infinite_frontiers.rules.terms import Cover, TerrainKind
from fracas.rulesets.infinite_frontiers.scenario.fields import (
    MAX_CORNERS,
    MAX_UNIT_ROUNDS,
    USUAL_ROUNDS,
    Scenario,
    SideModel,
    TerrainModel,
)
from fracas.rulesets.infinite_frontiers.scenario.forces import Entry, Forces

FEWEST_SIDES, MOST_SIDES = 2, 4
# Finely enough to show why a limit was missed.
_exactly = partial(inches, places=3)


def lay_out(scenario: Scenario, context: Context) -> Ground:
    pieces = []
    for name, model in scenario.terrain.items():
        if corners := _corners(name, model, context):
            usual_cover = Cover.LIGHT if model.kind is TerrainKind.AREA else Cover.HEAVY
            pieces.append((name, corners, model.height, model.kind, model.cover or usual_cover))
    if (count := sum(len(corners) for _, corners, *_ in pieces)) > MAX_CORNERS:
        context.fault(("terrain",), f"has {count:,} corners in all, over the limit of {MAX_CORNERS:,}")
    ground = _ground(*scenario.table, tuple(pieces))
    for name, objective in scenario.objectives.items():
        if (beyond := ground.overhang(objective.at, 0)) > SLACK:
            context.fault(("objectives", name, "at"), f"{name} is {_exactly(beyond)} off the table", "IF-R20")
    return ground


@lru_cache(maxsize=32)
def _ground(
    width: float, depth: float, pieces: tuple[tuple[str, tuple[Point, ...], float, TerrainKind, Cover], ...]
) -> Ground:
    """Scenarios with the same terrain, as in a sweep, share one ground and so all that is known about it."""
    return Ground(width, depth, tuple(Piece(*piece) for piece in pieces))


def _corners(name: str, model: TerrainModel, context: Context) -> tuple[Point, ...] | None:
    if model.rect and not model.polygon:
        x, y, width, depth = model.rect
        if min(width, depth) > SLACK:
            return (x, y), (x + width, y), (x + width, y + depth), (x, y + depth)
        context.fault(("terrain", name, "rect"), "its width and depth should be more than 0", "IF-R22")
    elif model.polygon and not model.rect:
        if len(set(model.polygon)) > 2 and shapely.Polygon(model.polygon).is_valid:
            return model.polygon
        context.fault(("terrain", name, "polygon"), "the polygon crosses itself, or has no area", "IF-R22")
    else:
        context.fault(("terrain", name), "needs either a rect or a polygon", "IF-R22")
    return None


def check_deployment(scenario: Scenario, entries: Mapping[str, Entry], context: Context) -> None:
    ground, figures = lay_out(scenario, context), {}
    for name, entry in entries.items():
        model = entry.model
        for field in "side", "at":
            if getattr(model, field) is None:
                context.fault(entry.field(field), "is required on a table (with no [attack] or [morale])")
        if model.at:
            figures[name] = stand(ground, model.at, model.base / 2, model.height)
            _check_footing(entry, figures[name], ground, context)
    _check_overlaps(entries, figures, context)
    if (rounds := scenario.rounds or USUAL_ROUNDS) * len(entries) > MAX_UNIT_ROUNDS:
        cause = f"{rounds:,} rounds of {len(entries)} units is over the limit of {MAX_UNIT_ROUNDS:,} rounds times units"
        context.fault(("rounds",), cause)
    _check_sides(scenario, entries, context)
    _check_membership(scenario, entries, context)
    for name, entry in entries.items():
        if name in figures:
            _check_formation(entry, entries, figures, context)


def _check_footing(entry: Entry, figure: Figure, ground: Ground, context: Context) -> None:
    field, base = entry.field("at"), f"{entry.name}'s base at {located(figure.point)}"
    if (beyond := ground.overhang(figure.point, figure.radius)) > SLACK:
        cause = f"{base} is {_exactly(beyond)} off the {ground.width:g} by {ground.depth:g} table"
        context.fault(field, cause, "IF-R24")
    elif blocked := obstruction(ground, figure):
        piece, depth = blocked
        if depth >= figure.radius:
            depth += piece.footprint.boundary.distance(shapely.Point(figure.x, figure.y))
        what = "the impassable" if piece.kind is TerrainKind.IMPASSABLE else "the wall of"
        context.fault(field, f"{base} is {_exactly(depth)} into {what} {piece.name}", "IF-R24")


def _check_overlaps(entries: Mapping[str, Entry], figures: Mapping[str, Figure], context: Context) -> None:
    placed: list[str] = []
    for name, figure in figures.items():
        if other := next((other for other in placed if overlap(figure, figures[other])), None):
            cause = f"{name}'s base overlaps {other}'s by {_exactly(-gap(figure, figures[other]))}"
            context.fault(entries[name].field("at"), cause, "IF-R24")
        placed.append(name)


def _check_sides(scenario: Scenario, entries: Mapping[str, Entry], context: Context) -> None:
    sides = list(dict.fromkeys(entry.model.side for entry in entries.values() if entry.model.side))
    if len(sides) > MOST_SIDES or (len(sides) < FEWEST_SIDES and all(e.model.side for e in entries.values())):
        found = f"{len(sides)}: {words(sides)}" if sides else "no units"
        context.fault(("units",), f"a game needs {FEWEST_SIDES} to {MOST_SIDES} sides, but has {found}", "IF-R21")
    for side, model in scenario.sides.items():
        if context.known(("sides", side), "side", side, sides):
            own = [name for name, entry in entries.items() if entry.model.side == side]
            for field, names in model:
                for place, name in enumerate(names):
                    context.known(("sides", side, field, place), f"unit of {side}", name, own)


def _check_membership(scenario: Scenario, entries: Mapping[str, Entry], context: Context) -> None:
    squad_of = {name: name for name, entry in entries.items() if entry.model.squad}
    for name, entry in entries.items():
        field, squad, talent = entry.field("squad"), entry.model.squad, entry.model.talents.get("leader", 0)
        if squad and (needed := talent_to_lead(len(squad), scenario.options)) > talent:
            cause = (
                f"{name} has the leader talent at {talent}, and needs {needed} for {counted(len(squad), 'follower')}"
            )
            context.fault(field, cause, "IF-4")
        for follower in (entries[other] for other in squad if other in entries):
            if follower.name in squad_of:
                context.fault(field, f"{follower.name} is already in {squad_of[follower.name]}'s squad", "IF-R5")
            if follower.model.side != entry.model.side:
                context.fault(field, f"{follower.name} is not on {name}'s side, and cannot be in its squad", "IF-3")
            squad_of.setdefault(follower.name, name)


def _check_formation(
    leader: Entry, entries: Mapping[str, Entry], figures: Mapping[str, Figure], context: Context
) -> None:
    head, squad = figures[leader.name], {name: figures[name] for name in leader.model.squad if name in figures}
    formed = in_formation(head, squad)
    for name, figure in squad.items():
        if name in formed:
            continue
        if within(FROM_LEADER, figure, head):
            others = [at for other, at in squad.items() if other != name and within(FROM_LEADER, at, head)]
            nearest = min(distance(figure, other) for other in (head, *others))
            cause = f'{_exactly(nearest)} from the nearest member, and must be within {FROM_NEIGHBOUR}"'
        else:
            cause = f'{_exactly(distance(figure, head))} from its Leader, and must be within {FROM_LEADER}"'
        cause = f"{name} is out of formation in {leader.name}'s squad: it is {cause}"
        context.fault(entries[name].field("at"), cause, "IF-5")


def deploy(forces: Forces, context: Context) -> Game:
    scenario, state, ground = forces.scenario, forces.state, lay_out(forces.scenario, context)
    objectives = {
        name: Objective(
            name,
            model.kind,
            model.vp,
            model.radius,
            at=state.part(f"objectives.{name}.at", model.at),
            holder=state.part(f"objectives.{name}.holder", NOBODY),
            carrier=state.part(f"objectives.{name}.carrier", None),
        )
        for name, model in scenario.objectives.items()
    }
    return Game(
        options=scenario.options,
        rounds=scenario.rounds or USUAL_ROUNDS,
        environment=scenario.environment,
        ground=ground,
        terrain=tuple(_terrain(piece, scenario, state, context) for piece in ground.pieces),
        units=forces.units,
        sides={name: _side(name, forces) for name in dict.fromkeys(u.side for u in forces.units.values())},
        objectives=objectives,
        round=state.part("rounds", 0),
        winner=state.part("winner", NOBODY),
        acting=state.tally("acting", None),
        traces=state.tally("traces", ()),
    )


def _terrain(piece: Piece, scenario: Scenario, state: State, context: Context) -> Terrain:
    model = scenario.terrain[piece.name].model_copy(update={"cover": piece.cover})
    return Terrain(piece.name, piece, context.effects_of(state, ("terrain", piece.name), model, is_place=True))


def _side(name: str, forces: Forces) -> Side:
    state, model = forces.state, forces.scenario.sides.get(name, SideModel())
    units = [unit for unit in forces.units.values() if unit.side == name]
    return Side(
        name,
        units=tuple(sorted(units, key=lambda unit: not unit.squad)),
        priority=tuple(forces.units[unit] for unit in model.priority),
        bonus=tuple(forces.units[unit] for unit in model.bonus),
        vp=state.part(f"sides.{name}.vp", 0),
        bonuses_this_round=state.part(f"sides.{name}.bonuses_this_round", 0),
        bonus_ap=state.tally(f"sides.{name}.bonus_ap", 0),
    )

"""The scenario for a next battle: all but the defeated, with their wounds and no orders."""

from collections.abc import Iterable
from itertools import chain, product
from math import ceil, dist
from typing import Any

from fracas.engine import Position, carried_over
from fracas.rulesets.infinite_frontiers.rules.game import Game, on_table
from fracas.rulesets.infinite_frontiers.rules.geometry.routes import has_room
from fracas.rulesets.infinite_frontiers.rules.measures import SLACK, Figure, Point
from fracas.rulesets.infinite_frontiers.rules.squads import formed_up
from fracas.rulesets.infinite_frontiers.rules.state import Unit, UnitState, is_present
from fracas.rulesets.infinite_frontiers.scenario.forces import Forces


def living(p: Position, units: Iterable[Unit]) -> list[Unit]:
    return [unit for unit in units if p[unit.state] is not UnitState.DEFEATED]


def survivors(p: Position, forces: Forces) -> dict[str, Any]:
    units = {unit.name: _unit(p, unit, forces) for unit in living(p, forces.units.values())}
    data: dict[str, Any] = carried_over(forces.scenario, "roster", "profiles", "sides") | {"units": units}
    if attack := data.get("attack"):
        attack["targets"] = [target for target in attack["targets"] if target["unit"] in units]
    return data


def survivors_on_a_table(p: Position, forces: Forces, game: Game) -> dict[str, Any]:
    """Everybody stands where it stood. Those who fled come back where they left, or as near as there is room."""
    data, figures = survivors(p, forces), {unit: game.figure(p, unit) for unit in on_table(p, game.units.values())}
    for unit in living(p, game.units.values()):
        if unit not in figures:
            figures[unit] = _nearest_room(game, unit, p[unit.at], list(figures.values()))
        squad = [follower.name for follower in formed_up(p, game, unit)]
        data["units"][unit.name] |= {"at": list(figures[unit].point), "squad": squad}
    for name, objective in game.objectives.items():
        data["objectives"][name]["at"] = list(game.marker(p, objective).point)
    return data


def _nearest_room(game: Game, unit: Unit, point: Point, others: list[Figure]) -> Figure:
    ground = game.ground
    inches = sorted(product(range(ceil(ground.width)), range(ceil(ground.depth))), key=lambda at: dist(point, at))
    figures = (game.figure_at(at, unit) for at in chain([point], inches) if ground.overhang(at, unit.radius) <= SLACK)
    return next((figure for figure in figures if has_room(ground, figure, others)), game.figure_at(point, unit))


def _unit(p: Position, unit: Unit, forces: Forces) -> dict[str, Any]:
    """One that fled has had time to rally."""
    return carried_over(
        forces.entries[unit.name].model,
        *("profile", "squad", "initiative", "plan", "react", "statuses"),
        **unit.effects.as_written(p),
        wounds={name: points for name, points in unit.full.less(p[unit.attributes])._asdict().items() if points},
        state=p[unit.state] if is_present(p, unit) else UnitState.STEADY,
        weapons=sorted(unit.weapons, key=lambda name: name != p[unit.in_hand]),
    )

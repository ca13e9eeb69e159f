"""Where the survivors of a game stand when the next begins."""

import math
from collections.abc import Iterable
from itertools import chain, product

from fracas.engine import Position
from fracas.rulesets.infinite_frontiers.rules.game import Game
from fracas.rulesets.infinite_frontiers.rules.geometry import obstruction
from fracas.rulesets.infinite_frontiers.rules.measures import SLACK, Figure, Point, overlap
from fracas.rulesets.infinite_frontiers.rules.state import Unit, UnitState, is_present


def places_after(p: Position, game: Game) -> dict[str, Point]:
    """Everybody stands where it stood. Those who fled come back where they left, or as near as there is room."""
    figures = {name: game.figure(p, unit) for name, unit in game.units.items() if is_present(p, unit)}
    for name, unit in game.units.items():
        if p[unit.state] is UnitState.FLED:
            figures[name] = _nearest_room(game, unit, p[unit.at], figures.values())
    return {name: (figure.x, figure.y) for name, figure in figures.items()}


def _nearest_room(game: Game, unit: Unit, point: Point, others: Iterable[Figure]) -> Figure:
    def fits(figure: Figure) -> bool:
        is_on_table = game.ground.overhang((figure.x, figure.y), figure.radius) <= SLACK
        return is_on_table and not obstruction(game.ground, figure) and not any(overlap(figure, o) for o in others)

    inches = product(range(math.ceil(game.ground.width)), range(math.ceil(game.ground.depth)))
    points = chain([point], sorted(inches, key=lambda other: math.dist(point, other)))
    return next(filter(fits, (game.figure_at(each, unit) for each in points)), game.figure_at(point, unit))

"""Moves: how far a unit may go, where it ends up, and where a Broken one runs."""

from collections.abc import Collection, Iterable
from math import dist
from typing import NamedTuple

from fracas.engine import Board, Narrator, Position, narration, query
from fracas.rulesets.infinite_frontiers.rules.game import Game, Terrain, Trace
from fracas.rulesets.infinite_frontiers.rules.geometry.routes import Path, Route, entered, find_route, walk
from fracas.rulesets.infinite_frontiers.rules.measures import SLACK, Figure, Point, inches, located
from fracas.rulesets.infinite_frontiers.rules.state import Unit, happens_to, working_attributes

#: IF-16
BASE_MOVE = 4


class Stride(NamedTuple):
    """The way that a unit really goes."""

    unit: Unit
    path: Path

    @property
    def goes_anywhere(self) -> bool:
        return len(self.path) > 1 and dist(self.path[0], self.path[-1]) > SLACK


def allowance(p: Position, unit: Unit, sprinting: bool = False) -> int:
    """IF-16: 4" and its Body. IF-17: a sprint adds its Athletics."""
    inches = BASE_MOVE + working_attributes(p, unit).body
    if unit.has_effects:
        effects = unit.effects
        if effects.forbidden_by(p, "move"):
            return 0
        inches, sprinting = max(0, effects.stat(p, "move", inches)), sprinting and not effects.forbidden_by(p, "sprint")
    return inches + unit.talent("athletics") if sprinting else inches


def other_figures(p: Position, game: Game, unit: Unit, *lifted: Unit) -> tuple[Figure, ...]:
    """All but a unit's own, and those of some of its friends."""
    friends = [at for friend, at in game.friends_of(p, unit).items() if friend is not unit and friend not in lifted]
    return *friends, *game.enemies_of(p, unit).values()


def route_to(p: Position, game: Game, unit: Unit, goal: Point, short_by: float = 0) -> Route | None:
    return find_route(game.ground, p[unit.at], unit.radius, game.enemies_of(p, unit).values(), goal, short_by)


def stride(p: Position, game: Game, unit: Unit, route: Route, inches: float, along: Collection[Unit] = ()) -> Stride:
    """IF-R24: a route as far as a unit gets. Those who move along with it are not in its way."""
    others = other_figures(p, game, unit, *along)
    return Stride(unit, walk(game.ground, game.figure(p, unit), route, inches, others))


@query
def retreat(p: Position, game: Game, unit: Unit) -> Stride:
    """IF-50, IF-R19: a full Move for the nearest edge that has a route. Ties go west, east, south, north."""
    (x, y), radius = p[unit.at], unit.radius
    edges = (radius, y), (game.ground.width - radius, y), (x, radius), (x, game.ground.depth - radius)
    for edge in sorted(edges, key=lambda edge: round(dist(edge, (x, y)), 6)):
        if route := route_to(p, game, unit, edge):
            return stride(p, game, unit, route, allowance(p, unit))
    return Stride(unit, ((x, y),))


def go(t: Board, game: Game, move: Stride, rule: str, verb: str) -> None:
    """IF-R10: moving ends a stance."""
    unit, path = move
    _tell_move(t, game, move, rule, verb)
    t[unit.at] = path[-1]
    t[unit.in_cover] = t[unit.on_overwatch] = False
    if t.keeps(game.traces):
        t[game.traces] += (Trace("move", unit.name, path),)


@narration
def _tell_move(t: Narrator, game: Game, move: Stride, rule: str, verb: str) -> None:
    unit, place = move.unit, place_of(game.figure_at(move.path[-1], move.unit))
    changes = unit.effects.changes(t, "move", BASE_MOVE + working_attributes(t, unit).body)
    told = "; ".join(f'{name}: {amount:+}"' for amount, name in changes)
    t.tell(rule, "{unit} {verb} to {place}{changes}", unit=unit, verb=verb, place=place, changes=told and f" [{told}]")


def terrain_entered(game: Game, move: Stride) -> list[Terrain]:
    return [game.terrain[game.ground.pieces.index(piece)] for piece in entered(game.ground, move.path)]


def arrive(t: Board, game: Game, moves: Iterable[Stride]) -> None:
    """IF-R25: once all who move together have stopped, triggers go off for each, and for the terrain on its way."""
    for move in moves:
        if move.unit.has_effects:
            for terrain in terrain_entered(game, move):
                with t.acting(move.unit, using=terrain):
                    t.happens("enter")
            happens_to(t, move.unit, "move")


def place_of(figure: Figure) -> str:
    return located(figure.point) + (f" ({inches(figure.z)} up)" if figure.z else "")

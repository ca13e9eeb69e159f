"""Where followers can go when their Leader moves (IF-6, IF-R6)."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from math import cos, dist, sin, tau
from typing import NamedTuple

from fracas.engine import Position
from fracas.errors import IllegalAnswer
from fracas.rulesets.infinite_frontiers.rules.game import Game
from fracas.rulesets.infinite_frontiers.rules.geometry.ground import Ground
from fracas.rulesets.infinite_frontiers.rules.geometry.routes import Route, has_room
from fracas.rulesets.infinite_frontiers.rules.measures import SLACK, Figure, Point, inches, overlap
from fracas.rulesets.infinite_frontiers.rules.movement import Stride, allowance, other_figures, route_to, stride
from fracas.rulesets.infinite_frontiers.rules.squads import followers, in_formation
from fracas.rulesets.infinite_frontiers.rules.state import Unit

# The places offered to a follower: so many round the Leader, at each of these gaps from its base.
_PLACES_IN_A_RING = 10
RING_GAPS = (0.6, 2.0)


class Advance(NamedTuple):
    """A Move that is still to be made: its whole route, which may be more than the unit can pay for."""

    unit: Unit
    route: Route
    sprinting: bool


def lead(p: Position, game: Game, advance: Advance, keeping_station: Sequence[Unit]) -> Stride:
    """Where the Leader stops. All move at once, so it may take the place of a follower who moves off with it."""
    leader, route, sprinting = advance
    move = stride(p, game, leader, route, allowance(p, leader, sprinting), keeping_station)
    stop = game.figure_at(move.path[-1], leader)
    displaced = {unit for unit in keeping_station if overlap(stop, game.figure(p, unit))}
    if not displaced or displaced <= {unit for unit, _ in in_step(p, game, move, sprinting, keeping_station)}:
        return move
    return stride(p, game, leader, route, allowance(p, leader, sprinting))


def station(p: Position, move: Stride, follower: Unit) -> Point:
    """Where a follower would be if it copied the Leader's displacement."""
    (x, y), (from_x, from_y), (to_x, to_y) = p[follower.at], move.path[0], move.path[-1]
    return round(x + to_x - from_x, 9), round(y + to_y - from_y, 9)


def in_step(p: Position, game: Game, move: Stride, sprinting: bool, willing: Sequence[Unit]) -> list[Stride]:
    """The moves of those followers who can copy the Leader's displacement, and end in formation by it."""
    leader = game.figure_at(move.path[-1], move.unit)
    staying = {unit: game.figure(p, unit) for unit in followers(p, game, move.unit) if unit not in willing}
    routes = {unit: route_to(p, game, unit, station(p, move, unit)) for unit in willing}
    paths = {unit: route.path for unit, route in routes.items() if route and _affords(p, unit, route, sprinting)}
    while True:
        others = other_figures(p, game, move.unit, *paths)
        ends = {unit: game.figure_at(path[-1], unit) for unit, path in paths.items()}
        formed = in_formation(
            leader, staying | {u: end for u, end in ends.items() if has_room(game.ground, end, others)}
        )
        if all(unit in formed for unit in paths):
            return [Stride(unit, path) for unit, path in paths.items()]
        paths = {unit: path for unit, path in paths.items() if unit in formed}


def _affords(p: Position, unit: Unit, route: Route, sprinting: bool) -> bool:
    return route.cost <= allowance(p, unit, sprinting) + SLACK


def fall_in(p: Position, game: Game, leader: Unit, unit: Unit, goal: Point, sprinting: bool) -> Stride:
    """A follower's free Move towards a point, once its Leader has moved. Raises `IllegalAnswer`."""
    if not (route := route_to(p, game, unit, goal)):
        raise IllegalAnswer(f"{unit.name} has no route there", "IF-R24")
    move = stride(p, game, unit, route, allowance(p, unit, sprinting))
    if not is_formed_at(p, game, leader, unit, move.path[-1]):
        cause = f"{unit.name}, moving up to {inches(allowance(p, unit, sprinting))}, would not end in formation"
        raise IllegalAnswer(cause, "IF-R6")
    return move


def is_formed_at(p: Position, game: Game, leader: Unit, unit: Unit, point: Point) -> bool:
    squad = {other: game.figure(p, other) for other in followers(p, game, leader)}
    return unit in in_formation(game.figure(p, leader), squad | {unit: game.figure_at(point, unit)})


def places_in_formation(
    p: Position, game: Game, leader: Unit, unit: Unit, near: Point, limit: float
) -> Iterator[Point]:
    """Free places about the Leader no farther than a limit from the follower, the nearest to a point first."""
    at, others = p[unit.at], other_figures(p, game, unit)
    rings = (places_round(game.ground, game.figure(p, leader), unit.radius, gap) for gap in RING_GAPS)
    ring = [point for points in rings for point in points if dist(point, at) <= limit]
    for point in sorted(ring, key=partial(dist, near)):
        if has_room(game.ground, game.figure_at(point, unit), others) and is_formed_at(p, game, leader, unit, point):
            yield point


@lru_cache(maxsize=1 << 12)
def places_round(ground: Ground, leader: Figure, radius: float, gap: float) -> list[Point]:
    """A ring of places on the table for a base of this radius."""
    ring, turns = leader.radius + radius + gap, [tau * place / _PLACES_IN_A_RING for place in range(_PLACES_IN_A_RING)]
    points = [(round(leader.x + ring * cos(turn), 1), round(leader.y + ring * sin(turn), 1)) for turn in turns]
    return [point for point in points if ground.overhang(point, radius) <= 0]

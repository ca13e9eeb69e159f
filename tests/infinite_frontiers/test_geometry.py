"""The quick geometry against slow answers from shapely and networkx, on random tables."""

from itertools import combinations, pairwise
from math import cos, dist, inf, sin, tau
from random import Random

import networkx
import pytest
import shapely

from fracas.rulesets.infinite_frontiers.rules.geometry.ground import Ground, Piece, stand
from fracas.rulesets.infinite_frontiers.rules.geometry.reach import reach
from fracas.rulesets.infinite_frontiers.rules.geometry.routes import (
    corners,
    find_route,
    has_room,
    passage,
    walk,
    waypoints,
)
from fracas.rulesets.infinite_frontiers.rules.geometry.sight import cover_from, in_sight
from fracas.rulesets.infinite_frontiers.rules.terms import Cover, TerrainKind


def star(random, name):
    """A piece with six corners at random distances from its middle, which is seldom convex."""
    x, y = random.uniform(3, 17), random.uniform(3, 17)
    spokes = [(tau * n / 6, random.uniform(0.5, 3)) for n in range(6)]
    outline = tuple((x + length * cos(angle), y + length * sin(angle)) for angle, length in spokes)
    return Piece(
        name, outline, random.choice([0.8, 2, 5]), random.choice(list(TerrainKind)), random.choice(list(Cover))
    )


def random_table(seed, figures):
    random, placed = Random(seed), []
    ground = Ground(20, 20, tuple(star(random, str(n)) for n in range(5)))
    while len(placed) < figures:
        figure = stand(ground, (random.uniform(1, 19), random.uniform(1, 19)), random.choice([0.5, 1]), 1.5)
        placed += [figure] if has_room(ground, figure, placed) else []
    return ground, placed


def passes_through(piece, eye, end):
    line = shapely.LineString([eye, end])
    inside = shapely.get_coordinates(shapely.force_2d(line).intersection(piece.footprint))
    return any(line.interpolate(line.project(shapely.Point(point))).z < piece.height for point in inside)


def pieces_met(ground, viewer, target):
    """By each of the viewer's six lines."""
    aside = shapely.LineString([viewer.point, target.point]).offset_curve
    aims = [target.point, *(aside(side * target.radius).coords[-1] for side in (1, -1))]
    ends = [(*aim, target.z + target.height * share) for aim in aims for share in (1, 1 / 3)]
    eye = viewer.x, viewer.y, viewer.z + viewer.height
    return [[piece for piece in ground.pieces if passes_through(piece, eye, end)] for end in ends]


@pytest.mark.parametrize("seed", range(12))
def test_sight_and_cover(seed):
    """IF-R23"""
    ground, (viewer, *targets) = random_table(seed, 8)
    apart = [p for p in ground.pieces if p.footprint.distance(shapely.Point(viewer.point)) > viewer.radius + 0.05]
    for target in targets:
        met, met_back = pieces_met(ground, viewer, target), pieces_met(ground, target, viewer)
        is_clear = any(all(piece.kind is TerrainKind.AREA for piece in pieces) for pieces in met + met_back)
        covers = [piece.cover for pieces in met for piece in pieces if piece in apart]
        assert in_sight(ground, viewer, target) == is_clear
        assert cover_from(ground, viewer, target) == max(covers, key=list(Cover).index, default=Cover.NONE)


@pytest.mark.parametrize("seed", range(20))
def test_a_route_is_the_cheapest_and_clear_of_obstacles(seed):
    """IF-R24"""
    ground, (mover, goal, *enemies) = random_table(seed, 5)
    start, end, radius = mover.point, goal.point, mover.radius
    graph = networkx.Graph()
    graph.add_nodes_from([start, end])
    places = [p for p in (start, end, *corners(ground, radius, enemies)) if ground.overhang(p, radius) <= 0]
    legs = ((a, b, passage(ground, a, b, radius, enemies)) for a, b in combinations(places, 2))
    graph.add_weighted_edges_from(leg for leg in legs if leg[2] < inf)
    route = find_route(ground, start, radius, tuple(enemies), end)
    assert bool(route) == networkx.has_path(graph, start, end)
    if route:
        assert route.cost == pytest.approx(networkx.dijkstra_path_length(graph, start, end), abs=1e-4)
        line = shapely.LineString(route.path)
        barriers = [piece.footprint for piece in ground.pieces if piece.kind is TerrainKind.IMPASSABLE]
        barriers += [shapely.Point(enemy.point).buffer(enemy.radius) for enemy in enemies]
        assert all(line.distance(barrier) > radius - 0.002 for barrier in barriers)


@pytest.mark.parametrize("seed", range(40))
def test_a_walk_stops_at_the_farthest_place_with_room(seed):
    """IF-R24, against inching along the route."""
    ground, (mover, goal, *friends) = random_table(seed, 12)
    route = find_route(ground, mover.point, mover.radius, (), goal.point)
    if not route:
        return
    line, farthest, climbed, level = shapely.LineString(route.path), 0, 0, mover.z
    for length in (step / 100 for step in range(int(line.length * 100) + 1)):
        figure = stand(ground, line.interpolate(length).coords[0], mover.radius, mover.height)
        climbed, level = climbed + (abs(figure.z - level) > 1) * abs(figure.z - level), figure.z
        if length + climbed > 7:
            break
        farthest = length if has_room(ground, figure, friends) else farthest
    path = walk(ground, mover, route, 7, tuple(friends))
    assert sum(dist(a, b) for a, b in pairwise(path)) == pytest.approx(farthest, abs=0.02)


def test_a_route_is_watched_every_half_inch_and_at_its_end():
    """IF-R9"""
    assert list(waypoints(((0, 0), (0.75, 0), (0.75, 0.9)))) == [
        (0, 0),
        (0.5, 0),
        (0.75, 0.25),
        (0.75, 0.75),
        (0.75, 0.9),
    ]


def test_the_drawn_reach_bends_round_a_barrier():
    silo = Piece("silo", ((12, 8), (13, 8), (13, 12), (12, 12)), 5, TerrainKind.IMPASSABLE, Cover.HEAVY)
    ground = Ground(30, 20, (silo,))
    region = shapely.Polygon(*[(rings := reach(ground, stand(ground, (10, 10), 0.5, 1.5), (), 8))[0], rings[1:]])
    inside = {point: region.contains(shapely.Point(point)) for point in [(2.2, 10), (14, 10), (12.5, 10), (17, 10)]}
    assert inside == {(2.2, 10): True, (14, 10): True, (12.5, 10): False, (17, 10): False}

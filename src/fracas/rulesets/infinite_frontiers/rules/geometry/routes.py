"""Movement over the table (IF-R24): what a leg costs, the cheapest route, and where along it a figure stops."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from heapq import heappop, heappush
from itertools import pairwise, product
from math import dist, hypot, inf, sqrt
from typing import NamedTuple

import shapely

from fracas.rulesets.infinite_frontiers.rules.geometry.ground import GRAZE, Ground, Piece, obstruction, stand, under
from fracas.rulesets.infinite_frontiers.rules.geometry.outlines import Outline
from fracas.rulesets.infinite_frontiers.rules.measures import SLACK, Figure, Point, overlap
from fracas.rulesets.infinite_frontiers.rules.terms import TerrainKind

FREE_STEP = 1
WATCHED_EVERY = 0.5
# The diagonal of the square round an enemy, in half sides, and a little more.
_ACROSS_A_SQUARE = 2.83

Path = tuple[Point, ...]


class Route(NamedTuple):
    path: Path
    cost: float


def along(a: Point, b: Point, share: float) -> Point:
    return round(a[0] + (b[0] - a[0]) * share, 9), round(a[1] + (b[1] - a[1]) * share, 9)


def _line(a: Point, b: Point) -> tuple[float, float, float, float]:
    return a[0], a[1], b[0] - a[0], b[1] - a[1]


def climbs(nearby: Iterable[Piece], a: Point, b: Point) -> list[tuple[float, float]]:
    """Each rise or drop on a leg that must be paid for: at what share of the way it comes, and its height."""
    solids = [piece for piece in nearby if piece.kind is TerrainKind.SOLID]
    if all(piece.height <= FREE_STEP for piece in solids):
        return []
    roofs = [(start, end, piece.height) for piece in solids for start, end in piece.roof.spans(*_line(a, b))]
    # A leg that only grazes a corner on its way does not climb it.
    roofs = [roof for roof in roofs if not roof[0] or roof[1] == 1 or (roof[1] - roof[0]) * dist(a, b) > SLACK]
    if not roofs:
        return []
    cuts = sorted({0.0, *(share for start, end, _ in roofs for share in (start, end) if share < 1)})
    levels = [max((top for start, end, top in roofs if start <= cut < end), default=0) for cut in cuts]
    steps = zip(cuts[1:], (abs(after - before) for before, after in pairwise(levels)), strict=True)
    return [(cut, step) for cut, step in steps if step > FREE_STEP + SLACK]


@lru_cache(maxsize=1 << 17)
def leg_cost(ground: Ground, a: Point, b: Point, radius: float) -> float:
    """A straight leg's length plus its climbs. It is infinite if terrain or the table's edge forbids it."""
    if ground.overhang(b, radius) > SLACK:
        return inf
    line = _line(a, b)
    nearby = ground.obstacles.near(*line, radius)
    if not nearby:
        return dist(a, b)
    for piece in nearby:
        if piece.kind is TerrainKind.IMPASSABLE and (piece.inside.spans(*line) or _brushes(piece, a, b, radius)):
            return inf
    return dist(a, b) + sum(step for _, step in climbs(nearby, a, b))


def _brushes(piece: Piece, a: Point, b: Point, radius: float) -> bool:
    return bool(shapely.distance(piece.footprint, shapely.linestrings((a, b))) < radius - SLACK)


def meets(a: Point, b: Point, radius: float, figures: Sequence[Figure]) -> Iterator[float]:
    """For each figure that a base would overlap on this leg, the share of the way at which they first touch."""
    (ax, ay), dx, dy = a, b[0] - a[0], b[1] - a[1]
    squared = dx * dx + dy * dy or 1.0
    for figure in figures:
        x, y, apart = figure.x - ax, figure.y - ay, radius + figure.radius
        abreast = (x * dx + y * dy) / squared
        nearest = 0.0 if abreast < 0 else 1.0 if abreast > 1 else abreast
        if (x - dx * nearest) ** 2 + (y - dy * nearest) ** 2 < (apart - SLACK) ** 2:
            yield abreast - sqrt((apart**2 - (x * dy - y * dx) ** 2 / squared) / squared)


def passage(ground: Ground, a: Point, b: Point, radius: float, enemies: Sequence[Figure]) -> float:
    """What a leg costs with enemies on the table."""
    cost = leg_cost(ground, a, b, radius)
    return cost if cost < inf and next(meets(a, b, radius, enemies), None) is None else inf


@lru_cache(maxsize=64)
def _terrain_corners(ground: Ground, radius: float) -> list[Point]:
    grown = [piece.footprint.buffer(radius, join_style="mitre") for piece in ground.pieces]
    corners = dict.fromkeys((round(x, 9), round(y, 9)) for x, y in shapely.get_coordinates(grown).tolist())
    return [corner for corner in corners if leg_cost(ground, corner, corner, radius) < inf]


def corners(ground: Ground, radius: float, enemies: Sequence[Figure]) -> list[Point]:
    """Where a route may turn: the corners of pieces, and of squares round enemies, grown by the base's radius."""
    squares = [(enemy.x, enemy.y, enemy.radius + radius) for enemy in enemies]
    around = [corner for x, y, half in squares for corner in product((x - half, x + half), (y - half, y + half))]
    return _terrain_corners(ground, radius) + around


def find_route(
    ground: Ground, start: Point, radius: float, enemies: Iterable[Figure], goal: Point, short_by: float = 0
) -> Route | None:
    """The cheapest chain of legs to a goal, or to so many inches short of it.

    It leaves out each enemy that no route as cheap could come near, so most routes are known from other battles.
    """
    (x, y), (to_x, to_y), near = start, goal, tuple[Figure, ...]()
    by_way_of = {
        e: hypot(e.x - x, e.y - y) + hypot(e.x - to_x, e.y - to_y) - short_by - _ACROSS_A_SQUARE * (radius + e.radius)
        for e in enemies
    }
    while True:
        route = _cheapest_route(ground, start, radius, near, goal, short_by)
        cost = route.cost if route else inf
        if near == (near := tuple([enemy for enemy, least in by_way_of.items() if least <= cost or enemy in near])):
            return route


@lru_cache(maxsize=1 << 15)
def _cheapest_route(
    ground: Ground, start: Point, radius: float, enemies: tuple[Figure, ...], goal: Point, short_by: float
) -> Route | None:
    """A*, with each leg priced only once its length alone makes it the most promising. So no graph is built."""
    if not short_by and passage(ground, goal, goal, radius, enemies) == inf:
        return None
    best, least = None, inf
    settled: set[Point] = set()
    turns: list[tuple[Point, float]] | None = None
    # The least that a route could cost, its cost so far, its path, and whether that cost includes the last leg.
    frontier: list[tuple[float, float, Path, bool]] = [(dist(start, goal) - short_by, 0.0, (start,), True)]
    while frontier and frontier[0][0] < least - GRAZE:
        _, cost, path, priced = heappop(frontier)
        if (here := path[-1]) in settled:
            continue
        left = dist(here, goal) - short_by
        if not priced:
            cost += passage(ground, path[-2], here, radius, enemies)
            heappush(frontier, (cost + left, cost, path, True))
            continue
        settled.add(here)
        end = along(here, goal, left / (left + short_by) if left > 0 else 0)
        if (total := cost + passage(ground, here, end, radius, enemies)) < least - GRAZE:
            best, least = Route((*path, end), total), total
        if cost + left < least - GRAZE:
            turns = turns or [(turn, dist(turn, goal) - short_by) for turn in corners(ground, radius, enemies)]
            for turn, beyond in turns:
                if (hope := cost + dist(here, turn) + beyond) < least and turn not in settled:
                    heappush(frontier, (hope, cost, (*path, turn), False))
    return best


def affordable_share(ground: Ground, a: Point, b: Point, allowance: float) -> float:
    """How much of a leg an allowance pays for. A climb is paid for whole, or the figure stays short of it."""
    length, least = dist(a, b), 0.0
    for share, step in climbs(ground.near(*_line(a, b), SLACK), a, b):
        if share * length + step > allowance + SLACK:
            return max(least, min(allowance, share * length - 2 * GRAZE) / length)
        allowance -= step
        least = share + 2 * GRAZE / length
    return 1.0 if length <= allowance + SLACK else max(least, allowance / length)


@lru_cache(maxsize=1 << 10)
def walk(ground: Ground, mover: Figure, route: Route, allowance: float, others: tuple[Figure, ...]) -> Path:
    """A route as far as the last point that the mover can pay for and may stop at. It may be only the start."""
    path = [route.path[0]]
    for a, b in pairwise(route.path):
        if (cost := leg_cost(ground, a, b, mover.radius)) > allowance + SLACK:
            path.append(along(a, b, affordable_share(ground, a, b, allowance)))
            break
        path.append(b)
        allowance = max(0.0, allowance - cost)
    while len(path) > 1:
        end = path.pop()
        for stop in _stops(ground, path[-1], end, mover.radius, others):
            if has_room(ground, stand(ground, stop, mover.radius, mover.height), others):
                return (*path, stop)
    return tuple(path)


def has_room(ground: Ground, figure: Figure, others: Sequence[Figure]) -> bool:
    x, radius = figure.x, figure.radius
    for other in others:
        # Most are too far east or west to need measuring.
        if -radius - other.radius < other.x - x < radius + other.radius and overlap(figure, other):
            return False
    return not obstruction(ground, figure)


def _stops(ground: Ground, a: Point, b: Point, radius: float, others: Sequence[Figure]) -> Iterator[Point]:
    """A leg's end and then, going back, each point where a base meets another, meets a wall or leaves a roof."""
    yield b
    line = _line(a, b)
    shares = list(meets(a, b, radius, others))
    for piece in ground.near(*line, radius):
        if piece.kind is TerrainKind.SOLID:
            shares += [start for start, _ in _apron(piece, radius).spans(*line)]
            shares += [end for _, end in piece.inside.spans(*line)]
    yield from (along(a, b, share) for share in sorted(shares, reverse=True) if 0 < share < 1)


@lru_cache(maxsize=512)
def _apron(piece: Piece, radius: float) -> Outline:
    """Where the centre of a base that overlaps a piece may be. Its arcs are fine enough to err by less than SLACK."""
    return Outline(piece.footprint.buffer(radius, quad_segs=int(32 * sqrt(radius)) + 1))


def entered(ground: Ground, path: Path) -> list[Piece]:
    """The pieces that a path runs into from outside, in the order that it meets them."""
    met: list[Piece] = []
    for a, b in pairwise(path):
        line = _line(a, b)
        starts = {piece: min(spans) for piece in ground.near(*line, SLACK) if (spans := piece.inside.spans(*line))}
        met += sorted(starts, key=starts.__getitem__)
    at_start = under(ground, path[0])
    return [piece for piece in dict.fromkeys(met + under(ground, path[-1])) if piece not in at_start]


def waypoints(path: Path) -> Iterator[Point]:
    """IF-R9: a path's start, every half inch along it, and its end."""
    next_at = 0.0
    for a, b in pairwise(path):
        length = dist(a, b)
        while next_at < length:
            yield along(a, b, next_at / length)
            next_at += WATCHED_EVERY
        next_at -= length
    yield path[-1]

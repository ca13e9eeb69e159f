"""A diagram of the fight. Range is kept pair by pair, so ships stand in a ring and the lines carry the bands."""

import math
from itertools import combinations

from fracas.engine import Circle, Drawing, Label, Line, Polygon, Position, Shape, words
from fracas.engine.blocks import Point, Style
from fracas.rulesets.expanse.standing import band_between, is_active, locked_to
from fracas.rulesets.expanse.state import Attack, Fleet, Ship
from fracas.rulesets.expanse.terms import FLIGHT_TIME, HEAD_START, Band, Status

WIDTH = 100
TEXT = 2.2
#: Beyond this many ships, only the line from each to its target is drawn.
MOST_SHIPS_FULLY_LINKED = 6


def plot(p: Position, fleet: Fleet) -> Drawing:
    sides = list(dict.fromkeys(ship.side for ship in fleet.ships.values()))
    ships = sorted(fleet.ships.values(), key=lambda ship: sides.index(ship.side))
    height = 20 if len(ships) == 2 else 50 if len(ships) <= MOST_SHIPS_FULLY_LINKED else 90
    places = _ring(ships, height)
    shapes: list[Shape] = [Polygon(((0, 0), (WIDTH, 0), (WIDTH, height), (0, height)), "ground")]
    for one, other in combinations([ship for ship in ships if is_active(p, ship)], 2):
        facing = one.name == p[other.target] or other.name == p[one.target]
        if one.side != other.side and (facing or len(ships) <= MOST_SHIPS_FULLY_LINKED):
            shapes += _link(p, one, other, places[one.name], places[other.name])
    for ship in ships:
        side = sides.index(ship.side)
        for place, attack in enumerate(attack for attack in p[ship.attacks] if attack.launched):
            x, y = _along(places[ship.name], places[attack.at], _way_flown(attack))
            title = f"{ship.name}'s {attack.weapon}, flying at {attack.at}"
            shapes.append(Circle((x + 1.4 * (place % 4), y - 1.4), 0.6, "piece", side=side, title=title))
        shapes += _token(p, ship, places[ship.name], side)
    return Drawing("Plot", WIDTH, height, tuple(shapes))


def _ring(ships: list[Ship], height: float) -> dict[str, Point]:
    """The first side is centred on the left."""
    turn = 2 * math.pi / len(ships)
    start = math.pi - turn * (sum(ship.side == ships[0].side for ship in ships) - 1) / 2
    angles = {ship.name: start + turn * place for place, ship in enumerate(ships)}
    across, up = WIDTH / 2 - 12, height / 2 - 7
    return {name: (WIDTH / 2 + across * math.cos(a), height / 2 + 1 + up * math.sin(a)) for name, a in angles.items()}


def _along(start: Point, end: Point, share: float) -> Point:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def _link(p: Position, one: Ship, other: Ship, here: Point, there: Point) -> list[Shape]:
    locked = locked_to(p, one) is other
    text = "locked" if locked else words(band_between(p, one, other))
    x, y = _along(here, there, 0.36)
    line = Line((here, there), "hit" if locked else "grid", title=f"{one.name} and {other.name}: {text}")
    return [line, Label((x, y + 1.5), text, TEXT)]


def _way_flown(attack: Attack) -> float:
    if attack.lead is not None:
        return max(0.2, 0.8 - 0.5 * attack.lead / HEAD_START[Band.LONG])
    return 0.8 - 0.28 * (FLIGHT_TIME[attack.launched or Band.CLOSE] - attack.flown)


def _token(p: Position, ship: Ship, place: Point, side: int) -> list[Shape]:
    status, radius = p[ship.status], 1.5 + 0.3 * ship.size
    away = status in (Status.ESCAPED, Status.NOT_ARRIVED)
    style: Style = "piece" if is_active(p, ship) else "faint-piece" if away else "fallen-piece"
    caption = ship.name if is_active(p, ship) else f"{ship.name} ({status})"
    return [
        Circle(place, radius, style, side=side, title=f"{ship.name}: {status}", name=ship.name),
        Label((place[0], place[1] - radius - TEXT), caption, TEXT),
    ]

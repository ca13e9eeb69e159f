"""A diagram of the fight. Range is kept pair by pair, so ships stand in a ring and the lines carry the bands."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import combinations
from textwrap import wrap

from fracas.engine import Drawing, Label, Line, Polygon, Position, Shape, counted, words
from fracas.engine.blocks import Point, Style
from fracas.rulesets.expanse.rules.standing import band_between, is_active, locked_to
from fracas.rulesets.expanse.rules.state import Attack, Ship
from fracas.rulesets.expanse.rules.terms import HEAD_START, Band, Status

WIDTH = 100
#: Beyond this many ships, only the line from each to its target is drawn, and losses are left to the tables.
MOST_SHIPS_FULLY_LINKED = 6

_NAME, _NOTE = 2.8, 2.1
_NOTE_LETTERS, _NOTE_LINES = 26, 3
# Outlines that point along the x axis, and are mirrored across it.
_HULL = (1, 0), (0.55, 0.26), (-0.5, 0.3), (-0.62, 0.16), (-1, 0.36), (-1, 0)
_TORPEDO = (1, 0), (0.4, 0.26), (-0.5, 0.26), (-1, 0.55), (-0.8, 0)
#: Two ships have only one range, so their places can show it.
_HALF_APART = {Band.CLOSE: 20, Band.MEDIUM: 28, Band.LONG: 36}

Places = Mapping[str, Point]


def plot(p: Position, known: list[Ship]) -> Drawing:
    sides = list(dict.fromkeys(ship.side for each in known[:1] for ship in each.fleet.ships.values()))
    ships = sorted(known, key=lambda ship: sides.index(ship.side))
    roomy = len(ships) <= MOST_SHIPS_FULLY_LINKED
    height = 32 if len(ships) == 2 else 68 if roomy else 90
    places = _ring(ships, height, _HALF_APART[band_between(p, *ships)] if len(ships) == 2 else _HALF_APART[Band.LONG])
    shapes: list[Shape] = [Polygon(((0, 0), (WIDTH, 0), (WIDTH, height), (0, height)), "ground")]
    for one, other in combinations([ship for ship in ships if is_active(p, ship)], 2):
        facing = one.name == p[other.target] or other.name == p[one.target]
        if one.side != other.side and (facing or roomy):
            shapes += _link(p, one, other, places)
    for ship in ships:
        side = sides.index(ship.side)
        shapes += [*_salvoes(p, ship, places, side), *_token(p, ship, places, side, roomy)]
    return Drawing("Plot", WIDTH, height, tuple(shapes))


def _ring(ships: list[Ship], height: float, across: float) -> dict[str, Point]:
    """The first side is centred on the left."""
    turn = 2 * math.pi / max(1, len(ships))
    start = math.pi - turn * (sum(ship.side == ships[0].side for ship in ships) - 1) / 2
    angles = {ship.name: start + turn * place for place, ship in enumerate(ships)}
    up = height / 2 - 12
    return {name: (WIDTH / 2 + across * math.cos(a), height / 2 + 4 + up * math.sin(a)) for name, a in angles.items()}


def _along(start: Point, end: Point, share: float) -> Point:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def _heading(start: Point, end: Point) -> complex:
    """A turn, as the number to multiply by."""
    way = complex(*end) - complex(*start)
    return way / abs(way) if way else 1


def _outline(half: tuple[Point, ...], centre: Point, heading: complex, size: float) -> tuple[Point, ...]:
    corners = [complex(x, y) for x, y in half] + [complex(x, -y) for x, y in half[-2:0:-1]]
    placed = (complex(*centre) + corner * heading * size for corner in corners)
    return tuple((round(point.real, 2), round(point.imag, 2)) for point in placed)


def _link(p: Position, one: Ship, other: Ship, places: Places) -> list[Shape]:
    locked, here, there = locked_to(p, one) is other, places[one.name], places[other.name]
    text = "locked" if locked else words(band_between(p, one, other))
    line = Line((here, there), "hit" if locked else "grid", title=f"{one.name} and {other.name}: {text}")
    # In a ring, the lines cross at their middles.
    return [line, Label(_along(here, there, 0.5 if len(places) == 2 else 0.3), text, _NOTE)]


def _salvoes(p: Position, ship: Ship, places: Places, side: int) -> Iterator[Shape]:
    """Torpedoes keep to the left of the line, so that two ships' do not meet. Those that fly together are one."""
    flying = Counter((attack.at, _way_flown(attack), _due(attack)) for attack in p[ship.attacks] if attack.launched)
    for (victim, share, due), number in flying.items():
        heading = _heading(places[ship.name], places[victim])
        spot = complex(*_along(places[ship.name], places[victim], share)) + 3j * heading
        title = f"{ship.name}: {counted(number, 'torpedo', 'torpedoes')} at {victim}, {due}"
        yield Polygon(_outline(_TORPEDO, (spot.real, spot.imag), heading, 1.7), "marker", side=side, title=title)
        caption = f"{number} {due}" if number > 1 else due
        yield Label((spot.real, spot.imag + math.copysign(2.6, heading.real)), caption, _NOTE, side=side)


def _way_flown(attack: Attack) -> float:
    if attack.lead is not None:
        return max(0.2, 0.76 - 0.5 * attack.lead / HEAD_START[Band.LONG])
    return 0.76 - 0.26 * max(0, attack.rounds_to_go)


def _due(attack: Attack) -> str:
    if attack.arrives:
        return "arriving"
    return f"{counted(attack.rounds_to_go, 'round')} out" if attack.lead is None else f"{attack.lead} behind"


def _token(p: Position, ship: Ship, places: Places, side: int, roomy: bool) -> Iterator[Shape]:
    """A hull that points at its target, over its name and its losses."""
    status, (x, y) = p[ship.status], places[ship.name]
    away = status in (Status.ESCAPED, Status.NOT_ARRIVED, Status.UNDETECTED)
    style: Style = "piece" if is_active(p, ship) else "faint-piece" if away else "fallen-piece"
    heading = _heading((x, y), places.get(p[ship.target] or "", (WIDTH / 2, y)))
    size = (3.4 + 0.5 * ship.size) * (1 if roomy else 0.5)
    notes = ", ".join(_harm(p, ship)) if is_active(p, ship) else words(status)
    title = f"{ship.name}: {notes or 'no losses'}"
    yield Polygon(_outline(_HULL, (x, y), heading, size), style, side=side, title=title, name=ship.name)
    under = y - size * (0.4 + 0.6 * abs(heading.imag)) - _NOTE
    yield Label((x, under), ship.name, _NAME if roomy else _NOTE, side=side, name=ship.name)
    lines = wrap(notes, _NOTE_LETTERS, max_lines=_NOTE_LINES, placeholder=" …") if roomy else []
    yield from (Label((x, under - _NAME - 1.2 * _NOTE * row), line, _NOTE) for row, line in enumerate(lines))


def _harm(p: Position, ship: Ship) -> Iterator[str]:
    if p[ship.reactor_offline]:
        yield "reactor offline"
    yield from (f"{name} offline" for name in ship.weapons if name in p[ship.weapons_offline])
    yield from (f"{kind}\N{NO-BREAK SPACE}-{p[stacks]}" for kind, stacks in ship.losses.items() if p[stacks])

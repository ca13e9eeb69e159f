"""The battlespace as a seat sees it, in shapes and in text. Even its size depends on the picture alone."""

import math
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from fracas.engine import Circle, Drawing, Label, Polygon, Shape
from fracas.engine.blocks import Point, Style
from fracas.rulesets.degree_skirmish.rules.knowledge import Picture
from fracas.rulesets.degree_skirmish.rules.maps import Map, MapKind, Spot
from fracas.rulesets.degree_skirmish.rules.terms import ACTIVE, Status
from fracas.rulesets.degree_skirmish.rules.terrain import Find, known_ground

_HEX_ROW, _HEX_RADIUS = math.sqrt(3) / 2, 1 / math.sqrt(3)
# On a line: the room for a location's number, for each of its notes, and for each piece with its name.
_FOOT, _NOTE, _TIER = 0.34, 0.16, 0.44
# A small map is drawn at the scale of one this wide, not blown up to fill the page.
_NARROWEST = 10
_LONGEST_NAME = 12
_CELLS_PER_TEXT_ROW = 15
_UNCLEAR = {True: "Concealed", False: "down"}
_SIGNS = {"+": "terrain", "!": "hazard", "*": "objective"}


class Piece(NamedTuple):
    name: str
    side: int
    style: Style
    note: str


Pieces = dict[Spot, list[Piece]]


def draw(picture: Picture, seat: str | None) -> Drawing:
    pieces, space = _pieces(picture), picture.space
    height, shapes = _line(picture, pieces) if space.kind is MapKind.LINE else _plane(picture, pieces)
    title = "The battlespace" if seat is None or not picture.friends else f"The battlespace as known to {seat}"
    return Drawing(title, max(_width(space), _NARROWEST), height, tuple(shapes), _text(picture, pieces))


def ground_notes(picture: Picture, spot: Spot) -> list[str]:
    notes = [str(Find(effect, size)) for effect, size in known_ground(picture, spot)._asdict().items() if size]
    if (site := picture.setting.sites.get(spot)) and site.anthropic:
        subdual = dict(picture.subdual).get(spot, 0)
        notes.append("subdued" if subdual == site.anthropic else "Anthropic")
        notes += [f"subdual {subdual}/{site.anthropic}"] if 0 < subdual < site.anthropic else []
    notes += site.effects.traits if site and not site.is_secret else ()
    return notes + (["objective"] if spot == picture.setting.objective else [])


def _pieces(picture: Picture) -> Pieces:
    pieces: Pieces = {}
    side = picture.setting.sides.index
    for friend in picture.friends:
        if friend.spot and not friend.aboard:
            style: Style = "piece" if friend.status is ACTIVE else "fallen-piece"
            note = _note(friend.status, friend.body.hp)
            pieces.setdefault(friend.spot, []).append(Piece(friend.unit.name, side(friend.unit.side), style, note))
    for enemy in picture.contacts:
        style = "fallen-piece" if not enemy.standing else "piece" if enemy.looks else "faint-piece"
        note = _note(enemy.looks.status, enemy.looks.body.hp) if enemy.looks else _UNCLEAR[enemy.standing]
        pieces.setdefault(enemy.spot, []).append(Piece(enemy.name, side(enemy.side), style, note))
    return dict(sorted(pieces.items()))


def _note(status: Status, hp: int) -> str:
    return f"{hp} HP" if status is ACTIVE else str(status)


def _cell(picture: Picture, spot: Spot, corners: tuple[Point, ...]) -> Iterator[Shape]:
    label, notes = picture.space.label(spot), ground_notes(picture, spot)
    title = f"{label}: {', '.join(notes)}" if notes else label
    yield Polygon(corners, "ground", title=title, name=label)
    if notes:
        yield Polygon(corners, "zone" if known_ground(picture, spot).hazard else "area", title=title, name=label)


def _counter(piece: Piece, centre: Point, radius: float) -> Circle:
    return Circle(centre, radius, piece.style, side=piece.side, title=f"{piece.name}: {piece.note}", name=piece.name)


def _line(picture: Picture, pieces: Pieces) -> tuple[float, list[Shape]]:
    """A column for each location: its number and notes at the foot, and its pieces stacked above."""
    notes = {spot: ground_notes(picture, spot) for spot in picture.space.spots()}
    floor = _FOOT + _NOTE * max(map(len, notes.values()))
    height = floor + _TIER * max(map(len, pieces.values()), default=1) + 0.08
    shapes: list[Shape] = []
    for spot, its_notes in notes.items():
        left = _margin(picture.space) + spot.x - 1
        middle = left + 0.5
        shapes += _cell(picture, spot, ((left, 0), (left + 1, 0), (left + 1, height), (left, height)))
        shapes.append(Label((middle, _FOOT / 2), str(spot.x), 0.2))
        shapes += [Label((middle, _FOOT + _NOTE * (row + 0.4)), note, 0.125) for row, note in enumerate(its_notes)]
        for tier, piece in enumerate(pieces.get(spot, ())):
            base = floor + _TIER * tier
            shapes.append(_counter(piece, (middle, base + 0.3), 0.11))
            shapes.append(Label((middle, base + 0.1), _short(piece.name), 0.135))
    return height, shapes


def _short(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 3]}…{name[-2:]}"


def _plane(picture: Picture, pieces: Pieces) -> tuple[float, list[Shape]]:
    """Squares or hexes, with row 1 at the top."""
    space = picture.space
    counters = (shape for spot, here in pieces.items() for shape in _huddle(here, centre_of(space, spot)))
    return _height(space), [*_cells(_bare(picture)), *counters]


def _bare(picture: Picture) -> Picture:
    """The ground alone, which is seldom new from one drawing to the next."""
    return picture._replace(friends=(), contacts=())


@lru_cache(maxsize=8)
def _cells(picture: Picture) -> tuple[Shape, ...]:
    space = picture.space
    cells: list[Shape] = []
    for spot in space.spots():
        x, y = centre_of(space, spot)
        cells += _cell(picture, spot, corners_round((x, y), space.kind is MapKind.HEX))
        cells.append(Label((x, y + 0.37), space.label(spot), 0.14))
    return tuple(cells)


def extent_of(space: Map) -> Point:
    return max(_width(space), _NARROWEST), _height(space)


def _width(space: Map) -> float:
    return space.width + (0.5 if space.kind is MapKind.HEX else 0)


def _height(space: Map) -> float:
    return (space.height - 1) * _HEX_ROW + 2 * _HEX_RADIUS if space.kind is MapKind.HEX else space.height


def _margin(space: Map) -> float:
    return max(0, _NARROWEST - _width(space)) / 2


def centre_of(space: Map, spot: Spot) -> Point:
    x = _margin(space) + spot.x - 0.5
    if space.kind is MapKind.HEX:
        return x + (0 if spot.y % 2 else 0.5), _height(space) - _HEX_RADIUS - (spot.y - 1) * _HEX_ROW
    return x, _height(space) - spot.y + 0.5


def corners_round(centre: Point, hexes: bool) -> tuple[Point, ...]:
    radius, first, step = (_HEX_RADIUS, 30, 60) if hexes else (math.sqrt(0.5), 45, 90)
    angles = map(math.radians, range(first, 360, step))
    return tuple(
        (round(centre[0] + radius * math.cos(a), 3), round(centre[1] + radius * math.sin(a), 3)) for a in angles
    )


def _huddle(pieces: list[Piece], centre: Point) -> Iterator[Shape]:
    """The pieces in one cell, in a square that shrinks them to fit, each above its name."""
    across = math.ceil(math.sqrt(len(pieces)))
    for place, piece in enumerate(pieces):
        room, rows = 0.8 / across, math.ceil(len(pieces) / across)
        x = centre[0] + room * (place % across - (across - 1) / 2)
        y = centre[1] - 0.06 - 0.8 * room * (place // across - (rows - 1) / 2)
        name = _short(piece.name)
        yield _counter(piece, (x, y + 0.12 * room), 0.24 * room)
        yield Label((x, y - 0.26 * room), name, min(0.17, 1.6 * room / max(len(name), 6)))


def _text(picture: Picture, pieces: Pieces) -> str:
    """A chart with each side's initial and number of units, and under it who is where."""
    space, letters = picture.space, _initials(picture.setting.sides)
    manned = {spot: mark for spot, here in pieces.items() if (mark := _headcount(here, letters))}
    marks = _ground_marks(_bare(picture)) | manned
    chart = _line_chart(space, marks) if space.kind is MapKind.LINE else _plane_chart(space, marks)
    signs = [f"{sign} {meaning}" for sign, meaning in _SIGNS.items() if sign in marks.values()]
    key = [f"({', '.join(signs)})"] if signs else []
    for spot, here in pieces.items():
        for side in dict.fromkeys(piece.side for piece in here):
            names = ", ".join(f"{piece.name} ({piece.note})" for piece in here if piece.side == side)
            key.append(f"{letters[side]} at {space.label(spot)}: {names}")
    return "\n".join(line.rstrip() for line in chart + key)


def _initials(sides: tuple[str, ...]) -> list[str]:
    letters = [side.strip()[0].upper() for side in sides]
    plain = len(set(letters)) == len(letters) and all(letter.isascii() and letter.isalpha() for letter in letters)
    return letters if plain else [chr(ord("A") + place) for place in range(len(sides))]


def _headcount(pieces: list[Piece], letters: list[str]) -> str:
    standing = Counter(piece.side for piece in pieces if piece.style != "fallen-piece")
    return "".join(letters[side] + (str(count) if count > 1 else "") for side, count in standing.items())


@lru_cache(maxsize=8)
def _ground_marks(picture: Picture) -> dict[Spot, str]:
    return {spot: _ground_mark(picture, spot) for spot in picture.space.spots()}


def _ground_mark(picture: Picture, spot: Spot) -> str:
    if spot == picture.setting.objective:
        return "*"
    return "!" if known_ground(picture, spot).hazard else "+" if ground_notes(picture, spot) else "."


def _line_chart(space: Map, marks: dict[Spot, str]) -> list[str]:
    room, spots = max(4, *map(len, marks.values())) + 1, list(marks)
    lines = []
    for first in range(0, space.width, _CELLS_PER_TEXT_ROW):
        row = spots[first : first + _CELLS_PER_TEXT_ROW]
        lines.append("|" + "|".join(marks[spot].center(room - 1) for spot in row) + "|")
        lines.append(" " + " ".join(str(spot.x).center(room - 1) for spot in row))
    return lines


def _plane_chart(space: Map, marks: dict[Spot, str]) -> list[str]:
    room, columns = max(3, *map(len, marks.values())) + 1, range(1, space.width + 1)
    lines = ["    " + "".join(str(x).center(room) for x in columns)]
    for y in range(1, space.height + 1):
        shift = " " * (room // 2 if space.kind is MapKind.HEX and y % 2 == 0 else 0)
        lines.append(f"{y:>3} {shift}" + "".join(marks[Spot(x, y)].center(room) for x in columns))
    return lines

"""The table from above: terrain, objectives, bases and squads, with this round's moves and shots."""

from collections.abc import Iterator
from dataclasses import replace

from fracas.engine import Circle, Drawing, Label, Line, Polygon, Position, Shape
from fracas.engine.blocks import Style
from fracas.rulesets.infinite_frontiers.rules.game import Game, Objective, on_table
from fracas.rulesets.infinite_frontiers.rules.geometry.ground import Ground
from fracas.rulesets.infinite_frontiers.rules.geometry.reach import reach
from fracas.rulesets.infinite_frontiers.rules.measures import Figure, inches
from fracas.rulesets.infinite_frontiers.rules.movement import place_of
from fracas.rulesets.infinite_frontiers.rules.squads import followers
from fracas.rulesets.infinite_frontiers.rules.state import Unit, UnitState, is_able, is_present
from fracas.rulesets.infinite_frontiers.rules.terms import TerrainKind
from fracas.rulesets.infinite_frontiers.views import sheets
from fracas.rulesets.infinite_frontiers.views.lettering import Lettering

_GRID = 6
_MARKER = 0.45
_LARGEST_NUMBER = 0.8
_KEY = "Number: hit points. Halo: squad. Square: Cover. Point: Overwatch. Dots: move. Line: hit. Dashes: miss."
TERRAIN_STYLES: dict[TerrainKind, Style] = {
    TerrainKind.SOLID: "solid",
    TerrainKind.IMPASSABLE: "barrier",
    TerrainKind.AREA: "area",
}


def draw(p: Position, game: Game, title: str) -> Drawing:
    ground, standing = game.ground, on_table(p, game.units.values())
    fallen = [unit for unit in game.units.values() if p[unit.state] is UnitState.DEFEATED]
    shapes = [
        *_ground(ground),
        *_terrain(ground),
        *(shape for objective in game.objectives.values() for shape in _zone(p, game, objective)),
        *_acting(p, game),
        *(_base(p, game, unit) for unit in fallen),
        *(Label(p[unit.at], "\N{MULTIPLICATION SIGN}", 1.6 * unit.radius) for unit in fallen),
        *_traces(p, game),
        *(link for unit in standing for link in _squad(p, game, unit)),
        *(_marker(p, game, objective) for objective in game.objectives.values()),
        *(badge for unit in standing for badge in _badges(p, game, unit)),
        *_names(p, game, standing),
        *(_base(p, game, unit) for unit in standing),
        *(_hit_points(p, unit) for unit in standing),
        *_margins(ground),
    ]
    return Drawing(title, ground.width, ground.depth, tuple(shapes), key=_KEY)


def _colour(game: Game, side: str) -> int | None:
    return list(game.sides).index(side) if side in game.sides else None


def _ground(ground: Ground) -> Iterator[Shape]:
    width, depth = ground.width, ground.depth
    yield Polygon(((0, 0), (width, 0), (width, depth), (0, depth)), "ground")
    yield from (Line(((x, 0), (x, depth)), "grid") for x in range(_GRID, int(width), _GRID))
    yield from (Line(((0, y), (width, y)), "grid") for y in range(_GRID, int(depth), _GRID))


def _terrain(ground: Ground) -> Iterator[Shape]:
    for piece in sorted(ground.pieces, key=lambda piece: (piece.kind is not TerrainKind.AREA, piece.height)):
        title = f"{piece.name}: {piece.kind}, {inches(piece.height)} high, cover {piece.cover}"
        yield Polygon(piece.corners, TERRAIN_STYLES[piece.kind], title=title)


def _zone(p: Position, game: Game, objective: Objective) -> Iterator[Shape]:
    if objective.is_held:
        yield Circle(p[objective.at], objective.radius, "zone", side=_colour(game, p[objective.holder]))


def _marker(p: Position, game: Game, objective: Objective) -> Shape:
    x, y = game.marker(p, objective).point
    size = _MARKER + (game.units[carrier].radius if (carrier := p[objective.carrier]) else 0)
    diamond = (x - size, y), (x, y + size), (x + size, y), (x, y - size)
    title = f"{objective.name}: {objective.kind}, {objective.vp} VP"
    return Polygon(diamond, "marker", side=_colour(game, p[objective.holder]), title=title, name=objective.name)


def _acting(p: Position, game: Game) -> Iterator[Shape]:
    """A ring round the unit whose decision it is, and the borders of where it can move and sprint to."""
    if not (acting := p[game.acting]):
        return
    unit = game.units[acting.unit]
    side, figure = _colour(game, unit.side), game.figure(p, unit)
    yield Circle(p[unit.at], unit.radius + 0.3, "ring", side=side, title=f"{unit.name} is acting")
    gaits: list[tuple[str, Style, int]] = [("Move", "ring", acting.move), ("Sprint", "miss", acting.sprint)]
    for gait, style, length in gaits:
        for border in reach(game.ground, figure, tuple(game.enemies_of(p, unit).values()), length) if length else ():
            yield Line(border, style, side=side, title=f"{gait}: {inches(length)}")


def _traces(p: Position, game: Game) -> Iterator[Shape]:
    for style, name, points, target in p[game.traces]:
        title = {"move": f"{name} moved", "hit": f"{name} hit {target}", "miss": f"{name} missed {target}"}[style]
        yield Line(points, style, side=_colour(game, game.units[name].side), title=title)


def _squad(p: Position, game: Game, leader: Unit) -> Iterator[Shape]:
    """A halo round each member, which run together when the squad is closed up, and a ring round the Leader."""
    side, title = _colour(game, leader.side), f"{leader.name}'s squad"
    if squad := followers(p, game, leader):
        yield from (Circle(p[unit.at], unit.radius + 0.5, "zone", side=side, title=title) for unit in (leader, *squad))
        yield Circle(p[leader.at], leader.radius + 0.12, "ring", side=side, title=title)


def _badges(p: Position, game: Game, unit: Unit) -> Iterator[Shape]:
    """A square round a base that is taking cover, and a point on top of one that is on Overwatch."""
    (x, y), side, edge = p[unit.at], _colour(game, unit.side), unit.radius + 0.06
    if p[unit.in_cover]:
        square = (x - edge, y - edge), (x + edge, y - edge), (x + edge, y + edge), (x - edge, y + edge)
        yield Polygon(square, "ring", side=side, title=f"{unit.name} is taking cover")
    if p[unit.on_overwatch]:
        point = (x - 0.3, y + edge - 0.2), (x + 0.3, y + edge - 0.2), (x, y + edge + 0.35)
        yield Polygon(point, "marker", side=side, title=f"{unit.name} is on Overwatch")


def _base(p: Position, game: Game, unit: Unit) -> Shape:
    style: Style = "piece" if is_able(p, unit) else "faint-piece" if is_present(p, unit) else "fallen-piece"
    state = ", ".join([str(p[unit.state]), *sheets.stances(p, unit)])
    title = f"{unit.name} at {place_of(game.figure(p, unit))}: {sheets.attributes(p, unit)}, {state}"
    name = unit.name if is_present(p, unit) else ""
    return Circle(p[unit.at], unit.radius, style, side=_colour(game, unit.side), title=title, name=name)


def _names(p: Position, game: Game, standing: list[Unit]) -> Iterator[Shape]:
    """Names go beside what they name or, in a crowd, at the end of a pointer. With no room at all, hovering tells."""
    ground = game.ground
    named: list[tuple[Figure, str, str, int | None]] = [
        *((game.figure(p, unit), _caption(p, unit), unit.name, _colour(game, unit.side)) for unit in standing),
        *((replace(game.marker(p, goal), radius=_MARKER), name, name, None) for name, goal in game.objectives.items()),
    ]
    lettering = Lettering(ground.width, ground.depth, [figure for figure, *_ in named])
    beside = [lettering.beside(figure, text) for figure, text, *_ in named]
    for (figure, text, name, side), nearby in zip(named, beside, strict=True):
        if caption := nearby or lettering.apart(figure, text):
            if caption.pointer:
                yield Line(caption.pointer, "ring")
            yield Label(caption.centre, text, lettering.size, side=side, name=name)
    for piece in ground.pieces:
        inside, text = piece.footprint.point_on_surface(), f"{piece.name} {inches(piece.height)}"
        if room := lettering.on((inside.x, inside.y), text):
            yield Label(room, text, 0.8 * lettering.size)


def _caption(p: Position, unit: Unit) -> str:
    return unit.name if p[unit.state] is UnitState.STEADY else f"{unit.name} ({p[unit.state]})"


def _hit_points(p: Position, unit: Unit) -> Label:
    return Label(p[unit.at], str(p[unit.attributes].hp), min(1.1 * unit.radius, _LARGEST_NUMBER), name=unit.name)


def _margins(ground: Ground) -> Iterator[Label]:
    """Inches along two edges."""
    size = ground.width / 90
    yield from (Label((x, size), str(x), size) for x in range(_GRID, int(ground.width), _GRID))
    yield from (Label((size, y), str(y), size) for y in range(_GRID, int(ground.depth), _GRID))

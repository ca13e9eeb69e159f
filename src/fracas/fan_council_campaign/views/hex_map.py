"""The hex map as a seat knows it (FC-122)."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from math import cos, pi, sin, sqrt
from typing import NamedTuple

from fracas.engine import Circle, Drawing, Label, Polygon, Shape
from fracas.engine.blocks import Point
from fracas.fan_council_campaign.world import knowledge
from fracas.fan_council_campaign.world.hexes import code, position
from fracas.fan_council_campaign.world.pieces import Hex
from fracas.fan_council_campaign.world.routes import hpg_range
from fracas.fan_council_campaign.world.state import World
from fracas.fan_council_campaign.world.terms import Rank
from fracas.fan_council_campaign.world.values import shown

_HEIGHT = sqrt(3)
_WORLD_RADIUS = {Rank.MEMBER: 0.08, Rank.CONTROL: 0.13, Rank.REGIONAL_CAPITAL: 0.18, Rank.NATIONAL_CAPITAL: 0.24}
_KEY_LETTER, _KEY_HEIGHT, _LEAST_WIDTH = 0.24, 0.7, 11
#: Beyond this many, empty hexes are not outlined.
_MOST_OUTLINED = 4_000
_KEY = "Worlds grow with rank. Squares: own FP. Dashed: others' FP, as last seen. ! marks trouble."


class _Force(NamedTuple):
    faction: str | None
    certain: bool
    fp: float
    text: str


def drawing(world: World, seat: str | None) -> Drawing:
    hexes, forces = knowledge.chart(world, seat), _forces(world, seat)
    bases = _bases(world, seat)
    names = {*hexes, *forces, *bases, *filter(None, [world.terra])} or {"0101"}
    columns, rows = (range(min(numbers), max(numbers) + 1) for numbers in zip(*map(position, names), strict=True))
    sides = {name: number for number, name in enumerate(knowledge.factions_known(world, seat))}
    width = max(1.5 * len(columns) + 0.5, _LEAST_WIDTH)
    room = 1.2 + _KEY_LETTER * max(map(len, sides), default=0)
    width = max(width, room)
    across = int(width // room)
    footer = _KEY_HEIGHT * (-(-len(sides) // across) + 1)
    height = _HEIGHT * (len(rows) + 0.5) + footer
    shapes: list[Shape] = [Polygon(((0, 0), (width, 0), (width, height), (0, height)), "ground")]
    if len(columns) * len(rows) <= _MOST_OUTLINED:
        names |= {code(column, row) for column in columns for row in rows}
    for name in sorted(names):
        column, row = position(name)
        down = row - rows[0] + 0.5 + world.grid.is_low(column) / 2
        centre = 1 + 1.5 * (column - columns[0]), height - _HEIGHT * down
        landmark = "Terra" if name == world.terra else bases.get(name, "")
        shapes += _hex(world, name, hexes.get(name), centre, sides, landmark)
        shapes += _counters(forces.get(name, []), centre, sides)
    for faction, side in sides.items():
        x, y = 0.5 + room * (side % across), footer - _KEY_HEIGHT * (side // across + 0.6)
        middle = x + 0.35 + _KEY_LETTER * len(faction) / 2
        shapes += [Circle((x, y), 0.2, "piece", side=side), Label((middle, y), faction, 0.4, side=side)]
    shapes.append(Label((width / 2, 0.3), _KEY, min(0.34, width / 50)))
    return Drawing(f"{world.title}, before turn {world.turn}", width, height, tuple(shapes))


def _hex(
    world: World, name: str, hex: Hex | None, centre: Point, sides: dict[str, int], landmark: str
) -> Iterator[Shape]:
    x, y = centre
    corners = tuple((x + 0.985 * cos(pi * k / 3), y + 0.985 * sin(pi * k / 3)) for k in range(6))
    side = sides.get(hex.owner or "") if hex else None
    troubles, facts = [], []
    if hex:
        troubles, reach = knowledge.troubles(hex, world.turn), hpg_range(hex)
        facts = [hex.name, hex.owner, hex.world, f"{shown(hex.rp)} RP", reach and f"HPG range {reach}"]
    title = ", ".join(str(fact) for fact in (name, *facts, *troubles, landmark) if fact)
    yield Polygon(corners, "grid" if side is None else "zone", side=side, title=title, name=name)
    yield Label((x, y + 0.66), name + " !" * bool(troubles), 0.29)
    if hex and hex.world:
        radius = _WORLD_RADIUS[hex.world]
        yield Circle((x, y + 0.28), radius, "solid" if side is None else "piece", side=side, title=title)
    if hex and hex.blockade:
        yield Circle((x, y + 0.28), 0.31, "ring", side=sides.get(hex.blockade), title=f"blockaded by {hex.blockade}")
    if caption := (hex and hex.name) or landmark:
        yield Label((x, y - 0.08), caption[:15], 0.22)
    if hex and hex.elements:
        listed = Counter(element.upper()[:3] for element in hex.elements)
        yield Label((x, y - 0.31), " ".join(key + str(n) * (n > 1) for key, n in listed.items())[:20], 0.16)


def _counters(forces: list[_Force], centre: Point, sides: dict[str, int]) -> Iterator[Shape]:
    stacks: dict[tuple[str | None, bool], list[_Force]] = {}
    for force in forces:
        stacks.setdefault((force.faction, force.certain), []).append(force)
    step = min(0.66, 1.1 / max(1, len(stacks)))
    for number, ((faction, certain), stack) in enumerate(stacks.items()):
        x, y, half = centre[0] + step * (number - (len(stacks) - 1) / 2), centre[1] - 0.64, step / 2.1
        corners = ((x - half, y - 0.19), (x + half, y - 0.19), (x + half, y + 0.19), (x - half, y + 0.19))
        title, total = "; ".join(force.text for force in stack), sum(force.fp for force in stack)
        yield Polygon(corners, "piece" if certain else "faint-piece", side=sides.get(faction or "", 10), title=title)
        figure = f"{total:.0f}" if total >= 1 else "<1" if certain or total else "?"
        yield Label((x, y), figure, min(0.33, 1.6 * step / len(figure)), title=title)


def _forces(world: World, seat: str | None) -> dict[str, list[_Force]]:
    forces: dict[str, list[_Force]] = defaultdict(list)
    for name, unit in world.units.items():
        if unit.exists and seat in (None, unit.faction):
            forces[unit.hex].append(_Force(unit.faction, True, float(unit.fp), knowledge.identity(name, unit)))
    for name, seen in knowledge.sightings(world, seat).items() if seat else ():
        if seen.hex and seen.fp != 0:
            forces[seen.hex].append(_Force(seen.faction, False, float(seen.fp or 0), f"{name}, in turn {seen.turn}"))
    return forces


def _bases(world: World, seat: str | None) -> dict[str, str]:
    """A pirate base is on no map but that of a faction that has found it (FC-126)."""
    leads = world.factions[seat].leads if seat in world.factions and seat else []
    found = {lead.base for lead in leads if lead.stage == "found"}
    return {base.hex: n for n, base in world.bases.items() if seat is None or world.is_pirate(seat) or n in found}

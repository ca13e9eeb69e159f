"""Units as a force that lasts, and how a force is put down on a table."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product
from math import hypot

from fracas.engine import Context, ForceFormat, Placing, Recovery
from fracas.rulesets.infinite_frontiers.rules.geometry.ground import Ground, stand
from fracas.rulesets.infinite_frontiers.rules.geometry.routes import has_room
from fracas.rulesets.infinite_frontiers.rules.measures import SLACK, Figure, Point
from fracas.rulesets.infinite_frontiers.scenario.deployment import lay_out
from fracas.rulesets.infinite_frontiers.scenario.fields import Scenario, UnitModel
from fracas.rulesets.infinite_frontiers.scenario.forces import entry_of

#: In inches: from its edge of the table to the middle of a force, and between its bases.
FROM_EDGE, ELBOW_ROOM = 3, 0.25
_MOST_PACES = 30


def spread(scenario: Scenario, names: Sequence[str], context: Context) -> dict[str, list[float]]:
    """A squad forms up on its Leader. With no place given, sides take the south, north, west and east edges."""
    if scenario.attack or scenario.morale:
        return {}
    ground = lay_out(scenario, context)
    units = {name: entry_of(name, scenario, context).model for name in scenario.units}
    figures = {name: _figure(ground, unit, unit.at) for name, unit in units.items() if unit.at and name not in names}
    sides = list(dict.fromkeys(unit.side for unit in units.values()))
    leaders = {follower: name for name, unit in units.items() for follower in unit.squad}
    squads = (each for name in units if name not in leaders for each in (name, *units[name].squad))
    for name in (name for name in dict.fromkeys((*squads, *units)) if name in names):
        unit, leader = units[name], figures.get(leaders.get(name, ""))
        wanted = leader.point if leader else unit.at or _edge(ground, sides.index(unit.side))
        level = leader.z if leader else _figure(ground, unit, wanted).z if unit.at else 0
        if free := next(_free_places(ground, unit, wanted, level, list(figures.values())), None):
            figures[name] = free
    return {name: list(figures[name].point) for name in names if name in figures}


def _edge(ground: Ground, place: int) -> Point:
    x, y = ground.width / 2, ground.depth / 2
    return ((x, FROM_EDGE), (x, ground.depth - FROM_EDGE), (FROM_EDGE, y), (ground.width - FROM_EDGE, y))[place % 4]


def _figure(ground: Ground, unit: UnitModel, point: Point) -> Figure:
    return stand(ground, point, unit.base / 2, unit.height)


def _free_places(ground: Ground, unit: UnitModel, near: Point, level: float, taken: list[Figure]) -> Iterator[Figure]:
    """The nearest first. There is none near a point that is off the table, so that it is refused as written."""
    pace, radius = unit.base + ELBOW_ROOM, unit.base / 2
    for across, up in _paces() if ground.overhang(near, 0) <= SLACK else ():
        point = round(near[0] + across * pace, 3), round(near[1] + up * pace, 3)
        if ground.overhang(point, radius) <= SLACK:
            figure = _figure(ground, unit, point)
            if figure.z == level and has_room(ground, figure, taken):
                yield figure


@cache
def _paces() -> list[tuple[int, int]]:
    reach = range(-_MOST_PACES, _MOST_PACES + 1)
    return sorted(product(reach, reach), key=lambda paces: (hypot(*paces), abs(paces[1])))


FORCES = ForceFormat(
    "units",
    shared=("weapons", "profiles"),
    rosters=("roster",),
    comrades=("squad",),
    of_one_battle=("at",),
    recovery={"rest": Recovery(clears=("wounds", "state"))},
    placing=Placing("at", spread),
    sparring_partner={"at": [18, 33]},
)

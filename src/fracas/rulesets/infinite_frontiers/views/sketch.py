"""The table as it is set up, for the builder. It may be illegal as yet."""

from collections.abc import Iterator

from fracas.engine import Context, Sketch, Token
from fracas.rulesets.infinite_frontiers.scenario.fields import Scenario
from fracas.rulesets.infinite_frontiers.scenario.forces import entry_of
from fracas.rulesets.infinite_frontiers.views.drawing import TERRAIN_STYLES

_OBJECTIVE_RADIUS = 0.6


def sketch(scenario: Scenario, context: Context) -> Sketch | None:
    if scenario.attack or scenario.morale:
        return None
    return Sketch(*scenario.table, tuple(_tokens(scenario, context)), scenery=("terrain", "objectives"))


def _tokens(scenario: Scenario, context: Context) -> Iterator[Token]:
    for name, piece in scenario.terrain.items():
        if piece.rect:
            x, y, width, depth = piece.rect
            yield Token(("terrain", name, "rect"), "rect", ((x, y), (x + width, y + depth)), TERRAIN_STYLES[piece.kind])
        elif piece.polygon:
            yield Token(("terrain", name, "polygon"), "polygon", piece.polygon, TERRAIN_STYLES[piece.kind])
    for name, objective in scenario.objectives.items():
        yield Token(("objectives", name, "at"), "point", (objective.at,), "marker", _OBJECTIVE_RADIUS)
    for name in scenario.units:
        unit = entry_of(name, scenario, context).model
        yield Token(("units", name, "at"), "point", (unit.at,) if unit.at else (), "piece", unit.base / 2, unit.side)

"""A scenario's table or map as the builder draws it: what can be dragged, and what can be painted."""

from typing import Literal, NamedTuple

from fracas.engine.blocks import Point, Style
from fracas.errors import FieldPath


class Token(NamedTuple):
    """Something that can be dragged, measured from the bottom left."""

    #: The field that says where it is.
    field: FieldPath
    #: What that field holds: `[x, y]`, `[x, y, width, depth]`, a list of corners, or a cell's name.
    written_as: Literal["point", "rect", "polygon", "cell"]
    #: Its centre, two opposite corners, or all its corners. With none, it waits beside the map.
    points: tuple[Point, ...]
    style: Style
    radius: float = 0
    side: str | None = None


class Cell(NamedTuple):
    """A square or a hex."""

    name: str
    #: The entry that describes it, or would. It is painted with the ready-made entries for that table.
    field: FieldPath
    centre: Point
    corners: tuple[Point, ...]
    style: Style = "ground"
    notes: tuple[str, ...] = ()


class Sketch(NamedTuple):
    width: float
    height: float
    #: Back to front.
    tokens: tuple[Token, ...]
    #: With none, the table is open ground.
    cells: tuple[Cell, ...] = ()
    #: The scenario's tables of scenery, which can be added to from beside the sketch.
    scenery: tuple[str, ...] = ()

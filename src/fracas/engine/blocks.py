"""What a rule set shows: notes, tables and drawings, as plain data that every report format can render."""

from dataclasses import dataclass
from typing import Literal

Point = tuple[float, float]

#: How a shape looks. The renderer owns the colours, so that they suit both light and dark pages.
Style = Literal[
    "ground", "grid", "solid", "barrier", "area", "zone", "fog", "marker",
    "piece", "faint-piece", "fallen-piece", "ring", "move", "hit", "miss",
]  # fmt: skip


@dataclass(frozen=True)
class Note:
    text: str


@dataclass(frozen=True)
class Sheet:
    """A titled table."""

    title: str
    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


@dataclass(frozen=True, kw_only=True)
class _Mark:
    #: The side whose colour it takes, by its place among the seats.
    side: int | None = None
    #: Shown on hovering.
    title: str = ""
    #: The scenario's name for the thing, so that a click on it can be part of an answer.
    name: str = ""


@dataclass(frozen=True)
class Polygon(_Mark):
    points: tuple[Point, ...]
    style: Style


@dataclass(frozen=True)
class Circle(_Mark):
    centre: Point
    radius: float
    style: Style


@dataclass(frozen=True)
class Line(_Mark):
    points: tuple[Point, ...]
    style: Style


@dataclass(frozen=True)
class Label(_Mark):
    centre: Point
    text: str
    size: float


Shape = Polygon | Circle | Line | Label


@dataclass(frozen=True)
class Drawing:
    """Shapes, back to front, measured from the bottom left. Formats with no pictures show `text`, if there is any."""

    title: str
    width: float
    height: float
    shapes: tuple[Shape, ...]
    text: str = ""
    #: What its marks mean. It is set as text under the picture, so that it can be read at any size.
    key: str = ""


Block = Note | Sheet | Drawing

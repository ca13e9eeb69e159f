"""The four battlespaces (DS-1): a line, a grid, hexes, and the narrative, which has no locations."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from fracas.engine import Keyword
from fracas.rulesets.degree_skirmish.rules.terms import Reach

CLOSE = 1
MOVE_COST, LOOP_COST = 2, 4
_ANY_DISTANCE = 1_000_000


class MapKind(Keyword):
    LINE = "line"
    GRID = "grid"
    HEX = "hex"
    NARRATIVE = "narrative"


_LINE, _GRID, _HEX, _NARRATIVE = MapKind


class Spot(NamedTuple):
    """A location. A line has only the row 1. In a narrative each side keeps to a nameless spot of its own."""

    x: int
    y: int = 1


class Map(NamedTuple):
    kind: MapKind
    width: int
    height: int
    #: The greatest distance that is still Far.
    far: int
    wraps: bool
    #: How far apart the sides of a narrative are.
    apart: Reach

    @property
    def has_locations(self) -> bool:
        return self.kind is not _NARRATIVE

    def distance(self, one: Spot, other: Spot) -> int:
        """The fewest steps from one to the other (DS-R11, DS-R17, DS-39)."""
        kind, across = self.kind, abs(one.x - other.x)
        if kind is _LINE:
            return min(across, self.width - across) if self.wraps else across
        if kind is _GRID:
            return max(across, abs(one.y - other.y))
        if kind is _HEX:
            rows = abs(one.y - other.y)
            return rows + max(0, (abs(_half_columns(one) - _half_columns(other)) - rows) // 2)
        return self.gap(self.apart) if across else 0

    def count_at(self, spot: Spot, spots: Sequence[Spot]) -> int:
        """How many of these are Present to a spot. In a narrative that may be all of them."""
        return len(spots) if self.kind is _NARRATIVE and not self.gap(self.apart) else spots.count(spot)

    def gap(self, reach: Reach) -> int:
        """The least distance that goes by this name."""
        return {Reach.PRESENT: 0, Reach.CLOSE: CLOSE, Reach.FAR: CLOSE + 1, Reach.VERY_FAR: self.far + 1}[reach]

    def span(self, reach: Reach) -> int:
        """The greatest distance that goes by this name."""
        return {Reach.FAR: self.far, Reach.VERY_FAR: _ANY_DISTANCE}.get(reach, self.gap(reach))

    def holds(self, spot: Spot) -> bool:
        return 1 <= spot.x <= self.width and 1 <= spot.y <= self.height

    def spots(self) -> list[Spot]:
        return [Spot(x, y) for y in range(1, self.height + 1) for x in range(1, self.width + 1)]

    def is_edge(self, spot: Spot) -> bool:
        if self.kind in (_GRID, _HEX) and spot.y in (1, self.height):
            return True
        return spot.x in (1, self.width) or not self.has_locations

    def loops(self, start: Spot, end: Spot) -> bool:
        """Whether this is the way round from one end of a line to the other."""
        return self.kind is _LINE and self.width > 2 and abs(start.x - end.x) == self.width - 1

    def move_cost(self, start: Spot, end: Spot) -> int:
        """DS-31."""
        return LOOP_COST if self.loops(start, end) else MOVE_COST

    def neighbors(self, spot: Spot) -> tuple[Spot, ...]:
        """Where one move can lead."""
        return _neighbors(self, spot)

    def step_toward(self, start: Spot, goal: Spot) -> Spot:
        """The next location on the way to a goal (DS-R17)."""
        if self.kind is _LINE:
            return goal if self.loops(start, goal) else Spot(start.x + (1 if goal.x > start.x else -1))
        return min(
            self.neighbors(start),
            key=lambda spot: (self.distance(spot, goal), abs(spot.x - goal.x) + abs(spot.y - goal.y), spot),
        )

    def label(self, spot: Spot) -> str:
        if not self.has_locations:
            return "none"
        return str(spot.x) if self.kind is _LINE else f"{spot.x},{spot.y}"

    def at(self, spot: Spot) -> str:
        """` at 5`, to end a sentence with; nothing in a narrative."""
        return f" at {self.label(spot)}" if self.has_locations else ""

    def locate(self, text: str) -> Spot:
        """Read a location, or raise ValueError. On a line, 0 is 10, as on the die (DS-29)."""
        if not self.has_locations:
            raise ValueError("a narrative has no locations")
        numbers = [int(n) for n in text.split(",")] if re.fullmatch(r"\s*-?\d{1,6}\s*(,\s*-?\d{1,6}\s*)?", text) else []
        if len(numbers) != (1 if self.kind is _LINE else 2):
            form = "a number" if self.kind is _LINE else '"x,y"'
            raise ValueError(f'a location on a {self.kind} map is {form}, not "{text[:40]}"')
        spot = Spot(numbers[0] or 10) if self.kind is _LINE else Spot(*numbers)
        if not self.holds(spot):
            ends = f"{self.label(Spot(1, 1))} to {self.label(Spot(self.width, self.height))}"
            raise ValueError(f"location {self.label(spot)} is off the map, which runs from {ends}")
        return spot


def _half_columns(spot: Spot) -> int:
    # Even rows are shifted right by half a hex.
    return 2 * spot.x + (spot.y % 2 == 0)


@lru_cache(maxsize=1 << 12)
def _neighbors(space: Map, spot: Spot) -> tuple[Spot, ...]:
    if not space.has_locations:
        return ()
    around = (Spot(spot.x + across, spot.y + down) for across in (-1, 0, 1) for down in (-1, 0, 1))
    near = [other for other in around if space.holds(other) and space.distance(spot, other) == 1]
    return (*near, *(end for end in (Spot(1), Spot(space.width)) if space.loops(spot, end)))

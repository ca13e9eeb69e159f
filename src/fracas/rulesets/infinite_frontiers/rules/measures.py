"""The tape measure (IF-R22): inches from the south-west corner, between the edges of bases."""

from dataclasses import dataclass
from math import hypot

#: Limits include their ends, by this much.
SLACK = 0.001
CONTACT = 0.05

Point = tuple[float, float]


@dataclass(frozen=True, eq=False, slots=True)
class Figure:
    """A miniature where it stands: an upright cylinder. With no radius it is a point, such as an objective.

    `stand` gives the same figure for the same place, so what is known of it is quickly looked up by its identity.
    """

    x: float
    y: float
    z: float
    radius: float = 0
    height: float = 0

    @property
    def point(self) -> Point:
        return self.x, self.y


def gap(one: Figure, other: Figure) -> float:
    """Between the edges of two bases as seen from above: less than nothing if they overlap."""
    return hypot(one.x - other.x, one.y - other.y) - one.radius - other.radius


def distance(one: Figure, other: Figure) -> float:
    across = hypot(one.x - other.x, one.y - other.y) - one.radius - other.radius
    return hypot(across if across > 0 else 0.0, one.z - other.z)


def within(limit: float, one: Figure, other: Figure) -> bool:
    return distance(one, other) <= limit + SLACK


def touches(one: Figure, other: Figure) -> bool:
    return within(CONTACT, one, other)


def overlap(one: Figure, other: Figure) -> bool:
    return gap(one, other) < -SLACK


def inches(length: float, places: int = 2) -> str:
    return f'{round(length, places) + 0:g}"'


def located(point: Point) -> str:
    return f"{round(point[0], 2) + 0:g},{round(point[1], 2) + 0:g}"

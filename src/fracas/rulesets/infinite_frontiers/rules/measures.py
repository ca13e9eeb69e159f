"""The tape measure (IF-R22): inches from the south-west corner, between the edges of bases."""

from math import hypot
from typing import NamedTuple

#: Limits include their ends, by this much.
SLACK = 0.001
CONTACT = 0.05

Point = tuple[float, float]


class Figure(NamedTuple):
    """A miniature where it stands: an upright cylinder. With no radius it is a point, such as an objective."""

    x: float
    y: float
    z: float
    radius: float = 0
    height: float = 0


def gap(one: Figure, other: Figure) -> float:
    """Between the edges of two bases as seen from above: less than nothing if they overlap."""
    return hypot(one.x - other.x, one.y - other.y) - one.radius - other.radius


def distance(one: Figure, other: Figure) -> float:
    (x, y, z, radius, _), (other_x, other_y, other_z, other_radius, _) = one, other
    across = hypot(x - other_x, y - other_y) - radius - other_radius
    return hypot(across if across > 0 else 0, z - other_z)


def within(limit: float, one: Figure, other: Figure) -> bool:
    return distance(one, other) <= limit + SLACK


def overlap(one: Figure, other: Figure) -> bool:
    return gap(one, other) < -SLACK


def inches(length: float) -> str:
    return f'{round(length, 2) + 0:g}"'


def located(point: Point) -> str:
    return f"{round(point[0], 2) + 0:g},{round(point[1], 2) + 0:g}"

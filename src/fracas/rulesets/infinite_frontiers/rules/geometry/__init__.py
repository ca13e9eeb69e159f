"""The table as geometry: terrain, lines of sight and routes. It knows figures, and nothing of units or turns."""

from fracas.rulesets.infinite_frontiers.rules.geometry.ground import Ground, Piece, obstruction, stand, touched, under
from fracas.rulesets.infinite_frontiers.rules.geometry.reach import reach
from fracas.rulesets.infinite_frontiers.rules.geometry.routes import (
    Path,
    Route,
    entered,
    find_route,
    has_room,
    leg_cost,
    walk,
    waypoints,
)
from fracas.rulesets.infinite_frontiers.rules.geometry.sight import cover_from, in_sight, sees_pass

__all__ = [
    "Ground", "Path", "Piece", "Route", "cover_from", "entered", "find_route", "has_room", "in_sight", "leg_cost",
    "obstruction", "reach", "sees_pass", "stand", "touched", "under", "walk", "waypoints",
]  # fmt: skip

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
from fracas.rulesets.infinite_frontiers.rules.geometry.sight import in_sight, look

__all__ = [
    "Ground", "Path", "Piece", "Route", "entered", "find_route", "has_room", "in_sight", "leg_cost", "look",
    "obstruction", "reach", "stand", "touched", "under", "walk", "waypoints",
]  # fmt: skip

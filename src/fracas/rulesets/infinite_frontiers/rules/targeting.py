"""Whom a unit on the table can attack, and how hard it is."""

from collections.abc import Iterable

from fracas.engine import Position
from fracas.rulesets.infinite_frontiers.rules.attack import Mark, Situation, difficulty, reaches
from fracas.rulesets.infinite_frontiers.rules.game import Game
from fracas.rulesets.infinite_frontiers.rules.geometry import in_sight, look
from fracas.rulesets.infinite_frontiers.rules.measures import Figure, distance
from fracas.rulesets.infinite_frontiers.rules.state import Unit, Weapon


def aim(p: Position, game: Game, unit: Unit, weapon: Weapon, origin: Figure, target: Unit, at: Figure) -> Mark | None:
    """IF-27, IF-28: the target must be in range and, unless the weapon is indirect (IF-32), in sight."""
    away = distance(origin, at)
    if not reaches(weapon.range, away) or not (weapon.indirect or in_sight(game.ground, origin, at)):
        return None
    cover = look(game.ground, origin, at).cover
    situation = Situation.measured(away, cover, p[target.in_cover], origin.z - at.z, game.environment)
    return Mark(target, difficulty(p, unit, target, situation))


def easiest(marks: Iterable[Mark | None]) -> Mark | None:
    return min(filter(None, marks), key=lambda mark: mark.difficulty.total, default=None)

"""Whom a unit on the table can attack, and how hard it is."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from fracas.engine import Part, Position
from fracas.rulesets.infinite_frontiers.rules.difficulty import Mark, Situation, mark_of, reaches
from fracas.rulesets.infinite_frontiers.rules.game import Game
from fracas.rulesets.infinite_frontiers.rules.geometry import in_sight, look
from fracas.rulesets.infinite_frontiers.rules.measures import Figure, distance
from fracas.rulesets.infinite_frontiers.rules.state import Unit, Weapon

T = TypeVar("T")


@dataclass(frozen=True)
class Supposing:
    """A position with some parts taken to be otherwise."""

    p: Position
    values: Mapping[Part[Any], Any]

    def __getitem__(self, part: Part[T], /) -> T:
        value: T = self.values[part] if part in self.values else self.p[part]
        return value


def aim(
    p: Position, game: Game, unit: Unit, weapon: Weapon, origin: Figure, target: Unit, at: Figure, reacting: bool
) -> Mark | None:
    """IF-27, IF-28: the target must be in range and, unless the weapon is indirect (IF-32), in sight."""
    away = distance(origin, at)
    if not reaches(weapon.range, away) or not (weapon.indirect or in_sight(game.ground, origin, at)):
        return None
    cover = look(game.ground, origin, at).cover
    situation = Situation.measured(away, cover, p[target.in_cover], origin.z - at.z, game.environment)
    if unit.has_effects:
        p = Supposing(p, {unit.at: origin[:2], target.at: at[:2]})
    return mark_of(p, unit, weapon, target, situation, away, reacting)

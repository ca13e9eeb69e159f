"""Whom a unit on the table can attack, and how hard it is."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeVar

from fracas.engine import Part, Position
from fracas.rulesets.infinite_frontiers.rules.difficulty import REACH, Mark, Situation, mark_of
from fracas.rulesets.infinite_frontiers.rules.game import Game
from fracas.rulesets.infinite_frontiers.rules.geometry import Ground, cover_from, in_sight
from fracas.rulesets.infinite_frontiers.rules.measures import SLACK, Figure, distance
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
    p: Position,
    game: Game,
    unit: Unit,
    weapon: Weapon,
    origin: Figure,
    targets: Iterable[tuple[Unit, Figure]],
    reacting: bool,
) -> list[Mark]:
    """IF-27, IF-28: a target must be in range and, unless the weapon is indirect (IF-32), in sight."""
    limit, marks = REACH[weapon.range] + SLACK, []
    for target, at in targets:
        if (away := distance(origin, at)) > limit:
            continue
        if situation := _line_of_fire(game.ground, origin, at, weapon.indirect, p[target.in_cover], game.environment):
            there = Supposing(p, {unit.at: origin.point, target.at: at.point}) if unit.has_effects else p
            marks.append(mark_of(there, unit, weapon, target, situation, away, reacting))
    return marks


@lru_cache(maxsize=1 << 17)
def _line_of_fire(
    ground: Ground, origin: Figure, at: Figure, indirect: bool, taking_cover: bool, environment: int
) -> Situation | None:
    if not indirect and not in_sight(ground, origin, at):
        return None
    cover = cover_from(ground, origin, at)
    return Situation.measured(distance(origin, at), cover, taking_cover, origin.z - at.z, environment)

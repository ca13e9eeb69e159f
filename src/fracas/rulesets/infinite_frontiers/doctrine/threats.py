"""The chances of fire between a unit and its enemies, for many places at once."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

import numpy as np

from fracas.engine import Position, Roll, remembered
from fracas.rulesets.infinite_frontiers.doctrine.lines import LINES, Array, bears, chances_by_line
from fracas.rulesets.infinite_frontiers.doctrine.places import Places
from fracas.rulesets.infinite_frontiers.rules.attack import attack_pool, attack_roll
from fracas.rulesets.infinite_frontiers.rules.damage import blow_of, plain_wounds
from fracas.rulesets.infinite_frontiers.rules.difficulty import (
    BASE_DIFFICULTY,
    REACH,
    Situation,
    attack_forbidden_by,
    mark_of,
)
from fracas.rulesets.infinite_frontiers.rules.game import Game
from fracas.rulesets.infinite_frontiers.rules.measures import distance
from fracas.rulesets.infinite_frontiers.rules.pools import pool_roll
from fracas.rulesets.infinite_frontiers.rules.prices import price_of, reaction_markup
from fracas.rulesets.infinite_frontiers.rules.squads import ap_of
from fracas.rulesets.infinite_frontiers.rules.state import Unit, Weapon, is_able, weapon_in_hand
from fracas.rulesets.infinite_frontiers.rules.terms import Band, Cover

# Enemies who have no shot yet may move to get one.
_MAY_COME_TO_BEAR = 0.2


@dataclass(frozen=True, eq=False)
class Threat:
    """One unit's fire at another, wherever they stand."""

    #: Of a hit, by the line of fire: 0 where there is no shot.
    chances: Array
    #: The wounds to be feared along each line.
    feared: Array
    wounds: int = 0
    reach: float = 0
    indirect: bool = False


HARMLESS = Threat(np.zeros(LINES), np.zeros(LINES))


@lru_cache(maxsize=1 << 11)
def _threat(roll: Roll[int], harder_by: int, least: int, wounds: int, reach: Band, indirect: bool) -> Threat:
    if_it_bore = chances_by_line(roll, harder_by, least)
    chances = if_it_bore * bears(reach, indirect)
    return Threat(chances, wounds * np.maximum(chances, _MAY_COME_TO_BEAR * if_it_bore), wounds, REACH[reach], indirect)


@remembered
def threat_of(p: Position, game: Game, shooter: Unit, weapon: Weapon, target: Unit) -> Threat:
    """Effects are taken as they would be in the open, at the present distance or the weapon's longest."""
    roll: Roll[int] = pool_roll(attack_pool(p, shooter, weapon))
    harder_by, wounds = game.environment, plain_wounds(weapon, target)
    if shooter.has_effects:
        away = min(REACH[weapon.range], distance(game.figure(p, shooter), game.figure(p, target)))
        situation = Situation.measured(away, Cover.NONE, False, 0, game.environment)
        mark = mark_of(p, shooter, weapon, target, situation, away)
        if attack_forbidden_by(p, shooter, weapon, mark):
            return HARMLESS
        changes = shooter.effects.changes(p, "difficulty", BASE_DIFFICULTY, target, weapon, **dict(mark.readings))
        harder_by += sum(change.amount for change in changes)
        roll, wounds = attack_roll(p, shooter, weapon, mark), blow_of(p, shooter, weapon, target, mark.readings).wounds
    return _threat(roll, harder_by, game.options.min_difficulty, wounds, weapon.range, weapon.indirect)


@remembered
def threat_from(p: Position, game: Game, enemy: Unit, target: Unit) -> Threat:
    """With the weapon that it has in hand."""
    weapon = weapon_in_hand(p, enemy)
    return threat_of(p, game, enemy, weapon, target) if weapon and is_able(p, enemy) else HARMLESS


def threats_of(p: Position, places: Places, shooter: Unit, weapon: Weapon) -> list[Threat]:
    """To each enemy. Without effects its chances are the same against all, and the first stands for them."""
    enemies = places.enemies if shooter.has_effects else islice(places.enemies, 1)
    return [threat_of(p, places.game, shooter, weapon, enemy) for enemy in enemies]


def can_fire_back(p: Position, game: Game, unit: Unit) -> bool:
    """Whether it could attack as a reaction."""
    if not (weapon := weapon_in_hand(p, unit)) or unit.effects.forbidden_by(p, "react"):
        return False
    return p[ap_of(p, game, unit)] >= price_of(p, unit, weapon) * reaction_markup(p, unit)

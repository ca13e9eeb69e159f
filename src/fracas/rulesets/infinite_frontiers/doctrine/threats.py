"""The chances of fire between a unit and its enemies, for many places at once."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from fracas.engine import Position, Roll
from fracas.rulesets.infinite_frontiers.doctrine.places import HOPELESS, Places
from fracas.rulesets.infinite_frontiers.doctrine.survey import Array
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
from fracas.rulesets.infinite_frontiers.rules.measures import SLACK, distance
from fracas.rulesets.infinite_frontiers.rules.pools import Sum, chance_of, pool_roll
from fracas.rulesets.infinite_frontiers.rules.prices import price_of, reaction_markup
from fracas.rulesets.infinite_frontiers.rules.squads import ap_of
from fracas.rulesets.infinite_frontiers.rules.state import Unit, Weapon, is_able, weapon_in_hand
from fracas.rulesets.infinite_frontiers.rules.terms import Cover


@lru_cache(maxsize=512)
def _hit_chances(roll: Roll[int], harder_by: int = 0, least: int = 0) -> Array:
    """By the difficulty before effects."""
    return np.array([*(chance_of(max(least, needed + harder_by), roll) for needed in range(HOPELESS)), 0.0])


class Threat(NamedTuple):
    """One unit's fire at another, wherever they stand."""

    chances: Array = np.zeros(HOPELESS + 1)
    wounds: int = 0
    reach: float = 0
    indirect: bool = False


@lru_cache(maxsize=1 << 12)
def _plain_threat(dice: int, weapon: Weapon, target: Unit) -> Threat:
    chances = _hit_chances(pool_roll(Sum(dice, ())))
    return Threat(chances, plain_wounds(weapon, target), REACH[weapon.range], weapon.indirect)


def threat_of(p: Position, game: Game, shooter: Unit, weapon: Weapon, target: Unit) -> Threat:
    """Effects are taken as they would be in the open, at the present distance or the weapon's longest."""
    reach = REACH[weapon.range]
    if not shooter.has_effects:
        return _plain_threat(attack_pool(p, shooter, weapon).total, weapon, target)
    away = min(reach, distance(game.figure(p, shooter), game.figure(p, target)))
    situation = Situation.measured(away, Cover.NONE, False, 0, game.environment)
    mark = mark_of(p, shooter, weapon, target, situation, away)
    if attack_forbidden_by(p, shooter, weapon, mark):
        return Threat()
    changes = shooter.effects.changes(p, "difficulty", BASE_DIFFICULTY, target, weapon, **dict(mark.readings))
    harder_by = sum(change.amount for change in changes)
    chances = _hit_chances(attack_roll(p, shooter, weapon, mark), harder_by, game.options.min_difficulty)
    return Threat(chances, blow_of(p, shooter, weapon, target, mark.readings).wounds, reach, weapon.indirect)


def threats_to(p: Position, places: Places) -> list[Threat]:
    """From each enemy, with the weapon that it has in hand."""
    return [
        threat_of(p, places.game, enemy, weapon, places.unit)
        if (weapon := weapon_in_hand(p, enemy)) and is_able(p, enemy)
        else Threat()
        for enemy in places.enemies
    ]


def chances_by_enemy(p: Position, places: Places, shooter: Unit, weapon: Weapon, needed: Array) -> Array:
    """Of a hit from each place on each enemy, at these difficulties."""
    game, enemies = places.game, places.enemies
    if not shooter.has_effects:
        return threat_of(p, game, shooter, weapon, enemies[0]).chances.take(needed)
    by_enemy = np.array([threat_of(p, game, shooter, weapon, enemy).chances for enemy in enemies])
    chances: Array = by_enemy[np.arange(len(enemies)), needed]
    return chances


def chances_to_hit(p: Position, places: Places, shooter: Unit, weapon: Weapon, needed: Array) -> Array:
    """The same, but 0 where there is no shot."""
    chances, can_fire = chances_by_enemy(p, places, shooter, weapon, needed), places.away <= REACH[weapon.range] + SLACK
    chances *= can_fire if weapon.indirect else can_fire & places.seen
    return chances


def can_fire_back(p: Position, game: Game, unit: Unit) -> bool:
    """Whether it could attack as a reaction."""
    if not (weapon := weapon_in_hand(p, unit)) or unit.effects.forbidden_by(p, "react"):
        return False
    return p[ap_of(p, game, unit)] >= price_of(p, unit, weapon) * reaction_markup(p, unit)

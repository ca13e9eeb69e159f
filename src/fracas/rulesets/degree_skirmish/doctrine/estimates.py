"""What a player can work out from what it sees."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from fracas.rulesets.degree_skirmish.rules.levels import against_friends
from fracas.rulesets.degree_skirmish.rules.maps import Spot
from fracas.rulesets.degree_skirmish.rules.prospects import Prospects, Sighting
from fracas.rulesets.degree_skirmish.rules.rolls import D10
from fracas.rulesets.degree_skirmish.rules.state import Incoming, Weapon

# What an enemy that is only Concealed is taken to have.
_USUAL_DEGREE, _USUAL_POINTS = 3, 4
#: Damage to a friend counts this many times over.
_FRIENDS_WORTH = 3

#: How much more it is worth to bring down one enemy than another.
Priority = Callable[[Sighting], float]


class Shot(NamedTuple):
    target: Sighting
    weapon: Weapon
    level: int


@lru_cache(maxsize=1 << 10)
def expected(level: int, useful: int = D10.sides) -> float:
    """The mean degree of success, if no more than `useful` of it is any use."""
    return sum(min(face, useful) for face in range(1, min(level, D10.sides) + 1)) / D10.sides


def toughness(enemy: Sighting) -> int:
    """About how much damage it would take to bring down."""
    return enemy.points or _USUAL_POINTS


def best_shot(
    prospects: Prospects, spot: Spot, enemies: list[Sighting], priority: Priority | None = None
) -> Shot | None:
    """The attack from a spot that does most toward bringing an enemy down, unless it would do friends more harm."""
    best, most = None, 0.0
    for enemy in enemies:
        distance = prospects.space.distance(spot, enemy.spot)
        for weapon in prospects.weapons:
            if prospects.can_attack(weapon, enemy, distance):
                level = prospects.attack_level(weapon, enemy)
                points = max(1, enemy.body.hp) if weapon.penetrating and enemy.body else toughness(enemy)
                # A hopeless shot still ranks by how near it is to having a chance.
                worth = _harm(prospects, weapon, enemy, level, points) / points or 0.01 / (2 - min(level, 1))
                if weapon.extra_victims:
                    worth += _splash(prospects, weapon, enemy, level, enemies) / _USUAL_POINTS
                if priority:
                    worth *= priority(enemy)
                if worth > most:
                    best, most = (enemy, weapon, level), worth
    return best and Shot(*best)


def _harm(prospects: Prospects, weapon: Weapon, enemy: Sighting, level: int, useful: int) -> float:
    """The mean damage that is of use."""
    if not weapon.effects.in_force:
        return expected(level, useful)
    faces = range(1, min(level, D10.sides) + 1)
    return sum(min(prospects.damage(weapon, enemy, face), useful) for face in faces) / D10.sides


def _splash(prospects: Prospects, weapon: Weapon, target: Sighting, level: int, enemies: list[Sighting]) -> float:
    extra, space = weapon.extra_victims or 0, prospects.space
    others = space.count_at(target.spot, [enemy.spot for enemy in enemies]) - 1
    if extra <= others:
        return extra * expected(level)
    friends = min(space.count_at(target.spot, prospects.friendly_spots()), extra - others)
    to_friends = friends and friends * expected(
        weapon.degree + against_friends(prospects.setting, weapon) + prospects.aim
    )
    return others * expected(level) - _FRIENDS_WORTH * to_friends


def threat_level(prospects: Prospects, enemy: Sighting) -> int | None:
    """The level at which it could attack from where it stands, before cover. None if it could not."""
    if not enemy.body:
        return prospects.threat_level(None, enemy, _USUAL_DEGREE)
    distance, levels = prospects.space.distance(prospects.here, enemy.spot), []
    for weapon in prospects.weapons_of(enemy):
        if prospects.is_threatened(weapon, enemy, distance):
            levels.append(prospects.threat_level(weapon, enemy, weapon.degree + enemy.aim))
    return max(levels) if levels else None


def incoming_level(prospects: Prospects, incoming: Incoming) -> int:
    """The level of an attack on it, before cover, as far as that can be told."""
    level = incoming.degree
    if level is None and (enemy := prospects.enemy(incoming.source)):
        level = threat_level(prospects, enemy)
    return _USUAL_DEGREE if level is None else level

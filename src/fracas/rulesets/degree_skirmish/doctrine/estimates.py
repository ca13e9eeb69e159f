"""What a player can work out from what it sees."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import NamedTuple

from fracas.rulesets.degree_skirmish.rules.knowledge import Contact, Picture
from fracas.rulesets.degree_skirmish.rules.levels import against_friends
from fracas.rulesets.degree_skirmish.rules.prospects import Prospects
from fracas.rulesets.degree_skirmish.rules.rolls import D10, Level
from fracas.rulesets.degree_skirmish.rules.state import Body, Incoming, Weapon
from fracas.rulesets.degree_skirmish.rules.terms import (
    ACTIVE,
    Flavor,
)
from fracas.rulesets.degree_skirmish.rules.terrain import known_ground

# What an enemy that is only Concealed is taken to have.
_USUAL_DEGREE, _USUAL_TOUGHNESS = 3, 4
#: Damage to a friend counts this many times over.
_FRIENDS_WORTH = 3

#: How much more it is worth to bring down one enemy than another.
Priority = Callable[[Contact], float]


class Shot(NamedTuple):
    worth: float
    target: Contact
    weapon: Weapon
    level: int


@lru_cache(maxsize=1 << 10)
def expected(level: int, useful: int = D10.sides) -> float:
    """The mean degree of success, if no more than `useful` of it is any use."""
    return sum(min(face, useful) for face in range(1, min(level, D10.sides) + 1)) / D10.sides


def front_points(body: Body) -> int:
    return body.defensive_points + sum(body.front_armor) + body.front_ops


def points_of(body: Body) -> int:
    return max(1, front_points(body) + body.hp + sum(body.back_armor) + sum(body.systems))


def toughness(enemy: Contact) -> int:
    """About how much damage it would take to bring down."""
    return points_of(enemy.looks.body) if enemy.looks else _USUAL_TOUGHNESS


def best_shot(
    prospects: Prospects, enemies: Iterable[tuple[int, Contact]], priority: Priority | None = None
) -> Shot | None:
    """The attack that does most toward bringing an enemy down, among those that would not do friends more harm."""
    picture, weapons, best = prospects.picture, prospects.weapons(), None
    bonus = Level(0, prospects.mods(Flavor.ATTACK)).total
    for distance, enemy in enemies:
        if not (reaching := [weapon for weapon in weapons if prospects.can_attack(enemy, weapon, distance)]):
            continue
        mods, left = bonus + prospects.cover_of(enemy), toughness(enemy)
        for weapon in reaching:
            level = prospects.attack_level(weapon, enemy, weapon.degree + mods)
            points = max(1, enemy.looks.body.hp) if weapon.penetrating and enemy.looks else left
            # A hopeless shot still ranks by how near it is to having a chance.
            worth = _harm(prospects, weapon, enemy, level, points) / points or 0.01 / (2 - min(level, 1))
            if weapon.extra_victims:
                worth += _splash(picture, weapon, enemy, level, bonus) / _USUAL_TOUGHNESS
            if priority:
                worth *= priority(enemy)
            if worth > (best.worth if best else 0):
                best = Shot(worth, enemy, weapon, level)
    return best


def _harm(prospects: Prospects, weapon: Weapon, enemy: Contact, level: int, useful: int) -> float:
    """The mean damage that is of use."""
    if not weapon.effects.in_force:
        return expected(level, useful)
    faces = range(1, min(level, D10.sides) + 1)
    return sum(min(prospects.damage(weapon, enemy, face), useful) for face in faces) / D10.sides


def _splash(picture: Picture, weapon: Weapon, target: Contact, level: int, bonus: int) -> float:
    distance, extra = picture.space.distance, weapon.extra_victims or 0
    others = sum(enemy.standing and not distance(enemy.spot, target.spot) for enemy in picture.contacts) - 1
    harm = 0.0
    if extra > others:
        standing = (friend.spot for friend in picture.friends if friend.status is ACTIVE and not friend.aboard)
        friends = sum(not distance(spot, target.spot) for spot in standing if spot)
        harm = min(friends, extra - others) * expected(weapon.degree + against_friends(picture.setting, weapon) + bonus)
    return min(others, extra) * expected(level) - _FRIENDS_WORTH * harm


def threat_level(prospects: Prospects, enemy: Contact, distance: int) -> int | None:
    """The level at which it could attack at this distance, before cover. None if it could not."""
    if not enemy.looks:
        return prospects.threat_level(None, enemy, _USUAL_DEGREE)
    mods = enemy.looks.footing.offense + known_ground(prospects.picture, enemy.spot).attack
    reaching = (weapon for weapon in prospects.weapons_of(enemy) if prospects.is_threatened(enemy, weapon, distance))
    return max((prospects.threat_level(weapon, enemy, weapon.degree + mods) for weapon in reaching), default=None)


def incoming_level(prospects: Prospects, incoming: Incoming) -> int:
    """The level of an attack on it, before cover, as far as that can be told."""
    picture, me = prospects.picture, prospects.me
    enemy, level = picture.contact(incoming.source), incoming.degree
    if level is None and enemy and me.spot:
        level = threat_level(prospects, enemy, picture.space.distance(me.spot, enemy.spot))
    return _USUAL_DEGREE if level is None else level

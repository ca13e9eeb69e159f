"""What a player can work out from what it sees."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from fracas.rulesets.degree_skirmish.knowledge import Contact, Friend, Picture
from fracas.rulesets.degree_skirmish.levels import against_friends, cover, skill_level, standing_mods
from fracas.rulesets.degree_skirmish.rolls import D10, Level, Terms
from fracas.rulesets.degree_skirmish.state import Body, Incoming, Setting, Unit, Weapon
from fracas.rulesets.degree_skirmish.terms import ACTIVE, NO_FOOTING, NO_MODS, SENSORS, Flavor, Footing, Mods, Reach
from fracas.rulesets.degree_skirmish.terrain import known_ground

# What an enemy that is only Concealed is taken to have.
_USUAL_DEGREE, _USUAL_TOUGHNESS = 3, 4
#: Damage to a friend counts this many times over.
_FRIENDS_WORTH = 3
_ATTACK, _DEFENSE = Flavor.ATTACK, Flavor.DEFENSE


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


def toughness(enemy: Contact) -> int:
    """About how much damage it would take to bring down."""
    if not enemy.looks:
        return _USUAL_TOUGHNESS
    body = enemy.looks.body
    return max(1, front_points(body) + body.hp + sum(body.back_armor) + sum(body.systems))


def own_mods(picture: Picture, me: Friend, flavor: Flavor) -> Terms:
    natural = known_ground(picture, me.spot) if me.spot else NO_MODS
    return standing_mods(flavor, me.footing, natural, me.finds or NO_MODS, me.unit.mods)


def own_level(picture: Picture, me: Friend, flavor: Flavor) -> int:
    sensors = me.unit.build.system(me.body, SENSORS)
    return skill_level(picture.setting, me.unit, flavor, own_mods(picture, me, flavor), sensors).total


def own_cover(picture: Picture, me: Friend) -> int:
    mods = () if me.aboard else cover(picture.setting, own_mods(picture, me, _DEFENSE), me.body.defensive_points)
    return Level(0, mods).total


def known_cover(picture: Picture, enemy: Contact) -> int:
    """What it is seen to take from attacks on it. Its finds and OPs may take more."""
    setting, natural = picture.setting, known_ground(picture, enemy.spot)
    if looks := enemy.looks:
        return _seen_cover(setting, natural, looks.footing, looks.body.defensive_points)
    return _seen_cover(setting, natural, NO_FOOTING, 0) - setting.options.concealment


@lru_cache(maxsize=1 << 10)
def _seen_cover(setting: Setting, natural: Mods, footing: Footing, defensive_points: int) -> int:
    mods = standing_mods(_DEFENSE, footing, natural, NO_MODS, NO_MODS)
    return Level(0, cover(setting, mods, defensive_points)).total


def attack_level(picture: Picture, me: Friend, weapon: Weapon, enemy: Contact) -> int:
    return Level(weapon.degree, own_mods(picture, me, _ATTACK)).total + known_cover(picture, enemy)


def best_shot(picture: Picture, me: Friend, enemies: Iterable[tuple[int, Contact]]) -> Shot | None:
    """The attack that does most toward bringing an enemy down, among those that would not do friends more harm."""
    weapons, best = me.unit.build.working_weapons(me.body), None
    bonus = Level(0, own_mods(picture, me, _ATTACK)).total
    for distance, enemy in enemies:
        if not (reaching := [weapon for weapon in weapons if distance <= weapon.span]):
            continue
        mods, left = bonus + known_cover(picture, enemy), toughness(enemy)
        for weapon in reaching:
            level = weapon.degree + mods
            points = max(1, enemy.looks.body.hp) if weapon.penetrating and enemy.looks else left
            # A hopeless shot still ranks by how near it is to having a chance.
            worth = expected(level, points) / points if level > 0 else 0.01 / (2 - level)
            if weapon.extra_victims:
                worth += _splash(picture, weapon, enemy, level, bonus) / _USUAL_TOUGHNESS
            if worth > (best.worth if best else 0):
                best = Shot(worth, enemy, weapon, level)
    return best


def _splash(picture: Picture, weapon: Weapon, target: Contact, level: int, bonus: int) -> float:
    distance, extra = picture.space.distance, weapon.extra_victims or 0
    others = sum(enemy.standing and not distance(enemy.spot, target.spot) for enemy in picture.contacts) - 1
    harm = 0.0
    if extra > others:
        standing = (friend.spot for friend in picture.friends if friend.status is ACTIVE and not friend.aboard)
        friends = sum(not distance(spot, target.spot) for spot in standing if spot)
        harm = min(friends, extra - others) * expected(weapon.degree + against_friends(picture.setting, weapon) + bonus)
    return min(others, extra) * expected(level) - _FRIENDS_WORTH * harm


def threat_level(picture: Picture, enemy: Contact, distance: int) -> int | None:
    """The level at which it could attack at this distance, before cover. None if it could not."""
    if not enemy.looks:
        return _USUAL_DEGREE
    build, _, body, footing = enemy.looks
    degrees = [weapon.degree for weapon in build.working_weapons(body) if distance <= weapon.span]
    return max(degrees) + footing.offense + known_ground(picture, enemy.spot).attack if degrees else None


def incoming_level(picture: Picture, me: Friend, incoming: Incoming) -> int:
    """The level of an attack on it, before cover, as far as that can be told."""
    enemy, level = picture.contact(incoming.source), incoming.degree
    if level is None and enemy and me.spot:
        level = threat_level(picture, enemy, picture.space.distance(me.spot, enemy.spot))
    return _USUAL_DEGREE if level is None else level


def ops_against(picture: Picture, name: str, incoming: Incoming) -> int:
    """Enough OPs that the hit could no longer kill."""
    me = picture.friend(name)
    level = incoming_level(picture, me, incoming) + own_cover(picture, me)
    build = me.unit.build
    shielding = sum(n for name, n in zip(build.systems, me.body.systems, strict=True) if name not in build.back_systems)
    lethal = front_points(me.body) + shielding + me.body.hp
    return max(0, min(level - lethal + 1, me.ops.fitting(_DEFENSE)))


def ambush_distance(units: Iterable[Unit]) -> Reach:
    """The greatest distance at which the side still has nearly all its firepower."""
    reaches = list(Reach)
    arms = [list(unit.build.weapons.values()) for unit in units]
    firepower = [
        sum(max((expected(w.degree) for w in weapons if reaches.index(w.reach) >= rank), default=0) for weapons in arms)
        for rank in range(len(reaches))
    ]
    return [reach for reach, power in zip(reaches, firepower, strict=True) if power >= 0.85 * firepower[0]][-1]

"""The expert's arithmetic. It counts in ships taken out, since one hit that is too big to buy off ends a ship."""

from collections.abc import Mapping
from functools import lru_cache
from math import log
from typing import Any, NamedTuple

from fracas.engine import Part, Position, Supposing
from fracas.rulesets.expanse.doctrine.estimates import (
    REMEMBERED,
    Armor,
    Gun,
    Profile,
    Shell,
    Volley,
    by_band,
    chance_of_hit,
    chance_to_survive,
    enemy_profile,
    own_profile,
    past_hull,
    profile_of,
)
from fracas.rulesets.expanse.rules.standing import BLINDEST, active_enemies, band_between, is_active, sp_on
from fracas.rulesets.expanse.rules.state import Ship
from fracas.rulesets.expanse.rules.terms import REACTOR, Band, Stunt, WeaponType

Change = Mapping[Part[Any], object]

#: Less fire than this in a round is as good as none.
TRIFLE = 0.01


class Scale(NamedTuple):
    """What a hit is worth, where taking a ship out is 1."""

    #: If it has to be bought off.
    wound: float
    buy_off_dice: int


@lru_cache(maxsize=REMEMBERED)
def plain_hit(scale: Scale, gun: Gun, weapons_losses: int, armor: Armor) -> float:
    survives = chance_to_survive(gun, weapons_losses, armor, scale.buy_off_dice)
    return 1 - survives + scale.wound * (survives - chance_to_survive(gun, weapons_losses, armor, 0))


@lru_cache(maxsize=REMEMBERED)
def chance_to_disable(gun: Gun, weapons_losses: int, armor: Armor) -> float:
    return sum(chance for damage, chance in past_hull(gun, weapons_losses, armor, targeted=True) if damage)


@lru_cache(maxsize=REMEMBERED)
def worth(scale: Scale, volley: Volley, attacker: Profile, victim: Profile) -> float:
    total = 0.0
    for gun, band, cunning in volley:
        by = attacker if cunning is None else attacker._replace(sensors=cunning, weapons_losses=0)
        total += chance_of_hit(gun, by, victim, band) * plain_hit(scale, gun, by.weapons_losses, victim.armor)
    return total


@lru_cache(maxsize=REMEMBERED)
def fire_by_band(scale: Scale, attacker: Profile, victim: Profile) -> dict[Band, float]:
    return by_band(attacker.guns, lambda gun, band: worth(scale, (Shell(gun, band),), attacker, victim))


def lasting_fire(scale: Scale, attacker: Profile, victim: Profile, band: Band) -> float:
    """Over the rounds to come, in which the range may change."""
    fire = fire_by_band(scale, attacker, victim)
    return fire[band] / 4 + sum(fire.values()) / 4


def lacking(profile: Profile, *types: WeaponType) -> Profile:
    return profile._replace(guns=tuple([gun for gun in profile.guns if gun.type not in types]))


def blinded(profile: Profile, by: int) -> Profile:
    return profile._replace(sensors=min(profile.sensors, max(BLINDEST, profile.sensors - by)))


class Appraisal:
    """One side's look at a position that stands still, in which each ship is sized up once."""

    def __init__(self, p: Position, seat: str, scale: Scale, caution: float = 1) -> None:
        self.p, self.seat, self.scale, self.caution = p, seat, scale, caution
        self._profiles: dict[Ship, Profile] = {}
        self._importance: dict[Ship, float] = {}

    def profile(self, ship: Ship) -> Profile:
        if ship not in self._profiles:
            self._profiles[ship] = (own_profile if ship.side == self.seat else enemy_profile)(self.p, ship)
        return self._profiles[ship]

    def this_round(self, ship: Ship) -> Profile:
        """With its stunts and electronic warfare, which are open once every ship has bought its stunts."""
        usual, posture, stunts = self.profile(ship), self.p[ship.posture], self.p[ship.stunts]
        return blinded(usual, posture.blinded)._replace(
            agility=usual.agility + posture.ew_defense,
            armor=Armor(usual.armor.hull + sp_on(stunts, Stunt.EVASIVE_ACTION) // 3, usual.armor.bonus),
            point_defense=usual.point_defense + posture.ew_defense,
            accuracy=usual.accuracy + posture.ew_attack + posture.surprise + sp_on(stunts, Stunt.ON_TARGET) // 2,
        )

    def stake(self, ship: Ship) -> float:
        """What its side would lose with it: 1 for the last ship, and otherwise half goes by its share of the fire."""
        if ship not in self._importance:
            side = [ship, *[ally for ally in ship.allies if is_active(self.p, ally)]]
            enemies = tuple(map(self.profile, active_enemies(self.p, ship))) if len(side) > 1 else ()
            fire = [_firepower(self.scale, self.profile(each), enemies) for each in side]
            shares = [(own / sum(fire) + 1 / len(side)) / 2 for own in fire]
            self._importance = dict(zip(side, shares, strict=True)) | self._importance
        return self._importance[ship] * (self.caution if ship.side == self.seat else 1)

    def gain_from(self, ship: Ship, change: Change) -> float:
        """What a loss or a repair does to the logarithm of the fire that a ship deals over the fire that it takes."""
        before = self.profile(ship)
        after = profile_of(Supposing(self.p, change), ship, is_own=ship.side == self.seat)
        enemies = tuple(
            [(self.profile(each), band_between(self.p, ship, each)) for each in active_enemies(self.p, ship)]
        )
        return _standing(self.scale, after, enemies) - _standing(self.scale, before, enemies)

    def switching(self, ship: Ship, system: str) -> Change:
        """The change that puts a working system offline, or mends one that is."""
        if system == REACTOR:
            return {ship.reactor_offline: not self.p[ship.reactor_offline]}
        return {ship.weapons_offline: self.p[ship.weapons_offline] ^ {system}}


@lru_cache(maxsize=REMEMBERED)
def _firepower(scale: Scale, attacker: Profile, victims: tuple[Profile, ...]) -> float:
    return TRIFLE + sum([max(fire_by_band(scale, attacker, victim).values()) for victim in victims])


@lru_cache(maxsize=REMEMBERED)
def _standing(scale: Scale, me: Profile, enemies: tuple[tuple[Profile, Band], ...]) -> float:
    dealt = sum([lasting_fire(scale, me, them, band) for them, band in enemies])
    taken = sum([lasting_fire(scale, them, me, band) for them, band in enemies])
    return log((TRIFLE + dealt) / (TRIFLE + taken))

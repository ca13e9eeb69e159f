"""The expert's arithmetic. It counts in ships taken out, since one hit that is too big to buy off ends a ship."""

from collections.abc import Mapping
from functools import lru_cache
from math import log
from typing import Any, NamedTuple, TypeVar, cast

from fracas.engine import Part, Position
from fracas.rulesets.expanse.doctrine.allowances import Allowances, allowances_for
from fracas.rulesets.expanse.doctrine.estimates import (
    PATIENCE,
    Armor,
    Gun,
    Profile,
    chance_of_hit,
    chance_to_survive,
    due_from,
    gun_of,
    past_hull,
    profile_of,
)
from fracas.rulesets.expanse.rules.standing import BLINDEST, active_enemies, band_between, is_active, sp_on
from fracas.rulesets.expanse.rules.state import Attack, Ship
from fracas.rulesets.expanse.rules.terms import BANDS, DISTANCE, REACH, REACTOR, TORPEDOES, Band, Stunt, WeaponType

T = TypeVar("T")
Change = Mapping[Part[Any], object]

#: Less fire than this in a round is as good as none.
TRIFLE = 0.01
_REMEMBERED = 1 << 15


class Shell(NamedTuple):
    """One attack, and the range that it is made at."""

    gun: Gun
    band: Band
    #: For a Set-Up, what takes the place of the attacker's Sensors.
    cunning: int | None = None

    @classmethod
    def of(cls, attacker: Ship, attack: Attack) -> "Shell":
        cunning = None if attack.weapon else attacker.set_up_bonus + attack.damage.dice
        return cls(gun_of(attacker, attack.weapon, attack.damage), attack.launched or Band.CLOSE, cunning)


Volley = tuple[Shell, ...]


class Scale(NamedTuple):
    """What a hit is worth, where taking a ship out is 1."""

    #: If it has to be bought off.
    wound: float
    buy_off_dice: int


@lru_cache(maxsize=_REMEMBERED)
def plain_hit(scale: Scale, gun: Gun, weapons_losses: int, armor: Armor) -> float:
    survives = chance_to_survive(gun, weapons_losses, armor, scale.buy_off_dice)
    return 1 - survives + scale.wound * (survives - chance_to_survive(gun, weapons_losses, armor, 0))


@lru_cache(maxsize=_REMEMBERED)
def chance_to_disable(gun: Gun, weapons_losses: int, armor: Armor) -> float:
    return sum(chance for damage, chance in past_hull(gun, weapons_losses, armor, targeted=True) if damage)


@lru_cache(maxsize=_REMEMBERED)
def worth(scale: Scale, volley: Volley, attacker: Profile, victim: Profile) -> float:
    total = 0.0
    for gun, band, cunning in volley:
        by = attacker if cunning is None else attacker._replace(sensors=cunning, weapons_losses=0)
        total += chance_of_hit(gun, by, victim, band) * plain_hit(scale, gun, by.weapons_losses, victim.armor)
    return total


@lru_cache(maxsize=_REMEMBERED)
def fire_by_band(scale: Scale, attacker: Profile, victim: Profile) -> dict[Band, float]:
    """What a round's fire is worth, sooner or later, at each range."""
    fire = dict.fromkeys(BANDS, 0.0)
    for gun in attacker.guns:
        for band in BANDS[: DISTANCE[REACH[gun.type]] + 1]:
            fire[band] += worth(scale, (Shell(gun, band),), attacker, victim) * (
                PATIENCE[band] if gun.type in TORPEDOES else 1
            )
    return fire


def lasting_fire(scale: Scale, attacker: Profile, victim: Profile, band: Band) -> float:
    """Over the rounds to come, in which the range may change."""
    fire = fire_by_band(scale, attacker, victim)
    return fire[band] / 4 + sum(fire.values()) / 4


def lacking(profile: Profile, *types: WeaponType) -> Profile:
    return profile._replace(guns=tuple([gun for gun in profile.guns if gun.type not in types]))


def blinded(profile: Profile, by: int) -> Profile:
    return profile._replace(sensors=min(profile.sensors, max(BLINDEST, profile.sensors - by)))


def arriving(p: Position, attacker: Ship, victim: Ship, *, only_earlier: bool = False) -> Volley:
    """The attacks that the victim must stop in this round. While shots are chosen, only earlier ones are known."""
    due = [attack for attack in due_from(p, attacker, victim) if attack.flown or not only_earlier]
    return tuple([Shell.of(attacker, attack) for attack in due])


class Appraisal:
    """One side's look at a position that stands still, in which each ship is sized up once."""

    def __init__(self, p: Position, seat: str, scale: Scale, caution: float = 1) -> None:
        self.p, self.seat, self.scale, self.caution = p, seat, scale, caution
        self._allowances: dict[Ship, Allowances] = {}
        self._profiles: dict[Ship, Profile] = {}
        self._importance: dict[Ship, float] = {}

    def profile(self, ship: Ship) -> Profile:
        if ship not in self._profiles:
            is_own = ship.side == self.seat
            if ship.effects.in_force:
                self._allowances[ship] = allowances_for(self.p, ship, is_own)
            self._profiles[ship] = profile_of(self.p, ship, self._allowances.get(ship), is_own)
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
        after = profile_of(_Supposing(self.p, change), ship, self._allowances.get(ship), ship.side == self.seat)
        enemies = tuple(
            [(self.profile(each), band_between(self.p, ship, each)) for each in active_enemies(self.p, ship)]
        )
        return _standing(self.scale, after, enemies) - _standing(self.scale, before, enemies)

    def switching(self, ship: Ship, system: str) -> Change:
        """The change that puts a working system offline, or mends one that is."""
        if system == REACTOR:
            return {ship.reactor_offline: not self.p[ship.reactor_offline]}
        return {ship.weapons_offline: self.p[ship.weapons_offline] ^ {system}}


@lru_cache(maxsize=_REMEMBERED)
def _firepower(scale: Scale, attacker: Profile, victims: tuple[Profile, ...]) -> float:
    return TRIFLE + sum([max(fire_by_band(scale, attacker, victim).values()) for victim in victims])


@lru_cache(maxsize=_REMEMBERED)
def _standing(scale: Scale, me: Profile, enemies: tuple[tuple[Profile, Band], ...]) -> float:
    dealt = sum([lasting_fire(scale, me, them, band) for them, band in enemies])
    taken = sum([lasting_fire(scale, them, me, band) for them, band in enemies])
    return log((TRIFLE + dealt) / (TRIFLE + taken))


class _Supposing:
    def __init__(self, p: Position, change: Change) -> None:
        self._p, self._change = p, change

    def __getitem__(self, part: Part[T], /) -> T:
        return cast(T, self._change[part]) if part in self._change else self._p[part]

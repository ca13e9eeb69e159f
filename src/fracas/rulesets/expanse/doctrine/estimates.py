"""A captain's rough arithmetic. Harm is the damage that can be expected to get past a hull in one round."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from fracas.engine import Dice, Modifier, Position, Total, query, remembered
from fracas.engine.dice import Chances, chances, sums
from fracas.rulesets.expanse.doctrine.allowances import allowances_for
from fracas.rulesets.expanse.rules.rolls import HullRoll, Strike, chance_of_success
from fracas.rulesets.expanse.rules.standing import hull_category
from fracas.rulesets.expanse.rules.state import Attack, Ship
from fracas.rulesets.expanse.rules.terms import BANDS, DISTANCE, REACH, TORPEDOES, Band, Damage, Loss, Role, WeaponType

#: A torpedo is worth less the longer its target has to escape or to win.
PATIENCE = {Band.CLOSE: 1.0, Band.MEDIUM: 0.9, Band.LONG: 0.65}
#: Damage past the hull that takes out most ships, so that more is worth no more.
MORTAL = 10
REMEMBERED = 1 << 15


class Gun(NamedTuple):
    type: WeaponType
    damage: Damage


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


class Armor(NamedTuple):
    hull: int
    bonus: int


class Profile(NamedTuple):
    """What counts in an exchange of fire, leaving out this round's stunts and bonuses."""

    guns: tuple[Gun, ...]
    pdcs: int
    sensors: int
    weapons_losses: int
    agility: int
    armor: Armor
    point_defense: int
    accuracy: int


class Threat(NamedTuple):
    harm: float = 0
    hits: float = 0
    #: The harm from attacks that can be evaded, and from those that can be shot down.
    evadable: float = 0
    torpedoes: float = 0


def combined(threats: Sequence[Threat]) -> Threat:
    return threats[0] if len(threats) == 1 else Threat(*map(sum, zip(*threats, strict=True)))


@query
@remembered
def own_profile(p: Position, ship: Ship) -> Profile:
    return profile_of(p, ship, is_own=True)


@query
@remembered
def enemy_profile(p: Position, ship: Ship) -> Profile:
    return profile_of(p, ship, is_own=False)


def profile_of(p: Position, ship: Ship, *, is_own: bool) -> Profile:
    """An enemy's ammo is secret, so its every tube is taken to be loaded."""
    empty, allowed = {name for name, ammo in ship.magazines if is_own and p[ammo] == 0}, allowances_for(p, ship, is_own)
    guns, pdcs = _guns(ship, p[ship.weapons_offline] | empty, allowed.damage)
    thrusters, hull = p[ship.losses[Loss.MANEUVERABILITY]], p[ship.losses[Loss.HULL]]
    return Profile(
        guns=guns,
        pdcs=pdcs,
        sensors=ship.sensors - p[ship.losses[Loss.SENSORS]] + allowed.sensors,
        weapons_losses=p[ship.losses[Loss.WEAPONS]],
        agility=ship.skills[Role.PILOT] - thrusters - 2 * p[ship.reactor_offline] + allowed.evasion,
        armor=Armor(hull_category(p, ship), ship.plating - hull + allowed.hull),
        point_defense=allowed.point_defense,
        accuracy=allowed.accuracy,
    )


@lru_cache(maxsize=4096)
def _guns(ship: Ship, silent: frozenset[str], bonuses: tuple[int | None, ...]) -> tuple[tuple[Gun, ...], int]:
    """The weapons that can bear on one ship, and the number of PDCs in all."""
    working = [
        Gun(weapon.type, weapon.damage._replace(bonus=weapon.damage.bonus + bonus))
        for weapon, bonus in zip(ship.weapons.values(), bonuses, strict=True)
        if weapon.damage.dice and weapon.name not in silent and bonus is not None
    ]
    pdcs = [gun for gun in working if gun.type is WeaponType.PDC]
    return (*(gun for gun in working if gun.type is not WeaponType.PDC), *pdcs[::2]), len(ship.pdcs - silent)


@lru_cache(maxsize=4096)
def past_hull(gun: Gun, weapons_losses: int, armor: Armor, targeted: bool = False) -> Chances[int]:
    damage = Total(Dice(gun.damage.dice), (Modifier(gun.damage.bonus - weapons_losses, ""),))
    hull = armor.hull - (gun.type is WeaponType.PLASMA_TORPEDO)
    return chances(Strike.of(damage, HullRoll.of(hull, 0, (Modifier(armor.bonus, ""),), targeted, 0)))


@lru_cache(maxsize=4096)
def punch(gun: Gun, weapons_losses: int, armor: Armor) -> float:
    """The harm of one hit."""
    return sum(min(amount, MORTAL) * chance for amount, chance in past_hull(gun, weapons_losses, armor))


@lru_cache(maxsize=4096)
def chance_to_survive(gun: Gun, weapons_losses: int, armor: Armor, buy_off_dice: int) -> float:
    buy_offs = sums(Dice(buy_off_dice))
    past = past_hull(gun, weapons_losses, armor)
    return sum(chance * share for amount, chance in past for bought, share in buy_offs if bought >= amount)


def is_evadable(gun: Gun, band: Band) -> bool:
    return band is not Band.LONG or gun.type not in TORPEDOES


def chance_of_hit(gun: Gun, attacker: Profile, victim: Profile, band: Band) -> float:
    torpedo, hits = gun.type in TORPEDOES, 1.0
    if torpedo and victim.pdcs:
        hits *= 1 - chance_of_success(victim.sensors + victim.point_defense - 10 - attacker.sensors)
    if is_evadable(gun, band):
        tn = 10 + 2 * (torpedo and band is Band.MEDIUM) + attacker.sensors - attacker.weapons_losses
        hits *= 1 - chance_of_success(victim.agility - tn - attacker.accuracy)
    return hits


def _threat(gun: Gun, attacker: Profile, victim: Profile, band: Band) -> Threat:
    hits = chance_of_hit(gun, attacker, victim, band)
    harm = hits * punch(gun, attacker.weapons_losses, victim.armor)
    return Threat(harm, hits, harm * is_evadable(gun, band), harm * (gun.type in TORPEDOES))


@lru_cache(maxsize=REMEMBERED)
def _threats(volley: Volley, attacker: Profile, victim: Profile) -> tuple[Threat, ...]:
    return tuple([_threat(gun, attacker, victim, band) for gun, band, _ in volley])


@lru_cache(maxsize=4096)
def prompt_fire(guns: tuple[Gun, ...], band: Band) -> Volley:
    """From those that reach and arrive at once."""
    prompt = (gun for gun in guns if band is Band.CLOSE or (band is Band.MEDIUM and gun.type is WeaponType.RAIL_GUN))
    return tuple([Shell(gun, band) for gun in prompt])


@lru_cache(maxsize=REMEMBERED)
def fire_this_round(attacker: Profile, victim: Profile, band: Band) -> Threat:
    return combined(_threats(prompt_fire(attacker.guns, band), attacker, victim))


def by_band(guns: tuple[Gun, ...], worth: Callable[[Gun, Band], float]) -> dict[Band, float]:
    """What a round's fire comes to, sooner or later, at each range."""
    fire = dict.fromkeys(BANDS, 0.0)
    for gun in guns:
        for band in BANDS[: DISTANCE[REACH[gun.type]] + 1]:
            fire[band] += worth(gun, band) * (PATIENCE[band] if gun.type in TORPEDOES else 1)
    return fire


@lru_cache(maxsize=REMEMBERED)
def harm_by_band(attacker: Profile, victim: Profile) -> dict[Band, float]:
    return by_band(attacker.guns, lambda gun, band: _threat(gun, attacker, victim, band).harm)


def gun_of(attacker: Ship, weapon: str | None, damage: Damage) -> Gun:
    """A Set-Up is reckoned as a rail gun of its dice."""
    return Gun(attacker.weapons[weapon].type if weapon else WeaponType.RAIL_GUN, damage)


@remembered
def arriving(p: Position, attacker: Ship, victim: Ship, only_earlier: bool = False) -> Volley:
    """The attacks that the victim must stop in this round. While shots are chosen, only earlier ones are known."""
    due = [each for each in p[attacker.attacks] if each.at == victim.name and each.arrives and each.damage.dice]
    return tuple([Shell.of(attacker, attack) for attack in due if attack.flown or not only_earlier])


def incoming(p: Position, enemy: Ship, ship: Ship) -> tuple[Threat, ...]:
    """What the ship must stop in this round's step 5, of the attacks already made."""
    due = arriving(p, enemy, ship)
    return _threats(due, enemy_profile(p, enemy), own_profile(p, ship)) if due else ()


@query
def outgoing(p: Position, ship: Ship) -> Threat:
    threats: list[Threat] = []
    for enemy in ship.enemies if p[ship.attacks] else ():
        if due := arriving(p, ship, enemy):
            threats += _threats(due, own_profile(p, ship), enemy_profile(p, enemy))
    return combined(threats)


@query
@remembered
def still_worth_shooting(p: Position, ship: Ship) -> float:
    """From 1 down toward 0, as the torpedoes that are already flying at an enemy promise to finish it."""
    harm = 0.0
    for by in ship.enemies:
        if flying := tuple([Shell.of(by, each) for each in p[by.attacks] if each.flown and each.at == ship.name]):
            harm += combined(_threats(flying, enemy_profile(p, by), enemy_profile(p, ship))).harm
    return max(0.05, 1 - harm / MORTAL)

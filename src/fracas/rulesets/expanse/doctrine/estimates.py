"""A captain's rough arithmetic. Harm is the damage that can be expected to get past a hull in one round."""

from functools import lru_cache
from typing import NamedTuple

from fracas.engine import Dice, Modifier, Position, Total, query
from fracas.engine.dice import Chances, chances, sums
from fracas.rulesets.expanse.doctrine.allowances import Allowances, allowances_for
from fracas.rulesets.expanse.rules.rolls import HullRoll, Strike, chance_of_success
from fracas.rulesets.expanse.rules.standing import attacks_on
from fracas.rulesets.expanse.rules.state import Attack, Ship
from fracas.rulesets.expanse.rules.terms import DISTANCE, REACH, TORPEDOES, Band, Damage, Role, WeaponType

#: A torpedo is worth less the longer its target has to escape or to win.
PATIENCE = {Band.CLOSE: 1.0, Band.MEDIUM: 0.9, Band.LONG: 0.65}
#: Damage past the hull that takes out most ships, so that more is worth no more.
MORTAL = 10
_REMEMBERED = 1 << 15


class Gun(NamedTuple):
    type: WeaponType
    damage: Damage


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


_NO_THREAT = Threat()


def combined(threats: list[Threat]) -> Threat:
    if len(threats) < 2:
        return threats[0] if threats else _NO_THREAT
    return Threat(*map(sum, zip(*threats, strict=True)))


@query
def own_profile(p: Position, ship: Ship) -> Profile:
    return profile_of(p, ship, allowances_for(p, ship, True) if ship.effects.in_force else None, True)


@query
def enemy_profile(p: Position, ship: Ship) -> Profile:
    return profile_of(p, ship, allowances_for(p, ship, False) if ship.effects.in_force else None, False)


def profile_of(p: Position, ship: Ship, allowed: Allowances | None, is_own: bool) -> Profile:
    """An enemy's ammo is secret, so its every tube is taken to be loaded."""
    silent = p[ship.weapons_offline]
    for name, ammo in ship.magazines if is_own else ():
        if p[ammo] == 0:
            silent |= {name}
    return _profile(ship, silent, allowed, *[p[part] for part in ship.fitness])


@lru_cache(maxsize=_REMEMBERED)
def _profile(
    ship: Ship, silent: frozenset[str], allowed: Allowances | None, reactor: bool, scorched: int, *losses: int
) -> Profile:
    hull, thrusters, sensors, worn = losses
    allowed = allowed or Allowances(damage=(0,) * len(ship.weapons))
    guns, pdcs = _guns(ship, silent, allowed.damage)
    return Profile(
        guns=guns,
        pdcs=pdcs,
        sensors=ship.sensors - sensors + allowed.sensors,
        weapons_losses=worn,
        agility=ship.skills[Role.PILOT] - thrusters - 2 * reactor + allowed.evasion,
        armor=Armor(ship.hull - scorched, ship.plating - hull + allowed.hull),
        point_defense=allowed.point_defense,
        accuracy=allowed.accuracy,
    )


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


@lru_cache(maxsize=_REMEMBERED)
def shot_threat(gun: Gun, attacker: Profile, victim: Profile, band: Band) -> Threat:
    hits = chance_of_hit(gun, attacker, victim, band)
    harm = hits * punch(gun, attacker.weapons_losses, victim.armor)
    return Threat(harm, hits, harm * is_evadable(gun, band), harm * (gun.type in TORPEDOES))


def prompt_guns(attacker: Profile, band: Band) -> list[Gun]:
    """Those that reach and arrive at once."""
    rails_reach = band is Band.MEDIUM
    return [gun for gun in attacker.guns if band is Band.CLOSE or (rails_reach and gun.type is WeaponType.RAIL_GUN)]


@lru_cache(maxsize=_REMEMBERED)
def fire_this_round(attacker: Profile, victim: Profile, band: Band) -> Threat:
    return combined([shot_threat(gun, attacker, victim, band) for gun in prompt_guns(attacker, band)])


@lru_cache(maxsize=_REMEMBERED)
def harm_by_band(attacker: Profile, victim: Profile) -> dict[Band, float]:
    """What a round's fire comes to, sooner or later, at each range."""

    def harm(gun: Gun, band: Band) -> float:
        if DISTANCE[band] > DISTANCE[REACH[gun.type]]:
            return 0
        return shot_threat(gun, attacker, victim, band).harm * (PATIENCE[band] if gun.type in TORPEDOES else 1)

    return {band: sum([harm(gun, band) for gun in attacker.guns]) for band in Band}


def gun_of(attacker: Ship, weapon: str | None, damage: Damage) -> Gun:
    """A Set-Up is reckoned as a rail gun of its dice."""
    return Gun(attacker.weapons[weapon].type if weapon else WeaponType.RAIL_GUN, damage)


def _threats(attacks: list[Attack], attacker: Ship, shooter: Profile, victim: Profile) -> list[Threat]:
    guns = [(gun_of(attacker, attack.weapon, attack.damage), attack.launched or Band.CLOSE) for attack in attacks]
    return [shot_threat(gun, shooter, victim, band) for gun, band in guns]


def due_from(p: Position, attacker: Ship, victim: Ship) -> list[Attack]:
    return [each for each in p[attacker.attacks] if each.at == victim.name and each.arrives and each.damage.dice]


def arriving_from(p: Position, enemy: Ship, ship: Ship) -> list[Threat]:
    due = due_from(p, enemy, ship)
    return _threats(due, enemy, enemy_profile(p, enemy), own_profile(p, ship)) if due else []


@query
def incoming(p: Position, ship: Ship) -> Threat:
    """The attacks that the ship must stop in this round's step 5, of those already made."""
    return combined([threat for enemy in ship.enemies for threat in arriving_from(p, enemy, ship)])


@query
def outgoing(p: Position, ship: Ship) -> Threat:
    threats = []
    for enemy in ship.enemies if p[ship.attacks] else ():
        if due := due_from(p, ship, enemy):
            threats += _threats(due, ship, own_profile(p, ship), enemy_profile(p, enemy))
    return combined(threats)


@query
def still_worth_shooting(p: Position, ship: Ship) -> float:
    """From 1 down toward 0, as the torpedoes that are already flying at an enemy promise to finish it."""
    harm = 0.0
    for by in ship.enemies:
        if flying := [attack for attack in p[by.attacks] if attack.flown and attack.at == ship.name]:
            harm += sum([each.harm for each in _threats(flying, by, enemy_profile(p, by), enemy_profile(p, ship))])
    return max(0.05, 1 - harm / MORTAL)


@query
def torpedoes_are_due(p: Position, ship: Ship) -> bool:
    """From earlier rounds only: this round's launches are not yet known."""
    return any(attack.flown and (attack.arrives or attack.lead) for _, attack in attacks_on(p, ship))

"""The expert's choice of shots: at whom, for a kill or for a system, and when to hold fire."""

from fracas.engine.weights import Weights
from fracas.rulesets.expanse.doctrine.allowances import FORBIDDEN
from fracas.rulesets.expanse.doctrine.appraisal import Appraisal, chance_to_disable, fire_by_band, plain_hit, worth
from fracas.rulesets.expanse.doctrine.estimates import (
    PATIENCE,
    Gun,
    Shell,
    arriving,
    chance_of_hit,
    still_worth_shooting,
)
from fracas.rulesets.expanse.rules.attacks import Fire
from fracas.rulesets.expanse.rules.standing import active_enemies, band_between, lock_on, sp_on, working_systems
from fracas.rulesets.expanse.rules.state import Ship, Shot, Weapon
from fracas.rulesets.expanse.rules.terms import REACH, TORPEDOES, Band, Stunt, WeaponType

#: With this many shots left, none need be saved for a better chance. The fewer, the choosier it gets.
_PLENTY = 6
#: A ship is rarely short of the system that it misses most for long, so no more than this is counted.
_MOST_MISSED = 1.0


def next_shot(look: Appraisal, weights: Weights, asked: Fire) -> Shot | None:
    p, ship, enemies = look.p, asked.ship, active_enemies(look.p, asked.ship)
    for weapon in asked.ready:
        shots = [_weigh(look, weights, ship, weapon, each) for each in enemies if asked.can_fire(p, weapon, each)]
        gain, shot = max(shots, key=lambda weighed: weighed[0], default=(0, None))
        if weapon.type is WeaponType.PDC and gain and not any(each.weapon in ship.pdcs for each in asked.salvo):
            gain = gain * ((len(ship.pdcs) + 1) // 2) - _cost_of_busy_pdcs(look, ship)
        if gain > 0:
            return shot
    return None


def _weigh(look: Appraisal, weights: Weights, ship: Ship, weapon: Weapon, enemy: Ship) -> tuple[float, Shot | None]:
    p, scale = look.p, look.scale
    if weapon.type is WeaponType.GRAPPLER:
        is_free = not lock_on(p, ship) and not lock_on(p, enemy)
        return is_free * worth_of_lock(look, ship, enemy), Shot(weapon, enemy)
    gun, band = Gun(weapon.type, weapon.damage), band_between(p, ship, enemy)
    size_up = look.profile if weapon.is_torpedo and band is not Band.CLOSE else look.this_round
    me, them = size_up(ship), size_up(enemy)
    if them.pdcs == 1 and ship.options.arcs and p[enemy.target] != ship.name:
        them = them._replace(pdcs=0)
    hits = chance_of_hit(gun, me, them, band)
    if weapon.ammo and (left := p[weapon.ammo]) and left < _PLENTY:
        usual = chance_of_hit(gun, look.profile(ship), look.profile(enemy), REACH[weapon.type])
        if hits < weights["thrift"] * usual * (_PLENTY - left) / (_PLENTY - 1):
            return 0, None
    plain = plain_hit(scale, gun, me.weapons_losses, them.armor)
    aimed = weights["disable"] * chance_to_disable(gun, me.weapons_losses, them.armor)
    if aimed * _MOST_MISSED > plain:
        aimed *= min(_MOST_MISSED, weak_point(look, enemy)[0])
    stake = look.stake(enemy) * still_worth_shooting(p, enemy) * (PATIENCE[band] if weapon.is_torpedo else 1)
    return stake * hits * max(plain, aimed), Shot(weapon, enemy, targeted=aimed > plain)


def worth_of_lock(look: Appraisal, ship: Ship, enemy: Ship) -> float:
    """The balance of fire at Close range, where neither can evade the other (EX-25)."""
    me, them = (look.profile(each)._replace(agility=FORBIDDEN) for each in (ship, enemy))
    dealt, taken = fire_by_band(look.scale, me, them), fire_by_band(look.scale, them, me)
    return look.stake(enemy) * dealt[Band.CLOSE] - look.stake(ship) * taken[Band.CLOSE]


def _cost_of_busy_pdcs(look: Appraisal, ship: Ship) -> float:
    """Against the torpedoes that are due, and those that a Close enemy may be launching."""
    p, cost = look.p, 0.0
    for enemy in () if sp_on(p[ship.stunts], Stunt.MULTI_TARGETING) else ship.enemies:
        volley = arriving(p, enemy, ship, only_earlier=True)
        if p[enemy.target] == ship.name and band_between(p, ship, enemy) is Band.CLOSE:
            volley += tuple([Shell(gun, Band.CLOSE) for gun in look.profile(enemy).guns if gun.type in TORPEDOES])
        if volley:
            me, them = look.this_round(ship), look.this_round(enemy)
            busy = me._replace(point_defense=me.point_defense - 2)
            cost += worth(look.scale, volley, them, busy) - worth(look.scale, volley, them, me)
    return cost and cost * look.stake(ship)


def weak_point(look: Appraisal, enemy: Ship) -> tuple[float, str | None]:
    """By how much an enemy would miss the system that it would miss most, and which that is."""
    systems = working_systems(look.p, enemy)
    return max(
        [(-look.gain_from(enemy, look.switching(enemy, system)), system) for system in systems], default=(0, None)
    )

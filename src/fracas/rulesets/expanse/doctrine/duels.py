"""This round's fire between each two ships, and what the expert gains by a stunt, a burn or an electronic edge."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from fracas.rulesets.expanse.doctrine.appraisal import Appraisal, Scale, blinded, worth
from fracas.rulesets.expanse.doctrine.estimates import Armor, Gun, Profile, Shell, Volley, arriving, prompt_fire
from fracas.rulesets.expanse.rules.damage_control import jobs_of
from fracas.rulesets.expanse.rules.standing import band_between, is_active, sp_on
from fracas.rulesets.expanse.rules.state import Purchase, Ship, Stunts
from fracas.rulesets.expanse.rules.terms import STUNTS, Band, Damage, Guided, Stunt, WeaponType

#: What an SP is worth where it does not bear on this round's fire, or is left over from a larger purchase.
_AN_SP = 0.002
#: Guidance helps one roll, and Perceived Weakness one hit, which comes to about this share of helping them all.
_ONE_OF_SEVERAL = 0.7


class Duel(NamedTuple):
    scale: Scale
    enemy: Ship
    me: Profile
    them: Profile
    fired: Volley
    faced: Volley
    #: What each ship's loss would mean.
    ours: float
    theirs: float

    @property
    def balance(self) -> float:
        dealt = worth(self.scale, self.fired, self.me, self.them) if self.fired else 0
        return self.theirs * dealt - (
            self.ours * worth(self.scale, self.faced, self.them, self.me) if self.faced else 0
        )

    def helped(self, evasion: int = 0, point_defense: int = 0, accuracy: int = 0) -> "Duel":
        me = self.me
        return self._replace(
            me=me._replace(
                agility=me.agility + evasion,
                point_defense=me.point_defense + point_defense,
                accuracy=me.accuracy + accuracy,
            )
        )


def duels_of(look: Appraisal, ship: Ship, step: int) -> list[Duel]:
    """Before step 4, each ship is expected to fire at its target. In step 1, no stunt of this round is known."""
    p, size_up = look.p, look.this_round if step > 1 else look.profile

    def volley(attacker: Ship, victim: Ship) -> Volley:
        shells = arriving(p, attacker, victim)
        if step < 4 and p[attacker.target] == victim.name:
            shells += prompt_fire(look.profile(attacker).guns, band_between(p, attacker, victim))
        if 1 < step < 4 and any(each.stunt is Stunt.SET_UP and each.at == victim.name for each in p[attacker.stunts]):
            shells += (_set_up(attacker, sp_on(p[attacker.stunts], Stunt.SET_UP)),)
        return shells

    volleys = [(enemy, volley(ship, enemy), volley(enemy, ship)) for enemy in ship.enemies]
    return [
        Duel(look.scale, enemy, size_up(ship), size_up(enemy), fired, faced, look.stake(ship), look.stake(enemy))
        for enemy, fired, faced in volleys
        if fired or faced
    ]


def _set_up(ship: Ship, sp: int) -> Shell:
    return Shell(Gun(WeaponType.RAIL_GUN, Damage(sp // 2)), Band.CLOSE, ship.set_up_bonus + sp // 2)


def gain(duels: Iterable[Duel], changed: Callable[[Duel], Duel]) -> float:
    return sum([changed(duel).balance - duel.balance for duel in duels])


def best_purchase(look: Appraisal, ship: Ship, offers: Stunts, sp: int) -> Purchase:
    """With its price. Blinding an enemy helps every ship of the side that trades fire with it."""
    own = duels_of(look, ship, 1)
    side = own + [duel for ally in ship.allies if is_active(look.p, ally) for duel in duels_of(look, ally, 1)]

    def value(bought: Purchase) -> float:
        if bought.stunt is Stunt.BLINDING_MANEUVER:
            against = [duel for duel in side if duel.enemy.name == bought.at]
            gained = gain(against, lambda duel: duel._replace(them=blinded(duel.them, bought.sp)))
        elif bought.stunt is Stunt.SET_UP and bought.at:
            enemy, trap = ship.fleet.ships[bought.at], (_set_up(ship, bought.sp),)
            gained = look.stake(enemy) * worth(look.scale, trap, look.profile(ship), look.profile(enemy))
        else:
            gained = _gain_by(look, ship, own, bought)
        return gained + _AN_SP * (sp - bought.sp)

    return max((offer._replace(sp=price) for offer in offers for price in STUNTS[offer.stunt].prices(sp)), key=value)


def _gain_by(look: Appraisal, ship: Ship, duels: list[Duel], bought: Purchase) -> float:
    sp = bought.sp

    def armored(duel: Duel) -> Duel:
        return duel._replace(me=duel.me._replace(armor=Armor(duel.me.armor.hull + sp // 3, duel.me.armor.bonus)))

    def sharpened(duel: Duel) -> Duel:
        return duel._replace(them=duel.them._replace(armor=Armor(duel.them.armor.hull - 1, duel.them.armor.bonus)))

    match bought.test or bought.stunt:
        case Guided.EVASION:
            return _ONE_OF_SEVERAL * gain(duels, lambda duel: duel.helped(evasion=sp))
        case Guided.POINT_DEFENSE:
            return _ONE_OF_SEVERAL * gain(duels, lambda duel: duel.helped(point_defense=sp))
        case Guided.DAMAGE_CONTROL:
            return _AN_SP * 1.2 * min(sp, 3) * bool(jobs_of(look.p, ship))
        case Guided.MANEUVER | Stunt.TACTICS:
            return _AN_SP * sp
        case Stunt.ON_TARGET:
            return gain(duels, lambda duel: duel.helped(accuracy=sp // 2))
        case Stunt.EVASIVE_ACTION:
            return gain(duels, armored)
        case Stunt.PERCEIVED_WEAKNESS:
            return _ONE_OF_SEVERAL * gain(duels, sharpened)
    return 0

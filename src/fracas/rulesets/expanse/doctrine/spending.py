"""What each stunt is worth this round, in harm dealt or avoided."""

from fracas.engine import Position, query, remembered
from fracas.rulesets.expanse.doctrine.estimates import Gun, enemy_profile, punch
from fracas.rulesets.expanse.doctrine.outlook import Exchange, exchange
from fracas.rulesets.expanse.rules.damage_control import jobs_of
from fracas.rulesets.expanse.rules.rolls import chance_of_success
from fracas.rulesets.expanse.rules.standing import BLINDEST, band_between, sensors_of, working_pdcs
from fracas.rulesets.expanse.rules.state import Purchase, Ship, Stunts
from fracas.rulesets.expanse.rules.terms import STUNTS, Band, Damage, Guided, Stunt, WeaponType

#: The share of an attack's harm that +1 on a defense roll takes away.
A_POINT = 0.2
#: The harm that one more die of damage or of Hull adds or saves on a hit.
A_DIE = 2.8


@query
@remembered
def best_offer(p: Position, ship: Ship, offers: Stunts, sp: int) -> Purchase:
    """The one that gives most for each SP."""
    outlook = exchange(p, ship)
    guidance = _guidance(p, ship, outlook)

    def value_for_money(offer: Purchase) -> float:
        if offer.test:
            return guidance[offer.test]
        price = useful_price(p, ship, offer, sp)
        return _worth(p, ship, offer, price, outlook) / price

    return max(offers, key=value_for_money)


def useful_price(p: Position, ship: Ship, offer: Purchase, sp: int) -> int:
    if offer.stunt is Stunt.BLINDING_MANEUVER and offer.at:
        return max(1, min(sp, sensors_of(p, ship.fleet.ships[offer.at]) - BLINDEST))
    return STUNTS[offer.stunt].prices(sp)[-1]


def _worth(p: Position, ship: Ship, offer: Purchase, sp: int, outlook: Exchange) -> float:
    if offer.at:
        return _against(p, ship, ship.fleet.ships[offer.at], offer.stunt, sp, outlook)
    taken, dealt = outlook.taken, outlook.dealt
    if offer.stunt is Stunt.MULTI_TARGETING:
        close = (target := p[ship.target]) and band_between(p, ship, ship.fleet.ships[target]) == Band.CLOSE
        return min(0.5, 2 * A_POINT * taken.torpedoes) if close else 0
    if offer.stunt is Stunt.ON_TARGET:
        return sp // 2 * A_POINT * dealt.evadable
    if offer.stunt is Stunt.EVASIVE_ACTION:
        return min(0.9 * taken.harm, sp // 3 * A_DIE * taken.hits)
    return min(1, dealt.hits) * (A_DIE if offer.stunt is Stunt.PERCEIVED_WEAKNESS else 1)


def _guidance(p: Position, ship: Ship, outlook: Exchange) -> dict[Guided, float]:
    """For each SP. It helps one roll, and so about half of the attacks that a ship faces."""
    return {
        Guided.MANEUVER: 0.05,
        Guided.EW: 0.01 + 0.15 * A_POINT * (outlook.taken.harm + outlook.dealt.evadable),
        Guided.EVASION: 0.6 * A_POINT * outlook.taken.evadable,
        Guided.POINT_DEFENSE: 0.6 * A_POINT * outlook.taken.torpedoes * bool(working_pdcs(p, ship)),
        Guided.DAMAGE_CONTROL: 0.12 * bool(jobs_of(p, ship)),
    }


def _against(p: Position, ship: Ship, enemy: Ship, stunt: Stunt, sp: int, outlook: Exchange) -> float:
    if stunt is Stunt.TACTICS:
        return 0.03 * sp
    if stunt is Stunt.SET_UP:
        them, dice = enemy_profile(p, enemy), sp // 2
        evades = chance_of_success(them.agility - 10 - ship.set_up_bonus - dice)
        return (1 - evades) * punch(Gun(WeaponType.RAIL_GUN, Damage(dice)), 0, them.armor)
    # Blinding helps both defenses against its attacks, and hinders its point defense.
    harm = sum([threat.evadable + threat.torpedoes for name, threat in outlook.from_each if name == enemy.name])
    if p[ship.target] == enemy.name and enemy.pdcs:
        harm += outlook.dealt.torpedoes
    return min(sp, max(0, sensors_of(p, enemy) - BLINDEST)) * (0.02 + A_POINT * harm)

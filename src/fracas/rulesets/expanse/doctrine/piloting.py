"""The expert's helm. The loser of a maneuver test cannot fire its rail gun, so a test is weighed as well as a range."""

from functools import cache
from typing import NamedTuple

from fracas.engine import Dice, Position, total_of
from fracas.engine.dice import sums
from fracas.engine.weights import Weights
from fracas.rulesets.expanse.doctrine.appraisal import Appraisal, fire_by_band, lacking
from fracas.rulesets.expanse.doctrine.estimates import Profile
from fracas.rulesets.expanse.doctrine.outlook import ELSEWHERE
from fracas.rulesets.expanse.rules.crew import guidance, piloting, standing_crew
from fracas.rulesets.expanse.rules.rolls import chance_of_success
from fracas.rulesets.expanse.rules.standing import band_between
from fracas.rulesets.expanse.rules.state import Ship
from fracas.rulesets.expanse.rules.terms import (
    BANDS,
    DISTANCE,
    HARDEST_BURN,
    STAMINA_TN,
    TORPEDOES,
    Band,
    Condition,
    Guided,
    WeaponType,
)

_A_DIE = 3.5
_WORTH_CONTESTING = 0.01
#: What each point of a burn must gain, though it would harm nobody who is named.
_SLIGHT = 0.001
#: Unnamed crew come to no harm by the rules. Still, past +2 each point of damage that they would take costs this.
_UNSEEN_STRAIN = 0.002


class Jockeying(NamedTuple):
    """What each range to one enemy is worth: with no maneuver test, after winning one, and after losing one."""

    here: Band
    #: The range that suits the enemy best, unless they are all alike to it.
    theirs: Band | None
    untested: dict[Band, float]
    won: dict[Band, float]
    lost: dict[Band, float]
    #: By how much the ship's piloting is the better, before any burn.
    edge: int

    def worth(self, wish: Band | None, g: int) -> float:
        we_reach, they_reach = self._toward(wish, 2 if g else 1), self._toward(self.theirs, 1)
        if not wish:
            return self.untested[they_reach]
        is_agreed = not self.theirs or self._toward(wish, 1) is they_reach
        if is_agreed and (not g or wish is self.here):
            return self.untested[we_reach]
        wins = _chance_to_outfly(self.edge + g)
        return wins * self.won[we_reach] + (1 - wins) * self.lost[they_reach]

    def _toward(self, wish: Band | None, most: int) -> Band:
        here = DISTANCE[self.here]
        return BANDS[here + max(-most, min(most, DISTANCE[wish] - here))] if wish else self.here


@cache
def _chance_to_outfly(edge: int) -> float:
    # The difference of two throws of 3d6 falls as 6d6 - 21 does, and the Drama Die splits ties.
    return sum(chance * min(1, max(0, total - 21 + edge + 0.5)) for total, chance in sums(Dice(6)))


def jockeying(look: Appraisal, weights: Weights, ship: Ship, enemy: Ship) -> Jockeying:
    p, scale, me, them = look.p, look.scale, look.profile(ship), look.profile(enemy)
    if _seems_out_of_torpedoes(p, ship, enemy):
        them = lacking(them, *TORPEDOES)
    ours = look.stake(enemy) * (1 if p[ship.target] == enemy.name else ELSEWHERE)
    theirs = look.stake(ship) * (1 if p[enemy.target] == ship.name else ELSEWHERE)

    def balance(me: Profile, them: Profile, caution: float = 1) -> dict[Band, float]:
        dealt, taken = fire_by_band(scale, me, them), fire_by_band(scale, them, me)
        return {band: ours * dealt[band] - caution * theirs * taken[band] for band in BANDS}

    def and_later(now: dict[Band, float]) -> dict[Band, float]:
        return {band: now[band] + weights["later"] * usual[band] + closeness[band] for band in BANDS}

    # Up close there is more to decide, and no fight is won by keeping out of it.
    closeness = {band: -weights["closeness"] * ours * bool(me.guns) * DISTANCE[band] for band in BANDS}
    usual, barred = balance(me, them), (WeaponType.RAIL_GUN,) * ship.options.arcs
    won, lost = balance(me, lacking(them, *barred)), balance(lacking(me, *barred), them)
    edge = _piloting(p, ship) - _piloting(p, enemy) + enemy.size - ship.size
    even = balance(me, them, 1 / look.caution)
    wanted = min(BANDS, key=even.__getitem__) if max(even.values()) - min(even.values()) > _WORTH_CONTESTING else None
    return Jockeying(band_between(p, ship, enemy), wanted, and_later(usual), and_later(won), and_later(lost), edge)


def _piloting(p: Position, ship: Ship) -> int:
    return total_of((*piloting(p, ship), guidance(p, ship, Guided.MANEUVER)))


def _seems_out_of_torpedoes(p: Position, ship: Ship, enemy: Ship) -> bool:
    """Its ammo is secret. But torpedoes have been traded, and it has none flying from a range where they would be."""
    spent = [p[ammo] for each in (ship, *ship.allies) for _, ammo in each.magazines if p[ammo] != ammo.initial]
    if not spent or any(attack.launched for attack in p[enemy.attacks]):
        return False
    return band_between(p, ship, enemy) is not Band.CLOSE or not any(spent)


def burn_costs(p: Position, weights: Weights, ship: Ship) -> dict[int, float]:
    """Each burn that the crew can bear, and what its strain is worth."""
    if p[ship.reactor_offline] or ship.effects.forbidden_by(p, "burn"):
        return {0: 0}
    if not (crew := standing_crew(p, ship)):
        return {
            g: _SLIGHT * g + _UNSEEN_STRAIN * max(0, _strain(1, g) - _strain(1, 2)) for g in range(HARDEST_BURN + 1)
        }
    spare = [p[each.fortune] + 2 * _A_DIE * (ship.juice and p[each.condition] == Condition.NONE) for each in crew]
    hardest = min(HARDEST_BURN, int(min(spare) / 5))
    strains = (
        max([_strain(each.stamina, g) / left for each, left in zip(crew, spare, strict=True)])
        for g in range(1, hardest + 1)
    )
    return dict(enumerate((0, *(weights["strain"] * strain for strain in strains))))


@cache
def _strain(stamina: int, g: int) -> float:
    passes = chance_of_success(stamina - STAMINA_TN - g)
    return _A_DIE * (passes * (g // 2) + (1 - passes) * g)

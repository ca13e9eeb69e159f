"""The features of a position that say who is winning, as one side knows it."""

from collections.abc import Iterator
from math import log, prod

from fracas.engine import Position
from fracas.rulesets.expanse.doctrine.appraisal import TRIFLE, Appraisal, Scale, lasting_fire, plain_hit, worth
from fracas.rulesets.expanse.doctrine.estimates import Shell, gun_of
from fracas.rulesets.expanse.rules.standing import attacks_on, band_between, hits_on, known_ships
from fracas.rulesets.expanse.rules.state import Fleet, Ship
from fracas.rulesets.expanse.rules.terms import STILL_TO_BEAT

#: The most rounds that make a difference to whether a fight can be finished.
_HORIZON = 10


def features(p: Position, fleet: Fleet, seat: str, rounds_left: int) -> dict[str, float]:
    ships = [ship for ship in known_ships(p, fleet.ships.values(), seat) if p[ship.status] in STILL_TO_BEAT]
    ours, theirs = [ship for ship in ships if ship.side == seat], [ship for ship in ships if ship.side != seat]
    if not ours:
        return {"lost": 1}
    look = Appraisal(p, seat, Scale(0.1, fleet.options.buy_off_dice))
    if not theirs:
        return {"alone": 1, "alone_in_peril": _peril(look, ours) ** len(ours)}
    dealt, taken = _pace(look, ours, theirs), _pace(look, theirs, ours)
    return {
        "fighting": 1,
        "pace": log(dealt / taken),
        "ships": log(len(ours) / len(theirs)),
        "time": log(min(2, dealt * (0.5 + min(rounds_left, _HORIZON)))),
        "our_peril": _peril(look, ours),
        "their_peril": _peril(look, theirs),
    }


def _pace(look: Appraisal, attackers: list[Ship], victims: list[Ship]) -> float:
    """The share of the victims that falls in a round."""

    def fire(ship: Ship, victim: Ship) -> float:
        return lasting_fire(look.scale, look.profile(ship), look.profile(victim), band_between(look.p, ship, victim))

    return 1 / sum([1 / (TRIFLE + sum([fire(ship, victim) for ship in attackers])) for victim in victims])


def _peril(look: Appraisal, ships: list[Ship]) -> float:
    """The share of these ships that the attacks already made should take out."""
    return sum([1 - prod([1 - risk for risk in _risks(look, ship)]) for ship in ships]) / len(ships)


def _risks(look: Appraisal, ship: Ship) -> Iterator[float]:
    victim = look.profile(ship)
    for enemy, attack in attacks_on(look.p, ship):
        if attack.damage.dice and not attack.loss:
            yield worth(look.scale, (Shell.of(enemy, attack),), look.profile(enemy), victim)
    for enemy, hit in hits_on(look.p, ship):
        if hit.damage.dice and not hit.loss:
            yield plain_hit(look.scale, gun_of(enemy, hit.weapon, hit.damage), hit.weapons_losses, victim.armor)

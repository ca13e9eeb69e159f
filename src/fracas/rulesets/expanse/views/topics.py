"""The questions that a round puts to a side, so that it can answer them all beforehand."""

from collections.abc import Iterable, Iterator
from itertools import product
from typing import Any

from fracas.engine import Ask, Position, Topic
from fracas.rulesets.expanse.rules.attacks import Fire
from fracas.rulesets.expanse.rules.buy_off import BuyDamageOff, BuyOff
from fracas.rulesets.expanse.rules.courses import BurnToManeuver, Flee, SeekRange
from fracas.rulesets.expanse.rules.damage import RollOver
from fracas.rulesets.expanse.rules.damage_control import Repair
from fracas.rulesets.expanse.rules.defenses import BurnToEvade, Defend, Defense
from fracas.rulesets.expanse.rules.electronic_warfare import DivideBonus, JoinWarfare
from fracas.rulesets.expanse.rules.losses import TakeLoss
from fracas.rulesets.expanse.rules.standing import active_enemies, active_ships
from fracas.rulesets.expanse.rules.state import Fleet, Ship, Ships, Shot
from fracas.rulesets.expanse.rules.stunts import DONE, HOLD, BuyStunt, PayForStunt, offers_to
from fracas.rulesets.expanse.rules.terms import HARDEST_BURN, STUNTS, Loss, Wish
from fracas.rulesets.expanse.rules.torpedoes import Outrun

_NO_OR_YES = False, True
_BURNS = range(HARDEST_BURN + 1)


def topics(p: Position, fleet: Fleet, side: str) -> Iterator[Topic]:
    for ship in active_ships(p, fleet):
        if ship.side == side:
            yield from _topics_of(ship, active_enemies(p, ship))


def _topics_of(ship: Ship, enemies: Ships) -> Iterator[Topic]:
    """In the order of the round's steps, but for those that the scenario's orders settle."""

    def unless(order: object, kind: type[Ask[Any]], asks: str, answers: Iterable[object] = ()) -> list[Topic]:
        return [Topic.of(kind, [ship], f"{ship.name}: {asks}", answers)] if order is None else []

    orders = ship.orders
    yield from unless(orders.stunts, BuyStunt, "which stunts does it buy?", _stunts(ship, enemies))
    yield from unless(orders.stunts, PayForStunt, "how many SP on each?")
    yield from unless(orders.flee, Flee, "flee?", _NO_OR_YES)
    for enemy in enemies if orders.range is None else ():
        yield Topic.of(SeekRange, [ship, enemy], f"{ship.name}: what range does it want to {enemy.name}?", Wish)
    yield from unless(orders.maneuver_g, BurnToManeuver, "how hard a burn, if it moves?", _BURNS)
    if ship.allies:
        yield from unless(orders.ew, JoinWarfare, "take part in electronic warfare?", _NO_OR_YES)
    yield from unless(orders.ew, DivideBonus, "how much of an electronic warfare bonus goes to defense?")
    yield from unless(orders.fire, Fire, "what does it fire?", _shots(ship, enemies))
    yield from unless(orders.outrun, Outrun, "run from torpedoes?", _NO_OR_YES)
    yield from unless(orders.evasion_g, BurnToEvade, "how hard a burn to evade?", _BURNS)
    yield from unless(None, Defend, "how does it defend?", Defense)
    yield from unless(orders.roll_over, RollOver, "roll over?", _NO_OR_YES)
    yield from unless(orders.serious_at, BuyDamageOff, "what does it buy damage off with?", BuyOff)
    yield from unless(orders.losses, TakeLoss, "which losses does it take?", Loss)
    yield from unless(orders.repair, Repair, "what does damage control work on?")


def _stunts(ship: Ship, enemies: Ships) -> list[str]:
    dearest = max(terms.cost for terms in STUNTS.values())
    return [*map(BuyStunt(ship).spell, offers_to(ship, enemies, dearest, (), 1)), HOLD, DONE]


def _shots(ship: Ship, enemies: Ships) -> list[str]:
    shots = [Shot(weapon, enemy) for weapon, enemy in product(ship.weapons.values(), enemies)]
    targeted = [shot._replace(targeted=True) for shot in shots if shot.weapon.damage.dice]
    return list(map(Fire(ship, [], ()).spell, [*shots, *targeted, None]))

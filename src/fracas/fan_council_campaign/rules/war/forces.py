"""Who stands in a hex to be fought, and where those who leave it go."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from fracas.fan_council_campaign.orders.forms import STANDING_ORDERS
from fracas.fan_council_campaign.orders.order import ATTACKS, READY_RESERVES, RESERVES, Command, Order
from fracas.fan_council_campaign.rules.turn import Turn
from fracas.fan_council_campaign.world.pieces import Unit
from fracas.fan_council_campaign.world.terms import Stance
from fracas.fan_council_campaign.world.values import ZERO, shown
from fracas.rulesets.fan_council.rules.terms import (
    GROUND_TYPES,
    NAVAL_TYPES,
    UNDER_THEIR_OWN_POWER,
    UnitOrder,
    UnitType,
)
from fracas.rulesets.fan_council.scenario.checks import USUAL_ROUNDS

_DEFENDING = (UnitOrder.DEFENSE, UnitOrder.PATROL, UnitOrder.DEFENSIVE_INTERDICTION, UnitOrder.GROUND_SUPPORT)


#: The defender of a hex that no faction holds.
NOBODY = "local resistance"
UNMARKED = "unmarked force"


@dataclass
class Party:
    """One side: the faction that commands it, and its units in loss order, each with any fields of its own."""

    faction: str
    units: dict[str, dict[str, Any]] = field(default_factory=dict)
    #: The rows whose options are its standing orders.
    orders: list[Order] = field(default_factory=list)
    #: Defenders that are not on the map, as a scenario lists them.
    extras: dict[str, dict[str, Any]] = field(default_factory=dict)
    #: The ships that it has captured, which leave with it.
    prizes: list[str] = field(default_factory=list)

    def side(self, t: Turn) -> str:
        """Its name in the thread, which disinformation can hide (FC-119)."""
        return UNMARKED if self.units and t.disguised.issuperset(self.units) else self.faction

    def factions(self, t: Turn) -> tuple[str, ...]:
        return tuple(dict.fromkeys((self.faction, *(t.world.units[name].faction for name in self.units))))

    def standing_orders(self) -> dict[str, Any]:
        options = {key: value for order in reversed(self.orders) for key, value in order.options.items()}
        given = {key: value for key, value in options.items() if key in (*STANDING_ORDERS, "on_intercept")}
        return {key: shown(value) if isinstance(value, Fraction) else value for key, value in given.items()}


#: The attackers, and then the defenders.
Parties = tuple[Party, Party]


def strength(units: Iterable[Unit], types: Iterable[UnitType] = UnitType) -> Fraction:
    kinds = tuple(types)
    return sum((unit.fp for unit in units if unit.type in kinds), ZERO)


def standing_order(t: Turn, name: str) -> Order | None:
    order = t.order_of.get(name)
    return order if order and order not in t.void and t.is_own(name, order.faction) else None


def is_exposed(t: Turn, name: str, unit: Unit) -> bool:
    """Whether an attack on its hex finds it.

    Not guerillas (FC-32), wrecks (FC-117), ready reserves (FC-107), those who have left, or a team lying low (FC-120).
    """
    order = standing_order(t, name)
    if unit.is_hiding or unit.is_hulk or name in t.under_way:
        return False
    if unit.stance == Stance.ORBIT and unit.type in GROUND_TYPES:
        return False
    if unit.is_team:
        return order is not None and order.kind in (UnitOrder.DEFENSE, *ATTACKS) and not unit.rebuilding
    # A reserve whose way is barred has still spent the turn standing by.
    return getattr(t.order_of.get(name), "kind", None) not in READY_RESERVES or name in t.reserves.arrived


def garrison(t: Turn, where: str, faction: str, attackers: Iterable[str] = ()) -> Party:
    """All that the faction has there, its patrols from next door, and allies who have posted their forces (FC-114)."""
    party, enemies = Party(faction), set(attackers)
    patrols = {name: t.world.units[name] for name in t.patrols.get(where, ())}
    units = t.units_at(where) | {n: u for n, u in patrols.items() if not t.routes.for_patrol(u.faction, u.hex, where)}
    for name, unit in sorted(units.items(), key=lambda pair: getattr(standing_order(t, pair[0]), "row", 1 << 30)):
        order = standing_order(t, name)
        posted = order is not None and order.kind in _DEFENDING and t.world.are_friends(faction, unit.faction)
        belongs = unit.exists and unit.faction not in enemies and (unit.faction == faction or posted)
        # One that has fought its six rounds elsewhere must not use up this hex's too (FC-R120).
        spent = t.unit_rounds.get(name, 0) >= USUAL_ROUNDS > t.hex_rounds.get(where, 0)
        if belongs and not spent and is_exposed(t, name, unit):
            party.units[name] = _defending(unit, order)
            party.orders += [order] if order and order.kind not in (*ATTACKS, *RESERVES) else []
    return party


def _defending(unit: Unit, order: Order | None) -> dict[str, Any]:
    if order is None:
        return {}
    if order.kind == Command.SCUTTLE and unit.ship_fp:
        return {"scuttle_in": order.options.get("round", 1)}
    able = order.kind != UnitOrder.PATROL or unit.moves in UNDER_THEIR_OWN_POWER
    return {"order": order.kind.value} if order.kind in (*_DEFENDING, UnitOrder.HOLD) and able else {}


def fleet_of(t: Turn, party: Party) -> Fraction:
    active = (name for name, fields in party.units.items() if fields.get("order") != UnitOrder.HOLD)
    return strength((t.world.units[name] for name in active), NAVAL_TYPES)


def is_contested(t: Turn, where: str, faction: str) -> bool:
    """Whether a force that is no friend of the faction stands in the hex. Teams and guerillas are not seen."""
    return any(
        unit.fp and not unit.is_team and not unit.is_hulk and unit.stance in (Stance.OPEN, Stance.ORBIT)
        for name, unit in t.units_at(where).items()
        if not t.world.are_friends(faction, unit.faction) and name not in t.under_way
    )


def lapse_blockade(t: Turn, where: str) -> None:
    """A blockade lasts while its faction keeps a naval force there that would fight for it (FC-113)."""
    place = t.world.at(where)
    if not place.blockade:
        return
    ships = {n: u for n, u in t.units_at(where).items() if u.faction == place.blockade and is_exposed(t, n, u)}
    active = (unit for name, unit in ships.items() if getattr(standing_order(t, name), "kind", None) != UnitOrder.HOLD)
    if not strength(active, NAVAL_TYPES):
        t.post((place.blockade, place.owner), "FC-113", f"The blockade of {t.world.label(where)} is at an end")
        place.blockade = None

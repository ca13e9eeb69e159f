"""Who stands in a hex to be fought, and where those who leave it go."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from fracas.campaign.orders import ATTACKS, RESERVES, Command, Order
from fracas.campaign.pieces import Unit
from fracas.campaign.rules.fights import Party
from fracas.campaign.rules.wrecks import is_contested
from fracas.campaign.terms import Stance
from fracas.campaign.turn import Turn
from fracas.campaign.values import ZERO
from fracas.rulesets.fan_council.terms import GROUND_TYPES, NAVAL_TYPES, Movement, UnitOrder, UnitType

#: How far a force looks for a friendly hex to fall back on.
FURTHEST_RETREAT = 6

_READY = (Command.OFFENSIVE_READY_RESERVE, Command.DEFENSIVE_READY_RESERVE)
_DEFENDING = (UnitOrder.DEFENSE, UnitOrder.PATROL, UnitOrder.DEFENSIVE_INTERDICTION, UnitOrder.GROUND_SUPPORT)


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
    if unit.stance in (Stance.GUERILLA, Stance.CASTLE) or unit.is_hulk or name in t.withdrawals:
        return False
    if unit.stance == Stance.ORBIT and unit.type in GROUND_TYPES:
        return False
    if unit.is_team:
        return order is not None and order.kind in (UnitOrder.DEFENSE, *ATTACKS) and not unit.rebuilding
    return order is None or order.kind not in _READY or name in t.arrived


def garrison(t: Turn, where: str, faction: str, attackers: Iterable[str] = ()) -> Party:
    """All that the faction has there, its patrols from next door, and allies who have posted their forces (FC-114)."""
    party, enemies = Party(faction), set(attackers)
    units = t.units_at(where) | {name: t.world.units[name] for name in t.patrols.get(where, ())}
    for name, unit in sorted(units.items(), key=lambda pair: getattr(standing_order(t, pair[0]), "row", 1 << 30)):
        order = standing_order(t, name)
        posted = order is not None and order.kind in _DEFENDING and t.world.are_friends(faction, unit.faction)
        if (
            unit.exists
            and unit.faction not in enemies
            and (unit.faction == faction or posted)
            and is_exposed(t, name, unit)
        ):
            party.units[name] = _defending(unit, order)
            party.orders += [order] if order and order.kind not in (*ATTACKS, *RESERVES) else []
    return party


def _defending(unit: Unit, order: Order | None) -> dict[str, Any]:
    if order is None:
        return {}
    if order.kind == Command.SCUTTLE and unit.ship_fp:
        return {"scuttle_in": order.options.get("round", 1)}
    able = order.kind != UnitOrder.PATROL or unit.moves not in (Movement.STATIC, Movement.TRANSPORTED)
    return {"order": order.kind.value} if order.kind in (*_DEFENDING, UnitOrder.HOLD) and able else {}


def fleet_of(t: Turn, party: Party) -> Fraction:
    active = (name for name, fields in party.units.items() if fields.get("order") != UnitOrder.HOLD)
    return strength((t.world.units[name] for name in active), NAVAL_TYPES)


def is_haven(t: Turn, name: str, faction: str) -> bool:
    """Friendly and uncontested."""
    place = t.world.at(name)
    open_to_it = t.world.are_friends(faction, place.owner) and place.blockade in (None, faction)
    return open_to_it and not is_contested(t, name, faction)


def haven(t: Turn, where: str, faction: str, most: int = FURTHEST_RETREAT, rather: str = "") -> str | None:
    """The nearest friendly hex: by choice the one named, and its own before an ally's."""
    for radius in range(1, most + 1):
        ring = [name for name in t.world.grid.ring(where, radius) if is_haven(t, name, faction)]
        if ring:
            return min(ring, key=lambda name: (name != rather, t.world.at(name).owner != faction, name))
    return None


def send(t: Turn, name: str, to: str | None, rule: str, why: str) -> None:
    """It leaves the fighting now, and lands when all of that is over, so that no hex waits on another."""
    unit = t.world.units[name]
    if to and to != unit.hex and unit.exists and unit.moves != Movement.STATIC:
        t.withdrawals[name] = to
        t.inform(unit.faction, rule, f"{name} {why} {t.world.label(to)}")


def land_withdrawals(t: Turn) -> None:
    for name, to in t.withdrawals.items():
        if name in t.world.units:
            t.books.move(name, to)
    t.withdrawals.clear()

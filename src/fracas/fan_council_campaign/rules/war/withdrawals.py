"""Where those who leave a fight go (FC-113, FC-R119). They fly when all the fighting is over, and the map is known."""

from collections.abc import Iterable

from fracas.fan_council_campaign.orders.order import Mode, Operation, Order
from fracas.fan_council_campaign.rules.turn import Turn, Withdrawal
from fracas.fan_council_campaign.rules.war.forces import is_contested
from fracas.fan_council_campaign.rules.war.movement import Convoy, comes_to_fight_the_blockade, convoys_of, fly
from fracas.fan_council_campaign.world.terms import Stance
from fracas.rulesets.fan_council.rules.terms import Movement, UnitType

#: How far a force looks for a friendly hex to fall back on.
FURTHEST_RETREAT = 6


def is_haven(t: Turn, name: str, faction: str) -> bool:
    """Friendly, open and uncontested."""
    friendly = t.world.are_friends(faction, t.world.at(name).owner)
    return friendly and not t.routes.blockader(faction, name) and not is_contested(t, name, faction)


def haven(t: Turn, where: str, faction: str, furthest: int = FURTHEST_RETREAT, rather: str = "") -> str | None:
    """The nearest friendly hex: by choice the one named, and its own before an ally's."""
    for radius in range(1, furthest + 1):
        ring = [name for name in t.world.grid.ring(where, radius) if is_haven(t, name, faction)]
        if ring:
            return min(ring, key=lambda name: (name != rather, t.world.at(name).owner != faction, name))
    return None


def withdraw(t: Turn, name: str, withdrawal: Withdrawal) -> None:
    """It takes no more part in the turn's fighting."""
    unit = t.world.units[name]
    if unit.exists and unit.moves != Movement.STATIC and name not in t.under_way:
        t.under_way.add(name)
        t.withdrawals[name] = withdrawal


def fall_back(t: Turn, where: str, names: Iterable[str], *, driven_off: bool = False) -> None:
    """After a raid or a battle, those who are not at home leave for a friendly hex next door, or the way they came."""
    here, place = t.units_at(where), t.world.at(where)
    for name in (name for name in names if name in here):
        faction = here[name].faction
        at_home = t.world.are_friends(faction, place.owner) or place.blockade == faction
        if driven_off or not at_home or _is_outside(t, name):
            withdraw(t, name, Withdrawal("withdraws to", FURTHEST_RETREAT if driven_off else 1, retraces=True))


def land(t: Turn) -> None:
    """Each must get past any blockade, and any foreign hex on its way, as a move must."""
    flights = [_flight(t, name, withdrawal) for name, withdrawal in t.withdrawals.items() if t.world.units[name].exists]
    flying = [order for order in flights if order.path]
    convoys = convoys_of(t, [order for order in flying if not _is_outside(t, order.unit)], "withdrawal")
    convoys += convoys_of(t, [order for order in flying if _is_outside(t, order.unit)], "withdrawal")
    t.at_once(convoys, _leave)
    ends = {order.unit: convoy.end for convoy in convoys for order in convoy.orders}
    for order in flights:
        if t.world.units[order.unit].exists:
            _come_to_rest(t, order.unit, ends.get(order.unit), t.withdrawals[order.unit])
    t.withdrawals.clear()
    t.under_way.clear()


def _is_outside(t: Turn, name: str) -> bool:
    order = t.order_of.get(name)
    return order is not None and comes_to_fight_the_blockade(t, order)


def _flight(t: Turn, name: str, withdrawal: Withdrawal) -> Order:
    """It runs a blockade, unless it came by a pirate point and leaves by one."""
    unit, came = t.world.units[name], t.order_of.get(name)
    order = Order(unit.faction, 0, Operation.BLOCKADE_RUNNING, name, path=_way_out(t, name, withdrawal))
    if came and came.faction == unit.faction:
        order.mode = came.mode if came.mode != Mode.HOSTILE else None
        order.options = {"pirate_transit": True} if came.uses_a_pirate_point else {}
    if unit.is_team:
        order.mode = Mode.IMPROVED_CLANDESTINE
    return order


def _way_out(t: Turn, name: str, withdrawal: Withdrawal) -> tuple[str, ...]:
    unit, order = t.world.units[name], t.order_of.get(name)
    origin = t.origins.get(name, unit.hex)
    came_by = (origin, *order.path[:-1]) if order and order.path[-1:] == (unit.hex,) else ()
    if to := haven(t, unit.hex, unit.faction, 1, came_by[-1] if came_by else origin):
        return (to,)
    retraces = withdrawal.retraces and bool(came_by)
    lost = origin in t.conquered and t.routes.foreign_owner(unit.faction, origin)
    if retraces and not lost and not t.routes.blockade_on(unit.faction, came_by):
        return came_by[::-1]
    if to := haven(t, unit.hex, unit.faction, FURTHEST_RETREAT if retraces else withdrawal.furthest):
        return t.routes.flight_plan(unit.faction, unit.hex, to)
    return came_by[::-1] if retraces else ()


def _leave(t: Turn, convoy: Convoy) -> None:
    convoy.withdraws, convoy.outside = True, _is_outside(t, convoy.lead.unit)
    if barrier := fly(t, convoy):
        for name in convoy.units(t):
            t.inform(convoy.faction, barrier.rule, f"{name} cannot get away: {barrier.cause}")


def _come_to_rest(t: Turn, name: str, end: str | None, withdrawal: Withdrawal) -> None:
    unit = t.world.units[name]
    if end and end != unit.hex:
        t.books.move(name, end)
        t.inform(unit.faction, "FC-113", f"{name} {withdrawal.verb} {t.world.label(end)}")
    elif not withdrawal.retraces or t.origins.get(name) != unit.hex:
        take_to_orbit(t, name)


def take_to_orbit(t: Turn, name: str) -> None:
    unit = t.world.units[name]
    if unit.type != UnitType.STOCKPILE and unit.moves != Movement.STATIC:
        unit.stance = Stance.ORBIT
        t.inform(unit.faction, "FC-113", f"{name} stays in orbit at {t.world.label(unit.hex)}")

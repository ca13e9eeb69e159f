"""A unit's path: where it may go, and what that costs (FC-R103, FC-107 to FC-112)."""

from fractions import Fraction

from fracas.fan_council_campaign.orders.cells import MAX_PATH
from fracas.fan_council_campaign.orders.draft import Draft, Refusal
from fracas.fan_council_campaign.orders.order import (
    AGAINST_A_BLOCKADE,
    ATTACKS,
    RESERVES,
    SUPPORT,
    Command,
    Mode,
    Operation,
    Order,
)
from fracas.fan_council_campaign.world.pieces import Unit
from fracas.fan_council_campaign.world.routes import Routes
from fracas.fan_council_campaign.world.state import World
from fracas.fan_council_campaign.world.values import to_hundredths
from fracas.names import folded, meant
from fracas.rulesets.fan_council.rules.terms import OF_INVASION_TYPE, Movement, caption

TEAM_REACH = 6
FARTHEST_SUGGESTED = 12


def free_hexes(world: World, unit: Unit) -> int:
    options = world.options.movement
    free = {Movement.MOBILE: options.mobile, Movement.WARSHIP: options.warship, Movement.LFB_MOBILE: options.lfb_mobile}
    return TEAM_REACH if unit.is_team else free.get(unit.moves, 0)


def reach(world: World, unit: Unit) -> int:
    """A unit's whole travel in a turn, without buying more (FC-109)."""
    transported = unit.moves == Movement.TRANSPORTED and not unit.is_team
    return world.options.movement.transported if transported else free_hexes(world, unit)


def fare(world: World, unit: Unit, hexes: int) -> Fraction:
    """The MP for so many hexes that are not free."""
    return to_hundredths(max(0, hexes) * unit.burden * world.options.movement.mp_per_fp)


def settle_hex(draft: Draft, order: Order) -> None:
    """A target that is the name of a world on the faction's map is that world's hex."""
    if order.target and not order.hex and (key := folded(order.target)):
        named = [name for name in draft.world.hexes if folded(draft.map(name).name or "") == key]
        if len(named) == 1:
            order.hex, order.target = named[0], ""
    elif order.target and folded(order.target) == folded(draft.map(order.hex).name or ""):
        order.target = ""


def check_mobility(draft: Draft, order: Order, hexes: int) -> None:
    unit = draft.units[order.unit]
    if unit.moves == Movement.STATIC:
        raise Refusal("unit", f"{order.unit} is static, and never moves", "FC-R103")
    if unit.restore_to is not None and 2 * unit.fp < unit.ship_fp:
        raise Refusal("unit", f"{order.unit} is a wreck, and cannot move until half of the ship is restored", "FC-117")
    if (unit.is_team or unit.moves == Movement.TRANSPORTED) and hexes > (most := reach(draft.world, unit)):
        what, rule = ("a team", "FC-120") if unit.is_team else ("a transported unit", "FC-R103")
        raise Refusal("path", f"{what} moves at most {most} hexes, not {hexes}", rule)


def trace(draft: Draft, order: Order, end: str) -> None:
    """Settle the path as the hexes entered, up to `end` if there is one."""
    grid, start = draft.world.grid, draft.units[order.unit].hex
    path = order.path[1:] if order.path[:1] == (start,) else order.path
    last = path[-1] if path else start
    if end and end != last:
        if (gap := grid.distance(last, end)) > 1:
            cause = f"{end} is {gap} hexes from {last}; a move must be declared, so list every hex entered"
            if gap <= FARTHEST_SUGGESTED and not path:
                cause += f", such as {' '.join(draft.routes.flight_plan(draft.name, start, end))}"
            raise Refusal("path", cause, "FC-111")
        path = (*path, end)
    for before, after in zip((start, *path), path, strict=False):
        if grid.distance(before, after) != 1:
            raise Refusal("path", f"{after} is not next to {before}", "FC-R101")
    order.path = path


def plot(draft: Draft, order: Order, end: str) -> None:
    """The same, for a reserve, whose way need not be spelt out."""
    start = draft.units[order.unit].hex
    if not order.path:
        check_mobility(draft, order, gap := draft.world.grid.distance(start, end))
        if gap > MAX_PATH:
            raise Refusal("target", f"is more than {MAX_PATH} hexes away", "FC-R103")
        order.path = draft.routes.flight_plan(draft.name, start, end)
    trace(draft, order, end)
    check_mobility(draft, order, len(order.path))


def march(draft: Draft, order: Order, end: str = "") -> None:
    """Check and price a unit's move, which may be none at all, and leave its last hex in `order.hex`."""
    unit = draft.units[order.unit]
    trace(draft, order, end)
    order.hex = order.path[-1] if order.path else unit.hex
    if not order.path:
        return
    check_mobility(draft, order, len(order.path))
    order.mp, order.rule = fare(draft.world, unit, len(order.path) - free_hexes(draft.world, unit)), "FC-R103"
    declare(draft, order)
    draft.destinations[order.unit] = order.hex


def settle_mode(order: Order, unit: Unit) -> None:
    """FC-112. A team always slips through unseen (FC-120)."""
    hidden = order.unseen
    if unit.is_team or (hidden and unit.improved_clandestine):
        order.mode = Mode.IMPROVED_CLANDESTINE
    elif order.mode == Mode.IMPROVED_CLANDESTINE or (hidden and not unit.clandestine):
        raise Refusal("movement", f"{order.unit} is not capable of {order.mode} movement", "FC-112")
    if order.unseen:
        order.remarks.append(f"{order.mode} movement")


def declare(draft: Draft, order: Order) -> None:
    """Judge a flight plan by the faction's own map, and remark on what it will meet."""
    unit = draft.units[order.unit]
    settle_mode(order, unit)
    if not order.unseen:
        _check_open_movement(draft, order, unit.hex)
    has_a_way = order.uses_a_pirate_point or order.kind == Operation.BLOCKADE_RUNNING
    on_the_way = (unit.hex, *(order.path[:-1] if order.kind in AGAINST_A_BLOCKADE else order.path))
    barrier = draft.routes.blockade_on(draft.name, on_the_way)
    if barrier and not has_a_way and order.mode != Mode.IMPROVED_CLANDESTINE:
        order.remarks.append(f"stopped unless the blockade ends: {barrier.cause}")


def _check_open_movement(draft: Draft, order: Order, start: str) -> None:
    foreign = [name for name in crossed(draft.routes, order, start) if draft.routes.foreign_owner(draft.name, name)]
    allied = [name for name in foreign if order.mode != Mode.HOSTILE and draft.map(name).owner in draft.faction.allies]
    hostile = [name for name in foreign if name not in allied]
    if hostile and order.mode == Mode.ALLIED:
        raise Refusal("movement", f"{draft.map(hostile[0]).owner}, who holds {hostile[0]}, is not your ally", "FC-111")
    left = [name for name in (start, *order.path[:-1]) if name in hostile]
    if (most := hostile_limit(order)) is not None and len(left) > most:
        allowed = "one hex of hostile movement at most" if most else "no hostile movement"
        cause = f"{caption(order.kind)} allows {allowed}, and {order.unit} would need it to leave {' '.join(left)}"
        raise Refusal("path", cause, "FC-110")
    for mode, hexes in (Mode.ALLIED, allied), (Mode.HOSTILE, hostile):
        order.remarks += [f"declared as {mode} movement in {' '.join(hexes)}"] * bool(hexes)


#: The attacks in which no fleet fights back, so that its one chance is to intercept them.
_UNOPPOSED = (Operation.TOKEN_STRIKE, Operation.SCUTTLE_WRECK)


def foe_of(world: World, order: Order) -> str | None:
    """Whom a force has come to fight: its quarry's faction, that of the ship it names, or the one it is against."""
    if quarry := world.units.get(order.quarry):
        return quarry.faction
    known = world.public | world.factions[order.faction].sightings if order.target else {}
    ship = meant(order.target, known)
    return (known[ship].faction if ship else None) or order.against or None


def crossed(routes: Routes, order: Order, start: str) -> tuple[str, ...]:
    """The hexes in which a force must declare itself: each that it leaves, and the last unless it fights the owner."""
    owner = routes.foreign_owner(order.faction, order.path[-1])
    if order.kind in (*SUPPORT, *RESERVES):
        declares_the_last = not routes.hostile_space_on(order.faction, order.path[-1:])
    elif order.kind in (*ATTACKS, Command.HUNTING) and order.kind not in _UNOPPOSED:
        declares_the_last = foe_of(routes.world, order) not in (None, owner)
    else:
        declares_the_last = True
    return start, *(order.path if declares_the_last else order.path[:-1])


def hostile_limit(order: Order) -> int | None:
    """The most hostile hexes that a force may leave on its way to carry out an order (FC-110)."""
    if order.kind in OF_INVASION_TYPE:
        return 0
    return 1 if order.kind in (*ATTACKS, *SUPPORT, Command.OFFENSIVE_READY_RESERVE) else None

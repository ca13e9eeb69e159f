"""Orders that move or fight (FC-107 to FC-114)."""

from collections.abc import Iterator, Mapping
from typing import Any

from fracas.engine import possessive
from fracas.errors import BadInput
from fracas.fan_council_campaign.orders.checks.marches import (
    check_mobility,
    declare,
    fare,
    free_hexes,
    march,
    plot,
    reach,
    settle_hex,
    settle_mode,
)
from fracas.fan_council_campaign.orders.draft import Checks, Draft, Refusal, one_of, refuse_if_barred
from fracas.fan_council_campaign.orders.order import (
    ATTACKS,
    ON_THE_HEX,
    RESERVES,
    SUPPORT,
    SUPPORTED,
    WORLD,
    Command,
    Kind,
    Operation,
    Order,
)
from fracas.fan_council_campaign.world.knowledge import base_found_at
from fracas.fan_council_campaign.world.listing import hex_listing, unit_listing
from fracas.fan_council_campaign.world.pieces import Unit
from fracas.fan_council_campaign.world.state import RULESET
from fracas.fan_council_campaign.world.terms import Facility
from fracas.fan_council_campaign.world.values import shown
from fracas.names import meant
from fracas.rulesets.fan_council.rules.tables import TOKENS_FOR, USES_ON_A_UNIT
from fracas.rulesets.fan_council.rules.terms import (
    GROUND_TYPES,
    NAVAL_TYPES,
    RAIDS,
    SHIPS,
    UNDER_THEIR_OWN_POWER,
    Element,
    Token,
    UnitOrder,
    UnitType,
    Use,
    caption,
)
from fracas.rulesets.fan_council.scenario.checks import GUERILLA_LIMIT
from fracas.scenarios.loading import from_data

_AT_A_UNIT = (Operation.PLANNED_NAVAL_ENGAGEMENT, Operation.BOARDING, Operation.SCUTTLE_WRECK, Operation.TOKEN_STRIKE)
_IN_SPACE = (Operation.NAVAL_ENGAGEMENT, Operation.BLOCKADE, Operation.COMMERCE_DISRUPTION, Operation.SCUTTLE_WRECK)
_ALOFT = (*_IN_SPACE, Operation.PLANNED_NAVAL_ENGAGEMENT, Operation.BOARDING)
_ON_THE_GROUND = (Operation.GUERILLA_HUNT, Operation.CASTLE_ASSAULT)
_NAVAL_PAIR = {Operation.NAVAL_RECON, Operation.PLANNED_NAVAL_ENGAGEMENT}


def _fit_to_fight(draft: Draft, order: Order, rule: str) -> Unit:
    unit = draft.unit_of(order, rule)
    if unit.is_hulk:
        raise Refusal("unit", f"{order.unit} is a wreck, and cannot fight until the ship is whole", "FC-117")
    if unit.prize:
        raise Refusal("unit", f"{order.unit} has a prize crew, and can only move", "FC-117")
    if unit.rebuilding:
        raise Refusal("unit", f"{order.unit} is still rebuilding", "FC-120")
    if unit.type == UnitType.STOCKPILE and order.kind != Operation.TOKEN_STRIKE:
        raise Refusal("unit", "a stockpile cannot fight", "FC-48")
    return unit


def _move(draft: Draft, order: Order) -> None:
    draft.unit_of(order, "FC-R103")
    march(draft, order, order.hex)
    if not order.path and order.kind in (Command.MOVE, Operation.BLOCKADE_RUNNING):
        raise Refusal("path", "list the hexes that the unit enters", "FC-R103")


def _stand(draft: Draft, order: Order) -> None:
    """A stance in the fights of the hex where the unit ends its move."""
    unit = draft.unit_of(order, "FC-19")
    if order.kind not in (UnitOrder.HOLD, UnitOrder.DEFENSE):
        _fit_to_fight(draft, order, "FC-19")
    needs: Mapping[Kind, tuple[tuple[UnitType, ...], str, str]] = {
        UnitOrder.DEFENSIVE_INTERDICTION: (NAVAL_TYPES, "aerospace or a WarShip", "FC-33"),
        UnitOrder.OFFENSIVE_INTERDICTION: (NAVAL_TYPES, "aerospace or a WarShip", "FC-34"),
        UnitOrder.GROUND_SUPPORT: ((UnitType.AERO,), "aerospace, and never a WarShip", "FC-21"),
        Command.SCATTER: (GROUND_TYPES, "a ground unit", "FC-51"),
        Command.SCUTTLE: (SHIPS, "a ship", "FC-46"),
    }
    if (need := needs.get(order.kind)) and unit.type not in need[0]:
        raise Refusal("unit", f"{caption(order.kind)} needs {need[1]}", need[2])
    order.options |= {"scatter": True} if order.kind == Command.SCATTER else {}
    _move(draft, order)


def _patrol(draft: Draft, order: Order) -> None:
    """The target is the second hex (FC-113)."""
    if (unit := _fit_to_fight(draft, order, "FC-20")).moves not in UNDER_THEIR_OWN_POWER:
        raise Refusal("unit", f"a patrol needs mobile or warship movement, not {unit.moves}", "FC-20")
    settle_hex(draft, order)
    hexes = [order.hex, *order.target.split()] if order.hex else order.target.split()
    order.target = ""
    march(draft, order)
    others = [name.zfill(4) for name in hexes if name.zfill(4) != order.hex]
    if others[1:] or (others and others[0] not in draft.world.grid.ring(order.hex)):
        raise Refusal("target", f"a patrol covers its own hex, {order.hex}, and one that is next to it", "FC-113")
    order.target = "".join(others)
    if others:
        barrier = draft.routes.hostile_space_on(draft.name, (order.hex, order.target))
        refuse_if_barred(barrier, "the patrol cannot go between its two hexes")
    if others and (barrier := draft.routes.blockade_on(draft.name, (order.hex, order.target))):
        order.remarks.append(f"covering only {order.hex} unless the blockade ends: {barrier.cause}")


def _reserve(draft: Draft, order: Order) -> None:
    unplanned = order.kind == Command.UNPLANNED_REINFORCEMENT
    order.rule = "FC-108" if unplanned else "FC-107"
    unit, order.hex = _fit_to_fight(draft, order, order.rule), order.hex or "".join(order.path[-1:])
    if order.hex in ("", unit.hex):
        raise Refusal("target", "name the other hex that the unit is to reinforce", order.rule)
    plot(draft, order, order.hex)
    declare(draft, order)
    order.mp = fare(draft.world, unit, len(order.path) * (1 + unplanned))
    if unplanned:
        order.remarks.append("its MP are spent only if it is called")
        first = next((other for other in draft.orders if other.kind == order.kind), order)
        if (draft.units[first.unit].hex, first.hex) != (unit.hex, order.hex):
            cause = f"a faction has one unplanned reinforcement a turn, from one hex, and row {first.row} is another"
            raise Refusal("order", cause, "FC-108")


def _hunt(draft: Draft, order: Order) -> None:
    """It pays for its whole travel, wherever the quarry proves to be (FC-109)."""
    unit = _fit_to_fight(draft, order, "FC-109")
    if not order.target or draft.own_unit(order.target):
        raise Refusal("target", "name the enemy unit to be hunted", "FC-109")
    check_mobility(draft, order, 0)
    settle_mode(order, unit)
    order.rule = "FC-109"
    order.mp = fare(draft.world, unit, reach(draft.world, unit) - free_hexes(draft.world, unit))


def _go_to_ground(draft: Draft, order: Order) -> None:
    unit = _fit_to_fight(draft, order, "FC-32")
    order.hex = unit.hex
    if unit.type not in GROUND_TYPES:
        raise Refusal("unit", "guerillas are ground forces", "FC-32")
    if unit.is_hiding:
        return
    if not unit.fought_in or unit.fought_in < draft.world.turn - 1:
        raise Refusal("unit", f"{order.unit} has not just come through a round of combat", "FC-113")
    band = [draft.units[other.unit] for other in draft.orders if other.kind == order.kind and other.hex == unit.hex]
    size = unit.fp + sum(other.fp for other in band)
    if size > GUERILLA_LIMIT and not draft.map(unit.hex).working(Facility.CASTLE_BRIAN):
        raise Refusal("unit", f"guerillas have {GUERILLA_LIMIT} FP at most, not {shown(size)}", "FC-32")


def _lift_blockade(draft: Draft, order: Order) -> None:
    order.hex = order.hex or (draft.units[order.unit].hex if order.unit else "")
    if order.unit and draft.units[order.unit].hex != order.hex:
        draft.discard(order, "unit", f"{order.unit} is not at {order.hex}")
    if draft.world.at(order.hex).blockade != draft.name:
        raise Refusal("target", "name a hex that you blockade", "FC-113")


def _strike(draft: Draft, order: Order) -> None:
    """It goes beside the unit's main order, and lands where that takes the unit (FC-115)."""
    _fit_to_fight(draft, order, "FC-50")
    order.item = one_of("item", "token", order.item, Token, "FC-50")
    if "use" not in order.options:
        uses = [use for use, tokens in TOKENS_FOR.items() if order.item in tokens]
        raise Refusal("options", f"say what it is spent on, as use=...: {', '.join(uses)}", "FC-50")
    if order.options["use"] in USES_ON_A_UNIT:
        if not order.target:
            raise Refusal("target", "name the enemy unit", "FC-50")
        draft.discard(order, "against", f"the strike falls on {order.target}, whoever's it is", "FC-50")
    elif order.options["use"] == Use.SABOTAGE and order.target:
        order.target = one_of("target", "hex element", order.target, Element, "FC-50")
    else:
        draft.discard(order, "target", f"{order.options['use']} strikes the hex itself, and has no other target")
    if end := draft.destinations.get(order.unit):
        cause = f"another row takes {order.unit} to {end}, and the strike lands there"
        if order.hex != end:
            draft.discard(order, "hex", cause)
        if order.path[-1:] != (end,):
            draft.discard(order, "path", cause)
        order.hex, order.path = end, ()
    else:
        march(draft, order, order.hex)


def _attack(draft: Draft, order: Order) -> None:
    _fit_to_fight(draft, order, "FC-113")
    if order.kind == Operation.DESTROY_RESOURCES_RAID:
        named = order.item or meant(order.notes, Element) or ""
        order.item = one_of("item", "hex element", named, Element, "FC-25")
    elif order.kind in _AT_A_UNIT and not order.target and order.kind != Operation.BOARDING:
        raise Refusal("target", "name the ship", "FC-31" if order.kind in RAIDS else "FC-117")
    if order.kind in _ALOFT and draft.units[order.unit].type in (UnitType.GROUND, UnitType.MILITIA):
        raise Refusal("unit", f"{order.unit} is a ground unit, which has no part in a {caption(order.kind)}", "FC-R12")
    march(draft, order, order.hex)
    if "commander" in order.options:
        friends = (draft.name, *draft.faction.allies)
        order.options["commander"] = one_of("options", "ally", order.options["commander"], friends, "FC-114")
    _check_the_prize(draft, order)
    if order.kind == Operation.SCUTTLE_WRECK:
        cause = "a wreck may be scuttled once a turn"
        draft.claim(order, order.kind, order.target.casefold(), cause=cause, rule="FC-117")


def _check_the_prize(draft: Draft, order: Order) -> None:
    place, has_a_base = draft.map(order.hex), base_found_at(draft.world, draft.name, order.hex)
    if has_a_base and order.kind in RAIDS and not place.world:
        order.kind, order.item = Operation.PIRATE_BASE, ""
    if order.kind == Operation.PIRATE_BASE and not has_a_base:
        raise Refusal("target", f"you have found no pirate base at {order.hex}", "FC-126")
    takes_from_owner = order.kind in (Operation.RESOURCE_RAID, Operation.DESTROY_RESOURCES_RAID, Operation.BLOCKADE)
    if place.owner == draft.name and (takes_from_owner or order.kind == Operation.COMMERCE_DISRUPTION):
        raise Refusal("target", f"{order.hex} is your own", "FC-113")
    if order.kind == Operation.DESTROY_RESOURCES_RAID and order.item not in place.facilities:
        raise Refusal("item", f"the map shows no {order.item} at {order.hex}", "FC-25")
    if order.kind == Operation.TRIAL:
        _settle_the_stake(draft, order)
    owners_own = order.kind in ON_THE_HEX or (order.kind == Operation.TRIAL and order.item in (WORLD, "rp"))
    if owners_own and place.owner and order.against not in (place.owner, place.blockade):
        draft.discard(order, "against", f"what it is after is {possessive(place.owner)}, who defends it", "FC-114")


def _settle_the_stake(draft: Draft, order: Order) -> None:
    """A Trial's prize. The name of a unit, a VIP, a technology or a recipe is taken on trust (FC-R123)."""
    place = draft.map(order.hex)
    if meant(order.item, (WORLD, "planet", "hex", *filter(None, [place.name]))):
        order.item = WORLD
    elif meant(order.item, ["rp"]) or (order.rp and not order.item):
        order.item = "rp"
    elif meant(order.item, Facility):
        raise Refusal("item", "a hex element cannot be carried off; fight for the world", "FC-R123")
    if order.item in (WORLD, "rp") and place.owner == draft.name:
        raise Refusal("item", f"{order.hex} is your own", "FC-R123")
    if order.item != "rp":
        draft.discard(order, "rp", "a Trial has one prize", "FC-R123")
    elif not order.rp or order.rp > place.rp:
        raise Refusal("rp", f"say how many RP: at most the {shown(place.rp)} that {order.hex} yields", "FC-R123")


CHECKS: Checks = {
    **dict.fromkeys(ATTACKS, _attack),
    **dict.fromkeys((*UnitOrder, Command.SCATTER, Command.SCUTTLE), _stand),
    **dict.fromkeys(RESERVES, _reserve),
    Command.MOVE: _move,
    Operation.BLOCKADE_RUNNING: _move,
    UnitOrder.PATROL: _patrol,
    Command.HUNTING: _hunt,
    Command.GUERILLA_WARFARE: _go_to_ground,
    Command.LIFT_BLOCKADE: _lift_blockade,
    Operation.TOKEN_STRIKE: _strike,
}


def check_operations(draft: Draft, *, rehearse: bool) -> Iterator[tuple[Order, Refusal]]:
    """Rows with one order and one hex are one operation (FC-R111), which the operation's own rules then judge."""
    operations: dict[tuple[str, Kind], list[Order]] = {}
    support: dict[str, list[Order]] = {}
    for order in draft.orders:
        if order.kind in ATTACKS:
            operations.setdefault((order.hex, order.kind), []).append(order)
        elif order.kind in SUPPORT:
            support.setdefault(order.hex, []).append(order)
    raids: dict[str, Order] = {}
    for (name, kind), rows in operations.items():
        first = raids.setdefault(name, rows[0]) if kind in RAIDS else rows[0]
        escorts = support.get(name, []) if kind in SUPPORTED else []
        if first is not rows[0] and {first.kind, kind} != _NAVAL_PAIR:
            refusals = [Refusal("order", f"a faction raids a planet once a turn, and row {first.row} does", "FC-114")]
        else:
            refusals = [*_disagreements(draft, rows, operations), *(_judged(draft, rows, escorts) if rehearse else ())]
        yield from ((order, refusal) for refusal in refusals for order in rows)


def board_by_fighting(draft: Draft) -> None:
    """Marines board only in a fight, so a Boarding is a Naval Engagement that names its prize (FC-R135)."""
    for order in (order for order in draft.orders if order.kind == Operation.BOARDING):
        order.kind = Operation.NAVAL_ENGAGEMENT
        order.remarks.append("boarding if a critical event allows it")


def _disagreements(draft: Draft, rows: list[Order], operations: Mapping[tuple[str, Kind], object]) -> Iterator[Refusal]:
    first, types = rows[0], {UnitType.AERO if "in_air" in o.options else draft.units[o.unit].type for o in rows}
    if first.kind != Operation.TOKEN_STRIKE and len({(o.item, o.target.casefold(), o.rp) for o in rows}) > 1:
        cause = f"the rows that order {caption(first.kind)} at {first.hex} are one operation, with one target"
        yield Refusal("target", cause, "FC-114")
    unescorted = first.kind == Operation.BOARDING and (first.hex, Operation.NAVAL_ENGAGEMENT) not in operations
    if (first.kind in _IN_SPACE or unescorted) and not types & set(NAVAL_TYPES):
        yield Refusal("unit", f"{caption(first.kind)} needs aerospace or a WarShip", "FC-R12")
    if first.kind in _ON_THE_GROUND and not types & set(GROUND_TYPES):
        yield Refusal("unit", f"{caption(first.kind)} needs ground forces", "FC-32")
    if first.kind == Operation.PLANNED_NAVAL_ENGAGEMENT and (first.hex, Operation.NAVAL_RECON) not in operations:
        force = {order.unit for order in rows}
        recons = (recon for recon in draft.world.recons if recon.hex == first.hex and recon.faction == draft.name)
        if not draft.faction.allies and not any(force.isdisjoint(recon.by) for recon in recons):
            yield Refusal("order", f"another force must first make a Naval Recon of {first.hex}", "FC-113")


def strike_listing(order: Order) -> dict[str, Any]:
    """As a scenario lists it, but for its target."""
    return {"by": order.unit, "token": order.item, "use": order.options["use"], "round": order.options.get("round", 1)}


def _judged(draft: Draft, rows: list[Order], escorts: list[Order]) -> Iterator[Refusal]:
    """Against a straw enemy, since the real one is secret."""
    first, straw = rows[0], f"{rows[0].unit[:50]}'s target"
    units = {
        order.unit: unit_listing(draft.units[order.unit], draft.name) | {"in_air": "in_air" in order.options}
        for order in (*rows, *escorts)
    }
    data: dict[str, Any] = {
        "ruleset": RULESET,
        "order": first.kind.value,
        "attacker": draft.name,
        "defender": "nobody",
        "hex": hex_listing(draft.map(first.hex), first.hex, None),
        "units": units | {straw: {"side": "nobody", "fp": 1, "type": "warship"}},
        **{key: True for key in ("pirate_transit", "zellbrigen") if any(key in order.options for order in rows)},
    }
    if first.kind == Operation.TOKEN_STRIKE:
        data["strikes"] = [strike_listing(order) | {"target": straw} for order in rows]
    elif first.kind in _AT_A_UNIT or first.kind == Operation.DESTROY_RESOURCES_RAID:
        data["target"] = straw if first.kind in _AT_A_UNIT else first.item
    if first.kind == Operation.PIRATE_BASE:
        data["base"] = next({"kind": base.kind} for base in draft.world.bases.values() if base.hex == first.hex)
    try:
        from_data(data, {})
    except BadInput as error:
        for fault in error.faults:
            whose = f"{fault.field[1]}: " if fault.field[0] == "units" and fault.field[1:] else ""
            yield Refusal("order", whose + fault.cause, fault.rule or "FC-113")

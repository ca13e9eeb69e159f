"""Intelligence (FC-118, FC-119) and Special Forces (FC-120). A name that they target is taken on trust."""

from collections.abc import Callable, Mapping

from fracas.campaign.names import spelt
from fracas.campaign.orders import MISSIONS, SPYING, Command, Kind, Order, caption
from fracas.campaign.vetting.draft import Draft, Refusal, one_of
from fracas.campaign.vetting.marches import march, settle_hex
from fracas.files.text import squashed
from fracas.rulesets.fan_council import tables
from fracas.rulesets.fan_council.terms import Element, Token
from fracas.rulesets.fan_council.terms import Order as Operation

#: How near another faction's worlds must be for it to be a neighbour (FC-R115).
NEIGHBOURHOOD = 4

_AT_A_VIP = (Operation.PROTECT_VIP, Operation.ASSASSINATION, Operation.KIDNAPPING)
_HELPED_BY_CHEMICALS = (Operation.ATTACK_ENEMY_SF_TEAM, Operation.ASSASSINATION, Operation.KIDNAPPING)


def price(order: Order) -> None:
    """Each point of bonus doubles the cost (FC-53)."""
    order.cost = tables.MISSIONS[Operation(order.kind)].cost * (1 << order.bonus)


def _once(draft: Draft, order: Order) -> None:
    cause = f"a faction may try {caption(order.kind)} on one target once a turn"
    aim = squashed(order.target) or order.hex
    draft.claim(order, order.kind, aim, order.item if order.kind in MISSIONS else "", cause=cause, rule="FC-118")


def _spy(draft: Draft, order: Order) -> None:
    order.rule = "FC-118"
    price(order)
    if order.path:
        raise Refusal("path", f"{caption(order.kind)} moves nothing", "FC-118")
    order.remarks += [f"it needs no unit, so {order.unit} is still free"] * bool(order.unit)
    order.unit = ""
    match order.kind:
        case Operation.PLANETARY_GARRISON_POSTING:
            settle_hex(draft, order)
            if not order.hex:
                raise Refusal("target", "name the hex", "FC-55")
            order.target = ""
        case Operation.OPERATIONAL_ORDERS | Operation.FORMATION_LOCATION | Operation.VIP_LOCATION:
            if not order.target and (not order.hex or order.kind == Operation.VIP_LOCATION):
                raise Refusal("target", f"{caption(order.kind)} needs the name of its target", "FC-118")
        case Operation.TURN_AGENT | Operation.DISSEMINATE_FOREIGN_DISINFORMATION:
            draft.other_faction(order, "FC-119")
        case Operation.INDUSTRIAL_ESPIONAGE:
            _check_neighbour(draft, order)
        case Operation.DISSEMINATE_DOMESTIC_DISINFORMATION:
            order.target = draft.own_unit(order.target) or order.target
        case Operation.COUNTERINTELLIGENCE_OPERATIONS:
            order.target = order.hex = ""
    _once(draft, order)


def _check_neighbour(draft: Draft, order: Order) -> None:
    rival, grid = draft.other_faction(order, "FC-56"), draft.world.grid
    theirs = [name for name in draft.world.hexes if draft.map(name).owner == rival]
    if not any(near in draft.territory for name in theirs for near in grid.within(name, NEIGHBOURHOOD)):
        raise Refusal("target", f"{rival} is no neighbour: it has no hex within {NEIGHBOURHOOD} of yours", "FC-56")


def _explore(draft: Draft, order: Order) -> None:
    order.cost, order.rule = draft.costs.exploration, "FC-126"
    settle_hex(draft, order)
    if order.unit:
        march(draft, order, order.hex)
    if not order.hex:
        raise Refusal("target", "name the hex", "FC-126")
    _once(draft, order)


def _mission(draft: Draft, order: Order) -> None:
    if order.kind not in (*_AT_A_VIP, Operation.ATTACK_ENEMY_SF_TEAM):
        settle_hex(draft, order)
    _assign_team(draft, order)
    if order.kind == Operation.SABOTAGE_HEX_ELEMENT and (named := order.item or order.target):
        order.item, order.target = one_of("item", "hex element", named, Element, "FC-70"), ""
        if order.item not in draft.map(order.hex).facilities:
            raise Refusal("item", f"the map shows no {order.item} at {order.hex}", "FC-70")
    elif order.kind == Operation.PROTECT_VIP:
        friends = (name for name, vip in draft.world.vips.items() if vip.faction == draft.name)
        order.target = one_of("target", "VIP", order.target, friends, "FC-66")
    elif order.kind in _AT_A_VIP and not order.target:
        raise Refusal("target", "name the VIP", "FC-75")
    elif order.target and order.kind not in (*_AT_A_VIP, Operation.ATTACK_ENEMY_SF_TEAM):
        if not spelt(order.target, draft.world.factions):
            raise Refusal("target", f'"{order.target}" is not a hex; write its column and row, as 0203', "FC-R101")
        order.against, order.target = draft.other_faction(order, "FC-120"), ""
    has_token = draft.units[order.unit].tokens.get(Token.CHEMICAL)
    if "chemical" in order.options and not (has_token and order.kind in _HELPED_BY_CHEMICALS):
        raise Refusal("options", "a team's own chemical token helps only against a team or a VIP", "FC-50")
    price(order)
    order.rule = "FC-120"
    _once(draft, order)


def _assign_team(draft: Draft, order: Order) -> None:
    """A team must be there, or get there (FC-120)."""
    if not order.unit:
        busy = {other.unit for other in draft.orders if other.kind != Command.MOVE}
        idle = (name for name, unit in draft.units.items() if unit.is_team and not unit.rebuilding and name not in busy)
        order.unit = next(
            (name for name in idle if draft.destinations.get(name, draft.units[name].hex) == order.hex), ""
        )
    if not order.unit or not draft.units[order.unit].is_team:
        raise Refusal("unit", f"{caption(order.kind)} needs a Special Forces team in the target hex", "FC-120")
    if draft.units[order.unit].rebuilding:
        raise Refusal("unit", f"{order.unit} is still rebuilding", "FC-120")
    draft.claim(order, "mission", order.unit, cause="a team has one mission a turn", rule="FC-120", column="unit")
    if order.unit not in draft.destinations:
        return _march_to_target(draft, order)
    if order.path or order.hex not in ("", draft.destinations[order.unit]):
        raise Refusal("target", f"another row moves {order.unit} to {draft.destinations[order.unit]}", "FC-120")
    order.hex = draft.destinations[order.unit]
    return None


def _march_to_target(draft: Draft, order: Order) -> None:
    here = draft.units[order.unit].hex
    if not order.path and order.hex and draft.world.grid.distance(here, order.hex) > 1:
        raise Refusal("path", f"{order.unit} must be at {order.hex}, and is at {here}; give its path", "FC-120")
    march(draft, order, order.hex)


CHECKS: Mapping[Kind, Callable[[Draft, Order], None]] = {
    **dict.fromkeys(SPYING, _spy),
    **dict.fromkeys(MISSIONS, _mission),
    Command.EXPLORATION: _explore,
}


def searches_for_hunters(draft: Draft) -> list[Order]:
    """Hunters need a Formation Location of their quarry. If the sheet has none, the first of them pays (FC-109)."""
    sought = {squashed(order.target) for order in draft.orders if order.kind == Operation.FORMATION_LOCATION}
    searches = []
    for hunt in (order for order in draft.orders if order.kind == Command.HUNTING):
        if squashed(hunt.target) not in sought:
            sought.add(squashed(hunt.target))
            search = Order(draft.name, hunt.row, Operation.FORMATION_LOCATION, target=hunt.target, bonus=hunt.bonus)
            search.rule, search.remarks = "FC-109", ["for the hunt"]
            price(search)
            searches.append(search)
    return searches

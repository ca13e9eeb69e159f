"""Intelligence (FC-118, FC-119) and Special Forces (FC-120). A name that they target is taken on trust."""

from collections.abc import Iterator, Mapping

from fracas.fan_council_campaign.orders.checks.marches import march
from fracas.fan_council_campaign.orders.draft import Checks, Draft, Refusal, one_of
from fracas.fan_council_campaign.orders.order import MISSIONS, SPYING, Command, Kind, Operation, Order
from fracas.fan_council_campaign.world.knowledge import known_as, sightings
from fracas.fan_council_campaign.world.names import bare, same_target
from fracas.fan_council_campaign.world.terms import Facility, Fate
from fracas.names import meant
from fracas.rulesets.fan_council.rules.missions import cost_of
from fracas.rulesets.fan_council.rules.terms import Element, Token, caption

#: How near another faction's worlds must be for it to be a neighbour (FC-R115).
NEIGHBOURHOOD = 4

_STRIKES_AT: Mapping[Kind, str] = {
    Operation.DISRUPT_COMMUNICATIONS_STRATEGIC: Facility.HPG,
    Operation.DISRUPT_RESEARCH: Facility.PF,
}


def _once(draft: Draft, order: Order) -> None:
    """However the target is spelt. Assassination and Kidnapping are one operation."""
    kind = Operation.ASSASSINATION if order.kind == Operation.KIDNAPPING else order.kind
    cause = f"a faction may try {caption(order.kind)} on one target once a turn"
    tried = draft.targets.setdefault((kind, bare(order.target) or order.hex, order.item * (kind in MISSIONS)), [])
    if earlier := next((other for other in tried if same_target(other.target, order.target)), None):
        raise Refusal("order", f"{cause}, and row {earlier.row} has done so", "FC-118")
    tried.append(order)


def _spy(draft: Draft, order: Order) -> None:
    order.cost, order.rule = cost_of(Operation(order.kind), order.bonus), "FC-118"
    if "previous" in order.options and draft.world.turn == 1:
        raise Refusal("options", "there is no turn before this one", "FC-118")
    match order.kind:
        case Operation.PLANETARY_GARRISON_POSTING if not order.hex:
            raise Refusal("target", "name the hex", "FC-55")
        case Operation.OPERATIONAL_ORDERS | Operation.FORMATION_LOCATION:
            _check_quarry(draft, order)
        case Operation.VIP_LOCATION:
            _check_others_vip(draft, order)
        case Operation.TURN_AGENT | Operation.DISSEMINATE_FOREIGN_DISINFORMATION:
            draft.other_faction(order, "FC-119")
        case Operation.INDUSTRIAL_ESPIONAGE:
            _check_theft(draft, order)
        case Operation.DISSEMINATE_DOMESTIC_DISINFORMATION:
            _check_disguise(draft, order)
    _once(draft, order)


def _check_quarry(draft: Draft, order: Order) -> None:
    if not order.target and not order.hex:
        raise Refusal("target", f"{caption(order.kind)} needs a unit's name, or a hex", "FC-118")
    if order.target:
        draft.discard(order, "hex", "a unit is found by its name alone; give either that or a hex", "FC-118")
    if draft.own_unit(order.target) and not known_as(order.target, sightings(draft.world, draft.name)):
        cause = "that is your own unit; for another's of that name, add its faction in brackets"
        raise Refusal("target", cause, "FC-118")


def _check_others_vip(draft: Draft, order: Order) -> None:
    if not order.target:
        raise Refusal("target", "name the VIP", "FC-118")
    at_hand = (name for name, vip in draft.world.vips.items() if draft.name in (vip.faction, vip.held_by))
    if name := meant(order.target, at_hand):
        raise Refusal("target", f"{name} is your own VIP, or your captive", "FC-118")


def _check_disguise(draft: Draft, order: Order) -> None:
    if order.target or order.hex:
        draft.discard(order, "unit", "the target says what is concealed", "FC-119")
    order.target, order.unit = order.target or order.unit, ""
    if order.target or not order.hex:
        draft.discard(order, "hex", "it conceals one thing: a unit's nationality, or a hex's changes", "FC-119")
        order.target = one_of("target", "unit", draft.own_unit(order.target) or order.target, draft.units, "FC-119")


def check_delays(draft: Draft) -> Iterator[tuple[Order, Refusal]]:
    """News can be held back only from a hex that the faction holds, or may take this turn (FC-122)."""
    sought = {order.hex for order in draft.orders if order.kind in (Operation.INVASION, Operation.TRIAL)}
    sought |= {invasion.hex for invasion in draft.world.invasions if invasion.attacker == draft.name}
    for order in draft.orders:
        delays = order.kind == Operation.DISSEMINATE_DOMESTIC_DISINFORMATION and order.hex
        if delays and order.hex not in draft.territory and order.hex not in sought:
            yield order, Refusal("target", f"{order.hex} is not yours, and no row sets out to take it", "FC-122")


def _check_theft(draft: Draft, order: Order) -> None:
    if not order.item:
        draft.discard(order, "small", "name the small design under item", "FC-56")
    elif meant(order.item, draft.faction.technologies):
        raise Refusal("item", "you have that technology", "FC-56")
    rival, grid = draft.other_faction(order, "FC-56"), draft.world.grid
    theirs = [name for name in draft.world.hexes if draft.map(name).owner == rival]
    if not any(near in draft.territory for name in theirs for near in grid.within(name, NEIGHBOURHOOD)):
        raise Refusal("target", f"{rival} is no neighbour: it has no hex within {NEIGHBOURHOOD} of yours", "FC-56")


def _explore(draft: Draft, order: Order) -> None:
    order.cost, order.rule = draft.costs.exploration, "FC-126"
    if order.unit:
        march(draft, order, order.hex)
    else:
        draft.discard(order, "path", "name the unit that is to move there", "FC-126")
    if not order.path:
        draft.discard(order, "unit", "an Exploration needs no unit; name one only to move it there", "FC-126")
    if not order.hex:
        raise Refusal("target", "name the hex", "FC-126")
    _once(draft, order)


def _mission(draft: Draft, order: Order) -> None:
    _assign_team(draft, order)
    place = draft.map(order.hex)
    if order.kind == Operation.SABOTAGE_HEX_ELEMENT and order.item:
        order.item = one_of("item", "hex element", order.item, Element, "FC-70")
    needed = _STRIKES_AT.get(order.kind, order.item)
    # A hex that the map shows as empty may yet hold a hidden world.
    if needed and needed not in place.facilities and (order.item or place.world):
        raise Refusal("item" if order.item else "target", f"the map shows no {needed} at {order.hex}", "FC-70")
    if order.kind == Operation.PROTECT_HEX_ELEMENT and place.world and not place.facilities:
        raise Refusal("target", f"the map shows nothing to protect at {order.hex}", "FC-66")
    if order.kind == Operation.PROTECT_VIP:
        _check_ward(draft, order)
    elif order.kind in (Operation.ASSASSINATION, Operation.KIDNAPPING):
        _check_others_vip(draft, order)
    if "chemical" in order.options and not draft.units[order.unit].tokens.get(Token.CHEMICAL):
        raise Refusal("options", f"{order.unit} carries no chemical token", "FC-50")
    order.cost, order.rule = cost_of(Operation(order.kind), order.bonus), "FC-120"
    _once(draft, order)


def _check_ward(draft: Draft, order: Order) -> None:
    vips = {name: vip for name, vip in draft.world.vips.items() if (vip.faction, vip.fate) == (draft.name, Fate.FREE)}
    order.target = one_of("target", "VIP", order.target, vips, "FC-66")
    escort = vips[order.target].unit or ""
    start = draft.units[escort].hex if escort in draft.units else vips[order.target].hex
    if order.hex not in (start, end := draft.destinations.get(escort, start)):
        raise Refusal("path", f"{order.target} will be at {end}, and {order.unit} at {order.hex}", "FC-66")


def _assign_team(draft: Draft, order: Order) -> None:
    """A team must be there, or get there (FC-120)."""
    if not order.unit:
        busy = {other.unit for other in draft.orders if other.kind != Command.MOVE}
        idle = (name for name, unit in draft.units.items() if unit.is_team and not unit.rebuilding and name not in busy)
        there = (name for name in idle if draft.destinations.get(name, draft.units[name].hex) == order.hex)
        order.unit = next(there, "")
    if not order.unit or not draft.units[order.unit].is_team:
        raise Refusal("unit", f"{caption(order.kind)} needs a Special Forces team in the target hex", "FC-120")
    if draft.units[order.unit].rebuilding:
        raise Refusal("unit", f"{order.unit} is still rebuilding", "FC-120")
    draft.claim(order, "mission", order.unit, cause="a team has one mission a turn", rule="FC-120", column="unit")
    if end := draft.destinations.get(order.unit):
        if order.path or order.hex not in ("", end):
            raise Refusal("target", f"another row moves {order.unit} to {end}", "FC-120")
        order.hex = end
        return
    here = draft.units[order.unit].hex
    if not order.path and order.hex and draft.world.grid.distance(here, order.hex) > 1:
        raise Refusal("path", f"{order.unit} must be at {order.hex}, and is at {here}; give its path", "FC-120")
    march(draft, order, order.hex)


CHECKS: Checks = {
    **dict.fromkeys(SPYING, _spy),
    **dict.fromkeys(MISSIONS, _mission),
    Command.EXPLORATION: _explore,
}


def searches_for_hunters(draft: Draft) -> list[Order]:
    """Hunters need a Formation Location of their quarry. If the sheet has none, the first of them pays (FC-109)."""
    given = [order for order in draft.orders if order.kind == Operation.FORMATION_LOCATION and order.target]
    searches: list[Order] = []
    for hunt in (order for order in draft.orders if order.kind == Command.HUNTING):
        search = next((other for other in (*given, *searches) if same_target(other.target, hunt.target)), None)
        if search is None:
            search = Order(draft.name, hunt.row, Operation.FORMATION_LOCATION, target=hunt.target, bonus=hunt.bonus)
            search.rule, search.remarks = "FC-109", ["for the hunt"]
            search.cost = cost_of(Operation.FORMATION_LOCATION, hunt.bonus)
            searches.append(search)
        elif hunt.bonus != search.bonus:
            draft.discard(hunt, "bonus", f"there is one search for the quarry, and row {search.row} buys it", "FC-109")
    return searches

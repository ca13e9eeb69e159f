"""Building, training and salvage (FC-102, FC-104, FC-115, FC-117, FC-120, FC-R113)."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import partial

from fracas.campaign.orders import Command, Kind, Order, caption
from fracas.campaign.pieces import MAX_ELEMENTS, Hex
from fracas.campaign.prices import (
    HPG_PRICES,
    IC_PRICE,
    LEAST_TEAM_LIMIT,
    SUCCESSES_TO_TRAIN,
    TEAM_BASE_FP,
    TEAM_PRICES,
    TOKEN_PRICES,
)
from fracas.campaign.terms import Facility, Rank
from fracas.campaign.values import ZERO, shown, to_hundredths
from fracas.campaign.vetting.desk import Desk, Refusal, one_of, spelt
from fracas.campaign.vetting.marches import settle_hex
from fracas.campaign.world import signed
from fracas.files.text import squashed
from fracas.rulesets.fan_council.scenario import MAX_MARINES, MAX_TOKENS
from fracas.rulesets.fan_council.terms import SHIPS, Quality, Token, UnitType

_FORCES = (UnitType.GROUND, UnitType.MILITIA, UnitType.AERO, UnitType.MARINES, *SHIPS)
_ITEMS = (*_FORCES, UnitType.SPECIAL_FORCES, *TOKEN_PRICES, *(item for item in Facility if item != Facility.HWZ))
_ALSO_CALLED = {"team": "special-forces", "sfteam": "special-forces", "classahpg": "hpg", "classbhpg": "hpg"}


def _build(desk: Desk, order: Order) -> None:
    settle_hex(desk, order)
    unit = desk.units.get(order.unit)
    named = (
        order.item or order.target or spelt(order.notes, _ITEMS) or (unit.type if unit else "ground" * bool(order.fp))
    )
    order.item = one_of("item", "item", _ALSO_CALLED.get(squashed(named), named), _ITEMS, "FC-R113")
    order.target, order.rule = "", "FC-R109"
    if unit and order.hex not in ("", unit.hex):
        raise Refusal("target", f"{order.unit} is at {unit.hex}", "FC-R113")
    order.hex = unit.hex if unit else order.hex
    if order.item in (Facility.HPG, Facility.IC):
        _build_hpg(desk, order)
    elif order.item in _FORCES:
        _build_force(desk, order)
    elif order.item in TOKEN_PRICES:
        _build_token(desk, order)
    elif order.item == UnitType.SPECIAL_FORCES:
        _build_team(desk, order)
    else:
        _build_element(desk, order)


def _as_provider(desk: Desk, order: Order, does: str) -> Hex:
    if not desk.faction.provider:
        raise Refusal("order", f"only a service provider {does} HPGs; order Request HPG, and offer it a fee", "FC-104")
    if not order.hex or not desk.map(order.hex).world:
        raise Refusal("target", "name the hex of a world", "FC-104")
    order.rule = "FC-104"
    return desk.map(order.hex)


def _build_hpg(desk: Desk, order: Order) -> None:
    place = _as_provider(desk, order, "builds")
    if place.world == Rank.MEMBER:
        raise Refusal("target", "no HPG is built on a member world", "FC-101")
    if order.item == Facility.HPG and Facility.HPG in place.facilities:
        raise Refusal("target", f"{order.hex} has its HPG", "FC-104")
    if order.item == Facility.IC:
        _check_contact(desk, order, place)
    desk.claim(order, order.item, order.hex, cause="one is built in a hex at a time", rule="FC-104")
    order.cost = (IC_PRICE if order.item == Facility.IC else HPG_PRICES[place.world or Rank.CONTROL]).rp
    order.remarks += ["if its owner's Request HPG offers that fee"] * bool(order.rp and place.owner != desk.name)


def _check_contact(desk: Desk, order: Order, place: Hex) -> None:
    if not (place.working(Facility.HPG) or place.working(Facility.IC)) or desk.world.is_interdicted(place.owner):
        raise Refusal("target", f"{order.hex} has no HPG service, so no element can be built there", "FC-102")


def _repair(desk: Desk, order: Order) -> None:
    settle_hex(desk, order)
    place = _as_provider(desk, order, "repairs")
    if not place.hpg_damaged and not any(outage.element in (Facility.HPG, Facility.IC) for outage in place.offline):
        raise Refusal("target", f"no HPG at {order.hex} is damaged or offline", "FC-104")
    desk.claim(order, order.kind, order.hex, cause="a hex is repaired once", rule="FC-104")
    order.cost = desk.costs.repair


def _request_hpg(desk: Desk, order: Order) -> None:
    settle_hex(desk, order)
    desk.own_hex(order, "FC-104")
    order.item = one_of("item", "item", order.item or order.target or "hpg", (Facility.HPG, Facility.IC), "FC-104")
    desk.claim(order, order.kind, order.item, order.hex, cause="one request is enough", rule="FC-104")
    order.target, order.cost, order.rule = "", order.rp or ZERO, "FC-104"
    order.remarks += ["the fee is paid only if the provider builds"] * bool(order.rp)


def _build_element(desk: Desk, order: Order) -> None:
    place = desk.own_hex(order, "FC-R113")
    _check_contact(desk, order, place)
    coming = sum(work.hex == order.hex for work in desk.world.works) + sum(o.hex == order.hex for o in desk.orders)
    if len(place.elements) + coming >= MAX_ELEMENTS:
        raise Refusal("target", f"{order.hex} has no room for more", "FC-R113")
    order.cost = getattr(desk.costs, order.item.replace("-", "_"))


def _capacity(desk: Desk, name: str) -> Fraction:
    place, industry = desk.territory[name], desk.world.options.industry
    factories = place.working(Facility.MF) + place.working(Facility.SY)
    return industry.world_fp * bool(place.world) + industry.factory_fp * factories


def _build_force(desk: Desk, order: Order) -> None:
    place, unit = desk.own_hex(order, "FC-R113"), desk.units.get(order.unit)
    if not order.fp:
        raise Refusal("fp", "say how many FP to build", "FC-R109")
    if unit and (unit.type != order.item or unit.restore_to is not None):
        raise Refusal("item", f"{order.unit} can take only its own kind of FP, and a wreck only by Salvage", "FC-R113")
    if order.item in SHIPS and not place.working(Facility.SY):
        raise Refusal("target", f"a ship is built at a working SY, and {order.hex} has none", "FC-R113")
    if order.item == UnitType.MARINES and order.fp + (unit.fp if unit else 0) > MAX_MARINES:
        raise Refusal("fp", f"a unit has {MAX_MARINES} FP of marines at most", "FC-40")
    # Worlds with HPGs pool their output. One without builds only what it can itself (FC-102).
    connected = desk.world.is_connected(order.hex)
    pool = "network" if connected else order.hex
    worlds = filter(desk.world.is_connected, desk.territory) if connected else [order.hex]
    capacity, total = sum(map(partial(_capacity, desk), worlds), ZERO), desk.fp_built.get(pool, ZERO) + order.fp
    if total > capacity:
        who = "your worlds with HPGs" if connected else f"{order.hex}, with no HPG service,"
        cause = f"{who} can build {shown(capacity)} FP a turn, not {shown(total)}"
        raise Refusal("fp", cause, "FC-R113" if connected else "FC-102")
    desk.fp_built[pool] = total
    desk.pay_for_fp(order, order.fp, desk.costs.fp)
    order.cost = to_hundredths(order.cost)
    if not unit:
        _christen(desk, order, f"{order.item.capitalize()} {desk.world.turn}-{order.row}")


def _christen(desk: Desk, order: Order, usual: str) -> None:
    order.name = signed(order.name or usual, desk.name)
    if order.name in desk.units:
        raise Refusal("name", "you have a unit of that name", "FC-R112")
    desk.claim(order, "name", order.name, cause="a name is given once", rule="FC-R112", column="name")


def _build_token(desk: Desk, order: Order) -> None:
    """It goes to the unit named, or else to a new stockpile."""
    order.cost, facility = TOKEN_PRICES[Token(order.item)]
    order.hex, order.rule = desk.book(order.hex, facility, "FC-115"), "FC-115"


def _build_team(desk: Desk, order: Order) -> None:
    desk.own_hex(order, "FC-120")
    quality = one_of("options", "quality", order.options.get("quality", "elite"), TEAM_PRICES, "FC-120")
    order.options["quality"], order.cost, order.rule = quality, TEAM_PRICES[Quality(quality)].rp, "FC-120"
    teams = (
        sum(unit.is_team for unit in desk.units.values())
        + sum(bool(work.team) and work.faction == desk.name for work in desk.world.works)
        + sum(other.kind == order.kind and other.item == order.item for other in desk.orders)
    )
    limit = max(LEAST_TEAM_LIMIT, sum(place.elements.count(Facility.PF) for place in desk.territory.values()))
    if teams >= limit:
        raise Refusal("item", f"you may have {limit} teams, and have {teams} built or building", "FC-120")
    _christen(desk, order, f"Team {desk.world.turn}-{order.row}")


def _train(desk: Desk, order: Order) -> None:
    """It costs the FP that it adds. A team is priced as if it had 12 (FC-120)."""
    unit = desk.unit_of(order, "FC-R113")
    order.hex, order.rule = unit.hex, "FC-120" if unit.is_team else "FC-R113"
    better = unit.quality.shifted(1)
    if not unit.fp or unit.prize or unit.restore_to is not None or unit.rebuilding:
        raise Refusal("unit", f"{order.unit} is in no state to train", order.rule)
    if better == unit.quality or (not unit.is_team and better in SUCCESSES_TO_TRAIN):
        raise Refusal("unit", f"{order.unit} cannot be trained beyond {unit.quality}", order.rule)
    if unit.is_team and unit.successes < (needed := SUCCESSES_TO_TRAIN.get(better, 0)):
        raise Refusal("unit", f"a team needs {needed} successes to become {better}, and has {unit.successes}", "FC-120")
    if order.path or not desk.world.are_friends(desk.name, desk.map(unit.hex).owner):
        raise Refusal("unit", "a unit trains where it stands, in a friendly hex", order.rule)
    world = desk.world
    fp = world.regraded(Fraction(TEAM_BASE_FP), Quality.REGULAR, unit.quality) if unit.is_team else unit.fp
    order.cost = to_hundredths((world.regraded(fp, unit.quality, better) - fp) * desk.costs.training)
    order.cost = max(ZERO, order.cost)
    order.remarks.append(f"to {better}")


def _salvage(desk: Desk, order: Order) -> None:
    order.unit, order.target = order.unit or desk.own_unit(order.target) or "", ""
    wreck = desk.unit_of(order, "FC-117")
    if wreck.restore_to is None:
        raise Refusal("unit", f"{order.unit} is not a wreck", "FC-117")
    order.hex, order.rule, place = wreck.hex, "FC-117", desk.map(wreck.hex)
    yardship = any(unit.yardship and unit.hex == wreck.hex and not unit.is_hulk for unit in desk.units.values())
    at_home = place.owner == desk.name and place.working(Facility.SY)
    as_guest = desk.name in place.guests
    if not desk.world.are_friends(desk.name, place.owner) or not (yardship or at_home or as_guest):
        cause = "salvage needs your own hex with a shipyard, or a friendly hex with your yardship or guest shipyard"
        raise Refusal("unit", cause, "FC-117")
    missing = wreck.restore_to - wreck.fp
    order.fp = order.fp or order.rp or missing
    if order.fp > missing or (order.fp * 4).denominator != 1 or order.path:
        raise Refusal(
            "fp", f"{order.unit} lacks {shown(missing)} FP, and is restored in quarters where it lies", "FC-117"
        )
    order.rp = None
    desk.pay_for_fp(order, order.fp, Fraction(1))


def _transfer_token(desk: Desk, order: Order) -> None:
    """To another unit in the hex or, with no target, to a new stockpile (FC-115)."""
    giver = desk.unit_of(order, "FC-115")
    order.item = one_of("item", "token", order.item, giver.tokens, "FC-115")
    given = sum((o.kind, o.unit, o.item) == (order.kind, order.unit, order.item) for o in desk.orders)
    if given >= giver.tokens[Token(order.item)]:
        raise Refusal("item", f"{order.unit} has no more of them", "FC-115")
    if order.target:
        beside = (name for name, unit in desk.units.items() if unit.hex == giver.hex and name != order.unit)
        order.target = one_of(
            "target", "unit in that hex", desk.own_unit(order.target) or order.target, beside, "FC-115"
        )
        if sum(desk.units[order.target].tokens.values()) >= MAX_TOKENS // 2:
            raise Refusal("target", f"{order.target} can carry no more", "FC-115")
    order.hex = giver.hex


def _research(desk: Desk, order: Order) -> None:
    settle_hex(desk, order)
    named = order.item or order.name or order.target
    if not named:
        raise Refusal("item", f"{caption(order.kind)} needs the name of a project", "FC-R113")
    rows = [other for other in desk.orders if other.kind == order.kind]
    order.item = spelt(named, {*desk.faction.research, *(other.item for other in rows)}) or named
    order.name = order.target = ""
    if spelt(named, desk.faction.technologies):
        raise Refusal("item", "you have that technology", "FC-R113")
    order.hex = order.facility = desk.book(order.hex, Facility.PF, "FC-R113")
    partners = [other.hex for other in rows if other.item == order.item]
    if partners and not all(map(desk.world.is_connected, (*partners, order.hex))):
        raise Refusal("target", "a PF with no HPG service cannot share a project with another", "FC-102")
    order.cost, order.rule = desk.costs.research, "FC-R113"


CHECKS: Mapping[Kind, Callable[[Desk, Order], None]] = {
    Command.BUILD: _build,
    Command.REPAIR: _repair,
    Command.REQUEST_HPG: _request_hpg,
    Command.TRAIN: _train,
    Command.SALVAGE: _salvage,
    Command.TRANSFER_TOKEN: _transfer_token,
    Command.RESEARCH: _research,
}

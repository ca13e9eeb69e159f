"""Building, training and salvage (FC-102, FC-104, FC-115, FC-117, FC-120, FC-R113)."""

from collections.abc import Sequence
from fractions import Fraction

from fracas.fan_council_campaign.orders.draft import Checks, Draft, Refusal, one_of, refuse_if_barred
from fracas.fan_council_campaign.orders.forms import BUILD_FIELDS, FIELDS
from fracas.fan_council_campaign.orders.order import Command, Order
from fracas.fan_council_campaign.orders.prices import (
    LEAST_TEAM_LIMIT,
    SUCCESSES_TO_TRAIN,
    TEAM_BASE_FP,
    TEAM_PRICES,
    TOKEN_PRICES,
    hpg_price,
)
from fracas.fan_council_campaign.world.names import serial, signed
from fracas.fan_council_campaign.world.pieces import MAX_ELEMENTS, Hex
from fracas.fan_council_campaign.world.routes import Barrier, Routes
from fracas.fan_council_campaign.world.terms import HPGS, Facility, Rank
from fracas.fan_council_campaign.world.values import ZERO, shown, to_hundredths
from fracas.files.text import squashed
from fracas.names import meant
from fracas.rulesets.fan_council.rules.terms import SHIPS, Quality, Token, UnitType, caption
from fracas.rulesets.fan_council.scenario.fields import MAX_MARINES, MAX_TOKENS

_FORCES = (UnitType.GROUND, UnitType.MILITIA, UnitType.AERO, UnitType.MARINES, *SHIPS)
_ITEMS = (*_FORCES, UnitType.SPECIAL_FORCES, *TOKEN_PRICES, *(item for item in Facility if item != Facility.HWZ))
_ALSO_CALLED = {"team": "special-forces", "sfteam": "special-forces", "classahpg": "hpg", "classbhpg": "hpg"}


def _build(draft: Draft, order: Order) -> None:
    unit = draft.units.get(order.unit)
    named = order.item or meant(order.notes, _ITEMS) or (unit.type if unit else "ground" * bool(order.fp))
    order.item = one_of("item", "item", _ALSO_CALLED.get(squashed(named), named), _ITEMS, "FC-R113")
    order.rule = "FC-R109"
    if unit and order.hex not in ("", unit.hex):
        raise Refusal("target", f"{order.unit} is at {unit.hex}", "FC-R113")
    order.hex = unit.hex if unit else order.hex
    for field in ("unit", "name", "fp", "rp", "quality"):
        if field not in BUILD_FIELDS[order.item]:
            hint = "; forces are built regular, and then trained" * (field == "quality" and order.item in _FORCES)
            draft.discard(order, field, f"building {order.item} takes no {FIELDS.get(field, field)}{hint}")
    if order.item in HPGS:
        _build_hpg(draft, order)
    elif order.item in _FORCES:
        _build_force(draft, order)
    elif order.item in TOKEN_PRICES:
        _build_token(draft, order)
    elif order.item == UnitType.SPECIAL_FORCES:
        _build_team(draft, order)
    else:
        _build_element(draft, order)


def _as_provider(draft: Draft, order: Order, does: str) -> Hex:
    if not draft.faction.provider:
        raise Refusal("order", f"only a service provider {does} HPGs; order Request HPG, and offer it a fee", "FC-104")
    if not order.hex or not draft.map(order.hex).world:
        raise Refusal("target", "name the hex of a world", "FC-104")
    refuse_if_barred(draft.routes.blockade_on(draft.name, [order.hex]), "no parts get in")
    order.rule = "FC-104"
    return draft.map(order.hex)


def _check_hpg_site(order: Order, place: Hex) -> None:
    if place.world in (None, Rank.MEMBER):
        raise Refusal("target", "an HPG is built only on a control world or a capital", "FC-101")
    if order.item == Facility.HPG and place.has_hpg:
        raise Refusal("target", f"{order.hex} has its HPG", "FC-104")


def _build_hpg(draft: Draft, order: Order) -> None:
    place = _as_provider(draft, order, "builds")
    _check_hpg_site(order, place)
    if order.item == Facility.IC:
        refuse_if_barred(draft.routes.for_signal(order.hex), "no element can be built there")
    if place.owner in (None, draft.name):
        draft.discard(order, "rp", f"no other faction holds {order.hex}, to pay a fee", "FC-104")
    draft.claim(order, order.item, order.hex, cause="one is built in a hex at a time", rule="FC-104")
    order.cost = hpg_price(order.item, place.world).rp
    order.remarks += ["if its owner's Request HPG offers that fee"] * bool(order.rp)


def _repair(draft: Draft, order: Order) -> None:
    place = _as_provider(draft, order, "repairs")
    if not place.hpg_damaged and not any(outage.element in HPGS for outage in place.offline):
        raise Refusal("target", f"no HPG at {order.hex} is damaged or offline", "FC-104")
    draft.claim(order, order.kind, order.hex, cause="a hex is repaired once", rule="FC-104")
    order.cost = draft.costs.repair


def _request_hpg(draft: Draft, order: Order) -> None:
    place = draft.own_hex(order, "FC-104")
    order.item = one_of("item", "item", order.item or "hpg", HPGS, "FC-104")
    _check_hpg_site(order, place)
    draft.claim(order, order.kind, order.item, order.hex, cause="one request is enough", rule="FC-104")
    order.cost, order.rule = order.rp or ZERO, "FC-104"
    order.remarks += ["the fee is paid only if the provider builds"] * bool(order.rp)


def _build_element(draft: Draft, order: Order) -> None:
    place = draft.own_hex(order, "FC-R113")
    refuse_if_barred(draft.routes.isolation(draft.name, order.hex), "no element can be built there")
    coming = sum((work.hex, work.faction) == (order.hex, draft.name) for work in draft.world.works)
    coming += sum((other.kind, other.hex) == (order.kind, order.hex) for other in draft.orders)
    if len(place.elements) + coming >= MAX_ELEMENTS:
        raise Refusal("target", f"{order.hex} has no room for more", "FC-R113")
    order.cost = getattr(draft.costs, order.item.replace("-", "_"))


def _build_force(draft: Draft, order: Order) -> None:
    place, unit = draft.own_hex(order, "FC-R113"), draft.units.get(order.unit)
    if not order.fp:
        raise Refusal("fp", "say how many FP to build", "FC-R109")
    if unit and (unit.type != order.item or unit.restore_to is not None):
        raise Refusal("item", f"{order.unit} can take only its own kind of FP, and a wreck only by Salvage", "FC-R113")
    if order.item in SHIPS and not place.working(Facility.SY):
        raise Refusal("target", f"a ship is built at a working SY, and {order.hex} has none", "FC-R113")
    if order.item == UnitType.MARINES and order.fp + (unit.fp if unit else 0) > MAX_MARINES:
        raise Refusal("fp", f"a unit has {MAX_MARINES} FP of marines at most", "FC-40")
    if order.fp > (left := draft.production.left_for(order.hex)):
        more = f"can build {shown(left)} more FP this turn, not {shown(order.fp)}"
        refuse_if_barred(draft.routes.isolation(draft.name, order.hex), f"by itself it {more}", "fp")
        raise Refusal("fp", f"your worlds together {more}", "FC-R113")
    draft.production.use(order.hex, order.fp)
    draft.pay_for_fp(order, order.fp, draft.costs.fp)
    if unit:
        draft.discard(order, "name", f"the FP join {order.unit}, which keeps its name")
    else:
        _name_new_unit(draft, order, order.item.capitalize())


def _name_new_unit(draft: Draft, order: Order, kind: str) -> None:
    """A unit that is given no name gets a number, which says nothing of the rest of the sheet."""
    taken = {*draft.units, *(work.team for work in draft.world.works), *(other.name for other in draft.orders)}
    usual = (signed(name, draft.name) for name in serial(kind, f"{draft.name}/{draft.world.turn}/{order.fp}"))
    order.name = signed(order.name, draft.name) if order.name else next(name for name in usual if name not in taken)
    if order.name in draft.units or any(work.team == order.name for work in draft.world.works):
        raise Refusal("name", "you have a unit of that name", "FC-R112")
    draft.claim(order, "name", order.name, cause="a name is given once", rule="FC-R112", column="name")


def _build_token(draft: Draft, order: Order) -> None:
    """It goes to the unit named, or else to a new stockpile."""
    order.cost, facility = TOKEN_PRICES[Token(order.item)]
    order.hex, order.rule = draft.book(order.hex, facility, "FC-115"), "FC-115"


def _build_team(draft: Draft, order: Order) -> None:
    draft.own_hex(order, "FC-120")
    quality = one_of("options", "quality", order.options.get("quality", "elite"), TEAM_PRICES, "FC-120")
    order.options["quality"], order.cost, order.rule = quality, TEAM_PRICES[Quality(quality)].rp, "FC-120"
    teams = (
        sum(unit.is_team for unit in draft.units.values())
        + sum(bool(work.team) and work.faction == draft.name for work in draft.world.works)
        + sum(other.kind == order.kind and other.item == order.item for other in draft.orders)
    )
    limit = max(LEAST_TEAM_LIMIT, sum(place.elements.count(Facility.PF) for place in draft.territory.values()))
    if teams >= limit:
        raise Refusal("item", f"you may have {limit} teams, and have {teams} built or building", "FC-120")
    _name_new_unit(draft, order, "Team")


def _train(draft: Draft, order: Order) -> None:
    """It costs the FP that it adds. A team is priced as if it had 12 (FC-120)."""
    unit = draft.unit_of(order, "FC-R113")
    order.hex, order.rule = unit.hex, "FC-120" if unit.is_team else "FC-R113"
    better = unit.quality.shifted(1)
    if not unit.fp or unit.prize or unit.restore_to is not None or unit.rebuilding:
        raise Refusal("unit", f"{order.unit} is in no state to train", order.rule)
    if better == unit.quality or (not unit.is_team and better in SUCCESSES_TO_TRAIN):
        raise Refusal("unit", f"{order.unit} cannot be trained beyond {unit.quality}", order.rule)
    if unit.is_team and unit.successes < (needed := SUCCESSES_TO_TRAIN.get(better, 0)):
        raise Refusal("unit", f"a team needs {needed} successes to become {better}, and has {unit.successes}", "FC-120")
    if not draft.world.are_friends(draft.name, draft.map(unit.hex).owner):
        raise Refusal("unit", "a unit trains where it stands, in a friendly hex", order.rule)
    refuse_if_barred(draft.routes.blockade_on(draft.name, [unit.hex]), "no supplies get in to train with", "unit")
    world = draft.world
    fp = world.regraded(Fraction(TEAM_BASE_FP), Quality.REGULAR, unit.quality) if unit.is_team else unit.fp
    if unit.type == UnitType.MARINES and world.regraded(fp, unit.quality, better) > MAX_MARINES:
        raise Refusal("unit", f"a unit has {MAX_MARINES} FP of marines at most", "FC-40")
    order.cost = max(ZERO, to_hundredths((world.regraded(fp, unit.quality, better) - fp) * draft.costs.training))
    order.remarks.append(f"to {better}")


def _salvage(draft: Draft, order: Order) -> None:
    if (named := draft.own_unit(order.target)) and order.unit in ("", named):
        order.unit, order.target = named, ""
        draft.claim_unit(order)
    draft.discard(order, "target", "name the wreck under unit; it is restored where it lies", "FC-117")
    wreck = draft.unit_of(order, "FC-117")
    if wreck.restore_to is None:
        raise Refusal("unit", f"{order.unit} is not a wreck", "FC-117")
    order.hex, order.rule, place = wreck.hex, "FC-117", draft.map(wreck.hex)
    yardship = any(unit.yardship and unit.hex == wreck.hex and not unit.is_hulk for unit in draft.units.values())
    at_home = place.owner == draft.name and place.working(Facility.SY)
    as_guest = draft.name in place.guests
    if not draft.world.are_friends(draft.name, place.owner) or not (yardship or at_home or as_guest):
        cause = "salvage needs your own hex with a shipyard, or a friendly hex with your yardship or guest shipyard"
        raise Refusal("unit", cause, "FC-117")
    refuse_if_barred(draft.routes.blockade_on(draft.name, [wreck.hex]), "no parts get in", "unit")
    if order.fp and order.fp != order.rp:
        draft.discard(order, "rp", "each FP costs 1 RP, so give only one of the two", "FC-117")
    missing = wreck.restore_to - wreck.fp
    order.fp = order.fp or order.rp or missing
    if order.fp > missing or (order.fp * 4).denominator != 1:
        cause = f"{order.unit} lacks {shown(missing)} FP, and is restored in quarters where it lies"
        raise Refusal("fp", cause, "FC-117")
    order.rp = None
    draft.pay_for_fp(order, order.fp, Fraction(1))


def _transfer_token(draft: Draft, order: Order) -> None:
    """To another unit in the hex or, with no target, to a new stockpile (FC-115)."""
    giver = draft.unit_of(order, "FC-115")
    order.item = one_of("item", "token", order.item, giver.tokens, "FC-115")
    given = sum((o.kind, o.unit, o.item) == (order.kind, order.unit, order.item) for o in draft.orders)
    if given >= giver.tokens[Token(order.item)]:
        raise Refusal("item", f"{order.unit} has no more of them", "FC-115")
    if order.target and sum(draft.unit_beside(order, "FC-115").tokens.values()) >= MAX_TOKENS // 2:
        raise Refusal("target", f"{order.target} can carry no more", "FC-115")
    order.hex = giver.hex


def _research(draft: Draft, order: Order) -> None:
    if order.item:
        draft.discard(order, "name", "the item names the project")
    named = order.item or order.name
    if not named:
        raise Refusal("item", f"{caption(order.kind)} needs the name of a project", "FC-R113")
    rows = [other for other in draft.orders if other.kind == order.kind]
    order.item = meant(named, {*draft.faction.research, *(other.item for other in rows)}) or named
    order.name = ""
    if meant(named, draft.faction.technologies):
        raise Refusal("item", "you have that technology", "FC-R113")
    order.hex = order.facility = draft.book(order.hex, Facility.PF, "FC-R113")
    partners = [other.hex for other in rows if other.item == order.item]
    barrier = barrier_to_research(draft.routes, order, partners)
    refuse_if_barred(barrier, "its PF cannot share a project with another")
    order.cost, order.rule = draft.costs.research, "FC-R113"


CHECKS: Checks = {
    Command.BUILD: _build,
    Command.REPAIR: _repair,
    Command.REQUEST_HPG: _request_hpg,
    Command.TRAIN: _train,
    Command.SALVAGE: _salvage,
    Command.TRANSFER_TOKEN: _transfer_token,
    Command.RESEARCH: _research,
}


def barrier_to_research(routes: Routes, order: Order, partners: Sequence[str]) -> Barrier | None:
    """An isolated PF works with none of this turn's `partners`, and takes over no project from another PF."""
    begun_at = [name for name, place in routes.world.territory(order.faction).items() if place.project == order.item]
    if partners or (begun_at and order.facility not in begun_at):
        sites = (order.facility, *partners)
        return next(filter(None, (routes.isolation(order.faction, name) for name in sites)), None)
    return None

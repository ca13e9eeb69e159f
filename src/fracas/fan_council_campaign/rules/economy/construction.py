"""Building, training and repair (FC-104, FC-115, FC-120, FC-R113)."""

from fractions import Fraction
from typing import Any

from fracas.fan_council_campaign.orders.order import Command, Order
from fracas.fan_council_campaign.orders.prices import SUCCESSES_TO_TRAIN, TEAM_PRICES, TOKEN_PRICES, hpg_price
from fracas.fan_council_campaign.rules.turn import Turn
from fracas.fan_council_campaign.rules.war.forces import is_contested
from fracas.fan_council_campaign.world.names import unsigned
from fracas.fan_council_campaign.world.pieces import MAX_ELEMENTS, Unit, Work
from fracas.fan_council_campaign.world.routes import Production
from fracas.fan_council_campaign.world.terms import HPGS, Facility
from fracas.fan_council_campaign.world.values import ZERO, shown, to_hundredths
from fracas.rulesets.fan_council.rules.terms import SHIPS, Quality, Token, UnitType


def construct(t: Turn) -> None:
    """Each order was legal as the turn opened. A blockade or an outage may have come since."""
    # Training goes first, since it was priced on the FP that the unit had.
    for order in t.given(Command.TRAIN):
        if not t.is_barred(order, t.routes.blockade_on(order.faction, [t.world.units[order.unit].hex])):
            _train(t, order)
    _build(t)
    for order in t.given(Command.REQUEST_HPG):
        t.cancel(order, "FC-104", "the provider does not build on those terms", refund=True)
    for order in t.given(Command.REPAIR):
        if not t.is_barred(order, t.routes.blockade_on(order.faction, [order.hex])):
            _repair(t, order)
    for order in t.given(Command.SALVAGE):
        _restore(t, order)
    t.world.works = [work for work in t.world.works if _goes_on(t, work)]


def _build(t: Turn) -> None:
    output: dict[str, Production] = {}
    for order in t.given(Command.BUILD):
        if order.item in HPGS:
            _start_hpg(t, order)
        elif order.item in TOKEN_PRICES:
            if t.still_works(order, order.hex, TOKEN_PRICES[Token(order.item)][1]):
                deliver_token(t, order, order.hex, Token(order.item))
        elif not t.still_works(order, order.hex, Facility.SY if order.item in SHIPS else None):
            continue
        elif order.item == UnitType.SPECIAL_FORCES:
            quality = Quality(order.options["quality"])
            _begin(t, order, TEAM_PRICES[quality].turns, team=order.name, quality=quality)
        elif order.item in tuple(Facility):
            if not t.is_barred(order, t.routes.isolation(order.faction, order.hex)):
                _begin(t, order, t.world.options.industry.element_turns, element=Facility(order.item))
        else:
            if order.faction not in output:
                output[order.faction] = Production(t.routes, order.faction)
            _raise_force(t, order, output[order.faction])


def _repair(t: Turn, order: Order) -> None:
    place = t.world.charted(order.hex)
    place.hpg_damaged, place.offline = 0, [o for o in place.offline if o.element not in HPGS]
    t.inform((order.faction, place.owner), "FC-104", f"{order.faction} repairs the HPGs at {t.world.label(order.hex)}")


def _restore(t: Turn, order: Order) -> None:
    """FC-117."""
    wreck = t.world.units[order.unit]
    if (whole := wreck.restore_to) is None or not t.world.are_friends(order.faction, t.world.at(wreck.hex).owner):
        t.cancel(order, "FC-117", "it is no longer a wreck in a friendly hex", refund=True)
    elif is_contested(t, wreck.hex, order.faction):
        t.cancel(order, "FC-117", "the hex is contested", refund=True)
    elif not t.is_barred(order, t.routes.blockade_on(order.faction, [wreck.hex])):
        t.books.set_fp(order.unit, min(whole, wreck.fp + (order.fp or ZERO)), "FC-117", "restored")
        t.inform(order.faction, "FC-117", f"{order.unit} is restored to {shown(wreck.fp)} of {shown(whole)} FP")
        wreck.restore_to = None if wreck.fp == whole else whole


def _start_hpg(t: Turn, order: Order) -> None:
    """The provider pays the whole cost, and collects any fee that the owner has agreed to (FC-104)."""
    place, fee = t.world.at(order.hex), order.rp or ZERO
    silence = t.routes.for_signal(order.hex) if order.item == Facility.IC else None
    if t.is_barred(order, t.routes.blockade_on(order.faction, [order.hex]) or silence):
        return None
    wanted = order.hex, order.item, place.owner
    request = next((o for o in t.given(Command.REQUEST_HPG) if (o.hex, o.item, o.faction) == wanted), None)
    if fee and place.owner != order.faction and (request is None or request.cost < fee):
        return t.cancel(order, "FC-104", "the owner has not offered that fee", refund=True)
    if request:
        t.void.add(request)
        t.books.pay(order.faction, fee, "FC-104", f"Construction fee for {order.hex}")
        t.books.pay(request.faction, request.cost - fee, "FC-104", f"Row {request.row}: offered beyond the fee")
    _begin(t, order, hpg_price(order.item, place.world).turns, element=Facility(order.item))
    return None


def deliver_token(t: Turn, order: Order, where: str, token: Token) -> str:
    """To the unit named, if it is still there, or else to the hex's stockpile (FC-115)."""
    name = order.unit if order.unit in t.units_at(where) else t.books.stockpile(order.faction, where)
    t.books.add_tokens(name, token, 1, "FC-115", "made")
    t.inform(order.faction, "FC-115", f"{name} receives a {token} token")
    return name


def _begin(t: Turn, order: Order, turns: int, **what: Any) -> None:
    t.world.works.append(Work(faction=order.faction, hex=order.hex, turns=turns, **what))


def _raise_force(t: Turn, order: Order, production: Production) -> None:
    """Forces are ready at once."""
    ordered = order.fp or ZERO
    fp = min(ordered, production.left_for(order.hex))
    production.use(order.hex, fp)
    if fp < ordered:
        _refund_the_rest(t, order, fp)
    if not fp:
        return
    if order.unit in t.units_at(order.hex) and (unit := t.world.units[order.unit]).type == order.item:
        unit.hull = unit.ship_fp if unit.type in SHIPS else None
        t.books.set_fp(order.unit, unit.fp + fp, "FC-R109", "reinforced")
        t.inform(order.faction, "FC-R109", f"{order.unit} is built up to {shown(unit.fp)} FP")
    else:
        unit = Unit(faction=order.faction, hex=order.hex, fp=fp, type=UnitType(order.item))
        usual = f"{unsigned(order.unit, order.faction).removesuffix(' replacements')} replacements"
        name = t.books.enlist(order.name or usual, unit, "FC-R109", "built")
        t.inform(order.faction, "FC-R109", f"{name} is raised at {t.world.label(order.hex)}, with {shown(fp)} FP")


def _refund_the_rest(t: Turn, order: Order, built: Fraction) -> None:
    """Salvage pays for what is built, as far as it goes (FC-R111)."""
    rule, cause = t.routes.isolation(order.faction, order.hex) or ("FC-R130", "factories are lost or cut off")
    t.inform(order.faction, rule, f"Row {order.row}: {cause}, so only {shown(built)} FP can be built at {order.hex}")
    salvage = min(built, order.salvage)
    cost = to_hundredths((built - salvage) * t.world.options.costs.fp)
    t.refund(order, rule, order.cost - cost, order.salvage - salvage)


def _train(t: Turn, order: Order) -> None:
    unit = t.world.units[order.unit]
    better = unit.quality.shifted(1)
    if not t.world.are_friends(order.faction, t.world.at(unit.hex).owner) or unit.hex != order.hex:
        t.cancel(order, "FC-R113", "it has been driven from its training ground")
        return
    fp = t.world.team_fp(better) if unit.is_team else t.world.regraded(unit.fp, unit.quality, better)
    if unit.hull is not None:
        unit.hull = t.world.regraded(unit.hull, unit.quality, better)
    unit.quality, unit.successes = better, max(0, unit.successes - SUCCESSES_TO_TRAIN.get(better, 0))
    t.books.set_fp(order.unit, fp, order.rule, "trained")
    t.inform(order.faction, order.rule, f"{order.unit} is now {better}, with {shown(fp)} FP")


def _goes_on(t: Turn, work: Work) -> bool:
    """The turn that orders a work is its first."""
    place, label = t.world.charted(work.hex), t.world.label(work.hex)
    what = work.team or f"The {str(work.element).upper()}"
    if place.owner != work.faction and work.element not in HPGS:
        t.inform(work.faction, "FC-R113", f"{what} is lost unfinished, with {label}")
        return False
    if work.element and (barrier := t.routes.blockade_on(work.faction, [work.hex])):
        t.inform(work.faction, barrier.rule, f"{what} at {label} waits for parts: {barrier.cause}")
        return True
    work.turns -= 1
    if work.turns > 0:
        t.inform(work.faction, "FC-R113", f"{what} at {label} is under way; turns to go: {work.turns}")
        return True
    if work.team:
        fp = t.world.team_fp(work.quality)
        team = Unit(faction=work.faction, hex=work.hex, fp=fp, type=UnitType.SPECIAL_FORCES, quality=work.quality)
        t.books.enlist(work.team, team, "FC-120", "built")
    elif work.element == Facility.HPG:
        place.hpg_destroyed, place.interdicted_since = False, None
    elif work.element and len(place.elements) < MAX_ELEMENTS:
        place.elements.append(work.element)
    rule = "FC-120" if work.team else "FC-104" if work.element in HPGS else "FC-R113"
    t.inform(work.faction, rule, f"{what} at {label} is finished")
    return False

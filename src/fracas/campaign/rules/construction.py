"""Building, training and repair (FC-104, FC-115, FC-120, FC-R113)."""

from fracas.campaign.orders import Command, Order
from fracas.campaign.pieces import MAX_ELEMENTS, Unit, Work
from fracas.campaign.prices import HPG_PRICES, IC_PRICE, TEAM_PRICES, TOKEN_PRICES
from fracas.campaign.rules import wrecks
from fracas.campaign.rules.research import still_works
from fracas.campaign.terms import Facility, Rank
from fracas.campaign.turn import Turn
from fracas.campaign.values import ZERO, shown
from fracas.rulesets.fan_council.terms import SHIPS, Quality, Token, UnitType


def construct(t: Turn) -> None:
    for order in t.given(Command.BUILD):
        if order.item in (Facility.HPG, Facility.IC):
            _start_hpg(t, order)
        elif order.item in TOKEN_PRICES:
            _make_token(t, order)
        elif still_works(t, order, order.hex, Facility.SY if order.item in SHIPS else None):
            _start(t, order)
    for order in t.given(Command.REQUEST_HPG):
        t.cancel(order, "FC-104", "the provider does not build on those terms", refund=True)
    for order in t.given(Command.REPAIR):
        place = t.world.charted(order.hex)
        place.hpg_damaged, place.offline = 0, [o for o in place.offline if o.element not in (Facility.HPG, Facility.IC)]
        t.inform(
            (order.faction, place.owner), "FC-104", f"{order.faction} repairs the HPGs at {t.world.label(order.hex)}"
        )
    for order in t.given(Command.SALVAGE):
        wrecks.restore(t, order)
    for order in t.given(Command.TRAIN):
        _train(t, order)
    t.world.works = [work for work in t.world.works if _goes_on(t, work)]


def _start_hpg(t: Turn, order: Order) -> None:
    """The provider pays the whole cost, and collects any fee that the owner has agreed to (FC-104)."""
    place, fee = t.world.at(order.hex), order.rp or ZERO
    requests = (
        o for o in t.given(Command.REQUEST_HPG) if (o.hex, o.item, o.faction) == (order.hex, order.item, place.owner)
    )
    request = next(requests, None)
    if fee and place.owner != order.faction and (request is None or request.cost < fee):
        return t.cancel(order, "FC-104", "the owner has not offered that fee", refund=True)
    if request:
        t.void.add(request)
        t.books.pay(order.faction, fee, "FC-104", f"Construction fee for {order.hex}")
        t.books.pay(request.faction, request.cost - fee, "FC-104", f"Row {request.row}: offered beyond the fee")
    price = (
        IC_PRICE if order.item == Facility.IC else HPG_PRICES.get(place.world or Rank.CONTROL, HPG_PRICES[Rank.CONTROL])
    )
    t.world.works.append(Work(faction=order.faction, hex=order.hex, turns=price.turns, element=Facility(order.item)))
    return None


def deliver_token(t: Turn, order: Order, where: str, token: Token) -> str:
    """To the unit named, if it is still there, or else to the hex's stockpile (FC-115)."""
    name = order.unit if order.unit in t.units_at(where) else t.books.stockpile(order.faction, where)
    t.books.add_tokens(name, token, 1, "FC-115", "made")
    t.inform(order.faction, "FC-115", f"{name} receives a {token} token")
    return name


def _make_token(t: Turn, order: Order) -> None:
    if still_works(t, order, order.hex, TOKEN_PRICES[Token(order.item)][1]):
        deliver_token(t, order, order.hex, Token(order.item))


def _start(t: Turn, order: Order) -> None:
    """Forces are ready at once. Elements and teams take their turns."""
    if order.item == UnitType.SPECIAL_FORCES:
        quality = Quality(order.options["quality"])
        work = Work(
            faction=order.faction, hex=order.hex, turns=TEAM_PRICES[quality].turns, team=order.name, quality=quality
        )
        t.world.works.append(work)
    elif order.item in tuple(Facility):
        turns = t.world.options.industry.element_turns
        t.world.works.append(Work(faction=order.faction, hex=order.hex, turns=turns, element=Facility(order.item)))
    elif order.unit in t.units_at(order.hex) and (unit := t.world.units[order.unit]).type == order.item:
        unit.hull = unit.ship_fp if unit.type in SHIPS else None
        t.books.set_fp(order.unit, unit.fp + (order.fp or ZERO), "FC-R109", "reinforced")
        t.inform(order.faction, "FC-R109", f"{order.unit} is built up to {shown(unit.fp)} FP")
    else:
        unit = Unit(faction=order.faction, hex=order.hex, fp=order.fp or ZERO, type=UnitType(order.item))
        name = t.books.enlist(order.name or f"{order.unit} replacements", unit, "FC-R109", "built")
        t.inform(order.faction, "FC-R109", f"{name} is raised at {t.world.label(order.hex)}, with {shown(unit.fp)} FP")


def _train(t: Turn, order: Order) -> None:
    unit = t.world.units[order.unit]
    better = unit.quality.shifted(1)
    fp = t.world.team_fp(better) if unit.is_team else t.world.regraded(unit.fp, unit.quality, better)
    if unit.hull is not None:
        unit.hull = t.world.regraded(unit.hull, unit.quality, better)
    unit.quality, unit.successes = better, 0
    t.books.set_fp(order.unit, fp, order.rule, "trained")
    t.inform(order.faction, order.rule, f"{order.unit} is now {better}, with {shown(fp)} FP")


def _goes_on(t: Turn, work: Work) -> bool:
    """The turn that orders a work is its first."""
    place, label = t.world.charted(work.hex), t.world.label(work.hex)
    what = work.team or f"The {str(work.element).upper()}"
    if place.owner != work.faction and work.element not in (Facility.HPG, Facility.IC):
        t.inform(work.faction, "FC-R113", f"{what} is lost unfinished, with {label}")
        return False
    work.turns -= 1
    if work.turns > 0:
        t.inform(work.faction, "FC-R113", f"{what} at {label} is under way; turns to go: {work.turns}")
        return True
    if work.team:
        team = Unit(
            faction=work.faction,
            hex=work.hex,
            fp=t.world.team_fp(work.quality),
            type=UnitType.SPECIAL_FORCES,
            quality=work.quality,
        )
        t.books.enlist(work.team, team, "FC-120", "built")
    elif work.element == Facility.HPG:
        place.hpg_destroyed = False
    elif work.element and len(place.elements) < MAX_ELEMENTS:
        place.elements.append(work.element)
    t.inform(
        work.faction,
        "FC-120" if work.team else "FC-104" if work.element in (Facility.HPG, Facility.IC) else "FC-R113",
        f"{what} at {label} is finished",
    )
    return False

"""What each faction earns as the turn closes (FC-101, FC-R102, FC-R104)."""

from collections import Counter, defaultdict
from fractions import Fraction

from fracas.engine import counted
from fracas.fan_council_campaign.orders.prices import HPG_REVENUE, IC_REVENUE
from fracas.fan_council_campaign.rules.turn import Turn
from fracas.fan_council_campaign.world.pieces import Hex, Trade
from fracas.fan_council_campaign.world.routes import Barrier, Routes
from fracas.fan_council_campaign.world.state import World
from fracas.fan_council_campaign.world.terms import Facility
from fracas.fan_council_campaign.world.values import ZERO, shown, to_hundredths


def losses(world: World, since: int | None) -> tuple[int, int]:
    """The percentages of trade and of ownership revenue that an interdiction takes (FC-105, FC-R104)."""
    if since is None:
        return 0, 0
    turns = world.turn - since
    return max(0, 100 - 15 * turns), max(40, 80 - 10 * turns)


def collect(t: Turn) -> None:
    world = t.world
    owned: dict[str, Fraction] = defaultdict(Fraction)
    shares = {}
    for name, place in world.hexes.items():
        if place.rp or place.banked or place.slumps:
            earned, shares[name] = _yield(t, name, place)
            owned[place.owner or ""] += earned
    traded = _trade(t)
    for faction in world.factions:
        trade_loss, ownership_loss = losses(world, world.factions[faction].interdicted_since)
        _receive(t, faction, "Ownership revenue", owned[faction], ownership_loss)
        _receive(t, faction, "Trade", traded[faction], trade_loss)
    _serve(t)
    for name, merchant in world.merchants.items():
        # A merchant loses the same share of its takings as each hex that it trades in (FC-113).
        takings = sum((rp * shares.get(where, 1) for where, rp in merchant.investments.items()), ZERO)
        loss, _ = losses(world, world.factions[merchant.faction].interdicted_since)
        _receive(t, merchant.faction, f"Merchants: {name}", takings, loss)


def _receive(t: Turn, faction: str, source: str, gross: Fraction, loss: int) -> None:
    """Each total is rounded once (FC-R102)."""
    net = to_hundredths(gross * (100 - loss) / 100)
    reason = f"{source}: {float(gross):g} less {loss}% under interdiction" if loss else source
    t.books.pay(faction, net, "FC-R104" if loss else "FC-R102", reason)
    if gross and not net:
        t.inform(faction, "FC-R104", f"{faction} gets nothing. {reason}")


def _yield(t: Turn, name: str, place: Hex) -> tuple[Fraction, Fraction]:
    """What a hex pays its owner, and the share of its commerce that goes on."""
    raided = t.disrupted.get(name, ZERO) + sum(slump.rp for slump in place.slumps if slump.since < t.number)
    left = max(ZERO, place.rp - raided)
    # A hex that is interdicted along with its whole nation does not lose twice.
    alone = place.hpg_destroyed and not t.world.is_interdicted(place.owner)
    _, blackout = losses(t.world, place.interdicted_since if alone else None)
    causes = {
        ("FC-106", f"it is interdicted until its HPG is replaced, and loses {blackout}%"): blackout,
        ("FC-113", f"commerce raiders cost it {shown(place.rp - left)} RP"): raided,
        ("FC-R102", "it is terrorized"): place.terror,
        ("FC-108", "it sent reinforcements last turn"): place.drained_in == t.number,
        ("FC-113", "it is blockaded, and banks one cycle's RP at most"): place.blockade,
    }
    earned = left * (t.world.options.terror_yield if place.terror else 1) * (place.drained_in != t.number)
    earned *= Fraction(100 - blackout, 100)
    if place.blockade:
        place.banked, earned = min(place.rp, to_hundredths(place.banked + earned)), ZERO
    elif place.banked:
        t.inform(place.owner, "FC-113", f"{t.world.label(name)} releases {shown(place.banked)} banked RP")
        place.banked, earned = ZERO, earned + place.banked
    for (rule, cause), holds in causes.items():
        if holds and place.owner:
            yields = f"{t.world.label(name)} yields {float(earned):g} of {shown(place.rp)} RP"
            t.inform(place.owner, rule, f"{yields}: {cause}")
    return earned, ZERO if place.blockade else left / place.rp if place.rp else Fraction(1)


def _trade(t: Turn) -> dict[str, Fraction]:
    totals: dict[str, Fraction] = defaultdict(Fraction)
    routes = Routes(t.world)
    for deal in t.world.trade:
        if barrier := hindrance(routes, deal):
            pair = " and ".join(deal.between)
            t.inform(deal.between, barrier.rule, f"Trade between {pair} is suspended: {barrier.cause}")
        else:
            for partner in deal.between:
                totals[partner] += deal.rp
    return totals


def hindrance(routes: Routes, deal: Trade) -> Barrier | None:
    """Why a deal pays nothing. Both partners know it, so `routes` are the true ones."""
    if not deal.archived:
        return Barrier("FC-127", "the deal is not archived")
    for partner in deal.between:
        if barrier := routes.blockade_on(partner, deal.hexes):
            return barrier
    if any(map(routes.world.is_interdicted, deal.between)):
        return None  # The schedule takes the place of the link (FC-R104).
    return routes.for_message(*deal.between) or routes.for_signal(*deal.hexes)


def _serve(t: Turn) -> None:
    """An IC earns on top of its world's own HPG (FC-R105). An interdicted faction's earn nothing (FC-R104)."""
    world = t.world
    usual = min((name for name, faction in world.factions.items() if faction.provider), default=None)
    hpgs: dict[str, Counter[Fraction]] = defaultdict(Counter)
    for place in world.hexes.values():
        if usual and not world.is_interdicted(place.owner):
            owner = world.factions.get(place.owner or "")
            provider = (owner and (owner.served_by or (owner.provider and place.owner))) or usual
            hpgs[provider][IC_REVENUE] += place.working(Facility.IC)
            if place.world and place.working(Facility.HPG):
                hpgs[provider][HPG_REVENUE[place.world]] += 1
    for provider, by_rate in hpgs.items():
        for rate, number in sorted(by_rate.items()):
            what = counted(number, "IC" if rate == IC_REVENUE else "HPG")
            t.books.pay(provider, rate * number, "FC-101", f"Service of {what} at {float(rate):.2f}")


def describe_trade(routes: Routes, deal: Trade, partner: str) -> str:
    """What a deal will pay one partner, as things stand."""
    if barrier := hindrance(routes, deal):
        return f"suspended, since {barrier.cause}; it is worth {shown(deal.rp)} RP a turn"
    loss, _ = losses(routes.world, routes.world.factions[partner].interdicted_since)
    return f"{shown(deal.rp)} RP a turn" + f", less {loss}% under interdiction" * bool(loss)

"""What each faction earns as the turn closes (FC-101, FC-R102, FC-R104)."""

from collections import Counter, defaultdict
from fractions import Fraction

from fracas.campaign.network import Network
from fracas.campaign.pieces import Hex, Trade
from fracas.campaign.prices import HPG_REVENUE, IC_REVENUE
from fracas.campaign.terms import Facility
from fracas.campaign.turn import Turn
from fracas.campaign.values import ZERO, shown, to_hundredths
from fracas.campaign.world import World
from fracas.engine import counted


def losses(world: World, faction: str) -> tuple[int, int]:
    """The percentages of its trade and its ownership revenue that an interdiction takes (FC-105, FC-R104)."""
    if (since := world.factions[faction].interdicted_since) is None:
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
        trade_loss, ownership_loss = losses(world, faction)
        _receive(t, faction, "Ownership revenue", owned[faction], ownership_loss)
        _receive(t, faction, "Trade", traded[faction], trade_loss)
    _serve(t)
    for name, merchant in world.merchants.items():
        # A merchant loses the same share of its takings as each hex that it trades in (FC-113).
        takings = sum((rp * shares.get(where, 1) for where, rp in merchant.investments.items()), ZERO)
        _receive(t, merchant.faction, f"Merchants: {name}", takings, losses(world, merchant.faction)[0])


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
    causes = {
        ("FC-113", f"commerce raiders cost it {shown(place.rp - left)} RP"): raided,
        ("FC-R102", "it is terrorized"): place.terror,
        ("FC-108", "it sent reinforcements last turn"): place.drained_in == t.number,
        ("FC-113", "it is blockaded, and banks one cycle's RP at most"): place.blockade,
    }
    earned = left * (t.world.options.terror_yield if place.terror else 1) * (place.drained_in != t.number)
    if place.blockade:
        place.banked, earned = min(place.rp, to_hundredths(place.banked + earned)), ZERO
    elif place.banked:
        t.inform(place.owner, "FC-113", f"{t.world.label(name)} releases {shown(place.banked)} banked RP")
        place.banked, earned = ZERO, earned + place.banked
    for (rule, cause), holds in causes.items():
        if holds and place.owner:
            t.inform(
                place.owner, rule, f"{t.world.label(name)} yields {float(earned):g} of {shown(place.rp)} RP: {cause}"
            )
    return earned, ZERO if place.blockade else left / place.rp if place.rp else Fraction(1)


def _trade(t: Turn) -> dict[str, Fraction]:
    totals: dict[str, Fraction] = defaultdict(Fraction)
    network = Network(t.world)
    for deal in t.world.trade:
        if hindrance := _hindrance(t.world, network, deal):
            rule, cause = hindrance
            t.inform(deal.between, rule, f"Trade between {' and '.join(deal.between)} is suspended: {cause}")
        else:
            for partner in deal.between:
                totals[partner] += deal.rp
    return totals


def _hindrance(world: World, network: Network, deal: Trade) -> tuple[str, str] | None:
    if not deal.archived:
        return "FC-127", "the deal is not archived"
    if any(map(world.is_interdicted, deal.between)):
        return None  # The schedule alone governs it (FC-R104).
    if not network.links(*deal.between):
        return "FC-103", "no IC link joins them"
    if dark := [name for name in deal.hexes if not world.is_connected(name)]:
        return "FC-102", f"{dark[0]} has no working HPG"
    return None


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

"""Spending, and what factions settle between themselves (FC-127, FC-R116, FC-R117)."""

from fracas.fan_council_campaign.orders.checks.diplomacy import BY_HPG
from fracas.fan_council_campaign.orders.order import Command, Order
from fracas.fan_council_campaign.rules.turn import GAME_MASTER, Turn, choice
from fracas.fan_council_campaign.world.pieces import Offer, Trade
from fracas.fan_council_campaign.world.terms import Fate, Passage
from fracas.fan_council_campaign.world.values import shown
from fracas.rulesets.fan_council.rules.terms import Token, caption


def spend(t: Turn) -> None:
    """Everything is paid for up front, used or not (FC-107, FC-109, FC-118)."""
    for order in t.orders:
        what = f"Row {order.row}: {caption(order.kind)} {order.unit or order.aim}".rstrip()
        t.books.pay(order.faction, -order.cost, order.rule, what)
        t.books.bank(order.faction, -order.salvage, "FC-R111", what)
        if order.kind != Command.UNPLANNED_REINFORCEMENT:
            t.books.enter(order.faction, "mp", -order.mp, order.rule, what)
    for order in t.given(Command.TRANSFER_TOKEN):
        taker = order.target or t.books.stockpile(order.faction, order.hex)
        t.books.pass_token(order.unit, taker, Token(order.item), "FC-115", "transferred")


def deal(t: Turn) -> None:
    for order in t.given(*BY_HPG):
        if barrier := t.routes.for_message(order.faction, order.target):
            t.cancel(order, barrier.rule, f"{barrier.cause}, so it is not delivered", refund=True)
    for order in t.given(Command.PAY):
        t.books.pay(order.target, order.cost, "FC-R116", f"Paid by {order.faction}")
        text = f"{order.faction} pays {order.target} {shown(order.cost)} RP"
        t.inform((order.faction, order.target), "FC-R116", text)
    for order in t.given(Command.PASSAGE):
        t.world.factions[order.faction].passage[order.target] = Passage(order.item)
    for order in t.given(Command.RELEASE):
        _release(t, order)
    for order in t.given(Command.BREAK_ALLIANCE, Command.CANCEL_TRADE):
        _end(t, order)
    _match_offers(t)
    for order in t.given(Command.MESSAGE):
        # The game master is copied on every private message, and it never turns public (FC-127).
        t.inform((order.faction, order.target), "FC-127", f"{order.faction} to {order.target}: {order.notes}")


def _release(t: Turn, order: Order) -> None:
    vip = t.world.vips[order.target]
    homes = (name for name in t.world.territory(vip.faction) if not t.routes.blockade_on(vip.faction, [name]))
    vip.hex = min(homes, key=lambda name: (t.world.grid.distance(vip.hex, name), name), default=vip.hex)
    vip.fate, vip.held_by = Fate.FREE, None
    t.inform((order.faction, vip.faction), "FC-121", f"{order.faction} releases {order.target}")


def _end(t: Turn, order: Order) -> None:
    pair, world = {order.faction, order.target}, t.world
    if order.kind == Command.CANCEL_TRADE:
        world.trade = [deal for deal in world.trade if set(deal.between) != pair]
    else:
        for name in pair:
            world.factions[name].allies = [ally for ally in world.factions[name].allies if ally not in pair]
    what = "trade" if order.kind == Command.CANCEL_TRADE else "alliance"
    t.inform(pair, "FC-R116", f"{order.faction} ends its {what} with {order.target}")


def _match_offers(t: Turn) -> None:
    """A deal counts once it is archived, which it is when both sides have ordered the same terms (FC-127)."""
    world = t.world
    made = [
        Offer(by=order.faction, to=order.target, turn=t.number, rp=order.rp if order.kind == Command.TRADE else None)
        for order in t.given(Command.ALLY, Command.TRADE)
    ]
    # An offer stands through the next turn, unless a new one replaces it.
    offers = {(o.by, o.to, o.rp is None): o for o in (*world.offers, *made) if o.turn >= t.number - 1}
    world.offers = []
    for (by, to, is_alliance), offer in offers.items():
        terms = "an alliance" if offer.rp is None else f"trade worth {shown(offer.rp)} RP a turn to each"
        if (answer := offers.get((to, by, is_alliance))) is None or answer.rp != offer.rp:
            if offer.turn == t.number:
                world.offers.append(offer)
                t.inform((by, to), "FC-R116", f"{by} offers {to} {terms}, if it orders the same by next turn")
        elif by < to and not _is_approved(t, offer, terms):
            t.inform((by, to), "FC-R131", f"Not archived: the game master turns down {terms}, between {by} and {to}")
        elif by < to:
            _archive(t, offer)
            t.inform((by, to), "FC-127", f"Archived: {by} and {to} agree on {terms}")


def _is_approved(t: Turn, offer: Offer, terms: str) -> bool:
    """Two factions could otherwise write each other any income that they liked (FC-R131)."""
    if offer.rp is None or offer.rp <= t.world.options.largest_trade:
        return True
    labels = {"refuse": "Turn it down", "archive": "Archive it"}
    decision = choice("FC-R131", GAME_MASTER, "Is so large a deal archived?", labels)
    return t.put(f"trade/{offer.by}/{offer.to}", decision, f"{offer.by} and {offer.to} agree on {terms}") == "archive"


def _archive(t: Turn, offer: Offer) -> None:
    world, pair = t.world, [offer.by, offer.to]
    if offer.rp is None:
        for name, other in pair, pair[::-1]:
            world.factions[name].allies = sorted({*world.factions[name].allies, other})
    else:
        others = (deal for deal in world.trade if set(deal.between) != set(pair))
        world.trade = [*others, Trade(between=pair, rp=offer.rp)]

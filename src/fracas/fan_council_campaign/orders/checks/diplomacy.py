"""Orders between factions: interdiction (FC-105), and deals and messages (FC-127, FC-R116)."""

from collections.abc import Iterator

from fracas.fan_council_campaign.orders.draft import Checks, Draft, Refusal, one_of, refuse_if_barred
from fracas.fan_council_campaign.orders.order import Command, Order
from fracas.fan_council_campaign.world.knowledge import chart
from fracas.fan_council_campaign.world.routes import Network
from fracas.fan_council_campaign.world.terms import Passage
from fracas.names import meant
from fracas.rulesets.fan_council.rules.terms import caption

#: What one nation sends another, and so needs a link (FC-103).
BY_HPG = (Command.ALLY, Command.TRADE, Command.PAY, Command.MESSAGE)


def _once(draft: Draft, order: Order, *subject: object) -> None:
    draft.claim(order, *subject, order.target, cause=f"a sheet settles this with {order.target} once", rule=order.rule)


def _has_another_provider(draft: Draft) -> bool:
    return any(draft.world.factions[name].provider for name in draft.others)


def _interdict(draft: Draft, order: Order) -> None:
    order.rule = "FC-105"
    if not draft.faction.provider:
        raise Refusal("order", f"only a service provider may order {caption(order.kind)}", "FC-105")
    nation = draft.other_faction(order, "FC-105")
    if order.kind == Command.WAIVE_PENALTY:
        order.item = one_of("item", "faction", order.item or draft.name, draft.world.factions, "FC-105")
        if order.item == nation:
            raise Refusal("item", "name the faction whose spies are spared, not the one that they spy on", "FC-105")
        _once(draft, order, order.kind, order.item)
        return
    if order.kind == Command.LIFT_INTERDICTION and not draft.world.is_interdicted(nation):
        raise Refusal("target", f"{nation} is not interdicted", "FC-105")
    if order.kind == Command.INTERDICT and draft.world.is_interdicted(nation):
        if _has_another_provider(draft):
            order.remarks.append("which it already is, so this counts only if another provider lifts that")
        else:
            draft.refuse_if_new(order, Refusal("target", f"{nation} is interdicted already", "FC-105"))
    _once(draft, order, Command.INTERDICT)


def check_waivers(draft: Draft) -> Iterator[tuple[Order, Refusal]]:
    """A waiver needs an interdiction: one that stands, or that the same sheet orders."""
    changes = {o.target: o.kind for o in draft.orders if o.kind in (Command.INTERDICT, Command.LIFT_INTERDICTION)}
    for order in (order for order in draft.orders if order.kind == Command.WAIVE_PENALTY):
        change = changes.get(order.target)
        if change == Command.LIFT_INTERDICTION or not (change or draft.world.is_interdicted(order.target)):
            yield order, Refusal("target", f"{order.target} is not interdicted this turn", "FC-105")


def check_links(draft: Draft) -> None:
    """Deals are made before anything is built, so only the lifting of an interdiction can open a link in time."""
    for order in (order for order in draft.orders if order.kind in BY_HPG):
        if not (barrier := draft.routes.for_message(draft.name, order.target)):
            continue
        if _may_be_linked(draft, order.target):
            order.remarks.append(f"which arrives only if an interdiction is lifted this turn: {barrier.cause}")
        else:
            draft.refuse_if_new(order, Refusal("target", f"{barrier.cause}, so it could not arrive", barrier.rule))


def _may_be_linked(draft: Draft, other: str) -> bool:
    """As far as the faction can tell. While either end is interdicted, it cannot know what hidden ICs would link."""
    world = draft.world
    lifted = {order.target for order in draft.orders if order.kind == Command.LIFT_INTERDICTION}
    liftable = set(world.factions) if _has_another_provider(draft) else lifted
    if silenced := {name for name in (draft.name, other) if world.is_interdicted(name)}:
        return silenced <= liftable
    return Network(world, chart(world, draft.name)).links(draft.name, other, despite=liftable)


def _deal(draft: Draft, order: Order) -> None:
    order.rule = "FC-R116"
    other = draft.other_faction(order, order.rule)
    if order.kind in (Command.TRADE, Command.PAY) and not order.rp:
        raise Refusal("rp", "say how many RP", order.rule)
    if order.kind == Command.MESSAGE and not order.notes:
        raise Refusal("notes", "write the message here", "FC-127")
    if order.kind == Command.ALLY and other in draft.faction.allies:
        raise Refusal("target", f"{other} is your ally already", order.rule)
    if order.kind == Command.BREAK_ALLIANCE and other not in draft.faction.allies:
        raise Refusal("target", f"{other} is not your ally", order.rule)
    if order.kind == Command.CANCEL_TRADE and all({*deal.between} != {draft.name, other} for deal in draft.world.trade):
        raise Refusal("target", f"{other} has no deal with you", order.rule)
    if order.kind == Command.TRADE and order.rp and order.rp > draft.world.options.largest_trade:
        order.remarks.append("a deal this large needs the game master's consent")
    if order.kind == Command.PAY and order.rp:
        order.cost = order.rp
    elif order.kind != Command.MESSAGE:
        _once(draft, order, Command.TRADE if order.kind == Command.CANCEL_TRADE else order.kind)


def _passage(draft: Draft, order: Order) -> None:
    order.rule = "FC-R117"
    order.target = "all" if meant(order.target or "all", ["all"]) else draft.other_faction(order, order.rule)
    answer = Passage.INTERCEPT if meant(order.item, ["deny"]) else order.item
    order.item = one_of("item", "answer", answer, Passage, order.rule)
    _once(draft, order, order.kind)


def _release(draft: Draft, order: Order) -> None:
    captives = (name for name, vip in draft.world.vips.items() if vip.held_by == draft.name)
    order.target, order.rule = one_of("target", "captive", order.target, captives, "FC-121"), "FC-121"
    prison = draft.world.vips[order.target].hex
    refuse_if_barred(draft.routes.blockade_on(draft.name, [prison]), "the captive cannot leave")
    _once(draft, order, order.kind)


CHECKS: Checks = {
    **dict.fromkeys((Command.INTERDICT, Command.LIFT_INTERDICTION, Command.WAIVE_PENALTY), _interdict),
    **dict.fromkeys((*BY_HPG, Command.BREAK_ALLIANCE, Command.CANCEL_TRADE), _deal),
    Command.PASSAGE: _passage,
    Command.RELEASE: _release,
}

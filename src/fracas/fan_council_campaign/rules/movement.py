"""The movement step (FC-R103). Everybody moves at once."""

from fracas.fan_council_campaign.orders import RESERVES, Command
from fracas.fan_council_campaign.rules.flights import Convoy, convoys_of, fly
from fracas.fan_council_campaign.rules.forces import lapse_blockade
from fracas.fan_council_campaign.turn import Turn
from fracas.rulesets.fan_council.rules.terms import UnitOrder


def move(t: Turn) -> None:
    for order in t.given(Command.LIFT_BLOCKADE):
        t.world.charted(order.hex).blockade = None
        t.post((order.faction, t.world.at(order.hex).owner), "FC-113", f"The blockade of {order.hex} is lifted")
    moving = [order for order in t.orders if order.path and order.kind not in RESERVES and order not in t.void]
    convoys = convoys_of(t, moving, "move")
    t.under_way.update(order.unit for order in moving)
    for order in t.given(UnitOrder.PATROL):
        if order.target:
            t.patrols.setdefault(order.target, []).append(order.unit)
    for name in t.world.hexes:
        lapse_blockade(t, name)
    t.at_once(convoys, _set_out)
    for convoy in convoys:
        for name in convoy.units(t):
            t.books.move(name, convoy.end)
            verb = "stays at" if convoy.end == convoy.start else "moves to"
            t.inform(convoy.faction, "FC-R103", f"{name} {verb} {t.world.label(convoy.end)}")
    t.under_way.clear()
    t.ambushes.clear()
    t.patrols = {
        where: [name for name in names if t.order_of[name] not in t.void] for where, names in t.patrols.items()
    }


def _set_out(t: Turn, convoy: Convoy) -> None:
    if barrier := fly(t, convoy):
        for order in convoy.orders:
            t.cancel(order, *barrier)

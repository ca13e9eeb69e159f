"""Units are split and merged as the turn opens, in the order of the sheet (FC-R125)."""

from fracas.fan_council_campaign.orders.checks.regrouping import detachment, merged
from fracas.fan_council_campaign.orders.order import REGROUPING, Command, Order
from fracas.fan_council_campaign.rules.turn import Turn
from fracas.fan_council_campaign.world.values import ZERO, shown


def regroup(t: Turn) -> None:
    for order in t.orders:
        if order.kind in REGROUPING:
            (_split if order.kind == Command.SPLIT else _merge)(t, order)


def _split(t: Turn, order: Order) -> None:
    unit, fp = t.world.units[order.unit], order.fp or ZERO
    t.books.set_fp(order.unit, unit.fp - fp, "FC-R125", f"split off as {order.name}")
    name = t.books.enlist(order.name, detachment(unit, fp), "FC-R125", f"split from {order.unit}")
    t.origins[name] = unit.hex
    for invasion in t.world.invasions:
        invasion.units += [name] * (order.unit in invasion.units)
    t.inform(order.faction, "FC-R125", f"{name} splits from {order.unit} with {shown(fp)} FP, leaving {shown(unit.fp)}")


def _merge(t: Turn, order: Order) -> None:
    guest, host = order.unit, order.target
    whole = merged(t.world, t.world.units[host], t.world.units[guest])
    t.books.absorb(host, guest, whole, "FC-R125")
    del t.origins[guest]
    t.world.traces.pop(guest, None)
    for vip in t.world.vips.values():
        vip.unit = host if vip.unit == guest else vip.unit
    for invasion in t.world.invasions:
        invasion.units = list(dict.fromkeys(host if name == guest else name for name in invasion.units))
    t.inform(order.faction, "FC-R125", f"{guest} merges into {host}, which has {shown(whole.fp)} {whole.quality} FP")

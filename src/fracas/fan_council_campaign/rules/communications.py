"""Outages of the HPG network: interdiction (FC-105) and overloads (FC-106)."""

from fracas.engine import Dice, Total
from fracas.fan_council_campaign.orders.order import Command
from fracas.fan_council_campaign.rules.turn import Turn
from fracas.fan_council_campaign.world.pieces import Outage
from fracas.fan_council_campaign.world.routes import HPG_RANGE, Network
from fracas.fan_council_campaign.world.terms import Facility
from fracas.rulesets.fan_council.rules.tables import D6, Chart


def interdict(t: Turn) -> None:
    """An interdiction starts, or ends, in the turn that orders it (FC-105, FC-R104)."""
    for order in t.given(Command.LIFT_INTERDICTION):
        nation = t.world.factions[order.target]
        nation.interdicted_since, nation.waived_for = None, []
        t.announce("FC-105", f"{order.faction} lifts the interdiction of {order.target}")
    for order in t.given(Command.INTERDICT):
        if not t.world.is_interdicted(order.target):
            t.world.factions[order.target].interdicted_since = t.number
            t.announce("FC-105", f"{order.faction} interdicts {order.target}")
    for order in t.given(Command.WAIVE_PENALTY):
        if t.world.is_interdicted(order.target):
            nation = t.world.factions[order.target]
            nation.waived_for = sorted({*nation.waived_for, order.item})
            t.inform((order.faction, order.item), "FC-105", f"{order.item} may spy on {order.target} without the -2")
        else:
            t.cancel(order, "FC-105", f"{order.target} is not interdicted")
    t.routes.network = Network(t.world)


DAMAGED, DESTROYED = "range 1 for 1d6 turns", "destroyed"
#: FC-106. Rolls of 2-4, which the table omits, have no effect (FC-R106).
OVERLOAD = Chart({2: "no effect", 9: DAMAGED, 10: "offline 1d3 turns", 11: "offline 1d6 turns", 12: DESTROYED})
_TURNS = {DAMAGED: D6, OVERLOAD(10): Dice(1, 3), OVERLOAD(11): D6}


def overload(t: Turn, centre: str) -> None:
    """An infected HPG strikes at every other within its range. ICs are immune (FC-106)."""
    for name in t.world.grid.within(centre, HPG_RANGE)[1:]:
        if (hex := t.world.at(name)).working(Facility.HPG):
            with t.among(hex.owner):
                row = t.roll(OVERLOAD.roll(), "FC-106", None, f"Overload at {t.world.label(name)}")
                turns = t.roll(Total(_TURNS[row]), "FC-106", None, "Turns") if row in _TURNS else 0
            if row == DESTROYED:
                hex.hpg_destroyed, hex.interdicted_since = True, t.number
            elif row == DAMAGED:
                hex.hpg_damaged = max(hex.hpg_damaged, turns)
            elif turns:
                hex.offline.append(Outage(element=Facility.HPG, turns=turns))

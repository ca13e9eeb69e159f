"""Guerillas and Castles Brian, from turn to turn (FC-113)."""

from fractions import Fraction

from fracas.engine import Total
from fracas.fan_council_campaign.orders.order import Command
from fracas.fan_council_campaign.rules.turn import Turn
from fracas.fan_council_campaign.rules.war.forces import Party, strength
from fracas.fan_council_campaign.world.terms import Facility, Stance
from fracas.rulesets.fan_council.rules.tables import D6
from fracas.rulesets.fan_council.scenario.checks import GUERILLA_LIMIT


def go_to_ground(t: Turn) -> None:
    bands: dict[tuple[str, str], list[str]] = {}
    for order in t.given(Command.GUERILLA_WARFARE):
        if not t.world.units[order.unit].is_hiding:
            bands.setdefault((order.hex, order.faction), []).append(order.unit)
    for (where, faction), names in bands.items():
        if not hide(t, where, faction, names):
            for name in names:
                t.cancel(t.order_of[name], "FC-32", f"guerillas have {GUERILLA_LIMIT} FP at most")


def hide(t: Turn, where: str, faction: str, names: list[str]) -> bool:
    """Into the castle if there is one, or else into the hills, leaving 1d6 FP of equipment (FC-32)."""
    units, place = t.world.units, t.world.at(where)
    castle = place.working(Facility.CASTLE_BRIAN) and t.world.are_friends(faction, place.owner)
    band = [*names, *(n for n, u in t.units_at(where).items() if (u.faction, u.stance) == (faction, Stance.GUERILLA))]
    if not castle and strength(units[name] for name in band) > GUERILLA_LIMIT:
        return False
    refuge = "castle" if castle else "hills"
    t.post((faction, place.owner), "FC-113", f"Forces of {faction} take to the {refuge} at {where}")
    t.roll_for(f"{where}/guerillas/{faction}")
    with t.among(faction):
        loss = Fraction(0 if castle else t.roll(Total(D6), "FC-32", faction, "Equipment left behind, in FP"))
    for name in names:
        taken = min(loss, units[name].fp)
        loss -= taken
        units[name].stance = Stance.CASTLE if castle else Stance.GUERILLA
        t.books.set_fp(name, units[name].fp - taken, "FC-32", "equipment left behind")
        if not units[name].fp:
            t.books.destroy(name, "FC-32", "equipment left behind")
    return True


def in_hiding(t: Turn, where: str, faction: str, stance: Stance) -> Party:
    """Those who may still be hunted this turn. Guerillas who have outgrown the limit come into the open."""
    party, size = Party(faction), Fraction(0)
    for name, unit in t.units_at(where).items():
        if unit.faction == faction and unit.stance == stance and name not in t.tried:
            size += unit.fp
            if size > GUERILLA_LIMIT and stance == Stance.GUERILLA:
                unit.stance = Stance.OPEN
                t.inform(faction, "FC-113", f"{name} has grown too large to hide")
            else:
                party.units[name] = {}
    return party

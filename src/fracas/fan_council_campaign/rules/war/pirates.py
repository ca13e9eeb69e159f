"""Pirate raids and incursions (FC-125, FC-R110, FC-R114)."""

from fractions import Fraction

from fracas.engine import Check, Modifier
from fracas.fan_council_campaign.orders.order import PIRATE_RAIDS, Operation, Order
from fracas.fan_council_campaign.rules.turn import Turn
from fracas.fan_council_campaign.rules.war.attacks import Attack, launch
from fracas.fan_council_campaign.rules.war.forces import strength
from fracas.fan_council_campaign.rules.war.movement import Convoy, passes_blockade
from fracas.fan_council_campaign.rules.war.spoils import end_the_fighting
from fracas.fan_council_campaign.world.pieces import Pirates, Unit
from fracas.fan_council_campaign.world.values import shown
from fracas.rulesets.fan_council.rules.tables import ELEMENTS_IN_SPACE, RAID_MINIMUM, TWO_D6
from fracas.rulesets.fan_council.rules.terms import Element, Movement, UnitType

INCURSION_NEEDS = 12
#: A band picks among so many of a faction's least defended worlds.
SOFT_TARGETS = 6

_APPETITES = (Operation.RESOURCE_RAID, Operation.RESOURCE_RAID, *PIRATE_RAIDS)


def plunder(t: Turn) -> None:
    if not (pirates := t.world.pirates) or not t.world.options.pirates:
        return
    raided = {order.hex for order in t.orders if order.faction == pirates.faction and order.kind in PIRATE_RAIDS}
    worlds: dict[str, list[str]] = {}
    for name, place in t.world.hexes.items():
        if place.owner and place.world and not place.hidden and name not in raided:
            worlds.setdefault(place.owner, []).append(name)
    victims = (n for n in sorted(worlds) if n != pirates.faction and t.world.factions[n].quiet_until < t.number)
    t.at_once([raid for name in victims for raid in _bands(t, pirates, name, worlds[name])], _raid)
    end_the_fighting(t)


def _bands(t: Turn, pirates: Pirates, victim: str, worlds: list[str]) -> list[tuple[str, Fraction]]:
    """The worlds of a faction that are raided, each with its band's FP."""
    t.roll_for(f"pirates/{victim}")
    # A modifier starts with the turn after the raid that earned it.
    earned = (modifier for modifier in t.world.factions[victim].reputation if modifier.since < t.number)
    modifiers = tuple(Modifier(modifier.amount, "past raids") for modifier in earned)
    roll = Check(TWO_D6, modifiers, needs=INCURSION_NEEDS, passes="a Major Incursion", fails="none")
    sizes, raid = [], Check(TWO_D6, needs=pirates.raid_on, passes="a raid", fails="none")
    if t.roll(roll, "FC-125", None, f"Incursion against {victim}"):
        t.post([victim], "FC-125", f"A Major Pirate Incursion strikes {victim}")
        sizes = [pirates.incursion_fp] * pirates.incursion_bands
    elif t.roll(raid, "FC-R110", None, f"Raid on {victim}"):
        sizes = [pirates.bands[t.pick(range(1, len(pirates.bands) + 1), "FC-R110", "Which size of band") - 1]]
    raids = []
    if sizes:
        worlds.sort(key=lambda name: (strength(t.units_at(name).values()), -t.world.hexes[name].rp, name))
    for fp in sizes[: len(worlds)]:
        worlds.remove(where := t.pick(worlds[:SOFT_TARGETS], "FC-R114", f"A band of {shown(fp)} FP makes for"))
        raids.append((where, fp))
    return raids


def _raid(t: Turn, raid: tuple[str, Fraction]) -> None:
    """Every band is its own: it comes from nowhere, and is gone again with its loot."""
    (where, fp), faction = raid, t.world.pirates.faction if t.world.pirates else ""
    t.roll_for(f"{where}/pirates")
    kind = t.pick(_APPETITES, "FC-125", f"The band at {where} makes a")
    facilities = t.world.at(where).facilities
    targets = [element for element in Element if element.value in facilities and RAID_MINIMUM[element] <= fp]
    order = Order(faction, 0, kind, hex=where)
    if kind == Operation.DESTROY_RESOURCES_RAID and targets:
        order.item = t.pick(targets, "FC-125", "Its target").value
    elif kind == Operation.DESTROY_RESOURCES_RAID:
        order.kind = kind = Operation.RESOURCE_RAID
    aloft = kind == Operation.NAVAL_RECON or order.item in ELEMENTS_IN_SPACE
    aloft |= bool(order.item) and "station" in facilities
    arm = UnitType.AERO if aloft else UnitType.GROUND
    band = Unit(faction=faction, hex=where, fp=fp, type=arm, movement=Movement.MOBILE)
    order.unit = name = t.books.enlist(f"Band {t.number}-{where}", band, "FC-125", "gathers")
    if t.routes.blockader(faction, where):
        order.options["pirate_transit"] = True
    if passes_blockade(t, Convoy([order], where), f"{where}/pirates", where, arriving=True):
        launch(t, Attack(kind, where, faction, [order], [name]))
    t.under_way.discard(name)
    t.withdrawals.pop(name, None)
    t.books.strike_off(name, "FC-125", "scatters")
    t.posted.pop(name, None)
    for other in t.world.factions.values():
        other.sightings.pop(name, None)

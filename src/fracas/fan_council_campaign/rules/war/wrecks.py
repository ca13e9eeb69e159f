"""Wrecks and prizes (FC-117)."""

from fracas.fan_council_campaign.orders.order import Order
from fracas.fan_council_campaign.rules.operations import Engagement, FinishedFight, conduct
from fracas.fan_council_campaign.rules.turn import Turn, Wreck
from fracas.fan_council_campaign.rules.war.forces import Party
from fracas.fan_council_campaign.world.pieces import Unit
from fracas.fan_council_campaign.world.values import ZERO
from fracas.names import meant
from fracas.rulesets.fan_council.rules import state
from fracas.rulesets.fan_council.rules.arithmetic import exact_fp
from fracas.rulesets.fan_council.rules.state import Ship
from fracas.rulesets.fan_council.rules.terms import NAVAL_TYPES, Quality, UnitType

_OF_THE_SHIP = ("type", "movement", "yardship", "mp_bonus", "clandestine")


def settle_ship(
    t: Turn, name: str, before: Unit, outcome: FinishedFight, piece: state.Unit, enemy: Party, where: str
) -> None:
    unit, condition = t.world.units[name], outcome.of(piece.condition)
    if condition.ship == Ship.AFLOAT:
        if unit.restore_to is None:
            unit.hull = exact_fp(condition.hull)
        return
    ship = {key: getattr(before, key) for key in _OF_THE_SHIP}
    if condition.ship == Ship.SALVAGEABLE and before.ship_fp:
        whole = before.restore_to or before.fp
        wreck = Unit(faction=before.faction, hex=where, fp=ZERO, hull=before.ship_fp, restore_to=whole, **ship)
        t.wrecks.append(Wreck(name, wreck, enemy.faction))
    elif (prize := outcome.fp(piece.prize)) and enemy.faction in t.world.factions:
        taken = Unit(faction=enemy.faction, hex=where, fp=prize, quality=Quality.GREEN, prize=True, **ship)
        label = t.books.enlist(name, taken, "FC-117", "taken as a prize")
        enemy.prizes.append(label)
        t.inform(enemy.faction, "FC-117", f"{label} can only move until it reaches a friendly MF, SY or PF")
    # What outlives a ship is transported aerospace (FC-43).
    unit.type, unit.movement, unit.hull, unit.restore_to = UnitType.AERO, None, None, None
    unit.yardship = unit.prize = False
    unit.mp_bonus = ZERO


def scuttle(t: Turn, order: Order) -> None:
    """One try for each wreck a turn, by a space force in the hex."""
    here = t.units_at(order.hex)
    hulks = {name: unit for name, unit in here.items() if unit.is_hulk}
    spellings = {name: (name, name.rpartition(" (")[0], name[len("Wreck of ") :].rpartition(" (")[0]) for name in hulks}
    name = next((name for name in hulks if meant(order.target, spellings[name])), None)
    if not name or order.unit not in here or order.unit in t.under_way or here[order.unit].type not in NAVAL_TYPES:
        t.cancel(order, "FC-117", "no such wreck is within its reach")
    elif name in t.tried:
        t.cancel(order, "FC-117", "the wreck has had its one attempt this turn")
    else:
        t.tried.add(name)
        data = {"order": order.kind.value, "attacker": order.faction, "defender": "nobody", "target": name}
        seats = {order.faction: (order.faction,), "nobody": (hulks[name].faction,)}
        if conduct(t, Engagement(f"{order.hex}/scuttle/{name}", data, seats, f"Scuttling at {order.hex}")).succeeded:
            t.books.destroy(name, "FC-117", "scuttled")

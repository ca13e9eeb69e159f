"""The campaign's pieces as an operation's scenario lists them."""

from typing import Any

from fracas.fan_council_campaign.world.pieces import Hex, Unit
from fracas.fan_council_campaign.world.terms import Facility
from fracas.rulesets.fan_council.rules.arithmetic import plain
from fracas.rulesets.fan_council.rules.terms import SHIPS, Element, UnitType


def unit_listing(unit: Unit, side: str) -> dict[str, Any]:
    listing: dict[str, Any] = {"side": side, "fp": plain(unit.fp), "type": unit.type, "quality": unit.quality}
    if unit.movement:
        listing["movement"] = unit.movement.value
    if unit.tokens:
        listing["tokens"] = {token.value: number for token, number in unit.tokens.items()}
    if unit.type in SHIPS:
        listing["hull"] = plain(min(unit.fp, unit.ship_fp))
    if unit.type in (*SHIPS, UnitType.AERO):
        listing |= {"marines": plain(unit.marines), "armed_dropships": plain(unit.armed_dropships)}
    if unit.type in (*SHIPS, UnitType.AERO, UnitType.MARINES):
        listing["taxis"] = unit.taxis
    return listing


def hex_listing(place: Hex, name: str, defender: str | None) -> dict[str, Any]:
    """The hex's `rp` is its output (FC-R111)."""
    return {
        "name": name[:100],
        "output": plain(place.rp),
        "blockade": defender is not None and place.blockade == defender,
        "station": Facility.STATION in place.elements,
        "elements": [element.value for element in Element if element.value in place.facilities],
    }

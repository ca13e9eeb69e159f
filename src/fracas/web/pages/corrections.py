"""The game master's form for correcting one hex, unit or treasury."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple

from fastapi import APIRouter

from fracas.fan_council_campaign.campaign import Campaign
from fracas.fan_council_campaign.world.terms import Rank, Stance
from fracas.rulesets.fan_council.rules.terms import Quality, Token, UnitType
from fracas.web.access import RunningCampaign
from fracas.web.pages.rendering import Fragment, render
from fracas.web.snapshots.campaign import campaign_state

EntryKind = Literal["hexes", "units", "factions"]

router = APIRouter()


class Box(NamedTuple):
    field: str
    #: How what is typed becomes a value.
    reading: Literal["number", "text", "list"] = "text"
    choices: Sequence[str] = ()


def _boxes(table: EntryKind, factions: Sequence[str]) -> list[Box]:
    def menu(field: str, *choices: Iterable[object]) -> Box:
        return Box(field, choices=[str(choice) for some in choices for choice in some])

    if table == "hexes":
        owners = [menu(field, factions, ["none"]) for field in ("owner", "blockade")]
        return [*owners, menu("world", Rank, ["none"]), Box("name"), Box("rp", "number"), Box("elements", "list")]
    if table == "units":
        menus = menu("faction", factions), menu("type", UnitType), menu("quality", Quality), menu("stance", Stance)
        return [Box("fp", "number"), Box("hex"), *menus, *(Box(f"tokens.{token}", "number") for token in Token)]
    return [
        *(Box(field, "number") for field in ("rp", "mp", "salvage")),
        Box("allies", "list"),
        Box("technologies", "list"),
    ]


@router.get("/fragments/campaigns/{id}/correction")
async def correction_fragment(guest: RunningCampaign, table: EntryKind, name: str = "", hex: str = "") -> Fragment:
    """With no name, for a new unit in that hex."""
    state = await guest.ask(campaign_state, guest.chair)
    found = await guest.ask(_entry, table, name)
    boxes = _boxes(table, state.factions)
    return Fragment(html=render("parts/correction", tag=state.tag, table=table, hex=hex, boxes=boxes, **found))


def _entry(campaign: Campaign, table: EntryKind, name: str) -> dict[str, Any]:
    """Its fields, and the units that are in the hex or of the faction."""
    key = {"hexes": "hex", "factions": "faction"}.get(table)
    units = campaign.entries("units")
    if table == "units" and name not in units:
        name = name.rpartition(" ")[0]  # Tables write the marks of its tokens after it.
    return {
        "name": name,
        "entry": (units if table == "units" else campaign.entries(table)).get(name),
        "units": {each: unit for each, unit in units.items() if key and unit[key] == name},
    }

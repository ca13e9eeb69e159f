"""Work on a campaign that is more than one call of the library."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from fracas.errors import BadInput, Fault, unknown
from fracas.fan_council_campaign.campaign import Campaign
from fracas.fan_council_campaign.commands.submitting import EmptySheet
from fracas.fan_council_campaign.views.report import CampaignReport
from fracas.games.questions import Stale

BUNDLED = "campaign.toml"


def found(path: Path, name: str | None, files: Mapping[str, bytes]) -> tuple[tuple[str, ...], tuple[Fault, ...]]:
    """Write a new campaign, by default the bundled one, and give its factions and any warnings."""
    if name is None:
        name, files = BUNDLED, Campaign.example_files()
    if name not in files:
        raise BadInput(unknown("file", name, files))
    with Campaign.create(files[name], path, files=files, name=name) as campaign:
        return campaign.factions, campaign.warnings


def check_turn(campaign: Campaign, turn: int, begun: bool) -> None:
    if turn != campaign.turn or begun != campaign.begun:
        raise Stale(f"the campaign has moved on since that was asked for; it is at turn {campaign.turn}")


def submit(
    campaign: Campaign, /, faction: str, sheet: bytes | list[dict[str, str]], name: str, **terms: Any
) -> CampaignReport:
    try:
        return campaign.submit(faction, sheet, name, **terms)
    except EmptySheet as error:
        raise BadInput(*(fault._replace(field=("empty",)) for fault in error.faults)) from None


def undo(campaign: Campaign, plan: str | None) -> None:
    campaign.undo(token=plan or campaign.undo_plan().token)


def template(campaign: Campaign, faction: str, format: Literal["xlsx", "csv"]) -> bytes:
    return campaign.template(faction, format, campaign.orders(faction))

"""Work on a campaign that is more than one call of the library."""

from collections.abc import Mapping
from pathlib import Path
from typing import Literal

from fracas.campaign.campaign import Campaign
from fracas.errors import BadInput, unknown
from fracas.files.paths import parse_value
from fracas.games.questions import Stale

BUNDLED = "campaign.toml"


def found(path: Path, name: str | None, files: Mapping[str, bytes]) -> tuple[str, ...]:
    """Write a new campaign, by default the bundled one, and give its factions."""
    if name is None:
        name, files = BUNDLED, Campaign.example_files()
    if name not in files:
        raise BadInput(unknown("file", name, files))
    with Campaign.create(files[name], path, files=files, name=name) as campaign:
        return campaign.factions


def check_turn(campaign: Campaign, turn: int, begun: bool | None = None) -> None:
    if turn != campaign.turn or begun not in (None, campaign.begun):
        raise Stale(f"the campaign has moved on since that was asked for; it is at turn {campaign.turn}")


def correct(campaign: Campaign, changes: Mapping[str, str], reason: str) -> list[str]:
    return campaign.edit({path: parse_value(text) for path, text in changes.items()}, reason)


def template(campaign: Campaign, faction: str, format: Literal["xlsx", "csv"]) -> bytes:
    return campaign.template(faction, format, campaign.orders(faction))

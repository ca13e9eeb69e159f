"""The long parts of a campaign."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

from fracas.campaign.campaign import Campaign
from fracas.errors import BadInput, unknown

P = ParamSpec("P")
T = TypeVar("T")

BUNDLED = "campaign.toml"


def found(path: Path, name: str | None, files: Mapping[str, bytes]) -> tuple[str, ...]:
    """Write a new campaign, by default the bundled one, and give its factions."""
    if name is None:
        name, files = BUNDLED, Campaign.example_files()
    if name not in files:
        raise BadInput(unknown("file", name, files))
    with Campaign.create(files[name], path, files=files, name=name) as campaign:
        return campaign.factions


def call(path: Path, method: Callable[Concatenate[Campaign, P], T], /, *arguments: P.args, **keywords: P.kwargs) -> T:
    with Campaign.open(path) as campaign:
        return method(campaign, *arguments, **keywords)

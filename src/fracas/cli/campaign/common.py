"""What the campaign commands share."""

from pathlib import Path
from typing import Annotated

from cyclopts import App, Parameter

from fracas.cli.app import STARTED
from fracas.fan_council_campaign.campaign import Campaign
from fracas.games.questions import Stale

app = App(name="campaign", help="Run a Fan Council campaign.\n\nExample: `fracas campaign example rim`")

CampaignFile = Annotated[str, Parameter(help="The campaign's .fracas file.")]
FactionName = Annotated[str, Parameter(help="A faction's name.")]
Viewer = Annotated[
    str | None, Parameter(name="--as", metavar="FACTION|public", help="The seat. By default, the game master's.")
]
Output = Annotated[Path | None, Parameter(name=["--output", "-o"], help="The file to write.")]
MeantTurn = Annotated[int | None, Parameter(help="The turn that you mean. At any other, nothing is done.")]


def seat_of(name: str | None) -> str | None:
    return None if name is None or name.casefold() == "gm" else name


def refuse_if_overtaken(campaign: Campaign, turn: int | None) -> None:
    """A command that names no turn means the one that was open when it was given."""
    if turn is None and campaign.turn_changed_since(STARTED.get()):
        raise Stale(f"another command has just taken the campaign to turn {campaign.turn}, so this one did nothing")

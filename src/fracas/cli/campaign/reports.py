"""What a seat may read."""

from typing import Annotated

from cyclopts import Parameter

from fracas.cli.arguments import AsJson, Force, ReportFormat
from fracas.cli.campaign.common import CampaignFile, Output, Viewer, app, seat_of
from fracas.cli.output import print_json, say, show
from fracas.fan_council_campaign.campaign import Campaign
from fracas.files.writing import write_picture


@app.command(sort_key=7)
def report(
    game: CampaignFile,
    /,
    *,
    seat: Viewer = None,
    turn: Annotated[int | None, Parameter(help="By default, the last one resolved.")] = None,
    format: ReportFormat = "text",
    as_json: AsJson = False,
) -> None:
    """Report a turn, with its ledger, as a seat may know it.

    Example: `fracas campaign report rim.fracas --as ardent --format bbcode`
    """
    with Campaign.open(game) as campaign:
        show(campaign.report(seat_of(seat), turn), format, as_json)


@app.command(name="show", sort_key=8)
def show_situation(
    game: CampaignFile, /, *, seat: Viewer = None, format: ReportFormat = "text", as_json: AsJson = False
) -> None:
    """Show how things stand, as a seat knows them.

    Example: `fracas campaign show rim.fracas --as public --json`
    """
    with Campaign.open(game) as campaign:
        if as_json:
            print_json({"facts": campaign.facts(seat_of(seat))})
        else:
            show(campaign.situation(seat_of(seat)), format)


@app.command(name="map", sort_key=9)
def draw_map(game: CampaignFile, /, *, seat: Viewer = None, output: Output = None, force: Force = False) -> None:
    """Draw the hex map in SVG, as a seat knows it.

    Example: `fracas campaign map rim.fracas --as public -o map.svg`
    """
    with Campaign.open(game) as campaign:
        picture = campaign.map(seat_of(seat))
    if output:
        write_picture(output, picture.encode(), private=(seat or "").casefold() != Campaign.PUBLIC, replace=force)
        say(f"Wrote {output}.")
    else:
        print(picture, end="")


@app.command(sort_key=14)
def dice(
    game: CampaignFile,
    /,
    *,
    seat: Viewer = None,
    turn: Annotated[int | None, Parameter(help="By default, the last but one that was resolved.")] = None,
) -> None:
    """Print, as JSON, the rolls that a seat has heard, with the secrets by which it can check them.

    Example: `fracas campaign dice rim.fracas --as ardent`
    """
    with Campaign.open(game) as campaign:
        print_json(campaign.dice(seat_of(seat), turn))

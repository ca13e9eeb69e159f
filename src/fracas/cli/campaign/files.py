"""Starting a campaign, exporting it and verifying it."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from fracas.cli.campaign.common import CampaignFile, app
from fracas.cli.output import complain, say, warn
from fracas.engine import counted, words
from fracas.fan_council_campaign.campaign import Campaign
from fracas.files.text import MAX_FILE_BYTES
from fracas.files.writing import write_folder

FAILED = 1


def _write_folder(folder: Path, files: dict[str, bytes], *, private: bool) -> None:
    write_folder(folder, files, private=private)
    say(f"Wrote {counted(len(files), 'file')} to {folder}.")


@app.command(sort_key=0)
def example(folder: Path, /) -> None:
    """Write the bundled campaign, with three turns of orders, into a folder.

    Example: `fracas campaign example rim`
    """
    _write_folder(folder, Campaign.example_files(), private=False)


@app.command(sort_key=1)
def new(file: Annotated[str, Parameter(help="A campaign file in TOML.")], game: CampaignFile, /) -> None:
    """Start a campaign, at any turn.

    Example: `fracas campaign new rim/campaign.toml rim.fracas`
    """
    with Campaign.create(file, game) as campaign:
        warn(*campaign.warnings)
        say(f"{campaign.title} is in {game}, with {counted(len(campaign.factions), 'faction')}.")
        say(f"The commitment to the dice of turn {campaign.turn}: {campaign.commitment}")


@app.command(sort_key=12)
def export(
    game: CampaignFile,
    folder: Path | None = None,
    /,
    *,
    output: Annotated[Path | None, Parameter(name=["--output", "-o"], help="The same as FOLDER.")] = None,
) -> None:
    """Write everything into a folder, as sheets and as a campaign file. With no folder, print the campaign file.

    Example: `fracas campaign export rim.fracas backup`
    """
    with Campaign.open(game) as campaign:
        files = campaign.export()
    if len(files["campaign.toml"]) > MAX_FILE_BYTES:
        warn(f"campaign.toml is over the {MAX_FILE_BYTES // 10**6} MB that `new` reads, so keep {game} itself too")
    if place := folder or output:
        _write_folder(place, files, private=True)
    else:
        print(files["campaign.toml"].decode(), end="")


@app.command(sort_key=13)
def verify(game: CampaignFile, /) -> int:
    """Resolve every past turn again from its sheets, answers and dice, and compare.

    Example: `fracas campaign verify rim.fracas`
    """
    with Campaign.open(game) as campaign:
        problems, not_replayed = campaign.audit()
        if not_replayed:
            turns = f"Turn{'s' * (len(not_replayed) > 1)} {words([str(number) for number in not_replayed])}"
            say(f"{turns} could not be replayed: the rules have changed since. The record stands as it was told.")
        if problems:
            complain(*problems, kind="failed")
            return FAILED
        say(f"Every {'other ' * bool(not_replayed)}turn before turn {campaign.turn} comes out as it is recorded.")
    return 0

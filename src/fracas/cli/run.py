"""`fracas run`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import fracas
from fracas.cli.arguments import AsJson, Changes, ReportFormat, ScenarioName, Seat, Seed, load_scenario
from fracas.cli.output import show, warn
from fracas.errors import BadInput
from fracas.files.faces import parse_faces
from fracas.files.text import read_bytes


def run(
    scenario: ScenarioName,
    /,
    *,
    seed: Seed = None,
    dice: Annotated[str | None, Parameter(metavar="3,5,4", help="Your own dice, in the order they are rolled.")] = None,
    dice_from: Annotated[Path | None, Parameter(help="Take the dice from pasted forum rolls.")] = None,
    save: Annotated[Path | None, Parameter(metavar="GAME", help="Keep the battle as a saved game.")] = None,
    changes: Changes = None,
    seat: Seat = None,
    format: ReportFormat = "text",
    as_json: AsJson = False,
) -> None:
    """Fight a battle once, and report every roll with its rule.

    Example: `fracas run raid-over-ceres --dice 3,5,4,4,3`
    """
    loaded = load_scenario(scenario, changes)
    faces = _faces(loaded, dice, dice_from)
    story = fracas.run(loaded, seed=seed, dice=faces, seat=seat)
    if save is not None:
        from fracas.games.game import recorded_run

        with recorded_run(loaded, story.seed, faces) as game:
            game.save(save)
    show(story, format, as_json)


def _faces(scenario: fracas.Scenario, dice: str | None, dice_from: Path | None) -> list[int] | None:
    if dice_from is None:
        return None if dice is None else parse_faces(dice)
    if dice is not None:
        raise BadInput("give --dice or --dice-from, not both")
    from fracas.analysis.posted import posted_faces

    faces, warnings = posted_faces(scenario, read_bytes(dice_from), str(dice_from))
    warn(*warnings)
    return faces

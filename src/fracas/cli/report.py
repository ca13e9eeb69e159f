"""`fracas report`."""

from typing import Annotated

from cyclopts import Parameter

from fracas.cli.arguments import AsJson, ReportFormat
from fracas.cli.output import show, warn
from fracas.cli.seats import GameFile, Viewer, open_game, seat_named


def report(
    game: GameFile,
    /,
    *,
    seat: Viewer = None,
    luck: Annotated[bool, Parameter(help="Weigh each side's rolls, and the result, against expectation.")] = False,
    format: ReportFormat = "text",
    as_json: AsJson = False,
) -> None:
    """Report a saved game, finished or not.

    Example: `fracas report vesta.fracas --as red --format bbcode`
    """
    with open_game(game) as opened:
        viewer = seat_named(seat, opened.seats)
        if as_json and (notice := opened.notice):
            warn(notice)
        show(opened.luck(viewer) if luck else opened.story(viewer), format, as_json)

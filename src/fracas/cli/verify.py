"""`fracas verify`."""

from typing import Annotated

from cyclopts import Parameter

from fracas.cli.arguments import AsJson, ReportFormat
from fracas.cli.output import show
from fracas.cli.seats import GameFile
from fracas.games.game import Game

NOT_VERIFIED = 1


def verify(
    game: GameFile,
    /,
    *,
    expect: Annotated[
        list[str] | None,
        Parameter(metavar="HASH", help="The commitment, or a receipt, as it was published. May be repeated."),
    ] = None,
    format: ReportFormat = "text",
    as_json: AsJson = False,
) -> int:
    """Replay a saved game, and check that no die, decision or event has been changed.

    Example: `fracas verify vesta.fracas`
    """
    verdict = Game.verify(game, expect or ())
    show(verdict, format, as_json)
    return 0 if verdict.ok else NOT_VERIFIED

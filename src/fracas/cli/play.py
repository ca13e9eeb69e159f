"""`fracas play`."""

import os
import shlex
import sys
from itertools import count
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from fracas.cli.output import say
from fracas.cli.seats import ALL_PEOPLE, Seating, seat_named
from fracas.cli.terminal import Terminal
from fracas.errors import BadInput
from fracas.files.text import is_saved_game
from fracas.games.game import Game


def play(
    source: Annotated[str, Parameter(name="scenario|game", help="A scenario, an example, or a saved game to resume.")],
    /,
    *,
    save: Annotated[Path | None, Parameter(metavar="GAME", help="Where to save a new game.")] = None,
    seat: Annotated[
        str | None,
        Parameter(name="--as", metavar="SEAT", help="Play this seat alone. A new game's others are the computer."),
    ] = None,
    seating: Seating = ALL_PEOPLE,
    solo: Annotated[bool, Parameter(help="One person holds every seat, so hide nothing between turns.")] = False,
    game_master: Annotated[
        bool, Parameter(name="--gm", help="At a shared keyboard, allow the game master's commands, which show secrets.")
    ] = False,
) -> None:
    """Take the decisions yourself, against the computer or each other. The game is saved after every one.

    Example: `fracas play trouble-at-vesta --as red`
    """
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise BadInput("`fracas play` needs a terminal. Without one, play by post: see `fracas game --help`")
    if is_saved_game(source):
        if save or seating.stir or seating.level or seating.seed is not None or seating.changes:
            raise BadInput("--save, --level, --seed, --set and --stir are for a new game, and this one has begun")
        path, game = Path(source), seating.resume(source)
    else:
        path = save or _unused_name(Path(source).stem)
        game = seating.start(source, path, only_person=seat)
    with game:
        held = _held(game, seat)
        try:
            Terminal(game, held, solo, game_master).play()
        finally:
            again = ["fracas", "report" if game.over else "play", str(path), *(["--as", seat] if seat else [])]
            say(f"\nSaved in {path}. Next: {shlex.join(again)}")


def _held(game: Game, name: str | None) -> tuple[str | None, ...]:
    """The only person in a game also types any dice that are not their own, and may act as game master."""
    seat, people = seat_named(name, game.seats), [seat for seat, player in game.players.items() if player == "person"]
    return (*game.seats, None) if name is None or people == [seat] else (seat,)


def _unused_name(stem: str) -> Path:
    names = (Path(f"{stem}.fracas" if number == 1 else f"{stem}-{number}.fracas") for number in count(1))
    return next(name for name in names if not os.path.lexists(name))

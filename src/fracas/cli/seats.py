"""What the commands for games share: naming seats, and starting or opening a game."""

import shlex
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import fracas
from fracas.cli.arguments import Changes, Seed, load_scenario
from fracas.errors import BadInput, unknown
from fracas.games.entries import Player
from fracas.games.game import Game
from fracas.games.questions import Question
from fracas.names import respelt

GameFile = Annotated[str, Parameter(help="A saved game.")]
Viewer = Annotated[
    str | None, Parameter(name="--as", metavar="SEAT", help="Show only what this seat, or `public`, may know.")
]
Actor = Annotated[str, Parameter(name="--as", metavar="SEAT", help="Who acts: a seat, or `gm`.")]

_ROLES = {"gm": None, "game-master": None, "public": Game.SPECTATOR}


def seat_named(name: str | None, seats: Sequence[str]) -> str | None:
    """A seat by its name as typed. Unless a seat has that name, `gm` is the game master and `public` anybody."""
    if name is None or name in seats:
        return name
    if (seat := respelt(name, seats)) in seats:
        return seat
    if (role := respelt(name, _ROLES)) not in _ROLES:
        raise BadInput(unknown("seat", name, [*seats, "gm", "public"]))
    return _ROLES[role]


def as_typed(seat: str | None, seats: Sequence[str]) -> str:
    """A seat as it is written after `--as`."""
    return shlex.quote(seat if seat is not None else "game-master" if "gm" in map(str.casefold, seats) else "gm")


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class Seating:
    """The flags that begin a game."""

    computer: Annotated[
        list[str] | None, Parameter(metavar="SEAT", help="A seat, or `gm`, that doctrine plays. May be repeated.")
    ] = None
    level: Annotated[
        str | None, Parameter(metavar="DOCTRINE", help="How the computer plays: `standard` or `expert`.")
    ] = None
    advisor: Annotated[
        list[str] | None, Parameter(metavar="SEAT", help="A seat that the advisor plays. May be repeated.")
    ] = None
    typed_dice: Annotated[
        list[str] | None, Parameter(metavar="SEAT", help="A seat, `gm` or `all`, that types in its own dice.")
    ] = None
    stir: Annotated[bool, Parameter(help="Roll nothing until each person has given words to mix into the dice.")] = (
        False
    )
    seed: Seed = None
    changes: Changes = None

    def start(self, scenario: str, path: Path, only_person: str | None = None) -> Game:
        seats = (loaded := load_scenario(scenario, self.changes)).seats
        players = self._players(seats)
        if (person := seat_named(only_person, seats)) is not None:
            players = {seat: players.get(seat, "computer") for seat in seats if seat != person}
        return Game.create(
            loaded,
            path,
            players=players,
            game_master="computer" if None in _seats_named(self.computer, seats) else "person",
            level=self.level,
            typed_dice=_seats_named(self.typed_dice, seats),
            seed=self.seed,
            stir=self.stir,
            advisor=_advisor,
        )

    def resume(self, path: str) -> Game:
        game = open_game(path)
        players = self._players(game.seats)
        for seat in _seats_named(self.typed_dice, game.seats):
            game.assign(seat, typed_dice=True)
        for seat, player in players.items():
            game.assign(seat, player)
        return game

    def _players(self, seats: Sequence[str]) -> dict[str, Player]:
        named: dict[Player, list[str] | None] = {"computer": self.computer, "advisor": self.advisor}
        return {seat: kind for kind in named for seat in _seats_named(named[kind], seats) if seat is not None}


ALL_PEOPLE = Seating()


def _seats_named(names: Iterable[str] | None, seats: Sequence[str]) -> list[str | None]:
    found: list[str | None] = []
    for name in names or ():
        found += [*seats, None] if name == "all" and name not in seats else [seat_named(name, seats)]
    return found


def open_game(path: str) -> Game:
    return Game.open(path, advisor=_advisor)


def _advisor(game: Game, question: Question) -> str:
    return fracas.advisor(game, question)  # Imported only now, since few games need it.

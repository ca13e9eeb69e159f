"""What the commands for games share: naming seats, and starting or opening a game."""

import shlex
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from fracas.advice.advisor import advisor
from fracas.cli.arguments import load_scenario
from fracas.errors import BadInput, unknown
from fracas.games.entries import Player
from fracas.games.game import Game
from fracas.names import respelt

GameFile = Annotated[str, Parameter(help="A saved game.")]
Viewer = Annotated[
    str | None, Parameter(name="--as", metavar="SEAT", help="Show only what this seat, or `public`, may know.")
]
Actor = Annotated[str, Parameter(name="--as", metavar="SEAT", help="Who acts: a seat, or `gm`.")]
Computers = Annotated[
    list[str] | None,
    Parameter(name="--computer", metavar="SEAT", help="A seat, or `gm`, that doctrine plays. May be repeated."),
]
Level = Annotated[str | None, Parameter(metavar="DOCTRINE", help="How the computer plays: `standard` or `expert`.")]
Advised = Annotated[
    list[str] | None,
    Parameter(name="--advisor", metavar="SEAT", help="A seat that the advisor plays. May be repeated."),
]
TypedDice = Annotated[
    list[str] | None,
    Parameter(name="--typed-dice", metavar="SEAT", help="A seat, `gm` or `all`, that types in its own dice."),
]
Stir = Annotated[bool, Parameter(help="Roll nothing until each person has given words to mix into the dice.")]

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


def seats_named(names: Iterable[str] | None, seats: Sequence[str]) -> list[str | None]:
    found: list[str | None] = []
    for name in names or ():
        found += [*seats, None] if name == "all" and name not in seats else [seat_named(name, seats)]
    return found


def as_typed(seat: str | None, seats: Sequence[str]) -> str:
    """A seat as it is written after `--as`."""
    return shlex.quote(seat if seat is not None else "game-master" if "gm" in map(str.casefold, seats) else "gm")


def players_named(seats: Sequence[str], **names: Iterable[str] | None) -> dict[str, Player]:
    kinds: tuple[Player, ...] = ("person", "computer", "advisor")
    return {seat: kind for kind in kinds for seat in seats_named(names.get(kind), seats) if seat is not None}


def start_game(
    scenario: str,
    path: Path | None,
    changes: Sequence[str] | None,
    *,
    computer: Sequence[str] | None,
    level: str | None,
    advised: Sequence[str] | None,
    typed_dice: Sequence[str] | None,
    seed: int | None,
    stir: bool,
    only_person: str | None = None,
) -> Game:
    loaded = load_scenario(scenario, changes)
    players, typed = (
        players_named(loaded.seats, computer=computer, advisor=advised),
        seats_named(typed_dice, loaded.seats),
    )
    if (person := seat_named(only_person, loaded.seats)) is not None:
        players = {seat: players.get(seat, "computer") for seat in loaded.seats if seat != person}
    master: Literal["person", "computer"] = "computer" if None in seats_named(computer, loaded.seats) else "person"
    return Game.create(
        loaded,
        path,
        players=players,
        game_master=master,
        level=level,
        typed_dice=typed,
        seed=seed,
        stir=stir,
        advisor=advisor,
    )


def open_game(path: str) -> Game:
    return Game.open(path, advisor=advisor)

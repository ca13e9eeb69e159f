"""The long parts of a game. Each works on the game's file, in one transaction, and the server catches up."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

import fracas
from fracas.games.entries import Player
from fracas.games.game import Game
from fracas.games.luck import Luck
from fracas.games.questions import Question
from fracas.web.jobs.reading import Upload

_GAMES_KEPT_OPEN = 8


class _Pause(Exception):
    """Stops `play_on`, which would otherwise keep a worker for as long as the advisor has moves."""


def _pause(game: Game, question: Question) -> str:
    raise _Pause


@lru_cache(_GAMES_KEPT_OPEN)
def opened(path: Path) -> Game:
    return Game.open(path)


def begin(
    upload: Upload,
    path: Path,
    players: Mapping[str, Player],
    typed_dice: Sequence[str | None],
    seed: int | None,
    stir: bool,
) -> tuple[str, ...]:
    """Write a new game, and give its seats. The advisor's first move is left for later."""
    scenario = upload.load()
    with suppress(_Pause):
        Game.create(
            scenario, path, players=players, typed_dice=typed_dice, seed=seed, stir=stir, advisor=_pause
        ).close()
    return scenario.seats


def awaits_advisor(game: Game) -> bool:
    seats = [seat for seat, player in game.players.items() if player == "advisor"]
    questions = [] if seats and game.outdated else map(game.pending, seats)
    return any(question and question.kind == "decision" for question in questions)


def advisors_move(path: Path) -> None:
    advisors = iter([fracas.advisor])
    with suppress(_Pause), Game.open(path, advisor=lambda *asked: next(advisors, _pause)(*asked)) as game:
        game.play_on()


def hand_over(path: Path, seat: str | None, question: int) -> None:
    opened(path).delegate(seat, question, "battle")


def assign(path: Path, seat: str | None, player: Player | None, typed_dice: bool | None) -> None:
    opened(path).assign(seat, player, typed_dice=typed_dice)


def advice(path: Path, seat: str | None, **asked: Any) -> fracas.Advice:
    return fracas.advise(opened(path), seat=seat, **asked)


def luck(path: Path, seat: str | None) -> Luck:
    return opened(path).luck(seat)

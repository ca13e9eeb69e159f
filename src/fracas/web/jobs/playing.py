"""Work on a game that is more than one call of the library."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import fracas
from fracas.errors import Fault
from fracas.games.game import Game
from fracas.games.questions import Question
from fracas.web.jobs.reading import Upload


class _Pause(Exception):
    """Stops `play_on`, which would otherwise keep a worker for as long as the advisor has moves."""


def _pause(game: Game, question: Question) -> str:
    raise _Pause


def begin(path: Path, upload: Upload, **settings: Any) -> tuple[tuple[str, ...], tuple[Fault, ...]]:
    """Write a new game, and give its seats and any warnings. The advisor's first move is left for later."""
    scenario = upload.load()
    with suppress(_Pause):
        Game.create(scenario, path, advisor=_pause, **settings).close()
    return scenario.seats, scenario.warnings


def awaits_advisor(game: Game) -> bool:
    seats = [seat for seat, player in game.players.items() if player == "advisor"]
    questions = [] if seats and game.outdated else map(game.pending, seats)
    return any(question and question.kind == "decision" for question in questions)


def advisors_move(path: Path) -> None:
    advisors = iter([fracas.advisor])
    with suppress(_Pause), Game.open(path, advisor=lambda *asked: next(advisors, _pause)(*asked)) as game:
        game.play_on()


def rolls(game: Game) -> list[dict[str, Any]]:
    return [{"roll": number, **event.to_dict()} for number, event in game.rolls().items()]

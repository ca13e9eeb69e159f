"""Fracas referees tabletop science-fiction combat and works out its odds.

The names here are the whole public library. Every module below this one is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from fracas.advice.odds import odds
from fracas.analysis.results import Odds, Outcome
from fracas.analysis.story import Event, Story, run
from fracas.errors import BadInput, Fault, IllegalAnswer, TooLarge
from fracas.scenarios import Scenario, load

if TYPE_CHECKING:
    from fracas.games.game import Game
    from fracas.games.questions import Option, Question, Stale

# Imported when first used, so that one battle does not pay for loading them.
_LAZY = {"Game": "games.game", "Option": "games.questions", "Question": "games.questions", "Stale": "games.questions"}

__all__ = [
    "BadInput",
    "Event",
    "Fault",
    "Game",
    "IllegalAnswer",
    "Odds",
    "Option",
    "Outcome",
    "Question",
    "Scenario",
    "Stale",
    "Story",
    "TooLarge",
    "load",
    "odds",
    "run",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _LAZY:
            raise AttributeError(f"module 'fracas' has no attribute {name!r}")
        return getattr(import_module(f"fracas.{_LAZY[name]}"), name)

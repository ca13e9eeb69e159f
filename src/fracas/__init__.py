"""Fracas referees tabletop science-fiction combat and works out its odds.

The names here are the whole public library. Every module below this one is private.
"""

from fracas.advice.odds import odds
from fracas.analysis.results import Odds, Outcome
from fracas.analysis.story import Event, Story, run
from fracas.errors import BadInput, Fault, IllegalAnswer, TooLarge
from fracas.scenarios import Scenario, load

__all__ = [
    "BadInput",
    "Event",
    "Fault",
    "IllegalAnswer",
    "Odds",
    "Outcome",
    "Scenario",
    "Story",
    "TooLarge",
    "load",
    "odds",
    "run",
]

"""Fracas referees tabletop science-fiction combat and works out its odds.

The names here are the whole public library.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from fracas.errors import BadInput, Fault, IllegalAnswer, TooLarge

if TYPE_CHECKING:
    from fracas.advice.advisor import advise, advisor
    from fracas.advice.environment import Environment as Environment
    from fracas.advice.game_odds import odds_by_round
    from fracas.advice.odds import odds
    from fracas.advice.report import Advice, Choice
    from fracas.analysis.battles import battles
    from fracas.analysis.causes import Cause, Why, why
    from fracas.analysis.intervals import Difference, Estimate
    from fracas.analysis.results import Odds, Outcome
    from fracas.analysis.story import Event, Story, run
    from fracas.engine.topics import Topic
    from fracas.fan_council_campaign.campaign import Campaign
    from fracas.games.game import Game
    from fracas.games.questions import Option, Question, Stale
    from fracas.games.standing import StandingAnswer
    from fracas.scenarios import Scenario, load
    from fracas.sweeps.comparison import Comparison, compare
    from fracas.sweeps.findings import Search
    from fracas.sweeps.grids import solve, sweep
    from fracas.sweeps.prices import Prices
    from fracas.sweeps.pricing import points
    from fracas.sweeps.results import Point, Sweep
    from fracas.sweeps.round_robin import Matchups, matchups
    from fracas.sweeps.search import cheapest
    from fracas.sweeps.sensitivity import sensitivity

# Imported when first used, so that a command pays only for what it needs.
_LAZY = {
    "advice.advisor": ("advise", "advisor"),
    "advice.environment": ("Environment",),  # It needs an extra, so `import *` leaves it out.
    "advice.game_odds": ("odds_by_round",),
    "advice.odds": ("odds",),
    "advice.report": ("Advice", "Choice"),
    "analysis.battles": ("battles",),
    "analysis.causes": ("Cause", "Why", "why"),
    "analysis.intervals": ("Difference", "Estimate"),
    "analysis.results": ("Odds", "Outcome"),
    "analysis.story": ("Event", "Story", "run"),
    "fan_council_campaign.campaign": ("Campaign",),
    "engine.topics": ("Topic",),
    "games.game": ("Game",),
    "games.questions": ("Option", "Question", "Stale"),
    "games.standing": ("StandingAnswer",),
    "scenarios": ("Scenario", "load"),
    "sweeps.comparison": ("Comparison", "compare"),
    "sweeps.findings": ("Search",),
    "sweeps.grids": ("solve", "sweep"),
    "sweeps.prices": ("Prices",),
    "sweeps.pricing": ("points",),
    "sweeps.results": ("Point", "Sweep"),
    "sweeps.round_robin": ("Matchups", "matchups"),
    "sweeps.search": ("cheapest",),
    "sweeps.sensitivity": ("sensitivity",),
}

__all__ = [
    "Advice",
    "BadInput",
    "Campaign",
    "Cause",
    "Choice",
    "Comparison",
    "Difference",
    "Estimate",
    "Event",
    "Fault",
    "Game",
    "IllegalAnswer",
    "Matchups",
    "Odds",
    "Option",
    "Outcome",
    "Point",
    "Prices",
    "Question",
    "Scenario",
    "Search",
    "Stale",
    "StandingAnswer",
    "Story",
    "Sweep",
    "TooLarge",
    "Topic",
    "Why",
    "advise",
    "advisor",
    "battles",
    "cheapest",
    "compare",
    "load",
    "matchups",
    "odds",
    "odds_by_round",
    "points",
    "run",
    "sensitivity",
    "solve",
    "sweep",
    "why",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _LAZY.items():
            if name in names:
                return getattr(import_module(f"fracas.{module}"), name)
        raise AttributeError(f"module 'fracas' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*__all__, *globals()})

"""The numbers that `scripts/fit-expert` finds by self-play, and keeps in a rule set's `doctrine/weights.toml`."""

import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from math import tanh
from typing import NamedTuple

Weights = Mapping[str, float]


class Fitted(NamedTuple):
    #: What the expert weighs in its choices.
    play: Weights
    #: What each feature of a position adds to the log-odds of winning.
    evaluation: Weights

    def chance_of_winning(self, features: Mapping[str, float]) -> float:
        log_odds = sum(self.evaluation.get(name, 0) * value for name, value in features.items())
        return (1 + tanh(log_odds / 2)) / 2


@cache
def fitted_for(package: str) -> Fitted:
    return Fitted(**tomllib.loads(files(package).joinpath("weights.toml").read_text("utf-8")))

"""The odds of a scenario, or of a game from where it stands."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from fracas.analysis.budget import Progress
from fracas.analysis.chances import Method, scenario_odds
from fracas.analysis.results import Odds
from fracas.analysis.workers import Jobs
from fracas.errors import BadInput
from fracas.scenarios import Scenario, Source, load

if TYPE_CHECKING:
    from fracas.games.game import Game


def odds(
    scenario: "Source | Game",
    facts: Iterable[str] | None = None,
    *,
    seat: str | None = None,
    given: Iterable[str] = (),
    exact: bool = False,
    best_play: bool = False,
    trials: int | None = None,
    precision: float | None = None,
    seed: int | None = None,
    jobs: Jobs = 1,
    progress: Progress | None = None,
) -> Odds:
    """The distribution of these facts (by default all; `*` matches any part of a name) at the battle's end.

    For a game, they are the odds from where it stands. With a `seat`, they rest only on what that seat knows.
    `given` keeps only the battles that end so: `["winner=red", "rounds<=3"]`.

    The odds are exact if that is quick, and sampled if not. `exact` insists, raising `TooLarge` past its budget;
    `trials` samples that many battles; `precision` samples, if need be, until chances are known within that.
    With `best_play` every side takes its open decisions as well as can be done, which only a small fight allows.
    `jobs` is a number of processes or an executor, and never changes the answer. `progress` is told the share done.
    """
    method = replace(Method.of(exact, trials, precision, seed), stops_when_precise=True)
    if best_play and (trials or precision):
        raise BadInput("best play is worked out exactly: leave out the trials and the precision")
    if not best_play and seat is None and isinstance(scenario, Scenario | str | os.PathLike | Mapping):
        return scenario_odds(load(scenario), facts, method, given=given, jobs=jobs, progress=progress, answers=True)
    # A scenario's odds need not load saved games' code.
    from fracas.advice.best_play import best_play_odds
    from fracas.advice.game_odds import odds_from
    from fracas.advice.situation import Situation

    situation = Situation.of(scenario, seat)
    if best_play:
        return best_play_odds(situation, facts, given, progress)
    return odds_from(situation, facts, method, given=given, jobs=jobs, progress=progress)

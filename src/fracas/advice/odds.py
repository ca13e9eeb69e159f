"""The odds of a scenario, or of a game from where it stands."""

from collections.abc import Iterable

from fracas.analysis.budget import Progress
from fracas.analysis.chances import Method, scenario_odds
from fracas.analysis.results import Odds
from fracas.analysis.workers import Jobs
from fracas.scenarios import Source, load


def odds(
    scenario: Source,
    facts: Iterable[str] | None = None,
    *,
    given: Iterable[str] = (),
    exact: bool = False,
    trials: int | None = None,
    precision: float | None = None,
    seed: int | None = None,
    jobs: Jobs = 1,
    progress: Progress | None = None,
) -> Odds:
    """The distribution of these facts (by default all; `*` matches any part of a name)."""
    method = Method.of(exact, trials, precision, seed)
    return scenario_odds(load(scenario), facts, method, given=given, jobs=jobs, progress=progress)

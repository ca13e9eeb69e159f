"""`fracas odds`."""

from typing import Annotated

from cyclopts import Parameter

import fracas
from fracas.cli.arguments import AsJson, Changes, ReportFormat, ScenarioName, Seed, load_scenario
from fracas.cli.output import progress_bar, show
from fracas.scenarios.loading import battle_of


def odds(
    scenario: ScenarioName,
    /,
    *,
    fact: Annotated[list[str] | None, Parameter(help="A fact to give; * matches anything. May be repeated.")] = None,
    exact: Annotated[bool, Parameter(help="Insist on exact odds.")] = False,
    trials: Annotated[int | None, Parameter(help="Sample this many battles.")] = None,
    seed: Seed = None,
    changes: Changes = None,
    format: ReportFormat = "text",
    as_json: AsJson = False,
) -> None:
    """Work out the chance of each ending: exactly if that is quick, and otherwise by sampling.

    Example: `fracas odds raid-over-ceres --fact factory.state`
    """
    loaded = load_scenario(scenario, changes)
    facts = fact or (None if as_json else [headline.fact for headline in battle_of(loaded).headlines()])
    with progress_bar("Budget used" if exact else "Sampling") as progress:
        found = fracas.odds(loaded, facts, exact=exact, trials=trials, seed=seed, progress=progress)
    show(found, format, as_json)

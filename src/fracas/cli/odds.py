"""`fracas odds`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

import fracas
from fracas.cli.arguments import (
    AsJson,
    Changes,
    Cores,
    Exactly,
    GameOrScenario,
    Precision,
    ReportFormat,
    Seat,
    Seed,
    Trials,
    cores,
    game_or_scenario,
)
from fracas.cli.output import Result, progress_bar, show
from fracas.errors import BadInput
from fracas.scenarios.loading import Scenario, battle_of

if TYPE_CHECKING:
    from fracas.games.game import Game

_ROUNDS_SHOWN = 6


def odds(
    scenario: GameOrScenario,
    /,
    *,
    fact: Annotated[
        list[str] | None, Parameter(help="A fact or an expression over facts; `*` matches anything. May be repeated.")
    ] = None,
    given: Annotated[
        list[str] | None, Parameter(metavar="CONDITION", help="Count only battles that end so. May be repeated.")
    ] = None,
    by_round: Annotated[bool, Parameter(help="Show how the odds move. Each --fact is then as for `sweep`.")] = False,
    seat: Seat = None,
    exact: Exactly = False,
    trials: Trials = None,
    precision: Precision = None,
    seed: Seed = None,
    changes: Changes = None,
    jobs: Cores = None,
    format: ReportFormat = "text",
    as_json: AsJson = False,
) -> None:
    """Work out the chance of each ending: exactly if that is quick, and otherwise by sampling.

    Example: `fracas odds raid-over-ceres --fact factory.state`
    """
    found: Result
    with game_or_scenario(scenario, changes) as source, progress_bar("Budget used" if exact else "Sampling") as bar:
        if not by_round:
            facts = fact or (None if as_json else _headlines(source, seat))
            found = fracas.odds(
                source,
                facts,
                seat=seat,
                given=given or (),
                exact=exact,
                trials=trials,
                precision=precision,
                seed=seed,
                jobs=cores(jobs),
                progress=bar,
            )
        elif given or exact or precision or (seat and isinstance(source, Scenario)):
            raise BadInput("--by-round does not go with --given, --exact or --precision, nor with --as for a scenario")
        elif isinstance(source, Scenario):
            rounds = {"rounds": range(1, int(source.data.get("rounds", _ROUNDS_SHOWN)) + 1)}
            found = fracas.sweep(source, rounds, fact, trials=trials, seed=seed, jobs=cores(jobs), progress=bar)
        else:
            found = fracas.odds_by_round(
                source, fact, seat=seat, trials=trials, seed=seed, jobs=cores(jobs), progress=bar
            )
    show(found, format, as_json)


def _headlines(source: "Scenario | Game", seat: str | None) -> Sequence[str]:
    if isinstance(source, Scenario) and seat is None:
        return [headline.fact for headline in battle_of(source).headlines()]
    from fracas.advice.prospects import outlook_on

    outlook = outlook_on(source, seat)
    return [headline.fact for headline in outlook.battle.headlines() if headline.fact in outlook.facts]

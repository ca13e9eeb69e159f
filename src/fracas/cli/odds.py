"""`fracas odds`."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

import fracas
from fracas.cli.arguments import AsJson, Effort, Force, GameOrScenario, ReportFormat, Seat, game_or_scenario
from fracas.cli.output import progress_bar, show
from fracas.errors import BadInput
from fracas.reports import Reportable
from fracas.scenarios.loading import Scenario, battle_of

if TYPE_CHECKING:
    from fracas.games.game import Game

_ROUNDS_SHOWN = 6
_USUAL = Effort()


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
    best_play: Annotated[bool, Parameter(help="Solve a small fight, with every side playing its best.")] = False,
    by_round: Annotated[bool, Parameter(help="Show how the odds move. Each --fact is then as for `sweep`.")] = False,
    why: Annotated[bool, Parameter(help="Group the defeats by what decided them; with --as, that seat's.")] = False,
    battles: Annotated[
        Path | None, Parameter(metavar="FILE.csv", help="Write a row for each battle, with a seed for `run`.")
    ] = None,
    force: Force = False,
    seat: Seat = None,
    effort: Effort = _USUAL,
    format: ReportFormat = "text",
    as_json: AsJson = False,
) -> None:
    """Work out the chance of each ending: exactly if that is quick, and otherwise by sampling.

    Example: `fracas odds raid-over-ceres --fact factory.state`
    """
    if best_play and (why or battles or by_round):
        raise BadInput("--best-play does not go with --why, --battles or --by-round")
    found: Reportable
    with (
        game_or_scenario(scenario, effort.changes) as source,
        effort.workers() as jobs,
        progress_bar("Budget used" if effort.exact or best_play else "Sampling") as bar,
    ):
        how: dict[str, Any] = {**effort.method, "jobs": jobs, "progress": bar}
        if why or battles:
            from fracas.analysis.causes import explained, sides_asked_about
            from fracas.analysis.chances import Method

            if by_round or not isinstance(source, Scenario):
                raise BadInput("--why and --battles replay whole battles: give a scenario, and leave out --by-round")
            if battles and (effort.exact or (seat and not why)):
                raise BadInput("--battles samples whole battles as `run` fights them: leave out --exact and --as")
            shown = fact or (None if as_json else ["winner"] if why else _headlines(source, None))
            sides = sides_asked_about(source, seat) if why else ()
            explain = partial(explained, source, shown, sides, Method.of(**effort.method), given or (), jobs, bar)
            found = _with_rows(explain, source, fact, battles, force) if battles else explain()
        elif not by_round:
            facts = fact or (None if as_json else _headlines(source, seat))
            found = fracas.odds(source, facts, seat=seat, given=given or (), best_play=best_play, **how)
        elif given or effort.exact or effort.precision or (seat and isinstance(source, Scenario)):
            raise BadInput("--by-round does not go with --given, --exact or --precision, nor with --as for a scenario")
        elif isinstance(source, Scenario):
            rounds = {"rounds": range(1, int(source.data.get("rounds", _ROUNDS_SHOWN)) + 1)}
            found = fracas.sweep(source, rounds, fact, **how)
        else:
            del how["exact"], how["precision"]
            found = fracas.odds_by_round(source, fact, seat=seat, **how)
    show(found, format, as_json)


def _with_rows(
    explain: Callable[..., Reportable], scenario: Scenario, facts: Sequence[str] | None, file: Path, force: bool
) -> Reportable:
    """Writes a row for each battle that it samples."""
    from fracas.analysis.battles import columns_of
    from fracas.files.export import csv_rows

    if file.suffix.lower() != ".csv":
        raise BadInput(f'--battles names a file that ends in .csv, not "{file}"; --trials gives the number of battles')
    columns = columns_of(scenario, facts)
    with csv_rows(file, replace=force) as write:
        write(dict.fromkeys(("seed", "first", *columns)))
        return explain(also=columns, each=lambda battle: write(battle.record(columns).values()))


def _headlines(source: "Scenario | Game", seat: str | None) -> Sequence[str]:
    if isinstance(source, Scenario) and seat is None:
        return [headline.fact for headline in battle_of(source).headlines()]
    from fracas.advice.situation import Situation

    situation = Situation.of(source, seat)
    return [headline.fact for headline in situation.battle.headlines() if headline.fact in situation.facts]

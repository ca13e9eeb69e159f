"""Arguments that mean the same in every command."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

import fracas
from fracas.cli.output import warn
from fracas.errors import BadInput
from fracas.files.paths import parse_assignments
from fracas.files.text import is_saved_game
from fracas.reports import Format
from fracas.scenarios import Scenario, load

if TYPE_CHECKING:
    from fracas.analysis.workers import Jobs
    from fracas.games.game import Game

ScenarioName = Annotated[str, Parameter(help="A scenario file, or the name of a bundled example.")]
GameOrScenario = Annotated[str, Parameter(help="A saved game, a scenario file, or a bundled example.")]
Changes = Annotated[
    list[str] | None, Parameter(name="--set", metavar="PATH=VALUE", help="Override one field. May be repeated.")
]
Seed = Annotated[int | None, Parameter(help="Makes the dice repeatable.")]
Seat = Annotated[str | None, Parameter(name="--as", metavar="SEAT", help="Show only what this seat may know.")]
ReportFormat = Annotated[Format, Parameter(name="--format", help="How to write the report.")]
AsJson = Annotated[bool, Parameter(name="--json", help="Print one JSON document instead of a report.")]
Force = Annotated[bool, Parameter(name="--force", help="Replace the file if it exists.")]
Cores = Annotated[int | None, Parameter(name="--jobs", help="Processes for long work. By default, one for each core.")]


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class Effort:
    """The flags of every command that works out odds."""

    exact: Annotated[bool, Parameter(help="Insist on exact odds.")] = False
    trials: Annotated[int | None, Parameter(help="Sample this many battles.")] = None
    precision: Annotated[
        float | None, Parameter(help="If sampling, do enough for chances within this: 0.01 is one point.")
    ] = None
    seed: Seed = None
    changes: Changes = None
    jobs: Cores = None
    cluster: Annotated[str | None, Parameter(metavar="ADDRESS", help="Run on this Dask scheduler.")] = None

    @property
    def method(self) -> dict[str, Any]:
        return {"exact": self.exact, "trials": self.trials, "precision": self.precision, "seed": self.seed}

    @contextmanager
    def workers(self) -> Iterator["Jobs"]:
        if not self.cluster:
            yield cores(self.jobs)
            return
        from fracas.sweeps.cluster import cluster

        with cluster(self.cluster) as executor:
            yield executor


def cores(asked: int | None) -> int:
    from fracas.analysis.workers import every_core  # Its imports are slow, and `run` does without them.

    return every_core() if asked is None else asked


def load_scenario(name: str, changes: Sequence[str] | None = None) -> Scenario:
    scenario = load(name, set=parse_assignments(changes))
    warn(*scenario.warnings)
    return scenario


@contextmanager
def game_or_scenario(name: str, changes: Sequence[str] | None) -> Iterator["Game | Scenario"]:
    if not is_saved_game(name):
        yield load_scenario(name, changes)
        return
    if changes:
        raise BadInput("--set changes a scenario; to change a game, use `fracas game override`")
    with fracas.Game.open(name) as game:
        yield game

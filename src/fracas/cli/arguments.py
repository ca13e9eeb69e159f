"""Arguments that mean the same in every command."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

import fracas
from fracas.cli.output import warn
from fracas.errors import BadInput
from fracas.files.paths import parse_assignment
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
Exactly = Annotated[bool, Parameter(name="--exact", help="Insist on exact odds.")]
Trials = Annotated[int | None, Parameter(help="Sample this many battles.")]
Precision = Annotated[
    float | None, Parameter(help="If sampling, do enough for chances within this: 0.01 is one point.")
]
Cores = Annotated[int | None, Parameter(name="--jobs", help="Processes for long work. By default, one for each core.")]
Cluster = Annotated[str | None, Parameter(metavar="ADDRESS", help="Run on this Dask scheduler.")]


@contextmanager
def workers(jobs: int | None, cluster: str | None) -> Iterator["Jobs"]:
    if not cluster:
        yield cores(jobs)
        return
    from fracas.sweeps.cluster import cluster as dask_cluster

    with dask_cluster(cluster) as executor:
        yield executor


def cores(asked: int | None) -> int:
    from fracas.analysis.workers import every_core  # Its imports are slow, and `run` does without them.

    return every_core() if asked is None else asked


def load_scenario(name: str, changes: Sequence[str] | None = None) -> Scenario:
    scenario = load(name, set=dict(map(parse_assignment, changes or ())))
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

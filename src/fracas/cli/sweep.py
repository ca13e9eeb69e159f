"""`fracas sweep`."""

import hashlib
import os
import sys
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

from cyclopts import Parameter

from fracas.analysis.workers import WorkersLost
from fracas.cli.arguments import (
    AsJson,
    Changes,
    Cores,
    Exactly,
    Force,
    Precision,
    ScenarioName,
    Seed,
    Trials,
    cores,
    load_scenario,
)
from fracas.cli.output import progress_bar, show
from fracas.errors import BadInput
from fracas.files.writing import check_replaceable, is_unedited_picture
from fracas.scenarios import Scenario
from fracas.sweeps import grids
from fracas.sweeps.axes import parse_axis
from fracas.sweeps.checkpoint import rules_digest
from fracas.sweeps.cluster import cluster as dask_cluster
from fracas.sweeps.results import Sweep, chart_file
from fracas.sweeps.sensitivity import sensitivity as one_at_a_time
from fracas.sweeps.survey import Settings, fingerprint

_FACT_HELP = "A condition such as `winner=red`, for its chance, or any number, for its mean. May be repeated."


def sweep(
    scenario: ScenarioName,
    /,
    *,
    vary: Annotated[
        list[str] | None, Parameter(metavar="PATH=1..6", help="Or `0..2:0.5`, or `close,long`. May be repeated.")
    ] = None,
    fact: Annotated[list[str] | None, Parameter(help=_FACT_HELP)] = None,
    solve: Annotated[bool, Parameter(help="Find the value that makes the fight even.")] = False,
    target: Annotated[float, Parameter(help="With --solve and --fact: the chance or mean wanted (0.5).")] = 0.5,
    sensitivity: Annotated[bool, Parameter(help="Find the statistics and rulings that matter most.")] = False,
    exact: Exactly = False,
    trials: Trials = None,
    precision: Precision = None,
    seed: Seed = None,
    changes: Changes = None,
    jobs: Cores = None,
    cluster: Annotated[str | None, Parameter(metavar="ADDRESS", help="Run on this Dask scheduler.")] = None,
    checkpoint: Annotated[Path | None, Parameter(help="Keep finished points in this file, and resume from it.")] = None,
    chart: Annotated[Path | None, Parameter(help="Save a chart as .html, .svg or .png.")] = None,
    force: Force = False,
    format: Annotated[
        Literal["text", "markdown", "bbcode", "html", "csv"], Parameter(help="How to write it.")
    ] = "text",
    as_json: AsJson = False,
) -> None:
    """Work out the odds over a grid of values. If interrupted, the same command resumes.

    Example: `fracas sweep raid-over-ceres --vary stacks.B.fuel=1..6 --chart fuel.html`
    """
    loaded = load_scenario(scenario, changes)
    work = _work(loaded, vary or [], fact or [], target if solve else None, sensitivity)
    if chart := chart and chart_file(chart):
        check_replaceable(chart, replace=force or is_unedited_picture(chart))
    request = fingerprint(loaded), rules_digest(loaded.ruleset), vary, fact, solve, exact, trials, precision, seed
    kept = checkpoint or _own_checkpoint(*request)
    settings = Settings(exact=exact, trials=trials, precision=precision, seed=seed, checkpoint=kept)
    try:
        with ExitStack() as stack:
            workers = stack.enter_context(dask_cluster(cluster)) if cluster else cores(jobs)
            swept = work(**settings, jobs=workers, progress=stack.enter_context(progress_bar("Sweeping")))
    except (KeyboardInterrupt, WorkersLost):
        if kept:
            print(f"Interrupted. The points so far are kept in {kept}; the same command resumes.", file=sys.stderr)
        raise
    if format == "csv" and not as_json:
        sys.stdout.write(swept.to_csv())
    else:
        show(swept, "text" if format == "csv" else format, as_json)
    if chart:
        swept.save_chart(chart, replace=force)
    if kept and not checkpoint:
        kept.unlink(missing_ok=True)


def _work(
    scenario: Scenario, vary: list[str], facts: list[str], target: float | None, sensitivity: bool
) -> Callable[..., Sweep]:
    axes: dict[str, list[Any]] = dict(map(parse_axis, vary))
    if len(axes) < len(vary):
        raise BadInput("a path is varied twice")
    if not sensitivity and target is None:
        return partial(grids.sweep, scenario, axes, facts)
    if len(facts) > 1:
        raise BadInput("--solve and --sensitivity take one --fact")
    if sensitivity and (axes or target is not None):
        raise BadInput("--sensitivity varies everything by itself; leave out --vary and --solve")
    if target is None:
        return partial(one_at_a_time, scenario, *facts)
    if len(axes) != 1:
        raise BadInput("--solve needs one --vary, with the range to search")
    return partial(grids.solve, scenario, *axes.popitem(), *facts, target=target)


def _own_checkpoint(*request: object) -> Path | None:
    """A file in the user's cache that only the same request finds again, or None if there is nowhere to write."""
    try:
        folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "fracas"
        folder.mkdir(parents=True, exist_ok=True)
    except (OSError, RuntimeError):
        return None
    name = f"sweep-{hashlib.sha256(repr(request).encode()).hexdigest()[:16]}.jsonl"
    return folder / name if os.access(folder, os.W_OK) else None

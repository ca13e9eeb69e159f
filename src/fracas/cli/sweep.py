"""`fracas sweep`."""

from collections.abc import Callable
from functools import partial
from typing import Annotated

from cyclopts import Parameter

import fracas
from fracas.cli.arguments import ScenarioName, load_scenario
from fracas.cli.studies import USUAL, Facts, Flags, carry_out
from fracas.errors import BadInput
from fracas.sweeps.axes import parse_axis
from fracas.sweeps.results import Study

_VARY_HELP = (
    "Or `0..2:0.5`, or `close,long`. In a path `*` is any name and `@red` a side's pieces; "
    "`+=` adds to each field and `*=` scales it. May be repeated."
)
_COST_HELP = "With --target: the price of 1 more of a varied path (1), or a cost for each value. May be repeated."


def sweep(
    scenario: ScenarioName,
    /,
    *,
    vary: Annotated[list[str] | None, Parameter(metavar="PATH=1..6", help=_VARY_HELP)] = None,
    fact: Facts = None,
    solve: Annotated[bool, Parameter(help="Find the value that makes the fight even.")] = False,
    target: Annotated[
        float | None, Parameter(help="Find the least value, or the cheapest mix, that reaches this chance or mean.")
    ] = None,
    cost: Annotated[list[str] | None, Parameter(metavar="PATH=PRICE", help=_COST_HELP)] = None,
    sensitivity: Annotated[bool, Parameter(help="Find the statistics and rulings that matter most.")] = False,
    flags: Flags = USUAL,
) -> None:
    """Work out the odds over a grid of values, or search it. If interrupted, the same command resumes.

    Example: `fracas sweep raid-over-ceres --vary stacks.B.fuel=1..6 --chart fuel.html`
    """
    loaded, axes, facts = load_scenario(scenario, flags.changes), dict(map(parse_axis, vary or ())), fact or []
    is_search = solve or target is not None
    if len(axes) < len(vary or ()):
        raise BadInput("a path is varied twice")
    if cost and target is None:
        raise BadInput("--cost prices a search; give a --target too")
    if (is_search or sensitivity) and len(facts) > 1:
        raise BadInput("--solve, --target and --sensitivity take one --fact")
    if sensitivity and (axes or is_search):
        raise BadInput("--sensitivity varies everything by itself; leave out --vary, --solve and --target")
    if solve and target is None and len(axes) != 1:
        raise BadInput("--solve needs one --vary, with the range to search; for a mix of several, give a --target")
    work: Callable[..., Study]
    if sensitivity:
        work = partial(fracas.sensitivity, loaded, *facts)
    elif target is not None:
        costs = {
            path: prices if len(prices) > 1 else prices[0] for path, prices in map(parse_axis, cost or ()) if prices
        }
        work = partial(fracas.cheapest, loaded, axes, *facts, target=target, costs=costs)
    elif solve:
        work = partial(fracas.solve, loaded, *axes.popitem(), *facts)
    else:
        work = partial(fracas.sweep, loaded, axes, facts)
    carry_out(work, flags, vary, solve, target, cost)

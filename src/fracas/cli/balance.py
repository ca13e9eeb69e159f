"""`fracas compare`, `fracas matchups` and `fracas points`."""

from functools import partial
from typing import Annotated

from cyclopts import Parameter

import fracas
from fracas.cli.arguments import ScenarioName, load_scenario
from fracas.cli.studies import USUAL, Facts, Flags, carry_out
from fracas.errors import BadInput
from fracas.files.paths import parse_assignments

ForceFiles = Annotated[str, Parameter(help="Force files, all of one game.")]
Arena = Annotated[
    str | None, Parameter(metavar="SCENARIO", help="Where they fight: all but the forces, for sides `red` and `blue`.")
]


def compare(
    a: ScenarioName,
    b: Annotated[str | None, Parameter(help="Another scenario. Without it, B is A as --set changes it.")] = None,
    /,
    *,
    fact: Facts = None,
    flags: Flags = USUAL,
) -> None:
    """Say whether a change makes a real difference, and how much. With two scenarios, --set changes both.

    Example: `fracas compare raid-over-ceres --set stacks.B.fuel=1`
    """
    if b is None and not flags.changes:
        raise BadInput("name a second scenario, or give the change with --set")
    first, second = load_scenario(a, None if b is None else flags.changes), load_scenario(b or a, flags.changes)
    carry_out(partial(fracas.compare, first, second, fact), flags)


def matchups(*forces: ForceFiles, arena: Arena = None, flags: Flags = USUAL) -> None:
    """Play every force against every other, from each side, and rate them.

    Example: `fracas matchups fleets/*.toml --chart matchups.html`
    """
    carry_out(partial(fracas.matchups, forces, arena, set=parse_assignments(flags.changes)), flags)


def points(
    *forces: ForceFiles,
    arena: Arena = None,
    cost: Annotated[
        list[str] | None, Parameter(metavar="NAME=PRICE", help="A printed cost, as under [costs]. May be repeated.")
    ] = None,
    pairings: Annotated[int | None, Parameter(help="How many pairs of random forces to fit on.")] = None,
    flags: Flags = USUAL,
) -> None:
    """Fit what each unit, weapon and trait in these forces is worth, and set it beside its printed cost.

    Example: `fracas points fleets/*.toml --cost frigate=40`
    """
    changes, costs = parse_assignments(flags.changes), parse_assignments(cost)
    carry_out(partial(fracas.points, forces, arena, costs=costs, pairings=pairings, set=changes), flags)

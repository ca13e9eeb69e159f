"""`fracas advise`."""

from typing import Annotated

from cyclopts import Parameter

from fracas.advice import advisor
from fracas.cli.arguments import AsJson, Changes, Cores, GameOrScenario, ReportFormat, Seed, cores, game_or_scenario
from fracas.cli.output import show


def advise(
    scenario: GameOrScenario,
    /,
    *,
    seat: Annotated[str | None, Parameter(name="--as", metavar="SEAT", help="Whose decision to weigh.")] = None,
    goal: Annotated[
        str | None,
        Parameter(help="A condition such as `rounds <= 3`, or a number. By default, what players of the game aim for."),
    ] = None,
    attack: Annotated[bool, Parameter(help="Weigh attacking against not attacking.")] = False,
    least: Annotated[bool, Parameter(help="Less of the goal is better.")] = False,
    seconds: Annotated[float | None, Parameter(help="How long to think (5).")] = None,
    trials: Annotated[int | None, Parameter(help="The most battles for each choice; alone, with no clock.")] = None,
    seed: Seed = None,
    changes: Changes = None,
    jobs: Cores = None,
    format: ReportFormat = "text",
    as_json: AsJson = False,
) -> None:
    """Rank the choices of the next decision, from what its seat knows.

    Example: `fracas advise raid-over-ceres --as white`
    """
    with game_or_scenario(scenario, changes) as source:
        advice = advisor.advise(
            source,
            seat=seat,
            goal=goal,
            attack=attack,
            least=least,
            seconds=seconds,
            trials=trials,
            seed=seed,
            jobs=cores(jobs),
        )
    show(advice, format, as_json)

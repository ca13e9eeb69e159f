"""`fracas check`."""

from fracas.cli.arguments import AsJson, Changes, ScenarioName, load_scenario
from fracas.cli.output import print_document, print_json
from fracas.reports import Document
from fracas.scenarios.loading import battle_of


def check(scenario: ScenarioName, /, *, changes: Changes = None, as_json: AsJson = False) -> None:
    """Validate a scenario without fighting it, and show the forces as they were understood.

    Example: `fracas check raid-over-ceres --set stacks.B.fuel=3`
    """
    loaded = load_scenario(scenario, changes)
    if as_json:
        warnings = [str(warning) for warning in loaded.warnings]
        print_json({"ruleset": loaded.ruleset, "seats": loaded.seats, "facts": loaded.fact_names, "warnings": warnings})
    else:
        battle = battle_of(loaded)
        forces = battle.view(battle.state.start(), None)
        print_document(Document(loaded.title, f"This is a legal {loaded.ruleset} scenario.", forces))

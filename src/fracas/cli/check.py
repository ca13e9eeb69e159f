"""`fracas check`."""

from pathlib import Path
from tempfile import TemporaryDirectory

import fracas
from fracas.cli.arguments import AsJson, Changes, ScenarioName, load_scenario
from fracas.cli.output import print_document, print_json, warn
from fracas.errors import BadInput
from fracas.files.documents import parse_document
from fracas.files.paths import parse_assignments
from fracas.files.text import MAX_FILE_BYTES, read_bytes
from fracas.reports import Document
from fracas.scenarios.duels import sparring
from fracas.scenarios.force_files import FORCE
from fracas.scenarios.loading import battle_of


def check(scenario: ScenarioName, /, *, changes: Changes = None, as_json: AsJson = False) -> None:
    """Validate a scenario, a force or a campaign file without fighting it, and show it as it was understood.

    Example: `fracas check raid-over-ceres --set stacks.B.fuel=3`
    """
    verdict = "This is a legal {} scenario."
    try:
        loaded = load_scenario(scenario, changes)
    except BadInput:
        keys = _keys_of(Path(scenario))
        if "factions" in keys and not changes:
            _check_campaign(scenario, as_json)
            return
        if FORCE not in keys:
            raise
        loaded = sparring(scenario, set=parse_assignments(changes))
        verdict = "This is a legal {} force. Here it faces a sparring partner."
        warn(*loaded.warnings)
    if as_json:
        warnings = [str(warning) for warning in loaded.warnings]
        print_json({"ruleset": loaded.ruleset, "seats": loaded.seats, "facts": loaded.fact_names, "warnings": warnings})
    else:
        battle = battle_of(loaded)
        forces = battle.view(battle.state.start(), None)
        print_document(Document(loaded.title, verdict.format(loaded.ruleset), forces))


def _keys_of(file: Path) -> set[str]:
    try:
        return set(parse_document(read_bytes(file), "", MAX_FILE_BYTES).data)
    except BadInput:
        return set()


def _check_campaign(file: str, as_json: bool) -> None:
    with TemporaryDirectory() as folder, fracas.Campaign.create(file, Path(folder) / "trial.fracas") as campaign:
        warn(*campaign.warnings)
        if as_json:
            facts = list(campaign.facts(None))
            warnings = [str(warning) for warning in campaign.warnings]
            print_json({"ruleset": "fan-council", "seats": campaign.factions, "facts": facts, "warnings": warnings})
        else:
            verdict = (
                f"This is a legal campaign file, of {len(campaign.factions)} factions. `fracas campaign new` starts it."
            )
            print_document(Document(campaign.title, verdict, ()))

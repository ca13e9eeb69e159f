"""`fracas import`."""

import sys
from pathlib import Path
from typing import Annotated, Any

import tomli_w
from cyclopts import App, Parameter

from fracas.cli.arguments import AsJson
from fracas.cli.output import print_json, warn
from fracas.errors import BadInput, Fault
from fracas.files.text import read_bytes
from fracas.rulesets.expanse.scenario.foundry import read_actor
from fracas.rulesets.expanse.scenario.foundry.draft import ShipDraft, unique_key

app = App(
    name="import", help="Turn other tools' files into scenario tables.\n\nExample: `fracas import foundry frigate.json`"
)


@app.command
def foundry(
    files: Annotated[list[Path], Parameter(help="Ship actors exported from Foundry VTT.", name="FILE")],
    /,
    *,
    as_json: AsJson = False,
) -> None:
    """Print Expanse ships from Foundry VTT as [ships.NAME] tables, and list what was not understood.

    Example: `fracas import foundry frigate.json destroyer.json >> my-fight.toml`
    """
    drafts = _read_all(files)
    if as_json:
        ships = {name: draft.table for name, draft in drafts.items()}
        print_json({"ships": ships, "not_understood": {name: draft.not_understood for name, draft in drafts.items()}})
    else:
        sys.stdout.write("".join(_toml(name, draft) for name, draft in drafts.items()))
    warn(*(f"{draft.title}: not understood: {what}" for draft in drafts.values() for what in draft.not_understood))


def _read_all(files: list[Path]) -> dict[str, ShipDraft]:
    drafts: dict[str, ShipDraft] = {}
    faults: list[Fault] = []
    for file in files:
        try:
            draft = read_actor(read_bytes(file), str(file))
        except BadInput as error:
            faults += error.faults
        else:
            # A ship's name is its side's unless another is given, and no side may be "none".
            drafts[unique_key(draft.title, [*drafts, "none"], "ship")] = draft
    if faults:
        raise BadInput(*faults)
    return drafts


def _toml(name: str, draft: ShipDraft) -> str:
    """It opens with a blank line, so that it can be added to the end of any scenario."""
    comments = [draft.title, *(f"Not understood: {what}" for what in draft.not_understood)]
    tables: dict[str, Any] = {"ships": {name: draft.table}}
    return "\n" + "".join(f"# {comment}\n" for comment in comments) + tomli_w.dumps(tables)

"""`fracas new`."""

import sys
from typing import Annotated

from cyclopts import Parameter

from fracas.cli.arguments import AsJson
from fracas.cli.output import print_json
from fracas.engine import registry
from fracas.errors import BadInput, unknown
from fracas.files.documents import parse_document


def new(
    name: Annotated[str, Parameter(help="A rule set or a bundled example.")], /, *, as_json: AsJson = False
) -> None:
    """Print a commented scenario to start from.

    Example: `fracas new medium-frontier > my-raid.toml`
    """
    examples, rulesets = registry.examples(), registry.ruleset_ids()
    if name not in (*rulesets, *examples):
        raise BadInput(unknown("rule set or example", name, [*rulesets, *examples]))
    file = examples[registry.ruleset(name).catalogue.starter if name in rulesets else name]
    document = parse_document(file.read_bytes(), file.name)
    if as_json:
        print_json(document.data)
    else:
        sys.stdout.write(document.text)

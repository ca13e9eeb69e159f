"""`fracas new`."""

import sys
from typing import Annotated

from cyclopts import Parameter

from fracas.cli.arguments import AsJson
from fracas.cli.output import print_json
from fracas.files.documents import parse_document
from fracas.scenarios.ready_made import example_file


def new(
    name: Annotated[str, Parameter(help="A rule set or a bundled example.")], /, *, as_json: AsJson = False
) -> None:
    """Print a commented scenario to start from.

    Example: `fracas new medium-frontier > my-raid.toml`
    """
    file = example_file(name)
    document = parse_document(file.read_bytes(), file.name)
    if as_json:
        print_json(document.data)
    else:
        sys.stdout.write(document.text)

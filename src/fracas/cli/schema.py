"""`fracas schema`."""

import json
from typing import Annotated

from cyclopts import Parameter

from fracas.cli.arguments import AsJson
from fracas.scenarios.json_schema import json_schema


def schema(ruleset: Annotated[str, Parameter(help="A rule set.")], /, *, as_json: AsJson = True) -> None:
    """Print the JSON Schema of a rule set's scenarios, for completion in editors.

    Example: `fracas schema expanse > expanse.schema.json`
    """
    print(json.dumps(json_schema(ruleset), indent=2))

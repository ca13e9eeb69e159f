"""What a rule set offers to build a fight from. That is its examples, and its `ready-made.toml`."""

import json
import tomllib
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

from fracas.engine import registry
from fracas.errors import BadInput, unknown


class ReadyMade(NamedTuple):
    #: The text of a fight with nobody in it.
    blank: str
    #: Names for the sides, in the order in which they are offered.
    sides: list[str]
    #: Entries as a scenario writes them, by the key of the table that they go into, such as `ships` or `weapons`.
    shelves: dict[str, dict[str, Any]]


@cache
def ready_made(ruleset: str) -> ReadyMade:
    file = files(registry.ruleset(ruleset).package) / "ready-made.toml"
    shelves = tomllib.loads(file.read_text("utf-8")) if file.is_file() else {}
    blank = f'ruleset = {json.dumps(registry.ruleset_id(ruleset))}\ntitle = "New fight"\n{shelves.pop("blank", "")}'
    return ReadyMade(blank, shelves.pop("sides", []), shelves)


def example_file(name: str) -> Path:
    """A bundled example or, for a rule set, its starter."""
    examples, rulesets = registry.examples(), registry.ruleset_ids()
    if name not in (*rulesets, *examples):
        raise BadInput(unknown("rule set or example", name, [*rulesets, *examples]))
    return examples[registry.ruleset(name).catalogue.starter if name in rulesets else name]

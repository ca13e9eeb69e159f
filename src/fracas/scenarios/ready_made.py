"""What a rule set offers to build a fight from. It is in the package's `ready-made.toml`."""

import json
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from fracas.engine import registry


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

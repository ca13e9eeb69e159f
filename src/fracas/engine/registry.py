"""Finds rule sets, and their bundled examples, through the entry-point group `fracas.rulesets`."""

from functools import cache
from importlib.metadata import EntryPoint, entry_points
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from fracas.engine.ruleset import RuleSet
from fracas.errors import BadInput, Fault, unknown
from fracas.files.text import squashed


@cache
def _entry_points() -> dict[str, EntryPoint]:
    return {point.name: point for point in sorted(entry_points(group="fracas.rulesets"), key=lambda p: p.name)}


def ruleset_ids() -> list[str]:
    return list(_entry_points())


def look_again() -> None:
    _entry_points.cache_clear()


def is_bundled(name: str) -> bool:
    return _entry_points()[ruleset_id(name)].module.startswith("fracas.")


def ruleset_id(name: str) -> str:
    """The id of the rule set that somebody has named, however they spaced or capitalised it."""
    for known in _entry_points():
        if squashed(known) == squashed(name):
            return known
    raise BadInput(Fault(unknown("rule set", name, _entry_points()), ("ruleset",)))


def ruleset(name: str) -> RuleSet[Any]:
    found: RuleSet[Any] = _entry_points()[ruleset_id(name)].load()
    return found


def examples_of(name: str) -> dict[str, Path]:
    """A rule set's examples by name, found without importing it: one game should not pay for loading five."""
    spec = find_spec(_entry_points()[ruleset_id(name)].module)
    if not spec or not spec.origin:
        return {}
    return {file.stem: file for file in sorted(Path(spec.origin).parent.glob("examples/*.toml"))}


def examples() -> dict[str, Path]:
    return {example: file for name in ruleset_ids() for example, file in examples_of(name).items()}

"""The traits and statuses that come with a rule set."""

import tomllib
from collections.abc import Iterable
from difflib import get_close_matches
from functools import cache
from importlib.resources import files

from fracas.engine.effects.fields import Definitions

TAKEN_FOR_NOTES = "passed over, since the scenario defines no such trait"
_ALIKE = 0.75


@cache
def library_of(package: str) -> Definitions:
    file = files(package) / "traits.toml"
    return Definitions.model_validate(tomllib.loads(file.read_text("utf-8")) if file.is_file() else {})


def are_notes(written: Iterable[str], scenario: Definitions, package: str) -> bool:
    """Whether a sheet's column of traits is the player's own: nothing in it is like a trait that could be meant."""
    if not (names := {name.casefold() for name in written}) or scenario.house_rules:
        return False
    library = library_of(package)
    # A saved game holds copies of what it has borrowed from the library, which must not change the answer.
    if scenario.traits.keys() - library.traits.keys() or scenario.statuses.keys() - library.statuses.keys():
        return False
    return not any(get_close_matches(name, library.traits, cutoff=_ALIKE) for name in names)

"""Two forces' files, set against each other."""

import os
from collections.abc import Mapping
from pathlib import Path

from fracas.engine import registry
from fracas.errors import BadInput, Fault
from fracas.files.documents import parse_document
from fracas.files.text import read_bytes
from fracas.scenarios.force_files import format_of
from fracas.scenarios.loading import Scenario, Source, load

SIDES = "red", "blue"

ForceFile = str | os.PathLike[str]


def duel(
    red: ForceFile, blue: ForceFile, arena: Source | None = None, *, set: Mapping[str, object] | None = None
) -> Scenario:
    """A fight between the sides `red` and `blue`. `arena` is a scenario's file or data that has all but its forces."""
    files = {side: os.fspath(file) for side, file in zip(SIDES, (red, blue), strict=True)}
    if arena is not None:
        changes = {f"forces.{side}.file": str(Path(file).absolute()) for side, file in files.items()}
        return load(arena, set=changes | dict(set or {}))
    ruleset = parse_document(read_bytes(Path(red)), files["red"]).data.get("ruleset")
    if not isinstance(ruleset, str):
        raise BadInput(Fault("is required", ("ruleset",), file=files["red"]))
    heading = {"ruleset": ruleset, "title": " against ".join(Path(file).stem for file in files.values())}
    return load(heading | format_of(registry.ruleset(ruleset)).arena(*SIDES) | {"forces": files}, set=set)

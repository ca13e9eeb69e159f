"""A force's file, set against another or against a sparring partner."""

import os
from collections.abc import Mapping
from pathlib import Path

from fracas.engine import registry
from fracas.engine.forces import Data
from fracas.errors import BadInput, Fault
from fracas.files.documents import Document, parse_document
from fracas.files.text import read_bytes
from fracas.scenarios.force_files import format_of
from fracas.scenarios.loading import Scenario, Source, from_document, load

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
    return load(_plain_arena(files["red"]) | {"forces": files}, set=set)


def duel_among(files: Mapping[str, bytes], red: str, blue: str, *, set: Mapping[str, object] | None = None) -> Scenario:
    """The same with no arena, between two of these files. Nothing is read from the disk."""
    data = _plain_arena(red, files[red]) | {"forces": dict(zip(SIDES, (red, blue), strict=True))}
    return load(from_document(Document("", "", data), files), set=set)


def sparring(file: ForceFile, *, set: Mapping[str, object] | None = None) -> Scenario:
    """A force against one token piece, which is enough to check it against the rules."""
    data = _plain_arena(file := os.fspath(file))
    form, (attacker, defender) = format_of(registry.ruleset(data["ruleset"])), SIDES
    partner = {form.pieces: {"sparring-partner": form.sparring_partner | {form.side: attacker}}}
    return load(data | partner | {"title": Path(file).stem, "forces": {defender: file}}, set=set)


def _plain_arena(file: str, content: bytes | None = None) -> Data:
    ruleset = parse_document(content or read_bytes(Path(file)), file).data.get("ruleset")
    if not isinstance(ruleset, str):
        raise BadInput(Fault("is required", ("ruleset",), file=file))
    return {"ruleset": ruleset} | format_of(registry.ruleset(ruleset)).arena(*SIDES)

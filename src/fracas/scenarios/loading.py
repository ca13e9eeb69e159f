"""Loads a scenario from a file, a bundled example or plain data."""

import copy
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from fracas.engine import Battle, Context, registry
from fracas.errors import BadInput, Fault, FieldPath, near, unknown
from fracas.files.documents import Document, check_nesting, parse_document
from fracas.files.paths import assign, parse_path
from fracas.files.text import read_bytes
from fracas.scenarios.validation import validate


@dataclass(frozen=True)
class Scenario:
    """A fight, checked against its rules and ready to run."""

    ruleset: str
    title: str
    #: The scenario as it was written, with any changes made.
    data: Mapping[str, Any] = field(repr=False)
    #: The other files that it names, such as card sheets.
    files: Mapping[str, bytes] = field(repr=False)
    warnings: tuple[Fault, ...] = field(repr=False)
    _battle: Battle = field(repr=False, compare=False)

    @property
    def seats(self) -> tuple[str, ...]:
        return self._battle.seats

    @property
    def fact_names(self) -> tuple[str, ...]:
        return tuple(self._battle.facts())

    def __reduce__(self) -> tuple[Any, ...]:
        # A battle is full of closures, so another process builds its own.
        return from_data, (self.data, self.files, self.title)


Source = Scenario | str | os.PathLike[str] | Mapping[str, Any]


def load(source: Source, *, set: Mapping[str, object] | None = None) -> Scenario:
    """Load a scenario from a path, the name of a bundled example, or its data.

    `set` overrides fields by their dotted paths. Raises `BadInput` with every fault found.
    """
    changes = {parse_path(path): value for path, value in (set or {}).items()}
    if isinstance(source, Scenario):
        if not changes:
            return source
        return _build(Document("", "", dict(source.data)), changes, _among(source.files), source.title)
    if isinstance(source, Mapping):
        return _build(Document("", "", dict(source)), changes, _beside(Path()), "")
    path = _locate(os.fspath(source))
    document = parse_document(read_bytes(path), os.fspath(source))
    return _build(document, changes, _beside(path.parent), path.stem)


def from_data(data: Mapping[str, Any], files: Mapping[str, bytes], title: str = "") -> Scenario:
    """Load a scenario that may read these files and nothing on disk."""
    return from_document(Document("", "", dict(data)), files, title)


def from_document(document: Document, files: Mapping[str, bytes], title: str = "") -> Scenario:
    return _build(document, {}, _among(files), title)


def battle_of(scenario: Scenario) -> Battle:
    """The rule set's own object, which is no part of the public library."""
    return scenario._battle


def _locate(name: str) -> Path:
    if os.path.isfile(name):  # noqa: PTH113 (Path.is_file raises on an overlong name)
        return Path(name)
    examples = registry.examples()
    if name in examples:
        return examples[name]
    if "." in name or os.sep in name:
        return Path(name)
    raise BadInput(unknown("file or example", name, examples))


def _beside(folder: Path) -> Callable[[str], bytes]:
    return lambda name: read_bytes(folder / name)


def _among(files: Mapping[str, bytes]) -> Callable[[str], bytes]:
    def read(name: str) -> bytes:
        if name not in files:
            raise BadInput("was not given with the scenario")
        return files[name]

    return read


def _build(
    document: Document, changes: Mapping[FieldPath, object], read_file: Callable[[str], bytes], title: str
) -> Scenario:
    check_nesting([document.data, *changes.values()], document.file)
    data = copy.deepcopy(document.data)
    context = Context(read_file)
    slips = [slip for path in changes for slip in _slips(path, data)]
    try:
        for path, value in changes.items():
            assign(data, path, copy.deepcopy(value))
        name, battle = _set_up(data, context)
    except BadInput as error:
        faults = [next((slip for slip in slips if _may_echo(fault, [slip])), fault) for fault in error.faults]
        raise BadInput(*_placed(faults, document, changes)) from None
    title = data.get("title") or title or "Untitled"
    return Scenario(name, title, data, context.files, _placed(context.warnings, document, changes), battle)


def _slips(path: FieldPath, data: Any) -> Iterator[Fault]:
    """A change that would start a new table beside one of nearly the same name."""
    for depth, key in enumerate(path[:-1]):
        if not isinstance(data, dict):
            return
        if key not in data and depth and near(str(key), data):
            yield Fault(unknown("name", str(key), data), path[: depth + 1])
        data = data.get(key)


def _set_up(data: dict[str, Any], context: Context) -> tuple[str, Battle]:
    if not isinstance(data.get("ruleset"), str):
        raise BadInput(Fault(f"is required: one of {', '.join(registry.ruleset_ids())}", ("ruleset",)))
    name = registry.ruleset_id(data["ruleset"])
    ruleset = registry.ruleset(name)
    model, faults = validate(ruleset.model, data)
    if model is None:
        raise BadInput(*faults)
    try:
        battle = ruleset.set_up(model, context)
        context.stop_if_faulty()
    except BadInput as error:
        faults += [fault for fault in (*context.faults, *error.faults) if not _may_echo(fault, faults)]
    if faults:
        raise BadInput(*faults)
    return name, battle


def _may_echo(fault: Fault, mended: Iterable[Fault]) -> bool:
    """Whether a fault lies in a field whose value was only guessed at."""
    return any(fault.field[: len(earlier.field)] == earlier.field for earlier in mended if earlier.field)


def _placed(faults: Iterable[Fault], document: Document, changes: Iterable[FieldPath]) -> tuple[Fault, ...]:
    def is_new(field: FieldPath, path: FieldPath) -> bool:
        return bool(field) and path[: len(field)] == field and document.line_of(field) == document.line_of(field[:-1])

    def place(fault: Fault) -> Fault:
        if fault.file:
            return fault
        if any(fault.field[: len(path)] == path or is_new(fault.field, path) for path in changes):
            return fault._replace(file=f"{document.file} (as changed)" if document.file else None)
        return fault._replace(file=document.file or None, line=document.line_of(fault.field))

    placed = dict.fromkeys(map(place, faults))
    return tuple(sorted(placed, key=lambda fault: (fault.file or "", fault.line or 0)))

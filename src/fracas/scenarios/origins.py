"""Where each piece was written, once forces are included and copies made, so that a fault is placed at its own line."""

from collections.abc import Collection
from typing import Any, NamedTuple

from fracas.errors import Fault, FieldPath
from fracas.files.documents import Document
from fracas.files.paths import written_path


class Layer(NamedTuple):
    """One of the tables that were merged into an entry. With no document, it is in the scenario itself."""

    document: Document | None
    path: FieldPath
    data: Any


class Origins:
    def __init__(self) -> None:
        self._layers: dict[FieldPath, list[Layer]] = {}

    def note(self, entry: FieldPath, *layers: Layer) -> None:
        """A later layer overrides an earlier one."""
        self._layers[entry] = list(layers)

    def traced(self, fault: Fault, changes: Collection[FieldPath]) -> Fault:
        """With its field as it was written and, if that is in a force's file, with its place there."""
        field = fault.field
        if fault.file or field[:2] not in self._layers or any(field[: len(path)] == path for path in changes):
            return fault
        first, *others = self._layers[field[:2]]
        overriding = [layer for layer in reversed(others) if written_path(field[2:3], layer.data)]
        layer = max([*overriding, first], key=lambda layer: len(written_path(field[2:], layer.data)))
        fault = fault._replace(field=(*layer.path, *field[2:]))
        if layer.document:
            return placed_in(layer.document, fault)
        return fault if layer.path == field[:2] else self.traced(fault, changes)


def placed_in(document: Document, fault: Fault) -> Fault:
    return fault if fault.file else fault._replace(file=document.file or None, line=document.line_of(fault.field))


def merged(under: Any, over: Any) -> Any:
    """Tables are merged key by key. Anything else is replaced."""
    if not isinstance(under, dict) or not isinstance(over, dict):
        return over
    return under | {key: merged(under.get(key), value) for key, value in over.items()}

"""Dotted paths into a document, as `--set` takes them."""

import re
import tomllib
from collections.abc import Iterable
from typing import Any

from fracas.errors import BadInput, Fault, FieldPath, dotted

_SEGMENT = re.compile(
    r"""\.?(?:"(?P<double>[^"]*)"|'(?P<single>[^']*)'|(?P<bare>[^.\[\]"']+))|\[(?P<place>\d{1,9})\]"""
)


def parse_path(text: str) -> FieldPath:
    """Read `ships.roci.sensors`, `units."1st Guards".fp` or `strikes[2].round`; lists count from 1."""
    segments = list(_SEGMENT.finditer(text := text.strip()))
    if not segments or "".join(segment[0] for segment in segments) != text:
        raise BadInput(f'"{text}" is not a path; write one as ships.roci.sensors or strikes[1].round')
    return tuple(int(s["place"]) - 1 if s["place"] else s["double"] or s["single"] or s["bare"] or "" for s in segments)


def parse_value(text: str) -> Any:
    """A TOML value. A bare word, or `1/3`, is text."""
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except (ValueError, RecursionError):
        return text.strip()


def parse_assignment(text: str) -> tuple[str, Any]:
    path, equals, value = text.partition("=")
    if not equals:
        raise BadInput(f'"{text}" should be PATH=VALUE, such as rounds=3')
    return path.strip(), parse_value(value)


def parse_assignments(texts: Iterable[str] | None) -> dict[str, Any]:
    return dict(map(parse_assignment, texts or ()))


def holder_of(data: Any, field: FieldPath) -> tuple[Any, str | int]:
    """The table or list that holds a field, making tables on the way as needed, and the field's key in it."""
    for depth, key in enumerate(field):
        if isinstance(data, list):
            key = int(key) - 1 if isinstance(key, str) and key.isdecimal() else key
            if not isinstance(key, int) or not 0 <= key < len(data):
                raise BadInput(Fault(f"{dotted(field[:depth])} is a list with entries [1] to [{len(data)}]", field))
        elif not isinstance(data, dict) or isinstance(key, int):
            kind = "list" if isinstance(key, int) else "table"
            raise BadInput(Fault(f"{dotted(field[:depth]) or 'the scenario'} is not a {kind}", field))
        if depth < len(field) - 1:
            data = data.setdefault(key, {}) if isinstance(data, dict) else data[int(key)]
    return data, key


def written_path(field: Iterable[str | int], data: Any) -> FieldPath:
    """A model's field as a file has it, less the steps that unions and expanded shorthand added."""
    path: FieldPath = ()
    for key in field:
        if isinstance(data, dict) and key not in data:
            key = str(key)
        in_list = isinstance(data, list) and isinstance(key, int) and key < len(data)
        if in_list or (isinstance(data, dict) and key in data):
            path, data = (*path, key), data[key]
    return path


def assign(data: dict[str, Any], field: FieldPath, value: object) -> None:
    holder, key = holder_of(data, field)
    holder[key] = value

"""TOML and JSON documents, which remember the line that each field came from."""

import json
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from fracas.errors import BadInput, Fault, FieldPath
from fracas.files.text import decode

MAX_DOCUMENT_BYTES = 2_000_000
MAX_NESTING = 32

_TOO_DEEP = f"is nested more than {MAX_NESTING} deep"
_LOOK_ALIKES = {
    "\u201c\u201d\u201e\u2018\u2019": "it has curly quotes, which should be straight ones",
    "\u00a0\u202f\u200b": "it has a non-breaking or invisible space",
    "\u2013\u2014\u2212": "it has a dash where a plain minus sign may be meant",
}


@dataclass(frozen=True)
class Document:
    file: str
    text: str
    data: dict[str, Any]

    def line_of(self, field: FieldPath) -> int | None:
        """The line of a field or, if it is absent, of the nearest table that would hold it."""
        holders = (field[:length] for length in range(len(field), 0, -1))
        return next((self._lines[holder] for holder in holders if holder in self._lines), None)

    @cached_property
    def _lines(self) -> dict[FieldPath, int]:
        lines: dict[FieldPath, int] = {}
        for field, line in sorted(_json_lines(self.text) if _is_json(self.text) else _toml_lines(self.text), key=_line):
            for length in range(1, len(field) + 1):
                lines.setdefault(field[:length], line)
        return lines


def parse_document(content: bytes, file: str, limit: int = MAX_DOCUMENT_BYTES) -> Document:
    """Read TOML, or JSON if it opens with a brace."""
    if len(content) > limit:
        raise BadInput(Fault(f"is larger than the limit of {limit // 10**6} MB", file=file))
    text = decode(content, file)
    try:
        data = json.loads(text, object_pairs_hook=_without_twins) if _is_json(text) else _parse_toml(text, file)
    except json.JSONDecodeError as error:
        raise _syntax_fault("JSON", error.msg, error.lineno, text, file) from None
    except RecursionError:
        raise BadInput(Fault(_TOO_DEEP, file=file)) from None
    except ValueError as error:
        raise BadInput(Fault(f"cannot be read: {str(error).partition(';')[0]}", file=file)) from None
    check_nesting(data, file)
    return Document(file, text, data)


def check_nesting(data: object, file: str) -> None:
    level = [data]
    for _ in range(MAX_NESTING + 1):
        nests = (
            value.values() if isinstance(value, dict) else value for value in level if isinstance(value, dict | list)
        )
        level = [inner for nest in nests for inner in nest]
    if level:
        raise BadInput(Fault(_TOO_DEEP, file=file))


def _is_json(text: str) -> bool:
    return text.lstrip().startswith("{")


def _without_twins(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in pairs:
        if key in table:
            raise ValueError(f'the key "{key}" is given twice')
        table[key] = value
    return table


def _parse_toml(text: str, file: str) -> dict[str, Any]:
    # tomllib takes quadratic time and memory over one long dotted key.
    if re.search(rf"""(?:\.[ \t]*(?:[\w-]+|"[^"\n]*"|'[^'\n]*')[ \t]*){{{MAX_NESTING * 4}}}""", text):
        raise BadInput(Fault(_TOO_DEEP, file=file))
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        cause, _, place = str(error).partition(" (at ")
        line = int(found[1]) if (found := re.match(r"line (\d+)", place)) else text.rstrip().count("\n") + 1
        raise _syntax_fault("TOML", cause, line, text, file) from None


def _syntax_fault(language: str, cause: str, line: int, text: str, file: str) -> BadInput:
    written = text.split("\n")[line - 1].strip()
    hints = [hint for letters, hint in _LOOK_ALIKES.items() if any(letter in written for letter in letters)]
    if not hints and re.search(r"=\s*-?\d+,\d+\s*(#|$)", written):
        hints = ["a decimal is written with a point, not a comma"]
    if not hints and cause == "Invalid value" and re.search(r"=\s*(?!true\b|false\b)[^\W\d]", written):
        hints = ["words go in quotes, and true and false are in lower case"]
    explained = "; ".join([f"not valid {language}: {cause[0].lower()}{cause[1:]} in `{written[:80]}`", *hints])
    return BadInput(Fault(explained, file=file, line=line))


def _line(entry: tuple[FieldPath, int]) -> int:
    return entry[1]


def _toml_lines(text: str) -> Iterator[tuple[FieldPath, int]]:
    import toml_rs  # Only a faulty file needs its lines.

    try:
        nodes = toml_rs.load_with_metadata(text, toml_version="1.1.0").meta["nodes"]
    except ValueError:
        return
    yield from _node_lines(nodes, ())
    yield from _header_lines(text)


def _node_lines(node: Any, field: FieldPath) -> Iterator[tuple[FieldPath, int]]:
    if isinstance(node, dict) and isinstance(node.get("key_raw", node.get("value_raw")), str):
        line = node.get("key_line") or node["value_line"]
        yield field, line if isinstance(line, int) else line[0]
        node = node.get("value")
    children = node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list) else ()
    for key, child in children:
        yield from _node_lines(child, (*field, key))


def _header_lines(text: str) -> Iterator[tuple[FieldPath, int]]:
    """toml-rs gives no place for a `[table]` heading."""
    for number, line in enumerate(text.split("\n"), start=1):
        if re.match(r"\s*\[[^\[]", line):
            try:
                table = tomllib.loads(line)
            except tomllib.TOMLDecodeError:
                continue
            field: FieldPath = ()
            while table:
                key, table = table.popitem()
                field += (key,)
            yield field, number


def _json_lines(text: str) -> Iterator[tuple[FieldPath, int]]:
    """Follow the punctuation of a document already known to be valid."""
    trail: list[str | int] = []
    line = 1
    for token in re.finditer(r'("(?:[^"\\]|\\.)*")(\s*:)?|[{}\[\],\n]', text):
        match token[0]:
            case "{" | "[":
                yield tuple(trail), line
                trail.append(0 if token[0] == "[" else "")
            case "}" | "]":
                trail.pop()
            case "," if isinstance(trail[-1], int):
                trail[-1] += 1
            case _ if token[2]:
                trail[-1] = json.loads(token[1])
                yield tuple(trail), line
        line += token[0].count("\n")

"""TOML and JSON documents, which remember the line that each field came from."""

import json
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from fracas.errors import BadInput, Fault, FieldPath
from fracas.files.lines import json_lines, toml_lines
from fracas.files.markup import unfenced
from fracas.files.text import MAX_FILE_BYTES, decode, too_large

MAX_DOCUMENT_BYTES = 2_000_000
MAX_NESTING = 32
#: Python will not read or print a number of many more digits than this.
_LONGEST_NUMBER_BITS = 14_000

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
        for field, line in json_lines(self.text) if _is_json(self.text) else toml_lines(self.text):
            for length in range(1, len(field) + 1):
                lines.setdefault(field[:length], line)
        return lines


def parse_document(content: bytes, file: str, limit: int = MAX_DOCUMENT_BYTES) -> Document:
    """Read TOML, or JSON if it opens with a brace."""
    if len(content) > limit:
        raise too_large(limit, file)
    text = unfenced(decode(content, file))
    try:
        data = json.loads(text, object_pairs_hook=_without_twins) if _is_json(text) else _parse_toml(text, file)
    except json.JSONDecodeError as error:
        raise _syntax_fault("JSON", error.msg, error.lineno, text, file) from None
    except RecursionError:
        raise BadInput(Fault(_TOO_DEEP, file=file)) from None
    except ValueError as error:
        raise BadInput(Fault(f"cannot be read: {str(error).partition(';')[0]}", file=file)) from None
    check_nesting(data, file, limit)
    return Document(file, text, data)


def check_nesting(data: object, file: str, limit: int = MAX_FILE_BYTES) -> None:
    """Hold plain data to the limits of a file. Its size is the least that it could be written in."""
    level, size = [data], 0
    for _ in range(MAX_NESTING + 1):
        inner: list[object] = []
        for value in level:
            if isinstance(value, str | bytes):
                size += len(value)
            elif isinstance(value, list | tuple | set | frozenset | Mapping):
                inner += [*value, *value.values()] if isinstance(value, Mapping) else value
                size += len(value)
            elif isinstance(value, int) and value.bit_length() > _LONGEST_NUMBER_BITS:
                raise BadInput(Fault("holds a number with too many digits", file=file or None))
            else:
                size += 1
            if size > limit:
                raise too_large(limit, file)
        level = inner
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

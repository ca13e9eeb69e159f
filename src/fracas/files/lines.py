"""Finds the line of each field, by following the punctuation of a document that is known to be valid."""

import json
import re
import tomllib
from collections.abc import Iterator
from functools import lru_cache

from fracas.errors import FieldPath

_QUOTED = r'"(?:[^"\\]|\\.)*+"'
_KEY = rf"(?:[\w-]++|{_QUOTED}|'[^']*+')"
_DOTTED_KEY = rf"{_KEY}(?:[ \t]*+\.[ \t]*+{_KEY})*+"
_HEADING = re.compile(rf"\[(?P<repeated>\[)?[ \t]*(?P<key>{_DOTTED_KEY})[ \t]*\]\]?")
_TOML_TOKEN = re.compile(
    rf"""(?P<key>{_DOTTED_KEY})[ \t]*=
    | \"\"\"(?:[^\\]|\\.)*?"{{3,5}} | '''.*?'{{3,5}} | {_QUOTED} | '[^']*'
    | \#[^\n]* | [\[\]{{}},\n] | [^\s\[\]{{}},\#]+""",
    re.VERBOSE | re.DOTALL,
)


def toml_lines(text: str) -> Iterator[tuple[FieldPath, int]]:
    table: FieldPath = ()
    field: FieldPath | None = None
    brackets: list[tuple[str, FieldPath]] = []
    repeats: dict[FieldPath, int] = {}
    line, place = 1, 0
    while token := _TOML_TOKEN.search(text, place):
        if field is None and (heading := _HEADING.match(text, token.start())):
            token, table = heading, _table(heading, repeats)
            yield table, line
        elif token["key"]:
            field = (*(brackets[-1][1] if brackets else table), *_keys(token["key"]))
            yield field, line
        elif token[0] == "\n":
            field = field if brackets else None
        elif field and token[0][0] != "#":
            if token[0] not in ",]}":
                yield field, line
            field = _after(token[0], field, brackets)
        line, place = line + token[0].count("\n"), token.end()


def _after(token: str, field: FieldPath, brackets: list[tuple[str, FieldPath]]) -> FieldPath:
    """The field that comes next within a value."""
    if token in ("[", "{"):
        brackets.append((token, field))
        return (*field, 0) if token == "[" else field
    if token in ("]", "}"):
        return brackets.pop()[1]
    return (*field[:-1], int(field[-1]) + 1) if token == "," and brackets[-1][0] == "[" else field


def _table(heading: re.Match[str], repeats: dict[FieldPath, int]) -> FieldPath:
    """Under `[[games]]`, a heading means the latest entry."""
    table: FieldPath = ()
    for key in _keys(heading["key"]):
        table = (*table, repeats[table], key) if table in repeats else (*table, key)
    if heading["repeated"]:
        repeats[table] = repeats.get(table, -1) + 1
        return (*table, repeats[table])
    return table


@lru_cache(maxsize=1 << 10)
def _keys(dotted: str) -> tuple[str, ...]:
    keys = re.findall(_KEY, dotted)
    return tuple(tomllib.loads(f"key = {key}")["key"] if key[0] in "\"'" else key for key in keys)


def json_lines(text: str) -> Iterator[tuple[FieldPath, int]]:
    trail: list[str | int] = []
    line = 1
    for token in re.finditer(rf"({_QUOTED})(\s*:)?|[{{}}\[\],\n]", text):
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

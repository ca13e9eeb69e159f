"""A path that stands for several fields, or that changes a number from what it is.

`ships.*.sensors` is every ship's, `units.@red.fp` is that of red's units, and a comma joins two paths. A `+` at the end
adds to each field, and a `*` multiplies it, so that on the command line they read `fp+=2` and `fp*=1.5`.
"""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from fractions import Fraction
from typing import Any

from fracas.engine import Model, as_written
from fracas.engine.forces import ForceFormat
from fracas.engine.numbers import is_number, plain
from fracas.errors import BadInput, FieldPath, unknown
from fracas.files.paths import parse_path
from fracas.names import folded, respelt
from fracas.scenarios.origins import merged

_QUOTED = r""""[^"]*"|'[^']*'"""
_OPERATOR = re.compile(r"(?<![.\s])\s*([+*])\s*$")
_ONE_PATH = re.compile(rf"(?:{_QUOTED}|[^,])+")
# The finest step that every game allows, in a quantity that need not be whole.
_FINEST = Fraction(1, 4)


def is_pattern(text: str) -> bool:
    return bool(re.search(r"[*,]|\.@|\+\s*$", re.sub(_QUOTED, "", text)))


def operator_of(text: str) -> tuple[str, str]:
    """The paths, and the `+` or `*` that follows them, if any."""
    found = _OPERATOR.search(text)
    return (text[: found.start()], found[1]) if found else (text, "")


class Fields:
    """All that a scenario's fields come to, whether written, left at their defaults or implied."""

    def __init__(
        self, model: Model, implied: Mapping[str, object], form: ForceFormat | None, copies: Mapping[str, Sequence[str]]
    ) -> None:
        self._tree, self._form, self._copies = merged(tree_of(model), tree_of(implied)), form, copies

    def changes(self, text: str, value: object) -> dict[FieldPath, object]:
        """The plain changes that a pattern stands for."""
        paths, operator = operator_of(text)
        if operator and not is_number(value := plain(value)):
            raise BadInput(f"{text}= takes a number, not {value!r}")
        changes: dict[FieldPath, object] = {}
        for path in (
            [paths] if self._holds(parse_path(paths)[:-1]) and "," not in paths.split(".")[-1] else _split(paths)
        ):
            found = dict(self._matches(parse_path(path)))
            if operator:
                found = {field: now for field, now in found.items() if is_number(now)}
            if not found:
                raise BadInput(f"{path.strip()} matches no {'number' if operator else 'field'} of this scenario")
            for field, now in found.items():
                new = _worked(now, operator, value) if operator else value
                if field[-1] != "count" or new != now:  # Even a count of 1 would rename the piece.
                    changes[field] = new
        return changes

    def _holds(self, path: FieldPath) -> bool:
        """A user's own name may have a comma in it."""
        table = self._tree
        for key in path:
            table = table.get(respelt(str(key), table)) if isinstance(table, dict) else None
        return table is not None

    def _matches(self, path: FieldPath) -> Iterator[tuple[FieldPath, Any]]:
        is_count = self._form and len(path) == 3 and (path[0], path[2]) == (self._form.pieces, "count")
        tree = self._before_copies(str(path[0])) if is_count else self._tree
        if self._form and path[0] == self._form.pieces and len(path) > 2 and path[1] in self._copies and not is_count:
            for name in self._copies[str(path[1])]:
                yield from self._walk(tree, (), (path[0], name, *path[2:]))
        else:
            yield from self._walk(tree, (), path)

    def _before_copies(self, table: str) -> dict[str, Any]:
        pieces, made = self._tree[table], {name for names in self._copies.values() for name in names}
        single = {name: piece | {"count": 1} for name, piece in pieces.items() if name not in made}
        counted = {name: pieces[names[0]] | {"count": len(names)} for name, names in self._copies.items() if names}
        return {table: single | counted}

    def _walk(self, table: Any, at: FieldPath, rest: FieldPath) -> Iterator[tuple[FieldPath, Any]]:
        if not rest:
            yield at, table
        elif isinstance(table, dict):
            for key in self._keys(table, at, rest[0]):
                if key in table or len(rest) == 1:  # A rating that is not written is 0.
                    yield from self._walk(table.get(key, 0), (*at, key), rest[1:])

    def _keys(self, table: dict[Any, Any], at: FieldPath, key: str | int) -> Sequence[str | int]:
        if isinstance(key, int) or (key := respelt(key, [name for name in table if isinstance(name, str)])) in table:
            return [key]
        if key.startswith("@") and self._form and at == (self._form.pieces,):
            sides = {name: str(piece.get(self._form.side) or name) for name, piece in table.items()}
            if folded(key[1:]) not in map(folded, sides.values()):
                raise BadInput(unknown("side", key[1:], dict.fromkeys(sides.values())))
            return [name for name, side in sides.items() if folded(side) == folded(key[1:])]
        if "*" in key:
            return [name for name in table if fnmatchcase(str(name).casefold(), key.casefold())]
        return [int(key) - 1 if key.isdecimal() and int(key) - 1 in table else key]


def _split(paths: str) -> list[str]:
    return _ONE_PATH.findall(paths) or [paths]


def _worked(now: int | float | Fraction, operator: str, amount: Any) -> Any:
    if not math.isfinite(amount):
        raise BadInput(f"a field cannot be changed by {amount}")
    exact, by = Fraction(str(now)), Fraction(str(amount))
    if operator == "+" or by == 1:
        new = exact + by if operator == "+" else exact
    elif isinstance(now, float):
        new = exact * by
    else:
        step = 1 if isinstance(now, int) else _FINEST
        new = math.floor(exact * by / step + Fraction(1, 2)) * Fraction(step)
    return float(new) if isinstance(now, float) else as_written(new)


def tree_of(value: object) -> Any:
    """Tables all the way down: a list is keyed by its places."""
    if isinstance(value, Model):
        fields = type(value).model_fields
        return {fields[name].alias or name: tree_of(item) for name, item in value}
    if isinstance(value, Mapping):
        return {str(key): tree_of(item) for key, item in value.items()}
    return dict(enumerate(map(tree_of, value))) if isinstance(value, list | tuple) else value

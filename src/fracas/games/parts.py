"""The parts of a battle by path and as text, for a game master to read and change."""

import json
from collections.abc import Iterator
from enum import Enum
from fractions import Fraction
from typing import Any, NamedTuple, get_type_hints

from pydantic import PydanticUserError, TypeAdapter, ValidationError

from fracas.engine import Battle, Part, Position, State, words
from fracas.engine.pieces import declared_types
from fracas.engine.schema import MAX_NUMBER
from fracas.errors import BadInput, Fault, unknown
from fracas.files.paths import parse_value

_PLAIN = bool | int | str | None


class Place(NamedTuple):
    """A part, or a field within one."""

    path: str
    part: Part[Any]
    fields: tuple[str, ...]
    #: The part's type, if its rule set declares one.
    declared: Any

    def changed(self, whole: Any, text: str) -> Any:
        """The part's value, with this place set to what the text says."""
        return self._changed(whole, self.fields, self.declared or _kind_of(whole, self.part.initial), text)

    def _changed(self, value: Any, fields: tuple[str, ...], kind: Any, text: str) -> Any:
        if not fields:
            return self._read(text, kind, value)
        name, known = fields[0], getattr(value, "_fields", ())
        if name not in known:
            raise BadInput(f"{self.path}: {unknown('field', name, known)}")
        inner = getattr(value, name)
        try:
            kind = get_type_hints(type(value))[name]
        except (NameError, KeyError):
            kind = _kind_of(inner)
        return value._replace(**{name: self._changed(inner, fields[1:], kind, text)})

    def _read(self, text: str, kind: Any, now: object) -> Any:
        try:
            value = _validated(_data(parse_value(text)), kind, now)
            hash(value)
        except ValidationError as failure:
            cause = failure.errors()[0]["msg"].removeprefix("Input ")
        except (ValueError, TypeError, ArithmeticError):
            cause = f"should be plain data, with no number larger than {MAX_NUMBER:,}"
        else:
            return value
        raise BadInput(Fault(f"{self.path}: {cause} (it is now {spelt(now)})"))


def _validated(data: object, kind: Any, now: object) -> Any:
    try:
        return TypeAdapter(kind).validate_python(data)
    except PydanticUserError:
        return TypeAdapter(_kind_of(now)).validate_python(data)
    except ValidationError:
        if data is None:  # "none" may be a keyword, or a name.
            return TypeAdapter(kind).validate_python("none")
        raise


def _data(value: Any) -> Any:
    if isinstance(value, list):
        return tuple(map(_data, value))
    if isinstance(value, dict):
        return {key: _data(item) for key, item in value.items()}
    if isinstance(value, int | float) and not abs(value) <= MAX_NUMBER:
        raise ValueError(value)
    return None if value == "none" else value


def _kind_of(*examples: Any) -> Any:
    """For a part with no declared type: that of the values that it has had."""
    known = [example for example in examples if example is not None]
    if not known:
        return _PLAIN
    kind: Any = type(known[0])
    if kind in (tuple, frozenset):
        items = [item for example in known for item in example]
        alike = len({type(item) for item in items} - {type(None)}) == 1
        item_kind = _kind_of(*items) if alike else Any
        kind = kind[item_kind, ...] if kind is tuple else kind[item_kind]
    return kind if len(known) == len(examples) else kind | None


def locate(battle: Battle, path: str) -> Place:
    state = battle.state
    holders = [part for part in state.parts if path == part.name or path.startswith(f"{part.name}.")]
    if not holders:
        raise BadInput(unknown("part", path, listing(state, state.start())))
    part = max(holders, key=lambda holder: len(holder.name))
    return Place(path, part, tuple(path[len(part.name) :].split(".")[1:]), declared_types(battle).get(part))


def listing(state: State, position: Position) -> dict[str, str]:
    """Every path that can be changed, with its value as it would be typed."""
    return {path: spelt(value) for part in state.parts for path, value in _leaves(part.name, position[part])}


def _leaves(path: str, value: Any) -> Iterator[tuple[str, object]]:
    if hasattr(value, "_fields"):
        for name, inner in value._asdict().items():
            yield from _leaves(f"{path}.{name}", inner)
    else:
        yield path, value


def spelt(value: Any) -> str:
    """A value in TOML, which has no word of its own for None."""
    if isinstance(value, Enum):
        return spelt(value.value)
    if hasattr(value, "_fields"):
        return "{" + ", ".join(f"{name} = {spelt(inner)}" for name, inner in value._asdict().items()) + "}"
    if isinstance(value, tuple | frozenset):
        items = list(map(spelt, value))
        return f"[{', '.join(items if isinstance(value, tuple) else sorted(items))}]"
    if isinstance(value, Fraction):
        return str(value) if value.denominator == 1 else f'"{value}"'
    return json.dumps(value if isinstance(value, int | float | str) else words(value), ensure_ascii=False)

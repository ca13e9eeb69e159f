"""What the engine can find out about a battle by looking at it: its pieces, and the types of its parts."""

from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import fields, is_dataclass
from enum import Enum
from typing import Any, get_args, get_origin, get_type_hints

from fracas.engine.ruleset import Battle
from fracas.engine.state import Part, Tally


def attributes_of(value: Any) -> dict[str, Any]:
    """What a NamedTuple, a dataclass or a plain object holds, without what it has only cached."""
    if isinstance(value, tuple):
        return dict(zip(getattr(value, "_fields", ()), value, strict=False))
    if is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    held = getattr(value, "__dict__", {})
    return {name: item for name, item in held.items() if not hasattr(getattr(type(value), name, None), "attrname")}


def _items_of(value: object) -> list[Any]:
    if isinstance(value, Mapping):
        return list(value.values())
    return list(value) if isinstance(value, tuple | list) else []


def _reachable(battle: Battle) -> Iterator[Any]:
    """Every object that the battle holds, nearest first, in an order that is the same in every process."""
    queue, seen = deque[Any]([battle]), {id(battle)}
    while queue:
        yield (value := queue.popleft())
        for item in _items_of(value) or attributes_of(value).values():
            if not (id(item) in seen or item is None or isinstance(item, int | float | str | Enum) or callable(item)):
                seen.add(id(item))
                queue.append(item)


def is_piece(value: object) -> bool:
    """Whether it is equal only to itself."""
    return not any("__eq__" in vars(kind) for kind in type(value).__mro__[:-1])


def pieces_by_name(battle: Battle) -> dict[str, object]:
    """Each piece under a name such as `Ship roci`. Namesakes are numbered."""
    found: dict[str, object] = {}
    counts: dict[str, int] = {}
    for value in _reachable(battle):
        if is_piece(value):
            name = f"{type(value).__name__} {getattr(value, 'name', '')}".strip()
            counts[name] = counts.get(name, 0) + 1
            found[name if counts[name] == 1 else f"{name} #{counts[name]}"] = value
    return found


def declared_types(battle: Battle) -> dict[Part[Any], Any]:
    """For each part that a piece holds in a field such as `chase: Part[Chase | None]`, that type."""
    found: dict[Part[Any], Any] = {}
    hints: dict[type, dict[str, Any]] = {}
    for owner in _reachable(battle):
        for name, held in attributes_of(owner).items():
            if parts := [part for part in (held, *_items_of(held)) if isinstance(part, Part)]:
                with suppress(NameError, KeyError, StopIteration):
                    if type(owner) not in hints:
                        hints[type(owner)] = get_type_hints(type(owner))
                    if (kind := next(_part_types(hints[type(owner)][name]))) is not Any:
                        found.update(dict.fromkeys(parts, kind))
    return found


def _part_types(hint: Any) -> Iterator[Any]:
    if get_origin(hint) in (Part, Tally):
        yield get_args(hint)[0]
    else:
        for inner in get_args(hint):
            yield from _part_types(inner)

"""A trail as JSON. Parts, pieces and types go by their names alone, so a module may move and change no stored game."""

import math
import sys
from collections.abc import Iterable, Sequence
from dataclasses import is_dataclass
from enum import Enum
from fractions import Fraction
from functools import cached_property
from inspect import isclass, isfunction
from typing import Any

from pydantic import BaseModel

from fracas.engine.dice import Dice, Modifier
from fracas.engine.fitting import RULES_FAIL
from fracas.engine.moments import UNREAD, Did, Mark
from fracas.engine.pieces import attributes_of, is_piece, pieces_by_name
from fracas.engine.ruleset import Battle
from fracas.engine.throws import Thrown

Data = dict[str, Any]


class Unstorable(Exception):
    """A value has no name under today's rules, or a name has no value."""


class Codec:
    """Writes and reads one battle's marks. Reading makes only values of the types of its rule set and the engine."""

    def __init__(self, battle: Battle, package: str) -> None:
        self._battle, self._packages = battle, (f"{package}.", "fracas.engine.")
        self._parts = {part.name: part for part in battle.state.parts}

    @cached_property
    def _pieces(self) -> dict[str, object]:
        return pieces_by_name(self._battle)

    @cached_property
    def _piece_names(self) -> dict[int, str]:
        return {id(piece): name for name, piece in self._pieces.items()}

    @cached_property
    def _definitions(self) -> dict[str, list[Any]]:
        found: dict[str, list[Any]] = {}
        for path in sorted(sys.modules):
            if f"{path}.".startswith(self._packages):
                for value in list(vars(sys.modules[path]).values()):
                    if (isclass(value) or isfunction(value)) and value.__module__ == path:
                        found.setdefault(value.__name__, []).append(value)
        return found

    def has_step(self, name: str) -> bool:
        return name in self._definitions or f"_{name}" in self._definitions

    def write(self, trail: Sequence[Mark], kept: int = 0) -> list[Data]:
        """The marks after the first so many. Each holds only the parts that have changed since the one before."""
        before, written = trail[kept - 1].values if kept else self._battle.state.start().values, []
        for mark in trail[kept:]:
            both = zip(self._battle.state.parts, before, mark.values, strict=True)
            data = {
                "parts": {part.name: self._plain(new) for part, old, new in both if old is not new and old != new},
                "result": None if mark.did is Did.DECIDED else self._plain(mark.result),
                "reply": mark.reply,
            }
            given = {key: value for key, value in data.items() if value not in (None, {})}
            written.append({"did": mark.did.value, "name": mark.name, "asked": mark.asked, "stamp": mark.stamp} | given)
            before = mark.values
        return written

    def read(self, written: Iterable[Data]) -> tuple[Mark, ...]:
        """Decisions are left as text, for `fit` to read."""
        values, trail = list(self._battle.state.start().values), []
        try:
            for data in written:
                for name, value in data.get("parts", {}).items():
                    values[self._parts[name].index] = self._value(value)
                did, reply = Did(data["did"]), data.get("reply")
                result = UNREAD if did is Did.DECIDED else self._value(data.get("result"))
                if did is Did.ROLLED:
                    dice, faces, modifiers = data["reply"]
                    reply = Thrown(Dice(*dice), tuple(faces), tuple(Modifier(*each) for each in modifiers))
                trail.append(Mark(did, data["name"], tuple(values), result, reply, +data["asked"], +data["stamp"]))
        except (*RULES_FAIL, RecursionError) as error:
            raise Unstorable(repr(error)) from None
        return tuple(trail)

    def _plain(self, value: Any) -> Any:
        kind = type(value)
        if value is None or kind in (bool, int, str):
            return value
        if isinstance(value, float):
            return float(value) if math.isfinite(value) else {"float": str(value)}
        if kind is tuple:
            return [self._plain(item) for item in value]
        if kind is frozenset:
            return {"set": sorted(map(self._plain, value), key=str)}
        if kind is list:
            return {"list": [self._plain(item) for item in value]}
        if kind is dict:
            return {"pairs": [self._plain(pair) for pair in value.items()]}
        if kind is Fraction:
            return {"fraction": [value.numerator, value.denominator]}
        if isinstance(value, Enum):
            return self._checked({"type": kind.__name__, "member": self._plain(value.value)}, kind)
        if isfunction(value):
            return self._checked({"function": value.__name__}, value)
        if is_piece(value) and id(value) in self._piece_names:
            return {"piece": self._piece_names[id(value)]}
        held = attributes_of(value)
        names = sorted(value.model_fields_set) if isinstance(value, BaseModel) else held
        return self._checked({"type": kind.__name__, "fields": {name: self._plain(held[name]) for name in names}}, kind)

    def _checked(self, data: Data, definition: object) -> Data:
        if self._definition(data) is not definition:
            raise Unstorable(f"{definition} cannot be found by its name")
        return data

    def _definition(self, data: Data) -> Any:
        """Namesakes are told apart by what they hold."""
        found = self._definitions.get(data.get("type") or data["function"], [])
        if "member" in data:
            found = [
                kind for kind in found if data["member"] in getattr(kind, "_value2member_map_", ()) or not found[1:]
            ]
        elif "fields" in data:
            found = [kind for kind in found if isclass(kind) and not issubclass(kind, Enum)]
            found = [kind for kind in found if data["fields"].keys() <= _field_names(kind) or not found[1:]]
            found.sort(key=lambda kind: len(_field_names(kind)))
        return found[0] if found else None

    def _value(self, data: Any) -> Any:
        match data:
            case list():
                return tuple(map(self._value, data))
            case {"float": text}:
                return float(text)
            case {"set": items}:
                return frozenset(map(self._value, items))
            case {"list": items}:
                return list(map(self._value, items))
            case {"pairs": pairs}:
                return dict(map(self._value, pairs))
            case {"fraction": [above, below]}:
                return Fraction(above, below)
            case {"piece": name}:
                return self._pieces[name]
            case {"member": member} if issubclass(kind := self._definition(data), Enum):
                return kind(self._value(member))
            case {"fields": held}:
                return _built(self._definition(data), {name: self._value(item) for name, item in held.items()})
            case {"function": _} if isfunction(function := self._definition(data)):
                return function
            case dict():
                raise ValueError(data)
        return data


def _field_names(kind: Any) -> set[str]:
    return set(getattr(kind, "_fields", ()) or getattr(kind, "__dataclass_fields__", ()) or kind.__annotations__)


def _built(kind: Any, held: dict[str, Any]) -> Any:
    if issubclass(kind, BaseModel):
        return kind.model_construct(**held)
    if issubclass(kind, tuple):
        return kind(**held)
    if is_dataclass(kind):
        return kind(**{name: item for name, item in held.items() if kind.__dataclass_fields__[name].init})  # type: ignore[operator]
    value = object.__new__(kind)
    vars(value).update(held)
    return value

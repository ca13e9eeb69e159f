"""The units, weapons and traits of some forces, and new forces drawn from them at random."""

import json
from collections.abc import Iterator, Mapping, Sequence
from random import Random
from typing import Any, Literal, NamedTuple

from fracas.engine import registry
from fracas.engine.forces import Data, ForceFormat
from fracas.engine.numbers import plain
from fracas.errors import BadInput
from fracas.names import folded
from fracas.scenarios.clashes import settle_names
from fracas.scenarios.force_files import FORCE, Force, format_of

MAX_ITEMS = 100

_MOST_KINDS = 3
_SMALLEST_LIMIT = 5
_CHANCE_TO_LACK = 0.25


class Item(NamedTuple):
    """Something with a price."""

    kind: Literal["unit", "weapon", "trait"]
    name: str


class Squad(NamedTuple):
    """So many of one unit, without some of what it carries: those are given by their places among the items."""

    unit: str
    number: int
    lacks: tuple[int, ...]


Lineup = tuple[Squad, ...]


class Armoury:
    def __init__(self, forces: Sequence[Force]) -> None:
        self._heading: Data = {"ruleset": forces[0].document.data["ruleset"], FORCE: "Drawn at random"}
        form = self._form
        sizes = [sum(_count(piece) for piece in force.data[form.pieces].values()) for force in forces]
        self._most_pieces = min(form.most_drawn, max(_SMALLEST_LIMIT, *sizes))
        written = {(force.side, name): self._plain(piece) for force in forces for name, piece in self._pieces(force)}
        settle_names(forces, {}, form)
        self._units: dict[str, Data] = {}
        #: The unit that each force means by each of its names.
        self._meant: dict[tuple[str, str], str] = {}
        for force in forces:
            self._take_definitions(force)
            for name, piece in self._pieces(force):
                # One that several forces write alike keeps its own name.
                first = force.first_names.get((form.pieces, name), name)
                is_alike = all(each == written[force.side, first] for (_, n), each in written.items() if n == first)
                if (unit := self._plain(piece)) not in self._units.values():
                    self._units[first if is_alike and first not in self._units else name] = unit
                self._meant[force.side, folded(first)] = next(n for n, each in self._units.items() if each == unit)
        #: For each unit, what it carries: the item, and the field and key that hold it.
        self._carried = {name: list(self._carried_by(name)) for name in self._units}
        carried = dict.fromkeys(item for each in self._carried.values() for item, _, _ in each)
        self.items = [*(Item("unit", name) for name in self._units), *sorted(carried, key=lambda i: i.kind == "trait")]
        if not 2 <= len(self.items) <= MAX_ITEMS:
            found = f"these forces have {len(self.items)}"
            raise BadInput(f"prices take from 2 to {MAX_ITEMS} different units, weapons and traits, and {found}")

    @property
    def _form(self) -> ForceFormat:
        """Not kept, since it could not be sent to another process."""
        return format_of(registry.ruleset(self._heading["ruleset"]))

    def _pieces(self, force: Force) -> Iterator[tuple[str, Data]]:
        """Without the tables that only add to one copy."""
        pieces = force.data[self._form.pieces]
        counted = {folded(name) for name, piece in pieces.items() if "count" in piece}
        for name, piece in pieces.items():
            stem, _, number = name.rpartition("-")
            if not (number.isdecimal() and folded(stem) in counted):
                yield name, piece

    def _plain(self, piece: Data) -> Data:
        dropped = ("count", self._form.side, *self._form.of_one_battle, *self._form.comrades)
        listed = ("traits", *self._form.equipment)
        return {
            key: [value] if key in listed and isinstance(value, str) else value
            for key, value in piece.items()
            if key not in dropped
        }

    def _take_definitions(self, force: Force) -> None:
        for table in (table for table in self._form.definitions if table in force.data):
            self._heading[table] = force.data[table] | self._heading.get(table, {})
        for key in (key for key in self._form.sheets if key in force.data):
            self._heading[key] = list(dict.fromkeys([*self._heading.get(key, ()), *force.data[key]]))

    def _carried_by(self, unit: str) -> Iterator[tuple[Item, str, str]]:
        for field in (*self._form.equipment, "traits"):
            held = self._units[unit].get(field, ())
            for key in dict.fromkeys(key for key in held if isinstance(key, str)):
                name = f"{unit}.{key}" if self._has_two_meanings(field, key) else key
                yield Item("trait" if field == "traits" else "weapon", name), field, key

    def _has_two_meanings(self, field: str, key: str) -> bool:
        tables = (unit.get(field) for unit in self._units.values())
        meanings = [table[key] for table in tables if isinstance(table, dict) and key in table]
        return any(meaning != meanings[0] for meaning in meanings)

    def named(self, name: str, force: Force | None) -> list[Item]:
        """What a name stands for in one force's file or, with None, in any."""
        units = {unit for (side, _), unit in self._meant.items() if not force or side == force.side}
        meant = [
            unit for (side, n), unit in self._meant.items() if n == folded(name) and (not force or side == force.side)
        ]
        spellings = {folded(name), folded(f"{force.side}-{name}")} if force else {folded(name)}
        carried = (each for unit in sorted(units) for each in self._carried[unit])
        found = [Item("unit", unit) for unit in meant] or [item for item, _, key in carried if folded(key) in spellings]
        return list(dict.fromkeys(found or (item for item in self.items if folded(item.name) == folded(name))))

    def draw(self, random: Random) -> Lineup:
        size = random.randint(1, self._most_pieces)
        kinds = random.sample(list(self._units), random.randint(1, min(size, _MOST_KINDS, len(self._units))))
        members = [*kinds, *random.choices(kinds, k=size - len(kinds))]
        return tuple(Squad(unit, members.count(unit), self._some_of(unit, random)) for unit in sorted(kinds))

    def _some_of(self, unit: str, random: Random) -> tuple[int, ...]:
        return tuple(self.items.index(item) for item, _, _ in self._carried[unit] if random.random() < _CHANCE_TO_LACK)

    def amounts(self, lineup: Lineup) -> list[int]:
        """How many times each item's price counts. A unit's price takes in all that it carries."""
        amounts = [0] * len(self.items)
        for unit, number, lacks in lineup:
            amounts[self.items.index(Item("unit", unit))] += number
            for place in lacks:
                amounts[place] -= number
        return amounts

    def file_of(self, lineup: Lineup) -> bytes:
        pieces = {}
        for unit, number, lacks in lineup:
            piece = self._units[unit] | {"count": number}
            for item, field, key in self._carried[unit]:
                if self.items.index(item) in lacks:
                    piece[field] = _without(piece[field], key)
            pieces[unit] = piece
        return json.dumps(plain(self._heading | {self._form.pieces: pieces}), default=str).encode()


def _count(piece: Data) -> int:
    return count if isinstance(count := piece.get("count", 1), int) else 1


def _without(held: Any, key: str) -> Any:
    if isinstance(held, Mapping):
        return {name: each for name, each in held.items() if name != key}
    return [each for each in held if each != key]

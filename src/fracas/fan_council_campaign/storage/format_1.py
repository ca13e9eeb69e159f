"""Format 1 matched the names on a sheet by their letters and digits alone, so `Smith Jones` was `Smith & Jones`."""

import json
import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from itertools import chain
from typing import Any

from fracas.files.text import squashed
from fracas.names import meant

#: A target may have a hex before its name, or after it.
_TARGET = re.compile(r"(\(?\d{3,4}[),:]*\s+)?(.*?)((?: at)?\s+\(?0\d{3}\)?)?")
_COMMANDER = re.compile(r"(commander\s*=\s*)([^;,]+)", re.IGNORECASE)


def respell_sheets(connection: sqlite3.Connection) -> None:
    """Put back the marks that rows left out of names, so that each still means what it did."""
    for turn, text in connection.execute("SELECT number, state FROM turns"):
        # What is damaged is left for whoever reads it to report.
        with suppress(ValueError, TypeError, LookupError, AttributeError, RecursionError):
            _respell_turn(connection, turn, json.loads(text))


def _respell_turn(connection: sqlite3.Connection, turn: int, state: dict[str, Any]) -> None:
    for faction, text in connection.execute("SELECT faction, rows FROM sheets WHERE turn = ?", (turn,)).fetchall():
        spellings, rows = _Spellings(state, faction), json.loads(text)
        for _, cells in rows:
            cells |= {column: spellings.of_cell(column, cell) for column, cell in cells.items()}
        connection.execute(
            "UPDATE sheets SET rows = ? WHERE (turn, faction) = (?, ?)", (json.dumps(rows), turn, faction)
        )


class _Spellings:
    """Only of what the faction knows, since it can read its own sheet."""

    def __init__(self, state: dict[str, Any], faction: str) -> None:
        def names_in(table: str) -> list[str]:
            entries = state.get(table, {}).items()
            return [name for name, entry in entries if faction in (entry.get("faction"), entry.get("held_by"))]

        def is_charted(place: dict[str, Any]) -> bool:
            return not place.get("hidden") or faction in (place.get("owner"), *place.get("known_to", ()))

        own, factions = state["factions"][faction], state["factions"]
        worlds = (place.get("name", "") for place in state.get("hexes", {}).values() if is_charted(place))
        strangers = *own.get("sightings", ()), *state.get("public", ())
        recipes = (name for name, recipe in state.get("recipes", {}).items() if faction in recipe.get("known_by", ()))
        items = *recipes, *own.get("research", ()), *own.get("technologies", ())
        self._names = {
            "unit": _index(names_in("units")),
            "target": _index(names_in("units"), names_in("vips"), factions, strangers, worlds, items),
            "item": _index(factions, items),
            "against": _index(factions),
        }

    def of_cell(self, column: str, cell: str) -> str:
        if column == "options":
            return _COMMANDER.sub(lambda found: found[1] + self._in_full("against", found[2]), cell)
        if column not in self._names:
            return cell
        if column == "target" and squashed(cell) not in self._names[column] and (parts := _TARGET.fullmatch(cell)):
            return f"{parts[1] or ''}{self._in_full(column, parts[2])}{parts[3] or ''}"
        return self._in_full(column, cell)

    def _in_full(self, column: str, typed: str) -> str:
        alike = self._names[column].get(squashed(typed), set())
        return min(alike) if len(alike) == 1 and not meant(typed, alike) else typed


def _index(*kinds: Iterable[str]) -> dict[str, set[str]]:
    """Each name, with and without its maker's."""
    index = defaultdict(set)
    for name in chain(*kinds):
        for spelling in filter(squashed, (name, name.rpartition(" (")[0])):
            index[squashed(spelling)].add(spelling)
    return index

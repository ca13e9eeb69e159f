"""Where two forces mean different things by one name, each gets its side's name in front: `red-scout`, `blue-scout`."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from fracas.engine import RefersTo, as_written
from fracas.engine.effects.library import library_of
from fracas.engine.forces import Data, ForceFormat
from fracas.names import folded
from fracas.scenarios import spelling
from fracas.scenarios.force_files import Entry, Force, model_of


def settle_names(forces: Sequence[Force], scenario: Data, form: ForceFormat) -> None:
    renamed = [list(_clashing_pieces(force, forces, scenario, form)) for force in forces]
    while True:
        for force, entries in zip(forces, renamed, strict=True):
            if entries:
                force.rename({(table, name): f"{force.side}-{name}" for table, name in entries})
        # Two traits that read alike differ, once a status that they give has been renamed.
        renamed = _clashing_definitions(forces, form)
        if not any(renamed):
            return


def _clashing_pieces(force: Force, forces: Sequence[Force], scenario: Data, form: ForceFormat) -> Iterator[Entry]:
    """A table of the scenario's own adds to the force's piece of that name, unless it names another side."""
    ours, written = force.data[form.pieces], scenario.get(form.pieces, {})
    theirs = [name for other in forces if other is not force for name in other.data[form.pieces]]
    theirs += [name for name, piece in written.items() if _is_of_other_side(piece, force.side, form)]
    names, stems = set(map(folded, theirs)), set(map(_stem, theirs))
    return ((form.pieces, name) for name in ours if {folded(name), _stem(name)} & names or folded(name) in stems)


def _is_of_other_side(piece: object, side: str, form: ForceFormat) -> bool:
    return isinstance(piece, dict) and folded(str(piece.get(form.side, side))) != folded(side)


def _stem(name: str) -> str:
    """`scout-2` may be a copy of `scout`."""
    return folded(re.sub(r"[\s_-]*\d+$", "", name))


def _clashing_definitions(forces: Sequence[Force], form: ForceFormat) -> list[list[Entry]]:
    """Those that another force, or the rule set's library, means otherwise. Each is renamed once at most."""
    meanings = [_meanings(force, form) for force in forces]
    senses = Counter(key for key, _ in {pair for each in meanings for pair in each.items()})
    return [
        [
            (table, name)
            for (table, name), kind in spelling.entries_in(force.mentions).items()
            if table in form.definitions
            and (table, name) not in force.first_names
            and (senses[kind, folded(name)] > 1 or _hides_library(force, table, name))
        ]
        for force in forces
    ]


def _meanings(force: Force, form: ForceFormat) -> dict[tuple[str, str], Any]:
    """By kind and name. What it names but does not define means None: it is the scenario's, or the library's."""
    model, entries = model_of(force.data, force.ruleset), spelling.entries_in(force.mentions)
    referring = ((mention.role, mention.name) for mention in force.mentions if isinstance(mention.role, RefersTo))
    meanings: dict[tuple[str, str], Any] = {
        (kind, folded(name)): None for role, name in referring for kind in role.kinds
    }
    for (table, name), kind in entries.items():
        if table in form.definitions:
            meanings[kind, folded(name)] = repr(getattr(model, table)[name])
    return meanings


def _hides_library(force: Force, table: str, name: str) -> bool:
    if table not in ("traits", "statuses"):
        return False
    known = {folded(key): trait for key, trait in getattr(library_of(force.ruleset.package), table).items()}
    return folded(name) in known and as_written(known[folded(name)]) != force.data[table][name]

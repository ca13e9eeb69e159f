"""`count = 3` on a piece makes three of it: `picket-1`, `picket-2` and `picket-3`."""

import copy
from collections.abc import Mapping
from typing import Any

from pydantic import Field

from fracas.engine import Count, Model, RefersTo, ScenarioModel
from fracas.engine.forces import Data, ForceFormat
from fracas.engine.validation import validate
from fracas.errors import BadInput, Fault
from fracas.files.documents import MAX_DOCUMENT_BYTES, check_nesting
from fracas.files.paths import holder_of, written_path
from fracas.names import folded
from fracas.scenarios import spelling
from fracas.scenarios.origins import Layer, Origins, merged

#: For a rule set that sets no limit of its own.
MOST_PIECES = 1_000


class Counted(Model):
    count: Count = Field(default=1, description="Makes so many copies, named NAME-1, NAME-2 and so on")


def has_counts(pieces: object) -> bool:
    return isinstance(pieces, dict) and any(isinstance(piece, dict) and "count" in piece for piece in pieces.values())


def without_count(piece: Any) -> Any:
    return {key: value for key, value in piece.items() if key != "count"} if isinstance(piece, dict) else piece


def make_copies(data: Data, model: type[ScenarioModel], form: ForceFormat, origins: Origins) -> dict[str, list[str]]:
    """A table that has a copy's name adds to that copy. Gives the names of each counted piece's copies."""
    table, written = form.pieces, data[form.pieces]
    names = _names_of_copies(written, table, _most_pieces(model, table))
    spelt = {folded(str(name)): name for name in written if name not in names}
    own = {each: spelt[folded(each)] for copies in names.values() for each in copies if folded(each) in spelt}
    pieces = {}
    for name, piece in written.items():
        if name not in names and name not in own.values():
            pieces[name] = piece
        for each in names.get(name, ()):
            added = Layer(None, (table, own.get(each, each)), written[own[each]] if each in own else {})
            pieces[each] = merged({form.side: name} if form.names_own_side else {}, without_count(piece))
            pieces[each] = merged(pieces[each], added.data)
            origins.note((table, each), Layer(None, (table, name), piece), added)
    check_nesting(pieces, "", MAX_DOCUMENT_BYTES)
    data[table] = {name: copy.deepcopy(piece) for name, piece in pieces.items()}
    _list_copies(data, model, table, names)
    return names


def _most_pieces(model: type[ScenarioModel], table: str) -> int:
    limits = (getattr(limit, "max_length", None) for limit in model.model_fields[table].metadata)
    return next(filter(None, limits), MOST_PIECES)


def _names_of_copies(pieces: Data, table: str, most: int) -> dict[str, list[str]]:
    names, total = {}, 0
    for name, piece in pieces.items():
        if isinstance(piece, dict) and "count" in piece:
            counted, faults = validate(Counted, {"count": piece["count"]})
            if faults or not counted:
                raise BadInput(*(fault._replace(field=(table, name, "count")) for fault in faults))
            if (total := total + counted.count) > most:
                raise BadInput(Fault(f"makes {total:,} {table}, over the limit of {most}", (table, name, "count")))
            names[name] = [f"{name}-{number}" for number in range(1, counted.count + 1)]
    return names


def _list_copies(data: Data, model: type[ScenarioModel], table: str, names: Mapping[str, list[str]]) -> None:
    """In a list of pieces, such as a squad, a counted piece's name stands for all its copies."""
    if not (checked := validate(model, data)[0]):
        return
    mentions, copies = spelling.mentions_in(checked), {folded(name): each for name, each in names.items()}
    kinds = {kind for (where, _), kind in spelling.entries_in(mentions).items() if where == table}
    for field, name, role, _ in reversed(mentions):
        is_listed = isinstance(role, RefersTo) and isinstance(field[-1], int) and kinds.intersection(role.kinds)
        if is_listed and folded(name) in copies and (path := written_path(field, data)):
            holder, key = holder_of(data, path)
            if holder[key] == name:
                holder[slice(key, key + 1) if isinstance(key, int) else key] = list(copies[folded(name)])

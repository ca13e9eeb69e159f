"""Adding to a fight: a ready-made piece, a sheet's row, a copy or a saved force."""

import copy
import re
import tomllib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import chain, count, product
from math import hypot
from string import ascii_lowercase
from typing import Any

from fracas.engine import Context, Token, registry
from fracas.engine.blocks import Point
from fracas.engine.forces import Data
from fracas.errors import BadInput, Fault, FieldPath, unknown
from fracas.files.documents import parse_document
from fracas.files.paths import holder_of
from fracas.names import folded
from fracas.scenarios.drafts import assembled, best_model, sketch_of
from fracas.scenarios.force_files import FULL_STRENGTH, format_of, read_force, write_out_rosters
from fracas.scenarios.ready_made import ready_made
from fracas.web.schemas import listed, schemas_of, table_at

#: In the table's own units: between a new piece of scenery and the rest.
_CLEARANCE = 1


class Fight:
    """It changes the data that it is given."""

    def __init__(self, data: Data, context: Context) -> None:
        self.data, self._context = data, context
        self._id = registry.ruleset_id(str(data.get("ruleset", "")))
        self.ruleset, self.schemas = registry.ruleset(self._id), schemas_of(self._id)

    def attach(self, file: str) -> None:
        if not (key := self.schemas.field_with(self.schemas.root, "format", "sheet")):
            raise BadInput(f'this game reads no sheets. If it has a field for such a file, type "{file}" there')
        named = listed(self.data.get(key))
        if file not in [str(path).rpartition("/")[2] for path in named] + named:
            self.data[key] = [*named, file]

    def pick(self, path: FieldPath, name: str, file: str, side: str) -> None:
        """Into the map or the list of names at a path: from a file or, with none, ready-made."""
        schema = self.schemas.at(path)
        inner = self.schemas.inner(schema)
        if self.schemas.shape(schema).get("type") == "array":
            table = self.schemas.tables.get(self.schemas.kind_of_name(inner), "")
            name = self._bring(table, name, self._source(file), replacing=bool(file))
            holder, key = holder_of(self.data, path)
            holder[key] = list(dict.fromkeys([*listed(holder.get(key)), name]))
        elif file and not (self.ruleset.forces and self.ruleset.forces.rosters):
            self.attach(file)
            row_field = self.schemas.field_with(inner, "format", "sheet-row")
            is_short = self.schemas.hint(inner, "x-short-for") == row_field
            self._add(path, re.sub(r"\W+", "-", name.lower()).strip("-"), name if is_short else {row_field: name}, side)
        else:
            source = self._source(file)
            if name not in (shelf := table_at(source, path[-1])):
                raise BadInput(unknown("entry", name, shelf))
            entry = copy.deepcopy(shelf[name])
            for table in self.ruleset.forces.shared if self.ruleset.forces and isinstance(entry, dict) else ():
                if table in entry:
                    entry[table] = [self._bring(table, each, source, replacing=bool(file)) for each in entry[table]]
            self._add(path, name, entry, side)

    def copy(self, path: FieldPath) -> None:
        table, name = holder_of(self.data, path)
        if not isinstance(table, dict) or name not in table:
            raise BadInput(Fault("is not there to copy", path))
        form, entry = self.ruleset.forces, copy.deepcopy(table[name])
        is_own_side = form and form.names_own_side and path[:-1] == (form.pieces,) and form.side not in entry
        self._add(path[:-1], re.sub(r"-[b-z]$", "", str(name)), entry, str(name) if is_own_side else "")

    def enlist(self, file: str, side: str) -> None:
        """A force's pieces are written into the fight, which then needs no other file for them."""
        form, reader = format_of(self.ruleset), self._context.fresh()
        if (content := reader.read((), file)) is None:
            raise BadInput(*reader.faults)
        force = read_force(parse_document(content, file), side, self._id, "", reader)
        self._drop_empty_pieces(side)
        whole = assembled(self.data, self.ruleset, reader)
        for table in ("statuses", "traits", *form.shared, form.pieces):
            ours, theirs, names = table_at(whole, table), table_at(force.data, table), dict[tuple[str, str], str]()
            for name in theirs:
                is_shared = table != form.pieces and ours.get(name) == theirs[name]
                if not is_shared and folded(name) in map(folded, [*ours, *table_at(self.data, table)]):
                    names[table, name] = _free_name(name, [*ours, *theirs, *names.values()])
            force.rename(names)
        for table in (*form.definitions, form.pieces, FULL_STRENGTH):
            for name, entry in table_at(force.data, table).items():
                self._table((table,)).setdefault(name, {form.side: side} | entry if table == form.pieces else entry)
        for sheet in (sheet for key in form.sheets for sheet in listed(force.data.get(key))):
            self.attach(sheet)
        self._deploy(list(force.data[form.pieces]))

    def _drop_empty_pieces(self, side: str) -> None:
        """Those that a blank fight begins with, such as a stack with no cards, if they are still as they were."""
        form = format_of(self.ruleset)
        for name, piece in table_at(tomllib.loads(ready_made(self._id).blank), form.pieces).items():
            if piece.get(form.side) == side and table_at(self.data, form.pieces, name) == piece:
                del self.data[form.pieces][name]

    def _table(self, path: FieldPath) -> Data:
        holder, key = holder_of(self.data, path)
        if not isinstance(holder, dict) or not isinstance(table := holder.setdefault(key, {}), dict):
            raise BadInput(Fault("is not a table", path))
        return table

    def _source(self, file: str) -> Data:
        """Tables to pick from: a roster's, or the ready-made ones."""
        if not file:
            return ready_made(self._id).shelves
        roster = {"ruleset": self._id, "traits": table_at(self.data, "traits")}
        roster |= {key: [file] for key in format_of(self.ruleset).rosters[:1]}
        write_out_rosters(roster, self.ruleset, self._context.fresh())
        return roster

    def _bring(self, table: str, name: str, source: Data, *, replacing: bool) -> str:
        """The name that it has in the fight. Unless `replacing`, the fight's own of that name is good enough."""
        own, entry = table_at(assembled(self.data, self.ruleset, self._context), table), table_at(source, table, name)
        if not entry or (name in own and not replacing):
            return name
        if alike := [other for other in own if other.startswith(name) and own[other] == entry]:
            return alike[0]
        self._table((table,))[name := _free_name(name, own)] = copy.deepcopy(entry)
        return name

    def _add(self, path: FieldPath, name: str, entry: Any, side: str) -> None:
        table, form = self._table(path), self.ruleset.forces
        name = _free_name(name, [*table, *table_at(assembled(self.data, self.ruleset, self._context), *path)])
        if form and path == (form.pieces,) and isinstance(entry, dict):
            own = {key: value for key, value in entry.items() if key not in (*form.comrades, *[form.side] * bool(side))}
            table[name] = ({form.side: side} if side else {}) | own
            self._deploy([name])
        else:
            table[name] = entry
            self._find_room((*path, name))

    def _deploy(self, names: Sequence[str]) -> None:
        form, trial = format_of(self.ruleset), self._context.fresh()
        if form.placing and (model := best_model(assembled(self.data, self.ruleset, trial), self.ruleset)):
            # A counted piece is known there by its copies, and stands where the first does.
            known = {name if name in getattr(model, form.pieces) else f"{name}-1": name for name in names}
            with suppress(BadInput):
                for name, place in form.placing.spread(model, list(known), trial).items():
                    self.data[form.pieces][known[name]][form.placing.key] = _plain(place)

    def _find_room(self, path: FieldPath) -> None:
        """New scenery goes on the clear ground that is nearest to the middle of the table."""
        sketch = sketch_of(assembled(self.data, self.ruleset, self._context), self.ruleset, self._context)
        if not sketch or not (token := next((one for one in sketch.tokens if one.field[:-1] == path), None)):
            return
        left, bottom, right, top = _bounds(token)
        taken = [_bounds(other) for other in sketch.tokens if other.points and other is not token]
        middle = round((sketch.width - left - right) / 2), round((sketch.height - bottom - top) / 2)
        across, up = range(-int(left), int(sketch.width - right)), range(-int(bottom), int(sketch.height - top))

        def is_clear(x: float, y: float) -> bool:
            gaps = (max(w - right - x, left + x - e, s - top - y, bottom + y - n) for w, s, e, n in taken)
            return all(gap >= _CLEARANCE for gap in gaps)

        shifts = sorted(product(across, up), key=lambda shift: hypot(shift[0] - middle[0], shift[1] - middle[1]))
        x, y = next((shift for shift in shifts if is_clear(*shift)), middle)
        holder, key = holder_of(self.data, token.field)
        holder[key] = _plain(_written(token, [(east + x, north + y) for east, north in token.points]))


def _bounds(token: Token) -> tuple[float, float, float, float]:
    xs, ys = zip(*token.points, strict=True)
    return min(xs) - token.radius, min(ys) - token.radius, max(xs) + token.radius, max(ys) + token.radius


def _written(token: Token, points: list[Point]) -> object:
    if token.written_as == "rect":
        (left, bottom), (right, top) = points
        return left, bottom, right - left, top - bottom
    return points if token.written_as == "polygon" else points[0]


def _plain(place: object) -> object:
    """`[18, 3]`, as a person would write it, and not `[18.0, 3.0]`."""
    if isinstance(place, list | tuple):
        return list(map(_plain, place))
    return (int(place) if place.is_integer() else round(place, 3)) if isinstance(place, float) else place


def _free_name(name: str, taken: Iterable[str]) -> str:
    """`scout-b` comes after `scout`, since `scout-2` would be one of the copies that its `count` makes."""
    used = set(map(folded, taken))
    letters = ("".join(each) for length in count(1) for each in product(ascii_lowercase[1:], repeat=length))
    return next(new for new in chain([name], (f"{name}-{each}" for each in letters)) if folded(new) not in used)

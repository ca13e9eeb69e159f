"""Includes a scenario's forces and makes its copies, which leaves plain data that needs no force's file."""

import copy
import posixpath
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from fracas.engine import Context, Model, Name, RuleSet, registry, short_for
from fracas.engine.forces import Data
from fracas.engine.validation import validate
from fracas.errors import BadInput, Fault, FieldPath
from fracas.files.documents import parse_document
from fracas.names import folded, respelt
from fracas.scenarios import copies
from fracas.scenarios.clashes import settle_names
from fracas.scenarios.force_files import FULL_STRENGTH, Force, format_of, read_force, write_out_rosters
from fracas.scenarios.origins import Layer, Origins, merged

FORCES = "forces"
MAX_FORCES = 20


class Inclusion(BaseModel):
    """A force's file. Any other field is given to each of its pieces."""

    model_config = ConfigDict(extra="allow", defer_build=True)

    file: str = Field(description="Relative to this file", json_schema_extra={"format": "sheet"})


class Inclusions(Model):
    forces: dict[Name, Annotated[Inclusion, short_for("file")]] = Field(
        default={}, max_length=MAX_FORCES, description="The force of each side, from a file of its own"
    )


class Assembly:
    """It changes the data that it is given."""

    def __init__(self, data: Data, file: str, context: Context) -> None:
        self._data, self._file, self._context = data, file, context
        self.origins = Origins()
        self.has_changed = False
        self.copies: dict[str, list[str]] = {}
        #: The pieces that have a place only as one of a force or of some copies.
        self._unplaced: list[str] = []
        self._forces: list[Force] = []

    def include_forces(self, ruleset: RuleSet[Any]) -> None:
        data, form = self._data, ruleset.forces
        if not form or FORCES not in data:
            return
        self.has_changed = True
        listed, faults = validate(Inclusions, {FORCES: data.pop(FORCES)})
        tables = (form.pieces, *form.definitions, FULL_STRENGTH)
        faults += [Fault("should be a table", (key,)) for key in tables if not isinstance(data.get(key, {}), dict)]
        if faults or not listed:
            raise BadInput(*faults)
        for side, inclusion in listed.forces.items():
            try:
                self._forces.append(self._read(side, inclusion.file))
            except BadInput as error:
                faults += error.faults
        if faults:
            raise BadInput(*faults)
        write_out_rosters(data, ruleset, self._context.fresh())
        settle_names(self._forces, data, form)
        written = {table: dict(data.pop(table, {})) for table in tables}
        for force in self._forces:
            self._merge(force, listed.forces[force.side].model_extra or {}, written)
        for table, entries in written.items():
            if entries:
                data[table] = data.get(table, {}) | entries

    def _read(self, side: str, file: str) -> Force:
        reader = self._context.fresh()
        if (content := reader.read((FORCES, side), file)) is None:
            raise BadInput(*reader.faults)
        document = parse_document(content, str(Path(self._file).parent / file))
        ruleset_id, folder = registry.ruleset_id(self._data["ruleset"]), posixpath.dirname(file.replace("\\", "/"))
        return read_force(document, side, ruleset_id, folder, self._context)

    def _merge(self, force: Force, for_each: Data, written: dict[str, Data]) -> None:
        """Whatever the scenario says of an entry is taken out of `written`, and has the last word."""
        data, form = self._data, format_of(force.ruleset)
        for key in form.sheets:
            own = [data[key]] if isinstance(data.get(key), str) else data.get(key, [])
            if key in force.data and isinstance(own, list):
                data[key] = own + [file for file in force.data[key] if file not in own]
        for table, overrides in written.items():
            for name, entry in force.data.get(table, {}).items():
                if name in data.setdefault(table, {}):
                    if table == form.pieces:
                        raise BadInput(Fault(f'"{name}" is in another force too; rename one', (FORCES, force.side)))
                    continue
                spelt = respelt(name, overrides)
                layers = (
                    Layer(force.document, (table, force.first_names.get((table, name), name)), entry),
                    Layer(None, (FORCES, force.side), for_each if table == form.pieces else {}),
                    Layer(None, (table, spelt), overrides.pop(spelt, {})),
                )
                self.origins.note((table, name), *layers)
                data[table][name] = copy.deepcopy(merged(merged(entry, layers[1].data), layers[2].data))
                if table == form.pieces and not self._gives_place(force.ruleset, layers[2].data):
                    self._unplaced.append(name)

    @staticmethod
    def _gives_place(ruleset: RuleSet[Any], piece: object) -> bool:
        placing = format_of(ruleset).placing
        return placing is not None and isinstance(piece, dict) and placing.key in piece

    def finish(self, ruleset: RuleSet[Any], changes: Collection[FieldPath]) -> None:
        """Once the changes are made."""
        data, form = self._data, ruleset.forces
        if not form or not isinstance(written := data.get(form.pieces), dict):
            return
        self._refuse_shared_names(ruleset, written)
        key = form.placing and form.placing.key
        unplaced = [name for name in self._unplaced if all(path[1:3] != (name, key) for path in changes)]
        if copies.has_counts(written):
            self.has_changed = True
            write_out_rosters(data, ruleset, self._context.fresh())
            placed = {folded(name) for name, piece in written.items() if self._gives_place(ruleset, piece)}
            self.copies = copies.make_copies(data, ruleset.model, form, self.origins)
            unplaced += [each for names in self.copies.values() for each in names if folded(each) not in placed]
        if form.placing and unplaced and (model := validate(ruleset.model, data)[0]):
            with suppress(BadInput):  # Setting up finds the same faults again.
                trial, names = self._context.fresh(), [name for name in data[form.pieces] if name in unplaced]
                for name, place in form.placing.spread(model.completed(trial), names, trial).items():
                    data[form.pieces][name][key] = place

    def _refuse_shared_names(self, ruleset: RuleSet[Any], pieces: Data) -> None:
        """A table that was meant to add to a force's piece, by a name that the piece has had to give up."""
        form = format_of(ruleset)
        renamed = [(folded(old), *entry) for force in self._forces for entry, old in force.first_names.items()]
        for name, piece in pieces.items():
            meant = [f'"{new}"' for old, table, new in renamed if (old, table) == (folded(name), form.pieces)]
            if meant and isinstance(piece, dict) and form.side not in piece:
                raise BadInput(Fault(f"two sides have this name; write {' or '.join(meant)}", (form.pieces, name)))

"""A force's own file: one side's pieces, and the traits and weapons that they draw on."""

import copy
import posixpath
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from fracas.engine import Context, RefersTo, RuleSet, ScenarioModel, as_written, registry
from fracas.engine.forces import Data, ForceFormat
from fracas.engine.validation import validate
from fracas.errors import BadInput, Fault, unknown
from fracas.files.documents import Document
from fracas.names import folded
from fracas.scenarios import spelling
from fracas.scenarios.copies import without_count
from fracas.scenarios.origins import placed_in

#: The key that marks a file as a force, and holds its title.
FORCE = "force"
FULL_STRENGTH = "full_strength"
#: Printed costs, which only `fracas points` reads.
COSTS = "costs"

#: A table, and the name of something in it.
Entry = tuple[str, str]


def format_of(ruleset: RuleSet[Any]) -> ForceFormat:
    if not ruleset.forces:
        raise BadInput("this rule set does not keep forces in files of their own")
    return ruleset.forces


def model_of(data: Data, ruleset: RuleSet[Any]) -> ScenarioModel:
    """Of a force or a scenario whose copies are not yet made. Raises `BadInput`."""
    form = format_of(ruleset)
    if isinstance(pieces := data.get(form.pieces, {}), dict):
        pieces = {name: without_count(piece) for name, piece in pieces.items()}
    model, faults = validate(ruleset.model, form.arena("first", "second") | data | {form.pieces: pieces})
    if faults or not model:
        raise BadInput(*faults)
    checked: ScenarioModel = model
    return checked


def write_out_rosters(data: Data, ruleset: RuleSet[Any], context: Context) -> None:
    """Put their rows into the data itself, where they can be renamed and copied."""
    form = format_of(ruleset)
    if any(data.get(key) for key in form.rosters):
        whole, written = as_written(model_of(data, ruleset).completed(context)), data.get(form.pieces, {})
        data |= {table: whole[table] for table in (form.pieces, *form.shared) if table in whole}
        for name, piece in written.items():
            data[form.pieces][name] |= {"count": piece["count"]} if "count" in piece else {}
    for key in form.rosters:
        data.pop(key, None)


@dataclass
class Force:
    """A force as it is included for one side."""

    side: str
    ruleset: RuleSet[Any]
    document: Document
    data: Data
    #: What its file calls each entry that has been renamed.
    first_names: dict[Entry, str]

    @cached_property
    def mentions(self) -> list[spelling.Mention]:
        return spelling.mentions_in(model_of(self.data, self.ruleset))

    def rename(self, names: Mapping[Entry, str]) -> None:
        """Wherever the force names them."""
        kinds = spelling.entries_in(self.mentions)
        meant = {(kinds[entry], folded(entry[1])): name for entry, name in names.items()}
        spellings = {}
        for mention in self.mentions:
            if isinstance(mention.role, RefersTo):
                for key in meant.keys() & {(kind, folded(mention.name)) for kind in mention.role.kinds}:
                    spellings[mention] = meant[key]
            elif mention.field in names:
                spellings[mention] = names[str(mention.field[0]), mention.name]
        spelling.respell(self.data, model_of(self.data, self.ruleset), spellings)
        self._rename_in_conditions({folded(old): new for (table, old), new in names.items()})
        if worn := self.data.get(FULL_STRENGTH):
            pieces = format_of(self.ruleset).pieces
            self.data[FULL_STRENGTH] = {names.get((pieces, name), name): full for name, full in worn.items()}
        for (table, old), new in names.items():
            self.first_names[table, new] = self.first_names.pop((table, old), old)
        del self.mentions

    def _rename_in_conditions(self, names: Mapping[str, str]) -> None:
        def renamed(quoted: re.Match[str]) -> str:
            return quoted[1] + names.get(folded(quoted[2]), quoted[2]) + quoted[1]

        for trait in (*self.data.get("traits", {}).values(), *self.data.get("statuses", {}).values()):
            effects = trait.get("effects", ())
            for effect in [effects] if isinstance(effects, dict) else effects:
                if effect.get("when"):
                    effect["when"] = re.sub(r"""(["'])(.*?)\1""", renamed, effect["when"])


def read_force(document: Document, side: str, ruleset_id: str, folder: str, context: Context) -> Force:
    """Raises `BadInput`, with faults placed in its own file. `folder` is where it lies, from the scenario's."""
    ruleset = registry.ruleset(ruleset_id)
    form, data = format_of(ruleset), copy.deepcopy(document.data)
    try:
        _check_heading(data, ruleset_id, form)
        del data[FORCE]
        data.pop(COSTS, None)
        for key in (key for key in (*form.sheets, *form.rosters) if key in data):
            data[key] = _each(data[key], lambda file: posixpath.normpath(posixpath.join(folder, file)))
        write_out_rosters(data, ruleset, trial := context.fresh())
        context.warnings += trial.warnings
        _enlist(data, side, form)
        model_of(data, ruleset)
    except BadInput as error:
        raise BadInput(*(placed_in(document, fault) for fault in error.faults)) from None
    return Force(side, ruleset, document, data, {})


def _each(files: object, change: Callable[[str], str]) -> object:
    listed = [files] if isinstance(files, str) else files
    return [change(file) if isinstance(file, str) else file for file in listed] if isinstance(listed, list) else files


def _check_heading(data: Data, ruleset_id: str, form: ForceFormat) -> None:
    if not isinstance(data.get(FORCE), str):
        raise BadInput(Fault('is required in a force\'s file: its name, such as "Third Fleet"', (FORCE,)))
    if not isinstance(data.get("ruleset"), str):
        raise BadInput(Fault("is required", ("ruleset",)))
    if (own := registry.ruleset_id(data["ruleset"])) != ruleset_id:
        raise BadInput(Fault(f"this force is for {own}, and the scenario for {ruleset_id}", ("ruleset",)))
    keys = ("ruleset", FORCE, form.pieces, *form.definitions, *form.sheets, *form.rosters, FULL_STRENGTH, COSTS)
    of_scenarios = (*registry.ruleset(ruleset_id).model.model_fields, "forces")
    causes = {
        key: "belongs in a scenario, not in a force" if key in of_scenarios else unknown("field", key, keys)
        for key in data
        if key not in keys
    }
    if causes:
        raise BadInput(*(Fault(cause, (key,)) for key, cause in causes.items()))


def _enlist(data: Data, side: str, form: ForceFormat) -> None:
    if not isinstance(pieces := data.get(form.pieces), dict) or not pieces:
        raise BadInput(Fault("should be a table, with at least one entry", (form.pieces,)))
    tables = {name: piece for name, piece in pieces.items() if isinstance(piece, dict)}
    sides = {folded(str(piece[form.side])): name for name, piece in tables.items() if form.side in piece}
    if len(sides) > 1:
        cause = "a force is all of one side, which the scenario names; leave this out"
        raise BadInput(Fault(cause, (form.pieces, list(sides.values())[1], form.side)))
    for piece in tables.values():
        piece[form.side] = side

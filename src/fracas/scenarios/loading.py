"""Loads a scenario from a file, a bundled example or plain data."""

import copy
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from fracas.engine import Battle, Context, RuleSet, ScenarioModel, registry
from fracas.engine.effects.fields import Definitions
from fracas.engine.numbers import plain
from fracas.engine.validation import validate
from fracas.errors import BadInput, Fault, FieldPath, near, unknown
from fracas.files.documents import MAX_DOCUMENT_BYTES, Document, check_nesting, parse_document
from fracas.files.paths import assign, parse_path
from fracas.files.text import MAX_FILE_BYTES, read_bytes, too_large
from fracas.names import respelt
from fracas.scenarios import spelling
from fracas.scenarios.assembly import FORCES, Assembly
from fracas.scenarios.doctrines import choose_doctrines
from fracas.scenarios.force_files import FORCE
from fracas.scenarios.origins import placed_in
from fracas.scenarios.patterns import Fields, is_pattern

if TYPE_CHECKING:
    from fracas.engine.effects.binding import Binder


class _Unassembled(NamedTuple):
    """A scenario before its forces were included and its copies made, so that a change can reach those too."""

    document: Document
    changes: Mapping[FieldPath, object]
    files: Mapping[str, bytes]
    #: Where to look for a force that a change names. None if it may read nothing from the disk.
    folder: Path | None
    #: The names of each counted piece's copies.
    copies: Mapping[str, Sequence[str]] = {}


@dataclass(frozen=True)
class Scenario:
    """A fight, checked against its rules and ready to run."""

    ruleset: str
    title: str
    #: The scenario as it was written, with any changes made, its forces included and its copies made.
    data: Mapping[str, Any] = field(repr=False)
    #: The other files that it names, such as card sheets.
    files: Mapping[str, bytes] = field(repr=False)
    warnings: tuple[Fault, ...] = field(repr=False)
    _battle: Battle = field(repr=False, compare=False)
    _unassembled: _Unassembled | None = field(default=None, repr=False, compare=False, kw_only=True)

    @property
    def seats(self) -> tuple[str, ...]:
        return self._battle.seats

    @property
    def fact_names(self) -> tuple[str, ...]:
        return tuple(self._battle.facts())

    def __reduce__(self) -> tuple[Any, ...]:
        # A battle is full of closures, so another process builds its own.
        return from_data, (self.data, self.files, self.title), {"_unassembled": self._unassembled}


Source = Scenario | str | os.PathLike[str] | Mapping[str, Any]


def load(source: Source, *, set: Mapping[str, object] | None = None) -> Scenario:
    """Load a scenario from a path, the name of a bundled example, or its data.

    `set` overrides fields by their dotted paths, or by patterns such as `ships.*.sensors`. Raises `BadInput` with
    every fault found.
    """
    asked = set or {}
    scenario = _changed(source, {parse_path(text): value for text, value in asked.items() if not is_pattern(text)})
    if not any(map(is_pattern, asked)):
        return scenario
    fields, changes = _fields_of(scenario), dict[FieldPath, object]()
    for text, value in asked.items():
        changes |= fields.changes(text, value) if is_pattern(text) else {parse_path(text): value}
    return _changed(scenario, changes)


def _fields_of(scenario: Scenario) -> Fields:
    ruleset, written = registry.ruleset(scenario.ruleset), scenario._unassembled
    copies = written.copies if written else {}
    return Fields(completed_model(scenario), scenario._battle.implied(), ruleset.forces, copies)


def with_files(scenario: Scenario, files: Mapping[str, bytes]) -> Scenario:
    """So that a change may name these forces' files, on a machine that does not have them."""
    written = scenario._unassembled
    return replace(scenario, _unassembled=written and written._replace(files={**written.files, **files}))


def _changed(source: Source, changes: Mapping[FieldPath, object]) -> Scenario:
    if isinstance(source, Scenario):
        if not changes:
            return source
        written = source._unassembled or _Unassembled(Document("", "", dict(source.data)), {}, source.files, None)
        earlier = {path: value for path, value in written.changes.items() if path not in changes}
        return _build(written._replace(changes={**earlier, **changes}), source.title)
    if isinstance(source, Mapping):
        return _build(_Unassembled(Document("", "", dict(source)), changes, {}, Path()), "")
    path = _locate(os.fspath(source))
    document = parse_document(read_bytes(path), os.fspath(source))
    return _build(_Unassembled(document, changes, {}, path.parent), path.stem)


def from_data(data: Mapping[str, Any], files: Mapping[str, bytes], title: str = "") -> Scenario:
    """Load what was stored, or what Fracas wrote itself. Names stand as spelt, and only these files are read."""
    check_nesting(data, "")
    data, context = copy.deepcopy(dict(data)), Context(among(files))
    return _scenario(data, context, title, _set_up(data, context))


def from_document(document: Document, files: Mapping[str, bytes]) -> Scenario:
    """Load what somebody wrote, with these files and none from the disk."""
    return _build(_Unassembled(document, {}, files, None), "")


def battle_of(scenario: Scenario) -> Battle:
    """The rule set's own object, which is no part of the public library."""
    return scenario._battle


def completed_model(scenario: Scenario) -> ScenarioModel:
    model: ScenarioModel = registry.ruleset(scenario.ruleset).model.model_validate(scenario.data)
    return model.completed(Context(scenario.files.__getitem__))


def _locate(name: str) -> Path:
    if os.path.isfile(name):  # noqa: PTH113 (Path.is_file raises on an overlong name)
        return Path(name)
    examples = registry.examples()
    if name in examples:
        return examples[name]
    if "." in name or os.sep in name:
        return Path(name)
    raise BadInput(unknown("file or example", name, examples))


def among(files: Mapping[str, bytes]) -> Callable[[str], bytes]:
    def read(name: str) -> bytes:
        if name not in files:
            raise BadInput("was not given with the scenario")
        if len(files[name]) > MAX_FILE_BYTES:
            raise too_large(MAX_FILE_BYTES, name)
        return files[name]

    return read


def _build(written: _Unassembled, title: str) -> Scenario:
    document, changes, files = written.document, written.changes, dict(written.files)

    def read_file(name: str) -> bytes:
        if written.folder and name not in files:  # A file may be a pipe, which can be read only once.
            files[name] = read_bytes(written.folder / name)
        return among(files)(name)

    def change(*, of_forces: bool) -> None:
        for path in (path for path in changes if (path[0] in ("ruleset", FORCES)) is of_forces):
            slips.extend(_slips(_as_spelt(path, data), data))
            _assign(data, _as_spelt(path, data), copy.deepcopy(plain(changes[path])))

    def placed(faults: Iterable[Fault]) -> tuple[Fault, ...]:
        return _placed((assembly.origins.traced(fault, changes) for fault in faults), document, changes)

    check_nesting([document.data, *changes.values()], document.file, MAX_DOCUMENT_BYTES)
    data, context, slips = copy.deepcopy(plain(document.data)), Context(read_file), list[Fault]()
    assembly = Assembly(data, document.file, context)
    try:
        change(of_forces=True)
        assembly.include_forces(ruleset := _ruleset(data))
        change(of_forces=False)
        assembly.finish(ruleset, changes)
        battle = _set_up_respelt(data, context)
    except BadInput as error:
        faults = [next((slip for slip in slips if _may_echo(fault, [slip])), fault) for fault in error.faults]
        raise BadInput(*placed(faults)) from None
    context.warnings[:] = placed(context.warnings)
    unassembled = written._replace(
        files=files, folder=written.folder and written.folder.absolute(), copies=assembly.copies
    )
    return replace(_scenario(data, context, title, battle), _unassembled=unassembled if assembly.has_changed else None)


def _assign(data: dict[str, Any], path: FieldPath, value: object) -> None:
    """A force's file and the fields for its pieces can each be changed, and the others stay."""
    if path[0] == FORCES and len(path) > 1 and isinstance(forces := data.get(FORCES), dict) and path[1] in forces:
        if isinstance(forces[path[1]], str):
            forces[path[1]] = {"file": forces[path[1]]}
        if len(path) == 2 and isinstance(value, str):
            path = (*path, "file")
    assign(data, path, value)


def _scenario(data: dict[str, Any], context: Context, title: str, battle: Battle) -> Scenario:
    ruleset, title = registry.ruleset_id(data["ruleset"]), data.get("title") or title or "Untitled"
    if context.binder:
        data = data | context.binder.in_force.written
    return Scenario(ruleset, title, data, context.files, tuple(dict.fromkeys(context.warnings)), battle)


def _as_spelt(path: FieldPath, data: Any) -> FieldPath:
    """`ships.Roci.sensors` changes the ship `roci`, and starts no other."""
    spelt: FieldPath = ()
    for key in path:
        if isinstance(data, dict) and isinstance(key, str):
            key = respelt(key, [name for name in data if isinstance(name, str)])
        spelt, data = (*spelt, key), data.get(key) if isinstance(data, dict) else None
    return spelt


def _slips(path: FieldPath, data: Any) -> Iterator[Fault]:
    """A change that would start a new table beside one of nearly the same name."""
    for depth, key in enumerate(path[:-1]):
        if not isinstance(data, dict):
            return
        if key not in data and depth and near(str(key), data):
            yield Fault(unknown("name", str(key), data), path[: depth + 1])
        data = data.get(key)


def _ruleset(data: Mapping[str, Any]) -> RuleSet[Any]:
    if not isinstance(data.get("ruleset"), str):
        raise BadInput(Fault(f"is required: one of {', '.join(registry.ruleset_ids())}", ("ruleset",)))
    ruleset = registry.ruleset(data["ruleset"])
    if ruleset.forces and FORCE in data and FORCE not in ruleset.model.model_fields:
        raise BadInput(Fault(f"this is a force, not a scenario; a scenario includes it under [{FORCES}]", (FORCE,)))
    return ruleset


def _set_up_respelt(data: dict[str, Any], context: Context) -> Battle:
    """A near miss is a warning, unless the scenario is refused: then it is likely to be the cause."""
    ruleset = _ruleset(data)
    model, faults = validate(ruleset.model, data)
    if model is None:
        raise BadInput(*faults)
    whole = _completed(model, context)
    if spellings := spelling.respellings(mentions := spelling.mentions_in(whole)):
        spelling.respell(data, whole, spellings)
        model, faults = validate(ruleset.model, data)
        mentions = spelling.mentions_in(whole := _completed(model, context)) if model else []
    try:
        battle = _battle(ruleset, model, faults, context)
    except BadInput as error:
        asked = list(spelling.questions(mentions))
        raise BadInput(*asked, *(() if _sets_up_without_slips(data, whole, context) else error.faults)) from None
    context.warnings += spelling.questions(mentions)
    return battle


def _completed(model: ScenarioModel, context: Context) -> ScenarioModel:
    with suppress(BadInput):  # Setting up finds the same faults again.
        return model.completed(context.fresh())
    return model


def _sets_up_without_slips(data: dict[str, Any], model: Any, context: Context) -> bool:
    slips = spelling.near_misses(spelling.mentions_in(model))
    # Of two names that are each near the other, one has to stay.
    pairs = {(mention.name, meant) for mention, meant in slips.items()}
    mends = {slip: meant for slip, meant in slips.items() if (meant, slip.name) not in pairs or slip.name > meant}
    with suppress(BadInput):
        if mends:
            spelling.respell(data := copy.deepcopy(data), model, mends)
            _set_up(data, context.fresh())
            return True
    return False


def _set_up(data: dict[str, Any], context: Context) -> Battle:
    ruleset = _ruleset(data)
    return _battle(ruleset, *validate(ruleset.model, data), context)


def _battle(ruleset: RuleSet[Any], model: Any, faults: list[Fault], context: Context) -> Battle:
    if model is None:
        raise BadInput(*faults)
    try:
        battle = _under_effects(ruleset, model, context)
    except BadInput as error:
        faults += [fault for fault in (*context.faults, *error.faults) if not _may_echo(fault, faults)]
    if faults:
        raise BadInput(*dict.fromkeys(faults))
    return battle


def _under_effects(ruleset: RuleSet[Any], model: Any, context: Context) -> Battle:
    def make_binder() -> "Binder":
        from fracas.engine.effects.binding import Binder

        return Binder(ruleset, Definitions.model_construct(**written), context)

    written = {key: getattr(model, key) for key in Definitions.model_fields if _is_ours(model, key)}
    context.make_binder, context.binder = make_binder, make_binder() if any(written.values()) else None
    battle = ruleset.set_up(model, context)
    context.stop_if_faulty()
    if context.binder:
        context.binder.bind(battle)
    if model.worth and _is_ours(model, "worth"):
        _set_worth(battle, model.worth, context)
    if model.doctrines and _is_ours(model, "doctrines"):
        choose_doctrines(battle, model.doctrines, context)
    return battle


def _is_ours(model: ScenarioModel, key: str) -> bool:
    """A rule set may have a field of its own by the name of one that every scenario has."""
    return type(model).model_fields[key].annotation == ScenarioModel.model_fields[key].annotation


def _set_worth(battle: Battle, worth: Mapping[str, float], context: Context) -> None:
    names = dict.fromkeys(stake.name for stake in battle.stakes().valued)
    for name in worth:
        context.known(("worth", name), "piece", respelt(name, names), names)
    context.stop_if_faulty()
    battle.worth = {respelt(name, names): amount for name, amount in worth.items()}


def _may_echo(fault: Fault, mended: Iterable[Fault]) -> bool:
    """Whether a fault lies in a field whose value was only guessed at."""
    return any(fault.field[: len(earlier.field)] == earlier.field for earlier in mended if earlier.field)


def _placed(faults: Iterable[Fault], document: Document, changes: Iterable[FieldPath]) -> tuple[Fault, ...]:
    def is_new(field: FieldPath, path: FieldPath) -> bool:
        return bool(field) and path[: len(field)] == field and document.line_of(field) == document.line_of(field[:-1])

    def place(fault: Fault) -> Fault:
        if fault.file:
            return fault
        if any(fault.field[: len(path)] == path or is_new(fault.field, path) for path in changes):
            return fault._replace(file=f"{document.file} (as changed)" if document.file else None)
        return placed_in(document, fault)

    placed = dict.fromkeys(map(place, faults))
    return tuple(sorted(placed, key=lambda fault: (fault.file or "", fault.line or 0)))

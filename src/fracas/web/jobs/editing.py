"""The scenario editor's work: changing the text as the form says, and taking in files."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Literal, NamedTuple

import tomli_w

from fracas.errors import BadInput, Fault, FieldPath
from fracas.files.documents import MAX_NESTING, parse_document
from fracas.files.paths import holder_of
from fracas.files.sheets import read_sheets
from fracas.files.text import decode, squashed
from fracas.rulesets.expanse.scenario.foundry import read_actor
from fracas.rulesets.expanse.scenario.foundry.draft import unique_key
from fracas.scenarios.json_schema import json_schema
from fracas.web.forms import Field, Reading, form_for, read_typed
from fracas.web.jobs.reading import Findings, Upload, read_scenario

_NAME_HEADINGS = {"name", "unit", "weapon", "card"}
_MOST_ROWS = 5_000
_MOST_FIGURES = 6
_BLANK_CELLS = {"", "-", "false", "no"}


class Change(NamedTuple):
    """`set` with nothing typed removes a field, `add` lengthens a list, and `attach` names a sheet."""

    verb: Literal["set", "add", "attach"]
    path: FieldPath
    typed: str
    reading: Reading


class Edited(NamedTuple):
    text: str
    findings: Findings
    form: Field | None
    #: Why there is no form.
    excuse: str


class Imported(NamedTuple):
    """A file is a new text for the scenario or, if `text` is None, something for a scenario to name."""

    text: str | None = None
    #: Each row of a sheet that has a name, with enough of its figures to pick it out by.
    rows: Sequence[tuple[str, str]] = ()
    notes: Sequence[str] = ()


def edit(upload: Upload, changes: Sequence[Change], with_form: bool) -> Edited:
    if changes:
        data = upload.document().data
        for change in changes:
            _attach(change.typed, data) if change.verb == "attach" else _apply(change, data)
        upload = upload._replace(text=_rewritten(upload.text, data))
    findings = read_scenario(upload)
    if not with_form or findings.data is None:
        return Edited(upload.text, findings, None, "The text must be mended before it can be shown as a form.")
    try:
        return Edited(upload.text, findings, form_for(_schema_of(findings.data), findings.data), "")
    except BadInput as error:
        return Edited(upload.text, findings, None, str(error))


def _schema_of(data: dict[str, Any]) -> dict[str, Any]:
    return json_schema(str(data.get("ruleset", "")))


def _apply(change: Change, data: dict[str, Any]) -> None:
    if not 0 < len(change.path) <= MAX_NESTING:
        raise BadInput("that is no field of a scenario")
    value = read_typed(change.typed, change.reading)
    holder, key = holder_of(data, change.path)
    if change.verb == "add":
        entries = holder.setdefault(key, []) if isinstance(holder, dict) else holder[key]
        if not isinstance(entries, list):
            raise BadInput(Fault("is not a list", change.path))
        entries.append(value)
    elif change.typed.strip():
        holder[key] = value
    elif isinstance(key, int) or key in holder:
        del holder[key]


def _attach(file: str, data: dict[str, Any]) -> None:
    fields = _schema_of(data)["properties"]
    if key := next((key for key in fields if fields[key].get("format") == "sheet"), None):
        named = data.get(key, [])
        named = named if isinstance(named, list) else [named]
        data[key] = named if file in named else [*named, file]


def _rewritten(text: str, data: dict[str, Any]) -> str:
    """Of the comments, only those at the top survive."""
    if text.lstrip().startswith("{"):
        # Half a surrogate pair can be written only as the escape that it came from.
        return json.dumps(data, indent=2, ensure_ascii=False, default=str).encode(errors="backslashreplace").decode()
    return "".join(re.findall(r"\A(?:[ \t]*(?:#.*)?\n)*", text)) + tomli_w.dumps(data)


def take_in(name: str, content: bytes, upload: Upload) -> Imported:
    suffix = name.lower().rpartition(".")[2]
    if suffix == "json" and "ruleset" not in parse_document(content, name).data:
        return _foundry_ship(name, content, upload)
    if suffix in ("toml", "json"):
        return Imported(decode(content, name))
    return Imported(rows=_named_rows(name, content) if suffix in ("csv", "tsv", "xlsx", "xls", "ods") else ())


def _foundry_ship(name: str, content: bytes, upload: Upload) -> Imported:
    """The ship joins the scenario if that is of The Expanse, and otherwise begins one."""
    draft = read_actor(content, name)
    text, data = "", {"ruleset": "expanse", "ships": {}}
    with suppress(BadInput):
        given: Any = upload.document().data
        if given.get("ruleset") == "expanse" and isinstance(given.setdefault("ships", {}), dict):
            text, data = upload.text, given
    ships: Any = data["ships"]
    ships[unique_key(draft.title, [*ships, "none"], "ship")] = draft.table
    return Imported(_rewritten(text, data), notes=[f"Not understood: {what}" for what in draft.not_understood])


def _named_rows(name: str, content: bytes) -> list[tuple[str, str]]:
    found = []
    for sheet in read_sheets(content, name):
        headings: tuple[str, ...] = ()
        column = 0
        for row in sheet:
            if naming := [place for place, cell in enumerate(row.cells) if squashed(cell) in _NAME_HEADINGS]:
                headings, column = row.cells, naming[0]
            elif headings and any(row.cells[column : column + 1]):
                cells = (pair for place, pair in enumerate(zip(headings, row.cells, strict=False)) if place != column)
                figures = [f"{heading} {cell}" for heading, cell in cells if cell.casefold() not in _BLANK_CELLS]
                found.append((row.cells[column], ", ".join(figures[:_MOST_FIGURES])))
    return found[:_MOST_ROWS]

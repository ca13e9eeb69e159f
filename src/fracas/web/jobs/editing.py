"""The scenario editor's work: changing the text as the form says."""

import copy
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from fracas.errors import BadInput, Fault, FieldPath
from fracas.files.documents import MAX_NESTING
from fracas.files.paths import holder_of
from fracas.scenarios.json_schema import json_schema
from fracas.web.forms import Field, Reading, form_for, read_typed
from fracas.web.jobs.reading import Findings, Upload, read_scenario
from fracas.web.jobs.rewriting import rewritten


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


def edit(upload: Upload, changes: Sequence[Change], with_form: bool) -> Edited:
    if changes:
        data = copy.deepcopy(before := upload.document().data)
        for change in changes:
            _attach(change.typed, data) if change.verb == "attach" else _apply(change, data)
        upload = upload._replace(text=rewritten(upload.text, before, data))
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
        if isinstance(entries, str):  # One name may stand for a list of one.
            entries = holder[key] = [entries]
        if not isinstance(entries, list):
            raise BadInput(Fault("is not a list", change.path))
        entries.append(value)
    elif change.typed.strip():
        holder[key] = value
    elif isinstance(key, int) or key in holder:
        del holder[key]


def _attach(file: str, data: dict[str, Any]) -> None:
    fields = _schema_of(data)["properties"]
    if not (key := next((key for key in fields if fields[key].get("format") == "sheet"), None)):
        raise BadInput(f'this game reads no sheets. If it has a field for such a file, type "{file}" there')
    named = data.get(key, [])
    named = named if isinstance(named, list) else [named]
    if file not in [str(path).rpartition("/")[2] for path in named] + named:
        data[key] = [*named, file]

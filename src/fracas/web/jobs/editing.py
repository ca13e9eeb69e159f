"""The scenario editor's work: changing the text as the form says."""

import copy
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from fracas.engine import Context
from fracas.errors import BadInput, Fault, FieldPath
from fracas.files.documents import MAX_NESTING
from fracas.files.paths import holder_of
from fracas.scenarios.force_files import format_of
from fracas.scenarios.renaming import Keys, rename_entry, rename_side
from fracas.web.builder import Builder
from fracas.web.forms import Reading, read_typed
from fracas.web.jobs.building import Fight
from fracas.web.jobs.reading import Findings, Upload, read_scenario
from fracas.web.jobs.rewriting import rekeyed, rewritten
from fracas.web.schemas import listed


class Change(NamedTuple):
    """What is typed is a value for `set`, `default` and `add`, and otherwise a name.

    | verb | does, at the path |
    |---|---|
    | `set`, `default` | writes a field, or with nothing typed removes it; writes it unless it is written |
    | `add`, `drop` | lengthens a list; takes a name out of one |
    | `expand` | writes shorthand out as a table with this key |
    | `pick`, `copy`, `rename` | adds from the `file`, or ready-made, for the `side`; copies or renames an entry |
    | `attach`, `enlist`, `rename-side` | names a sheet; adds the force in the `file` to the `side`; renames that |
    """

    verb: Literal[
        "set", "default", "add", "drop", "expand", "pick", "copy", "rename", "attach", "enlist", "rename-side"
    ]
    path: FieldPath
    typed: str = ""
    reading: Reading = "text"
    file: str = ""
    side: str = ""


class Edited(NamedTuple):
    text: str
    findings: Findings
    builder: Builder | None
    #: Why there is no builder.
    excuse: str


def edit(upload: Upload, changes: Sequence[Change], with_form: bool) -> Edited:
    if changes:
        data, keys = copy.deepcopy(upload.document().data), Keys()
        for change in changes:
            keys |= _apply(change, data, upload.context())
        upload = upload._replace(text=rekeyed(upload.text, keys))
        upload = upload._replace(text=rewritten(upload.text, upload.document().data, data))
    findings = read_scenario(upload)
    if not with_form or findings.data is None:
        return Edited(upload.text, findings, None, "The text must be mended before it can be shown as a form.")
    try:
        return Edited(upload.text, findings, Builder(findings.data, upload.context(), findings.implied), "")
    except BadInput as error:
        return Edited(upload.text, findings, None, str(error))


def _apply(change: Change, data: dict[str, Any], context: Context) -> Keys:
    verb, path, typed, _, file, side = change
    if verb not in ("attach", "enlist") and not 0 < len(path) <= MAX_NESTING:
        raise BadInput("that is no field of a scenario")
    fight = Fight(data, context)
    match verb:
        case "attach":
            fight.attach(typed)
        case "pick":
            fight.pick(path, typed, file, side)
        case "copy":
            fight.copy(path)
        case "enlist":
            fight.enlist(file, side or Builder(data, context, {}).sides[0].name)
        case "rename":
            return rename_entry(data, fight.ruleset, path, typed)
        case "rename-side":
            kind = fight.schemas.kind_of_name(fight.schemas.at((*path, "", format_of(fight.ruleset).side)))
            return rename_side(data, fight.ruleset, kind, side, typed)
        case _:
            _write(change, data)
    return {}


def _write(change: Change, data: dict[str, Any]) -> None:
    value = read_typed(change.typed, change.reading)
    holder, key = holder_of(data, change.path)
    old = holder.get(key) if isinstance(holder, dict) else holder[key]
    match change.verb:
        case "add" if isinstance(old, list | str | None):
            holder[key] = [*listed(old), value]
        case "add":
            raise BadInput(Fault("is not a list", change.path))
        case "drop":
            holder[key] = [name for name in listed(old) if name != value]
        case "default":
            holder[key] = value if old is None else old
        case "expand":
            holder[key] = old if isinstance(old, dict) else {} if old is None else {value: old}
        case _ if change.typed.strip():
            holder[key] = value
        case _ if isinstance(key, int) or key in holder:
            del holder[key]

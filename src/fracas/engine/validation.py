"""Checks scenario data against its model, and says what is wrong in a player's words."""

import copy
import json
import re
from collections.abc import Mapping
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from fracas.engine.schema import UnknownField
from fracas.errors import MOST_FAULTS, Fault, FieldPath, near, unknown, untold
from fracas.files.paths import holder_of, written_path

M = TypeVar("M", bound=BaseModel)
_Error = Mapping[str, Any]

_MENDING_PASSES = 4
_MOST_FAULTS_MENDED = 200
_EXPECTED = {
    "int": "a whole number",
    "float": "a number",
    "finite": "a finite number",
    "bool": "true or false",
    "string": "text in quotes",
    "list": "a list",
    "tuple": "a list",
    "set": "a list",
    "frozen": "a list",
    "dict": "a table",
    "model": "a table",
}
_BOUNDS = {"ge": "at least", "gt": "more than", "le": "at most", "lt": "less than"}


def validate(model: type[M], data: dict[str, Any]) -> tuple[M | None, list[Fault]]:
    """The data as its model, and its faults.

    Faulty fields are mended by best guess, so that the rules can be checked too and all faults are reported at once.
    The model is None if that fails.
    """
    faults: list[Fault] = []
    for attempt in range(_MENDING_PASSES):
        try:
            return model.model_validate(data), faults
        except ValidationError as failure:
            errors = failure.errors(include_url=False)
        if len(errors) > _MOST_FAULTS_MENDED and attempt == 0:
            return None, _faults(errors[:MOST_FAULTS], data) + untold(len(errors) - MOST_FAULTS)
        if attempt == 0:
            faults = _faults(errors, data)
            given = {_field(error, data): error["input"] for error in errors}
            data = copy.deepcopy(data)
        else:
            faults = _tightened(faults, errors, data, given)
        # Without a whole table, all that names what was in it would seem faulty too.
        if len(errors) > _MOST_FAULTS_MENDED or any(error["type"] == "dict_type" for error in errors):
            break
        for error in reversed(errors):
            _mend(data, error)
    return None, faults


def _faults(errors: list[Any], data: dict[str, Any]) -> list[Fault]:
    # A required field that is there but misspelt is one fault, not two.
    misspelt = {(*e["loc"][:-1], guess) for e in errors if e["type"] == "extra_forbidden" for guess in _guesses(e)[:1]}
    causes: dict[FieldPath, list[str]] = {}
    for error in errors:
        if error["type"] != "missing" or error["loc"] not in misspelt:
            causes.setdefault(_field(error, data), []).append(cause_of_error(error))
    return [Fault(", or ".join(dict.fromkeys(found)), field) for field, found in causes.items()]


def _tightened(faults: list[Fault], errors: list[Any], data: Any, given: Mapping[FieldPath, object]) -> list[Fault]:
    """A number that is past the limit of all numbers meets its own field's limit only once it has been mended."""
    tighter = {_field(error, data): error for error in errors if _BOUNDS.keys() & error.get("ctx", {})}
    return [
        fault._replace(cause=cause_of_error({**tighter[fault.field], "input": given[fault.field]}))
        if fault.field in tighter
        else fault
        for fault in faults
    ]


def _field(error: _Error, data: Any) -> FieldPath:
    field = written_path(error["loc"], data)
    return (*field, error["loc"][-1]) if error["type"] == "missing" else field


def cause_of_error(error: _Error) -> str:
    kind, details, given = error["type"], error.get("ctx", {}), error["input"]
    if kind == "missing":
        return "is required"
    if kind == "extra_forbidden":
        return unknown("field", str(error["loc"][-1]), _choices(error))
    if kind in ("enum", "literal_error") and isinstance(given, str) and _choices(error):
        return unknown("value", given, _choices(error))
    if kind in ("value_error", "assertion_error"):
        return str(details["error"])
    if kind in ("too_long", "too_short"):
        limit = f"at most {details['max_length']}" if kind == "too_long" else f"at least {details['min_length']}"
        return f"should have {limit} entries"
    wanted = next((f"{phrase} {details[key]}" for key, phrase in _BOUNDS.items() if key in details), None)
    if wanted := wanted or details.get("expected") or _EXPECTED.get(kind.partition("_")[0]):
        return f"should be {wanted}, not {_shown(given)}"
    return str(error["msg"]).removeprefix("Input ")


def _shown(value: object) -> str:
    if isinstance(value, dict | list):
        return "a table" if isinstance(value, dict) else "a list"
    return json.dumps(value, default=str, ensure_ascii=False)[:60]


def _choices(error: _Error) -> list[str]:
    if isinstance(error["input"], UnknownField):
        return list(error["input"].known)
    return re.findall(r"'([^']*)'", str(error.get("ctx", {}).get("expected", "")))


def _guesses(error: _Error) -> list[str]:
    return near(str(error["loc"][-1] if error["type"] == "extra_forbidden" else error["input"]), _choices(error))


def _mend(data: dict[str, Any], error: _Error) -> None:
    field = _field(error, data)
    if error["type"] == "missing" or not field:
        return
    holder, key = holder_of(data, field)
    bounds = [bound for name, bound in error.get("ctx", {}).items() if name in ("ge", "le")]
    if error["type"] == "extra_forbidden" and key == error["loc"][-1]:
        value = holder.pop(key)
        for guess in _guesses(error)[:1]:
            holder.setdefault(guess, value)
    elif stand_ins := bounds or _guesses(error) or _choices(error):
        holder[key] = stand_ins[0]
    elif isinstance(holder, dict) and not isinstance(holder[key], dict):
        del holder[key]

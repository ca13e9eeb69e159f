"""Rest, repair and reloading between two battles."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

from fracas.engine import Model, ScenarioModel, as_written, words
from fracas.engine.forces import Care, Data, ForceFormat
from fracas.errors import BadInput, dotted
from fracas.files.paths import parse_path
from fracas.scenarios.force_files import FULL_STRENGTH

#: In `full_strength`, for a field that was not given at all.
UNSET = "unset"

Keys = tuple[str, ...]


def recover(data: Data, before: ScenarioModel, form: ForceFormat, care: Collection[Care]) -> None:
    """Give the survivors this care. What they still lack is kept as `full_strength`, for care after a later battle."""
    if idle := [kind for kind in care if kind not in form.recovery]:
        raise BadInput(
            f'"{idle[0]}" does nothing in this game, which has {words(list(form.recovery)) or "no recovery"}'
        )
    worn: Data = {}
    for name, piece in data.get(form.pieces, {}).items():
        start = getattr(before, form.pieces).get(name)
        full = before.full_strength.get(name, {})
        if "rest" in care:
            piece.pop("statuses", None)
        lacking: Data = {}
        for kind, recovery in form.recovery.items():
            spent = dict(_spent(piece, start, full, recovery.refills)) if start else {}
            if kind not in care:
                lacking |= {dotted(keys): value for keys, value in spent.items()}
                continue
            cleared = [keys for pattern in recovery.clears for keys, _ in _matching(piece, pattern.split("."))]
            cleared += [("status",)] * (piece.get("status") in recovery.revives)
            for keys, value in (spent | dict.fromkeys(cleared, UNSET)).items():
                _put(piece, keys, value)
        worn |= {name: lacking} if lacking else {}
    data.pop(FULL_STRENGTH, None)
    data |= {FULL_STRENGTH: worn} if worn else {}


def _spent(piece: Data, start: Model, full: Data, patterns: Sequence[str]) -> Iterator[tuple[Keys, Any]]:
    """The fields that are not at full strength, each with its value when it is."""
    recorded, now = {parse_path(path): value for path, value in full.items()}, type(start).model_validate(piece)
    for pattern in patterns:
        began = dict(_matching(start, pattern.split(".")))
        for keys, value in _matching(now, pattern.split(".")):
            if keys in began and (whole := recorded.get(keys, _written(began[keys]))) != _written(value):
                yield keys, whole


def _written(value: object) -> Any:
    return UNSET if value is None else as_written(value)


def _matching(table: object, pattern: Sequence[str], keys: Keys = ()) -> Iterator[tuple[Keys, Any]]:
    if not pattern:
        yield keys, table
    elif isinstance(table, dict | Model):
        for key, value in dict(table).items():
            if pattern[0] in ("*", key):
                yield from _matching(value, pattern[1:], (*keys, key))


def _put(table: Data, keys: Keys, value: object) -> None:
    for key in keys[:-1]:
        table = table.setdefault(key, {})
    if value == UNSET:
        table.pop(keys[-1], None)
    else:
        table[keys[-1]] = value

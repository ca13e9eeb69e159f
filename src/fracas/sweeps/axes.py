"""What to vary, as `--vary` takes it."""

import math
import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from itertools import islice, product
from typing import Any

from fracas.engine.numbers import plain
from fracas.errors import BadInput
from fracas.files.paths import parse_path, parse_value
from fracas.scenarios.patterns import operator_of

MAX_POINTS = 100_000

_NUMBER = r"\s*([-+]?\d{1,15}(?:\.\d{1,9})?)\s*"


def parse_axis(text: str) -> tuple[str, list[Any]]:
    """Read `PATH=1..6`, `PATH=0..2:0.5` or `PATH=close,long`."""
    path, equals, values = text.partition("=")
    if not equals or not values.strip():
        raise BadInput(f'"{text}" should be PATH=1..6, PATH=0..2:0.5 (with a step) or PATH=close,long')
    if ends := re.fullmatch(rf"{_NUMBER}\.\.{_NUMBER}(?::{_NUMBER})?", values):
        return path.strip(), _steps(text, Decimal(ends[1]), Decimal(ends[2]), Decimal(ends[3] or 1))
    if ".." in values:
        raise BadInput(f'"{values}" is not a range; write one as 1..6, or with a step as 0..2:0.5')
    as_toml = parse_value(f"[{values}]")
    return path.strip(), as_toml if isinstance(as_toml, list) else [parse_value(word) for word in values.split(",")]


def _steps(text: str, first: Decimal, last: Decimal, step: Decimal) -> list[Any]:
    if step <= 0 or last < first:
        raise BadInput(f'"{text}" should run upwards, by a step above 0')
    _check_size(count := int((last - first) / step) + 1)
    values = (first + step * place for place in range(count))
    return [int(value) if value == int(value) else float(value) for value in values]


def grid(vary: Mapping[str, Iterable[Any]]) -> list[dict[str, Any]]:
    """Every combination of values, the last path changing fastest."""
    axes = checked_axes(vary)
    return [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]


def checked_axes(vary: Mapping[str, Iterable[Any]]) -> dict[str, list[Any]]:
    if not vary:
        raise BadInput("say what to vary, as in --vary rounds=1..6")
    axes = {path: plain(list(islice(values, MAX_POINTS + 1))) for path, values in vary.items()}
    for path, values in axes.items():
        parse_path(operator_of(path)[0])
        if not values:
            raise BadInput(f"{path} has no values to take")
    _check_size(math.prod(map(len, axes.values())))
    return axes


def _check_size(points: int) -> None:
    if points > MAX_POINTS:
        raise BadInput(f"this sweep has {points:,} points, and the limit is {MAX_POINTS:,}; take fewer or larger steps")

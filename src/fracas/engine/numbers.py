"""Numbers as a program may hand them to the library: Python's own, or NumPy's and pandas'."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any, TypeGuard

from fracas.errors import BadInput


def plain(value: Any) -> Any:
    """The same data in Python's own types."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {plain(key): plain(item) for key, item in value.items()}
    return [plain(item) for item in value] if isinstance(value, list) else value


def is_number(value: object) -> TypeGuard[int | float | Fraction]:
    """A truth is none, though Python counts it as one."""
    return isinstance(value, int | float | Fraction) and not isinstance(value, bool)


def whole_number(value: object, name: str, least: int, most: int) -> int:
    """It may come as 5.0, as it does from a row of a table that has fractions in it."""
    number = plain(value)
    if not is_number(number) or number % 1:
        raise BadInput(f"{name} should be a whole number, not {value!r}")
    if not least <= number <= most:
        raise BadInput(f"{name} should be from {least:,} to {most:,}, not {int(number):,}")
    return int(number)

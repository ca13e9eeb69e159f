"""Values as small integers, and lists that NumPy can index."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Array = NDArray[Any]

# Up to this many possible keys for each row, marking them off in a table is quicker than sorting.
_DENSE = 4


class Interner:
    """Numbers distinct values in the order that they are first seen."""

    def __init__(self, *first: object) -> None:
        self.values: list[Any] = []
        self._numbers: dict[tuple[type, object], int] = {}
        for value in first:
            self.number(value)

    def number(self, value: object) -> int:
        number = self._numbers.setdefault((type(value), value), len(self.values))
        if number == len(self.values):
            self.values.append(value)
        return number


class Growing:
    """A list that is cheap both to append to and to read as an array."""

    def __init__(self, dtype: type = np.int64) -> None:
        self._array: Array = np.empty(1024, dtype)
        self._filled = 0
        self._fresh: list[Any] = []
        self.append = self._fresh.append

    def __len__(self) -> int:
        return self._filled + len(self._fresh)

    def extend(self, items: Iterable[Any]) -> None:
        self._fresh.extend(items)

    @property
    def array(self) -> Array:
        if self._fresh:
            length = len(self)
            if length > len(self._array):
                self._array = np.resize(self._array, 2 * length)
            self._array[self._filled : length] = self._fresh
            self._filled = length
            self._fresh.clear()
        return self._array[: self._filled]


def groups(keys: Ints) -> tuple[Ints, Ints]:
    """The first row of each group of equal keys, and each row's group."""
    low = keys.min()
    span = int(keys.max() - low) + 1
    if span == 1:
        return np.zeros(1, np.int64), np.zeros(len(keys), np.int64)
    if span <= _DENSE * len(keys) + 1000:
        keys = keys - low
        first = np.full(span, -1)
        first[keys[::-1]] = np.arange(len(keys) - 1, -1, -1)
        present = np.flatnonzero(first >= 0)
        group = np.empty(span, np.int64)
        group[present] = np.arange(len(present))
        return first[present], group[keys]
    order = np.argsort(keys)
    in_order = keys[order]
    starts = np.concatenate(([True], in_order[1:] != in_order[:-1]))
    group = np.empty(len(keys), np.int64)
    group[order] = np.cumsum(starts) - 1
    return np.minimum.reduceat(order, np.flatnonzero(starts)), group


def joint_groups(columns: Iterable[Array]) -> tuple[Ints, Ints]:
    """`groups` of the rows that are equal in all these columns. They are packed, not hashed, so nothing collides."""
    key: Any = None
    span = 1
    for column in columns:
        low = int(column.min())
        radix = int(column.max()) - low + 1
        if key is None:
            key, span = column.astype(np.int64) - low, radix
        elif radix > 1:
            if span * radix >= 2**62:
                first, key = groups(key)
                span = len(first)
            key, span = key * radix + (column - low), span * radix
    return groups(key)


def spread(starts: Ints, lengths: Ints) -> tuple[Ints, Ints]:
    """For runs of these lengths laid end to end: each item's run, and its start plus its place in the run."""
    run = np.repeat(np.arange(len(lengths)), lengths)
    return run, np.arange(len(run)) + (starts - (np.cumsum(lengths) - lengths))[run]

"""Values as small integers, and lists that NumPy can index."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Array = NDArray[Any]

# Up to this many possible keys for each row, marking them off in a table is quicker than sorting.
_DENSE = 4

# Until glibc has seen a block this large freed, it hands each large array back to the system, and pays to get it again.
np.empty(30 << 20, np.uint8)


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
        self._room: Array = np.empty(1024, dtype)
        self._filled = self._room[:0]
        self._fresh: list[Any] = []
        self.append = self._fresh.append

    def __len__(self) -> int:
        return len(self._filled) + len(self._fresh)

    def extend(self, items: Iterable[Any]) -> None:
        self._fresh.extend(items)

    @property
    def array(self) -> Array:
        if self._fresh:
            length = len(self)
            if length > len(self._room):
                self._room = np.resize(self._room, 2 * length)
            self._room[len(self._filled) : length] = self._fresh
            self._filled = self._room[:length]
            self._fresh.clear()
        return self._filled


def groups(keys: Ints) -> tuple[Ints, Ints]:
    """The first row of each group of equal keys, and each row's group."""
    keys = keys - keys.min()
    span, bits = int(keys.max()) + 1, len(keys).bit_length()
    if span <= _DENSE * len(keys) + 1000:
        first = np.full(span, -1)
        first[keys[::-1]] = np.arange(len(keys) - 1, -1, -1)
        present = np.flatnonzero(first >= 0)
        group = np.empty(span, np.int64)
        group[present] = np.arange(len(present))
        return first[present], group[keys]
    if span >> 63 - bits:
        _, first, group = np.unique(keys, return_index=True, return_inverse=True)
        return first, group
    in_order, order = sorted_with_rows(keys << bits, bits)
    starts = np.concatenate(([True], in_order[1:] != in_order[:-1]))
    group = np.empty(len(keys), np.int64)
    group[order] = np.cumsum(starts) - 1
    return order[starts], group


def sorted_with_rows(keys: Ints, bits: int) -> tuple[Ints, Ints]:
    """Keys in order, and their rows. Rows ride in the keys' empty low bits, since sort is far quicker than argsort."""
    ranked = np.sort(keys | np.arange(len(keys)))
    return ranked >> bits, ranked & (1 << bits) - 1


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

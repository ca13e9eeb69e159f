"""A crowd's state: a row for each battle, and a cell for each part, holding the number of its value."""

from collections.abc import Collection, Sequence
from functools import cache
from random import Random
from typing import Any, TypeVar

import numpy as np

from fracas.analysis.columns import Array, Interner, Ints, joint_groups, sorted_with_rows
from fracas.engine.state import Part, State, Tally

T = TypeVar("T")

# Rows are a whole number of 64-bit words, so that they are copied and compared a word at a time.
_BYTES_PER_WORD = 8
# This many rows stay in the processor's cache.
_HASHED_AT_ONCE = 2048


class Layout:
    """Where each part's cell is. Most parts never change in a given battle, and those share cell 0, which stays 0."""

    def __init__(self, state: State, tallies: Collection[Tally[Any]]) -> None:
        tallies = {*tallies, *state.read_by_rules}
        kept = [part for part in state.parts if not isinstance(part, Tally) or part in tallies]
        self.column_of = {part: column for column, part in enumerate(kept)}
        start = state.start()
        # A tally that is not kept can bear on nothing that is, so it may as well read as it did at the start.
        kept += [part for part in state.parts if state.is_midway and part not in self.column_of]
        self._readable = {part: column for column, part in enumerate(kept)}
        self.values = [Interner(start[part]) for part in kept]
        self._cell_of = [0] * len(kept)
        self._cells = np.zeros(len(kept), np.int64)
        self._used = 1
        self._type: np.dtype[Any] = np.dtype(np.uint8)

    @property
    def width(self) -> int:
        return self._used + -self._used % (_BYTES_PER_WORD // self._type.itemsize)

    def start(self) -> Array:
        return np.zeros((1, self.width), self._type)

    def column(self, part: Part[Any]) -> int:
        if part not in self._readable:
            raise RuntimeError(f"the tally {part.name} is read by a rule, or by a fact that does not always read it")
        return self._readable[part]

    def number(self, column: int, value: object) -> int:
        """Number a value that is about to be written, making room for it."""
        number = self.values[column].number(value)
        if number and not self._cell_of[column]:
            self._cell_of[column] = self._cells[column] = self._used
            self._used += 1
        if number >> 8 * self._type.itemsize:
            self._type = np.min_scalar_type(number)
        return number

    def fitted(self, cells: Array) -> Array:
        """These rows, with any room that has been made since they were."""
        if cells.shape[1] == self.width and cells.dtype == self._type:
            return cells
        wider: Array = np.zeros((len(cells), self.width), self._type)
        wider[:, : cells.shape[1]] = cells[:, : self.width]
        return wider

    def read(self, cells: Array, rows: Ints, columns: Ints) -> Array:
        width = cells.shape[1]
        present = self._cells if width >= self._used else self._cells * (self._cells < width)
        places: Ints = rows * width + present.take(columns)
        return cells.take(places)

    def number_in(self, row: Sequence[int], column: int) -> int:
        cell = self._cell_of[column]
        return row[cell] if cell < len(row) else 0

    def write(self, cells: Array, rows: Ints, columns: Ints, numbers: Array) -> None:
        """In place, in rows that are `fitted`."""
        cells.reshape(-1)[rows * cells.shape[1] + self._cells.take(columns)] = numbers.astype(cells.dtype)


class Row:
    """One battle of a crowd, as a position."""

    def __init__(self, layout: Layout, row: Sequence[int]) -> None:
        self._layout, self._row = layout, row

    def __getitem__(self, part: Part[T], /) -> T:
        column = self._layout.column(part)
        value: T = self._layout.values[column].values[self._layout.number_in(self._row, column)]
        return value


def first_equals(cells: Array, marks: Ints) -> Ints:
    """For each row, the first that has the same cells and the same mark."""
    rows, words = np.arange(len(cells)), cells.view(np.int64)
    weights = _odd_numbers(words.shape[1] + 1)
    # A product forgets a word's high bits, so they are folded into its low ones first.
    batches = (words[start : start + _HASHED_AT_ONCE] for start in range(0, len(words), _HASHED_AT_ONCE))
    hashes = np.concatenate([np.einsum("ij,j->i", some ^ some >> 32, weights[1:]) for some in batches])
    hashes += marks * weights[0]
    bits = len(cells).bit_length()
    hashes, order = sorted_with_rows((hashes ^ hashes >> 29) * weights[0] >> bits << bits, bits)
    repeats = np.flatnonzero(hashes[1:] == hashes[:-1]) + 1
    run_start = rows.copy()
    run_start[repeats] = 0
    later, earlier = order[repeats], order[np.maximum.accumulate(run_start)[repeats]]
    if np.array_equal(marks[later], marks[earlier]) and np.array_equal(words.take(later, 0), words.take(earlier, 0)):
        rows[later] = earlier
        return rows
    first, group = joint_groups((marks, *cells.T))  # Two hashes collided, so compare the slow way.
    return first[group]


@cache
def _odd_numbers(count: int) -> Ints:
    return np.frombuffer(Random(0).randbytes(8 * count), np.int64) | 1

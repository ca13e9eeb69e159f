"""Writes a CSV file a row at a time, so that its size takes no memory."""

import csv
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from fracas.files.export import inert
from fracas.files.writing import check_replaceable, drafted


@contextmanager
def csv_rows(path: Path, *, replace: bool = False) -> Iterator[Callable[[Iterable[object]], object]]:
    """Gives a function that adds a row. The file appears, whole, only if the block ends well."""
    check_replaceable(path, replace=replace)
    with drafted(path, replace=replace) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        yield lambda row: writer.writerow(map(inert, row))
        file.flush()
        os.fsync(file.fileno())

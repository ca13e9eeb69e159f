"""Sheets that Fracas writes. No cell of them ever becomes a formula."""

import csv
import io
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from fracas.files.writing import check_replaceable, drafted

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def inert(cell: object) -> object:
    """Text that a spreadsheet would run gets the apostrophe that marks it as text."""
    if not isinstance(cell, str):
        return cell
    text = _NOT_IN_XML.sub("\N{REPLACEMENT CHARACTER}", cell)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    page = io.StringIO()
    csv.writer(page, lineterminator="\n").writerows(map(inert, row) for row in rows)
    return page.getvalue()


@contextmanager
def csv_rows(path: Path, *, replace: bool = False) -> Iterator[Callable[[Iterable[object]], object]]:
    """Gives a function that adds a row, so that size takes no memory. The file appears only if the block ends well."""
    check_replaceable(path, replace=replace)
    with drafted(path, replace=replace) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        yield lambda row: writer.writerow(map(inert, row))
        file.flush()
        os.fsync(file.fileno())

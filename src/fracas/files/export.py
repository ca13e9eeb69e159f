"""Sheets that Fracas writes. No cell of them ever becomes a formula."""

import csv
import io
from collections.abc import Iterable


def inert(cell: object) -> object:
    """Text that a spreadsheet would run gets the apostrophe that marks it as text."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    page = io.StringIO()
    csv.writer(page, lineterminator="\n").writerows(map(inert, row) for row in rows)
    return page.getvalue()

"""Sheets that Fracas writes. No cell of them ever becomes a formula."""

import csv
import io
import re
from collections.abc import Iterable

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

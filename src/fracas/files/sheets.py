"""Sheets (CSV, XLSX and ODS) as rows of text that know their row numbers."""

import csv
import io
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from fracas.errors import BadInput, Fault
from fracas.files.text import decode, squashed

MAX_ROWS = 200_000
MAX_COLUMNS = 1_024

_DELIMITERS = ",;\t|"
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_YES, _NO = {"true", "yes", "y", "x", "1", "wahr", "vrai"}, {"false", "no", "n", "0", "", "falsch", "faux"}


class Row(NamedTuple):
    number: int
    cells: tuple[str, ...]


class Record(NamedTuple):
    """A row under its headings, which are in snake_case. Empty cells are left out."""

    number: int
    fields: dict[str, str]


def read_rows(content: bytes, file: str) -> list[Row]:
    """The rows that are not blank, each cell trimmed. A workbook gives those of all its sheets, one after another."""
    return [row for sheet in read_sheets(content, file) for row in sheet]


def read_sheets(content: bytes, file: str) -> list[list[Row]]:
    is_workbook = content.startswith((_ZIP, _OLD_EXCEL))
    sheets = _workbook(content, file) if is_workbook else [_delimited(decode(content, file), file)]
    return [list(_filled(sheet, file)) for sheet in sheets]


def _filled(sheet: Iterable[tuple[int, Sequence[str]]], file: str) -> Iterator[Row]:
    for number, cells in sheet:
        if number > MAX_ROWS or len(cells) > MAX_COLUMNS:
            raise BadInput(Fault(f"is past the limit of {MAX_ROWS:,} rows or {MAX_COLUMNS:,} columns", file=file))
        if any(trimmed := tuple(" ".join(cell.split()) for cell in cells)):
            yield Row(number, trimmed)


def read_records(content: bytes, file: str, required: Collection[str]) -> list[Record]:
    """The rows under the first header row that has the required columns. Titles above it are passed over."""
    for sheet in read_sheets(content, file):
        for place, row in enumerate(sheet):
            if set(required) <= set(map(heading_key, row.cells)):
                return records_under(row, sheet[place + 1 :], file)
    raise BadInput(Fault(f"no row has the column headings {', '.join(required)}", file=file))


def records_under(header: Row, rows: Iterable[Row], file: str) -> list[Record]:
    keys = [heading_key(cell) for cell in header.cells]
    twins = sorted({key for key in keys if key and keys.count(key) > 1})
    faults = [Fault(f'the column "{key}" is there twice', file=file, line=header.number) for key in twins]
    records = []
    for number, cells in rows:
        if [heading_key(cell) for cell in cells] == keys:
            continue
        if stray := [cell for place, cell in enumerate(cells) if cell and not "".join(keys[place : place + 1])]:
            faults.append(Fault(f'"{stray[0]}" is under no heading', file=file, line=number))
        records.append(Record(number, {key: cell for key, cell in zip(keys, cells, strict=False) if key and cell}))
    if faults:
        raise BadInput(*faults)
    return records


def heading_key(heading: str) -> str:
    return re.sub(r"[^\w.]+", "_", heading.casefold()).strip("_")


def number_text(cell: str) -> str:
    """A cell's number with a decimal point. `1,234` could be read two ways, so it raises `ValueError`."""
    if re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", cell):
        raise ValueError(f'"{cell}" could be {cell.replace(",", "")} or {cell.replace(",", ".")}; write one of those')
    return re.sub(r"^([-+]?\d*),(\d+)$", r"\1.\2", cell.replace("\u2212", "-"))


def truth(cell: str) -> bool:
    """A ticked or unticked cell. Anything else raises `ValueError`."""
    word = squashed(cell)
    if word not in _YES | _NO or (cell and not word and cell != "-"):
        raise ValueError(f'"{cell}" should be true or false')
    return word in _YES


def _delimited(text: str, file: str) -> Iterator[tuple[int, Sequence[str]]]:
    if declared := re.match(r'"?sep=(.)"?\n', text):
        delimiter, text = declared[1], text[declared.end() :]
    else:
        delimiter = max(_DELIMITERS, key=lambda candidate: _columns(text, candidate))
    number = 0
    try:
        for number, cells in enumerate(_reader(text, delimiter, strict=True), start=1):
            yield number, cells
    except csv.Error as error:
        raise BadInput(Fault(f"not valid CSV ({error}); is a quote left open?", file=file, line=number + 1)) from None


def _reader(text: str, delimiter: str, *, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=strict)


def _columns(text: str, delimiter: str) -> int:
    """How many separators agree on the width of the first rows. Decimal commas and titles do not agree."""
    try:
        widths = [len(cells) - 1 for cells in _reader(text[:20_000], delimiter) if cells]
    except csv.Error:
        return 0
    return max((width * widths.count(width) for width in set(widths)), default=0)


def _workbook(content: bytes, file: str) -> list[Iterator[tuple[int, Sequence[str]]]]:
    if content.startswith(_OLD_EXCEL):
        raise BadInput(Fault("is an old or password-protected Excel file; save it as XLSX, ODS or CSV", file=file))
    from fracas.files.workbooks import read_grids  # Most sheets are CSV.

    return [enumerate(grid, start=1) for grid in read_grids(content, file)]

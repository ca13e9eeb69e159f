"""Sheets (CSV, XLSX and ODS) as rows of text that know their row numbers."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from fracas.errors import BadInput, Fault
from fracas.files.markup import unfenced
from fracas.files.text import decode, squashed
from fracas.files.workbook_layout import UNCALCULATED

MAX_ROWS = 200_000
MAX_COLUMNS = 1_024

_DELIMITERS = ",;\t|"
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_FAILED_FORMULA = re.compile(r"#(N/A|NV|DIV/0!|[A-Z]{3,}[!?])|Err:5\d\d")
_VULGAR_FRACTION = re.compile(r"\s*([\u00bc-\u00be\u2150-\u215e])")
_YES, _NO = {"true", "yes", "y", "x", "1", "wahr", "vrai"}, {"false", "no", "n", "0", "", "falsch", "faux"}


class Row(NamedTuple):
    number: int
    cells: tuple[str, ...]


class Record(NamedTuple):
    """A row under its headings, which are in snake_case. Empty cells are left out."""

    number: int
    fields: dict[str, str]


class Tab(NamedTuple):
    """A CSV file, or one tab of a workbook. Blank rows are left out, and each cell is trimmed."""

    name: str
    #: Where its faults are: the file, and the tab too if there are several.
    place: str
    rows: list[Row]
    is_hidden: bool = False


def read_tabs(content: bytes, file: str) -> list[Tab]:
    """The tabs that hold anything. Raises `BadInput` if none does, or the file is no sheet."""
    if content.startswith(_OLD_EXCEL):
        raise BadInput(Fault("is an old or password-protected Excel file; save it as XLSX, ODS or CSV", file=file))
    if content.startswith(_ZIP):
        tabs = _workbook(content, file)
    else:
        tabs = [Tab("", file, list(_filled(_delimited(unfenced(decode(content, file)), file), file)))]
    widest = max((len(row.cells) for tab in tabs for row in tab.rows), default=0)
    if not widest:
        raise BadInput(Fault("is empty", file=file))
    if widest == 1 and not content.startswith(_ZIP) and file.lower().endswith((".xlsx", ".ods", ".xls")):
        raise BadInput(Fault("is not a workbook that can be read", file=file))
    return tabs


def read_sheets(content: bytes, file: str) -> list[list[Row]]:
    """The rows of each visible tab."""
    return [tab.rows for tab in read_tabs(content, file) if not tab.is_hidden]


def tabs_headed(tabs: Iterable[Tab], is_header: Callable[[Row], object], warnings: list[Fault]) -> list[Tab]:
    """The visible tabs that have such a row. Any other that its owner may expect to be read is warned of."""
    wanted = []
    for tab in tabs:
        is_headed = any(map(is_header, tab.rows))
        if is_headed and not tab.is_hidden:
            wanted.append(tab)
        elif tab.name and (is_headed or not tab.is_hidden):
            why = "is hidden" if tab.is_hidden else "lacks the column headings"
            warnings.append(Fault(f'the tab "{tab.name}" is not read, since it {why}', file=tab.place))
    return wanted


def _workbook(content: bytes, file: str) -> list[Tab]:
    from fracas.files.workbooks import read_grids  # Most sheets are CSV.

    grids = ((grid, list(_filled(enumerate(grid.cells, start=1), file))) for grid in read_grids(content, file))
    filled = [(grid, rows) for grid, rows in grids if rows]
    are_several = sum(not grid.is_hidden for grid, _ in filled) > 1
    return [
        Tab(grid.name, f"{file}[{grid.name}]" if are_several else file, rows, grid.is_hidden) for grid, rows in filled
    ]


def _filled(sheet: Iterable[tuple[int, Sequence[str]]], file: str) -> Iterator[Row]:
    for number, cells in sheet:
        if number > MAX_ROWS or len(cells) > MAX_COLUMNS:
            raise BadInput(Fault(f"is past the limit of {MAX_ROWS:,} rows or {MAX_COLUMNS:,} columns", file=file))
        if any(trimmed := tuple(" ".join(cell.split()) for cell in cells)):
            yield Row(number, trimmed)


def read_records(
    content: bytes, file: str, required: Collection[str], read: Collection[str], warnings: list[Fault]
) -> list[Record]:
    """The rows under the one header row that has the required columns. Titles above it are passed over."""

    def is_header(row: Row) -> bool:
        return set(required) <= set(map(heading_key, row.cells))

    unread: list[Fault] = []
    if not (tabs := tabs_headed(read_tabs(content, file), is_header, unread)):
        raise BadInput(Fault(f"no row has the column headings {', '.join(required)}", file=file), *unread)
    found = {tab.name: records for tab in tabs if (records := records_of(tab, is_header, read))}
    if len(found) > 1:
        names = " and ".join(f'"{name}"' for name in found)
        cause = f"the tabs {names} could each be meant; put all the rows on one, or hide those that do not count"
        raise BadInput(Fault(cause, file=file))
    warnings += unread
    return next(iter(found.values()), [])


def records_of(tab: Tab, is_header: Callable[[Row], object], read: Collection[str]) -> list[Record]:
    start = next(place for place, row in enumerate(tab.rows) if is_header(row))
    return records_under(tab.rows[start], tab.rows[start + 1 :], tab.place, read)


def records_under(header: Row, rows: Iterable[Row], file: str, read: Collection[str]) -> list[Record]:
    """A failed formula is a fault in the columns that are `read`."""
    keys = [heading_key(cell) for cell in header.cells]
    twins = sorted(key for key, count in Counter(keys).items() if key and count > 1)
    faults = [Fault(f'the column "{key}" is there twice', file=file, line=header.number) for key in twins]
    records = []
    for number, cells in rows:
        if len(cells) == len(keys) and all(heading_key(cell) == key for cell, key in zip(cells, keys, strict=True)):
            continue
        if stray := [cell for place, cell in enumerate(cells) if cell and not "".join(keys[place : place + 1])]:
            faults.append(Fault(f'"{stray[0]}" is under no heading', file=file, line=number))
        fields = {key: cell for key, cell in zip(keys, cells, strict=False) if key and cell}
        failed = ((key, cause) for key, cell in fields.items() if key in read and (cause := formula_failure(cell)))
        faults += [Fault(cause, (key,), file=file, line=number) for key, cause in failed]
        records.append(Record(number, fields))
    if faults:
        raise BadInput(*faults)
    return records


def formula_failure(cell: str) -> str | None:
    if cell == UNCALCULATED:
        return "is a formula that was never worked out; open the workbook in a spreadsheet and save it again"
    return f"its formula failed, with {cell}" if _FAILED_FORMULA.fullmatch(cell) else None


def heading_key(heading: str) -> str:
    return re.sub(r"[^\w.]+", "_", heading.casefold()).strip("_")


def number_text(cell: str) -> str:
    """A cell's number with a decimal point. `1,234` could be read two ways, so it raises `ValueError`."""
    if re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", cell):
        raise ValueError(f'"{cell}" could be {cell.replace(",", "")} or {cell.replace(",", ".")}; write one of those')
    cell = unicodedata.normalize("NFKC", _VULGAR_FRACTION.sub(r" \1", cell)).strip()
    return re.sub(r"^([-+]?\d*),(\d+)$", r"\1.\2", cell.replace("\u2212", "-").replace("\u2044", "/"))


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

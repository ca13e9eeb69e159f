"""Sheets (CSV, XLSX and ODS) as rows of text that know their row numbers."""

import csv
import io
import re
import zipfile
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from fracas.errors import BadInput, Fault
from fracas.files.text import decode, squashed

MAX_UNPACKED_BYTES = 100_000_000
MAX_CELLS = 5_000_000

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
    trimmed = ([Row(number, tuple(" ".join(cell.split()) for cell in cells)) for number, cells in s] for s in sheets)
    return [[row for row in sheet if any(row.cells)] for sheet in trimmed]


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
    from python_calamine import CalamineError, CalamineWorkbook  # Most files are CSV.

    try:
        if content.startswith(_ZIP):
            _check_size(zipfile.ZipFile(io.BytesIO(content)), file)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        # Skipping the empty area would shift the row numbers.
        grids = [book.get_sheet_by_name(name).to_python(skip_empty_area=False) for name in book.sheet_names]
    except (CalamineError, zipfile.BadZipFile, OSError, EOFError, RuntimeError) as error:
        raise BadInput(Fault(f"is not a workbook that can be read ({error})", file=file)) from None
    return [enumerate(([_cell_text(cell) for cell in row] for row in grid), start=1) for grid in grids]


def _check_size(archive: zipfile.ZipFile, file: str) -> None:
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise BadInput(Fault(f"unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**6} MB", file=file))
    # The reader lays out the whole rectangle, so one cell in a far corner would take gigabytes.
    for name in archive.namelist():
        if name.startswith("xl/worksheets/") and name.endswith(".xml"):
            filled = re.findall(rb'<c [^>]*?\br="([A-Z]{1,3})(\d{1,7})"[^>]*(?<!/)>', archive.read(name))
            rows = max((int(row) for _, row in filled), default=0)
            last = max((letters for letters, _ in filled), key=lambda letters: (len(letters), letters), default=b"")
            columns = sum((letter - ord("@")) * 26**power for power, letter in enumerate(reversed(last)))
            if rows * columns > MAX_CELLS:
                raise BadInput(Fault(f"spans more than the limit of {MAX_CELLS:,} cells", file=file))


def _cell_text(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).lower()
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell)

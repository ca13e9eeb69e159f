"""XLSX and ODS workbooks as grids of text.

The reader lays out each sheet's whole rectangle, and both formats can say "a billion cells" in a few bytes. So a
workbook is measured before it is read.
"""

import io
import re
import zipfile
import zlib
from collections.abc import Callable
from typing import IO
from xml.parsers import expat

from python_calamine import CalamineError, CalamineWorkbook

from fracas.errors import BadInput, Fault

MAX_UNPACKED_BYTES = 30_000_000
MAX_CELLS = 2_000_000


class _TooLarge(Exception):
    pass


def read_grids(content: bytes, file: str) -> list[list[list[str]]]:
    try:
        _measure(zipfile.ZipFile(io.BytesIO(content)))
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        # Skipping the empty area would shift the row numbers.
        grids = [book.get_sheet_by_name(name).to_python(skip_empty_area=False) for name in book.sheet_names]
    except _TooLarge as excess:
        raise BadInput(Fault(str(excess), file=file)) from None
    except (
        CalamineError,
        zipfile.BadZipFile,
        zlib.error,
        expat.ExpatError,
        EOFError,
        RuntimeError,
        ValueError,
    ) as error:
        raise BadInput(Fault(f"is not a workbook that can be read ({error})", file=file)) from None
    return [[[_cell_text(cell) for cell in row] for row in grid] for grid in grids]


def _cell_text(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).lower()
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell)


def _measure(archive: zipfile.ZipFile) -> None:
    extent = _Extent()
    extent.add_text(sum(member.file_size for member in archive.infolist()))
    if "xl/workbook.bin" in archive.namelist():
        raise ValueError("save it as XLSX, ODS or CSV")
    # Shared strings come first, since cells refer to them.
    for name in sorted(archive.namelist(), key=lambda name: "sharedstrings" not in name.lower()):
        if name.lower().endswith(".xml"):
            with archive.open(name) as part:
                _walk(part, extent.start, extent.end, extent.text)
            extent.end_sheet()


def _walk(
    part: IO[bytes],
    start: Callable[[str, dict[str, str]], None],
    end: Callable[[str], None],
    text: Callable[[str], None],
) -> None:
    """Stream XML, with the prefixes taken off its names."""
    parser = expat.ParserCreate()
    parser.StartElementHandler = lambda tag, given: start(_bare(tag), {_bare(key): item for key, item in given.items()})
    parser.EndElementHandler = lambda tag: end(_bare(tag))
    parser.CharacterDataHandler = text
    parser.ParseFile(part)


def _bare(name: str) -> str:
    return name.rpartition(":")[2]


class _Extent:
    """Adds up the cells and the text that a workbook would be laid out as."""

    def __init__(self) -> None:
        self._cells = self._letters = self._length = 0
        self._shared: list[int] = []
        self._text = ""
        self._is_filled = self._is_shared = False
        self._row = self._column = self._last_row = self._last_column = 0
        self._row_repeats = self._column_repeats = 1

    def start(self, tag: str, given: dict[str, str]) -> None:
        if tag in ("row", "table-row"):
            self._row_repeats = abs(int(given.get("number-rows-repeated", 1)))
            self._row, self._column = int(given.get("r", self._row + self._row_repeats)), 0
        elif tag in ("c", "table-cell", "covered-table-cell", "si"):
            self._column_repeats = abs(int(given.get("number-columns-repeated", 1)))
            self._column += self._column_repeats
            if place := re.fullmatch(r"([A-Z]+)(\d+)", given.get("r", "").upper()):
                self._row = int(place[2])
                self._column = sum((ord(letter) - ord("@")) * 26**n for n, letter in enumerate(place[1][::-1][:9]))
            self._is_filled = any("value" in key or key == "formula" for key in given)
            self._is_shared, self._length = given.get("t") == "s", len(given.get("string-value", ""))
        elif tag == "s":
            self._length += abs(int(given.get("c", 1)))

    def text(self, text: str) -> None:
        self._text = text
        self._length += len(text)

    def end(self, tag: str) -> None:
        if tag == "si":
            self._shared.append(self._length)
        elif tag == "v" and self._is_shared and self._text.isdecimal() and int(self._text) < len(self._shared):
            self._length += self._shared[int(self._text)]
        elif tag in ("c", "table-cell", "covered-table-cell") and (self._is_filled or self._length):
            self._last_row, self._last_column = max(self._last_row, self._row), max(self._last_column, self._column)
            self.add_text(self._length * self._row_repeats * self._column_repeats)
            if self._cells + self._last_row * self._last_column > MAX_CELLS:
                raise _TooLarge(f"spans more than the limit of {MAX_CELLS:,} cells")
        elif tag == "table":
            self.end_sheet()

    def end_sheet(self) -> None:
        self._cells += self._last_row * self._last_column
        self._row = self._last_row = self._last_column = 0

    def add_text(self, letters: int) -> None:
        self._letters += letters
        if self._letters > MAX_UNPACKED_BYTES:
            raise _TooLarge(f"unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**6} MB")

"""What a workbook's XML says that its reader does not: its size, its merged cells, and its failed formulas.

The reader lays out each tab's whole rectangle, and both formats can say "a billion cells" in a few bytes. So a workbook
is surveyed before it is read. Rows and columns count from 1.
"""

import re
import zipfile
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from xml.parsers import expat

MAX_UNPACKED_BYTES = 30_000_000
MAX_CELLS = 2_000_000
#: Stands for a formula that a program wrote and no spreadsheet has worked out.
UNCALCULATED = "#UNCALCULATED"

_CELL_TAGS = ("c", "table-cell", "covered-table-cell")


class Oversized(Exception):
    pass


@dataclass
class Layout:
    rows: int = 0
    columns: int = 0
    #: The top, left, bottom and right of each.
    merges: list[tuple[int, int, int, int]] = field(default_factory=list)
    errors: dict[tuple[int, int], str] = field(default_factory=dict)


@dataclass
class _Cell:
    attributes: dict[str, str]
    repeats: int = 1
    length: int = 0
    value: str = ""
    has_formula: bool = False

    @property
    def is_filled(self) -> bool:
        return bool(self.length or self.has_formula or any("value" in key for key in self.attributes))

    @property
    def error(self) -> str | None:
        if self.attributes.get("t") == "e" or self.attributes.get("value-type") == "error":
            return self.value or "#N/A"
        has_result = self.value or self.attributes.get("t") == "str" or "value-type" in self.attributes
        return UNCALCULATED if self.has_formula and not has_result else None


class Survey:
    """Raises `Oversized` as soon as the workbook is known to be past a limit."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._cells = self._letters = self._row = self._column = 0
        self._row_repeats = 1
        self._shared: list[int] = []
        self._cell, self._layout, self._is_in_value = _Cell({}), Layout(), False
        # ODS names its tabs where they stand. XLSX goes from a name to an id, and from that to a part.
        self._layouts: dict[str, Layout] = {}
        self._ids: dict[str, str] = {}
        self._parts: dict[str, str] = {}
        self.count_text(sum(member.file_size for member in archive.infolist()))
        if "xl/workbook.bin" in archive.namelist():
            raise ValueError("save it as XLSX, ODS or CSV")
        # Shared strings come first, since cells refer to them.
        for name in sorted(archive.namelist(), key=lambda name: "sharedstrings" not in name.lower()):
            if name.lower().endswith((".xml", "workbook.xml.rels")):
                self._start_tab(_last_steps(name))
                with archive.open(name) as part:
                    self._parser().ParseFile(part)

    def layout_of(self, tab: str) -> Layout:
        return self._layouts.get(self._parts.get(self._ids.get(tab, ""), tab), Layout())

    def count_text(self, letters: int) -> None:
        self._letters += letters
        if self._letters > MAX_UNPACKED_BYTES:
            raise Oversized(f"unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**6} MB")

    def _parser(self) -> "expat.XMLParserType":
        parser = expat.ParserCreate()
        parser.StartElementHandler = lambda tag, given: self._start(_bare(tag), {_bare(k): v for k, v in given.items()})
        parser.EndElementHandler = lambda tag: self._end(_bare(tag))
        parser.CharacterDataHandler = self._text
        return parser

    def _start_tab(self, name: str) -> None:
        self._cells += self._layout.rows * self._layout.columns
        self._layouts[name] = self._layout = Layout()
        self._row = 0

    def _start(self, tag: str, given: dict[str, str]) -> None:
        match tag:
            case "c" | "table-cell" | "covered-table-cell" | "si":
                self._start_cell(given)
            case "v" | "p":
                self._is_in_value = True
            case "row" | "table-row":
                self._row_repeats = abs(int(given.get("number-rows-repeated", 1)))
                self._row, self._column = int(given.get("r", self._row + self._row_repeats)), 0
            case "f":
                self._cell.has_formula = True
            case "s":
                self._cell.length += abs(int(given.get("c", 1)))
            case "mergeCell":
                first, _, last = given.get("ref", "").partition(":")
                self._layout.merges.append((*_place(first), *_place(last or first)))
            case "table" if "name" in given:
                self._start_tab(given["name"])
            case "sheet":
                self._ids[given.get("name", "")] = given.get("id", "")
            case "Relationship":
                self._parts[given.get("Id", "")] = _last_steps(given.get("Target", ""))

    def _start_cell(self, given: dict[str, str]) -> None:
        repeats = abs(int(given.get("number-columns-repeated", 1)))
        self._cell = _Cell(given, repeats, len(given.get("string-value", "")), has_formula="formula" in given)
        self._row, self._column = _place(given["r"]) if "r" in given else (self._row, self._column + repeats)
        rows, columns = (int(given.get(f"number-{kind}-spanned", 1)) for kind in ("rows", "columns"))
        if rows * columns > 1 and min(rows, self._row, self._column) > 0:
            self._layout.merges.append((self._row, self._column, self._row + rows - 1, self._column + columns - 1))

    def _text(self, text: str) -> None:
        self._cell.length += len(text)
        if self._is_in_value:
            self._cell.value = (self._cell.value + text)[:40]

    def _end(self, tag: str) -> None:
        self._is_in_value = False
        if tag == "si":
            self._shared.append(self._cell.length)
        elif tag in _CELL_TAGS and self._cell.is_filled:
            self._count(self._cell)

    def _count(self, cell: _Cell) -> None:
        if cell.attributes.get("t") == "s" and cell.value.isdecimal() and int(cell.value) < len(self._shared):
            cell.length += self._shared[int(cell.value)]
        layout = self._layout
        layout.rows, layout.columns = max(layout.rows, self._row), max(layout.columns, self._column)
        self.count_text(cell.length * self._row_repeats * cell.repeats)
        if self._cells + layout.rows * layout.columns > MAX_CELLS:
            raise Oversized(f"spans more than the limit of {MAX_CELLS:,} cells")
        if (error := cell.error) and min(self._row, self._column) > 0:
            layout.errors[self._row, self._column] = error


def _place(reference: str) -> tuple[int, int]:
    """`B3` is row 3, column 2."""
    if not (place := re.fullmatch(r"\$?([A-Z]{1,9})\$?([1-9]\d*)", reference.upper())):
        raise ValueError(f'"{reference[:20]}" is no cell')
    return int(place[2]), sum((ord(letter) - ord("@")) * 26**n for n, letter in enumerate(reversed(place[1])))


def _last_steps(path: str) -> str:
    """A part is referred to by its whole path, or from the workbook's folder."""
    return "/".join(PurePosixPath(path.lower()).parts[-2:])


def _bare(name: str) -> str:
    return name.rpartition(":")[2]

"""XLSX and ODS workbooks as grids of text, with each cell as its spreadsheet shows it."""

import io
import zipfile
import zlib
from typing import Any, NamedTuple
from xml.parsers import expat

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from fracas.errors import BadInput, Fault
from fracas.files.workbook_layout import Layout, Oversized, Survey

_DAMAGE = CalamineError, zipfile.BadZipFile, zlib.error, expat.ExpatError, EOFError, RuntimeError, ValueError


class Grid(NamedTuple):
    name: str
    is_hidden: bool
    cells: list[list[str]]


def read_grids(content: bytes, file: str, *, bare: bool = False) -> list[Grid]:
    """With `bare`, no tab counts as hidden, no cell as merged, and no formula as failed."""
    try:
        survey = Survey(zipfile.ZipFile(io.BytesIO(content)))
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        grids = []
        for tab in book.sheets_metadata:
            if tab.typ == SheetTypeEnum.WorkSheet:
                # Skipping the empty area would shift the row numbers.
                values = book.get_sheet_by_name(tab.name, load_merged_cells=False).to_python(skip_empty_area=False)
                shown = values if bare else _as_shown(values, survey.layout_of(tab.name), survey)
                cells = [[_cell_text(cell) for cell in row] for row in shown]
                grids.append(Grid(tab.name, not bare and tab.visible != SheetVisibleEnum.Visible, cells))
    except Oversized as excess:
        raise BadInput(Fault(str(excess), file=file)) from None
    except _DAMAGE as error:
        raise BadInput(Fault(f"is not a workbook that can be read ({error})", file=file)) from None
    return grids


def _as_shown(values: list[list[Any]], layout: Layout, survey: Survey) -> list[list[Any]]:
    """A merged cell holds for each of its rows. A number holds for each of its columns too, but a title does not."""
    height, width = max(len(values), layout.rows), max([layout.columns, *map(len, values[:1])])
    values = [row + [""] * (width - len(row)) for row in (*values, *[list[Any]()] * (height - len(values)))]
    for (row, column), error in layout.errors.items():
        values[row - 1][column - 1] = error
    for top, left, bottom, right in layout.merges:
        if top <= height and left <= width:
            value = values[top - 1][left - 1]
            rows, columns = values[top - 1 : bottom], 1 if isinstance(value, str) else min(right, width) - left + 1
            survey.count_text(len(rows) * columns * (1 + len(str(value))))
            for cells in rows:
                cells[left - 1 : left - 1 + columns] = [value] * columns
    return values


def _cell_text(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).lower()
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell)

"""The files of a game that Fracas 0.1.0 saved, as it read them. The stored files are sealed, and stay as they are."""

import io

_ZIP = b"PK\x03\x04"
_UTF_16_AND_32 = b"\xff\xfe", b"\xfe\xff"


def as_format_1_read_it(content: bytes, file: str) -> bytes:
    """It read hidden tabs, took merged cells and failed formulas for blanks, and all but Unicode for Windows-1252."""
    if content.startswith(_ZIP):
        return _bare_workbook(content, file)
    if content.startswith(_UTF_16_AND_32) or b"\0" in content:
        return content
    try:
        content.decode()
    except UnicodeDecodeError:
        return content.decode("cp1252", "replace").encode()
    return content


def _bare_workbook(content: bytes, file: str) -> bytes:
    # Few games hold a workbook, and these are slow to import.
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    from fracas.files.workbooks import read_grids

    book = Workbook()
    for grid in read_grids(content, file, bare=True):
        tab = book.create_sheet()
        for row, cells in enumerate(grid.cells, start=1):
            for column, text in enumerate(cells, start=1):
                if text:  # As text, even if it looks like a formula.
                    tab.cell(row, column, ILLEGAL_CHARACTERS_RE.sub(" ", text)).data_type = "s"
    book.save(written := io.BytesIO())
    return written.getvalue()

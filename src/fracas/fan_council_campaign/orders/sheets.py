"""An order sheet as numbered rows of text."""

import re
from collections.abc import Iterable, Mapping

from fracas.errors import BadInput, Fault, near
from fracas.fan_council_campaign.orders.order import COLUMNS
from fracas.files.sheets import Record, heading_key, read_records

Rows = list[Record]

MAX_ROWS = 20_000
MAX_CELL_LENGTH = 2_000
#: What a template tells of each unit. It is not read back.
REMINDERS = ("now_at", "type", "strength")


def read_sheet(content: bytes, file: str) -> tuple[Rows, list[Fault]]:
    """The rows that give orders, and a warning for each tab, column and note that is passed over."""
    tabs: list[Fault] = []
    rows, columns = _orders_among(read_records(content, file, ("order",), set(COLUMNS) - {"notes"}, tabs), file)
    return rows, tabs + columns


def rows_of(rows: Iterable[Mapping[str, object]], file: str) -> tuple[Rows, list[Fault]]:
    """The same, from rows that were typed into a form or made by a program."""
    cells = ({heading_key(key): _text(value) for key, value in row.items()} for row in rows)
    records = [Record(number, {key: cell for key, cell in row.items() if cell}) for number, row in enumerate(cells, 1)]
    return _orders_among(records, file)


def _text(value: object) -> str:
    if isinstance(value, list | tuple):
        return " ".join(map(str, value))
    return "" if value is None else " ".join(str(value).encode(errors="replace").decode().split())


def _orders_among(records: Rows, file: str) -> tuple[Rows, list[Fault]]:
    if len(records) > MAX_ROWS:
        raise BadInput(Fault(f"has more than the limit of {MAX_ROWS:,} rows", rule="FC-R112", file=file))
    columns = dict.fromkeys(key for record in records for key in record.fields)
    strangers = [key for key in columns if key not in (*COLUMNS, *REMINDERS)]
    # A misspelt column is kept, to be refused row by row.
    ignored = [key for key in strangers if not set(near(key, COLUMNS)[:1]) - set(columns)]
    rows, warnings = [], [Fault(f'the column "{key}" is not read', file=file) for key in ignored]
    for number, fields in records:
        cells = {key: _as_meant(cell) for key, cell in fields.items() if key not in (*REMINDERS, *ignored)}
        if cells.keys() == {"notes"}:
            warnings.append(Fault("has a note and no order, so it is not read", file=file or None, line=number))
        elif cells.keys() - {"unit"}:  # A template lists every unit.
            rows.append(Record(number, cells))
    return rows, warnings


def _as_meant(cell: str) -> str:
    """Without a spreadsheet's apostrophe, or the marks of direction that come with Hebrew and Arabic names."""
    return re.sub(r"^'(?=[-+=@\d])|[\u202a-\u202e\u2066-\u2069]", "", cell)

"""An order sheet as numbered rows of text."""

import re
from collections.abc import Iterable, Mapping

from fracas.campaign.orders import COLUMNS
from fracas.errors import BadInput, Fault, near
from fracas.files.sheets import Record, heading_key, read_records

Rows = list[Record]

MAX_ROWS = 20_000
MAX_CELL_LENGTH = 2_000
#: What a template tells of each unit. It is not read back.
REMINDERS = ("now_at", "type", "strength")


def read_sheet(content: bytes, file: str) -> tuple[Rows, list[Fault]]:
    """The rows that give orders, and a warning for each tab and column that is passed over."""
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
    rows = []
    for number, fields in records:
        cells = {
            key: re.sub(r"^'(?=[-+=@\d])", "", c) for key, c in fields.items() if key not in (*REMINDERS, *ignored)
        }
        if cells.keys() - {"unit", "notes"}:
            rows.append(Record(number, cells))
    return rows, [Fault(f'the column "{key}" is not read', file=file) for key in ignored]

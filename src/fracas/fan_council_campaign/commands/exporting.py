"""The files that a campaign writes. No cell of them ever becomes a formula."""

import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

import tomli_w

from fracas.fan_council_campaign.orders.order import COLUMNS, KINDS, Mode
from fracas.fan_council_campaign.orders.sheets import REMINDERS
from fracas.fan_council_campaign.storage.records import written_ledger
from fracas.fan_council_campaign.storage.store import Store
from fracas.fan_council_campaign.world.ledger import Posting
from fracas.fan_council_campaign.world.loading import cells_of
from fracas.fan_council_campaign.world.pieces import Unit
from fracas.fan_council_campaign.world.state import World
from fracas.fan_council_campaign.world.values import shown
from fracas.files.export import csv_text, inert
from fracas.rulesets.fan_council.rules.arithmetic import plain
from fracas.rulesets.fan_council.rules.terms import caption

_HEX_COLUMNS = ("owner", "world", "name", "rp", "elements", "hidden", "hpg_destroyed", "terror", "blockade", "banked")
_SPARE_ROWS = 200
_DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d")
_WIDTHS = {"unit": 32, "order": 32, "target": 18, "path": 26, "options": 26, "notes": 30, "strength": 20}


def as_csv(rows: Iterable[Iterable[object]]) -> bytes:
    """With the mark by which Excel knows UTF-8."""
    return csv_text(rows).encode("utf-8-sig")


def template_rows(world: World, faction: str, orders: Sequence[Mapping[str, str]]) -> list[list[str]]:
    """A row for each order, and one for each unit that has none."""
    units = world.units_of(faction)
    ordered = {row.get("unit") for row in orders}
    table = [[*COLUMNS, *REMINDERS]]
    for row in (*orders, *({"unit": name} for name in units if name not in ordered)):
        reminders = [""] * len(REMINDERS)
        if unit := units.get(row.get("unit", "")):
            reminders = [unit.hex, unit.type.value, f"{shown(unit.fp)} FP {unit.quality} {unit.marks}".rstrip()]
        table.append([*(row.get(column, "") for column in COLUMNS), *reminders])
    return table


def template_xlsx(table: list[list[str]]) -> bytes:
    # Only this needs openpyxl, which is slow to import.
    from openpyxl import Workbook
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation

    book = Workbook()
    sheet, lists = book.worksheets[0], book.create_sheet("Lists")
    sheet.title, sheet.freeze_panes, lists.sheet_state = "Orders", "C2", "hidden"
    for number, row in enumerate(table, start=1):
        for place, text in enumerate(row, start=1):
            cell = sheet.cell(number, place, str(inert(text)) or None)
            cell.font, cell.number_format = Font(bold=number == 1, italic=place > len(COLUMNS)), "@"
    for place, column in enumerate(table[0], start=1):
        # As text, so that a hex keeps its zero.
        dimension = sheet.column_dimensions[get_column_letter(place)]
        dimension.width, dimension.number_format = _WIDTHS.get(column, 12), "@"
    menus = {"order": list(map(caption, KINDS)), "bonus": list("0123"), "movement": list(map(str, Mode))}
    for place, (column, entries) in enumerate(menus.items(), start=1):
        source, letter = get_column_letter(place), get_column_letter(COLUMNS.index(column) + 1)
        for number, entry in enumerate(entries, start=1):
            lists.cell(number, place, entry)
        menu = DataValidation(type="list", formula1=f"Lists!${source}$1:${source}${len(entries)}", allow_blank=True)
        menu.add(f"{letter}2:{letter}{len(table) + _SPARE_ROWS}")
        sheet.add_data_validation(menu)
    book.save(page := io.BytesIO())
    return page.getvalue()


def everything(store: Store) -> dict[str, bytes]:
    """`campaign.toml` alone starts the campaign again from here. The sheets are for reading."""
    turns, world, unit_columns = store.turns(), store.present(), tuple(Unit.model_fields)
    hexes = ((name, *cells_of(place, _HEX_COLUMNS)) for name, place in world.hexes.items())
    units = ((name, *cells_of(unit, unit_columns)) for name, unit in world.units.items())
    factions = ((name, *map(plain, (f.rp, f.mp, f.salvage))) for name, f in world.factions.items())
    log = ((turn.number, line) for turn in turns for line in store.notices(turn.number, None))
    ledger: list[Iterable[object]] = []
    for turn in turns:
        postings = [posting for correction in store.corrections(turn.number) for posting in correction.ledger]
        postings += store.record(turn.number).ledger if turn is not turns[-1] else ()
        ledger += ((turn.number, *row) for row in written_ledger(postings))
    exported = {
        "campaign.toml": tomli_w.dumps(_without_nulls(world.data())).encode(),
        "hexes.csv": as_csv([("hex", *_HEX_COLUMNS), *hexes]),
        "units.csv": as_csv([("unit", *unit_columns), *units]),
        "factions.csv": as_csv([("faction", "rp", "mp", "salvage"), *factions]),
        "ledger.csv": as_csv([("turn", *Posting._fields), *ledger]),
        "log.csv": as_csv([("turn", "entry"), *log]),
    }
    for number in store.turns_with_sheets():
        sheets = store.sheets(number)
        for name, rows in zip(_file_names(sheets), sheets.values(), strict=True):
            cells = ([row.fields.get(column, "") for column in COLUMNS] for row in rows)
            exported[f"orders/turn-{number}/{name}.csv"] = as_csv([COLUMNS, *cells])
    return exported


def _file_names(factions: Iterable[str]) -> Iterator[str]:
    """Each is one that Windows and macOS allow too, and that they tell from the others."""
    taken = set()
    for number, faction in enumerate(factions, start=1):
        name = "".join(letter if letter.isalnum() else "-" for letter in faction[:50])
        if name.casefold() in taken or _DEVICES.fullmatch(name.casefold()):
            name += f"_{number}"
        taken.add(name.casefold())
        yield name


def _without_nulls(data: dict[str, object]) -> dict[str, object]:
    given = ((key, value) for key, value in data.items() if value is not None)
    return {key: _without_nulls(value) if isinstance(value, dict) else value for key, value in given}

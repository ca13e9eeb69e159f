"""The files that a campaign writes. No cell of them ever becomes a formula."""

import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib.resources import files
from importlib.resources.abc import Traversable

import tomli_w

from fracas.fan_council_campaign.orders.order import COLUMNS, KINDS, Mode
from fracas.fan_council_campaign.orders.sheets import REMINDERS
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


def _csv(rows: Iterable[Iterable[object]]) -> bytes:
    """With the mark by which Excel knows UTF-8."""
    return csv_text(rows).encode("utf-8-sig")


def sheet_csv(rows: Iterable[Mapping[str, str]]) -> bytes:
    return _csv([COLUMNS, *([row.get(column, "") for column in COLUMNS] for row in rows)])


def template_rows(world: World, faction: str, orders: Sequence[Mapping[str, str]]) -> list[list[str]]:
    """A row for each order, and one for each unit that has none."""
    units = world.units_of(faction)
    ordered = {row.get("unit") for row in orders}
    table = [[*COLUMNS, *REMINDERS]]
    for row in (*orders, *({"unit": name} for name in units if name not in ordered)):
        unit = units.get(row.get("unit", ""))
        reminders = (
            [unit.hex, unit.type.value, f"{shown(unit.fp)} FP {unit.quality} {unit.marks}".rstrip()]
            if unit
            else [""] * 3
        )
        table.append([*(row.get(column, "") for column in COLUMNS), *reminders])
    return table


def template_csv(table: list[list[str]]) -> bytes:
    return _csv(table)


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
    menus = {
        "order": [caption(kind) for kind in KINDS],
        "bonus": list("0123"),
        "movement": [mode.value for mode in Mode],
    }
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
    turns = store.turns()
    world = store.present()
    unit_columns = tuple(Unit.model_fields)
    ledger = (
        (turn.number, faction, book, plain(amount), rule, reason)
        for turn in turns
        for faction, book, amount, rule, reason in _ledger(store, turn.number, is_resolved=turn is not turns[-1])
    )
    exported = {
        "campaign.toml": tomli_w.dumps(_without_nulls(world.data())).encode(),
        "hexes.csv": _csv([("hex", *_HEX_COLUMNS), *((n, *cells_of(h, _HEX_COLUMNS)) for n, h in world.hexes.items())]),
        "units.csv": _csv(
            [("unit", *unit_columns), *((n, *cells_of(u, unit_columns)) for n, u in world.units.items())]
        ),
        "factions.csv": _csv(
            [
                ("faction", "rp", "mp", "salvage"),
                *((n, *map(plain, (f.rp, f.mp, f.salvage))) for n, f in world.factions.items()),
            ]
        ),
        "ledger.csv": _csv([("turn", "faction", "book", "amount", "rule", "reason"), *ledger]),
        "log.csv": _csv(
            [("turn", "entry"), *((t.number, line) for t in turns for line in store.notices(t.number, None))]
        ),
    }
    for number in store.turns_with_sheets():
        sheets = store.sheets(number)
        for name, rows in zip(_file_names(sheets), sheets.values(), strict=True):
            exported[f"orders/turn-{number}/{name}.csv"] = sheet_csv(row.fields for row in rows)
    return exported


def _ledger(store: Store, turn: int, *, is_resolved: bool) -> Iterator[Posting]:
    for correction in store.corrections(turn):
        yield from correction.ledger
    if is_resolved:
        yield from store.record(turn).ledger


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
    return {
        key: _without_nulls(value) if isinstance(value, dict) else value
        for key, value in data.items()
        if value is not None
    }


def example_files() -> dict[str, bytes]:
    def walk(folder: Traversable, prefix: str) -> Iterator[tuple[str, bytes]]:
        for entry in sorted(folder.iterdir(), key=lambda entry: entry.name):
            yield from (
                walk(entry, f"{prefix}{entry.name}/") if entry.is_dir() else [(prefix + entry.name, entry.read_bytes())]
            )

    return dict(walk(files("fracas.fan_council_campaign") / "example", ""))

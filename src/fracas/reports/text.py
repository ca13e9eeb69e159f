"""Reports for a terminal."""

import io
from collections.abc import Iterator
from itertools import groupby

from rich import box
from rich.cells import cell_len
from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Column, Table
from rich.text import Text

from fracas.engine import Drawing, Note, Sheet
from fracas.reports.document import Bars, Document, Entry, Heading, Item, one_line, percent, printable

PAGE_WIDTH = 120

_RULE_WIDTH = 8
_ENTRY_STYLES = {"roll": "cyan", "skipped": "yellow"}


def render(document: Document, *, width: int = PAGE_WIDTH, colour: bool = False) -> str:
    page = io.StringIO()
    console = Console(file=page, width=width, force_jupyter=False, color_system="standard" if colour else None)
    for piece in _pieces(document, console):
        console.print(piece)
    return "\n".join(line.rstrip() for line in page.getvalue().strip("\n").split("\n")) + "\n"


def _plain(text: str, style: str = "") -> Text:
    # Text, unlike a str, is never read as markup.
    return Text(one_line(text), style=style)


def _pieces(document: Document, console: Console) -> Iterator[RenderableType]:
    for text, style in (document.title, "bold"), (document.subtitle, "dim"):
        if text:
            yield _plain(text, style)
    after_heading = False
    for is_entry, run in groupby(document.items, lambda item: isinstance(item, Entry)):
        if is_entry:
            yield Text("\n").join(line for e in run if isinstance(e, Entry) for line in _entry_lines(e, console))
            after_heading = False
            continue
        for item in run:
            if pieces := list(_item(item)):
                yield from pieces if after_heading else (Text(), *pieces)
                after_heading = isinstance(item, Heading)


def _entry_lines(entry: Entry, console: Console) -> Iterator[Text]:
    text = _plain(entry.text, _ENTRY_STYLES.get(entry.kind, ""))
    room = max(20, console.width - _RULE_WIDTH - 3)
    for place, line in enumerate(text.wrap(console, room) if text.cell_len > room else [text]):
        yield Text.assemble((f"  {'' if place else entry.rule:<{_RULE_WIDTH}} ", "dim"), line)


def _item(item: Item) -> Iterator[RenderableType]:
    match item:
        case Heading(text, 1):
            yield _plain(text, "bold magenta")
            yield Text("─" * min(cell_len(text), PAGE_WIDTH // 2), style="magenta")
        case Heading(text):
            yield _plain(text, "bold")
        case Note(text):
            yield Text(printable(text))
        case Sheet():
            yield from [_plain(item.title, "bold")] if item.title else []
            yield Padding.indent(_sheet(item), 2)
        case Drawing() if item.text:
            yield _plain(item.title, "bold")
            yield Padding.indent(Text(printable(item.text)), 2)
        case Bars():
            yield Text.assemble(_plain(item.title, "bold"), "  ", _plain(item.note, "dim"))
            yield Padding.indent(_bars(item), 2)


def _sheet(sheet: Sheet) -> Table:
    columns = (Column(_plain(heading), overflow="fold") for heading in sheet.columns)
    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    table.show_header = any(sheet.columns)
    for row in sheet.rows:
        table.add_row(*map(_plain, row))
    return table


def _bars(bars: Bars) -> Table:
    table = Table.grid(
        Column(min_width=12, overflow="fold"), Column(justify="right", width=6), Column(width=24), padding=(0, 1)
    )
    for bar in bars.bars:
        table.add_row(_plain(bar.label), Text(percent(bar.p)), Text(bar.drawn, "cyan"), _plain(bar.detail, "dim"))
    return table

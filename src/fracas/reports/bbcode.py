"""Reports to post on a forum."""

from collections.abc import Iterable, Sequence

from fracas.engine import Drawing, Note, Sheet
from fracas.reports.document import Bars, Chart, Document, Entry, Heading, Item, one_line, percent, printable

# Forums share no way to escape a tag, so users' square brackets become their full-width twins.
_BRACKETS = str.maketrans("[]", "\uff3b\uff3d")


def render(document: Document) -> str:
    head = [f"[b][u]{escape(document.title)}[/u][/b]", escape(document.subtitle)]
    return "\n".join(filter(None, [*head, *map(_item, document.items)])) + "\n"


def escape(text: str) -> str:
    return one_line(text).translate(_BRACKETS)


def _item(item: Item) -> str:
    match item:
        case Heading(text, 1):
            return f"\n[b][u]{escape(text)}[/u][/b]"
        case Heading(text):
            return f"[b]{escape(text)}[/b]"
        case Entry(rule, text, kind):
            return (f"[i]{escape(text)}[/i]" if kind == "skipped" else escape(text)) + f" [color=gray]({rule})[/color]"
        case Note(text):
            return escape(text)
        case Sheet(title, columns, rows):
            return _caption(title) + _table(columns, rows)
        case Bars(title, note, bars):
            return _caption(title, note) + _table((), ((b.label, percent(b.p), b.drawn, b.detail) for b in bars))
        case Drawing(title, text=text):
            return f"{_caption(title)}[code]{printable(text).translate(_BRACKETS)}[/code]" if text else ""
        case Chart():
            return ""


def _caption(title: str, note: str = "") -> str:
    return f"\n[b]{escape(title)}[/b] {escape(note)}".rstrip() + "\n" if title else ""


def _table(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    head = [[f"[b]{escape(heading)}[/b]" for heading in columns]] if any(columns) else []
    lines = ("".join(f"[td]{cell}[/td]" for cell in row) for row in [*head, *(map(escape, row) for row in rows)])
    return "[table]\n" + "".join(f"[tr]{line}[/tr]\n" for line in lines) + "[/table]"

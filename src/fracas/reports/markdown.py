"""Reports in Markdown."""

import re
from collections.abc import Iterable, Sequence

from fracas.engine import Drawing, Note, Sheet
from fracas.reports.document import Bars, Chart, Document, Entry, Heading, Item, one_line, percent, printable

_MARKUP = re.compile(r"[\\`*\[\]<>|~$]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|^[-+#=]|#$")


def render(document: Document) -> str:
    page = f"# {escape(document.title)}\n\n" + (f"{escape(document.subtitle)}\n" if document.subtitle else "")
    in_list = False
    for item in document.items:
        if text := _item(item):
            page += ("" if in_list and isinstance(item, Entry) else "\n") + text + "\n"
            in_list = isinstance(item, Entry)
    return page.replace("\n\n\n", "\n\n", 1)


def escape(text: str) -> str:
    return re.sub(r"^(\d+)([.)]) ", r"\1\\\2 ", _MARKUP.sub(r"\\\g<0>", one_line(text).strip()))


def _item(item: Item) -> str:
    match item:
        case Heading(text, level):
            return f"{'#' * (level + 1)} {escape(text)}"
        case Entry(rule, text, kind):
            return f"- `{rule}` " + (f"*{escape(text)}*" if kind == "skipped" else escape(text))
        case Note(text):
            return escape(text)
        case Sheet(title, columns, rows):
            return _caption(title) + table(columns, rows)
        case Bars(title, note, bars):
            rows = tuple((bar.label, percent(bar.p), bar.drawn, bar.detail) for bar in bars)
            return _caption(title, note) + table(("", "chance", "", ""), rows)
        case Drawing(title, text=text):
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
            return f"{_caption(title)}{fence}\n{printable(text)}\n{fence}" if text else ""
        case Chart():
            return ""


def _caption(title: str, note: str = "") -> str:
    return f"**{escape(title)}** {escape(note)}".rstrip() + "\n\n" if title else ""


def table(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    head, *body = ("| " + " | ".join(map(escape, row)) + " |" for row in (columns, *rows))
    return "\n".join([head, "|" + "---|" * len(columns), *body])

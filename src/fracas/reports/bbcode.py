"""Reports to post on a forum."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence

from fracas.engine import Drawing, Note, Sheet
from fracas.reports.document import Bars, Chart, Document, Entry, Heading, Item, one_line, percent, printable

#: What an SMF forum takes in a post, as it is installed.
POST_LENGTH = 20_000

_HEADING_ROOM = 400
# Forums share no way to escape a tag, so users' square brackets become their full-width twins.
_BRACKETS = str.maketrans("[]", "\uff3b\uff3d")
# The first character of what SMF or phpBB would show as a face, such as the `8)` of "(Lancers 8)".
_SMILEY = re.compile(
    r"(?<![^\W_])(?:8(?=-?\))|\?(?=\?\?)|\^(?=-\^)|[:;](?=-?[()DPpoOxX?|*/\\](?![^\W_])|'\(|[a-z!?]+:))"
    r"|(?<=[>O:C]):(?=-?[()D])"
)
_WORD_JOINER = "\u2060"


def render(document: Document) -> str:
    return "\n".join(posts(document))


def posts(document: Document) -> list[str]:
    """The report as one post, or as several that each fit a forum and close their own tags."""
    title = f"[b][u]{escape(document.title)}[/u][/b]"
    blocks = list(filter(None, [escape(document.subtitle), *map(_item, document.items)]))
    if _stored_length(whole := "\n".join([title, *blocks]) + "\n") <= POST_LENGTH:
        return [whole]
    room, title = POST_LENGTH - _HEADING_ROOM, escape(document.title[:40])
    bodies = list(_packed((part for block in blocks for part in _parts(block, room)), room))
    return [
        f"[b][u]{title}, post {number} of {len(bodies)}[/u][/b]\n{body}\n"
        for number, body in enumerate(bodies, start=1)
    ]


def escape(text: str) -> str:
    return _SMILEY.sub(rf"\g<0>{_WORD_JOINER}", one_line(text).translate(_BRACKETS))


def _stored_length(text: str) -> int:
    """A forum may count a line break as the `<br />` that it stores, and a quote or an ampersand as its entity."""
    return len(text) + 5 * sum(map(text.count, "\n\"'&<>"))


def _packed(parts: Iterable[str], room: int) -> Iterator[str]:
    lines: list[str] = []
    length = 0
    for part in parts:
        size = _stored_length(part + "\n")
        if lines and length + size > room:
            yield "\n".join(lines)
            lines, length = [], 0
        lines.append(part)
        length += size
    yield "\n".join(lines)


def _parts(block: str, room: int) -> Iterator[str]:
    """A table or a drawing that is too long for a post is cut between its lines. A table keeps its headings."""
    if _stored_length(block) <= room:
        yield block
    elif found := re.fullmatch(
        r"(.*?)(\[table\]\n(?:\[tr\]\[td\]\[b\][^\n]*\n)?|\[code\])(.*?)\n?(\[/\w+\])", block, re.S
    ):
        caption, opening, body, closing = found.groups()
        inner = max(room // 4, room - _stored_length(caption + opening + closing))
        lines = (part for line in body.split("\n") for part in _cut(line, inner))
        yield from (f"{caption}{opening}{rows}\n{closing}" for rows in _packed(lines, inner))
    else:
        yield from _cut(block, room)


def _cut(line: str, room: int) -> list[str]:
    """A line that no post can hold loses its tags."""
    if _stored_length(line) <= room:
        return [line]
    return textwrap.wrap(re.sub(r"\[[^\[\]]*\]", " ", line), room // 6)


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

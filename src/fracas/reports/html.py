"""Reports as one page of HTML that needs no other file and runs no script."""

from collections.abc import Iterable
from functools import cache
from importlib.resources import files

from fracas.engine import Drawing, Note, Sheet, registry
from fracas.reports import charts, svg
from fracas.reports.document import Bar, Bars, Chart, Document, Entry, Heading, Item, percent
from fracas.reports.svg import escape

_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>
{style}</style>
</head>
<body class="fracas-page">
{article}
</body>
</html>
"""


@cache
def stylesheet() -> str:
    return (files(__package__) / "report.css").read_text("utf-8") + svg.stylesheet()


def render(document: Document) -> str:
    return _PAGE.format(title=escape(document.title), style=stylesheet(), article=article(document))


def article(document: Document) -> str:
    head = f'<h1>{escape(document.title)}</h1>\n<p class="subtitle">{escape(document.subtitle)}</p>'
    return f'<article class="fracas">\n{head}\n{fragment(document.items)}\n{_rules_cited(document)}</article>'


def fragment(items: Iterable[Item], rule_link: str = "#") -> str:
    """The items alone. Each rule's id links to `rule_link` followed by the id."""
    return "\n".join(_item(item, rule_link) for item in items)


def _item(item: Item, rule_link: str) -> str:
    match item:
        case Heading(text, level):
            return f"<h{level + 1}>{escape(text)}</h{level + 1}>"
        case Entry(rule, text, kind):
            link = f'<a class="rule" href="{escape(rule_link + rule)}">{escape(rule)}</a>'
            return f'<p class="entry {escape(kind)}">{link}<span>{escape(text)}</span></p>'
        case Note(text):
            return f"<p>{escape(text)}</p>"
        case Sheet(title, columns, rows):
            head = f"<thead>{_row(columns, 'th')}</thead>" if any(columns) else ""
            body = "\n".join(_row(row, "td") for row in rows)
            return _figure(title, "", f'<div class="scroll"><table>{head}<tbody>\n{body}\n</tbody></table></div>')
        case Bars(title, note, bars):
            return _figure(title, note, '<table class="bars">\n' + "\n".join(map(_bar, bars)) + "\n</table>")
        case Chart():
            return _figure("", "", charts.stacked([item]))
        case Drawing():
            key = f"<small>{escape(item.key)}</small>" if item.key else ""
            return _figure(item.title, "", svg.element(item) + key)


def _figure(title: str, note: str, body: str) -> str:
    caption = f"<figcaption>{escape(title)} <small>{escape(note)}</small></figcaption>" if title else ""
    return f"<figure>{caption}{body}</figure>"


def _row(cells: Iterable[str], tag: str) -> str:
    return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"


def _bar(bar: Bar) -> str:
    # Drawn with attributes, not a style, so that it also shows under the browser table's content policy.
    shapes = f'<rect class="track" width="100%" height="14" rx="3"/><rect width="{bar.p:.2%}" height="14" rx="3"/>'
    if bar.interval:
        shapes += f'<line x1="{bar.interval[0]:.2%}" x2="{bar.interval[1]:.2%}" y1="7" y2="7"/>'
    return (
        f'<tr><th scope="row">{escape(bar.label)}</th><td class="chance">{escape(percent(bar.p))}</td>'
        f'<td class="bar"><svg height="14" aria-hidden="true">{shapes}</svg></td>'
        f'<td class="detail">{escape(bar.detail)}</td></tr>'
    )


def _rules_cited(document: Document) -> str:
    cited = {item.rule for item in document.items if isinstance(item, Entry)}
    if not cited or document.ruleset not in registry.ruleset_ids():
        return ""
    catalogue = registry.ruleset(document.ruleset).catalogue
    entries = "\n".join(
        f'<dt id="{escape(entry.id)}">{escape(entry.id)} {escape(entry.title)}</dt><dd>{escape(entry.text)}</dd>'
        for entry in catalogue.entries.values()
        if entry.id in cited
    )
    return f'<h2>Rules cited</h2>\n<dl>\n{entries}\n</dl>\n<p class="subtitle">{escape(catalogue.credit)}</p>\n'

import re
from xml.etree import ElementTree

import pytest

from fracas.engine import Circle, Drawing, Label, Line, Note, Polygon, Sheet
from fracas.reports import Bar, Bars, Document, Entry, Heading, charts, render, svg, text
from fracas.reports.document import percent

NAME = "<script>[b]*x*|`{y}`[/b]&amp;\x1b[31m"


def drawing_of(name):
    marks = {"title": name, "name": name, "side": 1}
    corners = (0, 0), (4, 0), (4, 2)
    shapes = (
        Polygon(corners, "ground"),
        Line(corners, "hit"),
        Circle((1, 0.5), 0.5, "piece", **marks),
        Label((1, 1), name, 1),
    )
    return Drawing(name, 4, 2, shapes, text=name)


def document_of(name):
    items = [
        Heading(name),
        Heading(name, 2),
        Entry("MF-1", name, "roll"),
        Note(name),
        Sheet(name, (name, "b"), ((name, "2"),)),
        Bars(name, name, (Bar(name, 0.5, (0.4, 0.6)),)),
        drawing_of(name),
        charts.lines((name, [name]), {name: [charts.Band(0.5, 0.4, 0.6)]}, is_chance=True),
    ]
    return Document(name, name, items)


@pytest.mark.parametrize(("format", "markup"), [("html", r"</?\w+"), ("bbcode", r"\[/?\w*")])
def test_a_name_adds_no_markup(format, markup):
    assert re.findall(markup, render(document_of(NAME), format)) == re.findall(markup, render(document_of("x"), format))


def test_a_name_stays_text_in_markdown():
    page = render(document_of(NAME), "markdown")
    assert r"- `MF-1` \<script\>\[b\]\*x\*\|\`{y}\`\[/b\]\&amp;" in page
    assert page.count("<script>") == 1, "only inside the drawing's code fence"


def test_a_name_cannot_drive_a_terminal():
    page = render(document_of(NAME), "text")
    assert "\x1b" not in page
    assert "<script>[b]*x*|`{y}`[/b]&amp;" in page


def test_colour_is_added_only_when_asked_for():
    assert "\x1b[36m" in text.render(document_of("x"), colour=True)


def test_a_long_entry_wraps_beside_its_rule():
    lines = text.render(Document("", "", [Entry("MF-1", "word " * 12)]), width=50).splitlines()
    assert [line[:15] for line in lines] == ["  MF-1     word", "           word"]


def test_a_drawing_is_measured_from_the_bottom_left():
    circle = ElementTree.fromstring(svg.standalone(drawing_of(NAME))).find("{*}circle")
    assert (circle.get("cx"), circle.get("cy"), circle.get("r")) == ("250.0", "375.0", "125.0")


def test_a_chance_never_rounds_to_certainty():
    assert [percent(p) for p in (0, 1e-6, 0.25, 0.99999, 1)] == ["0.0%", "<0.1%", "25.0%", ">99.9%", "100.0%"]


def test_a_simple_exact_chance_is_also_given_as_a_fraction():
    assert [Bar("", p).detail for p in (15 / 128, 0.123456789, 1)] == ["15 in 128", "", ""]

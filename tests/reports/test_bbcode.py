"""Reports as forum posts."""

import re

import pytest

from fracas.engine import Drawing, Note, Sheet
from fracas.reports import Document, Entry
from fracas.reports.bbcode import POST_LENGTH, escape, posts


@pytest.mark.parametrize("text", ["(Lancers 8) deals", "8-)", "a :) b", "x ;D", "who ???", ">:(", "a :P", "O:-)"])
def test_text_does_not_become_a_smiley(text):
    assert escape(text).replace("\u2060", "") == text
    assert not re.search(r"8-?\)|[:;]-?[()DP]|\?\?\?", escape(text))


def test_other_text_is_left_alone():
    assert escape(text := "(Lancers 18) at 10:30; Dravik: 8 FP?") == text


def test_a_short_report_is_one_post():
    assert posts(Document("Raid", "", [Note("Done.")])) == ["[b][u]Raid[/u][/b]\nDone.\n"]


def test_a_long_report_is_split_into_whole_posts():
    table = Sheet("Units", ("Unit", "FP"), tuple((f"u{number}", "1") for number in range(1500)))
    drawing = Drawing("Map", 1, 1, (), text="\n".join(f"m{number} {'.' * 60}" for number in range(700)))
    entries = [Entry("FC-1", f"e{number} happens", "told") for number in range(900)]
    long_note = Note(" ".join(f"w{number}" for number in range(6000)))
    found = posts(Document("Raid", "", [*entries, table, drawing, long_note]))
    for number, post in enumerate(found, start=1):
        assert len(post.replace("\n", "<br />")) <= POST_LENGTH
        assert f"post {number} of {len(found)}" in post
        assert sorted(re.findall(r"\[(\w+)", post)) == sorted(re.findall(r"\[/(\w+)", post))
        assert post.count("[table]") == post.count("[b]Unit[/b]")
    wanted = [f"{kind}{n}" for kind, count in {"e": 900, "u": 1500, "m": 700, "w": 6000}.items() for n in range(count)]
    assert re.findall(r"\b[eumw]\d+\b", "".join(found)) == wanted

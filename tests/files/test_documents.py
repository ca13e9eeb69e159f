import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fracas.errors import BadInput
from fracas.files.documents import parse_document
from fracas.files.faces import parse_faces
from fracas.files.paths import assign, parse_assignment, parse_path
from fracas.files.text import decode

TOML = """title = "Café"

[ships.roci]
guns = [
  { by = "keel" },
  { by = "aft" },
]
crew.alex.role = "pilot"

[[strikes]]
round = 1

[empty]
"""


@pytest.mark.parametrize(
    ("mark", "encoding"),
    [("", "utf-8"), ("", "cp1252"), *(("\ufeff", each) for each in ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le"))],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_document_is_the_same_however_it_was_saved(mark, encoding, newline):
    saved = (mark + TOML).replace("\n", newline).encode(encoding)
    assert parse_document(saved, "f").data == parse_document(TOML.encode(), "f").data


@pytest.mark.parametrize(
    "name", ["€5", "Zoë", "“Bull” O\u2019Neil", "½", "ÑÑÑ", "— …", "Œuvre ™", "Nguyễn ✓", "北京", "🚀"]
)
@pytest.mark.parametrize("layout", ["{}", '[ships."{}"]\n', "name;fp\n{};3\n", "# coding: latin-1\n# {}"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_very_short_file_is_not_garbled(name, layout, encoding):
    text = layout.format(name.encode(encoding, "replace").decode(encoding))
    assert decode(text.encode(encoding), "f") == text


@pytest.mark.parametrize(
    ("field", "line"),
    [
        (("title",), 1),
        (("ships", "roci"), 3),
        (("ships", "roci", "absent"), 3),
        (("ships", "roci", "guns", 1, "by"), 6),
        (("ships", "roci", "crew", "alex"), 8),
        (("strikes", 0, "round"), 11),
        (("empty",), 13),
        (("absent",), None),
    ],
)
def test_fields_know_their_lines(field, line):
    assert parse_document(TOML.encode(), "f").line_of(field) == line


def test_json_fields_know_their_lines():
    document = parse_document(b'{"a": "[,",\n "b": [1,\n {"c":\n 2}]}', "f")
    assert [document.line_of(field) for field in [("a",), ("b", 0), ("b", 1, "c")]] == [1, 2, 3]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a = 1\nb = \u201cx\u201d", "f:2: .*curly quotes"),
        ("fuel = 2,5", "f:1: .*point, not a comma"),
        ("size = large", "f:1: .*words go in quotes"),
        ('a = 1\nb = "open', "f:2: not valid TOML"),
        ('{"a": 1,\n "a": 2}', 'key "a" is given twice'),
        ('{"a":\n}', "f:2: not valid JSON"),
        ("a = " + "[" * 200_000 + "]" * 200_000, "nested more than"),
        ('{"a": ' + "[" * 200_000 + "]" * 200_000 + "}", "nested more than"),
        ("a" + ".a" * 200_000 + " = 1", "nested more than"),
        ("a = " + "9" * 10_000, "cannot be read"),
        ("#" * 2_000_001, "limit of 2 MB"),
        ("\0\0\0\1", "is not text"),
        ("a\0=\x001\0", "UTF-16 with a byte-order mark"),
    ],
    ids=lambda value: value[:20],
)
def test_what_cannot_be_read_is_named(text, message):
    with pytest.raises(BadInput, match=message):
        parse_document(text.encode(), "f")


def test_paths_reach_into_tables_and_lists():
    data = {"strikes": [{"round": 1}]}
    for text in "strikes[1].round=3", 'units."1st Guards".fuel=1/3', "strikes.1.by=[1, 2]":
        path, value = parse_assignment(text)
        assign(data, parse_path(path), value)
    assert data == {"strikes": [{"round": 3, "by": [1, 2]}], "units": {"1st Guards": {"fuel": "1/3"}}}
    with pytest.raises(BadInput, match=r"entries \[1\] to \[1\]"):
        assign(data, parse_path("strikes[2].round"), 1)
    with pytest.raises(BadInput, match="is not a table"):
        assign(data, parse_path("strikes[1].round.x"), 1)


def test_faces_are_split_on_commas_or_spaces():
    assert parse_faces("3, 5 4;10") == [3, 5, 4, 10]


@given(st.text("ab1 =.,[]{}\"'\n\\:#-²") | st.text())
def test_no_text_crashes_a_parser(text):
    for parse in parse_faces, parse_path, parse_assignment:
        with contextlib.suppress(BadInput):
            assert parse(text) is not None
    with contextlib.suppress(BadInput):
        document = parse_document(text.encode(), "f")
        assert all(document.line_of((key,)) for key in document.data)


AWKWARD = """a = '''
[fake]
b = 1'''
"c.d" . 'e' = [ # ], {
  [1, 2], "x]",
  [ 1979-05-27 07:32:00Z,
    { f = [] , g = \"\"\"\\\"
\"\"\" } ],
]
[[h]]
[[h]]
[h.i]
j = 1.5
[[h.k]]
"""


def test_lines_are_found_past_strings_comments_and_nested_lists():
    document = parse_document(AWKWARD.encode(), "f")
    fields = [("fake",), ("c.d", "e", 1), ("c.d", "e", 2, 1, "g"), ("h", 0), ("h", 1, "i", "j"), ("h", 1, "k", 0)]
    assert [document.line_of(field) for field in fields] == [None, 5, 7, 10, 13, 14]


def test_a_file_pasted_from_a_chat_keeps_its_lines():
    assert parse_document(f"```toml\n{TOML}```\n".encode(), "f").line_of(("title",)) == 2

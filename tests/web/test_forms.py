import json
import tomllib

import pytest

from fracas.engine import registry
from fracas.errors import BadInput
from fracas.web.forms import read_typed
from fracas.web.jobs.editing import Change, edit
from fracas.web.jobs.importing import take_in
from fracas.web.jobs.reading import Upload

SHIPS = '# Two ships.\nruleset = "expanse"\nships.a.size = "large"\nships.b.size = "huge"\n'


def boxes(field):
    return [field] if field.kind in ("box", "names") else [box for child in field.children for box in boxes(child)]


def changed(text, *changes):
    return edit(Upload(text, {}), [Change(*change) for change in changes], with_form=True)


@pytest.mark.parametrize("name", registry.examples())
def test_the_form_holds_all_of_an_example_and_reads_back_as_it(name):
    text = registry.examples()[name].read_text("utf-8")
    data = tomllib.loads(text)
    form = changed(text).builder.form
    written = [box for box in boxes(form) if box.written]

    def leaves(value, path=()):
        inner = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else None
        return (
            {path: value}
            if inner is None
            else {k: v for key, one in inner for k, v in leaves(one, (*path, key)).items()}
        )

    retyped = {("ruleset",): data["ruleset"]}
    for box in written:
        value = box.names if box.kind == "names" else read_typed(box.text, box.reading)
        path = box.path[:-1] if box.path[:-1] in leaves(data) else box.path  # Shorthand is shown in full.
        was_short = path in leaves(data) and isinstance(value, list)
        retyped |= leaves(value[0] if was_short else value, path)
    assert retyped == leaves(data)


def test_changes_set_add_and_remove():
    edited = changed(
        SHIPS,
        ("set", ("ships", "a", "sensors"), "3", "value"),
        ("set", ("title",), "12", "text"),
        ("set", ("ships", "b", "offline"), "reactor", "texts"),
        ("add", ("ships", "a", "in_flight"), "{}", "value"),
        ("set", ("ships", "b", "size"), "", "text"),
    )
    ships = {"a": {"size": "large", "sensors": 3, "in_flight": [{}]}, "b": {"offline": ["reactor"]}}
    assert tomllib.loads(edited.text) == {"ruleset": "expanse", "title": "12", "ships": ships}
    assert edited.text.startswith("# Two ships.\n")
    assert ("ships", "b", "size") in [fault.field for fault in edited.findings.faults]


@pytest.mark.parametrize("path", [(), ("ships", 0), ("ruleset", "a"), ("a",) * 99])
def test_a_change_to_no_field_is_refused(path):
    with pytest.raises(BadInput):
        changed(SHIPS, ("set", path, "1", "value"))


COMMENTED = """\
# Top.
ruleset = "expanse"  # Beside.

# About a.
[ships.a]
size = "large"  # Big.
weapons.fore = { type = "pdc" }
weapons.aft = { type = "pdc" }

# About b.
[ships.b]
size = "huge"
crew.tam.role = "pilot"
"""


@pytest.mark.parametrize(
    ("path", "typed", "old", "new"),
    [
        (("ships", "a", "size"), "tiny", '"large"', '"tiny"'),
        (("ships", "b", "crew", "tam"), "", 'crew.tam.role = "pilot"', "crew = {}"),
        (
            ("ships", "a", "weapons", "keel"),
            "{}",
            'aft = { type = "pdc" }',
            'aft = { type = "pdc" }\nweapons.keel = {}',
        ),
        (("ships", "a"), "", COMMENTED[COMMENTED.index("# About a") : COMMENTED.index("# About b")], ""),
    ],
)
def test_a_change_leaves_the_rest_of_the_text_as_it_is(path, typed, old, new):
    assert changed(COMMENTED, ("set", path, typed, "value")).text == COMMENTED.replace(old, new)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("rules.pdf", b"%PDF-1.7\n1 0 obj\n"),
        ("empty.csv", b""),
        ("headings.csv", b"name,mass\n"),
        ("cards.xlsx", b"PK\x03\x04 and no more"),
        ("cards.xlsx", b"no workbook"),
        ("photo.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"),
        ("page.html", b"<p>No game</p>"),
        ("empty.toml", b""),
    ],
)
def test_a_file_that_no_scenario_could_use_is_refused(name, content):
    with pytest.raises(BadInput):
        take_in(name, content, Upload("", {}))


def test_a_game_log_is_taken_in():
    log = b"Victory!\nAnn: 10 BV remaining (50% of 20 initially) 0 BV fled\n"
    assert take_in("gamelog.txt", log, Upload("", {})).text is None


def test_json_stays_json():
    edited = changed(json.dumps(tomllib.loads(SHIPS) | {"rounds": None}), ("set", ("title",), "Duel", "text"))
    assert json.loads(edited.text)["title"] == edited.findings.title == "Duel"


def test_a_misspelt_field_is_shown_so_that_it_can_be_cleared():
    form = changed(SHIPS + "ships.a.sensers = 2\n").builder.form
    assert [box.text for box in boxes(form) if box.dotted == "ships.a.sensers"] == ["2"]


@pytest.mark.parametrize(
    ("text", "excuse"),
    [
        ("ships = [", "mended"),
        ('ruleset = "chess"', "unknown rule set"),
        (SHIPS + "ranges.a = {" + ", ".join(f'n{n} = "long"' for n in range(9000)) + "}", "8,000"),
    ],
    ids=["broken", "unknown", "huge"],
)
def test_where_there_can_be_no_form_it_says_why(text, excuse):
    edited = changed(text)
    assert edited.builder is None
    assert excuse in edited.excuse


def test_a_sheets_rows_are_listed_with_their_figures():
    sheet = "My cards\n\nName;Mass;Rad hard;Crew\nF\xe9e;1,5;4;no\n;;;\n".encode("cp1252")
    assert take_in("cards.csv", sheet, Upload("", {})).rows == [("Fée", "Mass 1,5, Rad hard 4", "cards")]


def test_a_foundry_ship_joins_the_scenario():
    actor = json.dumps({"name": "Tin Can", "type": "spaceship", "system": {"size": 3}}).encode()
    assert list(tomllib.loads(take_in("ship.json", actor, Upload(SHIPS, {})).text)["ships"]) == ["a", "b", "tin-can"]

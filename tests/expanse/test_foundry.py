"""`fracas import foundry`, on look-alikes of both systems' exports."""

import json
import tomllib

import pytest

import fracas
from fracas.cli import main
from fracas.rulesets.expanse.scenario.foundry import read_actor


def feature(name, kind, **fields):
    blank = {"sensorMod": 0, "hullPlating": 0, "hullMod": 0, "damage": "", "quantity": 1, "isActive": True}
    return {"name": name, "type": "shipfeatures", "system": blank | {"type": kind} | fields}


def spaceship(*items, **fields):
    system = {"size": "4", "crew": {"current": 12, "competence": 3}} | fields
    return {"name": "UNN Plover", "type": "spaceship", "system": system, "items": list(items), "folder": None}


def official(**fields):
    return {"name": "Slow Match", "type": "ship", "system": {"type": "Medium courier", "hull": "1d6"} | fields}


def read(actor):
    return read_actor(json.dumps(actor).encode(), "ship.json")


def test_an_age_system_ship():
    draft = read(
        spaceship(
            feature("Spinal Railgun", "weapon", damage="4d6", hullPlating=3),
            feature("PDC", "weapon", damage="2d6", quantity=2),
            feature("Plasma Torpedo Rack", "weapon", isActive=False),
            feature("Laser", "weapon"),
            feature("Array", "sensorMod", sensorMod=1, hullMod=2),
            feature("Armor", "hullPlating", hullPlating="2"),
            feature("Bracing", "hullMod", hullMod=1),
            feature("Galley", "special"),
            systems={"sensors": {"base": 2, "mod": -1}, "maneuver": {"base": 1, "mod": 1, "operator": "Xy12"}},
            losses={"normal": {"hull": {"actual": 2}}, "serious": {"reactorOffline": {"actual": 1}}},
        )
    )
    weapons = {"spinal-railgun": {"type": "rail-gun", "damage": "4d6"}, "pdc": "pdc", "pdc-2": "pdc"}
    assert draft.table == {
        "size": "large",
        "hull": "huge",
        "plating": 2,
        "sensors": 2,
        "competence": 3,
        "piloting": 5,
        "headcount": 12,
        "losses": {"hull": 2},
        "offline": ["plasma-torpedo-rack", "reactor"],
        "weapons": weapons | {"plasma-torpedo-rack": "plasma-torpedo"},
    }
    assert [words in what for words, what in zip(("Laser", "Galley", "Xy12"), draft.not_understood, strict=True)] == [
        True
    ] * 3


def test_an_old_export_keeps_its_fields_under_data():
    actor = json.loads(json.dumps(spaceship(feature("Grappler", "weapon"), size=2)).replace('"system"', '"data"'))
    assert (read(actor).table["size"], read(actor).table["weapons"]) == ("small", {"grappler": "grappler"})


def test_an_official_ship():
    draft = read(
        official(
            hull="2d6 + 1",
            sensors="-1",
            crew="1,200 (2,048)",
            flaw="<p>Leaky</p>",
            crew1={"role": "pilot", "modValue": "+4", "name": "Ana Díaz"},
            crew2={"role": "gunnary", "modValue": 3, "name": "Bo"},
            crew3={"role": "pilot", "modValue": 1, "name": "Cy"},
            crew4={"role": "captain", "modValue": 0, "name": ""},
        )
    )
    crew = {"ana-díaz": {"role": "pilot"}, "bo": {"role": "weapons"}, "cy": {}}
    ratings = {"size": "medium", "hull": "large", "plating": 1, "sensors": -1, "piloting": 4, "headcount": 1200}
    assert draft.table == ratings | {"crew": crew}
    assert draft.not_understood == ["Cy as a second pilot (kept aboard with no role)", 'flaw "Leaky"']


@pytest.mark.parametrize(
    ("text", "weapons"),
    [
        ("PDC network (full coverage)", ["pdc", "pdc"]),
        ("6 PDCs (full coverage)", ["pdc"] * 6),
        ("Torpedo tubes (fore and aft)", ["torpedo"] * 2),
        ("Rail gun; plasma torpedoes x2", ["rail-gun", "plasma-torpedo", "plasma-torpedo"]),
        ("Twin rail guns (medium range, 3d6)", ["rail-gun"] * 2),
        ("Rail gun 5d6", [{"type": "rail-gun", "damage": "5d6"}]),
        ("Mining laser", []),
    ],
)
def test_weapons_in_free_text(text, weapons):
    draft = read(official(weapon1=text))
    assert (list(draft.table.get("weapons", {}).values()), bool(draft.not_understood)) == (weapons, not weapons)


def test_the_size_falls_back_on_the_hull():
    assert read(official(type="Skiff", hull="1d3")).table == {"size": "small"}


def test_the_tables_make_a_scenario_whatever_the_fields_hold(tmp_path, capsys):
    odd = spaceship(
        7, feature(["x"], "weapon"), feature("Reactor", "hullPlating", hullPlating=10**9), crew=[], losses=3
    )
    actors = odd, official(sensors={"a": 1}, crew="lots", quality="one\n[ships.two]"), official() | {"name": "None"}
    files = [tmp_path / f"{place}.json" for place in range(4)]
    for file, actor in zip(files, [*actors, actors[1]], strict=True):
        file.write_text(json.dumps(actor), encoding="utf-16")
    assert main(["import", "foundry", *map(str, files)]) == 0
    printed, warned = capsys.readouterr()
    scenario = fracas.load({"ruleset": "expanse"} | tomllib.loads(printed))
    assert scenario.seats == ("unn-plover", "slow-match", "none-2", "slow-match-2")
    assert 'not understood: crew "lots"' in warned


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ('{"name": "Tam", "type": "character"}', 'it is "Tam", of the Foundry type "character"'),
        ('{"name": "Tam"}', 'no "type"'),
        ('{"name": "Hulk", "type": "ship", "system": {}}', "no size for Hulk"),
        ('{"name": ', "JSON"),
        ("[]", "not a Foundry export"),
    ],
)
def test_a_file_that_is_not_a_ship_says_what_it_is(content, words, tmp_path, capsys):
    (file := tmp_path / "actor.json").write_text(content)
    assert main(["import", "foundry", str(file)]) == 2
    printed, complaint = capsys.readouterr()
    assert not printed and words in complaint and "actor.json" in complaint


def weapon_row(kind="", description="", damage=""):
    return {"type": kind, "description": description, "damage": damage}


def test_version_3_of_the_official_system():
    draft = read(
        official(
            crewCount="9",
            crew={"crew1": {"name": "Ode", "role": "captain", "modValue": 3, "focus": True}, "crew2": {"name": ""}},
            weapon1=weapon_row("Rail gun", "keel, long range", "4d6"),
            weapon2=weapon_row(description="2 torpedo tubes"),
            weapon3=weapon_row("PDC", "shoots down torpedoes"),
            weapon4=weapon_row(),
            losses={"hull": {"value": 2}, "sensors": {"value": 0}},
            seriouslosses={"reactoroffline": {"value": True}, "weaponoffline": {"value": False}},
            combat={"engineerPoints": 3},
            shields=4,
        )
    )
    assert list(draft.table.pop("weapons").values()) == [
        {"type": "rail-gun", "damage": "4d6"},
        *["torpedo"] * 2,
        "pdc",
    ]
    assert draft.table == {
        "size": "medium",
        "crew": {"ode": {"role": "captain"}},
        "leadership": 5,
        "headcount": 9,
        "losses": {"hull": 2},
        "offline": ["reactor"],
        "repair_progress": 3,
    }
    assert draft.not_understood == ['description "shoots down torpedoes" of PDC', 'the field "shields"']


@pytest.mark.parametrize(
    ("line", "kinds", "doubts"),
    [
        ("Rail gun and PDC", ["rail-gun", "pdc"], 0),
        ("Rail gun &amp; 2 PDCs / grappler", ["rail-gun", "pdc", "pdc", "grappler"], 0),
        ("PDC + torpedo tubes fore and aft", ["pdc", "torpedo", "torpedo"], 0),
        ("Rail gun with PDC", ["rail-gun"], 1),
        ("PDC (4)", ["pdc"], 1),
    ],
)
def test_no_weapon_on_a_line_is_dropped_in_silence(line, kinds, doubts):
    draft = read(official(weapon1=line))
    assert (list(draft.table["weapons"].values()), len(draft.not_understood)) == (kinds, doubts)

"""The builder's changes to a scenario's text."""

import tomllib

import pytest
import tomli_w

import fracas
from fracas.engine import registry
from fracas.errors import BadInput
from fracas.scenarios.duels import duel
from fracas.scenarios.json_schema import json_schema
from fracas.scenarios.ready_made import ready_made
from fracas.web.jobs.editing import Change, edit
from fracas.web.jobs.importing import take_in
from fracas.web.jobs.reading import Upload
from fracas.web.jobs.saving import force_of
from fracas.web.pages.rendering import render
from tests.games.bluff import DUEL

GAMES = "degree-skirmish", "expanse", "fan-council", "infinite-frontiers", "medium-frontier"
ROSTER = b"""\
unit,side,x,y,body,leader,weapons,squad
Vega,wardens,5,5,6,1,Lance,Ash
Ash,wardens,6.5,5,4,,Lance,
weapon,damage,range
Lance,7,long
Club,5,melee
"""


def example(name):
    return registry.examples()[name].read_text("utf-8")


def built(text, *changes, files=None):
    return edit(Upload(text, files or {}), [Change(*change) for change in changes], with_form=True)


def legal(text, *changes, files=None):
    edited = built(text, *changes, files=files)
    assert not edited.findings.faults
    return edited


def picking(path, name, side="", file=""):
    return "pick", path, name, "text", file, side


def comments(text):
    return [line.partition("#")[2] for line in text.splitlines() if "#" in line]


@pytest.mark.parametrize("game", GAMES)
def test_a_blank_fight_asks_only_for_pieces_and_all_that_is_ready_made_is_legal(game):
    blank = built(ready_made(game).blank)
    assert all(map(blank.builder.is_to_do, blank.findings.faults))
    sides, pieces = [side.name for side in blank.builder.sides], blank.builder.pieces.path
    shelves = ready_made(game).shelves
    attacker = picking(pieces, next(iter(shelves[pieces[0]])), sides[0])
    manned = built(blank.text, attacker, *(picking(pieces, name, sides[1]) for name in shelves[pieces[0]]))
    changes = []
    for shelf in (field for field in manned.builder.form.children if field.shelf and field.path != pieces):
        changes += [picking(shelf.path, name) for name in shelves[shelf.shelf]]
    for side in manned.builder.sides:
        for shelf in (field for field in side.pieces[0].children if field.shelf in shelves):
            changes += [picking(shelf.path, name) for name in shelves[shelf.shelf]]
    assert sorted(legal(manned.text, *changes).findings.seats) == sorted(sides)


@pytest.mark.parametrize("game", GAMES)
def test_common_fields_and_options_have_help_and_every_rule_that_help_cites_exists(game):
    schema = json_schema(game)
    fields = [field for model in (schema, *schema["$defs"].values()) for field in model.get("properties", {}).values()]
    helped = [field for field in fields if field.get("x-common")] + [*schema["$defs"]["Options"]["properties"].values()]
    assert all(field.get("description") for field in helped)
    assert {field["x-rule"] for field in fields if "x-rule" in field} <= registry.ruleset(game).catalogue.entries.keys()


@pytest.mark.parametrize(
    "name",
    ["raid-over-ceres", "relief-at-hygiea", "salvage-run", "mined-road", "fan-council-strike"],
)
def test_with_every_piece_and_side_renamed_it_is_the_same_fight_with_the_same_comments(name):
    builder, changes = built(text := example(name)).builder, []
    for field in (field for field in builder.form.children if field.shelf):
        for piece in field.children:
            carried = (one for child in piece.children if child.shelf for one in child.children)
            changes += [("rename", one.path, f"New {one.label}") for one in (*carried, piece)]
    changes += [
        ("rename-side", builder.pieces.path, f"New {side.name}s", "text", "", side.name)
        for side in builder.sides
        if side.name not in (piece.label for piece in side.pieces)
    ]
    renamed = text
    for change in changes:
        renamed = edit(Upload(renamed, {}), [Change(*change)], with_form=False).text
    assert comments(renamed) == comments(text)
    assert all(name.startswith("New ") for name in tomllib.loads(renamed)[builder.pieces.path[0]])
    before, after = (fracas.run(Upload(each, {}).load(), seed=3) for each in (text, renamed))
    assert [event.rule for event in after.events] == [event.rule for event in before.events]


def test_a_name_that_is_taken_is_refused():
    with pytest.raises(BadInput, match="already one called magpie"):
        built(example("frigates-at-vesta"), ("rename", ("ships", "larkspur"), "Mag Pie"))


def test_renaming_a_counted_ship_takes_its_copies_along_and_keeps_its_allies():
    text = """ruleset = "expanse"
[ships]
picket = { size = "small", count = 2 }
picket-2 = { sensors = 1 }
tender = { size = "small", side = "picket" }
foe = { size = "large", orders = { target = "picket-1" } }
"""
    edited = legal(text, ("rename", ("ships", "picket"), "scout"))
    ships = edited.findings.data["ships"]
    assert list(ships) == ["scout", "scout-2", "tender", "foe"]
    assert ships["foe"]["orders"]["target"] == "scout-1"
    assert len(edited.findings.seats) == 2


def test_a_copy_stands_beside_its_original_and_leads_nobody():
    units = legal(example("crossroads"), ("copy", ("units", "vega"))).findings.data["units"]
    assert units["vega-b"].keys() == units["vega"].keys() - {"squad"}
    assert units["vega-b"]["at"] != units["vega"]["at"]


def test_one_unit_of_a_roster_comes_with_its_own_weapon_alone():
    changes = picking(("units",), "Vega", "marines", "army.csv"), picking(("units",), "civilian", "raiders")
    data = legal(ready_made("infinite-frontiers").blank, *changes, files={"army.csv": ROSTER}).findings.data
    assert (list(data["units"]), list(data["weapons"])) == (["Vega", "civilian"], ["Lance"])
    assert (data["units"]["Vega"]["side"], data["units"]["Vega"]["body"]) == ("marines", 6)
    assert "roster" not in data
    tables = [(name, table) for name, _, table in take_in("army.csv", ROSTER, Upload("", {})).rows]
    assert tables == [("Vega", "units"), ("Ash", "units"), ("Lance", "weapons"), ("Club", "weapons")]


def test_a_card_shows_its_profiles_figures_and_adding_a_weapon_keeps_the_profiles():
    ox = built(text := example("crossroads")).builder.pieces.child("ox")
    weapons = ox.child("weapons")
    assert (ox.child("body").default, weapons.names) == ("6", ["shotgun", "axe"])
    data = legal(text, *weapons.spelling_out, picking(weapons.path, "pistol")).findings.data
    assert data["units"]["ox"]["weapons"] == ["shotgun", "axe", "pistol"]


@pytest.mark.parametrize(
    "name",
    ["frigates-at-vesta", "faulty-system", "crossroads", "crawler-convoy", "trouble-at-vesta", "fan-council-battle"],
)
def test_a_saved_force_is_a_file_that_the_command_line_takes_and_can_fight_itself(name, tmp_path):
    builder = built(example(name)).builder
    force = force_of(Upload(example(name), {}), builder.sides[0].name, "Mine").text
    (file := tmp_path / "mine.toml").write_text(force, "utf-8")
    assert duel(file, file).seats
    blank = built(ready_made(builder.ruleset_id).blank)
    changes = [("enlist", (), "", "text", "mine.toml", side.name) for side in blank.builder.sides]
    sides = legal(blank.text, *changes, files={"mine.toml": force.encode()}).builder.sides
    assert [len(side.pieces) for side in sides] == [len(builder.sides[0].pieces)] * 2


def test_a_force_leaves_out_orders_that_name_the_enemy_and_says_so():
    force = force_of(Upload(example("dust-storm"), {}), "settlers", "Rangers")
    assert force.left_out == ["ranger.orders"]
    assert take_in("rangers.toml", force.text.encode(), Upload("", {})).saved["title"] == "Rangers"


def test_pieces_from_a_forces_file_have_cards_too():
    force = b'ruleset = "expanse"\nforce = "Patrol"\nships.heron = { size = "large", weapons.keel = "rail-gun" }\n'
    text = 'ruleset = "expanse"\nforces.navy = "patrol.toml"\nships.foe.size = "small"\n'
    heron = legal(text, files={"patrol.toml": force}).builder.pieces.child("heron")
    keel = (weapons := heron.child("weapons")).child("keel")
    assert (heron.child("side").default, keel.child("type").default) == ("navy", "rail-gun")
    changes = *weapons.spelling_out, *keel.spelling_out, ("set", (*keel.path, "ammo"), "2", "value")
    renaming = "rename-side", ("ships",), "fleet", "text", "", "navy"
    text = legal(text, *changes, files={"patrol.toml": force}).text
    scenario = Upload(legal(text, renaming, files={"patrol.toml": force}).text, {"patrol.toml": force}).load()
    assert scenario.data["ships"]["heron"]["weapons"] == {"keel": {"type": "rail-gun", "ammo": 2}}
    assert scenario.seats == ("fleet", "foe")


@pytest.mark.parametrize(
    "junk",
    [
        "units = 3",
        "units.a = 3",
        "units.a.weapons = 3",
        "units.a.profile = []",
        "units.a.talents = [1]",
        "terrain = []",
    ],
)
def test_whatever_is_written_has_a_form_and_a_fault(junk):
    edited = built(f'ruleset = "infinite-frontiers"\n{junk}\n')
    assert edited.findings.faults
    assert junk.split()[0] in render("parts/form", builder=edited.builder, excuse="")


def test_another_packages_rule_set_has_the_generic_form():
    builder = built(tomli_w.dumps(DUEL)).builder
    assert not builder.sides
    assert "A name to add to Sides" in render("parts/form", builder=builder, excuse="")


def test_a_force_that_is_opened_takes_the_place_of_the_first_sides_empty_stack():
    force = force_of(Upload(example("trouble-at-vesta"), {}), "blue", "Yard").text.encode()
    opened = built(ready_made("medium-frontier").blank, ("enlist", (), "", "text", "y.toml"), files={"y.toml": force})
    owners = {name: stack["owner"] for name, stack in opened.findings.data["stacks"].items()}
    assert owners == {"outpost": "blue", "yard": "red"}

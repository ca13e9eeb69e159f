"""Illegal scenarios, profiles and rosters."""

import openpyxl
import pytest

import fracas
from tests.infinite_frontiers.playing import blue, play, red, refusal, scenario, unit

SILO = {
    "silo": {"rect": [20, 20, 4, 4], "height": 5, "kind": "impassable"},
    "hut": {"rect": [9, 20, 4, 4], "height": 2},
}
LEADER = {"talents": {"leader": 2}}


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"at": [0.2, 5]}, "r's base at 0.2,5 is 0.3\" off the 36 by 36 table"),
        ({"at": [19.75, 22]}, '0.25" into the impassable silo'),
        ({"at": [21, 22]}, '1.5" into the impassable silo'),
        ({"at": [8.6, 22]}, '0.1" into the wall of hut'),
        ({"at": [5, 8.2]}, "mate's base overlaps r's by 0.2\""),
        ({"at": None}, "units.r.at: is required"),
        ({"squad": ["mate"], **LEADER}, '3" from the nearest member, and must be within 1"'),
        ({"at": [5, 4], "squad": ["mate"], **LEADER}, '4" from its Leader, and must be within 3"'),
        ({"at": [5, 8], "squad": ["mate"]}, "needs 1 for 1 follower [IF-4]"),
        ({"at": [5, 8], "squad": ["mate", "mate"], **LEADER}, "already in r's squad"),
        ({"squad": ["b"], **LEADER}, "not on r's side"),
        ({"squad": ["ghost"], **LEADER}, 'unknown unit "ghost"'),
        ({"talents": {"rangd": 1}}, 'did you mean "ranged"'),
        ({"armor": -1}, "armor: should be at least 0"),
        ({"mind": 0}, "mind: should be at least 1"),
        ({"wounds": {"body": 5}}, "has only 4 Body"),
        ({"wounds": {"mind": 4, "body": 4, "spirit": 4}}, "leave r defeated"),
        ({"initiative": [6, 7]}, "from 1 to 6"),
        ({"initiative": True}, "from 1 to 6"),
        ({"soak": ["even", "mind"]}, 'should be "even"'),
        ({"side": "none"}, "cannot be called"),
        ({"profile": "ghost"}, 'unknown profile "ghost"'),
        ({"weapons": ["rifel"]}, 'did you mean "rifle"'),
        ({"plan": [[], ["move 1,1", "sprint b"]]}, "units.r.plan[2]: "),
        ({"plan": ["switch rifle", "interact flag"]}, "both Interact"),
        ({"plan": ["attack mate"]}, "own side"),
        ({"plan": ["attack"]}, "name its targets"),
        ({"plan": ["move 40,2"]}, "off the 36 by 36 table"),
        ({"plan": ["switch axe"]}, "does not carry"),
        ({"plan": ["dance"]}, 'unknown order "dance"'),
        ({"plan": ["cover me"]}, "takes nothing after it"),
        ({"react": ["overwatch"]}, "cannot be a reaction"),
        ({"talents": {"ranged": 1, "Ranged": 2}}, "names one skill twice"),
        ({"weapons": ["rifle"] * 21}, "weapons: should have at most 20"),
        ({"plan": [["cover"]] * 101}, "plan: should have at most 100"),
        ({"react": ["attack" + " b" * 250]}, "at most 500 characters"),
    ],
)
def test_an_illegal_unit(fields, message):
    """IF-4, IF-5, IF-R24"""
    own = {name: value for name, value in (red(5, 5) | fields).items() if value is not None}
    units = {"r": own, "mate": red(5, 9), "b": blue(30, 30)}
    assert message in refusal(scenario(units, terrain=SILO, objectives={"flag": {"at": [1, 1]}}))


@pytest.mark.parametrize(
    ("tables", "message"),
    [
        ({"terrain": {"x": {"polygon": [[0, 0], [2, 2], [2, 0], [0, 2]], "height": 1}}}, "crosses itself"),
        ({"terrain": {"x": {"polygon": [[0, 0], [0, 0], [0, 0]], "height": 1}}}, "has no area"),
        ({"terrain": {"x": {"rect": [0, 0, 0, 2], "height": 1}}}, "more than 0"),
        ({"terrain": {"x": {"height": 1}}}, "either a rect or a polygon"),
        ({"objectives": {"x": {"at": [40, 2]}}}, '4" off the table'),
        ({"sides": {"red": {"bonus": ["b"]}}}, 'unknown unit of red "b"'),
        ({"sides": {"rde": {}}}, 'did you mean "red"'),
        ({"units": {"r": red(5, 5)}}, "2 to 4 sides, but has 1"),
        ({"units": {side: unit(side, 5 + 2 * n, 5) for n, side in enumerate("abcde")}}, "but has 5"),
        ({"units": {str(n): {} for n in range(201)}}, "at most 200"),
        ({"attack": {"attacker": "r", "targets": ["b"], "distance": 1}, "morale": {"unit": "b"}}, "not both"),
        ({"attack": {"attacker": "r", "targets": ["b"]}}, "attack.distance: is required"),
        ({"attack": {"attacker": "r", "targets": [{"unit": "b", "distance": 25}]}}, "targets[1].distance: "),
        ({"attack": {"attacker": "r", "targets": ["r"], "distance": 1}}, "already in this attack"),
        ({"attack": {"attacker": "r", "weapon": "axe", "targets": ["b"], "distance": 0}}, "does not carry"),
        ({"attack": {"attacker": "b", "targets": ["r"], "distance": 1}}, "is Broken"),
        ({"attack": {"attacker": "b", "targets": ["r"], "distance": 1}}, "is unarmed"),
        ({"morale": {"unit": "ghost"}}, 'unknown unit "ghost"'),
        ({"rounds": 1000, "units": {str(n): red(5, 2 * n + 1) for n in range(3)}}, "over the limit of 2,000"),
        ({"profiles": {str(n): {} for n in range(201)}}, "profiles: should have at most 200"),
    ],
)
def test_an_illegal_scenario(tables, message):
    assert message in refusal(scenario({"r": red(5, 5), "b": blue(30, 30, state="broken", weapons=[])}) | tables)


def test_skills_in_any_spelling_and_dice_in_quotes():
    gun = {"damage": 3, "range": "Long", "type": "heavy weapons", "talent": "GUNNERY"}
    skills = {"talents": {"Gunnery": "2"}, "specializations": {"Heavy_Weapons": 3}}
    units = {"r": red(5, 5, "Attack b", weapons=["gun"], initiative="5", **skills), "b": blue(9, 9, initiative=["2"])}
    game = play(units, weapons={"gun": gun, "rifle": gun})
    assert (game.pools(), game.of("r", "initiative"), game.of("b", "initiative")) == ([4 + 2 + 3], 5, 2)


def test_a_move_that_would_hang_over_the_edge_gets_a_warning():
    (warning,) = fracas.load(scenario({"r": red(5, 5, "move 0,5"), "b": blue(9, 9, "move 0.5,9")})).warnings
    assert "r's base would leave the table" in warning.cause


def test_a_faulty_range_is_one_fault():
    data = scenario({"r": red(5, 5), "b": {}}, attack={"attacker": "r", "targets": ["b"], "distance": 9})
    assert "distance" not in refusal(data | {"weapons": {"rifle": {"damage": 3, "range": ""}}})


def test_by_option_the_leader_needs_a_point_for_itself():
    """IF-R5"""
    units = {"r": red(5, 5, talents={"leader": 1}, squad=["mate"]), "mate": red(5, 6), "b": blue(30, 30)}
    assert "needs 2 for 1 follower" in refusal(scenario(units, {"leader_counts_self": True}))


def test_a_units_own_field_replaces_its_profiles_whole_and_faults_are_placed_where_written():
    profiles = {"base": {"talents": {"ranged": 3}, "body": 6}, "ace": {"profile": "base", "weapons": ["rifle"]}}
    units = {"a": {"profile": "ace", "talents": {"melee": 1}}, "t": {}}
    data = scenario(units, profiles=profiles, attack={"attacker": "a", "targets": ["t"], "distance": 3})
    assert fracas.run(data).facts["attack.pool"] == 6
    profiles["base"] |= {"plan": ["dance"], "profile": "ace"}
    assert "profiles.base.plan: " in refusal(data)
    assert "leads back to itself" in refusal(data)


UNITS = [
    ["Unit", "Side", "X", "Y", "Body", "Armour", "Ranged", "Leader", "Specializations", "Weapons", "Squad", "Notes"],
    ["vega", "red", 5, 5.5, 5, 3, 3, 1, "rifles 2, morale 1", "rifle, knife", "ash", "the boss"],
    ["ash", "red", 6.5, 5.5, "", "", 1, "", "", "rifle", "", ""],
    ["kade", "blue", "", "", "", 1, 2, "", "", "rifle", "", ""],
]
ARMS = [
    ["Weapon", "Damage", "Range", "Shots", "APen", "Type", "Indirect"],
    ["rifle", 6, "Long", 1, 1, "rifles", "no"],
    ["knife", 4, "melee", "", "", "", ""],
]
INLINE = {
    "ruleset": "infinite-frontiers",
    "rounds": 2,
    "weapons": {
        "rifle": {"damage": 6, "range": "long", "shots": 1, "apen": 1, "type": "rifles"},
        "knife": {"damage": 4, "range": "melee"},
    },
    "units": {
        "vega": {
            "side": "red",
            "at": [5, 5.5],
            "body": 5,
            "armor": 3,
            "talents": {"ranged": 3, "leader": 1},
            "specializations": {"rifles": 2, "morale": 1},
            "weapons": ["rifle", "knife"],
            "squad": ["ash"],
        },
        "ash": {"side": "red", "at": [6.5, 5.5], "talents": {"ranged": 1}, "weapons": ["rifle"]},
        "kade": {"side": "blue", "at": [5, 25], "armor": 1, "talents": {"ranged": 2}, "weapons": ["rifle"]},
    },
}


def with_roster(file):
    return {"ruleset": "infinite-frontiers", "rounds": 2, "roster": str(file), "units": {"kade": {"at": [5, 25]}}}


def as_csv(folder, change=("", "")):
    text = "\n".join(";".join(map(str, row)).replace(".", ",") for row in [["My army"], *UNITS, [], *ARMS])
    (file := folder / "army.csv").write_text(text.replace(*change, 1))
    return file


def as_workbook(folder):
    book = openpyxl.Workbook()
    for rows in UNITS, ARMS:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(file := folder / "army.xlsx")
    return file


@pytest.mark.parametrize("write", [as_csv, as_workbook])
def test_a_roster_fights_as_the_same_units_inline_do(write, tmp_path):
    assert fracas.run(with_roster(write(tmp_path)), seed=1).to_dict() == fracas.run(INLINE, seed=1).to_dict()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (("Armour", "Armr"), 'army.csv:2: units: unknown column "armr"; did you mean "armor"?'),
        (("5;3;3", "five;3;3"), 'army.csv:3: units.vega.body: should be a number, not "five"'),
        (("5;3;3", "0;3;3"), "army.csv:3: units.vega.body: should be at least 1"),
        (("rifles 2", "rifles"), "army.csv:3: units.vega.specializations: should be names with numbers"),
        (("ash;red", "vega;red"), 'army.csv:4: units: "vega" is there twice'),
        (("rifle, knife", "rifle, nife"), 'army.csv:3: units.vega.weapons[2]: unknown weapon "nife"'),
        (("6,5;", "16,5;"), "army.csv:4: units.ash.at: ash is out of formation"),
        (("5;5,5", "5;"), "army.csv:3: units.vega: needs both x and y"),
        (("Long", "lomg"), 'army.csv:8: weapons.rifle.range: unknown value "lomg"; did you mean "long"?'),
        (("knife;4", "knife;"), "army.csv:9: weapons.knife.damage: is required"),
    ],
)
def test_a_fault_in_a_roster_is_placed_at_its_row(change, message, tmp_path):
    assert message in refusal(with_roster(as_csv(tmp_path, change)))


def test_a_cell_that_cannot_be_read_is_not_also_missing(tmp_path):
    assert refusal(with_roster(as_csv(tmp_path, ("knife;4", "knife;four")))).count("knife.damage") == 1


def test_a_players_own_columns_and_totals_are_passed_over_with_a_warning(tmp_path):
    for change in ("Notes", "Painted"), ("\nkade;", "\nTotal;;;;9\nkade;"):
        loaded = fracas.load(with_roster(as_csv(tmp_path, change)))
        assert ["passed over" in warning.cause for warning in loaded.warnings] == [True]
        assert loaded.fact_names == fracas.load(INLINE).fact_names


def test_a_roster_that_is_missing_or_has_no_headings(tmp_path):
    assert "cannot be read" in refusal(with_roster(tmp_path / "lost.csv"))
    (tmp_path / "list.csv").write_text("eggs,milk\n")
    assert "no row has the headings" in refusal(with_roster(tmp_path / "list.csv"))


def test_sensitivity_moves_each_talent_of_a_roster_by_itself(tmp_path):
    (sheet := tmp_path / "army.csv").write_text('unit,ranged,talents,weapons\nvega,3,"melee 1",rifle\nthug,,,\n')
    data = {
        "ruleset": "infinite-frontiers",
        "roster": str(sheet),
        "weapons": {"rifle": {"damage": 3, "range": "long"}},
        "attack": {"attacker": "vega", "targets": "thug", "distance": 9},
    }
    base, *points = fracas.sensitivity(data, "attack.pool").points
    pools = {tuple(point.values.items()): point.estimates["attack.pool"].value for point in points}
    assert pools[(("units.vega.talents.ranged", 4),)] == 8
    assert pools[(("units.vega.talents.melee", 2),)] == base.estimates["attack.pool"].value == 7

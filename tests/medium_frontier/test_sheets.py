"""Card sheets, and the supports that are found for their cards (MF-R5)."""

import csv

import pytest
from openpyxl import Workbook

from tests.medium_frontier.tables import (
    SHEETS,
    SITE,
    WORKBOOK,
    beams,
    blue,
    card,
    combat,
    facts,
    lost,
    red,
    refusal,
    told,
)

PREY = {"prey": blue(hull=card(1), plate=card(1))}
FEINT = {"ram": {"ship": "prey"}, "miss": ["ship"]}


def with_cards(orders, sheets=WORKBOOK, fields=None, **cards):
    return combat({"ship": red(3, **cards), **PREY}, orders, card_sheets=sheets, **fields or {})


def firing(*shots, **cards):
    return [text.partition(" fires")[0] for text in told(with_cards({"beams": beams(*shots)}, **cards), "MF-37")]


def sheet(tmp_path, text, encoding="utf-8"):
    (path := tmp_path / "cards.csv").write_text(text, encoding, errors="replace")
    return [str(path)]


def test_names_match_loosely_and_fields_override():
    cards = {"a": "rock-AUGER", "b": {"card": "tin lead vane", "side": "heavy"}, "c": {"card": "Lace Fin", "mass": 7}}
    assert facts(with_cards({}, **cards))["stacks.ship.mass"] == 1 + 2 + 7 + 3
    assert 'unknown card "Rock Augur"; did you mean "Rock Auger"?' in refusal(with_cards({}, a="Rock Augur"))
    assert "Rock Auger has no heavy side" in refusal(with_cards({}, a={"card": "Rock Auger", "side": "heavy"}))


def test_the_fewest_cards_and_then_the_hardest():
    cards = {"torch": "Glow Torch", "wheel": "Steam Wheel", "pile": "Ember Pile", "fin": "Lace Fin"}
    assert firing("torch>hull", **cards) == ["torch (supported by wheel, pile and fin)"]
    assert firing("torch>hull", **cards, sun="Sunflower Cell") == ["torch (supported by sun)"]
    assert firing("torch>hull", **cards, sun="Sunflower Cell", brick="Radium Brick") == ["torch (supported by brick)"]


def test_radiators_cover_the_whole_chain():
    """The lance's therm, the wheel's and the pile's: a fin of 2 needs the vane too, unless its heavy side is up."""
    cards = {"lance": "Slag Lance", "jar": "Jolt Jar", "wheel": "Steam Wheel", "pile": "Ember Pile", "fin": "Lace Fin"}
    assert "lance does not work" in refusal(with_cards({"beams": beams("lance>hull")}, **cards))
    assert firing("lance>hull", **cards, vane="Tin / Lead Vane") == [
        "lance (supported by jar, wheel, pile, fin and vane)"
    ]
    heavy = cards | {"fin": {"card": "Lace Fin", "side": "heavy"}}
    assert firing("lance>hull", **heavy) == ["lance (supported by jar, wheel, pile and fin)"]


def test_a_radiator_may_run_on_the_generator_that_it_cools():
    cards = {"torch": "Glow Torch", "wheel": "Steam Wheel", "pile": "Ember Pile", "fan": "Misting Fan"}
    assert firing("torch>hull", **cards) == ["torch (supported by wheel, pile and fan)"]


def test_supports_are_shared_out_so_that_every_ordered_raygun_fires():
    """MF-32: the torch would like the hardy cell, but the lance can use nothing else."""
    cards = {"torch": "Glow Torch", "lance": "Slag Lance", "brick": "Radium Brick", "fin": "Lace Fin"}
    cards["sun"] = {"card": "Sunflower Cell", "rad_hard": 9}
    assert firing("torch>hull", "lance>plate", **cards) == [
        "torch (supported by brick)",
        "lance (supported by fin and sun)",
    ]


def test_a_thruster_takes_a_larger_set_if_the_smallest_is_too_weak():
    cards = {"auger": "Rock Auger", "kettle": "Cold Kettle", "pile": "Ember Pile", "fin": "Lace Fin"}
    assert "auger (supported by pile and fin)" in told(with_cards(FEINT, **cards), "MF-22")[0]


def test_a_spare_takes_over_from_a_lost_support():
    """The guards kill the brick, and the skipper fights on with the cell instead of being overrun."""
    stacks = {
        "ship": red(skipper="Dust Skipper", brick="Radium Brick", sun="Sunflower Cell"),
        "camp": blue(guards=card(9, crew=True)),
    }
    assert lost(combat(stacks, {"ground": {"ship": "camp"}}, card_sheets=WORKBOOK, **SITE), 1, 7) == {"brick"}


def test_typed_supports_replace_the_search():
    assert firing("lance>hull", lance={"card": "Slag Lance", "supports": []}) == ["lance"]


def test_a_sheet_of_our_own_fields():
    scenario = with_cards(FEINT, [str(SHEETS / "own-fields.csv")], {"solar": 2}, drive="Puff Drive", box="Hot Box")
    assert told(scenario, "MF-22") == [
        "ship half-burns on drive (supported by box): thrust 4 -1 from box +2 for sunlight = 5, needing 5"
    ]
    assert facts(scenario)["stacks.ship.burned"] == 1


def test_a_whole_workbook_reads_as_its_sheets_do(tmp_path):
    book = Workbook()
    for name in "robonauts", "reactors", "radiators":
        page = book.create_sheet(name)
        with (SHEETS / f"{name}.csv").open(encoding="utf-8", newline="") as file:
            for row in csv.reader(file):
                page.append([{"TRUE": True, "FALSE": False}.get(cell, cell) for cell in row])
    book.save(path := tmp_path / "cards.xlsx")
    cards = {"auger": "Rock Auger", "pile": "Ember Pile", "fin": "Lace Fin"}
    assert told(with_cards(FEINT, [str(path)], **cards), "MF-22") == told(with_cards(FEINT, **cards), "MF-22")


def test_a_sheet_saved_by_a_german_spreadsheet(tmp_path):
    sheets = sheet(tmp_path, "Meine Karten\n\nName;Rad-Hard;Thrust;Consumption\nDüse;3;9E+00;4,5\n", "cp1252")
    assert facts(with_cards(FEINT, sheets, jet="düse"))["stacks.ship.burned"] == 3


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("title,weight\nJet,1\n", "no row has the column headings name and rad_hard"),
        ("name,rad_hard\nJet,tough\n", 'cards.csv:2: Jet.rad_hard: should be a number such as 2, 2.5 or "2 2/3"'),
        ("name,rad_hard\nJet,-1\n", "should be at least 0"),
        ("name,rad_hard,crew\nJet,1,maybe\n", '"maybe" should be true or false'),
        ("name,rad_hard\nJet,1\nJET,2\n", "cards.csv:2, with other figures"),
        ("name,rad_hard,mass,mass\nJet,1,1,2\n", 'the column "mass" is there twice'),
        ("name,rad_hard\nJet,\n", "jet.rad_hard: is required"),
        (",Light Side,\nName,Rad-Hard,Mass\nJet,1,1\n", "should each stand over Mass, Rad-Hard and Therms"),
        ("Name,Rad-Hard,e Generator\nJet,1,TRUE\n", 'needs the group "Support Requirements"'),
    ],
)
def test_faulty_sheets(tmp_path, text, said):
    assert said in refusal(with_cards({}, sheet(tmp_path, text), jet="Jet"))


def test_symbols_lost_to_an_old_encoding_are_refused(tmp_path):
    sheets = sheet(tmp_path, (SHEETS / "reactors.csv").read_text("utf-8"), "cp1252")
    assert "save the sheet as CSV UTF-8" in refusal(with_cards({}, sheets, pile="Ember Pile"))


def test_sheets_may_be_pasted_one_below_another_under_a_title(tmp_path):
    pages = [(SHEETS / f"{name}.csv").read_text("utf-8") for name in ("robonauts", "reactors", "radiators")]
    sheets = sheet(tmp_path, "Our cards\n" + "\n".join(pages))
    cards = {"auger": "Rock Auger", "pile": "Ember Pile", "fin": "Lace Fin"}
    assert "auger (supported by pile and fin)" in told(with_cards(FEINT, sheets, **cards), "MF-22")[0]


def test_a_row_of_totals_is_no_card(tmp_path):
    sheets = sheet(tmp_path, "name,mass,rad_hard\nBolt,1,2\nNut,2,3\nTotal,3,5\n")
    assert refusal(with_cards({}, sheets, sum="Total")).endswith('unknown card "Total"; choose from Bolt, Nut')

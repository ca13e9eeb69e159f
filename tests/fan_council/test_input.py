"""MegaMek logs, bad scenarios and the report."""

import pytest

import fracas
from fracas.rulesets.fan_council.scenario.megamek import read_log
from tests.fan_council.table import blue, fight, left, picked, red, scenario, story

EVEN = {"a": red(10), "d": blue(10)}
OLD_LOG = "Ash: 900 BV remaining (75.0% of 1200 initially) 0 BV fled\nBirch: 100 BV remaining (10% of 1000 initially) 400 BV fled"  # noqa: E501
NEW_LOG = "Ash:\n 5 / 9 BV remaining (55%), 0 BV fled.\n<b>Victory!</b><br>A &amp; B:<br>&nbsp;2 / 8 BV remaining (25%), 1 BV fled."  # noqa: E501


def logged(folder, log, players=None):
    (folder / "log").write_text(log)
    players = players or {"red": ["Ash"], "blue": ["Birch"]}
    return scenario("battle", EVEN, games=[{"log": str(folder / "log"), "players": players}])


def test_both_forms_of_log(tmp_path):
    """FC-8, FC-R32: 25% and 50% are lost, and salvage is 7 + 10 + 10."""
    assert read_log(NEW_LOG.encode("utf-16"), "log") == ({"A & B": (2, 8, 1)}, [])
    loaded = fracas.load(logged(tmp_path, OLD_LOG))
    assert "Victory!" in loaded.warnings[0].cause
    assert picked(fight(loaded, 7), "sides.red.fp", "sides.blue.fp", "sides.blue.salvage") == (7.75, 5.5, 2)


@pytest.mark.parametrize(
    ("log", "cause"),
    [
        (NEW_LOG, '"Ash" is not in the log, which has "A & B"'),
        ("<unit><entity/></unit>", "salvage.mul"),
        ("hello", "BV"),
        pytest.param(f"&#{'1' * 5000};", "BV", id="overlong entity"),
    ],
)
def test_a_useless_log_is_refused(tmp_path, log, cause):
    with pytest.raises(fracas.BadInput, match=cause):
        fracas.load(logged(tmp_path, log))


def test_a_game_may_name_lost_ships_and_its_winner():
    units = {"a": red(10, "aero"), "w": blue(4, "aero"), "s": blue(6, "warship", hull=4)}
    game = {"lost": {"red": 0, "blue": 50}, "ships_destroyed": ["s"], "winner": "blue"}
    facts = fight(scenario("naval-engagement", units, games=[game]), 7, 8)
    assert picked(facts, "units.s.ship", "units.s.fp", "units.w.fp", "winner") == ("salvageable", 2, 3.5, "blue")
    assert left(facts) == (10, 5.5)


def struck(**fields):
    units = {"a": red(10, tokens={"nuclear": 1}), "d": blue(10)}
    return scenario("token-strike", units, strikes=[{"by": "a", "token": "nuclear", "use": "damage-1d6", **fields}])


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (scenario("battle", {"a": red(-1)}), "units.a.fp.*quarters"),
        (scenario("battle", {"a": red(1, side="green")}), 'units.a.side: unknown side "green"'),
        (scenario("battle", dict.fromkeys(map(str, range(1000)), "x")), "units: has 1,000 entries; the limit is 200"),
        (scenario("batle"), 'did you mean "battle"'),
        (scenario("destroy-resources-raid", {"a": red(4)}, target="pf"), "pf needs at least 5 FP.*FC-25"),
        (scenario("destroy-resources-raid", {"a": red(9)}, target="sy"), "needs aerospace"),
        (scenario("destroy-resources-raid", {"a": red(9, "aero")}, target="mf"), "needs ground forces"),
        (scenario("destroy-resources-raid", {"a": red(9)}), "needs a target"),
        (scenario("invasion", {"a": red(9, "aero")}), "needs ground forces.*FC-4"),
        (scenario("battle", {"d": blue(9, order="patrol")}), "units.d.order.*FC-20"),
        (scenario("battle", {"a": red(9, "warship", order="ground-support")}), "FC-21"),
        (scenario("battle", {"d": blue(9, order="defensive-interdiction")}), "FC-33"),
        (scenario("naval-recon", {"a": red(9, "aero")}), "units.a.movement.*FC-23"),
        (scenario("battle", {"a": red(9, "militia")}), "militia unit cannot attack"),
        (scenario("battle", {"a": red(0, "stockpile")}), "stockpile unit cannot attack"),
        (scenario("guerilla-hunt", {"d": blue(10.25)}), "10 at most"),
        (scenario("boarding", {"a": red(9, "warship"), "s": blue(9, "warship")}), "needs marines"),
        (scenario("pirate-base", {"a": red(9)}, base={"kind": "station"}), "needs marines.*FC-76"),
        (struck(token="chemical", target="d"), "carries no chemical"),
        (struck(target="ghost"), '"ghost"'),
        (struck(), "needs an enemy unit"),
        (scenario("terrorism", operation={"team": "green"}), "operation.team.*green"),
        (scenario("battle", EVEN, games=[{"lost": {"red": 101, "blue": 0}}]), "lost.red.*0 to 100"),
        (scenario("battle", EVEN, red={"rolled": [13]}), "rolled.*2 to 12"),
        (scenario("battle", EVEN, zellbrigen=True), "zellbrigen.*trial"),
        (scenario("battle", EVEN, operations=[{"order": "terrorism"}]), "take effect in a fight"),
    ],
)
def test_refusals(data, message):
    with pytest.raises(fracas.BadInput, match=message):
        fracas.load(data)


def test_the_post_shows_the_working_and_keeps_names_as_text():
    """FC-18."""
    units = {"[url=x]Guards[/url]": red(7), "d": blue(27.25)}
    post = story(scenario("invasion", units, hex={"name": "[img]Penobscot"}), 11, 6, 4).report("bbcode")
    for expected in "Penobscot", "27.25 x 30% = 8.175, rounds to 8.25", "Winner: blue", "2.25 FP of salvage", "FC-R14":
        assert expected in post
    assert not any(tag in post for tag in ("[url=", "[/url]", "[img]"))

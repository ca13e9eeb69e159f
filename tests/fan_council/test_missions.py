"""Intelligence and Special Forces, worked from the rulebook."""

import pytest

import fracas
from fracas.scenarios.loading import battle_of
from tests.fan_council.table import blue, fight, picked, red, scenario, story, text

SAFE = 8


def mission(order, target="mf", exchanges=1, **operation):
    return scenario(order, operation=operation, exchanges=exchanges, **({"target": target} if target else {}))


def test_bonuses_and_penalties():
    """FC-53, FC-62, FC-63: 12 +3 -1 -4 -2 is 8."""
    data = mission("planetary-garrison-posting", bonus=3, counterintelligence=1, interdicted="both")
    assert picked(fight(data, 12), "row", "cost_rp") == (8, 4)
    assert fight(mission("headhunting", counterintelligence=3), 8)["success"]
    assert picked(fight(mission("counterintelligence", bonus=2)), "success", "cost_rp") == (True, 20)


def test_no_bonus_saves_a_low_roll():
    """FC-54, FC-R27."""
    spy = mission("vip-location", modifier=9)
    assert [fight(spy, roll)["outcome"] for roll in (2, 3, 4, 5)] == ["compromised", *["false-intel"] * 2, "success"]
    assert picked(fight(mission("terrorism", modifier=9), 4, 7), "outcome", "team") == ("failure", "identified")


def test_the_spy_cannot_tell_a_false_report_and_the_target_sees_nothing():
    data = mission("vip-location", target="the duke")
    assert story(data, 3, seat="red").report("text") == story(data, 8, seat="red").report("text")
    assert story(data, 3, seat="red").facts == story(data, 8, seat="red").facts
    assert "duke" not in story(data, 8, seat="blue").report("text")
    assert "red is caught" in text(story(data, 2, seat="blue"))


def test_escape_and_evasion_uses_only_skill():
    """FC-65."""
    facts = fight(mission("terrorism", team="veteran", bonus=3), 5, 6, [4])
    assert picked(facts, "team", "team_out_turns", "revealed") == ("moderate-damage", 4, True)


def test_guards():
    """FC-66, FC-R29: 20% of 1.75 rounds to 0.25, under a quarter of 1.75; 25% rounds to 0.5."""
    data = mission("assassination", protection=1, bonus=3)
    assert picked(fight(data, 4, 7, SAFE), "success", "row") == (False, 0)
    assert fight(data, 5, 7, 11)["sides.blue.vips_lost"] == 1
    outmatched = mission("assassination", team="regular", protection=0, enemy_team="legendary")
    assert fight(outmatched, 12, 7)["team"] == "destroyed"
    assert "protection" not in story(data, 5, 7, 11, seat="red").report("text")


def test_attacking_a_team():
    """FC-71."""
    data = mission("attack-enemy-sf-team", bonus=2)
    assert picked(fight(data, 7, 7, 2), "success", "enemy_team") == (True, "captured")
    assert picked(fight(data, 5, 7), "success", "team", "enemy_team") == (False, "safe", "safe")
    assert fight(data, 2, 7, 3)["team"] == "surrounded"


@pytest.mark.parametrize(
    ("data", "rolls", "expected"),
    [
        (mission("turn-agent"), [11, [4]], {"operations_turned": 4}),
        (mission("industrial-espionage", difficulty=12), [11], {"success": False}),
        (mission("disrupt-communications-strategic"), [9], {"team": "safe", "element_destroyed": False}),
        (mission("disrupt-communications-strategic"), [11], {"success": False, "element_destroyed": True}),
        (mission("disrupt-research"), [10], {"team": "identified"}),
        (mission("disrupt-research", bonus=2), [12, [1]], {"technology_stolen": True, "revealed": False}),
        (mission("destroy-supplies", exchanges=3), [12, 12, 7, 7], {"disabled_percent": 30, "team": "identified"}),
        (mission("sabotage", target=None), [7, [3]], {"offline_turns": 3}),
        (mission("incite-revolt"), [12, [1, 2, 3, 4]], {"rebel_fp": 10, "terrorized_turns": 3}),
        (mission("headhunting"), [12], {"sides.blue.vips_lost": 1}),
        (mission("kidnapping"), [10, [5]], {"vip_out_turns": 5, "success": False}),
        (mission("assassination", chemical=True), [10, 9], {"success": True, "horrors": 10}),
    ],
)
def test_yields(data, rolls, expected):
    facts = fight(data, *rolls)
    assert {name: facts[name] for name in expected} == expected


def in_a_fight(order):
    units = {"a": red(10), "d": blue(10, quality="veteran"), "e": blue(10)}
    return scenario("battle", units, exchanges=2, operations=[{"order": order}])


def test_missions_take_effect_in_a_fight():
    jammed = text(story(in_a_fight("disrupt-communications-tactical"), 11, 2, 2, 2, 2, 7))
    assert "blue (d 9, e 9) deals" in jammed
    assert "blue (d 9, e 10) deals" in jammed
    starved = text(story(in_a_fight("destroy-supplies"), 12, 2, 2, 12, 2, 2, 7))
    assert "blue (d 8.5, e 8.5) deals" in starved
    assert "blue (d 6.25, e 7) deals" in starved


def test_headhunting_lasts_only_the_operation():
    """FC-R35."""
    told = story(in_a_fight("headhunting"), 8, 2, 2, 2, 2, 7)
    assert "blue (d 7.25, e 8.5) deals" in text(told)
    assert picked(told.facts, "units.d.quality", "units.e.fp") == ("veteran", 10)


def test_the_bonus_table():
    """Sabotage on 8+ is 15 in 36, and 2 or 3 on the escape is 3 in 36 of the rest."""
    scenario = fracas.load(mission("sabotage"))

    def odds_of(changes, facts):
        odds = fracas.odds(fracas.load(scenario, set=changes), facts)
        return {name: {outcome.value: outcome.p for outcome in outcomes} for name, outcomes in odds.facts.items()}

    (sheet,) = battle_of(scenario).appendix(odds_of)
    assert sheet.rows[0] == ("+0", "5", "41.7%", "12.00", "4.9%")
    assert sheet.rows[3] == ("+3", "40", "83.3%", "48.00", "1.4%")

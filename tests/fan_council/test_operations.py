"""Invasions, raids and the other combat orders, worked from the rulebook."""

import pytest

import fracas
from fracas.scenarios.loading import battle_of
from tests.fan_council.table import Players, blue, fight, left, picked, red, scenario, story, text

EVEN = {"a": red(10), "d": blue(10)}
SALVAGE = SHARE = 7


def test_three_battles_decide_an_invasion():
    """FC-4, FC-R14: the loser of all three loses, however strong; otherwise the weaker."""
    units = {"a": red(10), "d": blue(20)}
    assert fight(scenario("invasion", units, battles=["red", "red"]), 9, 2, SALVAGE)["winner"] == "red"
    assert fight(scenario("invasion", units, battles=["red", "blue"]), 9, 2, SALVAGE)["winner"] == "blue"
    assert fight(scenario("invasion", EVEN, battles=["red", "blue"]), 4, 4, SALVAGE)["winner"] == "blue"


def test_an_invasion_spills_over_with_its_pool():
    """FC-7."""
    facts = fight(scenario("invasion", EVEN, rounds=1, pool=3), 7, 4)
    assert picked(facts, "outcome", "winner", "salvage_pool", "battles.1") == ("continues", "none", 9, "red")


def test_interdiction_fails_at_a_quarter():
    """FC-33, FC-35, FC-36, FC-R13: 8 FP hold after losing 1.5, and fail after 0.5 more."""
    units = {"a": red(10), "w": blue(8, "aero"), "d": blue(4)}
    told = story(scenario("battle", units), 9, 2, 6, 2, 7, 7, SALVAGE)
    assert "red rolls: 4+5 -2 transports = 7: 15%" in text(told)
    assert "blue rolls: 1+1 +2 interdicting = 4: 5%" in text(told)
    assert told.facts["rounds_fought"] == 3


def test_routed_interdictors_alone_leave():
    units = {"e": red(1, "aero"), "a": red(10), "w": blue(4, "aero"), "d": blue(4)}
    facts = fight(scenario("battle", units), 12, 2, 7, 7, SALVAGE)
    assert picked(facts, "winner", "units.w.fp", "units.w.present_fp") == ("red", 3.25, 0)


def test_pirate_transit_avoids_interdiction_but_a_blockade_hinders_it():
    """FC-28."""
    units = {"a": red(10), "w": blue(8, "aero")}
    assert fight(scenario("battle", units, pirate_transit=True), 9, 7, 7, SALVAGE)["rounds_fought"] == 1
    held = scenario("trial", units, pirate_transit=True, hex={"blockade": True}, rounds=1)
    assert "Break Interdiction" in text(story(held, 10, 7, 7))


def test_offensive_interdiction_harries_a_retreat():
    """FC-34: the routed defender needs two more rounds to take 1 of 4 FP."""
    units = {"a": red(10), "w": red(4, "aero", order="offensive-interdiction"), "d": blue(18)}
    facts = fight(scenario("invasion", units), 12, 2, 2, 6, 2, 9, SALVAGE)
    assert picked(facts, "winner", "rounds_fought", "sides.blue.retreated") == ("red", 3, True)
    trapped = fight(scenario("invasion", units, rounds=2), 12, 2, 2, 6, SALVAGE)
    assert picked(trapped, "winner", "sides.blue.retreated") == ("red", False)


def test_patrols():
    """FC-20."""
    units = {"a": red(10), "p": blue(4, movement="mobile", order="patrol")}
    assert fight(scenario("battle", units), 4)["winner"] == "red"
    assert fight(scenario("battle", units), 5, 2, 7, SALVAGE)["sides.red.damage"] == 1.5
    assert fight(scenario("invasion", units, rounds=1), 2, 7)["sides.red.damage"] == 1.5
    aloft = {"a": red(10), "p": blue(4, "aero", movement="mobile", order="patrol")}
    assert fight(scenario("recon-raid", aloft), 8, 2, 7, SALVAGE)["winner"] == "blue"


def test_ready_reserves_are_capped_and_split():
    """FC-37, FC-R18: 10 FP came and 3 are left, so 7 of the 20 are called."""
    units = {"a": red(10), "d": blue(4), "r": blue(20, reserve="ready")}
    facts = fight(scenario("invasion", units, rounds=2), 2, 2, 2, 2)
    assert picked(facts, "sides.blue.reinforced_fp", "units.r.present_fp", "units.r.fp") == (7, 7, 20)


def test_unplanned_reinforcements_roll_and_take_two_rounds():
    """FC-38."""
    units = {"a": red(10), "d": blue(5), "x": blue(3, reserve="unplanned"), "y": blue(6, reserve="unplanned")}
    assert fight(scenario("invasion", units, rounds=2), 2, 2, 7, 8, 2, 2)["sides.blue.reinforced_fp"] == 0
    assert fight(scenario("invasion", units), 2, 2, 7, 8, 2, 2, 2, 2, SALVAGE)["sides.blue.reinforced_fp"] == 6


def test_a_resource_raid():
    """FC-2, FC-16, FC-24, FC-39, FC-R15: 6 - 2 musters 80% of 5 FP; the raider keeps 4.25."""
    data = scenario("resource-raid", {"a": red(5), "d": blue(30)}, pirate_transit=True, hex={"output": 9})
    facts = fight(data, 9, 6, 9, 4, 12, 6)
    assert picked(facts, "winner", "rp", "sides.red.salvage", "sides.blue.salvage") == ("red", 4.25, 0.25, 0.25)


def test_an_intercepted_raider_may_turn_back():
    data = scenario("recon-raid", {"a": red(5), "w": blue(3, "aero")}, red={"on_intercept": "abort"})
    assert picked(fight(data, 8), "winner", "sides.red.fp") == ("blue", 5)


def test_recon_shows_the_defenders_only_if_it_succeeds():
    """FC-22."""
    data = scenario("recon-raid", {"a": red(5), "d": blue(30), "secret": blue(9)})
    assert "units.secret.fp" in story(data, 9, 7, 9, 2, SALVAGE, SHARE, seat="red").facts
    failed = story(data, 9, 7, 2, 9, SALVAGE, SHARE, seat="red")
    assert "units.d.fp" in failed.facts
    assert "secret" not in failed.report("text") + str(failed.facts)
    assert "sides.blue.fp" not in failed.facts


def test_naval_recon():
    """FC-23."""
    units = {"s": red(4, "aero", movement="mobile"), "wing": blue(5, "aero"), "troops": blue(9)}
    seen = story(scenario("naval-recon", units), 9, seat="red").facts
    assert ("units.wing.fp" in seen, "units.troops.fp" in seen) == (True, False)
    assert "wing" not in story(scenario("naval-recon", units, red={"on_intercept": "abort"}), 8, seat="red").report(
        "text"
    )
    assert picked(fight(scenario("naval-recon", units), 8, 9, 4, SALVAGE), "winner", "sides.red.damage") == ("blue", 1)


@pytest.mark.parametrize(("roll", "effect"), [(10, (10, False)), (11, (0, True))])
def test_destroying_resources(roll, effect):
    """FC-25: a shipyard is raided in space, with no interception."""
    data = scenario("destroy-resources-raid", {"a": red(5, "aero"), "w": blue(2, "aero"), "d": blue(9)}, target="sy")
    assert picked(fight(data, 2, 7, 9, 2, SALVAGE, SHARE, roll), "offline_turns", "element_destroyed") == effect


def test_special_forces_need_no_transit_and_may_fight_in_the_air():
    """FC-64, FC-R34."""
    team = {"team": red(1.75, "special-forces", quality="elite"), "w": blue(3, "aero")}
    assert fight(scenario("recon-raid", team), 7)["winner"] == "red"
    assert fight(scenario("naval-engagement", team))["winner"] == "blue"
    team["team"]["in_air"] = True
    assert fight(scenario("naval-engagement", team), 9, 2, SALVAGE)["sides.blue.damage"] == 1


def test_a_planned_naval_engagement():
    """FC-31: one unit, or all of them after a failed transit."""
    units = {"s": red(10, "aero", movement="mobile"), "screen": blue(8, "aero"), "prey": blue(4, "aero")}
    data = scenario("planned-naval-engagement", units, target="prey")
    assert picked(fight(data, 9, 7, 7, SALVAGE, SHARE), "units.prey.fp", "units.screen.fp") == (0, 8)
    assert picked(fight(data, 8, 9, 7, SALVAGE), "units.prey.fp", "sides.red.salvage") == (4, 1.75)


def test_laying_a_blockade():
    """FC-R36: 7 + 15 is 22% of 6 FP."""
    facts = fight(scenario("blockade", {"a": red(10, "aero"), "w": blue(5, "aero")}), 8, 4, SALVAGE)
    assert picked(facts, "outcome", "sides.blue.salvage") == ("success", 1.25)


def test_blockade_running():
    """FC-29, FC-R22: 20% of 10 and 35% of 20, less repairs."""
    data = scenario("blockade-running", {"a": red(10), "w": blue(20, "aero")})
    assert left(fight(data, 7, [4], 7)) == (3.75, 18.25)
    assert [fight(data, roll)["outcome"] for roll in (10, 11)] == ["turned-back", "success"]


def test_commerce_disruption():
    """FC-30."""
    data = scenario("commerce-disruption", {"a": red(8, "aero")}, hex={"output": 1.5})
    assert picked(fight(data, 11, 7), "rp", "rp_later", "revealed") == (1.5, 3, False)
    assert picked(fight(data, 10, 12), "rp", "outcome", "revealed") == (1, "success", True)
    assert picked(fight(data, 2), "outcome", "sides.red.fp", "salvage_pool") == ("caught", 4, 0)
    data["units"]["w"] = blue(4, "aero")
    assert picked(fight(data, 2, 7, 2, 7, 2, SALVAGE), "outcome", "winner", "rounds_fought") == ("caught", "blue", 2)


def test_guerillas_and_castles():
    """FC-32, FC-R21."""
    hunt = scenario("guerilla-hunt", EVEN, blue={"going_to_ground": True})
    assert left(fight(hunt, [5], 9, 2)) == (10, 5.5)
    castle = scenario("castle-assault", {"a": red(20), "d": blue(40)}, exchanges=2)
    facts = fight(castle, 9, 2, 8, 10, 9)
    assert (facts["winner"], *left(facts)) == ("red", 14, 32)


def test_storming_a_pirate_station():
    """FC-76: the ship's marines go in, against 1.5 FP."""
    data = scenario("pirate-base", {"s": red(6, "warship", marines=3)}, base={"kind": "station"})
    facts = fight(data, 7, 7, 9, 7, 8, 2, SALVAGE, SHARE)
    assert picked(facts, "winner", "base.ground_fp", "units.pirate garrison.fp", "units.s.fp") == ("red", 1.5, 0, 6)


def test_pirate_warships_after_3055():
    data = scenario("pirate-base", base={"kind": "station", "heavy": True}, options={"after_3055": True})
    assert picked(fight(data, [6], 7), "base.aero_fp", "units.pirate warship 2.ship") == (16, "afloat")


def test_survivors_resume_an_invasion():
    """The interdiction is broken in round 1 and a battle fought in round 2, so two battles remain."""
    units = {"e": red(8, "aero"), "a": red(10), "s": blue(2, "warship", hull=1), "d": blue(20)}
    battle = battle_of(fracas.load(scenario("invasion", units, rounds=2)))
    battle.fight(end := Players(battle, [2, 2, 5, 2, 9], []))
    data = battle.survivors(end)
    assert picked(data, "battles", "landed", "pool") == (["blue"], True, 13.75)
    assert picked(data["units"]["s"], "type", "fp", "hull") == ("warship", 1.25, 0.25)
    assert fight(data, 2, 4, 2, 4, SALVAGE)["winner"] == "blue"

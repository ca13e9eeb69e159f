"""Blockades and foreign space hold for every way in which a force travels (FC-28, FC-110, FC-R119, FC-R121)."""

import pytest

from tests.campaign.staging import War, row, two, unit

INVADE = [row("Invasion", "Host", "0503")]
SIEGE = {"Host": unit("red", "0403", 20), "Watch": unit("blue", "0503", 8), "Relief": unit("blue", "0703", 10)}
RELIEVE = row("Defensive Ready Reserve", "Relief", "0503")
#: Two rounds of 10% each way, and then the defender routs the attacker.
HOLDS_OUT = two(2, 2, 2, 12)


def blockaded(where, by="red", units=(), **more):
    return War(units={"Picket": unit(by, where, 10, "warship"), **dict(units)}, hexes={where: {"blockade": by}}, **more)


def rules_told(war, seat):
    return [line.rule for line in war.record.lines if line.reaches(seat)]


def test_leaving_a_foreign_hex_is_hostile_movement():
    war = War(units={"Host": unit("red", "0503", 10), "Wing": unit("blue", "0503", 20, "aero")})
    assert war.refusals("red", row("Invasion", "Host", "0603")) == [(1, "FC-110")]
    assert war.refusals("red", row("Battle", "Host", "0603")) == []
    assert war.refusals("red", row("Battle", "Host", "0703", "0603 0703")) == [(1, "FC-110")]
    war.play({"fight": two(2, 10)}, red=[row("Move", "Host", path="0403")])
    assert (war.where("Host"), "FC-110" in rules_told(war, "blue")) == (["0503"], True)


@pytest.mark.parametrize("where", ["0503", "0603", "0703"])
@pytest.mark.parametrize("order", ["Defensive Ready Reserve", "Unplanned Reinforcement"])
def test_a_reserve_goes_neither_into_nor_through_nor_out_of_a_blockade(order, where):
    war = blockaded(where, units=SIEGE)
    war.play({"invasion": HOLDS_OUT}, red=INVADE, blue=[row(order, "Relief", "0503", "0603 0503")])
    assert (war.where("Relief"), war["units.Relief.fp"]) == (["0703"], 10)


@pytest.mark.parametrize(("total", "end"), [(10, "0703"), (11, "0503")])
def test_a_reserve_may_slip_a_blockade_by_a_pirate_point(total, end):
    war = blockaded("0503", units=SIEGE)
    war.play({"transit": two(total), "invasion": HOLDS_OUT}, red=INVADE, blue=[RELIEVE | {"options": "pirate transit"}])
    assert war.where("Relief") == [end]


def test_a_blockade_laid_this_turn_keeps_out_the_reserve():
    war = War(units=SIEGE | {"Ship": unit("red", "0403", 10, "warship")})
    war.play({"invasion": HOLDS_OUT}, red=[*INVADE, row("Blockade", "Ship", "0503")], blue=[RELIEVE])
    assert war.where("Relief") == ["0703"]


@pytest.mark.parametrize(("answer", "end"), [("allow", "0503"), ("intercept", "0703")])
def test_a_reserve_declares_itself_in_foreign_space(answer, end):
    war = War(
        units=SIEGE | {"Wardens": unit("star", "0603", 1, "aero")},
        hexes={"0603": {"owner": "star"}},
        factions={"star": {"passage": {"all": answer}}},
    )
    war.play({"invasion": HOLDS_OUT}, red=INVADE, blue=[RELIEVE | {"path": "0603 0503"}])
    assert (war.where("Relief"), "FC-110" in rules_told(war, "star")) == ([end], True)


def test_an_invasions_reserve_makes_no_hostile_movement():
    units = {"Host": unit("red", "0403", 8), "Watch": unit("blue", "0503", 20), "Rear": unit("red", "0604", 8)}
    war = War(units=units, hexes={"0504": {"owner": "star"}})
    war.play({"invasion": HOLDS_OUT}, red=[*INVADE, row("Offensive Ready Reserve", "Rear", "0503", "0504 0503")])
    assert (war.where("Rear"), "FC-110" in rules_told(war, "red")) == (["0604"], True)


@pytest.mark.parametrize("red", [[], [row("Battle", "Host", "0503")]])
def test_a_reserve_that_is_not_called_is_told_why(red):
    war = War(units=SIEGE).play(red=red, blue=[RELIEVE])
    assert [line.rule for line in war.record.lines if line.seats == ["blue"] and "Relief" in line.text] == ["FC-107"]


def test_a_patrol_crosses_no_blockade_and_no_hostile_space():
    units = {"Host": SIEGE["Host"], "Guard": unit("blue", "0603", 50, "warship")}
    war = blockaded("0503", units=units).play(red=INVADE, blue=[row("Patrol", "Guard", "0503")])
    assert (war["hexes.0503.owner"], war["units.Host.fp"]) == ("red", 20)
    assert war.refusals("blue", row("Patrol", "Guard", "0503")) == [(1, "FC-110")]


@pytest.mark.parametrize(("total", "end", "stance"), [(10, "0503", "orbit"), (11, "0603", "open")])
def test_a_retreat_must_run_the_blockade(total, end, stance):
    war = blockaded("0503", units=SIEGE | {"Watch": unit("blue", "0503", 30)})
    war.play({"invasion": two(12, 2), "run": two(total)}, red=INVADE)
    assert (war["hexes.0503.owner"], war.where("Watch"), war["units.Watch.stance"]) == ("red", [end], stance)


def test_a_retreat_is_to_a_hex_that_is_still_friendly_when_the_fighting_ends():
    units = SIEGE | {"Watch": unit("blue", "0503", 30), "Flank": unit("red", "0604", 5)}
    war = War(units=units).play({"0503/invasion": two(12, 2)}, red=[*INVADE, row("Invasion", "Flank", "0603")])
    assert (war["hexes.0603.owner"], war.where("Watch")) == ("red", ["0703"])


def test_offensive_interdiction_keeps_the_beaten_from_leaving():
    units = SIEGE | {"Watch": unit("blue", "0503", 60), "Ship": unit("red", "0403", 10, "warship")}
    war = War(units=units)
    war.play({"invasion": two(12, 2, 10, 2)}, red=[*INVADE, row("Offensive Interdiction", "Ship", "0503")])
    assert (war["hexes.0503.owner"], war.where("Watch"), war["units.Watch.stance"]) == ("red", ["0503"], "orbit")


@pytest.mark.parametrize("order", ["Commerce Disruption", "Scuttle Wreck"])
def test_an_errand_by_pirate_point_rolls_its_transit(order):
    war = blockaded("0503", "blue", {"Ship": unit("red", "0403", 1, "warship")})
    errand = row(order, "Ship", "Hulk" * (order == "Scuttle Wreck"), "0503", options="pirate transit")
    war.play({"transit": two(10), "fight": two(2, 12)}, red=[errand])
    assert war.where("Ship") == ["0403"]


def test_fighting_a_blockade_is_no_way_past_it():
    war = blockaded("0503", units={"Wing": unit("blue", "0603", 4, "aero"), "Relief": unit("blue", "0603", 10)})
    assert war.refusals("blue", row("Naval Engagement", "Relief", "0503"))[0] == (1, "FC-R12")
    war.play({"naval": two(2, 2)}, blue=[row("Naval Engagement", "Wing", "0503")])
    assert (war["hexes.0503.blockade"], war.where("Wing")) == ("red", ["0603"])


def test_ships_that_will_not_fight_keep_no_blockade():
    assert blockaded("0503").play(red=[row("Hold", "Picket")])["hexes.0503.blockade"] == "none"


@pytest.mark.parametrize("order", [row("Scuttle Wreck", "Ship", "Hulk", "0503"), row("Ground Support", "Ship", "0503")])
def test_an_errand_is_no_way_to_slip_into_a_foreign_hex(order):
    assert War(units={"Ship": unit("red", "0403", 1, "aero")}).play(red=[order]).where("Ship") == ["0403"]


def test_a_hex_is_not_robbed_by_fighting_somebody_else():
    war = War(units={"Raiders": unit("red", "0403", 3)})
    assert war.refusals("red", row("Resource Raid", "Raiders", "0503", against="star")) == [(1, "FC-114")]


def test_pirates_must_slip_a_blockade():
    others = dict.fromkeys(("0303", "0403", "0603", "0703", "0803"))
    war = War(
        units={"Picket": unit("red", "0503", 50, "warship")},
        hexes={"0503": {"blockade": "red"}, **others},
        pirates={"raid_on": 2},
    )
    war.play({"pirates/blue": two(2, 2), "transit": two(10), "fight": two(2, 10)})
    assert ("FC-36" in rules_told(war, "red"), "FC-125" in rules_told(war, "blue")) == (True, False)


def test_a_fleet_may_intercept_a_ship_that_comes_only_to_bombard():
    units = {
        "Ship": unit("red", "0403", 8, "warship"),
        "Wing": unit("blue", "0503", 40, "aero"),
        "Watch": SIEGE["Watch"],
    }
    strike = row("Token Strike", "Ship", "Watch", "0503", item="orbital", options="use=damage-2d6")
    assert War(units=units).play({"fight": two(2, 7)}, red=[strike])["units.Watch.fp"] == 8


def test_an_ally_may_hold_a_ready_reserve_for_a_friends_hex():
    war = War(units=SIEGE | {"Wardens": unit("star", "0504", 9)}, factions={"star": {"allies": ["blue"], "mp": 9}})
    war.play({"invasion": HOLDS_OUT}, red=INVADE, star=[RELIEVE | {"unit": "Wardens"}])
    assert war.where("Wardens") == ["0503"]

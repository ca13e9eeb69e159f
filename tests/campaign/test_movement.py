"""Moving, reserves and hunting."""

import pytest

from tests.campaign.staging import BLUE_INCOME, War, row, team, two, unit

GUARDS = {"Guards": unit("red", "0403", 10)}
ALLIES = {"red": {"allies": ["blue"]}}
SOUTH = ["0404", "0405", "0406", "0407", "0408", "0409", "0410"]


@pytest.mark.parametrize(
    ("kind", "hexes", "mp"),
    [
        ({}, 6, 60),
        ({"movement": "mobile"}, 3, 0),
        ({"movement": "mobile"}, 5, 20),
        ({"type": "warship"}, 3, 0),
        ({"movement": "lfb-mobile"}, 7, 10),
        ({"type": "stockpile", "fp": 0, "tokens": {"nuclear": 1, "chemical": 2}}, 2, 30),
    ],
)
def test_the_price_of_a_move(kind, hexes, mp):
    """FC-R103, and FC-115 for the stockpile."""
    war = War(units={"Guards": GUARDS["Guards"] | kind}).play(red=[row("Move", "Guards", path=SOUTH[:hexes])])
    assert (war.where("Guards"), war.spent_mp("red"), war["factions.red.mp"]) == ([SOUTH[hexes - 1]], mp, 200)


def test_moves_that_cannot_be_made():
    """FC-R103, FC-R101, FC-111."""
    war = War(units=GUARDS | {"Fort": unit("red", "0403", 1, movement="static"), "Host": unit("red", "0403", 101)})
    assert war.refusals("red", row("Move", "Guards", path=SOUTH)) == [(1, "FC-R103")]
    assert war.refusals("red", row("Move", "Fort", path="0404")) == [(1, "FC-R103")]
    assert war.refusals("red", row("Move", "Host", path=SOUTH[:2])) == [(1, "FC-R103")]
    assert war.refusals("red", row("Move", "Guards", path="0405")) == [(1, "FC-R101")]
    assert war.refusals("red", row("Move", "Guards", path="0404", fp=5)) == [(1, "FC-R112")]
    assert war.refusals("red", row("Move", "Guards", "0703")) == [(1, "FC-111")]


def test_hostile_movement_discloses_only_the_plan_and_the_total():
    """FC-110."""
    war = War(units=GUARDS).play(red=[row("Move", "Guards", path="0503 0504")])
    assert war.where("Guards") == ["0504"]
    assert "10 FP, flight plan 0403 0503 0504, not moving to fight" in war.heard("blue")
    assert "Guards" not in war.heard("blue")
    assert "0504" not in war.heard("star")


def test_hostile_movement_limits_the_order_that_follows():
    """FC-110."""
    war = War(units=GUARDS)
    assert war.refusals("red", row("Invasion", "Guards", "0603", "0503 0603")) == [(1, "FC-110")]
    assert war.refusals("red", row("Battle", "Guards", "0603", "0503 0603")) == []
    assert war.refusals("red", row("Resource Raid", "Guards", "0703", "0503 0603 0703")) == [(1, "FC-110")]


@pytest.mark.parametrize(("answer", "end"), [("allow", "0504"), ("intercept", "0403")])
def test_the_owner_allows_or_intercepts(answer, end):
    """FC-110, FC-R117: the interdictors roll 10, +2, and rout the transports."""
    war = War(units=GUARDS | {"Wing": unit("blue", "0503", 4, "aero")})
    dice = {"fight": two(7, 10)} if answer == "intercept" else {}
    war.play(dice, red=[row("Move", "Guards", path="0503 0504")], blue=[row("Passage", target="red", item=answer)])
    assert war.where("Guards") == [end]


def test_with_no_standing_answer_the_owner_is_asked():
    war = War(units=GUARDS | {"Wing": unit("blue", "0503", 4, "aero")})
    (asked,) = war.play(answers={}, red=[row("Move", "Guards", path="0503 0504")]).turn.waiting
    assert (asked.seat, asked.decision.rule) == ("blue", "FC-110")


def test_allied_movement_discloses_everything_and_allows_any_order():
    """FC-111."""
    hexes = {"0504": {"owner": "star", "world": "member"}}
    invade = [row("Invasion", "Guards", "0504", "0503 0504")]
    war = War(units=GUARDS, factions=ALLIES, hexes=hexes).play(red=invade)
    assert "Guards (regular ground, 10 FP); flight plan 0403 0503 0504, moving to fight" in war.heard("blue")
    assert war["hexes.0504.owner"] == "red"
    denied = War(units=GUARDS, factions=ALLIES, hexes=hexes).play(
        red=invade, blue=[row("Passage", target="red", item="deny")]
    )
    assert (denied["hexes.0504.owner"], denied.where("Guards")) == ("star", ["0403"])
    assert "has become hostile" in denied.heard("red")


def test_an_undeclared_move_fails():
    """FC-111: red's map does not show that 0405 is held."""
    war = War(units=GUARDS, hexes={"0405": {"owner": "blue", "world": "member", "hidden": True}})
    assert war.play(red=[row("Move", "Guards", path=SOUTH[:3])]).where("Guards") == ["0404"]


@pytest.mark.parametrize(
    ("watch", "total", "found"),
    [
        ({}, 10, False),
        ({}, 11, True),
        ({"mobile": 1}, 8, False),
        ({"mobile": 1}, 9, True),
        ({"mobile": 1, "blockade": 1}, 7, True),
    ],
)
def test_clandestine_movers_are_found_on_eleven(watch, total, found):
    """FC-112."""
    units = {"Guards": unit("red", "0403", 10, clandestine=True), "Ship": unit("red", "0503", 1, "warship")}
    units |= {"Riders": unit("blue", "0503", 1, movement="mobile")} if watch else {}
    war = War(units=units, hexes={"0503": {"blockade": "red"}} if "blockade" in watch else {})
    war.play({"move": two(total)}, red=[row("Clandestine Movement", "Guards", path="0503 0504")])
    assert ("Hostile movement" in war.heard("blue"), war.where("Guards")) == (found, ["0504"])


def test_clandestine_movement_needs_the_ability_and_improved_is_never_found():
    """FC-112, FC-120."""
    war = War(units=GUARDS | {"Imps": team("red", "0403")})
    assert war.refusals("red", row("Move", "Guards", path="0503", movement="clandestine")) == [(1, "FC-112")]
    assert war.refusals("red", row("Move", "Imps", path=SOUTH)) == [(1, "FC-120")]
    war.play(red=[row("Move", "Imps", path="0503 0603 0703")])
    assert ("FC-112" in {line.rule for line in war.record.lines}, war.where("Imps")) == (False, ["0703"])


SIEGE = {"Host": unit("red", "0403", 20), "Watch": unit("blue", "0503", 8), "Relief": unit("blue", "0703", 10)}
INVADE = [row("Invasion", "Host", "0503")]


def test_a_ready_reserve_is_paid_for_and_is_not_at_home():
    """FC-107."""
    war = War(units={"Host": unit("red", "0403", 20), "Relief": unit("blue", "0503", 10)})
    war.play(red=INVADE, blue=[row("Defensive Ready Reserve", "Relief", "0703")])
    assert (war.spent_mp("blue"), war["hexes.0503.owner"], war["units.Host.fp"]) == (20, "red", 20)


def test_a_ready_reserve_arrives_a_round_after_it_is_called():
    """FC-107: three rounds of 10% against 50%, 50% and a rout."""
    war = War(units=SIEGE).play(
        {"invasion": two(2, 2, 2, 12)}, red=INVADE, blue=[row("Defensive Ready Reserve", "Relief", "0503")]
    )
    assert (war.where("Relief", "Host"), war["hexes.0503.owner"]) == (["0503", "0403"], "blue")


def test_unplanned_reinforcement_costs_double_and_its_hex_next_income():
    """FC-108, FC-107: it musters on an 8, but the watch falls in round 2, so it stops next door."""
    war = War(units=SIEGE)
    war.play({"invasion": two(4, 2, 8, 7, 2)}, red=INVADE, blue=[row("Unplanned Reinforcement", "Relief", "0503")])
    assert (war.spent_mp("blue"), war.where("Relief"), war.earned("blue")) == (40, ["0603"], BLUE_INCOME - 4)
    assert [war.play().earned("blue"), war.play().earned("blue")] == [1, 11]


def test_unplanned_reinforcement_is_one_a_turn_from_one_hex_and_allies_may_send_it():
    """FC-108."""
    war = War(units=SIEGE | {"Wardens": unit("star", "0504", 9)}, factions={"star": {"allies": ["blue"], "mp": 18}})
    rows = row("Unplanned Reinforcement", "Relief", "0603"), row("Unplanned Reinforcement", "Watch", "0603")
    assert war.refusals("blue", *rows) == [(2, "FC-108")]
    war.play(
        {"invasion": two(2, 2, 8, 2, 2, 2, 12)}, red=INVADE, star=[row("Unplanned Reinforcement", "Wardens", "0503")]
    )
    assert war.where("Wardens") == ["0503"]


HUNT = {"Hounds": unit("red", "0403", 10), "Fox": unit("blue", "0703", 2)}


def test_hunters_cross_any_hostile_space_and_force_a_fight():
    """FC-109, FC-110: a 10 gives where the quarry ends its move."""
    war = War(units=HUNT)
    war.play(
        {"formation": two(10), "battle": two(7, 2)},
        red=[row("Hunting", "Hounds", "fox")],
        blue=[row("Hold", "Fox", "0803")],
    )
    assert (war["units.Fox.fp"], war.spent_mp("red"), war.earned("red")) == (0, 60, 11.5)


def test_hunters_with_no_report_stay_and_with_a_stale_one_miss():
    """FC-109."""
    war = War(units=HUNT).play({"formation": two(7)}, red=[row("Hunting", "Hounds", "Fox")])
    assert (war.where("Hounds"), war.spent_mp("red")) == (["0403"], 60)
    war.play({"formation": two(8)}, red=[row("Hunting", "Hounds", "Fox")], blue=[row("Move", "Fox", path="0803")])
    assert (war.where("Hounds"), war["units.Fox.fp"]) == (["0703"], 2)


def test_a_false_report_leads_hunters_where_it_says():
    """FC-109."""
    war = War(units=HUNT | {"Fox": unit("blue", "0909", 2)}).play(
        {"formation": two(3)}, red=[row("Hunting", "Hounds", "Fox")]
    )
    assert war.where("Hounds") == [war.facts("red")["units.Fox.hex"]] != ["0909"]


def test_the_game_master_may_place_an_ambush():
    """FC-R108, FC-109."""
    sheets = {"red": [row("Hunting", "Hounds", "Fox")], "blue": [row("Move", "Fox", path="0603 0604 0605")]}
    war = War(units=HUNT)
    (asked,) = war.play({"formation": two(12)}, {}, **sheets).turn.waiting
    answers = {(asked.scope, ""): "0604", ("0604/battle/red/Fox/method", ""): "auto"}
    assert "it is ambushed at 0604" in war.play({"formation": two(12)}, answers, **sheets).heard("blue")

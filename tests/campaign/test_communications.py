"""The map, income and the HPG network."""

import pytest

from fracas.fan_council_campaign.world.hexes import HexGrid, hex_code
from fracas.fan_council_campaign.world.routes import Network, handicap, hpg_range
from tests.campaign.staging import BLUE_INCOME, RED_INCOME, War, row, team, two

DEAL = [{"between": ["red", "blue"], "rp": 10}]


def nation(name, ic):
    return {"factions": {name: {}}, "hexes": {ic: {"owner": name, "world": "control", "elements": ["ic"]}}}


def test_even_columns_sit_lower_unless_the_option_says_odd():
    """FC-R101."""
    assert set(HexGrid().ring("0203")) == {"0202", "0204", "0103", "0104", "0303", "0304"}
    assert set(HexGrid().ring("0303")) == {"0302", "0304", "0202", "0203", "0402", "0403"}
    assert set(War(options={"low_columns": "odd"}).world.grid.ring("0203")) == {
        "0202",
        "0204",
        "0102",
        "0103",
        "0302",
        "0303",
    }
    assert [hex_code(text) for text in ("102", 102, "0102", "102.0", "100007")] == ["0102"] * 4 + ["100007"]


@pytest.mark.parametrize("grid", [HexGrid(), HexGrid(odd_columns_low=True)])
def test_distance_agrees_with_counting_steps(grid):
    reached, edge = {"0909"}, {"0909"}
    for steps in range(1, 7):
        edge = {name for last in edge for name in grid.ring(last)} - reached
        reached |= edge
        assert edge == set(grid.ring("0909", steps))
        assert {(grid.distance("0909", name), len(grid.route("0909", name))) for name in edge} == {(steps, steps)}


def test_a_map_may_count_from_zero():
    assert (HexGrid().route("0001", "0003"), HexGrid().route("0101", "0301")) == (("0002", "0003"), ("0201", "0301"))


def test_the_provider_earns_by_the_class_of_each_hpg():
    """FC-101, FC-R105: two national capitals with ICs, a control world and a regional capital."""
    war = War(hexes={"0909": {"owner": "red", "world": "regional-capital"}}).play()
    assert war.earned("star") == pytest.approx(2 * (0.5 + 2) + 0.1 + 0.25)
    assert [hpg_range(war.world.hexes[name]) for name in ("0403", "0503", "0303")] == [0, 2, 4]


def test_income_is_ownership_and_trade_and_terror_takes_its_hex_out():
    """FC-R102."""
    assert War(trade=DEAL).play().earned("blue") == BLUE_INCOME + 10
    terrorized = {"0503": {"terror": 1, "rp": 0.25}}
    war = War(hexes=terrorized).play()
    assert (war.earned("blue"), war.play().earned("blue")) == (11, 11.25)
    assert War(hexes=terrorized, options={"terror_yield": 0.5}).play().earned("blue") == 11.13


def test_a_world_with_no_hpg_suffers_all_four_penalties():
    """FC-102."""
    war = War(hexes={"0403": {"elements": ["pf"]}}, trade=[DEAL[0] | {"hexes": ["0403"]}])
    assert war.refusals("red", row("Build", target="0403", fp=2.25)) == [(1, "FC-102")]
    assert war.refusals("red", row("Build", target="0403", fp=2), row("Build", target="0303", fp=22)) == []
    shared = row("Research", target="0303", item="Lasers"), row("Research", target="0403", item="lasers")
    assert war.refusals("red", *shared) == [(2, "FC-102")]
    assert war.refusals("red", row("Build", target="0403", item="mf")) == [(1, "FC-102")]
    assert war.play().earned("red") == RED_INCOME


def test_a_message_passes_through_one_other_network_and_no_more():
    """FC-103: the rulebook's LC, DC and FRR stand in a row, with a fourth nation beyond."""
    war = War(
        factions={"green": {}, "grey": {}}, hexes=nation("green", "1103")["hexes"] | nation("grey", "1503")["hexes"]
    )
    assert [war[f"links.{pair}"] for pair in ("blue.red", "green.red", "grey.red", "red.star")] == [
        True,
        True,
        False,
        False,
    ]


def test_terra_is_one_network():
    """FC-R105: green reaches Terra and so red, but not blue, which would be a second relay."""
    war = War(terra="0307", **nation("green", "0311"))
    assert (war["links.green.red"], war["links.blue.green"]) == (True, False)
    assert not War(terra="0307", **nation("green", "0312"))["links.green.red"]


def test_a_cut_link_suspends_trade_and_hampers_spies():
    """FC-103, FC-R111."""
    war = War(trade=DEAL, hexes={"0703": {"offline": [{"element": "ic", "turns": 1}]}})
    assert handicap(war.world, Network(war.world), "red", "blue") == "target"
    assert war.play().earned("red") == RED_INCOME
    assert war.play().earned("red") == RED_INCOME + 10


def test_only_a_provider_builds_hpgs_at_their_prices():
    """FC-104."""
    war = War(hexes={"0503": {"hpg_destroyed": True}, "0703": {"hpg_destroyed": True}})
    assert war.refusals("blue", row("Build", target="0503", item="hpg")) == [(1, "FC-104")]
    assert war.refusals("star", row("Build", target="0603", item="hpg")) == [(1, "FC-101")]
    war.play(star=[row("Build", target="0503 hpg"), row("Build", target="0703 hpg")])
    assert war.earned("star") == pytest.approx(5.1 - 2.5 - 5)


def test_an_ic_takes_two_turns_and_the_fee_that_was_agreed():
    """FC-104."""
    build = [row("Build", target="0503", item="ic", rp=10)]
    assert War().play(star=build, blue=[row("Request HPG", target="0503", item="ic", rp=9)]).world.works == []
    war = War().play(star=build, blue=[row("Request HPG", target="0503", item="ic", rp=12)])
    assert (war.earned("blue"), war.earned("star")) == (BLUE_INCOME - 10, pytest.approx(5.1 - 24 + 10))
    assert "ic" not in war.world.hexes["0503"].elements
    assert "ic" in war.play().world.hexes["0503"].elements


def test_a_provider_repairs():
    war = War(hexes={"0503": {"offline": [{"element": "hpg", "turns": 5}]}}).play(star=[row("Repair", target="0503")])
    assert war["hexes.0503.working.hpg"] == 1


def test_interdiction_follows_its_schedule_until_it_is_lifted():
    """FC-105, FC-R104."""
    war = War(trade=DEAL).play(star=[row("Interdict", target="blue")])
    assert (war.earned("red"), war.earned("star"), war["links.blue.red"]) == (RED_INCOME + 10, 2.5, False)
    assert war.refusals("blue", row("Build", target="0703", item="mf")) == [(1, "FC-105")]
    earned = [war.earned("blue"), *(war.play().earned("blue") for _ in range(8))]
    losses = zip((80, 70, 60, 50, 40, 40, 40, 40, 40), (100, 85, 70, 55, 40, 25, 10, 0, 0), strict=True)
    assert earned == pytest.approx(
        [BLUE_INCOME * (100 - owned) / 100 + (100 - traded) / 10 for owned, traded in losses]
    )
    assert war.play(star=[row("Lift Interdiction", target="blue")]).earned("blue") == BLUE_INCOME + 10
    assert war.refusals("red", row("Interdict", target="blue")) == [(1, "FC-105")]


def test_interdiction_hampers_spies_unless_waived():
    """FC-105."""
    spy = {
        "red": [row("Planetary Garrison Posting", target="0503")],
        "blue": [row("Operational Orders", target="0303")],
    }
    war = War().play(star=[row("Interdict", target="blue")], **spy)
    assert "-2 target interdicted" in war.heard()
    assert "-4 interdicted" in war.heard()
    assert "-2 target" not in war.play(star=[row("Waive Penalty", target="blue", item="red")], **spy).heard()


def test_an_overload_strikes_each_hpg_within_two_hexes():
    """FC-106, FC-R106: the six neighbours, in order, roll 4, 8, 9, 10, 11 and 12."""
    neighbours = sorted(HexGrid().ring("0909"))
    hexes = {name: {"owner": "blue", "world": "control"} for name in ("0909", "0912", *neighbours)}
    hexes[neighbours[5]]["elements"] = ["ic"]
    war = War(hexes=hexes, units={"Imps": team("red", "0909")})
    dice = {"aftermath": [*two(4, 8, 9), 4, *two(10), 3, *two(11), 6, *two(12)], "strategic": two(12)}
    war.play(dice, red=[row("Disrupt Communications(Strategic)", "Imps")])
    hit = [war.world.hexes[name] for name in neighbours]
    assert [hpg_range(place) for place in hit] == [2, 2, 1, 0, 0, 4]
    assert (hit[2].hpg_damaged, hit[3].offline[0].turns, hit[4].offline[0].turns) == (3, 2, 5)
    assert {name for name, place in war.world.hexes.items() if place.hpg_destroyed} == {"0909", neighbours[5]}


def test_a_deal_counts_once_both_have_ordered_it():
    """FC-127, FC-R116."""
    war = War().play(red=[row("Trade", target="blue", rp=3), row("Ally", target="blue")])
    assert (war.earned("red"), war.world.factions["red"].allies) == (RED_INCOME, [])
    war.play(blue=[row("Trade", target="red", rp=3), row("Ally", target="red"), row("Pay", target="red", rp=5)])
    assert (war.earned("red"), war.earned("blue")) == (RED_INCOME + 8, BLUE_INCOME - 2)
    assert war.world.factions["red"].allies == ["blue"]
    war.play(red=[row("Cancel Trade", target="blue"), row("Break Alliance", target="blue")])
    assert (war.earned("blue"), war.world.factions["blue"].allies) == (BLUE_INCOME, [])
    assert War(trade=[DEAL[0] | {"archived": False}]).play().earned("red") == RED_INCOME


def test_a_private_message_reaches_the_game_master_and_nobody_else():
    """FC-127."""
    war = War().resolve(
        {"red": [row("Message", target="blue", notes="At dawn"), row("Message", target="star", notes="Hello")]}
    )
    assert ["At dawn" in war.heard(seat) for seat in (None, "blue", "star", "public")] == [True, True, False, False]
    assert "Hello" not in war.heard("star")

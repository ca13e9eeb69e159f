"""Building, research and dealings, where a blockade or a lost HPG stands in their way (FC-R130)."""

import pytest

from fracas.fan_council_campaign.views.situation import affairs
from tests.campaign.staging import BLUE_INCOME, RED_INCOME, War, row, team, two, unit

FLEET = {"Fleet": unit("red", "0403", 10, "warship")}
BLOCKADE = [row("Blockade", "Fleet", "0503")]
INTERDICT = [row("Interdict", target="blue")]
WITH_A_PF = {"0503": {"elements": ["mf", "pf"]}}


def blockaded(hexes=None, units=None, **more):
    """Red's fleet seals 0503, where blue has an MF and a PF."""
    hexes = {"0503": {"blockade": "red", "elements": ["mf", "pf"], **(hexes or {})}}
    return War(hexes=hexes, units={"Fleet": unit("red", "0503", 10, "warship"), **(units or {})}, **more)


def build(where, fp, **more):
    return row("Build", target=where, item="ground", fp=fp, **more)


def test_a_blockaded_world_neither_takes_fp_nor_sends_them():
    """FC-R130: it makes 2 + 10, and the capital 2."""
    war = blockaded()
    assert war.refusals("blue", build("0503", 12), build("0703", 2)) == []
    assert war.refusals("blue", build("0503", 13), build("0703", 3)) == [(1, "FC-28"), (2, "FC-R113")]


@pytest.mark.parametrize(
    ("faction", "order"),
    [
        ("blue", row("Build", target="0503", item="sy")),
        ("blue", row("Train", "Watch")),
        ("blue", row("Identify Agent", target="0503", options="pf=0703")),
        ("blue", row("Release", target="Heir")),
        ("star", row("Build", target="0503", item="ic")),
        ("star", row("Repair", target="0503")),
    ],
)
def test_no_supplies_cross_a_blockade(faction, order):
    vips = {"Heir": {"faction": "red", "hex": "0503", "fate": "captive", "held_by": "blue"}}
    war = blockaded({"hpg_damaged": 3, "infections": [{}]}, {"Watch": unit("blue", "0503", 4)}, vips=vips)
    assert war.refusals(faction, order) == [(1, "FC-28")]
    war.world.hexes["0503"].blockade = None
    assert war.refusals(faction, order) == []


@pytest.mark.parametrize("enemy", [{"red": BLOCKADE}, {"star": INTERDICT}], ids=["blockade", "interdiction"])
def test_what_cuts_a_world_off_this_turn_cuts_its_work_and_refunds_the_rest(enemy):
    """FC-R130, FC-105: 14 FP were ordered, 3 of them from salvage, and the world can make 12."""
    war = War(units=FLEET, hexes=WITH_A_PF, factions={"blue": {"salvage": 3, "rp": 200}})
    research = [row("Research", target=name, item="Lasers") for name in ("0703", "0503")]
    war.play(blue=[build("0503", 14, name="Levy"), row("Build", target="0503", item="sy"), *research], **enemy)
    spent = -sum(p.amount for p in war.record.ledger if (p.faction, p.book) == ("blue", "rp") and "ow " in p.reason)
    assert (war["units.Levy (blue).fp"], war.world.works, war["factions.blue.research.Lasers"]) == (12, [], 10)
    assert (spent, war["factions.blue.salvage"]) == (9 + 5, 0)


def test_an_element_waits_out_a_blockade():
    war = blockaded(works=[{"faction": "blue", "hex": "0503", "turns": 1, "element": "sy"}]).play()
    assert "sy" not in war.world.hexes["0503"].elements
    assert war.play(red=[row("Lift Blockade", target="0503")])["hexes.0503.working.sy"] == 1


def test_an_isolated_pf_takes_over_no_project_from_another():
    """FC-102: not by taking turns either."""
    war = blockaded().play(blue=[row("Research", item="Lasers")])
    assert war.world.hexes["0703"].project == "Lasers"
    assert war.refusals("blue", row("Research", target="0503", item="Lasers")) == [(1, "FC-28")]
    assert war.refusals("blue", row("Research", target="0503", item="Armour")) == []


def test_training_does_not_improve_what_was_built_in_the_same_turn():
    """FC-R113: 4 FP become 5.5, for 1.5 RP, and then the 10 are added."""
    war = War(units={"Guard": unit("red", "0303", 4)}).play(red=[row("Build", "Guard", fp=10), row("Train", "Guard")])
    assert (war["units.Guard.fp"], war.earned("red")) == (15.5, RED_INCOME - 11.5)


def test_a_team_keeps_the_successes_that_its_training_did_not_need():
    """FC-120."""
    war, train = War(units={"Imps": team("red", "0303", successes=4)}), [row("Train", "Imps")]
    assert war.play(red=train).play(red=train)["units.Imps.quality"] == "legendary"


@pytest.mark.parametrize(
    ("changes", "star"), [({"hexes": {"0703": {"elements": []}}}, []), ({}, INTERDICT)], ids=["no IC", "interdicted"]
)
def test_nothing_passes_between_nations_with_no_link(changes, star):
    """FC-103."""

    def dealings(other):
        rows = [row("Ally", target=other), row("Trade", target=other, rp=3), row("Pay", target=other, rp=7)]
        return [*rows, row("Message", target=other, notes="Hello")]

    war = War(**changes).resolve({"red": dealings("blue"), "blue": dealings("red")[:2], "star": star})
    assert (war.world.factions["red"].allies, war.world.trade, war.world.offers) == ([], [], [])
    assert war.earned("red") == RED_INCOME
    assert "Hello" not in war.heard("blue")


def test_a_blockade_suspends_a_deal_that_names_its_world_and_the_report_says_so():
    war = blockaded(trade=[{"between": ["red", "blue"], "rp": 4, "hexes": ["0503"]}]).play()
    assert war.earned("blue") == BLUE_INCOME - 4
    assert "Trade with red: suspended" in str(list(affairs(war.world, "blue")))


@pytest.mark.parametrize(("rp", "archived"), [(25, True), (26, False)])
def test_a_very_large_deal_needs_the_game_master(rp, archived):
    """FC-R131."""
    sheets = {"red": [row("Trade", target="blue", rp=rp)], "blue": [row("Trade", target="red", rp=rp)]}
    assert bool(War().play(**sheets).world.trade) == archived
    assert War().play(answers={("trade/blue/red", ""): "archive"}, **sheets).earned("red") == RED_INCOME + rp


def test_an_overload_that_destroys_an_hpg_interdicts_its_hex_until_it_is_replaced():
    """FC-106: it loses 80% and then 70% of its 4 RP, and is spied on at -2."""
    war = War(units={"Imps": team("red", "0703")})
    war.play({"strategic": two(12, 12)}, red=[row("Disrupt Communications Strategic", "Imps")])
    assert war.earned("blue") == pytest.approx(BLUE_INCOME - 3.2)
    war.play({"posting": two(9)}, red=[row("Planetary Garrison Posting", target="0503")])
    assert war.earned("blue") == pytest.approx(BLUE_INCOME - 2.8)
    assert "garrison:" not in war.heard("red")
    assert war.play(star=[row("Build", target="0503", item="hpg")]).earned("blue") == BLUE_INCOME

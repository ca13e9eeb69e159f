"""Biological weapons, and pirates."""

import pytest

from tests.campaign.staging import RED_INCOME, War, row, team, two, unit

NO_SPREAD = {"spread": two(2) * 4}


def plague(recipe=None, **changes):
    """0503 is infected. Its neighbours are 0403 and 0603, and then the two capitals."""
    hexes = {"0503": {"infections": [{"recipe": "Pox"}]}} | changes.pop("hexes", {})
    return War(recipes={"Pox": recipe or {}}, hexes=hexes, **changes)


def infected(war):
    return sorted(name for name, place in war.world.hexes.items() if place.infections)


@pytest.mark.parametrize(("margin", "caught"), [(0, ["0303", "0403", "0503", "0603", "0703"]), (-1, ["0503"])])
def test_an_agent_spreads_by_distance_and_crowding(margin, caught):
    """FC-123: with spread +1, a member world needs 8, one with an HWZ 5, and a capital two hexes off 7."""
    war = plague({"spread": 1}, hexes={"0603": {"elements": ["hwz"]}})
    assert infected(war.play({"spread": two(*(total + margin for total in (8, 5, 7, 7)))})) == caught


def test_a_quarantine_holds_until_somebody_leaves():
    """FC-123, FC-124."""
    rolls, seal = {"spread": two(11, 2, 2, 2)}, row("Quarantine", target="0503")
    assert infected(plague().play(rolls, blue=[seal])) == ["0503"]
    broken = plague(units={"Imps": team("red", "0503")}).play(
        rolls, blue=[seal], red=[row("Move", "Imps", path="0504")]
    )
    assert infected(broken) == ["0403", "0503"]


@pytest.mark.parametrize(("option", "left"), [("subtracts", 8.5), ("adds", 7)])
def test_an_agent_attacks_forces_but_not_blockaders(option, left):
    """FC-123, FC-R118: an 8 with strength 1 is 15% as printed, or else 30%."""
    units = {"Watch": unit("blue", "0503", 10), "Ship": unit("red", "0503", 10, "warship")}
    war = plague({"strength": 1}, units=units, options={"bio_strength": option})
    war.world.hexes["0503"].blockade = "red"
    war.play({"agent": [1, *two(8)], **NO_SPREAD})
    assert (war["units.Watch.fp"], war["units.Ship.fp"]) == (left, 10)


def test_an_agent_shuts_down_and_terrorizes():
    """FC-123: 2 + 1 turns offline, and 3 + 1 of terror, doubled by horrific symptoms."""
    place = (
        plague({"strength": 1, "features": ["horrific-symptoms"]})
        .play({"agent": [3, 2], **NO_SPREAD})
        .world.hexes["0503"]
    )
    assert ([(outage.element, outage.turns) for outage in place.offline], place.terror) == ([("hpg", 2), ("mf", 2)], 7)


def test_an_agent_attacks_the_biosphere_and_vips():
    """FC-123: very deadly adds 1 against the VIP."""
    war = plague({"strength": 2, "features": ["very-deadly"]}, vips={"Duke": {"faction": "blue", "hex": "0503"}})
    war.play({"agent": [5, *two(10, 8)], **NO_SPREAD})
    assert (war["hexes.0503.world"], war["vips.Duke.fate"]) == ("member", "dead")


def test_a_recipes_rules_and_onset():
    """FC-123: of two attacks, the first is a harmless 1, and the second is rerolled from a 3 until it is a 5."""
    rules = ["harmless-on-1", "reroll-3-4", "reroll-until-new", "spare-biosphere"]
    war = plague({"rules": rules, "features": ["rapid-onset-1"]}, units={"Watch": unit("blue", "0503", 10)})
    war.play({"agent": [1, 3, 4, 5], **NO_SPREAD})
    assert (war["units.Watch.fp"], war["hexes.0503.terror"], "biosphere" in war.heard()) == (10, 0, False)


def test_an_agent_burns_out_or_is_cured():
    """FC-123."""
    war = plague({"duration": 2})
    assert [infected(war.play(NO_SPREAD)), infected(war.play(NO_SPREAD))] == [["0503"], []]
    war, cure = plague({"cures": {"blue": 5}}), [row("Apply Cure", target="0503")]
    assert [
        infected(war.play({"cure": two(4), **NO_SPREAD}, blue=cure)),
        infected(war.play({"cure": two(5)}, blue=cure)),
    ] == [["0503"], []]


def test_a_token_releases_its_own_recipe_which_may_incubate():
    """FC-123."""
    host = unit("red", "0503", 5, tokens={"biological": 1}, recipes=["Pox"])
    war = War(units={"Host": host}, recipes={"Pox": {"features": ["long-incubation"], "known_by": ["red"]}})
    war.play(red=[row("Token Strike", "Host", item="biological", options="use=infect")])
    assert war.world.hexes["0503"].infections[0].recipe == "Pox"
    assert [war.facts("blue")["hexes.0503.infected"], war.play().facts("blue")["hexes.0503.infected"]] == [False, True]


def test_identifying_an_agent_and_curing_it():
    """FC-124: mutation I turns a 12 into an 11, which is a cure on 4."""
    war = plague({"features": ["mutation-1"]})
    assert war.refusals("blue", row("Develop Cure", item="Pox")) == [(1, "FC-124")]
    war.play({"identify": two(8), **NO_SPREAD}, blue=[row("Identify Agent", target="0503")])
    war.play({"develop": two(12), **NO_SPREAD}, blue=[row("Develop Cure", item="Pox")])
    assert war.world.recipes["Pox"].cures == {"blue": 4}


def test_the_three_tiers():
    """FC-124."""
    war = War(factions={"red": {"rp": 1000}})

    def project(total, order, cost, **more):
        war.play({"/red/": two(total) if total else []}, red=[row(order, **more)])
        assert war.earned("red") == RED_INCOME - cost
        return war.world.factions["red"].laboratory.model_copy(deep=True)

    assert war.refusals("red", row("Enhanced Spread")) == [(1, "FC-124")]
    assert [project(total, "Launch BW Program", 25).launched for total in (11, 12)] == [False, True]
    assert war.refusals("red", row("Enhanced Spread"), row("Enhanced Duration")) == [(2, "FC-124")]
    for barred in row("Develop Rule", item="spare-biosphere"), row("Create New Recipe", options="spread=1"):
        assert war.refusals("red", barred) == [(1, "FC-124")]
    assert [project(total, "Enhanced Spread", 5).tracks for total in (9, 10)] == [{}, {"spread+": 1}]
    assert war.refusals("red", row("Develop Rule", item="spare-vips")) == [(1, "FC-124")]
    assert project(11, "Develop Rule", 10, item="spare-biosphere").rules == ["spare-biosphere"]
    for total in 9, 10:
        project(total, "Create New Recipe", 5, name="Pox", options="spread=+1, spare biosphere")
        assert ("Pox (red)" in war.world.recipes) == (total == 10)
    project(0, "Manufacture BW Token", 25, item="Pox")
    assert war.world.units["Stockpile 0303 (red)"].recipes == ["Pox (red)"]


def test_a_natural_two_releases_an_agent_at_the_pf():
    """FC-124."""
    assert infected(War().play({"launch": two(2)}, red=[row("Launch BW Program")])) == ["0303"]


PIRATES = {"raid_on": 13, "bases": {"Nest": {"hex": "0505"}}}
BAND = {"Band": unit("pirates", "0504", 4, movement="mobile")}
QUIET = {"pirates/": two(2, 2, 2, 2)}
RAID = [row("Resource Raid", "Band", "0503")]


def test_pirates_make_only_their_four_raids():
    """FC-125, FC-R110."""
    war = War(pirates=PIRATES, units=BAND)
    assert [war.refusals("pirates", row(order, "Band", "0503")) for order in ("Recon Raid", "Battle", "Trial")] == [
        [],
        *[[(1, "FC-125")]] * 2,
    ]


def test_a_twelve_brings_three_full_bands_unless_pirates_are_off():
    """FC-125, FC-R114, FC-R110."""
    war = War(pirates=PIRATES).play({"pirates/blue": two(12), "pirates/red": two(11)})
    assert [p.amount for p in war.record.ledger if p.reason.endswith("gathers")] == [10, 10, 10]
    assert not war.world.units
    assert "Incursion" not in War(pirates=PIRATES, options={"pirates": False}).play().heard()


@pytest.mark.parametrize(
    ("garrison", "rolls", "modifier", "turns"),
    [(0, [], 1, 2), (10, two(9, 7, 2, 7), -1, 2), (1, two(9, 7, 7, 2), 3, 4)],
)
def test_how_a_raid_is_met_changes_the_incursion_roll(garrison, rolls, modifier, turns):
    """FC-125."""
    war = War(pirates=PIRATES, units=BAND | ({"Watch": unit("blue", "0503", garrison)} if garrison else {}))
    assert "past raids" not in war.play({"raid": rolls, **QUIET}, pirates=RAID).heard()
    assert [f"{modifier:+} past raids" in war.play(QUIET).heard() for _ in range(5)] == [True] * turns + [False] * (
        5 - turns
    )


def test_a_base_is_found_step_by_step_and_its_fall_buys_quiet():
    """FC-126, FC-R109."""
    war = War(pirates=PIRATES, units=BAND | {"Watch": unit("blue", "0503", 10)})
    assault, ask, explore = (
        row("Pirate Base", "Watch", "0505", "0504 0505"),
        row("Investigation", target="pirates"),
        row("Exploration", target="0505"),
    )
    assert "no pirate prisoners" in war.play({"investigation": two(8), **QUIET}, blue=[ask]).heard("blue")
    war.play({"aftermath": two(7), "raid": two(9, 7, 2, 7), **QUIET}, pirates=RAID)
    assert "finds nothing" in war.play({"exploration": two(12), **QUIET}, blue=[explore]).heard("blue")
    assert "0505" in war.play({"investigation": two(8), **QUIET}, blue=[ask]).heard("blue").partition("in one of")[2]
    assert "base is at 0505" in war.play({"investigation": two(8), **QUIET}, blue=[ask]).heard("blue")
    assert war.play({"exploration": two(7), **QUIET}, blue=[explore]).refusals("blue", assault) == [(1, "FC-126")]
    war.play({"exploration": two(8), **QUIET}, blue=[explore])
    assert war.world.pirates.bases["Nest"].ground_fp is None
    war.play({"aftermath": [4], "base": [1, *two(2, 9, 7, 7, 2)], "pirates/red": two(2)}, blue=[assault])
    assert (war.world.pirates.bases, war.world.factions["blue"].quiet_until) == ({}, war.turn.number + 4 + 1)
    assert "Incursion against blue" not in war.play({"pirates/red": two(2)}).heard()

"""Several fights in one hex: their order and their six rounds (FC-R120), and who ends with what (FC-R122)."""

import pytest

from tests.campaign.staging import BLUE_INCOME, RED_INCOME, War, row, two, unit

INVADE = row("Invasion", "Host", "0503")
FRONT = {"Host": unit("red", "0403", 100), "Watch": unit("blue", "0503", 100)}
PROBE = {"Probe": unit("red", "0403", 100)}
ESCORTED = FRONT | {"Escort": unit("red", "0403", 10, "warship"), "Wing": unit("blue", "0503", 20, "aero")}
ESCORT = row("Naval Engagement", "Escort", "0503")


def told(war, rule):
    return [line for line in war.record.lines if line.rule == rule]


@pytest.mark.parametrize(("exchanges", "battles"), [(4, 2), (6, 0)])
def test_an_invasion_has_only_the_rounds_that_a_battle_leaves(exchanges, battles):
    war = War(units=FRONT | PROBE)
    dice = {"battle": two(2, 2) * exchanges, "invasion": two(2, 2) * battles}
    war.play(dice, red=[INVADE, row("Battle", "Probe", "0503", options=f"exchanges={exchanges}")])
    assert (len(told(war, "FC-7")), [len(invasion.battles) for invasion in war.world.invasions]) == (6, [battles])
    assert war.play({"invasion": two(12, 2)})["hexes.0503.owner"] == "red"


def test_any_other_fight_with_no_round_left_is_off():
    war = War(units=FRONT | PROBE)
    rows = [row("Trial", "Host", "0503"), row("Battle", "Probe", "0503", options="exchanges=6")]
    war.play({"battle": two(2, 2) * 6}, red=rows)
    assert (len(told(war, "FC-7")), war["units.Host.fp"], war.where("Host")) == (6, 100, ["0403"])


def test_a_patrol_has_six_rounds_for_both_its_hexes():
    ships = {name: unit("red", where, 100, "warship") for name, where in (("One", "0403"), ("Two", "0604"))}
    war = War(units=ships | {"Guard": unit("blue", "0603", 100, "warship")})
    rows = [
        row("Naval Engagement", "One", "0503", options="exchanges=4"),
        row("Naval Engagement", "Two", "0603", options="exchanges=4"),
    ]
    rolls = two(2, 2, 12, 12)
    dice = {"0503/naval": two(12) + rolls * 4, "0603/naval": two(12) + rolls * 2}
    assert len(told(war.play(dice, red=rows, blue=[row("Patrol", "Guard", "0503")]), "FC-7")) == 6


def test_a_naval_engagement_that_breaks_the_interdiction_opens_the_way():
    """FC-35: an 8 deals 5 FP, a quarter of the wing."""
    war = War(units=ESCORTED).play({"naval": two(8, 2), "invasion": two(12, 2)}, red=[INVADE, ESCORT])
    assert (told(war, "FC-33"), war["hexes.0503.owner"], war.where("Escort")) == ([], "red", ["0503"])


def test_until_it_is_broken_the_fleet_escorts_the_landing():
    """FC-36."""
    war = War(units=ESCORTED).play({"naval": two(2, 2), "invasion": two(2, 12)}, red=[INVADE, ESCORT])
    assert (len(told(war, "FC-33")), told(war, "FC-36"), war["units.Host.fp"]) == (1, [], 100)


def test_an_invader_that_spends_a_token_fights_on():
    units = FRONT | {"Host": unit("red", "0503", 100, tokens={"nuclear": 1})}
    war = War(units=units, invasions=[{"hex": "0503", "attacker": "red", "defender": "blue", "landed": True}])
    war.play(
        {"invasion": [3, *two(12, 2)]},
        red=[row("Token Strike", "Host", "Watch", item="nuclear", options="use=damage-1d6")],
    )
    assert war["hexes.0503.owner"] == "red"


def test_an_invasion_that_is_given_up_leaves_its_salvage():
    """5 + 15 is a fifth of the pool."""
    invasions = [{"hex": "0503", "attacker": "red", "defender": "blue", "pool": 20}]
    war = War(units={"Host": unit("red", "0503", 1)}, invasions=invasions)
    assert war.play({"salvage": two(5)}, red=[row("Move", "Host", path="0403")])["factions.blue.salvage"] == 4


def test_an_ally_does_not_invade_what_its_friend_has_just_taken():
    units = {"Host": FRONT["Host"], "Wardens": unit("star", "0504", 10)}
    war = War(units=units, factions={"star": {"allies": ["red"], "mp": 10}})
    war.play(red=[INVADE], star=[row("Invasion", "Wardens", "0503")])
    assert (war["hexes.0503.owner"], war["units.Wardens.fp"]) == ("red", 10)


def test_salvage_goes_to_whoever_ends_the_turn_holding_the_world():
    """Each of the fights salvages a fifth: of 10 + 10 FP, and then of 70 + 9."""
    war = War(units=FRONT | {"Wardens": unit("star", "0504", 100)}, factions={"star": {"mp": 100}})
    dice = {"battle": two(2, 2, 10), "invasion": two(12, 2, 5)}
    war.play(dice, red=[row("Battle", "Host", "0503")], star=[row("Invasion", "Wardens", "0503")])
    assert [war[f"factions.{name}.salvage"] for name in ("red", "blue", "star")] == [0, 0, 4 + 15.75]


def test_an_owner_that_attacks_on_its_own_world_has_the_salvage():
    war = War(units=FRONT | {"Host": unit("red", "0503", 100)})
    war.play({"battle": two(2, 2, 10)}, blue=[row("Battle", "Watch", against="red")])
    assert (war["factions.blue.salvage"], war["factions.red.salvage"]) == (4, 0)


@pytest.mark.parametrize(("invaded", "owner"), [(False, "star"), (True, "red")])
def test_a_wreck_in_an_allys_hex_is_its_owners_until_the_hex_is_lost(invaded, owner):
    units = {"Host": FRONT["Host"], "Escort": ESCORTED["Escort"], "Lola": unit("star", "0503", 8, "warship")}
    war = War(units=units, factions={"star": {"allies": ["blue"]}})
    war.play(red=[ESCORT | {"against": "star"}, *[INVADE] * invaded], star=[row("Scuttle", "Lola")])
    assert [piece.faction for piece in war.world.units.values() if piece.is_hulk] == [owner]


def test_captives_are_freed_with_the_world_where_they_are_kept():
    vips = {"Duke": {"faction": "red", "hex": "0503", "fate": "captive", "held_by": "blue"}}
    assert War(units={"Host": FRONT["Host"]}, vips=vips).play(red=[INVADE])["vips.Duke.fate"] == "free"


def trial(rolls=(7, 2), **prize):
    war = War(
        units={"Host": unit("red", "0403", 10), "Watch": unit("blue", "0503", 10, tokens={"nuclear": 1})},
        hexes={"0503": {"elements": ["pf"]}},
        factions={"blue": {"technologies": ["Lasers"]}},
        vips={"Duke": {"faction": "blue", "hex": "0503"}, "Earl": {"faction": "blue", "hex": "0703"}},
    )
    return war.play({"trial": two(*rolls)}, red=[row("Trial", "Host", "0503", **prize)])


@pytest.mark.parametrize(
    ("item", "fact", "value"),
    [
        ("world", "hexes.0503.owner", "red"),
        ("nuclear", "units.Host.tokens.nuclear", 1),
        ("watch", "units.Watch.faction", "red"),
        ("Watch", "units.Watch.hex", "0403"),
        ("Duke", "vips.Duke.fate", "captive"),
        ("lasers", "factions.red.technologies.Lasers", True),
    ],
)
def test_the_prize_of_a_trial_goes_to_its_winner_alone(item, fact, value):
    """FC-R123."""
    assert trial(item=item)[fact] == value != trial((2, 7), item=item).facts().get(fact)


def test_a_trial_wins_rp_up_to_the_hexs_yield_and_nothing_that_is_elsewhere():
    war = trial(rp=4)
    assert (war.earned("red"), war.earned("blue")) == (RED_INCOME + 4, BLUE_INCOME - 4)
    assert war.refusals("red", row("Trial", "Host", "0503", rp=5)) == [(1, "FC-R123")]
    assert trial(item="Earl")["vips.Earl.fate"] == "free"


def test_past_the_limit_on_units_the_largest_fight():
    """FC-R124."""
    pickets = {f"Picket {number}": unit("blue", "0503", 0.25) for number in range(200)}
    war = War(units={"Host": FRONT["Host"], **pickets, "Rear": unit("blue", "0503", 1000)})
    war.play({"invasion": two(2, 2)}, red=[INVADE])
    assert (war["units.Host.fp"], [line.seats for line in told(war, "FC-R124")]) == (0, [["blue"]])


def test_a_fight_that_waits_gives_each_player_the_roster_that_it_may_know():
    """FC-1: a reserve is not declared until it comes."""
    war = War(units=FRONT | {"Relief": unit("blue", "0603", 7)})
    (asked,) = war.play(answers={}, red=[INVADE], blue=[row("Defensive Ready Reserve", "Relief", "0503")]).turn.waiting
    rosters = {seat: "\n".join(lines) for seat, lines in {None: asked.so_far, **asked.watchers}.items()}
    assert {seat: "Relief" in roster for seat, roster in rosters.items()} == {None: True, "red": False, "blue": True}
    assert all(word in roster for roster in rosters.values() for word in ("Host", "Watch", "regular", "100"))


def test_the_roster_of_a_raid_has_the_defenders_that_are_mustered():
    """FC-39: a roll of 2 musters 70% of the raider's FP, and the MegaMek game is then fought with just those."""
    units = {"Foxes": unit("red", "0403", 10), "Wall": unit("blue", "0503", 20), "Rear": unit("blue", "0503", 20)}
    war, sheet = War(units=units), [row("Resource Raid", "Foxes", "0503")]
    (asked,) = war.play({"raid": two(9, 2)}, answers={}, red=sheet).turn.waiting
    for roster in asked.so_far, *asked.watchers.values():
        assert "blue fights the first exchange with Wall 7" in roster
    assert ["Rear" in " ".join(asked.watchers[seat]) for seat in ("red", "blue")] == [False, True]
    war.play({"raid": two(9, 2)}, answers={(asked.scope, ""): "lost 0 100"}, red=sheet)
    assert "blue (Wall 7) loses 7 x 100% = 7" in war.heard("red")


@pytest.mark.parametrize(("units", "modifiers"), [({}, [1]), ({"Watch": FRONT["Watch"]}, [])])
def test_a_pirate_scout_that_misses_its_jump_is_not_defeated(units, modifiers):
    """FC-125."""
    scout = {"Scout": unit("pirates", "0504", 1, "jumpship")}
    war = War(units=scout | units, factions={"pirates": {}}, pirates={"raid_on": 13})
    war.play({"recon": two(8), "pirates/": two(2) * 4}, pirates=[row("Naval Recon", "Scout", "0503")])
    blue = war.world.factions["blue"]
    assert ([earned.amount for earned in blue.reputation], blue.leads) == (modifiers, [])

"""Spies and teams."""

import re

import pytest

from tests.campaign.staging import RED_INCOME, War, row, team, two, unit

UNITS = {
    "Watch": unit("blue", "0503", 8, quality="veteran", tokens={"nuclear": 1}),
    "Relief": unit("blue", "0703", 5, quality="green"),
    "Shade": team("blue", "0503"),
}
MARCH = [row("Move", "Relief", path="0603 0503")]
VIPS = {"Duke": {"faction": "blue", "hex": "0503"}}


def spied(total, order, war=None, blue=MARCH, **more):
    """What red is told."""
    war = war or War(units=UNITS, vips=VIPS)
    war.play({"/red/": two(total)}, red=[row(order, **more)], blue=blue)
    return next(line.text for line in war.record.lines if line.rule == "FC-118" and line.reaches("red")).partition(
        ": "
    )[2]


def test_each_attempt_is_paid_for_and_made_once():
    """FC-118."""
    war, posting = War(), row("Planetary Garrison Posting", target="0503", bonus=3)
    assert war.refusals("red", posting, posting | {"target": "503"}, posting | {"target": "0603"}) == [(2, "FC-118")]
    assert war.play(red=[posting, row("VIP Location", target="Nobody", bonus=1)]).earned("red") == RED_INCOME - 4 - 10


@pytest.mark.parametrize(
    ("total", "text"),
    [
        (7, "no intelligence is gathered"),
        (8, "garrison: Watch ☢"),
        (9, "garrison: Watch ☢ (veteran)"),
        (10, "garrison: Watch ☢ (veteran, 8 FP)"),
        (11, "garrison: Watch ☢ (veteran, 8 FP). Arriving: Relief"),
        (12, "garrison: Watch ☢ (veteran, 8 FP). Arriving: Relief (green)"),
        (13, "garrison: Watch ☢ (veteran, 8 FP). Arriving: Relief (green, 5 FP)"),
    ],
)
def test_a_garrison_posting_reveals_just_its_row(total, text):
    """FC-118."""
    war = War(units=UNITS)
    assert spied(total - 1, "Planetary Garrison Posting", war, target="0503", bonus=1) == text
    assert ("units.Watch.fp" in war.facts("red"), "units.Relief.fp" in war.facts("red")) == (total >= 10, total >= 13)


@pytest.mark.parametrize(
    ("order", "target", "total", "text"),
    [
        ("Operational Orders", "Relief", 9, "in turn 1, Relief: Move"),
        ("Operational Orders", "0703", 10, "in turn 1, Relief: Move, target 0503"),
        ("Operational Orders", "Relief", 12, "in turn 1, Relief: Move, target 0503, by 0603 0503"),
        ("Formation Location", "Relief", 9, "Relief starts turn 1 at 0703"),
        ("Formation Location", "Relief", 11, "Relief in turn 1 goes from 0703 to 0503"),
        ("Formation Location", "Relief", 12, "Relief in turn 1 goes from 0703 to 0503; it can be ambushed at 0503"),
        ("Formation Location", "Nobody's", 12, "no intelligence is gathered"),
        ("VIP Location", "Duke", 9, "in turn 1, Duke is at 0503"),
        ("VIP Location", "Duke", 10, "in turn 1, Duke is at 0503, unguarded"),
    ],
)
def test_the_other_tables(order, target, total, text):
    """FC-118."""
    assert spied(total, order, target=target) == text


def test_a_guard_hampers_spies_and_is_seen_by_good_ones():
    """FC-118, FC-120."""
    guard = [row("Protect VIP", "Shade", "Duke")]
    told = [spied(total, "VIP Location", blue=guard, target="Duke", bonus=2) for total in (7, 11, 12)]
    assert [text.rpartition(", ")[2] for text in told] == [
        "no intelligence is gathered",
        "guarded",
        "guarded by Shade at +0",
    ]


def test_alternate_outcomes():
    """FC-118."""
    assert spied(11, "Planetary Garrison Posting", target="0703", options="departing").endswith("Departing: Relief")
    asks = [("Operational Orders", 8), ("Formation Location", 8), ("Formation Location", 12)]
    past = [
        spied(total, order, War(units=UNITS).play().play(blue=MARCH), [], target="Relief", options="previous")
        for order, total in asks
    ]
    assert past == [
        "in turn 2, Relief: Move",
        "Relief ended turn 2 at 0503",
        "Relief in turn 2 goes from 0703 to 0503; in turn 1 goes from 0703 to 0703",
    ]


def test_a_nameless_team_is_found_by_where_it_acted():
    war = War(units={"Shade": team("blue", "0403")}).play({"terrorism": two(10)}, blue=[row("Terrorism", "Shade")])
    assert spied(8, "Formation Location", war, [], target="0403") == "The team that acted at 0403 starts turn 2 at 0403"


def test_a_false_report_reads_like_a_true_one_and_gives_nothing_away():
    """FC-118, FC-R108."""
    war = War(units=UNITS)
    assert spied(4, "Planetary Garrison Posting", war, target="0503").startswith("garrison: ")
    assert not re.search(r"(?i)false|natural|2\+2|Watch|Relief", war.heard("red"))
    assert "false report" in war.heard()


def test_the_game_master_may_reword_a_false_report():
    """FC-R108."""
    war, sheets = War(units=UNITS), {"red": [row("Operational Orders", target="Watch")]}
    (asked,) = war.play({"/red/": two(3)}, {}, **sheets).turn.waiting
    assert asked.seat is None
    assert "Watch: Trial" in war.play({"/red/": two(3)}, {(asked.scope, ""): "Watch: Trial"}, **sheets).heard("red")


def test_a_natural_two_gives_the_spy_away_and_looks_like_a_failure():
    """FC-118."""
    war = War(units=UNITS)
    assert spied(2, "Operational Orders", war, target="Watch", bonus=3) == "no intelligence is gathered"
    assert "Agents of red are caught" in war.heard("blue")


@pytest.mark.parametrize(
    ("more", "needs"), [({}, 8), ({"item": "Lasers", "options": "small"}, 10), ({"item": "Lasers"}, 12)]
)
def test_industrial_espionage(more, needs):
    for total in needs - 1, needs:
        war = War(factions={"blue": {"technologies": ["Lasers"]}})
        spied(total, "Industrial Espionage", war, [], target="blue", **more)
        assert war.world.factions["red"].technologies == ["Lasers"] * (total == needs)


def test_turn_agent_goes_first_and_spoils_so_many_operations():
    """FC-119, FC-R107: a 12 and a 1 turn one operation, chosen by lot, into a natural 2."""
    spies = [row("Planetary Garrison Posting", target=name) for name in ("0503", "0703")]
    war = War(units=UNITS).play(
        {"turn-agent": [*two(12), 1, 1], "0703": two(8)}, red=spies, blue=[row("Turn Agent", target="red")]
    )
    assert "Agents of red are caught at Planetary Garrison Posting 0503" in war.heard("blue")
    assert "garrison: Relief" in war.heard("red")


def test_counterintelligence_hampers_spies_and_sharpens_clues():
    """FC-119, FC-R115."""
    spy = [row("Planetary Garrison Posting", target="0503")]
    war = War().play(
        {"findings": two(8), "posting": two(8)}, red=spy, blue=[row("Counterintelligence Operations", bonus=1)]
    )
    assert "finds that red has tried" in war.heard("blue")
    assert "finds that somebody has tried" in War().play({"findings": two(10), "posting": two(7)}, red=spy).heard(
        "blue"
    )
    assert "finds" not in War().play({"findings": two(9), "posting": two(7)}, red=spy).heard("blue")


def test_disinformation_hides_a_raiders_nationality():
    """FC-119."""
    rows = [row("Resource Raid", "Raiders", "0503"), row("Disseminate Domestic Disinformation", target="Raiders")]
    war = War(units={"Raiders": unit("red", "0403", 3)}).play({"domestic": two(8)}, red=rows)
    assert not re.search(r"\bred\b", war.heard("blue"))
    assert war.earned("red") == RED_INCOME - 5 + 3


def test_a_framed_faction_is_blamed_until_an_investigation():
    """FC-119, FC-R115."""
    rows = [row("Terrorism", "Imps"), row("Disseminate Foreign Disinformation", target="star", bonus=1)]
    war = War(units={"Imps": team("red", "0503")}).play({"foreign": two(9), "terrorism": two(9, 7)}, red=rows)
    assert "A team of star" in war.heard("blue")
    assert "red was behind" in war.play({"investigation": two(8)}, blue=[row("Investigation")]).heard("blue")


def test_the_map_is_public_but_for_hidden_worlds_and_delays():
    """FC-122."""
    war = War(
        units={"Host": unit("red", "0403", 5)}, hexes={"0909": {"owner": "blue", "world": "member", "hidden": True}}
    )
    assert ["hexes.0909.owner" in war.facts(seat) for seat in (None, "blue", "red", "public")] == [
        True,
        True,
        False,
        False,
    ]
    war.play(
        {"domestic": two(8)},
        red=[row("Invasion", "Host", "0503"), row("Disseminate Domestic Disinformation", target="0503")],
    )
    assert [war.facts(seat)["hexes.0503.owner"] for seat in ("red", "blue", "public")] == ["red", "red", "blue"]
    assert "0503 is now: red" in war.play().heard("public")


@pytest.mark.parametrize(
    ("quality", "rp", "turns", "fp"), [("elite", 12, 6, 1.75), ("veteran", 8, 3, 1.5), ("regular", 5, 1, 1)]
)
def test_a_team_has_its_price_and_its_time(quality, rp, turns, fp):
    """FC-120."""
    war = War().play(red=[row("Build", target="0303", item="team", name="Imps", options=f"quality={quality}")])
    assert war.earned("red") == RED_INCOME - rp
    for _ in range(turns - 1):
        assert not war.world.units
        war.play()
    assert war["units.Imps (red).fp"] == fp


def test_a_faction_has_three_teams_or_one_for_each_pf():
    """FC-120."""
    build = [row("Build", target="0303", item="team")] * 4
    assert War().refusals("red", *build) == [(4, "FC-120")]
    assert War(hexes={"0403": {"elements": ["pf"] * 3}}).refusals("red", *build) == []


def test_a_team_trains_after_its_successes_as_if_it_had_twelve_fp():
    """FC-120: 12 x 1.82 is 21.75, which at 2.24 is 26.75."""
    war, train = War(units={"Imps": team("red", "0503")}), row("Train", "Imps")
    assert war.refusals("red", train) == [(1, "FC-120")]
    war.play({"terrorism": two(10)}, red=[row("Terrorism", "Imps")]).play(red=[row("Move", "Imps", path="0403")]).play(
        red=[train]
    )
    assert (war.earned("red"), war["units.Imps.quality"], war["units.Imps.fp"]) == (RED_INCOME - 5, "heroic", 2.25)
    assert war.refusals("red", train) == [(1, "FC-120")]


def test_a_mission_needs_a_team_in_its_hex():
    """FC-120."""
    war = War(units={"Imps": team("red", "0303"), "Host": unit("red", "0503", 5)})
    for mission in row("Terrorism", target="0503"), row("Terrorism", "Host"), row("Terrorism", "Imps", "0703"):
        assert war.refusals("red", mission) == [(1, "FC-120")]
    assert war.refusals("red", row("Terrorism", target="0503"), row("Move", "Imps", path="0403 0503")) == []


def test_a_team_is_whole_again_each_turn():
    """FC-120."""
    war = War(units={"Imps": team("red", "0403"), "Watch": unit("blue", "0503", 8)})
    war.play({"raid": two(7, 2, 7)}, red=[row("Resource Raid", "Imps", "0503")])
    assert "Imps loses 0.75 FP" in war.heard("red")
    assert war["units.Imps.fp"] == 1.75


def test_a_heavily_damaged_team_rebuilds_at_a_friendly_pf():
    """FC-120: a failure, an escape of 4, and two turns."""
    war, mission = War(units={"Imps": team("red", "0503")}), row("Terrorism", "Imps")
    assert "A team of red" in war.play({"terrorism": [*two(9, 4), 2]}, red=[mission]).heard("blue")
    assert war.play().play().refusals("red", mission) == [(1, "FC-120")]
    assert war.play(red=[row("Move", "Imps", path="0403 0303")]).refusals("red", mission) == [(1, "FC-120")]
    assert war.play().refusals("red", mission) == []


def test_protection_must_be_fought_through():
    """FC-120: 10% of 1.75 is under a quarter of the guards."""
    war = War(units={"Imps": team("red", "0503"), "Shade": team("blue", "0503")})
    war.play(
        {"sabotage": two(2, 2, 2)},
        red=[row("Sabotage Hex Element", "Imps", item="mf")],
        blue=[row("Protect Hex Element", "Shade")],
    )
    assert (war["units.Imps.stance"], war["hexes.0503.working.mf"]) == ("destroyed", 1)


def mission(order, dice, war=None, hex="0503", **more):
    war = War(**{"units": {"Imps": team("red", hex, "legendary")}, "vips": VIPS} | (war or {}))
    return war.play({"/red/": dice}, red=[row(order, "Imps", **more)])


def test_a_revolt_raises_rebels():
    """FC-121: 9 + 2 is 2d6 FP."""
    war = mission("Incite Revolt", [*two(9), 3, 4])
    assert (war["units.Rising of 0503 (rebels).fp"], war["hexes.0503.terror"]) == (7, 2)
    assert "red" not in war.heard("blue").split()


@pytest.mark.parametrize(
    ("order", "dice", "fate", "out"),
    [
        ("Assassination", two(7), "free", 1),
        ("Assassination", [*two(8), 4], "free", 4),
        ("Assassination", two(9), "dead", 0),
        ("Kidnapping", two(9), "captive", 0),
    ],
)
def test_a_vip_is_hurt_killed_or_taken(order, dice, fate, out):
    """FC-121."""
    war = mission(order, dice, target="Duke")
    assert (war["vips.Duke.fate"], war["vips.Duke.out_turns"]) == (fate, out)
    if fate == "captive":
        assert war.play(red=[row("Release", target="Duke")])["vips.Duke.fate"] == "free"


@pytest.mark.parametrize(
    ("dice", "left", "stolen"), [(two(9), 40, 0), (two(10), 30, 0), (two(11), 30, 10), ([*two(12), 2], 25, 30)]
)
def test_research_is_lost_or_stolen(dice, left, stolen):
    """FC-121, FC-R113: a project of 30 SP, to which the PF adds 10 in the next turn."""
    lasers = {"factions": {"blue": {"research": {"Lasers": {"sp": 30}}}}, "hexes": {"0703": {"project": "Lasers"}}}
    war = mission("Disrupt Research", dice, lasers, "0703").play(blue=[row("Research", item="lasers")])
    assert (war["factions.blue.research.Lasers"], war["factions.red.sp"]) == (left, stolen)


def test_headhunters_cost_the_enemy_a_level_in_every_fight_of_the_turn():
    """FC-121, FC-114."""
    units = {
        "Imps": team("red", "0503"),
        "Raiders": unit("red", "0403", 1),
        "Host": unit("red", "0403", 1),
        "Watch": unit("blue", "0503", 100),
    }
    rows = [row("Headhunting", "Imps"), row("Recon Raid", "Raiders", "0503"), row("Battle", "Host", "0503")]
    war = War(units=units).play({"recon": two(9, 8, 7, 2, 2), "battle": two(2, 2)}, red=rows)
    assert "86 x 10%" in war.heard()
    assert war["units.Watch.quality"] == "regular"


def test_a_world_is_spied_on_by_its_name():
    """FC-118."""
    war = War(units=UNITS, hexes={"0703": {"name": "Dieron"}})
    assert spied(8, "Operational Orders", war, target="Dieron") == "in turn 1, Relief: Move"


def test_another_spelling_is_no_second_attempt():
    """FC-118."""
    war = War(units={"Imps": team("red", "0503"), "Orcs": team("red", "0503")}, hexes={"0703": {"name": "Dieron"}})
    for order, *names in ("Formation Location", "Watch", "watch (blue)"), ("Operational Orders", "0703", "Dieron"):
        assert war.refusals("red", *(row(order, target=name) for name in names)) == [(2, "FC-118")]
    assert war.refusals("red", row("Assassination", "Imps", "Duke"), row("Kidnapping", "Orcs", "Duke")) == [
        (2, "FC-118")
    ]
    assert (
        war.refusals("red", *(row("Formation Location", target=f"Watch ({name})") for name in ("blue", "star"))) == []
    )


@pytest.mark.parametrize(("options", "ends"), [("", "0603"), ("at=start", "0503")])
def test_hunters_may_be_sent_to_either_end_of_the_quarrys_move(options, ends):
    """FC-109."""
    war = War(units={"Hounds": unit("red", "0403", 2), "Hare": unit("blue", "0503", 1)})
    hunt = row("Hunting", "Hounds", "Hare", options=options)
    war.play({"formation": two(10)}, red=[hunt], blue=[row("Move", "Hare", path="0603")])
    assert war.turn.order_of["Hounds"].hex == ends


def test_a_team_fights_in_the_air_if_it_is_told_to():
    """FC-120."""
    war = War(units={"Imps": team("red", "0403"), "Wing": unit("blue", "0503", 1, "aero")})
    assert war.refusals("red", row("Naval Engagement", "Imps", "0503"))
    assert war.play(red=[row("Naval Engagement", "Imps", "0503", options="in air")])["units.Wing.fp"] < 1

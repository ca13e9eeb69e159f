"""What fights leave behind. With no initiative and no checks, an exchange is just two rolls."""

import pytest

from tests.campaign.staging import BLUE_INCOME, RED_INCOME, War, row, team, two, unit

SHIP = {"Ship": unit("red", "0403", 10, "warship")}
RAIDERS = {"Raiders": unit("red", "0403", 3)}
INVADE = [row("Invasion", "Host", "0503")]


def test_a_blockade_lasts_and_banks_one_cycle():
    """FC-113."""
    war = War(units=SHIP).play(red=[row("Blockade", "Ship", "0503")])
    assert [war.earned("blue"), war.play().earned("blue"), war["hexes.0503.banked"]] == [11, 11, 4]
    assert war.play(red=[row("Move", "Ship", path="0403")]).earned("blue") == BLUE_INCOME + 4
    assert war["hexes.0503.blockade"] == "none"


@pytest.mark.parametrize(
    ("order", "dice", "end"),
    [
        (row("Move", "Watch", path="0603"), {}, "0503"),
        (row("Blockade Running", "Watch", path="0603"), {"run": two(10)}, "0503"),
        (row("Blockade Running", "Watch", path="0603"), {"run": two(11)}, "0603"),
        (row("Move", "Watch", path="0603", options="pirate transit"), {"transit": two(11)}, "0603"),
        (
            row("Move", "Watch", path="0603", options="pirate transit"),
            {"transit": two(10), "fight": two(2, 10)},
            "0503",
        ),
    ],
)
def test_only_runners_and_pirate_points_pass_a_blockade(order, dice, end):
    """FC-113, FC-R119."""
    units = {"Ship": unit("red", "0503", 10, "warship"), "Watch": unit("blue", "0503", 10)}
    assert War(units=units, hexes={"0503": {"blockade": "red"}}).play(dice, blue=[order]).where("Watch") == [end]


def test_commerce_raiders_cost_a_hex_and_its_merchants_over_cycles():
    """FC-113: a 10 takes 1 RP, and then 0.5 for three cycles. The merchant earns 2 RP from the hex's 4."""
    war = War(units=SHIP, merchants={"Guild": {"faction": "star", "investments": {"0503": 2}}})
    war.play({"commerce": two(10, 7)}, red=[row("Commerce Disruption", "Ship", "0503")])
    assert (war.earned("blue"), war.earned("star")) == (BLUE_INCOME - 1, pytest.approx(5.1 + 1.5))
    assert "Ship" not in war.heard("blue")
    assert [BLUE_INCOME - war.play().earned("blue") for _ in range(4)] == [0.5, 0.5, 0.5, 0]
    assert "units.Ship.fp" not in war.facts("public")


def test_a_resource_raid_moves_rp_and_the_raider_goes_home():
    """FC-113."""
    war = War(units=RAIDERS).play(red=[row("Resource Raid", "Raiders", "0503")])
    assert (war.earned("red"), war.earned("blue"), war.where("Raiders")) == (RED_INCOME + 3, BLUE_INCOME - 3, ["0403"])


def test_a_raided_element_is_offline_for_its_turns():
    """FC-113: transit, the muster, and then a 2 for two turns."""
    war = War(units=RAIDERS).play({"raid": two(9, 7, 2)}, red=[row("Destroy Resources Raid", "Raiders", "0503 MF")])
    assert [war["hexes.0503.working.mf"], war.play()["hexes.0503.working.mf"]] == [0, 1]
    war.play({"raid": two(9, 7, 11)}, red=[row("Destroy Resources Raid", "Raiders", "0503", item="mf")])
    assert war.world.hexes["0503"].elements == []


def test_the_operation_rules_judge_a_sheet():
    """FC-R111, FC-114: rows with one order are one raid, and a second raid is refused."""
    war = War(units=RAIDERS | {"More": unit("red", "0403", 8), **SHIP})
    raid = row("Resource Raid", "Raiders", "0503")
    assert war.refusals("red", raid, row("Resource Raid", "More", "0503")) == [(1, "FC-2"), (2, "FC-2")]
    assert war.refusals("red", raid, row("Recon Raid", "More", "0503")) == [(2, "FC-114")]
    assert war.refusals("red", row("Invasion", "Ship", "0503")) == [(1, "FC-4")]
    assert war.refusals("red", row("Destroy Resources Raid", "Raiders", "0703", "0503 0504 0604 0704", item="pf")) == [
        (1, "FC-25")
    ]


def test_recon_reveals_its_own_kind_of_force():
    """FC-113."""
    hidden = {"Watch": unit("blue", "0503", 1), "Wing": unit("blue", "0503", 4, "aero"), "Imps": team("blue", "0503")}
    naval = War(units=SHIP | hidden).play({"recon": two(9)}, red=[row("Naval Recon", "Ship", "0503")])
    ground = War(units=RAIDERS | hidden).play({"recon": two(9, 7, 7, 2)}, red=[row("Recon Raid", "Raiders", "0503")])
    assert [f"units.{name}.fp" in naval.facts("red") for name in hidden] == [False, True, False]
    assert [f"units.{name}.hex" in ground.facts("red") for name in hidden] == [True, True, False]


def test_a_planned_engagement_needs_another_forces_recon():
    """FC-113."""
    war = War(units=SHIP | {"Scout": unit("red", "0403", 1, "warship"), "Wing": unit("blue", "0503", 4, "aero")})
    strike = row("Planned Naval Engagement", "Ship", "Wing", "0503")
    assert war.refusals("red", strike) == [(1, "FC-113")]
    war.play({"recon": two(9), "planned": two(9, 7, 2)}, red=[strike, row("Naval Recon", "Scout", "0503")])
    assert war["units.Wing.fp"] == 0


def test_a_patrol_covers_a_second_hex():
    """FC-113."""
    war = War(units={"Host": unit("red", "0403", 10), "Picket": unit("blue", "0603", 20, "warship")})
    assert war.refusals("blue", row("Patrol", "Picket", "0803")) == [(1, "FC-113")]
    war.play({"invasion": two(2, 10)}, red=INVADE, blue=[row("Patrol", "Picket", "0503")])
    assert (war["hexes.0503.owner"], war["units.Host.fp"], war.where("Picket")) == ("blue", 0, ["0603"])


FRONT = {"Host": unit("red", "0403", 10), "Watch": unit("blue", "0503", 10)}


def test_conquest_sends_the_loser_next_door_and_banks_the_salvage():
    """FC-113, FC-R111: a rout deals 7 and takes 1, and 7 + 15 salvages 22% of 8."""
    war = War(units=FRONT).play({"invasion": two(12, 2, 7)}, red=INVADE)
    assert (war["hexes.0503.owner"], war.where("Host", "Watch")) == ("red", ["0503", "0603"])
    assert (war.earned("red"), war["factions.red.salvage"], war["units.Watch.fp"]) == (RED_INCOME + 4, 1.75, 3.75)
    assert war.play(red=[row("Build", target="0303", fp=2)]).earned("red") == RED_INCOME + 4 - 0.25


def test_a_loser_that_holds_the_sky_retreats_to_orbit():
    """FC-113."""
    war = War(units=FRONT | {"Ship": unit("blue", "0503", 5, "warship")}, hexes={"0603": None})
    war.play({"invasion": two(12, 2)}, red=INVADE, blue=[row("Defense", "Ship")])
    assert (war.where("Watch"), war["units.Watch.stance"]) == (["0503"], "orbit")


def test_support_counts_toward_a_raid_and_what_cannot_leave_a_lost_world_is_given_up():
    """FC-R119."""
    war = War(
        units=FRONT | {"Wing": unit("red", "0403", 1, "aero"), "Fort": unit("blue", "0503", 2, movement="static")}
    )
    support = row("Ground Support", "Wing", "0503")
    assert war.refusals("red", row("Recon Raid", "Host", "0503"), support) == [(1, "FC-2")]
    assert war.play(red=[support]).where("Wing") == ["0403"]
    war.play({"invasion": two(12, 2)}, red=[*INVADE, support])
    assert (war.where("Wing", "Watch"), war["units.Fort.stance"]) == (["0503", "0603"], "destroyed")


def test_guerillas_have_fought_pay_a_die_and_are_hunted_once_a_turn():
    """FC-113."""
    war = War(units=FRONT)
    assert war.refusals("blue", row("Guerilla Warfare", "Watch")) == [(1, "FC-113")]
    war.play({"invasion": two(12, 2), "guerillas": [2]}, red=INVADE, blue=[row("Defense", "Watch", options="guerilla")])
    assert (war.where("Watch"), war["units.Watch.stance"], war["units.Watch.fp"]) == (["0503"], "guerilla", 1.75)
    assert war.play(red=[row("Battle", "Host", against="blue")])["units.Watch.fp"] == 1.75
    assert war.play({"hunt": two(10)}, red=[row("Guerilla Hunt", "Host")])["units.Watch.stance"] == "open"


def test_a_castle_takes_any_force_at_no_cost():
    war = War(
        turn=2, units={"Watch": unit("blue", "0503", 30, fought_in=1)}, hexes={"0503": {"elements": ["castle-brian"]}}
    )
    war.play(blue=[row("Guerilla Warfare", "Watch")])
    assert (war["units.Watch.stance"], war["units.Watch.fp"]) == ("castle", 30)


def test_an_invasion_spills_over_with_its_pool():
    """FC-114, FC-R111: for six rounds neither transports nor interdictors do more than scratch."""
    war = War(units={"Host": unit("red", "0403", 40), "Wing": unit("blue", "0503", 20, "aero")})
    war.play({"invasion": two(2, 2) * 6}, red=INVADE)
    assert [(invasion.pool, invasion.landed) for invasion in war.world.invasions] == [(6, False)]
    war.play({"invasion": two(12, 2, 7, 2)})
    assert (war["hexes.0503.owner"], war.world.invasions) == ("red", [])
    assert "Salvage pool: 29.00 FP" in war.heard("red")  # 6 from before, 13.5 + 1 aloft, and 7.75 + 0.75 below.


def test_raids_go_first_and_modifiers_last_the_turn():
    """FC-114, FC-R111: blue's commander gains experience against the raid, and keeps it against the battle."""
    war = War(units=FRONT | RAIDERS, options={"critical_events": 3})
    war.play({"raid": two(9, 7, 7, 8, 8, 8)}, red=[row("Battle", "Host", "0503"), row("Recon Raid", "Raiders", "0503")])
    raid, battle = war.heard().split("Battle at")
    assert "Recon Raid at" in raid
    assert " +1 " in next(line for line in battle.split("\n") if line.startswith("blue rolls"))


@pytest.mark.parametrize("posted", [False, True])
def test_a_third_party_fights_only_if_it_posts_its_forces(posted):
    """FC-114."""
    war = War(units=FRONT | {"Wardens": unit("star", "0503", 5)}, factions={"star": {"allies": ["blue"]}})
    war.play(red=[row("Battle", "Host", "0503")], star=[row("Defense", "Wardens")] * posted)
    assert ("Wardens" in war.heard("red")) == posted


def test_allies_who_act_jointly_are_led_by_the_largest_force():
    """FC-114."""
    war = War(units=FRONT | {"Wardens": unit("star", "0504", 15)}, factions={"star": {"allies": ["red"], "mp": 15}})
    joint = {
        side: [row("Invasion", name, "0503", options="joint")] for side, name in (("red", "Host"), ("star", "Wardens"))
    }
    assert war.play({"invasion": two(12, 2)}, **joint)["hexes.0503.owner"] == "star"


def test_tokens_are_made_carried_and_shown():
    """FC-115."""
    war = War(units={"Host": unit("red", "0303", 10)})
    war.play(red=[row("Build", "Host", item="nuclear"), row("Build", target="0303", item="chemical")])
    assert war.earned("red") == RED_INCOME - 25 - 5
    war.play(
        red=[
            row("Transfer Token", "Stockpile 0303", "Host", item="chemical"),
            row("Battle", "Host", "0503", "0403 0503"),
        ]
    )
    assert "Host ☢#" in war.heard("blue")
    assert War().refusals("blue", row("Build", target="0503", item="nuclear")) == [(1, "FC-115")]


def test_a_lone_stockpile_surrenders():
    """FC-115."""
    war = War(units={"Host": FRONT["Host"], "Depot": unit("blue", "0503", 0, "stockpile", tokens={"nuclear": 2})}).play(
        red=INVADE
    )
    assert [unit.tokens for unit in war.world.units_of("red").values() if unit.tokens] == [{"nuclear": 2}]


def test_orbital_tokens_come_back():
    """FC-115."""
    war = War(units={"Ship": unit("red", "0503", 4, "warship"), "Watch": unit("blue", "0503", 10)})
    strike = row("Token Strike", "Ship", "Watch", item="orbital-limited", options="use=damage-1d6")
    assert war.refusals("red", strike, strike) == [(1, "FC-48"), (2, "FC-48")]
    assert [war.play({"strike": [3], "horrors": two(2)}, red=[strike])["units.Watch.fp"] for _ in range(2)] == [7, 4]


def strikes(number, use):
    return [row("Token Strike", "Host", item="nuclear", options=f"use={use}")] * number


ARMED = {"Host": unit("red", "0503", 10, tokens={"nuclear": 9})}


@pytest.mark.parametrize(("successes", "turns"), [(1, 5), (2, 7), (3, 8), (4, 9), (5, 10), (6, 10)])
def test_terror_lengthens_with_each_success(successes, turns):
    """FC-116: the Horrors roll is one more. One of the turns has passed by the time that we look."""
    war = War(units=ARMED).play({"strike": two(10) * successes, "horrors": two(3)}, red=strikes(successes, "terrorism"))
    assert war["hexes.0503.terror"] == turns - 1


def test_horrors_reach_the_neighbours_and_the_biosphere():
    """FC-116, FC-R111: 12 and seven tokens on the ground is 26. Both sabotages fail, and the biosphere rolls 12."""
    war = War(units=ARMED).play({"strike": two(2) * 7, "horrors": two(12, 2, 2, 12)}, red=strikes(7, "biosphere"))
    assert [war[f"hexes.{name}.terror"] for name in ("0403", "0503", "0603", "0703")] == [2, 2, 2, 0]
    assert (war["hexes.0503.world"], war["units.Host.tokens.nuclear"]) == ("member", 2)


def test_a_destroyed_warship_leaves_a_wreck_and_survivors():
    """FC-117: the rulebook's SLS Target takes 5, fails its survival roll, and is salvageable on a 10."""
    war = War(units=SHIP | {"Target": unit("blue", "0503", 6, "warship", hull=4)})
    war.play({"naval": two(8, 2, 12, 3, 7, 10)}, red=[row("Naval Engagement", "Ship", "0503")])
    wreck = war.world.units["Wreck of Target (blue)"]
    assert (wreck.hex, wreck.fp, wreck.hull, wreck.restore_to) == ("0503", 0, 4, 6)
    assert (war["units.Target.type"], war["units.Target.fp"]) == ("aero", 1.5)


def hulk(faction, hex):
    return {"Hulk": unit(faction, hex, 0, "warship", hull=4, restore_to=6, mp_bonus=50)}


def test_a_wreck_moves_at_half_fights_when_whole_and_then_adds_its_mp():
    """FC-117."""
    war, states = War(units=hulk("red", "0303")), []
    for fp in 1.75, 0.25, 2, 2:
        assert war.play(red=[row("Salvage", "Hulk", fp=fp)]).earned("red") == RED_INCOME - fp
        tries = row("Move", "Hulk", path="0403"), row("Naval Engagement", "Hulk", "0403")
        states.append((*(not war.refusals("red", order) for order in tries), war.review("red").mp_pool))
    assert states == [(False, False, 200), (True, False, 200), (True, True, 200), (True, True, 250)]


def test_salvage_needs_a_yard_and_peace():
    """FC-117."""
    salvage = row("Salvage", "Hulk")
    assert War(units=hulk("red", "0403")).refusals("red", salvage) == [(1, "FC-117")]
    assert not War(units=hulk("red", "0403") | {"Yard": unit("red", "0403", 1, "jumpship", yardship=True)}).refusals(
        "red", salvage
    )
    war = War(units=hulk("red", "0303") | {"Wing": unit("blue", "0303", 1, "aero")}).play(red=[salvage])
    assert (war["units.Hulk.fp"], war.earned("red")) == (0, RED_INCOME)


def test_a_wreck_changes_hands_or_is_scuttled_once_a_turn():
    """FC-117."""
    assert War(units=hulk("blue", "0503") | {"Host": FRONT["Host"]}).play(red=INVADE)["units.Hulk.faction"] == "red"
    war, scuttle = (
        War(units=hulk("blue", "0503") | SHIP | {"Wing": unit("red", "0403", 1, "aero")}),
        row("Scuttle Wreck", "Ship", "Hulk", "0503"),
    )
    assert war.refusals("red", scuttle, scuttle | {"unit": "Wing"}) == [(2, "FC-117")]
    assert [war.play({"scuttle": two(total)}, red=[scuttle])["units.Hulk.stance"] for total in (8, 9)] == [
        "open",
        "destroyed",
    ]


def test_a_prize_only_moves_until_it_has_a_crew():
    """FC-117: 4 FP of hull are 3.5 under a green crew."""
    war = War(
        units={"Ship": unit("red", "0403", 10, "warship", marines=10), "Target": unit("blue", "0503", 4, "warship")},
        options={"critical_events": 1},
    )
    war.play({"naval": two(8, 4, 8, 4, 7, 7)}, red=[row("Boarding", "Ship", "Target", "0503")])
    assert (war["units.Target (red).fp"], war["units.Target (red).quality"], war["units.Target.fp"]) == (
        3.5,
        "green",
        0,
    )
    assert war.refusals("red", row("Naval Engagement", "Target", "0603")) == [(1, "FC-117")]
    war.play(red=[row("Move", "Target", path="0403 0303")])
    assert (war["units.Target (red).fp"], war["units.Target (red).quality"]) == (4, "regular")


def test_building_and_training_have_their_prices():
    """FC-R109, FC-R113: 10 regular FP are 13.75 as veterans."""
    war = War(units={"Host": unit("red", "0303", 10)}, options={"costs": {"fp": 2}})
    war.play(red=[row("Train", "Host"), row("Build", target="0303", name="Levy", fp=3), row("Build", target="0303 rs")])
    assert (war.earned("red"), war["units.Host.fp"], war["units.Levy (red).fp"]) == (
        RED_INCOME - 3.75 - 6 - 75,
        13.75,
        3,
    )
    assert ["rs" in war.world.hexes["0303"].elements, "rs" in war.play().world.hexes["0303"].elements] == [False, True]
    assert War().refusals("red", row("Build", target="0303", fp=22.25)) == [(1, "FC-R113")]

"""Sections 7.5 and 7.10.3: how a battle opens; and our rulings on how it ends."""

import pytest

import fracas
from tests.degree_skirmish.table import blue, fight, play, red, skirmish, unit

PLACES = "ann.location", "bo.location"
SEEN = "ann.awareness.blue", "bo.awareness.red"


def ambush(name, distance):
    return {"engage": {"unit": name, "skill": "ambush", "distance": distance}}


@pytest.mark.parametrize(
    ("distance", "places"), [("present", (5, 5)), ("close", (5, 6)), ("far", (4, 6)), ("very-far", (3, 7))]
)
def test_an_ambusher_picks_the_distance_and_gains_its_degree(distance, places):  # DS-46 DS-R16
    facts = fight(4, 9, ann=red(None, ambush=4), bo=blue(None), sides={"red": ambush("ann", distance)})
    assert facts.of(*PLACES, *SEEN, "ann.ops", "engagement") == (*places, "fogged", "fogged", 4, "ambush")


def test_all_roll_again_until_a_scout_wins_and_finds_the_enemy():  # DS-20 DS-21
    facts = fight(9, 9, 2, 9, 1, 7, ann=red(None), bo=blue(None))
    assert facts.of(*PLACES, *SEEN, "engagement") == (1, 7, "fogged", "concealed", "recon")
    assert facts.of("sides.red.won_engagement", "sides.blue.won_engagement") == (True, False)


@pytest.mark.parametrize(("dice", "recon"), [((1, 2), 2), ((), 0)])
def test_if_all_win_or_nobody_can_they_start_very_far_apart(dice, recon):  # DS-23 DS-R16
    facts = fight(*dice, ann=red(None, recon=recon), bo=blue(None, recon=recon))
    assert facts.of(*PLACES, *SEEN, "engagement") == (3, 7, "fogged", "fogged", "all")


def test_rival_ambushers_draw_for_the_distance_and_for_the_ops():  # DS-22
    units = {"ann": red(None, ambush=4), "bo": blue(None, ambush=4), "cy": unit("green", None)}
    facts = fight(3, 4, 9, 2, 1, **units, sides={"red": ambush("ann", "far"), "blue": ambush("bo", "close")})
    assert facts.of(*PLACES, "cy.location", "ann.ops", "bo.ops") == (5, 4, 6, 3, 0)


def test_the_map_grows_to_fit_the_sides():  # DS-R16
    facts = fight(1, 1, ann=red(None), bo=blue(None, "move 2"), field={"size": 3})
    assert facts.of(*PLACES) == (1, 4)


def test_in_two_dimensions_the_row_runs_along_the_middle():  # DS-R17
    assert fight(1, 1, ann=red(None), bo=blue(None), field={"map": "grid"}).of(*PLACES) == ("3,5", "7,5")


def test_a_units_own_location_and_awareness_override_the_engagement():  # DS-R16
    facts = fight(1, 1, ann=red(None), bo=blue(9, awareness={"red": "revealed"}))
    assert facts.of(*PLACES, *SEEN) == (3, 9, "fogged", "revealed")


def test_a_side_chooses_among_its_able_units_and_again_at_each_reroll():  # DS-20
    units = {"ann": red(None, ambush=3), "late": red(1, recon=9, arrives=2), "bo": blue(None)}
    assert play(**units).menu == ["ambush ann", "recon ann"]
    assert play("recon ann", "ambush ann", "close", dice=[9, 9, 3, 9], **units).facts.of(*PLACES) == (5, 6)


def test_a_late_arrival_keeps_its_side_alive_and_meets_its_neighbors():  # DS-R10 DS-R16
    units = {"ann": red(4, "attack cy", attack=3), "cy": blue(4), "bo": blue(5, arrives=2)}
    assert fight(3, **units).of("winner", "bo.location", "bo.awareness.red") == ("none", "none", "fogged")
    assert fight(3, **units, rounds=2).of("bo.location", "bo.awareness.red") == (5, "revealed")


def test_the_battle_ends_at_once_but_the_environment_strikes_as_a_whole():  # DS-R10
    burning = {"locations": {5: {"hazard": 3}}, "rounds": 5}
    assert fight(3, ann=red(5, "attack bo", "defend", attack=3), bo=blue(5), **burning).of("winner", "rounds") == (
        "red",
        1,
    )
    assert fight(3, 3, ann=red(5), bo=blue(5), **burning).of("winner", "sides.red.standing") == ("none", 0)


def test_a_unit_withdraws_from_the_edge_with_its_passengers():  # DS-R23
    given = {"cy": red(None, aboard="ann"), "options": {"withdrawal": True}}
    facts = fight(ann=red(1, "withdraw", systems={}), bo=blue(2), **given)
    assert facts.of("winner", "ann.status", "cy.status", "cy.hp") == ("blue", "withdrawn", "withdrawn", 3)
    assert fight(ann=red(2, "withdraw", systems={}), bo=blue(5), **given).skipped
    assert fight(ann=red(1, "withdraw", systems={}), bo=blue(1), **given).skipped


def test_a_unit_that_surrenders_cannot_be_attacked():  # DS-R24
    units = {"ann": red(4, "move 5", "surrender"), "bo": blue(5, "attack ann", attack=3), "cy": red(1)}
    facts = fight(**units, options={"surrender": True})
    assert facts.of("ann.status", "sides.red.standing", "winner") == ("surrendered", 1, "none")
    assert "out of the fight" in facts.skipped[0]


def test_holding_the_objective_alone_for_long_enough_wins():  # DS-R25
    given = {"ann": red(5), "rounds": 6, "options": {"hold_location": 5, "hold_rounds": 2}}
    assert fight(**given, bo=blue(8)).of("winner", "rounds") == ("red", 2)
    passing_through = blue(7, orders={"each": ["move 1"]})
    assert fight(**given, bo=passing_through).of("winner", "rounds") == ("red", 4)


def test_survivors_keep_their_damage_and_their_passengers():
    bo = blue(5, systems={"propulsion": 4}, front_armor=1)
    units = {"ann": red(4, "attack bo", "attack di", attack=3), "bo": bo, "cy": blue(None, aboard="bo"), "di": blue(5)}
    table = play(dice=[3, 3], **units)
    left = table.battle.survivors(table)["units"]
    assert list(left) == ["ann", "bo", "cy"]
    assert (left["bo"]["front_armor"], left["bo"]["systems"], left["cy"]["aboard"]) == (
        {"default": 0},
        {"propulsion": 2},
        "bo",
    )
    assert fracas.run(skirmish(**left), seed=1).facts["units.bo.systems.propulsion"] <= 2

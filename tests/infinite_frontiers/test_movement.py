"""Moves over real terrain, and retreats."""

from math import hypot

import pytest

from tests.infinite_frontiers.playing import blue, play, red

CUP = [[10, 6], [14, 6], [14, 14], [10, 14], [10, 13], [13, 13], [13, 7], [10, 7]]


def moved(order, start=(5, 10), others=(), terrain=(), **fields):
    units = {"r": red(*start, order, **fields), "far": blue(35, 35)} | dict(others)
    return play(units, terrain=dict(terrain))


def block(x, y, width, depth, height=5, kind="impassable"):
    return {f"block-{x}-{y}": {"rect": [x, y, width, depth], "height": height, "kind": kind}}


def test_a_move_is_4_inches_and_the_body_that_is_left():
    """IF-16, IF-R15"""
    assert moved("move 30,10", body=5).of("r", "x") == 14
    assert moved("move 30,10", body=5, wounds={"body": 3}).of("r", "x") == 11


@pytest.mark.parametrize(
    ("goal", "athletics", "die", "outcome"),
    [(30, 3, 6, (16, 3)), (13, 3, 6, (13, 1)), (30, 0, 6, (13, 1)), (30, 3, 2, (13, 1))],
)
def test_a_sprint_is_paid_for_only_if_needed_useful_and_affordable(goal, athletics, die, outcome):
    """IF-17"""
    assert (
        moved(f"sprint {goal},10", talents={"athletics": athletics}, initiative=die).of("r", "x", "ap_spent") == outcome
    )


@pytest.mark.parametrize(("height", "stop"), [(1, (13, 1)), (2, (11, 2)), (3, (10, 3)), (3.5, (9.5, 0))])
def test_a_climb_of_more_than_an_inch_is_paid_for_whole_or_not_made(height, stop):
    """IF-R22, IF-R24"""
    assert moved("move 20,10", terrain=block(10, 0, 20, 36, height, "solid")).of("r", "x", "z") == stop


def test_a_unit_that_cannot_pay_to_get_clear_of_a_roof_stays_on_its_edge():
    for height in 1.8, 5:
        game = moved("move 30,10", start=(14, 10), terrain=block(10, 0, 10, 36, height, "solid"))
        assert game.of("r", "x", "z") == (20, height)


def test_a_leg_that_grazes_the_corner_of_a_roof_does_not_climb_it():
    """IF-R24"""
    assert moved("move 20,25", terrain=block(7, 8, 4, 4, kind="solid")).of("r", "x", "y") == (10.66, 15.66)


def test_an_objective_under_an_enemy_has_no_route():
    """IF-R24"""
    game = play({"r": red(5, 10, "move flag"), "b": blue(10, 10)}, objectives={"flag": {"at": [10, 10]}})
    assert game.of("r", "x", "ap_spent") == (5, 0)


def test_roofs_of_one_height_that_meet_are_one_roof():
    roofs = block(2, 5, 6, 10, 4, "solid") | block(8, 5, 8, 10, 4, "solid")
    assert moved("move 13,10", terrain=roofs).of("r", "x", "z") == (13, 4)


def test_a_route_goes_round_a_wall_or_over_it_whichever_is_cheaper():
    over, around = (moved("move 20,10", terrain=block(7, 2, 1, 12, height, "solid")) for height in (1.2, 6))
    assert over.of("r", "x", "y") == (10.6, 10)
    assert around.of("r", "y") > 13


def test_a_route_leaves_a_concave_piece_by_its_mouth():
    """IF-R24"""
    cup = {"cup": {"polygon": CUP, "height": 5, "kind": "impassable"}}
    game = moved("move 16,11", start=(12, 11), terrain=cup)
    left = 8 - hypot(2.5, 1.5) - 2
    assert game.of("r", "x", "y") == (round(9.5 + left, 2), 14.5)


def test_the_hollow_of_a_concave_piece_is_open_ground():
    game = moved("move 12,10", terrain={"cup": {"polygon": CUP, "height": 5}})
    assert game.of("r", "x", "z") == (12, 0)


def test_a_route_goes_round_an_enemy_but_through_a_friend():
    """IF-R24"""
    assert moved("move 13,10", others={"b": red(9, 10)}).of("r", "x", "y") == (13, 10)
    x, y = moved("move 13,10", others={"b": blue(9, 10)}).of("r", "x", "y")
    assert hypot(13 - x, 10 - y) == pytest.approx(2 * hypot(3, 1) + 2 - 8, abs=0.01)


def test_an_enemy_in_a_doorway_leaves_no_route_and_the_move_costs_nothing():
    walls = block(10, 0, 1, 9) | block(10, 11, 1, 25)
    assert moved("move 12,10", terrain=walls).of("r", "x") == 12
    assert moved("move 12,10", terrain=walls, others={"b": blue(10.5, 10)}).of("r", "x", "ap_spent") == (5, 0)


def test_a_wide_base_does_not_fit_a_narrow_gap():
    walls = block(10, 0, 1, 9) | block(10, 11, 1, 25)
    assert [moved("move 13,10", terrain=walls, base=base).of("r", "x") for base in (2, 2.1)] == [13, 5]


def test_a_move_stops_short_of_a_friend_and_at_the_base_of_a_unit_that_it_names():
    assert moved("move 10.2,10", others={"b": red(10, 10)}).of("r", "x") == 9
    assert moved("move b", others={"b": blue(10, 10, base=2)}).of("r", "x") == 8.5
    assert moved("move b", others={"b": blue(6, 10)}).of("r", "ap_spent") == 0


def fleeing(x, y, rounds=1, terrain=(), others=(), **options):
    units = {"b": blue(x, y, "attack r", state="broken"), "b2": blue(30, 33), "r": red(30, 20)} | dict(others)
    return play(units, options, rounds=rounds, terrain=dict(terrain))


def test_a_broken_unit_runs_for_the_nearest_edge_and_flees():
    """IF-50, IF-R19, IF-R21"""
    assert fleeing(20, 12).of("b", "x", "y", "state", "ap_spent", "attacks") == (20, 4, "broken", 0, 0)
    gone = fleeing(20, 12, rounds=2)
    assert (gone.of("b", "y", "state"), gone.facts["sides.red.vp"]) == ((0.5, "fled"), 1)


@pytest.mark.parametrize(("start", "stop"), [((18, 18), (10, 18)), ((26, 10), (34, 10)), ((10, 26), (2, 26))])
def test_edges_that_tie_go_west_east_south_north(start, stop):
    assert fleeing(*start).of("b", "x", "y") == stop


def test_a_retreat_goes_round_an_obstacle():
    """IF-R19, IF-R24"""
    game = fleeing(8, 18, terrain=block(3, 12, 2, 9))
    beyond = (8 - hypot(2.5, 3.5) - 3) / hypot(2, 3.5)
    assert game.of("b", "x", "y") == (round(2.5 - 2 * beyond, 2), round(21.5 - 3.5 * beyond, 2))


def test_a_retreat_passes_over_an_edge_with_no_route_and_may_have_none_at_all():
    assert fleeing(6, 12, terrain=block(2, 0, 1, 36)).of("b", "x", "y") == (6, 4)
    pen = block(4, 10, 4, 1) | block(4, 13, 4, 1) | block(4, 11, 1, 2) | block(7, 11, 1, 2)
    assert fleeing(6, 12, terrain=pen).of("b", "x", "y", "state") == (6, 12, "broken")


def test_a_retreat_draws_reactions_unless_it_reaches_the_edge():
    """IF-R19"""
    watcher = {"r": red(20, 18, "overwatch", react=["attack"])}
    assert [fleeing(x, 18, others=watcher).of("r", "reactions") for x in (12, 8)] == [1, 0]


def test_by_option_a_broken_unit_rallies_after_one_turn():
    assert fleeing(20, 12, rounds=2, broken="one-turn").of("b", "y", "state", "attacks") == (4, "steady", 1)

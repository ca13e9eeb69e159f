"""Initiative, the order of turns, actions and the Losing Player."""

import pytest

import fracas
from tests.infinite_frontiers.playing import HIT, blue, play, red, scenario, unit

ROLLING = {"initiative": None}
LOSING = {"losing_cap": 6}


def test_a_die_for_each_unit_gives_its_ap_and_its_turn_afresh_each_round():
    """IF-1, IF-7, IF-11, IF-26, IF-R2"""
    game = play({"b": blue(30, 30, **ROLLING), "r": red(5, 5, **ROLLING)}, dice=[2, 6, 5, 1], rounds=2)
    assert game.told("IF-7") == ["r (red), 6 AP", "b (blue), 2 AP", "b (blue), 5 AP", "r (red), 1 AP"]


def test_dice_go_by_priority_then_to_leaders_then_in_file_order():
    """IF-2, IF-3, IF-R4"""
    units = {
        "plain": red(2, 2, **ROLLING),
        "chief": red(10, 2, talents={"leader": 1}, squad=["aide"], **ROLLING),
        "aide": red(11, 2, **ROLLING),
        "pet": red(20, 2, **ROLLING),
        "foe": blue(30, 30),
    }
    game = play(units, dice=[1, 4, 6, 2], sides={"red": {"priority": ["pet"]}})
    assert [game.of(name, "initiative") for name in ("pet", "chief", "aide", "plain")] == [6, 4, 4, 2]


def test_a_player_assigns_dice_and_may_leave_a_spare_one_unused():
    """IF-2"""
    units = {"chief": red(10, 2, talents={"leader": 1}, squad=["aide"], **ROLLING), "aide": red(11, 2, **ROLLING)}
    game = play(units | {"foe": blue(30, 30)}, dice=[6, 2], answers={"IF-2": ["-"]})
    assert game.of("chief", "initiative") == 2


def test_a_fixed_list_of_dice_runs_out_and_many_dice_are_all_rolled():
    crowd = {f"r{n}": red(2 + 2 * n, 2, **ROLLING) for n in range(14)}
    game = play(crowd | {"b": blue(30, 30, initiative=[4])}, dice=[1] * 13 + [5] + [2] * 14 + [6], rounds=2)
    assert game.turns()[:2] == ["r0", "b"]
    assert game.of("b", "initiative") == 6


def test_the_larger_side_wins_a_tie_and_settles_its_own():
    """IF-8"""
    units = {"r": red(5, 5, initiative=3), "b1": blue(30, 30), "b2": blue(20, 30)}
    assert play(units, sides={"blue": {"priority": ["b2"]}}).turns() == ["b2", "b1", "r"]


@pytest.mark.parametrize(
    ("sides", "dice", "first"),
    [(2, [3], "a"), (2, [4], "b"), (3, [2], "a"), (3, [4], "b"), (3, [5], "c"), (4, [5, 6, 4], "d")],
)
def test_a_tie_die_is_shared_out_low_faces_first(sides, dice, first):
    """IF-8, IF-R3"""
    units = {name: unit(name, 5 + 5 * place, 5) for place, name in enumerate("abcd"[:sides])}
    assert play(units, dice=dice).turns()[0] == first


@pytest.mark.parametrize(("order_by", "turns"), [("rolled", ["r", "b", "r2"]), ("unspent", ["r", "r2", "b"])])
def test_spending_lowers_the_order_only_by_option(order_by, turns):
    """IF-R3"""
    units = {
        "r": red(5, 5, "attack b"),
        "r2": red(9, 5, initiative=3),
        "b": blue(5, 15, initiative=4, react=["attack"]),
    }
    assert play(units, {"order_by": order_by}).turns() == turns


def test_actions_cost_ap_and_attacking_does_not_end_the_turn():
    """IF-10, IF-18, IF-51, IF-R1"""
    units = {"r": red(5, 5, "attack b", "move 6,5", "overwatch", initiative=3), "b": blue(5, 15, initiative=1)}
    assert play(units).of("r", "attacks", "x", "ap_spent") == (1, 6, 3)
    dear = play(units, {"move_ap": 3})
    assert dear.of("r", "x", "ap_spent") == (5, 2)
    assert dear.told("IF-10") == ['r skips "move 6,5": it costs 3 AP, and r has 2']


def test_a_skipped_order_is_told_only_to_its_own_side():
    data = scenario({"r": red(5, 5, "cover"), "b": blue(5, 15)})
    skipped = {seat: [e for e in fracas.run(data, seat=seat).events if e.kind == "skipped"] for seat in ("red", "blue")}
    assert (len(skipped["red"]), len(skipped["blue"])) == (1, 0)


def test_switching_weapons_is_an_interact():
    """IF-21"""
    units = {"r": red(5, 5, "switch cannon", "attack b", weapons=["axe", "cannon"]), "b": blue(5, 15)}
    game = play(units, successes=[HIT], rounds=2)
    assert (game.facts["weapons.cannon.attacks"], game.of("r", "ap_spent")) == (2, 3)


def test_the_losing_player_gains_after_every_turn_and_climbs_the_order():
    """IF-12, IF-13, IF-14, IF-15, IF-R7"""
    units = {
        "r1": red(5, 5),
        "r2": red(9, 5, initiative=2),
        "r3": red(13, 5, initiative=1),
        "b": blue(5, 30, initiative=2),
    }
    game = play(units, LOSING)
    assert game.turns() == ["r1", "b", "r2", "r3"]
    assert (game.facts["sides.blue.bonus_ap"], game.facts["sides.red.bonus_ap"]) == (4, 0)
    assert play(units, {"losing_cap": 3}, rounds=2).facts["sides.blue.bonus_ap"] == 6


def test_with_level_numbers_the_side_behind_on_vp_is_losing_and_otherwise_nobody():
    """IF-13"""
    units = {"r": red(5, 5, "attack b1", weapons=["doom"]), "b1": blue(5, 15), "b2": blue(30, 30)}
    assert play(units, LOSING, [HIT]).facts["sides.blue.bonus_ap"] == 2
    level = play({"r": red(5, 5), "b": blue(5, 15)}, LOSING)
    assert level.facts["sides.blue.bonus_ap"] == level.facts["sides.red.bonus_ap"] == 0


def test_two_sides_that_are_equally_worst_get_nothing():
    """IF-R7"""
    units = {"r1": red(5, 5), "r2": red(9, 5), "b": blue(5, 30), "g": unit("green", 30, 30)}
    assert play(units, LOSING).told("IF-14") == []


def test_a_squad_on_1_that_gets_the_bonus_has_2_ap_each():
    """IF-14, IF-15"""
    squad = {
        "chief": blue(5, 30, "overwatch", "attack r0", initiative=1, talents={"leader": 1}, squad=["aide"]),
        "aide": blue(6, 30, "overwatch", "attack r0"),
    }
    reds = {f"r{n}": red(5 + 2 * n, 10, initiative=die) for n, die in enumerate([6, 1, 1])}
    game = play(reds | squad, {"losing_cap": 1}, sides={"blue": {"bonus": ["aide"]}})
    assert game.turns()[1] == "chief"
    assert game.of("chief", "ap_spent") == game.of("aide", "ap_spent") == 2

"""Reactions, stances, objectives and victory."""

import pytest

from tests.infinite_frontiers.playing import HIT, blue, play, red, unit

CRATE = {"crate": {"rect": [2, 14, 2.5, 2], "height": 1}}


def test_a_target_may_react_hit_or_miss_at_double_the_price():
    """IF-22, IF-23, IF-R8"""
    units = {"r": red(5, 5, "attack b"), "b": blue(5, 15, react=["attack"]), "idle": blue(8, 15, react=["attack"])}
    game = play(units)
    assert (game.of("b", "reactions", "ap_spent"), game.of("idle", "reactions")) == ((1, 2), 0)
    units["b"]["initiative"] = 1
    assert play(units).of("b", "reactions") == 0


@pytest.mark.parametrize(("y", "options", "reactions"), [(8, {}, 1), (7.9, {}, 0), (7.9, {"reaction_range": 7}, 1)])
def test_a_move_triggers_if_it_ends_within_6_inches(y, options, reactions):
    """IF-R8"""
    assert (
        play({"r": red(5, 5, f"move 5,{y}"), "b": blue(5, 15, react=["attack"])}, options).of("b", "attacks")
        == reactions
    )


def test_a_reactor_takes_each_action_once_a_turn_and_triggers_nothing():
    """IF-10, IF-R8"""
    units = {
        "r": red(5, 5, "move 5,9", "attack b", react=["attack"]),
        "b": blue(5, 15, initiative=5, react=["attack", "cover"]),
    }
    game = play(units, terrain=CRATE)
    assert (game.of("b", "attacks", "reactions"), game.of("r", "reactions")) == ((1, 2), 0)


def test_a_squads_move_is_one_trigger_and_only_its_movers_may_be_attacked():
    """IF-R8"""
    units = {
        "chief": red(5, 5, "move 5,10", talents={"leader": 1}, squad=["aide"]),
        "aide": red(6.5, 5),
        "other": red(9, 12, initiative=1),
        "b": blue(5, 15, initiative=5, weapons=["cannon"], react=["attack other", "attack", "cover"]),
    }
    game = play(units, successes=[HIT], terrain=CRATE)
    assert [game.of(name, "hp") for name in ("chief", "aide", "other")] == [6, 6, 12]
    assert game.of("b", "reactions") == 1


def dash(watcher_plan, **options):
    """A run from behind one hut to behind another, seen only on the way."""
    huts = {name: {"rect": [x, 20, 3, 1], "height": 5} for name, x in (("west", 5), ("east", 12))}
    units = {"r": red(10, 5, *watcher_plan, react=["attack", "move 9,5"]), "b": blue(6.5, 22, "move 13.5,22")}
    return play(units, options, terrain=huts).of("r", "attacks", "x", "ap_spent")


def test_overwatch_sees_the_whole_route_but_fires_where_it_ends():
    """IF-20, IF-24, IF-R8, IF-R9"""
    assert dash([]) == (0, 10, 0)
    assert dash(["overwatch"]) == (0, 9, 3)
    assert dash(["overwatch"], reaction_fire="exposed") == (1, 10, 3)
    assert dash(["overwatch"], overwatch="discount") == (0, 9, 2)


def test_overwatch_answers_any_action_and_by_option_is_required():
    """IF-R9"""
    assert play({"r": red(5, 5, "overwatch", react=["attack"]), "b": blue(5, 25, "overwatch")}).of("r", "attacks") == 1
    units = {"r": red(5, 5, "attack b"), "b": blue(5, 15, react=["attack"])}
    assert play(units, {"overwatch": "required"}).of("b", "attacks") == 0


def test_cover_needs_terrain_and_lasts_until_the_unit_moves_or_starts_a_turn():
    """IF-19, IF-37, IF-R10"""

    def difficulties(x, plan):
        units = {"r": red(5, 5, "attack b"), "b": blue(x, 15, plan=[plan, []])}
        return play(units, terrain=CRATE, rounds=3).difficulties()

    assert difficulties(5.05, ["cover"]) == [2, 4, 2]
    assert difficulties(5.1, ["cover"]) == [2, 2, 2]
    assert difficulties(5.05, ["cover", "move 6,15"]) == [2, 2, 2]


def test_an_objective_is_held_by_the_most_unbroken_units():
    """IF-R20"""
    flag = {"flag": {"at": [18, 18], "vp": 2, "radius": 20}}
    units = {"r": red(18, 17), "b1": blue(18, 20), "b2": blue(20, 20)}
    assert play(units, objectives=flag, rounds=2).facts["sides.blue.vp"] == 4
    units["b2"]["state"] = "broken"
    assert play(units, objectives=flag).facts["objectives.flag.holder"] == "none"


def test_a_device_scores_once_for_the_first_within_an_inch():
    """IF-21, IF-R20"""
    units = {
        "far": red(18, 16.4, "interact box"),
        "b": blue(19.5, 18, "interact box"),
        "r": red(17, 18, "interact box"),
    }
    units["r"]["initiative"] = 1
    game = play(units, objectives={"box": {"at": [18, 18], "kind": "device"}}, rounds=2)
    assert (game.facts["sides.red.vp"], game.facts["sides.blue.vp"], game.facts["winner"]) == (0, 1, "blue")


def test_an_item_drops_where_its_carrier_falls_and_scores_at_the_end():
    """IF-R20"""
    units = {
        "thief": red(18, 18, "interact gem", "move 18,12"),
        "mate": red(2, 2),
        "b": blue(22, 12, "attack thief", "move gem", "interact gem", weapons=["doom"]),
    }
    gem = {"gem": {"at": [18, 18], "kind": "item", "vp": 5}}
    assert play(units, objectives=gem).facts["sides.red.vp"] == 5
    game = play(units, successes=[HIT], objectives=gem)
    assert (game.of("b", "x", "y"), game.facts["sides.blue.vp"], game.facts["sides.red.vp"]) == ((18, 12), 6, 0)


def test_the_last_side_standing_wins_at_once_whatever_the_score():
    """IF-R21"""
    units = {"r": red(5, 5, "attack b", "move 6,5", weapons=["doom"]), "b": blue(5, 15, vp=0)}
    game = play(units, successes=[HIT], rounds=5)
    assert (game.facts["winner"], game.facts["rounds"], game.of("r", "x")) == ("red", 1, 5)


def test_a_loss_scores_for_every_other_side_and_a_tie_has_no_winner():
    """IF-R21"""
    units = {"r": red(5, 5, "attack b", weapons=["doom"]), "b": blue(5, 15, vp=3), "g": unit("green", 30, 30)}
    facts = play(units, successes=[HIT]).facts
    assert [facts[f"sides.{side}.vp"] for side in ("red", "blue", "green")] == [3, 0, 3]
    assert facts["winner"] == "none"

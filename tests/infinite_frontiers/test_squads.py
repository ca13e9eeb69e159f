"""Squads: following, breaking up and re-forming."""

from tests.infinite_frontiers.playing import HIT, PANIC, blue, play, red


def squad(*plan, first=(), second=(), **leader):
    """A Leader at 10,10 with a follower to the north, another beyond it, and an enemy far off."""
    return {
        "chief": red(10, 10, *plan, **({"talents": {"leader": 2}, "squad": ["link", "tail"]} | leader)),
        "link": red(10, 11.5) | dict(first),
        "tail": red(10, 13) | dict(second),
        "foe": blue(30, 10, initiative=1),
    }


def test_followers_copy_the_leaders_move_for_nothing():
    """IF-3, IF-6, IF-R6"""
    game = play(squad("move 15,12"))
    assert [game.of(name, "x", "y", "ap_spent") for name in ("link", "tail")] == [(15, 13.5, 0), (15, 15, 0)]
    assert game.turns() == ["chief", "foe"]


def test_a_column_steps_into_the_places_that_it_leaves():
    """IF-R6"""
    game = play(squad("move 10,11.5"))
    assert [game.of(name, "y") for name in ("chief", "link", "tail")] == [11.5, 13, 14.5]


def test_a_follower_with_a_move_of_its_own_stays_and_is_in_the_way():
    """IF-R6"""
    game = play(squad("move 10,11.5", first={"plan": ["move 8,11.5"]}))
    assert game.of("chief", "y") == 10.5
    assert game.of("link", "x", "ap_spent") == (8, 1)


def test_a_follower_with_no_plan_copies_a_planned_move_even_if_it_could_charge():
    """IF-R6"""
    units = squad("move 6,10", first={"weapons": ["axe"]}) | {"foe": blue(15, 11.5, initiative=1)}
    del units["link"]["plan"]
    assert play(units).of("link", "x", "y") == (6, 11.5)


def test_each_follower_adds_its_own_athletics_to_a_sprint():
    """IF-17, IF-R6"""
    fit = {"talents": {"athletics": 4}}
    game = play(squad("sprint 22,10", first=fit, talents={"leader": 2, "athletics": 4}))
    assert game.of("link", "x", "squad") == (22, "chief")
    assert game.of("tail", "x", "squad") == (10, "none")


def test_a_follower_who_cannot_copy_the_move_finds_another_place_in_formation():
    silo = {"silo": {"rect": [14, 12.5, 3, 3], "height": 5, "kind": "impassable"}}
    game = play(squad("move 15,10"), terrain=silo)
    assert game.of("tail", "squad", "ap_spent") == ("chief", 0)
    assert game.of("tail", "x") > 12


def test_a_player_places_followers_and_picks_who_acts_first():
    """IF-6, IF-9"""
    units = squad("move 15,10")
    for name in "link", "tail":
        del units[name]["plan"]
    answers = {
        "IF-6": ["elsewhere", "stay"],
        "IF-R6": ["move 15,8.5"],
        "IF-9": ["tail"],
        "IF-10": ["attack foe", "pass", "attack foe", "pass"],
    }
    game = play(units, answers=answers)
    assert (game.of("link", "x", "y"), game.of("tail", "x", "y")) == ((15, 8.5), (10, 13))
    assert [text.split()[0] for text in game.told("IF-34")] == ["tail", "link"]


def test_a_reaction_move_brings_nobody_along():
    """IF-R6"""
    units = squad(react=["move 5,10"]) | {"foe": blue(30, 10, "attack chief")}
    game = play(units)
    assert (game.of("chief", "x", "squad"), game.of("link", "x")) == ((5, "none"), 10)


def test_a_broken_chain_drops_the_followers_beyond_it_until_it_is_mended():
    """IF-5, IF-25, IF-R5"""
    units = squad(first={"plan": [["move 5,11.5"], ["move 10,11.5"], []]})
    assert [play(units, rounds=n).of("tail", "squad") for n in (1, 2)] == ["none", "chief"]
    assert play(units, rounds=3).turns() == ["chief", "foe", "chief", "link", "tail", "foe", "chief", "foe"]


def test_two_followers_within_3_inches_keep_each_other_in_formation():
    """IF-5, IF-R5"""
    game = play(squad(first={"plan": ["move 11.2,13"]}))
    assert game.of("link", "squad") == game.of("tail", "squad") == "chief"


def test_when_the_leader_falls_those_yet_to_act_go_alone_with_their_ap():
    """IF-R5"""
    units = squad(initiative=2) | {"foe": blue(30, 10, "attack chief", weapons=["doom"])}
    game = play(units, successes=[HIT])
    assert game.told("IF-7")[1:] == ["link (red), 2 AP", "tail (red), 2 AP"]


def test_followers_finish_a_turn_in_which_their_leader_falls_unless_they_shared_its_ap():
    """IF-R4, IF-R5"""
    units = squad("attack foe", first={"plan": ["attack foe"]})
    units["foe"] = blue(30, 10, weapons=["doom"], react=["attack"])
    game = play(units, successes=[0, HIT])
    assert (game.of("chief", "state"), game.of("link", "attacks")) == ("defeated", 1)
    assert game.turns() == ["chief", "foe"]
    assert play(units, {"squad_ap": "shared"}, [0, HIT]).of("link", "attacks") == 0


def test_a_broken_follower_leaves_at_once_and_retreats_in_a_turn_of_its_own():
    """IF-R5, IF-R19"""
    units = squad(initiative=2) | {"foe": blue(30, 10, "attack tail", weapons=["cannon"])}
    game = play(units, successes=[HIT], morale=[PANIC])
    assert game.turns() == ["foe", "chief", "tail"]
    assert game.of("tail", "x", "squad") == (2, "none")


def test_a_shared_purse_runs_out():
    """IF-R4"""
    shooter = {"plan": ["attack foe"]}
    game = play(squad("attack foe", first=shooter, second=shooter, initiative=2), {"squad_ap": "shared"})
    assert [game.of(name, "attacks") for name in ("chief", "link", "tail")] == [1, 1, 0]

"""What the expert does, and the evaluation of a position."""

from collections import Counter
from itertools import islice
from random import Random

import pytest

import fracas
from benchmarks.selfplay import fights, pair_of_games, result
from fracas.engine.referee import Sampler
from fracas.scenarios.loading import battle_of
from fracas.testing.random_play import RandomPlay
from tests.infinite_frontiers.playing import HIT, blue, play, red, scenario
from tests.infinite_frontiers.specimens import brawl, random_scenario

FREE = {"plan": None, "react": None}
EXPERT = {"doctrines": {"red": "expert"}}
WALL = {"wall": {"rect": [2, 5.5, 8, 0.5], "height": 1}}


def rules_of(game, name):
    return [event.rule for event in game.events if getattr(event.fields.get("unit"), "name", None) == name]


def test_it_takes_cover_before_it_fires_at_a_watcher():
    units = {"r": red(5, 5, **FREE, initiative=2), "b": blue(5, 15, "overwatch", initiative=6, weapons=["cannon"])}
    rules = rules_of(play(units, terrain=WALL, **EXPERT), "r")
    assert rules.index("IF-19") < rules.index("IF-40")


def test_it_finishes_the_wounded():
    units = {
        "r": red(5, 5, **FREE),
        "whole": blue(3, 15),
        "hurt": blue(7, 15, wounds={"mind": 4, "spirit": 4, "body": 2}),
    }
    assert play(units, successes=[HIT], **EXPERT).of("hurt", "state") == "defeated"


def test_its_units_share_out_the_objectives():
    units = {"r1": red(17, 5, **FREE), "r2": red(19, 5, **FREE), "b": blue(18, 35)}
    game = play(units, objectives={"west": {"at": [10, 6]}, "east": {"at": [26, 6]}}, **EXPERT)
    assert game.facts["sides.red.vp"] == 2


def test_it_reacts_by_moving_to_reach_an_objective():
    units = {"r": red(5, 2, **FREE, weapons=[]), "b": blue(35, 35, "move 30,35", weapons=[])}
    game = play(units, objectives={"hill": {"at": [5, 17], "vp": 3}}, rounds=2, **EXPERT)
    assert (game.of("r", "reactions"), game.facts["sides.red.vp"]) == (1, 6)


def test_it_reaches_an_objective_at_the_very_end_of_its_move():
    units = {"r": red(14.65, 6.31, **FREE, weapons=[], initiative=1), "b": blue(35, 35, weapons=[])}
    game = play(units, objectives={"hill": {"at": [5, 12]}}, **EXPERT)
    assert game.facts["objectives.hill.holder"] == "red"


def test_it_lies_low_where_taking_cover_would_only_draw_fire():
    units = {"r": red(5, 5, **FREE, weapons=[], initiative=1)}
    units |= {f"b{x}": blue(x, 10, "overwatch", initiative=6, weapons=["doom"], react=["attack"]) for x in (3, 5, 7)}
    assert not play(units, terrain=WALL, **EXPERT).told("IF-22")


def test_a_squad_does_not_walk_into_an_ambush_for_nothing():
    leader = {"squad": ["r2"], "talents": {"leader": 1}, "initiative": 2, "weapons": ["pistol"]}
    units = {"r1": red(18, 5, **FREE, **leader), "r2": red(19.5, 5, **FREE, weapons=["pistol"], initiative=None)}
    units |= {f"b{x}": blue(x, 32, "overwatch", initiative=6, weapons=["doom"], react=["attack"]) for x in (16, 18, 20)}
    assert not play(units, **EXPERT).told("IF-22")


def test_it_spares_the_attribute_that_it_aims_with_and_a_point_of_spirit():
    weapons = {"rifle": {"damage": 6, "range": "long"}, "lance": {"damage": 3, "range": "long", "attribute": "mind"}}
    units = {"r": red(5, 5, weapons=["lance"]), "b": blue(5, 15, "attack r")}
    assert play(units, successes=[HIT], weapons=weapons, **EXPERT).of("r", "mind", "body", "spirit") == (4, 1, 1)


@pytest.mark.parametrize("traits", [[], ["heavy"]])
def test_it_moves_in_for_a_better_shot_unless_its_weapon_could_not_then_fire(traits):
    weapons = {"rifle": {"damage": 12, "range": "long", "traits": traits}}
    game = play({"r": red(5, 5, **FREE), "b": blue(5, 23, weapons=[])}, weapons=weapons, **EXPERT)
    assert game.difficulties() == [3 if traits else 2]


def test_its_answers_are_legal_under_any_options_and_after_any_play():
    scenarios = [random_scenario(Random(seed)) for seed in range(15)]
    for seed, data in enumerate([*scenarios, brawl() | {"house_rules": [{"name": "x", "roll": "IF-40", "dice": 1}]}]):
        if "table" in data:
            battle = battle_of(fracas.load(data))
            battle.chosen_doctrines = dict.fromkeys(battle.seats, battle.doctrines()["expert"])
            end = RandomPlay(battle, seed).play()
            assert 0 <= sum(battle.chance_of_winning(end, seat) for seat in battle.seats) <= 1 + 1e-9


def test_it_beats_the_standard_player():
    results = Counter()
    for battle in islice(fights("infinite-frontiers", "tests"), 4):
        for seed in range(2):
            ends = pair_of_games(battle, battle.doctrines()["expert"], battle.doctrine, seed)
            results.update(result(end, battle, side) for end, side in ends)
    assert results[1] > results[-1]


def chance_at_the_start(units, **tables):
    battle = battle_of(fracas.load(scenario(units, rounds=3, **tables)))
    return battle.chance_of_winning(battle.state.start(), "red")


def test_the_evaluation_favours_numbers_health_and_the_nearer_objective():
    even = {"r": red(18, 5), "b": blue(18, 31)}
    assert 0.2 < (chance := chance_at_the_start(even)) <= 0.5
    assert chance_at_the_start(even | {"r2": red(20, 5)}) > chance
    assert chance_at_the_start(even | {"r": red(18, 5, wounds={"mind": 4, "spirit": 4})}) < chance
    assert chance_at_the_start(even, objectives={"hill": {"at": [18, 6]}}) > chance


def test_the_evaluation_of_a_won_game_is_certain():
    battle = battle_of(fracas.load(scenario({"r": red(5, 5), "b": blue(5, 30)}, objectives={"hill": {"at": [5, 5]}})))
    battle.fight(end := Sampler(battle, Random(0)))
    assert [battle.chance_of_winning(end, seat) for seat in ("red", "blue")] == [1, 0]

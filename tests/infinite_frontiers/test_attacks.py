"""Attacks, damage and morale, mostly in the short forms."""

import pytest

import fracas
from tests.infinite_frontiers.playing import FAIL, HEROIC, HIT, PANIC, PASS, Rigged, blue, play, red, scenario


def shoot(successes=(), weapon=(), a=(), t=(), options=(), morale=(), environment=0, answers=(), **attack):
    units = {"a": {"weapons": ["gun"], "body": 9} | dict(a), "t": dict(t), "u": {}}
    return play(
        units,
        options,
        successes,
        morale,
        answers=answers,
        weapons={"gun": {"damage": 4, "range": "long"} | dict(weapon)},
        attack={"attacker": "a", "targets": ["t"], "distance": 9} | attack,
        environment=environment,
    )


def test_the_rulebooks_worked_shot():
    """IF-29, IF-33, IF-34, IF-36, IF-40, IF-41, IF-42, IF-43"""
    story = fracas.run("rifle-shot", dice=[6, 5, 5, 4, 3, 3, 2, 2, 1, 1])
    assert [story.facts[f"units.raider.{name}"] for name in ("mind", "body", "spirit", "morale")] == [2, 2, 2, "none"]
    assert "difficulty 3 (2 base +1 light cover)" in story.events[1].text
    assert story.events[2].modifiers == ((5, "Body"), (3, "ranged"), (2, "rifles"))


def test_the_pool_takes_the_weapons_attribute_talent_type_and_shots():
    """IF-30, IF-32, IF-33, IF-R15"""
    weapon = {"attribute": "mind", "talent": "psi", "type": "bolts", "shots": 2}
    psyker = {
        "mind": 6,
        "wounds": {"mind": 2},
        "talents": {"psi": 3, "ranged": 1},
        "specializations": {"bolts": 1, "x": 4},
    }
    assert shoot(weapon=weapon, a=psyker).facts["attack.pool"] == 4 + 3 + 1 + 2
    assert shoot(weapon=weapon, a=psyker, options={"wounds_shrink": False}).facts["attack.pool"] == 12


@pytest.mark.parametrize(
    ("circumstances", "difficulty"),
    [
        ({"distance": 0.05, "cover": "heavy"}, 2),
        ({"distance": 0, "taking_cover": True}, 4),
        ({"distance": 6}, 1),
        ({"distance": 6.01}, 2),
        ({"distance": 12}, 2),
        ({"distance": 24}, 3),
        ({"cover": "heavy", "taking_cover": True}, 6),
        ({"cover": "light", "taking_cover": True, "options": {"cover_stacks": False}}, 4),
        ({"cover": "heavy", "height": 7.9}, 3),
        ({"cover": "heavy", "height": 8}, 2),
        ({"height": -8}, 2),
        ({"environment": 2}, 4),
        ({"environment": -5}, 1),
        ({"environment": -5, "options": {"min_difficulty": 0}}, 0),
        ({"t": {"state": "resolve"}, "options": {"shaken": "easier-to-hit"}}, 3),
        ({"t": {"state": "shaken"}}, 3),
        ({"t": {"state": "shaken"}, "options": {"shaken": "easier-to-hit"}}, 1),
        ({"t": {"state": "shaken"}, "options": {"shaken": "own-attacks"}}, 2),
        ({"a": {"state": "shaken"}, "options": {"shaken": "own-attacks"}}, 3),
    ],
)
def test_difficulty(circumstances, difficulty):
    """IF-28, IF-35, IF-36, IF-37, IF-38, IF-39, IF-R10, IF-R11, IF-R13, IF-R18"""
    assert shoot(**circumstances).facts["attack.difficulty.t"] == difficulty


@pytest.mark.parametrize(("successes", "left"), [(1, (12, 12)), (3, (12, 8)), (5, (8, 12)), (9, (8, 8))])
def test_successes_are_spent_down_the_list_on_each_target_still_affordable(successes, left):
    """IF-31, IF-R12"""
    game = shoot([successes], {"shots": 3}, targets=[{"unit": "t", "cover": "heavy"}, "u"])
    assert (game.of("t", "hp"), game.of("u", "hp")) == left


def test_stacked_hits_go_round_the_list_up_to_shots_with_armor_against_each():
    """IF-R12"""
    game = shoot([HIT], {"shots": 3}, t={"armor": 3}, options={"stack_hits": True}, targets=["t", "u"])
    assert (game.of("a", "hits"), game.of("t", "hp"), game.of("u", "hp")) == (3, 10, 8)


def test_a_player_chooses_whom_the_successes_hit():
    units = {"r": red(5, 5, plan=None, weapons=["cannon"]), "b1": blue(5, 15), "b2": blue(8, 15)}
    game = play(units, successes=[3], answers={"IF-10": ["attack b1 b2", "pass"], "IF-31": ["b2"]})
    assert (game.of("b1", "hp"), game.of("b2", "hp")) == (12, 6)


@pytest.mark.parametrize(("armor", "apen", "damage"), [(3, 1, 2), (1, 5, 4), (9, 0, 0)])
def test_armor_and_damage_stop_at_nothing(armor, apen, damage):
    """IF-41, IF-42, IF-R13"""
    assert shoot([2], {"apen": apen}, t={"armor": armor}).of("a", "hits", "damage_dealt") == (1, damage)


@pytest.mark.parametrize(
    ("target", "answers", "left"),
    [
        ({}, {}, (0, 4, 3)),
        ({"soak": ["body"]}, {}, (3, 0, 4)),
        ({"soak": "even"}, {}, (2, 3, 2)),
        ({}, {"IF-43": ["body 2 spirit 3"]}, (4, 2, 1)),
    ],
)
def test_the_defender_spreads_the_damage(target, answers, left):
    """IF-43"""
    assert shoot([2], {"damage": 5}, t=target, answers=answers).of("t", "mind", "body", "spirit") == left


@pytest.mark.parametrize(
    ("defeat", "damage", "outcome"),
    [("all", 11, (1, "steady")), ("all", 30, (0, "defeated")), ("any", 9, (3, "steady")), ("any", 10, (0, "defeated"))],
)
def test_defeat(defeat, damage, outcome):
    """IF-R14"""
    game = shoot([2], {"damage": damage}, t={"talents": {"willpower": 1}}, options={"defeat": defeat})
    assert game.of("t", "hp", "state") == outcome
    assert game.of("a", "damage_dealt") == 12 - outcome[0]


def test_morale_needs_half_the_hit_points_within_one_turn():
    """IF-44, IF-R16"""
    assert shoot([2], {"damage": 6}).of("t", "morale") == "success"
    assert shoot([2, 2], {"damage": 5}, repeat=2).of("t", "morale") == "none"
    by_current = {"morale_threshold": "current"}
    assert shoot([2, 2], t={"soak": ["body"]}, repeat=2, options=by_current).of("t", "morale") == "success"


@pytest.mark.parametrize(
    ("faces", "fallen", "options", "outcome"),
    [
        ((5, 6, 2, 2), 0, {}, ("success", "steady")),
        ((5, 6, 6, 1), 0, {}, ("critical-success", "resolve")),
        ((5, 1, 1, 1), 0, {}, ("success", "steady")),
        ((4, 3, 2, 1), 0, {}, ("failure", "shaken")),
        ((4, 3, 1, 1), 0, {}, ("critical-failure", "broken")),
        ((4, 3, 1, 1), 0, {"ones_break": False}, ("failure", "shaken")),
        ((4, 3, 2, 2), 1, {}, ("critical-failure", "broken")),
        ((4, 3, 2, 2), 1, {"critical_margin": 3}, ("failure", "shaken")),
    ],
)
def test_morale_results(faces, fallen, options, outcome):
    """IF-45, IF-47, IF-48, IF-49, IF-50, IF-R17"""
    game = Rigged(scenario({"u": {}}, options, morale={"unit": "u", "fallen": fallen}), morale=[faces])
    assert game.of("u", "morale", "state") == outcome


def test_the_morale_pool_and_a_check_with_no_dice():
    """IF-46, IF-R17, IF-R18"""
    steeled = {"talents": {"willpower": 2}, "specializations": {"morale": 1}, "state": "resolve"}
    game = Rigged(scenario({"u": steeled}, morale={"unit": "u"}))
    assert (game.facts["morale.pool"], game.of("u", "state")) == (8, "resolve")
    spent = Rigged(scenario({"u": {"wounds": {"spirit": 4}, "state": "shaken"}}, morale={"unit": "u"}))
    assert (spent.facts["morale.pool"], spent.of("u", "morale")) == (0, "failure")


def test_repeated_attacks_are_separate_turns_and_stop_when_nobody_stands():
    game = shoot([HIT] * 9, a={"state": "resolve"}, repeat=9)
    assert game.pools() == [10, 9, 9]


def test_only_friends_who_fell_this_round_near_and_in_sight_make_morale_harder():
    """IF-45, IF-R16"""
    units = {
        "r1": red(18, 5, "attack near hidden far", weapons=["doom"], body=12),
        "r2": red(20, 5, plan=[["attack b"], []], weapons=["cannon"]),
        "b": blue(18, 20),
        "near": blue(20, 20),
        "hidden": blue(10, 20),
        "far": blue(32, 20),
    }
    wall = {"wall": {"rect": [14, 17, 1, 6], "height": 5}}
    assert "difficulty 2 (1 base +1 fallen friend)" in play(units, successes=[HIT, HIT], terrain=wall).told("IF-44")[0]
    units["r2"]["plan"].reverse()
    assert "difficulty 1 " in play(units, successes=[HIT, HIT], terrain=wall, rounds=2).told("IF-44")[0]


@pytest.mark.parametrize(("faces", "pools"), [(HEROIC, [7, 5, 4]), (FAIL, [7, 3, 4]), (PASS, [7, 4, 4])])
def test_resolve_and_shaken_last_through_the_units_next_turn(faces, pools):
    """IF-48, IF-49, IF-R18"""
    tough = {"mind": 6, "spirit": 2, "talents": {"willpower": 2}}
    units = {"r": red(5, 5, plan=[["attack b"], []], weapons=["cannon"]), "b": blue(5, 15, "attack r", **tough)}
    assert play(units, successes=[HIT], morale=[faces], rounds=2).pools() == pools


def test_a_state_gained_in_a_units_own_turn_outlasts_it_and_breaking_ends_the_turn():
    """IF-R18, IF-R19"""
    units = {"r": red(5, 5, "attack b", "move 6,5"), "b": blue(5, 15, weapons=["cannon"], react=["attack"])}
    assert play(units, successes=[0, HIT], morale=[FAIL]).of("r", "state", "x") == ("shaken", 6)
    assert play(units, successes=[0, HIT], morale=[PANIC]).of("r", "state", "x") == ("broken", 5)


@pytest.mark.parametrize(
    ("piece", "weapon", "difficulties"),
    [
        ({"rect": [8, 13, 4, 1], "height": 5}, "rifle", []),
        ({"rect": [8, 13, 4, 1], "height": 5}, "mortar", [4]),
        ({"rect": [8, 13, 4, 1], "height": 1}, "rifle", [4]),
        ({"rect": [8, 13, 4, 1], "height": 5, "kind": "area"}, "rifle", [3]),
        ({"rect": [8, 5.5, 4, 1], "height": 1.45}, "rifle", [2]),
        ({"rect": [10.5, 13, 4, 2], "height": 5}, "rifle", [2]),
        ({"rect": [9, 4, 2, 1.1], "height": 4}, "rifle", [1]),
        ({"rect": [30, 30, 1, 1], "height": 1}, "pistol", []),
    ],
    ids=["hidden", "indirect", "low wall", "wood", "own wall", "grazed", "roof", "out of range"],
)
def test_sight_cover_and_height_on_a_table(piece, weapon, difficulties):
    """IF-27, IF-32, IF-R22, IF-R23"""
    units = {"r": red(10, 5, "attack b", weapons=[weapon]), "b": blue(10, 15)}
    assert play(units, terrain={"piece": piece}).difficulties() == difficulties

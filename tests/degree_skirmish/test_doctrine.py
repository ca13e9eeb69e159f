"""What the built-in player must do. test_secrets.py shows that it sees only what its seat does."""

import pytest

from tests.degree_skirmish.random_opponent import mirrored_games
from tests.degree_skirmish.table import FREE, blue, play, red

DUG_IN = {"position": {"offense": 2}}


def ann(location=4, **fields):
    return red(location, **{"orders": FREE, "attack": 4, "resume": DUG_IN} | fields)


def test_it_scouts_when_blind():
    assert play(ann=ann(), bo=blue(9)).advice == "recon"


def test_it_closes_when_out_of_range():
    assert play(ann=ann(attack=2), bo=blue(8, awareness="concealed")).advice == "move 5"
    assert (
        play(ann=ann("2,2", attack=2), bo=blue("2,8", awareness="revealed"), field={"map": "grid"}).advice == "move 2,3"
    )


def test_it_takes_a_position_unless_it_can_finish_the_enemy_now():
    assert play(ann=ann(resume={}), bo=blue(5, front_armor=3)).advice == "position offense"
    assert play(ann=ann(resume={}), bo=blue(5, hp=1)).advice == "attack bo"


def test_it_invests_only_when_that_raises_the_damage():
    assert play("attack bo", ann=ann(), bo=blue(5)).advice == "0"
    assert play("attack bo", ann=ann(mods={"attack": -6}, aps=3), bo=blue(5)).advice == "2"


def test_it_finishes_off_the_wounded():
    assert play(ann=ann(), bo=blue(5), cy=blue(5, hp=1), di=blue(5)).advice == "attack cy"


@pytest.mark.parametrize(("skill", "action"), [("defense", "defend"), ("evasion", "evade")])
def test_it_protects_itself_when_outgunned(skill, action):
    me = ann(attack=2, aps=1, **{skill: 4})
    assert play(ann=me, bo=blue(5, attack=6), cy=blue(5, attack=6)).advice == action
    assert play(ann=me, bo=blue(5, attack=2)).advice == "attack bo"


def test_it_leaves_a_hazard_without_losing_its_shot():
    assert play(ann=ann(attack=3), bo=blue(7, awareness="revealed"), locations={4: {"hazard": 2}}).advice == "move 5"


@pytest.mark.parametrize(
    ("flavor", "action"),
    [
        ("attack", "attack bo"),
        ("defense", "defend"),
        ("recon", "recon"),
        ("evasion", "evade"),
        ("movement", "position defense"),
    ],
)
def test_it_uses_flavored_aps(flavor, action):
    assert play(ann=ann(aps={flavor: 1}), bo=blue(5)).advice == action


def test_it_boards_to_breathe_or_when_it_has_no_weapon():
    truck, air = red(4, systems={"life_support": 1}), {"adverse": 3}
    assert play(ann=ann(), truck=truck, bo=blue(9), field=air).advice == "board truck"
    assert play(ann=ann(), truck=truck, bo=blue(5), field=air).advice == "attack bo"
    assert play(ann=ann(), truck=red(4, systems={"life_support": 0}), bo=blue(9), field=air).advice == "recon"
    assert play(ann=ann(attack=None), truck=truck, bo=blue(5)).advice == "board truck"


@pytest.mark.parametrize(("degree", "action"), [(6, "search"), (3, "position offense")])
def test_it_searches_rich_ground_before_taking_a_position(degree, action):
    field = {"terrain": "random", "terrain_effect": "attack", "terrain_degree": degree}
    assert play(ann=ann(resume={}), bo=blue(5, front_armor=3), field=field).advice == action


def test_it_spares_its_friends():
    me = ann(weapons={"shell": {"degree": 5, "area": True}})
    assert play(ann=me, bo=blue(5), cy=blue(5)).advice.endswith("weapon=shell")
    assert play(ann=me, bo=blue(5), al=red(5)).advice == "attack bo weapon=attack"


@pytest.mark.parametrize(("degree", "ops"), [(2, "0"), (4, "2")])
def test_it_spends_ops_only_against_a_hit_that_could_kill(degree, ops):
    assert play(bo=blue(5, "attack ann", attack=degree), ann=ann(ops=5)).advice == ops


def test_it_aborts_an_attack_whose_target_has_gone():
    table = play("attack bo invest=1", ann=ann(attack=2), bo=blue(5, "move 9"), rounds=2)
    assert table.advice == "abort"


def test_it_engages_by_its_best_skill_at_a_distance_that_suits_its_weapons():
    units = {"ann": ann(None, attack=2, ambush=4), "bo": blue(None)}
    assert (play(**units).advice, play("ambush ann", **units).advice) == ("ambush ann", "close")


def test_it_makes_for_the_objective():
    assert play(ann=ann(), bo=blue(9), options={"hold_location": 1}).advice == "move 3"


@pytest.mark.parametrize(
    ("location", "option", "action"),
    [(1, "withdrawal", "withdraw"), (3, "withdrawal", "move 2"), (3, "surrender", "surrender")],
)
def test_it_gives_up_a_lost_battle_if_it_may(location, option, action):
    enemies = {name: blue(location + 1, attack=4) for name in ("bo", "cy")}
    table = play(
        dice=[3], di=blue(9, "attack al", attack=3), al=red(9), ann=ann(location), **enemies, options={option: True}
    )
    assert table.advice == action


def test_it_beats_random_play():
    results = mirrored_games(100)
    assert results["won"] >= 80

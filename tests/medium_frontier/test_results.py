"""Section 4, and the winner."""

import pytest

import fracas
from fracas.engine.referee import Referee, TypedDice
from fracas.scenarios.loading import battle_of
from tests.medium_frontier.tables import FACTORY, beams, blue, card, combat, crew, facts, raygun, red

DUEL = {"ship": red(2, laser=raygun()), "foe": blue(2, men=crew(raygun=True))}


@pytest.mark.parametrize(
    ("orders", "fields", "dice", "culprit"),
    [
        ({"beams": beams("men>laser")}, FACTORY, [1], "red"),  # MF-54
        ({}, FACTORY, [], "red"),  # MF-R17
        ({"beams": beams("men>laser", "laser>men"), "ram": {"ship": "foe"}}, {}, [6, 1], "blue"),  # MF-55
        ({"ram": {"ship": "foe"}}, {}, [1], "red"),  # MF-56
        ({"ram": {"ship": "foe"}, "miss": ["ship"]}, {}, [], "none"),  # MF-57
    ],
)
def test_who_is_blamed(orders, fields, dice, culprit):
    ending = facts(combat(DUEL, orders, **fields), *dice)
    assert ending["combats.main.blame"] == culprit
    assert (ending["infamy.red"], ending["infamy.blue"]) == (culprit == "red", culprit == "blue")


@pytest.mark.parametrize(("record", "water", "after"), [(2, 4, (1, 0)), (3, 9, (1, 5)), (1, 9, (2, 9)), (2, 3, (2, 3))])
def test_water_buys_off_the_blame_but_not_the_crew(record, water, after):
    """MF-58, MF-59, MF-R17"""
    players = {"red": {"water": water}, "blue": {"infamy": record}}
    ending = facts(combat(DUEL, {"beams": beams("laser>men"), "pay": ["red"]}, players=players), 6)
    assert (ending["infamy.red"], ending["water.red"], ending["crew_lost.blue"]) == (*after, 1)


def test_infamy_from_this_combat_does_not_make_a_known_criminal():
    stacks = DUEL | {"pod": red(pilots=crew())}
    orders = {"discard": ["pilots"], "beams": beams("laser>men"), "pay": ["red"]}
    ending = facts(combat(stacks, orders, players={"red": {"water": 4}, "blue": {"infamy": 1}}), 1)
    assert (ending["infamy.blue"], ending["infamy.red"], ending["water.red"]) == (2, 1, 4)


@pytest.mark.parametrize(("face", "winner", "track"), [(1, "blue", 6), (8, "red", 5)])
def test_a_destroyed_factory(face, winner, track):
    """MF-60, MF-61, MF-R21"""
    ending = facts(combat(DUEL, {"ram": {"ship": "factory"}}, track={"factories": 6, "end_at": 6}, **FACTORY), face)
    assert (ending["winner"], ending["site.claim"]) == (winner, "blue")
    assert (ending["track.factories"], ending["track.end_condition"]) == (track, track == 6)


@pytest.mark.parametrize(("dice", "winner"), [((1, 1), "none"), ((6, 1), "red"), ((1, 6), "blue"), ((6, 6), "none")])
def test_without_a_factory_the_last_side_standing_wins(dice, winner):
    """MF-R21: a stack that stayed out does not count."""
    orders = {"beams": beams("laser>men", "men>laser"), "stay_out": ["tanker"]}
    assert facts(combat(DUEL | {"tanker": red(tank=card())}, orders), *dice)["winner"] == winner


def test_survivors_carry_their_damage_into_another_turn():
    battle = battle_of(fracas.load("raid-over-ceres"))
    battle.fight(end := Referee(battle, TypedDice([3, 5, 4, 4, 3])))
    data = battle.survivors(end)
    assert data["stacks"]["A"]["cards"]["laser"]["supports"] == ["generator", []]
    story = fracas.run(data, seed=1)
    assert story.facts["infamy.orange"] == 2
    assert not [event for event in story.events if event.text.startswith("orange aims")]

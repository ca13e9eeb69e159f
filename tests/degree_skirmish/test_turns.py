"""Sections 7.2, 7.4 and 7.5.1: action points, turns and the order of play."""

import pytest

from fracas import IllegalAnswer
from fracas.engine import Modifier
from tests.degree_skirmish.table import FREE, blue, chances, fight, play, red

BUZZKILL = {"vanilla": 3, "attack": 1}


def test_two_aps_pay_for_two_actions_each_round():  # DS-2 DS-3 DS-19
    ann = red(4, orders={"each": ["defend", "recon", "evade"]})
    facts = fight(9, 9, 9, 9, ann=ann, bo=blue(5), rounds=2)
    assert len(facts.skipped) == 2
    assert facts.of("rounds", "seconds", "winner") == (2, 20, "none")


@pytest.mark.parametrize(("face", "hp"), [(3, 6), (4, 9), (10, 9)])
def test_the_face_is_the_damage_if_it_is_the_degree_or_less(face, hp):  # DS-4 DS-R1
    assert fight(face, ann=red(4, "attack bo", attack=3), bo=blue(5, hp=9))["bo.hp"] == hp


def test_level_zero_fails_unless_a_one_always_hits():  # DS-R1
    duel = {"ann": red(4, "attack bo mod=-3", attack=3), "bo": blue(5)}
    assert fight(1, **duel)["bo.hp"] == 3
    assert fight(1, 9, 9, **duel, options={"one_always_hits": True})["bo.hp"] == 2


@pytest.mark.parametrize(("face", "hp"), [(4, 5), (5, 9)])
def test_the_rulebooks_careful_attack_lands_in_round_two_at_level_four(face, hp):  # DS-5 DS-6 DS-R8
    duel = {"ann": red(4, "attack bo invest=1", attack=3), "bo": blue(5, hp=9)}
    assert fight(**duel)["bo.hp"] == 9
    assert fight(face, **duel, rounds=2)["bo.hp"] == hp
    assert fight(face, **duel, options={"invested": "at-once"})["bo.hp"] == hp


def test_an_invested_action_lands_at_once_if_any_ap_is_left():  # DS-R8
    ann = red(4, "attack bo invest=1", attack=3, aps={"vanilla": 2, "recon": 1})
    assert fight(4, ann=ann, bo=blue(5))["winner"] == "red"


def test_a_flavored_ap_is_spent_first_and_serves_nothing_else():  # DS-8 DS-R2
    attacks_first = red(4, "attack bo", "defend", "defend", "defend", attack=3, aps=BUZZKILL)
    assert not fight(9, 9, 9, 9, ann=attacks_first, bo=blue(5)).skipped
    assert len(fight(9, 9, 9, ann=red(4, *["defend"] * 4, aps=BUZZKILL), bo=blue(5)).skipped) == 1


def test_only_one_ap_is_carried_from_a_turn_partly_spent():  # DS-9 DS-R9
    orders = {"1": ["defend", "attack bo invest=3"], "2": ["defend"]}
    facts = fight(9, 6, ann=red(4, orders=orders, attack=3, aps=3), bo=blue(5, hp=9), rounds=2)
    assert "with 3 APs still to pay" in facts.text
    assert (facts["bo.hp"], len(facts.skipped)) == (3, 1)


def test_a_long_action_does_nothing_until_done_and_may_be_aborted():  # DS-7
    assert fight(ann=red(4, "attack bo invest=4", attack=3), bo=blue(5), rounds=2)["bo.hp"] == 3
    assert fight(7, ann=red(4, "attack bo invest=4", attack=3), bo=blue(5), rounds=3)["bo.hp"] == 0
    orders = {"1": ["attack bo invest=4"], "2": ["abort", "move 3"], "3": []}
    assert fight(ann=red(4, orders=orders, attack=3), bo=blue(5), rounds=3)["ann.location"] == 3


def test_a_held_attack_is_lost_if_its_target_has_left_its_range():  # DS-R9
    facts = fight(ann=red(4, "attack bo invest=1", attack=2), bo=blue(5, "move 6"), rounds=2)
    assert "out of range" in facts.skipped[0]


def test_ops_go_flavored_then_entangled_then_vanilla():  # DS-R2
    ann = red(4, orders=FREE, attack=3, ops={"vanilla": 2, "attack": 1, "entangled": 2, "recon": 1})
    table = play("attack bo invest=0 ops=2", dice=[5], ann=ann, bo=blue(5, hp=9))
    assert str(table[table.battle.world.units["ann"].ops]) == "2 + 1 recon + 1 entangled"
    assert table.facts["bo.hp"] == 4


def test_a_defender_spends_no_more_ops_than_bring_the_level_to_zero():  # DS-R2
    facts = fight(1, ann=red(4, "attack bo", attack=2), bo=blue(5, ops=5, defense_ops=4))
    assert facts.of("bo.ops", "bo.hp") == (3, 3)


def test_one_action_turns_go_round_and_round():  # DS-R7
    duel = {"ann": red(4, "recon", "attack bo", attack=3), "bo": blue(5, "move 9")}
    assert fight(9, 3, **duel)["winner"] == "red"
    assert fight(9, 2, **duel, options={"turns": "one-action"}).of("bo.hp", "bo.location") == (1, 6)


def test_low_initiative_goes_first_and_only_ties_roll_again():  # DS-24
    facts = fight(4, 4, 7, 2, 2, 9, 3, ann=red(1), bo=blue(5), cy=blue(9), initiative=None)
    assert "The order of play is bo, ann and cy" in facts.text
    assert facts["first"] == "bo"
    odds = chances("first", ann=red(1), bo=blue(5), cy=blue(9), initiative=None)
    assert odds == pytest.approx(dict.fromkeys(["ann", "bo", "cy"], 1 / 3))


def test_an_arrival_rerolls_initiative_only_by_option():  # DS-R7
    late = {"ann": red(1), "bo": blue(5, arrives=2), "initiative": None, "rounds": 2}
    assert fight(1, 2, **late)["first"] == "ann"
    assert fight(1, 2, 2, 1, **late, options={"reroll_initiative": True})["first"] == "bo"


def test_a_player_is_asked_for_an_action_then_aps_then_ops():
    duel = {"ann": red(4, orders=FREE, attack=3, ops=2, aps=3), "bo": blue(5, hp=9)}
    menu = ["attack bo", "defend", "recon", "evade", "move 3", "move 5", "position offense", "position defense", "end"]
    assert play(**duel).menu == menu
    assert play("attack bo", **duel).pending.chance(1) == 0.4
    assert play("attack bo", "1", **duel).menu == ["0", "1", "2"]
    assert play("attack bo", "1", "2", "end", dice=[6], **duel).facts.of("bo.hp", "ann.ops") == (3, 0)


def test_a_player_may_abort_a_held_action():  # DS-7
    duel = {"ann": red(4, orders=FREE, attack=3), "bo": blue(5), "rounds": 2}
    assert play("attack bo invest=1", **duel).menu == ["continue", "abort"]
    assert play("attack bo invest=1", "abort", "move 1", **duel).facts["ann.location"] == 3


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("attack bo mod=3", "game master"),
        ("attack bo surprise", "game master"),
        ("attack ann", "in sight"),
        ("attack bo weapon=bow", "unknown weapon"),
        ("move 4", "already there"),
        ("move 11", "off the map"),
        ("search", "nothing to find"),
        ("withdraw", "no withdrawal"),
        ("surrender", "no surrender"),
        ("abort", "holds no action"),
        ("", "unknown action"),
    ],
)
def test_an_illegal_answer_is_refused_with_its_cause(typed, cause):
    with pytest.raises(IllegalAnswer, match=cause):
        play(typed, ann=red(4, orders=FREE, attack=3), bo=blue(5))


def test_the_game_masters_mod_serves_one_roll():  # DS-R17
    table = play(dice=[5, 5], ann=red(4, orders=FREE, attack=3), bo=blue(5, hp=9))
    table.values = list(table.battle.state.start().values)
    table[table.battle.world.units["ann"].next_mod] = 2
    table.answers = ["attack bo invest=0"] * 2
    assert table.play().facts["bo.hp"] == 4


def test_names_with_spaces_and_quotes_can_be_typed():
    units = {"ann": red(4, orders=FREE, weapons={"big gun": 4, "knife": 1}), 'Bo "Tiny" Li': blue(5)}
    first = play(**units).menu[0]
    assert play(first, "0", dice=[3], **units).facts["winner"] == "red"
    assert fight(3, ann=red(4, "Attack Bo Li", attack=3), **{"Bo Li": blue(5)})["winner"] == "red"


def test_the_game_master_may_add_a_mod_to_a_roll_that_was_made():  # DS-R17
    events = play(dice=[5], ann=red(4, "attack bo", attack=3), bo=blue(5)).events
    roll = next(event.roll for event in events if event.roll).plus(Modifier(2, "flanking"))
    assert (roll.read((5,)), roll.show((5,))) == (5, "5 at level 5 (3° +2 flanking): a 5° hit")


def test_orders_after_a_held_action_are_reported_as_skipped():  # DS-R9
    facts = fight(ann=red(4, "attack bo invest=2", "defend", attack=3), bo=blue(5))
    assert facts.skipped == ['ann cannot "defend": a held action has ended its turn']

"""Traits, statuses and house rules (DS-R27)."""

from random import Random

import pytest
from icepool import d10

import fracas
from fracas.scenarios.loading import battle_of
from tests.degree_skirmish.table import FREE, blue, chances, fight, play, red, skirmish

SEEN = {"awareness": "revealed"}


def odds(source, fact, **changes):
    found = fracas.odds(fracas.load(source, set=changes), [fact], exact=True)
    return {outcome.value: outcome.p for outcome in found.facts[fact]}


def damage_at(level):
    """To a unit with only HPs and a defense of 2. A natural 1 is rolled again, and does at least 1."""

    def after_a_one(parry, face):
        return face if face <= level - (parry if parry <= 2 else 0) else 1

    again = d10.map(lambda parry: d10.map(lambda face: after_a_one(parry, face)))
    return d10.map(lambda face: 0 if face > level else again if face == 1 else face)


def as_chances(die):
    return pytest.approx({value: float(die.probability(value)) for value in die.outcomes()})


def test_the_dust_storm_comes_every_third_round():
    tough = {"units.ranger.hp": 100, "units.raider.hp": 100}
    to_raider = 4 @ damage_at(4) + 2 @ damage_at(2)
    assert odds("dust-storm", "units.raider.hp", **tough) == as_chances(100 - to_raider)
    assert odds("dust-storm", "units.ranger.hp", **tough) == as_chances(100 - 8 @ damage_at(3))


def test_the_mine_goes_off_once():
    left = (3 - damage_at(6)).map(lambda hp: max(hp, 0))
    assert odds("mined-road", "units.scout.hp") == as_chances(left)
    assert odds("mined-road", "units.courier.hp") == {3: pytest.approx(1)}
    assert odds("mined-road", "winner") == as_chances(left.map(lambda hp: "couriers" if hp else "none"))


def duel(*rules, ann=None, bo=None, **more):
    ann = red(4, "attack bo", **{"attack": 4} | (ann or {}))
    return {"ann": ann, "bo": blue(5, **{"hp": 20} | (bo or {})), "house_rules": list(rules)} | more


def test_of_several_dice_the_highest_success_counts():
    assert fight(2, 4, 9, **duel({"roll": "DS-4", "dice": 2}))["bo.hp"] == 16
    assert fight(2, 4, **duel({"roll": "DS-4", "dice": 1, "keep": 1}))["bo.hp"] == 18
    assert chances("units.bo.hp", **duel({"roll": "DS-4", "dice": 2}))[20] == pytest.approx(0.6**3)
    assert fight(12, **duel({"roll": "DS-4", "sides": 12, "add": 8}))["bo.hp"] == 8


def test_the_two_rolls_of_a_penetration_are_changed_apart():
    assert fight(1, 5, 3, **duel())["bo.hp"] == 17
    assert fight(1, 5, 3, **duel({"roll": "DS-42 defense", "add": 3}))["bo.hp"] == 19
    assert fight(1, 5, 6, **duel({"roll": "DS-42 attack", "add": 2}))["bo.hp"] == 14
    assert fight(1, 9, 5, 6, **duel({"roll": "DS-4", "add": 2, "dice": 1, "uses": 1}))["bo.hp"] == 14
    with pytest.raises(fracas.BadInput, match="DS-42 defense, DS-42 attack"):
        fracas.load(skirmish(**duel({"roll": "DS-42", "add": 1})))


def test_initiative_is_rolled_when_an_effect_changes_it_and_ties_are_not_changed():
    given = {"ann": red(2, traits=["quick"]), "bo": blue(8), "initiative": None}
    lead = d10 - (d10 - 2)
    assert chances("first", **given)["ann"] == pytest.approx(float(lead.probability(">", 0) + lead.probability(0) / 2))
    always_tied = {"ann": red(2), "bo": blue(8), "initiative": None, "house_rules": [{"roll": "DS-24", "set": 5}]}
    assert chances("first", **always_tied)["ann"] == pytest.approx(0.5)
    assert fight(7, 3, **always_tied)["first"] == "bo"


def test_an_engagement_that_effects_make_hopeless_ends():
    given = {"ann": red(None), "bo": blue(None), "house_rules": [{"roll": "DS-20 recon", "set": 10}]}
    assert fight(**given)["engagement"] == "all"


def test_a_limited_effect_meets_the_victims_of_a_blast_in_a_random_order():
    weapons = {"shell": {"degree": 10, "area": 2}}
    rule = {"on": "attack", "to": "other", "status": "pinned", "uses": 1, "when": 'other.name != "bo"'}
    others = {name: blue(5, hp=30) for name in ("cy", "di", "ed")}
    given = duel(rule, ann={"attack": None, "weapons": weapons}, **others)
    assert chances("units.cy.statuses.pinned", **given)[True] == pytest.approx(1 / 3)


def test_a_status_costs_aps_and_forbids_moving_until_it_wears_off():
    ann = {"attack": None, "weapons": {"gun": {"degree": 4, "traits": ["suppressing"]}}}
    bo = {"orders": {"each": ["move 9", "position offense", "position defense"]}}
    pinned = fight(2, **duel(ann=ann, bo=bo, rounds=2))
    assert pinned.of("bo.location", "bo.position.offense", "bo.position.defense") == (5, 2, 0)
    assert fight(2, **duel(ann=ann, bo=bo, rounds=3))["bo.location"] == 6


def test_damage_and_the_cost_of_a_move_are_changed_and_named():
    hurt = fight(3, **duel({"name": "Hot loads", "stat": "damage", "add": 3}, bo={"traits": ["tough"]}))
    assert hurt["bo.hp"] == 15
    assert "+3 Hot loads -1 tough" in hurt.text
    mired = fight(ann=red(2, "move 3"), bo=blue(8), locations={2: {"traits": ["mire"]}})
    assert mired["ann.location"] == 2
    assert "+1 mire" in mired.text


def test_a_trigger_can_fell_a_unit_before_it_acts():
    for event in "round", "turn":
        story = fight(**duel({"on": event, "seat": "red", "inflicts": {"penetrating-damage": 3}}))
        assert story.of("winner", "bo.hp") == ("blue", 20)


def test_triggers_that_feed_each_other_end():
    thorns = {"on": "attack", "to": "other", "inflicts": {"attack": 1}}
    assert fight(9, 9, **duel(thorns))["bo.hp"] == 20


def test_a_unit_with_its_own_seat_chooses_and_pays():
    given = duel({"roll": "DS-4", "add": 2, "cost": {"ops": 2}}, ann={"ops": 3, "own_seat": True})
    assert play(**given).pending.seat == "ann"
    assert play("yes", dice=[6], **given).facts.of("ann.ops", "bo.hp") == (1, 14)


def test_menus_allow_for_the_effects_that_the_seat_knows_of():
    def chance(awareness):
        bo = blue(7, awareness=awareness, traits=["camouflaged"])
        asked = play(ann=red(4, orders=FREE, attack=5, traits=["lucky"]), bo=bo, options={"concealment": 0}).pending
        return asked.chance(asked.understand("attack bo"))

    assert chance("revealed") == pytest.approx(1 - 0.6**2)
    assert chance("concealed") == pytest.approx(1 - 0.5**2)


def test_a_condition_on_a_secret_is_left_out_of_a_menu():
    rule = {"roll": "DS-4", "add": 3, "when": "other.ops > 0"}
    asked = play(**duel(rule, ann={"orders": FREE}, bo={"ops": 2})).pending
    assert asked.chance(asked.understand("attack bo")) == pytest.approx(0.4)


def test_a_hidden_trait_shows_neither_its_name_nor_its_dice():
    traits = {"blur": {"effects": [{"roll": "DS-4", "against": True, "dice": 1, "keep_worst": 1, "add": -1}]}}
    data = skirmish(ann=red(2, "attack bo", attack=5), bo=blue(7, awareness="concealed", traits="blur"), traits=traits)
    (roll,) = (event for event in fracas.run(data, dice=[2, 9], seat="red").events if event.dice)
    assert (tuple(roll.dice), [reason for _, reason in roll.modifiers]) == ((9,), ["concealment"])


def test_a_victim_does_not_learn_which_trait_an_unseen_attacker_has():
    gun = {"gun": {"degree": 5, "traits": ["suppressing"]}}
    given = {"ann": red(2, "attack bo", weapons=gun), "bo": blue(7, hp=9, **SEEN), "rounds": 1}
    assert "suppressing" in fight(3, seat="red", **given).text
    told = fight(3, seat="blue", **given).text
    assert "pinned" in told
    assert "suppressing" not in told


def test_doctrine_keeps_to_what_is_allowed():
    guns = {"cannon": 9, "pistol": 3}
    rules = {"forbid": "attack", "when": 'using.name == "cannon" and distance < 2'}, {"forbid": "position"}
    player = play(
        **duel(*rules, ann={"orders": FREE, "attack": None, "weapons": guns, "aps": {"movement": 1, "vanilla": 1}})
    )
    assert player.advice == "attack bo weapon=pistol"
    assert not {"attack bo weapon=cannon", "position offense"} & set(player.menu)


def test_an_imagined_battle_keeps_the_round_the_statuses_and_the_uses():
    rules = (
        {"on": "round", "status": "pinned", "rounds": 2, "uses": 1},
        {"roll": "DS-4", "add": -4, "when": "round == 2"},
    )
    given = duel(*rules, rounds=2)
    given["ann"]["orders"] = {"1": []}
    player = play(**given)
    data = player.battle.imagine(player, "red", Random(1))
    assert data["units"]["bo"]["statuses"] == data["units"]["ann"]["statuses"] == [{"name": "pinned", "rounds": 1}]
    data["units"]["ann"]["orders"], data["rounds"] = {"1": ["attack bo"], "2": []}, 2
    data["units"]["bo"] |= {"orders": {"each": []}}
    data["units"]["ann"]["resume"].pop("has_acted", None)
    assert odds(data, "units.bo.hp") == {20: pytest.approx(1)}
    story = fracas.run(data, seed=1)
    assert not [e for e in story.events if e.rule == "DS-19" and "ann is pinned" in e.text]


def test_advice_leaves_out_a_rule_about_a_unit_that_the_seat_has_never_seen():
    rule = {"wins": "red", "when": "units.ghost.hp == 0"}
    data = skirmish(**duel(rule, ann={"orders": FREE}, ghost=blue(10)))
    assert fracas.advise(data, trials=4, seed=1).choices


def test_survivors_keep_their_traits_and_statuses():
    given = duel(ann={"traits": ["lucky"], "statuses": ["pinned"], "orders": {"each": []}})
    player = play(**given, locations={9: {"traits": ["mine"], "secret": True}})
    left = battle_of(fracas.load(player.battle.survivors(player))).world
    assert (left.units["ann"].effects.traits, left.units["ann"].effects.statuses.initial) == (
        ("lucky",),
        (("pinned", None),),
    )
    assert [(site.effects.traits, site.is_secret) for site in left.setting.sites.values()] == [(("mine",), True)]


def test_a_saved_game_under_effects_opens_again_after_every_answer(tmp_path):
    rules = {"roll": "DS-4", "reroll": [8, 9, 10], "cost": {"ops": 1}}, {"on": "hit", "to": "other", "status": "pinned"}
    path, free = tmp_path / "game.fracas", {"orders": FREE, "attack": 5, "ops": 3, "hp": 6}
    fracas.Game.create(skirmish(**duel(*rules, ann=free, bo=free, rounds=2)), path, seed=1).close()
    for _ in range(100):
        game = fracas.Game.open(path)
        if game.over:
            break
        question = game.pending(seat := game.waiting_for[0])
        answers = [option.answer for option in question.options]
        game.act(seat, question.id, "yes" if "yes" in answers else answers[0])
        game.close()
    assert game.over
    assert any("is pinned" in event.text for event in game.story(None).events)
    game.close()
    assert fracas.Game.verify(path).ok

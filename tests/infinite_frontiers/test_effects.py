"""Traits, statuses and house rules (IF-32, IF-R25)."""

from math import comb
from random import Random

import pytest

import fracas
from fracas.engine import registry
from fracas.engine.effects.library import library_of
from fracas.scenarios.loading import battle_of
from fracas.testing.random_play import RandomPlay
from tests.infinite_frontiers.playing import HIT, MISS, PANIC, WEAPONS, blue, play, red, refusal, scenario

FREE = {"plan": None, "react": None}
FIELD = {"rect": [2, 8, 6, 2], "height": 0, "kind": "area", "cover": "none"}


def at_least(successes, dice, p=1 / 3):
    return sum(comb(dice, k) * p**k * (1 - p) ** (dice - k) for k in range(successes, dice + 1))


def chance(source, fact, value, **changes):
    odds = fracas.odds(fracas.load(source, set=changes), facts=[fact], exact=True).to_dict()
    return sum(row["p"] for row in odds["facts"][fact] if row["value"] == value)


def rules(*effects):
    return {"house_rules": list(effects)}


def armed(*effects):
    """Tables in which the rifle has these effects."""
    return {"traits": {"odd": {"effects": list(effects)}}, "weapons": WEAPONS | {"rifle": rifle_with("odd")}}


def rifle_with(trait):
    return WEAPONS["rifle"] | {"traits": [trait]}


def test_suppression_spoils_the_raiders_shot():
    pinned = at_least(3, 9)
    assert chance("suppression", "units.raider.statuses.pinned", True) == pytest.approx(pinned)
    expected = pinned * at_least(2, 4) + (1 - pinned) * at_least(2, 7)
    assert chance("suppression", "units.raider.hits", 1) == pytest.approx(expected)


def test_a_smoke_grenade_screens_the_first_round_alone():
    expected = (1 - at_least(4, 8)) * (1 - at_least(2, 8))
    assert chance("smoke-grenade", "units.courier.hp", 12) == pytest.approx(expected)
    assert chance("smoke-grenade", "units.courier.ap_spent", 3) == pytest.approx(1)


@pytest.mark.parametrize(
    ("effect", "expected"),
    [
        ({"roll": "IF-40", "seat": "attacker", "reroll": [1]}, at_least(3, 10, 7 / 18)),
        ({"roll": "IF-40", "seat": "defender", "reroll": [1]}, at_least(3, 10)),
        ({"roll": "IF-40", "add": 2}, at_least(3, 12)),
        ({"roll": "IF-40", "dice": -20}, 0),
        ({"roll": "IF-40", "sides": 8}, at_least(3, 10, 1 / 2)),
        ({"roll": "IF-40", "dice": 2, "when": 'range == "long"'}, at_least(3, 10)),
        ({"roll": "IF-40", "dice": 2, "when": 'distance == 9 and cover == "light" and me.ranged > 2'}, at_least(3, 12)),
        ({"stat": "success_on", "set": 4}, at_least(3, 10, 1 / 2)),
        ({"stat": "difficulty", "set": 5, "when": 'using.type == "rifles"'}, at_least(5, 10)),
        ({"stat": "difficulty", "add": -9}, at_least(1, 10)),
        ({"stat": "difficulty", "add": 1, "against": True, "seat": "defender"}, at_least(4, 10)),
        ({"forbid": "attack", "against": True, "when": "me.armor > 2"}, 0),
    ],
)
def test_a_house_rule_changes_the_chance_to_hit(effect, expected):
    assert chance("rifle-shot", "units.vega.hits", 1, **rules(effect)) == pytest.approx(expected)


def test_the_pool_and_the_difficulty_are_facts_with_their_effects():
    changes = rules({"roll": "IF-40", "dice": 2}, {"stat": "difficulty", "add": 1})
    facts = fracas.run(fracas.load("rifle-shot", set=changes), seed=1).facts
    assert (facts["attack.pool"], facts["attack.difficulty.raider"]) == (12, 4)


def test_a_morale_check_that_rerolls_ones_seldom_panics():
    plain = {"morale.fallen": 0, "units.medic.talents": {}, "units.medic.specializations": {}}
    one, middling = 1 / 36, 3 * 7 / 36
    found = chance("nerve-test", "units.medic.state", "broken", **plain, **{"units.medic.traits": ["fearless"]})
    assert found == pytest.approx(one**3 + 3 * one**2 * middling)


def test_each_repeated_attack_is_a_round():
    changes = {"attack.repeat": 3, "units.raider.armor": 9, **rules({"forbid": "attack", "when": "round == 2"})}
    assert chance("rifle-shot", "units.vega.attacks", 2, **changes) == pytest.approx(1)


def test_damage_armor_and_piercing_are_each_changed():
    tables = armed({"stat": "damage", "add": 3}, {"stat": "apen", "add": 1})
    tables |= rules({"stat": "armor", "add": 2, "seat": "blue"})
    game = play({"r": red(5, 5, "attack b"), "b": blue(5, 15, armor=1)}, successes=[HIT], **tables)
    assert game.of("r", "damage_dealt") == 3 + 3 - (1 + 2 - 1)


def test_each_target_has_its_own_difficulty():
    units = {"r": red(5, 5, "attack b c", weapons=["cannon"]), "b": blue(5, 15), "c": blue(7, 15, statuses="in-smoke")}
    assert play(units).difficulties() == [2, 4]


def test_suppression_stops_return_fire_and_costs_ap_in_the_next_round():
    units = {"r": red(5, 5, plan=[["attack b"], []]), "b": blue(5, 15, "overwatch", react=["attack"], initiative=2)}
    tables = {"weapons": {"rifle": rifle_with("suppressive")}, "rounds": 2}
    assert play(units, successes=[MISS], **tables).of("b", "reactions") == 1
    game = play(units, successes=[HIT], **tables)
    assert game.of("b", "reactions") == 0
    assert [e.fields["ap"] for e in game.events if e.rule == "IF-7" and e.fields["side"] == "blue"] == [2, 1]


def test_a_mine_goes_off_under_whoever_crosses_it():
    units = {"r": red(5, 5, "move 5,12", armor=2), "b": blue(30, 30)}
    data = scenario(units, terrain={"field": FIELD | {"traits": ["mined"]}})
    assert chance(data, "units.r.hp", 8) == pytest.approx(1 / 3)
    assert chance(data, "units.r.hp", 12, **{"units.r.plan": ["move 5,7"]}) == pytest.approx(1)
    assert chance(data, "units.r.hp", 12, **{"units.r.at": [5, 9]}) == pytest.approx(1)


def test_a_trigger_can_defeat_a_unit_once_and_end_the_game():
    tables = armed(*[{"on": "hit", "to": "other", "inflicts": {"wounds": 50}}] * 2)
    game = play({"r": red(5, 5, "attack b", "move 6,5"), "b": blue(5, 15)}, successes=[HIT], **tables)
    assert (game.facts["winner"], game.facts["sides.red.vp"], game.of("r", "x")) == ("red", 1, 5)


def test_a_triggers_damage_can_break_a_unit_in_mid_turn():
    units = {"r": red(5, 5, "move 5,12", "attack b"), "b": blue(5, 25)}
    game = play(units, morale=[PANIC], terrain={"field": FIELD}, **rules({"on": "enter", "inflicts": {"wounds": 6}}))
    assert game.of("r", "state", "attacks") == ("broken", 0)


def test_terrain_counts_for_those_who_stand_in_it():
    units = {"r": red(5, 9, "attack b", "sprint 5,30", talents={"athletics": 3}), "b": blue(10, 19)}
    game = play(units, terrain={"field": FIELD | {"traits": ["smoke", "difficult-ground"]}})
    assert (game.difficulties(), game.of("r", "y")) == ([4], 14)


def test_prices_change_and_a_forbidden_order_is_skipped():
    tables = rules({"stat": "move_ap", "add": 2}) | {"weapons": {"rifle": rifle_with("heavy")}}
    game = play({"r": red(5, 5, "move 6,5", "attack b"), "b": blue(5, 15)}, **tables)
    assert game.of("r", "ap_spent", "attacks") == (3, 0)
    assert [event.rule for event in game.events if event.kind == "skipped"] == ["IF-18"]


def test_a_tactician_adds_an_initiative_die():
    data = scenario({"r": red(5, 5, initiative=None, traits=["tactician"]), "b": blue(5, 15)})
    assert chance(data, "units.r.initiative", 6) == pytest.approx(11 / 36)


def test_a_house_rule_can_end_the_game():
    won = rules({"wins": "blue", "when": "units.b.y < 10"})
    game = play({"r": red(5, 5), "b": blue(25, 15, "move 25,8")}, rounds=5, **won)
    assert (game.facts["winner"], game.facts["rounds"]) == ("blue", 1)


def test_menus_and_doctrine_see_effects():
    seen = []
    units = {"r": red(5, 5, **FREE), "b": blue(5, 15, statuses=["in-smoke"]), "c": blue(7, 15)}

    def look(t, decision):
        seen.extend([decision.chance(decision.parse("attack b")), str(decision.doctrine())])
        return "pass"

    play(units, answers={"IF-10": [look]}, **rules({"roll": "IF-40", "dice": 2}, {"forbid": "move"}))
    assert seen == [pytest.approx(at_least(4, 6)), "attack c"]


def test_doctrine_fires_a_weapon_that_only_suppresses():
    tables = {"weapons": {"rifle": rifle_with("suppressive") | {"damage": 0}}, **rules({"forbid": "move"})}
    assert play({"r": red(5, 5, **FREE), "b": blue(5, 15)}, **tables).of("r", "attacks") == 1


def test_survivors_keep_traits_and_statuses():
    units = {"r": red(5, 5, "attack b", traits=["fearless"]), "b": blue(5, 15)}
    game = play(units, successes=[HIT], weapons={"rifle": rifle_with("suppressive")})
    left = fracas.load(game.battle.survivors(game)).data
    assert left["units"]["r"]["traits"] == ["fearless"]
    assert left["units"]["b"]["statuses"] == [{"name": "suppressed", "rounds": 1}]


def with_roster(tmp_path, trait):
    (sheet := tmp_path / "army.csv").write_text(f"unit,ranged,traits,weapons\nvega,3,{trait},rifle\nthug,,,\n")
    attack = {"attacker": "vega", "targets": "thug", "distance": 20}
    return {"ruleset": "infinite-frontiers", "roster": str(sheet), "weapons": WEAPONS, "attack": attack}


def test_a_roster_names_traits(tmp_path):
    assert chance(with_roster(tmp_path, "Marksman"), "attack.pool", 9) == pytest.approx(1)
    assert "army.csv:2" in refusal(with_roster(tmp_path, "marksmen"))
    assert "army.csv:2" in refusal(with_roster(tmp_path, "tall") | {"traits": {"short": {}}})
    assert chance(with_roster(tmp_path, "tall"), "attack.pool", 7) == pytest.approx(1)


def test_against_is_refused_where_there_is_no_target():
    data = scenario({"r": red(5, 5), "b": blue(5, 15)}, **rules({"stat": "move", "add": 1, "against": True}))
    assert "against" in refusal(data)


def random_effect(random, hooks):
    kind = random.choice(["stat", "forbid", "on"])
    effect = {kind: random.choice(list(hooks[kind]))}
    if kind == "stat":
        effect["add"] = random.choice([-20, -1, 1, 3])
    if kind == "on":
        effect |= {"inflicts": {random.choice(list(hooks["inflicts"])): 7}, "to": random.choice(["me", "other"])}
    when = random.choice(["round % 2 == 0", "me.moved", "me.ap < 3", 'range != "close"', '"field" in me.terrain', ""])
    return effect | ({"when": when} if when else {})


@pytest.mark.parametrize("seed", range(12))
def test_any_mix_of_effects_is_played_to_an_end_with_no_illegal_answer(seed):
    random, ruleset = Random(seed), registry.ruleset("infinite-frontiers")
    traits = list(library_of(ruleset.package).traits)
    usual = {"weapons": ["cannon", "axe"], "talents": {"athletics": 2, "leader": 1}, "initiative": None, **FREE}
    units = {
        "r": red(5, 3, squad=["s"], traits=random.sample(traits, 2), **usual),
        "s": red(6.5, 3, **usual),
        "b": blue(4, 13, traits=random.sample(traits, 2), **usual),
        "c": blue(9, 13, **usual),
    }
    tables = rules(*(random_effect(random, ruleset.catalogue.hooks) for _ in range(8)))
    tables |= {"terrain": {"field": FIELD | {"traits": random.sample(traits, 2)}}, "table": [12, 16], "rounds": 3}
    loaded = fracas.load(scenario(units, objectives={"crate": {"at": [6, 7], "kind": "item"}}, **tables))
    RandomPlay(battle_of(loaded), seed).play()
    facts = fracas.run(loaded, seed=seed).facts
    lost = sum(facts[f"units.{name}.state"] in ("defeated", "fled") for name in "rs")
    assert facts["sides.red.units"] == 2 - lost
    assert lost <= facts["sides.blue.vp"] <= lost + 1

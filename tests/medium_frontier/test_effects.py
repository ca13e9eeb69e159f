"""Traits, statuses and house rules (MF-R22)."""

from random import Random

import pytest
from pytest import approx

import fracas
from fracas.engine import NO_ORDER
from fracas.scenarios.loading import battle_of
from fracas.testing.random_play import RandomPlay
from tests.medium_frontier.specimens import random_scenario
from tests.medium_frontier.tables import (
    FACTORY,
    SITE,
    beams,
    blue,
    card,
    combat,
    crew,
    facts,
    lost,
    raygun,
    red,
    refusal,
    told,
    turn,
    unscripted,
)

SHIELD = {"stack": {"traits": ["shielded"]}}
ONLY_RED = {"scripted": ["blue"]}
DART = red(2, "space", tip=card(20))


def chance(scenario, fact, value):
    return fracas.odds(scenario, [fact], exact=True).p(fact, value)


def test_the_shielded_convoy():
    """A d6 must beat 3 + 2, even if the pump is burnt in the same volley. Unshielded, it must beat 3."""
    assert chance("shielded-convoy", "cards.blue-crew.alive", False) == approx(1 / 6)
    assert chance("shielded-convoy", "cards.pump.alive", False) == approx(2 / 6)
    for change in {"stacks.convoy.cards.jacket.stack.traits": []}, {"stacks.convoy.cards.jacket.supports": [[]]}:
        assert chance(fracas.load("shielded-convoy", set=change), "cards.blue-crew.alive", False) == approx(3 / 6)


def test_a_shield_moves_with_its_card_and_covers_rams_and_ground_fights():
    foe = blue(men=crew(3), wall=card(30, **SHIELD))
    ram = {"ram": {"dart": "foe"}}
    # The dart's mass is 2 after its burn, so a 4 or more beats 5, and a 2 or more beats 3.
    assert chance(combat({"dart": DART, "foe": foe}, ram), "cards.men.alive", False) == approx(5 / 8)
    apart = ram | {"form": {"tug": {"from": "foe", "cards": ["wall"]}}}
    assert chance(combat({"dart": DART, "foe": foe}, apart), "cards.men.alive", False) == approx(7 / 8)
    brawl = combat({"a": red(marines=crew(30)), "foe": foe}, {"ground": {"a": "foe"}}, **SITE)
    assert chance(brawl, "cards.men.alive", False) == approx(3 / 8)
    assert any("+2 shielded" in text for text in told(brawl, "MF-50"))


def test_a_sheets_traits_may_be_notes_of_the_players_own(tmp_path):
    rows = 'name,rad_hard,traits\nWall,1,"sturdy, but slow"\nWall,1,dull\nUnused,1,warhead\nSlip,1,sheilded'
    (sheet := tmp_path / "cards.csv").write_text(rows)
    stacks = {"a": red(laser=raygun(traits="dazzler")), "b": blue(wall="Wall")}
    scenario = fracas.load(unscripted(stacks, card_sheets=[str(sheet)]))
    assert [fault.line for fault in scenario.warnings if fault.field == ("Wall", "traits")] == [2, 3]
    fracas.Game.create(scenario, tmp_path / "game.fracas").close()
    with fracas.Game.open(tmp_path / "game.fracas") as game:
        assert game.pending("red")
    assert "sheilded" in refusal(combat(stacks | {"b": blue(wall="Slip")}, card_sheets=[str(sheet)]))


def test_a_sheet_names_traits(tmp_path):
    (sheet := tmp_path / "cards.csv").write_text("name,rad_hard,traits,stack traits\nWall,1,Shielded; warhead,shielded")
    stacks = {"a": red(laser=raygun()), "b": blue(wall="Wall")}
    scenario = combat(stacks, {"beams": beams("laser>wall")}, card_sheets=[str(sheet)])
    assert chance(scenario, "cards.wall.alive", False) == approx(1 / 6)


def test_a_site_covers_only_what_has_landed_and_a_player_all_that_is_his():
    stacks = {"a": red(0, "space", laser=raygun(3)), "b": blue(maser=raygun(3))}
    volley = {"beams": beams("laser>maser", "maser>laser")}
    dusty = combat(stacks, volley, site={"size": 1, "traits": "dusty"})
    assert lost(dusty, 4, 4) == {"laser"}
    assert lost(combat(stacks, volley, players={"red": {"traits": "shielded"}}, **SITE), 5, 5) == {"maser"}


def test_a_warhead_and_a_hardened_factory():
    dart = red(2, "space", tip=card(traits="warhead"))
    scenario = combat(
        {"dart": dart}, {"ram": {"dart": "factory"}}, **SITE, factory={"owner": "blue", "traits": "shielded"}
    )
    assert chance(scenario, "winner", "red") == approx(3 / 8)  # d8 + 2 + 3 must beat 10.


def test_a_captured_factory_takes_its_new_sides_house_rules():
    stacks = {"a": red(men=crew()), "b": blue(hull=card(6))}
    combats = {"raid": {"ground": {"a": "factory"}}, "reply": {"attacker": "blue", "beams": beams("factory>hull")}}
    rule = {"roll": "MF-37", "seat": "red", "add": 1, "when": 'me.side == "red" and round == 2'}
    assert lost(turn(stacks, combats, action={"kind": "other"}, house_rules=[rule], **FACTORY), 8, 8, 6) == {"hull"}


def test_acceleration_can_make_an_order_legal():
    dart = red(2, jet=card(thrust=3, consumption=2))
    scenario = combat({"dart": dart, "b": blue(hull=card())}, {"ram": {"dart": "b"}, "thruster": {"dart": "jet"}})
    assert "MF-22" in refusal(scenario)
    assert facts(scenario | {"house_rules": [{"stat": "acceleration", "add": 1}]}, 1)["stacks.dart.burned"] == 1


def test_a_hit_can_stop_a_ground_attack_that_is_already_declared():
    stacks = {"a": red(laser=raygun(traits="dazzler")), "b": blue(men=crew(), junk=card(3))}
    scenario = combat(stacks, {"beams": beams("laser>junk"), "ground": {"b": "a"}}, **SITE)
    assert (lost(scenario, 4), lost(scenario, 3)) == ({"junk"}, {"laser"})


def test_a_stacks_trigger_goes_off_once_however_many_cards_it_has():
    leak = {"leak": {"effects": [{"on": "round", "inflicts": {"tanks": 1}}]}}
    stacks = {"a": red(5, one=card(), two=card()) | {"traits": "leak"}, "b": blue(hull=card())}
    assert facts(combat(stacks, traits=leak))["stacks.a.tanks"] == 4


def test_a_hazard_at_each_burn():
    hazard = {"on": "burn", "chance": "1/6", "inflicts": {"damage": 30}}
    scenario = combat({"dart": DART}, {"ram": {"dart": "factory"}}, house_rules=[hazard], **FACTORY)
    assert chance(scenario, "winner", "red") == approx(5 / 6 * 2 / 8)


def test_fuel_that_pays_for_an_effect_stays_spent():
    retro = {"roll": "MF-42", "against": True, "add": -20, "cost": {"tanks": 1}}
    scenario = combat({"dart": DART, "b": blue(3, hull=card(1))}, {"ram": {"dart": "b"}}, house_rules=[retro])
    ending = facts(scenario, 8)
    assert (ending["stacks.b.tanks"], ending["stacks.dart.tanks"], ending["cards.hull.alive"]) == (2, 1, True)


def test_a_house_rule_that_decides_the_battle_ends_the_turn():
    stacks = {"a": red(laser=raygun()), "b": blue(hull=card(3), spare=card())}
    rule = {"wins": "red", "when": "cards_lost.blue > 0"}
    scenario = combat(stacks, {"beams": beams("laser>hull")}, action={"kind": "other"}, house_rules=[rule])
    endings = facts(scenario, 4), facts(scenario, 3)
    assert [(ending["winner"], ending["action.done"]) for ending in endings] == [("red", False), ("none", True)]


def test_doctrine_sees_effects():
    gun, dive = red(laser=raygun()), {"ram": {"a": "none"}}
    foe = blue(soft=card(2, traits="shielded"), firm=card(3))
    assert told(unscripted({"a": gun, "b": foe}, ONLY_RED | dive), "MF-31") == ["red aims laser at firm in b"]
    ship = red(3, "space", men=crew(), bomb=card(5, 0, traits="warhead"), **{f"slug{n}": card(6, 0) for n in range(4)})
    assert "with bomb and" in told(unscripted({"ship": ship}, ONLY_RED, **FACTORY), "MF-R7")[0]


def test_a_menus_chance_is_the_referees():
    class Menus(RandomPlay):
        def decide(self, decision):
            if decision.order is NO_ORDER and decision.rule == "MF-27":
                self.shown = decision.chance("b")
            return decision.unattended()

    stacks = {"a": red(men=crew(traits="marines")), "b": blue(women=crew(), wall=card(**SHIELD))}
    table = Menus(battle_of(fracas.load(unscripted(stacks, ONLY_RED, **SITE))), 1).play()
    assert table.shown == approx(chance(combat(stacks, {"ground": {"a": "b"}}, **SITE), "stacks.b.at", "gone"))


@pytest.mark.parametrize(
    ("action", "rule"), [("ram", "MF-42"), ("ram", "MF-44"), ("beam", "MF-37"), ("ground-attack", "MF-52")]
)
def test_nobody_does_what_is_forbidden(action, rule):
    stacks = {
        "dart": red(4, slug=card(9, 4)),
        "a": red(men=crew(raygun=True)),
        "b": blue(x=card(1), y=card(1), z=card(1)),
    }
    scenario = unscripted(stacks, **FACTORY)

    def is_rolled(scenario):
        battle = battle_of(fracas.load(scenario))
        return any(
            event.rule == rule and event.dice for seed in range(12) for event in RandomPlay(battle, seed).play().events
        )

    assert is_rolled(scenario)
    assert not is_rolled(scenario | {"house_rules": [{"forbid": action}]})


def test_evading_and_capturing_can_be_forbidden():
    rules = [{"forbid": "evade"}, {"forbid": "capture"}]
    chase = combat({"a": red(men=crew()), "b": blue(3, hull=card())}, {"ground": {"a": "b"}, "evade": "b"}, **SITE)
    assert (lost(chase), lost(chase | {"house_rules": rules})) == (set(), {"hull"})
    storm = combat({"a": red(men=crew())}, {"ground": {"a": "factory"}}, house_rules=rules, **FACTORY)
    assert facts(storm, 8, 8)["factory.state"] == "destroyed"


def test_status_facts_do_not_give_orders_away():
    stacks = {"a": red(hull=card(), spare=card()) | {"statuses": "dazzled"}, "b": blue(plate=card())}
    orders = {"form": {"ambusher": {"from": "a", "cards": ["spare"]}}}
    scenario = combat(stacks, orders, action={}, site={"size": 1, "claim": "blue"})
    battle = battle_of(fracas.load(scenario))
    hidden = battle.facts().keys() - battle.known_facts(battle.state.start(), "blue")
    assert {"stacks.ambusher.statuses.dazzled", "action.factory.statuses.dazzled"} <= hidden
    assert "stacks.a.statuses.dazzled" not in hidden
    assert facts(scenario)["stacks.ambusher.statuses.dazzled"]


def test_survivors_keep_traits_and_statuses():
    stacks = {"a": red(hull=card(statuses="dazzled", **SHIELD)) | {"traits": "warhead"}}
    scenario = combat(
        stacks, **SITE, factory={"owner": "blue", "traits": "shielded"}, players={"red": {"traits": "marines"}}
    )
    data = fracas.load(fracas.Game.create(scenario, seed=1).survivors()).data
    traits = [table["traits"] for table in (data["factory"], data["players"]["red"], data["stacks"]["a"])]
    assert traits == [["shielded"], ["marines"], ["warhead"]]
    assert data["stacks"]["a"]["cards"]["hull"] == card(statuses=["dazzled"], **SHIELD)


@pytest.mark.parametrize("seed", range(8))
def test_triggers_that_destroy_pieces_at_any_moment_leave_the_battle_sound(seed):
    harms = {"damage": 9, "tanks": 1, "infamy": 1}
    rules = [{"on": event, "chance": "1/3", "inflicts": harms} for event in ("burn", "enter", "hit")]
    rules += [{"on": "hit", "to": "other", "inflicts": harms}, {"on": "round", "uses": 1, "inflicts": {"damage": 3}}]
    battle = battle_of(fracas.load(random_scenario(Random(seed)) | {"house_rules": rules}))
    for table in (RandomPlay(battle, play).play() for play in range(3)):
        assert all(fact(table) >= 0 for name, fact in battle.facts().items() if name.endswith(("tanks", "factories")))


def test_doctrine_can_foresee_a_condition_on_any_fact():
    stacks = {"a": red(laser=raygun()), "b": blue(hull=card(3))}
    for name in fracas.load(unscripted(stacks, **FACTORY)).fact_names:
        rule = {"roll": "MF-37", "set": 6, "when": f"`{name}` == `{name}`"}
        assert chance(unscripted(stacks, ONLY_RED, house_rules=[rule], **FACTORY), "cards.hull.alive", False) == approx(
            1
        )

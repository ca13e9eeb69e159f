"""The survivors of a battle: nobody alive is lost, and a scenario either starts or says why not."""

import tomllib
from itertools import islice

import pytest

import fracas
from fracas.engine import registry
from fracas.engine.referee import Referee, SeededDice
from fracas.scenarios.loading import battle_of, from_data
from fracas.scenarios.sequels import sequel_of
from tests.conformance.specimens import random_scenarios

#: The table that holds those who fight, the fact that tells how each ended, and the endings that are final.
FATES = {
    "expanse": ("ships", "status", {"destroyed"}),
    "degree-skirmish": ("units", "status", {"dead"}),
    "infinite-frontiers": ("units", "state", {"defeated"}),
}


def fought(scenario, seed, *more):
    battle = battle_of(scenario)
    battle.fight(end := Referee(battle, SeededDice(seed)))
    return {name: fact(end) for name, fact in battle.facts().items()}, sequel_of(scenario, end, *more)


def check_sequel(scenario, seed):
    facts, sequel = fought(scenario, seed)
    assert tomllib.loads(sequel.text) == sequel.data
    if scenario.ruleset in FATES:
        table, fate, final = FATES[scenario.ruleset]
        fates = {name.split(".")[1]: facts[name] for name in facts if name.split(".")[::2] == [table, fate]}
        assert fates and set(sequel.data[table]) == {name for name in fates if fates[name] not in final}
    if scenario.ruleset == "fan-council":
        left = {name.split(".")[1] for name in facts if name.split(".")[::2] == ["units", "fp"] and facts[name]}
        assert {name for name in left if not facts[f"units.{name}.surrendered"]} <= set(sequel.data["units"])
    if sequel.no_fight:
        assert sequel.text.startswith("# There is no fight left: ")
        # Only Fan Council's orders and a single attack need more than two sides that can fight.
        assert "[" not in sequel.no_fight or scenario.ruleset == "fan-council" or "attack" in sequel.data
    else:
        fought(from_data(sequel.data, sequel.files), seed)


@pytest.mark.parametrize("example", registry.examples())
def test_every_example_leaves_a_fight_or_says_why_not(example):
    for seed in range(4):
        check_sequel(fracas.load(example), seed)


@pytest.mark.parametrize("ruleset", [*FATES, "fan-council", "medium-frontier"])
def test_any_battle_leaves_a_fight_or_says_why_not(ruleset):
    for seed, scenario in enumerate(islice(random_scenarios(ruleset), 30)):
        check_sequel(scenario, seed)


def test_a_crippled_ship_keeps_its_crew_and_stays_out_of_the_next_fight():
    skiff = {"size": "small", "crew": {"ines": {"role": "captain", "fortune": 200}}}
    cruiser = {"size": "huge", "competence": 5, "weapons": {"keel": "rail-gun"}, "orders": {"finish": "crippled"}}
    ships = {"skiff": skiff, "cruiser": cruiser}
    _, sequel = fought(
        fracas.load({"ruleset": "expanse", "range": "close", "doctrine": "by-the-book", "ships": ships}), 1
    )
    assert sequel.data["ships"]["skiff"]["status"] == "crippled"
    assert "ines" in sequel.data["ships"]["skiff"]["crew"]
    assert "only cruiser can fight on" in sequel.no_fight

    facts = fracas.run(fracas.load(sequel.data, set={"ships.tug": {"size": "huge", "side": "skiff"}}), seed=1).facts
    assert (facts["ships.skiff.status"], facts["ships.skiff.hits_taken"]) == ("crippled", 0)


@pytest.mark.parametrize("status", ["subdued", "surrendered", "inoperable"])
def test_a_unit_that_takes_no_part_is_carried_from_battle_to_battle(status):
    units = {"ann": {"side": "red", "attack": 3}, "bo": {"side": "blue"}, "cy": {"side": "blue", "status": status}}
    scenario = fracas.load({"ruleset": "degree-skirmish", "units": units})
    assert not [event for event in fracas.run(scenario, seed=1).events if event.text.startswith("cy ")]
    assert fought(scenario, 1)[1].data["units"]["cy"]["status"] == status


@pytest.mark.parametrize(("example", "roll"), [("airlock-duel", "DS-24"), ("raid-over-ceres", "MF-37")])
def test_house_rules_hold_in_the_next_battle(example, roll):
    rules = [{"name": "Steady hands", "roll": roll, "reroll": [1]}]
    assert fought(fracas.load(example, set={"house_rules": rules}), 1)[1].data["house_rules"] == rules

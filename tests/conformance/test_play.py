"""What holds for every battle of every rule set."""

import json
import math
import os
import pickle
import subprocess
import sys
from collections import Counter
from random import Random

import pytest

import fracas
from fracas.analysis.budget import Budget, OverBudget
from fracas.analysis.exact import exact_weights
from fracas.analysis.sampling import BatchSampler
from fracas.engine import registry
from fracas.engine.referee import Referee, SeededDice
from fracas.scenarios.loading import battle_of, from_data
from tests.conformance.players import RandomPlay, Stopped
from tests.conformance.specimens import RULESETS, all_scenarios, random_scenarios, specimens_of

pytestmark = pytest.mark.parametrize("ruleset", RULESETS)


def test_random_play_always_ends_and_cites_real_rules(ruleset):
    catalogue = registry.ruleset(ruleset).catalogue
    for seed, scenario in enumerate(all_scenarios(ruleset)):
        battle = battle_of(scenario)
        table = RandomPlay(battle, seed).play()
        assert {event.rule for event in table.events} <= {*catalogue.rules, *catalogue.rulings}
        assert all(event.text for event in table.events)
        assert battle.facts()["winner"](table) in (*battle.seats, "none")


def test_facts_views_and_summaries_exist_for_every_seat(ruleset):
    for seed, scenario in enumerate(all_scenarios(ruleset)):
        battle = battle_of(scenario)
        battle.fight(end := Referee(start := battle.state.start(), SeededDice(seed)))
        assert {headline.fact for headline in battle.headlines()} <= set(scenario.fact_names)
        assert len({part.name for part in battle.state.parts}) == len(battle.state.parts)
        for position in start, end:
            assert all(isinstance(fact(position), int | float | str) for fact in battle.facts().values())
        for seat in None, *battle.seats, "a spectator":
            assert battle.view(start, seat) and battle.view(end, seat) and battle.summary(end, seat)
            assert seat is None or set(battle.known_facts(end, seat)) <= set(scenario.fact_names)


def test_survivors_can_fight_again(ruleset):
    refought = 0
    for seed, scenario in enumerate(random_scenarios(ruleset)):
        battle = battle_of(scenario)
        battle.fight(end := Referee(battle.state.start(), SeededDice(seed)))
        data = json.loads(json.dumps(battle.survivors(end)))
        assert data["ruleset"] == ruleset
        try:
            fracas.run(from_data(data, scenario.files), seed=seed)
        except fracas.BadInput:
            continue  # One side may have nobody left.
        refought += 1
    assert refought >= len(random_scenarios(ruleset)) // 5


def test_stopping_anywhere_and_resuming_changes_nothing(ruleset):
    for seed, scenario in enumerate(random_scenarios(ruleset)[:10]):
        whole = RandomPlay(battle_of(scenario), seed).play()
        for place in Random(seed).sample(range(len(whole.tape)), min(3, len(whole.tape))):
            stopped = RandomPlay(battle_of(scenario), seed, stop_at=place)
            with pytest.raises(Stopped):
                stopped.play()
            resumed = RandomPlay(battle_of(scenario), seed, stopped.tape).play()
            assert resumed.transcript() == whole.transcript()


def refereed_weights(battle, trials):
    facts = battle.facts()
    weights = {name: Counter() for name in facts}
    for seed in range(trials):
        battle.fight(table := Referee(battle.state.start(), SeededDice(seed)))
        for name, fact in facts.items():
            weights[name][type(value := fact(table)), value] += 1
    return weights


def assert_drawn_from(exact, counts, trials):
    for name, chances in exact.items():
        assert counts[name].keys() <= chances.keys(), name
        for value, p in chances.items():
            slack = 5 * math.sqrt(max(0, p * (1 - p)) / trials) + 5 / trials
            assert counts[name].get(value, 0) / trials == pytest.approx(p, abs=slack), (name, value)


def test_referee_samplers_and_exact_odds_agree(ruleset):
    compared = 0
    for scenario in random_scenarios(ruleset):
        battle = battle_of(scenario)
        try:
            exact, _ = exact_weights(battle, battle.facts(), Budget(20_000))
        except OverBudget:
            continue
        assert all(sum(chances.values()) == pytest.approx(1) for chances in exact.values())
        if all(len(chances) == 1 for chances in exact.values()):
            continue
        sampler = BatchSampler(battle, battle.facts())
        assert_drawn_from(exact, sampler.as_crowd(1, 0, 20_000), 20_000)
        assert_drawn_from(exact, sampler.one_by_one(1, 0, 200), 200)
        assert_drawn_from(exact, refereed_weights(battle, 200), 200)
        if (compared := compared + 1) == 5:
            break
    assert compared == 5, "too few random scenarios are small enough for exact odds"


RETELL = """
import json, pickle, sys, fracas
print(json.dumps([fracas.run(scenario, seed=3).to_dict() for scenario in pickle.load(sys.stdin.buffer)]))
"""


def test_a_seed_gives_the_same_battle_in_any_process(ruleset):
    scenarios = all_scenarios(ruleset)[:15]
    here = [fracas.run(scenario, seed=3).to_dict() for scenario in scenarios]
    for hash_seed in "1", "2":
        environment = os.environ | {"PYTHONHASHSEED": hash_seed}
        there = subprocess.check_output([sys.executable, "-c", RETELL], input=pickle.dumps(scenarios), env=environment)
        assert json.loads(there) == here


def test_every_option_changes_something(ruleset):
    rulings = registry.ruleset(ruleset).catalogue.rulings.values()
    specimens = specimens_of(ruleset).OPTIONS
    options = registry.ruleset(ruleset).model.model_fields["options"].annotation.model_fields
    assert set(options) == set(specimens)
    assert set(options) <= {option for ruling in rulings for option in ruling.options}
    for option, (source, value) in specimens.items():
        usual, changed = fracas.load(source), fracas.load(source, set={f"options.{option}": value})
        stories = ((fracas.run(usual, seed=seed), fracas.run(changed, seed=seed)) for seed in range(200))
        assert any((one.facts, one.events) != (other.facts, other.events) for one, other in stories), option

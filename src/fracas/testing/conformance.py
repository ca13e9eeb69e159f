"""What holds for every battle of every rule set."""

import json
import math
import os
import pickle
import subprocess
import sys
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import cycle, islice
from random import Random
from typing import Any, ClassVar

import fracas
from fracas.advice.rest_of_battle import RestOfBattle
from fracas.analysis.budget import Budget, OverBudget
from fracas.analysis.exact import exact_weights
from fracas.analysis.inquiry import Weights, count_ending
from fracas.analysis.luck import levelled
from fracas.analysis.sampling import BatchSampler
from fracas.engine import Battle, registry
from fracas.engine.catalogue import roll_name
from fracas.engine.dice import Roll, chances
from fracas.engine.effects.rolls import Altered
from fracas.engine.fitting import fit
from fracas.engine.moments import Moment
from fracas.engine.referee import Referee, SeededDice
from fracas.engine.resuming import resume
from fracas.engine.storing import Codec
from fracas.scenarios.loading import Scenario, Source, battle_of, from_data
from fracas.scenarios.sequels import sequel_of
from fracas.testing.random_play import PausingPlay, RandomPlay
from fracas.testing.vigilance import Vigilant

_RANDOM_SCENARIOS = 40
_SMALL_SCENARIOS = 5
_SIGMAS = 5
_THROWS_TRIED = 2_000
_RETELL = """
import json, pickle, sys, fracas
print(json.dumps([fracas.run(scenario, seed=3).to_dict() for scenario in pickle.load(sys.stdin.buffer)]))
"""


class Conformance(ABC):
    """Subclass it under a name that begins with `Test`, and pytest runs the suite."""

    #: The name of the rule set's entry point.
    ruleset: ClassVar[str]

    @abstractmethod
    def random_scenario(self, random: Random) -> Mapping[str, Any]:
        """Scenario data that is small, varied and more often legal than not."""

    def option_specimens(self) -> Mapping[str, tuple[Source, object]]:
        """For each option, a scenario in which it matters and a value other than the one that it has there."""
        return {}

    def secret_specimens(self) -> Iterable[tuple[str, Source, Source]]:
        """A seat, and two scenarios that differ only in what it cannot know at its first open decision."""
        return ()

    def roll_specimens(self) -> Iterable[Source]:
        """Scenarios whose battles, with seed 0, make the declared rolls that are too rare for the others."""
        return ()

    def _random_scenarios(self) -> Iterator[Scenario]:
        legal = 0
        for seed in range(2 * _RANDOM_SCENARIOS):
            try:
                scenario = fracas.load(self.random_scenario(Random(seed)))
            except fracas.BadInput:
                continue
            yield scenario
            if (legal := legal + 1) == _RANDOM_SCENARIOS:
                return
        raise AssertionError(f"only {legal} of {2 * _RANDOM_SCENARIOS} random scenarios are legal")

    def _all_scenarios(self) -> Iterator[Scenario]:
        yield from map(fracas.load, registry.examples_of(self.ruleset).values())
        yield from self._random_scenarios()

    def test_examples_belong_to_their_rule_set_and_have_names_of_their_own(self) -> None:
        examples = registry.examples_of(self.ruleset)
        assert registry.ruleset(self.ruleset).catalogue.starter in examples, "the starter is not an example"
        assert {fracas.load(name).ruleset for name in examples} == {self.ruleset}, "another rule set has the name"

    def test_random_play_always_ends_and_cites_real_rules(self) -> None:
        catalogued = registry.ruleset(self.ruleset).catalogue.entries.keys()
        for seed, scenario in enumerate(self._all_scenarios()):
            battle = battle_of(scenario)
            table = RandomPlay(battle, seed).play()
            assert not (strays := {event.rule for event in table.events} - catalogued), f"not catalogued: {strays}"
            assert all(event.text for event in table.events), "an event has no text"
            assert battle.facts()["winner"](table) in (*battle.seats, "none"), "the winner is no seat"

    def test_facts_views_and_summaries_exist_for_every_seat(self) -> None:
        for seed, scenario in enumerate(self._all_scenarios()):
            battle, names = battle_of(scenario), set(scenario.fact_names)
            start, end = battle.state.start(), _refereed(battle, seed)
            assert {headline.fact for headline in battle.headlines()} <= names, "a headline is no fact"
            assert len({part.name for part in battle.state.parts}) == len(battle.state.parts), "parts share a name"
            for name, fact in battle.facts().items():
                assert isinstance(fact(start), int | float | str) and isinstance(fact(end), int | float | str), name
            for seat in None, *battle.seats, fracas.Game.SPECTATOR:
                assert battle.view(start, seat) and battle.view(end, seat) and battle.summary(end, seat), seat
                assert seat is None or set(battle.known_facts(end, seat)) <= names, "a known fact is no fact"

    def test_survivors_can_fight_again(self) -> None:
        refought = 0
        for seed, scenario in enumerate(self._random_scenarios()):
            battle = battle_of(scenario)
            if type(battle).survivors is Battle.survivors:
                return
            sequel = sequel_of(scenario, _refereed(battle, seed))
            if not sequel.no_fight:
                again = from_data(json.loads(json.dumps(sequel.data)), sequel.files)
                refought += fracas.run(again, seed=seed).ruleset == self.ruleset
        assert refought >= _RANDOM_SCENARIOS // 5, f"only {refought} battles left survivors that could fight again"

    def test_stopping_anywhere_and_resuming_changes_nothing(self) -> None:
        """As a saved game does: each moment is stored as JSON, and read into a battle that is set up afresh."""
        package = registry.ruleset(self.ruleset).package
        for seed, scenario in enumerate(islice(self._random_scenarios(), 10)):
            whole = PausingPlay(battle_of(scenario), seed).play()
            battles = battle_of(scenario), battle_of(from_data(scenario.data, scenario.files))
            turns = cycle([(battle, Codec(battle, package)) for battle in battles])
            (battle, codec), moment, told = next(turns), None, []
            for stop in [*sorted(Random(seed).sample(whole.places, min(6, len(whole.places)))), math.inf]:
                table = PausingPlay(battle, seed, moment, stop).play()
                told += table.transcript()
                stored = json.dumps(codec.write(table.moment.trail))
                battle, codec = next(turns)
                moment = fit(battle, Moment(codec.read(json.loads(stored)))).moment
            assert told == whole.transcript(), scenario.data
            assert stored == json.dumps(Codec(whole.battle, package).write(whole.moment.trail)), scenario.data

    def test_a_battle_is_the_same_whether_or_not_anybody_listens(self) -> None:
        for seed, scenario in enumerate(islice(self._random_scenarios(), 20)):
            heard, unheard = RandomPlay(battle_of(scenario), seed), RandomPlay(battle_of(scenario), seed)
            unheard.listening = False
            assert heard.play().tape == unheard.play().tape, f"telling changes the rolls or decisions: {scenario.data}"
            for part in heard.battle.state.parts:
                assert repr(heard[part]) == repr(unheard[part]), f"telling changes {part.name}"

    def test_odds_may_trust_what_rules_hand_them(self) -> None:
        for seed, scenario in enumerate(islice(self._random_scenarios(), 15)):
            used, fresh = battle_of(scenario), battle_of(from_data(scenario.data, scenario.files))
            table = Vigilant(used, Random(seed))
            for _ in range(3):
                table.fight_afresh()
            one, other = ([event.text for event in _refereed(battle, seed).events] for battle in (used, fresh))
            assert one == other, "fighting has changed something that is no part"

    def test_referee_samplers_and_exact_odds_agree(self) -> None:
        compared = 0
        for battle, exact in islice(self._small_battles(), _SMALL_SCENARIOS):
            _assert_tables_agree(battle, exact, trials=200)
            _assert_odds_agree_midway(battle, compared)
            compared += 1
        assert compared == _SMALL_SCENARIOS, "too few random scenarios are small enough for exact odds"

    def _small_battles(self) -> Iterator[tuple[Battle, Weights]]:
        for battle in map(battle_of, self._random_scenarios()):
            try:
                exact, _ = exact_weights(battle, battle.facts(), Budget(20_000))
            except OverBudget:
                continue
            assert all(math.isclose(sum(chances.values()), 1) for chances in exact.values()), "odds do not sum to 1"
            if any(len(chances) > 1 for chances in exact.values()):
                yield battle, exact

    def test_every_declared_roll_takes_its_effects_at_every_table(self) -> None:
        hooks, scenarios = registry.ruleset(self.ruleset).catalogue.hooks["roll"], self._by_rolls_made()
        for name, hook in hooks.items():
            assert name in scenarios, f"no example, random scenario or specimen makes the roll {name}"
            changes = {"add": 2, "dice": 1, "sides": hook.sides + 2, "reroll": [1], "keep": 1, "set": hook.sides}
            for key in changes.keys() & hook.takes:
                changed = fracas.load(scenarios[name], set={"house_rules": [{"roll": name, key: changes[key]}]})
                for event in _refereed(battle_of(changed), 0).events:
                    _assert_weighs_as_it_reads(event.roll)
            # The boldest change may be one for which doctrine gives up making the roll.
            keys = (key for key in dict.fromkeys(("set", "add", *hook.takes)) if key in hook.takes)
            rules = ({"name": "Under test", "roll": name, key: changes[key]} for key in keys if key in changes)
            battles = (battle_of(fracas.load(scenarios[name], set={"house_rules": [rule]})) for rule in rules)
            battle = next(
                (each for each in battles if any("Under test" in event.text for event in _refereed(each, 0).events)),
                None,
            )
            assert battle, f"{name} is not changed"
            with suppress(OverBudget):
                _assert_tables_agree(battle, exact_weights(battle, battle.facts(), Budget(10_000))[0], trials=40)

    def _by_rolls_made(self) -> dict[str, Scenario]:
        """For each roll, the scenario with the shortest battle that makes it."""
        specimens = (
            fracas.load(source, set={f"options.{key}": value})
            for key, (source, value) in self.option_specimens().items()
        )
        scenarios = *self._all_scenarios(), *specimens, *map(fracas.load, self.roll_specimens())
        fought = [(_refereed(battle_of(each), 0).events, each) for each in scenarios]
        hooks = registry.ruleset(self.ruleset).catalogue.hooks
        return {
            roll_name(hooks, event.rule, event.fields): scenario
            for events, scenario in sorted(fought, key=lambda pair: -len(pair[0]))
            for event in events
            if event.roll and not scenario.data.get("house_rules")
        }

    def test_a_seed_gives_the_same_battle_in_any_process(self) -> None:
        scenarios = list(islice(self._all_scenarios(), 15))
        here = [fracas.run(scenario, seed=3).to_dict() for scenario in scenarios]
        for hash_seed in "1", "2":
            command, environment = [sys.executable, "-c", _RETELL], os.environ | {"PYTHONHASHSEED": hash_seed}
            there = subprocess.check_output(command, input=pickle.dumps(scenarios), env=environment)
            assert json.loads(there) == here, "does a rule iterate over a set?"

    def test_every_option_changes_something(self) -> None:
        ruleset, specimens = registry.ruleset(self.ruleset), self.option_specimens()
        explained = {option for ruling in ruleset.catalogue.rulings.values() for option in ruling.options}
        assert set(ruleset.option_defaults) == set(specimens), "each option needs a specimen"
        assert set(ruleset.option_defaults) <= explained, "each option needs a ruling"
        for option, (source, value) in specimens.items():
            usual, changed = fracas.load(source), fracas.load(source, set={f"options.{option}": value})
            stories = ((fracas.run(usual, seed=seed), fracas.run(changed, seed=seed)) for seed in range(200))
            assert any((one.facts, one.events) != (other.facts, other.events) for one, other in stories), option

    def test_a_seats_advice_and_odds_do_not_depend_on_secrets(self) -> None:
        for seat, *sources in self.secret_specimens():
            one, other = (_all_that_is_offered(seat, fracas.load(source)) for source in sources)
            assert one == other, f"{seat} can tell {sources[0]} from {sources[1]}"


def _refereed(battle: Battle, seed: int) -> Referee:
    battle.fight(table := Referee(battle, SeededDice(seed)))
    return table


def _assert_tables_agree(battle: Battle, exact: Weights, trials: int) -> None:
    sampler, facts = BatchSampler(battle, battle.facts()), battle.facts()
    refereed: Weights = {}
    for seed in range(trials):
        count_ending(refereed, facts, _refereed(battle, seed))
    alone = levelled(list(facts), sampler.one_by_one(1, 0, trials)).weights
    for counts in sampler.as_crowd(1, 0, 100 * trials), alone, refereed:
        _assert_drawn_from(exact, counts)


def _assert_weighs_as_it_reads(roll: Roll[Any] | None) -> None:
    if isinstance(roll, Altered) and roll.dice.sides**roll.dice.number <= _THROWS_TRIED:
        counted = Counter(reading for reading, _ in Roll.weights(roll))
        for reading, p in chances(roll):
            assert math.isclose(p, counted[reading] / counted.total()), f"{roll.base} condenses faces wrongly"


def _assert_odds_agree_midway(battle: Battle, seed: int) -> None:
    stop = Random(seed).choice(PausingPlay(battle, seed).play().places or [0])
    moment, facts = Moment(PausingPlay(battle, seed, None, stop).play().moment.trail), battle.facts()
    refereed: Weights = {}
    for trial in range(30):
        resume(battle.fight, table := Referee(battle, SeededDice(trial), moment.snapshot), moment)
        count_ending(refereed, facts, table)
    rest = RestOfBattle(battle, moment, None, facts)
    with suppress(OverBudget):
        _assert_drawn_from(exact_weights(rest, rest.facts(), Budget(5_000))[0], refereed)


def _assert_drawn_from(exact: Weights, counts: Weights) -> None:
    for name, odds in exact.items():
        trials = sum(counts[name].values())
        assert counts[name].keys() <= odds.keys(), f"{name} took a value that exact odds rule out"
        for key, p in odds.items():
            slack = _SIGMAS * math.sqrt(max(0, p * (1 - p)) / trials) + _SIGMAS / trials
            assert abs(counts[name].get(key, 0) / trials - p) <= slack, f"{name} = {key[1]} should have p = {p}"


def _all_that_is_offered(seat: str, scenario: Scenario) -> object:
    others = dict.fromkeys((other for other in scenario.seats if other != seat), "computer")
    game = fracas.Game.create(scenario, players=others, seed=1)  # type: ignore[arg-type]
    advice, odds = fracas.advise(game, seat=seat, trials=8, seed=1), fracas.odds(game, seat=seat, trials=16, seed=1)
    return game.pending(seat), advice.choices, odds.facts

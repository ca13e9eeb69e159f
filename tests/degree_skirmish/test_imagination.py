"""The battle that a seat imagines picks up where the real one stands. test_secrets.py shows that it leaks nothing."""

import json
from random import Random

import pytest

import fracas
from fracas.engine import NO_ORDER
from fracas.engine.referee import Referee, SeededDice
from fracas.scenarios.loading import battle_of
from tests.conformance.specimens import all_scenarios
from tests.degree_skirmish.table import FREE, Player, blue, play, red


def question(decision):
    return decision.seat, decision.prompt, [decision.spell(option) for option in decision.options()]


class Dreamer(Referee):
    """Plays at random. At some open decisions it imagines the battle, and plays that up to its first decision."""

    def __init__(self, battle, seed):
        super().__init__(battle, SeededDice(seed))
        self.battle, self.random, self.resumed = battle, Random(seed), 0

    def decide(self, decision):
        if decision.order is not NO_ORDER:
            return decision.order
        if self.random.random() < 0.3:
            data = json.loads(json.dumps(self.battle.imagine(self, decision.seat, self.random)))
            dream = Player(data)
            if self._can_be_resumed(decision):
                assert question(dream.play().pending) == question(decision)
                self.resumed += 1
        return self.random.choice([*decision.options(), decision.doctrine()])

    def _can_be_resumed(self, decision):
        """Whether to go on attacking the fallen cannot be. Choices in mid-attack are worded anew, and tested below."""
        world = self.battle.world
        if decision.rule == "DS-7":
            target = world.units.get(self[world.units[self[world.acting]].held].action.target)
            return not target or self[target.status] == "active"
        return decision.rule in ("DS-3", "DS-5") or "spend on" in decision.prompt


def test_every_imagined_battle_is_legal_and_opens_with_the_pending_decision():
    resumed = 0
    for seed, scenario in enumerate(all_scenarios("degree-skirmish")):
        battle = battle_of(scenario)
        battle.fight(table := Dreamer(battle, seed))
        resumed += table.resumed
    assert resumed > 200


def test_what_is_known_is_kept_and_the_rest_is_guessed():
    ann = red(4, orders=FREE, attack=3, aps=3)
    al = red(4, orders={"1": [], "2": ["position offense"], "3": ["attack cy", "defend"]}, attack=4)
    enemies = {"bo": blue(5, front_armor=3, attack=2), "cy": blue(9), "di": blue(8, awareness="concealed")}
    table = play("end", "position defense", "attack bo invest=0", dice=[2], al=al, ann=ann, **enemies, rounds=5)
    dreams = [table.battle.imagine(table, "red", Random(seed)) for seed in range(20)]
    for dream in dreams:
        units = dream["units"]
        assert dream["rounds"] == 4
        assert next(name for name in dream["initiative"] if not units[name].get("resume", {}).get("has_acted")) == "ann"
        assert (units["ann"]["resume"]["aps"], units["ann"]["resume"]["position"]) == ({"vanilla": 1}, {"defense": 1})
        assert (units["bo"]["front_armor"], units["di"]["location"]) == ({"default": 1}, "8")
        assert units["al"]["orders"] == {"1": ["position offense"], "2": ["defend"]}
        assert "cy" not in units
    assert {len(dream["units"]) for dream in dreams} == {4, 5}


@pytest.mark.parametrize(
    ("dice", "fields", "menu"),
    [
        ([], {"ops": 2}, ["0", "1", "2"]),
        ([2], {"front_armor": {"chitin": 2, "foil": 2}}, ["chitin", "foil"]),
        ([2], {"systems": {"sensors": 2, "comms": 1}}, ["sensors", "comms"]),
    ],
)
def test_a_choice_in_the_middle_of_an_attack_is_picked_up(dice, fields, menu):
    ann, options = red(4, orders=FREE, **fields), {"system_hits": "target-picks"}
    table = play(dice=dice, bo=blue(5, "attack ann", attack=4), ann=ann, options=options)
    dream = Player(table.battle.imagine(table, "red", Random(1))).play()
    assert (dream.pending.rule, dream.menu) == (table.pending.rule, menu)


def test_the_imagined_round_ends_when_the_real_one_does():
    units = {"al": red(4, orders={"each": ["position offense"]}), "ann": red(4, orders=FREE), "bo": blue(9)}
    table = play(**units)
    facts = fracas.run(table.battle.imagine(table, "red", Random(1)), seed=1).facts
    assert (facts["rounds"], facts["units.al.position.offense"]) == (1, 1)


def test_before_the_battle_the_engagement_is_still_to_come():
    table = play(ann=red(None, ambush=3), bo=blue(None))
    dream = Player(table.battle.imagine(table, "red", Random(1))).play()
    assert question(dream.pending) == question(table.pending)

"""The expert, and the evaluation."""

from random import Random

import pytest

import fracas
from fracas.advice.decisions import decision_in
from fracas.engine import NO_ORDER
from fracas.engine.referee import Referee, SeededDice
from fracas.rulesets.degree_skirmish.rules.endings import is_over
from fracas.scenarios.loading import battle_of
from tests.degree_skirmish.specimens import SECRETS, random_scenario
from tests.degree_skirmish.table import FREE, blue, play, red, skirmish

READY = {"position": {"offense": 2, "defense": 2}}


def expert(fields=(), **given):
    return play(ann=red(4, **{"orders": FREE, "attack": 4} | dict(fields)), doctrines={"red": "expert"}, **given)


def test_it_digs_in_under_fire_unless_it_can_finish_the_enemy():
    aiming = {"resume": {"position": {"offense": 2}}, "front_armor": 3}
    assert expert(aiming, bo=blue(5, attack=3, front_armor=4)).advice == "position defense"
    assert expert(aiming | {"attack": 8}, bo=blue(5, attack=8, hp=1)).advice == "attack bo"


def test_it_takes_positions_before_it_scouts():
    assert expert(bo=blue(9)).advice == "position defense"
    assert expert({"resume": READY}, bo=blue(9)).advice == "recon"


def test_it_shoots_the_more_dangerous_first():
    assert expert({"resume": READY}, bo=blue(5, attack=1), cy=blue(5, attack=5)).advice == "attack cy"


def test_it_lets_an_enemy_with_no_reach_come_to_it():
    claws = {"attack": None, "weapons": {"claws": {"degree": 3, "range": "present"}}}
    assert expert(claws, bo=blue(7, awareness="revealed", **claws)).advice == "position defense"


def test_it_does_not_wait_under_fire_that_it_cannot_answer():
    claws = {"attack": None, "weapons": {"claws": {"degree": 3, "range": "present"}}}
    enemies = {"bo": blue(7, awareness="revealed", **claws), "cy": blue(7, awareness="revealed", attack=4)}
    assert expert(claws, **enemies).advice == "move 5"
    assert expert(claws, al=red(4, attack=5), **enemies).advice == "position defense"


def test_it_does_not_dig_in_while_an_enemy_holds_the_objective():
    aiming = {"resume": {"position": {"offense": 2}}, "front_armor": 3}
    assert expert(aiming, bo=blue(5, attack=3, front_armor=4), options={"hold_location": 5}).advice == "attack bo"


@pytest.mark.parametrize("doctrine", ["standard", "expert"])
def test_a_hopeless_shot_sends_nobody_into_a_vehicle(doctrine):
    van, bo = red(4, systems={"life_support": 1}), blue(5, attack=3, resume=READY)
    sling = {"attack": None, "weapons": {"sling": {"degree": 1, "range": "far"}}}
    advice = play(ann=red(4, orders=FREE, **sling), van=van, bo=bo, doctrines={"red": doctrine}).advice
    assert advice.startswith(("position", "move"))


def test_advice_imagines_its_own_side_playing_on_as_the_expert(tmp_path):
    data = skirmish(ann=red(4, orders=FREE, attack=4), bo=blue(5, orders=FREE, attack=4))
    with fracas.Game.create(data, tmp_path / "game.fracas", seed=1) as game:
        situation, _ = decision_in(game, "red", 0, attack=False)
    imagined, _, _ = situation.world("any")
    assert imagined is not situation.battle
    assert imagined.chosen_doctrines == {"red": imagined.doctrines()["expert"]}


def test_an_imagined_battle_keeps_the_doctrines():
    table = expert(bo=blue(5))
    assert table.battle.imagine(table, "red", Random(0))["doctrines"] == {"red": "expert"}


def test_the_evaluation_favors_the_stronger_side():
    table = expert(al=red(4, attack=4), bo=blue(5, attack=1, hp=1), rounds=20)
    assert table.battle.chance_of_winning(table, "red") > 0.5


@pytest.mark.parametrize(("seat", "one", "other"), SECRETS)
def test_the_evaluation_owes_nothing_to_secrets(seat, one, other):
    first, second = (battle_of(fracas.load(data)) for data in (one, other))
    assert first.chance_of_winning(first.state.start(), seat) == second.chance_of_winning(second.state.start(), seat)


class Checked(Referee):
    def decide(self, decision):
        answer = decision.unattended()
        if decision.order is NO_ORDER:
            assert decision.understand(decision.spell(answer)) == answer
            assert 0 <= self.players.chance_of_winning(self, decision.seat) <= 1
        return answer


@pytest.mark.parametrize("seed", range(25))
def test_its_answers_are_legal(seed):
    data = random_scenario(Random(seed))
    data["doctrines"] = {unit["side"]: "expert" for unit in data["units"].values()}
    battle = battle_of(fracas.load(data))
    battle.fight(end := Checked(battle, SeededDice(seed)))
    if is_over(end, battle.world) and (winner := battle.facts()["winner"](end)) != "none":
        assert battle.chance_of_winning(end, winner) == 1

"""The expert, and the evaluation."""

from random import Random

import pytest

import fracas
from fracas.engine import NO_ORDER
from fracas.engine.referee import Referee, SeededDice
from fracas.rulesets.degree_skirmish.rules.endings import is_over
from fracas.scenarios.loading import battle_of
from tests.degree_skirmish.specimens import SECRETS, random_scenario
from tests.degree_skirmish.table import FREE, blue, play, red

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

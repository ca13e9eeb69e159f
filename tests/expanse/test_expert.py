"""The expert captain, and the evaluation."""

from random import Random

import pytest

import fracas
from fracas.engine import NO_ORDER
from fracas.engine.referee import Referee, SeededDice
from fracas.engine.state import Snapshot
from fracas.scenarios.loading import battle_of
from tests.expanse.specimens import random_scenario
from tests.expanse.staging import PDCS, RAIL_GUN, TORPEDO, fight, scenario, ship, sp


def expert(size="large", **fields):
    return {"size": size, "doctrine": "expert"} | fields


def test_it_forces_a_maneuver_test_to_bar_a_rail_gun():
    done = fight(red=expert(weapons=RAIL_GUN), blue=ship(weapons=RAIL_GUN), range="medium")
    assert any(event.rule == "EX-17" for event in done.events)
    assert done.lines("red fires keel") and not done.lines("blue fires keel")


def test_it_runs_from_torpedoes():
    assert fight(red=expert(weapons=PDCS), blue=ship(weapons=TORPEDO), range="medium").rolled("red runs from")


def test_it_blinds_the_enemy_that_its_ally_has_to_fear():
    gunner = ship(side="blue", weapons=RAIL_GUN, sensors=3, orders={"target": "ally"})
    done = fight({"Command on red": sp(2)}, red=expert(), ally=ship(side="red"), gunner=gunner)
    assert done.lines("red spends 2 SP on Blinding Maneuver against gunner")


@pytest.mark.parametrize(("fortune", "burns"), [(30, True), (2, False)])
def test_it_burns_only_as_its_crew_can_bear(fortune, burns):
    crew = {"tam": {"role": "pilot", "fortune": fortune, "stamina": 3}}
    red = expert("medium", crew=crew, juice=False, orders={"flee": False, "range": "any"})
    assert any(event.rule == "EX-36" for event in fight(red=red, blue=ship(weapons=RAIL_GUN)).events) == burns


@pytest.mark.parametrize(("ammo", "shots"), [(5, 1), (1, 0)])
def test_it_hoards_only_its_last_torpedoes(ammo, shots):
    red = expert(weapons={"tube": {"type": "torpedo", "ammo": ammo}}, orders={"range": "any", "flee": False})
    assert len(fight(red=red, blue=ship(piloting=3)).lines("red fires")) == shots


@pytest.mark.parametrize(("theirs", "locks"), [(RAIL_GUN, False), ({}, True)])
def test_it_neither_makes_nor_keeps_a_lock_that_stops_it_evading_a_bigger_gun(theirs, locks):
    red = expert(weapons={"hook": "grappler", "gun": "pdc"}, piloting=9, orders={"range": "any", "flee": False})
    blue = ship(weapons=theirs, piloting=-3)
    assert bool(fight(red=red, blue=blue).lines("red fires hook")) == locks
    assert bool(fight(red=red | {"holding": "blue"}, blue=blue).lines("no longer locked")) != locks


class Checked(Referee):
    """Puts each open decision again, in a position where the seat's guesses stand for all that is secret from it."""

    def decide(self, decision):
        answer = decision.unattended()
        if decision.order is NO_ORDER and not decision.is_game_masters:
            battle, values = self.players, list(self.values)
            for part, value in battle.guess(self, decision.seat, Random(0)).items():
                values[part.index] = value
            guessed = Snapshot(values)
            assert answer in decision.options()
            assert answer == battle.doctrine_for(decision.ask).answer(guessed, decision.ask)
            assert battle.chance_of_winning(self, decision.seat) == battle.chance_of_winning(guessed, decision.seat)
        return answer


@pytest.mark.parametrize("seed", range(25))
def test_its_answers_are_legal_and_owe_nothing_to_secrets(seed):
    data = random_scenario(Random(seed))
    for spec in data["ships"].values():
        spec["doctrine"] = "expert"
        spec.pop("orders", None)
    battle = battle_of(fracas.load(data))
    battle.fight(Checked(battle, SeededDice(seed)))


def test_the_evaluation_favors_the_stronger_side():
    armed = ship(weapons=RAIL_GUN | TORPEDO | PDCS)
    battle = battle_of(fracas.load(scenario(rounds=12, red=armed, ally=armed | {"side": "red"}, blue=armed)))
    red, blue = (battle.chance_of_winning(battle.state.start(), seat) for seat in ("red", "blue"))
    assert red > 0.5 > 2 * blue

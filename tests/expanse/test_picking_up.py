"""Chases that carry from one fight into the next."""

from random import Random

import pytest

import fracas
from fracas.engine.referee import Referee, SeededDice
from fracas.scenarios.loading import battle_of
from tests.expanse.specimens import random_scenario
from tests.expanse.staging import PASS, TORPEDO, Staged, fight, scenario, ship

FLEEING = {"flee": True}


@pytest.mark.parametrize(("lead", "band", "status"), [(0, "medium", "active"), (11, "long", "escaped")])
def test_a_chase_goes_on_from_its_lead(lead, band, status):
    """EX-R8: the Drama Die adds 4."""
    done = fight({"red flees": PASS}, red=ship(leads={"blue": lead}, orders=FLEEING))
    assert done.lines(f"red leads blue by {lead + 4}")
    assert (done.facts["ranges.red.blue"], done.of("red", "status")) == (band, status)


def test_a_lead_sets_the_range_and_lapses_if_the_ship_stops_running():
    done = fight(rounds=2, red=ship(leads={"blue": 14}, orders={"round": {"2": FLEEING}}))
    assert done.lines("red leads blue") == ["red leads blue by 10"]


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"ranges.red.blue": "close"}, "a lead of 7 is long range, not close"),
        ({"ships.blue.leads.red": 8}, "share one lead"),
        ({"ships.blue.weapons.hook": "grappler", "ships.blue.holding": "red"}, "cannot flee while it is locked"),
    ],
)
def test_a_lead_must_fit_the_rest_of_the_position(changes, words):
    with pytest.raises(fracas.BadInput, match=words):
        fracas.load(scenario(red=ship(leads={"blue": 7})), set=changes)


def test_survivors_keep_their_leads_over_ships_and_torpedoes():
    """EX-R13: from Close, each lead starts at 2 and gains 4."""
    red, blue = ship(weapons=TORPEDO), ship(orders=FLEEING | {"outrun": True})
    done = fight({"blue flees": (1, 1, 1), "blue runs": PASS}, red=red, blue=blue)
    data = done.battle.survivors(done)
    assert data["ships"]["blue"]["leads"] == {"red": 2}
    assert data["ships"]["red"]["in_flight"] == [{"weapon": "tube", "at": "blue", "launched": "close", "lead": 6}]
    data["ships"]["red"]["orders"] = {"fire": []}
    again = Staged(data, {"gives chase": (6, 6, 3)}, {})
    assert (again.lines("leads it by"), again.facts["torpedoes_in_flight"]) == (["blue leads it by 1"], 1)


def test_survivors_of_any_fight_stand_as_they_stood():
    def standing(battle, position, names):
        ships = [battle.fleet.ships[name] for name in names]
        attacks = [[(each.at, each.launched, each.lead, each.arrives) for each in position[s.attacks]] for s in ships]
        return attacks, [position[one.pairs[other.name].range] for one in ships for other in ships if one is not other]

    checked = 0
    for seed in range(150):
        battle = battle_of(fracas.load(random_scenario(Random(seed))))
        battle.fight(table := Referee(battle, SeededDice(seed)))
        data = battle.survivors(table)
        if len({each["side"] for each in data["ships"].values()}) > 1:
            again = battle_of(fracas.load(data))
            assert standing(again, again.state.start(), data["ships"]) == standing(battle, table, data["ships"]), seed
            checked += 1
    assert checked > 50

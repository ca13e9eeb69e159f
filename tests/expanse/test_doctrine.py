"""The competent captain, and what each side may know."""

from random import Random

import pytest

import fracas
from fracas.engine.referee import Referee, SeededDice
from fracas.scenarios.loading import battle_of
from tests.expanse.specimens import SECRETS, random_scenario
from tests.expanse.staging import PDCS, RAIL_GUN, TORPEDO, fight, ship, sp


def competent(size="large", **fields):
    return {"size": size, "doctrine": "competent"} | fields


def test_it_beats_the_book_in_a_mirror_match():
    odds = fracas.odds("castor-and-pollux", "winner", trials=150, seed=1)
    assert odds.p("winner", "castor") > 2 * odds.p("winner", "pollux")


def test_it_spends_its_sp():
    done = fight({"Command on red": sp(5)}, red=competent(weapons=RAIL_GUN), blue=ship(weapons=RAIL_GUN))
    assert sum(int(line.split()[2]) for line in done.lines("red spends")) == 5


@pytest.mark.parametrize(
    ("ours", "theirs", "band"), [(RAIL_GUN, TORPEDO | PDCS, "medium"), (TORPEDO, RAIL_GUN, "long")]
)
def test_it_seeks_the_band_that_favors_its_weapons(ours, theirs, band):
    start = "long" if band == "medium" else "medium"
    done = fight(range=start, red=competent(weapons=ours | PDCS, piloting=6), blue=ship(weapons=theirs))
    assert done.lines(f"{band} range with blue")


@pytest.mark.parametrize(("crew", "burn"), [({}, 2), ({"tam": {"fortune": 40}}, 3), ({"tam": {"fortune": 2}}, 0)])
def test_it_burns_no_harder_than_the_crew_can_bear(crew, burn):
    done = fight(range="long", red=competent(crew=crew), blue=ship(weapons=TORPEDO))
    assert done.bonuses("red flees")[0] == 2 + burn


@pytest.mark.parametrize(("theirs", "shots"), [(TORPEDO, 0), ({"gun": "pdc"}, 1)])
def test_it_spares_its_pdcs_under_torpedo_fire(theirs, shots):
    done = fight(red=competent(weapons=PDCS, orders={"range": "close", "flee": False}), blue=ship(weapons=theirs))
    assert len(done.lines("red fires")) == shots


@pytest.mark.parametrize(("tube", "shots"), [({"ammo": 3}, 0), ({}, 1)])
def test_it_saves_its_ammo_while_it_is_blinded(tube, shots):
    red = competent(weapons={"tube": {"type": "torpedo"} | tube}, orders={"range": "any", "flee": False})
    blue = ship(sensors=2, weapons=PDCS, orders={"stunts": ["blinding-maneuver"]})
    assert len(fight({"Command on blue": sp(2)}, red=red, blue=blue).lines("red fires")) == shots


def test_a_side_concentrates_on_the_softer_enemy():
    ships = {name: competent(side="red", weapons=RAIL_GUN) for name in ("red", "wing")}
    done = fight(blue=ship("gigantic", weapons=RAIL_GUN), third=ship("medium", side="blue", weapons=RAIL_GUN), **ships)
    assert len(done.lines("(rail-gun) at third")) == 2


def test_it_gives_up_an_empty_tube_before_anything_that_matters():
    blue = competent(weapons=RAIL_GUN | {"tube": {"type": "torpedo", "ammo": 0}}, crew={"tam": {}})
    done = fight(red=ship(weapons=RAIL_GUN), blue=blue | {"orders": {"range": "any"}})
    assert (done.of("blue", "weapons.tube.offline"), done.of("blue", "losses.total")) == (True, 1)


@pytest.mark.parametrize(("tubes", "status"), [(1, "active"), (5, "rolled-over")])
def test_it_rolls_over_when_doomed(tubes, status):
    red = ship(weapons={f"tube{number}": "torpedo" for number in range(tubes)})
    blue = competent("medium", weapons=RAIL_GUN, plating=3 * (tubes == 1), orders={"range": "any", "flee": False})
    assert fight(red=red, blue=blue).of("blue", "status") == status


class Unattended(Referee):
    attended = False


def test_no_choice_depends_on_another_ships_in_the_same_step():
    """Odds let each ship act on its choice before the next one chooses, which must change nothing."""
    for seed in range(60):
        battle = battle_of(fracas.load(random_scenario(Random(seed)) | {"doctrine": "competent", "rounds": 4}))
        tables = [kind(battle, SeededDice(seed)) for kind in (Referee, Unattended)]
        for table in tables:
            battle.fight(table)
        assert tables[0].values == tables[1].values, seed


@pytest.mark.parametrize(("seat", "one", "other"), SECRETS)
def test_a_seat_sees_nothing_of_a_secret(seat, one, other):
    def seen(data):
        battle = battle_of(fracas.load(data))
        start = battle.state.start()
        return battle.view(start, seat), {name: battle.facts()[name](start) for name in battle.known_facts(start, seat)}

    assert seen(one) == seen(other)

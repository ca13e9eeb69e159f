"""Weapons, torpedoes and defenses."""

import pytest

from tests.expanse.staging import PASS, PDCS, RAIL_GUN, TORPEDO, fight, ship, sp

ARSENAL = {"hook": "grappler", "gun": "pdc", "keel": "rail-gun", "tube": "torpedo", "plasma": "plasma-torpedo"}
KILL = {"Damage": (6, 6, 6)}


def fired(done):
    return [tuple(line.replace(",", "").split()[2:6:3]) for line in done.lines(" fires ")]


@pytest.mark.parametrize(("band", "first"), [("close", 0), ("medium", 2), ("long", 3)])
def test_each_weapon_has_its_reach(band, first):
    """EX-23, EX-R10."""
    done = fight(range=band, red=ship(weapons=ARSENAL, orders={"fire": list(ARSENAL)}), blue=ship("titanic"))
    assert [weapon for weapon, _ in fired(done)] == list(ARSENAL)[first:]
    assert len(done.lines("cannot fire", seat="red")) == first
    assert not done.lines("cannot fire", seat="blue")


def test_each_weapon_has_its_dice_or_its_own():
    done = fight(red=ship(weapons=ARSENAL | {"big": {"type": "rail-gun", "damage": "5D6 + 1"}}), blue=ship("titanic"))
    assert [roll.dice.number for roll in done.rolled("Damage")] == [2, 3, 4, 3, 5]
    assert done.bonuses("Damage")[-1] == 1


def test_ammo_runs_out():
    done = fight(rounds=3, red=ship(weapons={"tube": {"type": "torpedo", "ammo": 2}}), blue=ship("titanic"))
    assert done.of("blue", "hits_taken") == 2


def test_half_the_pdcs_bear_on_one_ship_and_rail_guns_only_on_the_target():
    """EX-28, EX-R11."""
    shots = ["a", "b", "c", {"weapon": "keel", "at": "third"}]
    weapons = dict.fromkeys("abc", "pdc") | RAIL_GUN
    assert fired(fight(red=ship(weapons=weapons, orders={"fire": shots}), third=ship())) == [
        ("a", "blue"),
        ("b", "blue"),
    ]


@pytest.mark.parametrize(("target", "rolls"), [("blue", 1), ("third", 0)])
def test_a_lone_pdc_covers_only_the_target(target, rolls):
    red = ship(weapons=PDCS, offline=["aft"], orders={"target": target, "fire": [{"weapon": "fore", "at": "blue"}]})
    done = fight(red=red, blue=ship(weapons=TORPEDO), third=ship())
    assert len(done.rolled("Point defense")) == len(done.lines("red fires")) == rolls


@pytest.mark.parametrize(("band", "rounds", "tns"), [("close", 1, [12]), ("medium", 2, [14]), ("long", 3, [])])
def test_the_band_at_launch_fixes_flight_and_evasion(band, rounds, tns):
    """EX-31, EX-34, EX-35."""
    red = ship(sensors=2, weapons={"tube": {"type": "torpedo", "ammo": 1}}, orders={"round": {"2": {"range": "close"}}})
    done = fight(range=band, rounds=rounds, red=red)
    assert (done.tns("Evasion"), done.of("blue", "hits_taken"), done.facts["torpedoes_in_flight"]) == (tns, 1, 0)
    assert rounds == 1 or fight(range=band, rounds=rounds - 1, red=red).facts["torpedoes_in_flight"] == 1


@pytest.mark.parametrize(("option", "tn"), [("arrival", 12), ("launch", 14)])
def test_a_torpedo_takes_its_launchers_bonuses_on_arrival(option, tn):
    """EX-R12."""
    red = ship(weapons=TORPEDO, orders={"stunts": ["on-target"]})
    done = fight({"Command on red": sp(4)}, range="medium", rounds=2, options={"torpedo_modifiers": option}, red=red)
    assert done.tns("Evasion") == [tn]


def test_a_torpedo_outlives_its_launcher_and_keeps_the_fight_going():
    """EX-R3."""
    done = fight(KILL, range="medium", rounds=5, red=ship(weapons=RAIL_GUN), blue=ship(weapons=TORPEDO))
    assert (done.facts["rounds"], done.of("red", "hits_taken"), len(done.rolled("Command on blue"))) == (2, 1, 1)


def test_torpedoes_vanish_with_their_target():
    done = fight(KILL, range="medium", rounds=5, red=ship(weapons=RAIL_GUN | TORPEDO))
    assert (done.facts["rounds"], done.facts["torpedoes_in_flight"], done.facts["winner"]) == (1, 0, "red")


def test_a_fight_can_start_with_torpedoes_flying():
    flying = [{"weapon": "tube", "at": "blue", "launched": "medium"}, {"weapon": "tube", "at": "blue", "arrives": 2}]
    red = ship(weapons={"tube": {"type": "torpedo", "ammo": 0}}, in_flight=flying)
    first, second = fight(red=red), fight(rounds=2, red=red)
    assert (first.of("blue", "hits_taken"), first.facts["torpedoes_in_flight"]) == (1, 1)
    assert (second.of("blue", "hits_taken"), second.tns("Evasion")) == (2, [12])


def test_running_from_a_torpedo_only_delays_it():
    """EX-32, EX-R13."""
    rolls = {"runs from": [(6, 6, 6)], "gives chase": [(6, 6, 1), (6, 6, 2), (6, 6, 2)]}
    red = ship(weapons={"tube": {"type": "torpedo", "ammo": 1}})
    done = fight(rolls, range="medium", rounds=3, red=red, blue=ship(orders={"round": {"1": {"outrun": True}}}))
    assert [line.split()[-1] for line in done.lines("leads it")] == ["8", "4"]
    assert (done.bonuses("gives chase"), done.tns("Evasion")) == ([2 + 3] * 3, [12])


@pytest.mark.parametrize(("option", "tn"), [(10, 11), (12, 13)])
def test_point_defense_comes_first_and_stops_only_torpedoes(option, tn):
    """EX-33, EX-37."""
    red = ship(sensors=1, weapons={"a": "torpedo", "b": "torpedo"} | RAIL_GUN, losses={"weapons": 1})
    blue = ship(sensors=3, weapons=PDCS, orders={"fire": []})
    done = fight({"Point defense": PASS}, options={"point_defense_tn": option}, red=red, blue=blue)
    assert (done.tns("Point defense"), done.bonuses("Point defense")) == ([tn, tn], [3, 3])
    assert (done.tns("Evasion"), done.of("blue", "hits_taken")) == ([10, 10], 2)


@pytest.mark.parametrize(("option", "hits"), [("per-attack", 1), ("per-round", 0)])
def test_one_roll_may_stand_for_the_round(option, hits):
    """EX-R14."""
    done = fight({"Evasion": PASS}, options={"defense_rolls": option}, red=ship(weapons=RAIL_GUN | TORPEDO))
    assert done.of("blue", "hits_taken") == hits


def test_a_person_may_decline_a_defense():
    done = fight(
        {}, {"defend against": "none"}, red=ship(weapons=TORPEDO), blue=ship(weapons=PDCS, orders={"fire": []})
    )
    assert not done.rolled("Evasion") + done.rolled("Point defense")


def test_an_evasion_burn_helps_both_ships_and_hurts_the_crew():
    """EX-36."""
    red = ship(weapons=RAIL_GUN, crew={"tam": {}}, orders={"evasion_g": 3})
    done = fight({"Hull of red": (6, 6)}, red=red, blue=ship(weapons=RAIL_GUN))
    assert (done.bonuses("Evasion by red"), done.tns("Evasion by blue")) == ([5], [7])
    assert done.of("red", "crew.tam.fortune") == 12


def test_a_person_sees_each_shots_chance():
    seen = fight(red=ship(weapons=RAIL_GUN, sensors=3)).asked
    decision = next(decision for decision in seen if "fire" in decision.prompt)
    assert decision.chance(decision.understand("keel at blue")) == pytest.approx(0.5)


@pytest.mark.parametrize("modifiers", ["arrival", "launch"])
def test_a_burn_helps_to_evade_torpedoes_launched_before_it(modifiers):
    """EX-R7, EX-R12: TN 12 from Medium, less the launcher's burn in the round of arrival."""
    red = ship(weapons=TORPEDO, plating=9, orders={"round": {"2": {"evasion_g": 2}}})
    options = {"torpedo_modifiers": modifiers}
    done = fight(rounds=2, range="medium", red=red, blue=ship(weapons=RAIL_GUN), options=options)
    assert done.tns("Evasion by blue") == [10]

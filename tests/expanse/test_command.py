"""The round, tests and stunts."""

from itertools import product

import pytest

from fracas.engine import Dice, Modifier, Roll
from fracas.engine.dice import chances
from fracas.rulesets.expanse.rules import rolls
from tests.expanse.staging import FAIL, PASS, PDCS, RAIL_GUN, TORPEDO, fight, ship, sp

TWO_GUNS = {"a": "rail-gun", "b": "rail-gun"}


def guide(test, **more):
    return {"stunt": "guidance", "test": test, **more}


def test_a_round_goes_step_by_step_and_ship_by_ship():
    """EX-1, EX-2, EX-R2."""
    orders = {"ew": "defense", "repair": ["sensors"]}
    armed = {"weapons": RAIL_GUN, "losses": {"sensors": 1}}
    skills = {"leadership": 1, "piloting": 3, "technology": 5, "engineering": 4}
    done = fight(
        {"Hull": [(6, 6), (6, 6)]},
        red=ship(orders=orders | {"range": "long"}, **armed, **skills),
        blue=ship(orders=orders | {"range": "close"}, **armed),
        options={"arcs": False},
    )
    order = [(event.rule, event.seat) for event in done.events if event.roll]
    both = ["red", "blue"]
    assert order == [
        *product(["EX-3", "EX-16", "EX-21"], both),
        *[
            ("EX-34", "blue"),
            ("EX-34", "red"),
            ("EX-38", "red"),
            ("EX-39", "blue"),
            ("EX-38", "blue"),
            ("EX-39", "red"),
        ],
        *product(["EX-52"], both),
    ]
    tests = "Command on red", "Maneuver by red", "warfare by red", "control on red"
    assert [done.bonuses(test) for test in tests] == [[1], [3], [5 - 1], [4]]
    assert done.lines()[-2:] == [
        "red: 1 Sensors loss; medium range to blue",
        "blue: 1 Sensors loss; medium range to red",
    ]


def test_a_test_shows_its_drama_die_and_both_sides_of_the_sum():
    done = fight({"Evasion": (4, 4, 5)}, red=ship(weapons=RAIL_GUN, sensors=6))
    assert done.lines("Evasion") == [
        "Evasion by blue of red's keel: 4+4+[5] +2 piloting = 15 against TN 16 (10 +6 Sensors): failure"
    ]


@pytest.mark.parametrize(("faces", "points"), [((2, 3, 4), 1), ((4, 4, 1), 2), ((5, 1, 5), 6), ((3, 3, 2), 0)])
def test_command_earns_one_sp_and_the_drama_die_on_doubles(faces, points):
    """EX-3, EX-5."""
    done = fight({"Command on red": faces}, red=ship(orders={"stunts": [guide("ew")], "ew": "attack"}))
    assert done.bonuses("warfare") == [2 + points]


def test_stunts_last_one_round():
    """EX-4, EX-8."""
    done = fight({"Command on red": sp(5)}, rounds=2, red=ship(weapons=RAIL_GUN, orders={"stunts": ["on-target"]}))
    assert done.tns("Evasion") == [12, 10]


@pytest.mark.parametrize(("option", "bonuses"), [("first", [5, 2]), ("all", [5, 5])])
def test_guidance_goes_to_the_first_test(option, bonuses):
    """EX-5, EX-R4."""
    blue = ship(orders={"stunts": [guide("evasion")]})
    done = fight({"Command on blue": sp(3)}, red=ship(weapons=TWO_GUNS), blue=blue, options={"guidance": option})
    assert done.bonuses("Evasion") == bonuses


@pytest.mark.parametrize(("sensors", "tn"), [(4, 11), (0, 8), (-3, 7)])
def test_blinding_stops_at_minus_two(sensors, tn):
    """EX-6."""
    blue = ship(orders={"stunts": ["blinding-maneuver"]})
    assert fight({"Command on blue": sp(3)}, red=ship(weapons=RAIL_GUN, sensors=sensors), blue=blue).tns("Evasion") == [
        tn
    ]


@pytest.mark.parametrize(("points", "tn"), [(1, 12), (2, 10)])
def test_multi_targeting_lifts_the_penalty_for_firing_pdcs(points, tn):
    """EX-7, EX-27."""
    red = ship(weapons=PDCS, orders={"stunts": ["multi-targeting"]})
    assert fight({"Command on red": sp(points)}, red=red, blue=ship(weapons=TORPEDO)).tns("Point defense") == [tn]


def test_tactics_falls_on_the_next_round_only():
    """EX-9."""
    done = fight({"Command on red": sp(5)}, rounds=3, red=ship(orders={"stunts": ["tactics"]}))
    assert done.tns("Command on blue") == [11, 13, 11]


def test_evasive_action_adds_hull_dice_against_every_hit():
    """EX-10."""
    done = fight(
        {"Command on blue": sp(7)}, red=ship(weapons=TWO_GUNS), blue=ship(orders={"stunts": ["evasive-action"]})
    )
    assert [roll.dice for roll in done.rolled("Hull")] == [Dice(4), Dice(4)]


def test_perceived_weakness_takes_the_first_hit_and_precise_hit_the_first_untargeted():
    """EX-11, EX-12."""
    orders = {"stunts": ["perceived-weakness", "precise-hit"], "fire": [{"weapon": "a", "loss": "hull"}, "b"]}
    done = fight({"Command on red": sp(7), "Hull": [(6, 6), (6, 6)]}, red=ship(weapons=TWO_GUNS, orders=orders))
    assert [roll.dice for roll in done.rolled("Damage")] == [Dice(4), Dice(3)]
    assert (done.of("blue", "losses.total"), done.of("blue", "losses.collateral")) == (1, 1)


def test_set_up_works_at_any_range_and_leaves_the_odd_sp():
    """EX-13, EX-R5."""
    stunts = [{"stunt": "set-up", "sp": 5}, "on-target"]
    red = ship(sensors=5, set_up_bonus=4, weapons=RAIL_GUN, losses={"weapons": 2}, orders={"stunts": stunts})
    done = fight({"Command on red": sp(6)}, range="long", red=red)
    assert done.tns("Evasion") == [16 + 1]
    assert done.lines("Damage:") == ["Damage: 1+1 = 2"]


def test_a_person_may_hold_sp_until_a_hit_is_coming():
    answers = {"spend 3 SP?": "hold", "before damage?": "evasive-action", "SP before": ["hold"] * 4}
    done = fight({"Command on blue": sp(3)}, answers, red=ship(weapons=RAIL_GUN))
    assert done.rolled("Hull")[0].dice == Dice(3)
    late = next(decision for decision in done.asked if "before damage?" in decision.prompt)
    assert "perceived-weakness" not in map(late.spell, late.options())


@pytest.mark.parametrize(
    ("red", "blue", "skill", "band"),
    [((1, 5, 3), (5, 2, 2), 2, "close"), ((4, 2, 3), (3, 2, 3), 3, "long"), ((3, 2, 3), (2, 3, 3), 2, "medium")],
)
def test_opposed_ties_go_to_the_drama_die_then_to_skill_then_to_nobody(red, blue, skill, band):
    """EX-R1."""
    ships = {"red": ship(orders={"range": "close"}), "blue": ship(piloting=skill, orders={"range": "long"})}
    done = fight({"Maneuver by red": red, "Maneuver by blue": blue}, range="medium", **ships)
    assert done.facts["ranges.red.blue"] == band


@pytest.mark.parametrize("tn", [None, 11])
def test_the_quick_odds_of_an_opposed_test_match_every_throw(tn):
    tests = (rolls.Test(Dice(3), rolls.margin_and_drama, (Modifier(bonus, ""),), tn) for bonus in (2, 3))
    contest = rolls.Contest(Dice(6), tuple(map(rolls.Entrant, ("red", "blue"), tests, (2, 2))))
    every_throw = [reading for reading, _ in Roll.weights(contest)]
    assert dict(chances(contest)) == pytest.approx({r: every_throw.count(r) / 6**6 for r in set(every_throw)})
    assert contest.show((1, 2, 3, 4, 5, 6)).count("[") == 2


@pytest.mark.parametrize(("on", "limit", "left", "hits"), [(True, 6, 10, 0), (True, 4, 15, 1), (False, 6, 15, 1)])
def test_fortune_turns_the_cheapest_die(on, limit, left, hits):
    """EX-R1: 1+2+1 +2 is four short of TN 10, so the first die has to become a 5."""
    blue = ship(crew={"tam": {"role": "pilot"}}, orders={"fortune": limit}, plating=9)
    done = fight({"Evasion": (1, 2, 1)}, red=ship(weapons=RAIL_GUN), blue=blue, options={"fortune_on_dice": on})
    assert (done.of("blue", "crew.tam.fortune"), done.of("blue", "hits_taken")) == (left, hits)


def test_the_drama_die_costs_double():
    blue = ship(crew={"tam": {"role": "pilot"}})
    ships = {"red": ship(weapons=RAIL_GUN), "blue": blue}
    done = fight({"Evasion": (3, 3, 1)}, {"Fortune": "die 3 to 2"}, options={"fortune_on_dice": True}, **ships)
    assert done.of("blue", "crew.tam.fortune") == 11


@pytest.mark.parametrize(("use", "defense", "attack"), [("defense", 3, 0), ("attack", 0, 3), ("split", 2, 1)])
def test_the_electronic_edge_is_half_the_drama_die(use, defense, attack):
    """EX-21, EX-22."""
    red, blue = ship(weapons=RAIL_GUN, orders={"ew": use}), ship(weapons=RAIL_GUN, orders={"ew": "defense"})
    done = fight({"warfare by red": (4, 4, 5), "warfare by blue": (6, 3, 3)}, red=red, blue=blue)
    assert (done.bonuses("Evasion by red"), done.bonuses("Evasion by blue")) == ([2 + defense], [2])
    assert done.tns("Evasion by blue") == [10 + attack]


@pytest.mark.parametrize(("faces", "shared", "bonus"), [(PASS, False, 2), (PASS, True, 4), (FAIL, True, 2)])
def test_the_edge_needs_eleven_and_may_be_shared(faces, shared, bonus):
    """EX-R9."""
    ships = {"blue": ship(weapons=RAIL_GUN), "escort": ship(side="red", orders={"ew": "defense"})}
    assert fight({"warfare": faces}, options={"ew_shared": shared}, **ships).bonuses("Evasion by red") == [bonus]


def test_a_late_ship_keeps_the_fight_open_and_cannot_be_shot_before_it_comes():
    """EX-R24."""
    done = fight(rounds=3, red=ship(weapons=RAIL_GUN), blue=ship(arrives=3))
    assert (done.facts["rounds"], done.of("blue", "hits_taken"), len(done.rolled("Command on blue"))) == (3, 1, 1)
    assert fight(blue=ship(arrives=3)).of("blue", "status") == "not-arrived"

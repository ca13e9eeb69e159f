"""Ranges, burns, chases and grapplers."""

import pytest

from fracas.engine import Dice
from tests.expanse.staging import FAIL, PASS, PDCS, RAIL_GUN, TORPEDO, fight, ship

HOOK = {"hook": "grappler"}


def wanting(band, size="large", **orders):
    return ship(size, orders={"range": band, **orders})


def test_an_unopposed_ship_moves_one_band_with_no_roll():
    """EX-14, EX-15."""
    done = fight(range="long", rounds=2, red=ship(weapons=RAIL_GUN | PDCS, orders={"range": "close"}))
    assert not done.rolled("Maneuver")
    assert [line.split()[2] for line in done.lines(" fires ")] == ["keel", "keel", "fore"]


def test_the_smaller_ship_has_the_edge():
    """EX-16."""
    done = fight(range="medium", red=wanting("close", "huge"), blue=wanting("medium", "small"))
    assert (done.bonuses("Maneuver"), done.facts["ranges.blue.red"]) == ([2, 5], "medium")


@pytest.mark.parametrize(
    ("wish", "winner", "band"), [("close", "red", "close"), ("medium", "red", "medium"), ("close", "blue", "long")]
)
def test_a_burn_needs_the_test_and_never_overshoots(wish, winner, band):
    """EX-17, EX-R6."""
    done = fight({f"Maneuver by {winner}": PASS}, range="long", red=wanting(wish, maneuver_g=3))
    assert (done.bonuses("Maneuver"), done.facts["ranges.red.blue"]) == ([5, 2], band)


@pytest.mark.parametrize(("fields", "wish"), [({}, "close"), ({"offline": ["reactor"]}, "long")])
def test_no_burn_is_lit_without_need_or_without_a_reactor(fields, wish):
    """EX-R7, EX-48."""
    done = fight(red=wanting(wish, maneuver_g=3, evasion_g=3) | {"crew": {"tam": {}}} | fields)
    assert not done.rolled("bears the burn")


@pytest.mark.parametrize(("faces", "dice"), [((4, 4, 4), 2), ((4, 4, 3), 5)])
def test_stamina_halves_the_dice_of_a_burn(faces, dice):
    """EX-18: toughness is no help."""
    red = wanting("long", maneuver_g=5) | {"crew": {"tam": {"stamina": 1, "toughness": 4}}}
    done = fight({"bears the burn": faces}, red=red)
    assert (done.tns("bears"), done.rolled("High-G")[0].dice) == ([13], Dice(dice))
    assert done.of("red", "crew.tam.fortune") == 15 - dice


@pytest.mark.parametrize(
    ("juice", "g", "condition"),
    [(True, 1, "none"), (True, 2, "fatigued"), (True, 3, "exhausted"), (True, 5, "wounded"), (True, 6, "taken-out"),
     (False, 2, "injured"), (False, 4, "taken-out")],
)  # fmt: skip
def test_the_juice_adds_two_rungs_to_the_ladder(juice, g, condition):
    """EX-19, EX-R20."""
    red = wanting("long", maneuver_g=g) | {"juice": juice, "crew": {"tam": {"fortune": 1}}}
    assert fight(red=red).of("red", "crew.tam.condition") == condition


def test_a_chase_carries_its_lead_to_an_escape():
    """EX-20, EX-R8."""
    rolls = {"red flees": [(6, 6, 6), (6, 6, 2), (6, 6, 6)], "blue pursues": [(6, 6, 4)]}
    done = fight(rolls, rounds=5, range="medium", red=ship(orders={"flee": True}), blue=wanting("close", "medium"))
    assert [line.split()[-1] for line in done.lines("red leads")] == ["7", "9", "15"]
    assert (done.bonuses("pursues")[0], done.of("red", "status"), done.facts["winner"]) == (3, "escaped", "blue")


def test_a_lead_is_lost_by_not_fleeing():
    red = ship(orders={"flee": True, "round": {"2": {"flee": False}}})
    done = fight({"red flees": [(6, 6, 4), (6, 6, 4)]}, rounds=3, range="long", red=red)
    assert [line.split()[-1] for line in done.lines("red leads")] == ["14", "14"]


def test_nobody_escapes_a_torpedo():
    red = ship(orders={"round": {"2": {"flee": True}}})
    done = fight({"red flees": (6, 6, 6)}, rounds=2, range="long", red=red, blue=ship(weapons=TORPEDO))
    assert done.of("red", "status") == "active"


def test_two_ships_that_flee_share_a_lead_and_both_escape():
    runner = ship(orders={"flee": True})
    done = fight({"flees": [(6, 6, 3), (6, 6, 2)]}, range="long", red=runner, blue=runner)
    assert (done.of("red", "status"), done.of("blue", "status"), done.facts["winner"]) == ("escaped", "escaped", "none")


def test_grappled_ships_cannot_evade_each_other_or_flee_but_can_shoot_torpedoes_down():
    """EX-25, EX-R19."""
    red = ship(weapons=HOOK | TORPEDO, orders={"fire": ["hook"], "round": {"2": {"fire": ["hook", "tube"]}}})
    done = fight(rounds=2, red=red, blue=ship(weapons=PDCS, orders={"fire": [], "round": {"2": {"flee": True}}}))
    assert [len(done.rolled(kind)) for kind in ("Evasion", "Point defense", "flees")] == [1, 1, 0]
    assert (done.of("blue", "grappled"), done.of("blue", "hits_taken")) == (True, 1)


@pytest.mark.parametrize(("helm", "pilot"), [("larger", "blue"), ("holder", "red")])
def test_locked_ships_move_as_one_a_size_larger(helm, pilot):
    """EX-26."""
    red = ship("medium", weapons=HOOK, holding="blue")
    done = fight(range="long", options={"helm": helm}, red=red, third=wanting({"red": "close"}, "medium", maneuver_g=1))
    assert (done.bonuses(f"Maneuver by {pilot}"), done.bonuses("Maneuver by third")) == ([2], [2 + 2 + 1])
    assert [done.facts[f"ranges.{pair}"] for pair in ("red.third", "blue.third", "red.blue")] == ["close"] * 3


def test_a_held_ship_takes_its_holders_ranges_and_shares_its_burns():
    red = ship(weapons=HOOK, orders={"fire": ["hook"], "round": {"2": {"range": {"third": "long"}, "maneuver_g": 1}}})
    ships = {"red": red, "blue": ship(crew={"tam": {}}), "third": ship()}
    assert fight(ranges={"red": {"third": "medium"}}, **ships).facts["ranges.blue.third"] == "medium"
    assert fight(rounds=2, **ships).of("blue", "crew.tam.fortune") == 14


def test_a_second_grappler_fails():
    hooked = ship(side="red", weapons=HOOK, orders={"fire": ["hook"]})
    done = fight(red=hooked, third=hooked)
    assert [done.of(name, "grappled") for name in ("red", "blue", "third")] == [True, True, False]


@pytest.mark.parametrize(
    ("red", "blue"),
    [
        ({"release": True}, {"fire": []}),
        ({}, {"fire": [{"weapon": "keel", "loss": "weapon-offline"}]}),
        ({}, {"roll_over": 0}),
    ],
)
def test_a_lock_ends(red, blue):
    done = fight(red=ship(weapons=HOOK, holding="blue", orders=red), blue=ship(weapons=RAIL_GUN, orders=blue))
    assert not done.of("red", "grappled")


@pytest.mark.parametrize(("faces", "arcs", "shots"), [(PASS, True, 0), (PASS, False, 1), (FAIL, True, 1)])
def test_an_outflown_ship_cannot_use_its_rail_gun(faces, arcs, shots):
    """EX-29."""
    red = wanting("close") | {"weapons": RAIL_GUN}
    done = fight({"Maneuver by blue": faces}, range="medium", options={"arcs": arcs}, red=red, blue=wanting("medium"))
    assert len(done.lines("red fires")) == shots

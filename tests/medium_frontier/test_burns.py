"""The fuel track, thrusters and their supports."""

import pytest

from tests.medium_frontier.tables import FACTORY, blue, card, combat, facts, red, refusal, told

PREY = {"prey": blue(hull=card(30))}
FEINT = {"ram": {"dart": "prey"}, "miss": ["dart"]}


def feint(fuel, orders=None, *, fields=None, **cards):
    """A ram that misses, so that only its burn shows."""
    return combat({"dart": red(fuel, **cards), **PREY}, FEINT | (orders or {}), **fields or {})


def burned(scenario):
    return facts(scenario)["stacks.dart.burned"]


@pytest.mark.parametrize(
    ("mass", "fuel", "steps"),
    [(2, 2.5, 12), (0, 1, 9), (1, "17/18", 8), (4, 0.5, 2), (4, "1/7", 0), (9, 5, 7), (20, 2.5, 2), (1, 1000, 1025)],
)
def test_mf_r1_steps_on_the_track(mass, fuel, steps):
    """MF-R1, MF-63: part tanks go to the nearest step, ties up but never to a full tank, and weigh nothing."""
    ending = facts(combat({"dart": red(fuel, tip=card(mass=mass)), **PREY}))
    assert ending["stacks.dart.steps"] == steps
    assert ending["stacks.dart.mass"] == max(1, mass) + ending["stacks.dart.tanks"]


def test_chemical_thrusters_need_no_card():
    """MF-62, MF-R2, MF-22: 15 steps less 5 is one tank of 9 and a step."""
    ending = facts(feint(2, tip=card()))
    assert (ending["stacks.dart.burned"], ending["stacks.dart.steps"], ending["stacks.dart.tanks"]) == (5, 10, 1)
    assert "has 4 fuel steps, and the half-burn takes 5" in refusal(feint("4/9", tip=card()))


@pytest.mark.parametrize(("mass", "thrust"), [(1, 3), (2, 4), (4, 4), (5, 5), (8, 5), (9, 6), (16, 6), (17, 7)])
def test_mass_decides_the_thrust_that_reaches_five(mass, thrust):
    """MF-R3"""

    def ordered(thrust):
        return feint(0, {"thruster": {"dart": "sail"}}, sail=card(mass=mass, thrust=thrust, consumption=0))

    assert burned(ordered(thrust)) == 0
    assert "reaches acceleration 4 with sail, and needs 5" in refusal(ordered(thrust - 1))


def test_supports_modify_thrust_and_the_cost_is_rounded_up_once():
    """MF-R3, MF-R5: 9 x 1/2 x 1/2 x 1/2 is 1 1/8, and a support's support counts."""
    jet = card(thrust=2, consumption=9, supports=["pile"])
    pile, fins = card(thrust_mod=2, fuel_mod="1/2", supports=["fins"]), card(thrust_mod=1, fuel_mod="1/2")
    assert burned(feint(2, jet=jet, pile=pile, fins=fins)) == 2


def test_afterburn_is_bought_only_when_needed_and_the_cheapest_way_is_taken():
    assert burned(feint(1, jet=card(thrust=4, consumption=2, afterburn=2))) == 1
    assert burned(feint(1, jet=card(thrust=3, consumption=2, afterburn=2))) == 3
    assert burned(feint(1, jet=card(thrust=3, consumption=2, afterburn=6))) == 5
    assert burned(feint(1, {"thruster": {"dart": "chemical"}}, jet=card(thrust=9, consumption=2))) == 5


@pytest.mark.parametrize(("solar", "thrust", "steps"), [(2, 2, 1), (-1, 4, 5), (-5, 20, 1), (-6, 20, 5)])
def test_sunlight_drives_solar_thrusters_until_there_is_none(solar, thrust, steps):
    """MF-R3, MF-R5"""
    cards = {"jet": card(thrust=thrust, consumption=2, supports=["panel"]), "panel": card(solar=True)}
    assert burned(feint(2, fields={"solar": solar}, **cards)) == steps


def test_alternative_supports_are_taken_in_the_order_written():
    """MF-R5: the pile does not work without its fins, so the spare serves."""
    cards = {
        "jet": card(thrust=9, consumption=8, supports=[["pile", "spare", "best"]]),
        "pile": card(supports=["hull"]),
        "spare": card(fuel_mod="1/2"),
        "best": card(fuel_mod="1/4"),
    }
    assert burned(feint(2, **cards)) == 2


def test_cards_may_support_each_other():
    cards = {"jet": card(thrust=9, consumption=2, supports=["pump"]), "pump": card(supports=["jet"])}
    assert burned(feint(2, **cards)) == 1


@pytest.mark.parametrize(("at", "for_all", "steps"), [("site", False, 5), ("space", False, 1), ("space", True, 5)])
def test_site_size_binds_only_the_landed(at, for_all, steps):
    """MF-R6, MF-26: acceleration 6 does not beat size 6; and no hazard is rolled on the way down."""
    dart = red(2, at, jet=card(thrust=5, consumption=2))
    fields = {"site": {"size": 6}, "options": {"site_size_for_all": for_all}}
    assert burned(combat({"dart": dart, **PREY}, FEINT, **fields)) == steps


@pytest.mark.parametrize(("size", "steps"), [(5, 5), (6, 7), (7, 10), (8, 10), (9, 15)])
def test_lifting_off_costs_by_size(size, steps):
    """MF-24, MF-R4"""
    stacks = {"prey": red(0, "space", hull=card()), "dart": blue(3, tip=card())}
    assert burned(combat(stacks, FEINT, site={"size": size})) == steps


def test_the_report_itemises_a_burn():
    dart = red(2, "space", jet=card(thrust=3, consumption=2, afterburn=1))
    scenario = combat({"dart": dart}, {"ram": {"dart": "factory"}}, **FACTORY)
    assert told(scenario, "MF-22") == ["dart half-burns on jet: thrust 3 +1 for mass 3 +1 for afterburn = 5, needing 5"]

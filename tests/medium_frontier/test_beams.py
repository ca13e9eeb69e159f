"""Section 3.4."""

import pytest

from tests.medium_frontier.tables import FACTORY, beams, blue, card, combat, crew, facts, lost, raygun, red

DUEL = {"ship": red(2, laser=raygun(3)), "foe": blue("3 1/2", maser=raygun(4), fins=card(2))}


def test_a_beam_must_exceed_the_hardness():
    """MF-33, MF-37"""
    scenario = combat(DUEL, {"beams": beams("laser>maser")})
    assert (lost(scenario, 4), lost(scenario, 5)) == (set(), {"maser"})


def test_damage_is_simultaneous_and_dice_go_as_declared():
    """MF-34, MF-35"""
    scenario = combat(DUEL, {"beams": beams("maser>laser", "laser>fins")})
    assert (lost(scenario, 4, 3), lost(scenario, 3, 4)) == ({"laser", "fins"}, {"fins"})


def test_cubes_rayguns_and_raygun_crew_each_fire():
    """MF-31, MF-R8: all are rolled, though the first has doomed the card."""
    stacks = {"ship": red(hull=card(1)), "foe": blue(maser=raygun(), men=crew(raygun=True))}
    orders = {"beams": beams("factory>hull", "factory>hull", "maser>hull", "men>hull")}
    assert lost(combat(stacks, orders, **FACTORY), 6, 1, 1, 1) == {"hull"}


@pytest.mark.parametrize(
    ("by", "solar", "least"),
    [("factory", 2, 2), ("factory", -2, 4), ("sunny", 2, 4), ("sunny", -2, 6), ("maser", -2, 4)],
)
def test_the_solar_modifier_works_one_way_for_each(by, solar, least):
    """MF-36"""
    guns = blue(sunny=raygun(supports=["panel"]), panel=card(solar=True), maser=raygun())
    scenario = combat({"ship": red(hull=card(3)), "foe": guns}, {"beams": beams(f"{by}>hull")}, solar=solar, **FACTORY)
    assert (lost(scenario, least - 1), lost(scenario, least)) == (set(), {"hull"})


@pytest.mark.parametrize(
    ("dice", "pooled", "steps"),
    [((2, 2), False, 15), ((2, 2), True, 12), ((5, 4), False, 8), ((6, 3), False, 3), ((6, 6), False, 0)],
)
def test_fuel_hits(dice, pooled, steps):
    """MF-38, MF-R9: whole tanks go first, and one more hit takes the part tank."""
    stacks = {"ship": red("3 1/2", hull=card(mass=2))}
    scenario = combat(
        stacks, {"beams": beams(*["factory>ship.fuel"] * 2)}, options={"pool_fuel_hits": pooled}, **FACTORY
    )
    assert facts(scenario, *dice)["stacks.ship.steps"] == steps


def test_a_negative_result_takes_nothing_from_the_pool():
    guns = blue(sunny=raygun(solar=True), maser=raygun())
    orders = {"beams": beams("sunny>ship.fuel", "maser>ship.fuel")}
    scenario = combat({"ship": red(2, hull=card()), "foe": guns}, orders, solar=-4, options={"pool_fuel_hits": True})
    assert facts(scenario, 1, 3)["stacks.ship.tanks"] == 1


def test_a_beam_at_a_factory_rolls_nothing_but_takes_the_blame():
    """MF-33, MF-55, MF-R8"""
    scenario = combat(DUEL, {"beams": beams("maser>factory")}, site={"size": 2}, factory={"owner": "red"})
    assert facts(scenario)["combats.main.blame"] == "blue"


def test_a_rammer_fires_on_its_thrusters_supports_and_a_second_raygun_takes_the_spare():
    """MF-32, MF-R8"""
    cards = {
        "jet": card(thrust=9, consumption=2, supports=["cell"]),
        "one": raygun(supports=[["cell", "panel"]]),
        "two": raygun(supports=[["cell", "panel"]]),
        "cell": card(),
        "panel": card(solar=True),
    }
    orders = {"ram": {"ship": "foe"}, "miss": ["ship"], "beams": beams("two>maser", "one>fins")}
    assert lost(combat(DUEL | {"ship": red(2, **cards)}, orders, solar=-2), 5, 4) == {"maser"}

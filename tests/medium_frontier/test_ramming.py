"""Sections 3.2 and 3.5."""

import pytest

import fracas
from tests.medium_frontier.tables import FACTORY, SITE, beams, blue, card, combat, facts, lost, raygun, red


def missile(owner, name, at=None, rad_hard=30):
    """Mass 2 once it has paid for a half-burn."""
    return {name: owner(2, at, **{f"{name}_tip": card(rad_hard)})}


def rammers_in_order(scenario):
    events = fracas.run(scenario, seed=1).events
    return [event.text.split()[0] for event in events if event.kind == "roll"]


def test_one_roll_hurts_both_by_the_others_mass():
    """MF-21, MF-41, MF-42, MF-43: a 3 is 3 + 8 for the dart, and 3 + 2 for the ship."""
    stacks = {**missile(red, "dart", rad_hard=11), "ship": blue(5, soft=card(4), hard=card(5, mass=2))}
    scenario = combat(stacks, {"ram": {"dart": "ship"}})
    ending = facts(scenario, 3)
    assert (ending["stacks.ship.tanks"], ending["stacks.dart.steps"], lost(scenario, 3)) == (3, 0, {"soft"})
    assert lost(scenario, 8) == {"soft", "hard", "dart_tip"}


@pytest.mark.parametrize(("face", "state"), [(6, "intact"), (7, "destroyed")])
def test_ramming_a_factory(face, state):
    """MF-44, MF-45"""
    ending = facts(combat(missile(red, "dart", "space"), {"ram": {"dart": "factory"}}, **FACTORY), face)
    assert (ending["factory.state"], ending["stacks.dart.at"]) == (state, "gone")


def test_a_miss_rolls_nothing_and_still_hits_the_ground():
    """MF-41, MF-45"""
    stacks, orders = missile(red, "dart") | {"camp": blue(tent=card(1))}, {"ram": {"dart": "camp"}, "miss": ["dart"]}
    assert lost(combat(stacks, orders, **SITE)) == {"dart_tip"}
    assert lost(combat(stacks, orders)) == set()


def test_the_order_of_rams():
    """MF-39, MF-40, MF-R10: c is freed once z has struck, and then goes before the defender's x."""
    stacks = {**missile(red, "a"), **missile(red, "b"), **missile(red, "c"), **missile(blue, "x"), **missile(blue, "z")}
    ram = {"a": "factory", "z": "c", "x": "a", "c": "x", "b": "x"}
    assert rammers_in_order(combat(stacks, {"ram": ram}, **FACTORY)) == ["b", "z", "c", "x", "a"]


def test_a_ring_of_rams_starts_with_the_attackers_first():
    stacks = {**missile(red, "a"), **missile(red, "b"), **missile(blue, "x"), **missile(blue, "y")}
    ram = {"x": "a", "b": "x", "a": "y", "y": "b"}
    assert rammers_in_order(combat(stacks, {"ram": ram})) == ["b", "x", "a", "y"]


def test_head_on():
    """MF-47, MF-R13: nothing is rolled, unless one side swerves."""
    stacks, ram = missile(red, "a") | missile(blue, "x"), {"ram": {"a": "x", "x": "a"}}
    assert lost(combat(stacks, ram)) == {"a_tip", "x_tip"}
    for swerver, culprit in ("a", "blue"), ("x", "red"):
        ending = facts(combat(stacks, ram | {"miss": [swerver]}), 8)
        assert (ending["cards_lost.red"], ending["cards_lost.blue"], ending["combats.main.blame"]) == (0, 0, culprit)


def test_a_lift_off_carries_the_whole_chain_into_space():
    """MF-46, MF-R11"""
    stacks = {"ship": red(0, "space", hull=card(30)), **missile(red, "a"), **missile(blue, "x"), **missile(blue, "y")}
    ending = facts(combat(stacks, {"ram": {"x": "ship", "a": "x", "y": "a"}}, **SITE), 1, 1, 1)
    assert [ending[f"stacks.{name}.at"] for name in "axy"] == ["space"] * 3


@pytest.mark.parametrize(("survives", "at"), [(False, "gone"), (True, "site")])
def test_an_interceptor_crashes_even_if_its_ram_lapses(survives, at):
    """MF-R11, MF-R12: the factory shoots the dart down first, and no d8 is rolled."""
    stacks = missile(red, "dart", "space", rad_hard=1) | missile(blue, "shield")
    orders = {"ram": {"dart": "factory", "shield": "dart"}, "beams": beams("factory>dart_tip")}
    ending = facts(combat(stacks, orders, options={"interceptor_survives": survives}, **FACTORY), 6)
    assert (ending["stacks.shield.at"], ending["stacks.shield.burned"]) == (at, 5)


def test_a_rammer_that_loses_its_thruster_flies_on_lighter():
    """MF-65, MF-R12: mass 3 once the jet is gone, so a 5 is no longer enough."""
    stacks = {
        "dart": red(2.5, "space", jet=card(1, 2, thrust=9, consumption=1), slug=card(9)),
        "gun": blue(ray=raygun()),
    }
    scenario = combat(stacks, {"ram": {"dart": "factory"}, "beams": beams("ray>jet")}, **FACTORY)
    states = [facts(scenario, *dice)["factory.state"] for dice in ((1, 5), (2, 5), (2, 6))]
    assert states == ["destroyed", "intact", "destroyed"]


def test_the_raid_over_ceres():
    assert fracas.odds("raid-over-ceres").p("factory.state", "destroyed") == pytest.approx(15 / 128)
    story = [event.text for event in fracas.run("raid-over-ceres", dice=[3, 5, 4, 4, 3]).events]
    assert "B rams the factory: 3 +1 for its mass = 4, needing 9: the factory holds" in story
    assert "That leaves laser without support" in story

"""Sections 2 and 3.1: who fights, and in what stacks."""

import fracas
from tests.medium_frontier.tables import FACTORY, SITE, beams, blue, card, combat, crew, facts, lost, raygun, red, told

PREY = {"prey": blue(hull=card())}


def test_the_phases_come_in_order():
    """MF-18"""
    stacks = {"dart": red(2, tip=card()), "squad": red(men=crew(9, raygun=True)), "camp": blue(hull=card(20))}
    orders = {"ram": {"dart": "camp"}, "ground": {"squad": "camp"}, "beams": beams("men>hull")}
    events = fracas.run(combat(stacks, orders, **SITE), dice=[1, 1]).events
    phases = [event.rule for event in events if event.kind == "subheading"]
    assert phases == ["MF-19", "MF-21", "MF-27", "MF-34", "MF-35", "MF-39", "MF-48", "MF-54"]


def test_who_is_involved():
    """MF-6, MF-8, MF-9, MF-10: all the defender's units on the site, and whichever the attacker brings."""
    stacks = {
        "lander": red(legs=card()),
        "orbiter": red(0, "space", dish=card()),
        "tanker": red(0, "space", tank=card()),
        "camp": blue(tent=card()),
        "depot": blue(2),
        "satellite": blue(0, "space", antenna=card()),
    }
    at_site = combat(stacks, {"stay_out": ["tanker"]}, **FACTORY)
    assert told(at_site, "MF-8") == ["blue defends with the factory and camp"]
    assert told(at_site, "MF-10") == ["red brings orbiter over the site from the adjacent space"]
    in_space = combat(stacks, {"at": "space"}, **FACTORY)
    assert told(in_space, "MF-8") + told(in_space, "MF-9") == [
        "blue defends with satellite",
        "red attacks with orbiter and tanker",
    ]


def test_forming_leaves_fuel_behind_and_may_empty_a_stack():
    """MF-19, MF-R7: the limit is judged at the end, so a third stack can be poured into a fourth name."""
    stacks = {"a": red(3, one=card()), "b": red(1, two=card()), "c": red(three=card()), **PREY}
    form = {"d": {"from": "b", "cards": ["two"], "fuel": 1}, "c": {"from": "a", "cards": ["one"], "fuel": 1}}
    ending = facts(combat(stacks, {"form": form}))
    assert [ending[f"stacks.{name}.at"] for name in "abcd"] == ["space", "gone", "space", "space"]
    assert [ending[f"stacks.{name}.mass"] for name in "abcd"] == [3, 0, 3, 2]
    assert not ending["stacks.a.locked"]


def test_jettisoning_and_discarding():
    """MF-20, MF-59, MF-64: a discarded crew shames the other side, and a last card takes its fuel along."""
    stacks = {"ship": red(3, hull2=card()), "pod": red(2, men=crew()), **PREY}
    scenario = combat(stacks, {"jettison": {"ship": "1 1/2"}, "discard": ["men"]})
    ending = facts(scenario)
    assert (ending["stacks.ship.tanks"], ending["stacks.pod.at"], ending["infamy.blue"]) == (1, "gone", 1)
    assert lost(scenario) == {"men"}


def test_a_stack_may_stay_out_and_send_only_its_missile():
    form = {"dart": {"from": "ship", "cards": ["tip"], "fuel": 1}}
    scenario = combat({"ship": red(2, tip=card(), laser=raygun()), **PREY}, {"form": form, "stay_out": ["ship"]})
    ending = facts(scenario)
    assert (ending["stacks.dart.locked"], ending["stacks.ship.locked"]) == (True, False)

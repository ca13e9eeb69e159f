"""Sections 3.3 and 3.6."""

import pytest

import fracas
from tests.medium_frontier.tables import FACTORY, SITE, beams, blue, buggy, card, combat, crew, facts, lost, red

POSSE = red(2, men=crew(4, buggy=True), rover=buggy(6))
CAMP = blue(2, mule=buggy(7, supports=["cell"]), cell=card(4), stove=card(1))
ATTACK = {"ground": {"posse": "camp"}}


def brawl(orders=ATTACK, **fields):
    return combat({"posse": POSSE, "camp": CAMP}, orders, **SITE | fields)


def test_crew_roll_a_d8_and_buggies_a_d6():
    """MF-27, MF-49, MF-R15: crew who are a buggy too roll once."""
    assert lost(brawl(), 8, 1, 1) == {"mule", "cell", "stove"}
    for dice in (1, 7, 1), (1, 1, 7):
        with pytest.raises(fracas.BadInput, match="1d6"):
            lost(brawl(), *dice)


def test_the_best_roll_reaches_only_fighters_and_their_supports():
    """MF-50"""
    assert lost(brawl(), 4, 2, 5) == {"men"}


def test_a_side_with_no_fighter_left_is_overrun():
    """MF-51: losing the cell stops the mule. The attacker can be overrun too, and with no fighters nobody is."""
    assert lost(brawl(), 1, 5, 1) == {"mule", "cell", "stove"}
    lone = combat({"posse": red(men=crew(), kit=card(9)), "camp": CAMP}, ATTACK, **SITE)
    assert (lost(lone, 1, 5), lost(lone, 5, 5)) == ({"men", "kit"}, {"men", "cell"})


def test_an_unguarded_stack_falls_without_a_roll():
    """MF-51, MF-56"""
    ending = facts(combat({"posse": POSSE, "camp": blue(3, stove=card(30))}, ATTACK, **SITE))
    assert (ending["stacks.camp.at"], ending["combats.main.blame"]) == ("gone", "red")


def test_an_attack_lapses_if_beams_leave_it_no_fighter():
    """MF-28, MF-R12"""
    orders = {"ground": {"camp": "posse"}, "beams": beams("factory>cell")}
    assert lost(brawl(orders, factory={"owner": "red"}), 5) == {"cell"}


def test_one_burn_evades_everybody_and_silences_the_evader():
    """MF-29, MF-30, MF-R14: both attackers turn on the shed, and the evader neither fires nor attacks."""
    stacks = {
        "posse": POSSE,
        "scouts": red(scout=crew()),
        "camp": blue(2, guards=crew(raygun=True)),
        "shed": blue(tools=card()),
    }
    ground = {"posse": ["camp", "shed"], "scouts": ["camp", "shed"], "camp": "posse"}
    scenario = combat(stacks, {"ground": ground, "evade": ["camp", "shed"], "beams": beams("guards>men")}, **SITE)
    ending = facts(scenario)
    assert (ending["stacks.camp.burned"], ending["stacks.camp.at"], lost(scenario)) == (5, "site", {"tools"})


@pytest.mark.parametrize(("attacks", "dice"), [(False, ()), (True, (1, 1, 1))])
def test_an_attacker_who_evades_gives_up_what_he_declared(attacks, dice):
    orders = {"ground": {"posse": "camp", "camp": "posse"}, "evade": ["posse"]}
    ending = facts(brawl(orders, options={"evader_attacks": attacks}), *dice)
    assert ending["combats.main.blame"] == ("red" if attacks else "none")


@pytest.mark.parametrize(("once", "fights"), [(False, 2), (True, 1)])
def test_mutual_attacks(once, fights):
    """MF-R15"""
    scenario = brawl({"ground": {"posse": "camp", "camp": "posse"}}, options={"mutual_ground_once": once})
    assert lost(scenario, *[1, 1, 1] * fights) == set()


def test_attacks_on_stacks_come_before_those_on_factories():
    """MF-48: the camp's attack kills the crew before they reach the factory, so only the rover storms it."""
    scenario = brawl({"ground": {"posse": "factory", "camp": "posse"}}, **FACTORY)
    assert facts(scenario, 5, 1, 1, 6, 6)["factory.state"] == "destroyed"


@pytest.mark.parametrize(
    ("dice", "orders", "state", "owner"),
    [
        ((4, 4, 2, 6), {}, "intact", "blue"),
        ((8, 1, 4, 5), {}, "captured", "red"),
        ((8, 1, 5, 5), {"capture": True}, "destroyed", "none"),
        ((8, 8, 1, 1), {"capture": False}, "destroyed", "none"),
    ],
)
def test_storming_a_factory(dice, orders, state, owner):
    """MF-52, MF-53, MF-R16: above 8 wins, and crew win a tie with a buggy."""
    ending = facts(combat({"posse": POSSE}, {"ground": {"posse": "factory"}} | orders, **FACTORY), *dice)
    assert (ending["factory.state"], ending["factory.owner"]) == (state, owner)
    assert (ending["site.claim"], ending["track.factories"]) == ("red" if owner == "red" else "blue", owner != "none")


def test_a_second_storming_lapses_once_the_factory_is_taken():
    stacks = {"a": red(men=crew()), "b": red(rover=buggy())}
    scenario = combat(stacks, {"ground": {"a": "factory", "b": "factory"}}, **FACTORY)
    assert facts(scenario, 8, 8)["factory.state"] == "captured"

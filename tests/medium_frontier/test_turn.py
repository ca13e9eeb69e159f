"""Sections 1.2 and 2: attacks, interrupts and the action."""

import pytest

import fracas
from tests.medium_frontier.tables import FACTORY, beams, blue, card, crew, facts, raygun, red, refusal, stack, turn

STACKS = {
    "builder": red(1, drill=card(4, supports=["cell"]), cell=card(3)),
    "owners": blue(men=crew(raygun=True)),
}
JUMP = {"site": {"size": 3, "claim": "blue"}, "action": {"kind": "claim-jump", "needs": ["drill"]}}
PROTEST = {"protest": {"attacker": "blue", "beams": beams("men>cell")}}


def headings(scenario, *dice):
    return [event.text for event in fracas.run(scenario, dice=dice).events if event.kind == "heading"]


def test_a_claim_jump_needs_no_crew_and_crew_do_not_block_it():
    """MF-1, MF-3, MF-4, MF-R20: with no interrupt, the owner's presence stops nothing."""
    ending = facts(turn(STACKS, {}, **JUMP))
    assert (ending["action.done"], ending["infamy.red"], ending["winner"]) == (True, 1, "none")
    assert (ending["factory.state"], ending["site.claim"], ending["track.factories"]) == ("built", "red", 1)
    assert (ending["cards.drill.alive"], ending["cards.cell.alive"], ending["cards_lost.red"]) == (False, True, 0)


@pytest.mark.parametrize(("face", "done"), [(3, True), (4, False)])
def test_an_interrupt_stops_the_action_only_by_breaking_what_it_needs(face, done):
    """MF-5, MF-14, MF-17: either way the jump has cost one point."""
    ending = facts(turn(STACKS, PROTEST, **JUMP), face)
    assert (ending["action.done"], ending["infamy.red"], ending["infamy.blue"]) == (done, 1, 1)


def test_the_order_of_a_turn():
    """MF-7, MF-11, MF-15, MF-R18: interrupts go in turn order, and are dropped once the action is stopped."""
    stacks = STACKS | {"patrol": stack("green", 0, "space", maser=raygun()), "probe": red(0, "space", dish=card())}
    combats = {
        "first": {"defender": "blue"},
        **PROTEST,
        "last": {"defender": "green", "at": "space"},
        "police": {"attacker": "green", "beams": beams("maser>drill")},
    }
    scenario = turn(stacks, combats, turn_order=["blue", "red", "green"], **JUMP)
    assert [heading.partition("(")[2][:-1] for heading in headings(scenario, 1, 1) if "(" in heading] == [
        "first",
        "police",
        "protest",
        "last",
    ]
    assert not facts(scenario, 6)["combats.protest.fought"]


@pytest.mark.parametrize(("face", "state", "infamy"), [(1, "intact", 1), (8, "built", 2)])
def test_a_jump_is_declared_only_if_the_attack_clears_the_site(face, state, infamy):
    """MF-R18, MF-R20"""
    stacks = {"builder": STACKS["builder"], "dart": red(2, "space", tip=card())}
    ending = facts(turn(stacks, {"raid": {"ram": {"dart": "factory"}}}, action=JUMP["action"], **FACTORY), face)
    assert (ending["factory.state"], ending["infamy.red"]) == (state, infamy)


def test_a_combat_with_nobody_left_is_dropped():
    stacks = STACKS | {"gun": red(laser=raygun())}
    ending = facts(turn(stacks, {"raid": {"beams": beams("laser>men")}, **PROTEST}, **JUMP), 6)
    assert (ending["combats.protest.fought"], ending["action.done"], ending["winner"]) == (False, True, "red")


@pytest.mark.parametrize(
    ("combats", "option", "locked"), [({"raid": {}}, False, True), (PROTEST, False, False), (PROTEST, True, True)]
)
def test_only_attacking_pins_cards_down(combats, option, locked):
    """MF-13, MF-R19"""
    scenario = turn(STACKS, combats, **JUMP, options={"interrupt_locks": option})
    ending = facts(scenario, *[1] * (combats is PROTEST))
    assert (ending["stacks.builder.locked"], ending["stacks.owners.locked"]) == (locked, False)


def test_an_order_that_an_earlier_combat_made_impossible_is_skipped_and_told_only_to_its_owner():
    stacks = {"ship": red(1, "space", laser=raygun(), hull=card()), "satellite": blue(0, "space", dish=card())}
    combats = {"raid": {"beams": beams("factory>laser")}, "sweep": {"at": "space", "beams": beams("laser>dish")}}
    scenario = turn(stacks, combats, **FACTORY)
    skipped = {
        seat: [event.text for event in fracas.run(scenario, dice=[6], seat=seat).events if event.kind == "skipped"]
        for seat in ("red", "blue")
    }
    assert skipped == {
        "red": ["red's order to fire laser at dish in satellite is void: laser is not in this combat"],
        "blue": [],
    }


def test_a_later_order_may_count_on_a_lift_off():
    stacks = {"ship": red(0, "space", laser=raygun(30)), "dart": blue(2, tip=card(3))}
    combats = {
        "raid": {"ram": {"dart": "ship"}, "miss": ["dart"]},
        "sweep": {"at": "space", "beams": beams("laser>tip")},
    }
    assert facts(turn(stacks, combats, **FACTORY), 4)["stacks.dart.at"] == "gone"


def test_a_captured_factory_fires_for_its_new_owner():
    stacks = {"squad": red(marines=crew()), "owners": STACKS["owners"]}
    combats = {"raid": {"ground": {"squad": "factory"}}, "revenge": {"attacker": "blue", "beams": beams("factory>men")}}
    scenario = fracas.load(turn(stacks, combats, action={"kind": "other"}, **FACTORY))
    assert "skipped unless an earlier combat changes this" in str(scenario.warnings[0])
    assert (facts(scenario, 8, 8, 6)["crew_lost.blue"], facts(scenario, 1, 1)["crew_lost.blue"]) == (1, 0)


def test_a_later_order_that_is_illegal_now_stands_only_if_earlier_dice_could_mend_it():
    """MF-23: the ship may ram in the second combat only if the first has killed its crew."""
    stacks = {"ship": red(3, "space", pilots=crew(), hull=card()), "satellite": blue(0, "space", dish=card())}
    sweep = {"sweep": {"at": "space", "ram": {"ship": "satellite"}}}
    assert "ship has crew aboard" in refusal(turn(stacks, {"raid": {}} | sweep, **FACTORY))
    under_fire = turn(stacks, {"raid": {"beams": beams("factory>pilots")}} | sweep, **FACTORY)
    assert (facts(under_fire, 1)["stacks.ship.burned"], facts(under_fire, 6, 1)["stacks.ship.burned"]) == (0, 5)


def test_the_loss_of_any_stack_makes_room_for_a_later_one():
    """MF-19"""
    stacks = {name: red(2, "space", **{f"{name}_hull": card()}) for name in "abc"}
    stacks["satellite"] = blue(0, "space", dish=card())
    sweep = {"at": "space", "form": {"drum": {"from": "a", "fuel": 1}}}
    scenario = turn(stacks, {"raid": {"beams": beams("factory>c_hull")}, "sweep": sweep}, **FACTORY)
    assert (facts(scenario, 1)["stacks.drum.at"], facts(scenario, 6)["stacks.drum.at"]) == ("gone", "space")


@pytest.mark.parametrize("capture", [True, False])
def test_the_order_for_a_lost_factory_is_still_its_old_owners(capture):
    stacks = {"squad": red(marines=crew()), "owners": STACKS["owners"]}
    combats = {
        "raid": {"ground": {"squad": "factory"}, "capture": capture},
        "revenge": {"attacker": "blue", "beams": beams("factory>marines")},
    }
    story = fracas.run(turn(stacks, combats, action={"kind": "other"}, **FACTORY), dice=[8, 8], seat="blue")
    assert [event.text[:32] for event in story.events if event.kind == "skipped"] == [
        "blue's order to fire the factory"
    ]

"""One exchange, worked from the rulebook."""

import pytest

from tests.fan_council.table import blue, fight, left, picked, play, red, scenario, story, text

EVEN = {"a": red(10), "d": blue(10)}
SALVAGE = 7


def battle(units=EVEN, **fields):
    return scenario("battle", units, events=True, **fields)


def test_the_rulebooks_damage_example():
    """FC-9, FC-10, FC-R4: the enemy's 3 earns a check, and 40% with events 12 and 2 is 140%."""
    facts = fight(battle({"a": red(10), "d": blue(20)}), 7, 3, 10, 12, 2, SALVAGE)
    assert picked(facts, "sides.blue.damage", "winner", "sides.blue.retreated") == (14, "red", True)


def test_two_checks_and_an_event_drawn_twice():
    """FC-R5: doubled once, so 50% becomes 100%."""
    assert fight(battle({"a": red(10), "d": blue(20)}), 8, 2, 8, 2, 8, 2, SALVAGE)["sides.blue.damage"] == 10


@pytest.mark.parametrize(
    ("event", "expected"),
    [
        ([3], {"units.d.quality": "green", "units.d.fp": 4.75}),
        ([4, [4]], {"sides.red.captured_fp": 2, "sides.red.ransom_rp": 0.25, "sides.red.damage": 3.25}),
        ([7], {"sides.red.fp": 7}),
        ([8], {"sides.red.modifier": 1}),
        ([9], {"sides.red.fp": 7, "sides.blue.fp": 5}),
        ([10, [5]], {"sides.blue.vips_lost": 1, "sides.blue.vips_captured": 1, "sides.blue.modifier": -1}),
        ([11], {"salvage_pool": 18}),
    ],
)
def test_events(event, expected):
    """FC-11, FC-14, FC-R3, FC-R6, FC-R10. With no event, 5 and 4 FP are dealt and each side repairs 0.5."""
    facts = fight(battle(), 8, 7, 8, *event, SALVAGE)
    assert {name: facts[name] for name in expected} == expected


def test_event_modifiers_start_with_the_next_exchange():
    told = story(battle({"a": red(20), "d": blue(40)}, exchanges=2), 8, 4, 10, 8, 2, 5, 5, SALVAGE, 7)
    assert "red rolls: 2+3 +1 events = 6" in text(told)
    assert "blue rolls: 2+3 -1 events = 4" in text(told)


def test_initiative():
    """FC-6, FC-R31: ties to the defender, +1 to the last winner, and events 5 and 6."""
    data = battle({"a": red(20), "d": blue(20)}, exchanges=3, options={"initiative": True})
    told = text(story(data, 7, 7, 8, 4, 10, 5, 6, 4, 4, 7, 7, 4, 4, SALVAGE))
    holders = [line.split()[0] for line in told.splitlines() if "has the initiative" in line]
    assert holders == ["blue", "red", "red"]
    assert "red: 3+4 +1 last winner = 8" in told
    assert "blue: 3+4 -1 events = 6" in told


def test_a_forced_retreat_saves_a_tenth():
    """FC-13, FC-R7."""
    facts = fight(battle({"a": red(5), "d": blue(30)}), 8, 7, 12, SALVAGE)
    assert picked(facts, "sides.red.damage", "winner") == (4.5, "red")


def test_the_destroyed_rout_nobody_and_two_routs_cancel():
    """FC-12, FC-R8, FC-R11."""
    assert fight(scenario("battle", {"a": red(2), "d": blue(10)}), 12, 7, SALVAGE)["winner"] == "blue"
    facts = fight(scenario("battle", EVEN), 12, 12, SALVAGE)
    assert picked(facts, "winner", "sides.red.retreated") == ("blue", False)


def test_disruption():
    """FC-R9: both disrupted lose a round; a silent side does not roll."""
    both = story(scenario("battle", EVEN, exchanges=2), 10, 10, 4, 4, SALVAGE)
    assert both.facts["rounds_fought"] == 3
    silent = fight(scenario("battle", EVEN, exchanges=2, options={"disrupted": "silent"}), 10, 4, 4, SALVAGE)
    assert silent["sides.red.damage"] == 2


def test_losses_are_summed_over_a_battle():
    """FC-3: red wins the second exchange but has lost more in all."""
    assert fight(scenario("battle", EVEN, exchanges=2), 2, 9, 9, 2, SALVAGE)["winner"] == "blue"


def test_commit_fills_units_in_loss_order():
    """FC-1: 6 of 10 FP fight, and all 6 die."""
    data = scenario("battle", {"a": red(4), "b": red(6), "d": blue(20)}, red={"commit": 60})
    facts = fight(data, 7, 7, SALVAGE)
    assert picked(facts, "units.a.fp", "units.b.fp", "sides.blue.damage") == (0, 4, 2.5)
    assert "commits" in text(story(data, 7, 7, SALVAGE, seat="red"))
    assert "commits" not in text(story(data, 7, 7, SALVAGE, seat="blue"))


def test_a_player_allocates_losses_and_may_hold():
    data = scenario("battle", {"a": red(5), "b": red(5), "d": blue(10)})
    holding = ("order for", "hold"), ("order for", "hold")
    facts = play(data, [7, 7, SALVAGE], *holding, ("commit", "100%"), ("takes it first", "b"))
    assert picked(facts, "units.a.fp", "units.b.fp", "rounds_fought") == (5.5, 1, 2)


@pytest.mark.parametrize(("order", "dealt"), [("battle", 3), ("trial", 7), ("naval-engagement", 6)])
def test_who_fights(order, dealt):
    """FC-19, FC-21, FC-26, FC-27, FC-R12: half of what may fight."""
    units = {"g": red(2), "w": red(4, "aero", order="ground-support"), "s": red(8, "warship"), "m": red(16, "marines")}
    units |= {"j": red(32, "jumpship"), "h": red(64, order="hold"), "d": blue(10, "aero", order="defense")}
    assert fight(scenario(order, units), 8, 2, SALVAGE)["sides.blue.damage"] == dealt


def test_salvage_bonuses_and_owners():
    """FC-15, FC-R16: a pool of 6 + 2."""
    assert picked(fight(scenario("battle", EVEN), 10, 4, 12), "sides.red.salvage", "sides.blue.salvage") == (0, 1.75)
    assert fight(scenario("trial", EVEN), 10, 4, 12)["sides.red.salvage"] == 1.75
    assert fight(scenario("trial", EVEN, zellbrigen=True), 10, 4)["sides.red.salvage"] == 4


def test_retreat_and_surrender():
    """FC-17, FC-R17: 8.25 veteran FP are 6 of equipment and 3 RP; green militia gives its FP and 20%."""
    units = {"a": red(10), "d": blue(11.75, quality="veteran"), "m": blue(5, "militia", quality="green")}
    surrendered = fight(scenario("invasion", units, blue={"surrender_below": 14}), 7, 2, SALVAGE)
    assert picked(surrendered, "winner", "sides.blue.fp", "sides.red.captured_fp", "sides.red.ransom_rp") == (
        "red", 0, 11, 4,
    )  # fmt: skip
    retreated = fight(scenario("invasion", units, blue={"retreat_below": 14}), 7, 2, SALVAGE)
    assert picked(retreated, "sides.blue.fp", "sides.red.captured_fp", "sides.blue.retreated") == (8.25, 5, True)


def test_a_disrupted_side_cannot_retreat():
    data = scenario("invasion", EVEN, rounds=1, blue={"retreat_below": 9})
    assert fight(data, 10, 2)["outcome"] == "continues"


def test_terms_and_prisoners():
    data, giving_up = scenario("invasion", EVEN), [("fight on", "stay"), ("fight on", "surrender")]
    free = play(data, [4, 4, SALVAGE], *giving_up, ("terms", "safe-passage"), ("agree", "yes"))
    assert picked(free, "winner", "sides.blue.fp") == ("red", 8.25)
    shot = play(data, [4, 4, SALVAGE], *giving_up, ("terms", "safe-passage"), ("agree", "no"), ("prisoners", "execute"))
    assert picked(shot, "sides.red.captured_fp", "sides.red.ransom_rp", "sides.red.prisoners") == (8.25, 0, "execute")


def test_an_ally_leaves():
    """FC-5."""
    units = {"a": red(4), "ally": red(12, faction="green", leaves_in=2), "d": blue(20)}
    told = story(scenario("battle", units, exchanges=2), 2, 2, 7, 2, SALVAGE)
    assert "red (a 2.25) deals" in text(told)
    assert left(told.facts)[0] == 12.5
    assert "commanded by green" in told.report("text")


@pytest.mark.parametrize(("first", "handed_over"), [(4, True), (9, False)])
def test_the_story_says_when_survivors_join_another_unit(first, handed_over):
    """FC-R10: blue deals 4 FP, and red's 0.5 of repairs go to its first unit that is left."""
    told = story(battle({"a": red(first), "b": red(1), "d": blue(10)}), 7, 7, SALVAGE)
    assert ("FC-R10" in [event.rule for event in told.events]) == handed_over

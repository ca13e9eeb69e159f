"""Where two rules meet."""

import pytest

import fracas
from tests.fan_council.table import blue, fight, left, picked, red, scenario, story, text

EVEN = {"a": red(10), "d": blue(10)}
SALVAGE = NO_HORRORS = 2


def test_a_disrupted_side_may_still_scatter():
    """FC-R9, FC-51: blue has 55 FP after round 1, so Scatter's 7% lets through 3.75 of a strike's 12."""
    units = {"a": red(10, tokens={"nuclear": 1}), "d": blue(60.5)}
    strike = {"by": "a", "token": "nuclear", "use": "damage-2d6", "target": "d", "round": 2}
    data = scenario("battle", units, exchanges=2, strikes=[strike], blue={"scatter": True})
    told = text(story(data, 10, 2, 2, 12, 2, 2, SALVAGE, NO_HORRORS))
    assert "blue is disrupted" in told
    assert "d loses 3.75 FP and has 51.25" in told


def test_strikes_that_break_an_interdiction_still_cost_the_round():
    """FC-35, FC-R13: 2 FP are a quarter of 8, and the ground battle waits for round 2."""
    units = {"a": red(10, tokens={"nuclear": 1}), "w": blue(8, "aero"), "d": blue(4)}
    strikes = [{"by": "a", "token": "nuclear", "use": "damage-1d6", "target": "w"}]
    facts = fight(scenario("battle", units, strikes=strikes, rounds=1), [2], NO_HORRORS)
    assert picked(facts, "outcome", "landed") == ("continues", True)
    facts = fight(scenario("battle", units, strikes=strikes), [2], 7, 4, SALVAGE, NO_HORRORS)
    assert picked(facts, "winner", "rounds_fought") == ("red", 2)


def test_a_blockade_interdicts_a_trial_only_after_a_failed_transit():
    """FC-27, FC-28."""
    units = {"a": red(10), "w": blue(10, "aero")}
    assert "interdicts" not in text(story(scenario("trial", units, hex={"blockade": True}), 7, 7, SALVAGE))
    caught = scenario("trial", units, hex={"blockade": True}, pirate_transit=True, rounds=1)
    assert "blue interdicts" in text(story(caught, 10, 7, 2))


def test_a_raider_rolls_for_its_share_whoever_salvage_goes_to():
    """FC-16, FC-R16: 17% of 6 FP is 1, and a roll of 4 + 2 takes half."""
    data = scenario("recon-raid", EVEN, options={"salvage_to": "winner"})
    assert picked(fight(data, 9, 7, 7, 4, 12, 4), "sides.red.salvage", "sides.blue.salvage") == (0.5, 0.5)


def test_a_scout_that_stays_rolls_no_initiative():
    """FC-23."""
    units = {"a": red(4, "aero", movement="mobile"), "w": blue(4, "aero")}
    assert left(fight(scenario("naval-recon", units, options={"initiative": True}), 8, 5, 5, SALVAGE)) == (3, 3)


def test_entering_a_castle_costs_nothing():
    """FC-32."""
    loaded = fracas.load(scenario("castle-assault", EVEN, blue={"going_to_ground": True}))
    assert "costs nothing" in loaded.warnings[0].cause
    assert left(fight(loaded, 10, 6)) == (9, 10)


def test_marines_on_hold_do_not_board():
    """FC-40, FC-R19: event 4 is then an encirclement, of 5%."""
    units = {"a": red(10, "aero"), "m": red(2, "marines", order="hold"), "s": blue(20, "warship", hull=4)}
    facts = fight(scenario("naval-engagement", units, events=True), 8, 4, 8, 4, [1], 7, SALVAGE)
    assert picked(facts, "sides.red.captured_fp", "units.s.ship") == (1, "afloat")


def test_odds_keep_early_and_late_events_in_their_true_proportions():
    """FC-10, FC-11: blue ends on 9.25 FP only by events 12 and 3 together, with none of 2, 4 and 9."""
    units = {"a": red(10), "d": blue(20, quality="veteran")}
    data = scenario("battle", units, events=True, red={"rolled": [8], "on_twelve": "events"}, blue={"rolled": [4]})
    # Red deals 80% of 10. Blue repairs 0.75, and 12.75 / 1.38 rounds to 9.25.
    ways = {"hero": 1, "demotion": 2, "harmless": 4 + 5 + 6 + 5 + 3 + 2}
    hero, demotion, harmless = (count / 36 for count in ways.values())

    def both_in(draws):
        either = (harmless + hero) ** draws + (harmless + demotion) ** draws
        return (harmless + hero + demotion) ** draws - either + harmless**draws

    expected = 5 / 36 * both_in(2) + 1 / 36 * both_in(3)
    assert fracas.odds(data, ["sides.blue.fp"], exact=True).p("sides.blue.fp", 9.25) == pytest.approx(expected)


def test_two_exchanges_with_events_are_exact():
    data = scenario("battle", {"a": red(1.5), "d": blue(1.5)}, options={"critical_events": 1}, exchanges=2)
    exact = fracas.odds(data, ["winner"], exact=True).p("winner", "red")
    assert exact == pytest.approx(fracas.odds(data, ["winner"], trials=20_000, seed=1).p("winner", "red"), abs=0.015)

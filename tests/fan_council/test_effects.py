"""Traits, statuses and house rules (FC-R37)."""

from collections import Counter
from itertools import product

import pytest

import fracas
from fracas.engine import registry
from fracas.rulesets.fan_council.rules.tables import MISSIONS
from tests.fan_council.table import blue, fight, left, picked, red, scenario, story, text

EVEN = {"guards": red(10), "regulars": blue(10)}
TWO_D6 = {total: ways / 36 for total, ways in Counter(map(sum, product(range(1, 7), repeat=2))).items()}
PERCENT = dict(zip(range(2, 14), (10, 15, 20, 25, 30, 40, 50, 55, 60, 65, 70, 75), strict=True))


def under(*effects, order="battle", units=EVEN, **fields):
    return scenario(order, units, house_rules=list(effects), **fields)


def carrying(*effects):
    return {"mine": {"effects": list(effects)}}


def modifiers(told, rule):
    return [
        {reason: amount for amount, reason in event.modifiers}
        for event in told.events
        if event.rule == rule and event.dice
    ]


@pytest.mark.parametrize("bonus", [1, 0])
def test_the_commanders_odds(bonus):
    """10 FP against 12. A side that alone rolls 12 or more drives the other off; else the lesser loss wins."""
    expected = 0
    for (own, p), (theirs, q) in product(TWO_D6.items(), repeat=2):
        dealt, taken = (40 * PERCENT[own + bonus] + 50) // 100, (48 * PERCENT[theirs] + 50) // 100
        routs, is_routed = own + bonus >= 12, theirs >= 12
        expected += p * q * (routs if routs != is_routed else taken < dealt)
    changes = {"options.critical_events": 0} | ({} if bonus else {"traits.marshal.effects": []})
    odds = fracas.odds(fracas.load("fan-council-commander", set=changes), ["winner"], exact=True)
    assert odds.p("winner", "davion") == pytest.approx(expected)


def test_a_trait_counts_once_and_only_while_its_unit_fights():
    bonus = {"traits": ["experienced-commander"]}
    both = scenario("battle", {"a": red(5, **bonus), "b": red(5, **bonus), "regulars": blue(10)})
    assert modifiers(story(both, 6, 7, 7), "FC-9") == [{"experienced-commander": 1}, {}]
    held_back = scenario("battle", {"a": red(5), "b": red(5, **bonus), "regulars": blue(10)}, red={"commit": 50})
    assert modifiers(story(held_back, 6, 7, 7), "FC-9") == [{}, {}]


def test_a_units_condition_reads_that_unit_and_its_defence_meets_the_enemys_roll():
    units = {"a": red(5), "b": red(5, quality="elite", traits=["mine"]), "regulars": blue(10, traits=["dug-in"])}
    effect = {"roll": "FC-9", "add": 2, "when": 'me.quality == "elite" and me.on_ground and other.fighting_fp == 10'}
    told = story(scenario("battle", units, traits=carrying(effect)), 6, 7, 7)
    assert modifiers(told, "FC-9") == [{"mine": 2, "dug-in": -1}, {}]


def test_a_posted_roll_takes_an_addition_and_spends_its_use():
    data = under({"roll": "FC-9", "add": 1, "seat": "red", "uses": 1}, red={"rolled": [6, 6]}, exchanges=2)
    # 40% of 10, and then 30% of the 8.25 that are left.
    assert fight(data, 4, 4, 7)["sides.blue.damage"] == 4 + 2.5


def test_a_hidden_unit_lends_nothing_and_is_harmed_in_secret():
    def seen_by_red(**hidden):
        data = scenario("battle", EVEN | {"idlers": blue(3, order="hold", **hidden)}, options={"initiative": True})
        data["traits"] = carrying({"roll": "FC-6", "add": 3}, {"on": "round", "inflicts": {"fp": 1}})
        told = story(data, 8, 7, 6, 6, 7, seat="red")
        return told.report("text"), told.facts

    assert seen_by_red(traits=["mine"]) == seen_by_red()


def test_each_of_the_rolls_of_a_critical_event_is_changed_by_itself():
    fixed = {"roll": "FC-10", "set": 4}, {"roll": "FC-11 event", "set": 5}
    data = under(*fixed, {"roll": "FC-11 vip", "add": 2}, events=True, red={"rolled": [8]}, blue={"rolled": [7]})
    assert fracas.odds(data, ["sides.blue.vips_captured"], exact=True).p(
        "sides.blue.vips_captured", 1
    ) == pytest.approx(4 / 6)
    with pytest.raises(fracas.BadInput, match="FC-11 event, FC-11 encirclement, FC-11 vip"):
        fracas.load(under({"roll": "FC-11", "add": 1}))


def test_statistics():
    data = under(
        {"stat": "damage", "add": 10, "seat": "red"},
        units={"guards": red(10, traits=["field-workshops"]), "regulars": blue(10)},
    )
    assert left(fight(data, 7, 7, 7)) == (10 - 4 + 0.75, 10 - 5 + 0.5)


def test_a_teams_trait_helps_its_mission_and_stays_secret():
    def chance(**operation):
        return fracas.odds(scenario("terrorism", operation=operation), ["success"], exact=True).p("success", True)

    assert chance(traits=["infiltrators"]) == pytest.approx(chance(modifier=1)) != chance()
    told = fracas.run(scenario("vip-location", operation={"traits": ["infiltrators"]}), dice=[4, 4], seat="blue")
    assert "infiltrators" not in told.report("text")


def test_every_roll_of_a_mission_is_declared():
    declared = registry.ruleset("fan-council").catalogue.hooks["roll"]
    assert all(table.rule in declared for table in MISSIONS.values() if table.success != 0 and table.rule != "FC-71")
    assert all(
        f"{table.rule} yield" in declared for table in MISSIONS.values() for row in table.rows.values() if row.dice
    )


def test_minefields_meet_each_attacking_unit_once():
    units = {"a": red(5), "b": red(5), "regulars": blue(10)}
    data = scenario("battle", units, hex={"traits": ["minefields"]}, exchanges=2)
    # 9 FP and 10 deal 20%, and then 7.25 and 8.5 do. Each makes good 0.25 twice.
    assert left(fight(data, [1], [3], 4, 4, 4, 4, 7)) == (5.75, 7.25)


def test_a_hit_gives_a_status_that_keeps_a_unit_out_and_goes_on_with_the_survivors():
    units = {"guards": red(10, traits=["mine"]), "a": blue(5), "b": blue(5)}
    trigger = {"on": "hit", "to": "other", "status": "pinned", "uses": 1}
    data = scenario("battle", units, exchanges=2, traits=carrying(trigger))
    data["statuses"] = {"pinned": {"effects": [{"forbid": "fight"}]}}
    game = fracas.Game.create(
        data | {"sides": {"red": {"rolled": [4, 4]}, "blue": {"rolled": [4, 4]}}},
        players=dict.fromkeys(("red", "blue"), "computer"),
        seed=1,
    )
    survivors = game.survivors()["units"]
    assert (survivors["a"]["fp"], survivors["b"]["fp"]) == (3.25, 3.5)
    assert (survivors["a"]["statuses"], survivors["guards"]["traits"]) == (["pinned"], ["mine"])


def test_harm_within_an_exchange_leaves_no_unit_below_nothing():
    data = under({"on": "exchange", "seat": "blue", "inflicts": {"quality": 1, "fp": 8}})
    assert picked(fight(data, 11, 7, 7), "sides.blue.fp", "sides.blue.damage") == (0, 0.5)


def test_a_cost_is_paid_in_tokens_that_count_for_the_horrors():
    units = {"guards": red(10, tokens={"chemical": 1}), "regulars": blue(10)}
    data = under({"name": "Gas", "roll": "FC-9", "add": 1, "cost": {"chemical": 1}}, units=units, exchanges=2)
    told = story(data, 4, 4, 4, 4, 7, 2)
    assert modifiers(told, "FC-9") == [{"Gas": 1}, {}, {}, {}]
    assert picked(told.facts, "tokens_used", "units.guards.tokens.chemical") == (1, 0)
    with pytest.raises(fracas.BadInput, match="cannot be paid"):
        fracas.load(under({"roll": "FC-6", "add": 1, "cost": {"chemical": 1}}))


def test_fanatics_disobey_an_order_to_retreat():
    data = scenario("battle", EVEN, exchanges=2, blue={"retreat_below": 10, "traits": ["fanatical"]})
    told = story(data, 4, 4, 4, 4, 7)
    assert picked(told.facts, "rounds_fought", "sides.blue.retreated") == (2, False)
    assert "bound by fanatical" in text(told)


@pytest.mark.parametrize(
    ("action", "data", "rolls", "fact", "value"),
    [
        (
            "board",
            scenario("boarding", {"fox": red(2, "warship", marines=1), "sabre": blue(2, "warship")}),
            (),
            "success",
            False,
        ),
        ("interdict", scenario("break-interdiction", {"guards": red(2), "wing": blue(9, "aero")}), (), "success", True),
        (
            "strike",
            scenario(
                "token-strike",
                {"guards": red(2, tokens={"nuclear": 1})},
                strikes=[{"by": "guards", "token": "nuclear", "use": "terrorism"}],
            ),
            (),
            "tokens_used",
            0,
        ),
        (
            "scuttle",
            scenario("naval-engagement", {"sabre": blue(2, "warship", scuttle_in=1), "wing": red(1, "aero")}),
            (4, 4, 7, 7),
            "units.sabre.ship",
            "afloat",
        ),
        (
            "call-reserves",
            scenario("battle", EVEN | {"regulars": blue(5), "relief": blue(5, reserve="ready")}, exchanges=2),
            (4, 4, 4, 4, 7),
            "sides.blue.reinforced_fp",
            0,
        ),
    ],
)
def test_what_is_forbidden_is_not_done(action, data, rolls, fact, value):
    assert fight(data | {"house_rules": [{"forbid": action}]}, *rolls)[fact] == value


def test_a_house_rule_ends_the_operation_and_settles_its_success():
    data = under({"wins": "red", "when": "sides.blue.damage >= 2"}, order="invasion")
    assert picked(fight(data, 4, 7, 7), "winner", "success", "outcome", "rounds_fought") == ("red", True, "success", 1)


def test_a_house_rule_may_read_salvage_in_exact_odds():
    rolled = {"red": {"rolled": [6]}, "blue": {"rolled": [7]}}
    data = under({"wins": "red", "when": "sides.blue.salvage >= 1.5"}, **rolled)
    # 7 FP x (2d6 + 10)% rounds to 1.5 from a roll of 10.
    assert fracas.odds(data, ["success"], exact=True).p("success", True) == pytest.approx(6 / 36)


def test_no_effect_makes_an_amount_negative():
    assert fight(under({"roll": "FC-15", "add": -50}), 7, 7, 7)["sides.blue.salvage"] == 0

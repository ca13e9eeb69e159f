"""Where `expert` does otherwise than `standard`."""

import pytest

import fracas

ARMY = {"fp": 20, "quality": "elite"}


def invasion(invaders, rounds=1, **defenders):
    """Blue is the expert, and red's first roll deals 20% of its FP."""
    units = {"Host": {"side": "red", "fp": invaders}} | {name: {"side": "blue", **u} for name, u in defenders.items()}
    return {
        "ruleset": "fan-council", "order": "invasion", "attacker": "red", "defender": "blue", "landed": True,
        "rounds": rounds, "options": {"critical_events": 0, "initiative": False}, "units": units,
        "sides": {"red": {"rolled": [4]}, "blue": {"rolled": [4]}}, "doctrines": {"blue": "expert"},
    }  # fmt: skip


def facts(data):
    return fracas.run(data, seed=1).facts


def test_it_loses_aerospace_and_militia_before_its_best_troops():
    left = facts(invasion(25, Guards=ARMY, Levy={"fp": 4, "type": "militia"}, Wing={"fp": 3, "type": "aero"}))
    assert [left[f"units.{name}.fp"] for name in ("Guards", "Levy", "Wing")] == [20.5, 2, 0]


@pytest.mark.parametrize(("invaders", "kept"), [(19, 3), (24, 2), (30, 1), (60, 3)])
def test_it_spends_only_the_tokens_that_could_put_it_ahead(invaders, kept):
    assert facts(invasion(invaders, Guards=ARMY | {"tokens": {"nuclear": 3}}))["units.Guards.tokens.nuclear"] == kept


@pytest.mark.parametrize(("kind", "retreats"), [("ground", True), ("militia", False)])
def test_it_leaves_a_hopeless_fight_if_it_can(kind, retreats):
    assert facts(invasion(50, Guards={"fp": 20, "type": kind}))["sides.blue.retreated"] == retreats


def test_odds_see_a_reserve_that_has_come_as_the_referee_does():
    """Blue is behind only once red's reserve has been declared, and no fact here asks who has been."""
    data = invasion(15, rounds=2, Guards=ARMY | {"tokens": {"nuclear": 1}})
    data["units"]["Second Wave"] = {"side": "red", "fp": 15, "reserve": "ready"}
    assert facts(data)["units.Guards.tokens.nuclear"] == 0
    odds = fracas.odds(data, facts=["units.Guards.tokens.nuclear"], exact=True)
    assert odds.mean("units.Guards.tokens.nuclear") == 0

import json
from itertools import product
from random import Random

import pytest

import fracas
from tests.sweeps.tug import chance_of, tug

A, B, C, ENEMY = (f"units.{name}.might" for name in ("a", "b", "c", "enemy"))


def true_chance(red, blue):
    return round(100 * chance_of(max(red, 1), blue)) / 100


@pytest.mark.parametrize("seed", range(6))
def test_the_cheapest_mix_is_the_one_that_brute_force_finds(seed):
    random = Random(seed)
    vary = {A: range(12), B: range(0, 21, 3), C: range(0, 10, 5)}
    costs, target = {path: random.uniform(0.5, 3) for path in vary}, random.uniform(0.3, 0.85)
    found = fracas.cheapest(tug(15, a=0, b=0, c=0), vary, target=target, costs=costs)
    enough = [mix for mix in product(*vary.values()) if true_chance(sum(mix), 15) >= target]
    best = min(enough, key=lambda mix: sum(map(float.__mul__, costs.values(), map(float, mix))))
    assert tuple(found.least.values.values()) == best
    assert len(found.points) < 12 * 7 * 2 / 2
    assert found.perhaps is None


def test_a_target_names_the_least_value_that_reaches_it():
    found = fracas.solve(tug(100, a=0), A, range(1000), target=0.9)
    least = next(might for might in range(1000) if true_chance(might, 100) >= 0.9)
    assert (found.least.values, found.between) == ({A: least}, (least - 1, least))
    assert len(found.points) < 20
    assert "most even" not in found.report()


def test_a_figure_that_falls_reaches_its_target_from_above():
    found = fracas.cheapest(tug(1, a=20), {ENEMY: range(1, 60)}, target=0.25)
    assert found.is_falling
    assert found.least.values[ENEMY] == next(might for might in range(1, 60) if true_chance(20, might) <= 0.25)
    assert fracas.cheapest(tug(1, a=20), {ENEMY: range(30, 60)}, target=0.9).least is None


def test_where_more_can_hurt_nothing_is_ruled_out_untried():
    crowded = tug(15, a=0, b=0) | {"crowding": 17}
    found = fracas.cheapest(crowded, {A: range(13), B: range(13)}, target=0.59, costs={A: 2})
    assert found.least.values == {A: 5, B: 12}


def test_with_no_answer_in_range_it_gives_the_closest(cli, tmp_path):
    (file := tmp_path / "tug.json").write_text(json.dumps(tug(30, a=0, b=0)))
    command = "sweep", file, "--vary", f"{A}=0..10", "--vary", f"{B}=0..10", "--target", 0.9
    found = cli(*command, "--json").json()
    assert (found["least"], found["closest"]["values"]) == (None, {A: 10, B: 10})
    assert "Nothing in this range" in cli(*command, "--chart", tmp_path / "tried.svg").out


def test_a_lucky_sample_does_not_pass_for_an_answer():
    # Every mix of 20 falls just short, at 50%, so one of them often seems to reach 52%.
    for seed in range(8):
        found = fracas.cheapest(
            tug(20, a=0, b=0), {A: range(8, 15), B: range(8, 15)}, target=0.52, trials=60, seed=seed
        )
        assert true_chance(sum(found.least.values.values()), 20) >= 0.52
        assert found.least.trials == 240
        assert found.cost_of(found.perhaps or found.least) <= 23


def test_a_little_air_cover_does_what_many_troops_cannot():
    units = {
        "guards": {"side": "a", "fp": 72},
        "escort": {"side": "a", "type": "aero", "fp": 8},
        "garrison": {"side": "d", "fp": 9},
        "patrol": {"side": "d", "type": "aero", "fp": 6},
    }
    landing = {"ruleset": "fan-council", "order": "invasion", "attacker": "a", "defender": "d", "units": units}
    vary = {"units.escort.fp+": [0, 8], "units.guards.fp+": [0, 60]}
    found = fracas.cheapest(landing, vary, target=0.953, trials=20_000, seed=1)
    assert found.least.values == {"units.escort.fp+": 8, "units.guards.fp+": 0}
    assert found.alone["units.guards.fp+"] is None


def test_values_that_are_not_numbers_take_a_cost_each():
    vary = {"units.a.traits": [[], ["shiny"], ["tough"]], A: range(10, 20)}
    for cost, traits in (2, ["tough"]), (4, []):
        found = fracas.cheapest(tug(15, a=0), vary, target=0.5, costs={"units.a.traits": [0, 1, cost]})
        assert found.least.values["units.a.traits"] == traits


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--target", 90], "give 0.9"),
        (["--target", "nan"], "should be a number"),
        (["--target", 0.1, "--cost", "stacks.B.fule=2"], "did you mean"),
        (["--target", 0.1, "--cost", "stacks.B.fuel=2,3"], "each of its 3 values"),
        (["--cost", "stacks.B.fuel=2"], "--target"),
    ],
)
def test_a_bad_search_is_refused(cli, arguments, message):
    status, _, err = cli("sweep", "raid-over-ceres", "--vary", "stacks.B.fuel=1..3", "--trials", 5, *arguments)
    assert status == 2
    assert message in err

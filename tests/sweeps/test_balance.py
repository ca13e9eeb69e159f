import csv
import io
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from xml.etree import ElementTree

import pytest
import tomli_w

import fracas
from fracas.sweeps import pricing
from tests.sweeps.tug import chance_of

ARMY = {
    "grunt": {"might": 4, "weapons": {"club": 2}},
    "knight": {"might": 8, "weapons": {"lance": 5}, "traits": ["tough", "shiny"]},
    "ogre": {"might": 20, "weapons": {"club": 2}},
}
TRUE_VALUES = {"grunt": 6, "knight": 16, "ogre": 22, "club": 2, "lance": 5, "tough": 3, "shiny": 0}


def gunboat(mass, hardness):
    return {"fuel": 2, "cards": {"gun": {"mass": mass, "rad_hard": hardness, "raygun": True}}}


#: For each game, its table of pieces, a weak piece and a strong one.
PIECES = {
    "degree-skirmish": ("units", {"attack": 2, "hp": 1}, {"weapons": {"gun": 5}, "hp": 4}),
    "expanse": ("ships", {"size": "small", "weapons": {"gun": "pdc"}}, {"size": "large", "weapons": {"gun": "pdc"}}),
    "fan-council": ("units", {"fp": 2}, {"fp": 8}),
    "infinite-frontiers": ("units", {"body": 2}, {"body": 6, "talents": {"melee": 4}}),
    "medium-frontier": ("stacks", gunboat(1, 1), gunboat(1, 5)),
}


@pytest.fixture
def force(tmp_path):
    def write(name, ruleset="tug", **tables):
        (file := tmp_path / f"{name}.toml").write_text(tomli_w.dumps({"ruleset": ruleset, "force": name, **tables}))
        return file

    return write


@pytest.fixture
def teams(force):
    return [force(name, units={"team": {"might": might}}) for name, might in (("low", 8), ("high", 12), ("mid", 10))]


def true_score(one, other, slope):
    return (round(100 * chance_of(one * slope, other)) + 100 - round(100 * chance_of(other * slope, one))) / 200


def test_every_force_plays_every_other_from_each_side(teams):
    found = fracas.matchups(teams, {"ruleset": "tug", "slope": 1.5})
    assert list(found.ratings) == ["high", "mid", "low"]
    assert found.scores["mid", "low"].value == pytest.approx(true_score(10, 8, 1.5))
    assert found.ratings["high"].low == pytest.approx((true_score(12, 10, 1.5) + true_score(12, 8, 1.5)) / 2)
    assert found.red.value > 0.7 and len(found.results) == 6


def test_the_interval_of_a_rating_covers_the_truth(teams):
    truth = (true_score(12, 10, 1) + true_score(12, 8, 1)) / 2
    ratings = [fracas.matchups(teams, trials=20, seed=seed).ratings["high"] for seed in range(40)]
    assert sum(rating.low <= truth <= rating.high for rating in ratings) >= 36
    assert max(rating.high - rating.low for rating in ratings) < 0.22


def test_matchups_give_a_heat_map_and_rows(cli, teams, tmp_path):
    out = cli("matchups", *teams, "--set", "units.*.might=5", "--format", "csv", "--chart", tmp_path / "map.svg").out
    assert [float(row["score"]) for row in csv.DictReader(io.StringIO(out))] == pytest.approx([0.5] * 6)
    assert len(ElementTree.parse(tmp_path / "map.svg").findall("{*}g/{*}rect")) == 6


@pytest.mark.parametrize("work", [fracas.matchups, partial(fracas.points, pairings=30)])
def test_workers_need_none_of_the_files(force, work):
    files = [force(name, "fan-council", units={"regiment": {"fp": fp}}) for name, fp in (("small", 3), ("large", 5))]
    alone = work(files, trials=4, seed=1)

    class Elsewhere(ProcessPoolExecutor):
        def submit(self, *task):
            for file in files:
                file.unlink(missing_ok=True)
            return super().submit(*task)

    with Elsewhere(1) as pool:
        assert work(files, trials=4, seed=1, jobs=pool) == alone


def test_prices_come_near_the_true_values_and_hold_for_other_forces(force):
    found = fracas.points([force("army", units=ARMY, costs=TRUE_VALUES | {"lance": 1})], trials=40, seed=1)
    for price in found.prices:
        assert price.worth.value == pytest.approx(TRUE_VALUES[price.name], abs=1.2)
    assert sum(price.worth.low <= TRUE_VALUES[price.name] <= price.worth.high for price in found.prices) >= 6
    assert {row["name"]: row["verdict"] for row in found.to_records() if row["verdict"]} == {"lance": "too cheap"}
    assert found.check.miss < 0.05
    assert found.check.by_worth.value > found.check.by_number.value


def test_the_check_uses_no_force_that_was_fitted_on_and_the_work_resumes(force, tmp_path, monkeypatch):
    real, fought = pricing._fight, []
    monkeypatch.setattr(pricing, "_fight", lambda *task: fought.append(task[-1][1]) or real(*task))
    asked = {"forces": [force("army", units=ARMY)], "pairings": 30, "checkpoint": tmp_path / "kept"}
    found = fracas.points(**asked, seed=1)
    fitted, checked = ({lineup for pairing in part for lineup in pairing} for part in (fought[:30], fought[30:]))
    assert checked and not fitted & checked
    assert fracas.points(**asked) == found and len(fought) == 40


def test_one_name_is_one_price_unless_it_means_two_things(force):
    north = force(
        "north", units={"scout": {"might": 3}, "guard": {"might": 5, "weapons": {"gun": 1}}}, costs={"guard": 7}
    )
    south = force(
        "south", units={"scout": {"might": 3}, "guard": {"might": 9, "weapons": {"gun": 4}}}, costs={"gun": 2}
    )
    costs = {price.name: price.cost for price in fracas.points([north, south], pairings=30, seed=1).prices}
    assert costs == {
        "scout": None,
        "north-guard": 7,
        "south-guard": None,
        "north-guard.gun": None,
        "south-guard.gun": 2,
    }


@pytest.mark.parametrize("ruleset", PIECES)
def test_every_game_has_matchups_and_forces_to_price(force, ruleset):
    table, *pieces = PIECES[ruleset]
    files = [
        force(name, ruleset, **{table: {name: piece}}) for name, piece in zip(("weak", "strong"), pieces, strict=True)
    ]
    assert not any(result.error for result in fracas.matchups(files, trials=2, seed=1).results.values())
    arena, forces = pricing.muster(files, None, None)
    armoury, random = pricing.Armoury(list(forces.values())), pricing.Random(1)
    draws = ({name: armoury.file_of(armoury.draw(random)) for name in ("a.json", "b.json")} for _ in range(4))
    errors = [arena.fight(*drawn, pricing.Method(1, trials=1), 1, drawn).error for drawn in draws]
    # A stack that has been drawn without its gun cannot fight.
    assert None in errors and all("MF-11" in error for error in errors if error)


def test_bad_forces_and_costs_are_refused(cli, force, teams, tmp_path):
    (scenario := tmp_path / "scenario.toml").write_text('ruleset = "tug"')
    army = force("army", units=ARMY)
    for arguments, message in [
        (["matchups"], "force files"),
        (["matchups", teams[0]], "two force files"),
        (["matchups", teams[0], teams[0]], "named twice"),
        (["matchups", teams[0], scenario], "is not a force"),
        (["matchups", teams[0], force("ships", "expanse", ships={"a": {"size": "small"}})], "is for expanse"),
        (["matchups", teams[0], force("typo", units={"a": {"mihgt": 1}})], "typo.toml"),
        (["points", teams[0]], "these forces have 1"),
        (["points", army, "--cost", "lanse=3"], 'did you mean "lance"'),
        (["points", force("priced", units=ARMY, costs={"ogre": "dear"})], "should be a number"),
        (["points", army, "--pairings", 30, "--trials", 1, "--set", "stalls=true"], "prices have no scale"),
    ]:
        status, _, err = cli(*arguments)
        assert status == 2
        assert message in err

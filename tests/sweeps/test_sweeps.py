import csv
import io
import json
from xml.etree import ElementTree

import numpy as np
import pytest

import fracas
from fracas.files import digests
from fracas.sweeps import checkpoint, survey
from fracas.sweeps.axes import parse_axis

RAID = "raid-over-ceres"
NEVER = fracas.Estimate(0, 0, 0, True)
HARDNESS = "stacks.boat.cards.hull.rad_hard"
# The hull is lost if 1d8 plus the rammer's mass of 2 exceeds its hardness.
RAM = {
    "ruleset": "medium-frontier",
    "phasing": "red",
    "stacks": {
        "ram": {"owner": "red", "fuel": 2, "cards": {"prow": {"mass": 1, "rad_hard": 30}}},
        "boat": {"owner": "green", "cards": {"hull": {"rad_hard": 4}}},
    },
    "combats": {"chase": {"scripted": True, "ram": {"ram": "boat"}}},
}


def values_of(sweep, measure):
    return [point.estimates[measure].value for point in sweep.points]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("a=1..3", [1, 2, 3]),
        ("a=-0.1..0.2:0.1", [-0.1, 0, 0.1, 0.2]),
        ("a=close, long", ["close", "long"]),
        ("a=true,false", [True, False]),
        ("a=1/3,2", ["1/3", 2]),
        ("a=[1,2],[3,4]", [[1, 2], [3, 4]]),
    ],
)
def test_values_are_ranges_or_lists(text, values):
    assert parse_axis(text) == ("a", values)


def test_a_sweep_gives_chances_and_means_at_every_point():
    sweep = fracas.sweep(RAM, {HARDNESS: range(2, 6)}, ["winner=red", "cards_lost.green", "cards.hull.alive"])
    assert (
        values_of(sweep, "winner=red")
        == values_of(sweep, "cards_lost.green")
        == pytest.approx([1, 7 / 8, 6 / 8, 5 / 8])
    )
    assert values_of(sweep, "cards.hull.alive") == pytest.approx([0, 1 / 8, 2 / 8, 3 / 8])


def test_an_illegal_point_is_marked_and_stops_nothing(cli):
    out = cli(
        "sweep", RAID, "--vary", "stacks.B.fuel=0,2.5", "--vary", "options.pool_fuel_hits=false,true", "--format", "csv"
    ).out
    rows = list(csv.DictReader(io.StringIO(out)))
    assert ["MF-22" in row["error"] for row in rows] == [True, True, False, False]
    assert float(rows[2]["winner=orange"]) == pytest.approx(15 / 128)


def test_variants_are_compared_on_the_same_luck():
    sweep = fracas.sweep(RAM, {HARDNESS: [5, 5, 6], "title": ["a", "b"]}, ["winner=red"], trials=300)
    chances = values_of(sweep, "winner=red")
    assert len(set(chances[:4])) == 1
    assert chances[4] < chances[0]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--vary", "stacks.B.fule=1..3"], 'did you mean "fuel"'),
        (["--vary", "stacks.BB.fuel=1..3"], 'did you mean "B"'),
        (["--vary", "solar=1..2", "--fact", "winer=white"], 'did you mean "winner"'),
        (["--vary", "solar=1..2", "--fact", "winner"], "winner=orange"),
        (["--vary", "solar=1..10000000000"], "10,000,000,000 points"),
        (["--vary", "solar=1..1000", "--vary", "site.size=1..1000"], "1,000,000 points"),
        (["--vary", "solar=3..1"], "upwards"),
        (["--vary", "solar=1..2", "--chart", "x.pdf"], ".svg"),
        (["--solve"], "one --vary"),
        ([], "what to vary"),
    ],
)
def test_a_bad_sweep_is_refused(cli, arguments, message):
    status, _, err = cli("sweep", RAID, *arguments)
    assert status == 2
    assert message in err


def test_solving_finds_the_even_value_without_trying_them_all():
    solved = fracas.solve(RAM, HARDNESS, range(500), "winner=red")
    assert solved.even.values == {HARDNESS: 6}
    assert len(solved.points) < 30
    assert fracas.solve(RAM, HARDNESS, range(4), "winner=red").even is None


def test_by_default_even_means_that_both_sides_win_as_often():
    # Against a hull of hardness 6, the prow (4 + 1d8 against it) is lost as often as the hull when its own is 8.
    duel = fracas.load(RAM, set={HARDNESS: 6, "stacks.boat.cards.hull.mass": 4})
    assert fracas.solve(duel, "stacks.ram.cards.prow.rad_hard", range(1, 30)).even.values == {
        "stacks.ram.cards.prow.rad_hard": 8
    }


def test_sensitivity_ranks_what_moves_a_fact():
    base, *changes = fracas.sensitivity(RAM, "winner=red").points
    shifts = {str(point.values): point.estimates["winner=red"].value - 6 / 8 for point in changes}
    assert base.values == {}
    assert shifts[str({HARDNESS: 5})] == pytest.approx(-1 / 8)
    assert shifts[str({"options.pool_fuel_hits": True})] == pytest.approx(0)
    assert list(map(abs, shifts.values())) == pytest.approx(sorted(map(abs, shifts.values()), reverse=True))


def tried(scenario, path, fact):
    """The values that sensitivity gives one path, with what came of each."""
    points = fracas.sensitivity(scenario, fact).points
    return {point.values[path]: point.estimates[fact].value for point in points if path in point.values}


def test_sensitivity_tries_a_default_as_if_it_were_written():
    duel = {
        "ruleset": "degree-skirmish",
        "rounds": 1,
        "initiative": ["ann", "bug"],
        "units": {
            "ann": {"side": "a", "location": 1, "attack": 3, "orders": {"each": ["attack bug", "attack bug"]}},
            "bug": {"side": "b", "location": 1, "awareness": "revealed", "orders": {"each": []}},
        },
    }
    points = fracas.sensitivity(duel, "winner=a").points
    found = {change: point.estimates["winner=a"].value for point in points for change in point.values.items()}
    for path, value in ("units.bug.hp", 2), ("units.bug.hp", 4):
        assert found[path, value] == pytest.approx(fracas.odds(fracas.load(duel, set={path: value})).p("winner", "a"))
    # One more kind of AP must not take away the two that a unit has by default.
    assert found["units.ann.aps.recon", 1] == pytest.approx(points[0].estimates["winner=a"].value)


@pytest.mark.parametrize(
    ("example", "path"),
    [("taking-a-prize", "ships.dray.engineering"), ("rifle-shot", "weapons.rifle.ap_cost"), (RAID, "site.liftoff")],
)
def test_sensitivity_tries_what_follows_from_another_field(example, path, monkeypatch):
    monkeypatch.setattr(survey, "_point", lambda job, jobs, values: fracas.Point(values, {"winner=none": NEVER}))
    assert len(tried(example, path, "winner=none")) == 2


def test_with_no_fact_a_sweep_shows_what_changes():
    shot = fracas.sweep("rifle-shot", {"attack.distance": np.array([4, 14, 40])})
    near, far, illegal = shot.points
    assert near.estimates["units.vega.hits"].value > far.estimates["units.vega.hits"].value
    assert illegal.error and "winner" not in shot.report() and json.dumps(shot.to_dict())
    assert fracas.sweep(RAM, {HARDNESS: [3, 4]}).measures == ("winner=red", "winner=green")
    assert fracas.sensitivity("rifle-shot").measures == ("units.vega.hits",)
    assert fracas.solve("rifle-shot", "attack.distance", [4, 14]).even is None


def test_a_word_that_changes_is_shown_by_the_chance_of_each_value():
    checks = fracas.sweep("nerve-test", {"morale.fallen": [0, 3]})
    words = [name for name in checks.measures if ".morale=" in name]
    assert [sum(point.estimates[name].value for name in words) for point in checks.points] == pytest.approx([1, 1])


@pytest.mark.parametrize("side", ["=Red=", "a<b", "'Red'", "x!=y"])
def test_a_side_may_have_signs_in_its_name(side):
    units = {"x": {"side": side, "fp": 9}, "y": {"side": "b", "fp": 9}}
    fight = {"ruleset": "fan-council", "order": "battle", "attacker": side, "defender": "b", "units": units}
    odds = fracas.odds(fight, ["winner", f"sides.{side}.fp"], trials=40, seed=1)
    swept = fracas.sweep(fight, {"exchanges": [1]}, trials=40, seed=1).points[0].estimates
    assert swept[f"winner={side}"] == odds.estimate(f"winner={side}")
    assert swept[f"winner={side}"].value == odds.p("winner", side) > 0
    assert odds.estimate(f"sides.{side}.fp>=0").value == pytest.approx(1)


def test_a_checkpoint_does_not_outlive_a_change_of_rules(tmp_path, monkeypatch):
    (rules := tmp_path / "rules").mkdir()
    (rules / "ramming.py").write_text("DIE = 8")
    monkeypatch.setattr(digests, "files", lambda package: rules)
    monkeypatch.setattr(checkpoint, "source_digest", digests.source_digest.__wrapped__)
    fracas.sweep(RAM, {HARDNESS: [3]}, checkpoint=tmp_path / "kept")
    fracas.sweep(RAM, {HARDNESS: [3]}, checkpoint=tmp_path / "kept")
    (rules / "ramming.py").write_text("DIE = 6")
    with pytest.raises(fracas.BadInput, match="before the rules"):
        fracas.sweep(RAM, {HARDNESS: [3]}, checkpoint=tmp_path / "kept")


def test_an_interrupted_sweep_resumes_where_it_stopped(cli, monkeypatch):
    command = "sweep", RAID, "--vary", "stacks.B.fuel=1..5", "--fact", "winner=orange", "--trials", 50, "--json"
    command += "--jobs", 1
    real, worked = survey._point, []

    def work_until_the_third(job, jobs, values):
        worked.append((values["stacks.B.fuel"], job.method.seed))
        if len(worked) == 3:
            raise KeyboardInterrupt
        return real(job, jobs, values)

    monkeypatch.setattr(survey, "_point", work_until_the_third)
    assert cli(*command).status == 130
    resumed = cli(*command).json()
    assert worked == [(fuel, resumed["seed"]) for fuel in (1, 2, 3, 3, 4, 5)]
    assert cli(*command, "--seed", resumed["seed"]).json() == resumed


def test_a_checkpoint_survives_a_torn_line_and_serves_no_other_sweep(tmp_path):
    file = tmp_path / "kept"
    whole = fracas.sweep(RAM, {HARDNESS: [3, 4]}, trials=50, checkpoint=file)
    file.write_bytes(file.read_bytes()[:-20])
    assert fracas.sweep(RAM, {HARDNESS: [3, 4]}, trials=50, checkpoint=file) == whole
    before = file.read_bytes()
    with pytest.raises(fracas.BadInput, match="not a checkpoint of this work"):
        fracas.sweep(RAM, {HARDNESS: [3, 4]}, trials=60, checkpoint=file)
    assert file.read_bytes() == before


def test_charts_need_no_network(tmp_path):
    line = fracas.sweep(RAM, {HARDNESS: range(3, 7)}, ["winner=red"], trials=50)
    heat = fracas.sweep(RAM, {HARDNESS: range(3, 7), "stacks.ram.fuel": [0, 2, 3]}, ["winner=red"])
    for sweep, name in (line, "line.svg"), (heat, "heat.svg"), (line, "line.html"), (heat, "heat.png"):
        sweep.save_chart(tmp_path / name)
    assert len(ElementTree.parse(tmp_path / "line.svg").find(".//{*}polyline").get("points").split()) == 4
    assert len(ElementTree.parse(tmp_path / "heat.svg").findall("{*}g/{*}rect")) == 8
    assert "<script" not in (page := (tmp_path / "line.html").read_text("utf-8")) and "<polyline" in page
    assert (tmp_path / "heat.png").read_bytes().startswith(b"\x89PNG")

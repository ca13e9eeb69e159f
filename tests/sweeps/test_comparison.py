import json
from math import comb

import pytest

import fracas
from fracas.sweeps import comparison
from fracas.sweeps.comparison import paired_chances
from tests.sweeps.tug import tug

# Red wins 50 times in 100, and then 54.
BEFORE, AFTER = tug(20, a=20), tug(20, a=21)


def test_it_is_exact_where_both_are():
    found = fracas.compare(BEFORE, AFTER, ["winner", "prize"])
    gaps = {name: change.difference for name, change in found.changes.items()}
    assert {name: gap.value for name, gap in gaps.items()} == pytest.approx(
        {"winner=red": 0.04, "winner=blue": -0.04, "prize": 0.2}
    )
    assert found.trials is None and all(gap.low == gap.high for gap in gaps.values())
    assert all(change.is_real for change in found.changes.values())


def test_paired_battles_show_a_change_that_separate_ones_cannot():
    change = fracas.compare(BEFORE, AFTER, "winner=red", trials=600, seed=1).changes["winner=red"]
    assert change.is_real and change.difference.low < 0.04 < change.difference.high
    assert not (change.b - change.a).is_clear()


@pytest.mark.parametrize("trials", [None, 100])
def test_it_says_when_there_is_no_difference(trials):
    found = fracas.compare(BEFORE, tug(20, a=10, b=10), ["winner", "prize"], trials=trials)
    assert not any(change.is_real for change in found.changes.values())
    assert "no difference" in found.report("html")
    assert all((change.difference.low < 0) == bool(trials) for change in found.changes.values())


@pytest.mark.parametrize("trials", [20, 100])
@pytest.mark.parametrize(("gain", "loss"), [(0.001, 0), (0.04, 0), (0.02, 0.02), (0.2, 0.1), (0.45, 0.45), (0.9, 0)])
def test_the_interval_of_a_chance_covers_the_truth(trials, gain, loss):
    covered = 0
    for gained in range(trials + 1):
        for lost in range(trials + 1 - gained):
            ways = comb(trials, gained) * comb(trials - gained, lost)
            found = paired_chances({1: gained, -1: lost}, trials)
            if found.low <= gain - loss <= found.high:
                covered += ways * gain**gained * loss**lost * (1 - gain - loss) ** (trials - gained - lost)
    assert covered > 0.93


def test_intervals_from_real_battles_cover_the_truth():
    before, after, truth = fracas.load(BEFORE), fracas.load(tug(20, a=24)), {"winner=red": 0.13, "prize": 0.65}
    samples = [fracas.compare(before, after, list(truth), trials=50, seed=seed).changes for seed in range(100)]
    for name, gap in truth.items():
        assert sum(each[name].difference.low <= gap <= each[name].difference.high for each in samples) >= 92


def test_a_precision_is_that_of_the_difference(monkeypatch):
    monkeypatch.setattr(comparison, "exact_odds", lambda inquiry, method: None)
    found = fracas.compare(BEFORE, AFTER, "winner=red", precision=0.01, seed=2)
    gap = found.changes["winner=red"].difference
    assert gap.high - gap.low <= 0.02 and found.trials < 3000


def test_a_comparison_resumes(tmp_path, monkeypatch):
    whole = fracas.compare(BEFORE, AFTER, ["winner", "prize"], trials=200, checkpoint=(file := tmp_path / "kept"))
    file.write_bytes(file.read_bytes()[:-20])
    real, batches = comparison._fight_pairs, []
    monkeypatch.setattr(comparison, "_fight_pairs", lambda *task: batches.append(task[-1]) or real(*task))
    assert fracas.compare(BEFORE, AFTER, ["winner", "prize"], trials=200, checkpoint=file) == whole
    assert batches == [(150, 200)]


def test_set_makes_the_second_scenario_or_else_changes_both(cli, tmp_path):
    (file := tmp_path / "tug.json").write_text(json.dumps(BEFORE))
    for scenarios, gap in ([file], 0.04), ([file, file], 0):
        change = cli("compare", *scenarios, "--set", "units.a.might+=1", "--json").json()["changes"]["winner=red"]
        assert (change["b"]["value"], change["difference"]["value"]) == pytest.approx((0.54, gap))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "second scenario"),
        (["rifle-shot"], "one game"),
        (["trouble-at-vesta", "--fact", "cards.drill.alive"], "in B"),
    ],
)
def test_a_bad_comparison_is_refused(cli, arguments, message):
    status, _, err = cli("compare", "raid-over-ceres", *arguments)
    assert status == 2
    assert message in err

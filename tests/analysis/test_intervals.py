"""Every kind of 95% interval holds the truth about 19 times in 20, or more often."""

import math
from random import Random

import numpy as np
import pytest

import fracas
from fracas.analysis.intervals import sampled_chance, sampled_mean
from tests.sweeps.test_sweeps import HARDNESS, RAM

RAID = "raid-over-ceres"


def binomial(trials, p):
    return [math.comb(trials, hits) * p**hits * (1 - p) ** (trials - hits) for hits in range(trials + 1)]


def chances(trials):
    return [sampled_chance(hits / trials, trials) for hits in range(trials + 1)]


def holds(found, truth):
    return found.low - 1e-12 <= truth <= found.high + 1e-12


def test_a_chance_has_wilsons_interval():
    assert (sampled_chance(0, 10).low, sampled_chance(0, 10).high) == pytest.approx((0, 0.2775), abs=1e-4)
    assert (sampled_chance(0.5, 100).low, sampled_chance(0.5, 100).high) == pytest.approx((0.4038, 0.5962), abs=1e-4)


@pytest.mark.parametrize("trials", [1, 3, 15, 100])
def test_chances_however_rare(trials):
    found = chances(trials)
    truths = [*np.linspace(0.01, 0.99, 99), *np.linspace(0.02, 0.9, 45) / trials]
    coverage = [sum(w for w, f in zip(binomial(trials, p), found, strict=True) if holds(f, p)) for p in truths]
    assert min(coverage) > 0.91
    assert np.mean(coverage) > 0.948


@pytest.mark.parametrize(("one", "other"), [(0.5, 0.5), (0.02, 0.01), (0.9, 0.3), (0.01, 0.99)])
def test_differences(one, other):
    ours, theirs = (list(zip(binomial(n, p), chances(n), strict=True)) for n, p in ((30, one), (60, other)))
    assert sum(v * w for v, a in ours for w, b in theirs if holds(a - b, one - other)) > 0.93


@pytest.mark.parametrize("trials", [3, 20, 400])
@pytest.mark.parametrize(
    "truth",
    [{0: 0.993, 1: 0.007}, {0: 0.9, 1: 0.08, 6: 0.02}, {10: 0.97, 9: 0.03}, {-2: 0.5, 3: 0.5}],
    ids=["rare", "skewed", "nearly full", "signed"],
)
def test_means(truth, trials):
    mean = sum(value * p for value, p in truth.items())
    samples = np.random.default_rng(1).multinomial(trials, list(truth.values()), 300).tolist()
    found = [
        sampled_mean([(v, n / trials) for v, n in zip(truth, s, strict=True) if n], trials, truth) for s in samples
    ]
    assert sum(holds(each, mean) for each in found) >= 279
    assert all(each.low < each.high for each in found)


def test_the_mean_of_a_large_sample_is_no_vaguer_than_it_need_be():
    found = sampled_mean([(face, 1 / 6) for face in range(1, 7)], 10_000)
    assert found.high - found.low == pytest.approx(2 * 1.96 * math.sqrt(35 / 12 / 10_000), rel=0.03)


def test_a_rare_large_blow_that_the_sample_never_met():
    shot = fracas.load("rifle-shot", set={"weapons.rifle.damage": 40, "environment": 4})
    fact = "units.vega.damage_dealt"
    truth = fracas.odds(shot, fact).mean(fact)
    found = [fracas.odds(shot, fact, trials=30, seed=seed).estimate(fact) for seed in range(40)]
    assert truth > 0.15 and sum(each.value == 0 for each in found) > 5
    assert sum(holds(each, truth) for each in found) >= 37


@pytest.mark.parametrize("trials", [100, 2_000], ids=["battle by battle", "as a crowd"])
def test_conditional_chances(trials):
    asked = {"facts": "winner", "given": "cards_lost.orange>=1"}
    truth = fracas.odds(RAID, **asked).p("winner", "orange")
    found = [fracas.odds(RAID, **asked, trials=trials, seed=seed).estimate("winner=orange") for seed in range(40)]
    assert 0 < truth < 1 and sum(holds(each, truth) for each in found) >= 35


def test_where_a_sampled_balance_tips():
    # Red wins 4 times in 8 at a hardness of 6, and 3 times in 8 at 7.
    seeds = Random(1).sample(range(1000), 30)
    found = [fracas.solve(RAM, HARDNESS, range(2, 11), "winner=red", target=0.49, trials=20, seed=s) for s in seeds]
    assert sum((each.between[0] or 0) <= 6 and (each.between[1] or 99) >= 7 for each in found) >= 28
    assert fracas.solve(RAM, HARDNESS, range(2, 11), "winner=red", target=0.49).between == (6, 7)


def test_the_shifts_of_a_sampled_sensitivity():
    def shifts(**method):
        points = fracas.sensitivity(RAM, "winner=red", **method).to_dict()["points"][1:]
        return {str(point["values"]): fracas.Difference(**point["shift"]) for point in points}

    truth = shifts()
    held = [holds(found, truth[change].value) for s in (1, 2, 3) for change, found in shifts(trials=40, seed=s).items()]
    assert np.mean(held) >= 0.95


def test_a_sampled_figure_never_reads_as_exact():
    assert str(sampled_mean([(0, 1.0)], 10_000)) == "0.0000 (0.0000 to 0.0004)"
    gap = sampled_chance(0.503, 1_000) - sampled_chance(0.5, 1_000)
    assert (str(gap), gap.is_clear()) == ("+0.3 points (-4.1 to +4.7)", False)

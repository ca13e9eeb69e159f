from collections import Counter
from itertools import product
from random import Random
from statistics import fmean, pvariance, stdev
from types import SimpleNamespace

import pytest

import fracas
from fracas import engine as e
from fracas.analysis.luck import LuckSampler, Trial, levelled
from fracas.analysis.results import _outcomes

ROLLS = [("red", e.Total(e.Dice(1)))] * 2 + [("blue", e.Total(e.Dice(1))), ("blue", e.Check(e.Dice(1), needs=3))]


class Empty:
    state = e.State()


def winner_of(first, second, reply, is_charged):
    lead = max(first, second) + first // 3 - reply - 2 * is_charged
    return "red" if lead > 0 else "blue" if lead < 0 else "none"


def fought(random, judge=winner_of):
    table = LuckSampler(Empty, random, None)
    winner = judge(*(table.roll(roll, "T-1", seat, type(roll).__name__) for seat, roll in ROLLS))
    return Trial(table.luck, winner, (winner, True))


def test_estimates_are_unbiased_and_closer_and_their_intervals_cover_the_truth():
    ways = Counter(winner_of(*faces[:3], faces[3] >= 3) for faces in product(range(1, 7), repeat=4))
    random, battles, found = Random(1), 200, []
    for _ in range(250):
        weights, explained = levelled(["winner", "fought"], [fought(random) for _ in range(battles)])
        whole = sum(weights["winner"].values())
        assert weights["fought"] == {(bool, True): whole}
        assert whole == pytest.approx(battles)
        found += _outcomes(weights["winner"], whole, battles, explained.get("winner", {}))
    assert all(0 <= each.low < each.p < each.high <= 1 for each in found)
    assert 0.93 < fmean(each.low <= ways[each.value] / 6**4 <= each.high for each in found) < 0.97
    reds, truth = [each.p for each in found if each.value == "red"], ways["red"] / 6**4
    assert abs(fmean(reds) - truth) < 3 * stdev(reds) / len(reds) ** 0.5
    assert pvariance(reds) < 0.6 * truth * (1 - truth) / battles


def test_luck_that_says_nothing_of_the_winner_is_left_in():
    random = Random(1)
    battles = [fought(random, lambda *readings: random.choice("ab")) for _ in range(500)]
    weights, explained = levelled(["winner", "fought"], battles)
    assert not explained
    assert weights["winner"] == Counter((str, battle.winner) for battle in battles)


def test_a_precision_stops_once_it_is_reached_with_any_number_of_jobs(monkeypatch):
    monkeypatch.setattr("fracas.analysis.chances.QUICK_BUDGET", (1, 1))
    facts = ["winner", "winner=crew"]
    odds = fracas.odds("airlock-duel", facts, precision=0.045, seed=1)
    assert odds.trials < 0.9 * (1.96 / 2 / 0.045) ** 2
    assert all(max(each.high - each.p, each.p - each.low) <= 0.045 for each in odds.facts["winner"])
    assert odds.estimate("winner=crew").value == odds.p("winner", "crew")
    assert "corrected for the luck" in odds.report()
    assert fracas.odds("airlock-duel", facts, trials=odds.trials, seed=1, jobs=2).facts == odds.facts


def test_the_luck_of_a_piece_that_matters_is_told_from_that_of_one_that_does_not():
    def trial(random):
        table = LuckSampler(Empty, random, None)
        hero, *_ = [
            table.roll(e.Total(e.Dice(1)), "T-1", "red", "{who} shoots", who=SimpleNamespace(name=name))
            for name in "abcdef"
        ]
        return Trial(table.luck, hero > 3, (hero > 3,))

    random = Random(1)
    explained = levelled(["won"], [trial(random) for _ in range(400)]).explained
    assert explained["won"][bool, True] > 0.7 * 400 * 0.25

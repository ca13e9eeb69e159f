"""The exact and sampling tables against a calculation that shares nothing with them."""

import math
from collections import Counter
from fractions import Fraction
from functools import cache

import numpy as np
import pytest

from fracas.analysis import sampling
from fracas.analysis.budget import Budget, OverBudget
from fracas.analysis.exact import exact_weights
from fracas.analysis.luck import levelled
from fracas.analysis.sampling import BatchSampler
from fracas.engine import Check, Dice, Total, rule, step
from tests.engine.sparring import Sparring

HITS = Fraction(3, 6), Fraction(2, 6)


def flurry(healths, puncher):
    points, dazed = healths[puncher]
    victims = Counter({healths[1 - puncher]: Fraction(1)})
    for _ in range(0 if not points else 1 if dazed else 2):
        before, victims = victims, Counter()
        for (left, was_dazed), p in before.items():
            victims[left, was_dazed] += p * (1 - HITS[puncher])
            victims[max(0, left - 1 - was_dazed), True] += p * HITS[puncher]
    return [((healths[0], victim) if puncher == 0 else (victim, healths[1]), p) for victim, p in victims.items()]


@cache
def blue_points(healths, rounds):
    if not rounds or not all(points for points, _ in healths):
        return {healths[1][0]: Fraction(1)}
    endings = Counter()
    for first in 0, 1:
        for middle, p in flurry(healths, first):
            for end, q in flurry(middle, 1 - first):
                for points, r in blue_points(end, rounds - 1).items():
                    endings[points] += p * q * r / 2
    return endings


TRUTH = {points: float(p) for points, p in blue_points(((5, False), (5, False)), 4).items()}


def plain(weights):
    return {value: weight for (_, value), weight in weights.items()}


def exactly(battle, *names):
    weights, unresolved = exact_weights(battle, {name: battle.facts()[name] for name in names}, Budget(1e6))
    return {name: plain(values) for name, values in weights.items()}, unresolved


def test_exact_odds_match_the_sums_and_admit_what_an_endless_toss_leaves_out():
    found, unresolved = exactly(Sparring(5, 4), "blue.points")
    assert found["blue.points"] == pytest.approx(TRUTH, abs=1e-11)
    assert 0 < unresolved < 1e-11


def test_a_tally_is_kept_when_a_fact_asks_for_it():
    found, _ = exactly(Sparring(5, 4), "red.landed")
    assert found["red.landed"] == pytest.approx({5 - points: p for points, p in TRUTH.items()}, abs=1e-11)


def test_a_large_crowd_gives_the_same_odds_in_shifts(monkeypatch):
    monkeypatch.setattr("fracas.analysis.exact._SHIFT", 3)
    assert exactly(Sparring(5, 4), "blue.points")[0]["blue.points"] == pytest.approx(TRUTH, abs=1e-11)


def test_exact_odds_stop_at_their_budget():
    battle = Sparring(50, 50)
    with pytest.raises(OverBudget):
        exact_weights(battle, battle.facts(), Budget(500))


@pytest.mark.parametrize(
    ("method", "trials", "most_paths"), [("as_crowd", 200_000, 400), ("as_crowd", 5000, 1), ("one_by_one", 4000, 400)]
)
def test_samples_agree_with_the_sums(method, trials, most_paths, monkeypatch):
    monkeypatch.setattr(sampling, "_MOST_PATHS", most_paths)
    battle = Sparring(5, 4)
    found = getattr(BatchSampler(battle, battle.facts()), method)(1, 0, trials)
    counts = plain((found if method == "as_crowd" else levelled(list(battle.facts()), found).weights)["blue.points"])
    assert sum(counts.values()) == pytest.approx(trials)
    for points, p in TRUTH.items():
        assert counts[points] / trials == pytest.approx(p, abs=5 * math.sqrt(p * (1 - p) / trials))


def test_a_batch_does_not_depend_on_what_was_sampled_before_it():
    battle = Sparring(9, 9)
    used = BatchSampler(battle, battle.facts())
    used.as_crowd(7, 0, 300)
    assert used.as_crowd(7, 1, 3000) == BatchSampler(battle, battle.facts()).as_crowd(7, 1, 3000)


def test_a_step_may_loop_for_as_long_as_luck_lasts():
    class UntilSix(Sparring):
        def fight(self, t):
            while not self.throw(t):
                pass

        def throw(self, t):
            return count_a_throw(t, self.fighters[0].landed)

    @step()
    def count_a_throw(t, tally):
        t.add(tally)
        return t.roll(Check(Dice(1), needs=6), "SP-1", None, "throw")

    found, unresolved = exactly(UntilSix(), "red.landed")
    assert found["red.landed"][3] == pytest.approx(25 / 216)
    assert 0 < unresolved < 1e-11


def test_true_and_one_are_different_arguments():
    @rule()
    def sides_for(t, flag):
        return t.roll(Total(Dice(1, 2 if flag is True else 4)), "SP-1", None, "throw")

    class Both(Sparring):
        def fight(self, t):
            t[self.fighters[0].landed] = sides_for(t, True) + sides_for(t, 1)

    assert max(exactly(Both(), "red.landed")[0]["red.landed"]) == 6


def test_a_closing_step_gives_the_same_odds_put_off_as_in_its_place():
    @step()
    def score(t, winner, loser):
        points = t[loser.health].points
        t[winner.landed] = t.roll(Total(Dice(points)), "SP-1", None, "score") if t[winner.health].dazed else -1

    class Scored(Sparring):
        put_off = True

        def fight(self, t):
            super().fight(t)
            tally = self.fighters[0].landed
            t.lastly([tally], score, *self.fighters) if self.put_off else score(t, *self.fighters)

    in_place = Scored()
    in_place.put_off = False
    expected, found = (exactly(battle, "red.landed", "winner")[0] for battle in (in_place, Scored()))
    assert len(expected["red.landed"]) > 10
    assert found == {name: pytest.approx(chances) for name, chances in expected.items()}


def test_a_part_may_take_more_values_than_a_small_cell_holds():
    class Lottery(Sparring):
        def fight(self, t):
            t[self.fighters[0].landed] = t.roll(Total(Dice(1, 70_000)), "SP-1", None, "draw")

    assert len(exactly(Lottery(), "red.landed")[0]["red.landed"]) == 70_000


def test_rows_merge_correctly_even_when_their_hashes_collide(monkeypatch):
    monkeypatch.setattr("fracas.analysis.cells._odd_numbers", lambda count: np.zeros(count, np.int64))
    assert exactly(Sparring(5, 4), "blue.points")[0]["blue.points"] == pytest.approx(TRUTH, abs=1e-11)

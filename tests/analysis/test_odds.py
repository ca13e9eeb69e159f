import json
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import fracas
from fracas.analysis import chances, sampling, workers

RAID = "raid-over-ceres"


def test_small_battles_are_exact_without_being_asked():
    odds = fracas.odds(RAID, "factory.state")
    assert (odds.method, odds.unresolved) == ("exact", 0)
    assert odds.p("factory.state", "destroyed") == pytest.approx(15 / 128)


def test_past_the_quick_budget_odds_are_sampled_and_say_so(monkeypatch):
    monkeypatch.setattr(chances, "QUICK_BUDGET", (10, 1))
    odds = fracas.odds(RAID, "winner", precision=0.02, seed=1)
    assert (odds.method, odds.trials) == ("simulated", 2401)
    assert all(o.low <= o.p <= o.high and o.high - o.low <= 0.04 for o in odds.facts["winner"])
    assert "too large for quick exact odds" in odds.report()


def test_insisting_on_exact_odds_past_their_budget_says_what_to_do(monkeypatch):
    monkeypatch.setattr(chances, "FULL_BUDGET", (10, 1))
    with pytest.raises(fracas.TooLarge, match="--trials"):
        fracas.odds(RAID, exact=True)


def test_a_condition_reweighs_the_other_facts():
    odds = fracas.odds(RAID, ["winner", "cards.reactor.alive"], given="factory.state=destroyed")
    assert odds.p("winner", "orange") == pytest.approx(1)
    assert "11.7% of battles" in odds.report()
    sampled = fracas.odds(
        RAID, "winner", given=["factory.state!=intact", "cards_lost.orange>=2"], trials=20_000, seed=1
    )
    assert sampled.trials == pytest.approx(20_000 * 15 / 128, rel=0.1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"facts": ["factory.stat"]}, 'did you mean "factory.state"'),
        ({"given": ["winner=ornge"]}, 'did you mean "orange"'),
        ({"given": ["cards_lost.white>9"]}, "no possible battle"),
        ({"given": ["cards_lost.white>many"]}, 'character 18: unknown name "many"'),
        ({"exact": True, "trials": 5}, "only one"),
        ({"trials": 10**10}, "from 1 to"),
        ({"precision": 2}, "give 0.01"),
        ({"seed": -1}, "seed"),
        ({"seed": 1.5}, "whole number"),
        ({"trials": float("nan")}, "whole number"),
        ({"trials": 5, "jobs": 0}, "jobs"),
    ],
)
def test_a_bad_request_is_refused(arguments, message):
    with pytest.raises(fracas.BadInput, match=message):
        fracas.odds(RAID, **arguments)


def test_a_precision_holds_among_the_battles_that_a_condition_keeps(monkeypatch):
    monkeypatch.setattr(chances, "QUICK_BUDGET", (10, 1))
    odds = fracas.odds(RAID, "cards_lost.orange", given="winner=orange", precision=0.04, seed=1)
    assert 601 <= odds.trials < 1_000
    with pytest.raises(fracas.BadInput, match="coarser --precision"):
        fracas.odds(RAID, "winner", given="cards_lost.white>9", precision=0.04, seed=1)


def test_numbers_may_come_from_numpy():
    sampled = fracas.odds(RAID, np.array(["action.done"]), trials=np.int32(50), seed=np.float64(5), jobs=np.int64(1))
    assert json.dumps(sampled.to_dict()) == json.dumps(fracas.odds(RAID, "action.done", trials=50, seed=5).to_dict())
    assert sampled.p("action.done", np.False_) == sampled.p("action.done", False) > 0
    story = fracas.run(RAID, seed=np.int64(5))
    assert json.dumps(story.to_dict()) == json.dumps(fracas.run(RAID, seed=5).to_dict())
    faces = np.array([face for event in story.events for face in event.dice])
    assert json.loads(json.dumps(fracas.run(RAID, dice=faces).to_dict()))["facts"] == story.facts


def test_a_star_matches_many_facts():
    assert list(fracas.odds(RAID, "infamy.*").facts) == ["infamy.orange", "infamy.white"]


def test_means_and_records():
    odds = fracas.odds(RAID, ["infamy.orange", "winner", "action.done"])
    assert [odds.mean(name) for name in odds.facts] == [pytest.approx(1), None, None]
    assert odds.p("infamy.orange", True) == 0
    assert odds.to_records()[0] == {
        "fact": "infamy.orange",
        "value": 1,
        "p": pytest.approx(1),
        "low": None,
        "high": None,
    }
    assert "<article" in odds._repr_html_()


@pytest.mark.parametrize("trials", [200, 9000], ids=["battle by battle", "as a crowd"])
def test_a_seed_gives_the_same_answer_on_any_workers(trials, monkeypatch):
    monkeypatch.setattr(workers, "_WORTH_A_POOL_SECONDS", 0)
    monkeypatch.setattr(sampling, "_MOST_CELLS", 80_000)
    alone = fracas.odds(RAID, trials=trials, seed=5)
    assert fracas.odds(RAID, trials=trials, seed=5, jobs=3) == alone
    with ThreadPoolExecutor(2) as threads:
        assert fracas.odds(RAID, trials=trials, seed=5, jobs=threads) == alone
    assert fracas.odds(RAID, trials=trials, seed=6).facts != alone.facts

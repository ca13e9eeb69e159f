"""Results that were computed apart from Fracas."""

import json
import math

import pytest

import fracas
from tests.conformance.specimens import case_files, case_id

TRIALS = 3000


def expected_facts(case):
    return json.loads(case.with_suffix(".expected.json").read_text())["facts"]


@pytest.mark.parametrize("case", case_files("*.toml"), ids=case_id)
def test_exact_odds(case):
    expected = expected_facts(case)
    odds = fracas.odds(case, expected, exact=True)
    assert odds.unresolved < 1e-9
    for name, rows in expected.items():
        assert sum(outcome.p for outcome in odds.facts[name]) == pytest.approx(1)
        assert [odds.p(name, row["value"]) for row in rows] == pytest.approx([row["p"] for row in rows], abs=1e-7), name


@pytest.mark.parametrize("case", case_files("*.toml"), ids=case_id)
def test_sampled_odds(case):
    expected = expected_facts(case)
    odds = fracas.odds(case, expected, trials=TRIALS, seed=1)
    for name, rows in expected.items():
        for row in rows:
            slack = 5 * math.sqrt(max(0, row["p"] * (1 - row["p"])) / TRIALS) + 5 / TRIALS
            assert odds.p(name, row["value"]) == pytest.approx(row["p"], abs=slack), name


@pytest.mark.parametrize("file", case_files("*.story.json"), ids=case_id)
def test_story(file):
    story = json.loads(file.read_text())
    facts = fracas.run(file.with_name(file.name.replace(".story.json", ".toml")), dice=story["dice"]).facts
    assert {name: facts[name] for name in story["facts"]} == story["facts"]


@pytest.mark.parametrize("case", case_files("illegal/*.toml"), ids=case_id)
def test_refusal(case):
    word = case.read_text().splitlines()[0].partition("refuse:")[2].strip()
    with pytest.raises(fracas.BadInput) as refusal:
        fracas.load(case)
    assert word.lower() in str(refusal.value).replace(str(case), "").lower()
    assert all(fault.field for fault in refusal.value.faults)

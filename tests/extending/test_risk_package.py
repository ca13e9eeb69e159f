"""A stranger's rule set, installed as they would install it, gets everything with no change to Fracas."""

import json
import os
import subprocess
import sys
from functools import cache
from pathlib import Path

import icepool
import pytest

PACKAGE = Path(__file__).parents[2] / "examples" / "risk"
#: As the first release had it. Never change it: it stands for other people's rule sets.
FIRST_PACKAGE = Path(__file__).parent / "risk-0.1.0"
EXAMPLE = "five-against-three"


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    return python_with(PACKAGE, tmp_path_factory.mktemp("site"))


def python_with(package, site):
    install = ["pip", "install", "--quiet", "--no-index", "--no-build-isolation", "--target", site, package]
    subprocess.run([sys.executable, "-m", *install], check=True, capture_output=True)

    def run(*arguments):
        environment = os.environ | {"PYTHONPATH": str(site)}
        done = subprocess.run([sys.executable, *arguments], cwd=site, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


def test_it_passes_the_conformance_suite_and_the_published_figure(python):
    assert " passed" in python("-m", "pytest", "-q", "-p", "no:cacheprovider", PACKAGE / "test_risk.py")


def test_it_gets_every_command(python):
    def fracas(*arguments):
        return python("-m", "fracas", *arguments)

    assert "76.9%" in fracas("odds", EXAMPLE)
    assert "Comparing dice" in fracas("run", EXAMPLE, "--seed", "1", "--save", "risk.fracas", "--format", "html")
    assert "RK-2" in fracas("report", "risk.fracas")
    assert fracas("verify", "risk.fracas")
    assert "attacker_wins_ties" in fracas("rules", "RK-2")
    solved = json.loads(fracas("sweep", EXAMPLE, "--vary", "attackers=1..12", "--solve", "--json"))
    assert solved["even"]["values"] == {"attackers": 3}
    assert json.loads(fracas("advise", EXAMPLE, "--trials", "400", "--seed", "1", "--json"))["answer"] == "3"


def chance_to_win(attack, defence):
    """Five against three, by icepool. Each side gives the die of its sorted faces, for so many dice."""

    @cache
    def chance(attackers, defenders):
        if not attackers or not defenders:
            return float(not defenders)
        dice = attack(min(3, attackers)), defence(min(2, defenders))
        wins = icepool.map(lambda ours, theirs: tuple(a > d for a, d in zip(ours, theirs, strict=False)), *dice)
        return sum(
            float(wins.probability(won)) * chance(attackers - won.count(False), defenders - won.count(True))
            for won in wins
        )

    return chance(5, 3)


def highest_first(dice, bonus=0):
    return icepool.Pool(dice).expand().map(lambda faces: (faces[-1] + bonus, *faces[-2::-1]), star=False)


def plain(number):
    return highest_first([icepool.d6] * number)


def odds_in(python, *arguments):
    odds = json.loads(python("-m", "fracas", "odds", *arguments, "--exact", "--json"))
    return next(outcome["p"] for outcome in odds["facts"]["winner"] if outcome["value"] == "attacker")


def test_a_fortress_and_a_commander_need_no_python(python):
    fortress = chance_to_win(plain, lambda number: highest_first([icepool.d6] * number, 1))
    commander = chance_to_win(lambda number: highest_first([icepool.d8] + [icepool.d6] * (number - 1)), plain)
    assert [odds_in(python, "fortress"), odds_in(python, "commander")] == pytest.approx([fortress, commander])


def test_extra_dice_cost_no_more_armies_than_there_are(python):
    best_of_one_more = chance_to_win(plain, lambda number: plain(number + 1).map(lambda f: f[:number], star=False))
    rules = '--set=house_rules={roll="RK-2", seat="defender", dice=1}'
    assert odds_in(python, EXAMPLE, rules) == pytest.approx(best_of_one_more)


def test_the_first_releases_package_conforms_and_takes_house_rules(tmp_path):
    python = python_with(FIRST_PACKAGE, tmp_path)
    assert " passed" in python("-m", "pytest", "-q", "-p", "no:cacheprovider", FIRST_PACKAGE / "conformance.py")
    rules = '[{roll="RK-2", seat="attacker", reroll=[1]}, {roll="RK-2", seat="defender", sides=8}]'
    rerolled = icepool.d6.reroll([1], depth=1)
    expected = chance_to_win(lambda n: highest_first([rerolled] * n), lambda n: highest_first([icepool.d8] * n))
    assert odds_in(python, EXAMPLE, "--set", f"house_rules={rules}") == pytest.approx(expected)


def test_the_guide_shows_the_package_as_it_is():
    guide = (PACKAGE.parents[1] / "docs" / "write-a-rule-set.md").read_text()
    assert (PACKAGE / "fracas_risk" / "__init__.py").read_text() in guide
    assert (PACKAGE / "test_risk.py").read_text() in guide


IN_THE_BROWSER = """
import pathlib, sys
sys.path.append(sys.argv[1])
from tests.web.serving import bearing, ok, serving

with serving(pathlib.Path("data")) as client:
    assert "risk" in client.get("/").text
    scenario = ok(client.get("/api/examples/five-against-three"))
    game = ok(client.post("/api/games", json=scenario | {"players": {"defender": "computer"}}))
    seat = bearing(next(link["token"] for link in game["links"] if link["seat"] == "attacker"))
    table = f"/api/games/{game['id']}"
    while question := ok(client.get(table, headers=seat))["question"]:
        answer = {"question": question["id"], "answer": question["default"]}
        ok(client.post(f"{table}/answer", json=answer, headers=seat))
    print(client.get(f"{table}/report", headers=seat).text)
"""


def test_it_is_played_through_the_server(python):
    assert "Winner: " in python("-c", IN_THE_BROWSER, PACKAGE.parents[1])

"""Damaged scenarios, logs and pasted rolls give a result or BadInput, and nothing else."""

import copy
import tomllib
from contextlib import suppress
from importlib.resources import files
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fracas
from fracas.files.forum_rolls import read_forum_rolls
from fracas.rulesets.fan_council.rules import terms
from fracas.rulesets.fan_council.scenario.fields import Scenario, SideOrders, UnitModel
from fracas.rulesets.fan_council.scenario.megamek import read_log
from tests.fan_council.specimens import random_scenario

EXAMPLES = sorted((files("fracas.rulesets.fan_council") / "examples").iterdir(), key=str)
NUMBERS = [0, 1, 2, 3, 0.25, 0.3, -1, 12, 100, 1_000_000, 10**30, float("nan"), "2"]
ODDITIES = [True, False, "", "none", "red", "blue", [], {}, [7], [[]], {"nuclear": 1}, {"red": 5}]
WORDS = {
    "order": [*terms.Order, *terms.UnitOrder],
    "type": terms.UnitType,
    "quality": terms.Quality,
    "movement": terms.Movement,
    "reserve": terms.Reserve,
    "token": terms.Token,
    "use": terms.Use,
}


def mutated(random):
    data = tomllib.loads(random.choice(EXAMPLES).read_text()) if random.random() < 0.4 else random_scenario(random)
    units = list(data.get("units", {}).values())
    names = [*data.get("units", {}), *map(str, terms.Element)]
    tables = [(data, Scenario), (data, Scenario), *((unit, UnitModel) for unit in units)]
    tables += [(orders, SideOrders) for orders in data.get("sides", {}).values()]
    tables += [(entry, None) for key in ("strikes", "games", "operations") for entry in data.get(key, ())]
    for _ in range(random.randint(1, 2)):
        table, model = random.choice(tables)
        key = random.choice([*table, *(model.model_fields if model else ["round"])])
        if random.random() < 0.15:
            table.pop(key, None)
        elif key in WORDS:
            table[key] = str(random.choice(list(WORDS[key])))
        else:
            table[key] = copy.deepcopy(random.choice(random.choice([NUMBERS, NUMBERS, ODDITIES, names])))
    return data


def exercise(data):
    with suppress(fracas.BadInput):
        loaded = fracas.load(data)
        fracas.run(loaded, seed=1).report("bbcode")
        fracas.odds(loaded, ["winner", "horrors"], trials=3, seed=1)


@pytest.mark.parametrize("seed", range(3))
def test_damaged_scenarios(seed):
    random = Random(seed)
    for _ in range(60):
        exercise(mutated(random))


def scraps(*pieces):
    return st.lists(st.sampled_from(pieces) | st.text(max_size=3), max_size=25).map("".join)


@settings(derandomize=True, deadline=None, database=None)
@given(scraps("Rolled 2d6 : 3, 4, total 7", "Rolled ", "2d6", "0d0", "+15", " : ", "1, ", "٣", "total ", "\n", "[b]"))
def test_damaged_forum_rolls(text):
    with suppress(fracas.BadInput):
        rolls, _ = read_forum_rolls(text.encode(), "thread")
        assert all(1 <= face <= roll.sides for roll in rolls for face in roll.faces)


@settings(derandomize=True, deadline=None, database=None)
@given(scraps("A:", "\n", "9 / 12 BV remaining (75%), 0 BV fled", " 1,", "Victory!", "<br>", "&#0;", "&#xD800;", "²"))
def test_damaged_logs(text):
    with suppress(fracas.BadInput):
        assert read_log(text.encode(), "log").figures

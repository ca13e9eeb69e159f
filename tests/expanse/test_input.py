"""Scenarios as people write them, and as nobody should."""

import json
import tomllib
from copy import deepcopy
from importlib.resources import files
from random import Random

import pytest

import fracas
from fracas.rulesets.expanse.scenario.foundry import read_actor
from tests.expanse.staging import PDCS, scenario, ship
from tests.expanse.test_foundry import feature, official, spaceship

EXAMPLES = [
    tomllib.loads(file.read_text())
    for file in sorted(files("fracas.rulesets.expanse").joinpath("examples").iterdir(), key=lambda file: file.name)
]
ODDITIES = [None, True, -1, 0, 1, 6, 50, -50, 10**6, 10**30, 2.5, "", "7", "reactor", "taken-out", "a.b", [], [[]], {}]


def test_keywords_and_numbers_may_be_spelt_loosely():
    def options_and_ship(options, **fields):
        battle = fracas.load(scenario(options=options, red=ship(weapons=PDCS, **fields)))._battle
        return battle.scenario.options, battle.scenario.ships["red"]

    clean = {"defense_rolls": "per-round", "plasma": "lasting", "point_defense_tn": 12, "serious_repair": 10}
    loose = {"defense_rolls": "Per Round", "plasma": " LASTING", "point_defense_tn": "12", "serious_repair": "10"}
    assert options_and_ship(loose, offline=["Reactor"], orders={"serious": ["REACTOR"], "range": "Close"}) == (
        options_and_ship(clean, offline=["reactor"], orders={"serious": ["reactor"], "range": "close"})
    )


def test_a_system_with_no_loss_to_go_with_it_is_only_a_warning():
    red = ship(weapons=PDCS, orders={"fire": [{"weapon": "fore", "system": "aft"}]})
    assert [warning.field[-1] for warning in fracas.load(scenario(red=red, blue=ship(weapons=PDCS))).warnings] == [
        "system"
    ]


def fleet(ships, weapons, **fields):
    armed = ship(weapons={f"tube{number}": "torpedo" for number in range(weapons)}, **fields)
    return {"red": armed, "blue": armed} | {f"ship{number}": armed for number in range(ships - 2)}


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (scenario(**fleet(41, 0)), "at most 40"),
        (scenario(**fleet(10, 40)), "400 weapons and flying torpedoes; the most is 300"),
        (scenario(rounds=1000, **fleet(40, 4)), "at most 14 for a fight of this size"),
        (scenario(rounds=1000, **fleet(2, 1, orders={"outrun": True})), "at most 85"),
        (scenario(ranges={str(number): {} for number in range(41)}), "at most 40"),
    ],
)
def test_a_fight_too_large_is_refused(data, words):
    with pytest.raises(fracas.BadInput, match=words):
        fracas.load(data)


def places(data):
    for key, value in data.items() if isinstance(data, dict) else enumerate(data):
        yield data, key
        if isinstance(value, dict | list):
            yield from places(value)


def mutated(original, random):
    data = deepcopy(original)
    for _ in range(random.randint(1, 2)):
        (holder, key), (source, other) = random.choices(list(places(data)), k=2)
        match random.randrange(4):
            case 0:
                del holder[key]
            case 1:
                holder[key] = deepcopy(random.choice(ODDITIES))
            case 2:
                holder[key] = deepcopy(random.choice([source[other], other]))
            case _:
                holder[other if isinstance(holder, dict) and isinstance(other, str) else key] = deepcopy(source[other])
    return data


def survives(seed):
    random = Random(seed)
    try:
        loaded = fracas.load(mutated(random.choice(EXAMPLES) | {"rounds": 2}, random))
    except fracas.BadInput:
        return False
    fracas.run(loaded, seed=seed).report("html")
    fracas.odds(loaded, trials=2, seed=seed)
    return True


def test_a_mangled_scenario_is_fought_or_refused():
    assert 20 < sum(map(survives, range(200))) < 180


def test_a_mangled_foundry_export_is_read_or_refused():
    actors = (
        spaceship(feature("PDC", "weapon", damage="2d6", quantity=2), feature("Armor", "hullPlating", hullPlating=2)),
        official(crew="4", weapon1="2x torpedo 4d6", crew1={"name": "Tam", "role": "pilot", "modValue": 3}),
    )
    read = 0
    for seed in range(400):
        random = Random(seed)
        try:
            draft = read_actor(json.dumps(mutated(random.choice(actors), random)).encode(), "ship.json")
        except fracas.BadInput:
            continue
        fracas.load(scenario(red=draft.table))
        read += 1
    assert 100 < read < 400

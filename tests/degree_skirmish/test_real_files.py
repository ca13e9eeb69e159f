"""Scenarios as people type them, at the limits, and mangled at random."""

import copy
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fracas
from fracas.rulesets.degree_skirmish.rules.actions import parse, spell
from fracas.rulesets.degree_skirmish.rules.maps import Map, MapKind
from fracas.rulesets.degree_skirmish.rules.terms import Reach
from tests.degree_skirmish.table import blue, red, skirmish

SEEDED = settings(max_examples=150, derandomize=True, deadline=None, database=None)

RESUME = {"held": "attack bo", "owed": 1, "aps": 1, "chosen": "recon", "has_acted": False, "propulsion": 4}
CLEAN = skirmish(
    tank=red(
        4,
        orders={"1": ["position offense"], "each": ["attack bo weapon=gun invest=1 ops=1", "move 5"]},
        systems={"propulsion": 4, "life_support": 1},
        back_systems=["life_support"],
        weapons={"gun": {"degree": 4, "system": "propulsion", "area": 2, "precision": True, "range": "very-far"}},
        ops={"entangled": 1},
        spare_points=2,
        resume=RESUME | {"damage": 1, "attacked_at": 2},
    ),
    ann=red(None, aboard="tank", orders={"2": ["dismount", "board tank"]}, own_seat=True),
    bo={"side": "blue", "attack": 3, "hp": 9, "arrives": 1, "awareness": {"red": "concealed"}, "front_armor": 1},
    rounds=3,
    field={"map": "line", "size": 10, "terrain": "random", "adverse": 2},
    locations={"5": {"anthropic": 2, "hazard": 1}},
    sides={"red": {"engage": {"unit": "tank", "skill": "recon"}, "held_for": 0}},
    options={"hold_location": 5, "turns": "whole", "far": 3, "round_seconds": 10, "awareness_by": "unit"},
)


@pytest.mark.parametrize(
    "changes",
    [
        {"units.tank.weapons.gun.area": "2", "units.tank.weapons.gun.precision": "True", "locations.5.anthropic": "2"},
        {"units.tank.systems": {"Propulsion": "4", "Life Support": 1}, "units.tank.back_systems": "LIFE-SUPPORT"},
        {"units.tank.weapons.gun.range": "Very Far", "units.tank.weapons.gun.system": "PROPULSION"},
        {
            "units.tank.orders": {
                "1": " Position  OFFENSE",
                "Each": ["ATTACK bo Weapon = gun invest =1 ops= 1", "move 5"],
            }
        },
    ],
)
def test_other_spellings_give_the_same_battle(changes):
    assert fracas.run(fracas.load(CLEAN, set=changes), seed=1).to_dict() == fracas.run(CLEAN, seed=1).to_dict()


def crowd(size, **fields):
    return {f"u{number}": (red, blue)[number % 2](1, **fields) for number in range(size)}


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (crowd(101), "at most 100"),
        (crowd(21, own_seat=True), "at most 20 may have a seat"),
        (crowd(26, hp=200), "the limit is 5,000"),
        (crowd(26) | {"rounds": 1000}, "limit of 50,000 APs"),
        (crowd(2) | {"initiative": ["u0"] * 100_000}, "at most 100"),
        (crowd(2, systems={"comms": 1, "Comms": 2}), "twice"),
        (crowd(2, orders={"1": ["a" * 100_000]}), "at most 500 characters"),
    ],
)
def test_past_a_limit_it_is_refused(given, cause):
    with pytest.raises(fracas.BadInput, match=cause):
        fracas.load(skirmish(**given))


def paths(data):
    for key, value in data.items() if isinstance(data, dict) else enumerate(data):
        yield (key,)
        if isinstance(value, dict | list):
            yield from ((key, *rest) for rest in paths(value))


WORDS = ["", "tank", "ann", "bo", "red", "blue", "narrative", "hex", "1,1", "one-action", "abort", "move 1", "dismount"]
WORDS += ["defend", "board tank", "position defense", "attack bo invest=100", "ambush", "*"]
VALUES = st.sampled_from([*WORDS, -1, 0, 1, 2, 10, 20, 200, 10**9, 2.5, True, False, [], {}, [1, 1], None])


@SEEDED
@given(st.lists(st.tuples(st.sampled_from(list(paths(CLEAN))), VALUES), min_size=1, max_size=3))
def test_a_mangled_scenario_is_fought_or_refused(changes):
    data = copy.deepcopy(CLEAN)
    for (*parents, key), value in changes:
        with suppress(LookupError, TypeError):
            table = data
            for parent in parents:
                table = table[parent]
            if value is None:
                del table[key]
            else:
                table[key] = copy.copy(value)
    with suppress(fracas.BadInput):
        scenario = fracas.load(data)
        fracas.run(scenario, seed=1, seat=scenario.seats[0]).report("html")
        fracas.odds(scenario, trials=3, seed=1)


PIECES = st.sampled_from(
    ["attack ", "move ", "recon ", "bo", " ", '"', "\\", "=", "ops", "weapon", "surprise", "1", "²"]
)


@SEEDED
@given(st.lists(PIECES, max_size=8).map("".join))
def test_an_order_is_refused_or_reads_back_as_it_is_spelt(text):
    line = Map(MapKind.LINE, 10, 1, 3, False, Reach.PRESENT)
    try:
        action = parse(text, line)
    except ValueError:
        return
    assert parse(spell(action, line), line) == action

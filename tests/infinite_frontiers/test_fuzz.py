"""Whatever is written in a scenario, an order or a roster, nothing but BadInput comes out."""

import copy
from contextlib import suppress

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import fracas
from fracas.errors import IllegalAnswer
from fracas.rulesets.infinite_frontiers.rules.orders import Verb, Vocabulary, read_order
from tests.infinite_frontiers.playing import blue, red, scenario

fuzzed = settings(max_examples=80, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))

TABLE = scenario(
    {
        "r": red(3, 3, "sprint flag", "attack b", squad=["mate"], profile="officer", soak=["body"]),
        "mate": red(4.5, 3, plan=None, react=None, base=1, height=1.5, state="shaken", initiative=[2]),
        "b": blue(9, 9, "interact flag", "cover", weapons=["rifle", "axe"], react=["switch axe", "attack", "move r"]),
    },
    {"reaction_range": 6, "move_ap": 1, "min_difficulty": 1},
    table=[12, 12],
    environment=0,
    profiles={"officer": {"talents": {"leader": 1, "athletics": 2}, "wounds": {"mind": 1}, "vp": 2}},
    terrain={
        "hut": {"rect": [5, 5, 2, 2], "height": 2},
        "silo": {"polygon": [[1, 7], [3, 7], [2, 9]], "height": 4, "kind": "impassable"},
    },
    objectives={"flag": {"at": [8, 8], "kind": "item", "radius": 3, "vp": 1}},
    sides={"red": {"priority": ["r"], "bonus": ["mate"]}},
)
UNITS = {"r": {"weapons": ["cannon"], "specializations": {"morale": 1}}, "mate": {"mind": 1}, "b": {"armor": 1}}
TARGETS = ["b", {"unit": "mate", "distance": 0, "height": 4}]
ATTACK = scenario(UNITS, attack={"attacker": "r", "weapon": "cannon", "targets": TARGETS, "distance": 9, "repeat": 2})
MORALE = scenario(UNITS, morale={"unit": "b", "fallen": 1})

WORDS = ["r", "b", "mate", "flag", "red", "blue", "none", "axe", "officer", "broken", "even", "area", "move r", ""]
NUMBERS = [0, -1, 1, 2, 6, 12, 20, 100, 10**6, -(10**6), 10**30, 0.5, 1e-300, 0.002, float("nan"), "3"]
ODDITIES = [None, True, [], [[]], {}, ["r", "r"], [0, 0], {"unit": "b"}]


def slots(holder):
    for key, value in holder.items() if isinstance(holder, dict) else enumerate(holder):
        yield holder, key
        if isinstance(value, dict | list):
            yield from slots(value)


def mutate(data, random):
    holder, key = random.choice(list(slots(data)))
    if (luck := random.random()) < 0.1:
        del holder[key]
    elif luck < 0.2 and isinstance(holder, dict):
        holder[random.choice(WORDS)] = holder.pop(key)
    else:
        alike = WORDS if isinstance(holder[key], str) else NUMBERS
        holder[key] = copy.deepcopy(random.choice(alike if luck < 0.8 else WORDS + NUMBERS + ODDITIES))


@fuzzed
@given(st.sampled_from([TABLE, TABLE, ATTACK, MORALE]), st.randoms(use_true_random=True))
def test_a_mutated_scenario(original, random):
    data = copy.deepcopy(original)
    for _ in range(random.randint(1, 2)):
        mutate(data, random)
    with suppress(fracas.BadInput):
        assert fracas.run(data, seed=1).events
        assert fracas.odds(data, trials=2, seed=1).facts


@fuzzed
@given(st.sampled_from(list(Verb)), st.lists(st.sampled_from([*'rb "1.,-(e', "big cat"]) | st.text(max_size=2)))
def test_an_order_is_refused_or_reads_back_as_it_is_spelt(verb, pieces):
    known = Vocabulary(["r", "big cat", '"', "1,1"], ["b"], ["e"])
    with suppress(IllegalAnswer):
        order = read_order(f"{verb} {''.join(pieces)}", known)
        assert read_order(str(order), known) == order


@fuzzed
@given(st.lists(st.sampled_from([*WORDS, *map(str, NUMBERS), "leader 1", "-", '"']) | st.text(max_size=3), max_size=9))
def test_a_row_of_a_roster(tmp_path, cells):
    rows = ["unit,side,x,y,body,talents,wounds,weapons,squad", ",".join(cells), "weapon,damage,range,indirect"]
    (file := tmp_path / "army.csv").write_text("\n".join([*rows, ",".join(cells[:4])]), encoding="utf-8")
    with suppress(fracas.BadInput):
        assert fracas.load(MORALE | {"roster": str(file)}).fact_names

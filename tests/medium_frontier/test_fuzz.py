"""Whatever is done to a scenario or a card sheet, it runs or is refused. Nothing else comes out."""

import copy
import tomllib
from contextlib import suppress
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

import fracas
from fracas.engine import registry
from fracas.scenarios.loading import from_data
from tests.medium_frontier.tables import SHEETS, blue, card, red, unscripted

EXAMPLES = [registry.examples()[name] for name in ("raid-over-ceres", "trouble-at-vesta", "claim-jump-on-hygiea")]
CASES = sorted(path for path in (Path(__file__).parent / "cases").rglob("*.toml") if "sheet" not in path.name)
SCENARIOS = [tomllib.loads(path.read_text()) for path in EXAMPLES + CASES]
ODD_VALUES = [0, 1, -1, 9, 10**6, 10**30, 2.5, float("nan"), True, False, "", "1/0", "none", "Factory", [], [[]], {}]
ODD_CELLS = ["", "-", "-1", "1e99", "1/0", "1,5", "x", "Name", "Rad-Hard", "Type", "Therms", "supports", "[a|", '"']


def fields(data):
    """Each table or list in the data, with each of its keys."""
    for key in list(data) if isinstance(data, dict) else range(len(data)):
        yield data, key
        if isinstance(data[key], dict | list):
            yield from fields(data[key])


def mutate(data, random):
    everything = list(fields(data))
    holder, key = random.choice(everything)
    other_holder, other_key = random.choice(everything)
    donor_holder, donor_key = random.choice(list(fields(random.choice(SCENARIOS))))
    match random.choice(["drop", "spoil", "swap", "name", "rename", "graft"]):
        case "drop":
            del holder[key]
        case "spoil":
            holder[key] = copy.deepcopy(random.choice(ODD_VALUES))
        case "swap":
            alike = [place[name] for place, name in everything if type(place[name]) is type(holder[key])]
            holder[key] = copy.deepcopy(random.choice(alike))
        case "name":
            holder[key] = other_key
        case "rename" if isinstance(holder, dict):
            holder[str(other_key)] = holder.pop(key)
        case "graft" if isinstance(other_holder, dict):
            other_holder[str(donor_key)] = copy.deepcopy(donor_holder[donor_key])


def exercise(data, files):
    with suppress(fracas.BadInput):
        scenario = from_data(data, files)
        assert fracas.run(scenario, seed=1).report("text")
        assert set(fracas.odds(scenario, trials=3, seed=1).facts) >= {"winner"}


@settings(max_examples=150)
@given(st.sampled_from(SCENARIOS), st.integers(1, 3), st.randoms(use_true_random=True))
def test_a_mangled_scenario(scenario, changes, random):
    data = copy.deepcopy(scenario)
    for _ in range(changes):
        mutate(data, random)
    exercise(data, {})


@settings(max_examples=60)
@given(st.sampled_from(sorted(SHEETS.iterdir())), st.integers(1, 4), st.randoms(use_true_random=True))
def test_a_mangled_sheet(path, changes, random):
    rows = [line.split(",") for line in path.read_text("utf-8").splitlines()]
    cards = {f"card{place}": row[0] for place, row in enumerate(rows[-2:])}
    for _ in range(changes):
        row = random.choice(rows)
        place = random.randrange(len(row))
        row[place : place + random.randint(0, 1)] = [random.choice(ODD_CELLS + random.choice(rows))]
    data = unscripted({"ship": red(3, **cards), "prey": blue(hull=card(1))}, card_sheets=["cards.csv"])
    exercise(data, {"cards.csv": "\n".join(map(",".join, rows)).encode()})

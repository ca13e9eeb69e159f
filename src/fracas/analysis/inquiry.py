"""What odds are asked for: some facts of a scenario, perhaps given some conditions."""

from collections.abc import Callable, Collection, Iterable, Mapping
from fnmatch import fnmatchcase
from functools import partial
from typing import NamedTuple

from fracas.analysis.measures import Measure, parse_measure
from fracas.engine import Fact, Position, Value, query
from fracas.errors import BadInput, unknown
from fracas.scenarios import Scenario
from fracas.scenarios.loading import battle_of

#: A fact that reads as None in battles that the conditions rule out.
Reading = Callable[[Position], Value | None]
#: For each fact, the probability or the count of each value. The type keeps true apart from 1.
Weights = dict[str, dict[tuple[type, Value | None], float]]


class Inquiry(NamedTuple):
    scenario: Scenario
    facts: tuple[str, ...]
    given: tuple[Measure, ...] = ()

    def readings(self) -> dict[str, Reading]:
        known = battle_of(self.scenario).facts()
        conditions = tuple((measure, known[measure.fact]) for measure in self.given)
        return {name: partial(_if_met, conditions, known[name]) if conditions else known[name] for name in self.facts}


def inquire(scenario: Scenario, facts: Iterable[str] | None, given: Iterable[str] = ()) -> Inquiry:
    known = battle_of(scenario).facts()
    conditions = tuple(parse_measure(text, known, scenario.seats) for text in listed(given))
    return Inquiry(scenario, chosen_facts(facts, known), conditions)


def chosen_facts(asked: Iterable[str] | None, known: Collection[str]) -> tuple[str, ...]:
    names = listed(known if asked is None else asked)
    matches = {name: [name] if name in known else [k for k in known if fnmatchcase(k, name)] for name in names}
    if missing := [unknown("fact", name, known) for name, found in matches.items() if not found]:
        raise BadInput(*missing)
    return tuple(dict.fromkeys(name for found in matches.values() for name in found))


def listed(texts: Iterable[str]) -> list[str]:
    """One text is a list of one, not of its letters."""
    return [texts] if isinstance(texts, str) else list(texts)


def add_weights(totals: Weights, more: Weights) -> None:
    for name, weights in more.items():
        total = totals.setdefault(name, {})
        for key, weight in weights.items():
            total[key] = total.get(key, 0) + weight


def count_ending(totals: Weights, readings: Mapping[str, Reading], position: Position) -> None:
    for name, reading in readings.items():
        total = totals.setdefault(name, {})
        key = type(value := reading(position)), value
        total[key] = total.get(key, 0) + 1


@query
def _all_met(p: Position, conditions: tuple[tuple[Measure, Fact], ...]) -> bool:
    met = [measure.of(fact(p)) for measure, fact in conditions]  # Not lazily: each tally must always be read.
    return all(met)


def _if_met(conditions: tuple[tuple[Measure, Fact], ...], fact: Fact, p: Position) -> Value | None:
    value = fact(p)
    return value if _all_met(p, conditions) else None

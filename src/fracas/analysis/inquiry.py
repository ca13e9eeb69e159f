"""What odds are asked for: some facts of a scenario, perhaps given some conditions."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import NamedTuple

from fracas.analysis.answers import Answer
from fracas.analysis.measures import Vocabulary, listed
from fracas.engine import Fact, Position, Value, query
from fracas.scenarios import Scenario
from fracas.scenarios.loading import battle_of

#: A fact that reads as None in battles that the conditions rule out.
Reading = Callable[[Position], Value | None]
#: For each fact, the probability or the count of each value. The type keeps true apart from 1.
Weights = dict[str, dict[tuple[type, Value | None], float]]


class Inquiry(NamedTuple):
    scenario: Scenario
    facts: tuple[str, ...]
    given: tuple[str, ...] = ()
    #: Whether the odds are to lead with a sentence, which takes readings of its own.
    answers: bool = False
    #: Facts that are read too, but left out of the odds.
    unreported: tuple[str, ...] = ()

    def answer(self) -> Answer:
        return Answer(battle_of(self.scenario), self.facts if self.answers else ())

    def readings(self) -> dict[str, Reading]:
        vocabulary = Vocabulary.of(battle_of(self.scenario))
        facts = {name: vocabulary.fact(name) for name in (*self.facts, *self.unreported)}
        facts |= {key: partial(formula.read, vocabulary.facts) for key, formula in self.answer().formulas.items()}
        conditions = tuple(map(vocabulary.fact, self.given))
        return {name: partial(_if_met, conditions, fact) if conditions else fact for name, fact in facts.items()}


def inquire(scenario: Scenario, facts: Iterable[str] | None, given: Iterable[str] = ()) -> Inquiry:
    vocabulary, conditions = Vocabulary.of(battle_of(scenario)), tuple(listed(given))
    for condition in conditions:
        vocabulary.measure(condition)
    return Inquiry(scenario, vocabulary.chosen(facts), conditions)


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
def _all_met(p: Position, conditions: tuple[Fact, ...]) -> bool:
    met = [condition(p) for condition in conditions]  # Not lazily: each tally must always be read.
    return all(met)


def _if_met(conditions: tuple[Fact, ...], fact: Fact, p: Position) -> Value | None:
    value = fact(p)
    return value if _all_met(p, conditions) else None

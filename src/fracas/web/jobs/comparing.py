"""The variants of a scenario side by side: what differs in them, and in their odds."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from fracas.analysis.intervals import Difference, Estimate
from fracas.analysis.results import Odds, Outcome, bars_of, chance
from fracas.engine import Value, words
from fracas.engine.expressions import NOBODY
from fracas.errors import FieldPath, dotted
from fracas.reports import Bars
from fracas.sweeps.comparison import Change
from fracas.web.forms import inline


class Row(NamedTuple):
    label: str
    #: One for each variant. None where it has no such fact.
    estimates: list[Estimate | None]
    #: The second variant's, less the first's.
    difference: Difference | None
    #: What to ask about, for more on this row: a condition, or a number for its mean.
    measure: str


class Chart(NamedTuple):
    title: str
    fact: str
    rows: list[Row]
    mean: Row


class Contrast(NamedTuple):
    """A field, as each variant writes it. Empty where it does not."""

    field: str
    first: str
    second: str


def chart_of(variants: Sequence[Odds], fact: str, paired: Mapping[str, Change] | None) -> Chart:
    """Every variant is given every value, so that all group their numbers into the same bars.

    Battles that were fought in pairs are no separate samples, so only `paired` knows the doubt in their differences.
    """
    values = {(type(o.value), o.value): None for odds in variants for o in odds.facts.get(fact, ())}
    drawn = [_bars(odds, fact, [value for _, value in values]) for odds in variants]
    chances = [
        {bar.label: Estimate(bar.p, *(bar.interval or (bar.p, bar.p)), True) for bar in (bars.bars if bars else ())}
        for bars in drawn
    ]
    first = next(bars for bars in drawn if bars)
    means = [_mean(odds, fact) for odds in variants]
    # Endings that nobody wins may go by different names in each.
    labels = dict.fromkeys(label for each in chances for label in each)
    conditions = {words(value): _condition(fact, value) for _, value in values}
    measures = [fact if any(means) else conditions.get(label, f"{fact}={NOBODY}") for label in labels]

    def row(label: str, estimates: list[Estimate | None], measure: str, is_whole: bool) -> Row:
        a, *others = estimates
        if paired is not None:
            change = paired.get(measure) if is_whole else None
            return Row(label, estimates, change.difference if change else None, measure)
        return Row(label, estimates, others[0] - a if a and others and others[0] else None, measure)

    rows = []
    for label, measure in zip(labels, measures, strict=True):
        both = zip(variants, chances, strict=True)
        estimates = [each.get(label, chance(0, odds.trials)) if each else None for odds, each in both]
        rows.append(row(label, estimates, measure, not any(means) and measures.count(measure) == 1))
    return Chart(first.title, fact, rows, row("mean", means, fact, any(means)))


def _condition(fact: str, value: Value) -> str:
    return fact if value is True else f"{fact}={'false' if value is False else value}"


def _bars(odds: Odds, fact: str, values: list[Value]) -> Bars | None:
    if fact not in odds.facts:
        return None
    if not any(isinstance(value, str) for value in values):
        values = sorted(set(values))
    own = {(isinstance(each.value, bool), each.value): each for each in odds.facts[fact]}
    outcomes = tuple(own.get((isinstance(value, bool), value), Outcome(value, 0.0)) for value in values)
    return bars_of(replace(odds, facts={fact: outcomes}), fact)


def _mean(odds: Odds, fact: str) -> Estimate | None:
    return odds.estimate(fact) if fact in odds.facts and odds.mean(fact) is not None else None


def contrasts(first: Any, second: Any, path: FieldPath = ()) -> Iterator[Contrast]:
    if isinstance(first, Mapping) and isinstance(second, Mapping):
        for key in {**first, **second}:
            yield from contrasts(first.get(key), second.get(key), (*path, key))
        if list(first) != list(second) and first.keys() == second.keys():  # File order is often the order of play.
            yield Contrast(f"the order of {dotted(path) or 'the fields'}", ", ".join(first), ", ".join(second))
    elif first != second:
        yield Contrast(dotted(path), *("" if value is None else inline(value) for value in (first, second)))

"""The variants of a scenario side by side: what differs in them, and in their odds."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from fracas.analysis.intervals import Difference, Estimate
from fracas.analysis.results import Odds, Outcome, bars_of, chance
from fracas.engine import Value
from fracas.errors import FieldPath, dotted
from fracas.reports import Bars
from fracas.web.forms import inline


class Row(NamedTuple):
    label: str
    #: One for each variant. None where it has no such fact.
    estimates: list[Estimate | None]

    @property
    def difference(self) -> Difference | None:
        """The second variant's, less the first's."""
        first, *others = self.estimates
        return others[0] - first if first and others and others[0] else None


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


def chart_of(variants: Sequence[Odds], fact: str) -> Chart:
    """Every variant is given every value, so that all group their numbers into the same bars."""
    values = {(type(o.value), o.value): None for odds in variants for o in odds.facts.get(fact, ())}
    drawn = [_bars(odds, fact, [value for _, value in values]) for odds in variants]
    chances = [
        {bar.label: chance(bar.p, odds.trials) for bar in (bars.bars if bars else ())}
        for odds, bars in zip(variants, drawn, strict=True)
    ]
    first = next(bars for bars in drawn if bars)
    # Endings that nobody wins may go by different names in each.
    rows = [
        Row(
            label,
            [
                each.get(label, chance(0, odds.trials)) if each else None
                for odds, each in zip(variants, chances, strict=True)
            ],
        )
        for label in dict.fromkeys(label for each in chances for label in each)
    ]
    return Chart(first.title, fact, rows, Row("mean", [_mean(odds, fact) for odds in variants]))


def _bars(odds: Odds, fact: str, values: list[Value]) -> Bars | None:
    if fact not in odds.facts:
        return None
    if not any(isinstance(value, str) for value in values):
        values = sorted(set(values))
    outcomes = tuple(Outcome(value, odds.p(fact, value)) for value in values)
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

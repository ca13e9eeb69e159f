"""Odds: once, for a program, or again and again with more battles, for a page."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import fracas
from fracas.analysis.results import Odds, Outcome, bars_of, method_of
from fracas.engine import Block, Value
from fracas.engine.seeds import checked_seed
from fracas.errors import BadInput, TooLarge
from fracas.reports import Bar, Bars
from fracas.web.jobs.reading import Upload, headlines_of

_FIRST_TRIALS = 10
_MOST_TRIALS = 1_000_000
_MOST_GROWTH = 10
_LEAST_GROWTH = 1.5
_SHARE_FOR_EXACT = 0.2
_MOST_CHARTS = 40

Reckon = Callable[..., Odds]


class Chart(NamedTuple):
    """One fact. Each row has a bar for each variant."""

    title: str
    notes: tuple[str, ...]
    rows: list[tuple[Bar, ...]]


class Reckoning(NamedTuple):
    #: How each variant's odds were had.
    methods: tuple[str, ...]
    charts: list[Chart]
    appendix: Sequence[Block] = ()


class _TooSlow(Exception):
    pass


def scenario_odds(upload: Upload, **asked: Any) -> dict[str, Any]:
    return fracas.odds(upload.load(), **asked).to_dict()


def refine_scenarios(
    uploads: Sequence[Upload], facts: Sequence[str], given: Sequence[str], seconds: float
) -> Iterator[Reckoning]:
    scenarios = [upload.load() for upload in uploads]
    found: list[Odds] = []
    variants = [partial(fracas.odds, one, facts or headlines_of(one), given=given) for one in scenarios]
    for found in _refined(variants, seconds):
        yield _reckoning(found)
    if len(found) == 1 and (appendix := found[0]._appendix()):
        yield _reckoning(found)._replace(appendix=appendix)


def refine_game(game: fracas.Game, seat: str | None, seconds: float) -> Iterator[Reckoning]:
    for found in _refined([partial(fracas.odds, game, ["winner"], seat=seat)], seconds):
        yield _reckoning(found)


def _refined(variants: Sequence[Reckon], seconds: float) -> Iterator[list[Odds]]:
    """Exact odds where they are quick. The rest are sampled, on one seed, in ever larger runs while time lasts."""
    exact = [_exactly(reckon, seconds * _SHARE_FOR_EXACT / len(variants)) for reckon in variants]
    deadline, seed = time.monotonic() + seconds, checked_seed(None)
    trials, refusal = _FIRST_TRIALS, None
    while True:
        started = time.monotonic()
        try:
            yield [known or reckon(trials=trials, seed=seed) for known, reckon in zip(exact, variants, strict=True)]
            refusal = None
        except BadInput as error:  # A rare condition may be met only in a larger run.
            refusal = error
        now = time.monotonic()
        growth = min(_MOST_GROWTH, _MOST_TRIALS / trials, (deadline - now) / max(now - started, 0.001))
        if all(exact) or growth < _LEAST_GROWTH:
            break
        trials = int(float(f"{trials * growth:.2g}"))
    if refusal:
        raise refusal


def _exactly(reckon: Reckon, seconds: float) -> Odds | None:
    deadline = time.process_time() + seconds

    def watch(share: float) -> None:
        if time.process_time() > deadline:
            raise _TooSlow

    try:
        return reckon(exact=True, progress=watch)
    except (_TooSlow, TooLarge):
        return None


def _reckoning(variants: Sequence[Odds]) -> Reckoning:
    facts = list(dict.fromkeys(fact for odds in variants for fact in odds.facts))[:_MOST_CHARTS]
    return Reckoning(tuple(map(method_of, variants)), [_chart(variants, fact) for fact in facts])


def _chart(variants: Sequence[Odds], fact: str) -> Chart:
    """Every variant is given every value, so that all group their numbers into the same bars."""
    values = {(type(o.value), o.value): None for odds in variants for o in odds.facts.get(fact, ())}
    drawn = [_bars(odds, fact, [value for _, value in values]) for odds in variants]
    first = next(bars for bars in drawn if bars)
    by_label = [{bar.label: bar for bar in bars.bars} if bars else {} for bars in drawn]
    rows = [tuple(bars.get(bar.label, Bar(bar.label, 0)) for bars in by_label) for bar in first.bars]
    return Chart(first.title, tuple(bars.note if bars else "no such fact" for bars in drawn), rows)


def _bars(odds: Odds, fact: str, values: list[Value]) -> Bars | None:
    if fact not in odds.facts:
        return None
    if not any(isinstance(value, str) for value in values):
        values = sorted(set(values))
    outcomes = tuple(Outcome(value, odds.p(fact, value)) for value in values)
    return bars_of(replace(odds, facts={fact: outcomes}), fact)

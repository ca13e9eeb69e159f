"""Odds: once, for a program, or again and again with more battles, for a page."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

import fracas
from fracas.analysis.results import Odds, appendix_of, method_of
from fracas.engine import Block
from fracas.engine.seeds import checked_seed
from fracas.errors import BadInput, TooLarge
from fracas.games.game import Game
from fracas.web.jobs.comparing import Chart, Contrast, chart_of, contrasts
from fracas.web.jobs.reading import Upload, headlines_of

MOST_TRIALS = 1_000_000
_FIRST_TRIALS = 10
_MOST_GROWTH = 10
_LEAST_GROWTH = 1.5
_SHARE_FOR_EXACT = 0.2
_MOST_CHARTS = 300

#: `fracas.odds`, with all but the method given.
Variant = Callable[..., Odds]


class Sample(NamedTuple):
    """All that it takes to get the same figures again."""

    seed: int
    #: For each variant the number of battles, or None for exact odds.
    trials: Sequence[int | None]


class Figures(NamedTuple):
    sample: Sample
    #: How each variant's odds were had.
    methods: tuple[str, ...]
    charts: list[Chart]
    facts_left_out: int
    #: Where two scenarios differ.
    contrasts: Sequence[Contrast] = ()
    appendix: Sequence[Block] = ()


class _TooSlow(Exception):
    pass


def scenario_odds(upload: Upload, **asked: Any) -> dict[str, Any]:
    return fracas.odds(upload.load(), **asked).to_dict()


def refine_scenarios(
    uploads: Sequence[Upload], facts: Sequence[str], given: Sequence[str], seconds: float, sample: Sample | None
) -> Iterator[Figures]:
    """With a sample, its figures alone."""
    labels = ["In variant A: ", "In variant B: "] if len(uploads) > 1 else [""]
    scenarios = []
    for label, upload in zip(labels, uploads, strict=True):
        with _blaming(label):
            scenarios.append(upload.load())
    variants = [
        _blaming(label)(partial(fracas.odds, scenario, facts or headlines_of(scenario), given=given))
        for label, scenario in zip(labels, scenarios, strict=True)
    ]
    differences = list(contrasts(scenarios[0].data, scenarios[-1].data))
    for used, found in [(sample, _repeated(variants, sample))] if sample else _refined(variants, seconds):
        figures = _figures(used, found)._replace(contrasts=differences)
        yield figures
    if len(found) == 1 and (appendix := appendix_of(found[0])):
        yield figures._replace(appendix=appendix)


def refine_game(game: Game, seat: str | None, seconds: float) -> Iterator[Figures]:
    for sample, found in _refined([partial(fracas.odds, game, ["winner"], seat=seat)], seconds):
        yield _figures(sample, found)


@contextmanager
def _blaming(label: str) -> Iterator[None]:
    try:
        yield
    except BadInput as error:
        if not label:
            raise
        # The other variant's lines are not in sight, so its fields say more.
        faults = (fault if fault.file or not fault.field else fault._replace(line=None) for fault in error.faults)
        raise type(error)(*(f"{label}{fault}" for fault in faults)) from None


def _repeated(variants: Sequence[Variant], sample: Sample) -> list[Odds]:
    if len(sample.trials) != len(variants):
        raise BadInput("a sample should give a number of battles for each variant")
    asked = zip(variants, sample.trials, strict=True)
    return [odds(exact=trials is None, trials=trials, seed=sample.seed) for odds, trials in asked]


def _refined(variants: Sequence[Variant], seconds: float) -> Iterator[tuple[Sample, list[Odds]]]:
    """Exact odds where they are quick. The rest are sampled, on one seed, in ever larger runs while time lasts."""
    seed = checked_seed(None)
    exact = [_exactly(odds, seed, seconds * _SHARE_FOR_EXACT / len(variants)) for odds in variants]
    deadline = time.monotonic() + seconds
    trials, refusal = _FIRST_TRIALS, None
    while True:
        started = time.monotonic()
        try:
            found = [known or odds(trials=trials, seed=seed) for known, odds in zip(exact, variants, strict=True)]
            yield Sample(seed, [None if known else trials for known in exact]), found
            refusal = None
        except BadInput as error:  # A rare condition may be met only in a larger run.
            refusal = error
        now = time.monotonic()
        growth = min(_MOST_GROWTH, MOST_TRIALS / trials, (deadline - now) / max(now - started, 0.001))
        if all(exact) or growth < _LEAST_GROWTH:
            break
        trials = int(float(f"{trials * growth:.2g}"))
    if refusal:
        raise refusal


def _exactly(odds: Variant, seed: int, seconds: float) -> Odds | None:
    deadline = time.process_time() + seconds

    def watch(share: float) -> None:
        if time.process_time() > deadline:
            raise _TooSlow

    try:
        return odds(exact=True, seed=seed, progress=watch)
    except (_TooSlow, TooLarge):
        return None


def _figures(sample: Sample, variants: Sequence[Odds]) -> Figures:
    facts = list(dict.fromkeys(fact for odds in variants for fact in odds.facts))
    charts = [chart_of(variants, fact) for fact in facts[:_MOST_CHARTS]]
    return Figures(sample, tuple(map(method_of, variants)), charts, len(facts) - len(charts))

"""Odds: once, for a program, or again and again with more battles, for a page."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from typing import Annotated, Any, NamedTuple, TypeVar

from pydantic import Field

import fracas
from fracas.analysis.measures import Vocabulary
from fracas.analysis.results import Odds, appendix_of, method_of
from fracas.engine import Block
from fracas.engine.deadline import OutOfTime
from fracas.engine.seeds import checked_seed
from fracas.errors import BadInput, TooLarge
from fracas.games.game import Game
from fracas.scenarios import Scenario
from fracas.scenarios.loading import battle_of
from fracas.sweeps.comparison import Change, Comparison
from fracas.web.jobs.comparing import Chart, Contrast, chart_of, contrasts
from fracas.web.jobs.reading import Upload, headlines_of

T = TypeVar("T")

MOST_TRIALS = 1_000_000
_FIRST_TRIALS = 10
_MOST_GROWTH = 10
_LEAST_GROWTH = 1.5
_SHARE_FOR_EXACT = 0.2
_MOST_CHARTS = 300
_LABELS = "In variant A: ", "In variant B: "

#: `fracas.odds`, with all but the method given.
Variant = Callable[..., Odds]
#: `fracas.compare`, likewise.
Pairing = Callable[..., Comparison]


class Sample(NamedTuple):
    """All that it takes to get the same figures again."""

    seed: int
    #: For each variant the number of battles, or None for exact odds.
    trials: Sequence[Annotated[int, Field(ge=1, le=MOST_TRIALS)] | None]


class Figures(NamedTuple):
    sample: Sample
    #: For each variant, who wins in a sentence, and how its odds were had.
    answers: tuple[str, ...]
    methods: tuple[str, ...]
    charts: list[Chart]
    facts_left_out: int
    #: Whether the variants' battles met the same luck.
    is_paired: bool
    #: Where two scenarios differ.
    contrasts: Sequence[Contrast] = ()
    appendix: Sequence[Block] = ()


class _Found(NamedTuple):
    variants: Sequence[Odds]
    paired: Mapping[str, Change] | None = None


def scenario_odds(upload: Upload, **asked: Any) -> dict[str, Any]:
    return fracas.odds(upload.load(), **asked).to_dict()


def refine_scenarios(
    uploads: Sequence[Upload], facts: Sequence[str], given: Sequence[str], seconds: float, sample: Sample | None
) -> Iterator[Figures]:
    """With a sample, its figures alone."""
    labels = _LABELS if len(uploads) > 1 else [""]
    scenarios = []
    for label, upload in zip(labels, uploads, strict=True):
        with _blaming(label):
            scenarios.append(upload.load())
    variants = [
        _blaming(label)(partial(fracas.odds, scenario, facts or headlines_of(scenario), given=given))
        for label, scenario in zip(labels, scenarios, strict=True)
    ]
    differences = list(contrasts(scenarios[0].data, scenarios[-1].data))
    pairing = None if given else _pairing(scenarios, facts)
    for used, found in _refined(variants, seconds, pairing) if not sample else [_repeated(variants, sample, pairing)]:
        figures = _figures(used, found)._replace(contrasts=differences)
        yield figures
    if len(variants) == 1 and (appendix := appendix_of(found.variants[0])):
        yield figures._replace(appendix=appendix)


def refine_game(game: Game, seat: str | None, seconds: float) -> Iterator[Figures]:
    for sample, found in _refined([partial(fracas.odds, game, ["winner"], seat=seat)], seconds):
        yield _figures(sample, found)


def growing(work: Callable[[int], T], seconds: float, first: int, most: int) -> Iterator[tuple[int, T]]:
    """The work with ever more battles, for as long as the next run should end in time."""
    deadline = time.monotonic() + seconds
    trials, refusal = first, None
    while True:
        started = time.monotonic()
        try:
            yield trials, work(trials)
            refusal = None
        except BadInput as error:  # A rare condition may be met only in a larger run.
            refusal = error
        now = time.monotonic()
        growth = min(_MOST_GROWTH, most / trials, (deadline - now) / max(now - started, 0.001))
        if growth < _LEAST_GROWTH:
            break
        trials = int(float(f"{trials * growth:.2g}"))
    if refusal:
        raise refusal


def exactly(odds: Variant, seconds: float) -> Odds | None:
    deadline = time.process_time() + seconds

    def watch(share: float) -> None:
        if time.process_time() > deadline:
            raise OutOfTime

    with suppress(OutOfTime, TooLarge):
        return odds(exact=True, progress=watch)
    return None


def _pairing(scenarios: Sequence[Scenario], facts: Sequence[str]) -> Pairing | None:
    """Two fights of one game can meet the same luck, if they have the same facts to show."""
    if len(scenarios) < 2 or scenarios[0].ruleset != scenarios[1].ruleset:
        return None
    asked = []
    for label, each in zip(_LABELS, scenarios, strict=True):
        with _blaming(label):
            asked.append(Vocabulary.of(battle_of(each)).chosen(facts or headlines_of(each)))
    return partial(fracas.compare, scenarios[0], scenarios[1], asked[0]) if set(asked[0]) == set(asked[1]) else None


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


def _repeated(variants: Sequence[Variant], sample: Sample, pairing: Pairing | None) -> tuple[Sample, _Found]:
    if len(sample.trials) != len(variants):
        raise BadInput("a sample should give a number of battles for each variant")
    asked = zip(variants, sample.trials, strict=True)
    exact = [None if trials else odds(exact=True, seed=sample.seed) for odds, trials in asked]
    return sample, _sampled(variants, exact, pairing, sample.seed, max(trials or 0 for trials in sample.trials))


def _refined(
    variants: Sequence[Variant], seconds: float, pairing: Pairing | None = None
) -> Iterator[tuple[Sample, _Found]]:
    """Exact odds where they are quick. The rest are sampled, on one seed, in ever larger runs while time lasts."""
    seed = checked_seed(None)
    exact = [exactly(partial(odds, seed=seed), seconds * _SHARE_FOR_EXACT / len(variants)) for odds in variants]
    work, most = partial(_sampled, variants, exact, pairing, seed), _FIRST_TRIALS if all(exact) else MOST_TRIALS
    for trials, found in growing(work, seconds, _FIRST_TRIALS, most):
        yield Sample(seed, [None if known else trials for known in exact]), found


def _sampled(
    variants: Sequence[Variant], exact: Sequence[Odds | None], pairing: Pairing | None, seed: int, trials: int
) -> _Found:
    if pairing and not any(exact):
        comparison = pairing(trials=trials, seed=seed)
        return _Found(comparison.odds, comparison.changes)
    return _Found([known or odds(trials=trials, seed=seed) for known, odds in zip(exact, variants, strict=True)])


def _figures(sample: Sample, found: _Found) -> Figures:
    variants, paired = found
    facts = list(dict.fromkeys(fact for odds in variants for fact in odds.facts))
    charts = [chart_of(variants, fact, paired) for fact in facts[:_MOST_CHARTS]]
    answers, methods = tuple(odds.answer for odds in variants), tuple(map(method_of, variants))
    return Figures(sample, answers, methods, charts, len(facts) - len(charts), paired is not None)

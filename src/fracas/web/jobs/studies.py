"""A study: a question about a scenario or some forces that takes many battles to answer, within a deadline."""

import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from queue import SimpleQueue
from typing import Any, Literal, NamedTuple

import fracas
from fracas.analysis.causes import Why
from fracas.analysis.chances import TOO_LARGE
from fracas.analysis.results import method_of
from fracas.engine.deadline import OutOfTime, within
from fracas.engine.seeds import checked_seed
from fracas.errors import BadInput, TooLarge
from fracas.files.paths import parse_assignments
from fracas.reports import Document, Reportable, document_of
from fracas.sweeps.axes import grid, parse_axis
from fracas.sweeps.results import Sweep
from fracas.web.jobs.odds import Sample, exactly, growing
from fracas.web.jobs.reading import Upload

Kind = Literal["why", "sensitivity", "sweep", "cheapest", "matchups", "points"]

MOST_POINTS = 2_500
#: The battles at each point of a first run and of the largest. Prices rest on many pairings of a few battles each.
_TRIALS, _TRIALS_FOR_PRICES = (10, 100_000), (1, 100)
#: Exact odds are tried, for this share of the time, if those of the scenario itself take no more than a glance.
_SHARE_FOR_EXACT, _GLANCE = 0.6, 0.5
_SECONDS_BETWEEN_NEWS = 0.25


class Study(NamedTuple):
    kind: Kind
    #: The scenario or, for matchups and points, only the forces' files.
    upload: Upload
    side: str = ""
    fact: str = ""
    #: Each as `--vary` takes it.
    vary: Sequence[str] = ()
    target: str = ""
    forces: Sequence[str] = ()
    #: Each as `--set` and `--cost` take it.
    changes: Sequence[str] = ()
    costs: Sequence[str] = ()


class Finding(NamedTuple):
    sample: Sample
    document: Document
    #: For "Why?", in place of the document's items.
    sides: Sequence[str] = ()
    causes: Sequence[fracas.Cause] = ()


def answer(study: Study, seconds: float, sample: Sample | None) -> Iterator[float | Finding]:
    """Ever better findings, and between them how much of the next is done. With a sample, its finding alone."""
    news: SimpleQueue[float | Finding | None] = SimpleQueue()
    told = 0.0

    def progress(share: float) -> None:
        nonlocal told
        if time.monotonic() > told + _SECONDS_BETWEEN_NEWS:
            told = time.monotonic()
            news.put(share)

    def work() -> None:
        run = partial(_call_for(study), progress=progress)
        for used, found in [(sample, _run(run, sample))] if sample else _refined(study, run, seconds):
            news.put(_finding(used, found))

    # The library tells of its progress by a call, from which nothing can be yielded.
    with ThreadPoolExecutor(1) as thread:
        (done := thread.submit(work)).add_done_callback(lambda _: news.put(None))
        while (item := news.get()) is not None:
            yield item
    done.result()


def replay(upload: Upload, seed: int) -> Document:
    return document_of(fracas.run(upload.load(), seed=seed))


def _call_for(study: Study) -> Callable[..., Reportable]:
    """The library's function, with all but the method given."""
    if study.kind in ("matchups", "points"):
        terms: dict[str, Any] = {"files": study.upload.files, "set": parse_assignments(study.changes)}
        if study.kind == "matchups":
            return partial(fracas.matchups, study.forces, **terms)
        return partial(fracas.points, study.forces, costs=parse_assignments(study.costs), **terms)
    scenario, fact = study.upload.load(), study.fact or None
    if study.kind == "why":
        return partial(fracas.why, scenario, seat=study.side or None)
    if study.kind == "sensitivity":
        return partial(fracas.sensitivity, scenario, fact)
    vary = dict(map(parse_axis, study.vary))
    if len(vary) < len(study.vary):
        raise BadInput("the same field is varied twice")
    if (points := len(grid(vary))) > MOST_POINTS:
        raise BadInput(f"that is {points:,} points, and this page takes {MOST_POINTS:,}; take fewer or larger steps")
    if study.kind == "sweep":
        return partial(fracas.sweep, scenario, vary, [fact] if fact else None)
    return partial(fracas.cheapest, scenario, vary, fact, target=_target(study.target))


def _target(text: str) -> float:
    number, percent, rest = text.replace(",", ".").partition("%")
    try:
        return float(number + rest) / (100 if percent else 1)
    except ValueError:
        raise BadInput(f'the target should be a chance such as 90%, or a number, not "{text}"') from None


def _run(run: Callable[..., Reportable], sample: Sample) -> Reportable:
    trials = next(iter(sample.trials), None)
    found = run(seed=sample.seed, exact=trials is None, trials=trials)
    if isinstance(found, Sweep) and any(point.error == TOO_LARGE for point in found.points):
        raise TooLarge(TOO_LARGE)
    return found


def _refined(study: Study, run: Callable[..., Reportable], seconds: float) -> Iterator[tuple[Sample, Reportable]]:
    seed, ends, has_any = checked_seed(None), time.monotonic() + seconds, False
    if study.upload.text and exactly(partial(fracas.odds, study.upload.load(), ["winner"]), _GLANCE):
        with suppress(OutOfTime, TooLarge), within(seconds * _SHARE_FOR_EXACT):
            yield (sample := Sample(seed, [None])), _run(run, sample)
            return
    left, (first, most) = ends - time.monotonic(), _TRIALS_FOR_PRICES if study.kind == "points" else _TRIALS
    with suppress(OutOfTime), within(left):
        # A run that the deadline cuts is wasted, so each is planned to end well before it.
        for trials, found in growing(lambda trials: _run(run, Sample(seed, [trials])), 0.8 * left, first, most):
            has_any = True
            yield Sample(seed, [trials]), found
    if not has_any:
        raise BadInput(f"{seconds:g} seconds are too few for that; allow more time, or ask for less")


def _finding(sample: Sample, found: Reportable) -> Finding:
    if isinstance(found, Why):
        return Finding(sample, Document(found.title, method_of(found), ()), found.sides, found.causes)
    return Finding(sample, document_of(found))

"""Works out the points of a sweep, each by the same method and seed."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar

from fracas.analysis.chances import MAX_TRIALS, Method, scenario_odds
from fracas.analysis.intervals import Estimate
from fracas.analysis.measures import Vocabulary, listed
from fracas.analysis.results import Odds, chance
from fracas.analysis.workers import Jobs, WorkersLost
from fracas.engine import Battle
from fracas.engine.stakes import sides_of
from fracas.errors import BadInput
from fracas.scenarios import Scenario, Source, load
from fracas.scenarios.loading import battle_of
from fracas.sweeps.results import Point
from fracas.sweeps.worklist import Settings, Worklist, fingerprint

T = TypeVar("T")

_RETEST_GROWTH = 4


@dataclass(frozen=True)
class _Job:
    scenario: Scenario
    measures: tuple[str, ...]
    method: Method
    #: Whether a fact that is a word stands for the chance of each of its values.
    spreads: bool = False


def wins_of(battle: Battle) -> dict[str, str]:
    """The condition that each side has won, with that side."""
    return {f"winner={side}": side for side in sides_of(battle)}


def reason_of(refusal: BadInput) -> str:
    return "; ".join(str(fault._replace(file=None)) for fault in refusal.faults)


def first_legal(set_up: Callable[[T], Scenario], variants: Iterable[T]) -> Scenario:
    """If none is, it raises the first one's refusal."""
    refusals = []
    for variant in variants:
        try:
            return set_up(variant)
        except BadInput as refusal:
            refusals.append(refusal)
    raise refusals[0]


class Survey:
    def __init__(self, source: Source, facts: Iterable[str] | None, settings: Settings) -> None:
        self.scenario = scenario = load(source)
        self.battle = battle = battle_of(scenario)
        asked = [] if facts is None else listed(facts)
        self.has_facts = bool(asked)
        self.measures, vocabulary = tuple(asked or wins_of(battle)), Vocabulary.of(battle)
        for measure in self.measures:
            vocabulary.measure(measure)
        self.worklist = Worklist(scenario.ruleset, (fingerprint(scenario), self.measures), settings)
        self._job, self.seed = _Job(scenario, self.measures, self.worklist.method), self.worklist.method.seed

    def points(self, variants: Sequence[Mapping[str, Any]], measures: Sequence[str] = ()) -> list[Point]:
        """The points for these changes.

        With `measures`, it is those that are measured, and a word among them by the chance of each of its values.
        """
        job = replace(self._job, measures=tuple(measures), spreads=True) if measures else self._job
        return self._points(job, variants)

    def retested(self, point: Point) -> Point:
        """From more battles, and fresh ones: a point that was picked for its figure may have been lucky."""
        if not point.trials:
            return point
        method = Method(self.seed + 1, trials=min(MAX_TRIALS, _RETEST_GROWTH * point.trials))
        return self._points(replace(self._job, method=method), [point.values])[0]

    def _points(self, job: _Job, variants: Sequence[Mapping[str, Any]]) -> list[Point]:
        return self.worklist.results(partial(_point, job), variants, Point, stage=(job.measures, job.method))

    def refuse_if_all_illegal(self, variants: Iterable[Mapping[str, Any]]) -> None:
        """A sweep with no legal point is a slip, most likely in a path."""
        first_legal(lambda values: load(self.scenario, set=values), variants)


def _point(job: _Job, jobs: Jobs, values: Mapping[str, Any]) -> Point:
    try:
        variant = load(job.scenario, set=values)
        wins = wins_of(battle_of(job.scenario))  # A side that this variant lacks has a chance too: none.
        odds = scenario_odds(
            variant, ["winner" if text in wins else text for text in job.measures], job.method, jobs=jobs
        )
        return Point(values, _estimates(odds, job, wins), odds.trials)
    except WorkersLost:
        raise
    except BadInput as refusal:
        return Point(values, error=reason_of(refusal))


def _estimates(odds: Odds, job: _Job, wins: Mapping[str, str]) -> dict[str, Estimate]:
    found = {}
    for text in job.measures:
        if text in wins:
            found[text] = chance(odds.p("winner", wins[text]), odds.trials)
        elif job.spreads and (words := [each for each in odds.facts[text] if isinstance(each.value, str)]):
            found |= {f"{text}={word.value}": chance(word.p, odds.trials) for word in words}
        else:
            found[text] = odds.estimate(text)
    return found

"""Works out the points of a sweep, each by the same method and seed."""

import hashlib
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypedDict

from fracas.analysis.budget import Progress
from fracas.analysis.chances import Method, scenario_odds
from fracas.analysis.intervals import Estimate
from fracas.analysis.measures import Vocabulary, listed, sides_of
from fracas.analysis.results import Odds, chance
from fracas.analysis.workers import Jobs, WorkersLost, checked_jobs, finished
from fracas.engine import Battle
from fracas.errors import BadInput
from fracas.scenarios import Scenario, Source, load
from fracas.scenarios.loading import battle_of
from fracas.sweeps.checkpoint import Checkpoint, point_key, rules_digest
from fracas.sweeps.results import Point


class Settings(TypedDict, total=False):
    """As for `odds`. `checkpoint` names a file that keeps each point as it is done, and that a later call resumes."""

    exact: bool
    trials: int | None
    precision: float | None
    seed: int | None
    jobs: Jobs
    checkpoint: str | os.PathLike[str] | None
    progress: Progress | None


@dataclass(frozen=True)
class _Job:
    scenario: Scenario
    measures: tuple[str, ...]
    method: Method
    rules: str
    #: Whether a fact that is a word stands for the chance of each of its values.
    spreads: bool = False


def wins_of(battle: Battle) -> dict[str, str]:
    """The condition that each side has won, with that side."""
    return {f"winner={side}": side for side in sides_of(battle)}


def fingerprint(scenario: Scenario, *more: object) -> str:
    return hashlib.sha256(repr((version("fracas"), scenario.data, scenario.files, more)).encode()).hexdigest()


class Survey:
    def __init__(self, source: Source, facts: Iterable[str] | None, settings: Settings) -> None:
        if strays := settings.keys() - Settings.__optional_keys__:
            raise TypeError(f"unexpected keyword argument {min(strays)!r}")
        self.scenario = scenario = load(source)
        self.battle = battle = battle_of(scenario)
        asked = [] if facts is None else listed(facts)
        self.has_facts = bool(asked)
        measures, vocabulary = tuple(asked or wins_of(battle)), Vocabulary.of(battle)
        for measure in measures:
            vocabulary.measure(measure)
        seed = settings.get("seed")
        method = Method.of(settings.get("exact", False), settings.get("trials"), settings.get("precision"), seed)
        self._job = _Job(scenario, measures, method, rules := rules_digest(scenario.ruleset))
        self._jobs, self.progress = checked_jobs(settings.get("jobs", 1)), settings.get("progress")
        self._checkpoint = None
        if file := settings.get("checkpoint"):
            job = fingerprint(scenario, measures, replace(method, seed=0))
            self._checkpoint = Checkpoint(Path(file), job, rules, method.seed, seed_was_asked_for=seed is not None)
            self._job = replace(self._job, method=replace(method, seed=self._checkpoint.seed))
        self._done = self._checkpoint.points if self._checkpoint else {}
        self.measures, self.seed = measures, self._job.method.seed

    def points(self, variants: Sequence[Mapping[str, Any]], measures: Sequence[str] = ()) -> list[Point]:
        """The points for these changes. Several share the cores between them, and a lone one has them all.

        With `measures`, it is those that are measured, and a word among them by the chance of each of its values.
        """
        job = replace(self._job, measures=tuple(measures), spreads=True) if measures else self._job
        asked = list(job.measures)
        waiting = [values for values in variants if point_key(values, asked) not in self._done]
        inner, outer = (self._jobs, 1) if len(waiting) == 1 else (1, self._jobs)
        for count, (values, point) in enumerate(finished(partial(_point, job, inner), waiting, outer), start=1):
            self._done[point_key(values, asked)] = point
            if self._checkpoint:
                self._checkpoint.keep(point, asked)
            if self.progress:
                self.progress(1 - (len(waiting) - count) / len(variants))
        return [self._done[point_key(values, asked)] for values in variants]

    def refuse_if_all_illegal(self, variants: Iterable[Mapping[str, Any]]) -> None:
        """A sweep with no legal point is a slip, most likely in a path."""
        refusals = []
        for values in variants:
            try:
                load(self.scenario, set=values)
            except BadInput as refusal:
                refusals.append(refusal)
            else:
                return
        raise refusals[0]


def _point(job: _Job, jobs: Jobs, values: Mapping[str, Any]) -> Point:
    if job.rules != rules_digest(job.scenario.ruleset):
        raise WorkersLost("a worker has another version of Fracas or of the rule set; install the same on each")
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
        return Point(values, error="; ".join(str(fault._replace(file=None)) for fault in refusal.faults))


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

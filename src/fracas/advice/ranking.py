"""Scores each answer to a decision: exactly if the futures are few, and otherwise by racing them on the same luck."""

import math
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from statistics import fmean
from typing import NamedTuple

from fracas.advice.outlook import Outlook
from fracas.analysis.budget import Budget
from fracas.analysis.intervals import Z_95, Estimate, sampled_chance
from fracas.analysis.measures import Measure
from fracas.analysis.workers import Jobs, finished, process_pool
from fracas.engine import Fact, Position

_EXACT_PATHS = 1_500
_EXACT_SHARE_OF_TIME = 0.4
_FIRST_HEAT = 8
_MOST_TRIALS = 4_000
_FUTURES_PER_TASK = 32
# An answer is looked at after every heat, so it takes more than the usual evidence to put it out.
_Z_TO_DROP = 3.0
_WORTH_A_POOL_SECONDS = 2.0


class Goal(NamedTuple):
    measure: Measure
    #: 1 if more is better, -1 if less is.
    direction: int = 1

    def read(self, facts: Mapping[str, Fact], p: Position) -> float:
        return self.measure.of(facts[self.measure.fact](p))


class Scores(NamedTuple):
    """An answer's result in each trial or, if it is exact, its one true figure."""

    results: list[float]
    is_chance: bool
    exact: bool = False

    @property
    def mean(self) -> float:
        return fmean(self.results) if self.results else 0.0

    def estimate(self) -> Estimate:
        if self.exact:
            return Estimate(self.mean, self.mean, self.mean, self.is_chance)
        if self.is_chance:
            return sampled_chance(self.mean, len(self.results)) if self.results else Estimate(0, 0, 1, True)
        margin = Z_95 * _standard_error(self.results) if len(self.results) > 1 else 0
        return Estimate(self.mean, self.mean - margin, self.mean + margin, False)

    def lead_over(self, other: "Scores", goal: Goal) -> float:
        """By how many standard errors it is the better, over the trials that both have run."""
        gaps = [(ours - theirs) * goal.direction for ours, theirs in zip(self.results, other.results, strict=False)]
        if not gaps or abs(gap := fmean(gaps)) < 1e-12:
            return 0.0
        if self.exact:
            return math.copysign(math.inf, gap)
        # The pair of opposite gaps keeps a few trials that happen to agree from passing for certainty.
        widest = max(map(abs, gaps))
        return gap / _standard_error([*gaps, widest, -widest])


def _standard_error(results: Sequence[float]) -> float:
    mean = fmean(results)
    return math.sqrt(sum((result - mean) ** 2 for result in results) / (len(results) - 1) / len(results))


def scores(
    outlook: Outlook, answers: Sequence[str], goal: Goal, seed: int, *, seconds: float, trials: int | None, jobs: Jobs
) -> dict[str, Scores]:
    """`trials` takes the place of the clock, so that a seed always gives the same scores."""
    deadline = math.inf if trials else time.time() + seconds
    is_chance = isinstance(goal.read(outlook.facts, outlook.bookmark.position), bool)
    paths = min(trials or _EXACT_PATHS, _EXACT_PATHS)
    budget = Budget() if trials else Budget(seconds=seconds * _EXACT_SHARE_OF_TIME)
    exact: dict[str, Scores] = {}
    for answer in answers:
        if not (futures := outlook.exactly(goal.read, paths, budget, answer)):
            break
        exact[answer] = Scores([math.fsum(result * p for result, p in futures)], is_chance, exact=True)
    else:
        return exact
    with ExitStack() as stack:
        if isinstance(jobs, int) and jobs > 1:
            jobs = stack.enter_context(process_pool(jobs)) if seconds >= _WORTH_A_POOL_SECONDS else 1
        field = {answer: Scores([], is_chance) for answer in answers}
        _race(partial(_futures, outlook, goal, seed, deadline), field, goal, trials or _MOST_TRIALS, jobs)
    return field


def _race(
    run: "partial[list[list[float]]]", field: dict[str, Scores], goal: Goal, most_trials: int, jobs: Jobs
) -> None:
    """Run ever longer heats, dropping the answers that have clearly lost, until the trials or the time run out."""
    running, done = tuple(field), 0
    while done < most_trials:
        until, size = min(most_trials, done + max(_FIRST_HEAT, done // 2)), max(1, _FUTURES_PER_TASK // len(running))
        tasks = [(range(start, min(start + size, until)), running) for start in range(done, until, size)]
        heat = dict(finished(run, tasks, jobs))
        for task in tasks:
            for results in heat[task]:
                for answer, result in zip(running, results, strict=True):
                    field[answer].results.append(result)
        if (done := len(field[running[0]].results)) < until:
            return
        best = max(running, key=lambda answer: field[answer].mean * goal.direction)
        # The runner-up stays in, so that the margin between the two is well measured.
        ranked = sorted(running, key=lambda answer: field[best].lead_over(field[answer], goal))
        running = tuple(a for a in running if a in ranked[:2] or field[best].lead_over(field[a], goal) < _Z_TO_DROP)


def _futures(
    outlook: Outlook, goal: Goal, seed: int, deadline: float, task: tuple[range, tuple[str, ...]]
) -> list[list[float]]:
    """For each trial that there is time to finish, the result of each answer."""
    trials, answers = task
    rows = []
    for trial in trials:
        row = [outlook.sample(goal.read, seed, trial, answer) for answer in answers if time.time() < deadline]
        if len(row) == len(answers):
            rows.append(row)
    return rows

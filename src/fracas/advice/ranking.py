"""Scores each answer to a decision: exactly if the futures are few, and otherwise by racing them on the same luck."""

import math
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from statistics import fmean
from typing import NamedTuple

from fracas.advice.outlook import Outlook, Reader
from fracas.advice.prospects import vocabulary_of
from fracas.analysis.budget import Budget
from fracas.analysis.intervals import Estimate, sampled_chance, sampled_mean, z_among
from fracas.analysis.workers import Jobs, finished, process_pool
from fracas.engine import Fact, Position
from fracas.engine.deadline import OutOfTime, check_deadline, seconds_left, within

_EXACT_WORK, _WORK_PER_TRIAL = 30_000, 100
_EXACT_SHARE_OF_TIME = 0.4
_FIRST_HEAT = 8
_MOST_TRIALS = 4_000
_FUTURES_PER_TASK = 32
# An answer is looked at after every heat, so it takes more than the usual evidence to put it out.
_Z_TO_DROP = 3.0
_WORTH_A_POOL_SECONDS = 1.5
_ROUNDING = 1e-12


class Ending(NamedTuple):
    result: float
    #: Whether another side won. It settles a choice that makes no difference to the goal.
    is_defeat: bool


class Goal(NamedTuple):
    #: A condition or a number, as an expression over facts.
    text: str
    side: str
    #: 1 if more is better, -1 if less is.
    direction: int = 1

    def reader(self, outlook: Outlook) -> Reader[Ending]:
        formula = vocabulary_of(outlook).measure(self.text)

        def read(facts: Mapping[str, Fact], p: Position) -> Ending:
            result = formula.read(facts, p)
            return Ending(0 if isinstance(result, str) else result, facts["winner"](p) not in (self.side, "none"))

        return read


class Scores(NamedTuple):
    """How an answer came out in each trial or, if it is exact, its one true figure."""

    results: list[float]
    defeats: list[float]
    is_chance: bool
    exact: bool = False
    #: Whether no dice are rolled for it, though it is set beside each trial of another.
    is_fixed: bool = False

    @property
    def mean(self) -> float:
        return fmean(self.results) if self.results else 0.0

    def estimate(self, choices: int, possible: Collection[float]) -> Estimate:
        """The best of many samples flatters itself, so the intervals of all the choices are made to hold together."""
        trials = len(self.results)
        if self.exact or self.is_fixed:
            return Estimate(self.mean, self.mean, self.mean, self.is_chance)
        if not trials:
            return Estimate(0, 0, 1, self.is_chance)
        if self.is_chance:
            return sampled_chance(self.mean, trials, z_among(choices))
        shares = [(result, count / trials) for result, count in Counter(self.results).items()]
        return sampled_mean(shares, trials, possible, z_among(choices))

    def lead_over(self, other: "Scores", goal: Goal) -> float:
        """By how many standard errors it is the better for the goal, over the trials that both have run."""
        return goal.direction * self._lead(self.results, other.results)

    def safer_than(self, other: "Scores") -> float:
        """By how many standard errors it ends in defeat less often."""
        return self._lead(other.defeats, self.defeats)

    def ties_with(self, other: "Scores") -> bool:
        """Whether the two came to the same in every trial."""
        return bool(self.results) and not _gaps(self.results, other.results)

    def _lead(self, ours: Sequence[float], theirs: Sequence[float]) -> float:
        """McNemar's test, for any number. A few trials that happen to agree cannot pass it for certainty."""
        if not (gaps := _gaps(ours, theirs)):
            return 0.0
        total = math.fsum(gaps)
        size = math.inf if self.exact else max(0, abs(total) - max(map(abs, gaps))) / math.hypot(*gaps)
        return math.copysign(size, total)


def _gaps(ours: Sequence[float], theirs: Sequence[float]) -> list[float]:
    return [one - other for one, other in zip(ours, theirs, strict=False) if abs(one - other) > _ROUNDING]


def scores(
    outlook: Outlook, answers: Sequence[str], default: str, goal: Goal, seed: int, trials: int | None, jobs: Jobs
) -> dict[str, Scores]:
    """It stops at `trials` or at the deadline, whichever comes first."""
    is_chance = isinstance(goal.reader(outlook)(outlook.facts, outlook.bookmark.moment).result, bool)
    field = {answer: Scores([], [], is_chance) for answer in answers}
    with suppress(OutOfTime), ExitStack() as stack:
        if exact := _exactly(
            outlook, answers, goal, min((trials or math.inf) * _WORK_PER_TRIAL, _EXACT_WORK), is_chance
        ):
            return exact
        if isinstance(jobs, int) and jobs > 1:
            jobs = stack.enter_context(process_pool(jobs)) if seconds_left() >= _WORTH_A_POOL_SECONDS else 1
        _race(partial(_futures, outlook, goal, seed), field, default, goal, trials or _MOST_TRIALS, jobs)
    return field


def _exactly(outlook: Outlook, answers: Sequence[str], goal: Goal, work: float, is_chance: bool) -> dict[str, Scores]:
    """Every answer's true figure, or none of them."""
    field = {}
    with suppress(OutOfTime), within(seconds_left() * _EXACT_SHARE_OF_TIME):
        for answer in answers:
            if not (futures := outlook.exactly(goal.reader(outlook), Budget(work), answer)):
                return {}
            result = math.fsum(ending.result * p for ending, p in futures)
            defeat = math.fsum(p for ending, p in futures if ending.is_defeat)
            field[answer] = Scores([min(result, 1.0) if is_chance else result], [defeat], is_chance, exact=True)
        return field
    return {}


#: Some trials, and the answers to try in each.
_Task = tuple[range, tuple[str, ...]]


def _race(
    run: Callable[[_Task], list[list[Ending]]],
    field: dict[str, Scores],
    default: str,
    goal: Goal,
    most_trials: int,
    jobs: Jobs,
) -> None:
    """Run ever longer heats, dropping the answers that have clearly lost, until the trials or the time run out."""
    running, done = tuple(field), 0
    hopeless = max(_Z_TO_DROP, z_among(len(field) - 1))
    while done < most_trials:
        until, size = min(most_trials, done + max(_FIRST_HEAT, done // 2)), max(1, _FUTURES_PER_TASK // len(running))
        tasks = [(range(start, min(start + size, until)), running) for start in range(done, until, size)]
        heat = dict(finished(run, tasks, jobs))
        for endings in (endings for task in tasks for endings in heat[task]):
            for answer, ending in zip(running, endings, strict=True):
                field[answer].results.append(ending.result)
                field[answer].defeats.append(ending.is_defeat)
        if (done := len(field[running[0]].results)) < until:
            return
        best = max(running, key=lambda answer: field[answer].mean * goal.direction)
        behind = {answer: field[best].lead_over(field[answer], goal) for answer in running}
        # The runner-up and the default stay in, so that the margins which matter are well measured.
        kept = (*sorted(running, key=behind.__getitem__)[:2], best, default)
        running = tuple(answer for answer in running if answer in kept or behind[answer] < hopeless)


def _futures(outlook: Outlook, goal: Goal, seed: int, task: _Task) -> list[list[Ending]]:
    """For each trial that there is time to finish, how each answer ends."""
    trials, answers = task
    rows, read = [], goal.reader(outlook)
    with suppress(OutOfTime):
        for trial in trials:
            row = []
            for answer in answers:
                check_deadline()
                row.append(outlook.sample(read, seed, trial, answer))
            rows.append(row)
    return rows

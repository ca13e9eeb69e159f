"""Scores each answer to a decision: by best play, by exact odds, or by racing plans on the same luck."""

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from functools import partial

from fracas.advice.best_play import MOST_BRANCHES, solved_scores
from fracas.advice.futures import Plan
from fracas.advice.goals import Ending, Goal, Scores
from fracas.advice.outlook import Outlook
from fracas.advice.planning import promising_plans
from fracas.analysis.budget import Budget
from fracas.analysis.intervals import z_among
from fracas.analysis.workers import Jobs, finished, process_pool
from fracas.engine.deadline import OutOfTime, check_deadline, seconds_left, within

# Work is counted in the questions (rolls and decisions) that battles put, so that a seed repeats the advice.
_QUESTIONS_PER_SECOND = 10_000
_LONG_BATTLE = 100
_ENOUGH_BATTLES = 200
_ROUNDS_AHEAD = 1
_EXACT_WORK, _WORK_PER_TRIAL = 30_000, 100
# Each way of looking may take this share of the time that is left, before it gives way to the next.
_SHARE_OF_TIME = 0.3
_FIRST_HEAT, _HURRIED_HEAT = 8, 3
_MOST_TRIALS = 4_000
_FUTURES_PER_TASK = 32
# An answer is looked at after every heat, so it takes more than the usual evidence to put it out.
_Z_TO_DROP, _Z_TO_ADOPT = 3.0, 2.0
_WORTH_A_POOL_SECONDS = 1.5


def scores(
    outlook: Outlook, answers: Sequence[str], default: str, goal: Goal, seed: int, trials: int | None, jobs: Jobs
) -> Mapping[str, Scores]:
    """It stops at `trials` or at the deadline, whichever comes first."""
    is_chance = isinstance(goal.reader(outlook)(outlook.facts, outlook.bookmark.moment).result, bool)
    plans: list[Plan] = [(answer,) for answer in answers]
    field = {plan: Scores([], is_chance) for plan in plans}
    work = (trials or math.inf) * _WORK_PER_TRIAL
    with suppress(OutOfTime), ExitStack() as stack:
        # A battle that puts more questions than this cannot be fought to the end often enough.
        too_long = max(_LONG_BATTLE, seconds_left() * _QUESTIONS_PER_SECOND / _ENOUGH_BATTLES / len(answers))
        length = outlook.sample((default,), "", most_questions=too_long if too_long < math.inf else _LONG_BATTLE)[
            1
        ].questions
        if length < _LONG_BATTLE:
            if solved := _in_time(solved_scores, outlook, answers, goal, min(work, MOST_BRANCHES), is_chance):
                return solved
            if outlook.bookmark.pending and outlook.seat and outlook.certain:
                with within(seconds_left() / 2):
                    plans += promising_plans(outlook, answers, goal, seed, (trials or _MOST_TRIALS) * len(answers) / 2)
            if len(plans) == len(answers) and (exact := _in_time(_exactly, outlook, answers, goal, work, is_chance)):
                return exact
        is_judged = length >= too_long and goal.can_be_judged(outlook)
        field = {plan: Scores([], is_chance, is_judged=is_judged, plan=plan) for plan in plans}
        if isinstance(jobs, int) and jobs > 1:
            jobs = stack.enter_context(process_pool(jobs)) if seconds_left() >= _WORTH_A_POOL_SECONDS else 1
        run = partial(_futures, outlook, goal, seed, _ROUNDS_AHEAD if is_judged else math.inf)
        _race(run, field, (default,), goal, trials or _MOST_TRIALS, jobs, is_hurried=length >= too_long)
    # A plan stands for its first answer only if it has clearly done better than leaving the rest to doctrine.
    better = {plan[0]: found for plan, found in field.items() if found.lead_over(field[plan[:1]], goal) >= _Z_TO_ADOPT}
    return {answer: better.get(answer) or field[answer,] for answer in answers}


def _in_time(look: Callable[..., Mapping[str, Scores] | None], *args: object) -> Mapping[str, Scores] | None:
    with suppress(OutOfTime), within(seconds_left() * _SHARE_OF_TIME):
        return look(*args)
    return None


def _exactly(outlook: Outlook, answers: Sequence[str], goal: Goal, work: float, is_chance: bool) -> dict[str, Scores]:
    """Every answer's true figures if doctrine plays on, or none of them."""
    field = {}
    for answer in answers:
        if not (futures := outlook.exactly(goal.reader(outlook), Budget(min(work, _EXACT_WORK)), answer)):
            return {}
        mean = (math.fsum(ending[n] * p for ending, p in futures) for n in range(len(Ending._fields)))
        field[answer] = Scores([Ending(*mean)], is_chance, exact=True, plan=(answer,))
    return field


#: Some trials, and the plans to try in each.
_Task = tuple[range, tuple[Plan, ...]]


def _race(
    run: Callable[[_Task], list[list[Ending]]],
    field: Mapping[Plan, Scores],
    default: Plan,
    goal: Goal,
    most_trials: int,
    jobs: Jobs,
    *,
    is_hurried: bool = False,
) -> None:
    """Run ever longer heats, dropping the plans that have clearly lost, until the trials or the time run out.

    In a hurry the worse half goes after each heat, since a few plans well tried tell more than many hardly tried.
    """
    running, done, least = tuple(field), 0, _HURRIED_HEAT if is_hurried else _FIRST_HEAT
    hopeless = max(_Z_TO_DROP, z_among(len(field) - 1))
    while done < most_trials:
        until, size = min(most_trials, done + max(least, done // 2)), max(1, _FUTURES_PER_TASK // len(running))
        tasks = [(range(start, min(start + size, until)), running) for start in range(done, until, size)]
        heat = dict(finished(run, tasks, jobs))
        for endings in (endings for task in tasks for endings in heat[task]):
            for plan, ending in zip(running, endings, strict=True):
                field[plan].endings.append(ending)
        if (done := len(field[running[0]].endings)) < until:
            return
        by_mean = sorted(running, key=lambda plan: -field[plan].mean * goal.direction)
        behind = {plan: field[by_mean[0]].lead_over(field[plan], goal) for plan in running}
        # The runner-up and the default stay in, so that the margins which matter are well measured.
        kept = (*by_mean[:2], default)
        alive = by_mean[: (len(running) + 1) // 2] if is_hurried else running
        running = tuple(plan for plan in running if plan in kept or (plan in alive and behind[plan] < hopeless))


def _futures(outlook: Outlook, goal: Goal, seed: int, rounds: float, task: _Task) -> list[list[Ending]]:
    """For each trial that there is time to finish, how each plan ends."""
    trials, plans = task
    rows, read = [], goal.reader(outlook)
    with suppress(OutOfTime):
        for trial in trials:
            row = []
            for plan in plans:
                check_deadline()
                facts, future = outlook.sample(plan, f"{seed}/{trial}", most_rounds=rounds)
                row.append(read(facts, future) if future.judgement is None else Ending(future.judgement))
            rows.append(row)
    return rows

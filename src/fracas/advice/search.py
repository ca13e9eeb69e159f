"""Scores each answer to a decision. A small fight is solved. In any other, plans race on the same dice."""

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from itertools import chain
from typing import Any, cast

from fracas.advice.best_play import MOST_BRANCHES, solved_scores
from fracas.advice.goals import Ending, Goal
from fracas.advice.plans import promising_plans
from fracas.advice.playouts import Plan
from fracas.advice.rest_of_battle import RestOfBattle
from fracas.advice.scores import Scores
from fracas.advice.situation import Situation
from fracas.analysis.budget import Budget, OverBudget
from fracas.analysis.intervals import z_among
from fracas.analysis.workers import Jobs, in_order, process_pool
from fracas.engine.deadline import OutOfTime, check_deadline, seconds_left, within

# Work is counted in the questions (rolls and decisions) that battles put, so that a seed repeats the advice.
_QUESTIONS_PER_SECOND = 10_000
_SHORT_BATTLE, _LEAST_FORESIGHT = 100, 30
_ENOUGH_BATTLES = 200
_EXACT_WORK, _WORK_PER_TRIAL = 30_000, 100
# The shares of the time that is left, for a try at exact figures, for finding plans and for battles with loaded dice.
_TIME_TO_SOLVE, _TIME_TO_PLAN, _TIME_FOR_EXTREMES = 0.3, 0.5, 0.05
_LOADED_BATTLES = 24
_FIRST_HEAT, _MOST_TRIALS = 4, 4_000
_PLAYOUTS_PER_TASK = 32
# An answer is looked at after every heat, so it takes more than the usual evidence to put it out.
_Z_TO_DROP, _Z_TO_ADOPT = 3.0, 2.0
_WORTH_A_POOL_SECONDS = 1.5

#: Some trials, and the plans to try in each.
_Task = tuple[range, tuple[Plan, ...]]


def scores(
    situation: Situation, answers: Sequence[str], default: str, goal: Goal, seed: int, trials: int | None, jobs: Jobs
) -> Mapping[str, Scores]:
    """It stops at `trials` or at the deadline, whichever comes first."""
    plans: list[Plan] = [(answer,) for answer in answers]
    field, work = {plan: Scores([]) for plan in plans}, (trials or math.inf) * _WORK_PER_TRIAL
    with suppress(OutOfTime), ExitStack() as stack:
        length, is_affordable, rounds = _size_up(situation, default, goal, len(answers))
        if length < _SHORT_BATTLE and (
            solved := _in_time(_TIME_TO_SOLVE, solved_scores, situation, answers, goal, min(work, MOST_BRANCHES))
        ):
            return solved
        if is_affordable and situation.standpoint.pending and situation.seat:
            with within(seconds_left() * _TIME_TO_PLAN):
                plans += promising_plans(situation, answers, goal, seed, (trials or _MOST_TRIALS) * len(answers) / 2)
        is_simple = length < _SHORT_BATTLE and len(plans) == len(answers)
        if is_simple and (exact := _in_time(_TIME_TO_SOLVE, _exact_scores, situation, answers, goal, work)):
            return exact
        extremes = () if goal.is_chance else _extremes(situation, plans, goal, min(_LOADED_BATTLES, trials or math.inf))
        fixed = {plan for plan in plans if not rounds and _takes_no_luck(situation, plan)}
        field = {
            plan: Scores([], is_fixed=plan in fixed, rounds=rounds, plan=plan, extremes=extremes) for plan in plans
        }
        if isinstance(jobs, int) and jobs > 1:
            jobs = stack.enter_context(process_pool(jobs)) if seconds_left() >= _WORTH_A_POOL_SECONDS else 1
        run = partial(_play_out, situation, goal, seed, rounds or math.inf)
        race(run, field, (default,), goal.direction, trials or _MOST_TRIALS, jobs)
    # A plan stands for its first answer only if it has clearly done better than leaving the rest to doctrine.
    better = (plan for plan in field if goal.direction * field[plan].lead_over(field[plan[:1]]) >= _Z_TO_ADOPT)
    return {answer: field[answer,] for answer in answers} | {plan[0]: field[plan] for plan in better}


def _size_up(situation: Situation, default: str, goal: Goal, choices: int) -> tuple[int, bool, int | None]:
    """From one battle: its length, whether each choice can be fought out often enough, and if not, how far to look."""
    has_clock = seconds_left() < math.inf
    affordable = seconds_left() * _QUESTIONS_PER_SECOND / _ENOUGH_BATTLES / choices if has_clock else 0
    _, pilot = situation.play_out((default,), "", most_questions=(longest := max(_SHORT_BATTLE, affordable)))
    is_affordable, seat, now = pilot.questions < longest, situation.seat, situation.standpoint.moment
    can_judge = goal.is_to_win and seat is not None and situation.battle.chance_of_winning(now, seat) is not None
    rounds = 1 + sum(start < max(_LEAST_FORESIGHT, affordable) for start in pilot.round_starts)
    return pilot.questions, is_affordable, rounds if can_judge and has_clock and not is_affordable else None


def _takes_no_luck(situation: Situation, plan: Plan) -> bool:
    return bool(situation.certain) and not situation.play_out(plan, "", stops_at_dice=True)[1].came_to_dice


def _in_time(share: float, look: Callable[..., Mapping[str, Scores] | None], *args: Any) -> Mapping[str, Scores] | None:
    with suppress(OutOfTime, OverBudget), within(seconds_left() * share):
        return look(*args)
    return None


def _exact_scores(situation: Situation, answers: Sequence[str], goal: Goal, work: float) -> dict[str, Scores] | None:
    """Every answer's true figures if doctrine plays on."""
    from fracas.analysis.exact import exact_weights

    if not (moment := situation.certain):
        return None
    field, reading = {}, cast(Any, partial(goal.ending, situation.facts))
    for answer in answers:
        rest = RestOfBattle(situation.battle, situation.answered(moment, answer), situation.seat, {})
        chances = cast(Any, exact_weights(rest, {"": reading}, Budget(min(work, _EXACT_WORK)))[0][""])
        mean = (math.fsum(ending[n] * p for (_, ending), p in chances.items()) for n in range(len(Ending._fields)))
        field[answer] = Scores([Ending(*mean)], exact=True, plan=(answer,))
    return field


def _extremes(situation: Situation, plans: Sequence[Plan], goal: Goal, battles: float) -> set[float]:
    found = set()
    with suppress(OutOfTime), within(seconds_left() * _TIME_FOR_EXTREMES):
        for trial in range(int(battles)):
            found.add(goal.ending(*situation.play_out(plans[trial % len(plans)], str(trial), loaded=True)).result)
    return found


def race(
    run: Callable[[_Task], list[list[Ending]]],
    field: Mapping[Plan, Scores],
    default: Plan,
    direction: int,
    most_trials: int,
    jobs: Jobs,
) -> None:
    """Run ever longer heats, dropping the plans that have clearly lost, until the trials or the time run out.

    Against the clock it also halves the field at even intervals, since a few plans well tried tell more than many.
    """
    running, done, seconds = tuple(field), 0, seconds_left()
    hopeless = max(_Z_TO_DROP, z_among(len(field) - 1))
    while done < most_trials:
        until, size = min(most_trials, done + max(_FIRST_HEAT, done // 2)), max(1, _PLAYOUTS_PER_TASK // len(running))
        tasks = [(range(start, min(start + size, until)), running) for start in range(done, until, size)]
        for endings in chain.from_iterable(in_order(run, tasks, jobs)):
            for plan, ending in zip(running, endings, strict=True):
                field[plan].endings.append(ending)
        if (done := len(field[running[0]].endings)) < until:
            return
        best, *others = sorted(running, key=lambda plan: -field[plan].mean * direction)
        places = round(len(field) ** (max(0, seconds_left()) / seconds)) if 0 < seconds < math.inf else len(field)
        alive = (plan for plan in others[: places - 1] if direction * field[best].lead_over(field[plan]) < hopeless)
        # The runner-up and the default stay in, so that the margins which matter are well measured.
        running = tuple(dict.fromkeys([best, *others[:1], default, *alive]))


def _play_out(situation: Situation, goal: Goal, seed: int, rounds: float, task: _Task) -> list[list[Ending]]:
    """For each trial that there is time to finish, how each plan ends."""

    def ending(plan: Plan, trial: int) -> Ending:
        check_deadline()
        facts, end = situation.play_out(plan, f"{seed}/{trial}", most_rounds=rounds)
        return goal.ending(facts, end) if end.judgement is None else goal.judged(facts, end, end.judgement)

    (trials, plans), rows = task, []
    with suppress(OutOfTime):
        for trial in trials:
            rows.append([ending(plan, trial) for plan in plans])
    return rows

"""Ranks the choices of a pending decision, and plays a seat by that ranking."""

import math
from collections.abc import Mapping
from random import Random

from fracas.advice.decisions import decision_in, experts_choice
from fracas.advice.goals import Goal
from fracas.advice.plans import in_turn, in_words, steps_of
from fracas.advice.report import Advice, Choice, basis_of, prospect_of, worth_of
from fracas.advice.scores import Grounds, Scores, verdict_on
from fracas.advice.search import scores
from fracas.advice.situation import Situation
from fracas.analysis.workers import Jobs, checked_jobs
from fracas.engine.deadline import OutOfTime, seconds_left, within
from fracas.engine.numbers import whole_number
from fracas.engine.seeds import checked_seed
from fracas.errors import BadInput
from fracas.games.game import Game
from fracas.games.questions import Question
from fracas.scenarios import Source

MAX_SECONDS = 3_600
USUAL_SECONDS = 5.0
ADVISORS_SECONDS = 2.0
MAX_TRIALS = 1_000_000

# Without the decision there is not even a default to give, so finding it may take this long whatever was asked.
_SECONDS_TO_FIND_THE_DECISION = 2.0
_SECONDS_TO_WORD_THE_PLAN = 0.3


def advise(
    game: Game | Source,
    *,
    seat: str | None = None,
    goal: str | None = None,
    least: bool = False,
    attack: bool = False,
    seconds: float | None = None,
    trials: int | None = None,
    seed: int | None = None,
    jobs: Jobs = 1,
) -> Advice:
    """Rank the choices of a game's pending decision, or of a scenario's first, from what its seat knows.

    With `attack`, it weighs whether a scenario's attack should be made at all. `goal` is a condition
    (`factory.state=captured`) or a number, by default what that game's players aim for; with `least`, less is better.
    It stops after `seconds` (5) or `trials` battles a choice, whichever comes first. With
    `trials` alone there is no clock, and a seed repeats the advice.
    """
    seed, jobs = checked_seed(seed), checked_jobs(jobs)
    trials = None if trials is None else whole_number(trials, "trials", 1, MAX_TRIALS)
    if seconds is None:
        seconds = math.inf if trials else USUAL_SECONDS
    elif not 0 < seconds <= MAX_SECONDS:
        raise BadInput(f"seconds should be above 0 and at most {MAX_SECONDS:,}")
    grace = max(0.0, _SECONDS_TO_FIND_THE_DECISION - float(seconds))
    with within(float(seconds) + grace):
        try:
            situation, question = decision_in(game, seat, seed, attack)
            expert = experts_choice(situation)
        except OutOfTime:
            raise BadInput("the time ran out before the battle reached this decision; allow more seconds") from None
        battle, pending = situation.battle, situation.standpoint.pending
        seat = pending[1] if pending else str(question.seat)
        side, default = battle.side_of(seat), expert.answer if expert else question.default
        aim = Goal(situation, goal or (f"advantage.{side}" if attack else battle.stakes().goal_of(side)), side, least)
        labels = {option.answer: option.label for option in (*question.options, *filter(None, [expert]))}
        with within(seconds_left() - grace):
            scored = scores(situation, list(labels) if pending else [default], default, aim, seed, trials, jobs)
    if not pending:
        scored = {**scored, question.decline: _peace(situation, aim, scored[default])}
    verdict = verdict_on(scored, default, question.decline, aim.direction)
    advised = scored[verdict.answer]
    with within(_SECONDS_TO_WORD_THE_PLAN if seconds < math.inf else math.inf):
        later = steps_of(situation, advised.plan or (verdict.answer,)) if advised.steps is None else advised.steps
    steps = in_words(question.prompt, verdict.answer, labels[verdict.answer]), *later
    return Advice(
        ruleset=situation.standpoint.scenario.ruleset,
        title=situation.standpoint.scenario.title,
        seat=seat,
        rule=question.rule,
        prompt=question.prompt,
        goal=aim.text,
        method="exact" if advised.exact else "simulated",
        seed=seed,
        choices=_choices(scored, labels, verdict.ranked, verdict.close, aim, verdict.grounds is Grounds.MIXED),
        answer=verdict.answer,
        grounds=verdict.grounds,
        play="best" if advised.steps is not None else "evaluation" if advised.rounds else "doctrine",
        steps=steps,
        plan=in_turn(steps) + (f": {prospect_of(advised, aim)}." if advised.endings else "."),
        basis=basis_of(advised, situation, seed, len(scored)),
        _default=default,
        _is_experts=bool(expert),
        _least=bool(least),
        _decline=question.decline,
        _worth=worth_of(aim.stakes) if "advantage." in aim.text else "",
    )


def advisor(game: Game, question: Question) -> str:
    """Plays a seat: pass it to `Game.create` or `Game.open`."""
    advice = advise(game, seat=question.seat, seconds=ADVISORS_SECONDS)
    if mix := {choice.answer: choice.share for choice in advice.choices if choice.share}:
        return Random(advice.seed).choices(list(mix), list(mix.values()))[0]
    return advice.answer


def _peace(situation: Situation, goal: Goal, fight: Scores) -> Scores:
    """Without a fight, everything stays as it starts."""
    peace = goal.ending(situation.facts, situation.standpoint.moment)._replace(defeat=0)
    return fight._replace(endings=[peace] * len(fight.endings), is_fixed=True, rounds=None)


def _choices(
    scored: Mapping[str, Scores], labels: Mapping[str, str], order: list[str], close: set[str], goal: Goal, mixed: bool
) -> tuple[Choice, ...]:
    seen = {result for found in scored.values() for result in found.results}
    return tuple(
        Choice(
            answer,
            labels[answer],
            (found := scored[answer]).estimate(goal.is_chance, len(scored), seen),
            answer in close,
            None if found.exact or found.is_fixed else len(found.endings),
            found.share if mixed else None,
        )
        for answer in order
    )

"""From the scores of a decision's answers to the one that is advised, and why."""

from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

from fracas.advice.goals import Goal, Scores
from fracas.analysis.intervals import z_among
from fracas.games.questions import Question


class Grounds(StrEnum):
    BEST = "best"
    BEATS_DEFAULT = "beats-default"
    MIXED = "mixed"
    SAFER = "safer"
    NOTHING_TO_GAIN = "nothing-to-gain"
    NO_DIFFERENCE = "no-difference"
    CANNOT_TELL = "cannot-tell"
    UNTRIED = "untried"


REASONS = {
    Grounds.BEST: "It is clearly the best.",
    Grounds.BEATS_DEFAULT: "It is clearly better than the default, though not than every other choice.",
    Grounds.MIXED: "The enemy chooses at the same time, and could exploit any one answer, so pick by lot.",
    Grounds.SAFER: "The best choices do equally well for the goal, and this one ends in defeat less often.",
    Grounds.NOTHING_TO_GAIN: "No choice reached the goal even once, so nothing speaks for going ahead.",
    Grounds.NO_DIFFERENCE: "It is the default, and no other choice does better for the goal.",
    Grounds.CANNOT_TELL: (
        "These battles cannot tell which choice is best, so the default stands: "
        "a better figure beside another choice may be luck. More time may tell."
    ),
    Grounds.UNTRIED: "There was no time to try each choice even once, so this is only the default.",
}


class Verdict(NamedTuple):
    #: Best first.
    ranked: list[str]
    #: Those that cannot be told from the best, and the best too if there are any.
    close: set[str]
    answer: str
    grounds: Grounds


def verdict_on(scored: Mapping[str, Scores], question: Question, goal: Goal) -> Verdict:
    """Any of the other answers could lead by luck, so the more there are, the more evidence a lead takes."""
    enough = z_among(len(scored) - 1)
    most = max(len(found.results) for found in scored.values())

    def standing(answer: str) -> tuple[object, ...]:
        found = scored[answer]
        # One that was dropped early ranks below all that outlasted it, however lucky its few trials were.
        return len(found.results) < most, -round(found.mean * goal.direction, 12), answer != question.default

    ranked = sorted(scored, key=standing)
    close = {answer for answer in ranked[1:] if scored[ranked[0]].lead_over(scored[answer], goal) < enough}
    close |= {ranked[0]} if close else set()
    answer, grounds = _pick(scored, ranked, close, question, goal, enough)
    if scored[answer].mean == scored[ranked[0]].mean:
        ranked.sort(key=lambda other: other != answer)
    return Verdict(ranked, close, answer, grounds)


def _pick(
    scored: Mapping[str, Scores], ranked: list[str], close: set[str], question: Question, goal: Goal, enough: float
) -> tuple[str, Grounds]:
    default = scored[question.default]
    if not default.results:
        return question.default, Grounds.UNTRIED
    if len(mixed := [answer for answer in ranked if scored[answer].share]) > 1:
        return max(mixed, key=lambda answer: scored[answer].share), Grounds.MIXED
    if not close:
        return ranked[0], Grounds.BEST
    better = [answer for answer in ranked if scored[answer].lead_over(default, goal) >= enough]
    if better:
        answer, grounds = better[0], Grounds.BEATS_DEFAULT
    elif question.decline and _is_hopeless(scored, goal):
        answer, grounds = question.decline, Grounds.NOTHING_TO_GAIN
    else:
        answer, grounds = question.default, Grounds.NO_DIFFERENCE if default.exact else Grounds.CANNOT_TELL
    rivals = [other for other in ranked if other in close and scored[other].ties_with(scored[answer])]
    safest = min(rivals, key=lambda other: scored[other].average.defeat, default=answer)
    return (safest, Grounds.SAFER) if scored[safest].safer_than(scored[answer]) >= enough else (answer, grounds)


def _is_hopeless(scored: Mapping[str, Scores], goal: Goal) -> bool:
    return goal.direction > 0 and not any(any(found.results) for found in scored.values())

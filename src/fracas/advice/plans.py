"""Looks for plans that pay only if a seat's next decisions change too, and puts plans into words."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import takewhile
from random import Random
from typing import Any

from fracas.advice.goals import Goal
from fracas.advice.playouts import Plan, Stopped
from fracas.advice.situation import Situation
from fracas.engine import NO_ORDER, Decision
from fracas.engine.deadline import OutOfTime, check_deadline

# How keen it is on what it has seldom tried, as a share of the range of results.
_CURIOSITY = 0.5
_WIDENING = 4
_FEWEST_VISITS = 5
_MOST_PLANS = 3
_MOST_STEPS = 6
# In letters. What doctrine would do anyway is told only while it is new, and the plan stays a line or two long.
_ROOM_FOR_USUAL_STEPS = 120
_WORLDS_THAT_AGREE = 4


class _TreeSearch:
    """Monte Carlo tree search over one seat's answers."""

    def __init__(self, seed: int) -> None:
        self._random = Random(seed)
        self.visits, self._totals = Counter[Plan](), defaultdict[Plan, float](float)
        self._least, self._most = math.inf, -math.inf
        #: After each beginning of a plan, the answers that may follow, with doctrine's first.
        self.next: dict[Plan, Sequence[str]] = {}
        self.path: Plan = ()

    def steer(self, answers: Sequence[str]) -> str:
        """After the first answer it trusts doctrine at first, and tries more others the more often it comes by."""
        self.next[self.path] = answers
        tried = [answer for answer in answers if self.visits[*self.path, answer]]
        if not tried:
            answer = answers[0]
        elif len(tried) < len(answers) and (not self.path or len(tried) ** 2 <= _WIDENING * self.visits[self.path]):
            answer = self._random.choice([answer for answer in answers if answer not in tried])
        else:
            answer = max(tried, key=lambda answer: self._promise((*self.path, answer)))
        self.path += (answer,)
        return answer

    def _promise(self, plan: Plan) -> float:
        doubt = math.sqrt(math.log(self.visits[plan[:-1]] + 1) / self.visits[plan])
        return self.mean(plan) + _CURIOSITY * (self._most - self._least or 1) * doubt

    def mean(self, plan: Plan) -> float:
        return self._totals[plan] / self.visits[plan]

    def learn(self, result: float) -> None:
        self._least, self._most = min(self._least, result), max(self._most, result)
        for length in range(len(self.path) + 1):
            self.visits[self.path[:length]] += 1
            self._totals[self.path[:length]] += result
        self.path = ()

    def favourite(self, answer: str) -> Plan:
        """The most visited line, up to the last place where it leaves doctrine."""
        plan: Plan = (answer,)
        line = plan
        while answers := self.next.get(line):
            line += (max(answers, key=lambda answer: self.visits[*line, answer]),)
            if self.visits[line] < _FEWEST_VISITS:
                break
            plan = plan if line[-1] == answers[0] else line
        return plan


def promising_plans(situation: Situation, answers: Sequence[str], goal: Goal, seed: int, battles: float) -> list[Plan]:
    """The few that did best in so many battles, or in the time. They may only have been lucky."""
    search = _TreeSearch(seed)
    with suppress(OutOfTime):
        for trial in range(int(battles)):
            check_deadline()
            if trial == len(answers) and len(search.next) == 1:
                break  # The dice come next, whatever the answer.
            first, luck = search.steer(answers), f"{seed}/plan/{trial}"
            end = situation.play_out((first,), luck, steer=lambda _, choices: search.steer([*choices]))
            search.learn(goal.direction * goal.ending(*end).result)
    plans = [plan for plan in map(search.favourite, answers) if plan[1:]]
    return sorted(plans, key=search.mean, reverse=True)[:_MOST_PLANS]


def steps_of(situation: Situation, plan: Plan) -> tuple[str, ...]:
    """What the seat does after its first answer, as far as that does not depend on guessing who is there."""

    def steps_in(world: int) -> list[str]:
        steps, later = list[str](), iter(plan[1:])

        def follow(decision: Decision[Any], choices: dict[str, Any]) -> str:
            usual, planned = next(iter(choices)), next(later, None)
            answer = planned if planned and planned in choices else usual
            step = step_in_words(decision, choices[answer], answer == usual)
            if not planned and step and (step in steps or len("".join([*steps, step])) > _ROOM_FOR_USUAL_STEPS):
                raise Stopped
            steps.append(step)
            return answer

        with suppress(OutOfTime):
            situation.play_out(plan[:1], str(world), steer=follow, stops_at_dice=True)
        return steps

    if not situation.standpoint.pending:
        return ()
    each_step = zip(*map(steps_in, range(1 if situation.certain else _WORLDS_THAT_AGREE)), strict=False)
    return first_few(step for step, *_ in takewhile(lambda versions: len(set(versions)) == 1, each_step))


def first_few(steps: Iterable[str]) -> tuple[str, ...]:
    return tuple(filter(None, steps))[:_MOST_STEPS]


def step_in_words(decision: Decision[Any], choice: object, is_usual: bool) -> str:
    """Empty if it passes the decision up, or is doctrine's answer and takes a whole question to explain."""
    answer = str(decision.spell(choice))
    label = decision.label(choice) if decision.label else answer
    is_passed = choice is None or choice == getattr(decision.ask, "declined", NO_ORDER)
    return (
        "" if is_passed or (is_usual and not _stands_alone(answer, label)) else in_words(decision.prompt, answer, label)
    )


def in_words(prompt: str, answer: str, label: str) -> str:
    return label if _stands_alone(answer, label) else f'answer {label} to "{prompt}"'


def _stands_alone(answer: str, label: str) -> bool:
    """A bare `yes` or `50%` says nothing without its question."""
    return label.casefold() != answer.casefold() and label[:1].isalpha()


def in_turn(steps: Sequence[str]) -> str:
    """A label begins with a capital, which goes unless it is part of an abbreviation."""
    return "; then ".join(step[:1].lower() + step[1:] if step[1:2].islower() else step for step in steps)

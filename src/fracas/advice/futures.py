"""The table on which advice imagines one battle: its seat follows a plan, and doctrine does the rest."""

import math
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

from fracas.advice.tree import open_choices
from fracas.engine import NO_ORDER, Ask, Battle, Decision, Roll
from fracas.engine.moments import Moment
from fracas.engine.referee import SingleBoard
from fracas.errors import IllegalAnswer

T = TypeVar("T")
Roller = Callable[[Roll[Any], str, str | None], Any]
#: A seat's answers, as they are typed: to the pending decision, and to its next open ones before any dice are rolled.
Plan = tuple[str, ...]
#: Takes those later decisions in a plan's place, given their choices by their spelling.
Steer = Callable[[Decision[Any], dict[str, Any]], str]


class Stopped(BaseException):
    """The battle has gone as far as was wanted."""


class Future(SingleBoard):
    def __init__(
        self,
        battle: Battle,
        moment: Moment | None,
        seat: str | None,
        roller: Roller,
        plan: Plan,
        *,
        steer: Steer | None = None,
        most_questions: float = math.inf,
        most_rolls: float = math.inf,
        most_rounds: float = math.inf,
    ) -> None:
        super().__init__(battle, moment.snapshot if moment else None)
        self._battle, self._seat, self._roller, self._plan, self._steer = battle, seat, roller, plan, steer
        self._most_questions, self._rolls_left, self._rounds_left = most_questions, most_rolls, most_rounds
        #: How many rolls and decisions there have been.
        self.questions = 0
        #: The seat's chance of winning, by the rule set's estimate, if it stopped after `most_rounds`.
        self.judgement: float | None = None

    def _count(self) -> None:
        self.questions += 1
        if self.questions >= self._most_questions or self._rolls_left < 0:
            raise Stopped

    def roll(self, roll: Roll[T], rule: str, seat: str | None, what: str, /, **fields: object) -> T:
        self._plan, self._steer, self._rolls_left = (), None, self._rolls_left - 1
        self._count()
        return cast(T, self._roller(roll, rule, seat))

    def ask(self, ask: Ask[T]) -> T:
        """As any table would, but without the prompt and the menu, where no plan needs them."""
        if (self._plan or self._steer) and ask.seat() == self._seat:
            return super().ask(ask)
        self._count()
        if not (ask.hint or ask.is_costly) and len(options := ask.options(self)) == 1:
            return options[0]
        order = ask.order(self) if self._seat in (None, ask.seat()) else NO_ORDER
        return self.consult(ask) if order is NO_ORDER else order

    def decide(self, decision: Decision[T]) -> T:
        self._count()
        is_planned = decision.seat == self._seat and (self._plan or self._steer)
        if is_planned and len(choices := open_choices(decision, self._seat)) > 1:
            if self._steer:
                return choices[self._steer(decision, choices)]
            answer, self._plan = self._plan[0], self._plan[1:]
            return choices[answer] if answer in choices else decision.doctrine()
        return decision.unattended() if self._seat in (None, decision.seat) else decision.doctrine()

    def heading(self, rule: str, template: str, /, **fields: object) -> None:
        """A round begins. All choices are judged at the same point, or whose turn it is would count for too much."""
        self._rounds_left -= 1
        if self._seat and not self._rounds_left:
            self.judgement = self._battle.chance_of_winning(self, self._seat)
            raise Stopped


class Imagined(Future):
    """A battle that picks up where the game stands. The seat's first real choice in it takes the answer, if it can."""

    _is_answered = False

    @property
    def _is_early(self) -> bool:
        return bool(self._plan) and not self._is_answered

    def roll(self, roll: Roll[T], rule: str, seat: str | None, what: str, /, **fields: object) -> T:
        return cast(T, self._roller(roll, rule, seat)) if self._is_early else super().roll(roll, rule, seat, what)

    def decide(self, decision: Decision[T]) -> T:
        if not self._is_early:
            return super().decide(decision)
        if decision.seat == self._seat and len(list(decision.options())) > 1:
            answer, self._plan, self._is_answered = self._plan[0], self._plan[1:], True
            with suppress(IllegalAnswer):
                return decision.understand(answer)
        return decision.unattended()

    def heading(self, rule: str, template: str, /, **fields: object) -> None:
        if not self._is_early:
            super().heading(rule, template)

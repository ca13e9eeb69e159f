"""A playout is one imagined battle: a seat follows a plan, and doctrine does the rest."""

import math
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from fracas.advice.paired_dice import PairedDice
from fracas.engine import NO_ORDER, Ask, Battle, Decision, Roll
from fracas.engine.moments import Moment
from fracas.engine.referee import SingleBoard
from fracas.errors import IllegalAnswer

T = TypeVar("T")
#: A seat's answers, as they are typed: to the pending decision, and to its next open ones before any dice are rolled.
Plan = tuple[str, ...]
#: Takes those later decisions in a plan's place, given their choices by their spelling.
Steer = Callable[[Decision[Any], dict[str, Any]], str]


class Stopped(BaseException):
    """The battle has gone as far as was wanted."""


class Playout(SingleBoard):
    def __init__(
        self,
        battle: Battle,
        moment: Moment | None,
        seat: str | None,
        dice: PairedDice,
        plan: Plan,
        *,
        steer: Steer | None = None,
        stops_at_dice: bool = False,
        most_questions: float = math.inf,
        most_rounds: float = math.inf,
    ) -> None:
        super().__init__(battle, moment.snapshot if moment else None)
        self._battle, self._seat, self._dice, self._plan, self._steer = battle, seat, dice, plan, steer
        self._stops_at_dice, self._most_questions, self._most_rounds = stops_at_dice, most_questions, most_rounds
        #: How many rolls and decisions there have been, and how many there had been as each round began.
        self.questions, self.round_starts = 0, list[int]()
        #: The seat's chance of winning, by the rule set's estimate, if it stopped after `most_rounds`.
        self.judgement: float | None = None
        self.came_to_dice = False

    def _count(self) -> None:
        self.questions += 1
        if self.questions >= self._most_questions:
            raise Stopped

    def roll(self, roll: Roll[T], rule: str, seat: str | None, what: str, /, **fields: object) -> T:
        self.came_to_dice = True
        if self._stops_at_dice:
            raise Stopped
        self._plan, self._steer = (), None
        self._count()
        return self._dice.read(roll, rule, seat, fields)

    def ask(self, ask: Ask[T]) -> T:
        if (self._plan or self._steer) and ask.seat() == self._seat:
            return super().ask(ask)
        self._count()
        return self.unasked(ask, heeds_orders=self._seat in (None, ask.seat()))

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
        self.round_starts.append(self.questions)
        self._dice.round += 1
        if self._seat and len(self.round_starts) >= self._most_rounds:
            self.judgement = self._battle.chance_of_winning(self, self._seat)
            raise Stopped


class ImaginedPlayout(Playout):
    """A battle that picks up where the game stands. The seat's first real choice in it takes the answer, if it can."""

    _is_answered = False

    @property
    def _is_early(self) -> bool:
        return bool(self._plan) and not self._is_answered

    def roll(self, roll: Roll[T], rule: str, seat: str | None, what: str, /, **fields: object) -> T:
        if self._is_early:
            return self._dice.read(roll, rule, seat, fields)
        return super().roll(roll, rule, seat, what, **fields)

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


def open_choices(decision: Decision[T], viewer: str | None) -> dict[str, T]:
    """The answers that a search may give, by their spelling, with doctrine's first. It knows the viewer's orders."""
    is_known, ask = viewer in (None, decision.seat), decision.ask
    if is_known and decision.order is not NO_ORDER:
        choices = [decision.order]
    elif (
        decision.is_premise
        or decision.is_game_masters
        or (isinstance(ask, Ask) and ask.betrays_orders and not is_known)
    ):
        choices = [decision.doctrine()]
    else:
        options = decision.options()
        choices = [decision.doctrine(), *(filter(ask.is_searched, options) if isinstance(ask, Ask) else options)]
    return {str(decision.spell(choice)): choice for choice in choices}

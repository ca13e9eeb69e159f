"""The one way to fight on from a moment, at any table.

`fight` is plain Python, so it is run again behind an adapter. Finished steps return at once, with the parts as they
left them. Only the open steps run, in silence and on their recorded answers, until they reach the present.
"""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from typing import Any, TypeVar, cast

from fracas.engine.decisions import Decision
from fracas.engine.dice import Roll
from fracas.engine.moments import TOGETHER, UNREAD, Did, Mark, Moment, meaning, question_name, step_name
from fracas.engine.narration import Teller
from fracas.engine.relay import Relay
from fracas.engine.state import Part, Tally
from fracas.engine.table import Board, Call, Table

T = TypeVar("T")
Item = TypeVar("Item")


class Misfit(Exception):
    """The open steps do not do what the trail says that they did."""

    def __init__(self, fitting: int) -> None:
        #: How many marks they do follow.
        self.fitting = fitting
        #: What they do next instead, with a result that could stand in for it.
        self.instead: Mark | None = None


class _ReachedChoices(BaseException):
    """The simultaneous choices that are being run again are the ones that the battle waits for."""


class Resumer(Relay):
    """Stands between one open step and a table. It answers from the trail while it can, and then only passes things on.

    It stays `attended`, as the table that made the trail was.
    """

    def __init__(self, table: Board, moment: Moment, began: int) -> None:
        super().__init__(table)
        self.attended, self.moment = True, moment
        #: The place in the trail of the mark that is due.
        self.due = began + 1
        self.is_behind = self.due < len(moment.trail)
        self.listening = self.is_behind or table.listening
        self.listener = Teller() if self.is_behind else table
        self._past = list(moment.trail[began].values)
        self._chosen: list[Mark] = []
        self._choosing = 0

    def for_inner_step(self, table: Board, began: int) -> "Resumer":
        return Resumer(table, self.moment, began)

    def run(self, call: Call) -> Any:
        result = call.run(self)
        if self.is_behind:
            raise Misfit(self.due)
        return result

    def _take(self, name: str, *allowed: Did) -> Mark:
        mark = self.moment.trail[self.due]
        if mark.name != name or mark.did not in allowed:
            raise Misfit(self.due)
        self.due += 1
        self._past = list(mark.values)
        if mark.did is Did.BEGAN or self.due == len(self.moment.trail):
            self.is_behind, self.listening, self.listener = False, self.table.listening, self.table
        if mark.did is Did.WAITED:
            self._chosen = list(self.moment.chosen)
        return mark

    @property
    def _runs_here(self) -> bool:
        """Whether inner rules must run behind this adapter, to be given their answers."""
        return self.is_behind or bool(self._chosen)

    def __getitem__(self, part: Part[T], /) -> T:
        return cast(T, self._past[part.index]) if self.is_behind else self.table[part]

    def __setitem__(self, part: Part[T], value: T, /) -> None:
        if self.is_behind:
            self._past[part.index] = value
        else:
            self.table[part] = value

    def roll(self, roll: Roll[T], rule: str, seat: str | None, what: str, /, **fields: object) -> T:
        if self.is_behind and not roll.dice.number:
            return roll.read(())
        if self.is_behind and (mark := self._take(question_name(rule, seat), Did.ROLLED, Did.WAITED)).reply:
            return self.reading(mark, roll)
        return self.table.roll(roll, rule, seat, what, **fields)

    def reading(self, mark: Mark, roll: Roll[T]) -> T:
        return cast(T, mark.result)

    def decide(self, decision: Decision[T]) -> T:
        name = question_name(decision.rule, decision.seat)
        if self.is_behind and self._choosing and self.moment.trail[self.due].did is Did.WAITED:
            self._take(TOGETHER, Did.WAITED)
            raise _ReachedChoices
        if self.is_behind and (mark := self._take(name, Did.DECIDED, Did.WAITED)).did is Did.DECIDED:
            return self.choice(mark, decision)
        for place, mark in enumerate(self._chosen):
            if mark.name == name:
                return self.choice(self._chosen.pop(place), decision)
        return self.table.decide(decision)

    def choice(self, mark: Mark, decision: Decision[T]) -> T:
        return meaning(str(mark.reply), decision) if mark.result is UNREAD else cast(T, mark.result)

    def together(self, choose: Callable[[Item], T], items: Iterable[Item]) -> list[T]:
        items = list(items)
        if self.is_behind:
            self._choosing += 1
            try:
                return Board.together(self, choose, items)
            except _ReachedChoices:
                if self._choosing > 1:
                    raise
            finally:
                self._choosing -= 1
            try:
                return self.table.together(choose, items)
            finally:
                self._chosen = []
        return self.table.together(choose, items)

    def call_step(self, call: Call) -> Any:
        if self._choosing or self._chosen:
            return call.run(self)
        if not self.is_behind:
            return self.table.call_step(call)
        mark = self._take(step_name(call.function), Did.FINISHED, Did.BEGAN)
        if mark.did is Did.FINISHED:
            return mark.result
        # The rest of it is a step to the table too, so that odds merge equal battles when it returns.
        return self.table.call_step(call._replace(function=OpenStep(self, self.due - 1, call.function)))

    def call_rule(self, call: Call) -> Any:
        return call.run(self) if self._runs_here else self.table.call_rule(call)

    def call_query(self, call: Call) -> Any:
        return call.run(self) if self.is_behind else self.table.call_query(call)

    def each(self, rule: Callable[[Table, T, Item], T], state: T, items: Iterable[Item]) -> T:
        return super().each(rule, state, items) if self._runs_here else self.table.each(rule, state, items)

    def repeat(self, rule: Callable[[Table, T], T], state: T, until: Callable[[T], bool]) -> T:
        return super().repeat(rule, state, until) if self._runs_here else self.table.repeat(rule, state, until)

    def add(self, tally: Tally[int], amount: int = 1) -> None:
        return Board.add(self, tally, amount) if self.is_behind else self.table.add(tally, amount)

    def keeps(self, tally: Tally[Any]) -> bool:
        return self.is_behind or self.table.keeps(tally)

    def lastly(self, fills: Collection[Tally[Any]], step: Callable[..., None], *args: object) -> None:
        return step(self, *args) if self.is_behind else self.table.lastly(fills, step, *args)


@dataclass(frozen=True, eq=False)
class OpenStep:
    """The rest of a step that has begun."""

    caller: Resumer
    began: int
    function: Callable[..., Any]

    def __call__(self, table: Board, /, *args: object, **kwargs: object) -> Any:
        return self.caller.for_inner_step(table, self.began).run(Call(self.function, args, kwargs))


def resume(fight: Callable[[Board], object], table: Board, moment: Moment) -> None:
    """Fight on to the end, at a table whose parts are the moment's. Raises `Misfit` if it goes another way."""
    if not moment.is_over:
        Resumer(table, moment, 0).run(Call(fight))

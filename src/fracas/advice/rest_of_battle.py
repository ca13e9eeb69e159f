"""The rest of a game as a battle of its own, so that its odds come from the same engines as a scenario's."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from fracas.engine import (
    NO_ORDER,
    Ask,
    Battle,
    Block,
    Board,
    Decision,
    Doctrine,
    Fact,
    Headline,
    Position,
    Roll,
    Stakes,
    State,
    Table,
    Tally,
)
from fracas.engine.moments import Moment
from fracas.engine.relay import Relay
from fracas.engine.resuming import resume
from fracas.engine.state import Snapshot
from fracas.engine.table import Call

T = TypeVar("T")
Item = TypeVar("Item")


class _StateAt(State):
    is_midway = True

    def __init__(self, state: State, moment: Moment) -> None:
        self.parts, self.read_by_rules, self.memos = state.parts, state.read_by_rules, state.memos
        self._moment = moment

    def start(self) -> Snapshot:
        return self._moment.snapshot


class RestOfBattle(Battle):
    """Fights on from a moment. With a seat, the other seats' orders are left to doctrine."""

    def __init__(self, battle: Battle, moment: Moment, seat: str | None, facts: Mapping[str, Fact]) -> None:
        self.battle, self._moment, self._seat, self._facts = battle, moment, seat, facts
        self.state, self.seats, self.usual_trials = _StateAt(battle.state, moment), battle.seats, battle.usual_trials

    def fight(self, t: Board) -> None:
        resume(self.battle.fight, t if self._seat is None else _WithoutOrders(t, self._seat), self._moment)

    def facts(self) -> Mapping[str, Fact]:
        return self._facts

    def view(self, p: Position, seat: str | None) -> Sequence[Block]:
        return self.battle.view(p, seat)

    def headlines(self) -> Sequence[Headline]:
        return self.battle.headlines()

    def side_of(self, seat: str) -> str:
        return self.battle.side_of(seat)

    def stakes(self) -> Stakes:
        return self.battle.stakes()

    def doctrine_for(self, ask: Ask[Any]) -> Doctrine:
        return self.battle.doctrine_for(ask)


@dataclass(frozen=True)
class _Unordered:
    """A rule or a step, run behind `_WithoutOrders`."""

    function: Callable[..., Any]
    seat: str

    def __call__(self, table: Board, /, *args: object, **kwargs: object) -> Any:
        return self.function(_WithoutOrders(table, self.seat), *args, **kwargs)


class _WithoutOrders(Relay):
    """It stays `attended`, since what an unattended table leaves out depends on everybody's orders."""

    def __init__(self, table: Board, seat: str) -> None:
        super().__init__(table)
        self._seat, self.attended, self.memoises = seat, True, table.memoises

    def decide(self, decision: Decision[T]) -> T:
        is_known = decision.seat == self._seat or decision.order is NO_ORDER
        return self.table.decide(decision if is_known else replace(decision, order=NO_ORDER))

    def roll(self, roll: Roll[T], rule: str, seat: str | None, what: str, /, **fields: object) -> T:
        return self.table.roll(roll, rule, seat, what, **fields)

    def lastly(self, fills: Collection[Tally[Any]], step: Callable[..., None], *args: object) -> None:
        self.table.lastly(fills, _Unordered(step, self._seat), *args)

    def each(self, rule: Callable[[Table, T, Item], T], state: T, items: Iterable[Item]) -> T:
        return self.table.each(_Unordered(rule, self._seat), state, items)  # type: ignore[arg-type]

    def repeat(self, rule: Callable[[Table, T], T], state: T, until: Callable[[T], bool]) -> T:
        return self.table.repeat(_Unordered(rule, self._seat), state, until)  # type: ignore[arg-type]

    def call_step(self, call: Call) -> Any:
        return self.table.call_step(call._replace(function=_Unordered(call.function, self._seat)))

    def call_rule(self, call: Call) -> Any:
        return self.table.call_rule(call._replace(function=_Unordered(call.function, self._seat)))

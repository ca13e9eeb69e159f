"""A table that stands in front of another, and passes everything on. Subclasses step in where they must."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from typing import Any, TypeVar

from fracas.engine.blocks import Block
from fracas.engine.decisions import Decision
from fracas.engine.dice import Roll
from fracas.engine.events import Audience
from fracas.engine.narration import Teller
from fracas.engine.state import Part, Tally
from fracas.engine.table import Board, Call

T = TypeVar("T")
Item = TypeVar("Item")


class Relay(Board):
    memoises = True

    def __init__(self, table: Board) -> None:
        self.table, self.players, self.attended = table, table.players, table.attended
        self.listener: Teller = table

    def __getitem__(self, part: Part[T], /) -> T:
        return self.table[part]

    def __setitem__(self, part: Part[T], value: T, /) -> None:
        self.table[part] = value

    def add(self, tally: Tally[int], amount: int = 1) -> None:
        self.table.add(tally, amount)

    def keeps(self, tally: Tally[Any]) -> bool:
        return self.table.keeps(tally)

    def decide(self, decision: Decision[T]) -> T:
        return self.table.decide(decision)

    def together(self, choose: Callable[[Item], T], items: Iterable[Item]) -> list[T]:
        return self.table.together(choose, items)

    def call_query(self, call: Call) -> Any:
        return self.table.call_query(call)

    def heard_by(self, audience: Callable[[], Audience]) -> AbstractContextManager[None]:
        return self.table.heard_by(audience)

    def tell(self, rule: str, template: str, /, **fields: object) -> None:
        self.listener.tell(rule, template, **fields)

    def retell(self, roll: Roll[Any], rule: str, seat: str | None, what: str, /, **fields: object) -> None:
        self.listener.retell(roll, rule, seat, what, **fields)

    def skip(self, rule: str, template: str, /, **fields: object) -> None:
        self.listener.skip(rule, template, **fields)

    def heading(self, rule: str, template: str, /, **fields: object) -> None:
        self.listener.heading(rule, template, **fields)

    def subheading(self, rule: str, template: str, /, **fields: object) -> None:
        self.listener.subheading(rule, template, **fields)

    def show(self, rule: str, block: Callable[[], Block]) -> None:
        self.listener.show(rule, block)

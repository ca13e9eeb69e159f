"""What the decisions of a side have in common."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, TypeVar

from fracas.engine import Ask, Position
from fracas.errors import IllegalAnswer
from fracas.rulesets.fan_council.rules.state import Side

T = TypeVar("T")


class SideAsk(Ask[T]):
    side: Side
    # A campaign stores each answer under its question's number within the fight.
    is_put_when_forced = True

    def seat(self) -> str:
        return self.side.name


class Menu(SideAsk[T]):
    """A choice among fixed answers."""

    labels: ClassVar[Mapping[Any, str]]

    def options(self, p: Position) -> Sequence[T]:
        return list(self.labels)

    def label(self, p: Position, answer: T) -> str:
        return self.labels[answer]


class Premise(Menu[T]):
    """A choice that a scenario takes for granted, so that advice starts at a later one."""

    def is_premise(self) -> bool:
        return True


class Ordered(Menu[bool]):
    """Put only for what the scenario orders, since advice may not know of that order."""

    labels: ClassVar = {False: "No", True: "Yes"}

    def order(self, p: Position) -> bool:
        return True


class Percentage(SideAsk[int]):
    least: ClassVar[int]

    def label(self, p: Position, answer: int) -> str:
        return f"{answer}%"

    def parse(self, p: Position, text: str) -> int:
        digits = text.removesuffix("%").strip()
        if not (digits.isascii() and digits.isdigit() and len(digits) < 4 and self.least <= int(digits) <= 100):
            raise IllegalAnswer(f"give a whole percentage from {self.least} to 100", self.rule)
        return int(digits)

"""What the decisions of a combat have in common."""

from collections.abc import Sequence
from typing import TypeVar

from fracas.engine import Ask, Position
from fracas.rulesets.medium_frontier.rules.orders import Combat, Orders
from fracas.rulesets.medium_frontier.rules.state import NONE, Stack

T = TypeVar("T")


class CombatAsk(Ask[T]):
    combat: Combat

    def orders(self, p: Position) -> Orders:
        return self.combat.orders(p, self.seat())

    def arises(self, p: Position) -> bool:
        return not self.combat.is_scripted(p, self.seat())


class PlayerAsk(CombatAsk[T]):
    player: str

    def seat(self) -> str:
        return self.player


class Confirm(PlayerAsk[bool]):
    """Yes comes first, as the usual answer."""

    def options(self, p: Position) -> Sequence[bool]:
        return True, False


class StackAsk(CombatAsk[T]):
    stack: Stack

    def seat(self) -> str:
        return self.stack.owner

    def pieces(self, answer: T) -> tuple[str, ...]:
        return (self.stack.name,)


class ChooseTarget(StackAsk[str]):
    declined = NONE
    targets: Sequence[str]

    def options(self, p: Position) -> Sequence[str]:
        return NONE, *self.targets

    def pieces(self, target: str) -> tuple[str, ...]:
        return () if target == NONE else (self.stack.name, target)

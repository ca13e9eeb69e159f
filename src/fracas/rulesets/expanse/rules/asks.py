"""What the decisions of a ship's side have in common."""

from collections.abc import Sequence
from typing import TypeVar

from fracas.engine import Ask, Narrator, Position, narration
from fracas.rulesets.expanse.rules.state import Ship
from fracas.rulesets.expanse.rules.terms import HARDEST_BURN, STAMINA_TN

T = TypeVar("T")


class ShipAsk(Ask[T]):
    ship: Ship

    def seat(self) -> str:
        return self.ship.side


@narration
def tell_if_forbidden(t: Narrator, ship: Ship, action: str, rule: str, order: object) -> None:
    """Of an order that an effect keeps from being carried out."""
    if order and (cause := ship.effects.forbidden_by(t, action)):
        template = "{ship} cannot {action}: {cause} forbids it"
        t.skip_order(ship.side, rule, template, ship=ship, action=action, cause=cause)


class Burn(ShipAsk[int]):
    declined = 0

    def options(self, p: Position) -> Sequence[int]:
        """EX-48: not with the reactor offline."""
        is_barred = p[self.ship.reactor_offline] or self.ship.effects.forbidden_by(p, "burn")
        return range(1 if is_barred else HARDEST_BURN + 1)

    def label(self, p: Position, g: int) -> str:
        passed = f"{g // 2}d6" if g > 1 else "no"
        return f"+{g}: Stamina TN {STAMINA_TN + g}, for {passed} damage, or {g}d6 on a failure" if g else "No burn"

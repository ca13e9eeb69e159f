"""How traits and house rules reach units, with no table under them. `rules-effects.toml` lists what they can name."""

from collections.abc import Iterable

from fracas.engine import Board, Carrier, EffectHooks, Position
from fracas.rulesets.infinite_frontiers.rules.damage import Blow, suffer
from fracas.rulesets.infinite_frontiers.rules.orders import Verb
from fracas.rulesets.infinite_frontiers.rules.state import Unit, Weapon, is_present
from fracas.rulesets.infinite_frontiers.rules.terms import TALENTS


class UnitHooks(EffectHooks):
    """With no table there is no AP, so a cost is taken as paid."""

    def __init__(self, units: Iterable[Unit], weapons: Iterable[Weapon]) -> None:
        self._carriers: tuple[Carrier, ...] = (*units, *weapons)

    def carriers(self) -> Iterable[Carrier]:
        return self._carriers

    def readings(self, carrier: Carrier) -> dict[str, object]:
        if not isinstance(unit := carrier, Unit):
            return {"talent": carrier.talent, "ap_cost": carrier.ap_cost} if isinstance(carrier, Weapon) else {}
        return {
            **dict.fromkeys(TALENTS, 0),
            **unit.talents,
            "in_hand": lambda p: p[unit.in_hand] or "",
            "moved": lambda p: Verb.MOVE in p[unit.used],
            "taking_cover": lambda p: p[unit.in_cover],
            "on_overwatch": lambda p: p[unit.on_overwatch],
        }

    def is_present(self, p: Position, unit: Unit) -> bool:
        return is_present(p, unit)

    def can_pay(self, p: Position, unit: Unit, cost: str, amount: int) -> bool:
        return True

    def pay(self, t: Board, unit: Unit, cost: str, amount: int) -> None:
        return

    def inflict(self, t: Board, unit: Unit, harm: str, amount: int) -> None:
        if harm != "ap" and is_present(t, unit):
            armor = max(0, unit.effects.stat(t, "armor", unit.armor)) if harm == "damage" else 0
            suffer(t, unit, 1, Blow(amount, armor))

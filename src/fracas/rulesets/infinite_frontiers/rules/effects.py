"""How traits and house rules reach units, and a game on a table. `rules-effects.toml` lists what they can name."""

from collections.abc import Iterable

from fracas.engine import Board, Carrier, EffectHooks, Position
from fracas.rulesets.infinite_frontiers.rules.damage import Blow, suffer
from fracas.rulesets.infinite_frontiers.rules.game import Game, Terrain
from fracas.rulesets.infinite_frontiers.rules.geometry.ground import under
from fracas.rulesets.infinite_frontiers.rules.mission import remove_defeated
from fracas.rulesets.infinite_frontiers.rules.morale import check_morale_if_due
from fracas.rulesets.infinite_frontiers.rules.orders import Verb
from fracas.rulesets.infinite_frontiers.rules.squads import ap_of
from fracas.rulesets.infinite_frontiers.rules.state import Unit, Weapon, is_present
from fracas.rulesets.infinite_frontiers.rules.terms import TALENTS


class UnitHooks(EffectHooks):
    """With no table there is no AP, so a cost is taken as paid."""

    def __init__(self, units: Iterable[Unit], others: Iterable[Carrier]) -> None:
        self._carriers: tuple[Carrier, ...] = (*units, *others)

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


class TableHooks(UnitHooks):
    """A table adds terrain, AP and casualties."""

    def __init__(self, game: Game, weapons: Iterable[Weapon]) -> None:
        super().__init__(game.units.values(), [*weapons, *game.terrain])
        self._game = game

    def readings(self, carrier: Carrier) -> dict[str, object]:
        readings, game = super().readings(carrier), self._game
        if isinstance(unit := carrier, Unit):
            readings["ap"] = lambda p: p[ap_of(p, game, unit)]
            readings["yet_to_act"] = lambda p: p[unit.rank] > 0
            readings["terrain"] = lambda p: tuple(terrain.name for terrain in self.places_of(p, unit))
        return readings

    def is_present(self, p: Position, unit: Unit) -> bool:
        """IF-R21: everything stops when the game is won."""
        return is_present(p, unit) and not self._game.is_won(p)

    def places_of(self, p: Position, unit: Unit) -> list[Terrain]:
        pieces = under(self._game.ground, p[unit.at])
        return [terrain for terrain in self._game.terrain if terrain.piece in pieces]

    def can_pay(self, p: Position, unit: Unit, cost: str, amount: int) -> bool:
        return p[ap_of(p, self._game, unit)] >= amount

    def pay(self, t: Board, unit: Unit, cost: str, amount: int) -> None:
        t[ap_of(t, self._game, unit)] -= amount
        t.add(unit.ap_spent, amount)

    def inflict(self, t: Board, unit: Unit, harm: str, amount: int) -> None:
        game = self._game
        if harm == "ap":
            ap = ap_of(t, game, unit)
            t[ap] = max(0, t[ap] - amount)
        elif self.is_present(t, unit):
            super().inflict(t, unit, harm, amount)
            remove_defeated(t, game, [unit])
            check_morale_if_due(t, game, unit)

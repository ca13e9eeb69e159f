"""How traits and house rules reach a game on a table: its terrain, AP and casualties."""

from collections.abc import Iterable

from fracas.engine import Board, Carrier, Position
from fracas.rulesets.infinite_frontiers.rules.casualties import check_morale_if_due, remove_defeated
from fracas.rulesets.infinite_frontiers.rules.effects import UnitHooks
from fracas.rulesets.infinite_frontiers.rules.game import Game, Terrain
from fracas.rulesets.infinite_frontiers.rules.geometry import under
from fracas.rulesets.infinite_frontiers.rules.squads import ap_of
from fracas.rulesets.infinite_frontiers.rules.state import Unit, Weapon, is_present


class TableHooks(UnitHooks):
    def __init__(self, game: Game, weapons: Iterable[Weapon]) -> None:
        super().__init__(game.units.values(), weapons)
        self._game = game

    def carriers(self) -> Iterable[Carrier]:
        return *super().carriers(), *self._game.terrain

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

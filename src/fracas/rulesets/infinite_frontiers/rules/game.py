"""A game on a table: the ground, the sides and the mission."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from fracas.engine import Effects, Part, Position, Tally, remembered
from fracas.rulesets.infinite_frontiers.rules.geometry.ground import Ground, Piece, stand
from fracas.rulesets.infinite_frontiers.rules.measures import Figure, Point
from fracas.rulesets.infinite_frontiers.rules.orders import Vocabulary
from fracas.rulesets.infinite_frontiers.rules.state import GONE, NOBODY, Unit
from fracas.rulesets.infinite_frontiers.rules.terms import ObjectiveKind, SquadAp
from fracas.rulesets.infinite_frontiers.scenario.fields import Options

ARMS_LENGTH = 1


@dataclass(frozen=True, eq=False)
class Side:
    name: str
    #: Those with a squad, and then the rest, in file order.
    units: tuple[Unit, ...]
    priority: tuple[Unit, ...]
    bonus: tuple[Unit, ...]
    vp: Part[int]
    bonuses_this_round: Part[int]
    bonus_ap: Tally[int]


@dataclass(frozen=True, eq=False)
class Objective:
    name: str
    kind: ObjectiveKind
    vp: int
    radius: float
    at: Part[Point]
    holder: Part[str]
    carrier: Part[str | None]

    @cached_property
    def is_held(self) -> bool:
        """Whether it is scored by standing near it, and not by the Interact action."""
        return self.kind is ObjectiveKind.HOLD

    @cached_property
    def reach(self) -> float:
        """IF-R20: how near a unit must be to hold it, work it or pick it up."""
        return self.radius if self.is_held else ARMS_LENGTH


@dataclass(frozen=True, eq=False)
class Terrain:
    """A piece of the ground, with the traits that it has in this game."""

    name: str
    piece: Piece
    effects: Effects


class Trace(NamedTuple):
    """A move or a shot, kept for the round's drawing."""

    style: Literal["move", "hit", "miss"]
    unit: str
    points: tuple[Point, ...]
    target: str = ""


class Spotlight(NamedTuple):
    """The unit whose decision it is, and how far it can afford to go: 0 where it cannot."""

    unit: str
    move: int
    sprint: int = 0


@dataclass(frozen=True, eq=False)
class Game:
    options: Options
    rounds: int
    environment: int
    ground: Ground
    terrain: tuple[Terrain, ...]
    #: In file order.
    units: Mapping[str, Unit]
    sides: Mapping[str, Side]
    objectives: Mapping[str, Objective]
    round: Part[int]
    winner: Part[str]
    acting: Tally[Spotlight | None]
    traces: Tally[tuple[Trace, ...]]

    @cached_property
    def enemies(self) -> Mapping[str, tuple[Unit, ...]]:
        """For each side, the units of all the others."""
        return {side: tuple(unit for unit in self.units.values() if unit.side != side) for side in self.sides}

    @cached_property
    def shares_ap(self) -> bool:
        """IF-R4: whether a squad spends its Leader's AP."""
        return self.options.squad_ap is SquadAp.SHARED

    @cached_property
    def has_effects(self) -> bool:
        return any(unit.has_effects for unit in self.units.values())

    def vocabulary(self, unit: Unit) -> Vocabulary:
        return Vocabulary(self.units, self.objectives, unit.weapons)

    def figure(self, p: Position, unit: Unit) -> Figure:
        return stand(self.ground, p[unit.at], unit.radius, unit.height)

    def enemies_of(self, p: Position, unit: Unit) -> Mapping[Unit, Figure]:
        """Those on the table, with where they stand."""
        return _standing(p, self, unit.side, False)

    def friends_of(self, p: Position, unit: Unit) -> Mapping[Unit, Figure]:
        """Those on the table, itself among them, with where they stand."""
        return _standing(p, self, unit.side, True)

    def figure_at(self, point: Point, unit: Unit) -> Figure:
        return stand(self.ground, point, unit.radius, unit.height)

    def marker(self, p: Position, objective: Objective) -> Figure:
        """Where an objective is. An item goes with its carrier."""
        carrier = p[objective.carrier]
        return stand(self.ground, p[self.units[carrier].at if carrier else objective.at], 0, 0)

    def is_won(self, p: Position) -> bool:
        return p[self.winner] != NOBODY


@remembered
def _standing(p: Position, game: Game, side: str, own: bool) -> Mapping[Unit, Figure]:
    units = [unit for unit in game.units.values() if (unit.side == side) is own]
    return {unit: game.figure(p, unit) for unit in on_table(p, units)}


def on_table(p: Position, units: Iterable[Unit]) -> list[Unit]:
    return [unit for unit in units if p[unit.state] not in GONE]

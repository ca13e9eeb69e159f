"""A combat that may be fought, with the orders that both sides have given for it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple, TypeVar

from fracas.engine import NO_ORDER, NoOrder, Position, Tally, Teller
from fracas.errors import FieldPath
from fracas.rulesets.medium_frontier.rules.burns import Demand
from fracas.rulesets.medium_frontier.rules.forecast import Forecast, forecast_damage, forecast_limits
from fracas.rulesets.medium_frontier.rules.legality import Move, Objection
from fracas.rulesets.medium_frontier.rules.scene import Scene
from fracas.rulesets.medium_frontier.rules.state import Beam, Cards, CombatResult, PlayerTurn, Sides, Stack

T = TypeVar("T")


@dataclass(frozen=True, eq=False, kw_only=True)
class Orders:
    """As in the file, both sides' orders stand together. Each belongs to the owner of the unit that acts."""

    scripted: frozenset[str] = frozenset()
    form: tuple[Move, ...] = ()
    stay_out: tuple[str, ...] = ()
    discard: Cards = ()
    jettison: Mapping[str, Fraction] = field(default_factory=dict)
    thruster: Mapping[str, str] = field(default_factory=dict)
    ram: Mapping[str, str] = field(default_factory=dict)
    miss: tuple[str, ...] = ()
    ground: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    evade: tuple[str, ...] = ()
    #: Each under its place in the file's list.
    beams: Mapping[int, Beam] = field(default_factory=dict)
    hold_fire: tuple[str, ...] = ()
    capture: bool | None = None
    pay: tuple[str, ...] = ()
    #: Stacks and cards that their owners' orders count on, now or later, and that doctrine must not spend.
    spoken_for: frozenset[str] = frozenset()

    def by_script(self, player: str, answer: T) -> T | NoOrder:
        """What a scripted player does when he has no order."""
        return answer if player in self.scripted else NO_ORDER

    def yes_if(self, listed: bool, player: str) -> bool | NoOrder:
        """The answer of an order that lists those who say yes."""
        return listed or self.by_script(player, False)

    def counts_on(self, stack: Stack) -> bool:
        return not self.spoken_for.isdisjoint([stack.name, *(card.name for card in stack.cards)])

    def attacks_with(self, stack: Stack) -> bool:
        """Whether the stack has orders to fire or to attack on the ground."""
        weapons = [beam.by for beam in self.beams.values()]
        return bool(self.ground.get(stack.name)) or any(card.name in weapons for card in stack.cards)


_NO_ORDERS = Orders()


@dataclass(frozen=True, eq=False, kw_only=True)
class Combat:
    turn: PlayerTurn
    sides: Sides
    #: A combat that a person adds has no name, and no facts of its own.
    name: str = ""
    result: Tally[CombatResult] | None = None
    written: Orders = _NO_ORDERS
    #: In a rehearsal, hears of each void order, by its place among the combat's fields.
    on_void: Callable[[FieldPath, Objection], None] | None = None

    @property
    def is_interrupt(self) -> bool:
        return self.sides.attacker != self.turn.phasing

    def scene(self, p: Position) -> Scene:
        turn, sides, now = self.turn, self.sides, self.turn.now
        declared = p[now.involved], p[now.rams], p[now.assaults], p[now.evaders], p[now.beams], p[now.blame]
        stacks, limits = turn.stacks_of(p, *sides.players), forecast_limits(p, turn, sides)
        return Scene(turn, sides, stacks, p[turn.factory], *declared, limits)

    def forecast(self, p: Position) -> Forecast:
        return forecast_damage(p, self.turn, self.sides)

    def orders(self, p: Position, player: str) -> Orders:
        """The orders that bind a player. Ask afresh after another's decision, at which advice may set them aside."""
        return self.written if p[self.turn.players[player].under_orders] else _NO_ORDERS

    def is_scripted(self, p: Position, player: str) -> bool:
        return player in self.orders(p, player).scripted

    def demand(self, p: Position, scene: Scene, stack: Stack, target: str | None = None) -> Demand:
        """What it takes to ram a target or, with none, to evade, by the ordered thruster if there is one."""
        return scene.demand(stack, target, self.orders(p, stack.owner).thruster.get(stack.name))

    def void(self, t: Teller, player: str, order: str, objection: Objection, where: FieldPath | None = None) -> None:
        """Tell a player that his order cannot be carried out. Orders that hold only "if able" give no `where`."""
        template = "{player}'s order to {order} is void: {cause}"
        t.skip_order(player, objection.rule, template, player=player, order=order, cause=objection.cause)
        if where and self.on_void:
            self.on_void(where, objection._replace(cause=f"{player} cannot {order}: {objection.cause}"))


class Agenda(NamedTuple):
    """MF-R18: the written combats, in the order in which they are fought."""

    before: tuple[Combat, ...]
    interrupts: tuple[Combat, ...]
    after: tuple[Combat, ...]
    #: The other players, in turn order from the phasing player.
    others: tuple[str, ...]

    @property
    def combats(self) -> tuple[Combat, ...]:
        return self.before + self.interrupts + self.after

    def is_scripted(self, player: str) -> bool:
        """Whether a player does only what is ordered in all his combats, and so between them too."""
        his = [combat for combat in self.combats if player in combat.sides.players]
        return bool(his) and all(player in combat.written.scripted for combat in his)

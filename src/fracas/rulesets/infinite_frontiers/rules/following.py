"""A Leader's Move, with the followers who come along free (IF-6, IF-R6)."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from fracas.engine import NO_ORDER, Ask, Board, Keyword, NoOrder, Position, step
from fracas.errors import IllegalAnswer
from fracas.rulesets.infinite_frontiers.rules.formation import (
    Advance,
    fall_in,
    in_step,
    lead,
    places_in_formation,
    station,
)
from fracas.rulesets.infinite_frontiers.rules.game import Game, Spotlight
from fracas.rulesets.infinite_frontiers.rules.labels import described_stop
from fracas.rulesets.infinite_frontiers.rules.measures import Point
from fracas.rulesets.infinite_frontiers.rules.movement import Stride, allowance, go
from fracas.rulesets.infinite_frontiers.rules.orders import ACTION_OF, PASS, Order, Verb, going, read_order
from fracas.rulesets.infinite_frontiers.rules.squads import followers
from fracas.rulesets.infinite_frontiers.rules.state import Unit

_PLACES_OFFERED = 6


class Following(Keyword):
    IN_STEP = "in-step"
    ELSEWHERE = "elsewhere"
    STAY = "stay"


_LABELS = {
    Following.IN_STEP: "Follow in step, keeping its place in the squad",
    Following.ELSEWHERE: "Follow, to a place that you pick",
    Following.STAY: "Stay, and keep its own Move",
}


@step("IF-6")
def gather_squad(t: Board, game: Game, advance: Advance) -> tuple[Stride, tuple[Stride, ...], tuple[Unit, ...]]:
    """Before anybody moves: the Leader's move, the moves made in step with it, and who else wants to come."""
    mobile = [unit for unit in followers(t, game, advance.unit) if allowance(t, unit)]
    ways = {unit: t.ask(Follow(game, advance.unit, unit)) for unit in mobile}
    willing = [unit for unit, way in ways.items() if way is Following.IN_STEP]
    move = lead(t, game, advance, willing)
    copies = tuple(in_step(t, game, move, advance.sprinting, willing))
    placed = [copy.unit for copy in copies]
    return move, copies, tuple(unit for unit, way in ways.items() if way is not Following.STAY and unit not in placed)


class Follow(Ask[Following]):
    rule = "IF-6"
    question = "{leader} moves. Does {unit} follow, at no cost?"
    game: Game
    leader: Unit
    unit: Unit

    def seat(self) -> str:
        return self.unit.side

    def options(self, p: Position) -> Sequence[Following]:
        return tuple(_LABELS)

    def order(self, p: Position) -> Following | NoOrder:
        if (plan := self.unit.plan(p[self.game.round])) is None:
            return NO_ORDER
        return Following.STAY if any(ACTION_OF[order.verb] is Verb.MOVE for order in plan) else Following.IN_STEP

    def label(self, p: Position, way: Following) -> str:
        return _LABELS[way]


def follow(t: Board, game: Game, move: Stride) -> None:
    """It is free, but it is the follower's one Move of the turn."""
    t[move.unit.used] |= {Verb.MOVE}
    go(t, game, move, "IF-6", "follows")


@step("IF-R6")
def find_a_place(t: Board, game: Game, led: Stride, unit: Unit, sprinting: bool) -> Stride | None:
    """For a follower who will not, or cannot, copy the Leader's displacement."""
    t[game.acting] = Spotlight(unit.name, allowance(t, unit, sprinting))
    order = t.ask(asked := FallIn(game, led, unit, sprinting))
    t[game.acting] = None
    return None if order == PASS else asked.stride(t, order)


class FallIn(Ask[Order]):
    rule = "IF-R6"
    question = "Where does {unit} follow {led.unit} to? It must end in formation."
    hint = "move X,Y"
    game: Game
    led: Stride
    unit: Unit
    sprinting: bool

    def seat(self) -> str:
        return self.unit.side

    def stride(self, p: Position, order: Order) -> Stride:
        """Raises `IllegalAnswer`."""
        if order.verb is not Verb.MOVE or not order.point:
            raise IllegalAnswer('write it as "move X,Y", or "pass"', "IF-R6")
        return fall_in(p, self.game, self.led.unit, self.unit, order.point, self.sprinting)

    def places(self, p: Position) -> Iterator[Order]:
        """Those that it can reach, the nearest to its old place in the squad first."""
        near, limit = station(p, self.led, self.unit), allowance(p, self.unit, self.sprinting)
        for order in map(going, places_in_formation(p, self.game, self.led.unit, self.unit, near, limit)):
            with suppress(IllegalAnswer):
                self.stride(p, order)
                yield order

    def options(self, p: Position) -> Sequence[Order]:
        return [*islice(self.places(p), _PLACES_OFFERED), PASS]

    def parse(self, p: Position, text: str) -> Order:
        if (order := read_order(text, self.game.vocabulary(self.unit))) != PASS:
            self.stride(p, order)
        return order

    def label(self, p: Position, order: Order) -> str:
        if order == PASS:
            return "Stay behind"
        return f"Follow, at no cost, to {described_stop(p, self.game, self.stride(p, order))}"

    def point(self, p: Position, order: Order) -> Point | None:
        return None if order == PASS else self.stride(p, order).path[-1]

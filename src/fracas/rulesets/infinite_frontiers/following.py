"""A Leader's Move, with the followers who come along free (IF-6, IF-R6)."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from fracas.engine import NO_ORDER, Board, Decision, Keyword, NoOrder, Position, step
from fracas.errors import IllegalAnswer
from fracas.rulesets.infinite_frontiers import doctrine
from fracas.rulesets.infinite_frontiers.actions import Actor
from fracas.rulesets.infinite_frontiers.formation import Advance, fall_in, in_step, lead, places_in_formation, station
from fracas.rulesets.infinite_frontiers.game import Game, Spotlight
from fracas.rulesets.infinite_frontiers.labels import outlook
from fracas.rulesets.infinite_frontiers.measures import Point
from fracas.rulesets.infinite_frontiers.movement import Stride, allowance, go
from fracas.rulesets.infinite_frontiers.orders import ACTION_OF, PASS, Order, Verb, going, read_order
from fracas.rulesets.infinite_frontiers.squads import followers
from fracas.rulesets.infinite_frontiers.state import Unit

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
def muster_squad(t: Board, game: Game, advance: Advance) -> tuple[Stride, tuple[Stride, ...], tuple[Unit, ...]]:
    """Before anybody moves: the Leader's move, the moves made in step with it, and who else wants to come."""
    ways = {unit: _way_of_following(t, game, advance.unit, unit) for unit in followers(t, game, advance.unit)}
    willing = [unit for unit, way in ways.items() if way is Following.IN_STEP]
    move = lead(t, game, advance, willing)
    copies = tuple(in_step(t, game, move, advance.sprinting, willing))
    placed = [copy.unit for copy in copies]
    return move, copies, tuple(unit for unit, way in ways.items() if way is not Following.STAY and unit not in placed)


def _way_of_following(t: Board, game: Game, leader: Unit, unit: Unit) -> Following:
    order: Following | NoOrder = NO_ORDER
    if (plan := unit.plan(t[game.round])) is not None:
        order = Following.STAY if any(ACTION_OF[item.verb] is Verb.MOVE for item in plan) else Following.IN_STEP

    def usual_way() -> Following:
        """Only in a squad that the built-in player leads does a follower keep its Move for a charge."""
        charges = not leader.plans and doctrine.charge(t, Actor(game, unit))
        return Following.STAY if charges else Following.IN_STEP

    return t.decide(
        Decision(
            "IF-6",
            unit.side,
            f"{leader.name} moves. Does {unit.name} follow, at no cost?",
            options=lambda: Following,
            doctrine=usual_way,
            order=order,
            label=_LABELS.__getitem__,
        )
    )


def follow(t: Board, game: Game, move: Stride) -> None:
    """It is free, but it is the follower's one Move of the turn."""
    t[move.unit.used] |= {Verb.MOVE}
    go(t, game, move, "IF-6", "follows")


@step("IF-R6")
def find_a_place(t: Board, game: Game, led: Stride, unit: Unit, sprinting: bool) -> Stride | None:
    """For a follower who will not, or cannot, copy the Leader's displacement."""
    leader = led.unit

    def move_for(order: Order) -> Stride:
        if order.verb is not Verb.MOVE or not order.point:
            raise IllegalAnswer('write it as "move X,Y", or "pass"', "IF-R6")
        return fall_in(t, game, leader, unit, order.point, sprinting)

    def parse(text: str) -> Order:
        if (order := read_order(text, game.vocabulary(unit))) != PASS:
            move_for(order)
        return order

    def label(order: Order) -> str:
        return "Stay behind" if order == PASS else f"Follow, at no cost, to {outlook(t, game, move_for(order))}"

    def places() -> Iterator[Order]:
        return map(going, _reachable_places(t, game, led, unit, sprinting))

    t[game.acting] = Spotlight(unit.name, allowance(t, unit, sprinting))
    order = t.decide(
        Decision(
            "IF-R6",
            unit.side,
            f"Where does {unit.name} follow {leader.name} to? It must end in formation.",
            options=lambda: [*islice(places(), _PLACES_OFFERED), PASS],
            doctrine=lambda: next(places(), PASS),
            spell=str,
            label=label,
            parse=parse,
            hint="move X,Y",
        )
    )
    t[game.acting] = None
    return None if order == PASS else move_for(order)


def _reachable_places(p: Position, game: Game, led: Stride, unit: Unit, sprinting: bool) -> Iterator[Point]:
    for point in places_in_formation(p, game, led.unit, unit, station(p, led, unit), allowance(p, unit, sprinting)):
        with suppress(IllegalAnswer):
            fall_in(p, game, led.unit, unit, point, sprinting)
            yield point

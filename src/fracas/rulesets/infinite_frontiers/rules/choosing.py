"""The decision at the heart of the game: what a unit does next, in its turn or as a reaction."""

from collections.abc import Iterable, Sequence

from fracas.engine import NO_ORDER, Ask, Board, NoOrder, Position, words
from fracas.errors import IllegalAnswer
from fracas.rulesets.infinite_frontiers.rules.actions import Action, Actor, attempt, prepare
from fracas.rulesets.infinite_frontiers.rules.attack import attack_roll
from fracas.rulesets.infinite_frontiers.rules.game import Spotlight
from fracas.rulesets.infinite_frontiers.rules.labels import described
from fracas.rulesets.infinite_frontiers.rules.measures import Point
from fracas.rulesets.infinite_frontiers.rules.movement import allowance
from fracas.rulesets.infinite_frontiers.rules.orders import ACTION_OF, PASS, Order, Verb, read_order
from fracas.rulesets.infinite_frontiers.rules.pools import chances_of
from fracas.rulesets.infinite_frontiers.rules.prices import cheapest_price

_SKIPPED = '{unit} skips "{order}": {cause}'
_NO_REACTION = '{unit} cannot react with "{order}": {cause}'


def choose_action(t: Board, actor: Actor, orders: Sequence[Order] | None) -> tuple[Action | None, int]:
    """The action taken, if any, and how many of the scenario's orders have been used up or skipped on the way."""
    order, used_up = (NO_ORDER, 0) if orders is None else _first_possible(t, actor, orders)
    if actor.ap(t) < cheapest_price(t, actor.unit) * actor.markup(t):
        return None, used_up
    if t.attended and t.keeps(actor.game.acting):
        t[actor.game.acting] = _spotlight(t, actor)
    answer = t.ask((React if actor.provokers else TakeAction)(actor, order))
    t[actor.game.acting] = None
    return None if answer == PASS else prepare(t, actor, answer), used_up


def _spotlight(p: Position, actor: Actor) -> Spotlight:
    unit = actor.unit
    if not actor.may(p, Verb.MOVE):
        return Spotlight(unit.name, 0)
    return Spotlight(unit.name, allowance(p, unit), allowance(p, unit, sprinting=True) if actor.can_sprint(p) else 0)


def _first_possible(t: Board, actor: Actor, orders: Sequence[Order]) -> tuple[Order, int]:
    for place, order in enumerate(orders, start=1):
        try:
            prepare(t, actor, order)
        except IllegalAnswer as refusal:
            cause, _, rule, *_ = refusal.faults[0]
            template = _NO_REACTION if actor.provokers else _SKIPPED
            t.skip_order(actor.unit.side, rule or "IF-10", template, unit=actor.unit, order=order, cause=cause)
        else:
            return order, place
    return PASS, len(orders)


class TakeAction(Ask[Order]):
    rule = "IF-10"
    hint = "move X,Y; sprint X,Y; move NAME; attack NAME NAME..."
    actor: Actor
    planned: Order | NoOrder

    def seat(self) -> str:
        return self.actor.unit.side

    def prompt(self, p: Position) -> str:
        return f"{self.actor.unit.name} has {self.actor.ap(p)} AP. What does it do?"

    def order(self, p: Position) -> Order | NoOrder:
        return self.planned

    def options(self, p: Position) -> Sequence[Order]:
        return (PASS,)

    def shortlist(self, p: Position, suggested: Iterable[Order]) -> Sequence[Order]:
        """Those that are legal. A sprint that comes to a plain Move is offered as one."""
        legal = filter(None, (attempt(p, self.actor, order) for order in suggested))
        orders = (a.order._replace(verb=Verb.MOVE) if a.advance and not a.advance.sprinting else a.order for a in legal)
        return [*dict.fromkeys(orders), PASS]

    def parse(self, p: Position, text: str) -> Order:
        if (order := read_order(text, self.actor.game.vocabulary(self.actor.unit))) != PASS:
            prepare(p, self.actor, order)
        return order

    def label(self, p: Position, order: Order) -> str:
        if order == PASS:
            return f"Pass, keeping {self.actor.ap(p)} AP for reactions"
        return described(p, self.actor, prepare(p, self.actor, order))

    def chance(self, p: Position, order: Order) -> float | None:
        action = prepare(p, self.actor, order) if order.verb is Verb.ATTACK else None
        if not action or not action.weapon:
            return None
        needed = min(mark.difficulty.total for mark in action.marks)
        return chances_of(attack_roll(p, self.actor.unit, action.weapon, action.marks[0]))(needed)

    def pieces(self, order: Order) -> tuple[str, ...]:
        return () if order.verb is Verb.SWITCH else order.names

    def point(self, p: Position, order: Order) -> Point | None:
        """Where a move would stop."""
        stride = prepare(p, self.actor, order).stride if ACTION_OF[order.verb] is Verb.MOVE else None
        return stride.path[-1] if stride else None


class React(TakeAction):
    rule = "IF-22"

    def prompt(self, p: Position) -> str:
        provokers = words([unit for unit, _ in self.actor.provokers])
        return f"{self.actor.unit.name} has {self.actor.ap(p)} AP. Does it react to {provokers}?"

    def label(self, p: Position, order: Order) -> str:
        return "Do not react" if order == PASS else super().label(p, order)

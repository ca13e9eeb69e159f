"""The decision at the heart of the game: what a unit does next, in its turn or as a reaction."""

from collections.abc import Iterator, Sequence

from fracas.engine import NO_ORDER, Board, Decision, NoOrder, Position, only, words
from fracas.errors import IllegalAnswer
from fracas.rulesets.infinite_frontiers import doctrine
from fracas.rulesets.infinite_frontiers.actions import Action, Actor, attempt, prepare
from fracas.rulesets.infinite_frontiers.attack import attack_pool
from fracas.rulesets.infinite_frontiers.game import Spotlight
from fracas.rulesets.infinite_frontiers.labels import described
from fracas.rulesets.infinite_frontiers.measures import distance
from fracas.rulesets.infinite_frontiers.movement import allowance
from fracas.rulesets.infinite_frontiers.orders import PASS, Order, Verb, read_order
from fracas.rulesets.infinite_frontiers.pools import chance_of
from fracas.rulesets.infinite_frontiers.state import weapon_in_hand

_ENEMIES_TO_CLOSE_WITH = 2
_HINT = "move X,Y; sprint X,Y; move NAME; attack NAME NAME..."
_SKIPPED = '{unit} skips "{order}": {cause}'
_NO_REACTION = '{unit} cannot react with "{order}": {cause}'


def choose_action(t: Board, actor: Actor, orders: Sequence[Order] | None) -> tuple[Action | None, int]:
    """The action taken, if any, and how many of the scenario's orders have been used up or skipped on the way."""
    order, used_up = (NO_ORDER, 0) if orders is None else _first_possible(t, actor, orders)
    if actor.ap(t) < actor.unit.cheapest_action * actor.markup(t):
        return None, used_up
    t[actor.game.acting] = _spotlight(t, actor)
    answer = t.decide(_decision(t, actor, order))
    t[actor.game.acting] = None
    return None if answer == PASS else prepare(t, actor, answer), used_up


def _spotlight(p: Position, actor: Actor) -> Spotlight:
    game, unit, _ = actor
    if not actor.may(p, Verb.MOVE, game.options.move_ap):
        return Spotlight(unit.name, 0)
    return Spotlight(unit.name, allowance(p, unit), allowance(p, unit, sprinting=True) if actor.can_sprint(p) else 0)


def _first_possible(t: Board, actor: Actor, orders: Sequence[Order]) -> tuple[Order, int]:
    for place, order in enumerate(orders, start=1):
        try:
            prepare(t, actor, order)
        except IllegalAnswer as refusal:
            cause, _, rule, *_ = refusal.faults[0]
            with t.heard_by(lambda: only(actor.unit.side)):
                template = _NO_REACTION if actor.provokers else _SKIPPED
                t.skip(rule or "IF-10", template, unit=actor.unit, order=order, cause=cause)
        else:
            return order, place
    return PASS, len(orders)


def _decision(p: Position, actor: Actor, order: Order | NoOrder) -> Decision[Order]:
    game, unit, provokers = actor

    shortlist: list[Order] = []

    def options() -> list[Order]:
        if not shortlist:
            shortlist.extend((*dict.fromkeys(_legal_ideas(p, actor)), PASS))
        return shortlist

    def parse(text: str) -> Order:
        if (answer := read_order(text, game.vocabulary(unit))) != PASS:
            prepare(p, actor, answer)
        return answer

    def label(answer: Order) -> str:
        if answer != PASS:
            return described(p, actor, prepare(p, actor, answer))
        return "Do not react" if provokers else f"Pass, keeping {actor.ap(p)} AP for reactions"

    def chance(answer: Order) -> float | None:
        action = prepare(p, actor, answer) if answer.verb is Verb.ATTACK else None
        if not action or not action.weapon:
            return None
        needed = min(mark.difficulty.total for mark in action.marks)
        return chance_of(needed, attack_pool(p, unit, action.weapon).total)

    question = f"Does it react to {words([who for who, _ in provokers])}?" if provokers else "What does it do?"
    return Decision(
        "IF-22" if provokers else "IF-10",
        unit.side,
        f"{unit.name} has {actor.ap(p)} AP. {question}",
        options=options,
        doctrine=lambda: doctrine.reaction(p, actor) if provokers else doctrine.next_order(p, actor),
        order=order,
        spell=str,
        label=label,
        chance=chance,
        parse=parse,
        hint=_HINT,
    )


def _legal_ideas(p: Position, actor: Actor) -> Iterator[Order]:
    """A sprint that comes to a plain Move is offered as one."""
    for order in _ideas(p, actor):
        if action := attempt(p, actor, order):
            yield order._replace(verb=Verb.MOVE) if action.advance and not action.advance.sprinting else order


def _ideas(p: Position, actor: Actor) -> Iterator[Order]:
    """A shortlist, not all of it legal: every single target, stance, weapon and objective, and some good moves."""
    game, unit, _ = actor
    here = game.figure(p, unit)
    quarry = sorted(actor.quarry(p), key=lambda enemy: distance(here, game.figure(p, enemy)))
    if (weapon := weapon_in_hand(p, unit)) and actor.may(p, Verb.ATTACK, weapon.ap_cost):
        yield doctrine.best_volley(p, actor, weapon).order
        yield from (Order(Verb.ATTACK, (enemy.name,)) for enemy in quarry)
    yield from (Order(Verb.INTERACT, (name,)) for name in game.objectives)
    if actor.may(p, Verb.MOVE, game.options.move_ap):
        yield from doctrine.promising_moves(p, actor)
        landmarks = [*game.objectives, *(enemy.name for enemy in quarry[:_ENEMIES_TO_CLOSE_WITH])]
        yield from (Order(verb, (name,)) for name in landmarks for verb in (Verb.MOVE, Verb.SPRINT))
    yield from (Order(Verb.COVER), Order(Verb.OVERWATCH))
    yield from (Order(Verb.SWITCH, (name,)) for name in unit.weapons)

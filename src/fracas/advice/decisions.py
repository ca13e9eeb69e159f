"""Finds the decision that advice is asked on, and what the expert would answer."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any, TypeVar

from fracas.advice.playouts import Stopped
from fracas.advice.situation import Situation
from fracas.engine import NO_ORDER, Decision, Roll, words
from fracas.engine.pausing import DoctrinePlay, Pending
from fracas.engine.referee import SingleBoard
from fracas.engine.resuming import resume
from fracas.engine.throws import Thrown
from fracas.errors import BadInput
from fracas.games.game import Game
from fracas.games.questions import Option, Question, decision_question, option_of
from fracas.games.standpoint import Standpoint
from fracas.names import named
from fracas.scenarios import Scenario, Source, load
from fracas.scenarios.loading import battle_of

T = TypeVar("T")


def decision_in(source: Game | Source, seat: str | None, seed: int, attack: bool) -> tuple[Situation, Question]:
    """With `attack`, it is whether to attack. Where the rules have no such decision, nothing is pending."""
    if isinstance(source, Game):
        if attack:
            raise BadInput("--attack is for a scenario; in a game, ask for advice when the decision to attack comes up")
        return _pending(source, seat)
    scenario = load(source)
    seat = None if seat is None else named("seat", seat, scenario.seats)
    rules = battle_of(scenario).stakes().attack_rules if attack else ()
    if attack and not rules:
        # With no seat named, the question is the game master's, who sees both sides.
        start = Situation(Situation.of(scenario, seat).standpoint, seat, for_advice=True)
        return start, _whether_to_fight(seat or scenario.seats[0])
    if opening := opening_of(scenario, seat, seed, rules):
        return opening
    if attack:
        raise BadInput(f"this battle gives {seat or 'nobody'} {'no' if seat else 'an'} attack to declare")
    raise BadInput(
        f"this battle gives {seat or 'nobody'} {'no' if seat else 'a'} choice to make; ask for its odds instead"
    )


def _whether_to_fight(seat: str) -> Question:
    options = Option("yes", "Attack"), Option("no", "Do not attack")
    return Question(
        id=1, seat=seat, kind="decision", rule="", prompt="Do you attack?", options=options, default="yes", decline="no"
    )


def _pending(game: Game, seat: str | None) -> tuple[Situation, Question]:
    for asked in game.seats if seat is None else [seat]:
        if (question := game.pending(asked)) and question.kind == "decision":
            return Situation(game.standpoint(asked), question.seat, for_advice=True), question
    waiting = words([waiter or "the game master" for waiter in game.waiting_for])
    why = "the battle is over" if game.over else f"the game is waiting for {waiting}"
    raise BadInput(f"{'nobody has a' if seat is None else f'{seat} has no'} decision to take: {why}")


def opening_of(
    scenario: Scenario, seat: str | None, seed: int, premises: Collection[str] = ()
) -> tuple[Situation, Question] | None:
    """A seat's first open choice (with None, anybody's) or, if orders leave none, its first ordered one.

    With `premises`, it is the first choice under those rules of whether to go ahead at all, ordered or not.
    """
    for past_orders in (False,) if premises else (True, False):
        table = _Opening(scenario, seat, seed, past_orders, premises).play()
        for pending in table.waiting:
            if isinstance(decision := pending.wanted, Decision):
                standpoint = Standpoint(scenario, table.moment.chosen_by(decision.seat), (decision.rule, decision.seat))
                question = decision_question(1, decision)
                return Situation(standpoint, question.seat, for_advice=True), question
    return None


class _Opening(DoctrinePlay):
    """Plays by orders, doctrine and a seed, up to a seat's first real choice that comes after any recorded result."""

    def __init__(
        self, scenario: Scenario, seat: str | None, seed: int, past_orders: bool, premises: Collection[str]
    ) -> None:
        super().__init__(battle := battle_of(scenario), None, seed)
        self._lies_ahead = battle.without_hindsight
        self._seat, self._past_orders, self._premises = seat, past_orders, premises

    def _is_wanted(self, decision: Decision[Any]) -> bool:
        is_of_the_kind = (
            decision.is_premise and decision.rule in self._premises if self._premises else not decision.is_premise
        )
        if not is_of_the_kind or self._seat not in (None, decision.seat) or self._lies_ahead(self):
            return False
        return len(list(islice(decision.options(), 2))) > 1

    def reply(self, pending: Pending) -> str | Thrown | None:
        is_wanted = isinstance(pending.wanted, Decision) and self._is_wanted(pending.wanted)
        return None if is_wanted else super().reply(pending)

    def decide(self, decision: Decision[T]) -> T:
        order = decision.order
        if not self._past_orders and order is not NO_ORDER and self._is_wanted(decision):
            decision = replace(decision, order=NO_ORDER, doctrine=lambda: order)
        return super().decide(decision)


def experts_choice(situation: Situation) -> Option | None:
    """None if the rule set has no expert, or the scenario has an order for this or takes its answer for granted."""
    table = _UpToTheDecision(situation)
    if situation.standpoint.pending and "expert" in situation.battle.doctrines():
        with suppress(Stopped):
            resume(situation.battle.fight, table, situation.standpoint.moment)
    return table.choice


class _UpToTheDecision(SingleBoard):
    def __init__(self, situation: Situation) -> None:
        super().__init__(situation.battle, situation.standpoint.moment.snapshot)
        self._pending = situation.standpoint.pending
        self.choice: Option | None = None

    def roll(self, roll: Roll[T], rule: str, seat: str | None, what: str, /, **fields: object) -> T:
        raise Stopped

    def decide(self, decision: Decision[T]) -> T:
        if (decision.rule, decision.seat) != self._pending:
            return decision.doctrine()
        if decision.order is NO_ORDER and not decision.is_premise:
            self.choice = option_of(decision, decision.doctrine())
        raise Stopped

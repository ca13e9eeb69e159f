"""Spending Fortune to turn a die, with `fortune_on_dice` (EX-R1)."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from fracas.engine import NO_ORDER, NoOrder, Position, Table
from fracas.rulesets.expanse.rules.asks import ShipAsk
from fracas.rulesets.expanse.rules.rolls import UnreadTest, drama_place
from fracas.rulesets.expanse.rules.state import Person, Ship

#: The Fortune that it is worth to pass most tests.
USUAL_STAKE = 6


class TurnedDie(NamedTuple):
    """One die turned to a higher face. It costs that much Fortune, or double for the Drama Die."""

    cost: int
    die: int
    face: int

    def made_on(self, throw: UnreadTest) -> UnreadTest:
        faces = *throw.faces[: self.die], self.face, *throw.faces[self.die + 1 :]
        return UnreadTest(faces, throw.margin + self.face - throw.faces[self.die])


@cache
def _turns(dice: int, drama: int) -> list[TurnedDie]:
    return sorted(TurnedDie(face * (1 + (die == drama)), die, face) for die in range(dice) for face in range(2, 7))


class SpendFortune(ShipAsk[TurnedDie | None]):
    rule = "EX-R1"
    question = "{ship}: should {person} spend Fortune to succeed?"

    person: Person
    turns: list[TurnedDie]
    fortune: int
    stake: int

    def options(self, p: Position) -> list[TurnedDie | None]:
        return [None, *self.turns]

    def cheapest(self, limit: int) -> TurnedDie | None:
        return next((turn for turn in self.turns if turn.cost <= limit), None)

    def order(self, p: Position) -> TurnedDie | NoOrder | None:
        return NO_ORDER if self.ship.orders.fortune is None else self.cheapest(self.ship.orders.fortune)

    def spell(self, turn: TurnedDie | None) -> str:
        return f"die {turn.die + 1} to {turn.face}" if turn else "no"

    def label(self, p: Position, turn: TurnedDie | None) -> str:
        return f"Turn {self.spell(turn)}, for {turn.cost} Fortune" if turn else "Let it fail"


def passes(throw: UnreadTest) -> bool:
    return throw.margin >= 0


def turn_a_die(
    t: Table,
    ship: Ship,
    person: Person,
    fortune: int,
    throw: UnreadTest,
    is_enough: Callable[[UnreadTest], bool] = passes,
    stake: int = USUAL_STAKE,
) -> tuple[UnreadTest, int]:
    """Offer each turn that would make the throw enough. Gives the throw as it then stands, and the Fortune left."""
    if is_enough(throw):
        return throw, fortune
    possible = _turns(len(throw.faces), drama_place(throw.faces))
    turns = [turn for turn in possible if turn.cost <= fortune and is_enough(turn.made_on(throw))]
    if not (turn := t.ask(SpendFortune(ship, person, turns, fortune, stake))):
        return throw, fortune
    template = "{who} spends {cost} Fortune to turn the {was} into a {face}, which is enough"
    t.tell("EX-R1", template, who=person, cost=turn.cost, was=throw.faces[turn.die], face=turn.face)
    return turn.made_on(throw), fortune - turn.cost

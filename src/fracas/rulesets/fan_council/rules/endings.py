"""The ways in which an operation ends: by a result, a retreat or a surrender (FC-17)."""

from collections.abc import Sequence
from fractions import Fraction
from typing import ClassVar, Literal

from fracas.engine import NO_ORDER, Board, Narrator, NoOrder, Position, narration, query, step
from fracas.rulesets.fan_council.rules.acting import forbidden_to
from fracas.rulesets.fan_council.rules.arithmetic import QUARTERS
from fracas.rulesets.fan_council.rules.asks import Menu
from fracas.rulesets.fan_council.rules.forces import present_fp
from fracas.rulesets.fan_council.rules.losses import surrender
from fracas.rulesets.fan_council.rules.state import NOBODY, Operation, Result, Side
from fracas.rulesets.fan_council.rules.terms import FOR_THE_GROUND, Conclusion, Terms, UnitType

Resolve = Literal["stay", "retreat", "surrender"]

_GIVING_WAY: tuple[Resolve, ...] = "surrender", "retreat"


def is_decided(p: Position, op: Operation) -> bool:
    return p[op.result].outcome != Conclusion.CONTINUES


def result_of(p: Position, op: Operation) -> Result:
    """As it stands, unless a house rule has given the operation to a side."""
    result, winner = p[op.result], op.terrain.effects.decreed_winner(p)
    if winner in (None, result.winner):
        return result
    return Result(Conclusion.SUCCESS if winner == op.attacker.name else Conclusion.FAILURE, str(winner))


def conclude(t: Board, op: Operation, winner: Side | None, outcome: Conclusion | None = None) -> None:
    usual = Conclusion.SUCCESS if winner is op.attacker else Conclusion.FAILURE
    t[op.result] = Result(outcome or usual, winner.name if winner else NOBODY)


def put_to_flight(t: Board, op: Operation, loser: Side, *, on_the_ground: bool) -> None:
    """A side that is driven off loses (FC-R8), and leaves its militia to surrender (FC-R17)."""
    conclude(t, op, op.enemy_of(loser))
    t[op.fleeing] = True
    for unit in loser.units:
        if on_the_ground and unit.type == UnitType.MILITIA:
            surrender(t, op, unit)


@query
def _is_below(p: Position, side: Side, threshold: Fraction) -> bool:
    return present_fp(p, side) < threshold * QUARTERS


class FightOn(Menu[Resolve]):
    """A side with a threshold in its orders is not asked."""

    enemy: Side
    #: What it cannot do, with the reason.
    barred: dict[Resolve, str]
    rule = "FC-17"
    question = "The round is over. Do you fight on?"
    labels: ClassVar = {"stay": "Fight on", "retreat": "Retreat", "surrender": "Surrender"}

    def options(self, p: Position) -> Sequence[Resolve]:
        return [resolve for resolve in self.labels if resolve not in self.barred]

    def called_for(self, p: Position) -> list[Resolve]:
        """What its orders ask for now, the graver first."""
        thresholds = zip(_GIVING_WAY, (self.side.orders.surrender_below, self.side.orders.retreat_below), strict=True)
        return [resolve for resolve, least in thresholds if least and _is_below(p, self.side, least)]

    def order(self, p: Position) -> Resolve | NoOrder:
        if self.side.orders.retreat_below is None and self.side.orders.surrender_below is None:
            return NO_ORDER
        return next((resolve for resolve in self.called_for(p) if resolve not in self.barred), "stay")


class AskTerms(Menu[Terms]):
    rule = "FC-17"
    question = "What terms do you ask?"
    labels: ClassVar = {
        Terms.STANDARD: "The usual terms",
        Terms.CREWS_GO_FREE: "The equipment is handed over, and the crews go free",
        Terms.SAFE_PASSAGE: "Safe passage out, with all equipment",
    }


class AcceptTerms(Menu[bool]):
    loser: Side
    terms: Terms
    rule = "FC-17"
    labels: ClassVar = {False: "Refuse", True: "Agree"}

    def prompt(self, p: Position) -> str:
        return f"{self.loser.name} offers to surrender. {AskTerms.labels[self.terms]}. Do you agree?"


def _resolve(t: Board, op: Operation, side: Side) -> Resolve:
    barred: dict[Resolve, str] = {"retreat": "disrupted"} if t[side.disrupted] else {}
    for resolve in _GIVING_WAY:
        if effect := forbidden_to(t, op, side, resolve):
            barred.setdefault(resolve, f"bound by {effect}")
    _tell_barred(t, asked := FightOn(side, op.enemy_of(side), barred))
    return t.ask(asked)


@narration
def _tell_barred(t: Narrator, asked: FightOn) -> None:
    for resolve in asked.called_for(t)[:1]:
        if why := asked.barred.get(resolve):
            template = "{side} is {why}, so it cannot {resolve}"
            rule = "FC-12" if resolve == "retreat" and t[asked.side.disrupted] else "FC-17"
            t.skip_order(asked.seat(), rule, template, side=asked.side, why=why, resolve=resolve)


@step("FC-17")
def take_stock(t: Board, op: Operation) -> None:
    """Each side may retreat or surrender. If both would, neither does (FC-R8)."""
    resolves = [_resolve(t, op, side) for side in op.sides]
    for giving_way in _GIVING_WAY:
        sides = [side for side in op.sides if resolves[side.index] == giving_way]
        if len(sides) == 2:
            t.tell("FC-R8", "Both sides would {give_way}, so neither does", give_way=giving_way)
        elif sides and giving_way == "surrender":
            return _capitulate(t, op, sides[0])
        elif sides:
            t.tell("FC-17", "{side} retreats", side=sides[0])
            return put_to_flight(t, op, sides[0], on_the_ground=op.scenario.order in FOR_THE_GROUND)
    return None


def _capitulate(t: Board, op: Operation, side: Side) -> None:
    """Other terms than the usual hold only if both sides agree to them."""
    terms = t.ask(AskTerms(side))
    if terms != Terms.STANDARD and not t.ask(AcceptTerms(op.enemy_of(side), side, terms)):
        terms = Terms.STANDARD
    t.tell("FC-17", "{side} surrenders. Terms: {terms}", side=side, terms=terms)
    conclude(t, op, op.enemy_of(side))
    if terms == Terms.SAFE_PASSAGE:
        t[side.retreated] = True
        return
    for unit in side.units:
        surrender(t, op, unit, ransom=terms == Terms.STANDARD)

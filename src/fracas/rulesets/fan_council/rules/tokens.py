"""Tokens: who has them, what they can be spent on, and choosing to spend them (FC-48 to FC-50)."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from fracas.engine import Board, Position, step
from fracas.rulesets.fan_council.rules.arithmetic import QUARTERS
from fracas.rulesets.fan_council.rules.asks import Ordered, SideAsk
from fracas.rulesets.fan_council.rules.state import Operation, Post, Ship, Side, Strike, Unit
from fracas.rulesets.fan_council.rules.tables import TOKENS_FOR, USES_ON_A_UNIT
from fracas.rulesets.fan_council.rules.terms import ORBITAL_TOKENS, SHIPS, Order, Token, UnitType, Use

GROUND_USES = (Use.SABOTAGE, Use.TERRORISM, Use.BIOSPHERE, Use.INFECT)
_USES = {
    Use.DAMAGE_1D6: "Deal 1d6 FP of damage",
    Use.DAMAGE_2D6: "Deal 2d6 FP of damage",
    Use.SHIP: "Strike a WarShip",
    Use.STATION: "Destroy a station",
    Use.MEGAMEK: "Use it in the MegaMek game",
    Use.SABOTAGE: "Sabotage a hex element",
    Use.TERRORISM: "Terrorize the hex",
    Use.BIOSPHERE: "Harm the biosphere",
    Use.INFECT: "Infect the hex",
}

T = TypeVar("T")


def orbital_tokens(hull: int, armed_dropships: int) -> tuple[int, int]:
    """A WarShip's full and limited tokens, with its DropShips' (FC-49)."""
    five = 5 * QUARTERS
    return (1 + (hull - five) // (2 * five) if hull >= five else 0), (0 < hull < five) - (-armed_dropships // five)


def can_spend(p: Position, unit: Unit, token: Token) -> bool:
    condition = p[unit.condition]
    if not p[unit.tokens].of(token) or condition.post != Post.HERE:
        return False
    if token in ORBITAL_TOKENS and unit.type in SHIPS:
        return condition.ship == Ship.AFLOAT
    return condition.present > 0 or unit.type == UnitType.STOCKPILE


def can_be_struck(p: Position, unit: Unit, use: Use) -> bool:
    condition = p[unit.condition]
    if use == Use.SHIP:
        return unit.type == UnitType.WARSHIP and condition.ship == Ship.AFLOAT and condition.post == Post.HERE
    return condition.present > 0


def _targets(p: Position, enemy: Side, use: Use) -> list[Unit]:
    return [unit for unit in enemy.units if unit.name in p[enemy.declared] and can_be_struck(p, unit, use)]


def _uses(p: Position, op: Operation, enemy: Side, token: Token) -> list[Use]:
    if token in ORBITAL_TOKENS and op.scenario.order == Order.PIRATE_BASE:
        return []
    possible = {
        Use.STATION: op.scenario.hex.station and op.scenario.order != Order.PIRATE_BASE,
        Use.MEGAMEK: bool(op.games),
    }
    possible |= {use: bool(_targets(p, enemy, use)) for use in USES_ON_A_UNIT}
    return [use for use, tokens in TOKENS_FOR.items() if token in tokens and possible.get(use, True)]


class PlanStrike(SideAsk[T]):
    """One part of a strike that is chosen in play: who makes it, with what, what for or on whom."""

    enemy: Side
    #: The strikes that the side has chosen so far this round, and the tokens that a unit could still spend.
    chosen: list[Strike]
    tokens_of: Callable[[Unit], list[Token]]
    asked: str
    among: Callable[[], Sequence[T]]
    rule = "FC-50"

    def prompt(self, p: Position) -> str:
        return self.asked

    def options(self, p: Position) -> Sequence[T]:
        return self.among()

    def label(self, p: Position, answer: T) -> str:
        return _USES[answer] if isinstance(answer, Use) else super().label(p, answer)


class SpendToken(PlanStrike[Unit | None]):
    declined, is_costly, betrays_orders = None, True, True


class MakeStrike(Ordered):
    rule, betrays_orders = "FC-50", True
    question = "Make the strike?"


def _choose_strike(t: Board, op: Operation, side: Side, chosen: list[Strike]) -> Strike | None:
    enemy = op.enemy_of(side)

    def tokens(unit: Unit) -> list[Token]:
        spent = [strike.token for strike in chosen if strike.by is unit]
        held = (token for token in Token if can_spend(t, unit, token) and t[unit.tokens].of(token) > spent.count(token))
        return [token for token in held if _uses(t, op, enemy, token) and not unit.effects.forbidden_by(t, "strike")]

    def plan(asked: str, among: Callable[[], Sequence[T]]) -> T:
        return t.ask(PlanStrike(side, enemy, chosen, tokens, asked, among))

    who = "Which unit spends a token, if any?"
    if not (by := t.ask(SpendToken(side, enemy, chosen, tokens, who, lambda: [None, *filter(tokens, side.units)]))):
        return None
    token = plan("Which token?", lambda: tokens(by))
    use = plan("For what?", lambda: _uses(t, op, enemy, token))
    if use not in USES_ON_A_UNIT:
        return Strike(by, token, use, element=op.scenario.element)
    return Strike(by, token, use, plan("On whom?", lambda: _targets(t, enemy, use)))


@step("FC-50")
def declare_strikes(t: Board, op: Operation, side: Side, number: int) -> tuple[Strike, ...]:
    """A side with strikes in the scenario makes those and no others."""
    listed = [(due, strike) for due, strike in op.strikes if op.side_of(strike.by) is side]
    chosen = [strike for due, strike in listed if due == number and t.ask(MakeStrike(side))]
    if t[side.disrupted]:
        if chosen:
            t.skip_order(side.name, "FC-12", "{side} is disrupted, so it spends no tokens", side=side)
        return ()
    if not listed and any(any(t[unit.tokens]) for unit in side.units):
        while strike := _choose_strike(t, op, side, chosen):
            chosen.append(strike)
    return tuple(chosen)

"""Who acts, for the sake of traits and house rules (FC-R37). With none in a scenario, nothing here reads a part."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import TypeVar

from fracas.engine import Board, Modifier, Position, Roll, itemised, query, total_of
from fracas.rulesets.fan_council.rules.state import Operation, Side, Unit
from fracas.rulesets.fan_council.rules.terms import UnitOrder

T = TypeVar("T")


def taking_part(p: Position, *sides: Side) -> Iterator[Unit]:
    """Their units in the exchange or, between exchanges, those that stand in the open. A hidden one lends nothing."""
    for side in sides:
        if line := p[side.fighting.line]:
            yield from (unit for unit in side.units if line[unit.place])
        else:
            declared = (unit for unit in side.units if unit.name in p[side.declared])
            yield from (u for u in declared if p[u.condition].present and u.listed.order != UnitOrder.HOLD)


@query
def _all_taking_part(p: Position, op: Operation) -> tuple[Unit, ...]:
    return tuple(taking_part(p, *op.sides))


def as_side(t: Board, op: Operation, side: Side, *rules: str) -> AbstractContextManager[None]:
    """Within this, the rolls of these rules are the side's."""
    return t.acting(side, op.enemy_of(side), _all_taking_part(t, op)) if t.changes(*rules) else nullcontext()


def side_roll(t: Board, op: Operation, side: Side, roll: Roll[T], rule: str, what: str, **fields: object) -> T:
    with as_side(t, op, side, rule):
        return t.roll(roll, rule, side.name, what, side=side, **fields)


def side_percentage(t: Board, op: Operation, side: Side, stat: str, usual: int, rule: str) -> int:
    """One of a side's statistics, with what effects add to it."""
    if not side.effects.in_force or not (changes := _side_changes(t, op, side, stat, usual)):
        return usual
    percent = max(0, usual + total_of(changes))
    working = f"{usual}%{itemised(changes)} = {percent}%"
    t.tell(rule, "{side}'s {stat}: {working}", side=side, stat=stat, working=working)
    return percent


@query
def _side_changes(p: Position, op: Operation, side: Side, stat: str, base: int) -> tuple[Modifier, ...]:
    return side.effects.changes(p, stat, base, op.enemy_of(side), _all_taking_part(p, op))


def forbidden_to(p: Position, op: Operation, side: Side, action: str) -> str | None:
    """The name of whatever forbids a side this action."""
    return _forbidden_to(p, op, side, action) if side.effects.in_force else None


@query
def _forbidden_to(p: Position, op: Operation, side: Side, action: str) -> str | None:
    return side.effects.forbidden_by(p, action, op.enemy_of(side), _all_taking_part(p, op))


def happens_to(t: Board, op: Operation, event: str, units: Iterable[Unit]) -> None:
    """An event of these units, in which the other is the first of the enemy's that takes part."""
    if not t.changes(event):
        return
    for unit in list(units):
        enemy = op.enemy_of(op.side_of(unit))
        with t.acting(unit, next((other for other in _all_taking_part(t, op) if other in enemy.units), None)):
            t.happens(event)


@contextmanager
def dealing_hits(t: Board, op: Operation) -> Iterator[None]:
    """Around both sides' taking damage. It sets off triggers once all of the damage has fallen."""
    if not t.changes("hit", "damaged"):
        yield
        return
    before = {unit: amount for side in op.sides for unit, amount in zip(side.units, t[side.fighting.line], strict=True)}
    yield
    struck = [unit for unit in before if t[op.side_of(unit).fighting.line][unit.place] < before[unit]]
    for side, enemy in op.pairs:
        strikers, victims = [u for u in side.units if before[u]], [u for u in enemy.units if u in struck]
        for event, units, others in ("hit", strikers, victims), ("damaged", victims, strikers):
            for unit in units if others else ():
                with t.acting(unit, others[0]):
                    t.happens(event)

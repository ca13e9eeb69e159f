"""Ready reserves (FC-37) and unplanned reinforcement (FC-38), as FC-R18 reads them."""

from collections.abc import Sequence
from typing import ClassVar

from fracas.engine import Board, Check, Position, only, query, step
from fracas.rulesets.fan_council.rules.acting import forbidden_to, happens_to
from fracas.rulesets.fan_council.rules.arithmetic import fp
from fracas.rulesets.fan_council.rules.asks import Menu, Percentage
from fracas.rulesets.fan_council.rules.forces import declare, filled, present_fp
from fracas.rulesets.fan_council.rules.state import Arrival, Operation, Post, Side, Unit
from fracas.rulesets.fan_council.rules.tables import TWO_D6
from fracas.rulesets.fan_council.rules.terms import Reserve

MUSTER = Check(TWO_D6, needs=8, passes="it sets out", fails="it is not ready in time")


class CallReady(Percentage):
    rule = "FC-37"
    question = "You are outnumbered. What percentage of the ready reserves that you may call do you call?"
    least, hint = 0, "a percentage, 0-100"

    def options(self, p: Position) -> Sequence[int]:
        return 100, 50, 0


class CallUnplanned(Menu[bool]):
    rule = "FC-38"
    question = "You are outnumbered two to one. Call for reinforcements?"
    labels: ClassVar = {True: "Call the unplanned reinforcements", False: "Not yet"}


def _waiting(p: Position, side: Side, reserve: Reserve) -> list[Unit]:
    return [unit for unit in side.units if unit.listed.reserve == reserve and p[unit.condition].post == Post.WAITING]


@query
def _ready_cap(p: Position, op: Operation, side: Side) -> int:
    """The most that a side may call now, which is nothing unless it is outnumbered."""
    own = present_fp(p, side)
    if own >= present_fp(p, op.enemy_of(side)):
        return 0
    invaders = p[op.invaders]
    waiting = sum(p[unit.condition].quarters for unit in _waiting(p, side, Reserve.READY))
    return max(0, min(waiting, invaders if side is op.attacker else invaders - own))


@query
def _is_overwhelmed(p: Position, op: Operation, side: Side) -> bool:
    return bool(_waiting(p, side, Reserve.UNPLANNED)) and present_fp(p, op.enemy_of(side)) >= 2 * present_fp(p, side)


@step("FC-37", "FC-38")
def call_reserves(t: Board, op: Operation, side: Side, number: int) -> None:
    """At the end of a round, each kind once."""
    kinds = {unit.listed.reserve for unit in side.units}
    if kinds <= {None} or t[side.disrupted] or forbidden_to(t, op, side, "call-reserves"):
        return
    with t.heard_by(lambda: only(side.name)):
        if Reserve.READY in kinds and not t[side.called_ready] and (cap := _ready_cap(t, op, side)):
            _call_ready(t, side, op.share(cap, t.ask(CallReady(side))).quarters, number + 1)
        overwhelmed = Reserve.UNPLANNED in kinds and not t[side.called_unplanned] and _is_overwhelmed(t, op, side)
        if overwhelmed and t.ask(CallUnplanned(side)):
            _call_unplanned(t, side, number + 2)


def _call_ready(t: Board, side: Side, total: int, due: int) -> None:
    units = _waiting(t, side, Reserve.READY)
    for unit, amount in zip(units, filled((t[unit.condition].quarters for unit in units), total), strict=True):
        if amount:
            t[side.called_ready], t[unit.called] = True, amount
            t[side.inbound] += (Arrival(due, unit.place, amount),)
            template = "{side} calls {amount} FP of {unit} for round {due}"
            t.tell("FC-37", template, side=side, amount=fp(amount), unit=unit, due=due)


def _call_unplanned(t: Board, side: Side, due: int) -> None:
    t[side.called_unplanned] = True
    for unit in _waiting(t, side, Reserve.UNPLANNED):
        with t.acting(unit):
            sets_out = t.roll(MUSTER, "FC-38", side.name, "{unit} musters for round {due}", unit=unit, due=due)
        t[unit.called] = t[unit.condition].quarters * sets_out
        if sets_out:
            t[side.inbound] += (Arrival(due, unit.place, t[unit.condition].quarters),)


@step("FC-37", "FC-38")
def land_reserves(t: Board, op: Operation, side: Side, number: int) -> None:
    inbound = t[side.inbound]
    t[side.inbound] = tuple(arrival for arrival in inbound if arrival.round > number)
    for due, place, amount in inbound:
        unit = side.units[place]
        if due == number and (condition := t[unit.condition]).post == Post.WAITING:
            t[unit.condition] = condition._replace(post=Post.HERE, behind=condition.quarters - amount)
            declare(t, side, [unit])
            rule = "FC-37" if unit.listed.reserve == Reserve.READY else "FC-38"
            template = "{amount} FP of {unit} ({quality}) arrive for {side}"
            t.tell(rule, template, amount=fp(amount), unit=unit, quality=condition.quality, side=side)
            op.rely_on(t, "FC-R18")
            t.add(side.reinforced, amount)
            happens_to(t, op, "enter", [unit])

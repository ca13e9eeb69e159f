"""The chance of critical events (FC-10), and the events (FC-11).

Most events act only after the damage. Odds would carry every mixture of them through the whole exchange, so they note
only how many such events a side has drawn, and draw which they were when they come to act. The chances are the same.
"""

from functools import cache
from itertools import product
from typing import ClassVar, NamedTuple

from fracas.engine import Board, NoOrder, Pick, Position, Table, ordered, query, rule, shortcut, step
from fracas.rulesets.fan_council.rules.acting import as_side
from fracas.rulesets.fan_council.rules.arithmetic import fp
from fracas.rulesets.fan_council.rules.asks import Menu
from fracas.rulesets.fan_council.rules.boarding import may_board
from fracas.rulesets.fan_council.rules.fighting import Aftereffects, Captures, Threat
from fracas.rulesets.fan_council.rules.forces import strength
from fracas.rulesets.fan_council.rules.state import Operation, Side
from fracas.rulesets.fan_council.rules.tables import (
    BOARDING_EVENTS,
    CRITICAL_EVENTS,
    ENCIRCLED,
    EVENT_COUNT,
    NAVAL_CRITICAL_EVENTS,
    VIP_FATE,
    CriticalEvent,
)
from fracas.rulesets.fan_council.rules.terms import OnTwelve

HERO_PERCENT = 30

_MOST_EVENTS = 3
_BEFORE_THE_DAMAGE = (CriticalEvent.DISINTEGRATION, CriticalEvent.ENCIRCLEMENT, CriticalEvent.HERO)
_CHECK, _EVENT, _NAVAL_EVENT = EVENT_COUNT.roll(), CRITICAL_EVENTS.roll(), NAVAL_CRITICAL_EVENTS.roll()
_ENCIRCLED, _VIP_FATE = ENCIRCLED.roll(), VIP_FATE.roll()


class Checker(NamedTuple):
    side: Side
    most_events: int = _MOST_EVENTS
    may_board: bool = False
    #: Events that can no longer change anything that is asked for.
    moot: tuple[CriticalEvent, ...] = ()
    #: Events that are only counted for now.
    put_off: tuple[CriticalEvent, ...] = ()


class Drawn(NamedTuple):
    """What a side's checks have given it in one exchange."""

    events: frozenset[CriticalEvent] = frozenset()
    encircled_percent: int = 0
    vip_captured: bool = False
    forces_retreat: bool = False
    unread: int = 0


class TakeTwelve(Menu[OnTwelve]):
    rule = "FC-13"
    question = "Your check is a 12. What do you take?"
    labels: ClassVar = {
        OnTwelve.FORCE_RETREAT: "Force the enemy to retreat",
        OnTwelve.EVENTS: "Roll the critical events",
    }

    def order(self, p: Position) -> OnTwelve | NoOrder:
        return ordered(self.side.orders.on_twelve)


def _gain(t: Table, drawn: Drawn, event: CriticalEvent, checker: Checker) -> Drawn:
    """An event drawn twice counts, and rolls its die, once (FC-R5)."""
    side = checker.side
    if event in drawn.events:
        t.tell("FC-R5", "{side} has that event already", side=side)
        return drawn
    events, percent, vip_captured, forces_retreat, unread = drawn
    if event == CriticalEvent.ENCIRCLEMENT and not checker.may_board:
        percent = t.roll(_ENCIRCLED, "FC-11", side.name, "Encircled", label="encirclement")
    elif event == CriticalEvent.VIP_CASUALTY:
        vip_captured = t.roll(_VIP_FATE, "FC-11", side.name, "The VIP", label="vip") == "captured"
    return Drawn(events | {event}, percent, vip_captured, forces_retreat, unread)


@rule("FC-11")
def draw_event(t: Table, drawn: Drawn, checker: Checker) -> Drawn:
    side = checker.side
    roll = _NAVAL_EVENT if checker.may_board else _EVENT
    event = t.roll(roll, "FC-11", side.name, "{side}'s event", side=side, label="event")
    if event in checker.put_off:
        return drawn._replace(unread=drawn.unread + 1)
    return drawn if event in checker.moot else _gain(t, drawn, event, checker)


@rule("FC-10", "FC-13")
def check(t: Table, drawn: Drawn, checker: Checker) -> Drawn:
    side = checker.side
    count = t.roll(_CHECK, "FC-10", side.name, "{side} checks for critical events", side=side)
    if count == _MOST_EVENTS and t.ask(TakeTwelve(side)) == OnTwelve.FORCE_RETREAT:
        t.tell("FC-13", "{side} forces a retreat", side=side)
        return drawn._replace(forces_retreat=True)
    return t.each(draw_event, drawn, [checker] * min(count, checker.most_events))


def _check_and_put_off(t: Table, checker: Checker, checks: int, can_wait: tuple[CriticalEvent, ...]) -> Drawn:
    return t.each(check, Drawn(), [checker._replace(put_off=can_wait)] * checks)


@shortcut(_check_and_put_off, without=("FC-11",), only_when_tabulating=True)
def _roll_checks(t: Table, checker: Checker, checks: int, can_wait: tuple[CriticalEvent, ...]) -> Drawn:
    return t.each(check, Drawn(), [checker] * checks)


def _heeded_afterwards(t: Board, op: Operation, side: Side, *, lasting: bool) -> list[CriticalEvent]:
    """The events with an aftereffect on something that is asked for."""
    enemy = op.enemy_of(side)
    demoralises = lasting or t.keeps(enemy.modifier) or t.keeps(enemy.initiative)
    heeded = {
        CriticalEvent.DISINTEGRATION: demoralises,
        CriticalEvent.MAJOR_DAMAGE: True,
        CriticalEvent.HIGH_VALUE_PRISONER: t.keeps(side.initiative),
        CriticalEvent.COMMAND_BREAKDOWN: t.keeps(enemy.initiative),
        CriticalEvent.REPAIR_BAY_HEROICS: True,
        CriticalEvent.COMMANDER_EXPERIENCE: lasting or t.keeps(side.modifier),
        CriticalEvent.SUPPLIES_LOOTED: True,
        CriticalEvent.VIP_CASUALTY: demoralises or t.keeps(enemy.vips_lost) or t.keeps(enemy.vips_captured),
        CriticalEvent.LUCKY_SHOTS: t.keeps(op.pool),
    }
    return [event for event, matters in heeded.items() if matters]


def _draw(t: Board, op: Operation, side: Side, checks: int, *, lasting: bool) -> Drawn:
    """Roll a side's checks, and leave its captures and aftereffects for the later steps of the exchange (FC-R6)."""
    own, enemy = side.fighting, op.enemy_of(side)
    boardings = BOARDING_EVENTS if may_board(t, side, enemy) else ()
    at_once = (*_BEFORE_THE_DAMAGE, *boardings)
    heeded = [event for event in _heeded_afterwards(t, op, side, lasting=lasting) if event not in boardings]
    moot = tuple(event for event in CriticalEvent if event not in at_once and event not in heeded)
    can_wait = tuple(event for event in heeded if event not in at_once)
    with as_side(t, op, side, "FC-10", "FC-11"):
        drawn = _roll_checks(t, Checker(side, op.options.critical_events, bool(boardings), moot), checks, can_wait)
    op.rely_on(t, "FC-R5", *["FC-R6"] * bool(drawn.events))
    captives = 0
    if drawn.encircled_percent:
        captives = (encircled := op.share(strength(t, enemy), drawn.encircled_percent)).quarters
        t.tell("FC-11", "{side} captures {captives} FP", side=side, captives=encircled)
    t[own.captures] = Captures(captives, len(drawn.events.intersection(boardings)))
    later = drawn.events.intersection(heeded)
    t[own.aftereffects] = Aftereffects(later, drawn.vip_captured, drawn.unread, can_wait if drawn.unread else ())
    return drawn


@step("FC-10", "FC-11")
def make_checks(t: Board, op: Operation, side: Side, *, lasting: bool, disrupting: bool) -> None:
    """A silent side has none (FC-R9)."""
    own = side.fighting
    checks = t[own.checks]
    drawn = _draw(t, op, side, checks, lasting=lasting) if checks and not _is_silent(t, side) else Drawn()
    t[own.checks] = 0
    hero, doubled = CriticalEvent.HERO in drawn.events, CriticalEvent.DISINTEGRATION in drawn.events
    _weigh_blow(t, side, hero=hero, doubled=doubled, last_stand=hero or drawn.forces_retreat, disrupting=disrupting)


@query
def _is_silent(p: Position, side: Side) -> bool:
    return p[side.fighting.row] is None


@step("FC-9", "FC-12")
def _weigh_blow(t: Board, side: Side, *, hero: bool, doubled: bool, last_stand: bool, disrupting: bool) -> None:
    """The row's percentage, plus event 12, times event 2, and its letters."""
    own = side.fighting
    if (row := t[own.row]) is None:
        return
    percent = (row.percent + HERO_PERCENT * hero) * (2 if doubled else 1)
    t[own.row], t[own.percent], t[own.last_stand] = None, percent, last_stand
    t[own.threat] = Threat(disrupting and "D" in row.letters, last_stand or "R" in row.letters)
    if hero or doubled:
        raised = f"({row.percent}% + {HERO_PERCENT}%)" if hero else f"{row.percent}%"
        working = f"{raised}{' x 2' * doubled} = {percent}%"
        t.tell("FC-9", "Events raise {side}'s damage: {working}", side=side, working=working)


@cache
def _one_of(events: tuple[CriticalEvent, ...]) -> Pick[CriticalEvent]:
    """The table of events, given that it shows one of these."""
    rows = (CRITICAL_EVENTS(sum(faces)) for faces in product(range(1, 7), repeat=2))
    return Pick.of((event for event in rows if event in events), 6)


@rule("FC-11")
def _read_event(t: Table, drawn: Drawn, checker: Checker) -> Drawn:
    return _gain(t, drawn, t.roll(_one_of(checker.put_off), "FC-11", checker.side.name, "The event"), checker)


@step("FC-11")
def feel_aftereffects(t: Board, op: Operation, side: Side, *, lasting: bool) -> None:
    own, enemy = side.fighting, op.enemy_of(side)
    events, vip_captured, unread, among = t[own.aftereffects]
    t[own.aftereffects] = Aftereffects()
    drawn = Drawn(events, vip_captured=vip_captured)
    if unread:
        drawn = t.each(_read_event, drawn, [Checker(side, put_off=among)] * unread)
    t[own.loots] = CriticalEvent.SUPPLIES_LOOTED in drawn.events and bool(t[own.survivors])
    t[enemy.fighting.demoted] = CriticalEvent.MAJOR_DAMAGE in drawn.events
    if CriticalEvent.REPAIR_BAY_HEROICS in drawn.events and (repair := t[own.repair]):
        t[own.repair] = 2 * repair
        t.tell("FC-11", "Heroics double {side}'s repairs to {total} FP", side=side, total=fp(2 * repair))
    if CriticalEvent.LUCKY_SHOTS in drawn.events:
        _double_salvage(t, op)
    _apply_lasting_events(t, side, enemy, drawn, lasting=lasting)


@step("FC-11")
def _double_salvage(t: Board, op: Operation) -> None:
    """Once, even if both sides draw it."""
    if toll := t[op.toll]:
        t[op.pool], t[op.toll] = t[op.pool] + toll, 0
        t.tell("FC-11", "Lucky shots add another {toll} FP to the salvage pool", toll=fp(toll))


def _apply_lasting_events(t: Board, side: Side, enemy: Side, drawn: Drawn, *, lasting: bool) -> None:
    events = drawn.events
    gain = int(CriticalEvent.COMMANDER_EXPERIENCE in events)
    loss = (CriticalEvent.DISINTEGRATION in events) + (CriticalEvent.VIP_CASUALTY in events)
    for whose, change in (side, gain), (enemy, -loss):
        if change and lasting:
            _shift_edge(t, whose, change)
        t.add(whose.modifier, change)
    t.add(enemy.vips_lost, int(CriticalEvent.VIP_CASUALTY in events))
    t.add(enemy.vips_captured, int(drawn.vip_captured))
    if events and t.keeps(side.initiative):
        own, theirs = t[side.initiative], t[enemy.initiative]
        holds_prisoner = CriticalEvent.HIGH_VALUE_PRISONER in events
        t[side.initiative] = own._replace(bonus=own.bonus + gain, holds_prisoner=holds_prisoner)
        t[enemy.initiative] = theirs._replace(bonus=theirs.bonus - loss - (CriticalEvent.COMMAND_BREAKDOWN in events))


@step("FC-11")
def _shift_edge(t: Board, side: Side, change: int) -> None:
    t[side.edge] += change

"""The chance of critical events (FC-10), and the events (FC-11)."""

from typing import NamedTuple

from fracas.engine import Board, Position, Table, query, rule, step
from fracas.rulesets.fan_council import doctrine
from fracas.rulesets.fan_council.boarding import may_board
from fracas.rulesets.fan_council.state import Captures, Fury, Operation, Side
from fracas.rulesets.fan_council.tables import (
    BOARDING_EVENTS,
    CRITICAL_EVENTS,
    ENCIRCLED,
    EVENT_COUNT,
    NAVAL_CRITICAL_EVENTS,
    VIP_FATE,
    Event,
)
from fracas.rulesets.fan_council.terms import OnTwelve

_MOST_EVENTS = 3
_CHECK, _EVENT, _NAVAL_EVENT = EVENT_COUNT.roll(), CRITICAL_EVENTS.roll(), NAVAL_CRITICAL_EVENTS.roll()
_ENCIRCLED, _VIP_FATE = ENCIRCLED.roll(), VIP_FATE.roll()


class Checker(NamedTuple):
    side: Side
    most_events: int
    may_board: bool
    #: Events that can no longer change anything that is asked for. Forgetting them lets equal battles merge.
    moot: frozenset[Event]


class Drawn(NamedTuple):
    """What a side's checks have given it in one exchange."""

    events: frozenset[Event] = frozenset()
    encircled_percent: int = 0
    vip_captured: bool = False
    forces_retreat: bool = False


@rule("FC-11")
def draw_event(t: Table, drawn: Drawn, checker: Checker) -> Drawn:
    """An event drawn twice counts, and rolls its die, once (FC-R5)."""
    side = checker.side
    event = t.roll(_NAVAL_EVENT if checker.may_board else _EVENT, "FC-11", side.name, "{side}'s event", side=side)
    if event in drawn.events:
        t.tell("FC-R5", "{side} has that event already", side=side)
    if event in drawn.events or event in checker.moot:
        return drawn
    events, percent, vip_captured, forces_retreat = drawn
    if event == Event.ENCIRCLEMENT and not checker.may_board:
        percent = t.roll(_ENCIRCLED, "FC-11", side.name, "Encircled")
    elif event == Event.VIP_CASUALTY:
        vip_captured = t.roll(_VIP_FATE, "FC-11", side.name, "The VIP") == "captured"
    return Drawn(events | {event}, percent, vip_captured, forces_retreat)


@rule("FC-10", "FC-13")
def check(t: Table, drawn: Drawn, checker: Checker) -> Drawn:
    side = checker.side
    count = t.roll(_CHECK, "FC-10", side.name, "{side} checks for critical events", side=side)
    if count == _MOST_EVENTS and doctrine.on_twelve(t, side) == OnTwelve.FORCE_RETREAT:
        t.tell("FC-13", "{side} forces a retreat", side=side)
        return drawn._replace(forces_retreat=True)
    return t.each(draw_event, drawn, [checker] * min(count, checker.most_events))


@query
def checks_due(p: Position, side: Side, enemy: Side) -> int:
    """One for its own high roll and one for the enemy's low one (FC-R5). A silent side has none."""
    own, theirs = p[side.fighting.row], p[enemy.fighting.row]
    if own is None:
        return 0
    return own.letters.startswith("C") + (theirs is not None and theirs.letters == "EC")


def _moot_events(
    t: Board, side: Side, enemy: Side, op: Operation, *, boarding: bool, lasting: bool
) -> frozenset[Event]:
    heeded = {
        Event.HIGH_VALUE_PRISONER: t.keeps(side.initiative),
        Event.COMMAND_BREAKDOWN: t.keeps(enemy.initiative),
        Event.COMMANDER_EXPERIENCE: lasting or t.keeps(side.modifier),
        Event.VIP_CASUALTY: lasting or any(map(t.keeps, (enemy.modifier, enemy.vips_lost, enemy.vips_captured))),
        Event.LUCKY_SHOTS: boarding or t.keeps(op.pool),
    }
    return frozenset(event for event, matters in heeded.items() if not matters)


@step("FC-10", "FC-11")
def make_checks(t: Board, op: Operation, side: Side, *, lasting: bool) -> None:
    """Roll a side's checks, and leave each event where the later steps of the exchange look for it (FC-R6)."""
    enemy = op.enemy_of(side)
    if not (checks := checks_due(t, side, enemy)):
        return
    boarding = may_board(t, side, enemy)
    moot = _moot_events(t, side, enemy, op, boarding=boarding, lasting=lasting)
    drawn = t.each(check, Drawn(), [Checker(side, op.options.critical_events, boarding, moot)] * checks)
    events, own = drawn.events, side.fighting
    t[own.fury] = Fury(Event.DISINTEGRATION in events, Event.HERO in events, drawn.forces_retreat)
    t[own.captures] = Captures(drawn.encircled_percent, len(events.intersection(BOARDING_EVENTS)) if boarding else 0)
    t[own.heroics] = Event.REPAIR_BAY_HEROICS in events
    t[own.loots] = Event.SUPPLIES_LOOTED in events
    t[enemy.fighting.demoted] = Event.MAJOR_DAMAGE in events
    if Event.LUCKY_SHOTS in events and not boarding:
        t[op.lucky] = True
    op.rely_on(t, "FC-R5", *["FC-R6"] * bool(events))
    _apply_lasting_events(t, side, enemy, drawn, lasting=lasting)


def _apply_lasting_events(t: Board, side: Side, enemy: Side, drawn: Drawn, *, lasting: bool) -> None:
    events = drawn.events
    gain = int(Event.COMMANDER_EXPERIENCE in events)
    loss = (Event.DISINTEGRATION in events) + (Event.VIP_CASUALTY in events)
    for whose, change in (side, gain), (enemy, -loss):
        if change and lasting:
            _shift_edge(t, whose, change)
        t.add(whose.modifier, change)
    t.add(enemy.vips_lost, int(Event.VIP_CASUALTY in events))
    t.add(enemy.vips_captured, int(drawn.vip_captured))
    if t.keeps(side.initiative):
        own, theirs = t[side.initiative], t[enemy.initiative]
        t[side.initiative] = own._replace(bonus=own.bonus + gain, holds_prisoner=Event.HIGH_VALUE_PRISONER in events)
        t[enemy.initiative] = theirs._replace(bonus=theirs.bonus - loss - (Event.COMMAND_BREAKDOWN in events))


@step("FC-11")
def _shift_edge(t: Board, side: Side, change: int) -> None:
    t[side.edge] += change

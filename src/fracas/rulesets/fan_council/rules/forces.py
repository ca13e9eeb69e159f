"""Who fights (FC-R12), and with how much (FC-1)."""

from collections.abc import Iterable, Sequence
from enum import Enum, auto

from fracas.engine import EVERYONE, Audience, Board, NoOrder, Position, only, ordered, query, step
from fracas.rulesets.fan_council.rules.arithmetic import fp
from fracas.rulesets.fan_council.rules.asks import Percentage
from fracas.rulesets.fan_council.rules.state import Condition, Operation, Post, Ship, Side, Unit
from fracas.rulesets.fan_council.rules.tables import ELEMENTS_IN_SPACE
from fracas.rulesets.fan_council.rules.terms import (
    GROUND_TYPES,
    NAVAL_TYPES,
    SHIPS,
    BaseKind,
    Order,
    UnitOrder,
    UnitType,
)
from fracas.rulesets.fan_council.scenario.fields import Scenario


class Force(Enum):
    """The part of a side that an exchange calls on."""

    GROUND = auto()
    GROUND_AND_AIR = auto()
    ALL_ARMS = auto()
    FLEET = auto()
    CONVOY = auto()
    MARINES = auto()
    STATION_GUARD = auto()
    INTERDICTORS = auto()
    TARGET = auto()


Forces = tuple[Force, Force]

TYPES_IN = {
    Force.GROUND: GROUND_TYPES,
    # Aerospace supports the ground, but WarShips never do (FC-21).
    Force.GROUND_AND_AIR: (*GROUND_TYPES, UnitType.AERO),
    Force.ALL_ARMS: (*GROUND_TYPES, *NAVAL_TYPES),
    Force.FLEET: NAVAL_TYPES,
    Force.CONVOY: (*GROUND_TYPES, *NAVAL_TYPES),
    Force.MARINES: (UnitType.MARINES,),
    Force.STATION_GUARD: (*GROUND_TYPES, UnitType.MARINES),
}


def raiding_forces(scenario: Scenario) -> Forces:
    """What a raider brings to its target, and what is mustered against it (FC-R15)."""
    if scenario.order == Order.PIRATE_BASE and scenario.base.kind == BaseKind.STATION:
        return Force.MARINES, Force.STATION_GUARD
    if scenario.order == Order.DESTROY_RESOURCES_RAID:
        raiders = (unit for unit in scenario.units.values() if unit.side == scenario.attacker)
        if scenario.hex.station and any(unit.type == UnitType.MARINES for unit in raiders):
            return Force.MARINES, Force.STATION_GUARD
        if scenario.hex.station or scenario.element in ELEMENTS_IN_SPACE:
            return Force.FLEET, Force.FLEET
    return Force.GROUND_AND_AIR, Force.GROUND


def seeks_unseen_ships(scenario: Scenario) -> bool:
    """Whether the attacker may fight in space against defenders that are not declared beforehand."""
    in_space = (Order.NAVAL_RECON, Order.PLANNED_NAVAL_ENGAGEMENT, Order.COMMERCE_DISRUPTION)
    return scenario.order in in_space or raiding_forces(scenario)[1] == Force.FLEET


def kind_of(unit: Unit, condition: Condition) -> UnitType:
    """What outlives its ship is aerospace (FC-43, FC-R19)."""
    return UnitType.AERO if unit.type in SHIPS and condition.ship != Ship.AFLOAT else unit.type


def _is_called_on(p: Position, op: Operation, side: Side, unit: Unit, force: Force) -> bool:
    if unit.effects.in_force and unit.effects.forbidden_by(p, "fight"):
        return False
    if force == Force.TARGET:
        return unit.name == op.scenario.target
    if force == Force.INTERDICTORS:
        interdiction = p[op.interdiction]
        return interdiction is not None and unit.place in interdiction.places
    if unit.listed.order == UnitOrder.HOLD:
        return False
    kind = kind_of(unit, p[unit.condition])
    if kind == UnitType.JUMPSHIP and force in (Force.FLEET, Force.CONVOY):
        # The Honors of War (FC-44) spare a JumpShip that keeps out of it.
        return unit.listed.order == UnitOrder.DEFENSE or p[side.jumpships_targeted]
    # Whatever is there defends, unless its orders forbid it (FC-19).
    return kind in TYPES_IN[force]


def _in_position(p: Position, op: Operation, side: Side, unit: Unit) -> int:
    present, absent = p[unit.condition].present, p[side.absent]
    percent = absent.this_round + absent.this_turn + (absent.scattered if unit.type in GROUND_TYPES else 0)
    return max(0, present - op.share(present, percent).quarters) if percent else present


def eligible(p: Position, op: Operation, side: Side, force: Force) -> tuple[int, ...]:
    """The FP that each unit could put into an exchange."""
    return tuple(
        _in_position(p, op, side, unit) if _is_called_on(p, op, side, unit, force) else 0 for unit in side.units
    )


@query
def eligible_fp(p: Position, op: Operation, side: Side, force: Force) -> int:
    return sum(eligible(p, op, side, force))


@query
def can_fight(p: Position, op: Operation, side: Side, force: Force) -> bool:
    return any(_is_called_on(p, op, side, unit, force) and _in_position(p, op, side, unit) for unit in side.units)


@query
def present_fp(p: Position, side: Side) -> int:
    return sum(p[unit.condition].present for unit in side.units)


@query
def ground_fp(p: Position, side: Side) -> int:
    return sum(p[unit.condition].present for unit in side.units if unit.type in GROUND_TYPES)


@query
def has_ground(p: Position, side: Side) -> bool:
    return ground_fp(p, side) > 0


@query
def strength(p: Position, side: Side) -> int:
    """Its FP in the fight."""
    return sum(p[side.fighting.line])


@query
def stands(p: Position, side: Side) -> bool:
    """False once it is destroyed: with no FP left in the fight (FC-R8)."""
    return any(p[side.fighting.line])


@query
def units_in_the_fight(p: Position, side: Side) -> tuple[Unit, ...]:
    line = p[side.fighting.line]
    return tuple(unit for unit in side.units if line[unit.place])


def line_of(p: Position, side: Side) -> str:
    """Its units in the fight, each with its FP there."""
    line = p[side.fighting.line]
    return ", ".join(f"{unit.name} {fp(line[unit.place]):g}" for unit in side.units if line[unit.place]) or "nothing"


def ships_afloat(p: Position, side: Side) -> list[Unit]:
    ships = (unit for unit in side.units if unit.type in SHIPS)
    return [unit for unit in ships if p[unit.condition].ship == Ship.AFLOAT and p[unit.condition].post == Post.HERE]


def filled(amounts: Iterable[int], total: int) -> tuple[int, ...]:
    """A total taken from these amounts in order, each emptied before the next."""
    taken = []
    for amount in amounts:
        taken.append(min(amount, total))
        total -= taken[-1]
    return tuple(taken)


def who_knows(p: Position, op: Operation, unit: Unit) -> Audience:
    """Those who may hear of a unit."""
    side = op.side_of(unit)
    return EVERYONE if unit.name in p[side.declared] else only(side.name)


def declare(t: Board, side: Side, units: Iterable[Unit]) -> None:
    """Make these units' identity public (FC-1)."""
    if t.keeps(side.declared):
        t[side.declared] = t[side.declared].union(unit.name for unit in units)


class Commit(Percentage):
    rule = "FC-1"
    question = "What percentage of your FP do you commit to this exchange?"
    least, hint = 1, "a percentage, 1-100"

    def options(self, p: Position) -> Sequence[int]:
        return 100, 75, 50, 25

    def order(self, p: Position) -> int | NoOrder:
        return ordered(self.side.orders.commit)


def draw_up(t: Board, op: Operation, forces: Forces, muster: int | None = None) -> None:
    """Each side commits in secret. `muster` is the most that the defender may bring."""
    percents = t.together(t.ask, map(Commit, op.sides))
    for side, force, percent, most in zip(op.sides, forces, percents, (None, muster), strict=True):
        form_line(t, op, side, force, percent, most)


@step("FC-1")
def form_line(t: Board, op: Operation, side: Side, force: Force, percent: int = 100, most: int | None = None) -> None:
    amounts = eligible(t, op, side, force)
    whole = sum(amounts) if most is None else min(most, sum(amounts))
    committed = op.share(whole, percent)
    t[side.fighting.line] = line = filled(amounts, max(1, committed.quarters))
    declare(t, side, (unit for unit in side.units if line[unit.place]))
    if t.keeps(op.relied_on):
        fielded = [unit for unit in side.units if line[unit.place]]
        op.rely_on(t, *("FC-R19" for unit in fielded if unit.type in SHIPS))
        op.rely_on(t, *("FC-R34" for unit in fielded if unit.listed.in_air))
    if percent < 100:
        with t.heard_by(lambda: only(side.name)):
            t.tell("FC-1", "{side} commits {share} FP", side=side, share=committed)


def stand_down(t: Board, op: Operation) -> None:
    for side in op.sides:
        t[side.fighting.line] = ()

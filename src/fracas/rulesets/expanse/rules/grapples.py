"""Ships that are locked together (EX-25, EX-26, EX-R19)."""

from typing import NamedTuple

from fracas.engine import Board, Position, remembered, step
from fracas.rulesets.expanse.rules.standing import is_active, lock_on, locked_to
from fracas.rulesets.expanse.rules.state import Lock, Ship, Ships
from fracas.rulesets.expanse.rules.terms import Band


class Body(NamedTuple):
    """What moves as one: a ship, or two in a lock."""

    helm: Ship
    ships: Ships
    size: int


Bodies = tuple[Body, ...]


@remembered
def bodies_of(p: Position, ships: Ships) -> Bodies:
    return tuple([body for ship in ships if (body := body_of(p, ship)).helm is ship])


def body_of(p: Position, ship: Ship) -> Body:
    if not (lock := lock_on(p, ship)):
        return Body(ship, (ship,), ship.size)
    holder, held = ship.fleet.ships[lock.holder], ship.fleet.ships[lock.held]
    helm = held if ship.options.helm == "larger" and held.size > holder.size else holder
    return Body(helm, (holder, held), max(holder.size, held.size) + 1)


@step("EX-25")
def lock_together(t: Board, holder: Ship, grappler: str, held: Ship) -> None:
    if not is_active(t, holder) or grappler in t[holder.weapons_offline]:
        t.tell("EX-R19", "{holder} can no longer hold {held} with {weapon}", holder=holder, held=held, weapon=grappler)
    elif lock_on(t, holder) or lock_on(t, held):
        t.tell("EX-R19", "{weapon} of {holder} fails: a ship is in one lock at most", holder=holder, weapon=grappler)
    else:
        t[holder.fleet.locks] = tuple(sorted([*t[holder.fleet.locks], Lock(holder.name, grappler, held.name)]))
        t.tell("EX-25", "{holder} grapples {held}, and the two are locked together", holder=holder, held=held)
        _draw_alongside(t, holder, held)


def _draw_alongside(t: Board, holder: Ship, held: Ship) -> None:
    between = holder.pairs[held.name]
    t[between.range], t[between.chase] = Band.CLOSE, None
    for other in holder.fleet.ships.values():
        if other is not holder and other is not held:
            ours, theirs = holder.pairs[other.name], held.pairs[other.name]
            t[theirs.range], t[theirs.chase] = t[ours.range], t[ours.chase]


def break_lock(t: Board, ship: Ship) -> None:
    if lock := lock_on(t, ship):
        t.tell("EX-R19", "{ship} and {other} are no longer locked together", ship=ship, other=locked_to(t, ship))
        t[ship.fleet.locks] = tuple(other for other in t[ship.fleet.locks] if other != lock)

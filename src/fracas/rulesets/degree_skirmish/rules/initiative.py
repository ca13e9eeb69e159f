"""Section 7.5.1: the order of play (DS-24)."""

from collections.abc import Callable
from functools import partial

from fracas.engine import Board, Table, Teller, Total, narration, only, retold_to, shortcut, step
from fracas.rulesets.degree_skirmish.rules.rolls import D10, one_of
from fracas.rulesets.degree_skirmish.rules.state import Unit, World
from fracas.rulesets.degree_skirmish.rules.telling import among_allies
from fracas.rulesets.degree_skirmish.rules.terms import ACTIVE


class _LowFirst(Total):
    hopes = -1


@step("DS-24")
def roll_initiative(t: Board, world: World) -> None:
    t.subheading("DS-24", "Initiative")
    units = [unit for unit in world.units.values() if unit.spec.takes_part]
    order = _by_dice(t, world, units)
    t[world.initiative], t[world.first] = tuple(unit.name for unit in order), order[0].name
    _tell_order(t, world, order)


def _by_lot(t: Table, world: World, units: list[Unit]) -> list[Unit]:
    """The dice make every order equally likely. This gets there with no endless ties."""
    order = units[:1]
    for unit in units[1:]:
        places = one_of(range(len(order) + 1))
        order.insert(t.roll(places, "DS-24", None, "Initiative", unchanged=True), unit)
    return order


@shortcut(_by_lot, without=("DS-24",))
def _by_dice(t: Table, world: World, units: list[Unit]) -> list[Unit]:
    return _ranked(t, world, units, _roll)


@shortcut(_by_lot)
def _break_tie(t: Table, world: World, units: list[Unit]) -> list[Unit]:
    return _ranked(t, world, units, _roll_off)


def _ranked(t: Table, world: World, units: list[Unit], roll: Callable[[Table, World, Unit], int]) -> list[Unit]:
    """Low goes first, and ties roll again among themselves."""
    if len(units) == 1:
        return units
    faces = [roll(t, world, unit) for unit in units]
    ties = ([unit for unit, face in zip(units, faces, strict=True) if face == value] for value in sorted(set(faces)))
    return [unit for tie in ties for unit in _break_tie(t, world, tie)]


def _roll(t: Table, world: World, unit: Unit) -> int:
    with among_allies(t, world, unit.side), t.acting(unit):
        return t.roll(_LowFirst(D10), "DS-24", unit.seat, "{unit} rolls initiative", unit=unit)


def _roll_off(t: Table, world: World, unit: Unit) -> int:
    """A tie would give a hidden enemy away, so the game master breaks it in secret, with a plain die."""
    with t.heard_by(only):
        return t.roll(_LowFirst(D10), "DS-24", None, "{unit} rolls off a tie", unit=unit, unchanged=True)


@step("DS-24")
def _close_ranks(t: Board, world: World) -> None:
    """Leave the fallen out of the order, so that odds merge battles that differ only in where they stood in it."""
    t[world.initiative] = tuple([name for name in t[world.initiative] if t[world.units[name].status] is ACTIVE])


@shortcut(_close_ranks)
def keep_order(t: Board, world: World) -> None:
    """The order stands for the whole battle, so a unit that the game master brings back has its old place."""


@narration
def _tell_order(t: Teller, world: World, order: list[Unit]) -> None:
    with t.heard_by(only):
        t.tell("DS-24", "The order of play is {order}", order=order)
    for seat, eyes in world.viewpoints.items():
        if len(own := [unit for unit in order if unit.side == eyes.side]) > 1:
            with t.heard_by(partial(retold_to, seat)):
                t.tell("DS-24", "Your side's order of play is {order}", order=own)

"""Section 7.5.1: the order of play (DS-24)."""

from functools import partial

from fracas.engine import Board, Pick, Table, Total, only, retold_to, step
from fracas.rulesets.degree_skirmish.rolls import D10
from fracas.rulesets.degree_skirmish.state import Unit, World
from fracas.rulesets.degree_skirmish.telling import among_allies
from fracas.rulesets.degree_skirmish.terms import ACTIVE


class _LowFirst(Total):
    hopes = -1


@step("DS-24")
def roll_initiative(t: Board, world: World) -> None:
    t.subheading("DS-24", "Initiative")
    units = [unit for unit in world.units.values() if unit.spec.takes_part]
    order = _by_dice(t, world, units, tied=False) if t.attended else _by_lot(t, units)
    t[world.initiative], t[world.first] = tuple(unit.name for unit in order), order[0].name
    if t.listening:
        _tell_order(t, world, order)


@step("DS-24")
def close_ranks(t: Board, world: World) -> None:
    """Leave the fallen out of the order, so that odds merge battles that differ only in where they stood in it."""
    t[world.initiative] = tuple([name for name in t[world.initiative] if t[world.units[name].status] is ACTIVE])


def _by_dice(t: Table, world: World, units: list[Unit], tied: bool) -> list[Unit]:
    """Low goes first, and ties roll again among themselves."""
    if len(units) == 1:
        return units
    faces = [_roll(t, world, unit, tied) for unit in units]
    ties = ([unit for unit, face in zip(units, faces, strict=True) if face == value] for value in sorted(set(faces)))
    return [unit for tie in ties for unit in _by_dice(t, world, tie, tied=True)]


def _roll(t: Table, world: World, unit: Unit, tied: bool) -> int:
    # A tie would give a hidden enemy away, so the game master breaks it in secret.
    with t.heard_by(only) if tied else among_allies(t, world, unit.side):
        what = "{unit} rolls off a tie" if tied else "{unit} rolls initiative"
        return t.roll(_LowFirst(D10), "DS-24", None if tied else unit.seat, what, unit=unit)


def _by_lot(t: Table, units: list[Unit]) -> list[Unit]:
    """The dice make every order equally likely. Where nobody sees them, this gets there with no endless ties."""
    order = units[:1]
    for unit in units[1:]:
        order.insert(t.roll(Pick.of(range(len(order) + 1), D10.sides), "DS-24", None, "Initiative"), unit)
    return order


def _tell_order(t: Table, world: World, order: list[Unit]) -> None:
    with t.heard_by(only):
        t.tell("DS-24", "The order of play is {order}", order=order)
    for seat, eyes in world.viewpoints.items():
        if len(own := [unit for unit in order if unit.side == eyes.side]) > 1:
            with t.heard_by(partial(retold_to, seat)):
                t.tell("DS-24", "Your side's order of play is {order}", order=own)

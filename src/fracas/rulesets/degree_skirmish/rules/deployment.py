"""Where units start, and how well they are seen there (DS-R16)."""

from fracas.engine import Board, Narrator, narration, step
from fracas.rulesets.degree_skirmish.rules.awareness import detect, meet, start_as_written
from fracas.rulesets.degree_skirmish.rules.engagement import Opening
from fracas.rulesets.degree_skirmish.rules.maps import Spot
from fracas.rulesets.degree_skirmish.rules.rolls import one_of
from fracas.rulesets.degree_skirmish.rules.state import Unit, Units, World
from fracas.rulesets.degree_skirmish.rules.telling import among_allies, noticing


def arriving(world: World, round_number: int) -> Units:
    """Passengers come with their vehicles."""
    due = [unit for unit in world.units.values() if unit.spec.arrives == round_number]
    return tuple([unit for unit in due if unit.spec.takes_part and not unit.spec.aboard])


@step("DS-R16")
def deploy(t: Board, world: World, opening: Opening) -> None:
    t.subheading("DS-29", "Deployment")
    units = arriving(world, 1)
    with noticing(t, world, "DS-R16"):
        if opening.row:
            _stand_in_a_row(t, world, units, opening)
        else:
            _scatter(t, world, units)
        for side in opening.scouts:
            for enemy in world.sides[side].enemies:
                detect(t, enemy, world.sides[side].units)
        _as_written(t, world, units)


@step("DS-R16")
def enter(t: Board, world: World, units: Units) -> None:
    """Late arrivals see and are seen as at the start of a battle."""
    with noticing(t, world, "DS-30"):
        _scatter(t, world, units)
        _as_written(t, world, units)


def _scatter(t: Board, world: World, units: Units) -> None:
    for unit in units:
        _roll_location(t, world, unit)
    for place, unit in enumerate(units):
        for enemy in world.sides[unit.side].enemies:
            if enemy not in units[:place]:
                meet(t, world, unit, enemy)


@step("DS-29")
def _roll_location(t: Board, world: World, unit: Unit) -> None:
    space = t[world.map]
    with among_allies(t, world, unit.side):
        spot = t[unit.location] or unit.start or Spot(*(_roll_up_to(t, unit, n) for n in (space.width, space.height)))
    _put(t, world, unit, spot)


def _roll_up_to(t: Board, unit: Unit, size: int) -> int:
    if size == 1:
        return 1
    return t.roll(one_of(range(1, size + 1)), "DS-29", unit.seat, "{unit} rolls for its place", unit=unit)


def _stand_in_a_row(t: Board, world: World, units: Units, opening: Opening) -> None:
    """Across the middle of the map, which grows if they do not fit."""
    space = t[world.map]
    gap = space.gap(opening.apart)
    length = gap * (len(opening.row) - 1)
    t[world.map] = space = space._replace(width=max(space.width, length + 1))
    first, middle = (space.width + 1 - length) // 2, (space.height + 1) // 2
    for unit in units:
        _put(t, world, unit, t[unit.location] or Spot(first + gap * opening.row.index(unit.side), middle))


def _put(t: Board, world: World, unit: Unit, spot: Spot) -> None:
    t[unit.location] = spot
    _tell_place(t, world, unit, spot)


@narration
def _tell_place(t: Narrator, world: World, unit: Unit, spot: Spot) -> None:
    space, is_late = t[world.map], unit.spec.arrives > 1
    if space.has_locations or is_late:
        with among_allies(t, world, unit.side):
            t.tell("DS-29", "{unit} arrives{at}" if is_late else "{unit} starts{at}", unit=unit, at=space.at(spot))


def _as_written(t: Board, world: World, units: Units) -> None:
    for unit in units:
        if unit.spec.awareness:
            start_as_written(t, world, unit)

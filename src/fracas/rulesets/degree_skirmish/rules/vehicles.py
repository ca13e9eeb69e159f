"""Section 7.3.1: mechanized units, their systems and their passengers (DS-10, DS-R20)."""

from collections.abc import Sequence

from fracas.engine import Ask, Board, Position, query, step
from fracas.rulesets.degree_skirmish.rules.awareness import pass_on_sightings, stop_watching
from fracas.rulesets.degree_skirmish.rules.knowledge import ALLY
from fracas.rulesets.degree_skirmish.rules.points import Points
from fracas.rulesets.degree_skirmish.rules.state import Unit, World, outermost
from fracas.rulesets.degree_skirmish.rules.telling import seen_by, tell_of
from fracas.rulesets.degree_skirmish.rules.terms import (
    DEFAULT_ARMOR,
    LIFE_SUPPORT,
    NO_FOOTING,
    POINTS_PER_AP,
    PROPULSION,
    replaced,
)
from fracas.rulesets.degree_skirmish.scenario.options import Propulsion


@query
def fresh_aps(p: Position, world: World, unit: Unit) -> Points:
    """A unit's APs for a turn (DS-2), with those of its propulsion (DS-15)."""
    if PROPULSION not in unit.build.systems or not (left := unit.build.system(p[unit.body], PROPULSION)):
        return unit.aps
    points = left if world.setting.options.propulsion is Propulsion.DEGRADES else p[unit.full_propulsion]
    return replaced(unit.aps, movement=unit.aps.movement + points // POINTS_PER_AP)


def is_immobile(p: Position, unit: Unit) -> bool:
    return PROPULSION in unit.build.systems and not unit.build.system(p[unit.body], PROPULSION)


@query
def is_sheltered(p: Position, world: World, unit: Unit) -> bool:
    """Whether it has working life support, its own or its vehicle's (DS-17)."""
    shelters = (shelter for shelter in (unit, outermost(p, world, unit)) if LIFE_SUPPORT in shelter.build.systems)
    return any(shelter.build.system(p[shelter.body], LIFE_SUPPORT) for shelter in shelters)


def board(t: Board, world: World, unit: Unit, vehicle: Unit) -> None:
    tell_of(t, world, unit, ALLY, "DS-R20", "{unit} boards {vehicle}", vehicle=vehicle)
    pass_on_sightings(t, world, unit, [vehicle])
    stop_watching(t, world, unit)
    t[unit.aboard], t[unit.location], t[unit.footing] = vehicle.name, None, NO_FOOTING


def share_place(t: Board, vehicle: Unit, passenger: Unit) -> None:
    t[passenger.location], t[passenger.awareness] = t[vehicle.location], t[vehicle.awareness]


def get_out(t: Board, world: World, unit: Unit, vehicle: Unit) -> None:
    """It keeps the vehicle's location and awareness."""
    share_place(t, vehicle, unit)
    pass_on_sightings(t, world, vehicle, [unit])
    t[unit.aboard] = None
    tell_of(t, world, unit, ALLY, "DS-R20", "{unit} gets out of {vehicle}", vehicle=vehicle)


class SplitPoints(Ask[int]):
    rule = "DS-15"
    question = "How many of {unit}'s {spare} spare points go to {use}?"
    unit: Unit
    spare: int
    use: str

    def seat(self) -> str:
        return self.unit.seat

    def options(self, p: Position) -> Sequence[int]:
        return range(self.spare + 1)


@step("DS-15")
def split_spare_points(t: Board, world: World, unit: Unit) -> None:
    """Points can be used for propulsion, or for armor in either line."""
    spare, build, body = unit.spec.spare_points, unit.build, t[unit.body]
    engine = t.ask(SplitPoints(unit, spare, PROPULSION))
    front = t.ask(SplitPoints(unit, spare - engine, "front armor"))
    back = spare - engine - front
    t[unit.full_propulsion] += engine
    t[unit.body] = body._replace(
        systems=_more(body.systems, build.systems.index(PROPULSION), engine),
        front_armor=_more(body.front_armor, build.front_armor.index(DEFAULT_ARMOR), front),
        back_armor=_more(body.back_armor, build.back_armor.index(DEFAULT_ARMOR), back),
    )
    with seen_by(t, world, unit, ALLY):
        told = "{unit} puts {engine} into propulsion, {front} into front armor and {back} into back armor"
        t.tell("DS-15", told, unit=unit, engine=engine, front=front, back=back)


def _more(points: tuple[int, ...], place: int, added: int) -> tuple[int, ...]:
    return (*points[:place], points[place] + added, *points[place + 1 :])

"""Section 7.3.1: mechanized units, their systems and their passengers (DS-10, DS-R20)."""

from fracas.engine import Board, Decision, Position, query, step
from fracas.rulesets.degree_skirmish.awareness import pass_on_sightings, stop_watching
from fracas.rulesets.degree_skirmish.knowledge import ALLY
from fracas.rulesets.degree_skirmish.options import Propulsion
from fracas.rulesets.degree_skirmish.points import Points
from fracas.rulesets.degree_skirmish.state import Unit, World, outermost
from fracas.rulesets.degree_skirmish.telling import seen_by
from fracas.rulesets.degree_skirmish.terms import DEFAULT_ARMOR, LIFE_SUPPORT, NO_FOOTING, POINTS_PER_AP, PROPULSION


@query
def fresh_aps(p: Position, world: World, unit: Unit) -> Points:
    """A unit's APs for a turn (DS-2), with those of its propulsion (DS-15)."""
    if PROPULSION not in unit.build.systems or not (left := unit.build.system(p[unit.body], PROPULSION)):
        return unit.aps
    points = left if world.setting.options.propulsion is Propulsion.DEGRADES else p[unit.full_propulsion]
    return unit.aps._replace(movement=unit.aps.movement + points // POINTS_PER_AP)


def is_immobile(p: Position, unit: Unit) -> bool:
    return PROPULSION in unit.build.systems and not unit.build.system(p[unit.body], PROPULSION)


@query
def is_sheltered(p: Position, world: World, unit: Unit) -> bool:
    """Whether it has working life support, its own or its vehicle's (DS-17)."""
    shelters = (shelter for shelter in (unit, outermost(p, world, unit)) if LIFE_SUPPORT in shelter.build.systems)
    return any(shelter.build.system(p[shelter.body], LIFE_SUPPORT) for shelter in shelters)


def board(t: Board, world: World, unit: Unit, vehicle: Unit) -> None:
    with seen_by(t, world, unit, ALLY):
        t.tell("DS-R20", "{unit} boards {vehicle}", unit=unit, vehicle=vehicle)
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
    with seen_by(t, world, unit, ALLY):
        t.tell("DS-R20", "{unit} gets out of {vehicle}", unit=unit, vehicle=vehicle)


@step("DS-15")
def split_spare_points(t: Board, world: World, unit: Unit) -> None:
    """Points can be used for propulsion, or for armor in either line."""
    spare, build, body = unit.spec.spare_points, unit.build, t[unit.body]
    has = build.system(body, PROPULSION) or 0
    # Doctrine tops propulsion up to a whole AP, and to the two that pay for a move if it can.
    wanted = max(2 * POINTS_PER_AP - has, has % POINTS_PER_AP)
    engine = _how_many(t, unit, "propulsion", spare, wanted if wanted <= spare else has % POINTS_PER_AP)
    front = _how_many(t, unit, "front armor", spare - engine, spare - engine) if spare > engine else 0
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


def _how_many(t: Board, unit: Unit, use: str, most: int, usual: int) -> int:
    prompt = f"How many of {unit.name}'s {most} spare points go to {use}?"
    return t.decide(Decision("DS-15", unit.seat, prompt, options=lambda: range(most + 1), doctrine=lambda: usual))


def _more(points: tuple[int, ...], place: int, added: int) -> tuple[int, ...]:
    return (*points[:place], points[place] + added, *points[place + 1 :])

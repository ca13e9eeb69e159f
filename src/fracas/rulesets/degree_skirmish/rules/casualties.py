"""What a hit leaves behind: lost points, dead systems, the fallen and their passengers."""

from collections.abc import Iterator

from fracas.engine import Board, Narrator, Position, narration, narration_around, query, step
from fracas.rulesets.degree_skirmish.rules.knowledge import ALLY, NAME, OUTSIDE, visible
from fracas.rulesets.degree_skirmish.rules.lines import Hit, Wound, losses, take_damage
from fracas.rulesets.degree_skirmish.rules.state import Unit, Units, World, outermost, passengers
from fracas.rulesets.degree_skirmish.rules.telling import among_allies, glimpsed_by, tell_of
from fracas.rulesets.degree_skirmish.rules.terms import COMMS, Status, replaced
from fracas.rulesets.degree_skirmish.rules.vehicles import get_out, share_place

_FATES = {
    Status.DEAD: ("DS-R10", "{unit} is dead"),
    Status.INOPERABLE: ("DS-11", "{unit} is inoperable"),
    Status.SUBDUED: ("DS-R22", "{unit} is subdued"),
    Status.WITHDRAWN: ("DS-R23", "{unit} withdraws"),
    Status.SURRENDERED: ("DS-R24", "{unit} surrenders"),
}
_LEAVING = Status.WITHDRAWN, Status.SURRENDERED


@step("DS-41")
def suffer(t: Board, world: World, victim: Unit, hit: Hit, surprise: bool, subdue: bool) -> None:
    units = (victim, *passengers(t, world, victim))
    with _telling_losses(t, world, units):
        take_damage(t, Wound(world.setting, units, hit.penetrates, surprise), hit.damage)
    if COMMS in victim.build.systems and _is_cut_off(t, victim) and (ops := t[victim.ops]).entangled:
        t[victim.ops] = ops._replace(entangled=0)
        tell_of(t, world, victim, ALLY, "DS-18", "Without communications, {unit} loses its entangled OPs")
    # Passengers first, so that only the living get out of a wreck.
    for unit in _without_hps(t, units[::-1]):
        fall(t, world, unit, Status.SUBDUED if subdue else Status.INOPERABLE if unit.build.mechanized else Status.DEAD)


@query
def _is_cut_off(p: Position, unit: Unit) -> bool:
    return not unit.build.system(p[unit.body], COMMS)


@query
def _without_hps(p: Position, units: Units) -> Units:
    return tuple([unit for unit in units if not p[unit.body].hp])


@narration_around
def _telling_losses(t: Narrator, world: World, units: Units) -> Iterator[None]:
    before = [t[unit.body] for unit in units]
    with among_allies(t, world, units[0].side):
        yield
    for unit, was in zip(units, before, strict=True):
        if was != (now := t[unit.body]):
            tell_of(t, world, unit, ALLY, "DS-R5", "{unit} loses {lost}", lost=losses(unit.build, was, now))
        with glimpsed_by(t, world, unit, OUTSIDE, OUTSIDE):
            seen = losses(unit.build, visible(was), visible(now))
            t.tell("DS-R5", "{unit} loses {lost}" if seen else "{unit} shows no damage", unit=unit, lost=seen)


@step("DS-11")
def fall(t: Board, world: World, unit: Unit, fate: Status) -> None:
    """It is out of the fight and keeps its last values. A wreck's passengers get out; others share the fate."""
    riders = passengers(t, world, unit)
    if fate in _LEAVING:
        for passenger in riders:
            fall(t, world, passenger, fate)
        riders = ()
    if (vehicle := outermost(t, world, unit)) is not unit:
        share_place(t, vehicle, unit)
    t[unit.status], t[unit.held], t[unit.turn] = fate, None, None
    if fate not in _LEAVING and not t.keeps(unit.remains):
        t[unit.body] = replaced(unit.body.initial, hp=0)
    _tell_fate(t, world, unit, fate)
    for survivor in riders:
        get_out(t, world, survivor, unit)


@narration
def _tell_fate(t: Narrator, world: World, unit: Unit, fate: Status) -> None:
    tell_of(t, world, unit, OUTSIDE, *_FATES[fate])
    with glimpsed_by(t, world, unit, NAME, NAME):
        t.tell("DS-R10", "{unit} is out of the fight", unit=unit)

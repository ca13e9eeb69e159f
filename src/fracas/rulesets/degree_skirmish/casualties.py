"""What a hit leaves behind: lost points, dead systems, the fallen and their passengers."""

from fracas.engine import Board, step
from fracas.rulesets.degree_skirmish.knowledge import ALLY, NAME, OUTSIDE, visible
from fracas.rulesets.degree_skirmish.lines import Hit, Wound, losses, take_damage
from fracas.rulesets.degree_skirmish.state import Body, Unit, World, outermost, passengers
from fracas.rulesets.degree_skirmish.telling import among_allies, glimpsed_by, seen_by
from fracas.rulesets.degree_skirmish.terms import COMMS, Status
from fracas.rulesets.degree_skirmish.vehicles import get_out, share_place

_FATES = {
    Status.DEAD: ("DS-R10", "{unit} is dead"),
    Status.INOPERABLE: ("DS-11", "{unit} is inoperable"),
    Status.SUBDUED: ("DS-R22", "{unit} is subdued"),
    Status.WITHDRAWN: ("DS-R23", "{unit} withdraws"),
    Status.SURRENDERED: ("DS-R24", "{unit} surrenders"),
}


@step("DS-41")
def suffer(t: Board, world: World, victim: Unit, hit: Hit, surprise: bool, subdue: bool) -> None:
    units = (victim, *passengers(t, world, victim))
    before = tuple([t[unit.body] for unit in units])
    with among_allies(t, world, victim.side):
        after = take_damage(t, before, Wound(world.setting, units, hit.penetrates, surprise), hit.damage)
    for unit, was, now in zip(units, before, after, strict=True):
        t[unit.body] = now
        if t.listening:
            _tell_losses(t, world, unit, was, now)
    if victim.build.system(after[0], COMMS) == 0:
        _lose_entanglement(t, world, victim)
    # Passengers first, so that only the living get out of a wreck.
    for unit, now in zip(units[::-1], after[::-1], strict=True):
        if not now.hp:
            fate = Status.SUBDUED if subdue else Status.INOPERABLE if unit.build.mechanized else Status.DEAD
            fall(t, world, unit, fate)


def _tell_losses(t: Board, world: World, unit: Unit, before: Body, after: Body) -> None:
    if before != after:
        with seen_by(t, world, unit, ALLY):
            t.tell("DS-R5", "{unit} loses {lost}", unit=unit, lost=losses(unit.build, before, after))
    with glimpsed_by(t, world, unit, OUTSIDE, OUTSIDE):
        seen = losses(unit.build, visible(before), visible(after))
        t.tell("DS-R5", "{unit} loses {lost}" if seen else "{unit} shows no damage", unit=unit, lost=seen)


def _lose_entanglement(t: Board, world: World, unit: Unit) -> None:
    if (ops := t[unit.ops]).entangled:
        t[unit.ops] = ops._replace(entangled=0)
        with seen_by(t, world, unit, ALLY):
            t.tell("DS-18", "Without communications, {unit} loses its entangled OPs", unit=unit)


@step("DS-11")
def fall(t: Board, world: World, unit: Unit, fate: Status) -> None:
    """It is out of the fight and keeps its last values. A wreck's passengers get out; others share the fate."""
    for passenger in passengers(t, world, unit):
        if fate in (Status.WITHDRAWN, Status.SURRENDERED):
            fall(t, world, passenger, fate)
    if (vehicle := outermost(t, world, unit)) is not unit:
        share_place(t, vehicle, unit)
    t[unit.status], t[unit.held] = fate, None
    with seen_by(t, world, unit, OUTSIDE):
        t.tell(*_FATES[fate], unit=unit)
    with glimpsed_by(t, world, unit, NAME, NAME):
        t.tell("DS-R10", "{unit} is out of the fight", unit=unit)
    for survivor in passengers(t, world, unit):
        get_out(t, world, survivor, unit)

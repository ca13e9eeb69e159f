"""Section 7.8: who has made out whom, and all that changes it (DS-R12)."""

from collections.abc import Iterable

from fracas.engine import Board, Position, query, step
from fracas.rulesets.degree_skirmish.rules.maps import CLOSE, Spot
from fracas.rulesets.degree_skirmish.rules.state import Unit, Units, World, standing_at, whereabouts
from fracas.rulesets.degree_skirmish.rules.terms import ACTIVE, CONCEALED, FOGGED, REVEALED, Awareness
from fracas.rulesets.degree_skirmish.scenario.fields import EVERY_ENEMY
from fracas.rulesets.degree_skirmish.scenario.options import AttackReveals

_NEVER, _FULLY = AttackReveals.NEVER, AttackReveals.FULLY


def awareness_of(p: Position, world: World, unit: Unit, observer: Unit) -> Awareness:
    """How well an observer sees an enemy, with what its allies share."""
    seen = p[unit.awareness]
    if not world.setting.by_unit:
        return seen[observer.watcher]
    return max(seen[ally.watcher] for ally in _pool(p, world, observer))


def awareness_among(p: Position, world: World, unit: Unit, observers: Units) -> Awareness:
    """The best that any of these allies can do. The fallen count only when nobody else is left."""
    if not world.setting.by_unit:
        return p[unit.awareness][observers[0].watcher]
    looking = [observer for observer in observers if p[observer.status] is ACTIVE] or observers
    if observers == world.sides[observers[0].side].units:  # Nobody is left to share anything with them.
        return max(p[unit.awareness][observer.watcher] for observer in looking)
    return max(awareness_of(p, world, unit, observer) for observer in looking)


def _pool(p: Position, world: World, observer: Unit) -> list[Unit]:
    """Allies share what they see within Close (DS-28), and at any distance if both hold entangled OPs."""
    here = whereabouts(p, world, observer)
    if not here or p[observer.status] is not ACTIVE:
        return [observer]
    distance, entangled = p[world.map].distance, p[observer.ops].entangled
    return [observer] + [
        ally
        for ally in world.sides[observer.side].units
        if (spot := standing_at(p, ally)) and (distance(here, spot) <= CLOSE or (entangled and p[ally.ops].entangled))
    ]


def _set(t: Board, unit: Unit, watcher: int, level: Awareness) -> None:
    seen = t[unit.awareness]
    if seen[watcher] != level:
        t[unit.awareness] = (*seen[:watcher], level, *seen[watcher + 1 :])


def _at_least(t: Board, unit: Unit, observer: Unit, level: Awareness) -> None:
    if t[unit.awareness][observer.watcher] < level:
        _set(t, unit, observer.watcher, level)


def _one_step_up(p: Position, world: World, unit: Unit, observer: Unit) -> Awareness:
    return CONCEALED if awareness_of(p, world, unit, observer) is FOGGED else REVEALED


@query
def watchers_near(p: Position, world: World, unit: Unit, spot: Spot) -> tuple[int, ...]:
    """The enemy watchers that have a unit within Close of a spot."""
    distance = p[world.map].distance
    enemies = world.sides[unit.side].enemies
    near = [enemy.watcher for enemy in enemies if (there := standing_at(p, enemy)) and distance(spot, there) <= CLOSE]
    return tuple(dict.fromkeys(near))


@query
def enemies_present(p: Position, world: World, unit: Unit) -> Units:
    """Those that it is in melee with (DS-26), whether it knows it or not."""
    here, distance = p[unit.location], p[world.map].distance
    enemies = world.sides[unit.side].enemies
    return tuple(
        [enemy for enemy in enemies if here and (there := standing_at(p, enemy)) and not distance(here, there)]
    )


@step("DS-30")
def meet(t: Board, world: World, one: Unit, other: Unit) -> None:
    """Enemies that start within Close of each other have had no time to hide. In a narrative nobody has."""
    here, there, space = standing_at(t, one), standing_at(t, other), t[world.map]
    if here and there and (space.distance(here, there) <= CLOSE or not space.has_locations):
        _at_least(t, one, other, REVEALED)
        _at_least(t, other, one, REVEALED)


@step("DS-21")
def detect(t: Board, unit: Unit, observers: Units) -> None:
    if standing_at(t, unit):
        for observer in observers:
            if standing_at(t, observer):
                _at_least(t, unit, observer, CONCEALED)


@step("DS-R16")
def start_as_written(t: Board, world: World, unit: Unit) -> None:
    """A unit's own `awareness` has the last word."""
    written = unit.spec.awareness
    for enemy in world.sides[unit.side].enemies:
        if word := written.get(enemy.side, written.get(EVERY_ENEMY)):
            _set(t, unit, enemy.watcher, Awareness[word.name])


@step("DS-32", "DS-R14")
def after_moving(t: Board, world: World, mover: Unit, start: Spot, end: Spot) -> None:
    """Leaving ambient range hides a mover a little; entering it, or melee, shows both to each other."""
    still_near = watchers_near(t, world, mover, end)
    for watcher in watchers_near(t, world, mover, start):
        if watcher not in still_near and t[mover.awareness][watcher] is REVEALED:
            _set(t, mover, watcher, CONCEALED)
    distance = t[world.map].distance
    for enemy in world.sides[mover.side].enemies if still_near else ():
        if (there := standing_at(t, enemy)) and (apart := distance(end, there)) <= CLOSE:
            _at_least(t, mover, enemy, CONCEALED if apart else REVEALED)
            _at_least(t, enemy, mover, CONCEALED if apart else REVEALED)


@step("DS-28", "DS-R13")
def after_recon(t: Board, world: World, scout: Unit, here: Spot, degree: int) -> None:
    """Each degree of success raises one more hidden enemy a step, nearest first."""
    distance = t[world.map].distance
    hidden = [
        (distance(here, there), enemy)
        for enemy in world.sides[scout.side].enemies
        if (there := standing_at(t, enemy)) and awareness_of(t, world, enemy, scout) is not REVEALED
    ]
    for _, enemy in sorted(hidden, key=lambda found: found[0])[:degree]:
        _at_least(t, enemy, scout, _one_step_up(t, world, enemy, scout))


@step("DS-34", "DS-R13")
def after_evading(t: Board, world: World, unit: Unit, here: Spot) -> None:
    """A step down with every enemy, but never into the fog for one that is within Close."""
    if not enemies_present(t, world, unit):
        near = watchers_near(t, world, unit, here)
        t[unit.awareness] = tuple(
            CONCEALED if level is REVEALED else level if watcher in near else FOGGED
            for watcher, level in enumerate(t[unit.awareness])
        )


@step("DS-R15")
def after_attacking(t: Board, world: World, attacker: Unit, victims: Units, in_melee: bool) -> None:
    """Hit or miss, an attack gives the attacker away to those it attacked."""
    if (reveals := world.setting.options.attack_reveals) is _NEVER:
        return
    fully, enemies = in_melee or reveals is _FULLY, [victim for victim in victims if victim.side != attacker.side]
    for enemy, level in [(each, REVEALED if fully else _one_step_up(t, world, attacker, each)) for each in enemies]:
        _at_least(t, attacker, enemy, level)


def pass_on_sightings(t: Board, world: World, source: Unit, heirs: Iterable[Unit]) -> None:
    """Between a vehicle and those who get in or out. Only awareness that is kept by unit needs this."""
    for heir in heirs if world.setting.by_unit else ():
        for enemy in world.sides[source.side].enemies:
            _at_least(t, enemy, heir, t[enemy.awareness][source.watcher])


def stop_watching(t: Board, world: World, unit: Unit) -> None:
    """A passenger sees only what is shared with it."""
    for enemy in world.sides[unit.side].enemies if world.setting.by_unit else ():
        _set(t, enemy, unit.watcher, FOGGED)

"""The attacks that the ground and the air make as each round ends (DS-R19)."""

from functools import lru_cache

from fracas.engine import Board, Position, only, query, step
from fracas.rulesets.degree_skirmish.attacks import strike
from fracas.rulesets.degree_skirmish.casualties import suffer
from fracas.rulesets.degree_skirmish.hitting import FOUND_HAZARD, Blow
from fracas.rulesets.degree_skirmish.lines import Hit
from fracas.rulesets.degree_skirmish.rolls import Level
from fracas.rulesets.degree_skirmish.state import Unit, Weapon, World, standing_at, whereabouts
from fracas.rulesets.degree_skirmish.telling import noticing
from fracas.rulesets.degree_skirmish.terms import ACTIVE, Reach
from fracas.rulesets.degree_skirmish.terrain import ground
from fracas.rulesets.degree_skirmish.vehicles import is_sheltered


@step("DS-R19")
def environment_attacks(t: Board, world: World) -> None:
    """Hazards strike those who stood in them as the round ended; then the air, those with no life support."""
    if t.listening and (world.setting.field.adverse or _hazards(t, world)):
        with t.heard_by(only):
            t.subheading("DS-R19", "The environment")
    with noticing(t, world, "DS-R19"):
        for blow in _hazards(t, world):
            _strike_if_standing(t, world, blow)
        for unit in world.units.values() if world.setting.field.adverse else ():
            if unit.wet and _is_exposed(t, world, unit):
                _strike_if_standing(
                    t, world, _blow("DS-17", "The adverse environment", world.setting.field.adverse, unit)
                )


@query
def _hazards(p: Position, world: World) -> tuple[Blow, ...]:
    blows = []
    for unit in world.units.values():
        if spot := standing_at(p, unit):
            if natural := ground(p, world, spot).hazard:
                blows.append(_blow("DS-35", "The location's hazard", natural, unit))
            if found := p[unit.finds].hazard:
                blows.append(_blow(FOUND_HAZARD, "A hazard it found", found, unit))
    return tuple(blows)


@query
def _is_exposed(p: Position, world: World, unit: Unit) -> bool:
    return bool(whereabouts(p, world, unit)) and not is_sheltered(p, world, unit)


@step("DS-R19")
def _strike_if_standing(t: Board, world: World, blow: Blow) -> None:
    if t[blow.victim.status] is ACTIVE:
        strike(t, world, blow)


@step("DS-4")
def finish_attack(t: Board, world: World, unit: Unit) -> None:
    """One that was under way where the battle is picked up. Like the environment's, it has no attacker."""
    resume = unit.spec.resume
    with noticing(t, world, "DS-R12"):
        if resume.damage and t[unit.status] is ACTIVE:
            suffer(t, world, unit, Hit(resume.damage, resume.penetrated), False, False)
        if resume.attacked_at:
            _strike_if_standing(t, world, _blow("DS-4", "An enemy", resume.attacked_at, unit))


def _blow(rule: str, cause: str, degree: int, victim: Unit) -> Blow:
    return Blow(rule, None, _as_weapon(cause, degree), victim, Level(degree))


@lru_cache(maxsize=256)
def _as_weapon(cause: str, degree: int) -> Weapon:
    return Weapon(cause, degree, Reach.PRESENT, 0, None, None, None, penetrating=False, subdue=False)

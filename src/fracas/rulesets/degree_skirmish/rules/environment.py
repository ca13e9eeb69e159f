"""The attacks that the ground and the air make as each round ends (DS-R19)."""

from functools import lru_cache

from fracas.engine import Board, Effects, HasTraits, Narrator, Position, narration, only, query, step
from fracas.rulesets.degree_skirmish.rules.attacks import strike
from fracas.rulesets.degree_skirmish.rules.casualties import suffer
from fracas.rulesets.degree_skirmish.rules.hitting import FOUND_HAZARD, Blow
from fracas.rulesets.degree_skirmish.rules.lines import Hit
from fracas.rulesets.degree_skirmish.rules.rolls import Level
from fracas.rulesets.degree_skirmish.rules.state import Unit, Weapon, World, standing_at, whereabouts
from fracas.rulesets.degree_skirmish.rules.telling import noticing
from fracas.rulesets.degree_skirmish.rules.terms import ACTIVE, Reach
from fracas.rulesets.degree_skirmish.rules.terrain import ground
from fracas.rulesets.degree_skirmish.rules.vehicles import is_sheltered


@step("DS-R19")
def environment_attacks(t: Board, world: World) -> None:
    """Hazards strike those who stood in them as the round ended; then the air, those with no life support."""
    _tell_heading(t, world)
    with noticing(t, world, "DS-R19"):
        for blow in _hazards(t, world):
            strike(t, world, blow)
        for unit in world.units.values() if world.setting.field.adverse else ():
            if unit.wet and _is_exposed(t, world, unit):
                strike(t, world, _blow("DS-17", "The adverse environment", world.setting.field.adverse, unit))


@narration
def _tell_heading(t: Narrator, world: World) -> None:
    if world.setting.field.adverse or _hazards(t, world):
        with t.heard_by(only):
            t.subheading("DS-R19", "The environment")


@query
def _hazards(p: Position, world: World) -> tuple[Blow, ...]:
    blows = []
    for unit in world.units.values():
        if spot := standing_at(p, unit):
            if natural := ground(p, world, spot).hazard:
                blows.append(_blow("DS-35", "The location's hazard", natural, unit))
            if found := p[unit.finds].hazard:
                blows.append(_blow(FOUND_HAZARD, "A hazard it found", found, unit)._replace(label="hazard"))
    return tuple(blows)


@query
def _is_exposed(p: Position, world: World, unit: Unit) -> bool:
    return bool(whereabouts(p, world, unit)) and not is_sheltered(p, world, unit)


@step("DS-R27")
def harm_by_effect(t: Board, world: World, unit: Unit, harm: str, amount: int) -> None:
    """Like the environment's, it has no attacker."""
    if harm == "attack":
        strike(t, world, _blow("DS-R27", "The danger", amount, unit))
    elif t[unit.status] is ACTIVE:
        suffer(t, world, unit, Hit(amount, penetrates=harm == "penetrating-damage"), False, False)


@step("DS-4")
def finish_attack(t: Board, world: World, unit: Unit) -> None:
    """One that was under way where the battle is picked up. Like the environment's, it has no attacker."""
    resume = unit.spec.resume
    with noticing(t, world, "DS-R12"):
        if resume.damage and t[unit.status] is ACTIVE:
            suffer(t, world, unit, Hit(resume.damage, resume.penetrated), False, False)
        if resume.attacked_at:
            strike(t, world, _blow("DS-4", "An enemy", resume.attacked_at, unit))


def _blow(rule: str, cause: str, degree: int, victim: Unit) -> Blow:
    return Blow(rule, None, _as_weapon(cause, degree), victim, Level(degree))


@lru_cache(maxsize=256)
def _as_weapon(cause: str, degree: int) -> Weapon:
    plain = Effects((), cause, None, HasTraits())
    return Weapon(cause, degree, Reach.PRESENT, 0, None, None, None, penetrating=False, subdue=False, effects=plain)

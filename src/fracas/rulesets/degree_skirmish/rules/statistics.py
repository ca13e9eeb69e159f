"""The numbers that traits and house rules can change, other than the levels of rolls (DS-R27)."""

from functools import partial
from typing import Any

from fracas.engine import Modifier, Narrator, Position, itemised, narration, only, retold_to, total_of
from fracas.rulesets.degree_skirmish.rules.knowledge import ALLY, OUTSIDE, Insight
from fracas.rulesets.degree_skirmish.rules.state import Unit, Weapon, World
from fracas.rulesets.degree_skirmish.rules.telling import seats_knowing
from fracas.rulesets.degree_skirmish.rules.terms import Reach

_REACHES = list(Reach)


def range_changes(p: Position, unit: Unit, weapon: Weapon, known_to: str | None) -> tuple[Modifier, ...]:
    """Effects count ranges from 0, for Present, to 3."""
    return unit.effects.changes(p, "range", _REACHES.index(weapon.reach), using=weapon, known_to=known_to)


def reach_of(p: Position, unit: Unit, weapon: Weapon, known_to: str | None = None) -> Reach:
    rank = _REACHES.index(weapon.reach) + total_of(range_changes(p, unit, weapon, known_to))
    return _REACHES[max(0, min(rank, len(_REACHES) - 1))]


def span_of(p: Position, world: World, unit: Unit, weapon: Weapon) -> int:
    return p[world.map].span(reach_of(p, unit, weapon)) if unit.effects.in_force else weapon.span


def damage_of(p: Position, attacker: Unit, weapon: Weapon, victim: Unit, face: int, **readings: object) -> int:
    return max(0, face + total_of(attacker.effects.changes(p, "damage", face, victim, weapon, **readings)))


def tell_aps(t: Narrator, world: World, unit: Unit, base: int) -> None:
    _tell(t, world, "{unit}'s APs", unit, ALLY, unit, "aps", base)


def tell_move_cost(t: Narrator, world: World, unit: Unit, base: int) -> None:
    _tell(t, world, "The cost of {unit}'s move", unit, ALLY, unit, "move-cost", base)


def tell_range(t: Narrator, world: World, unit: Unit, weapon: Weapon) -> None:
    _tell(t, world, "{unit}'s range", unit, ALLY, unit, "range", _REACHES.index(weapon.reach), using=weapon)


def tell_damage(
    t: Narrator, world: World, attacker: Unit, weapon: Weapon, victim: Unit, face: int, distance: int
) -> None:
    act = {"on": victim, "using": weapon, "distance": distance}
    _tell(t, world, "The damage to {unit}", victim, OUTSIDE, attacker, "damage", face, **act)


@narration
def _tell(
    t: Narrator, /, world: World, what: str, about: Unit, least: Insight, actor: Unit, stat: str, base: int, **act: Any
) -> None:
    """Each seat that knows so much of the unit hears of the changes that it may know of."""
    for seat in None, *seats_knowing(t, world, about, least):
        if changes := itemised(actor.effects.changes(t, stat, base, known_to=seat, **act)):
            with t.heard_by(only if seat is None else partial(retold_to, seat)):
                t.tell("DS-R27", what + ":{changes}", unit=about, changes=changes)

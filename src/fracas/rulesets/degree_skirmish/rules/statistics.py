"""The numbers that traits and house rules can change, other than the levels of rolls (DS-R27)."""

from functools import partial
from typing import Any

from fracas.engine import Modifier, Narrator, Position, itemised, narration, only, retold_to, total_of
from fracas.rulesets.degree_skirmish.rules.knowledge import ALLY, OUTSIDE
from fracas.rulesets.degree_skirmish.rules.state import Unit, Weapon, World
from fracas.rulesets.degree_skirmish.rules.telling import seats_knowing
from fracas.rulesets.degree_skirmish.rules.terms import Reach

_REACHES = list(Reach)
_CAPTIONS = {
    "aps": "{unit}'s APs",
    "move-cost": "The cost of {unit}'s move",
    "range": "{unit}'s range",
    "damage": "The damage to {unit}",
}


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


@narration
def tell_changes(t: Narrator, /, world: World, unit: Unit, stat: str, base: int, **act: Any) -> None:
    """Each seat hears of those that it may know of: damage if it sees the victim, and the rest if it is an ally."""
    about, least = (act["on"], OUTSIDE) if stat == "damage" else (unit, ALLY)
    for seat in None, *seats_knowing(t, world, about, least):
        if changes := itemised(unit.effects.changes(t, stat, base, known_to=seat, **act)):
            with t.heard_by(only if seat is None else partial(retold_to, seat)):
                t.tell("DS-R27", _CAPTIONS[stat] + ":{changes}", unit=about, changes=changes)

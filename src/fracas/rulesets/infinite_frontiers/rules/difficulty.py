"""How hard a target is to hit."""

from functools import lru_cache
from math import floor
from typing import NamedTuple

from fracas.engine import Modifier, Position, total_of
from fracas.rulesets.infinite_frontiers.rules.geometry.ground import Ground
from fracas.rulesets.infinite_frontiers.rules.geometry.sight import cover_from, in_sight
from fracas.rulesets.infinite_frontiers.rules.measures import CONTACT, SLACK, Figure, distance
from fracas.rulesets.infinite_frontiers.rules.pools import BASE, Sum, summed
from fracas.rulesets.infinite_frontiers.rules.state import Readings, Unit, UnitState, Weapon
from fracas.rulesets.infinite_frontiers.rules.terms import Band, Cover, Shaken

#: IF-28, IF-R11: how far each band reaches.
REACH = {Band.MELEE: CONTACT, Band.CLOSE: 6, Band.MEDIUM: 12, Band.LONG: 24}
#: IF-34 to IF-38
BASE_DIFFICULTY = 2
RANGE_MODIFIER = {Band.MELEE: 0, Band.CLOSE: -1, Band.MEDIUM: 0, Band.LONG: 1}
COVER_MODIFIER = {Cover.NONE: 0, Cover.LIGHT: 1, Cover.HEAVY: 2}
TAKING_COVER = 2
HEIGHT_STEP = 4


class Situation(NamedTuple):
    """All that the ground adds to an attack on one target."""

    band: Band
    cover: Cover
    taking_cover: bool
    steps_above: int
    environment: int

    @classmethod
    def measured(cls, away: float, cover: Cover, taking_cover: bool, above: float, environment: int) -> "Situation":
        """IF-R11: no terrain cover in base contact. IF-R13: only whole steps of height count, and only downwards."""
        band = next((band for band in REACH if reaches(band, away)), Band.LONG)
        steps = floor((above + SLACK) / HEIGHT_STEP) if above > 0 else 0
        return cls(band, Cover.NONE if band is Band.MELEE else cover, taking_cover, steps, environment)


class Mark(NamedTuple):
    """A declared target."""

    unit: Unit
    difficulty: Sum
    readings: Readings = ()


def reaches(band: Band, away: float) -> bool:
    """IF-28, IF-R11: a weapon works at its band and nearer."""
    return away <= REACH[band] + SLACK


@lru_cache(maxsize=1 << 17)
def line_of_fire(
    ground: Ground, origin: Figure, at: Figure, indirect: bool, taking_cover: bool, environment: int
) -> Situation | None:
    """IF-27: a target must be in sight, unless the weapon is indirect (IF-32)."""
    if not indirect and not in_sight(ground, origin, at):
        return None
    cover = cover_from(ground, origin, at)
    return Situation.measured(distance(origin, at), cover, taking_cover, origin.z - at.z, environment)


def mark_of(
    p: Position, attacker: Unit, weapon: Weapon, target: Unit, situation: Situation, away: float, reacting: bool = False
) -> Mark:
    if not attacker.has_effects:
        return _plain_mark(target, p[attacker.state], p[target.state], situation)
    readings = {"range": str(situation.band), "distance": away, "cover": str(situation.cover), "reaction": reacting}
    terms = _difficulty_terms(target, p[attacker.state], p[target.state], situation)
    changes = attacker.effects.changes(p, "difficulty", total_of(terms), target, weapon, **readings)
    return Mark(target, summed(*terms, *changes, at_least=attacker.options.min_difficulty), (*readings.items(),))


def attack_forbidden_by(p: Position, attacker: Unit, weapon: Weapon, mark: Mark) -> str | None:
    return attacker.effects.forbidden_by(p, "attack", mark.unit, weapon, **dict(mark.readings))


@lru_cache(maxsize=1 << 14)
def _plain_mark(target: Unit, attacker_state: UnitState, target_state: UnitState, situation: Situation) -> Mark:
    terms = _difficulty_terms(target, attacker_state, target_state, situation)
    return Mark(target, summed(*terms, at_least=target.options.min_difficulty))


def _difficulty_terms(
    target: Unit, attacker_state: UnitState, target_state: UnitState, situation: Situation
) -> list[Modifier]:
    options = target.options
    covers = [
        Modifier(COVER_MODIFIER[situation.cover], f"{situation.cover} cover"),  # IF-36
        Modifier(TAKING_COVER * situation.taking_cover, "taking cover"),  # IF-37
    ]
    return [
        Modifier(BASE_DIFFICULTY, BASE),  # IF-34
        Modifier(RANGE_MODIFIER[situation.band], f"{situation.band} range"),  # IF-35
        *(covers if options.cover_stacks else [max(covers)]),  # IF-R10
        Modifier(-situation.steps_above, "height"),  # IF-38
        Modifier(situation.environment, "environment"),  # IF-39
        *_moods(options.shaken, attacker_state, target_state),
    ]


def _moods(reading: Shaken, attacker: UnitState, target: UnitState) -> list[Modifier]:
    """IF-R18"""
    when_shaken = {Shaken.HARDER_TO_HIT: 1, Shaken.EASIER_TO_HIT: -1, Shaken.OWN_ATTACKS: 0}[reading]
    return [
        Modifier(int(target is UnitState.RESOLVE), "target's Resolve"),
        Modifier(when_shaken * (target is UnitState.SHAKEN), "target Shaken"),
        Modifier(int(reading is Shaken.OWN_ATTACKS and attacker is UnitState.SHAKEN), "attacker Shaken"),
    ]

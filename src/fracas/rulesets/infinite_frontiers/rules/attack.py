"""An attack from the pool to the hits, the same on a table and in the short form."""

from collections.abc import Sequence
from functools import lru_cache
from math import floor
from typing import NamedTuple

from fracas.engine import NO_ORDER, Ask, Board, Modifier, NoOrder, Position, Table, Tally, counted, query, rule, step
from fracas.rulesets.infinite_frontiers.rules.damage import take_hits
from fracas.rulesets.infinite_frontiers.rules.measures import CONTACT, SLACK
from fracas.rulesets.infinite_frontiers.rules.pools import PoolRoll, Sum, mood_dice, summed
from fracas.rulesets.infinite_frontiers.rules.state import Unit, UnitState, Weapon, working_attributes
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
    def measured(cls, distance: float, cover: Cover, taking_cover: bool, above: float, environment: int) -> "Situation":
        """IF-R11: no terrain cover in base contact. IF-R13: only whole steps of height count, and only downwards."""
        band = band_at(distance)
        steps = floor((above + SLACK) / HEIGHT_STEP) if above > 0 else 0
        return cls(band, Cover.NONE if band is Band.MELEE else cover, taking_cover, steps, environment)


class Mark(NamedTuple):
    """A declared target."""

    unit: Unit
    difficulty: Sum


def band_at(distance: float) -> Band:
    for band, limit in REACH.items():
        if distance <= limit + SLACK:
            return band
    return Band.LONG


def reaches(band: Band, distance: float) -> bool:
    """IF-28, IF-R11: a weapon works at its band and nearer."""
    return distance <= REACH[band] + SLACK


def attack_pool(p: Position, unit: Unit, weapon: Weapon) -> Sum:
    return _pool(unit, weapon, getattr(working_attributes(p, unit), weapon.attribute), p[unit.state])


@lru_cache(maxsize=1 << 12)
def _pool(unit: Unit, weapon: Weapon, attribute: int, state: UnitState) -> Sum:
    """IF-33: Attribute, Talent and Specialization. IF-30: Shots adds dice."""
    return summed(
        Modifier(attribute, weapon.attribute.capitalize()),
        Modifier(unit.talent(weapon.talent), weapon.talent),
        Modifier(unit.specializations.get(weapon.type or "", 0), weapon.type or ""),
        Modifier(weapon.shots, "Shots"),
        mood_dice(state),
    )


def difficulty(p: Position, attacker: Unit, target: Unit, situation: Situation) -> Sum:
    return _difficulty(attacker, p[attacker.state], p[target.state], situation)


@lru_cache(maxsize=1 << 14)
def _difficulty(attacker: Unit, attacker_state: UnitState, target_state: UnitState, situation: Situation) -> Sum:
    options = attacker.options
    covers = [
        Modifier(COVER_MODIFIER[situation.cover], f"{situation.cover} cover"),  # IF-36
        Modifier(TAKING_COVER * situation.taking_cover, "taking cover"),  # IF-37
    ]
    return summed(
        Modifier(BASE_DIFFICULTY, "base"),  # IF-34
        Modifier(RANGE_MODIFIER[situation.band], f"{situation.band} range"),  # IF-35
        *(covers if options.cover_stacks else [max(covers)]),  # IF-R10
        Modifier(-situation.steps_above, "height"),  # IF-38
        Modifier(situation.environment, "environment"),  # IF-39
        *_moods(options.shaken, attacker_state, target_state),
        at_least=options.min_difficulty,
    )


def _moods(reading: Shaken, attacker: UnitState, target: UnitState) -> list[Modifier]:
    """IF-R18"""
    when_shaken = {Shaken.HARDER_TO_HIT: 1, Shaken.EASIER_TO_HIT: -1, Shaken.OWN_ATTACKS: 0}[reading]
    return [
        Modifier(int(target is UnitState.RESOLVE), "target's Resolve"),
        Modifier(when_shaken * (target is UnitState.SHAKEN), "target Shaken"),
        Modifier(int(reading is Shaken.OWN_ATTACKS and attacker is UnitState.SHAKEN), "attacker Shaken"),
    ]


class Attack(NamedTuple):
    attacker: Unit
    weapon: Weapon
    marks: tuple[Mark, ...]
    #: Whether the scenario gave the targets, and so the order in which successes are spent.
    ordered: bool


@step("IF-18")
def make_attack(t: Board, attack: Attack, successes: Tally[int] | None = None) -> tuple[bool, ...]:
    """IF-R12: roll once, pay for hits, then deal damage. Says which targets were hit."""
    attacker, weapon, marks, _ = attack
    hits = _roll_to_hit(t, attack, successes)
    for score in attacker.score, weapon.score:
        t.add(score.attacks)
        t.add(score.hits, sum(hits))
    for mark, count in zip(marks, hits, strict=True):
        if count:
            take_hits(t, mark.unit, count, attacker, weapon)
        else:
            t.tell("IF-40", "{target} is missed", target=mark.unit)
    return tuple(count > 0 for count in hits)


_pool_now = query(attack_pool)


@step("IF-40")
def _roll_to_hit(t: Board, attack: Attack, record: Tally[int] | None) -> tuple[int, ...]:
    pool = _pool_now(t, attack.attacker, attack.weapon)
    if record and t.keeps(record):
        t[record] = successes = _roll_pool(t, attack, pool)
        return _spend(t, attack, successes)
    return _roll_and_spend(t, attack, pool)


@rule("IF-40")
def _roll_and_spend(t: Table, attack: Attack, pool: Sum) -> tuple[int, ...]:
    """As one rule, so that odds branch on who is hit and not on the successes."""
    return _spend(t, attack, _roll_pool(t, attack, pool))


def _roll_pool(t: Table, attack: Attack, pool: Sum) -> int:
    attacker, weapon, marks, _ = attack
    for target, needed in marks:
        template = "{unit} aims its {weapon} at {target}: difficulty {needed}"
        t.tell("IF-34", template, unit=attacker, weapon=weapon, target=target, needed=needed)
    template = "{unit} attacks with a pool of {pool}"
    return t.roll(PoolRoll.of(pool), "IF-40", attacker.side, template, unit=attacker, pool=pool)


@rule("IF-31")
def _spend(t: Table, attack: Attack, successes: int) -> tuple[int, ...]:
    """Pay each target's own difficulty out of the successes, going down the list, and round it if hits stack."""
    stacking = attack.attacker.options.stack_hits
    queue, hit = list(attack.marks), list[Mark]()
    while len(hit) < attack.weapon.most_targets:
        affordable = [mark for mark in queue if mark.difficulty.total <= successes]
        if not affordable:
            break
        enough_for_all = not stacking and sum(mark.difficulty.total for mark in affordable) <= successes
        mark = affordable[0] if enough_for_all else t.ask(SpendSuccesses(attack, affordable, successes))
        hit.append(mark)
        successes -= mark.difficulty.total
        place = queue.index(mark)
        queue = queue[place + 1 :] + queue[: place + stacking]
    return tuple(hit.count(mark) for mark in attack.marks)


class SpendSuccesses(Ask[Mark]):
    rule = "IF-31"
    attack: Attack
    affordable: Sequence[Mark]
    successes: int

    def seat(self) -> str:
        return self.attack.attacker.side

    def prompt(self, p: Position) -> str:
        return f"{self.attack.attacker.name} has {_successes(self.successes)} to spend. Who is hit next?"

    def options(self, p: Position) -> Sequence[Mark]:
        return self.affordable

    def order(self, p: Position) -> Mark | NoOrder:
        return self.affordable[0] if self.attack.ordered else NO_ORDER

    def spell(self, mark: Mark) -> str:
        return mark.unit.name

    def label(self, p: Position, mark: Mark) -> str:
        return f"Hit {mark.unit.name} for {_successes(mark.difficulty.total)}"

    def pieces(self, mark: Mark) -> tuple[str, ...]:
        return (mark.unit.name,)


def _successes(number: int) -> str:
    return counted(number, "success", "successes")

"""An attack from the pool to the hits, the same on a table and in the short form."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from fracas.engine import (
    NO_ORDER,
    Ask,
    Board,
    Modifier,
    NoOrder,
    Position,
    Roll,
    Table,
    Tally,
    counted,
    foresee,
    query,
    rule,
    step,
)
from fracas.rulesets.infinite_frontiers.rules.damage import take_hits
from fracas.rulesets.infinite_frontiers.rules.difficulty import Mark
from fracas.rulesets.infinite_frontiers.rules.pools import BASE, SUCCESS_ON, PoolRoll, Sum, mood_dice, pool_roll, summed
from fracas.rulesets.infinite_frontiers.rules.state import Unit, UnitState, Weapon, is_present, working_attributes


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


def attack_roll(p: Position, attacker: Unit, weapon: Weapon, first: Mark) -> Roll[int]:
    """The pool as effects would change it. IF-R25: it is rolled once, against the first target."""
    roll = _plain_roll(p, attacker, weapon, first, attack_pool(p, attacker, weapon))
    if not attacker.has_effects:
        return roll
    return foresee(p, roll, "IF-40", attacker, first.unit, weapon, **dict(first.readings))


def _plain_roll(p: Position, attacker: Unit, weapon: Weapon, first: Mark, pool: Sum) -> PoolRoll:
    return pool_roll(pool, _success_on(p, attacker, weapon, first).total if attacker.has_effects else SUCCESS_ON)


def _success_on(p: Position, attacker: Unit, weapon: Weapon, first: Mark) -> Sum:
    changes = attacker.effects.changes(p, "success_on", SUCCESS_ON, first.unit, weapon, **dict(first.readings))
    face = summed(Modifier(SUCCESS_ON, BASE), *changes, at_least=2)
    return summed(*face.terms, Modifier(min(0, 6 - face.total), "to the most, 6"))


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
    with t.acting(attacker, marks[0].unit, weapon, **dict(marks[0].readings)):
        hits = _roll_to_hit(t, attack, successes)
    for score in attacker.score, weapon.score:
        t.add(score.attacks)
        t.add(score.hits, sum(hits))
    for mark, count in zip(marks, hits, strict=True):
        if count:
            take_hits(t, mark.unit, count, attacker, weapon, mark.readings)
        else:
            t.tell("IF-40", "{target} is missed", target=mark.unit)
    return tuple(count > 0 for count in hits)


def set_off_triggers(t: Board, attack: Attack, hits: Sequence[bool]) -> None:
    """IF-R25: after an attack's damage, and before its morale checks."""
    attacker, weapon, marks, _ = attack
    if not attacker.has_effects:
        return
    defeated = [not is_present(t, mark.unit) for mark in marks]
    for mark, was_hit, was_defeated in zip(marks, hits, defeated, strict=True):
        with t.acting(attacker, mark.unit, weapon, **dict(mark.readings)):
            t.happens("hit" if was_hit else "miss")
            if was_defeated:
                t.happens("defeat")
    with t.acting(attacker, marks[0].unit, weapon, **dict(marks[0].readings)):
        t.happens("attack")


_pool_now = query(attack_pool)


@step("IF-40")
def _roll_to_hit(t: Board, attack: Attack, record: Tally[int] | None) -> tuple[int, ...]:
    attacker, weapon, marks, _ = attack
    pool = _pool_now(t, attacker, weapon)
    roll = _plain_roll(t, attacker, weapon, marks[0], pool)
    if roll.on != SUCCESS_ON:
        t.tell(
            "IF-40", "{unit}'s dice succeed on {face}", unit=attacker, face=_success_on(t, attacker, weapon, marks[0])
        )
    if record and t.keeps(record):
        t[record] = successes = _roll_pool(t, attack, pool, roll)
        return _spend(t, attack, successes)
    return _roll_and_spend(t, attack, pool, roll)


@rule("IF-40")
def _roll_and_spend(t: Table, attack: Attack, pool: Sum, roll: PoolRoll) -> tuple[int, ...]:
    """As one rule, so that odds branch on who is hit and not on the successes."""
    return _spend(t, attack, _roll_pool(t, attack, pool, roll))


def _roll_pool(t: Table, attack: Attack, pool: Sum, roll: PoolRoll) -> int:
    attacker, weapon, marks, _ = attack
    for target, needed, _ in marks:
        template = "{unit} aims its {weapon} at {target}: difficulty {needed}"
        t.tell("IF-34", template, unit=attacker, weapon=weapon, target=target, needed=needed)
    return t.roll(roll, "IF-40", attacker.side, "{unit} attacks with a pool of {pool}", unit=attacker, pool=pool)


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

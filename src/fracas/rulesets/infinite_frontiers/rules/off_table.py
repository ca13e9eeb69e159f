"""An attacker's turn, or a morale check, with no table under it."""

from dataclasses import dataclass
from typing import NamedTuple

from fracas.engine import Board, Position, Tally, foresee, query, step
from fracas.rulesets.infinite_frontiers.rules.attack import Attack, attack_roll, make_attack, set_off_triggers
from fracas.rulesets.infinite_frontiers.rules.difficulty import Mark, Situation, attack_forbidden_by, mark_of
from fracas.rulesets.infinite_frontiers.rules.morale import (
    check_morale,
    morale_difficulty,
    morale_pool,
    morale_roll,
    must_check,
    recover,
    start_fading,
)
from fracas.rulesets.infinite_frontiers.rules.state import Shock, Unit, Weapon, happens_to, is_able, is_present


class PlacedTarget(NamedTuple):
    unit: Unit
    situation: Situation
    distance: float
    fallen: int


@dataclass(frozen=True, eq=False)
class Firing:
    attacker: Unit
    weapon: Weapon
    targets: tuple[PlacedTarget, ...]


class Workings(NamedTuple):
    """Of the first attack or the check, for facts. They start as they would be with no effects."""

    successes: Tally[int]
    pool: Tally[int]
    difficulties: tuple[tuple[Unit, Tally[int]], ...]


@query
def standing_marks(p: Position, firing: Firing) -> tuple[Mark, ...]:
    """The targets that still stand, and that nothing forbids it to attack."""
    attacker, weapon = firing.attacker, firing.weapon
    standing = [target for target in firing.targets if is_present(p, target.unit)]
    marks = (mark_of(p, attacker, weapon, unit, situation, away) for unit, situation, away, _ in standing)
    return tuple(mark for mark in marks if not attack_forbidden_by(p, attacker, weapon, mark))


@query
def _defeated(p: Position, firing: Firing) -> int:
    return sum(not is_present(p, target.unit) for target in firing.targets)


@step("IF-18")
def attackers_turn(t: Board, firing: Firing, workings: Workings | None) -> bool:
    """Says whether the attacks go on. IF-45: fellow targets who have fallen make morale harder."""
    attacker = firing.attacker
    start_fading(t, attacker)
    happens_to(t, attacker, "turn")
    if is_able(t, attacker):
        _fire(t, firing, workings)
    defeated = _defeated(t, firing)
    for unit, _, _, fallen in firing.targets:
        _check_morale_if_due(t, unit, fallen + defeated)
    recover(t, attacker)
    if attacker.has_effects:
        happens_to(t, attacker, "turn-end")
        _check_morale_if_due(t, attacker, 0)
    return _defeated(t, firing) < len(firing.targets) and is_able(t, attacker)


def _fire(t: Board, firing: Firing, workings: Workings | None) -> None:
    attacker, weapon = firing.attacker, firing.weapon
    if not (marks := standing_marks(t, firing)):
        t.skip("IF-18", "{unit} has no target that it may attack", unit=attacker)
        return
    if workings and attacker.has_effects:
        t[workings.pool] = attack_roll(t, attacker, weapon, marks[0]).dice.number
        for unit, needed, _ in marks:
            t[dict(workings.difficulties)[unit]] = needed.total
    attack = Attack(attacker, weapon, marks, ordered=True)
    set_off_triggers(t, attack, make_attack(t, attack, workings.successes if workings else None))


def _check_morale_if_due(t: Board, unit: Unit, fallen: int) -> None:
    if must_check(t, unit):
        check_morale(t, unit, fallen)
        happens_to(t, unit, "morale")
    t[unit.shock] = Shock()


@step("IF-44")
def lone_check(t: Board, unit: Unit, fallen: int, workings: Workings) -> None:
    if not is_able(t, unit):
        t.skip("IF-R19", "{unit} is {state}, and never checks morale", unit=unit, state=t[unit.state].capitalize())
        return
    if unit.has_effects:
        needed = morale_difficulty(t, unit, fallen)
        t[workings.pool] = foresee(t, morale_roll(unit, morale_pool(t, unit), needed), "IF-44", unit).dice.number
        t[dict(workings.difficulties)[unit]] = needed.total
    check_morale(t, unit, fallen, workings.successes)
    happens_to(t, unit, "morale")

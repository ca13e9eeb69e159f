"""The turn of an attacker with no table under it."""

from dataclasses import dataclass
from typing import NamedTuple

from fracas.engine import Board, Position, Tally, query, step
from fracas.rulesets.infinite_frontiers.rules.attack import Attack, Mark, Situation, difficulty, make_attack
from fracas.rulesets.infinite_frontiers.rules.morale import check_morale, must_check, recover, start_fading
from fracas.rulesets.infinite_frontiers.rules.state import Shock, Unit, Weapon, is_present


class PlacedTarget(NamedTuple):
    unit: Unit
    situation: Situation
    fallen: int


@dataclass(frozen=True, eq=False)
class Firing:
    attacker: Unit
    weapon: Weapon
    targets: tuple[PlacedTarget, ...]


@query
def standing_marks(p: Position, firing: Firing) -> tuple[Mark, ...]:
    standing = [target for target in firing.targets if is_present(p, target.unit)]
    return tuple(Mark(unit, difficulty(p, firing.attacker, unit, situation)) for unit, situation, _ in standing)


@query
def _defeated(p: Position, firing: Firing) -> int:
    return sum(not is_present(p, target.unit) for target in firing.targets)


@step("IF-18")
def attackers_turn(t: Board, firing: Firing, successes: Tally[int] | None) -> bool:
    """Says whether a target still stands. IF-45: fellow targets who have fallen make morale harder."""
    start_fading(t, firing.attacker)
    make_attack(t, Attack(firing.attacker, firing.weapon, standing_marks(t, firing), ordered=True), successes)
    defeated = _defeated(t, firing)
    for unit, _, fallen in firing.targets:
        if must_check(t, unit):
            check_morale(t, unit, fallen + defeated)
        t[unit.shock] = Shock()
    recover(t, firing.attacker)
    return defeated < len(firing.targets)

"""What a ship's traits, its statuses and the house rules come to, in the whole points that a captain reckons in."""

from functools import lru_cache
from typing import Any, NamedTuple

from fracas.engine import Carrier, Dice, Position, Roll, Total, foresee
from fracas.engine.dice import chances
from fracas.rulesets.expanse.rules.rolls import THREE_DICE, HullRoll, Test, by_how_much
from fracas.rulesets.expanse.rules.standing import ANYBODY, as_known_to
from fracas.rulesets.expanse.rules.state import Ship, Weapon
from fracas.rulesets.expanse.rules.terms import Role

#: A defense that is forbidden is reckoned as one that cannot succeed.
FORBIDDEN = -99
_OVERWHELMING = 1_000


class Allowances(NamedTuple):
    sensors: int = 0
    evasion: int = 0
    point_defense: int = 0
    hull: int = 0
    accuracy: int = 0
    #: For each of its weapons in turn, what is added to its damage. None if it may not fire.
    damage: tuple[int | None, ...] = ()


def allowances_for(p: Position, ship: Ship, is_own: bool) -> Allowances:
    """Against the ship that it faces."""
    if not ship.effects.in_force:
        return Allowances(damage=(0,) * len(ship.weapons))
    effects, p = ship.effects, p if is_own else as_known_to(p, ship.fleet, ANYBODY)
    enemy, test = ship.fleet.ships.get(p[ship.target] or ""), Test(THREE_DICE, by_how_much, ())

    def gain(roll: Roll[int], name: str, using: Carrier | None = None) -> int:
        changed = foresee(p, roll, name, ship, enemy, using)
        return 0 if changed is roll else round(_mean(changed) - _mean(roll))

    def damage(weapon: Weapon) -> int | None:
        if effects.forbidden_by(p, "fire", enemy, weapon):
            return None
        return gain(Total(Dice(weapon.damage.dice)), "EX-38", weapon) if weapon.damage.dice else 0

    return Allowances(
        sensors=effects.stat(p, "sensors", ship.sensors) - ship.sensors,
        evasion=FORBIDDEN if effects.forbidden_by(p, "evade") else gain(test, "EX-34", ship.officers.get(Role.PILOT)),
        point_defense=FORBIDDEN if effects.forbidden_by(p, "point-defense") else gain(test, "EX-37"),
        hull=-gain(HullRoll.of(ship.hull, 0, (), False, _OVERWHELMING), "EX-39"),
        accuracy=sum(amount for amount, _ in effects.changes(p, "accuracy", 0, enemy)),
        damage=tuple(map(damage, ship.weapons.values())),
    )


@lru_cache(maxsize=1024)
def _mean(roll: Roll[Any]) -> float:
    return float(sum(reading * chance for reading, chance in chances(roll)))

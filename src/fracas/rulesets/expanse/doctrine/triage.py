"""What each loss costs a ship, for choosing which to take and which to repair."""

from fracas.engine import Position, remembered
from fracas.rulesets.expanse.doctrine.estimates import own_profile
from fracas.rulesets.expanse.rules.crew import standing_crew
from fracas.rulesets.expanse.rules.standing import is_loaded, known_ships, working_pdcs
from fracas.rulesets.expanse.rules.state import Ship
from fracas.rulesets.expanse.rules.terms import REACTOR, Condition, Loss, WeaponType

_STACK_COSTS = {Loss.HULL: 1.3, Loss.MANEUVERABILITY: 1.0, Loss.SENSORS: 1.6, Loss.WEAPONS: 1.5}
#: Fortune that a captain leaves everyone, against Collateral.
FORTUNE_RESERVE = 6


def cost_of_stack(p: Position, ship: Ship, kind: Loss) -> float:
    if kind is Loss.COLLATERAL:
        fortunes = [p[person.fortune] for person in standing_crew(p, ship)]
        return 0 if not fortunes else 0.9 if min(fortunes) >= FORTUNE_RESERVE else 2.2
    if kind is Loss.WEAPONS and not own_profile(p, ship).guns:
        return 0.1
    return _STACK_COSTS[kind] + 0.2 * p[ship.losses[kind]]


def cost_of_system(p: Position, ship: Ship, system: str) -> float:
    if system == REACTOR:
        return 2.0
    weapon = ship.weapons[system]
    if weapon.type is WeaponType.PDC:
        others = working_pdcs(p, ship) - (system not in p[ship.weapons_offline])
        enemies = known_ships(p, ship.enemies, ship.side)
        if others > 1 or not any(other.is_torpedo for enemy in enemies for other in enemy.weapons.values()):
            return 0.8
        return 1.2 if others else 3.5
    return (weapon.damage.dice or 0.5) if is_loaded(p, weapon) else 0


@remembered
def bearable_burn(p: Position, ship: Ship) -> int:
    """The hardest burn whose worst roll leaves everyone a reserve, of Fortune or of juice.

    Unnamed crew would feel nothing, and are held to +2.
    """
    if not (crew := standing_crew(p, ship)):
        return 2
    spare = min([p[each.fortune] + 6 * (ship.juice and p[each.condition] == Condition.NONE) for each in crew])
    return max(0, min(3, (spare - FORTUNE_RESERVE) // 6))

"""A captain who fires everything at the first enemy and otherwise does as little as the rules allow."""

from collections.abc import Callable, Mapping, Sequence

from fracas.engine import Position
from fracas.rulesets.expanse.standing import least_stacked
from fracas.rulesets.expanse.state import Job, Purchase, Ship, Shot, Weapon
from fracas.rulesets.expanse.terms import Band, Loss, WeaponType, Wish

CanFire = Callable[[Weapon, Ship], bool]


class ByTheBook:
    """Every question that a doctrine is asked, with the plainest answer. Options come in file or table order."""

    #: Whether it ever buys a stunt, moves, burns, runs or gives up. If not, odds leave those steps out.
    takes_initiative = False

    def target(self, p: Position, ship: Ship, enemies: Sequence[Ship]) -> Ship:
        return enemies[0]

    def stunt(self, p: Position, ship: Ship, offers: Sequence[Purchase], sp: int) -> Purchase | None:
        return None

    def price(self, p: Position, ship: Ship, offer: Purchase, prices: Sequence[int]) -> int:
        return prices[-1]

    def fortune_to_spend(self, fortune: int, stake: int) -> int:
        return 0

    def releases(self, p: Position, ship: Ship) -> bool:
        return False

    def flees(self, p: Position, ship: Ship) -> bool:
        return False

    def wish(self, p: Position, ship: Ship, enemy: Ship) -> Wish:
        return Wish.ANY

    def maneuver_g(self, p: Position, ship: Ship, wishes: Mapping[Ship, Band], flees: bool) -> int:
        return 0

    def ew_defense(self, p: Position, ship: Ship, bonus: int) -> int:
        return bonus

    def shot(self, p: Position, ship: Ship, ready: Sequence[Weapon], can_fire: CanFire) -> Shot | None:
        target = ship.fleet.ships[p[ship.target] or ship.enemies[0].name]
        guns = (weapon for weapon in ready if weapon.type is not WeaponType.GRAPPLER)
        return next((Shot(weapon, target) for weapon in guns if can_fire(weapon, target)), None)

    def loss_to_cause(self, p: Position, ship: Ship, victim: Ship) -> Loss:
        return Loss.HULL

    def weapon_to_hit(self, p: Position, victim: Ship) -> str | None:
        return None

    def outruns(self, p: Position, ship: Ship) -> bool:
        return False

    def evasion_g(self, p: Position, ship: Ship) -> int:
        return 0

    def rolls_over(self, p: Position, ship: Ship) -> bool:
        return False

    def serious_at(self, p: Position, ship: Ship) -> int | None:
        return None

    def loss(self, p: Position, ship: Ship, takeable: Sequence[Loss]) -> Loss:
        return least_stacked(p, ship, takeable)

    def system(self, p: Position, ship: Ship, systems: Sequence[str]) -> str:
        return systems[0]

    def job(self, p: Position, ship: Ship, jobs: Sequence[Job]) -> Job:
        return jobs[0]

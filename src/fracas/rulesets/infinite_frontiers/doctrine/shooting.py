"""Picking targets and weapons by expected damage."""

from collections.abc import Iterable
from typing import NamedTuple

from fracas.engine import Position
from fracas.rulesets.infinite_frontiers.rules.actions import Actor
from fracas.rulesets.infinite_frontiers.rules.attack import Mark, attack_pool
from fracas.rulesets.infinite_frontiers.rules.damage import damage_to, damage_to_defeat
from fracas.rulesets.infinite_frontiers.rules.measures import Figure
from fracas.rulesets.infinite_frontiers.rules.orders import Order, Verb
from fracas.rulesets.infinite_frontiers.rules.pools import chance_of
from fracas.rulesets.infinite_frontiers.rules.state import Unit, Weapon, is_able, weapon_in_hand
from fracas.rulesets.infinite_frontiers.rules.targeting import aim

#: Hit points that a victory point is worth.
VP_WORTH = 6
# A weapon that has to be drawn first must be so much the better.
_DRAWING_DISCOUNT = 0.8


class Volley(NamedTuple):
    """An attack, with the hit points that it can be expected to be worth."""

    worth: float = 0.0
    targets: tuple[Unit, ...] = ()
    weapon: Weapon | None = None

    @property
    def order(self) -> Order:
        return Order(Verb.ATTACK, tuple(target.name for target in self.targets))


def hit_worth(p: Position, target: Unit, weapon: Weapon) -> float:
    """Its damage without overkill, and a share of the target's VP that is largest for the last blow."""
    damage, needed = damage_to(target, weapon), damage_to_defeat(p[target.attributes], target.options)
    share = min(1.0, damage / needed)
    return share * (needed + share * VP_WORTH * target.vp) * (1 if is_able(p, target) else 0.3)


def best_volley(p: Position, actor: Actor, weapon: Weapon, origin: Figure | None = None) -> Volley:
    """The targets to declare from where it stands, or from another place."""
    game, unit, _ = actor
    if origin:
        marks = [aim(p, game, unit, weapon, origin, enemy, game.figure(p, enemy)) for enemy in actor.opponents(p)]
    else:
        marks = [actor.mark(p, weapon, enemy) for enemy in actor.opponents(p)]
    return _declare(p, weapon, attack_pool(p, unit, weapon).total, filter(None, marks))


def _declare(p: Position, weapon: Weapon, pool: int, marks: Iterable[Mark]) -> Volley:
    """The best target first, then the best for the successes that may be left over, and so on."""
    left = {unit: (needed.total, hit_worth(p, unit, weapon)) for unit, needed in marks}
    targets, spent, total = list[Unit](), 0, 0.0
    while left and len(targets) < weapon.most_targets:
        worths = {unit: chance_of(spent + needed, pool) * worth for unit, (needed, worth) in left.items()}
        if not worths[best := max(worths, key=worths.__getitem__)]:
            break
        targets.append(best)
        spent, total = spent + left.pop(best)[0], total + worths[best]
    return Volley(total, tuple(targets), weapon)


def price_of_firing(p: Position, unit: Unit, weapon: Weapon) -> int:
    return weapon.ap_cost + (0 if weapon is weapon_in_hand(p, unit) else unit.options.interact_ap)


def preference(p: Position, unit: Unit, weapon: Weapon) -> float:
    return 1 if weapon is weapon_in_hand(p, unit) else _DRAWING_DISCOUNT


def ready_weapons(p: Position, unit: Unit) -> list[Weapon]:
    """Those that it has not yet lost the chance to fire in this turn."""
    used = p[unit.used]
    usable = [w for w in unit.weapons.values() if Verb.INTERACT not in used or w is weapon_in_hand(p, unit)]
    return [] if Verb.ATTACK in used else usable


def best_fire(p: Position, actor: Actor, ap: int, origin: Figure | None = None) -> Volley:
    """The best attack that so many AP will buy, with whichever weapon."""
    unit = actor.unit
    weapons = [weapon for weapon in ready_weapons(p, unit) if price_of_firing(p, unit, weapon) <= ap]
    volleys = {weapon: best_volley(p, actor, weapon, origin) for weapon in weapons}
    return volleys[max(weapons, key=lambda w: volleys[w].worth * preference(p, unit, w))] if weapons else Volley()

"""What actions cost (IF-R1)."""

from functools import lru_cache

from fracas.engine import Modifier, Position
from fracas.rulesets.infinite_frontiers.rules.orders import Verb
from fracas.rulesets.infinite_frontiers.rules.pools import BASE, Sum, summed
from fracas.rulesets.infinite_frontiers.rules.state import Unit, Weapon
from fracas.rulesets.infinite_frontiers.rules.terms import Overwatch

#: IF-17
SPRINT_AP = 2

_OPTIONS = {Verb.MOVE: "move_ap", Verb.COVER: "cover_ap", Verb.OVERWATCH: "overwatch_ap", Verb.INTERACT: "interact_ap"}


def itemised_price(p: Position, unit: Unit, action: Verb | Weapon) -> Sum:
    """A weapon stands for an Attack with it, and a sprint for what it adds to a Move."""
    weapon, base = action if isinstance(action, Weapon) else None, _listed_price(unit, action)
    changes = unit.effects.changes(p, "attack_ap" if weapon else f"{action}_ap", base, using=weapon)
    return summed(Modifier(base, BASE), *changes)


def price_of(p: Position, unit: Unit, action: Verb | Weapon) -> int:
    return itemised_price(p, unit, action).total if unit.has_effects else _listed_price(unit, action)


def _listed_price(unit: Unit, action: Verb | Weapon) -> int:
    if isinstance(action, Weapon):
        return action.ap_cost
    return SPRINT_AP if action is Verb.SPRINT else getattr(unit.options, _OPTIONS[action])


def cheapest_price(p: Position, unit: Unit) -> int:
    if not unit.has_effects:
        return _cheapest_listed(unit)
    return min(price_of(p, unit, action) for action in _actions(unit))


@lru_cache(maxsize=1 << 10)
def _cheapest_listed(unit: Unit) -> int:
    return min(_listed_price(unit, action) for action in _actions(unit))


def _actions(unit: Unit) -> list[Verb | Weapon]:
    return [*_OPTIONS, *unit.weapons.values()]


def reaction_markup(p: Position, unit: Unit) -> int:
    """IF-23: reactions cost double. IF-R9: so they do on Overwatch, unless an option says otherwise."""
    return 1 if unit.options.overwatch is Overwatch.DISCOUNT and p[unit.on_overwatch] else 2

"""What actions cost (IF-R1)."""

from fracas.engine import Modifier, Position
from fracas.rulesets.infinite_frontiers.rules.orders import Verb
from fracas.rulesets.infinite_frontiers.rules.pools import BASE, Sum, summed
from fracas.rulesets.infinite_frontiers.rules.state import REACTION_MARKUP, Unit, Weapon


def itemised_price(p: Position, unit: Unit, action: Verb | Weapon) -> Sum:
    weapon, base = action if isinstance(action, Weapon) else None, unit.prices[action]
    changes = unit.effects.changes(p, "attack_ap" if weapon else f"{action}_ap", base, using=weapon)
    return summed(Modifier(base, BASE), *changes)


def price_of(p: Position, unit: Unit, action: Verb | Weapon) -> int:
    return itemised_price(p, unit, action).total if unit.has_effects else unit.prices[action]


def cheapest_price(p: Position, unit: Unit) -> int:
    if not unit.has_effects:
        return unit.cheapest_listed_price
    return min(price_of(p, unit, action) for action in unit.prices if action is not Verb.SPRINT)


def reaction_markup(p: Position, unit: Unit) -> int:
    return unit.markup_on_overwatch if p[unit.on_overwatch] else REACTION_MARKUP

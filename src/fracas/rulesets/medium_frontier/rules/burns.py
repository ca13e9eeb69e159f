"""MF-22, MF-R3: the half-burn that a ram or an evasion costs."""

import math
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from fracas.engine import Modifier, total_of
from fracas.rulesets.medium_frontier.rules.fuel import steps_in
from fracas.rulesets.medium_frontier.rules.state import CHEMICAL, Card, Cards, PlayerTurn, Stack
from fracas.rulesets.medium_frontier.rules.supports import is_solar, preference, support_sets
from fracas.rulesets.medium_frontier.scenario.fields import Place

LEAST_ACCELERATION = 5
HALF_BURN = Fraction(1, 2)
#: The heaviest total mass in each class, and what the class adds to acceleration.
MASS_CLASSES = ((1, 2), (4, 1), (8, 0), (16, -1))
_HEAVIEST_CLASS = -2


class Demand(NamedTuple):
    """What a burn must achieve, and the thruster that it must use if one is ordered."""

    acceleration: int
    lift_off: bool = False
    thruster: str | None = None
    #: What effects add to the stack's acceleration.
    boosts: tuple[Modifier, ...] = ()


class Burn(NamedTuple):
    thruster: str
    supports: Cards
    thrust: int
    modifiers: tuple[Modifier, ...]
    steps: int

    @property
    def acceleration(self) -> int:
        return self.thrust + total_of(self.modifiers)


def usual_liftoff(size: int) -> Fraction:
    """MF-R4: the share of a burn that lifting off costs, where the scenario does not say."""
    if size <= 5:
        return Fraction(0)
    return Fraction(1, 5) if size == 6 else Fraction(1, 2) if size <= 8 else Fraction(1)


def acceleration_needed(turn: PlayerTurn, stack: Stack, combat_at: Place) -> int:
    """MF-R6: the site's size binds only those who start on it. MF-26: no hazard is rolled for."""
    bound = stack.landed or (turn.options.site_size_for_all and combat_at is Place.SITE)
    return max(LEAST_ACCELERATION, turn.site.size + 1) if bound and turn.site else LEAST_ACCELERATION


def legal_burns(turn: PlayerTurn, stack: Stack, demand: Demand) -> list[Burn]:
    """The way in which each thruster can meet the demand, cheapest first."""
    steps = steps_in(stack, turn.options.fuel_track)
    ways: dict[str, Burn] = {}
    for burn in attempts(turn, stack.cards, stack.mass, demand):
        if burn.steps <= steps and burn.acceleration >= demand.acceleration:
            ways.setdefault(burn.thruster, burn)
    return sorted(ways.values(), key=lambda burn: burn.steps)


@lru_cache(maxsize=1 << 13)
def attempts(turn: PlayerTurn, cards: Cards, mass: int, demand: Demand) -> tuple[Burn, ...]:
    """What each working thruster would do on each set of its supports, the preferred sets first."""
    share = HALF_BURN + turn.site.liftoff if demand.lift_off and turn.site else HALF_BURN
    lightness = next((bonus for most, bonus in MASS_CLASSES if mass <= most), _HEAVIEST_CLASS)
    weight = Modifier(lightness, f"for mass {mass}")
    burns = [
        _burn(card, supports, turn.solar, weight, share, demand)
        for card in cards
        if card.thrust is not None
        for supports in support_sets(card, cards, turn.solar)
    ]
    burns.sort(key=lambda burn: (preference(burn.supports), burn.steps))
    # MF-62, MF-R2: every stack has chemical thrusters, which need no card.
    steps = math.ceil(turn.options.chemical_consumption * share)
    burns.append(Burn(CHEMICAL, (), turn.options.chemical_thrust, (weight, *demand.boosts), steps))
    return tuple(burn for burn in burns if demand.thruster in (None, burn.thruster))


def _burn(card: Card, supports: Cards, solar: int, weight: Modifier, share: Fraction, demand: Demand) -> Burn:
    boosts = (Modifier(support.thrust_mod, f"from {support.name}") for support in supports)
    modifiers = (*boosts, Modifier(solar if is_solar(card, supports) else 0, "for sunlight"), weight, *demand.boosts)
    steps = math.ceil(math.prod((support.fuel_mod for support in supports), start=card.consumption * share))
    burn = Burn(card.name, supports, card.thrust or 0, modifiers, steps)
    if burn.acceleration >= demand.acceleration or card.afterburn is None:
        return burn
    return burn._replace(modifiers=(*modifiers, Modifier(1, "for afterburn")), steps=steps + card.afterburn)

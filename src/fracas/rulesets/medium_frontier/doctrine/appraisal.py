"""What things are worth to doctrine, in points of which a plain card is worth two."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from fracas.engine import Position
from fracas.rulesets.medium_frontier.rules.damage import chance_to_storm, chance_to_wreck, endings, fighters, wreckage
from fracas.rulesets.medium_frontier.rules.forecast import Blow, Forecast
from fracas.rulesets.medium_frontier.rules.orders import Combat
from fracas.rulesets.medium_frontier.rules.scene import Scene, attack_by
from fracas.rulesets.medium_frontier.rules.state import FACTORY, NONE, Attack, Card, Cards, Progress, Stack
from fracas.rulesets.medium_frontier.rules.supports import support_sets, works


class Prices(NamedTuple):
    card: float = 2.0
    mass: float = 0.3
    #: More for a thruster, a raygun, a buggy or a card that shares traits, while it works. So supports are targets.
    working: float = 1.5
    #: More again for a raygun, which has its shot in this very combat.
    armed: float = 2.0
    crew: float = 4.0
    tank: float = 0.3
    #: More for the first tank of a stack that has somewhere to go: one with crew or a thruster.
    reserve: float = 1.5
    factory: float = 24.0
    #: More for each card that the action needs, and for a factory that stands in the way of a claim jump.
    prize: float = 14.0
    infamy: float = 0.5
    #: An enemy's loss is not all our gain, in a game that others are playing too. This keeps doctrine from even trades.
    spite: float = 0.6


#: Gains smaller than this are rounding.
NOTHING = 1e-9

#: How far a stack's worth looks ahead: to its target, and to that one's target.
_FORESIGHT = 2


class Outlook(NamedTuple):
    """A combat as one seat knows it."""

    scene: Scene
    seat: str
    #: The cards on which the action depends, if the seat knows of it.
    prized: Cards
    factory_worth: float
    forecast: Forecast
    prices: Prices


def outlook(p: Position, combat: Combat, seat: str, prices: Prices) -> Outlook:
    """The action is the phasing player's secret until he declares it."""
    turn, progress = combat.turn, p[combat.turn.progress]
    known = progress is Progress.DECLARED or (progress is Progress.UNDECLARED and seat == turn.phasing)
    if not (turn.action and known):
        return Outlook(combat.scene(p), seat, (), prices.factory, combat.forecast(p), prices)
    factory_worth = prices.factory + prices.prize * turn.action.claim_jump
    return Outlook(combat.scene(p), seat, turn.action.needs, factory_worth, combat.forecast(p), prices)


@lru_cache(maxsize=1 << 14)
def _worth_of_cards(cards: Cards, prized: Cards, solar: int, prices: Prices) -> float:
    total = 0.0
    for card in cards:
        total += prices.card + prices.mass * card.mass + prices.crew * card.crew
        is_equipment = card.raygun or card.buggy or bool(card.thrust or card.shared.effects.traits)
        bonus = prices.working * is_equipment + prices.armed * card.raygun + prices.prize * (card in prized)
        total += bonus if bonus and works(card, cards, solar) else 0
    return total


@lru_cache(maxsize=1 << 10)
def _mainstays(card: Card, cards: Cards, solar: int) -> frozenset[Card]:
    """A card, its supports, and the spare that would take over from each."""
    supports = [support for best in support_sets(card, cards, solar)[:1] for support in best]
    without = (tuple(other for other in cards if other is not support) for support in supports)
    spares = [spare for left in without for best in support_sets(card, left, solar)[:1] for spare in best]
    return frozenset([card, *supports, *spares])


class Appraisal:
    """Values for one outlook, each worked out once."""

    def __init__(self, known: Outlook) -> None:
        self.scene, self._seat, self._prized, self.factory_worth, self.forecast, self._prices = known
        self.solar = self.scene.turn.solar
        self.infamy = known.prices.infamy if self.scene.blame == NONE else 0.0
        self._harms: dict[tuple[str, Blow, int], float] = {}

    def worth(self, stack: Stack) -> float:
        """How much the seat cares whether it is lost."""
        fuel, prices = stack.fuel.numerator / stack.fuel.denominator, self._prices
        worth = _worth_of_cards(stack.cards, self._prized, self.solar, prices) + prices.tank * fuel
        if fuel and any(card.crew or card.thrust for card in stack.cards):
            worth += prices.reserve * min(1, fuel)
        return worth if stack.owner == self._seat else prices.spite * worth

    def is_needed(self, stack: Stack, cards: Cards) -> bool:
        """Whether the action rests on any of these cards, or would if a support were shot away."""
        return any(not _mainstays(card, stack.cards, self.solar).isdisjoint(cards) for card in self._prized)

    def value(self, stack: Stack, foresight: int = _FORESIGHT) -> float:
        """Its worth, unless it is bound to crash, and the harm that it is about to do."""
        if not stack.cards:
            return 0.0
        ram = self.scene.ram_by(stack.name)
        kept = 0.0 if ram and not self.scene.destination(ram) else self.worth(stack)
        return kept + self.threat(stack, foresight)

    def threat(self, stack: Stack, foresight: int = _FORESIGHT) -> float:
        if not foresight or not stack.cards:
            return 0.0
        if (ram := self.scene.ram_by(stack.name)) and ram.pending:
            return self.ram_harm(stack, ram.at, foresight - 1)
        if (assault := attack_by(stack.name, self.scene.assaults)) and assault.pending:
            return self.assault_harms(stack, assault.at)[0]
        return 0.0

    def ram_harm(self, rammer: Stack, target: str, foresight: int = 1) -> float:
        """What a ram costs its target, on average."""
        blow = self.forecast.blow(rammer, target)
        if target == FACTORY:
            return self.factory_worth * chance_to_wreck(blow, self.forecast)
        if (key := (target, blow, foresight)) not in self._harms:
            stack = self.scene.stack(target)
            after = self.after_blow(stack, blow, lambda hulk: self.value(hulk, foresight))
            self._harms[key] = self.value(stack, foresight) - after
        return self._harms[key]

    def after_blow(self, stack: Stack, blow: Blow, measure: Callable[[Stack], float]) -> float:
        """A measure of what a collision leaves of a stack, on average."""
        return sum(chance * measure(hulk) for hulk, chance in wreckage(stack, blow, self.forecast))

    def assault_harms(self, stack: Stack, target: str) -> tuple[float, float]:
        """What a ground attack costs its target, and the attacker, on average."""
        if not (attackers := fighters(stack.cards, self.solar)):
            return 0.0, 0.0
        if target == FACTORY:
            return self.factory_worth * chance_to_storm(attackers, self.forecast), 0.0
        enemy = self.scene.stack(target)
        ends = endings(stack, enemy, self.solar, self.forecast)
        theirs = self._stake(enemy) - sum(end.chance * self._stake(end.theirs) for end in ends)
        return theirs, self.worth(stack) - sum(end.chance * self.worth(end.ours) for end in ends)

    def _stake(self, target: Stack) -> float:
        """Attacks on stacks are resolved first, so beating a storming party also saves the factory from it."""
        storms = Attack(target.name, FACTORY) in self.scene.assaults
        return self.worth(target) + (self.assault_harms(target, FACTORY)[0] if storms else 0.0)


@lru_cache(maxsize=1 << 10)
def appraise(known: Outlook) -> Appraisal:
    return Appraisal(known)

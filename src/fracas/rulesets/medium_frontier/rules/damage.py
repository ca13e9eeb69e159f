"""What each roll does. The referee, the chances shown beside a choice, and doctrine all read it here."""

from fractions import Fraction
from functools import lru_cache
from math import prod
from typing import NamedTuple

from fracas.engine import Check, Dice, Modifier, Roll, Total
from fracas.engine.dice import Chances, chances
from fracas.engine.effects.rolls import altered
from fracas.rulesets.medium_frontier.rules.forecast import (
    BEAM_AT_CARD,
    BEAM_AT_FUEL,
    FIGHT,
    STORM,
    Blow,
    Changes,
    Forecast,
)
from fracas.rulesets.medium_frontier.rules.scene import Scene
from fracas.rulesets.medium_frontier.rules.state import FACTORY, Beam, Card, Cards, Stack
from fracas.rulesets.medium_frontier.rules.supports import is_solar, share_out, support_sets

BEAM_POINTS_A_TANK = 3  # MF-38
RAM_POINTS_A_TANK = 2  # MF-43
BEAM_DIE, RAM_DIE = Dice(1, 6), Dice(1, 8)


def chance_of(check: Roll[bool], changes: Changes) -> float:
    return dict(chances(altered(check, changes))).get(True, 0.0)


def raygun_supports(scene: Scene, raygun: Card) -> Cards | None:
    """The supports on which a raygun fires, beside those of its stack already declared. None if it cannot."""
    if not (stack := scene.holder(raygun)):
        return None
    names = dict.fromkeys([*(beam.by for beam in scene.beams), raygun.name])
    rayguns = tuple(card for name in names for card in stack.cards if card.name == name)
    shares = share_out(rayguns, stack.cards, scene.turn.solar)
    return None if shares is None else shares[rayguns.index(raygun)]


def beam_modifier(scene: Scene, weapon: str) -> int:
    """MF-36, MF-R8: sunlight only ever helps a factory, and only ever hinders a solar raygun."""
    if weapon == FACTORY:
        return max(0, scene.turn.solar)
    raygun = scene.turn.cards[weapon]
    return min(0, scene.turn.solar) if is_solar(raygun, raygun_supports(scene, raygun) or ()) else 0


def beam_at_card(rad_hard: int, modifier: int) -> Check:
    """MF-37: the result must exceed the card's radiation hardness."""
    return Check(BEAM_DIE, (Modifier(modifier, "for sunlight"),), needs=rad_hard + 1, passes="a hit", fails="no harm")


def beam_at_fuel(modifier: int) -> Total:
    return Total(BEAM_DIE, (Modifier(modifier, "for sunlight"),))


@lru_cache(maxsize=1 << 10)
def chance_to_burn(rad_hard: int, modifier: int, changes: Changes) -> float:
    return chance_of(beam_at_card(rad_hard, modifier), changes)


def chance_to_hit(forecast: Forecast, weapon: str, modifier: int, card: Card, stack: Stack) -> float:
    return chance_to_burn(forecast.rad_hard(card, stack), modifier, forecast.on_roll(BEAM_AT_CARD, weapon, card.name))


def beam_chance(scene: Scene, forecast: Forecast, beam: Beam) -> float:
    """The chance that a beam does any harm."""
    modifier = beam_modifier(scene, beam.by)
    if (card := scene.turn.cards.get(beam.at)) and (stack := scene.holder(card)):
        return chance_to_hit(forecast, beam.by, modifier, card, stack)
    if beam.at not in scene.turn.slots or not scene.stack(beam.at).fuel:
        return 0.0
    return chance_to_burn(BEAM_POINTS_A_TANK - 1, modifier, forecast.on_roll(BEAM_AT_FUEL, *beam))


def rammed(stack: Stack, result: int, forecast: Forecast) -> Stack:
    """MF-43: cards softer than the result are lost, and a tank for every two points."""
    softer = [card for card in stack.cards if forecast.rad_hard(card, stack) < result]
    return stack.losing(softer, max(0, result) // RAM_POINTS_A_TANK)


@lru_cache(maxsize=1 << 13)
def wreckage(stack: Stack, blow: Blow, forecast: Forecast) -> Chances[Stack]:
    """What each roll of the die leaves of a stack that takes this blow."""
    rolls = chances(altered(Total(RAM_DIE), blow.changes))
    return tuple((rammed(stack, roll + blow.force, forecast), chance) for roll, chance in rolls)


def ram_at_factory(blow: Blow, rad_hard: int) -> Check:
    modifiers = (Modifier(blow.mass, "for its mass"), *blow.extra)
    return Check(RAM_DIE, modifiers, needs=rad_hard + 1, passes="the factory falls", fails="the factory holds")


@lru_cache(maxsize=1 << 8)
def chance_to_wreck(blow: Blow, forecast: Forecast) -> float:
    return chance_of(ram_at_factory(blow, forecast.factory_rad_hard), blow.changes)


def ram_chance(scene: Scene, forecast: Forecast, rammer: Stack, target: str) -> float:
    """The chance that a ram costs its target a card, or wrecks the factory."""
    blow = forecast.blow(rammer, target)
    if target == FACTORY:
        return chance_to_wreck(blow, forecast)
    stack = scene.stack(target)
    return sum((chance for hulk, chance in wreckage(stack, blow, forecast) if hulk.cards != stack.cards), 0.0)


@lru_cache(maxsize=1 << 13)
def fighters(cards: Cards, solar: int) -> Cards:
    """MF-28: crew, and buggies that have their supports."""
    return tuple(card for card in cards if card.crew or (card.buggy and support_sets(card, cards, solar)))


def sides_of_die(fighter: Card) -> int:
    """MF-49, MF-R15: crew roll a d8, even if their card is a buggy too."""
    return 8 if fighter.crew else 6


def shot_up(stack: Stack, best: int, solar: int, forecast: Forecast) -> Stack:
    """MF-50: the enemy's best roll reaches fighters and their supports, and nothing else."""
    exposed = list(fighters(stack.cards, solar))
    exposed += [card for buggy in exposed if not buggy.crew for card in support_sets(buggy, stack.cards, solar)[0]]
    return stack.losing([card for card in exposed if forecast.rad_hard(card, stack) < best])


def is_overrun(stack: Stack, enemy: Stack, solar: int) -> bool:
    """MF-51: it has no fighter, and the enemy has."""
    return not fighters(stack.cards, solar) and bool(fighters(enemy.cards, solar))


class Ending(NamedTuple):
    """One way in which a ground fight can end."""

    ours: Stack
    theirs: Stack
    chance: float


@lru_cache(maxsize=1 << 12)
def endings(ours: Stack, theirs: Stack, solar: int, forecast: Forecast) -> tuple[Ending, ...]:
    return tuple(
        Ending(
            Stack(us.slot) if is_overrun(us, them, solar) else us,
            Stack(them.slot) if is_overrun(them, us, solar) else them,
            our_chance * their_chance,
        )
        for us, our_chance in _under_fire(ours, theirs, solar, forecast).items()
        for them, their_chance in _under_fire(theirs, ours, solar, forecast).items()
    )


def _under_fire(stack: Stack, enemy: Stack, solar: int, forecast: Forecast) -> dict[Stack, float]:
    dice = [
        altered(Total(Dice(1, sides_of_die(fighter))), forecast.on_roll(FIGHT, fighter.name, stack.name))
        for fighter in fighters(enemy.cards, solar)
    ]
    results: dict[Stack, float] = {}
    below = 0.0
    for best in sorted({max(0, total) for die in dice for total, _ in chances(die)}):
        at_most = prod(_at_most(die, best) for die in dice)
        left = shot_up(stack, best, solar, forecast)
        results[left], below = results.get(left, 0) + at_most - below, at_most
    return results or {stack: 1.0}


@lru_cache(maxsize=1 << 10)
def _at_most(die: Roll[int], most: int) -> float:
    """With the error of summing taken out, so that it cannot tip an even choice."""
    return float(Fraction(sum(chance for total, chance in chances(die) if total <= most)).limit_denominator(10**9))


@lru_cache(maxsize=1 << 10)
def chance_to_storm(attackers: Cards, forecast: Forecast) -> float:
    holds = 1.0
    for fighter in attackers:
        check = Check(Dice(2, sides_of_die(fighter)), needs=max(0, forecast.factory_rad_hard) + 1)
        holds *= 1 - chance_of(check, forecast.on_roll(STORM, fighter.name, FACTORY))
    return 1 - holds


def assault_chance(scene: Scene, forecast: Forecast, stack: Stack, target: str) -> float:
    """The chance that a ground attack takes the factory, or wipes its target out."""
    solar = scene.turn.solar
    if target == FACTORY:
        return chance_to_storm(fighters(stack.cards, solar), forecast)
    return sum(end.chance for end in endings(stack, scene.stack(target), solar, forecast) if not end.theirs.cards)

"""What each roll does. The referee, the chances shown beside a choice, and doctrine all read it here."""

from functools import lru_cache
from math import prod
from typing import NamedTuple

from fracas.engine import Check, Dice, Modifier, Roll, Total
from fracas.engine.dice import chances
from fracas.rulesets.medium_frontier.rules.scene import Scene
from fracas.rulesets.medium_frontier.rules.state import FACTORY, Beam, Card, Cards, Stack
from fracas.rulesets.medium_frontier.rules.supports import is_solar, share_out, support_sets

FACTORY_RAD_HARD = 8  # MF-44
BEAM_POINTS_A_TANK = 3  # MF-38
RAM_POINTS_A_TANK = 2  # MF-43
BEAM_DIE, RAM_DIE = Dice(1, 6), Dice(1, 8)
RAM_FACES = range(1, RAM_DIE.sides + 1)


def chance_of(check: Roll[bool]) -> float:
    return dict(chances(check)).get(True, 0.0)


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
def chance_to_burn(rad_hard: int, modifier: int) -> float:
    return chance_of(beam_at_card(rad_hard, modifier))


def beam_chance(scene: Scene, beam: Beam) -> float:
    """The chance that a beam does any harm."""
    modifier = beam_modifier(scene, beam.by)
    if beam.at in scene.turn.cards:
        return chance_to_burn(scene.turn.cards[beam.at].rad_hard, modifier)
    has_fuel = beam.at != FACTORY and scene.stack(beam.at).fuel
    return chance_to_burn(BEAM_POINTS_A_TANK - 1, modifier) if has_fuel else 0.0


def rammed(stack: Stack, result: int) -> Stack:
    """MF-43: cards softer than the result are lost, and a tank for every two points."""
    return stack.losing([card for card in stack.cards if card.rad_hard < result], result // RAM_POINTS_A_TANK)


def ram_at_factory(mass: int) -> Check:
    modifiers = (Modifier(mass, "for its mass"),)
    return Check(RAM_DIE, modifiers, needs=FACTORY_RAD_HARD + 1, passes="the factory falls", fails="the factory holds")


@lru_cache(maxsize=1 << 8)
def chance_to_wreck(mass: int) -> float:
    return chance_of(ram_at_factory(mass))


def ram_chance(scene: Scene, mass: int, target: str) -> float:
    """The chance that a ram costs its target a card, or wrecks the factory."""
    if target == FACTORY:
        return chance_to_wreck(mass)
    stack = scene.stack(target)
    return sum(rammed(stack, face + mass).cards != stack.cards for face in RAM_FACES) / len(RAM_FACES)


@lru_cache(maxsize=1 << 13)
def fighters(cards: Cards, solar: int) -> Cards:
    """MF-28: crew, and buggies that have their supports."""
    return tuple(card for card in cards if card.crew or (card.buggy and support_sets(card, cards, solar)))


def sides_of_die(fighter: Card) -> int:
    """MF-49, MF-R15: crew roll a d8, even if their card is a buggy too."""
    return 8 if fighter.crew else 6


def shot_up(stack: Stack, best: int, solar: int) -> Stack:
    """MF-50: the enemy's best roll reaches fighters and their supports, and nothing else."""
    exposed = list(fighters(stack.cards, solar))
    exposed += [card for buggy in exposed if not buggy.crew for card in support_sets(buggy, stack.cards, solar)[0]]
    return stack.losing([card for card in exposed if card.rad_hard < best])


def is_overrun(stack: Stack, enemy: Stack, solar: int) -> bool:
    """MF-51: it has no fighter, and the enemy has."""
    return not fighters(stack.cards, solar) and bool(fighters(enemy.cards, solar))


class Ending(NamedTuple):
    """One way in which a ground fight can end."""

    ours: Stack
    theirs: Stack
    chance: float


@lru_cache(maxsize=1 << 12)
def endings(ours: Stack, theirs: Stack, solar: int) -> tuple[Ending, ...]:
    return tuple(
        Ending(
            Stack(us.slot) if is_overrun(us, them, solar) else us,
            Stack(them.slot) if is_overrun(them, us, solar) else them,
            our_chance * their_chance,
        )
        for us, our_chance in _under_fire(ours, theirs, solar).items()
        for them, their_chance in _under_fire(theirs, ours, solar).items()
    )


def _under_fire(stack: Stack, enemy: Stack, solar: int) -> dict[Stack, float]:
    dice = [sides_of_die(fighter) for fighter in fighters(enemy.cards, solar)]
    results: dict[Stack, float] = {}
    below = 0.0
    for best in range(1, max(dice, default=0) + 1):
        at_most = prod(min(1, best / sides) for sides in dice)
        left = shot_up(stack, best, solar)
        results[left], below = results.get(left, 0) + at_most - below, at_most
    return results or {stack: 1.0}


@lru_cache(maxsize=1 << 10)
def chance_to_storm(attackers: Cards) -> float:
    checks = (Check(Dice(2, sides_of_die(fighter)), needs=FACTORY_RAD_HARD + 1) for fighter in attackers)
    return 1 - prod(1 - chance_of(check) for check in checks)


def assault_chance(scene: Scene, stack: Stack, target: str) -> float:
    """The chance that a ground attack takes the factory, or wipes its target out."""
    solar = scene.turn.solar
    if target == FACTORY:
        return chance_to_storm(fighters(stack.cards, solar))
    return sum(ending.chance for ending in endings(stack, scene.stack(target), solar) if not ending.theirs.cards)

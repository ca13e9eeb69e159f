"""Doctrine for beams: where a shot hurts most for its odds, and whether to be the first to fire."""

from functools import lru_cache
from math import prod
from typing import NamedTuple

from fracas.engine import Position
from fracas.engine.dice import chances
from fracas.engine.effects.rolls import altered
from fracas.rulesets.medium_frontier.doctrine.appraisal import NOTHING, Appraisal, Outlook, Prices, appraise, outlook
from fracas.rulesets.medium_frontier.rules.beams import DeclareBeam
from fracas.rulesets.medium_frontier.rules.damage import (
    BEAM_POINTS_A_TANK,
    beam_at_fuel,
    beam_chance,
    beam_modifier,
    chance_to_hit,
)
from fracas.rulesets.medium_frontier.rules.forecast import BEAM_AT_FUEL
from fracas.rulesets.medium_frontier.rules.legality import ready_weapons
from fracas.rulesets.medium_frontier.rules.scene import Scene, next_attack
from fracas.rulesets.medium_frontier.rules.state import FACTORY, NONE, Beam, Stack


class Shot(NamedTuple):
    gain: float
    beam: Beam


def beam(prices: Prices, p: Position, ask: DeclareBeam) -> Beam | None:
    combat, player, last_chance = ask.combat, ask.player, ask.is_last_chance
    known = outlook(p, combat, player, prices)
    if not (shots := _shots(known, player, ask.weapons)):
        return None
    # By now a scripted side has announced that it will fire no more.
    may_answer = not combat.is_scripted(p, combat.sides.opponent(player))
    if known.scene.blame == NONE and _holds_fire(known, shots, may_answer=may_answer, last_chance=last_chance):
        return None
    return max(shots, key=lambda shot: shot.gain).beam


def _holds_fire(known: Outlook, shots: tuple[Shot, ...], *, may_answer: bool, last_chance: bool) -> bool:
    """Whether not to fire first. Once the enemy has passed, passing too is a way to escape his beams."""
    player, enemy = known.seat, known.scene.sides.opponent(known.seat)
    reply = sum(shot.gain for shot in _all_shots(known, enemy)) if may_answer and last_chance else 0.0
    if sum(shot.gain for shot in shots) <= known.prices.infamy * _blame(known.scene, player) + reply:
        return True
    if last_chance or not may_answer:
        return False
    theirs = known._replace(seat=enemy)
    return not _holds_fire(theirs, _all_shots(theirs, enemy), may_answer=True, last_chance=True)


def _blame(scene: Scene, player: str) -> int:
    """Firing first costs nothing if the blame is coming anyway, and double if it would have been the enemy's."""
    if first_blow := next_attack(scene.rams) or next_attack(scene.assaults):
        return 0 if scene.owner(first_blow.by) == player else 2
    return 0 if player == scene.sides.attacker else 1


def broadside(known: Outlook) -> float:
    """What all the seat's beams would gain. The factory fires one for each cube."""
    cubes = known.scene.factory.cubes
    return sum(shot.gain * (cubes if shot.beam.by == FACTORY else 1) for shot in _all_shots(known, known.seat))


def _all_shots(known: Outlook, player: str) -> tuple[Shot, ...]:
    return _shots(known, player, tuple(ready_weapons(known.scene, player)))


@lru_cache(maxsize=1 << 12)
def _shots(known: Outlook, player: str, weapons: tuple[str, ...]) -> tuple[Shot, ...]:
    """The best shot of each weapon that can harm anything."""
    scene = known.scene
    # Values do not depend on the beams declared, so one appraisal serves the whole phase.
    view = appraise(known._replace(scene=scene._replace(beams=(), blame=NONE)))
    shots = []
    for weapon in weapons:
        gains = _gains(view, scene.sides.opponent(player), weapon, beam_modifier(scene, weapon))
        aims = (Shot(gain * _unharmed(known, target), Beam(weapon, target)) for target, gain in gains)
        shots += sorted(aims, key=lambda shot: -shot.gain)[:1]
    return tuple(shot for shot in shots if shot.gain > NOTHING)


def _unharmed(known: Outlook, target: str) -> float:
    """The chance that the beams already aimed at a target leave something for another. Tanks take many hits."""
    scene = known.scene
    share = 1.0 if target in scene.turn.cards else 0.5
    return prod(1 - share * beam_chance(scene, known.forecast, aimed) for aimed in scene.beams if aimed.at == target)


@lru_cache(maxsize=1 << 8)
def _gains(view: Appraisal, enemy: str, weapon: str, modifier: int) -> list[tuple[str, float]]:
    """What a beam would cost the enemy, on average, at each target that it can harm."""
    gains = []
    for stack in view.scene.fighting(enemy):
        whole = view.value(stack)
        for card in stack.cards:
            if hit := chance_to_hit(view.forecast, weapon, modifier, card, stack):
                gains.append((card.name, hit * (whole - view.value(stack.losing([card])))))
        if stack.fuel:
            gains.append((stack.name, whole - _value_when_holed(view, stack, weapon, modifier)))
    return gains


def _value_when_holed(view: Appraisal, stack: Stack, weapon: str, modifier: int) -> float:
    results = chances(altered(beam_at_fuel(modifier), view.forecast.on_roll(BEAM_AT_FUEL, weapon, stack.name)))
    return sum(p * view.value(stack.losing(tanks=max(0, points) // BEAM_POINTS_A_TANK)) for points, p in results)

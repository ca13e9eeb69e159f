"""Why a move or an attack is not allowed. Menus, skipped orders and refused files all get their answer here."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from fracas.engine import counted, words
from fracas.rulesets.medium_frontier.rules.burns import MASS_CLASSES, Demand, attempts, legal_burns
from fracas.rulesets.medium_frontier.rules.damage import fighters, raygun_supports
from fracas.rulesets.medium_frontier.rules.fuel import in_tanks, steps_in
from fracas.rulesets.medium_frontier.rules.scene import Scene
from fracas.rulesets.medium_frontier.rules.state import (
    CHEMICAL,
    FACTORY,
    NO_FUEL,
    NONE,
    Beam,
    Card,
    Cards,
    PlayerTurn,
    Stack,
)
from fracas.rulesets.medium_frontier.rules.supports import works

STACK_LIMIT = 3  # MF-19
_ROUND_AMOUNTS = 6


class Objection(NamedTuple):
    rule: str
    cause: str
    #: The units whose fortunes in an earlier combat could remove the objection.
    hangs_on: tuple[str, ...] = ()


class Move(NamedTuple):
    """Cards and fuel that go from one stack into another, which may be new."""

    source: str
    target: str
    cards: Cards = ()
    fuel: Fraction = NO_FUEL


def unit_name(unit: str) -> str:
    return "the factory" if unit == FACTORY else unit


def moved(scene: Scene, move: Move) -> tuple[Stack, Stack]:
    """The source and the target afterwards."""
    source, target = scene.stack(move.source), scene.stack(move.target)
    left = source.holding(tuple(card for card in source.cards if card not in move.cards), source.fuel - move.fuel)
    return left, target._replace(at=source.at).holding(target.cards + move.cards, target.fuel + move.fuel)


def after_move(scene: Scene, move: Move) -> Scene:
    others = (stack for stack in scene.stacks if stack.name not in (move.source, move.target))
    return scene._replace(stacks=(*others, *(stack for stack in moved(scene, move) if stack.at)))


def room_for_stacks(scene: Scene, player: str) -> int:
    here = sum(stack.owner == player for stack in scene.stacks)
    return STACK_LIMIT - here - scene.turn.players[player].stacks_elsewhere


def free_name(scene: Scene, player: str) -> str | None:
    """What a new stack would be called, if the player may form one."""
    if room_for_stacks(scene, player) <= 0:
        return None
    return next(slot.name for slot in scene.turn.players[player].slots if slot.spare and not scene.stack(slot.name).at)


def against_move(scene: Scene, move: Move) -> Objection | None:
    """MF-R7. The limit on stacks is judged once the whole of a player's forming is known."""
    source, target = scene.stack(move.source), scene.stack(move.target)
    if not source.at:
        return Objection("MF-R7", f"{source.name} is not there")
    if target.at and target.at is not source.at:
        return Objection("MF-R7", f"{source.name} and {target.name} are not in the same place")
    if missing := [card for card in move.cards if card not in source.cards]:
        return Objection("MF-R7", f"{source.name} does not hold {words(missing)}")
    return against_taking_fuel(source, move.fuel)


def against_taking_fuel(stack: Stack, tanks: Fraction) -> Objection | None:
    if tanks > stack.fuel:
        return Objection("MF-R7", f"{stack.name} holds {in_tanks(stack.fuel)}, not {in_tanks(tanks)}")
    return None


def fuel_amounts(stack: Stack) -> list[Fraction]:
    """A shortlist of amounts to take out: none, a few whole tanks, down to each lighter class of mass, and all."""
    whole = {*range(_ROUND_AMOUNTS + 1), *(stack.mass - most for most, _ in MASS_CLASSES)}
    return sorted({stack.fuel, *(Fraction(tanks) for tanks in whole if 0 <= tanks <= stack.tanks)})


def against_burn(turn: PlayerTurn, stack: Stack, demand: Demand) -> Objection | None:
    if legal_burns(turn, stack, demand):
        return None
    tried = attempts(turn, stack.cards, stack.mass, demand)
    using = f" with {thruster_name(demand.thruster)}" if demand.thruster else ""
    if not tried:
        return Objection("MF-R5", f"{demand.thruster} is not in {stack.name}, or does not work there")
    if not (fast := [burn.steps for burn in tried if burn.acceleration >= demand.acceleration]):
        best = max(burn.acceleration for burn in tried)
        cause = f"{stack.name} reaches acceleration {best}{using}, and needs {demand.acceleration}"
        return Objection("MF-22", cause, (stack.name,))
    held = counted(steps_in(stack, turn.options.fuel_track), "fuel step")
    rule, what = ("MF-24", "the half-burn and lift-off take") if demand.lift_off else ("MF-22", "the half-burn takes")
    return Objection(rule, f"{stack.name} has {held}, and {what} {min(fast)}{using}", (stack.name,))


def thruster_name(thruster: str) -> str:
    return "chemical thrusters" if thruster == CHEMICAL else thruster


def can_burn_if_lighter(turn: PlayerTurn, stack: Stack, demand: Demand) -> bool:
    """MF-20: whether it can make the burn as it is, or after jettisoning fuel."""
    if legal_burns(turn, stack, demand):
        return True
    return any(legal_burns(turn, stack.losing(tanks=tanks), demand) for tanks in fuel_amounts(stack))


def _against_taking_part(scene: Scene, unit: str) -> Objection | None:
    """MF-25: only involved units attack or are attacked."""
    if unit in scene.units(scene.owner(unit)) and scene.owner(unit) != NONE:
        return None
    return Objection("MF-25", f"{unit_name(unit)} is not in this combat", (FACTORY,) if unit == FACTORY else ())


def _against_meeting(scene: Scene, unit: str, target: str, rule: str) -> Objection | None:
    if absent := _against_taking_part(scene, unit) or _against_taking_part(scene, target):
        return absent
    if (owner := scene.owner(unit)) == scene.owner(target):
        cause = f"{unit_name(unit)} and {unit_name(target)} are both {owner}'s"
        return Objection(rule, cause, (FACTORY,) if FACTORY in (unit, target) else ())
    return None


def forbidden(scene: Scene, rule: str, action: str, piece: Stack | str) -> Objection | None:
    return Objection(rule, f"{name} forbids it") if (name := scene.limits.forbids(action, piece)) else None


def against_ram(scene: Scene, stack: Stack, target: str) -> Objection | None:
    """MF-21, MF-23. The burn is judged apart, since jettisoning may mend that."""
    if objection := _against_meeting(scene, stack.name, target, "MF-21"):
        return objection
    if stack.crew:
        return Objection("MF-23", f"{stack.name} has crew aboard ({words(stack.crew)})", (stack.name,))
    return forbidden(scene, "MF-21", "ram", stack)


def against_assault(scene: Scene, stack: Stack, target: str) -> Objection | None:
    """MF-27, MF-28: both are on the ground and neither is ramming, and the attacker has a fighter."""
    if objection := _against_meeting(scene, stack.name, target, "MF-27"):
        return objection
    for rule, party in [("MF-28", stack)] + ([] if target == FACTORY else [("MF-27", scene.stack(target))]):
        if not party.landed:
            return Objection(rule, f"{party.name} is in space")
        if scene.ram_by(party.name):
            return Objection(rule, f"{party.name} is ramming")
    if not fighters(stack.cards, scene.turn.solar):
        return Objection("MF-28", f"{stack.name} has no crew, and no buggy with its supports")
    return forbidden(scene, "MF-27", "ground-attack", stack)


def assault_targets(scene: Scene, stack: Stack) -> list[str]:
    enemies = scene.units(scene.sides.opponent(stack.owner))
    return [unit for unit in enemies if unit not in scene.evaders and not against_assault(scene, stack, unit)]


def unit_of(scene: Scene, name: str) -> str | None:
    """The unit that a beam's weapon or target is, or is in. None for a card that is lost."""
    if name not in scene.turn.cards:
        return name
    holder = scene.holder(scene.turn.cards[name])
    return holder.name if holder else None


def against_beam(scene: Scene, beam: Beam) -> Objection | None:
    """MF-31, MF-33. MF-R8: range is no obstacle, and rammers may fire."""
    unit, target = unit_of(scene, beam.by), unit_of(scene, beam.at)
    if unit is None or target is None:
        return Objection("MF-25", f"{beam.by if unit is None else beam.at} is not in this combat")
    if objection := _against_meeting(scene, unit, target, "MF-33") or forbidden(scene, "MF-31", "beam", beam.by):
        return objection
    if beam.by != FACTORY:
        return _against_raygun(scene, scene.turn.cards[beam.by], scene.stack(unit))
    if not _cubes_left(scene):
        return Objection("MF-31", f"the factory has only {counted(scene.factory.cubes, 'cube')}", (FACTORY,))
    return None


def _against_raygun(scene: Scene, raygun: Card, stack: Stack) -> Objection | None:
    if not works(raygun, stack.cards, scene.turn.solar):
        return Objection("MF-R5", f"{raygun.name} does not work in {stack.name}, for want of supports or sunlight")
    if raygun_supports(scene, raygun) is None:
        others = [beam.by for beam in scene.beams if unit_of(scene, beam.by) == stack.name]
        return Objection("MF-32", f"{raygun.name} would have to share a support with {words(others)}")
    return None


def _cubes_left(scene: Scene) -> int:
    return scene.factory.cubes - sum(beam.by == FACTORY for beam in scene.beams)


def ready_weapons(scene: Scene, player: str) -> Iterator[str]:
    """MF-31: the factory while it has a cube to fire, and each raygun that can. MF-30: evaders fire none."""
    if scene.has_factory(player) and _cubes_left(scene) > 0 and not scene.limits.forbids("beam", FACTORY):
        yield FACTORY
    fired = [beam.by for beam in scene.beams]
    for stack in scene.fighting(player):
        rayguns = [card for card in stack.cards if card.raygun and card.name not in fired]
        if stack.name not in scene.evaders:
            working = (card.name for card in rayguns if raygun_supports(scene, card) is not None)
            yield from (name for name in working if not scene.limits.forbids("beam", name))


def beam_targets(scene: Scene, player: str) -> Iterator[str]:
    """MF-33: an enemy card, or all the fuel of an enemy stack; or, to no effect, the factory."""
    enemy = scene.sides.opponent(player)
    for stack in scene.fighting(enemy):
        yield from (card.name for card in stack.cards)
        if stack.fuel:
            yield stack.name
    if scene.has_factory(enemy):
        yield FACTORY

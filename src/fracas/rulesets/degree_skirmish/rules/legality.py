"""What a unit can do now. An obstacle never names anything that the unit's seat does not know."""

from collections.abc import Iterator
from typing import NamedTuple

from fracas.engine import Position, itemised, query
from fracas.errors import unknown
from fracas.rulesets.degree_skirmish.rules.actions import END_TURN, Action, Verb
from fracas.rulesets.degree_skirmish.rules.awareness import awareness_of, enemies_present
from fracas.rulesets.degree_skirmish.rules.maps import MOVE_COST, Spot
from fracas.rulesets.degree_skirmish.rules.points import Points
from fracas.rulesets.degree_skirmish.rules.state import Unit, World, passengers, standing_at
from fracas.rulesets.degree_skirmish.rules.statistics import range_changes, span_of
from fracas.rulesets.degree_skirmish.rules.terms import ACTIVE, MOST_MOD, Footing
from fracas.rulesets.degree_skirmish.rules.vehicles import is_immobile
from fracas.rulesets.degree_skirmish.scenario.fields import Terrain


class Obstacle(NamedTuple):
    cause: str
    rule: str


Ready = Action | Obstacle
_UNUSUAL_COSTS = {Verb.WITHDRAW: MOVE_COST, Verb.SURRENDER: 0}


@query
def ready(p: Position, world: World, unit: Unit, action: Action, ordered: bool = False) -> Ready:
    """The action with its weapon or its next step settled, or what stands in its way.

    An enemy that is Present but unseen stops an `ordered` evasion. A player is let try it, in vain (DS-R26).
    """
    if action.verb is not Verb.ATTACK and (forbidder := unit.effects.forbidden_by(p, action.verb)):
        return _forbidden_by(forbidder)
    here = p[unit.location]
    if not here:
        return action if action.verb is Verb.DISMOUNT else Obstacle("a passenger may only dismount", "DS-R20")
    if action.verb is Verb.ATTACK:
        return _attack(p, world, unit, here, action)
    if obstacle := _obstacle(p, world, unit, here, action, ordered):
        return obstacle
    return action._replace(goal=p[world.map].step_toward(here, action.goal)) if action.goal else action


def affordable(p: Position, world: World, unit: Unit, action: Action, aps: Points, ordered: bool = False) -> Ready:
    """As `ready`, for a new action, which needs at least one fitting AP (DS-8)."""
    if action.verb is not Verb.SURRENDER and not aps.fitting(action.flavor):
        return Obstacle("it has no fitting AP left", "DS-8")
    return ready(p, world, unit, action, ordered)


def cost_of(p: Position, world: World, unit: Unit, action: Action) -> int:
    """In APs (DS-3, DS-5, DS-31)."""
    if action.goal and (here := p[unit.location]):
        return max(1, unit.effects.stat(p, "move-cost", p[world.map].move_cost(here, action.goal)))
    return _UNUSUAL_COSTS.get(action.verb, 1 + (action.invest or 0))


def legal_actions(p: Position, world: World, unit: Unit, aps: Points) -> list[Action]:
    tried = (affordable(p, world, unit, action, aps) for action in _candidates(p, world, unit))
    return [*(action for action in tried if isinstance(action, Action)), END_TURN]


def _candidates(p: Position, world: World, unit: Unit) -> Iterator[Action]:
    side, here = world.sides[unit.side], p[unit.location]
    yield from (Action(Verb.ATTACK, enemy.name, weapon) for enemy in side.enemies for weapon in unit.build.weapons)
    yield from map(Action, (Verb.DEFEND, Verb.RECON, Verb.EVADE))
    yield from (Action(Verb.MOVE, goal=spot) for spot in (p[world.map].neighbors(here) if here else ()))
    yield from (Action(Verb.POSITION, kind) for kind in Footing._fields)
    yield from (Action(Verb.BOARD, friend.name) for friend in side.units)
    yield from map(Action, (Verb.SEARCH, Verb.DISMOUNT, Verb.WITHDRAW, Verb.SURRENDER))


def _attack(p: Position, world: World, unit: Unit, here: Spot, action: Action) -> Ready:
    target = world.units.get(action.target)
    there = p[target.location] if target and target.side != unit.side and not p[target.aboard] else None
    if not target or not there or not awareness_of(p, world, target, unit):
        return Obstacle(f'no enemy called "{action.target}" is in sight', "DS-R12")
    if p[target.status] is not ACTIVE:
        return Obstacle(f"{target.name} is out of the fight", "DS-R10")
    weapons = unit.build.weapons
    if action.weapon and action.weapon not in weapons:
        return Obstacle(unknown("weapon", action.weapon, weapons), "DS-3")
    able = unit.build.working_weapons(p[unit.body]) if unit.build.systems else weapons.values()
    if not (working := [weapon for weapon in able if action.weapon in ("", weapon.name)]):
        return Obstacle(f"{action.weapon} does not work" if action.weapon else "it has no working weapon", "DS-13")
    distance, obstacle = p[world.map].distance(here, there), None
    for weapon in working:
        if forbidder := unit.effects.forbidden_by(p, Verb.ATTACK, target, weapon, distance=distance):
            obstacle = _forbidden_by(forbidder)
        elif distance <= span_of(p, world, unit, weapon):
            return action if action.weapon else action._replace(weapon=weapon.name)
        elif distance <= weapon.span:
            changes = itemised(range_changes(p, unit, weapon, unit.seat)).strip() or "shortened"
            obstacle = Obstacle(f"{target.name} is out of range ({changes})", "DS-27")
    return obstacle or Obstacle(f"{target.name} is out of range", "DS-27")


def _forbidden_by(name: str) -> Obstacle:
    return Obstacle(f"{name} forbids it", "DS-R27")


def _in_known_melee(p: Position, world: World, unit: Unit) -> bool:
    return any(awareness_of(p, world, enemy, unit) for enemy in enemies_present(p, world, unit))


def _obstacle(p: Position, world: World, unit: Unit, here: Spot, action: Action, ordered: bool) -> Obstacle | None:
    options = world.setting.options
    match action.verb:
        case Verb.EVADE if (enemies_present if ordered else _in_known_melee)(p, world, unit):
            return Obstacle("there is no hiding in melee", "DS-26")
        case Verb.POSITION if getattr(p[unit.footing], action.target) >= MOST_MOD:
            return Obstacle(f"its {action.target} position is already +{MOST_MOD}", "DS-33")
        case Verb.SEARCH if world.setting.field.terrain is not Terrain.RANDOM:
            return Obstacle("there is nothing to find", "DS-37")
        case Verb.BOARD:
            return _against_boarding(p, world, unit, here, action.target)
        case Verb.DISMOUNT:
            return Obstacle("it is not aboard anything", "DS-R20")
        case Verb.SURRENDER if not options.surrender:
            return Obstacle("this battle allows no surrender", "DS-R24")
        case Verb.WITHDRAW if not options.withdrawal:
            return Obstacle("this battle allows no withdrawal", "DS-R23")
        case Verb.WITHDRAW if not p[world.map].is_edge(here) or _in_known_melee(p, world, unit):
            return Obstacle("a unit withdraws from the edge of the map, and not from melee", "DS-R23")
        case Verb.MOVE if action.goal == here:
            return Obstacle("it is already there", "DS-31")
        case Verb.MOVE | Verb.WITHDRAW if is_immobile(p, unit):
            return Obstacle("its propulsion is destroyed", "DS-R20")
    return None


def _against_boarding(p: Position, world: World, unit: Unit, here: Spot, name: str) -> Obstacle | None:
    vehicle = world.units.get(name)
    fit = vehicle and vehicle is not unit and vehicle.side == unit.side and vehicle.build.mechanized
    if not vehicle or not fit or standing_at(p, vehicle) != here:
        return Obstacle(f'no working friendly vehicle called "{name}" is Present', "DS-R20")
    return Obstacle("it has passengers of its own", "DS-R20") if passengers(p, world, unit) else None

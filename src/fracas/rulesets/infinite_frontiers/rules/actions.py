"""What an order would come to if it were given now: whether it can be done, its price and its effect."""

from collections.abc import Iterable, Mapping
from itertools import groupby
from typing import NamedTuple

from fracas.engine import Position, Supposing
from fracas.errors import IllegalAnswer
from fracas.rulesets.infinite_frontiers.rules.difficulty import (
    REACH,
    Mark,
    attack_forbidden_by,
    line_of_fire,
    mark_of,
    reaches,
)
from fracas.rulesets.infinite_frontiers.rules.formation import Advance, lead
from fracas.rulesets.infinite_frontiers.rules.game import ARMS_LENGTH, Game
from fracas.rulesets.infinite_frontiers.rules.geometry.ground import touched
from fracas.rulesets.infinite_frontiers.rules.geometry.routes import waypoints
from fracas.rulesets.infinite_frontiers.rules.measures import SLACK, Figure, Point, distance, inches, located, touches
from fracas.rulesets.infinite_frontiers.rules.mission import is_there_for_the_taking
from fracas.rulesets.infinite_frontiers.rules.movement import Stride, allowance, route_to
from fracas.rulesets.infinite_frontiers.rules.orders import ACTION_OF, Order, Verb
from fracas.rulesets.infinite_frontiers.rules.prices import price_of, reaction_markup
from fracas.rulesets.infinite_frontiers.rules.squads import ap_of, followers
from fracas.rulesets.infinite_frontiers.rules.state import Unit, Weapon, is_present, weapon_in_hand
from fracas.rulesets.infinite_frontiers.rules.terms import ReactionFire


class Actor(NamedTuple):
    """A unit with a chance to act: in its own turn, or in answer to enemies."""

    game: Game
    unit: Unit
    #: Those who triggered its reaction, each with the way that it went: one point, if it did not move.
    provokers: tuple[Stride, ...] = ()

    def ap(self, p: Position) -> int:
        return p[ap_of(p, self.game, self.unit)]

    def markup(self, p: Position) -> int:
        return reaction_markup(p, self.unit) if self.provokers else 1

    def may(self, p: Position, action: Verb | Weapon, more_ap: int = 0) -> bool:
        """IF-10: each action once in a turn, and only with the AP for it. A weapon stands for an Attack with it."""
        unit, verb = self.unit, Verb.ATTACK if isinstance(action, Weapon) else action
        if verb in p[unit.used] or (unit.has_effects and verb is action and unit.effects.forbidden_by(p, verb)):
            return False
        return (price_of(p, unit, action) + more_ap) * self.markup(p) <= self.ap(p)

    def can_sprint(self, p: Position) -> bool:
        unit = self.unit
        is_of_use = unit.talent("athletics") > 0 and not unit.effects.forbidden_by(p, "sprint")
        return is_of_use and self.may(p, Verb.MOVE, price_of(p, unit, Verb.SPRINT))

    def opponents(self, p: Position) -> Mapping[Unit, Figure]:
        """IF-R8: a reaction may attack only those who triggered it."""
        game, unit, provokers = self
        if not provokers:
            return game.enemies_of(p, unit)
        return {enemy: game.figure(p, enemy) for enemy, _ in provokers if is_present(p, enemy)}

    def aims(self, p: Position, weapon: Weapon, targets: Mapping[Unit, Figure], origin: Figure) -> list[Mark]:
        """IF-24: a reaction fires at a mover where it stopped or, by an option, at any point of its route."""
        game, unit, provokers = self
        places: Iterable[tuple[Unit, Figure]] = targets.items()
        if provokers and game.options.reaction_fire is ReactionFire.EXPOSED:
            places = [(each, game.figure_at(at, each)) for each in targets for at in waypoints(dict(provokers)[each])]
        limit, marks = REACH[weapon.range] + SLACK, []  # IF-28
        for target, at in places:
            if (away := distance(origin, at)) > limit:
                continue
            if shot := line_of_fire(game.ground, origin, at, weapon.indirect, p[target.in_cover], game.environment):
                there = Supposing(p, {unit.at: origin.point, target.at: at.point}) if unit.has_effects else p
                marks.append(mark_of(there, unit, weapon, target, shot, away, bool(provokers)))
        return marks

    def marks(self, p: Position, weapon: Weapon, targets: Mapping[Unit, Figure], origin: Figure) -> list[Mark]:
        """For each of these that it can attack from a place, the easiest aim that nothing forbids."""
        marks = self.aims(p, weapon, targets, origin)
        if self.unit.has_effects:
            marks = [mark for mark in marks if not attack_forbidden_by(p, self.unit, weapon, mark)]
        if self.provokers and len(marks) > 1:
            by_target = groupby(marks, key=lambda mark: mark.unit)
            return [min(aims, key=lambda mark: mark.difficulty.total) for _, aims in by_target]
        return marks


class Action(NamedTuple):
    """An order that can be done."""

    order: Order
    price: int
    advance: Advance | None = None
    stride: Stride | None = None
    weapon: Weapon | None = None
    marks: tuple[Mark, ...] = ()


def prepare(p: Position, actor: Actor, order: Order) -> Action:
    """Raises `IllegalAnswer` if the order is impossible, unaffordable or already satisfied."""
    if (kind := ACTION_OF[order.verb]) in p[actor.unit.used]:
        raise IllegalAnswer(f"{actor.unit.name} has already used its {kind.capitalize()} in this turn", "IF-10")
    if kind is not Verb.ATTACK and (forbidder := actor.unit.effects.forbidden_by(p, kind)):
        raise IllegalAnswer(f"{forbidder} forbids {actor.unit.name} the action {kind.capitalize()}", "IF-10")
    return _PREPARATIONS[order.verb](p, actor, order)


def attempt(p: Position, actor: Actor, order: Order) -> Action | None:
    try:
        return prepare(p, actor, order)
    except IllegalAnswer:
        return None


def _price(p: Position, actor: Actor, action: Verb | Weapon, more_ap: int = 0) -> int:
    """IF-R1"""
    if (price := (price_of(p, actor.unit, action) + more_ap) * actor.markup(p)) > actor.ap(p):
        cause = f"it costs {price} AP, and {actor.unit.name} has {actor.ap(p)}"
        raise IllegalAnswer(cause, "IF-23" if actor.provokers else "IF-10")
    return price


def _move(p: Position, actor: Actor, order: Order) -> Action:
    """IF-17: a sprint is paid for only if it is needed, affordable and of some use."""
    game, unit, _ = actor
    price = _price(p, actor, Verb.MOVE)
    goal, short_by = (order.point, 0.0) if order.point else _goal_named(p, game, unit, order.names[0])
    if not (route := route_to(p, game, unit, goal, short_by)):
        cause = "its base may not cross impassable terrain, an enemy or the table's edge"
        raise IllegalAnswer(f"{unit.name} has no route to {located(goal)}: {cause}", "IF-R24")
    is_far = route.cost > allowance(p, unit) + SLACK
    advance = Advance(unit, route, order.verb is Verb.SPRINT and is_far and actor.can_sprint(p))
    move = lead(p, game, advance, () if actor.provokers else followers(p, game, unit))
    if not move.goes_anywhere:
        raise IllegalAnswer(f"{unit.name} is already as near to {located(goal)} as it can get", "IF-R24")
    if advance.sprinting:
        price = _price(p, actor, Verb.MOVE, price_of(p, unit, Verb.SPRINT))
    return Action(order, price, advance, move)


def _goal_named(p: Position, game: Game, unit: Unit, name: str) -> tuple[Point, float]:
    """A point, and how far short of it to stop: on an objective, or touching a unit or an item's carrier."""
    if objective := game.objectives.get(name):
        if not (carrier := p[objective.carrier]):
            return p[objective.at], 0
        name = carrier
    other = game.units[name]
    if not is_present(p, other):
        raise IllegalAnswer(f"{name} has left the table", "IF-16")
    if touches(game.figure(p, unit), game.figure(p, other)):
        raise IllegalAnswer(f"{unit.name} is already there", "IF-16")
    return p[other.at], unit.radius + other.radius


def _attack(p: Position, actor: Actor, order: Order) -> Action:
    """IF-18, IF-31: the first Shots of those named that are legal targets."""
    if not (weapon := weapon_in_hand(p, actor.unit)):
        raise IllegalAnswer(f"{actor.unit.name} has no weapon", "IF-18")
    price, opponents = _price(p, actor, weapon), actor.opponents(p)
    named = [actor.game.units[name] for name in order.names] or [unit for unit, _ in actor.provokers]
    targets = {target: opponents[target] for target in named if target in opponents}
    if not (marks := actor.marks(p, weapon, targets, actor.game.figure(p, actor.unit))):
        raise _no_shot(p, actor, weapon, named[0]) if named else IllegalAnswer('write it as "attack NAME"', "IF-18")
    return Action(order, price, weapon=weapon, marks=tuple(marks[: weapon.most_targets]))


def _no_shot(p: Position, actor: Actor, weapon: Weapon, target: Unit) -> IllegalAnswer:
    game, unit, _ = actor
    if target.side == unit.side:
        return IllegalAnswer(f"{target.name} is on {unit.name}'s own side", "IF-18")
    if not is_present(p, target):
        return IllegalAnswer(f"{target.name} has left the table", "IF-18")
    if target not in actor.opponents(p):
        return IllegalAnswer(f"{target.name} did not trigger this reaction", "IF-R8")
    if marks := actor.aims(p, weapon, {target: game.figure(p, target)}, game.figure(p, unit)):
        forbidder = attack_forbidden_by(p, unit, weapon, marks[0])
        return IllegalAnswer(f"{forbidder} forbids an attack on {target.name}", "IF-18")
    if not reaches(weapon.range, away := distance(game.figure(p, unit), game.figure(p, target))):
        return IllegalAnswer(f"{target.name} is {inches(away)} away, beyond {weapon.range} range", "IF-28")
    return IllegalAnswer(f"{target.name} is out of sight", "IF-27")


def _cover(p: Position, actor: Actor, order: Order) -> Action:
    """IF-19. IF-R10: a stance that is held cannot be taken again."""
    game, unit, _ = actor
    price = _price(p, actor, Verb.COVER)
    if p[unit.in_cover]:
        raise IllegalAnswer(f"{unit.name} is already taking cover", "IF-R10")
    if not touched(game.ground, game.figure(p, unit)):
        raise IllegalAnswer(f"{unit.name} touches no terrain", "IF-19")
    return Action(order, price)


def _overwatch(p: Position, actor: Actor, order: Order) -> Action:
    """IF-20"""
    if actor.provokers:
        raise IllegalAnswer("Overwatch cannot be a reaction", "IF-R8")
    return Action(order, _price(p, actor, Verb.OVERWATCH))


def _switch(p: Position, actor: Actor, order: Order) -> Action:
    """IF-21"""
    if p[actor.unit.in_hand] == order.names[0]:
        raise IllegalAnswer(f"{actor.unit.name} already has that weapon in hand", "IF-21")
    return Action(order, _price(p, actor, Verb.INTERACT))


def _interact(p: Position, actor: Actor, order: Order) -> Action:
    """IF-21, IF-R20"""
    game, unit, _ = actor
    price, objective = _price(p, actor, Verb.INTERACT), game.objectives[order.names[0]]
    if not is_there_for_the_taking(p, objective):
        why = "is held by standing near it" if objective.is_held else f"is already taken by {p[objective.holder]}"
        raise IllegalAnswer(f"{objective.name} {why}", "IF-R20")
    if (away := distance(game.figure(p, unit), game.marker(p, objective))) > ARMS_LENGTH + SLACK:
        raise IllegalAnswer(f'{objective.name} is {inches(away)} away, and must be within {ARMS_LENGTH}"', "IF-R20")
    return Action(order, price)


_PREPARATIONS = {
    Verb.MOVE: _move,
    Verb.SPRINT: _move,
    Verb.ATTACK: _attack,
    Verb.COVER: _cover,
    Verb.OVERWATCH: _overwatch,
    Verb.SWITCH: _switch,
    Verb.INTERACT: _interact,
}

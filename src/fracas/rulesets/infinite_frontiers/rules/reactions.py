"""Reactions and Overwatch."""

from functools import lru_cache

from fracas.engine import Board, Position, query, step
from fracas.rulesets.infinite_frontiers.rules.actions import Action, Actor
from fracas.rulesets.infinite_frontiers.rules.choosing import choose_action
from fracas.rulesets.infinite_frontiers.rules.game import Game
from fracas.rulesets.infinite_frontiers.rules.geometry import Ground, Path, in_sight, stand, waypoints
from fracas.rulesets.infinite_frontiers.rules.measures import Figure, within
from fracas.rulesets.infinite_frontiers.rules.movement import Stride
from fracas.rulesets.infinite_frontiers.rules.performing import Provocation, perform
from fracas.rulesets.infinite_frontiers.rules.prices import cheapest_price, reaction_markup
from fracas.rulesets.infinite_frontiers.rules.squads import ap_of
from fracas.rulesets.infinite_frontiers.rules.state import Unit, is_able, is_present
from fracas.rulesets.infinite_frontiers.rules.terms import Overwatch


@step("IF-22", "IF-24")
def offer_reactions(t: Board, game: Game, provocation: Provocation) -> None:
    """IF-R8: once an action is complete, each enemy that it triggered may take one action, in file order."""
    for reactor in _triggered(t, game, provocation):
        if action := _choose_reaction(t, reactor):
            perform(t, reactor, action, reactor.unit.react is not None)


@query
def _triggered(p: Position, game: Game, provocation: Provocation) -> tuple[Actor, ...]:
    reactors = []
    for unit in game.enemies[provocation.doers[0].unit.side]:
        on_overwatch = p[unit.on_overwatch]
        is_alert = on_overwatch or (game.options.overwatch is not Overwatch.REQUIRED and provocation.concerns(unit))
        if is_alert and _can_react(p, game, unit):
            provokers = tuple(doer for doer in provocation.doers if _provokes(p, game, provocation, doer, unit))
            reactors += [Actor(game, unit, provokers)] if provokers else []
    return tuple(reactors)


def _can_react(p: Position, game: Game, unit: Unit) -> bool:
    is_free = is_able(p, unit) and not unit.effects.forbidden_by(p, "react")
    return is_free and p[ap_of(p, game, unit)] >= cheapest_price(p, unit) * reaction_markup(p, unit)


def _provokes(p: Position, game: Game, provocation: Provocation, doer: Stride, unit: Unit) -> bool:
    """IF-R8: an attack on it, or a Move that ends near and in sight. IF-20, IF-R9: on Overwatch, all that it sees."""
    if unit.has_effects and not is_present(p, doer.unit):
        return False
    if unit in provocation.targets:
        return True
    here, there = game.figure(p, unit), game.figure_at(doer.path[-1], doer.unit)
    if p[unit.on_overwatch]:
        return in_sight(game.ground, here, there) or (
            len(doer.path) > 1 and _sees_pass(game.ground, here, there, doer.path)
        )
    limit = unit.effects.stat(p, "reaction_range", game.options.reaction_range)
    return within(limit, here, there) and in_sight(game.ground, here, there)


@lru_cache(maxsize=1 << 13)
def _sees_pass(ground: Ground, watcher: Figure, mover: Figure, path: Path) -> bool:
    return any(in_sight(ground, watcher, figure) for figure in _passing(ground, mover, path))


@lru_cache(maxsize=1 << 10)
def _passing(ground: Ground, mover: Figure, path: Path) -> list[Figure]:
    return [stand(ground, point, mover.radius, mover.height) for point in waypoints(path)]


@step("IF-R8")
def _choose_reaction(t: Board, reactor: Actor) -> Action | None:
    """An earlier reaction may have won the game, or set off a trigger that stops this one."""
    game, unit, _ = reactor
    if game.is_won(t) or (unit.has_effects and not _can_react(t, game, unit)):
        return None
    return choose_action(t, reactor, unit.react)[0]

"""Reactions and Overwatch."""

from fracas.engine import Board, Position, query, step
from fracas.rulesets.infinite_frontiers.rules.actions import Action, Actor
from fracas.rulesets.infinite_frontiers.rules.choosing import choose_action
from fracas.rulesets.infinite_frontiers.rules.game import Game
from fracas.rulesets.infinite_frontiers.rules.geometry.routes import Path
from fracas.rulesets.infinite_frontiers.rules.geometry.sight import in_sight, sees_pass
from fracas.rulesets.infinite_frontiers.rules.measures import Figure, within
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
    """IF-R8: an attack or a Move may trigger anybody. IF-20: any action may trigger those on Overwatch."""
    doers, is_move, targets = provocation
    enemies = game.enemies[doers[0].unit.side]
    concerned = () if game.options.overwatch is Overwatch.REQUIRED else enemies if is_move else targets
    alert = [unit for unit in enemies if (p[unit.on_overwatch] or unit in concerned) and _can_react(p, game, unit)]
    if not alert:
        return ()
    present = [(doer, game.figure_at(doer.path[-1], doer.unit)) for doer in doers if is_present(p, doer.unit)]
    reactors = []
    for unit in alert:
        here = game.figure(p, unit)
        noticed = [
            doer for doer, there in present if unit in targets or _notices(p, game, unit, here, doer.path, there)
        ]
        if noticed:
            reactors.append(Actor(game, unit, tuple(noticed)))
    return tuple(reactors)


def _can_react(p: Position, game: Game, unit: Unit) -> bool:
    if not is_able(p, unit) or p[ap_of(p, game, unit)] < cheapest_price(p, unit) * reaction_markup(p, unit):
        return False
    return not unit.effects.forbidden_by(p, "react")


def _notices(p: Position, game: Game, unit: Unit, here: Figure, path: Path, there: Figure) -> bool:
    """IF-R8: a Move that ends near and in sight. IF-20, IF-R9: on Overwatch, all that it sees, even on the way."""
    if p[unit.on_overwatch]:
        return in_sight(game.ground, here, there) or (len(path) > 1 and sees_pass(game.ground, here, there, path))
    limit = unit.effects.stat(p, "reaction_range", game.options.reaction_range)
    return within(limit, here, there) and in_sight(game.ground, here, there)


@step("IF-R8")
def _choose_reaction(t: Board, reactor: Actor) -> Action | None:
    """An earlier reaction may have won the game, or set off a trigger that stops this one."""
    game, unit, _ = reactor
    if game.is_won(t) or (unit.has_effects and not _can_react(t, game, unit)):
        return None
    return choose_action(t, reactor, unit.react)[0]

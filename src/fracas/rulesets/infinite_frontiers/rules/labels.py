"""Actions in plain words, in full, for a player who has yet to take them."""

from math import dist

from fracas.engine import Position, words
from fracas.rulesets.infinite_frontiers.rules.actions import Action, Actor
from fracas.rulesets.infinite_frontiers.rules.attack import attack_roll
from fracas.rulesets.infinite_frontiers.rules.damage import blow_of
from fracas.rulesets.infinite_frontiers.rules.difficulty import TAKING_COVER, Situation
from fracas.rulesets.infinite_frontiers.rules.game import Game
from fracas.rulesets.infinite_frontiers.rules.geometry.ground import touched
from fracas.rulesets.infinite_frontiers.rules.geometry.sight import cover_from, in_sight
from fracas.rulesets.infinite_frontiers.rules.measures import SLACK, distance, inches, located
from fracas.rulesets.infinite_frontiers.rules.movement import Stride, place_of
from fracas.rulesets.infinite_frontiers.rules.orders import Verb
from fracas.rulesets.infinite_frontiers.rules.terms import Cover, ObjectiveKind

_SHELTER = {Cover.NONE: "the open", Cover.LIGHT: "light cover", Cover.HEAVY: "heavy cover"}


def described(p: Position, actor: Actor, action: Action) -> str:
    game, unit, _ = actor
    order, price = action.order, f"{action.price} AP"
    if (advance := action.advance) and action.stride:
        goal = advance.route.path[-1]
        is_short = dist(goal, action.stride.path[-1]) > SLACK
        way = f"towards {words(order.names) if order.names else located(goal)}, stopping at" if is_short else "to"
        way = f"to {words(order.names)}, at" if order.names and not is_short else way
        return f"{'Sprint' if advance.sprinting else 'Move'} ({price}) {way} {described_stop(p, game, action.stride)}"
    if weapon := action.weapon:
        dice = attack_roll(p, unit, weapon, action.marks[0]).dice.number
        targets = [
            f"{who.name} needs {needed} for {blow_of(p, unit, weapon, who, readings).wounds} damage"
            for who, needed, readings in action.marks
        ]
        return f"Attack ({price}) with {weapon.name}, {dice} dice: {'; '.join(targets)}"
    if order.verb is Verb.SWITCH:
        weapon = unit.weapons[order.names[0]]
        return f"Switch ({price}) to {weapon.name}: damage {weapon.damage}, {weapon.range} range"
    if order.verb is Verb.INTERACT:
        objective = game.objectives[order.names[0]]
        deed = "Pick up" if objective.kind is ObjectiveKind.ITEM else "Work"
        return f"{deed} {objective.name} ({price}), worth {objective.vp} VP"
    if order.verb is Verb.COVER:
        return f"Take cover ({price}): attacks on it need {TAKING_COVER} more successes"
    return f"Overwatch ({price}): it may react to whatever enemies do in its sight"


def described_stop(p: Position, game: Game, move: Stride) -> str:
    """Where a move ends, the terrain at hand, the enemies in sight from there, and the cover from each."""
    stop = game.figure_at(move.path[-1], move.unit)
    enemies = [(enemy.name, at) for enemy, at in game.enemies_of(p, move.unit).items()]
    enemies.sort(key=lambda enemy: distance(stop, enemy[1]))
    seen: dict[Cover, list[str]] = {}
    for name, at in enemies:
        if in_sight(game.ground, stop, at):
            cover = Situation.measured(away := distance(stop, at), cover_from(game.ground, at, stop), False, 0, 0).cover
            seen.setdefault(cover, []).append(f"{name} ({inches(round(away, 1))})")
    sights = "; ".join(f"{words(names)} from {_SHELTER[cover]}" for cover, names in seen.items())
    terrain = list(touched(game.ground, stop))
    touching = f", touching {words(terrain)}" if terrain else ""
    return f"{place_of(stop)}{touching}. It sees {sights or 'no enemy'}"

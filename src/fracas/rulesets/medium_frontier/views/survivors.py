"""What is left, as the scenario for another turn."""

from itertools import permutations
from typing import Any

from fracas.engine import Position, as_written, carried_over
from fracas.rulesets.medium_frontier.rules.combat import against_combat
from fracas.rulesets.medium_frontier.rules.orders import Combat
from fracas.rulesets.medium_frontier.rules.state import NONE, Card, PlayerTurn, Sides
from fracas.rulesets.medium_frontier.scenario.fields import CardEntry, Place, Scenario


def survivors(p: Position, turn: PlayerTurn, scenario: Scenario) -> dict[str, Any]:
    data = carried_over(scenario, "factory", "action", "combats")
    stacks = turn.stacks_of(p, *turn.players)
    entries = {name: entry for stack in scenario.stacks.values() for name, entry in stack.cards.items()}
    alive = {card.name for stack in stacks for card in stack.cards}
    if turn.site:
        data["site"]["claim"] = p[turn.claim]
    if (factory := p[turn.factory]).owner != NONE:
        data["factory"] = {"owner": factory.owner, "cubes": factory.cubes}
    data["track"] = data.get("track", {}) | {"factories": p[turn.track]}
    data["players"] = {
        name: {"infamy": p[player.infamy], "water": p[player.water], "stacks_elsewhere": player.stacks_elsewhere}
        for name, player in turn.players.items()
    }
    data["stacks"] = {
        stack.name: {
            "owner": stack.owner,
            "at": str(stack.at),
            "fuel": as_written(stack.fuel),
            "cards": {card.name: _card(card, entries[card.name], alive) for card in stack.cards},
        }
        for stack in stacks
    }
    if sides := next_fight(p, turn):
        data["phasing"] = sides.attacker
        data["combats"] = {"main": {"defender": sides.defender, "at": str(sides.at)}}
    return data


def _card(card: Card, entry: CardEntry, alive: set[str]) -> dict[str, Any]:
    """A need whose cards are all lost becomes an empty list, which nothing can meet."""
    fields: dict[str, Any] = as_written(entry)
    if card.supports:
        needs = ([name for name in names if name in alive] for names in card.supports)
        fields["supports"] = [names[0] if len(names) == 1 else names for names in needs]
    return fields


def next_fight(p: Position, turn: PlayerTurn) -> Sides | None:
    """The phasing player's if he can make one, and otherwise the first that another can."""
    possible = (Sides(one, other, place) for one, other in permutations(turn.players, 2) for place in Place)
    return next((sides for sides in possible if not against_combat(p, Combat(turn=turn, sides=sides))), None)

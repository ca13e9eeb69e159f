"""What is left, as the scenario for another turn."""

from itertools import permutations
from typing import Any

from fracas.engine import Position, as_written, carried_over
from fracas.rulesets.medium_frontier.rules.combat import against_combat
from fracas.rulesets.medium_frontier.rules.orders import Combat
from fracas.rulesets.medium_frontier.rules.state import FACTORY, NONE, Card, PlayerTurn, Sides, card_called
from fracas.rulesets.medium_frontier.scenario.fields import Place, Scenario


def survivors(p: Position, turn: PlayerTurn, scenario: Scenario) -> dict[str, Any]:
    data = carried_over(scenario, "factory", "action", "combats")
    stacks = turn.stacks_of(p, *turn.players)
    if turn.site:
        data["site"]["claim"] = p[turn.claim]
    if (factory := p[turn.factory]).owner != NONE:
        effects = turn.piece(p, FACTORY).effects
        data["factory"] = {"owner": factory.owner, "cubes": factory.cubes} | effects.as_written(p)
    data["track"] = data.get("track", {}) | {"factories": p[turn.track]}
    data["players"] = {
        name: {"infamy": p[player.infamy], "water": p[player.water], "stacks_elsewhere": player.stacks_elsewhere}
        | player.effects.as_written(p)
        for name, player in turn.players.items()
    }
    data["stacks"] = {
        stack.name: {
            "owner": stack.owner,
            "at": str(stack.at),
            "fuel": as_written(stack.fuel),
            "cards": {_key(turn, card): _card(p, turn, scenario, card) for card in stack.cards},
        }
        | stack.slot.effects.as_written(p)
        for stack in stacks
    }
    if sides := next_fight(p, turn):
        data["phasing"] = sides.attacker
        data["combats"] = {"main": {"defender": sides.defender, "at": str(sides.at)}}
    return data


def _key(turn: PlayerTurn, card: Card) -> str:
    """One player's namesakes may have come to share a stack, so they keep their longer names."""
    return card.written_name if card_called(turn.cards, card.written_name, card.owner) == [card] else card.name


def _card(p: Position, turn: PlayerTurn, scenario: Scenario, card: Card) -> dict[str, Any]:
    """A need whose cards are all lost becomes an empty list, which nothing can meet."""
    entry = scenario.stacks[card.first_stack].cards[card.written_name]
    fields = carried_over(entry, "statuses") | card.effects.as_written(p)
    if card.supports:
        alive = {other.name: _key(turn, other) for stack in turn.stacks_of(p, card.owner) for other in stack.cards}
        needs = ([alive[name] for name in names if name in alive] for names in card.supports)
        fields["supports"] = [names[0] if len(names) == 1 else names for names in needs]
    return fields


def next_fight(p: Position, turn: PlayerTurn) -> Sides | None:
    """The phasing player's if he can make one, and otherwise the first that another can."""
    possible = (Sides(one, other, place) for one, other in permutations(turn.players, 2) for place in Place)
    return next((sides for sides in possible if not against_combat(p, Combat(turn=turn, sides=sides))), None)

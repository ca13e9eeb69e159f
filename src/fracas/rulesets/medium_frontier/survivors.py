"""What is left, as the scenario for another turn."""

from fractions import Fraction
from typing import Any

from fracas.engine import Model, Position, words
from fracas.rulesets.medium_frontier.combat import against_combat
from fracas.rulesets.medium_frontier.orders import Combat
from fracas.rulesets.medium_frontier.scenario import CardEntry, Place, Scenario
from fracas.rulesets.medium_frontier.state import NONE, Card, Sides, Turn


def survivors(p: Position, turn: Turn, scenario: Scenario) -> dict[str, Any]:
    data = {key: value for key, value in _plain(scenario).items() if key not in ("factory", "action", "combats")}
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
            "fuel": _plain(stack.fuel),
            "cards": {card.name: _card(card, entries[card.name], alive) for card in stack.cards},
        }
        for stack in stacks
    }
    if sides := _next_fight(p, turn):
        data["combats"] = {"main": {"defender": sides.defender, "at": str(sides.at)}}
    return data


def _card(card: Card, entry: CardEntry, alive: set[str]) -> dict[str, Any]:
    """A need whose cards are all lost becomes an empty list, which nothing can meet."""
    fields: dict[str, Any] = _plain(entry)
    if card.supports:
        needs = ([name for name in names if name in alive] for names in card.supports)
        fields["supports"] = [names[0] if len(names) == 1 else names for names in needs]
    return fields


def _next_fight(p: Position, turn: Turn) -> Sides | None:
    others = [player for player in turn.players if player != turn.phasing]
    possible = (Sides(turn.phasing, other, place) for place in Place for other in others)
    return next((sides for sides in possible if not against_combat(p, Combat(turn=turn, sides=sides))), None)


def _plain(value: object) -> Any:
    """The fields that were set, as a file would hold them."""
    if isinstance(value, Model):
        value = {key: field for key, field in value if key in value.model_fields_set and field is not None}
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_plain, value))
    if isinstance(value, Fraction):
        return int(value) if value.denominator == 1 else words(value)
    return str(value) if isinstance(value, str) else value

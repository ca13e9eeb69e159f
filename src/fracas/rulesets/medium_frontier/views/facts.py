"""The facts in which a turn ends."""

from collections.abc import Callable
from functools import partial
from operator import attrgetter

from fracas.engine import Fact, Headline, Position, Value, fact_of
from fracas.rulesets.medium_frontier.rules.fuel import steps_in
from fracas.rulesets.medium_frontier.rules.orders import Agenda, Combat
from fracas.rulesets.medium_frontier.rules.results import end_is_near
from fracas.rulesets.medium_frontier.rules.state import NONE, Card, Player, PlayerTurn, Progress, Slot, Stack


def is_alive(p: Position, turn: PlayerTurn, card: Card) -> bool:
    return any(card.name in p[slot.load].cards for slot in turn.players[card.owner].slots)


def lost_cards(p: Position, turn: PlayerTurn, player: str) -> list[Card]:
    """Those lost in combat. Cards that a claim jump used up are not among them."""
    built = turn.action and turn.action.claim_jump and p[turn.progress] is Progress.DONE
    kept = {name for slot in turn.players[player].slots for name in p[slot.load].cards}
    kept.update(card.name for card in (turn.action.needs if turn.action and built else ()))
    return [card for card in turn.cards.values() if card.owner == player and card.name not in kept]


def _player_facts(turn: PlayerTurn, player: Player) -> dict[str, Fact]:
    return {
        f"infamy.{player.name}": fact_of(player.infamy),
        f"water.{player.name}": fact_of(player.water),
        f"cards_lost.{player.name}": lambda p: len(lost_cards(p, turn, player.name)),
        f"crew_lost.{player.name}": lambda p: sum(card.crew for card in lost_cards(p, turn, player.name)),
    }


def _stack_facts(turn: PlayerTurn, slot: Slot) -> dict[str, Fact]:
    def of_stack(read: Callable[[Stack], Value]) -> Fact:
        return lambda p: read(turn.stack(p, slot.name))

    return {
        f"stacks.{slot.name}.at": of_stack(lambda stack: str(stack.at or "gone")),
        f"stacks.{slot.name}.tanks": of_stack(lambda stack: stack.tanks),
        f"stacks.{slot.name}.steps": of_stack(lambda stack: steps_in(stack, turn.options.fuel_track)),
        f"stacks.{slot.name}.mass": of_stack(lambda stack: stack.mass if stack.at else 0),
        f"stacks.{slot.name}.burned": fact_of(slot.burned),
        f"stacks.{slot.name}.locked": lambda p: not p[turn.locked].isdisjoint(p[slot.load].cards),
    }


def _combat_facts(combat: Combat) -> dict[str, Fact]:
    if not (result := combat.result):
        return {}
    return {f"combats.{combat.name}.{key}": fact_of(result, attrgetter(key)) for key in result.initial._fields}


def _open_facts(turn: PlayerTurn) -> dict[str, Fact]:
    facts: dict[str, Fact] = {
        "winner": fact_of(turn.winner),
        "factory.state": lambda p: p[turn.factory].state,
        "factory.owner": lambda p: p[turn.factory].owner,
        "site.claim": fact_of(turn.claim),
        "track.factories": fact_of(turn.track),
        "track.end_condition": lambda p: end_is_near(p, turn),
        "action.done": lambda p: p[turn.progress] is Progress.DONE,
    }
    for player in turn.players.values():
        facts |= _player_facts(turn, player)
    for card in turn.cards.values():
        facts[f"cards.{card.name}.alive"] = partial(is_alive, turn=turn, card=card)
    return facts


def all_facts(turn: PlayerTurn, agenda: Agenda) -> dict[str, Fact]:
    facts = _open_facts(turn)
    for combat in agenda.combats:
        facts |= _combat_facts(combat)
    for slot in turn.slots.values():
        facts |= {} if slot.spare else _stack_facts(turn, slot)
    return facts


def known_facts(p: Position, turn: PlayerTurn, agenda: Agenda, seat: str) -> list[str]:
    """The very name of a combat not yet declared, or of a stack not yet formed, would give an order away."""
    known = list(_open_facts(turn))
    for combat in agenda.combats:
        is_declared = (combat.result and p[combat.result].fought) or p[turn.now.sides] == combat.sides
        if is_declared or seat == combat.sides.attacker:
            known += _combat_facts(combat)
    for slot in turn.slots.values():
        if not slot.spare and (seat == slot.owner or slot.load.initial.at or p[slot.load].at or p[slot.burned]):
            known += _stack_facts(turn, slot)
    return known


def headlines(turn: PlayerTurn) -> list[Headline]:
    lines = [Headline("winner", "Winner")]
    if turn.factory.initial.owner != NONE:
        lines.append(Headline("factory.state", "The factory"))
    if turn.action:
        lines.append(Headline("action.done", f"The {turn.action.name} succeeds"))
    owners = dict.fromkeys(card.owner for card in turn.cards.values())
    lines += [Headline(f"cards_lost.{player}", f"Cards that {player} loses") for player in owners]
    return lines + [Headline(f"infamy.{player}", f"Infamy of {player}") for player in turn.players]

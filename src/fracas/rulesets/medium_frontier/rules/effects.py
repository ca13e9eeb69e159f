"""How traits and house rules reach the pieces of a turn. `rules-effects.toml` lists what they can name."""

from collections.abc import Callable, Iterator, Mapping

from fracas.engine import EVERYONE, Audience, Board, Carrier, EffectHooks, Position, only
from fracas.rulesets.medium_frontier.rules.damage import rammed
from fracas.rulesets.medium_frontier.rules.forecast import Hardness, forecast_damage
from fracas.rulesets.medium_frontier.rules.fuel import in_tanks
from fracas.rulesets.medium_frontier.rules.manoeuvres import suffer
from fracas.rulesets.medium_frontier.rules.results import destroy_factory
from fracas.rulesets.medium_frontier.rules.state import FACTORY, NONE, Card, Player, PlayerTurn, Slot, Stack, put
from fracas.rulesets.medium_frontier.rules.supports import works
from fracas.rulesets.medium_frontier.scenario.fields import Place


class TurnHooks(EffectHooks):
    """A piece is a card, a stack or a factory."""

    def __init__(self, turn: PlayerTurn) -> None:
        self._turn = turn

    def carriers(self) -> Iterator[Carrier]:
        turn = self._turn
        yield from turn.players.values()
        yield from [turn.site] if turn.site else ()
        yield from turn.factories
        yield from turn.slots.values()
        for card in turn.cards.values():
            yield from (card, card.shared)

    def _stack_of(self, p: Position, piece: Carrier) -> Stack | None:
        """None for a factory, and for a card that is lost."""
        if isinstance(piece, Card):
            slots = self._turn.players[piece.owner].slots
            return next((self._turn.stack(p, slot.name) for slot in slots if piece.name in p[slot.load].cards), None)
        return self._turn.stack(p, piece.name) if isinstance(piece, Slot) else None

    def _owner_of(self, p: Position, piece: Carrier) -> Player | None:
        return self._turn.players.get(str(piece.effects.side_now(p)))

    def _place_of(self, p: Position, piece: Carrier) -> Place | None:
        if piece in self._turn.factories:
            return Place.SITE if p[self._turn.factory].owner != NONE and piece is self._turn.piece(p, FACTORY) else None
        return stack.at if (stack := self._stack_of(p, piece)) else None

    def readings(self, carrier: Carrier) -> Mapping[str, object | Callable[[Position], object]]:
        if not carrier.effects.is_piece:
            return {}

        def of_stack(read: Callable[[Stack], object], otherwise: object) -> Callable[[Position], object]:
            return lambda p: read(stack) if (stack := self._stack_of(p, carrier)) and stack.at else otherwise

        def is_attacker(p: Position) -> bool:
            return (sides := p[self._turn.now.sides]) is not None and sides.attacker == carrier.effects.side_now(p)

        readings = {
            "kind": "card" if isinstance(carrier, Card) else "stack" if isinstance(carrier, Slot) else FACTORY,
            "at": lambda p: str(self._place_of(p, carrier) or "gone"),
            "is_attacker": is_attacker,
            "infamy": lambda p: p[owner.infamy] if (owner := self._owner_of(p, carrier)) else 0,
            "water": lambda p: p[owner.water] if (owner := self._owner_of(p, carrier)) else 0,
            "tanks": of_stack(lambda stack: stack.tanks, 0),
            "fuel": of_stack(lambda stack: float(stack.fuel), 0.0),
        }
        if isinstance(carrier, Slot):
            readings |= {"mass": of_stack(lambda stack: stack.mass, 0), "crew": of_stack(lambda s: bool(s.crew), False)}
        return readings

    def is_present(self, p: Position, piece: Carrier) -> bool:
        unit = stack.name if (stack := self._stack_of(p, piece)) else FACTORY
        return bool(self._place_of(p, piece)) and unit in p[self._turn.now.involved]

    def places_of(self, p: Position, piece: Carrier) -> Iterator[Carrier]:
        turn = self._turn
        if owner := self._owner_of(p, piece):
            yield owner
        if turn.site and self._place_of(p, piece) is Place.SITE:
            yield turn.site
        if stack := self._stack_of(p, piece):
            yield stack.slot
            sharing = (card for card in stack.cards if card.shared.effects.traits)
            yield from (card.shared for card in sharing if works(card, stack.cards, turn.solar))

    def audience(self, p: Position, carrier: Carrier) -> Audience:
        """The very name of a stack not yet formed, or of a factory not yet built, would give an order away."""
        if isinstance(carrier, Slot):
            return EVERYONE if carrier.load.initial.at or p[carrier.load].at else only(carrier.owner)
        is_unbuilt = carrier is self._turn.new_factory and not self._place_of(p, carrier)
        return only(self._turn.phasing) if is_unbuilt else EVERYONE

    def can_pay(self, p: Position, piece: Carrier, cost: str, amount: int) -> bool:
        if cost == "tanks":
            return (stack := self._stack_of(p, piece)) is not None and stack.fuel >= amount
        return (owner := self._owner_of(p, piece)) is not None and p[owner.water] >= amount

    def pay(self, t: Board, piece: Carrier, cost: str, amount: int) -> None:
        if cost == "water" and (owner := self._owner_of(t, piece)):
            t[owner.water] -= amount
            t.tell("MF-R22", "{player} pays {amount} WT", player=owner, amount=amount)
        elif stack := self._stack_of(t, piece):
            put(t, stack.losing(tanks=amount))
            t.tell("MF-R22", "{stack} spends {fuel}", stack=stack, fuel=in_tanks(amount))

    def inflict(self, t: Board, piece: Carrier, harm: str, amount: int) -> None:
        turn, stack = self._turn, self._stack_of(t, piece)
        if harm == "infamy":
            if owner := self._owner_of(t, piece):
                t[owner.infamy] += amount
        elif stack and (after := self._harmed(t, piece, stack, harm, amount)) != stack:
            suffer(t, stack, after, "MF-R22", "{stack} loses {losses}")
        elif piece in turn.factories and harm == "damage" and amount > Hardness.of(t, piece).total:
            destroy_factory(t, turn)

    def _harmed(self, p: Position, piece: Carrier, stack: Stack, harm: str, amount: int) -> Stack:
        if harm == "tanks":
            return stack.losing(tanks=amount)
        if isinstance(piece, Card):
            return stack.losing([piece] * (amount > Hardness.of(p, piece).total))
        sides = p[self._turn.now.sides]
        return rammed(stack, amount, forecast_damage(p, self._turn, sides)) if sides else stack

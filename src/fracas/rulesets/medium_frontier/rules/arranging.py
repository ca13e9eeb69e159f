"""MF-R7: moving cards and fuel between a player's stacks."""

import re
from abc import abstractmethod
from collections.abc import Iterable, Sequence
from typing import ClassVar

from fracas.engine import Board, Position, words
from fracas.engine.decisions import pieces_in
from fracas.errors import IllegalAnswer
from fracas.names import respelt
from fracas.rulesets.medium_frontier.rules.asks import PlayerAsk, StackAsk
from fracas.rulesets.medium_frontier.rules.fuel import in_tanks
from fracas.rulesets.medium_frontier.rules.legality import Move, free_name, moved
from fracas.rulesets.medium_frontier.rules.manoeuvres import ChooseTanks, typed_tanks
from fracas.rulesets.medium_frontier.rules.orders import Combat
from fracas.rulesets.medium_frontier.rules.scene import Scene
from fracas.rulesets.medium_frontier.rules.state import Card, Stack, fuel_of, put

DONE, _BY_HAND = "done", "move"
#: Far more than any arrangement takes. It ends the phase for a program that would shuffle cards for ever.
MOST_MOVES = 100


class Arrange(PlayerAsk[Move | str]):
    rule, question, hint = "MF-19", "How do you arrange your stacks?", "split CARD, CARD fuel TANKS"
    declined = DONE
    scene: Scene

    def options(self, p: Position) -> Sequence[Move | str]:
        return self.shortlist(p, ())

    def shortlist(self, p: Position, suggested: Iterable[Move | str]) -> Sequence[Move | str]:
        merges = (
            Move(stack.name, target, stack.cards, stack.fuel)
            for stack in _movable(self.scene, self.player)
            for target in _destinations(self.scene, stack)
            if self.scene.stack(target).at
        )
        return DONE, *suggested, *merges, _BY_HAND

    def is_searched(self, choice: Move | str) -> bool:
        """Whole stacks merge only before any is split, so that no arrangement comes round again."""
        if isinstance(choice, str):
            return choice == DONE
        slots, stack = self.scene.turn.players[self.player].slots, self.scene.stack
        return not (stack(choice.target).at and any(slot.spare and stack(slot.name).at for slot in slots))

    def spell(self, choice: Move | str) -> str:
        if isinstance(choice, str):
            return choice
        if self.scene.stack(choice.target).at:
            return f"merge {choice.source} into {choice.target}"
        return f"split {', '.join(card.name for card in choice.cards)} fuel {words(choice.fuel)}"

    def parse(self, p: Position, text: str) -> Move | str:
        if spelt := next((option for option in self.options(p) if self.spell(option) == text), None):
            return spelt
        if not (typed := re.fullmatch(r"split (.+) fuel (.+)", text, re.IGNORECASE)):
            raise IllegalAnswer(f"choose one of the options, or write {self.hint}", self.rule)
        if not (target := free_name(self.scene, self.player)):
            raise IllegalAnswer(f"{self.player} has no room for another stack", self.rule)
        names = [respelt(name.strip(), self.scene.turn.cards) for name in typed[1].split(",")]
        for stack in _movable(self.scene, self.player):
            if len(cards := tuple(card for card in stack.cards if card.name in names)) == len(names):
                return Move(stack.name, target, cards, typed_tanks(typed[2], stack, self.rule))
        raise IllegalAnswer(f"no one stack of {self.player}'s holds {words(names)}", self.rule)

    def label(self, p: Position, choice: Move | str) -> str:
        if isinstance(choice, str):
            return "Keep the stacks as they are" if choice == DONE else "Move one card, or some fuel"
        if self.scene.stack(choice.target).at:
            return f"Merge {choice.source} into {choice.target}"
        mass = moved(self.scene, choice)[1].mass
        return f"Split off {_cargo(choice)} from {choice.source} as {choice.target} (mass {mass})"

    def pieces(self, choice: Move | str) -> tuple[str, ...]:
        if isinstance(choice, str):
            return ()
        return (choice.source, choice.target) if self.scene.stack(choice.target).at else pieces_in(choice.cards)


class ChoosePiece(PlayerAsk[Card | Stack | None]):
    """A card, a stack (meaning its fuel) or nothing."""

    rule, declined = "MF-R7", None
    #: What is done with a card, and with fuel.
    verbs: ClassVar[tuple[str, str]]

    @abstractmethod
    def stacks(self, p: Position) -> Iterable[Stack]: ...

    def options(self, p: Position) -> Sequence[Card | Stack | None]:
        pieces: list[Card | Stack | None] = [None]
        for stack in self.stacks(p):
            pieces += [*stack.cards, stack] if stack.fuel else stack.cards
        return pieces

    def is_searched(self, piece: Card | Stack | None) -> bool:
        return False

    def spell(self, piece: Card | Stack | None) -> str:
        return fuel_of(piece.name) if isinstance(piece, Stack) else words(piece)

    def label(self, p: Position, piece: Card | Stack | None) -> str:
        if isinstance(piece, Stack):
            return f"{self.verbs[1]} fuel from {piece.name}"
        return f"{self.verbs[0]} {piece.name}" if piece else "Nothing"

    def pieces(self, piece: Card | Stack | None) -> tuple[str, ...]:
        return (self.spell(piece),) if piece else ()


class MovePiece(ChoosePiece):
    question, verbs = "What do you move?", ("Move", "Move")

    def stacks(self, p: Position) -> Iterable[Stack]:
        return _movable(self.combat.scene(p), self.player)


class MoveInto(StackAsk[str]):
    rule, question = "MF-R7", "Into which stack?"
    targets: Sequence[str]

    def options(self, p: Position) -> Sequence[str]:
        return self.targets

    def label(self, p: Position, name: str) -> str:
        return name if self.combat.turn.stack(p, name).at else f"A new stack, {name}"

    def pieces(self, name: str) -> tuple[str, ...]:
        return (name,)


class MoveFuel(ChooseTanks):
    rule, question = "MF-R7", "How much fuel goes from {stack} to {target}?"
    target: str


def carry_out(t: Board, scene: Scene, move: Move) -> None:
    put(t, *moved(scene, move))
    old, new = (scene.turn.slots[name].effects.statuses for name in (move.source, move.target))
    if old and new and not scene.stack(move.target).at:  # MF-R22
        t[new] = t[old]
    template = (
        "{player} moves {cargo} from {move.source} to {move.target}"
        if scene.stack(move.target).at
        else "{player} splits {move.target} off from {move.source}, with {cargo}"
    )
    t.tell("MF-R7", template, player=scene.owner(move.source), move=move, cargo=_cargo(move))


def _cargo(move: Move) -> str:
    return words([*move.cards, *([in_tanks(move.fuel)] if move.fuel else [])])


def form_freely(t: Board, combat: Combat, player: str) -> None:
    for _ in range(MOST_MOVES):
        scene = combat.scene(t)
        if not _movable(scene, player) or (choice := t.ask(Arrange(combat, player, scene))) == DONE:
            return
        if move := choice if isinstance(choice, Move) else _choose_by_hand(t, combat, player):
            carry_out(t, scene, move)


def _destinations(scene: Scene, source: Stack) -> list[str]:
    beside = [s.name for s in scene.stacks if s.owner == source.owner and s.at is source.at and s != source]
    return beside + list(filter(None, [free_name(scene, source.owner)]))


def _movable(scene: Scene, player: str) -> list[Stack]:
    return [stack for stack in scene.stacks if stack.owner == player and _destinations(scene, stack)]


def _choose_by_hand(t: Board, combat: Combat, player: str) -> Move | None:
    scene, piece = combat.scene(t), t.ask(MovePiece(combat, player))
    source = scene.holder(piece) if isinstance(piece, Card) else piece
    if source is None:
        return None
    target = t.ask(MoveInto(combat, source, _destinations(scene, source)))
    if isinstance(piece, Card):
        return Move(source.name, target, (piece,))
    tanks = t.ask(MoveFuel(combat, source, target))
    return Move(source.name, target, fuel=tanks) if tanks else None

"""What a side aims for, and how a battle has ended for it."""

from collections.abc import Mapping
from typing import NamedTuple

from fracas.advice.situation import Situation
from fracas.analysis.derived import counted_stakes
from fracas.engine import Fact, Position, Stake
from fracas.engine.expressions import NOBODY

_MOST_NAMED = 2


class Ending(NamedTuple):
    """How a battle ends for a side, or the mean of that."""

    #: The goal's value.
    result: float
    #: Whether another side won. It settles a choice that makes no difference to the goal.
    defeat: float = 0
    victory: float = 0
    #: The shares of their pieces' worth that the side lost, and that its enemies did.
    loss: float = 0
    harm: float = 0
    #: Whether it lost one of its dearest pieces.
    dear_loss: float = 0


class Goal:
    """`text` is a condition or a number, as an expression over facts."""

    def __init__(self, situation: Situation, text: str, side: str, least: bool = False) -> None:
        self._situation, self.text, self.side = situation, text, side
        #: 1 if more is better, -1 if less is.
        self.direction = -1 if least else 1
        self.is_to_win = text == f"winner={side}" and not least
        self._formula, facts, now = situation.vocabulary.measure(text), situation.facts, situation.standpoint.moment
        self.is_chance = isinstance(self._formula.read(facts, now), bool)
        self.stakes = counted_stakes(situation.battle.stakes(), facts)
        pieces = {stake: stake.lost(facts[stake.fact](now)) for stake in self.stakes if stake.is_piece}
        #: Those that are left, with how much of each is lost already.
        self._pieces = {piece: lost for piece, lost in pieces.items() if piece.worth > 0 and lost < 1}
        self.ours = [piece for piece in self._pieces if piece.side == side]
        self.theirs = [piece for piece in self._pieces if piece.side != side]
        dearest = [piece for piece in self.ours if piece.worth == max(other.worth for other in self.ours)]
        #: The one or two of ours that are worth more than all the others, if there are such.
        self.dearest = dearest if len(dearest) <= min(_MOST_NAMED, len(self.ours) - 1) else []

    def __reduce__(self) -> tuple[object, ...]:
        return Goal, (self._situation, self.text, self.side, self.direction < 0)

    def ending(self, facts: Mapping[str, Fact], p: Position) -> Ending:
        result, winner = self._formula.read(facts, p), facts["winner"](p)
        lost = {piece: piece.lost(facts[piece.fact](p)) for piece in self.ours}
        return Ending(
            result=0 if isinstance(result, str) else result,
            defeat=winner not in (self.side, NOBODY),
            victory=winner == self.side,
            loss=self._share(lost),
            dear_loss=any(lost[piece] >= 1 for piece in self.dearest),
        )

    def judged(self, facts: Mapping[str, Fact], p: Position, chance_of_winning: float) -> Ending:
        """Where a battle that was cut short stands."""
        harm = self._share({piece: piece.lost(facts[piece.fact](p)) for piece in self.theirs})
        return Ending(chance_of_winning, loss=self.ending(facts, p).loss, harm=harm)

    def _share(self, lost: Mapping[Stake, float]) -> float:
        whole = sum(piece.worth * (1 - self._pieces[piece]) for piece in lost) or 1
        return sum(piece.worth * max(0, now - self._pieces[piece]) for piece, now in lost.items()) / whole

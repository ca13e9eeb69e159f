"""What a fight means to a High Frontier player, who weighs cards, crew, factories and infamy."""

from collections.abc import Iterable, Sequence
from functools import partial
from operator import neg, not_

from fracas.engine import Battle, Clause, Formula, Stake, Stakes
from fracas.engine.stakes import Values
from fracas.rulesets.medium_frontier.rules.state import NONE, FactoryState, PlayerTurn

# The rulebook gives no prices, so these are ours. `[worth]` changes them.
_CARD, _CREW, _FACTORY, _INFAMY, _ACTION = 1, 3, 5, 1, 3


class TurnStakes(Stakes):
    victory = 0
    attack_rules = "MF-11", "MF-14"

    def __init__(self, battle: Battle, turn: PlayerTurn) -> None:
        super().__init__(battle)
        self._turn = turn

    def at_stake(self) -> Iterable[Stake]:
        turn, owner = self._turn, self.at_start("factory.owner")
        for card in turn.cards.values():
            yield Stake(card.name, card.owner, _CREW if card.crew else _CARD, f"cards.{card.name}.alive", not_)
        for player in self.sides:
            if turn.site or owner != NONE:
                lost = partial(_parted_with, player, owner)
                yield Stake("factory", player, _FACTORY, "factory.owner", lost, is_piece=player == owner)
            infamy = f"infamy.{player}"
            yield Stake("infamy", player, _INFAMY, infamy, partial(_more_than, self.at_start(infamy)), is_piece=False)
        if turn.action and not turn.action.claim_jump:
            yield Stake("action", turn.phasing, _ACTION, "action.done", neg, is_piece=False)

    def goal(self, side: str) -> str:
        return f"advantage.{side}"

    def defeat(self, side: str) -> Formula:
        cards = [f"cards.{card.name}.alive" for card in self._turn.cards.values() if card.owner == side]
        owner = self.at_start("factory.owner")

        def cause(values: Values) -> str:
            left = sum(values[card] for card in cards)
            if side == owner and values["factory.owner"] != side:
                return f"its factory was {values['factory.state']}"
            losses = "lost no card" if left == len(cards) else "lost some cards" if left else "lost every card"
            if owner not in (NONE, side) and values["factory.state"] == FactoryState.INTACT:
                return f"the factory held, and it {losses}"
            return f"{'nobody' if values['winner'] == NONE else values['winner']} won, and it {losses}"

        return Formula(("factory.owner", "factory.state", *cards), cause)

    def answer(self) -> Sequence[Clause]:
        """What the player whose turn it is gets, and at what price."""
        player, action, owner = self._turn.phasing, self._turn.action, self.at_start("factory.owner")
        if action:
            prize = Clause(f"{player} carries out the {action.name}", Formula.of("action.done"))
        elif owner not in (NONE, player):
            taken = Formula.of("factory.owner", lambda now: now != owner)
            prize = Clause(f"{player} takes or destroys the factory", taken)
        else:
            theirs = tuple(f"cards_lost.{other}" for other in self.sides if other != player)
            prize = Clause(f"{player} destroys", Formula(theirs, lambda lost: sum(lost.values())), " cards on average")
        infamy = f"infamy.{player}"
        has_crew = any(card.crew and card.owner == player for card in self._turn.cards.values())
        return [
            prize,
            *[Clause("loses crew", Formula.of(f"crew_lost.{player}", bool))] * has_crew,
            Clause("loses", Formula.of(f"cards_lost.{player}"), " cards on average"),
            Clause("earns", Formula.of(infamy, partial(_more_than, self.at_start(infamy))), " infamy"),
        ]


def _parted_with(player: str, first_owner: str, owner: str) -> int:
    return (first_owner == player) - (owner == player)


def _more_than(before: int, now: int) -> int:
    return now - before

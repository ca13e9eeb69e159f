"""One player's turn, as the engine sees it."""

from collections.abc import Iterable, Mapping, Sequence
from random import Random
from typing import Any

from fracas.engine import Battle, Block, Board, Fact, Headline, Part, Position, State
from fracas.rulesets.medium_frontier import facts, view
from fracas.rulesets.medium_frontier.orders import Agenda, Combat
from fracas.rulesets.medium_frontier.scenario import Scenario
from fracas.rulesets.medium_frontier.state import Turn
from fracas.rulesets.medium_frontier.survivors import next_fight, survivors
from fracas.rulesets.medium_frontier.turn import attack, attempt_action, interrupts, offer_attack, unwritten_attacks

_CARD_STATISTICS = "mass", "rad_hard", "thrust", "consumption", "afterburn", "thrust_mod", "fuel_mod"


class MediumFrontier(Battle):
    def __init__(self, scenario: Scenario, state: State, turn: Turn, agenda: Agenda) -> None:
        self.state, self.seats = state, tuple(turn.players)
        self.turn, self.agenda = turn, agenda
        self._scenario = scenario
        self._interrupts = interrupts(turn, agenda)
        self._unwritten = unwritten_attacks(turn, agenda)
        self._facts = facts.all_facts(turn, agenda)

    def fight(self, t: Board) -> None:
        turn, agenda = self.turn, self.agenda
        self._attack(t, agenda.before, later=agenda.after)
        if turn.action:
            attempt_action(t, turn, turn.action, self._interrupts, agenda.is_scripted(turn.phasing))
            self._attack(t, agenda.after, later=())

    def _attack(self, t: Board, written: Sequence[Combat], later: Sequence[Combat]) -> None:
        for combat in written:
            attack(t, combat)
        reserved = [combat.sides.at for combat in later]
        unwritten = tuple(combat for combat in self._unwritten if combat.sides.at not in reserved)
        while unwritten and offer_attack(t, self.turn, unwritten):
            pass

    def facts(self) -> Mapping[str, Fact]:
        return self._facts

    def implied(self) -> Mapping[str, object]:
        def statistics(card: str) -> dict[str, object]:
            return {field: getattr(self.turn.cards[card], field) for field in _CARD_STATISTICS}

        stacks = {
            name: {"cards": {card: statistics(card) for card in stack.cards}}
            for name, stack in self._scenario.stacks.items()
        }
        return {"stacks": stacks, "site": {"liftoff": self.turn.site and self.turn.site.liftoff}}

    def headlines(self) -> Sequence[Headline]:
        return facts.headlines(self.turn)

    def known_facts(self, p: Position, seat: str) -> Iterable[str]:
        return facts.known_facts(p, self.turn, self.agenda, seat)

    def guess(self, p: Position, seat: str, random: Random) -> Mapping[Part[Any], object]:
        """Orders are the only secret, so the others are guessed to have none."""
        return {player.under_orders: False for player in self.turn.players.values() if player.name != seat}

    def view(self, p: Position, seat: str | None) -> Sequence[Block]:
        return view.view(p, self.turn, seat)

    def summary(self, p: Position, seat: str | None) -> Sequence[Block]:
        return view.summary(p, self.turn)

    def survivors(self, p: Position) -> dict[str, Any]:
        return survivors(p, self.turn, self._scenario)

    def no_fight_left(self, p: Position) -> str | None:
        return None if next_fight(p, self.turn) else "no player has a unit within reach of another's"

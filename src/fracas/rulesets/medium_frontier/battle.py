"""One player's turn, as the engine sees it."""

from collections.abc import Iterable, Mapping, Sequence
from random import Random
from typing import Any

from fracas.engine import Battle, Block, Board, Context, Doctrine, Fact, Headline, Part, Position, State
from fracas.rulesets.medium_frontier.doctrine.standard import expert, standard
from fracas.rulesets.medium_frontier.rules.effects import TurnHooks
from fracas.rulesets.medium_frontier.rules.orders import Combat
from fracas.rulesets.medium_frontier.rules.turn import (
    attack,
    attempt_action,
    interrupts,
    offer_attack,
    unwritten_attacks,
)
from fracas.rulesets.medium_frontier.scenario.agenda import read_agenda
from fracas.rulesets.medium_frontier.scenario.checks import check_action
from fracas.rulesets.medium_frontier.scenario.fields import Scenario
from fracas.rulesets.medium_frontier.scenario.rehearsal import rehearse
from fracas.rulesets.medium_frontier.scenario.setup import lay_out
from fracas.rulesets.medium_frontier.views import facts, sheets
from fracas.rulesets.medium_frontier.views.drawing import board
from fracas.rulesets.medium_frontier.views.stakes import TurnStakes
from fracas.rulesets.medium_frontier.views.survivors import next_fight, survivors

_CARD_STATISTICS = "mass", "rad_hard", "thrust", "consumption", "afterburn", "thrust_mod", "fuel_mod"


class MediumFrontier(Battle):
    doctrine = standard

    def __init__(self, scenario: Scenario, context: Context) -> None:
        self._scenario, self.state = scenario, State()
        self.turn = turn = lay_out(scenario, self.state, context, board)
        self.seats, self.effect_hooks = tuple(turn.players), TurnHooks(turn)
        pieces_are_sound = not context.faults
        self.agenda = agenda = read_agenda(scenario, turn, self.state, context)
        check_action(scenario, turn, agenda, self.state.start(), context)
        self._interrupts = interrupts(turn, agenda)
        self._unwritten = unwritten_attacks(turn, agenda)
        self._facts = facts.all_facts(turn, agenda)
        # With a card or a stack amiss, every order that touches it would only echo that fault.
        if pieces_are_sound:
            rehearse(self, agenda, context)

    def fight(self, t: Board) -> None:
        turn, agenda = self.turn, self.agenda
        self._attack(t, agenda.before, later=agenda.after)
        if turn.action and not t[turn.is_over]:
            attempt_action(t, turn, turn.action, self._interrupts, agenda.is_scripted(turn.phasing))
            self._attack(t, agenda.after, later=())

    def _attack(self, t: Board, written: Sequence[Combat], later: Sequence[Combat]) -> None:
        for combat in written:
            attack(t, combat)
        reserved = [combat.sides.at for combat in later]
        unwritten = tuple(combat for combat in self._unwritten if combat.sides.at not in reserved)
        while unwritten and offer_attack(t, self.turn, unwritten):
            pass

    def doctrines(self) -> Mapping[str, Doctrine]:
        return {"standard": standard, "expert": expert}

    def facts(self) -> Mapping[str, Fact]:
        return self._facts

    def implied(self) -> Mapping[str, object]:
        stacks: dict[str, dict[str, dict[str, object]]] = {name: {"cards": {}} for name in self._scenario.stacks}
        for card in self.turn.cards.values():
            figures = {field: getattr(card, field) for field in _CARD_STATISTICS}
            stacks[card.first_stack]["cards"][card.written_name] = figures
        return {"stacks": stacks, "site": {"liftoff": self.turn.site and self.turn.site.liftoff}}

    def stakes(self) -> TurnStakes:
        return TurnStakes(self, self.turn)

    def headlines(self) -> Sequence[Headline]:
        return facts.headlines(self.turn)

    def known_facts(self, p: Position, seat: str) -> Iterable[str]:
        return facts.known_facts(p, self.turn, self.agenda, seat)

    def guess(self, p: Position, seat: str, random: Random) -> Mapping[Part[Any], object]:
        """Orders are the only secret, so the others are guessed to have none."""
        return {player.under_orders: False for player in self.turn.players.values() if player.name != seat}

    def view(self, p: Position, seat: str | None) -> Sequence[Block]:
        return sheets.view(p, self.turn, seat)

    def summary(self, p: Position, seat: str | None) -> Sequence[Block]:
        return sheets.summary(p, self.turn)

    def survivors(self, p: Position) -> dict[str, Any]:
        return survivors(p, self.turn, self._scenario)

    def no_fight_left(self, p: Position) -> str | None:
        return None if next_fight(p, self.turn) else "no player has a unit within reach of another's"

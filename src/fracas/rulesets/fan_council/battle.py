"""Joins the scenario, the rules, doctrine and the views into one battle."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from random import Random
from typing import Any

from fracas.engine import Battle, Block, Board, Context, Doctrine, Fact, Headline, OddsOf, Part, Position
from fracas.rulesets.fan_council.doctrine.expert import expert
from fracas.rulesets.fan_council.doctrine.standard import standard
from fracas.rulesets.fan_council.rules.effects import OperationHooks
from fracas.rulesets.fan_council.rules.sequence import carry_out
from fracas.rulesets.fan_council.rules.tables import MISSIONS
from fracas.rulesets.fan_council.scenario.fields import Scenario
from fracas.rulesets.fan_council.scenario.setup import set_up
from fracas.rulesets.fan_council.views import facts, secrets, sheets
from fracas.rulesets.fan_council.views.bonuses import bonus_table
from fracas.rulesets.fan_council.views.stakes import OperationStakes
from fracas.rulesets.fan_council.views.survivors import no_fight_left, survivors


class FanCouncil(Battle):
    doctrine = standard

    def __init__(self, scenario: Scenario, context: Context) -> None:
        self.op = op = set_up(scenario, context)
        self.state, self.seats = op.state, (op.attacker.name, op.defender.name)
        self.effect_hooks = OperationHooks(op)

    def fight(self, t: Board) -> None:
        carry_out(t, self.op)

    @cached_property
    def _facts(self) -> Mapping[str, Fact]:
        return facts.facts_of(self.op)

    def doctrines(self) -> Mapping[str, Doctrine]:
        return {"standard": standard, "expert": expert}

    def facts(self) -> Mapping[str, Fact]:
        return self._facts

    def stakes(self) -> OperationStakes:
        return OperationStakes(self, self.op)

    def headlines(self) -> Sequence[Headline]:
        return facts.headlines(self.op)

    def known_facts(self, p: Position, seat: str) -> Iterable[str]:
        return secrets.known_facts(p, self.op, seat, self._facts)

    def guess(self, p: Position, seat: str, random: Random) -> Mapping[Part[Any], object]:
        return secrets.guess(p, self.op, seat)

    def without_hindsight(self, p: Position) -> Mapping[Part[Any], object]:
        """Advice must not lean on a MegaMek game that lies ahead."""
        op = self.op
        return {op.games_played: len(op.games) + 1} if p[op.games_played] < len(op.games) else {}

    def view(self, p: Position, seat: str | None) -> Sequence[Block]:
        return sheets.situation(p, self.op, seat)

    def summary(self, p: Position, seat: str | None) -> Sequence[Block]:
        return sheets.after_action(p, self.op, seat)

    def survivors(self, p: Position) -> dict[str, Any]:
        return survivors(p, self.op)

    def no_fight_left(self, p: Position) -> str | None:
        return no_fight_left(p, self.op)

    def appendix(self, odds_of: OddsOf) -> Sequence[Block]:
        return [bonus_table(self.op, odds_of)] if self.op.scenario.order in MISSIONS else []

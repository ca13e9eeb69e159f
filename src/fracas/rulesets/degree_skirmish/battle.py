"""Joins the scenario, the rules, doctrine and the views into one battle."""

from collections.abc import Iterable, Mapping, Sequence
from random import Random
from typing import Any

from fracas.engine import Battle, Block, Board, Context, Doctrine, Fact, Headline, Position, State, too_few_sides
from fracas.rulesets.degree_skirmish.doctrine import DOCTRINES, FITTED
from fracas.rulesets.degree_skirmish.doctrine.evaluation import features
from fracas.rulesets.degree_skirmish.rules.effects import SkirmishHooks
from fracas.rulesets.degree_skirmish.rules.endings import is_over
from fracas.rulesets.degree_skirmish.rules.sequence import begin_round, fight_round, open_battle
from fracas.rulesets.degree_skirmish.scenario.fields import Scenario
from fracas.rulesets.degree_skirmish.scenario.setup import set_up
from fracas.rulesets.degree_skirmish.views import facts, imagination, sheets, survivors
from fracas.rulesets.degree_skirmish.views.stakes import SkirmishStakes


class Skirmish(Battle):
    doctrine = DOCTRINES["standard"]

    def __init__(self, scenario: Scenario, context: Context) -> None:
        self.state = State()
        self.world = set_up(scenario, self.state, context)
        self.effect_hooks = SkirmishHooks(self.world)
        self.seats = tuple(self.world.viewpoints)

    def fight(self, t: Board) -> None:
        world = self.world
        open_battle(t, world)
        for number in range(1, world.setting.rounds + 1):
            if is_over(t, world):
                return
            begin_round(t, world, number)
            sheets.show_battlespace(t, world)
            fight_round(t, world, number)
            if t.end_round():
                return

    def doctrines(self) -> Mapping[str, Doctrine]:
        return DOCTRINES

    def chance_of_winning(self, p: Position, seat: str) -> float:
        if is_over(p, self.world):
            return float(self.facts()["winner"](p) == self.side_of(seat))
        return FITTED.chance_of_winning(features(p, self.world, seat))

    def facts(self) -> Mapping[str, Fact]:
        return facts.facts_of(self.world)

    def side_of(self, seat: str) -> str:
        return self.world.viewpoints[seat].side

    def sees_turn(self, seat: str, other: str | None) -> bool:
        """A Fogged enemy's turn is as secret as the rest of it."""
        return seat in self.seats and other in self.seats and self.side_of(seat) == self.side_of(other)

    def stakes(self) -> SkirmishStakes:
        return SkirmishStakes(self, self.world)

    def headlines(self) -> Sequence[Headline]:
        return facts.headlines(self.world)

    def known_facts(self, p: Position, seat: str) -> Iterable[str]:
        return facts.known_facts(p, self.world, seat)

    def view(self, p: Position, seat: str | None) -> Sequence[Block]:
        return sheets.situation(p, self.world, seat)

    def summary(self, p: Position, seat: str | None) -> Sequence[Block]:
        return sheets.summary(p, self.world, seat)

    def survivors(self, p: Position) -> dict[str, Any]:
        return survivors.survivors(p, self.world)

    def no_fight_left(self, p: Position) -> str | None:
        return too_few_sides(unit.side for unit in self.world.units.values() if p[unit.status] in survivors.ABLE)

    def imagine(self, p: Position, seat: str, random: Random) -> dict[str, Any]:
        """Scenario data for a battle that goes on from here as this seat knows it, with guesses for the rest."""
        data = imagination.imagine(p, self.world, seat, random)
        sides = {unit["side"] for unit in data["units"].values()}
        names = {doctrine: name for name, doctrine in DOCTRINES.items()}
        return data | {
            "doctrines": {side: names[each] for side, each in self.chosen_doctrines.items() if side in sides}
        }

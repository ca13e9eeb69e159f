"""Joins the scenario, the rules, doctrine and the views into one battle."""

from collections.abc import Iterable, Mapping, Sequence
from random import Random
from typing import Any

from fracas.engine import (
    Battle,
    Block,
    Board,
    Context,
    Doctrine,
    Fact,
    Headline,
    Part,
    Position,
    State,
    Topic,
    too_few_sides,
)
from fracas.rulesets.expanse.doctrine import DOCTRINES, FITTED
from fracas.rulesets.expanse.doctrine.evaluation import features
from fracas.rulesets.expanse.rules.effects import FleetHooks
from fracas.rulesets.expanse.rules.sequence import fight_round, is_over, join_fight
from fracas.rulesets.expanse.rules.standing import is_hidden_from
from fracas.rulesets.expanse.rules.state import Ship
from fracas.rulesets.expanse.rules.terms import SKILL_OF, Status
from fracas.rulesets.expanse.scenario.checks import check
from fracas.rulesets.expanse.scenario.fields import USUAL_FORTUNE, USUAL_ROUNDS, Scenario
from fracas.rulesets.expanse.scenario.setup import muster, special_rounds
from fracas.rulesets.expanse.views import facts, sheets, topics
from fracas.rulesets.expanse.views.stakes import FleetStakes
from fracas.rulesets.expanse.views.survivors import FLYING, survivors


class SpaceBattle(Battle):
    def __init__(self, scenario: Scenario, context: Context) -> None:
        check(scenario, context)
        context.stop_if_faulty()
        self.scenario, self.state = scenario, (state := State())
        self.fleet = fleet = muster(scenario, state, context)
        self.special_rounds = special_rounds(fleet, scenario)
        self.effect_hooks, self.doctrine = FleetHooks(fleet), DOCTRINES[scenario.doctrine]
        self.seats = tuple(dict.fromkeys(ship.side for ship in fleet.ships.values()))
        self.last_round = scenario.rounds or USUAL_ROUNDS
        self.rounds = state.tally("rounds", 0)

    def fight(self, t: Board) -> None:
        for number in range(1, self.last_round + 1):
            fleet = self.special_rounds.get(number, self.fleet)
            t.heading("EX-1", "Round {number}", number=number)
            t[self.rounds] = number
            join_fight(t, fleet, number)
            t.begin_round(number)
            fight_round(t, fleet)
            sheets.tell_status(t, fleet)
            if t.end_round() or is_over(t, self.fleet):
                return

    def doctrines(self) -> Mapping[str, Doctrine]:
        named = {str(name): doctrine for name, doctrine in DOCTRINES.items()}
        return {"standard": named["competent"], **named}

    def doctrine_for(self, ask: Any) -> Doctrine:
        ship: Ship = ask.ship
        return DOCTRINES[ship.doctrine] if ship.doctrine else self.chosen_doctrines.get(ship.side, self.doctrine)

    def chance_of_winning(self, p: Position, seat: str) -> float:
        return FITTED.chance_of_winning(features(p, self.fleet, seat, self.last_round - p[self.rounds]))

    def facts(self) -> Mapping[str, Fact]:
        return facts.facts_of(self.fleet, self.rounds)

    def implied(self) -> Mapping[str, object]:
        ships = {
            name: {SKILL_OF[role]: skill for role, skill in ship.skills.items()}
            | {"set_up_bonus": ship.set_up_bonus, "headcount": ship.headcount}
            for name, ship in self.fleet.ships.items()
        }
        return {"ships": ships}

    def stakes(self) -> FleetStakes:
        return FleetStakes(self, self.fleet)

    def topics(self, p: Position, seat: str) -> Iterable[Topic]:
        return topics.topics(p, self.fleet, seat)

    def headlines(self) -> Sequence[Headline]:
        return facts.headlines(self.fleet)

    def known_facts(self, p: Position, seat: str) -> Iterable[str]:
        secrets = facts.secret_from(p, self.fleet, seat)
        return [name for name in self.facts() if name not in secrets]

    def guess(self, p: Position, seat: str, random: Random) -> Mapping[Part[Any], object]:
        """Enemies are taken to have ammo to spare, and the usual Fortune. An undetected one is not there at all."""
        enemies = [ship for ship in self.fleet.ships.values() if ship.side != seat]
        guesses: dict[Part[Any], object] = {person.fortune: USUAL_FORTUNE for ship in enemies for person in ship.crew}
        guesses |= {ship.status: Status.ESCAPED for ship in enemies if is_hidden_from(p, ship, seat)}
        return guesses | {weapon.ammo: None for ship in enemies for weapon in ship.weapons.values() if weapon.ammo}

    def sees_turn(self, seat: str, other: str | None) -> bool:
        """To be seen deciding, as a round begins, would give an undetected ship away."""
        hiding = {ship.side for ship in self.fleet.ships.values() if ship.starts_undetected} - {seat}
        return other not in hiding

    def view(self, p: Position, seat: str | None) -> Sequence[Block]:
        return sheets.situation(p, self.fleet, seat)

    def summary(self, p: Position, seat: str | None) -> Sequence[Block]:
        return sheets.outcome(p, self.fleet, p[self.rounds], seat)

    def survivors(self, p: Position) -> dict[str, Any]:
        return survivors(p, self.scenario, self.fleet, p[self.rounds])

    def no_fight_left(self, p: Position) -> str | None:
        return too_few_sides(ship.side for ship in self.fleet.ships.values() if p[ship.status] in FLYING)

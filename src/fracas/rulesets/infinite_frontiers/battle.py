"""Joins the scenario, the rules, doctrine and the views into one battle: a game on a table, or a short form."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from fracas.engine import Battle, Block, Board, Context, Doctrine, Fact, Headline, OddsOf, Position, too_few_sides
from fracas.rulesets.infinite_frontiers.doctrine.evaluation import chance_of_winning
from fracas.rulesets.infinite_frontiers.doctrine.expert.answers import expert
from fracas.rulesets.infinite_frontiers.doctrine.standard import standard
from fracas.rulesets.infinite_frontiers.rules.effects import TableHooks, UnitHooks
from fracas.rulesets.infinite_frontiers.rules.mission import decide_on_points
from fracas.rulesets.infinite_frontiers.rules.off_table import Workings, attackers_turn, lone_check
from fracas.rulesets.infinite_frontiers.rules.sequence import play_round
from fracas.rulesets.infinite_frontiers.rules.state import Unit
from fracas.rulesets.infinite_frontiers.scenario.deployment import deploy
from fracas.rulesets.infinite_frontiers.scenario.fields import AttackModel, MoraleModel, Scenario
from fracas.rulesets.infinite_frontiers.scenario.forces import Forces
from fracas.rulesets.infinite_frontiers.scenario.roster import with_rosters
from fracas.rulesets.infinite_frontiers.scenario.setup import muster, set_out_attack, set_out_check
from fracas.rulesets.infinite_frontiers.views import facts, sheets
from fracas.rulesets.infinite_frontiers.views.drawing import draw
from fracas.rulesets.infinite_frontiers.views.stakes import AttackStakes, CheckStakes, MissionStakes
from fracas.rulesets.infinite_frontiers.views.survivors import living, survivors, survivors_on_a_table


def set_up(written: Scenario, context: Context) -> Battle:
    with with_rosters(written, context) as scenario:
        forces = muster(scenario, context)
        if scenario.attack:
            return SingleAttack(forces, scenario.attack)
        return SingleCheck(forces, scenario.morale) if scenario.morale else Skirmish(forces, context)


class OpenBattle(Battle):
    """In every form, the dice and all statistics are open."""

    doctrine = standard

    def __init__(self, forces: Forces, involved: Iterable[Unit]) -> None:
        self.state, self.forces, self.involved = forces.state, forces, list(involved)
        self.seats = tuple(dict.fromkeys(unit.side for unit in self.involved))
        self.effect_hooks = UnitHooks(self.involved, forces.weapons.values())

    def known_facts(self, p: Position, seat: str) -> Iterable[str]:
        return self.facts()

    def implied(self) -> Mapping[str, object]:
        return self.forces.statistics()


class Skirmish(OpenBattle):
    def __init__(self, forces: Forces, context: Context) -> None:
        super().__init__(forces, forces.units.values())
        self.game = deploy(forces, context)
        self.effect_hooks = TableHooks(self.game, forces.weapons.values())

    def fight(self, t: Board) -> None:
        game = self.game
        for number in range(1, game.rounds + 1):
            is_over = play_round(t, game, number)
            t.show("IF-R22", lambda: draw(t, game, f"The table after round {t[game.round]}"))
            if is_over:
                return
        decide_on_points(t, game)

    def doctrines(self) -> Mapping[str, Doctrine]:
        return {"standard": standard, "expert": expert}

    def chance_of_winning(self, p: Position, seat: str) -> float:
        return chance_of_winning(p, self.game, seat)

    def facts(self) -> Mapping[str, Fact]:
        return facts.on_a_table(self.game, self.forces.weapons.values())

    def stakes(self) -> MissionStakes:
        return MissionStakes(self, self.involved)

    def headlines(self) -> Sequence[Headline]:
        return facts.headlines(self.game)

    def view(self, p: Position, seat: str | None) -> Sequence[Block]:
        title = f"Round {p[self.game.round]} of {self.game.rounds}" if p[self.game.round] else "Deployment"
        return [draw(p, self.game, title), *sheets.situation(p, self.game)]

    def summary(self, p: Position, seat: str | None) -> Sequence[Block]:
        return sheets.result(p, self.game)

    def survivors(self, p: Position) -> dict[str, Any]:
        return survivors_on_a_table(p, self.forces, self.game)

    def no_fight_left(self, p: Position) -> str | None:
        return too_few_sides(unit.side for unit in living(p, self.involved))


class ShortForm(OpenBattle):
    """One attack or one morale check, for players who have the miniatures in front of them."""

    usual_trials = 100_000
    workings: Workings

    def doctrines(self) -> Mapping[str, Doctrine]:
        """One attack or check leaves an expert nothing to do better."""
        return {"standard": standard, "expert": standard}

    def facts(self) -> Mapping[str, Fact]:
        return facts.off_table(self.forces, self.workings)

    def summary(self, p: Position, seat: str | None) -> Sequence[Block]:
        return [sheets.outcome(p, self.involved)]

    def survivors(self, p: Position) -> dict[str, Any]:
        return survivors(p, self.forces)


class SingleAttack(ShortForm):
    def __init__(self, forces: Forces, form: AttackModel) -> None:
        self.firing, self.workings = set_out_attack(forces, form)
        self.repeat = form.repeat
        super().__init__(forces, [self.firing.attacker, *(target.unit for target in self.firing.targets)])

    def fight(self, t: Board) -> None:
        for number in range(1, self.repeat + 1):
            t.heading("IF-18", "Attack {number}" if self.repeat > 1 else "The attack", number=number)
            t.begin_round(number)
            goes_on = attackers_turn(t, self.firing, self.workings if number == 1 else None)
            if t.end_round() or not goes_on:
                return

    def stakes(self) -> AttackStakes:
        return AttackStakes(self, self.involved)

    def headlines(self) -> Sequence[Headline]:
        return facts.attack_headlines(self.firing, self.repeat)

    def view(self, p: Position, seat: str | None) -> Sequence[Block]:
        weapons = sheets.weapons([self.firing.attacker])
        return [sheets.profiles(p, "Units", self.involved), *weapons, *sheets.attack_sums(p, self.firing)]

    def appendix(self, odds_of: OddsOf) -> Sequence[Block]:
        return sheets.attack_sums(self.state.start(), self.firing)

    def no_fight_left(self, p: Position) -> str | None:
        return "every target is defeated" if len(living(p, self.involved)) < 2 else None


class SingleCheck(ShortForm):
    def __init__(self, forces: Forces, form: MoraleModel) -> None:
        self.unit, self.fallen, self.workings = forces.units[form.unit], form.fallen, set_out_check(forces, form)
        super().__init__(forces, [self.unit])

    def fight(self, t: Board) -> None:
        t.heading("IF-44", "The morale check")
        t.begin_round(1)
        lone_check(t, self.unit, self.fallen, self.workings)

    def stakes(self) -> CheckStakes:
        return CheckStakes(self, self.involved)

    def headlines(self) -> Sequence[Headline]:
        name = self.unit.name
        return [Headline(f"units.{name}.morale", "The check"), Headline(f"units.{name}.state", f"State of {name}")]

    def view(self, p: Position, seat: str | None) -> Sequence[Block]:
        return [sheets.profiles(p, "Unit", self.involved), sheets.morale_sums(p, self.unit, self.fallen)]

    def appendix(self, odds_of: OddsOf) -> Sequence[Block]:
        return [sheets.morale_sums(self.state.start(), self.unit, self.fallen)]

"""One attack or one morale check, for players who have the miniatures in front of them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from fracas.engine import Battle, Block, Board, Doctrine, Fact, Headline, Note, OddsOf, Position, Sheet, State
from fracas.rulesets.infinite_frontiers.doctrine.routine import routine
from fracas.rulesets.infinite_frontiers.rules.attack import attack_pool, attack_roll
from fracas.rulesets.infinite_frontiers.rules.damage import blow_of
from fracas.rulesets.infinite_frontiers.rules.difficulty import Situation
from fracas.rulesets.infinite_frontiers.rules.effects import UnitHooks
from fracas.rulesets.infinite_frontiers.rules.morale import morale_difficulty, morale_pool
from fracas.rulesets.infinite_frontiers.rules.off_table import (
    Firing,
    PlacedTarget,
    Workings,
    attackers_turn,
    lone_check,
    standing_marks,
)
from fracas.rulesets.infinite_frontiers.rules.pools import chances_of
from fracas.rulesets.infinite_frontiers.rules.state import NOBODY, Unit
from fracas.rulesets.infinite_frontiers.scenario.fields import AttackModel, MoraleModel
from fracas.rulesets.infinite_frontiers.scenario.forces import Forces
from fracas.rulesets.infinite_frontiers.views import facts, sheets
from fracas.rulesets.infinite_frontiers.views.stakes import AttackStakes, CheckStakes
from fracas.rulesets.infinite_frontiers.views.survivors import living, survivors


class ShortForm(Battle):
    doctrine = routine
    usual_trials = 100_000
    _workings: Workings

    def __init__(self, state: State, forces: Forces, involved: Sequence[Unit]) -> None:
        self.state, self._forces, self._involved = state, forces, involved
        self.seats = tuple(dict.fromkeys(unit.side for unit in involved))
        self.effect_hooks = UnitHooks(involved, forces.weapons.values())

    def doctrines(self) -> Mapping[str, Doctrine]:
        """One attack or check leaves an expert nothing to do better."""
        return {"standard": routine, "expert": routine}

    def facts(self) -> Mapping[str, Fact]:
        everywhere = facts.of_forces(self._forces.units.values(), self._forces.weapons.values())
        successes, pool, difficulties = self._workings
        tallies = pool, successes, *(tally for _, tally in difficulties)
        return {"winner": facts.fixed(NOBODY), **everywhere, **facts.by_name(*tallies)}

    def implied(self) -> Mapping[str, object]:
        return self._forces.statistics()

    def known_facts(self, p: Position, seat: str) -> Iterable[str]:
        return self.facts()

    def summary(self, p: Position, seat: str | None) -> Sequence[Block]:
        return [sheets.outcome(p, self._involved)]

    def survivors(self, p: Position) -> dict[str, Any]:
        data = survivors(p, self._forces)
        if attack := data.get("attack"):
            attack["targets"] = [target for target in attack["targets"] if target["unit"] in data["units"]]
        return data

    def no_fight_left(self, p: Position) -> str | None:
        is_alone = len(set(self._involved) & set(living(p, self._forces))) < 2
        return "every target is defeated" if self._forces.scenario.attack and is_alone else None


class SingleAttack(ShortForm):
    def __init__(self, state: State, forces: Forces, form: AttackModel) -> None:
        attacker, environment = forces.units[form.attacker], forces.scenario.environment
        targets = tuple(
            PlacedTarget(
                forces.units[entry.unit],
                Situation.measured(entry.distance or 0, entry.cover, entry.taking_cover, entry.height, environment),
                entry.distance or 0,
                entry.fallen,
            )
            for entry in form.spelt_out()
        )
        self._firing = Firing(attacker, attacker.weapons[form.weapon or next(iter(attacker.weapons))], targets)
        self._repeat = form.repeat
        start = state.start()
        self._workings = Workings(
            state.tally("attack.successes", 0),
            state.tally("attack.pool", attack_pool(start, attacker, self._firing.weapon).total),
            tuple(
                (unit, state.tally(f"attack.difficulty.{unit.name}", needed.total))
                for unit, needed, _ in standing_marks(start, self._firing)
            ),
        )
        super().__init__(state, forces, [attacker, *(target.unit for target in targets)])

    def fight(self, t: Board) -> None:
        for number in range(1, self._repeat + 1):
            t.heading("IF-18", "Attack {number}" if self._repeat > 1 else "The attack", number=number)
            t.begin_round(number)
            goes_on = attackers_turn(t, self._firing, self._workings if number == 1 else None)
            if t.end_round() or not goes_on:
                return

    def stakes(self) -> AttackStakes:
        return AttackStakes(self, self._firing.attacker, self._involved[1:])

    def headlines(self) -> Sequence[Headline]:
        attacker = self._firing.attacker.name
        headlines = [Headline(f"units.{attacker}.hits", "Hits"), Headline(f"units.{attacker}.damage_dealt", "Damage")]
        if self._repeat > 1:
            headlines.append(Headline(f"units.{attacker}.attacks", "Attacks made"))
        return headlines + [Headline(f"units.{u.name}.state", f"State of {u.name}") for u, *_ in self._firing.targets]

    def view(self, p: Position, seat: str | None) -> Sequence[Block]:
        return [
            sheets.profiles(p, "Units", self._involved),
            *sheets.weapons([self._firing.attacker]),
            *self._sums(p),
        ]

    def appendix(self, odds_of: OddsOf) -> Sequence[Block]:
        return self._sums(self.state.start())

    def _sums(self, p: Position) -> list[Block]:
        attacker, weapon, rows = self._firing.attacker, self._firing.weapon, []
        for mark in standing_marks(p, self._firing):
            chance = chances_of(attack_roll(p, attacker, weapon, mark))(mark.difficulty.total)
            wounds = blow_of(p, attacker, weapon, mark.unit, mark.readings).wounds
            rows.append((mark.unit.name, str(mark.difficulty), f"{chance:.1%}", str(wounds)))
        pool = f"{attack_pool(p, attacker, weapon)}{', before effects' * attacker.has_effects}"
        return [
            Sheet("Targets", ("Target", "Difficulty", "Hit, if alone", "Damage a hit"), tuple(rows)),
            Note(f"{self._firing.attacker.name} attacks with its {weapon.name} and a pool of {pool}."),
        ]


class SingleCheck(ShortForm):
    def __init__(self, state: State, forces: Forces, form: MoraleModel) -> None:
        self._unit, self._fallen = forces.units[form.unit], form.fallen
        start, unit = state.start(), self._unit
        self._workings = Workings(
            state.tally("morale.successes", 0),
            state.tally("morale.pool", morale_pool(start, unit).total),
            ((unit, state.tally("morale.difficulty", morale_difficulty(start, unit, form.fallen).total)),),
        )
        super().__init__(state, forces, [self._unit])

    def fight(self, t: Board) -> None:
        t.heading("IF-44", "The morale check")
        t.begin_round(1)
        lone_check(t, self._unit, self._fallen, self._workings)

    def stakes(self) -> CheckStakes:
        return CheckStakes(self, [self._unit])

    def headlines(self) -> Sequence[Headline]:
        name = self._unit.name
        return [Headline(f"units.{name}.morale", "The check"), Headline(f"units.{name}.state", f"State of {name}")]

    def view(self, p: Position, seat: str | None) -> Sequence[Block]:
        return [sheets.profiles(p, "Unit", self._involved), self._sums(p)]

    def appendix(self, odds_of: OddsOf) -> Sequence[Block]:
        return [self._sums(self.state.start())]

    def _sums(self, p: Position) -> Note:
        pool, needed = morale_pool(p, self._unit), morale_difficulty(p, self._unit, self._fallen)
        before = ", before effects" * self._unit.has_effects
        return Note(f"{self._unit.name} checks morale at difficulty {needed} with a pool of {pool}{before}.")

"""One attack or one morale check, for players who have the miniatures in front of them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from fracas.engine import Battle, Block, Board, Fact, Headline, Note, OddsOf, Position, Sheet, State
from fracas.rulesets.infinite_frontiers.doctrine.routine import routine
from fracas.rulesets.infinite_frontiers.rules.attack import Situation, attack_pool
from fracas.rulesets.infinite_frontiers.rules.damage import damage_to
from fracas.rulesets.infinite_frontiers.rules.morale import check_morale, morale_difficulty, morale_pool
from fracas.rulesets.infinite_frontiers.rules.pools import chance_of
from fracas.rulesets.infinite_frontiers.rules.repeated_fire import Firing, PlacedTarget, attackers_turn, standing_marks
from fracas.rulesets.infinite_frontiers.rules.state import NOBODY, Unit, is_able
from fracas.rulesets.infinite_frontiers.scenario.fields import AttackModel, MoraleModel
from fracas.rulesets.infinite_frontiers.scenario.forces import Forces
from fracas.rulesets.infinite_frontiers.views import facts, sheets
from fracas.rulesets.infinite_frontiers.views.survivors import living, survivors


class ShortForm(Battle):
    doctrine = routine
    usual_trials = 100_000

    def __init__(self, state: State, forces: Forces, involved: Sequence[Unit]) -> None:
        self.state, self._forces, self._involved = state, forces, involved
        self.seats = tuple(dict.fromkeys(unit.side for unit in involved))

    def facts(self) -> Mapping[str, Fact]:
        everywhere = facts.of_forces(self._forces.units.values(), self._forces.weapons.values())
        return {"winner": facts.fixed(NOBODY), **everywhere}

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
                entry.fallen,
            )
            for entry in form.spelt_out()
        )
        self._firing = Firing(attacker, attacker.weapons[form.weapon or next(iter(attacker.weapons))], targets)
        self._repeat = form.repeat
        self._successes = state.tally("attack.successes", 0)
        super().__init__(state, forces, [attacker, *(target.unit for target in targets)])

    def fight(self, t: Board) -> None:
        for number in range(1, self._repeat + 1):
            t.heading("IF-18", "Attack {number}" if self._repeat > 1 else "The attack", number=number)
            if not attackers_turn(t, self._firing, self._successes if number == 1 else None):
                return

    def facts(self) -> Mapping[str, Fact]:
        start = self.state.start()
        return {
            **super().facts(),
            "attack.pool": facts.fixed(attack_pool(start, self._firing.attacker, self._firing.weapon).total),
            "attack.successes": facts.read(self._successes),
            **{
                f"attack.difficulty.{unit.name}": facts.fixed(needed.total)
                for unit, needed in standing_marks(start, self._firing)
            },
        }

    def headlines(self) -> Sequence[Headline]:
        attacker = self._firing.attacker.name
        headlines = [Headline(f"units.{attacker}.hits", "Hits"), Headline(f"units.{attacker}.damage_dealt", "Damage")]
        if self._repeat > 1:
            headlines.append(Headline(f"units.{attacker}.attacks", "Attacks made"))
        return headlines + [Headline(f"units.{u.name}.state", f"State of {u.name}") for u, _, _ in self._firing.targets]

    def view(self, p: Position, seat: str | None) -> Sequence[Block]:
        return [
            sheets.profiles(p, "Units", self._involved),
            *sheets.weapons([self._firing.attacker]),
            *self._workings(p),
        ]

    def appendix(self, odds_of: OddsOf) -> Sequence[Block]:
        return self._workings(self.state.start())

    def _workings(self, p: Position) -> list[Block]:
        pool, weapon = attack_pool(p, self._firing.attacker, self._firing.weapon), self._firing.weapon
        rows = [
            (unit.name, str(needed), f"{chance_of(needed.total, pool.total):.1%}", str(damage_to(unit, weapon)))
            for unit, needed in standing_marks(p, self._firing)
        ]
        return [
            Sheet("Targets", ("Target", "Difficulty", "Hit, if alone", "Damage a hit"), tuple(rows)),
            Note(f"{self._firing.attacker.name} attacks with its {weapon.name} and a pool of {pool}."),
        ]


class SingleCheck(ShortForm):
    def __init__(self, state: State, forces: Forces, form: MoraleModel) -> None:
        self._unit, self._fallen = forces.units[form.unit], form.fallen
        self._successes = state.tally("morale.successes", 0)
        super().__init__(state, forces, [self._unit])

    def fight(self, t: Board) -> None:
        t.heading("IF-44", "The morale check")
        if is_able(t, self._unit):
            check_morale(t, self._unit, self._fallen, self._successes)
        else:
            t.skip("IF-R19", "{unit} is Broken, and never checks morale", unit=self._unit)

    def facts(self) -> Mapping[str, Fact]:
        return {
            **super().facts(),
            "morale.pool": facts.fixed(morale_pool(self.state.start(), self._unit).total),
            "morale.difficulty": facts.fixed(morale_difficulty(self._fallen).total),
            "morale.successes": facts.read(self._successes),
        }

    def headlines(self) -> Sequence[Headline]:
        name = self._unit.name
        return [Headline(f"units.{name}.morale", "The check"), Headline(f"units.{name}.state", f"State of {name}")]

    def view(self, p: Position, seat: str | None) -> Sequence[Block]:
        return [sheets.profiles(p, "Unit", self._involved), self._workings(p)]

    def appendix(self, odds_of: OddsOf) -> Sequence[Block]:
        return [self._workings(self.state.start())]

    def _workings(self, p: Position) -> Note:
        pool, needed = morale_pool(p, self._unit), morale_difficulty(self._fallen)
        return Note(f"{self._unit.name} checks morale at difficulty {needed} with a pool of {pool}.")

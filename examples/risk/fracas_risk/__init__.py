"""An attack on one territory, with Risk's dice."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, NamedTuple

from pydantic import Field

from fracas import engine as e

Armies = Annotated[e.Count, Field(ge=1, le=1000)]


class Options(e.Model):
    attacker_wins_ties: bool = False


class Scenario(e.ScenarioModel):
    attackers: Armies
    defenders: Armies
    options: Options = Options()


class Forces(NamedTuple):
    attackers: int
    defenders: int


@dataclass(frozen=True)
class BestTwo(e.Roll[tuple[int, ...]]):
    """Only the two highest dice are ever compared, so throws that agree on them are one reading."""

    #: Where a house rule's `add` goes. Here it raises the highest die.
    modifiers: tuple[e.Modifier, ...] = ()

    def read(self, faces: tuple[int, ...]) -> tuple[int, ...]:
        highest, *others = sorted(faces, reverse=True)
        return (highest + sum(amount for amount, _ in self.modifiers), *others[:1])

    def show(self, faces: tuple[int, ...]) -> str:
        return ", ".join(map(str, faces)) + e.itemised(self.modifiers)


@e.rule("RK-2", "RK-R1")
def clash(t: e.Table, attack_dice: int, defence_dice: int, options: Options) -> Forces:
    """Each side's losses: highest die against highest, and then next against next."""
    attack = t.roll(BestTwo(e.Dice(attack_dice)), "RK-2", "attacker", "The attacker rolls")
    defence = t.roll(BestTwo(e.Dice(defence_dice)), "RK-2", "defender", "The defender rolls")
    at_risk = min(attack_dice, defence_dice)  # A house rule's extra dice put no more armies at risk.
    wins = [a + options.attacker_wins_ties > d for a, d in zip(attack[:at_risk], defence, strict=False)]
    losses = Forces(wins.count(False), wins.count(True))
    t.tell("RK-2", "The attacker loses {lost.attackers} and the defender {lost.defenders}", lost=losses)
    return losses


def choose_dice(t: e.Table, seat: str, most: int) -> int:
    """RK-1: a die for each army, up to a limit. Doctrine rolls all that it may."""
    return t.decide(e.Decision("RK-1", seat, "How many dice?", lambda: range(1, most + 1), doctrine=lambda: most))


@e.step("RK-1", "RK-3")
def fight_round(t: e.Board, forces: e.Part[Forces], options: Options) -> bool:
    """Returns whether both sides still stand."""
    attackers, defenders = t[forces]
    dice = choose_dice(t, "attacker", min(3, attackers)), choose_dice(t, "defender", min(2, defenders))
    lost = clash(t, *dice, options)
    t[forces] = left = Forces(attackers - lost.attackers, defenders - lost.defenders)
    return all(left)


class Attack(e.Battle):
    seats = ("attacker", "defender")

    def __init__(self, scenario: Scenario, context: e.Context) -> None:
        self.scenario, self.state = scenario, e.State()
        self.forces = self.state.part("forces", Forces(scenario.attackers, scenario.defenders))

    def fight(self, t: e.Board) -> None:
        for number in range(1, (self.scenario.rounds or sum(self.forces.initial)) + 1):
            t.heading("RK-1", "Round {number}", number=number)
            if not fight_round(t, self.forces, self.scenario.options):
                return

    def winner(self, p: e.Position) -> str:
        attackers, defenders = p[self.forces]
        return "defender" if not attackers else "attacker" if not defenders else "none"

    def facts(self) -> Mapping[str, e.Fact]:
        return {
            "winner": self.winner,
            "attackers": lambda p: p[self.forces].attackers,
            "defenders": lambda p: p[self.forces].defenders,
        }

    def known_facts(self, p: e.Position, seat: str) -> Iterable[str]:
        return self.facts()

    def view(self, p: e.Position, seat: str | None) -> Sequence[e.Block]:
        return [e.Sheet("Armies", ("Attacking", "Defending"), (tuple(map(str, p[self.forces])),))]


RULESET = e.RuleSet(__name__, Scenario, Attack)

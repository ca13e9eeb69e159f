"""A small game that uses every verb of the table. It is also the shortest example of a rule set."""

from dataclasses import dataclass
from typing import NamedTuple

from fracas.engine import (
    NO_ORDER,
    Battle,
    Board,
    Check,
    Decision,
    Dice,
    Headline,
    Modifier,
    Note,
    Part,
    Position,
    Sheet,
    State,
    Table,
    Tally,
    Total,
    query,
    rule,
    step,
)


class Health(NamedTuple):
    points: int
    dazed: bool = False


@dataclass(frozen=True, eq=False)
class Fighter:
    """What never changes, and the keys to what does. It hashes by identity, so it is a cheap argument."""

    name: str
    skill: int
    health: Part[Health]
    landed: Tally[int]
    punches_ordered: int | None = None


@rule("SP-2")
def punch(t: Table, victim: Health, puncher: Fighter) -> Health:
    """A 5 or more takes a point, or two from the dazed, and dazes."""
    swing = Check(Dice(1), (Modifier(puncher.skill, "skill"),), needs=5, passes="a hit", fails="a miss")
    if not t.roll(swing, "SP-2", puncher.name, "{who} swings", who=puncher):
        return victim
    return Health(max(0, victim.points - 1 - victim.dazed), dazed=True)


@rule("SP-1")
def toss(t: Table, lead: int) -> int:
    return t.roll(Total(Dice(1)), "SP-1", None, "Toss") - t.roll(Total(Dice(1)), "SP-1", None, "Counter-toss")


@query
def standing(p: Position, fighter: Fighter) -> bool:
    return p[fighter.health].points > 0


@step("SP-2")
def flurry(t: Board, puncher: Fighter, victim: Fighter) -> None:
    if not standing(t, puncher):
        return
    punches = t.decide(
        Decision(
            "SP-2",
            puncher.name,
            "How many punches?",
            options=lambda: (1, 2),
            doctrine=lambda: 1 if t[puncher.health].dazed else 2,
            order=puncher.punches_ordered or NO_ORDER,
        )
    )
    before = t[victim.health]
    t[victim.health] = after = t.each(punch, before, [puncher] * punches)
    t.add(puncher.landed, before.points - after.points)
    if not standing(t, victim):
        t.tell("SP-3", "{who} goes down", who=victim)


@step("SP-1")
def fight_round(t: Board, fighters: tuple[Fighter, Fighter]) -> None:
    first, second = fighters if t.repeat(toss, 0, until=bool) > 0 else fighters[::-1]
    flurry(t, first, second)
    flurry(t, second, first)


class Sparring(Battle):
    def __init__(self, points=3, rounds=3, punches_ordered=None):
        self.state, self.seats, self.rounds = State(), ("red", "blue"), rounds
        self.fighters = tuple(
            Fighter(
                name,
                skill,
                self.state.part(f"{name}.health", Health(points)),
                self.state.tally(f"{name}.landed", 0),
                punches_ordered,
            )
            for name, skill in zip(self.seats, (1, 0), strict=True)
        )

    def fight(self, t):
        for number in range(1, self.rounds + 1):
            t.heading("SP-1", "Round {number}", number=number)
            fight_round(t, self.fighters)
            if not all(standing(t, fighter) for fighter in self.fighters):
                return

    def winner(self, p):
        left = [fighter.name for fighter in self.fighters if standing(p, fighter)]
        return left[0] if len(left) == 1 else "none"

    def facts(self):
        facts = {"winner": self.winner}
        for fighter in self.fighters:
            facts[f"{fighter.name}.points"] = lambda p, fighter=fighter: p[fighter.health].points
            facts[f"{fighter.name}.landed"] = lambda p, fighter=fighter: p[fighter.landed]
        return facts

    def headlines(self):
        return [Headline("winner", "Winner")]

    def known_facts(self, p, seat):
        return self.facts()

    def view(self, p, seat):
        return [Sheet("Fighters", ("Name", "Points"), tuple((f.name, str(p[f.health].points)) for f in self.fighters))]

    def summary(self, p, seat):
        return [Note(f"Winner: {self.winner(p)}."), *self.view(p, seat)]

    def survivors(self, p):
        return {}

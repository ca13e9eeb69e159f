"""How each side's dice fell against expectation, and how likely the result was."""

from dataclasses import asdict, dataclass
from math import sqrt
from statistics import NormalDist
from typing import Any

from fracas.engine import Note, Sheet, Value
from fracas.games import entries as e
from fracas.games.questions import named
from fracas.games.session import Outdated, Session
from fracas.games.telling import scene_of
from fracas.reports import Document, Reportable
from fracas.reports.document import percent


@dataclass(frozen=True)
class Fortune:
    """One side's rolls, leaving out those in which neither high nor low is better, and those overridden."""

    seat: str | None
    rolls: int
    dice: int
    #: Pips in its favour, over what fair dice would average.
    pips: float
    #: The share of such sets of fair rolls that fall worse, by the normal approximation.
    luckier_than: float


@dataclass(frozen=True, kw_only=True)
class Luck(Reportable):
    title: str
    seat: str | None
    sides: tuple[Fortune, ...]
    winner: Value | None = None
    #: The chance of that winner before the first die, with orders and doctrine on every side.
    chance: float | None = None
    #: None if that chance is exact.
    trials: int | None = None

    def to_dict(self) -> dict[str, Any]:
        sides = [asdict(side) for side in self.sides]
        return {"sides": sides, "winner": self.winner, "chance": self.chance, "trials": self.trials}

    def _document(self) -> Document:
        rows = tuple(
            (named(side.seat), str(side.rolls), str(side.dice), f"{side.pips:+g}", percent(side.luckier_than))
            for side in self.sides
        )
        sheet = Sheet("Luck", ("Side", "Rolls", "Dice", "Pips over average", "Luckier than"), rows)
        items = [sheet if rows else Note("No dice have been rolled."), Note(self._verdict())]
        return Document(self.title, "" if self.seat is None else f"The rolls that {self.seat} saw.", items)

    def _verdict(self) -> str:
        if self.winner is None:
            return "How likely the result was can be said once it is known."
        result = "A battle with no winner" if self.winner == "none" else f"A win for {self.winner}"
        if self.chance is None:
            return f"{result} cannot be weighed, because today's rules do not load this scenario."
        method = f"from {self.trials:,} battles" if self.trials else "exactly"
        return f"{result} had a chance of {percent(self.chance)} at the start, by orders and doctrine ({method})."


def luck(session: Session, seat: str | None) -> Luck:
    journal = session.journal
    # A roll is put down to whoever this seat was told had made it: who really did may be a secret.
    seen = [(told.seat, made.roll) for made in journal.rolls() if (told := made.told_to(seat))]
    seen = [(roller, roll) for roller, roll in seen if roll.hopes and roll.by != "game master"]
    by_side = {side: [roll for roller, roll in seen if roller == side] for side in (*session.terms.seats, None)}
    sides = tuple(_fortune(side, rolls) for side, rolls in by_side.items() if rolls)
    # The odds rest on every side's secrets, so they wait for the end.
    winner = scene_of(journal.ending.scenes, seat).facts.get("winner") if journal.ending else None
    chance, trials = (None, None) if winner is None else _chance_of(session, winner)
    return Luck(title=session.terms.title, seat=seat, sides=sides, winner=winner, chance=chance, trials=trials)


def _fortune(seat: str | None, rolls: list[e.Rolled]) -> Fortune:
    pips = [roll.hopes * (sum(roll.faces) - roll.number * (roll.sides + 1) / 2) for roll in rolls]
    spreads = [sqrt(roll.number * (roll.sides**2 - 1) / 12) for roll in rolls]
    # Each roll counts alike, so that one d100 does not drown twenty d6.
    score = sum(over / spread for over, spread in zip(pips, spreads, strict=True) if spread) / sqrt(len(rolls))
    return Fortune(seat, len(rolls), sum(roll.number for roll in rolls), sum(pips) + 0.0, NormalDist().cdf(score))


def _chance_of(session: Session, winner: Value) -> tuple[float | None, int | None]:
    from fracas.analysis.chances import Method, scenario_odds  # Slow to import, and no move needs it.

    try:
        found = scenario_odds(session.scenario, ["winner"], Method(seed=0))
    except Outdated:
        return None, None
    return found.p("winner", winner), found.trials

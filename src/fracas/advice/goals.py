"""What a side aims for, and how well an answer to a decision has served that."""

import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from fracas.advice.futures import Plan
from fracas.advice.outlook import Outlook, Reader
from fracas.advice.prospects import vocabulary_of
from fracas.analysis.derived import counted_stakes
from fracas.analysis.intervals import Estimate, sampled_chance, sampled_mean, z_among
from fracas.engine import Fact, Position, Stake, words
from fracas.engine.expressions import NOBODY
from fracas.reports.document import percent

_ROUNDING = 1e-9
# An evaluation has errors that no number of battles averages away, so a lead counts only beyond this.
_DOUBT_IN_A_JUDGEMENT = 0.01
_MOST_NAMED = 2


class Ending(NamedTuple):
    """How a battle ends for a side, or the mean of that."""

    result: float
    #: Whether another side won. It settles a choice that makes no difference to the goal.
    defeat: float = 0
    #: The share of its pieces' worth that it lost.
    loss: float = 0
    victory: float = 0
    #: Whether it lost a piece that is worth more than its others.
    dear_loss: float = 0


class Goal(NamedTuple):
    #: A condition or a number, as an expression over facts.
    text: str
    side: str
    #: 1 if more is better, -1 if less is.
    direction: int = 1

    @property
    def is_to_win(self) -> bool:
        return self.text == f"winner={self.side}" and self.direction > 0

    def can_be_judged(self, outlook: Outlook) -> bool:
        """Whether the rule set can estimate it without fighting on."""
        seat, now = outlook.seat, outlook.bookmark.moment
        return self.is_to_win and seat is not None and outlook.battle.chance_of_winning(now, seat) is not None

    def reader(self, outlook: Outlook) -> Reader[Ending]:
        formula, pieces = vocabulary_of(outlook).measure(self.text), self._pieces(outlook)
        dearest = _dearest(pieces)
        whole = sum(piece.worth * (1 - before) for piece, before in pieces.items()) or 1

        def read(facts: Mapping[str, Fact], p: Position) -> Ending:
            result, winner = formula.read(facts, p), facts["winner"](p)
            lost = {piece: piece.lost(facts[piece.fact](p)) for piece in pieces}
            return Ending(
                0 if isinstance(result, str) else result,
                winner not in (self.side, NOBODY),
                sum(piece.worth * max(0, lost[piece] - before) for piece, before in pieces.items()) / whole,
                winner == self.side,
                any(lost[piece] >= 1 for piece in dearest),
            )

        return read

    def _pieces(self, outlook: Outlook) -> dict[Stake, float]:
        """Those that the side still has, with how much of each it has lost already."""
        stakes, now = counted_stakes(outlook.battle.stakes(), outlook.facts), outlook.bookmark.moment
        own = (stake for stake in stakes if stake.is_piece and stake.side == self.side and stake.worth > 0)
        return {stake: lost for stake in own if (lost := stake.lost(outlook.facts[stake.fact](now))) < 1}

    def prospect(self, outlook: Outlook, found: "Scores") -> str:
        """What a plan brings and what it risks, in a few words."""
        mean, about = found.average, "about " * (not found.exact and not found.is_fixed)
        if found.is_judged:
            return f"wins {about}{percent(mean.result)}"
        said = [f"wins {about}{percent(min(1, mean.victory))}" if mean.victory or about else "does not win"]
        if not self.is_to_win:
            figure = percent(min(1, mean.result)) if found.is_chance else f"{mean.result:z.2f}"
            said.append(f"gives {about}{figure} for {self.text}")
        pieces = self._pieces(outlook)
        if not mean.loss:
            risk = "lost nothing in these battles" if about else "risks nothing"
        elif not (dearest := " or ".join(piece.name for piece in _dearest(pieces))):
            risk = f"loses {about}{percent(min(1, mean.loss))} of its forces' worth on average"
        elif mean.dear_loss:
            risk = f"loses {dearest} {about}{percent(min(1, mean.dear_loss))} of the time"
        else:
            risk = f"never lost {dearest} in these battles" if about else f"does not risk {dearest}"
        return words([*said, risk] if pieces else said)


def _dearest(pieces: Collection[Stake]) -> list[Stake]:
    """The one or two that are worth more than all the others, if there are such."""
    dearest = [piece for piece in pieces if piece.worth == max(other.worth for other in pieces)]
    return dearest if len(dearest) <= min(_MOST_NAMED, len(pieces) - 1) else []


class Scores(NamedTuple):
    """How an answer came out in each trial or, if it is exact, its one true mean."""

    endings: list[Ending]
    is_chance: bool
    exact: bool = False
    #: Whether no dice are rolled for it, though it is set beside each trial of another.
    is_fixed: bool = False
    #: Whether its battles were cut short, and judged by the rule set's estimate.
    is_judged: bool = False
    plan: Plan = ()
    #: If the battle was solved: the seat's next steps in words, and how often best play gives this answer.
    steps: tuple[str, ...] | None = None
    share: float = 0

    @property
    def results(self) -> list[float]:
        return [ending.result for ending in self.endings]

    @property
    def mean(self) -> float:
        mean = fmean(self.results or [0])
        return min(mean, 1.0) if self.is_chance else mean

    @property
    def average(self) -> Ending:
        return Ending(*map(fmean, zip(*self.endings, strict=True)))

    def estimate(self, choices: int, possible: Collection[float]) -> Estimate:
        """The best of many samples flatters itself, so the intervals of all the choices are made to hold together."""
        trials = len(self.endings)
        if self.exact or self.is_fixed:
            return Estimate(self.mean, self.mean, self.mean, self.is_chance)
        if not trials:
            return Estimate(0, 0, 1, self.is_chance)
        if self.is_chance:
            return sampled_chance(self.mean, trials, z_among(choices))
        shares = [(result, count / trials) for result, count in Counter(self.results).items()]
        return sampled_mean(shares, trials, possible, z_among(choices))

    def lead_over(self, other: "Scores", goal: Goal) -> float:
        """By how many standard errors it is the better for the goal, over the trials that both have run."""
        return goal.direction * self._lead(self.results, other.results)

    def safer_than(self, other: "Scores") -> float:
        """By how many standard errors it ends in defeat less often."""
        return self._lead(*([ending.defeat for ending in each.endings] for each in (other, self)))

    def ties_with(self, other: "Scores") -> bool:
        """Whether the two came to the same in every trial."""
        return bool(self.endings) and not _gaps(self.results, other.results)

    def _lead(self, ours: Sequence[float], theirs: Sequence[float]) -> float:
        """McNemar's test, for any number. A few trials that happen to agree cannot pass it for certainty."""
        if not (gaps := _gaps(ours, theirs)):
            return 0.0
        total = math.fsum(gaps)
        doubt = max(map(abs, gaps)) + _DOUBT_IN_A_JUDGEMENT * self.is_judged * min(len(ours), len(theirs))
        return math.copysign(math.inf if self.exact else max(0, abs(total) - doubt) / math.hypot(*gaps), total)


def _gaps(ours: Sequence[float], theirs: Sequence[float]) -> list[float]:
    return [one - other for one, other in zip(ours, theirs, strict=False) if abs(one - other) > _ROUNDING]

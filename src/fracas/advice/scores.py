"""How well each answer to a decision has done, and from that which one is advised, and why."""

import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from enum import StrEnum
from statistics import fmean
from typing import NamedTuple

from fracas.advice.goals import Ending
from fracas.advice.playouts import Plan
from fracas.analysis.intervals import Estimate, sampled_chance, sampled_mean, z_among

_ROUNDING = 1e-9
# An evaluation has errors that no number of battles averages away, so a lead counts only beyond this.
_DOUBT_IN_A_JUDGEMENT = 0.01


class Scores(NamedTuple):
    """How an answer came out in each trial or, if it is exact, its one true mean."""

    endings: list[Ending]
    exact: bool = False
    #: Whether no dice are rolled for it, though it is set beside each trial of another.
    is_fixed: bool = False
    #: If its battles were cut short and judged by the rule set's estimate: after how many rounds had begun.
    rounds: int | None = None
    plan: Plan = ()
    #: Results that battles with loaded dice came to. A small sample may not have met them.
    extremes: Collection[float] = ()
    #: If the battle was solved: the seat's next steps in words, and how often best play gives this answer.
    steps: tuple[str, ...] | None = None
    share: float = 0

    @property
    def results(self) -> list[float]:
        return [ending.result for ending in self.endings]

    @property
    def mean(self) -> float:
        return fmean(self.results or [0])

    @property
    def average(self) -> Ending:
        return Ending(*map(fmean, zip(*self.endings, strict=True)))

    def estimate(self, is_chance: bool, choices: int, seen: Collection[float] = ()) -> Estimate:
        """The best of many samples flatters itself, so the intervals of all the choices are made to hold together."""
        trials, mean = len(self.endings), min(self.mean, 1.0) if is_chance else self.mean
        if not trials:
            return Estimate(0, 0, 1, is_chance)
        if self.exact or self.is_fixed:
            return Estimate(mean, mean, mean, is_chance)
        if is_chance:
            return sampled_chance(mean, trials, z_among(choices))
        shares = [(result, count / trials) for result, count in Counter(self.results).items()]
        return sampled_mean(shares, trials, [*seen, *self.extremes], z_among(choices))

    def lead_over(self, other: "Scores") -> float:
        """By how many standard errors its results are higher, over the trials that both have run."""
        return self._lead(self.results, other.results)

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
        doubt = max(map(abs, gaps)) + _DOUBT_IN_A_JUDGEMENT * bool(self.rounds) * min(len(ours), len(theirs))
        return math.copysign(math.inf if self.exact else max(0, abs(total) - doubt) / math.hypot(*gaps), total)


def _gaps(ours: Sequence[float], theirs: Sequence[float]) -> list[float]:
    return [one - other for one, other in zip(ours, theirs, strict=False) if abs(one - other) > _ROUNDING]


class Grounds(StrEnum):
    BEST = "best"
    BEATS_DEFAULT = "beats-default"
    MIXED = "mixed"
    SAFER = "safer"
    NOTHING_TO_GAIN = "nothing-to-gain"
    NO_DIFFERENCE = "no-difference"
    CANNOT_TELL = "cannot-tell"
    UNTRIED = "untried"


class Verdict(NamedTuple):
    #: Best first.
    ranked: list[str]
    #: Those that cannot be told from the best, and the best too if there are any.
    close: set[str]
    answer: str
    grounds: Grounds


def verdict_on(scored: Mapping[str, Scores], default: str, decline: str = "", direction: int = 1) -> Verdict:
    """Any of the other answers could lead by luck, so the more there are, the more evidence a lead takes."""
    enough, most = z_among(len(scored) - 1), max(len(found.endings) for found in scored.values())

    def beats(one: str, other: str) -> bool:
        return direction * scored[one].lead_over(scored[other]) >= enough

    def standing(answer: str) -> tuple[object, ...]:
        # One that was dropped early ranks below all that outlasted it, however lucky its few trials were.
        return len(scored[answer].endings) < most, -round(scored[answer].mean * direction, 12), answer != default

    ranked = sorted(scored, key=standing)
    close = {answer for answer in ranked[1:] if not beats(ranked[0], answer)}
    close |= {ranked[0]} if close else set()
    if not most:
        return Verdict(ranked, close, default, Grounds.UNTRIED)
    if len(mixed := [answer for answer in ranked if scored[answer].share]) > 1:
        answer, grounds = max(mixed, key=lambda answer: scored[answer].share), Grounds.MIXED
    elif not close:
        answer, grounds = ranked[0], Grounds.BEST
    elif better := [answer for answer in ranked if beats(answer, default)]:
        answer, grounds = better[0], Grounds.BEATS_DEFAULT
    elif decline and direction > 0 and not any(any(found.results) for found in scored.values()):
        answer, grounds = decline, Grounds.NOTHING_TO_GAIN
    else:
        answer, grounds = default, Grounds.NO_DIFFERENCE if scored[default].exact else Grounds.CANNOT_TELL
    rivals = [other for other in ranked if other in close and scored[other].ties_with(scored[answer])]
    safest = min(rivals, key=lambda other: scored[other].average.defeat, default=answer)
    if grounds is not Grounds.MIXED and scored[safest].safer_than(scored[answer]) >= enough:
        answer, grounds = safest, Grounds.SAFER
    if scored[answer].mean == scored[ranked[0]].mean:
        ranked.sort(key=lambda other: other != answer)
    return Verdict(ranked, close, answer, grounds)

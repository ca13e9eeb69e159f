"""Advice, as data and in words."""

from collections.abc import Collection, Iterable
from dataclasses import asdict, dataclass, field
from itertools import islice
from typing import Any, Literal

from fracas.advice.goals import Goal
from fracas.advice.scores import Grounds, Scores
from fracas.advice.situation import Situation
from fracas.analysis.intervals import Estimate
from fracas.engine import Note, Sheet, Stake, counted, words
from fracas.reports import Bar, Bars, Document, Reportable
from fracas.reports.document import percent

_MOST_LISTED = 8
_REASONS = {
    Grounds.BEST: "It is clearly the best.",
    Grounds.BEATS_DEFAULT: "It is clearly better than {default}, though not than every other choice.",
    Grounds.MIXED: "The enemy chooses at the same time, and could exploit any one answer, so pick by lot.",
    Grounds.SAFER: "The best choices do equally well for the goal, and this one ends in defeat less often.",
    Grounds.NOTHING_TO_GAIN: "No choice reached the goal even once, so nothing speaks for going ahead.",
    Grounds.NO_DIFFERENCE: "It is {default}, and no other does better for the goal.",
    Grounds.CANNOT_TELL: "It is {default}, and no other did clearly better in these battles.",
    Grounds.UNTRIED: "It is {default}. There was no time to try the others even once.",
}


@dataclass(frozen=True)
class Choice:
    #: As it is typed.
    answer: str
    label: str
    #: The goal's chance or mean, with the plan that follows it.
    estimate: Estimate
    #: Whether it cannot be told from the best.
    too_close_to_call: bool
    #: The battles that the estimate rests on; None if it is exact.
    trials: int | None
    #: Where best play picks by lot: how often it picks this.
    share: float | None = None


@dataclass(frozen=True, kw_only=True)
class Advice(Reportable):
    """The choices of one decision, best first."""

    ruleset: str
    title: str
    seat: str
    rule: str
    prompt: str
    goal: str
    method: Literal["exact", "simulated"]
    seed: int
    choices: tuple[Choice, ...]
    #: What to answer: the best, unless it is not clearly better than what the orders or the expert would do.
    answer: str
    #: Why, as a word for programs. `reason` has it in a sentence.
    grounds: Grounds
    #: How the battle goes on after each choice.
    play: Literal["best", "doctrine", "evaluation"]
    #: The advised answer, and what the seat should do next before any dice are rolled.
    steps: tuple[str, ...]
    #: Those steps, what they bring and what they risk, in a sentence.
    plan: str
    #: How the figures were reached.
    basis: str
    _default: str = field(repr=False)
    _is_experts: bool = field(repr=False)
    _least: bool = field(repr=False)
    _decline: str = field(repr=False)
    _worth: str = field(repr=False)

    @property
    def _default_name(self) -> str:
        return "the expert's choice" if self._is_experts else "the default"

    @property
    def comparison(self) -> str:
        """Where one choice is not to attack, or not to go ahead: that one beside the best of the others."""
        held = next((choice for choice in self.choices if self._decline and choice.answer == self._decline), None)
        if not held or self.grounds is Grounds.UNTRIED:
            return ""
        bold = next(choice for choice in self.choices if choice is not held)
        return f"Going ahead gives {bold.estimate} for {self.goal}, and holding back gives {held.estimate}."

    @property
    def reason(self) -> str:
        """Why this answer is advised, above all where it does not have the best figure."""
        return _REASONS[self.grounds].format(default=self._default_name)

    def to_records(self) -> list[dict[str, Any]]:
        """A row for each choice, as `pandas.DataFrame` takes them."""
        rows = [asdict(choice) for choice in self.choices]
        return [{key: value for key, value in row.items() if key != "estimate"} | row["estimate"] for row in rows]

    def to_dict(self) -> dict[str, Any]:
        """What `fracas advise --json` prints."""
        asked = "ruleset", "seat", "rule", "prompt", "goal", "method", "seed"
        found = "answer", "grounds", "reason", "comparison", "play", "plan"
        listed = {"steps": [*self.steps], "choices": self.to_records()}
        return {name: getattr(self, name) for name in (*asked, *found)} | listed

    def remark(self, choice: Choice) -> str:
        """What stands beside a choice's figure."""
        remarks = {
            f"{choice.trials or 0:,} battle{'' if choice.trials == 1 else 's'}": choice.trials,
            f"pick it {percent(choice.share or 0)} of the time": choice.share,
            "advised": choice.answer == self.answer,
            self._default_name: choice.answer == self._default,
            "too close to call" if choice.trials else "tied": choice.too_close_to_call and choice.trials != 0,
        }
        return ", ".join(remark for remark, applies in remarks.items() if applies)

    def _document(self) -> Document:
        pick = next(choice for choice in self.choices if choice.answer == self.answer)
        verdict = f"Advice: {pick.label}" + (f" (answer: {pick.answer})." if pick.label != pick.answer else ".")
        asked = Note(f"{self.seat}: {self.prompt}" + f" [{self.rule}]" * bool(self.rule))
        advised = Note(f"{verdict} {self.reason}"), Note(f"Plan: {self.plan}")
        if self.grounds is Grounds.UNTRIED:
            return Document(self.title, "", [asked, *advised])
        compared, worth = ([Note(text)] if text else [] for text in (self.comparison, self._worth))
        return Document(self.title, self.basis, [asked, *compared, *advised, self._table(), *worth])

    def _table(self) -> Bars | Sheet:
        title = self.goal + (", least first" if self._least else "")
        if not self.choices[0].estimate.is_chance:
            rows = tuple((choice.label, str(choice.estimate), self.remark(choice)) for choice in self.choices)
            return Sheet(f"Mean of {title}", ("Choice", "Mean", ""), rows)
        bars = (
            Bar(
                c.label,
                c.estimate.value,
                None if c.trials is None else (c.estimate.low, c.estimate.high),
                self.remark(c),
            )
            for c in self.choices
        )
        return Bars(f"Chance of {title}", "", tuple(bars))


def basis_of(advised: Scores, situation: Situation, seed: int, choices: int) -> str:
    if advised.steps is not None:
        return "Exact odds, with both sides playing their best."
    sampled = f"Sampled (seed {seed}), with 95% intervals that allow for the {choices} choices."
    sentences = ["Exact odds." if advised.exact else sampled]
    if advised.rounds:
        sentences.append(f"Each battle stops {_horizon(advised.rounds)}, and the expert estimates who will win.")
    if situation.seat is not None:
        sentences.append("Other sides are taken to play as the computer would.")
    return " ".join(sentences)


def _horizon(rounds: int) -> str:
    return "at the end of this round" if rounds == 1 else f"{counted(rounds - 1, 'round')} after this one"


def prospect_of(found: Scores, goal: Goal) -> str:
    """What a plan brings and what it risks, in a few words."""
    mean, about = found.average, "about " * (not found.exact and not found.is_fixed)

    def share(figure: float) -> str:
        return about + percent(min(1, figure))

    if found.rounds:
        enemy = f", and the enemy {share(mean.harm)}" * bool(goal.theirs)
        losses = f" It will have lost {share(mean.loss)} of its forces' worth {_horizon(found.rounds)}{enemy}"
        return f"wins {share(mean.result)}" + f".{losses}" * bool(goal.ours)
    said = []
    if not goal.is_to_win:
        figure = share(mean.result) if goal.is_chance else f"{about}{mean.result:z.2f}"
        said.append(f"gives {figure} for {goal.text}")
    if mean.victory or goal.is_to_win:
        said.append(f"wins {share(mean.victory)}" if mean.victory or about else "does not win")
    if not mean.loss:
        risk = "lost nothing in these battles" if about else "risks nothing"
    elif not (dearest := " or ".join(piece.name for piece in goal.dearest)):
        risk = f"loses {share(mean.loss)} of its forces' worth on average"
    elif mean.dear_loss:
        risk = f"loses {dearest} {share(mean.dear_loss)} of the time"
    else:
        risk = f"never lost {dearest} in these battles" if about else f"does not risk {dearest}"
    return words([*said, risk] if goal.ours else said)


def worth_of(stakes: Iterable[Stake]) -> str:
    """The few greatest worths, with a few of the things that have each."""
    by_worth: dict[float, dict[str, None]] = {}
    for stake in sorted(stakes, key=lambda stake: -stake.worth):
        by_worth.setdefault(stake.worth, {})[stake.name] = None
    groups = [f"{words(worth)} for {words(_a_few(names))}" for worth, names in by_worth.items()]
    return f"Advantage is what the others lose, less what this side loses. It counts {'; '.join(_a_few(groups))}."


def _a_few(items: Collection[str]) -> list[str]:
    return [*islice(items, _MOST_LISTED), *["more"] * (len(items) > _MOST_LISTED)]

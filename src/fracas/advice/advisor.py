"""Ranks the choices of a pending decision, and plays a seat by that ranking."""

import math
from collections.abc import Collection, Iterable
from dataclasses import asdict, dataclass, field
from itertools import islice
from random import Random
from typing import Any, Literal

from fracas.advice.attacking import fight_and_peace, whether_to_fight
from fracas.advice.goals import Goal
from fracas.advice.outlook import Outlook
from fracas.advice.planning import in_turn, in_words, steps_of
from fracas.advice.prospects import outlook_on
from fracas.advice.ranking import scores
from fracas.advice.verdict import REASONS, Grounds, verdict_on
from fracas.analysis.derived import counted_stakes
from fracas.analysis.intervals import Estimate
from fracas.analysis.workers import Jobs, checked_jobs
from fracas.engine import Note, Sheet, Stake, words
from fracas.engine.deadline import OutOfTime, seconds_left, within
from fracas.engine.numbers import whole_number
from fracas.engine.seeds import checked_seed
from fracas.errors import BadInput
from fracas.games.bookmark import Bookmark, opening_of
from fracas.games.game import Game, bookmark_of
from fracas.games.questions import Question
from fracas.names import named
from fracas.reports import Bar, Bars, Document, Reportable
from fracas.reports.document import percent
from fracas.scenarios import Scenario, Source, load
from fracas.scenarios.loading import battle_of

MAX_SECONDS = 3_600
USUAL_SECONDS = 5.0
ADVISORS_SECONDS = 2.0
MAX_TRIALS = 1_000_000
_MOST_LISTED = 8

#: How the battle goes on after each choice.
Play = Literal["best", "doctrine", "evaluation"]

# Without the decision there is not even a default to give, so finding it may take this long whatever was asked.
_SECONDS_TO_FIND_THE_DECISION = 2.0
_SECONDS_TO_WORD_THE_PLAN = 0.2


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
    #: What to answer: the best, unless it is not clearly better than what doctrine or the orders would do.
    answer: str
    #: Why, as a word for programs. `reason` has it in a sentence.
    grounds: Grounds
    play: Play
    #: The advised answer, and what the seat should do next before any dice are rolled.
    steps: tuple[str, ...]
    #: Those steps, what they bring and what they risk, in a sentence.
    plan: str
    _default: str = field(repr=False)
    _least: bool = field(repr=False)
    _is_a_seats: bool = field(default=True, repr=False)
    _decline: str = field(default="", repr=False)
    _worth: str = field(default="", repr=False)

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
        return REASONS[self.grounds]

    @property
    def basis(self) -> str:
        """How the figures were reached."""
        if self.play == "best":
            return "Exact odds, with both sides playing their best."
        sampled = f"Sampled (seed {self.seed}), with 95% intervals that allow for the {len(self.choices)} choices."
        judged = " Each battle is fought a round ahead, and then judged by the expert's estimate, which can be wrong."
        others = " Other seats are taken to play by doctrine." * self._is_a_seats
        return ("Exact odds." if self.method == "exact" else sampled) + judged * (self.play == "evaluation") + others

    def to_records(self) -> list[dict[str, Any]]:
        """A row for each choice, as `pandas.DataFrame` takes them."""
        rows = [asdict(choice) for choice in self.choices]
        return [{key: value for key, value in row.items() if key != "estimate"} | row["estimate"] for row in rows]

    def to_dict(self) -> dict[str, Any]:
        """What `fracas advise --json` prints."""
        names = (
            "ruleset",
            "seat",
            "rule",
            "prompt",
            "goal",
            "method",
            "seed",
            "answer",
            "grounds",
            "reason",
            "comparison",
            "play",
            "plan",
        )
        return {name: getattr(self, name) for name in names} | {"steps": [*self.steps], "choices": self.to_records()}

    def remark(self, choice: Choice) -> str:
        """What stands beside a choice's figure."""
        remarks = {
            f"{choice.trials or 0:,} battle{'' if choice.trials == 1 else 's'}": choice.trials,
            f"pick it {percent(choice.share or 0)} of the time": choice.share,
            "advised": choice.answer == self.answer,
            "the default": choice.answer == self._default,
            "too close to call" if choice.trials else "tied": choice.too_close_to_call and choice.trials != 0,
        }
        return ", ".join(remark for remark, applies in remarks.items() if applies)

    def _document(self) -> Document:
        pick = next(choice for choice in self.choices if choice.answer == self.answer)
        verdict = f"Advice: {pick.label}" + (f" (answer: {pick.answer})." if pick.label != pick.answer else ".")
        asked, advised = (
            Note(f"{self.seat}: {self.prompt}" + f" [{self.rule}]" * bool(self.rule)),
            Note(f"{verdict} {self.reason}"),
        )
        if self.grounds is Grounds.UNTRIED:
            return Document(self.title, "", [asked, advised])
        notes = map(Note, filter(None, (self._worth, self.comparison)))
        return Document(self.title, self.basis, [asked, self._table(), *notes, advised, Note(f"Plan: {self.plan}")])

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


def advise(
    game: Game | Source,
    *,
    seat: str | None = None,
    goal: str | None = None,
    least: bool = False,
    attack: bool = False,
    seconds: float | None = None,
    trials: int | None = None,
    seed: int | None = None,
    jobs: Jobs = 1,
) -> Advice:
    """Rank the choices of a game's pending decision, or of a scenario's first, from what its seat knows.

    With `attack`, it weighs whether a scenario's attack should be made at all. `goal` is a condition
    (`factory.state=captured`) or a number, by default what that game's players aim for; with `least`, less is better.
    It stops after `seconds` (5) or `trials` battles a choice, whichever comes first. With
    `trials` alone there is no clock, and a seed repeats the advice.
    """
    seed, jobs = checked_seed(seed), checked_jobs(jobs)
    trials = None if trials is None else whole_number(trials, "trials", 1, MAX_TRIALS)
    if seconds is None:
        seconds = math.inf if trials else USUAL_SECONDS
    elif not 0 < seconds <= MAX_SECONDS:
        raise BadInput(f"seconds should be above 0 and at most {MAX_SECONDS:,}")
    grace = max(0.0, _SECONDS_TO_FIND_THE_DECISION - float(seconds))
    with within(float(seconds) + grace):
        try:
            bookmark, question = _decision(game, seat, seed, attack)
            # Asked of a whole fight with no seat named, the question is the game master's, who sees both sides.
            outlook = Outlook(bookmark, question.seat if seat or bookmark.pending or not attack else None)
            seat, scenario = str(question.seat), bookmark.scenario
            side, stakes = outlook.battle.side_of(seat), outlook.battle.stakes()
        except OutOfTime:
            raise BadInput("the time ran out before the battle reached this decision; give more --seconds") from None
        aim = Goal(goal or (f"advantage.{side}" if attack else stakes.goal_of(side)), side, -1 if least else 1)
        labels = {option.answer: option.label for option in question.options}
        with within(seconds_left() - grace):
            if attack and not bookmark.pending:
                scored = fight_and_peace(outlook, aim, seed, trials, jobs)
            else:
                scored = scores(outlook, list(labels), question.default, aim, seed, trials, jobs)
    verdict = verdict_on(scored, question, aim)
    possible = {result for found in scored.values() for result in found.results}
    advised, is_mixed = scored[verdict.answer], verdict.grounds is Grounds.MIXED
    with within(_SECONDS_TO_WORD_THE_PLAN):
        later = steps_of(outlook, advised.plan) if advised.steps is None else advised.steps
    steps = in_words(question.prompt, verdict.answer, labels[verdict.answer]), *later

    def choice(answer: str) -> Choice:
        found = scored[answer]
        battles = None if found.exact or found.is_fixed else len(found.results)
        estimate, share = found.estimate(len(scored), possible), found.share if is_mixed else None
        return Choice(answer, labels[answer], estimate, answer in verdict.close, battles, share)

    return Advice(
        ruleset=scenario.ruleset,
        title=scenario.title,
        seat=seat,
        rule=question.rule,
        prompt=question.prompt,
        goal=aim.text,
        method="exact" if scored[verdict.answer].exact else "simulated",
        seed=seed,
        choices=tuple(map(choice, verdict.ranked)),
        answer=verdict.answer,
        grounds=verdict.grounds,
        play="best" if advised.steps is not None else "evaluation" if advised.is_judged else "doctrine",
        steps=steps,
        plan=f"{in_turn(steps)}: {aim.prospect(outlook, advised)}." if advised.endings else "",
        _default=question.default,
        _least=bool(least),
        _is_a_seats=outlook.seat is not None,
        _decline=question.decline,
        _worth=_worth_of(counted_stakes(stakes, outlook.facts)) if "advantage." in aim.text else "",
    )


def advisor(game: Game, question: Question) -> str:
    """Plays a seat: pass it to `Game.create` or `Game.open`."""
    advice = advise(game, seat=question.seat, seconds=ADVISORS_SECONDS)
    if mix := {choice.answer: choice.share for choice in advice.choices if choice.share}:
        return Random(advice.seed).choices(list(mix), list(mix.values()))[0]
    return advice.answer


def _worth_of(stakes: Iterable[Stake]) -> str:
    """The few greatest worths, with a few of the things that have each."""
    by_worth: dict[float, dict[str, None]] = {}
    for stake in sorted(stakes, key=lambda stake: -stake.worth):
        by_worth.setdefault(stake.worth, {})[stake.name] = None
    groups = [f"{words(worth)} for {words(_a_few(names))}" for worth, names in by_worth.items()]
    return f"Advantage is what the others lose, less what this side loses. It counts {'; '.join(_a_few(groups))}."


def _a_few(items: Collection[str]) -> list[str]:
    return [*islice(items, _MOST_LISTED), *["more"] * (len(items) > _MOST_LISTED)]


def _decision(game: Game | Source, seat: str | None, seed: int, attack: bool) -> tuple[Bookmark, Question]:
    if not isinstance(game, Game):
        scenario = load(game)
        seat = None if seat is None else named("seat", seat, scenario.seats)
        return _whether_to_attack(scenario, seat, seed) if attack else _opening(scenario, seat, seed)
    if attack:
        raise BadInput("--attack is for a scenario; in a game, ask for advice when the decision to attack comes up")
    return _pending(game, seat)


def _whether_to_attack(scenario: Scenario, seat: str | None, seed: int) -> tuple[Bookmark, Question]:
    if not (rules := battle_of(scenario).stakes().attack_rules):
        seat = seat or scenario.seats[0]
        return outlook_on(scenario, seat).bookmark, whether_to_fight(seat)
    if opening := opening_of(scenario, seat, seed, rules):
        return opening
    raise BadInput(f"this battle gives {seat or 'nobody'} {'no' if seat else 'an'} attack to declare")


def _pending(game: Game, seat: str | None) -> tuple[Bookmark, Question]:
    for asked in game.seats if seat is None else [seat]:
        if (question := game.pending(asked)) and question.kind == "decision":
            return bookmark_of(game, asked), question
    waiting = words([waiter or "the game master" for waiter in game.waiting_for])
    why = "the battle is over" if game.over else f"the game is waiting for {waiting}"
    raise BadInput(f"{'nobody has a' if seat is None else f'{seat} has no'} decision to take: {why}")


def _opening(scenario: Scenario, seat: str | None, seed: int) -> tuple[Bookmark, Question]:
    if opening := opening_of(scenario, seat, seed):
        return opening
    raise BadInput(
        f"this battle gives {seat or 'nobody'} {'no' if seat else 'a'} choice to make; ask for its odds instead"
    )

"""Ranks the choices of a pending decision, and plays a seat by that ranking."""

import math
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from fracas.advice.outlook import Outlook
from fracas.advice.ranking import Goal, scores
from fracas.advice.verdict import REASONS, Grounds, verdict_on
from fracas.analysis.intervals import Estimate
from fracas.analysis.workers import Jobs, checked_jobs
from fracas.engine import Note, Sheet, words
from fracas.engine.deadline import OutOfTime, seconds_left, within
from fracas.engine.numbers import whole_number
from fracas.engine.seeds import checked_seed
from fracas.errors import BadInput
from fracas.games.bookmark import Bookmark, opening_of
from fracas.games.game import Game, bookmark_of
from fracas.games.questions import Question
from fracas.names import named
from fracas.reports import Bar, Bars, Document, Item, Reportable
from fracas.scenarios import Source, load

MAX_SECONDS = 3_600
USUAL_SECONDS = 5.0
ADVISORS_SECONDS = 2.0
MAX_TRIALS = 1_000_000

# Without the decision there is not even a default to give, so finding it may take this long whatever was asked.
_SECONDS_TO_FIND_THE_DECISION = 2.0


@dataclass(frozen=True)
class Choice:
    #: As it is typed.
    answer: str
    label: str
    #: The goal's chance or mean, if doctrine plays on from there.
    estimate: Estimate
    #: Whether it cannot be told from the best.
    too_close_to_call: bool
    #: The battles that the estimate rests on; None if it is exact.
    trials: int | None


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
    _default: str = field(repr=False)
    _least: bool = field(repr=False)

    @property
    def reason(self) -> str:
        """Why this answer is advised, above all where it does not have the best figure."""
        return REASONS[self.grounds]

    def to_records(self) -> list[dict[str, Any]]:
        """A row for each choice, as `pandas.DataFrame` takes them."""
        rows = [asdict(choice) for choice in self.choices]
        return [{key: value for key, value in row.items() if key != "estimate"} | row["estimate"] for row in rows]

    def to_dict(self) -> dict[str, Any]:
        """What `fracas advise --json` prints."""
        names = "ruleset", "seat", "rule", "prompt", "goal", "method", "seed", "answer", "grounds", "reason"
        return {name: getattr(self, name) for name in names} | {"choices": self.to_records()}

    def remark(self, choice: Choice) -> str:
        """What stands beside a choice's figure."""
        remarks = {
            f"{choice.trials or 0:,} battle{'' if choice.trials == 1 else 's'}": choice.trials,
            "advised": choice.answer == self.answer,
            "the default": choice.answer == self._default,
            "too close to call" if choice.trials else "tied": choice.too_close_to_call and choice.trials != 0,
        }
        return ", ".join(remark for remark, applies in remarks.items() if applies)

    def _document(self) -> Document:
        pick = next(choice for choice in self.choices if choice.answer == self.answer)
        verdict = f"Advice: {pick.label}" + (f" (answer: {pick.answer})." if pick.label != pick.answer else ".")
        asked, advised = Note(f"{self.seat}: {self.prompt} [{self.rule}]"), Note(f"{verdict} {self.reason}")
        if self.grounds is Grounds.UNTRIED:
            return Document(self.title, "", [asked, advised])
        sampled = f"Sampled (seed {self.seed}), with 95% intervals that allow for the {len(self.choices)} choices."
        method = "Exact odds." if self.method == "exact" else sampled
        items: list[Item] = [asked, self._table(), advised]
        return Document(self.title, f"{method} Other seats are taken to play by doctrine.", items)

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
    seconds: float | None = None,
    trials: int | None = None,
    seed: int | None = None,
    jobs: Jobs = 1,
) -> Advice:
    """Rank the choices of a game's pending decision, or of a scenario's first, from what its seat knows.

    `goal` is a condition (`factory.state=captured`) or a number, by default the winning of the seat's side; with
    `least`, less is better. It stops after `seconds` (5) or `trials` battles a choice, whichever comes first. With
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
            bookmark, question = _pending(game, seat) if isinstance(game, Game) else _opening(game, seat, seed)
            seat, scenario = str(question.seat), bookmark.scenario
            outlook = Outlook(bookmark, seat)
            side = outlook.battle.side_of(seat)
        except OutOfTime:
            raise BadInput("the time ran out before the battle reached this decision; give more --seconds") from None
        aim = Goal(goal or f"winner={side}", side, -1 if least else 1)
        labels = {option.answer: option.label for option in question.options}
        with within(seconds_left() - grace):
            scored = scores(outlook, list(labels), question.default, aim, seed, trials, jobs)
    verdict = verdict_on(scored, question, aim)
    possible = {result for found in scored.values() for result in found.results}

    def choice(answer: str) -> Choice:
        found = scored[answer]
        battles = None if found.exact else len(found.results)
        return Choice(answer, labels[answer], found.estimate(len(scored), possible), answer in verdict.close, battles)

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
        _default=question.default,
        _least=bool(least),
    )


def advisor(game: Game, question: Question) -> str:
    """Plays a seat: pass it to `Game.create` or `Game.open`."""
    return advise(game, seat=question.seat, seconds=ADVISORS_SECONDS).answer


def _pending(game: Game, seat: str | None) -> tuple[Bookmark, Question]:
    for asked in game.seats if seat is None else [seat]:
        if (question := game.pending(asked)) and question.kind == "decision":
            return bookmark_of(game, asked), question
    waiting = words([waiter or "the game master" for waiter in game.waiting_for])
    why = "the battle is over" if game.over else f"the game is waiting for {waiting}"
    raise BadInput(f"{'nobody has a' if seat is None else f'{seat} has no'} decision to take: {why}")


def _opening(source: Source, seat: str | None, seed: int) -> tuple[Bookmark, Question]:
    scenario = load(source)
    seat = None if seat is None else named("seat", seat, scenario.seats)
    if opening := opening_of(scenario, seat, seed):
        return opening
    raise BadInput(
        f"this battle gives {seat or 'nobody'} {'no' if seat else 'a'} choice to make; ask for its odds instead"
    )

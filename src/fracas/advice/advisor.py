"""Ranks the choices of a pending decision, and plays a seat by that ranking."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from fracas.advice.outlook import Outlook
from fracas.advice.ranking import Goal, Scores, scores
from fracas.analysis.intervals import Z_95, Estimate
from fracas.analysis.measures import Measure, parse_measure
from fracas.analysis.workers import Jobs
from fracas.engine import Note, Sheet, words
from fracas.engine.seeds import checked_seed
from fracas.errors import BadInput, unknown
from fracas.games.bookmark import Bookmark, opening_of
from fracas.games.game import Game, bookmark_of
from fracas.games.questions import Question
from fracas.reports import Bar, Bars, Document, Item, Reportable
from fracas.scenarios import Source, load

MAX_SECONDS = 3_600
USUAL_SECONDS = 5.0
ADVISORS_SECONDS = 2.0

# Doctrine is a fair player, so the advisor leaves it only on this many standard errors of evidence.
_Z_TO_OVERRULE = 1.3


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
    _default: str = field(repr=False)
    _least: bool = field(repr=False)

    def to_records(self) -> list[dict[str, Any]]:
        """A row for each choice, as `pandas.DataFrame` takes them."""
        rows = [asdict(choice) for choice in self.choices]
        return [{key: value for key, value in row.items() if key != "estimate"} | row["estimate"] for row in rows]

    def to_dict(self) -> dict[str, Any]:
        """What `fracas advise --json` prints."""
        names = "ruleset", "seat", "rule", "prompt", "goal", "method", "seed", "answer"
        return {name: getattr(self, name) for name in names} | {"choices": self.to_records()}

    def _remark(self, choice: Choice) -> str:
        remarks = {"too close to call": choice.too_close_to_call, "the default": choice.answer == self._default}
        return ", ".join(remark for remark, applies in remarks.items() if applies)

    def _document(self) -> Document:
        most = max(choice.trials or 0 for choice in self.choices)
        sampled = f"Sampled from up to {most:,} battles a choice (seed {self.seed}), with 95% intervals."
        pick = next(choice for choice in self.choices if choice.answer == self.answer)
        verdict = f"Advice: {pick.label}" + (f" (answer: {pick.answer})." if pick.label != pick.answer else ".")
        items: list[Item] = [Note(f"{self.seat}: {self.prompt} [{self.rule}]"), self._table(), Note(verdict)]
        if self.method == "simulated" and not most:
            items[1] = Note("There was no time to try each choice even once, so this is only the default.")
        method = "Exact odds." if self.method == "exact" else sampled
        return Document(self.title, f"{method} Other seats are taken to play by doctrine.", items)

    def _table(self) -> Bars | Sheet:
        title = self.goal + (", least first" if self._least else "")
        if not self.choices[0].estimate.is_chance:
            rows = tuple((choice.label, str(choice.estimate), self._remark(choice)) for choice in self.choices)
            return Sheet(f"Mean of {title}", ("Choice", "Mean", ""), rows)
        bars = (
            Bar(
                c.label,
                c.estimate.value,
                None if c.trials is None else (c.estimate.low, c.estimate.high),
                self._remark(c),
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
    seconds: float = USUAL_SECONDS,
    trials: int | None = None,
    seed: int | None = None,
    jobs: Jobs = 1,
) -> Advice:
    """Rank the choices of a game's pending decision, or of a scenario's first, from what its seat knows.

    `goal` is a condition (`factory.state=captured`) or a fact, by default the seat's winning; with `least`, less is
    better. It samples for `seconds` or, so that a seed repeats the advice, up to `trials` battles a choice.
    """
    seed = checked_seed(seed)
    if not 0 < seconds <= MAX_SECONDS:
        raise BadInput(f"seconds should be above 0 and at most {MAX_SECONDS:,}")
    if trials is not None and not 1 <= trials <= 1_000_000:
        raise BadInput("trials should be from 1 to 1,000,000")
    bookmark, question = _pending(game, seat) if isinstance(game, Game) else _opening(game, seat, seed)
    seat, scenario = str(question.seat), bookmark.scenario
    outlook = Outlook(bookmark, seat)
    measure = parse_measure(goal, outlook.facts, scenario.seats) if goal else Measure("winner", "=", seat)
    aim = Goal(measure, -1 if least else 1)
    labels = {option.answer: option.label for option in question.options}
    scored = scores(outlook, list(labels), aim, seed, seconds=seconds, trials=trials, jobs=jobs)
    # One that was dropped early ranks below all that outlasted it, however lucky its few trials were.
    most = max(len(found.results) for found in scored.values())
    ranked = sorted(
        scored,
        key=lambda a: (
            len(scored[a].results) < most,
            -round(scored[a].mean * aim.direction, 12),
            a != question.default,
        ),
    )
    best = scored[ranked[0]]
    close = {answer for answer in ranked[1:] if best.lead_over(scored[answer], aim) < Z_95}
    close |= {ranked[0]} if close else set()
    return Advice(
        ruleset=scenario.ruleset,
        title=scenario.title,
        seat=seat,
        rule=question.rule,
        prompt=question.prompt,
        goal=str(measure),
        method="exact" if best.exact else "simulated",
        seed=seed,
        choices=tuple(_choice(answer, labels[answer], scored[answer], answer in close) for answer in ranked),
        answer=ranked[0] if best.lead_over(scored[question.default], aim) > _Z_TO_OVERRULE else question.default,
        _default=question.default,
        _least=least,
    )


def advisor(game: Game, question: Question) -> str:
    """Plays a seat: pass it to `Game.create` or `Game.open`."""
    return advise(game, seat=question.seat, seconds=ADVISORS_SECONDS).answer


def _choice(answer: str, label: str, found: Scores, is_close: bool) -> Choice:
    return Choice(answer, label, found.estimate(), is_close, None if found.exact else len(found.results))


def _pending(game: Game, seat: str | None) -> tuple[Bookmark, Question]:
    for asked in game.seats if seat is None else [seat]:
        if (question := game.pending(asked)) and question.kind == "decision":
            return bookmark_of(game, asked), question
    waiting = words([waiter or "the game master" for waiter in game.waiting_for])
    why = "the battle is over" if game.over else f"the game is waiting for {waiting}"
    raise BadInput(f"{'nobody has a' if seat is None else f'{seat} has no'} decision to take: {why}")


def _opening(source: Source, seat: str | None, seed: int) -> tuple[Bookmark, Question]:
    scenario = load(source)
    if seat is not None and seat not in scenario.seats:
        raise BadInput(unknown("seat", seat, scenario.seats))
    if opening := opening_of(scenario, seat, seed):
        return opening
    raise BadInput(
        f"this battle gives {seat or 'nobody'} {'no' if seat else 'a'} choice to make; ask for its odds instead"
    )

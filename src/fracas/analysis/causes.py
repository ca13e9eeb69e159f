"""Why a side does not win: its defeats, grouped by what decided them, with a battle to replay for each."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, fields, replace
from typing import Any

from fracas.analysis.battles import Fought, fought, replayable_sample, usual_battles
from fracas.analysis.budget import Progress
from fracas.analysis.chances import Method, exact_odds
from fracas.analysis.derived import cause_of
from fracas.analysis.extremes import Extremes
from fracas.analysis.inquiry import Inquiry, Weights, inquire
from fracas.analysis.intervals import Estimate
from fracas.analysis.results import Odds, chance, weighed
from fracas.analysis.workers import Jobs, checked_jobs
from fracas.engine import Note
from fracas.engine.expressions import NOBODY
from fracas.engine.stakes import sides_of
from fracas.names import named
from fracas.reports import Bar, Bars, Document, Item
from fracas.scenarios import Scenario, Source, load
from fracas.scenarios.loading import battle_of

# The search for an example of each cause may take this many times the usual sample.
_LONGEST_SEARCH = 4

#: A seed for each value of each fact.
_Examples = dict[tuple[str, object], int]


@dataclass(frozen=True)
class Cause:
    """One way in which a side fails to win."""

    side: str
    cause: str
    #: Its chance in any one battle.
    estimate: Estimate
    #: Its share of the battles that the side does not win.
    share: float
    #: `run` replays such a battle from this. None if exact odds know of it, but it is too rare to come across.
    seed: int | None


@dataclass(frozen=True, kw_only=True)
class Why(Odds):
    """Odds, with the causes of each side's defeats, commonest first."""

    sides: tuple[str, ...]
    causes: tuple[Cause, ...]

    def to_dict(self) -> dict[str, Any]:
        """What `fracas odds --why --json` prints."""
        return super().to_dict() | ({"why": self.to_records()} if self.sides else {})

    def to_records(self) -> list[dict[str, Any]]:
        """A row for each cause, as `pandas.DataFrame` takes them."""
        return [
            {key: value for key, value in asdict(each).items() if key != "estimate"}
            | {"p": each.estimate.value, "low": each.estimate.low, "high": each.estimate.high}
            for each in self.causes
        ]

    def _document(self) -> Document:
        document = super()._document()
        hint = Note("To watch one of these battles, give its seed to `fracas run`, with the same scenario.")
        return replace(document, items=[*document.items, *map(self._table, self.sides), *[hint] * bool(self.causes)])

    def _table(self, side: str) -> Item:
        if not (causes := [each for each in self.causes if each.side == side]):
            return Note(f"{side} wins every {'sampled' if self.trials else 'possible'} battle.")
        often = chance(sum(each.estimate.value for each in causes), self.trials)
        defeats = self.trials and round(often.value * self.trials)
        bars = []
        for each in causes:
            share = chance(each.share, defeats)
            replay = "too rare to find" if each.seed is None else f"--seed {each.seed}"
            bars.append(Bar(each.cause, share.value, (share.low, share.high) if defeats else None, replay))
        return Bars(f"Why {side} does not win", f"shares of the {often} of battles in which it does not", tuple(bars))


def why(
    scenario: Source,
    facts: Iterable[str] | None = "winner",
    *,
    seat: str | None = None,
    given: Iterable[str] = (),
    exact: bool = False,
    trials: int | None = None,
    precision: float | None = None,
    seed: int | None = None,
    jobs: Jobs = 1,
    progress: Progress | None = None,
) -> Why:
    """The odds, and what decided the battles that each side does not win, or only the side of this `seat`.

    The battles are those that `run` fights, with every side's orders. The other arguments are as for `odds`.
    """
    method, loaded = Method.of(exact, trials, precision, seed), load(scenario)
    return explained(loaded, facts, sides_asked_about(loaded, seat), method, given, checked_jobs(jobs), progress)


def sides_asked_about(scenario: Scenario, seat: str | None) -> tuple[str, ...]:
    battle = battle_of(scenario)
    if seat is None:
        return sides_of(battle)
    name = named("seat", seat, dict.fromkeys((*battle.seats, *sides_of(battle))))
    return (battle.side_of(name) if name in battle.seats else name,)


def explained(
    scenario: Scenario,
    facts: Iterable[str] | None,
    sides: Sequence[str],
    method: Method,
    given: Iterable[str],
    jobs: Jobs,
    progress: Progress | None,
    *,
    also: Sequence[str] = (),
    each: Callable[[Fought], object] | None = None,
) -> Why:
    """With `each`, the odds are sampled, and it is handed every battle that they count, with the facts `also`."""
    asked, causes = inquire(scenario, facts, given), tuple(map(cause_of, sides))
    counted = asked._replace(facts=tuple(dict.fromkeys((*asked.facts, *causes))), answers=True)
    if not each and (odds := exact_odds(counted, method, progress)):
        examples = _searched(asked._replace(facts=causes), odds, method.seed, jobs)
    else:
        odds, examples = _sampled(counted, causes, also, method, jobs, progress, each)
    found = tuple(cause for side in sides for cause in _causes(odds, side, examples))
    odds = replace(odds, facts={name: odds.facts[name] for name in asked.facts})
    return Why(**{each.name: getattr(odds, each.name) for each in fields(odds)}, sides=tuple(sides), causes=found)


def _sampled(
    inquiry: Inquiry,
    causes: Sequence[str],
    also: Sequence[str],
    method: Method,
    jobs: Jobs,
    progress: Progress | None,
    each: Callable[[Fought], object] | None,
) -> tuple[Odds, _Examples]:
    weights: Weights = {name: {} for name in inquiry.readings()}
    examples: _Examples = {}
    trials = 0
    for battle in replayable_sample(inquiry._replace(unreported=tuple(also)), method, jobs, progress):
        trials += 1
        for name, counts in weights.items():
            key = type(value := battle.values[name]), value
            counts[key] = counts.get(key, 0) + 1
        for name in causes:
            examples.setdefault((name, battle.values[name]), battle.seed)
        if each and battle.is_kept:
            each(battle)
    return replace(weighed(inquiry, weights, method.seed), _extremes=Extremes(inquiry.scenario, trials)), examples


def _searched(inquiry: Inquiry, odds: Odds, seed: int, jobs: Jobs) -> _Examples:
    """Fights until it has met every cause that it has a fair chance of meeting."""
    most = _LONGEST_SEARCH * usual_battles(inquiry.scenario)
    examples: _Examples = {}
    likely = {(name, each.value) for name in inquiry.facts for each in odds.facts[name] if each.p * most > 0.5}
    with closing(fought(inquiry, most, seed, jobs)) as sample:
        for battle in sample:
            for outcome in battle.values.items():
                examples.setdefault(outcome, battle.seed)
            if likely <= examples.keys():
                break
    return examples


def _causes(odds: Odds, side: str, examples: Mapping[tuple[str, object], int]) -> list[Cause]:
    defeats = [outcome for outcome in odds.facts[cause_of(side)] if outcome.value != NOBODY]
    whole = sum(outcome.p for outcome in defeats)
    return [
        Cause(side, str(o.value), chance(o.p, odds.trials), o.p / whole, examples.get((cause_of(side), o.value)))
        for o in sorted(defeats, key=lambda outcome: -outcome.p)
    ]

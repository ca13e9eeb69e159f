"""What odds come to."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, starmap
from typing import Any, Literal

from fracas.analysis.extremes import Extremes
from fracas.analysis.inquiry import Inquiry, Weights
from fracas.analysis.intervals import Estimate, sampled_chance, sampled_mean
from fracas.analysis.measures import Vocabulary, not_a_number
from fracas.engine import Block, Fact, Note, State, Value, words
from fracas.engine.expressions import NOBODY
from fracas.engine.numbers import plain
from fracas.engine.stakes import NO_WINNER, sides_of
from fracas.errors import BadInput
from fracas.reports import Bar, Bars, Document, Reportable
from fracas.reports.charts import round_step
from fracas.scenarios.loading import battle_of

_MOST_BARS = 12
# With this many battles off its commonest value, a sample shows for itself how far a fact can go.
_VARIED = 30
# What luck explains is itself an estimate, so this share of the variance is always left.
_LEAST_LEFT = 0.2
_LUCK_TAKEN_OUT = "They are corrected for the luck of the dice."

_ByValue = Mapping[tuple[type, Value | None], float]


@dataclass(frozen=True)
class Outcome:
    """A value of a fact and its probability. When sampled, `low` and `high` are its 95% interval."""

    value: Value
    p: float
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True, kw_only=True)
class Odds(Reportable):
    """The distribution of each fact at the end of a battle."""

    ruleset: str
    title: str
    method: Literal["exact", "simulated"]
    facts: Mapping[str, tuple[Outcome, ...]]
    #: At most this much probability was left out of an exact answer, in loops that luck can prolong for ever.
    unresolved: float = 0.0
    trials: int | None = None
    seed: int | None = None
    #: Who wins, in a sentence. With all the facts that a report leads with, the game's usual question comes first.
    answer: str = ""
    #: The endings that nobody wins, by what a player would call them.
    _no_winner: Mapping[str, float] = field(default_factory=dict, repr=False)
    #: Why it was sampled, or what it is conditional on.
    _remark: str = field(default="", repr=False)
    _labels: Mapping[str, str] = field(default_factory=dict, repr=False)
    _appendix: Callable[[], Sequence[Block]] = field(default=tuple, repr=False, compare=False)
    _seats: tuple[str, ...] = field(default=(), repr=False)
    _extremes: Extremes | None = field(default=None, repr=False, compare=False)

    def p(self, fact: str, value: Value = True) -> float:
        """The probability that a fact ends with this value."""
        return sum((outcome.p for outcome in self.facts[fact] if _is_same(outcome.value, plain(value))), 0.0)

    def mean(self, fact: str) -> float | None:
        """A fact's mean, or None if it is not always a number."""
        numbers = [(o.value, o.p) for o in self.facts[fact] if not isinstance(o.value, str | bool)]
        return math.fsum(value * p for value, p in numbers) if len(numbers) == len(self.facts[fact]) else None

    def estimate(self, measure: str) -> Estimate:
        """The chance of a condition or the mean of a number, with its interval.

        It is a fact that was asked for, or an expression over one of them: `winner=red`, `2 <= rounds <= 3`.
        """
        if measure in self.facts:
            return _estimate(self, measure)
        firsts = {name: _always(outcomes[0].value) for name, outcomes in self.facts.items()}
        formula = Vocabulary(firsts, State().start(), self._seats).measure(measure)
        if len(formula.names) != 1:
            raise BadInput(f"odds give each fact by itself; to join them, ask for `{measure}` as a fact")
        (name,) = formula.names
        outcomes = tuple(replace(outcome, value=formula.work({name: outcome.value})) for outcome in self.facts[name])
        return _estimate(replace(self, facts={measure: outcomes}), measure)

    def to_dict(self) -> dict[str, Any]:
        """What `fracas odds --json` prints."""
        sampling = {"trials": self.trials, "seed": self.seed} if self.method == "simulated" else {}
        facts = {
            name: [{key: item for key, item in vars(outcome).items() if item is not None} for outcome in outcomes]
            for name, outcomes in self.facts.items()
        }
        return {
            "ruleset": self.ruleset,
            "method": self.method,
            "unresolved": self.unresolved,
            **sampling,
            "answer": self.answer,
            "facts": facts,
        }

    def to_records(self) -> list[dict[str, Any]]:
        """A row for each value of each fact, as `pandas.DataFrame` takes them."""
        return [{"fact": name, **vars(outcome)} for name, outcomes in self.facts.items() for outcome in outcomes]

    def _document(self) -> Document:
        names = dict.fromkeys([*(name for name in self._labels if name in self.facts), *self.facts])
        bars = (bars_of(self, name) for name in names)
        return Document(
            self.title, method_of(self), [*[Note(self.answer)] * bool(self.answer), *bars, *appendix_of(self)]
        )


def _is_same(one: object, other: object) -> bool:
    """2 is 2.0, but true is not 1."""
    return one == other and isinstance(one, bool) == isinstance(other, bool)


def _always(value: Value) -> Fact:
    return lambda p: value


def method_of(odds: Odds) -> str:
    if odds.method == "simulated":
        method = f"Sampled from {odds.trials:,} battles (seed {odds.seed}), with 95% intervals."
    else:
        method = (
            f"Exact odds, but for at most {odds.unresolved:.0e} of endless luck." if odds.unresolved else "Exact odds."
        )
    return f"{method} {odds._remark}".strip()


def appendix_of(odds: Odds) -> Sequence[Block]:
    """The rule set's further tables, which take time to work out."""
    return odds._appendix()


def bars_of(odds: Odds, fact: str) -> Bars:
    outcomes, mean = odds.facts[fact], odds.mean(fact)
    notes = [fact] if fact in odds._labels else []
    if fact == "winner" and any(outcome.value == NOBODY for outcome in outcomes):
        endings = odds._no_winner or {NO_WINNER: odds.p(fact, NOBODY)}
        outcomes = (*(each for each in outcomes if each.value != NOBODY), *starmap(Outcome, endings.items()))
    if mean is None:
        runs = [[outcome] for outcome in sorted(outcomes, key=lambda outcome: -outcome.p)]
    else:
        runs = _ranges(outcomes)
        notes.append(f"mean {odds.estimate(fact)}")
    bars = []
    for run in runs:
        label = " to ".join(dict.fromkeys(words(outcome.value) for outcome in (run[0], run[-1])))
        found = share_of(odds, run)
        bars.append(Bar(label, found.value, (found.low, found.high) if odds.trials else None))
    return Bars(odds._labels.get(fact, fact), ", ".join(notes), tuple(bars))


def _ranges(outcomes: Sequence[Outcome]) -> list[list[Outcome]]:
    """Numbers in runs of a round width, so that there are not too many bars."""
    if len(outcomes) <= _MOST_BARS:
        return [[outcome] for outcome in outcomes]
    width = round_step((float(outcomes[-1].value) - float(outcomes[0].value)) / (_MOST_BARS - 1))
    return [list(run) for _, run in groupby(outcomes, lambda outcome: float(outcome.value) // width)]


def chance(share: float, trials: int | None) -> Estimate:
    """A share of so many battles or, with None, an exact probability."""
    share = min(share, 1.0)
    return sampled_chance(share, trials) if trials else Estimate(share, share, share, True)


def share_of(odds: Odds, outcomes: Sequence[Outcome]) -> Estimate:
    """The chance of any of these. One by itself has its own interval, which is narrower if luck was taken out."""
    match outcomes:
        case [Outcome(p=p, low=float(low), high=float(high))]:
            return Estimate(p, low, high, True)
    return chance(math.fsum(outcome.p for outcome in outcomes), odds.trials)


def kept_weight(weights: Weights) -> float:
    """How much of the weight meets the conditions."""
    return math.fsum(weight for (_, value), weight in next(iter(weights.values()), {}).items() if value is not None)


def weighed(inquiry: Inquiry, weights: Weights, seed: int | None, explained: Weights | None = None) -> Odds:
    """Odds from probabilities or, with a seed, from counts. Weight on None is what the conditions rule out."""
    scenario, given, answer = inquiry.scenario, inquiry.given, inquiry.answer()
    kept, whole = kept_weight(weights), sum(next(iter(weights.values()), {}).values())
    condition = words(list(given))
    if given and not kept:
        raise BadInput(f"no {'possible' if seed is None else 'sampled'} battle ends with {condition}")
    trials = None if seed is None else round(kept)
    often = chance(kept / whole, trials and round(whole)) if given else None
    whole, explained = kept if given or trials else 1, explained or {}
    found = {name: _outcomes(values, whole, trials, explained.get(name, {})) for name, values in weights.items()}
    shares = {key: {outcome.value: outcome.p for outcome in found[key]} for key in answer.formulas}
    return Odds(
        ruleset=scenario.ruleset,
        title=scenario.title,
        method="exact" if seed is None else "simulated",
        facts={name: found[name] for name in inquiry.facts},
        trials=trials,
        seed=seed,
        answer=answer.text(shares, condition if given else "", is_sampled=bool(trials)),
        _no_winner=answer.no_winner(shares),
        _remark=f"Given {condition}, as in {often} of battles." if given else _LUCK_TAKEN_OUT * bool(explained),
        _labels=dict(battle_of(scenario).headlines()),
        _seats=(*scenario.seats, *sides_of(battle_of(scenario))),
    )


def _outcomes(weights: _ByValue, whole: float, trials: int | None, explained: _ByValue) -> tuple[Outcome, ...]:
    """Numbers in order, then no and yes, then words."""
    merged: dict[tuple[bool, bool, Any], tuple[float, float]] = {}
    for (kind, value), weight in weights.items():
        if value is not None:
            key = isinstance(value, str), isinstance(value, bool), str(value) if isinstance(value, str) else value
            merged[key] = (merged[key][0] + weight, 0) if key in merged else (weight, explained.get((kind, value), 0))
    outcomes = []
    for key, (weight, gain) in sorted(merged.items()):
        found = chance(share := weight / whole, trials)
        if trials and gain:
            # With less variance it is as good as more battles would be.
            variance = trials * share * (1 - share)
            found = sampled_chance(share, round(trials * variance / max(variance - gain, _LEAST_LEFT * variance)))
        outcomes.append(Outcome(key[2], found.value, *(found.low, found.high) if trials else ()))
    return tuple(outcomes)


def _estimate(odds: Odds, fact: str) -> Estimate:
    outcomes = odds.facts[fact]
    if word := next((outcome for outcome in outcomes if isinstance(outcome.value, str)), None):
        raise not_a_number(fact, str(word.value))
    shares = [(float(outcome.value), outcome.p) for outcome in outcomes]
    value = math.fsum(amount * p for amount, p in shares)
    if all(isinstance(outcome.value, bool) for outcome in outcomes):
        return share_of(odds, [outcome for outcome in outcomes if outcome.value])
    if not odds.trials:
        return Estimate(value, value, value, False)
    is_varied = (1 - max(p for _, p in shares)) * odds.trials >= _VARIED
    possible = odds._extremes.of(fact) if odds._extremes and not is_varied else ()
    return sampled_mean([(amount, p) for amount, p in shares if p], odds.trials, possible)

"""What odds come to."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, Literal

from fracas.analysis.inquiry import Weights
from fracas.analysis.measures import Measure, same_value
from fracas.engine import Block, Value, words
from fracas.errors import BadInput
from fracas.reports import Bar, Bars, Document, Reportable
from fracas.reports.charts import round_step
from fracas.reports.document import percent
from fracas.scenarios.loading import Scenario, battle_of

Z_95 = 1.959963984540054

_MOST_BARS = 12


@dataclass(frozen=True)
class Outcome:
    """A value of a fact and its probability. When sampled, `low` and `high` are its 95% interval."""

    value: Value
    p: float
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class Estimate:
    """A chance or a mean with its 95% interval, which has no width if it is exact."""

    value: float
    low: float
    high: float
    is_chance: bool

    def __str__(self) -> str:
        value, low, high = (percent(n) if self.is_chance else f"{n:.2f}" for n in (self.value, self.low, self.high))
        return value if self.low == self.high else f"{value} ({low} to {high})"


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
    #: Why it was sampled, or what it is conditional on.
    _remark: str = field(default="", repr=False)
    _labels: Mapping[str, str] = field(default_factory=dict, repr=False)
    _appendix: Callable[[], Sequence[Block]] = field(default=tuple, repr=False, compare=False)

    def p(self, fact: str, value: Value = True) -> float:
        """The probability that a fact ends with this value."""
        return sum((outcome.p for outcome in self.facts[fact] if same_value(outcome.value, value)), 0.0)

    def mean(self, fact: str) -> float | None:
        """A fact's mean, or None if it is not always a number."""
        numbers = [(o.value, o.p) for o in self.facts[fact] if not isinstance(o.value, str | bool)]
        return math.fsum(value * p for value, p in numbers) if len(numbers) == len(self.facts[fact]) else None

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
            "facts": facts,
        }

    def to_records(self) -> list[dict[str, Any]]:
        """A row for each value of each fact, as `pandas.DataFrame` takes them."""
        return [{"fact": name, **vars(outcome)} for name, outcomes in self.facts.items() for outcome in outcomes]

    def _document(self) -> Document:
        names = dict.fromkeys([*(name for name in self._labels if name in self.facts), *self.facts])
        return Document(self.title, method_of(self), [*(bars_of(self, name) for name in names), *self._appendix()])


def method_of(odds: Odds) -> str:
    if odds.method == "simulated":
        method = f"Sampled from {odds.trials:,} battles (seed {odds.seed}), with 95% intervals."
    else:
        method = (
            f"Exact odds, but for at most {odds.unresolved:.0e} of endless luck." if odds.unresolved else "Exact odds."
        )
    return f"{method} {odds._remark}".strip()


def mean_margin(odds: Odds, fact: str) -> float:
    """Half the width of the 95% interval round a sampled mean."""
    mean = odds.mean(fact)
    if mean is None or not odds.trials:
        return 0.0
    variance = sum(outcome.p * (float(outcome.value) - mean) ** 2 for outcome in odds.facts[fact])
    return Z_95 * math.sqrt(variance / max(1, odds.trials - 1))


def bars_of(odds: Odds, fact: str) -> Bars:
    outcomes, mean = odds.facts[fact], odds.mean(fact)
    notes = [fact] if fact in odds._labels else []
    if mean is None:
        runs = [[outcome] for outcome in sorted(outcomes, key=lambda outcome: -outcome.p)]
    else:
        runs = _ranges(outcomes)
        notes.append(f"mean {mean:.2f}" + (f" ± {mean_margin(odds, fact):.2f}" if odds.trials else ""))
    bars = []
    for run in runs:
        label = " to ".join(dict.fromkeys(words(outcome.value) for outcome in (run[0], run[-1])))
        p = min(1.0, math.fsum(outcome.p for outcome in run))
        bars.append(Bar(label, p, wilson_interval(p, odds.trials) if odds.trials else None))
    return Bars(odds._labels.get(fact, fact), ", ".join(notes), tuple(bars))


def _ranges(outcomes: Sequence[Outcome]) -> list[list[Outcome]]:
    """Numbers in runs of a round width, so that there are not too many bars."""
    if len(outcomes) <= _MOST_BARS:
        return [[outcome] for outcome in outcomes]
    width = round_step((float(outcomes[-1].value) - float(outcomes[0].value)) / (_MOST_BARS - 1))
    return [list(run) for _, run in groupby(outcomes, lambda outcome: float(outcome.value) // width)]


def wilson_interval(share: float, trials: int) -> tuple[float, float]:
    """A 95% interval for a sampled share that stays honest near 0 and 1."""
    spread = Z_95**2 / trials
    centre = (share + spread / 2) / (1 + spread)
    reach = math.sqrt(spread * share * (1 - share) + spread**2 / 4) / (1 + spread)
    return max(0.0, min(share, centre - reach)), min(1.0, max(share, centre + reach))


def weighed(scenario: Scenario, weights: Weights, given: Sequence[Measure], seed: int | None) -> Odds:
    """Odds from probabilities or, with a seed, from counts. Weight on None is what the conditions rule out."""
    sample = next(iter(weights.values()), {})
    kept = math.fsum(weight for (_, value), weight in sample.items() if value is not None)
    condition = words([str(measure) for measure in given])
    if given and not kept:
        raise BadInput(f"no {'possible' if seed is None else 'sampled'} battle ends with {condition}")
    trials = None if seed is None else round(kept)
    return Odds(
        ruleset=scenario.ruleset,
        title=scenario.title,
        method="exact" if seed is None else "simulated",
        facts={name: _outcomes(values, kept if given or trials else 1, trials) for name, values in weights.items()},
        trials=trials,
        seed=seed,
        _remark=f"Given {condition}, as in {percent(kept / sum(sample.values()))} of battles." if given else "",
        _labels=dict(battle_of(scenario).headlines()),
    )


def _outcomes(
    weights: Mapping[tuple[type, Value | None], float], whole: float, trials: int | None
) -> tuple[Outcome, ...]:
    """Numbers in order, then no and yes, then words."""
    merged: dict[tuple[bool, bool, Any], float] = {}
    for (_, value), weight in weights.items():
        if value is not None:
            key = isinstance(value, str), isinstance(value, bool), str(value) if isinstance(value, str) else value
            merged[key] = merged.get(key, 0.0) + weight
    shares = ((key[2], min(weight / whole, 1.0)) for key, weight in sorted(merged.items()))
    return tuple(Outcome(value, p, *wilson_interval(p, trials) if trials else ()) for value, p in shares)


def estimate(odds: Odds, measure: Measure) -> Estimate:
    outcomes = odds.facts[measure.fact]
    value = math.fsum(measure.of(outcome.value) * outcome.p for outcome in outcomes)
    if measure.relation or all(isinstance(outcome.value, bool) for outcome in outcomes):
        value = min(value, 1.0)
        return Estimate(value, *(wilson_interval(value, odds.trials) if odds.trials else (value, value)), True)
    margin = mean_margin(odds, measure.fact)
    return Estimate(value, value - margin, value + margin, False)

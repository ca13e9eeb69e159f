"""Picks the method for a battle's odds."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from fracas.analysis.budget import Budget, OverBudget, Progress
from fracas.analysis.extremes import Extremes
from fracas.analysis.inquiry import Inquiry, inquire
from fracas.analysis.intervals import Z_95
from fracas.analysis.results import Odds, kept_weight, share_of, weighed
from fracas.analysis.scouting import varies
from fracas.analysis.workers import Jobs
from fracas.engine import Block, Value
from fracas.engine.numbers import plain, whole_number
from fracas.engine.seeds import checked_seed
from fracas.errors import BadInput, TooLarge
from fracas.scenarios import Scenario, load
from fracas.scenarios.loading import battle_of

if TYPE_CHECKING:
    from fracas.analysis.luck import Sample

MAX_TRIALS = 1_000_000_000
FINEST_PRECISION = 0.0001
# To make up for those that a condition rules out, a precision may take this many times the battles.
MOST_MAKING_UP = 100

# Work and seconds: for a first try at exact odds, and when the user insists on them.
QUICK_BUDGET = 100_000, 1.5
FULL_BUDGET = 6_000_000, 100.0
_TOO_VARIED_FOR_QUICK_ODDS = 16

TOO_LARGE = (
    "this battle can go too many ways for exact odds. Sample it instead (--trials 20000), "
    "or ask for fewer facts (--fact winner) or fewer rounds (--set rounds=2)"
)
FELL_BACK = "It is too large for quick exact odds; --precision or --trials asks for more battles."


@dataclass(frozen=True)
class Method:
    """How odds are to be had. With nothing set they are exact if that is quick, and otherwise sampled."""

    seed: int
    exact: bool = False
    trials: int | None = None
    precision: float | None = None
    #: Whether a precision may take fewer battles than an even chance would, where the intervals are narrow enough.
    stops_when_precise: bool = False

    @classmethod
    def of(cls, exact: bool, trials: int | None, precision: float | None, seed: int | None) -> "Method":
        if bool(exact) + (trials is not None) + (precision is not None) > 1:
            raise BadInput("ask for exact odds, a number of trials or a precision: only one of them")
        trials = None if trials is None else whole_number(trials, "trials", 1, MAX_TRIALS)
        if precision is not None and not FINEST_PRECISION <= precision < 0.5:
            raise BadInput(f"precision is a share from {FINEST_PRECISION} to 0.5: for one point either way, give 0.01")
        return cls(checked_seed(seed), bool(exact), trials, plain(precision))

    def battles(self, usual: Callable[[], int]) -> int:
        # An even chance has the widest interval, so what is enough for it is enough for all.
        return math.ceil((Z_95 / 2 / self.precision) ** 2) if self.precision else self.trials or usual()


def scenario_odds(
    scenario: Scenario,
    facts: Iterable[str] | None,
    method: Method,
    *,
    given: Iterable[str] = (),
    jobs: Jobs = 1,
    progress: Progress | None = None,
    answers: bool = False,
) -> Odds:
    inquiry = inquire(scenario, facts, given)._replace(answers=answers)
    found = exact_odds(inquiry, method, progress) or _sampled(inquiry, method, jobs, progress)
    return replace(found, _appendix=tuple if inquiry.given else partial(_appendix, scenario, method.seed))


def exact_odds(inquiry: Inquiry, method: Method, progress: Progress | None = None) -> Odds | None:
    """None if the method calls for a sample, or allows one and exact odds are not quick."""
    from fracas.analysis.exact import exact_weights  # NumPy is slow to import, and `run` does without it.

    if method.trials:
        return None
    battle = battle_of(inquiry.scenario)
    budget = Budget(*FULL_BUDGET, progress) if method.exact else Budget(*QUICK_BUDGET)
    try:
        if not method.exact and varies(battle, _TOO_VARIED_FOR_QUICK_ODDS, budget):
            return None
        weights, unresolved = exact_weights(battle, inquiry.readings(), budget)
    except (OverBudget, MemoryError):
        if method.exact:
            raise TooLarge(TOO_LARGE) from None
        return None
    found = weighed(inquiry, weights, seed=None)
    # What is left out counts for more among the few battles that a condition keeps.
    return replace(found, unresolved=min(1.0, unresolved / kept_weight(weights)) if inquiry.given else unresolved)


def _sampled(inquiry: Inquiry, method: Method, jobs: Jobs, progress: Progress | None) -> Odds:
    from fracas.analysis.sampling import sampled, usual_trials

    usual = partial(usual_trials, inquiry)
    trials = wanted = method.battles(usual)
    may_stop = method.precision and method.stops_when_precise and not inquiry.given
    shortfall = partial(_shortfall, inquiry, method) if may_stop else None
    sample = sampled(inquiry, trials, method.seed, jobs, progress, shortfall)
    while method.precision and inquiry.given and (kept := kept_weight(sample.weights)) < wanted:
        trials = _enough_to_keep(wanted, kept, trials, min(MAX_TRIALS, MOST_MAKING_UP * max(wanted, usual())))
        sample = sampled(inquiry, trials, method.seed, jobs, progress)
    found = weighed(inquiry, sample.weights, method.seed, sample.explained)
    found = replace(found, _extremes=Extremes(inquiry.scenario, trials))
    return found if method.trials else replace(found, _remark=f"{found._remark} {FELL_BACK}".strip())


def _shortfall(inquiry: Inquiry, method: Method, sample: "Sample") -> float:
    """Any range of a number may be asked about, and one of those is an even chance, so numbers never stop it."""
    found = weighed(inquiry, sample.weights, method.seed, sample.explained)
    estimates = (share_of(found, [each]) for outcomes in found.facts.values() for each in outcomes)
    widest = max(max(each.high - each.value, each.value - each.low) for each in estimates)
    has_numbers = any(found.mean(name) is not None for name in found.facts)
    return math.inf if has_numbers or not method.precision else (widest / method.precision) ** 2


def _enough_to_keep(wanted: int, kept: float, trials: int, most: int) -> int:
    """How many battles should leave `wanted` that meet the conditions, when `trials` left `kept`."""
    doubt = 2 * math.sqrt(kept + 1)
    if trials >= most or wanted * trials / (kept + doubt + 1) > most:
        raise BadInput(
            f"only {kept:,.0f} of {trials:,} battles end as given, so this precision would take over {most:,}; "
            "ask for a coarser --precision, or a number of --trials"
        )
    # A few kept battles say little about their share, so the sample then grows by stages.
    growth = (wanted + 2 * math.sqrt(wanted)) / (kept - doubt / 2) if kept > 2 * doubt else min(10, 2 * wanted)
    return min(most, math.ceil(trials * growth))


def _appendix(scenario: Scenario, seed: int) -> Sequence[Block]:
    def odds_of(changes: Mapping[str, object], facts: Sequence[str]) -> dict[str, dict[Value, float]]:
        found = scenario_odds(load(scenario, set=changes), facts, Method(seed))
        return {name: {outcome.value: outcome.p for outcome in outcomes} for name, outcomes in found.facts.items()}

    return battle_of(scenario).appendix(odds_of)

"""Picks the method for a battle's odds."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from fracas.analysis.budget import Budget, OverBudget, Progress
from fracas.analysis.inquiry import Inquiry, inquire
from fracas.analysis.results import Z_95, Odds, weighed
from fracas.analysis.workers import Jobs
from fracas.engine import Block, Value
from fracas.engine.seeds import checked_seed
from fracas.errors import BadInput, TooLarge
from fracas.scenarios import Scenario, load
from fracas.scenarios.loading import battle_of

MAX_TRIALS = 1_000_000_000
FINEST_PRECISION = 0.0001

# Work and seconds: for a first try at exact odds, and when the user insists on them.
QUICK_BUDGET = 100_000, 1.5
FULL_BUDGET = 6_000_000, 100.0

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

    @classmethod
    def of(cls, exact: bool, trials: int | None, precision: float | None, seed: int | None) -> "Method":
        if exact + (trials is not None) + (precision is not None) > 1:
            raise BadInput("ask for exact odds, a number of trials or a precision: only one of them")
        if trials is not None and not 1 <= trials <= MAX_TRIALS:
            raise BadInput(f"trials should be from 1 to {MAX_TRIALS:,}, not {trials:,}")
        if precision is not None and not FINEST_PRECISION <= precision < 0.5:
            raise BadInput(f"precision is a share from {FINEST_PRECISION} to 0.5: for one point either way, give 0.01")
        return cls(checked_seed(seed), exact, trials, precision)

    def budget(self, progress: Progress | None) -> Budget:
        return Budget(*FULL_BUDGET, progress) if self.exact else Budget(*QUICK_BUDGET)

    def battles(self, usual: int) -> int:
        # An even chance has the widest interval, so what is enough for it is enough for all.
        return math.ceil((Z_95 / 2 / self.precision) ** 2) if self.precision else self.trials or usual


def scenario_odds(
    scenario: Scenario,
    facts: Iterable[str] | None,
    method: Method,
    *,
    given: Iterable[str] = (),
    jobs: Jobs = 1,
    progress: Progress | None = None,
) -> Odds:
    inquiry = inquire(scenario, facts, given)
    found = None if method.trials else _exact(inquiry, method.budget(progress))
    if not found:
        if method.exact:
            raise TooLarge(TOO_LARGE)
        found = _sampled(inquiry, method, jobs, progress)
    return replace(found, _appendix=tuple if inquiry.given else partial(_appendix, scenario, method.seed))


def _exact(inquiry: Inquiry, budget: Budget) -> Odds | None:
    from fracas.analysis.exact import exact_weights  # NumPy is slow to import, and `run` does without it.

    try:
        weights, unresolved = exact_weights(battle_of(inquiry.scenario), inquiry.readings(), budget)
    except (OverBudget, MemoryError):
        return None
    return replace(weighed(inquiry.scenario, weights, inquiry.given, seed=None), unresolved=unresolved)


def _sampled(inquiry: Inquiry, method: Method, jobs: Jobs, progress: Progress | None) -> Odds:
    from fracas.analysis.sampling import sampled_weights

    trials = method.battles(battle_of(inquiry.scenario).usual_trials)
    weights = sampled_weights(inquiry, trials, method.seed, jobs, progress)
    found = weighed(inquiry.scenario, weights, inquiry.given, method.seed)
    return found if method.trials else replace(found, _remark=f"{found._remark} {FELL_BACK}".strip())


def _appendix(scenario: Scenario, seed: int) -> Sequence[Block]:
    def odds_of(changes: Mapping[str, object], facts: Sequence[str]) -> dict[str, dict[Value, float]]:
        found = scenario_odds(load(scenario, set=changes), facts, Method(seed))
        return {name: {outcome.value: outcome.p for outcome in outcomes} for name, outcomes in found.facts.items()}

    return battle_of(scenario).appendix(odds_of)

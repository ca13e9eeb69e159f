"""Picks the method for a battle's odds."""

from collections.abc import Iterable
from fnmatch import fnmatchcase

from fracas.analysis.budget import Budget, OverBudget, Progress
from fracas.analysis.results import Odds, outcomes
from fracas.engine import Fact
from fracas.engine.seeds import checked_seed
from fracas.errors import BadInput, TooLarge, unknown
from fracas.scenarios import Scenario, Source, load
from fracas.scenarios.loading import battle_of

MAX_TRIALS = 1_000_000_000

# Work and seconds: for a first try at exact odds, and when the user insists on them.
_QUICK_BUDGET = 120_000, 2.0
_FULL_BUDGET = 6_000_000, 100.0


def odds(
    scenario: Source,
    facts: Iterable[str] | None = None,
    *,
    exact: bool = False,
    trials: int | None = None,
    seed: int | None = None,
    progress: Progress | None = None,
) -> Odds:
    """The distribution of these facts (by default all; `*` matches any part of a name).

    The odds are exact if that is quick, and sampled if not. `exact` insists, raising `TooLarge` past its budget;
    `trials` samples that many battles. `progress` is called with the share of the work that is done.
    """
    scenario = load(scenario)
    wanted, seed = chosen_facts(scenario, facts), checked_seed(seed)
    if exact and trials is not None:
        raise BadInput("ask for exact odds or for a number of trials, not both")
    if trials is not None and not 1 <= trials <= MAX_TRIALS:
        raise BadInput(f"trials should be from 1 to {MAX_TRIALS:,}, not {trials:,}")
    if trials is None:
        try:
            return _exact(scenario, wanted, Budget(*_FULL_BUDGET, progress) if exact else Budget(*_QUICK_BUDGET))
        except OverBudget:
            if exact:
                raise TooLarge(
                    "this battle can go too many ways for exact odds. Sample it instead (--trials 20000), "
                    "or ask for fewer facts (--fact winner) or fewer rounds (--set rounds=2)"
                ) from None
    return _sampled(scenario, wanted, trials or battle_of(scenario).usual_trials, seed, progress)


def chosen_facts(scenario: Scenario, names: Iterable[str] | None) -> dict[str, Fact]:
    known = battle_of(scenario).facts()
    asked = [names] if isinstance(names, str) else list(known if names is None else names)
    matches = {name: [name] if name in known else [k for k in known if fnmatchcase(k, name)] for name in asked}
    if missing := [unknown("fact", name, known) for name, found in matches.items() if not found]:
        raise BadInput(*missing)
    return {name: known[name] for found in matches.values() for name in found}


def _exact(scenario: Scenario, facts: dict[str, Fact], budget: Budget) -> Odds:
    from fracas.analysis.exact import exact_weights  # NumPy is slow to import, and `run` does without it.

    weights, unresolved = exact_weights(battle_of(scenario), facts, budget)
    found = {name: outcomes(values, None) for name, values in weights.items()}
    return Odds(ruleset=scenario.ruleset, title=scenario.title, method="exact", facts=found, unresolved=unresolved)


def _sampled(scenario: Scenario, facts: dict[str, Fact], trials: int, seed: int, progress: Progress | None) -> Odds:
    from fracas.analysis.sampling import sampled_weights

    weights = sampled_weights(battle_of(scenario), facts, trials, seed, progress)
    found = {name: outcomes(values, trials) for name, values in weights.items()}
    return Odds(
        ruleset=scenario.ruleset, title=scenario.title, method="simulated", facts=found, trials=trials, seed=seed
    )

"""Picks the method for a battle's odds."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import partial

from fracas.analysis.budget import Budget, OverBudget, Progress
from fracas.analysis.results import Odds, outcomes
from fracas.engine import Block, Fact, Value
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
    found = None
    if trials is None:
        found = _exact(scenario, wanted, Budget(*_FULL_BUDGET, progress) if exact else Budget(*_QUICK_BUDGET))
    if exact and not found:
        raise TooLarge(
            "this battle can go too many ways for exact odds. Sample it instead (--trials 20000), "
            "or ask for fewer facts (--fact winner) or fewer rounds (--set rounds=2)"
        )
    battle = battle_of(scenario)
    return replace(
        found or _sampled(scenario, wanted, trials or battle.usual_trials, seed, progress),
        _remark="" if found or trials else "It is too large for quick exact odds; --trials asks for more battles.",
        _labels=dict(battle.headlines()),
        _appendix=partial(_appendix, scenario, seed),
    )


def _appendix(scenario: Scenario, seed: int) -> Sequence[Block]:
    def odds_of(changes: Mapping[str, object], facts: Sequence[str]) -> dict[str, dict[Value, float]]:
        found = odds(load(scenario, set=changes), facts, seed=seed)
        return {name: {outcome.value: outcome.p for outcome in outcomes} for name, outcomes in found.facts.items()}

    return battle_of(scenario).appendix(odds_of)


def chosen_facts(scenario: Scenario, names: Iterable[str] | None) -> dict[str, Fact]:
    known = battle_of(scenario).facts()
    asked = [names] if isinstance(names, str) else list(known if names is None else names)
    matches = {name: [name] if name in known else [k for k in known if fnmatchcase(k, name)] for name in asked}
    if missing := [unknown("fact", name, known) for name, found in matches.items() if not found]:
        raise BadInput(*missing)
    return {name: known[name] for found in matches.values() for name in found}


def _exact(scenario: Scenario, facts: dict[str, Fact], budget: Budget) -> Odds | None:
    from fracas.analysis.exact import exact_weights  # NumPy is slow to import, and `run` does without it.

    try:
        weights, unresolved = exact_weights(battle_of(scenario), facts, budget)
    except OverBudget:
        return None
    found = {name: outcomes(values, None) for name, values in weights.items()}
    return Odds(ruleset=scenario.ruleset, title=scenario.title, method="exact", facts=found, unresolved=unresolved)


def _sampled(scenario: Scenario, facts: dict[str, Fact], trials: int, seed: int, progress: Progress | None) -> Odds:
    from fracas.analysis.sampling import sampled_weights

    weights = sampled_weights(battle_of(scenario), facts, trials, seed, progress)
    found = {name: outcomes(values, trials) for name, values in weights.items()}
    return Odds(
        ruleset=scenario.ruleset, title=scenario.title, method="simulated", facts=found, trials=trials, seed=seed
    )

"""What odds come to."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from fracas.engine import Value

Z_95 = 1.959963984540054


@dataclass(frozen=True)
class Outcome:
    """A value of a fact and its probability. When sampled, `low` and `high` are its 95% interval."""

    value: Value
    p: float
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True, kw_only=True)
class Odds:
    """The distribution of each fact at the end of a battle."""

    ruleset: str
    title: str
    method: Literal["exact", "simulated"]
    facts: Mapping[str, tuple[Outcome, ...]]
    #: At most this much probability was left out of an exact answer, in loops that luck can prolong for ever.
    unresolved: float = 0.0
    trials: int | None = None
    seed: int | None = None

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


def same_value(one: Value, other: Value) -> bool:
    """2 is 2.0, but true is not 1."""
    return one == other and isinstance(one, bool) == isinstance(other, bool)


def wilson_interval(share: float, trials: int) -> tuple[float, float]:
    """A 95% interval for a sampled share that stays honest near 0 and 1."""
    spread = Z_95**2 / trials
    centre = (share + spread / 2) / (1 + spread)
    reach = math.sqrt(spread * share * (1 - share) + spread**2 / 4) / (1 + spread)
    return max(0.0, min(share, centre - reach)), min(1.0, max(share, centre + reach))


def outcomes(weights: Mapping[tuple[type, Value], float], trials: int | None) -> tuple[Outcome, ...]:
    """Probabilities, or counts out of so many trials, as outcomes: numbers in order, then words."""
    merged: dict[tuple[bool, bool, Any], float] = {}
    for (_, value), weight in weights.items():
        key = isinstance(value, str), isinstance(value, bool), str(value) if isinstance(value, str) else value
        merged[key] = merged.get(key, 0.0) + weight
    if trials is None:
        return tuple(Outcome(key[2], min(p, 1.0)) for key, p in sorted(merged.items()))
    return tuple(Outcome(key[2], n / trials, *wilson_interval(n / trials, trials)) for key, n in sorted(merged.items()))

"""Sampled figures with their 95% intervals: chances, means, and the difference of two."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from statistics import NormalDist

from fracas.reports.document import percent

Z_95 = 1.959963984540054

# After one, two or three hits Wilson's lower end is too high. These are Poisson's, in hits.
_LOWER_ENDS = {1: 0.0513, 2: 0.3554, 3: 0.8177}
# The same allowance for a mean, as a share of what one battle can move it.
_GRAIN = 0.25
_MOST_DECIMALS = 6


@dataclass(frozen=True)
class Estimate:
    """A chance or a mean with its 95% interval, which has no width only if it is exact.

    One taken from another gives a `Difference`.
    """

    value: float
    low: float
    high: float
    is_chance: bool

    def __str__(self) -> str:
        decimals = _decimals(self.high - self.low)
        value, low, high = (
            percent(n) if self.is_chance else f"{n:z.{decimals}f}" for n in (self.value, self.low, self.high)
        )
        return value if self.low == self.high else f"{value} ({low} to {high})"

    def __sub__(self, other: "Estimate") -> "Difference":
        """Newcombe's interval, for separate samples. Where the two met the same luck it is wider than it need be."""
        gap = self.value - other.value
        below = math.hypot(self.value - self.low, other.high - other.value)
        above = math.hypot(self.high - self.value, other.value - other.low)
        return Difference(gap, gap - below, gap + above, self.is_chance)


@dataclass(frozen=True)
class Difference:
    """How much larger one chance or mean is than another, with its own 95% interval."""

    value: float
    low: float
    high: float
    is_chance: bool

    def is_clear(self, among: int = 1) -> bool:
        """Whether it is more than luck. The more differences it was picked from `among`, the larger it must be."""
        doubt = self.value - self.low if self.value > 0 else self.high - self.value
        return abs(self.value) > doubt * z_among(among) / Z_95 + 1e-12

    def __str__(self) -> str:
        scale, decimals, unit = (100, 1, " points") if self.is_chance else (1, _decimals(self.high - self.low), "")
        value, low, high = (f"{n * scale:+z.{decimals}f}" for n in (self.value, self.low, self.high))
        return value + unit if self.low == self.high else f"{value}{unit} ({low} to {high})"


def _decimals(width: float) -> int:
    """Enough that the two ends of an interval never read alike."""
    return min(_MOST_DECIMALS, max(2, math.ceil(-math.log10(width / 2)))) if width > 0 else 2


def z_among(figures: int) -> float:
    """How many standard errors make so many statements all hold together, 19 times in 20 (Bonferroni)."""
    return Z_95 if figures <= 1 else NormalDist().inv_cdf(1 - 0.025 / figures)


def sampled_chance(share: float, trials: int, z: float = Z_95) -> Estimate:
    """Wilson's interval, widened where there were only a few hits or a few misses."""

    def lower_end(share: float) -> float:
        wilsons = share - _reach(share, share * (1 - share), trials, z)
        return max(0.0, min(wilsons, _LOWER_ENDS.get(round(share * trials), math.inf) / trials))

    return Estimate(share, lower_end(share), max(share, 1 - lower_end(1 - share)), True)


def sampled_mean(
    shares: Collection[tuple[float, float]], trials: int, possible: Collection[float] = (), z: float = Z_95
) -> Estimate:
    """The mean of values that were each seen in some share of the battles. Others are known to be `possible`.

    It is Wilson's reasoning for any number: each end supposes as many more battles at that extreme as could have gone
    unseen. So a count that is seldom above 0 gets an interval that leans upwards, and none has no width.
    """
    seen = [value for value, _ in shares]
    mean = math.fsum(value * share for value, share in shares)
    variance = math.fsum(share * (value - mean) ** 2 for value, share in shares)
    # A little beyond what is known may be possible too, but what has never been negative is taken for a count.
    least, most = min([*seen, *possible]), max([*seen, *possible])
    beyond = max(1, (most - least) / trials)
    least, most = least - beyond if least < 0 else max(0, least - beyond), most + beyond
    grain = _GRAIN * (max(seen) - min(seen)) / trials
    low = mean - grain - _reach(mean - least, variance, trials, z)
    high = mean + grain + _reach(most - mean, variance, trials, z)
    return Estimate(mean, max(low, min(least, mean)), high, False)


def _reach(distance: float, variance: float, trials: int, z: float) -> float:
    """How far towards an extreme at this distance the true mean can lie, and be within z of its own standard errors."""
    if distance <= 0:
        return 0.0
    spread = z * z / trials
    lean = spread * (distance**2 - variance)
    return (lean + math.sqrt(lean**2 + 4 * spread * (1 + spread) * variance * distance**2)) / (
        2 * distance * (1 + spread)
    )

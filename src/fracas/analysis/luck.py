"""Takes luck out of a sample: where a side has rolled too well, its lucky battles count for a little less.

A roll's luck is its reading less the mean reading, so it averages exactly 0. That makes it a control variate: whatever
multiple of it is taken from a result, the mean stays true. Each tenth of the battles is corrected by the multiples
that fit the other nine, so that no battle's own luck bears on them.
"""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import accumulate
from random import Random
from typing import Any, NamedTuple, TypeVar

import numpy as np

from fracas.analysis.columns import Array, Interner
from fracas.analysis.inquiry import Weights
from fracas.engine import Battle, Roll, Value
from fracas.engine.dice import chances
from fracas.engine.events import first_named
from fracas.engine.referee import Sampler
from fracas.engine.state import Snapshot

T = TypeVar("T")
#: A roll's rule, its seat, what it is for, and the first piece that it names.
_Kind = tuple[str, str | None, str, str]
Luck = Mapping[_Kind, float]

_FOLDS = 10
_BATTLES_PER_KIND = 10
_FEWEST_BATTLES = 200
# A kind of roll that few battles make, or an ending that few come to, is too rare to fit.
_COMMON_ROLL, _COMMON_ENDING = 0.25, 20
_WORTHWHILE = 0.95
# Multiples are shrunk by about this share, since those that stand out partly do so by chance.
_RIDGE = 0.15
_GRAIN = 1 << 20


class LuckSampler(Sampler):
    """Rolls as `Sampler` does, and adds up the luck."""

    def __init__(self, battle: Battle, random: Random, start: Snapshot) -> None:
        super().__init__(battle, random, start)
        self.luck = defaultdict[_Kind, float](float)

    def roll(self, roll: Roll[T], rule: str, seat: str | None, what: str, /, **fields: object) -> T:
        outcomes, bounds = _outcomes(roll)
        reading: T
        reading, luck = outcomes[bisect(bounds, self._uniform())]
        self.luck[rule, seat, what, first_named(fields)] += luck
        return reading


@lru_cache(maxsize=1 << 14)
def _outcomes(roll: Roll[Any]) -> tuple[list[tuple[Any, float]], list[float]]:
    """Each reading with its luck. One that is not a number goes by its rank among the readings."""
    readings, shares = zip(*chances(roll), strict=True)
    bounds = list(accumulate(shares))
    ranks = [bound - share / 2 for bound, share in zip(bounds, shares, strict=True)]
    sizes = readings if all(isinstance(reading, int) for reading in readings) else ranks
    mean = sum(size * share for size, share in zip(sizes, shares, strict=True))
    return [(reading, size - mean) for reading, size in zip(readings, sizes, strict=True)], bounds[:-1]


class Trial(NamedTuple):
    luck: Luck
    winner: Value
    values: tuple[Value | None, ...]


class Sample(NamedTuple):
    weights: Weights
    #: For each of those weights, how much of its variance luck explains.
    explained: Weights


def levelled(names: Sequence[str], battles: Sequence[Trial]) -> Sample:
    """Plain counts, unless luck explains enough of who wins. Weights are positive, and sum to the number of battles."""
    fit, sample = _best_fit(battles) if len(battles) >= _FEWEST_BATTLES else None, Sample({}, {})
    for place, name in enumerate(names):
        values = [battle.values[place] for battle in battles]
        totals = sample.weights[name] = {}
        for value, weight in zip(values, fit.weights.tolist() if fit else [1] * len(values), strict=True):
            totals[type(value), value] = totals.get((type(value), value), 0) + weight
        if fit:
            keys, came = _endings(values)
            gains = (came.var(axis=0) - fit.variances(came)) * len(battles)
            sample.explained[name] = dict(zip(keys, gains.tolist(), strict=True))
    return sample


def _best_fit(battles: Sequence[Trial]) -> "_Fit | None":
    """Telling pieces apart says more where they differ much, and only adds noise where they do not."""
    winners = _endings([battle.winner for battle in battles])[1]
    fits = [_Fit(_luck_of(battles, by_piece=by_piece)) for by_piece in (False, True)]
    left = {fit: fit.variances(winners).sum() for fit in fits if fit.weights.min() > 0}
    best = min(left, key=left.__getitem__, default=None)
    return best if best and left[best] < _WORTHWHILE * winners.var(axis=0).sum() else None


def _endings(values: Sequence[Value | None]) -> tuple[list[tuple[type, Value | None]], Array]:
    """The common values, and a column for each that is 1 in the battles that came to it."""
    keys = [(type(value), value) for value in values]
    common = [key for key, count in Counter(keys).items() if _COMMON_ENDING <= count <= len(keys) - _COMMON_ENDING]
    places = {key: place for place, key in enumerate(common)}
    return common, (np.array([places.get(key, -1) for key in keys])[:, None] == np.arange(len(common))).astype(float)


def _luck_of(battles: Sequence[Trial], *, by_piece: bool) -> Array:
    """A row for each battle, and a column for each of the commonest kinds of roll."""
    kinds, places, amounts = Interner(), [], list[float]()
    for row, battle in enumerate(battles):
        places += [kinds.number(kind if by_piece else kind[:-1]) * len(battles) + row for kind in battle.luck]
        amounts += battle.luck.values()
    luck = np.bincount(np.array(places, int), amounts, len(kinds.values) * len(battles)).reshape(-1, len(battles))
    made = np.count_nonzero(luck, axis=1)
    commonest = np.argsort(-made, kind="stable")[: len(battles) // _BATTLES_PER_KIND]
    columns: Array = luck[commonest[made[commonest] > _COMMON_ROLL * len(battles)]].T
    return columns


class _Fit:
    def __init__(self, luck: Array) -> None:
        self._luck, self._folds = luck, []
        #: The corrections are linear in the results, so they come to a weight for each battle, whatever the fact.
        self.weights = np.ones(len(luck))
        for fold in range(_FOLDS):
            is_in = np.arange(len(luck)) % _FOLDS == fold
            others = luck[~is_in] - luck[~is_in].mean(axis=0)
            spread = others.T @ others
            regression = np.linalg.pinv(spread + _RIDGE * np.diag(spread.diagonal()), hermitian=True) @ others.T
            self.weights[~is_in] -= luck[is_in].sum(axis=0) @ regression
            self._folds.append((is_in, regression))
        # Sums of these are exact, so that what always happens has a chance of exactly 1.
        self.weights = np.round(self.weights * _GRAIN) / _GRAIN

    def variances(self, results: Array) -> Array:
        """What is left of each column's variance when luck is taken from it."""
        corrected = results.copy()
        for is_in, regression in self._folds:
            corrected[is_in] -= self._luck[is_in] @ (regression @ results[~is_in])
        left: Array = corrected.var(axis=0)
        return left

"""The sampling table: a crowd while battles resemble each other, and battle by battle when they do not."""

import math
from collections.abc import Callable, Mapping
from functools import cache, partial
from random import Random

import numpy as np

from fracas.analysis.budget import Budget, OverBudget, Progress
from fracas.analysis.columns import Array, Ints
from fracas.analysis.crowd import OTHER_CELLS_PER_ROW, Crowd, Marcher
from fracas.analysis.inquiry import Inquiry, Reading, Weights, add_weights
from fracas.analysis.luck import LuckSampler, Sample, Trial, levelled
from fracas.analysis.scouting import affordable_trials, varies, work_per_battle
from fracas.analysis.tabulation import Tabulator
from fracas.analysis.workers import Jobs, in_order, once_a_worker
from fracas.engine import Battle
from fracas.scenarios.loading import battle_of

_SINGLE_BATCH = 20
# Luck is fitted to this many battles at a time, which bounds the memory.
_BLOCK = 5_000
_FIRST_LOOK, _LOOK_AGAIN = 200.0, 1.02
_SMALLEST_CROWD = 1_000
_MOST_PATHS = 400
# These bound the memory: the parts of all the battles in a batch, and the trees that are kept between batches.
_MOST_CELLS = 20_000_000
_MOST_NODES = 400_000
# A later battle adds far fewer nodes than a pilot.
_THINNING = 8

_TRIALS_PER_PILOT, _MOST_PILOTS = 20, 500
# A crowd gets cheaper as its trees fill in, so the pilots may cost this many times as much as lone battles.
_PILOT_ALLOWANCE = 2
_SPARE_WORK = 10_000
_TOO_VARIED_FOR_A_CROWD = 32
_CROWD_BONUS = 4


class _SamplingMarcher(Marcher):
    random: np.random.Generator

    def worth_merging(self, crowd: Crowd) -> bool:
        return bool(crowd.weight.sum() > 2 * len(crowd.weight))

    def fork(self, tables: Ints, weight: Array) -> tuple[Ints | None, Ints, Array]:
        if weight.max() == 1:
            return None, self._draw(tables), weight
        lengths = self.forest.chance_tables.length.array[tables]
        many = weight >= lengths
        singly = np.repeat(np.arange(len(weight)), weight * ~many)
        branches = [(singly, self._draw(tables[singly]), np.ones(len(singly), np.int64))]
        for length in np.unique(lengths[many]).tolist():
            branches.append(self._deal(np.flatnonzero(many & (lengths == length)), length, tables, weight))
        rows, outcomes, counts = map(np.concatenate, zip(*branches, strict=True))
        return rows, outcomes, counts

    def _draw(self, tables: Ints) -> Ints:
        """A binary search in each row's own table, all at once."""
        known, luck = self.forest.chance_tables, self.random.random(len(tables))
        starts, lengths = known.start.array.take(tables), known.length.array.take(tables)
        entries, lasts = starts.copy(), starts + lengths - 1
        for power in reversed(range(int(lengths.max(initial=1) - 1).bit_length())):
            entries += (known.bound.array.take(np.minimum(entries + ((1 << power) - 1), lasts)) <= luck) << power
        outcomes: Ints = entries - starts
        return outcomes

    def _deal(self, rows: Ints, length: int, tables: Ints, weight: Array) -> tuple[Ints, Ints, Array]:
        known = self.forest.chance_tables
        chances = known.chance.array[known.start.array[tables[rows], None] + np.arange(length)]
        counts = self.random.multinomial(weight[rows], chances / chances.sum(axis=1, keepdims=True))
        row, outcome = np.nonzero(counts)
        return rows[row], outcome, counts[row, outcome]


def usual_trials(inquiry: Inquiry) -> int:
    """How many battles to sample when nobody says."""
    battle = battle_of(inquiry.scenario)
    alone = affordable_trials(battle)
    is_crowded = once_a_worker(_sampler_of, inquiry)().crowd_size(alone)
    return min(battle.usual_trials, alone * _CROWD_BONUS) if is_crowded else alone


class BatchSampler:
    """Samples numbered batches. A batch depends on the seed and its number alone, not on what came before it."""

    def __init__(self, battle: Battle, facts: Mapping[str, Reading]) -> None:
        self._battle, self.facts = battle, facts
        self._marcher: _SamplingMarcher | None = None
        self.crowd_size = cache(self._crowd_size)

    def _crowd_size(self, trials: int) -> int | None:
        """How many battles to march at once, or None if they repeat so seldom that one by one is quicker.

        It tries a small crowd, and goes by counted work rather than the clock, so that a seed always repeats.
        """
        if trials < _SMALLEST_CROWD or varies(self._battle, _TOO_VARIED_FOR_A_CROWD, Budget()):
            return None
        pilots = min(trials // _TRIALS_PER_PILOT, _MOST_PILOTS)
        allowed = _PILOT_ALLOWANCE * pilots * work_per_battle(self._battle) + _SPARE_WORK
        self._marcher = marcher = self._fresh_marcher(Budget(allowed))
        try:
            self.as_crowd(0, 0, pilots)
        except OverBudget:
            return None
        marcher.budget.lift()
        by_cells = _MOST_CELLS // (marcher.layout.width + OTHER_CELLS_PER_ROW)
        return max(pilots, min(by_cells, _THINNING * _MOST_NODES * pilots // len(marcher.forest.children)))

    def _fresh_marcher(self, budget: Budget) -> _SamplingMarcher:
        return _SamplingMarcher(self._battle, self.facts, Tabulator(self._battle, budget, _MOST_PATHS))

    def as_crowd(self, seed: int, batch: int, trials: int) -> Weights:
        if not self._marcher or len(self._marcher.forest.children) > _MOST_NODES:
            self._marcher = self._fresh_marcher(Budget())
        marcher, self._marcher = self._marcher, None  # If it is interrupted, its trees are not to be trusted.
        marcher.random = np.random.default_rng([seed, batch])
        weights = marcher.weigh(marcher.fight(trials), self.facts)
        self._marcher = marcher
        return weights

    def one_by_one(self, seed: int, batch: int, trials: int) -> list[Trial]:
        start, winner, fought = self._battle.state.start(), self._battle.facts()["winner"], []
        for trial in range(trials):
            # Each battle has a stream of its own, so that variants of a scenario are compared on the same luck.
            self._battle.fight(table := LuckSampler(self._battle, Random(f"{seed}/{batch}/{trial}"), start))
            fought.append(Trial(table.luck, winner(table), tuple(read(table) for read in self.facts.values())))
        return fought


def sampled(
    inquiry: Inquiry,
    trials: int,
    seed: int,
    jobs: Jobs,
    progress: Progress | None,
    shortfall: Callable[[Sample], float] | None = None,
) -> Sample:
    """How many of so many battles end on each value of each fact.

    `shortfall` says how many times as large a sample should be. At 1 or less, battles fought one by one stop.
    """
    sampler = once_a_worker(_sampler_of, inquiry)
    crowd, names = sampler().crowd_size(trials), list(sampler().facts)
    size = crowd or _SINGLE_BATCH
    batches = ((batch, min(size, trials - start)) for batch, start in enumerate(range(0, trials, size)))
    total, block, done, next_look = Sample({}, {}), list[Trial](), 0, _FIRST_LOOK if shortfall else math.inf
    for found in in_order(partial(_sample, sampler, bool(crowd), seed), batches, jobs):
        done = min(trials, done + size)
        if isinstance(found, dict):
            add_weights(total.weights, found)
        else:
            block += [trial._replace(luck={}) for trial in found] if inquiry.given else found
        if len(block) >= _BLOCK or done == trials:
            total, block = _joined(total, levelled(names, block)), []
        if shortfall and not crowd and next_look <= done < trials:
            if (lacking := shortfall(so_far := _joined(total, levelled(names, block)))) <= 1:
                return so_far
            # Half the way there, since the shortfall is itself an estimate.
            next_look = done * max(_LOOK_AGAIN, math.sqrt(lacking))
        if progress:
            progress(done / trials)
    return total


def _joined(*samples: Sample) -> Sample:
    total = Sample({}, {})
    for sample in samples:
        add_weights(total.weights, sample.weights)
        add_weights(total.explained, sample.explained)
    return total


def _sample(
    sampler: Callable[[], BatchSampler], crowded: bool, seed: int, batch: tuple[int, int]
) -> Weights | list[Trial]:
    return sampler().as_crowd(seed, *batch) if crowded else sampler().one_by_one(seed, *batch)


def _sampler_of(inquiry: Inquiry) -> BatchSampler:
    return BatchSampler(battle_of(inquiry.scenario), inquiry.readings())

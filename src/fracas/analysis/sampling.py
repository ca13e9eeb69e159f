"""The sampling table: a crowd while battles resemble each other, and battle by battle when they do not."""

import pickle
import threading
from collections.abc import Callable, Mapping
from functools import cache, lru_cache, partial
from random import Random
from typing import Any, TypeVar

import numpy as np

from fracas.analysis.budget import WORK_PER_DECISION, Budget, OverBudget, Progress
from fracas.analysis.columns import Array, Ints
from fracas.analysis.crowd import OTHER_CELLS_PER_ROW, Crowd, Marcher
from fracas.analysis.inquiry import Inquiry, Reading, Weights, add_weights
from fracas.analysis.luck import Fought, LuckSampler, Sample, levelled
from fracas.analysis.tabulation import Tabulator
from fracas.analysis.workers import Jobs, finished
from fracas.engine import Battle, Decision, Part
from fracas.engine.referee import Sampler
from fracas.engine.table import Call
from fracas.scenarios.loading import battle_of

T = TypeVar("T")

_SINGLE_BATCH = 20
# Luck is fitted to this many battles at a time, which bounds the memory.
_BLOCK = 5_000
_FIRST_LOOK, _LOOK_AGAIN = 200.0, 1.05
_SMALLEST_CROWD = 1_000
_MOST_PATHS = 400
# These bound the memory: the parts of all the battles in a batch, and the trees that are kept between batches.
_MOST_CELLS = 20_000_000
_MOST_NODES = 400_000

_TIMED_BATTLES = 3
_WORK_PER_CALL = 0.3
_TRIALS_PER_PILOT, _MOST_PILOTS = 20, 500
# A crowd gets cheaper as its trees fill in, so the pilots may cost this many times as much as lone battles.
_PILOT_ALLOWANCE = 3
_SPARE_WORK = 10_000

# Reading a part takes a microsecond or two in any rule set, and a count of reads is the same on every machine.
_USUAL_READS, _MOST_READS = 4_000_000, 20_000_000
_ENOUGH_TRIALS, _FEWEST_TRIALS = 400, 20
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


class _Stopwatch(Sampler):
    """Fights a battle by itself, counting what that costs in the budget's units."""

    memoises = True

    def __init__(self, battle: Battle, random: Random, budget: Budget) -> None:
        super().__init__(battle, random)
        self._budget = budget

    def call_step(self, call: Call) -> Any:
        self._budget.spend(_WORK_PER_CALL)
        return call.run(self)

    call_query = call_rule = call_step

    def decide(self, decision: Decision[T]) -> T:
        self._budget.spend(WORK_PER_DECISION)
        return decision.unattended()


class _ReadCounter(Sampler):
    reads = 0

    def __getitem__(self, part: Part[T], /) -> T:
        self.reads += 1
        return super().__getitem__(part)


def affordable_trials(battle: Battle) -> int:
    """How many battles can be fought one by one in a few seconds. It waits longer rather than have too few."""
    random, reads, battles = Random(0), 1, 0
    while battles < _TIMED_BATTLES and reads < _USUAL_READS / _ENOUGH_TRIALS:
        battle.fight(table := _ReadCounter(battle, random))
        reads, battles = reads + table.reads, battles + 1
    each = reads / battles
    trials = max(_USUAL_READS / each, min(_ENOUGH_TRIALS, _MOST_READS / each), _FEWEST_TRIALS)
    return min(battle.usual_trials, int(float(f"{trials:.1g}")))


def usual_trials(inquiry: Inquiry) -> int:
    """How many battles to sample when nobody says."""
    battle = battle_of(inquiry.scenario)
    alone = affordable_trials(battle)
    is_crowded = _sampler_for(pickle.dumps(inquiry), threading.get_ident()).crowd_size(alone)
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
        if trials < _SMALLEST_CROWD:
            return None
        alone, random = Budget(), Random(0)
        for _ in range(_TIMED_BATTLES):
            self._battle.fight(_Stopwatch(self._battle, random, alone))
        pilots = min(trials // _TRIALS_PER_PILOT, _MOST_PILOTS)
        allowed = _PILOT_ALLOWANCE * pilots * alone.spent / _TIMED_BATTLES + _SPARE_WORK
        self._marcher = marcher = self._fresh_marcher(Budget(allowed))
        try:
            self.as_crowd(0, 0, pilots)
        except OverBudget:
            return None
        marcher.budget.lift()
        by_cells = _MOST_CELLS // (marcher.layout.width + OTHER_CELLS_PER_ROW)
        return max(pilots, min(by_cells, 4 * _MOST_NODES * pilots // len(marcher.forest.children)))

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

    def one_by_one(self, seed: int, batch: int, trials: int) -> list[Fought]:
        start, winner, fought = self._battle.state.start(), self._battle.facts()["winner"], []
        for trial in range(trials):
            # Each battle has a stream of its own, so that variants of a scenario are compared on the same luck.
            self._battle.fight(table := LuckSampler(self._battle, Random(f"{seed}/{batch}/{trial}"), start))
            fought.append(Fought(table.luck, winner(table), tuple(read(table) for read in self.facts.values())))
        return fought


def sampled(
    inquiry: Inquiry,
    trials: int,
    seed: int,
    jobs: Jobs,
    progress: Progress | None,
    is_enough: Callable[[Sample], bool] | None = None,
) -> Sample:
    """How many of so many battles end on each value of each fact. Battles fought one by one may stop sooner."""
    pickled = pickle.dumps(inquiry)
    sampler = _sampler_for(pickled, threading.get_ident())
    size = (crowd := sampler.crowd_size(trials)) or _SINGLE_BATCH
    batches = ((batch, min(size, trials - start)) for batch, start in enumerate(range(0, trials, size)))
    total, block, done, next_look = Sample({}, {}), list[Fought](), 0, _FIRST_LOOK
    early: dict[int, tuple[int, Any]] = {}
    for (batch, count), found in finished(partial(_sample, pickled, bool(crowd), seed), batches, jobs):
        early[batch] = count, found
        # In their order, so that neither the sums nor the stopping depend on the number of jobs.
        while done // size in early:
            count, found = early.pop(done // size)
            done += count
            if crowd:
                add_weights(total.weights, found)
            else:
                block += [battle._replace(luck={}) for battle in found] if inquiry.given else found
            is_look, is_full = is_enough and done >= next_look, len(block) >= _BLOCK or done == trials
            if block and (is_look or is_full):
                so_far = _joined(total, levelled(list(sampler.facts), block))
                if is_enough and is_look and is_enough(so_far):
                    return so_far
                next_look = done * _LOOK_AGAIN
                total, block = (so_far, []) if is_full else (total, block)
        if progress:
            progress(done / trials)
    return total


def _joined(*samples: Sample) -> Sample:
    total = Sample({}, {})
    for sample in samples:
        add_weights(total.weights, sample.weights)
        add_weights(total.explained, sample.explained)
    return total


def _sample(inquiry: bytes, crowded: bool, seed: int, batch: tuple[int, int]) -> Weights | list[Fought]:
    sampler = _sampler_for(inquiry, threading.get_ident())
    return sampler.as_crowd(seed, *batch) if crowded else sampler.one_by_one(seed, *batch)


@lru_cache(maxsize=1)
def _sampler_for(pickled: bytes, thread: int) -> BatchSampler:
    """A worker keeps its sampler, and the trees that it has grown, from one batch to the next."""
    inquiry: Inquiry = pickle.loads(pickled)
    return BatchSampler(battle_of(inquiry.scenario), inquiry.readings())

"""The sampling table: a crowd while battles resemble each other, and battle by battle when they do not."""

import pickle
import threading
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache, partial
from random import Random
from typing import Any, TypeVar

import numpy as np

from fracas.analysis.budget import Budget, Progress
from fracas.analysis.columns import Array, Ints
from fracas.analysis.crowd import OTHER_CELLS_PER_ROW, Crowd, Marcher
from fracas.analysis.inquiry import Inquiry, Reading, Weights, add_weights, count_ending
from fracas.analysis.tabulation import Tabulator
from fracas.analysis.workers import Jobs, finished
from fracas.engine import Battle, Part, Roll, Tally
from fracas.engine.referee import Sampler
from fracas.engine.state import Snapshot
from fracas.engine.table import Call
from fracas.scenarios.loading import battle_of

T = TypeVar("T")

# A crowd's batch is as many battles as have this many parts between them, which bounds its memory.
_CROWD_CELLS = 6_000_000
_SINGLE_BATCH = 20
_SMALLEST_CROWD = 2_000
_PILOT_BATTLES = 30
_MOST_NOVELTY = 0.3
_MOST_PATHS = 400
# The trees are dropped between batches once they have cost this much work, which bounds their memory.
_MOST_REMEMBERED = 3_000_000


class _SamplingMarcher(Marcher):
    random: np.random.Generator

    def worth_merging(self, crowd: Crowd) -> bool:
        return bool(crowd.weight.sum() > 2 * len(crowd.weight))

    def fork(self, tables: Ints, weight: Array) -> tuple[Ints, Ints, Array]:
        lengths = self.forest.chance_tables.length.array[tables]
        many = weight >= lengths
        few = np.flatnonzero(~many)
        branches = [self._draw_singly(np.repeat(few, weight[few]), tables)]
        for length in np.unique(lengths[many]).tolist():
            branches.append(self._deal(np.flatnonzero(many & (lengths == length)), length, tables, weight))
        rows, outcomes, counts = map(np.concatenate, zip(*branches, strict=True))
        return rows, outcomes, counts

    def _draw_singly(self, rows: Ints, tables: Ints) -> tuple[Ints, Ints, Array]:
        known, table = self.forest.chance_tables, tables[rows]
        entry = np.searchsorted(known.ladder.array, table + self.random.random(len(rows)), side="right")
        outcome = np.minimum(entry - known.start.array[table], known.length.array[table] - 1)
        return rows, outcome, np.ones(len(rows), np.int64)

    def _deal(self, rows: Ints, length: int, tables: Ints, weight: Array) -> tuple[Ints, Ints, Array]:
        known = self.forest.chance_tables
        chances = known.chance.array[known.start.array[tables[rows], None] + np.arange(length)]
        counts = self.random.multinomial(weight[rows], chances / chances.sum(axis=1, keepdims=True))
        row, outcome = np.nonzero(counts)
        return rows[row], outcome, counts[row, outcome]


class _Pilot(Sampler):
    """Fights a battle, noting each different way that a step has gone."""

    memoises = True

    def __init__(self, start: Snapshot, random: Random, ways: Counter[int]) -> None:
        super().__init__(start, random)
        self._ways = ways
        self._heard: list[object] = []

    def _hear(self, answer: T) -> T:
        self._heard.append(answer)
        return answer

    def __getitem__(self, part: Part[T], /) -> T:
        value = super().__getitem__(part)
        return value if isinstance(part, Tally) else self._hear(value)

    def roll(self, roll: Roll[T], rule: str, seat: str | None, what: str, /, **fields: object) -> T:
        return self._hear(super().roll(roll, rule, seat, what))

    def call_step(self, call: Call) -> Any:
        around, self._heard = self._heard, [call.key()]
        result = call.run(self)
        self._ways[hash(tuple(self._heard))] += 1
        self._heard = around
        return self._hear(result)

    call_query = call_step

    def call_rule(self, call: Call) -> Any:
        around, self._heard = self._heard, []
        result = call.run(self)
        self._heard = around
        return self._hear(result)


def novelty(battle: Battle) -> float:
    """The share of steps that went a way of their own in a few battles: Good and Turing's estimate of the unseen."""
    ways: Counter[int] = Counter()
    random = Random(0)
    for _ in range(_PILOT_BATTLES):
        _Pilot(battle.state.start(), random, ways).call_step(Call(battle.fight))
    return sum(count == 1 for count in ways.values()) / ways.total()


class BatchSampler:
    """Samples numbered batches. A batch depends on the seed and its number alone, not on what came before it."""

    def __init__(self, battle: Battle, facts: Mapping[str, Reading]) -> None:
        self._battle, self._facts = battle, facts
        self._marcher: _SamplingMarcher | None = None

    def as_crowd(self, seed: int, batch: int, trials: int) -> Weights:
        if not self._marcher or self._marcher.budget.spent > _MOST_REMEMBERED:
            self._marcher = _SamplingMarcher(self._battle, self._facts, Tabulator(Budget(), _MOST_PATHS))
        self._marcher.random = np.random.default_rng([seed, batch])
        return self._marcher.weigh(trials)

    def one_by_one(self, seed: int, batch: int, trials: int) -> Weights:
        weights: Weights = {}
        start = self._battle.state.start()
        for trial in range(trials):
            # Each battle has a stream of its own, so that variants of a scenario are compared on the same luck.
            self._battle.fight(table := Sampler(start, Random(f"{seed}/{batch}/{trial}")))
            count_ending(weights, self._facts, table)
        return weights


def sampled_weights(inquiry: Inquiry, trials: int, seed: int, jobs: Jobs, progress: Progress | None) -> Weights:
    """How many of so many battles end on each value of each fact."""
    battle = battle_of(inquiry.scenario)
    crowded = trials >= _SMALLEST_CROWD and novelty(battle) <= _MOST_NOVELTY
    size = max(1, _CROWD_CELLS // (len(battle.state.parts) + OTHER_CELLS_PER_ROW)) if crowded else _SINGLE_BATCH
    batches = ((batch, min(size, trials - start)) for batch, start in enumerate(range(0, trials, size)))
    totals: Weights = {}
    done = 0
    for (_, count), weights in finished(partial(_sample, pickle.dumps(inquiry), crowded, seed), batches, jobs):
        add_weights(totals, weights)
        if progress:
            progress((done := done + count) / trials)
    return totals


def _sample(inquiry: bytes, crowded: bool, seed: int, batch: tuple[int, int]) -> Weights:
    sampler = _sampler_for(inquiry, threading.get_ident())
    return sampler.as_crowd(seed, *batch) if crowded else sampler.one_by_one(seed, *batch)


@lru_cache(maxsize=1)
def _sampler_for(pickled: bytes, thread: int) -> BatchSampler:
    """A worker keeps its sampler, and the trees that it has grown, from one batch to the next."""
    inquiry: Inquiry = pickle.loads(pickled)
    return BatchSampler(battle_of(inquiry.scenario), inquiry.readings())

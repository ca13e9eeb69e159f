"""Battles fought one at a time as `run` fights them, so that each can be replayed from its seed."""

import math
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from contextlib import closing
from functools import partial
from random import Random
from typing import Any, NamedTuple

from fracas.analysis.budget import Progress
from fracas.analysis.chances import MAX_TRIALS, MOST_MAKING_UP, Method
from fracas.analysis.derived import RESULT
from fracas.analysis.inquiry import Inquiry, Reading, inquire
from fracas.analysis.scouting import affordable_trials
from fracas.analysis.workers import Jobs, checked_jobs, in_order, once_a_worker
from fracas.engine import Battle, Block, Value
from fracas.engine.referee import Referee, SeededDice
from fracas.errors import BadInput
from fracas.scenarios import Scenario, Source, load
from fracas.scenarios.loading import battle_of

_BATCH = 20
# Short enough to type, and for a spreadsheet to show whole.
_FIRST_SEEDS = 9_000_000_000
# A referee rolls every die and tells every step, which a sample skips.
_SLOWER_THAN_A_SAMPLE = 2
_FEWEST_BATTLES = 20

Record = dict[str, Any]


class Fought(NamedTuple):
    seed: int
    first: str
    #: Each is None if the conditions rule this battle out.
    values: Mapping[str, Value | None]

    @property
    def is_kept(self) -> bool:
        return None not in self.values.values()

    def record(self, columns: Iterable[str]) -> Record:
        return {"seed": self.seed, "first": self.first} | {name: self.values[name] for name in columns}


def battles(
    scenario: Source,
    facts: Iterable[str] | None = None,
    *,
    given: Iterable[str] = (),
    trials: int | None = None,
    seed: int | None = None,
    jobs: Jobs = 1,
    progress: Progress | None = None,
) -> Iterator[Record]:
    """A record of each battle as it is fought, for `pandas.DataFrame`. The arguments are as for `odds`.

    Each has its `seed`, which `run` replays, who went `first`, and these facts (by default all, and `result`).
    """
    inquiry = inquire(loaded := load(scenario), columns_of(loaded, facts), given)
    sample = replayable_sample(inquiry, Method.of(False, trials, None, seed), checked_jobs(jobs), progress)
    return (battle.record(inquiry.facts) for battle in sample if battle.is_kept)


def columns_of(scenario: Scenario, facts: Iterable[str] | None) -> tuple[str, ...]:
    return inquire(scenario, (*scenario.fact_names, RESULT) if facts is None else facts).facts


def usual_battles(scenario: Scenario) -> int:
    """As many as take a few seconds."""
    return max(_FEWEST_BATTLES, affordable_trials(battle_of(scenario)) // _SLOWER_THAN_A_SAMPLE)


def replayable_sample(inquiry: Inquiry, method: Method, jobs: Jobs, progress: Progress | None) -> Iterator[Fought]:
    """A precision counts only the battles that the conditions keep."""
    wanted, done = method.battles(partial(usual_battles, inquiry.scenario)), 0
    most = min(MAX_TRIALS, wanted * MOST_MAKING_UP) if method.precision and inquiry.given else wanted
    with closing(fought(inquiry, most, method.seed, jobs)) as sample:
        for battle in sample:
            yield battle
            done += battle.is_kept or not method.precision
            if progress and done % _BATCH == 0:
                progress(done / wanted)
            if done == wanted:
                return
    raise BadInput(f"only {done:,} of {most:,} battles end as given; ask for a coarser --precision, or for --trials")


def fought(inquiry: Inquiry, trials: int, seed: int, jobs: Jobs) -> Generator[Fought, None, None]:
    """In the same order for any number of jobs."""
    first = math.floor(Random(seed).random() * _FIRST_SEEDS)
    seeds = range(first, first + trials)
    batches = (seeds[start : start + _BATCH] for start in range(0, trials, _BATCH))
    for batch in in_order(partial(_fight, once_a_worker(_set_up, inquiry)), batches, jobs):
        yield from batch


class _Unillustrated(Referee):
    def show(self, rule: str, block: Callable[[], Block]) -> None:
        """Nobody will look at the drawings."""


def _fight(set_up: Callable[[], tuple[Battle, dict[str, Reading]]], seeds: range) -> list[Fought]:
    battle, readings = set_up()
    first, stakes, start, found = battle.facts().get("first"), battle.stakes(), battle.state.start(), []
    for seed in seeds:
        battle.fight(table := _Unillustrated(battle, SeededDice(seed), start))
        values = {name: _plain(reading(table)) for name, reading in readings.items()}
        found.append(Fought(seed, str(first(table) if first else stakes.first(table.events)), values))
    return found


def _set_up(inquiry: Inquiry) -> tuple[Battle, dict[str, Reading]]:
    return battle_of(inquiry.scenario), inquiry.readings()


def _plain(value: Value | None) -> Value | None:
    return str(value) if isinstance(value, str) else value

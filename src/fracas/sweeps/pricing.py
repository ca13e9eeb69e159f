"""Prices units, weapons and traits by fighting forces that are drawn from them at random."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from random import Random
from typing import Unpack

import numpy as np

from fracas.analysis.chances import Method
from fracas.analysis.intervals import Estimate, sampled_mean
from fracas.analysis.workers import Jobs
from fracas.engine.numbers import plain, whole_number
from fracas.errors import BadInput, Fault, unknown
from fracas.scenarios import Source
from fracas.scenarios.duels import ForceFile
from fracas.scenarios.force_files import COSTS, Force
from fracas.sweeps.arena import Arena, Result, muster
from fracas.sweeps.armoury import Armoury, Item, Lineup
from fracas.sweeps.fitting import Fights, Floats, Model
from fracas.sweeps.prices import Check, Price, Prices
from fracas.sweeps.worklist import Settings, Worklist, apart

Pairing = tuple[Lineup, Lineup]

MAX_PAIRINGS = 20_000

_FEWEST_PAIRINGS, _USUAL_PAIRINGS, _PAIRINGS_PER_ITEM = 30, 120, 15
_USUAL_TRIALS = 10
_FEWEST_APPEARANCES = 5
_HELD_OUT = 0.25
_RIVALS_WEIGHED = 12
_DRAWS_PER_LINEUP = 200
# In log odds: a pairing that is nearly even says most about prices.
_USEFUL_LEAD = 1.5
_RESAMPLES = 300
_AVERAGE_UNIT = 100


def points(
    forces: Iterable[ForceFile],
    arena: Source | None = None,
    *,
    costs: Mapping[str, float] | None = None,
    pairings: int | None = None,
    set: Mapping[str, object] | None = None,
    files: Mapping[str, bytes] | None = None,
    **settings: Unpack[Settings],
) -> Prices:
    """Fit what each unit, weapon and trait in these force files is worth, and check that on other forces.

    `costs` adds to the files' printed costs. `pairings` is how many pairs of forces to fit on, and `trials` how many
    battles each fights from each side (by default 10). `arena`, `set` and `files` are as for `matchups`.
    """
    ready, read = muster(forces, arena, set, files)
    armoury = Armoury(list(read.values()))
    printed = _printed_costs(armoury, read.values(), costs or {})
    usual = max(_USUAL_PAIRINGS, _PAIRINGS_PER_ITEM * len(armoury.items))
    wanted = usual if pairings is None else whole_number(pairings, "pairings", _FEWEST_PAIRINGS, MAX_PAIRINGS)
    if not settings.get("exact") and settings.get("trials") is None and settings.get("precision") is None:
        settings["trials"] = _USUAL_TRIALS
    worklist = Worklist(ready.ruleset, ("points", ready.identity(), wanted), settings)
    worklist.expect(wanted + wanted // 3)
    proving = _ProvingGround(ready, armoury, worklist)

    is_unit = np.array([item.kind == "unit" for item in armoury.items])
    blank, rough = Model(np.zeros(len(is_unit)), is_unit), proving.fought(proving.pairings(wanted // 3))
    even = proving.fought(proving.pairings(wanted - wanted // 3, blank.fitted(proving.fights(rough))))
    model = blank.fitted(fights := proving.fights([*rough, *even]))
    worths = _worths(model, fights, armoury.items, printed, worklist.method.seed)
    fresh = proving.fought(proving.pairings(wanted // 3, is_held_out=True))
    return Prices(
        ruleset=ready.ruleset,
        title="Points",
        seed=worklist.method.seed,
        prices=tuple(Price(*item, worth, printed.get(item)) for item, worth in zip(armoury.items, worths, strict=True)),
        pairings=len(fights.scores),
        trials=None if worklist.method.exact else worklist.method.battles(lambda: _USUAL_TRIALS),
        check=_check(model, proving.fights(fresh), armoury.items, printed) if fresh else None,
        illegal=dict(proving.illegal.most_common()),
    )


def _printed_costs(armoury: Armoury, forces: Iterable[Force], more: Mapping[str, float]) -> dict[Item, float]:
    printed: dict[Item, float] = {}
    for force, costs in [*((force, force.document.data.get(COSTS, {})) for force in forces), (None, plain(more))]:
        file = force.document.file if force else None
        if not isinstance(costs, dict):
            raise BadInput(Fault("should be a table of names and their costs", (COSTS,), file=file))
        for name, cost in costs.items():
            items = armoury.named(name, force)
            if not items:
                cause = unknown("unit, weapon or trait", name, [item.name for item in armoury.items])
            elif isinstance(cost, bool) or not isinstance(cost, int | float) or not math.isfinite(cost):
                cause = "should be a number"
            elif force and any(printed.get(item, cost) != cost for item in items):
                cause = "the same thing has another cost elsewhere"
            else:
                printed |= dict.fromkeys(items, cost)
                continue
            line = force.document.line_of((COSTS, name)) if force else None
            raise BadInput(Fault(cause, (COSTS, name), file=file, line=line))
    return printed


class _ProvingGround:
    """Draws pairings and fights them. A quarter of all possible forces are held out of the fit, to check it on."""

    def __init__(self, arena: Arena, armoury: Armoury, worklist: Worklist) -> None:
        self._armoury, self._worklist, self._seed = armoury, worklist, worklist.method.seed
        self._work = partial(_fight, arena, armoury, worklist.method)
        self._random, self._numbered = Random(self._seed), 0
        self.illegal = Counter[str]()

    def _lineups(self, is_held_out: bool) -> Iterator[Lineup]:
        """It ends if there are next to none."""
        while True:
            drawn = (self._armoury.draw(self._random) for _ in range(_DRAWS_PER_LINEUP))
            fitting = (each for each in drawn if (Random(f"{self._seed}/{each}").random() < _HELD_OUT) == is_held_out)
            if not (lineup := next(fitting, None)):
                return
            yield lineup

    def pairings(self, count: int, model: Model | None = None, *, is_held_out: bool = False) -> list[Pairing]:
        """With a model, those that it takes to be near enough to even."""
        lineups, found = self._lineups(is_held_out), []
        for first in islice(self._lineups(is_held_out), count):
            if rivals := [each for each in islice(lineups, _RIVALS_WEIGHED) if each != first]:
                misses = np.zeros(1)
                if model:
                    leads = model.leads(self._amounts([first]), self._amounts(rivals))
                    misses = np.abs(leads - self._random.uniform(-_USEFUL_LEAD, _USEFUL_LEAD)).round(6)
                found.append((first, rivals[int(misses.argmin())]))
        return found

    def fought(self, pairings: Sequence[Pairing]) -> list[tuple[Pairing, float]]:
        """The legal ones, each with its first force's score."""
        tasks = list(enumerate(pairings, start=self._numbered))
        self._numbered += len(tasks)
        results = self._worklist.results(self._work, tasks, Result)
        self.illegal.update(result.error for result in results if result.error)
        return [(pairing, each.score) for pairing, each in zip(pairings, results, strict=True) if not each.error]

    def fights(self, fought: Sequence[tuple[Pairing, float]]) -> Fights:
        if not fought:
            why = next(iter(self.illegal), "they are all alike")
            raise BadInput(f"no forces that were drawn from these files could fight: {why}")
        firsts, seconds = zip(*(pairing for pairing, _ in fought), strict=True)
        return Fights(self._amounts(firsts), self._amounts(seconds), np.array([score for _, score in fought]))

    def _amounts(self, lineups: Iterable[Lineup]) -> Floats:
        return np.array([self._armoury.amounts(lineup) for lineup in lineups], dtype=float)


def _fight(arena: Arena, armoury: Armoury, method: Method, jobs: Jobs, task: tuple[int, Pairing]) -> Result:
    """From each side, so that what a side itself is worth cancels. The first force counts as red."""
    number, pairing = task
    files = dict(zip(("first.json", "second.json"), map(armoury.file_of, pairing), strict=True))
    there = arena.fight("first.json", "second.json", apart(method, (number, 1)), jobs, files)
    back = there if there.error else arena.fight("second.json", "first.json", apart(method, (number, 2)), jobs, files)
    if back.error:
        return back
    return replace(
        there, red_wins=(there.red_wins + back.blue_wins) / 2, blue_wins=(there.blue_wins + back.red_wins) / 2
    )


def _worths(
    model: Model, fights: Fights, items: Sequence[Item], printed: Mapping[Item, float], seed: int
) -> list[Estimate | None]:
    """Intervals come from fitting again on resampled pairings, so they take in the model's misfit as well as luck."""
    is_seen = np.count_nonzero(fights.first - fights.second, axis=0) >= _FEWEST_APPEARANCES
    seen = [item for item, enough in zip(items, is_seen, strict=True) if enough]
    units = [item for item in seen if item.kind == "unit"]
    # Battles give only proportions. The scale is that of the printed costs, and of units' for choice.
    anchors = {item: printed[item] for item in units if printed.get(item)}
    anchors = anchors or {item: printed[item] for item in seen if printed.get(item)}
    anchors = anchors or dict.fromkeys(units, _AVERAGE_UNIT)
    random = np.random.default_rng(seed)
    weights = np.array([model.weights, *(model.fitted(fights.resampled(random)).weights for _ in range(_RESAMPLES))])
    totals = weights[:, [items.index(item) for item in anchors]].sum(axis=1, keepdims=True)
    if np.quantile(totals, 0.025) <= 1e-9:
        drawn = np.isclose(fights.scores, 0.5).mean()
        raise BadInput(
            f"these battles do not show that a larger force does better, so prices have no scale; {drawn:.0%} of "
            "pairings came out even. Try more --pairings or --trials, or an --arena in which forces finish the fight"
        )
    best, *others = weights / np.maximum(totals, 1e-9) * sum(anchors.values())
    lows, highs = np.quantile(others, [0.025, 0.975], axis=0)
    return [
        Estimate(float(value), float(min(low, value)), float(max(high, value)), False) if enough else None
        for value, low, high, enough in zip(best, lows, highs, is_seen, strict=True)
    ]


def _check(model: Model, fights: Fights, items: Sequence[Item], printed: Mapping[Item, float]) -> Check:
    def dearer_scores(prices: Floats) -> Estimate:
        lead = np.sign(((fights.first - fights.second) @ prices).round(9))
        scores = 0.5 + lead * (fights.scores - 0.5)
        found = sampled_mean([(float(score), 1 / len(scores)) for score in scores], len(scores))
        return Estimate(found.value, max(0.0, found.low), min(1.0, found.high), True)

    is_priced = all(item in printed for item in items if item.kind == "unit")
    return Check(
        pairings=len(fights.scores),
        miss=float(np.abs(model.scores(fights.first, fights.second) - fights.scores).mean()),
        by_worth=dearer_scores(model.weights),
        by_cost=dearer_scores(np.array([printed.get(item, 0.0) for item in items])) if is_priced else None,
        by_number=dearer_scores(np.array([float(item.kind == "unit") for item in items])),
    )

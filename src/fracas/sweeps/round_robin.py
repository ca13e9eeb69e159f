"""Every force against every other, from each side."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from itertools import combinations, permutations
from statistics import fmean
from typing import Any, Unpack

from fracas.analysis.chances import Method
from fracas.analysis.intervals import Estimate
from fracas.analysis.results import chance
from fracas.analysis.workers import Jobs
from fracas.engine import Note, Sheet
from fracas.errors import BadInput
from fracas.reports import Bar, Bars, Document, Item, charts
from fracas.reports.document import Chart, percent
from fracas.scenarios import Source
from fracas.scenarios.duels import ForceFile
from fracas.scenarios.force_files import FORCE
from fracas.sweeps.arena import Arena, Result, muster
from fracas.sweeps.results import Study, columns, method_of
from fracas.sweeps.worklist import Settings, Worklist, apart

_EVEN = Estimate(0.5, 0.5, 0.5, True)


@dataclass(frozen=True, kw_only=True)
class Matchups(Study):
    """A score is the share of battles won, where one that neither side wins counts as half."""

    #: Each force's mean score against the others, the best first.
    ratings: Mapping[str, Estimate]
    #: A force's score against another, over both sides. A pair that cannot fight from both is left out.
    scores: Mapping[tuple[str, str], Estimate]
    #: By the force that was red and the one that was blue.
    results: Mapping[tuple[str, str], Result]
    #: Red's mean score, which shows what the side itself is worth.
    red: Estimate

    def to_dict(self) -> dict[str, Any]:
        """What `fracas matchups --json` prints."""
        return {
            "ruleset": self.ruleset,
            "seed": self.seed,
            "ratings": {name: asdict(rating) for name, rating in self.ratings.items()},
            "scores": self.to_records(),
            "results": [{"red": red, "blue": blue, **asdict(each)} for (red, blue), each in self.results.items()],
            "red": asdict(self.red),
        }

    def to_records(self) -> list[dict[str, Any]]:
        """A row for each force against each other."""
        return [
            {"force": one, "against": other, **columns("score", each)} for (one, other), each in self.scores.items()
        ]

    def _table(self) -> list[list[float | None]]:
        rows = ([self.scores.get((one, other)) for other in self.ratings] for one in self.ratings)
        return [[score.value if score else None for score in row] for row in rows]

    def _charts(self) -> list[Chart]:
        names = list(self.ratings)
        axes = ("Against", names), ("Force", names[::-1])
        return [charts.heat_map("Score", *axes, self._table()[::-1], is_chance=True, is_contest=True)]

    def _answer(self) -> str:
        (best, rating), (second, next_rating), *_ = self.ratings.items()
        # Their battles with each other count for both, so their doubts may add up in full.
        is_clear = rating.low > next_rating.high + 1e-9
        rival = "" if is_clear else f", but {second} {'may be' if rating.low < rating.high else 'is'} as strong"
        pairs = list(combinations(self.ratings, 2))
        upsets = [f"{lower} beats {higher}" for higher, lower in pairs if self._beats(lower, higher, len(pairs))]
        undecided = fmean(1 - each.red_wins - each.blue_wins for each in self.results.values() if not each.error)
        sentences = [f"{best} rates highest, at {rating}{rival}."]
        sentences += [f"Against the ratings, {'; '.join(upsets)}."] if upsets else []
        sentences.append(f"Red, the first side, scores {self.red}.")
        sentences += [f"Neither side wins {percent(undecided)} of battles."] if undecided > 0.0005 else []
        return " ".join(sentences)

    def _beats(self, one: str, other: str, among: int) -> bool:
        score = self.scores.get((one, other), _EVEN)
        return score.value > 0.5 + 1e-9 and (score - _EVEN).is_clear(among)

    def _document(self) -> Document:
        bars = tuple(
            Bar(f"{place}. {name}", each.value, (each.low, each.high) if each.low < each.high else None)
            for place, (name, each) in enumerate(self.ratings.items(), start=1)
        )
        rows = tuple(
            (bar.label, *("" if score is None else percent(score) for score in row))
            for bar, row in zip(bars, self._table(), strict=True)
        )
        items: list[Item] = [
            Note(self._answer()),
            Bars("Ratings", "mean score: a win counts 1, and no winner a half", bars),
            *self._charts(),
            Sheet("Scores", ("Force", *(f"v {place}" for place in range(1, len(bars) + 1))), rows),
        ]
        if illegal := tuple((*pair, each.error) for pair, each in self.results.items() if each.error):
            items.append(Sheet("Illegal, and left out from both sides", ("Red", "Blue", "Why"), illegal))
        trials = [each.trials for each in self.results.values() if not each.error]
        return Document(self.title, method_of(trials, "from each side", self.seed), items)


def matchups(
    forces: Iterable[ForceFile],
    arena: Source | None = None,
    *,
    set: Mapping[str, object] | None = None,
    files: Mapping[str, bytes] | None = None,
    **settings: Unpack[Settings],
) -> Matchups:
    """Play each of these force files against every other, as `red` and as `blue`.

    `arena` is a scenario that has all but its forces, and `set` changes each fight as for `load`. With `files`, the
    forces and their sheets are named among those, and nothing is read from the disk.
    """
    ready, read = muster(forces, arena, set, files)
    if len(read) < 2:
        raise BadInput("name two force files or more")
    titles = [force.document.data[FORCE] for force in read.values()]
    names = {
        file: title if titles.count(title) == 1 else f"{title} ({force.side})"
        for title, (file, force) in zip(titles, read.items(), strict=True)
    }
    worklist, pairs = Worklist(ready.ruleset, ready.identity(), settings), list(permutations(range(len(read)), 2))
    found = worklist.results(partial(_fight, ready, list(read), worklist.method), pairs, Result)
    results = dict(zip(permutations(names.values(), 2), found, strict=True))
    as_red = {
        (red, blue): chance(result.score, result.trials)
        for (red, blue), result in results.items()
        if not result.error and not results[blue, red].error
    }
    if not as_red:
        why = next(result.error for result in found if result.error)
        raise BadInput(f"no two of these forces can fight from both sides: {why}")
    scores = {(one, other): _mean([score, _reversed(as_red[other, one])]) for (one, other), score in as_red.items()}
    ratings = {name: _mean([score for (one, _), score in scores.items() if one == name]) for name, _ in scores}
    return Matchups(
        ruleset=ready.ruleset,
        title="Matchups",
        seed=worklist.method.seed,
        ratings=dict(sorted(ratings.items(), key=lambda rated: -round(rated[1].value, 9))),
        scores=scores,
        results=results,
        red=_mean(list(as_red.values())),
    )


def _fight(arena: Arena, files: Sequence[str], method: Method, jobs: Jobs, pair: tuple[int, int]) -> Result:
    return arena.fight(files[pair[0]], files[pair[1]], apart(method, pair), jobs)


def _reversed(score: Estimate) -> Estimate:
    return Estimate(1 - score.value, 1 - score.high, 1 - score.low, True)


def _mean(parts: Sequence[Estimate]) -> Estimate:
    """Of separate samples, whose doubts add as squares."""
    value = fmean(part.value for part in parts)
    below = math.hypot(*(part.value - part.low for part in parts)) / len(parts)
    above = math.hypot(*(part.high - part.value for part in parts)) / len(parts)
    return Estimate(value, value - below, value + above, True)

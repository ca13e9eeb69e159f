"""Whether two scenarios really differ, from pairs of battles that meet the same luck."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from random import Random
from typing import Any, NamedTuple, TypeVar, Unpack

from fracas.analysis.chances import MAX_TRIALS, Method, exact_odds
from fracas.analysis.extremes import Extremes
from fracas.analysis.inquiry import Inquiry, Weights
from fracas.analysis.intervals import Z_95, Difference, Estimate, sampled_mean
from fracas.analysis.measures import Vocabulary, listed
from fracas.analysis.results import Odds, chance, weighed
from fracas.analysis.scouting import affordable_trials
from fracas.analysis.workers import Jobs
from fracas.engine import Battle, Note, Sheet, Value
from fracas.engine.dice import Roll
from fracas.engine.referee import Sampler, draw
from fracas.errors import BadInput
from fracas.reports import Document, charts
from fracas.reports.document import Chart
from fracas.scenarios import Source, load
from fracas.scenarios.loading import battle_of
from fracas.sweeps.results import Study, columns
from fracas.sweeps.worklist import Settings, Worklist, fingerprint

T = TypeVar("T")

# More battles make larger batches, not more of them, so that memory stays the same.
_SMALLEST_BATCH, _MOST_BATCHES = 50, 256
_FIRST_PAIRS = 200
_ROUNDING = 1e-9


@dataclass(frozen=True)
class Change:
    """A chance or a mean in each scenario."""

    a: Estimate
    b: Estimate
    #: B less A.
    difference: Difference
    #: Whether it is more than luck, allowing for how many figures were compared.
    is_real: bool


@dataclass(frozen=True, kw_only=True)
class Comparison(Study):
    changes: Mapping[str, Change]
    #: The pairs of battles. None if it is exact.
    trials: int | None
    #: The odds of A and of B, from the same battles.
    odds: tuple[Odds, ...] = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        """What `fracas compare --json` prints."""
        changes = {name: asdict(change) for name, change in self.changes.items()}
        return {"ruleset": self.ruleset, "seed": self.seed, "trials": self.trials, "changes": changes}

    def to_records(self) -> list[dict[str, Any]]:
        """A row for each fact."""
        return [
            {
                "fact": name,
                **columns("a", change.a),
                **columns("b", change.b),
                **columns("difference", change.difference),
                "is_real": change.is_real,
            }
            for name, change in self.changes.items()
        ]

    def _charts(self) -> list[Chart]:
        found = {name: change.difference for name, change in self.changes.items()}
        chances = {name: each.value for name, each in found.items() if each.is_chance}
        means = {name: each.value for name, each in found.items() if not each.is_chance}
        drawn = ("Change in chance, in points", chances, True), ("Change in mean", means, False)
        return [charts.shifts(*chart) for chart in drawn if chart[1]]

    def _answer(self) -> str:
        if real := [name for name, change in self.changes.items() if change.is_real]:
            more = f" {len(real)} of these figures differ." if len(real) > 1 else ""
            return f"The change is real: in B, {real[0]} moves by {self.changes[real[0]].difference}.{more}"
        if not self.trials:
            return "The change makes no difference to these figures."
        name, change = next(iter(self.changes.items()))
        return (
            f"There is no difference to see in these battles: {name} moves by {change.difference}. "
            "A smaller one would take more --trials."
        )

    def _document(self) -> Document:
        unclear = "may be luck" if self.trials else "no"
        rows = tuple(
            (name, str(change.a), str(change.b), str(change.difference), "yes" if change.is_real else unclear)
            for name, change in self.changes.items()
        )
        method = f"Sampled from {self.trials or 0:,} pairs of battles (seed {self.seed}), with 95% intervals."
        table = Sheet("", ("Fact", "A", "B", "B less A", "Real"), rows)
        return Document(
            self.title, method if self.trials else "Exact odds.", [Note(self._answer()), *self._charts(), table]
        )


def compare(a: Source, b: Source, facts: Iterable[str] | None = None, **settings: Unpack[Settings]) -> Comparison:
    """How the chance or mean of each fact changes from one scenario to another. Exact where both are.

    A fact that is a word stands for the chance of each of its values. The default is those that odds lead with.
    """
    first, second = load(a), load(b)
    if first.ruleset != second.ruleset:
        raise BadInput(f"A is for {first.ruleset} and B for {second.ruleset}; compare two scenarios of one game")
    names = _shared_facts(battle_of(first), battle_of(second), facts)
    inquiries = Inquiry(first, names, answers=True), Inquiry(second, names, answers=True)
    worklist = Worklist(first.ruleset, (fingerprint(first), fingerprint(second), names), settings)
    found, odds = _exactly(inquiries, worklist.method) or _sampled(inquiries, worklist)
    changes = {
        name: Change(*figures, abs(figures[2].value) > _ROUNDING and figures[2].is_clear(among=len(found)))
        for name, figures in found.items()
    }
    title = first.title if first.title == second.title else f"{first.title} (A) and {second.title} (B)"
    seed, trials = worklist.method.seed, odds[0].trials
    return Comparison(ruleset=first.ruleset, title=title, seed=seed, changes=changes, trials=trials, odds=odds)


def _shared_facts(first: Battle, second: Battle, asked: Iterable[str] | None) -> tuple[str, ...]:
    if not (texts := listed(asked or ())):
        leading = ["winner", *(line.fact for line in first.headlines())]
        return tuple(name for name in dict.fromkeys(leading) if name in second.facts())
    names = Vocabulary.of(first).chosen(texts)
    try:
        return Vocabulary.of(second).chosen(names)
    except BadInput as error:
        raise BadInput(*(f"in B, {fault}" for fault in error.faults)) from None


_Figures = dict[str, tuple[Estimate, Estimate, Difference]]
_Found = tuple[_Figures, tuple[Odds, ...]]


class _Measure(NamedTuple):
    name: str
    fact: str
    is_chance: bool


def _measured(fact: str, value: Value) -> tuple[_Measure, float]:
    """A word counts as 1 for the measure of that word, and so as 0 for those of the others."""
    if isinstance(value, str):
        return _Measure(f"{fact}={value}", fact, True), 1
    return _Measure(fact, fact, isinstance(value, bool)), value


def _in_order(measures: Iterable[_Measure], inquiry: Inquiry) -> list[_Measure]:
    """As the facts were asked for, and the first side's winning first."""
    battle = battle_of(inquiry.scenario)
    wins = [f"winner={battle.side_of(seat)}" for seat in battle.seats]

    def place(measure: _Measure) -> tuple[int, int, str]:
        return inquiry.facts.index(measure.fact), [*wins, measure.name].index(measure.name), measure.name

    return sorted((measure for measure in measures if measure.fact in inquiry.facts), key=place)


def _exactly(inquiries: Sequence[Inquiry], method: Method) -> _Found | None:
    both = []
    means: defaultdict[_Measure, list[float]] = defaultdict(lambda: [0.0, 0.0])
    for place, inquiry in enumerate(inquiries):
        if not (odds := exact_odds(inquiry, method)):
            return None
        both.append(odds)
        for fact, outcomes in odds.facts.items():
            for outcome in outcomes:
                measure, amount = _measured(fact, outcome.value)
                means[measure][place] += amount * outcome.p
    figures = {}
    for measure in _in_order(means, inquiries[0]):
        a, b = (Estimate(mean, mean, mean, measure.is_chance) for mean in means[measure])
        figures[measure.name] = a, b, b - a
    return figures, tuple(both)


class _MatchedLuck(Sampler):
    """Each seat's rolls under each rule have a stream of their own, so that one roll more upsets no others."""

    def __init__(self, battle: Battle, seed: str) -> None:
        super().__init__(battle, Random(seed))
        self._seed = seed
        self._streams: dict[tuple[str, str | None], Random] = {}

    def roll(self, roll: Roll[T], rule: str, seat: str | None, what: str, /, **fields: object) -> T:
        if not (stream := self._streams.get((rule, seat))):
            stream = self._streams[rule, seat] = Random(f"{self._seed}/{rule}/{seat}")
        return draw(roll, stream.random())


@dataclass
class _Counts:
    """How many pairs of battles gave each amount but 0: in A, in B, and as B less A."""

    measure: _Measure
    amounts: tuple[Counter[float], Counter[float], Counter[float]] = field(
        default_factory=lambda: (Counter(), Counter(), Counter())
    )


def _fight_pairs(inquiries: Sequence[Inquiry], seed: int, jobs: Jobs, batch: tuple[int, int]) -> list[_Counts]:
    battles = [(battle_of(inquiry.scenario), inquiry.readings()) for inquiry in inquiries]
    counts: dict[_Measure, _Counts] = {}
    for trial in range(*batch):
        endings = []
        for battle, readings in battles:
            battle.fight(table := _MatchedLuck(battle, f"{seed}/{trial}"))
            values = ((fact, reading(table)) for fact, reading in readings.items())
            endings.append(dict(_measured(fact, value) for fact, value in values if value is not None))
        for measure in endings[0] | endings[1]:
            a, b = (float(ending.get(measure, 0)) for ending in endings)
            if measure not in counts:
                counts[measure] = _Counts(measure)
            for counter, amount in zip(counts[measure].amounts, (a, b, round(b - a, 9)), strict=True):
                if amount:
                    counter[amount] += 1
    return list(counts.values())


def _sampled(inquiries: Sequence[Inquiry], worklist: Worklist) -> _Found:
    """For a precision, it goes on until the differences in chances are that close."""
    method, totals, done = worklist.method, dict[_Measure, _Counts](), 0
    affordable = (affordable_trials(battle_of(inquiry.scenario)) for inquiry in inquiries)
    wanted = method.trials or (_FIRST_PAIRS if method.precision else min(affordable))
    while done < wanted:
        size = max(_SMALLEST_BATCH, math.ceil((wanted - done) / _MOST_BATCHES))
        batches = [(start, min(start + size, wanted)) for start in range(done, wanted, size)]
        for batch in worklist.results(partial(_fight_pairs, inquiries, method.seed), batches, list[_Counts]):
            for counts in batch:
                total = totals.setdefault(counts.measure, _Counts(counts.measure))
                for counter, more in zip(total.amounts, counts.amounts, strict=True):
                    counter.update(more)
        done = wanted
        asked = _in_order(totals, inquiries[0])
        gaps = [paired_chances(totals[each].amounts[2], done) for each in asked if each.is_chance]
        doubt = max((max(gap.high - gap.value, gap.value - gap.low) for gap in gaps), default=0)
        if method.precision and doubt > method.precision:
            wanted = min(MAX_TRIALS, 10 * done, math.ceil(1.05 * done * (doubt / method.precision) ** 2))
    extremes = [Extremes(inquiry.scenario, done) for inquiry in inquiries]
    odds = tuple(
        replace(weighed(inquiry, _weights(inquiry, totals, place, done), method.seed), _extremes=extremes[place])
        for place, inquiry in enumerate(inquiries)
    )
    return {each.name: _figures(totals[each], done, extremes) for each in asked}, odds


def _weights(inquiry: Inquiry, totals: Mapping[_Measure, _Counts], place: int, trials: int) -> Weights:
    """How often each fact had each value in one of the scenarios."""
    weights: Weights = {fact: {} for fact in inquiry.readings()}
    zeros: dict[str, Value] = {}
    for (name, fact, is_chance), counts in totals.items():
        if name == fact:
            zeros[fact] = False if is_chance else 0.0
        for amount, count in counts.amounts[place].items() if fact in weights else ():
            value: Value = name.removeprefix(f"{fact}=") if name != fact else is_chance or amount
            weights[fact][type(value), value] = count
    for fact, counted in weights.items():
        if fact in zeros and (rest := trials - sum(counted.values())):
            counted[type(zeros[fact]), zeros[fact]] = rest
    return weights


def _figures(counts: _Counts, trials: int, extremes: Sequence[Extremes]) -> tuple[Estimate, Estimate, Difference]:
    a, b, gaps = counts.amounts
    if counts.measure.is_chance:
        return chance(a[1] / trials, trials), chance(b[1] / trials, trials), paired_chances(gaps, trials)

    def mean(counter: Counter[float], possible: Sequence[float]) -> Estimate:
        whole = {**counter, 0.0: trials - counter.total()}
        return sampled_mean([(amount, count / trials) for amount, count in whole.items() if count], trials, possible)

    in_a, in_b = (each.of(counts.measure.fact) for each in extremes)
    # However alike the pairs so far, the next could end at opposite extremes.
    ends = [*a, *b, *in_a, *in_b, *[0.0] * (min(a.total(), b.total()) < trials)]
    span = max(1.0, max(ends) - min(ends))
    gap = mean(gaps, (-span, span))
    return mean(a, in_a), mean(b, in_b), Difference(gap.value, gap.low, gap.high, False)


def paired_chances(gaps: Mapping[float, int], trials: int) -> Difference:
    """Bonett and Price's interval, from how many pairs went each way: Wald's, after adding one pair each way."""
    gained, lost = gaps.get(1, 0), gaps.get(-1, 0)
    value, centre = (gained - lost) / trials, (gained - lost) / (trials + 2)
    reach = Z_95 * math.sqrt(((gained + lost + 2) / (trials + 2) - centre**2) / (trials + 2))
    return Difference(value, max(-1.0, min(value, centre - reach)), min(1.0, max(value, centre + reach)), True)

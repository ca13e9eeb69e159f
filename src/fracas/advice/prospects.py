"""A game's odds from where it stands, and how they moved round by round."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial

from fracas.advice.outlook import Outlook
from fracas.analysis.budget import Budget, Progress
from fracas.analysis.chances import Method, scenario_odds
from fracas.analysis.inquiry import Weights, add_weights, chosen_facts, listed
from fracas.analysis.measures import Measure, parse_measure
from fracas.analysis.results import Odds, estimate, weighed
from fracas.analysis.sampling import affordable_trials
from fracas.analysis.workers import Jobs, finished
from fracas.engine import Fact, Position, Value
from fracas.errors import BadInput, TooLarge, unknown
from fracas.games.bookmark import Bookmark
from fracas.games.game import Game, bookmark_of, round_bookmarks
from fracas.scenarios import Source, load
from fracas.sweeps.results import Point, Sweep

_Ending = tuple[tuple[type, Value | None], ...]

_QUICK_PATHS, _QUICK_SECONDS = 2_000, 2.0
_MOST_PATHS, _MOST_SECONDS = 300_000, 100.0
# Futures are fought one by one, so fewer are usual than for a scenario.
_MOST_USUAL_TRIALS = 2_000
_BATCH = 16


def outlook_on(source: Source | Game, seat: str | None) -> Outlook:
    if isinstance(source, Game):
        return Outlook(bookmark_of(source, seat), seat)
    scenario = load(source)
    if seat not in (None, Game.SPECTATOR, *scenario.seats):
        raise BadInput(unknown("seat", str(seat), scenario.seats))
    return Outlook(Bookmark(scenario, {}, (), 0, None), seat)


def prospects(
    outlook: Outlook,
    facts: Iterable[str] | None,
    method: Method,
    *,
    given: Iterable[str] = (),
    jobs: Jobs = 1,
    progress: Progress | None = None,
) -> Odds:
    bookmark, scenario = outlook.bookmark, outlook.bookmark.scenario
    if outlook.seat is None and not (bookmark.questions or bookmark.answers or bookmark.changes):
        return scenario_odds(scenario, facts, method, given=given, jobs=jobs, progress=progress)
    names = chosen_facts(facts, outlook.facts)
    conditions = tuple(parse_measure(text, outlook.facts, scenario.seats) for text in listed(given))
    paths, seconds = (_MOST_PATHS, _MOST_SECONDS) if method.exact else (_QUICK_PATHS, _QUICK_SECONDS)
    read = partial(_ending, names, conditions)
    if futures := None if method.trials else outlook.exactly(read, paths, Budget(seconds=seconds)):
        found = weighed(scenario, _weights(names, futures), conditions, seed=None)
    elif method.exact:
        raise TooLarge("from here the battle can go too many ways for exact odds, or rests on secrets; use --trials")
    else:
        trials, done = method.battles(lambda: min(affordable_trials(outlook.battle), _MOST_USUAL_TRIALS)), 0
        batches = (range(start, min(start + _BATCH, trials)) for start in range(0, trials, _BATCH))
        totals: Weights = {}
        for batch, weights in finished(partial(_sample, outlook, names, conditions, method.seed), batches, jobs):
            add_weights(totals, weights)
            if progress:
                progress((done := done + len(batch)) / trials)
        found = weighed(scenario, totals, conditions, method.seed)
    whose = "" if outlook.seat is None else f", as {outlook.seat or 'a spectator'} knows it"
    return replace(found, _remark=f"From where the battle stands{whose}. {found._remark}".strip())


def _ending(names: tuple[str, ...], given: tuple[Measure, ...], facts: Mapping[str, Fact], p: Position) -> _Ending:
    counts = all(measure.of(facts[measure.fact](p)) for measure in given)
    return tuple((type(value := facts[name](p) if counts else None), value) for name in names)


def _weights(names: tuple[str, ...], endings: Iterable[tuple[_Ending, float]]) -> Weights:
    totals: Weights = {}
    for ending, weight in endings:
        add_weights(totals, {name: {key: weight} for name, key in zip(names, ending, strict=True)})
    return totals


def _sample(outlook: Outlook, names: tuple[str, ...], given: tuple[Measure, ...], seed: int, trials: range) -> Weights:
    return _weights(names, ((outlook.sample(partial(_ending, names, given), seed, trial), 1) for trial in trials))


def odds_by_round(
    game: Game,
    facts: Iterable[str] | None = None,
    *,
    seat: str | None = None,
    trials: int | None = None,
    seed: int | None = None,
    jobs: Jobs = 1,
    progress: Progress | None = None,
) -> Sweep:
    """How the odds stood as each round began, and now, as `seat` knew them then. `facts` are as for `sweep`."""
    method = Method.of(False, trials, None, seed)
    moments = [*round_bookmarks(game, seat), ("The end" if game.over else "Now", bookmark_of(game, seat))]
    known = Outlook(moments[-1][1], seat).facts
    asked = listed(facts or [f"winner={side}" for side in game.seats])
    measures = [parse_measure(text, known, game.seats) for text in asked]
    points = []
    for name, bookmark in moments:
        outlook = Outlook(bookmark, seat)
        knowable = [measure for measure in measures if measure.fact in outlook.facts]
        if knowable:
            found = prospects(outlook, [measure.fact for measure in knowable], method, jobs=jobs)
            points.append(Point({"when": name}, {str(each): estimate(found, each) for each in knowable}, found.trials))
        if progress:
            progress(len(points) / len(moments))
    names = tuple(map(str, measures))
    return Sweep(ruleset=game.ruleset, title=game.title, seed=method.seed, measures=names, points=tuple(points))

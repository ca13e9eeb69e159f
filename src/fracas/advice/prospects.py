"""A game's odds from where it stands, and how they moved round by round."""

from collections.abc import Iterable
from dataclasses import replace

from fracas.advice.outlook import Outlook
from fracas.analysis.budget import Progress
from fracas.analysis.chances import Method, scenario_odds
from fracas.analysis.measures import Vocabulary, listed
from fracas.analysis.results import Odds
from fracas.analysis.workers import Jobs
from fracas.engine.moments import Moment
from fracas.errors import BadInput, TooLarge
from fracas.games.bookmark import Bookmark
from fracas.games.game import Game, bookmark_of, round_bookmarks
from fracas.names import named, respelt
from fracas.scenarios import Source, load
from fracas.scenarios.loading import battle_of
from fracas.sweeps.results import Point, Sweep
from fracas.sweeps.survey import wins_of

_TOO_LARGE = "from here the battle can go too many ways for exact odds, or rests on secrets; use --trials"


def outlook_on(source: Source | Game, seat: str | None) -> Outlook:
    if isinstance(source, Game):
        seat = seat and respelt(seat, source.seats)
        return Outlook(bookmark_of(source, seat), seat)
    scenario = load(source)
    if seat is not None and seat != Game.SPECTATOR:
        seat = named("seat", seat, scenario.seats)
    return Outlook(Bookmark(scenario, Moment.start(battle_of(scenario).state)), seat)


def vocabulary_of(outlook: Outlook) -> Vocabulary:
    """Only the facts that the seat may know."""
    return Vocabulary.of(outlook.battle, outlook.facts, outlook.bookmark.moment)


def prospects(
    outlook: Outlook,
    facts: Iterable[str] | None,
    method: Method,
    *,
    given: Iterable[str] = (),
    jobs: Jobs = 1,
    progress: Progress | None = None,
) -> Odds:
    try:
        found = scenario_odds(outlook.scenario, facts, method, given=given, jobs=jobs, progress=progress, answers=True)
    except TooLarge:
        raise TooLarge(_TOO_LARGE) from None
    whose = "" if outlook.seat is None else f", as {outlook.seat or 'a spectator'} knows it"
    return replace(found, _remark=f"From where the battle stands{whose}. {found._remark}".strip())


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
    seat = seat and respelt(seat, game.seats)
    moments = [*round_bookmarks(game, seat), ("The end" if game.over else "Now", bookmark_of(game, seat))]
    now = Outlook(moments[-1][1], seat)
    names = tuple(listed(facts or wins_of(now.battle)))
    for name in names:
        vocabulary_of(now).measure(name)
    points = []
    for when, bookmark in moments:
        outlook = Outlook(bookmark, seat)
        if knowable := [name for name in names if _is_known(name, vocabulary_of(outlook))]:
            found = prospects(outlook, knowable, method, jobs=jobs)
            points.append(Point({"when": when}, {name: found.estimate(name) for name in knowable}, found.trials))
        if progress:
            progress(len(points) / len(moments))
    return Sweep(ruleset=game.ruleset, title=game.title, seed=method.seed, measures=names, points=tuple(points))


def _is_known(text: str, vocabulary: Vocabulary) -> bool:
    try:
        vocabulary.formula(text)
    except BadInput:
        return False
    return True

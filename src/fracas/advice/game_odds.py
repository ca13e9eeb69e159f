"""A game's odds from where it stands, and how they moved round by round."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, partial
from typing import Any

from fracas.advice.rest_of_battle import RestOfBattle
from fracas.advice.situation import Situation
from fracas.analysis.budget import OverBudget, Progress
from fracas.analysis.chances import Method, scenario_odds
from fracas.analysis.measures import Vocabulary, listed
from fracas.analysis.results import Odds
from fracas.analysis.scouting import affordable_trials
from fracas.analysis.workers import Jobs
from fracas.engine import Board, Dice, Fact, Position, State, Total, Value
from fracas.engine.referee import SingleBoard
from fracas.errors import BadInput, TooLarge
from fracas.games.game import Game
from fracas.names import respelt
from fracas.scenarios import Scenario
from fracas.sweeps.results import Point, Sweep
from fracas.sweeps.survey import wins_of

_TOO_LARGE = "from here the battle can go too many ways for exact odds, or rests on secrets; give a number of trials"
_SEED_DIE = Total(Dice(1, 256))


@lru_cache(maxsize=1)
def rest_of_game(situation: Situation) -> Scenario:
    """As a scenario to work out the odds of."""
    whole, moment = situation.standpoint.scenario, situation.certain
    rest = RestOfBattle(situation.battle, moment, situation.seat, situation.facts) if moment else _Guesswork(situation)
    return _RestOfGame(whole.ruleset, whole.title, whole.data, whole.files, (), rest, situation)


@dataclass(frozen=True)
class _RestOfGame(Scenario):
    _situation: Situation = field(repr=False)

    def __reduce__(self) -> tuple[Any, ...]:
        return rest_of_game, (self._situation,)


class _Guesswork(RestOfBattle):
    """Each time that it is fought, it is in another world. Its one part is the facts that it ends with."""

    def __init__(self, situation: Situation) -> None:
        self._situation, self.battle, self.state = situation, situation.battle, State()
        self.seats = self.battle.seats
        self._ending = self.state.part("ending", _values(situation.facts, situation.standpoint.moment))

    @cached_property
    def usual_trials(self) -> int:  # type: ignore[override]
        """Going by the real battle would give its size away. Setting up a world costs as much as fighting in it."""
        return max(1, affordable_trials(self._situation.world("")[0]) // 2)

    def fight(self, t: Board) -> None:
        if not isinstance(t, SingleBoard):
            raise OverBudget  # No two worlds are alike, so they can only be fought one by one.
        seed = str([t.roll(_SEED_DIE, "", None, "") for _ in range(6)])
        t[self._ending] = _values(*self._situation.play_out((), seed))

    def facts(self) -> Mapping[str, Fact]:
        return {name: partial(self._value, place) for place, name in enumerate(self._situation.facts)}

    def _value(self, place: int, p: Position) -> Value:
        return p[self._ending][place]


def _values(facts: Mapping[str, Fact], p: Position) -> tuple[Value, ...]:
    return tuple(fact(p) for fact in facts.values())


def odds_from(
    situation: Situation,
    facts: Iterable[str] | None,
    method: Method,
    *,
    given: Iterable[str] = (),
    jobs: Jobs = 1,
    progress: Progress | None = None,
) -> Odds:
    rest = rest_of_game(situation)
    try:
        found = scenario_odds(rest, facts, method, given=given, jobs=jobs, progress=progress, answers=True)
    except TooLarge:
        raise TooLarge(_TOO_LARGE) from None
    whose = "" if situation.seat is None else f", as {situation.seat or 'a spectator'} knows it"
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
    moments = [*game.standpoints_by_round(seat), ("The end" if game.over else "Now", game.standpoint(seat))]
    now = Situation(moments[-1][1], seat)
    names = tuple(listed(facts or wins_of(now.battle)))
    for name in names:
        now.vocabulary.measure(name)
    points = []
    for when, standpoint in moments:
        situation = Situation(standpoint, seat)
        if knowable := [name for name in names if _is_known(name, situation.vocabulary)]:
            found = odds_from(situation, knowable, method, jobs=jobs)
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

"""The futures of a game from where it stands, as one seat may suppose them."""

import pickle
import threading
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, partial
from random import Random
from typing import Any, TypeVar, cast

from fracas.advice.continuation import Continuation
from fracas.advice.futures import Future, Imagined, Plan, Roller, Stopped
from fracas.analysis.budget import Budget, OverBudget
from fracas.engine import Battle, Board, Dice, Fact, Position, Roll, State, Total, Value
from fracas.engine.dice import Chances
from fracas.engine.fitting import changed, fit
from fracas.engine.moments import Mark, Moment
from fracas.engine.referee import SingleBoard, draw
from fracas.engine.resuming import Misfit, resume
from fracas.errors import BadInput
from fracas.games.bookmark import Bookmark
from fracas.scenarios.loading import Scenario, battle_of, from_data

T = TypeVar("T")
#: Reads what is wanted from a battle's end, given that battle's facts.
Reader = Callable[[Mapping[str, Fact], Position], T]

_SEED_DIE = Total(Dice(1, 256))


class _NeedsLuck(Exception):
    pass


class _NoLuck(Random):
    def random(self) -> float:
        raise _NeedsLuck

    def getrandbits(self, k: int, /) -> int:
        raise _NeedsLuck


class Outlook:
    """Plays other seats by doctrine, never by their orders, and guesses at what is hidden from this one."""

    def __init__(self, bookmark: Bookmark, seat: str | None) -> None:
        self.bookmark, self.seat = bookmark, seat
        self.battle = battle_of(bookmark.scenario)
        self.world = lru_cache(maxsize=4)(self._world)
        self._chosen = lru_cache(maxsize=None)(self._chosen_with)

    def __reduce__(self) -> tuple[Any, ...]:
        return _revived, (self._pickled,)

    @cached_property
    def _pickled(self) -> bytes:
        return pickle.dumps((self.bookmark, self.seat))

    @cached_property
    def facts(self) -> dict[str, Fact]:
        """Those that the seat may ask about. Even the names of the others could be secrets."""
        facts = self.battle.facts()
        known = facts if self.seat is None else {"winner", *self.battle.known_facts(self.bookmark.moment, self.seat)}
        return {name: fact for name, fact in facts.items() if name in known}

    @cached_property
    def certain(self) -> Moment | None:
        """The moment that the seat supposes, unless its guesses take luck."""
        here = self.bookmark.moment
        if self.seat is None or here.is_over:
            return here
        with suppress(_NeedsLuck):
            if self.battle.imagine(here, self.seat, _NoLuck()) is None:
                return self._guessed(self.seat, _NoLuck())
        return None

    def _guessed(self, seat: str, random: Random) -> Moment:
        here = self.bookmark.moment
        guesses = self.battle.guess(here, seat, random)
        try:
            return changed(self.battle, here, guesses, doubts=False)
        except Misfit:
            return here.with_parts(guesses, len(here.trail) - 1)

    def _world(self, seed: str) -> tuple[Battle, Moment | None, dict[str, Fact]]:
        """One way that things may stand: this battle at some moment, or an imagined one from its start."""
        here, random = self.bookmark.moment, Random(seed)
        if self.certain or self.seat is None:
            return self.battle, self.certain, self.facts
        if (data := self.battle.imagine(here, self.seat, random)) is None:
            return self.battle, self._guessed(self.seat, random), self.facts
        battle = _imagined_battle(data, self.bookmark.scenario.files)
        imagined = battle.facts()
        return battle, None, {name: imagined.get(name) or _always(fact(here)) for name, fact in self.facts.items()}

    def _chosen_with(self, answer: str | None) -> tuple[Mark, ...]:
        here = self.bookmark.moment
        if answer is None or self.bookmark.pending is None:
            return here.chosen
        return fit(self.battle, here.answered(*self.bookmark.pending, answer), doubts=False).moment.chosen

    def sample(self, plan: Plan, luck: str, **limits: Any) -> tuple[Mapping[str, Fact], Future]:
        """One future. Every plan meets the same dice for the same `luck`, so that their differences show sooner."""
        streams: dict[tuple[str, str | None], Random] = {}

        def roller(roll: Roll[Any], rule: str, seat: str | None) -> Any:
            # A stream for each rule and seat keeps futures in step even after one has rolled more dice than another.
            if (rule, seat) not in streams:
                streams[rule, seat] = Random(f"{luck}/{rule}/{seat}")
            return draw(roll, streams[rule, seat].random())

        return self.future(roller, luck, plan, **limits)

    def future(self, roller: Roller, seed: str, plan: Plan = (), **limits: Any) -> tuple[Mapping[str, Fact], Future]:
        """Each seed has a world of its own, or futures would not be independent and intervals would be too narrow."""
        battle, moment, facts = self.world(seed)
        answer = plan[0] if plan else None
        with suppress(Stopped):
            if moment is None:
                table: Future = Imagined(battle, None, self.seat, roller, plan, **limits)
                battle.fight(table)
            else:
                table = Future(battle, moment, self.seat, roller, plan[1:], **limits)
                resume(battle.fight, table, replace(moment, chosen=self._chosen(answer)))
        return facts, table

    def exactly(self, read: Reader[T], budget: Budget, answer: str | None = None) -> Chances[T] | None:
        """Every result with its chance, or None if that is over the budget or rests on luck in guessing."""
        from fracas.analysis.exact import exact_weights

        if not self.certain:
            return None
        rest = Continuation(self.battle, replace(self.certain, chosen=self._chosen(answer)), self.seat, {})
        reading: Any = partial(read, self.facts)
        try:
            weights, _ = exact_weights(rest, {"": reading}, budget)
        except OverBudget:
            return None
        return tuple((cast(T, result), chance) for (_, result), chance in weights[""].items())

    @cached_property
    def scenario(self) -> Scenario:
        """The rest of the game, as a scenario to work out the odds of."""
        rest = Continuation(self.battle, self.certain, self.seat, self.facts) if self.certain else _Guesswork(self)
        whole = self.bookmark.scenario
        return _RestOfGame(whole.ruleset, whole.title, whole.data, whole.files, (), rest, self)


@dataclass(frozen=True)
class _RestOfGame(Scenario):
    _outlook: Outlook = field(repr=False)

    def __reduce__(self) -> tuple[Any, ...]:
        return getattr, (self._outlook, "scenario")


class _Guesswork(Continuation):
    """Each time that it is fought, it is in another world. Its one part is the facts that it ends with."""

    def __init__(self, outlook: Outlook) -> None:
        self._outlook, self.battle, self.seats, self.state = outlook, outlook.battle, outlook.battle.seats, State()
        self._ending = self.state.part("ending", _values(outlook.facts, outlook.bookmark.moment))

    @cached_property
    def usual_trials(self) -> int:  # type: ignore[override]
        """Going by the real battle would give its size away. Setting up a world costs as much as fighting in it."""
        from fracas.analysis.sampling import affordable_trials

        return max(1, affordable_trials(self._outlook.world("")[0]) // 2)

    def fight(self, t: Board) -> None:
        if not isinstance(t, SingleBoard):
            raise OverBudget  # No two worlds are alike, so they can only be fought one by one.
        seed = str([t.roll(_SEED_DIE, "", None, "") for _ in range(6)])
        t[self._ending] = _values(*self._outlook.future(lambda roll, rule, seat: t.roll(roll, rule, seat, ""), seed))

    def facts(self) -> Mapping[str, Fact]:
        return {name: partial(self._value, place) for place, name in enumerate(self._outlook.facts)}

    def _value(self, place: int, p: Position) -> Value:
        return p[self._ending][place]


def _values(facts: Mapping[str, Fact], p: Position) -> tuple[Value, ...]:
    return tuple(fact(p) for fact in facts.values())


def _always(value: T) -> Callable[[Position], T]:
    return lambda p: value


def _revived(pickled: bytes) -> Outlook:
    return _outlook_for(pickled, threading.get_ident())


@lru_cache(maxsize=1)
def _outlook_for(pickled: bytes, thread: int) -> Outlook:
    """A worker sets a game up once, not for each task."""
    return Outlook(*pickle.loads(pickled))


def _imagined_battle(data: dict[str, Any], files: Mapping[str, bytes]) -> Battle:
    """Effects that name a piece or a side that is gone, or that the seat has never seen, are left out."""
    try:
        return battle_of(from_data(data, files))
    except BadInput as error:
        faulty = {fault.field[:-1] for fault in error.faults}

    def sound(effects: Iterable[object], *path: str) -> list[object]:
        return [effect for place, effect in enumerate(effects) if (*path, place) not in faulty]

    kept: dict[str, Any] = {"house_rules": sound(data.get("house_rules", ()), "house_rules")}
    for table in "traits", "statuses":
        written = data.get(table, {}).items()
        kept[table] = {
            name: {"effects": sound(each.get("effects", ()), table, name, "effects")} for name, each in written
        }
    return battle_of(from_data(data | kept, files))

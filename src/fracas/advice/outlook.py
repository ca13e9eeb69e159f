"""The futures of a game from where it stands, as one seat may suppose them."""

import pickle
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cached_property, lru_cache
from random import Random
from typing import Any, TypeVar

from fracas.analysis.budget import Budget, OverBudget
from fracas.analysis.tabulation import Tabulator, TooManyPaths
from fracas.engine import Battle, Board, Decision, Fact, Position, Roll, Table
from fracas.engine.dice import Chances, chances
from fracas.engine.referee import SingleBoard, draw
from fracas.engine.table import Call
from fracas.errors import IllegalAnswer
from fracas.games.bookmark import Bookmark
from fracas.scenarios.loading import battle_of, from_data

T = TypeVar("T")
#: Reads what is wanted from a battle's end, given that battle's facts.
Reader = Callable[[Mapping[str, Fact], Position], T]
Roller = Callable[[Roll[Any], str, str | None], Any]

# Setting up an imagined world costs as much as fighting in it, so each serves several futures.
_FUTURES_PER_WORLD = 8
_HOPELESS = 50


class _NeedsLuck(Exception):
    pass


class _NoLuck(Random):
    """For exact odds, which cannot rest on a guess."""

    def random(self) -> float:
        raise _NeedsLuck

    def getrandbits(self, k: int, /) -> int:
        raise _NeedsLuck


class Outlook:
    """Plays other seats by doctrine, never by their orders, and guesses at what is hidden from this one."""

    def __init__(self, bookmark: Bookmark, seat: str | None) -> None:
        self.bookmark, self.seat = bookmark, seat
        self.battle = battle_of(bookmark.scenario)
        self._world = lru_cache(maxsize=64)(self._imagined_world)

    def __reduce__(self) -> tuple[Any, ...]:
        return _revived, (self._pickled,)

    @cached_property
    def _pickled(self) -> bytes:
        return pickle.dumps((self.bookmark, self.seat))

    @cached_property
    def facts(self) -> dict[str, Fact]:
        """Those that the seat may ask about. Even the names of the others could be secrets."""
        facts = self.battle.facts()
        known = facts if self.seat is None else {"winner", *self.battle.known_facts(self.bookmark.position, self.seat)}
        return {name: fact for name, fact in facts.items() if name in known}

    def sample(self, read: Reader[T], seed: int, trial: int, answer: str | None = None) -> T:
        """One future. Every answer meets the same luck in the same trial, so that their differences show sooner."""
        streams: dict[tuple[str, str | None], Random] = {}

        def roller(roll: Roll[Any], rule: str, seat: str | None) -> Any:
            # A stream for each rule and seat keeps futures in step even after one has rolled more dice than another.
            if (rule, seat) not in streams:
                streams[rule, seat] = Random(f"{seed}/{trial}/{rule}/{seat}")
            return draw(roll, streams[rule, seat].random())

        if world := self._world(seed, trial // _FUTURES_PER_WORLD):
            battle, facts = world
            battle.fight(table := _Imagined(battle, self.seat, roller, answer))
            return read(facts, table)
        return read(self.facts, self.bookmark.play_out(_Policy(self, roller, Random(f"{seed}/{trial}")), answer))

    def exactly(self, read: Reader[T], most_paths: int, budget: Budget, answer: str | None = None) -> Chances[T] | None:
        """Every future with its chance, or None if there are too many or they rest on guesses."""

        def future(t: Table) -> T:
            paths_like_this = 1

            def roller(roll: Roll[Any], rule: str, seat: str | None) -> Any:
                nonlocal paths_like_this
                # One long path shows that it is hopeless well before the count of paths does.
                if (paths_like_this := paths_like_this * len(chances(roll))) > _HOPELESS * most_paths:
                    raise TooManyPaths
                return t.roll(roll, rule, seat, "")

            return read(self.facts, self.bookmark.play_out(_Policy(self, roller, _NoLuck()), answer))

        if self._world(0, 0):
            return None
        tabulator = Tabulator(self.battle, budget, most_paths)
        try:
            futures = tabulator.of_rule(Call(future))
        except (TooManyPaths, OverBudget, _NeedsLuck):
            return None
        return None if tabulator.cut_short else futures

    def _imagined_world(self, seed: int, number: int) -> tuple[Battle, dict[str, Fact]] | None:
        here, random = self.bookmark.position, Random(f"{seed}/world/{number}")
        if self.seat is None or (data := self.battle.imagine(here, self.seat, random)) is None:
            return None
        battle = battle_of(from_data(data, self.bookmark.scenario.files))
        imagined = battle.facts()
        return battle, {name: imagined.get(name) or _always(fact(here)) for name, fact in self.facts.items()}


def _always(value: T) -> Callable[[Position], T]:
    return lambda p: value


def _revived(pickled: bytes) -> Outlook:
    return _outlook_for(pickled, threading.get_ident())


@lru_cache(maxsize=1)
def _outlook_for(pickled: bytes, thread: int) -> Outlook:
    """A worker sets a game up once, not for each task."""
    return Outlook(*pickle.loads(pickled))


class _Policy:
    def __init__(self, outlook: Outlook, roller: Roller, random: Random) -> None:
        self._outlook, self._roller, self._random = outlook, roller, random

    def begin(self, board: Board) -> None:
        if self._outlook.seat is not None:
            for part, value in self._outlook.battle.guess(board, self._outlook.seat, self._random).items():
                board[part] = value

    def roll(self, roll: Roll[T], rule: str, seat: str | None, what: str, /, **fields: object) -> T:
        reading: T = self._roller(roll, rule, seat)
        return reading

    def decide(self, decision: Decision[T]) -> T:
        return decision.unattended() if self._outlook.seat in (None, decision.seat) else decision.doctrine()


class _Imagined(SingleBoard):
    """A battle that picks up where the game stands. The seat's first real choice in it takes the answer, if it can."""

    def __init__(self, battle: Battle, seat: str | None, roller: Roller, answer: str | None) -> None:
        super().__init__(battle)
        self._seat, self._roller, self._answer = seat, roller, answer

    def roll(self, roll: Roll[T], rule: str, seat: str | None, what: str, /, **fields: object) -> T:
        reading: T = self._roller(roll, rule, seat)
        return reading

    def decide(self, decision: Decision[T]) -> T:
        if self._answer is not None and decision.seat == self._seat and len(list(decision.options())) > 1:
            answer, self._answer = self._answer, None
            with suppress(IllegalAnswer):
                return decision.understand(answer)
        return decision.unattended()

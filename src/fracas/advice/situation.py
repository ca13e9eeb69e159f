"""A game where it stands, as one seat may suppose it, and playouts from there."""

import pickle
import threading
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from copy import copy
from dataclasses import replace
from functools import cached_property, lru_cache
from random import Random
from typing import Any, TypeVar

from fracas.advice.paired_dice import PairedDice
from fracas.advice.playouts import ImaginedPlayout, Plan, Playout, Stopped
from fracas.analysis.measures import Vocabulary
from fracas.engine import Battle, Fact, Position
from fracas.engine.fitting import changed, fit
from fracas.engine.moments import Mark, Moment
from fracas.engine.resuming import Misfit, resume
from fracas.errors import BadInput
from fracas.games.game import Game
from fracas.games.standpoint import Standpoint
from fracas.names import named, respelt
from fracas.scenarios import Source, load
from fracas.scenarios.loading import battle_of, from_data

T = TypeVar("T")


class _NeedsLuck(Exception):
    pass


class _NoLuck(Random):
    def random(self) -> float:
        raise _NeedsLuck

    def getrandbits(self, k: int, /) -> int:
        raise _NeedsLuck


class Situation:
    """Other seats play by doctrine, never by their orders, and what is hidden from this one is guessed at.

    For advice, results that the scenario records are not foreseen, and the deciding side plays on as the expert does.
    """

    def __init__(self, standpoint: Standpoint, seat: str | None, for_advice: bool = False) -> None:
        self.standpoint, self.seat, self._for_advice = standpoint, seat, for_advice
        self.battle = battle = battle_of(standpoint.scenario)
        if for_advice and standpoint.pending and (expert := battle.doctrines().get("expert")):
            self.battle = copy(battle)
            self.battle.chosen_doctrines = {**battle.chosen_doctrines, battle.side_of(standpoint.pending[1]): expert}
        self.world = lru_cache(maxsize=4)(self._world)
        self._chosen = lru_cache(maxsize=None)(self._chosen_with)

    @classmethod
    def of(cls, source: Source | Game, seat: str | None) -> "Situation":
        """A scenario stands at its start."""
        if isinstance(source, Game):
            seat = seat and respelt(seat, source.seats)
            return cls(source.standpoint(seat), seat)
        scenario = load(source)
        if seat is not None and seat != Game.SPECTATOR:
            seat = named("seat", seat, scenario.seats)
        return cls(Standpoint(scenario, Moment.start(battle_of(scenario).state)), seat)

    def __reduce__(self) -> tuple[Any, ...]:
        return _revived, (self._pickled,)

    @cached_property
    def _pickled(self) -> bytes:
        return pickle.dumps((self.standpoint, self.seat, self._for_advice))

    @cached_property
    def facts(self) -> dict[str, Fact]:
        """Those that the seat may ask about. Even the names of the others could be secrets."""
        facts = self.battle.facts()
        known = facts if self.seat is None else {"winner", *self.battle.known_facts(self.standpoint.moment, self.seat)}
        return {name: fact for name, fact in facts.items() if name in known}

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary.of(self.battle, self.facts, self.standpoint.moment)

    @cached_property
    def certain(self) -> Moment | None:
        """The moment that the seat supposes, unless its guesses take luck."""
        here = self.standpoint.moment
        if here.is_over:
            return here
        with suppress(_NeedsLuck):
            if self.seat is None or self.battle.imagine(here, self.seat, _NoLuck()) is None:
                return self._guessed(_NoLuck())
        return None

    def _guessed(self, random: Random) -> Moment:
        here = self.standpoint.moment
        guesses = {} if self.seat is None else dict(self.battle.guess(here, self.seat, random))
        guesses |= self.battle.without_hindsight(here) if self._for_advice else {}
        try:
            return changed(self.battle, here, guesses, doubts=False)
        except Misfit:
            return here.with_parts(guesses, len(here.trail) - 1)

    def _world(self, seed: str) -> tuple[Battle, Moment | None, dict[str, Fact]]:
        """One way that things may stand: this battle at some moment, or an imagined one from its start."""
        here, random = self.standpoint.moment, Random(seed)
        if self.certain or self.seat is None:
            return self.battle, self.certain, self.facts
        if (data := self.battle.imagine(here, self.seat, random)) is None:
            return self.battle, self._guessed(random), self.facts
        battle = _imagined_battle(data, self.standpoint.scenario.files)
        imagined = battle.facts()
        return battle, None, {name: imagined.get(name) or _always(fact(here)) for name, fact in self.facts.items()}

    def _chosen_with(self, answer: str | None) -> tuple[Mark, ...]:
        here = self.standpoint.moment
        if answer is None or self.standpoint.pending is None:
            return here.chosen
        return fit(self.battle, here.answered(*self.standpoint.pending, answer), doubts=False).moment.chosen

    def answered(self, moment: Moment, answer: str | None) -> Moment:
        return replace(moment, chosen=self._chosen(answer))

    def play_out(
        self, plan: Plan, seed: str, *, loaded: bool = False, **limits: Any
    ) -> tuple[Mapping[str, Fact], Playout]:
        """Every plan meets the same world and the same dice for one seed, and each seed has its own."""
        (battle, moment, facts), dice = self.world(seed), PairedDice(seed, loaded=loaded)
        with suppress(Stopped):
            if moment is None:
                table: Playout = ImaginedPlayout(battle, None, self.seat, dice, plan, **limits)
                battle.fight(table)
            else:
                table = Playout(battle, moment, self.seat, dice, plan[1:], **limits)
                resume(battle.fight, table, self.answered(moment, plan[0] if plan else None))
        return facts, table


def _always(value: T) -> Callable[[Position], T]:
    return lambda p: value


def _revived(pickled: bytes) -> Situation:
    return _situation_for(pickled, threading.get_ident())


@lru_cache(maxsize=1)
def _situation_for(pickled: bytes, thread: int) -> Situation:
    """A worker sets a game up once, not for each task."""
    return Situation(*pickle.loads(pickled))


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

"""The table that can wait for a person: it fights on from a moment, and stops with another."""

from abc import abstractmethod
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple, Self, TypeVar

from fracas.engine.decisions import NO_ORDER, Decision
from fracas.engine.dice import Faces, Roll
from fracas.engine.events import Audience, Event, Kind, fill
from fracas.engine.moments import FIGHT, TOGETHER, Did, Mark, Moment, meaning, question_name, step_name
from fracas.engine.referee import Referee, SeededDice, Throw, TypedDice
from fracas.engine.resuming import OpenStep, resume
from fracas.engine.ruleset import Battle
from fracas.engine.table import Board, Call
from fracas.engine.throws import Thrown

T = TypeVar("T")
Item = TypeVar("Item")


class Pending(NamedTuple):
    """A decision or a roll that wants an answer."""

    #: Its place in the battle: `12`, or `12.1.0` for the first choice of item 1 among simultaneous ones.
    key: str
    wanted: Decision[Any] | Throw
    audience: Audience

    @property
    def prompt(self) -> str:
        return self.wanted.what if isinstance(self.wanted, Throw) else self.wanted.prompt

    @property
    def answerer(self) -> str | None:
        """Who is asked. A roll that is kept from its own seat falls to the game master."""
        if isinstance(self.wanted, Decision):
            return None if self.wanted.is_game_masters else self.wanted.seat
        return self.wanted.seat if self.audience.seat_throws or self.is_heard else None

    @property
    def is_simultaneous(self) -> bool:
        return "." in self.key

    @property
    def is_heard(self) -> bool:
        return self.audience.includes(self.wanted.seat)


class _Paused(BaseException):
    """It is not an `Exception`, so that no rule can catch it by mistake."""


class PausingReferee(Referee):
    """Follows orders and takes forced choices by itself, and puts every other question to `reply`."""

    memoises = True

    def __init__(self, battle: Battle, moment: Moment | None = None) -> None:
        #: Where it starts and, once it has played, where it has stopped.
        self.moment = moment = moment or Moment.start(battle.state)
        super().__init__(battle, TypedDice(()), moment.snapshot)
        self.battle = battle
        #: What it has stopped for: several, among simultaneous choices.
        self.waiting: list[Pending] = []
        #: The seats whose orders it has followed.
        self.ordered: set[str] = set()
        self.depth = moment.depth
        self._trail = [mark for mark in moment.trail if mark.did is not Did.WAITED]
        self._asked, self._is_told = moment.trail[-1].asked, moment.is_told
        #: The wait that it is in, made as each question begins.
        self._wait = moment.trail[-1]
        self._within: list[int] = []
        self._chosen: list[Mark] = []
        thrown = (mark.reply for mark in reversed(moment.trail) if isinstance(mark.reply, Thrown))
        self._faces: Faces = next((each.faces for each in thrown), ())

    @abstractmethod
    def reply(self, pending: Pending) -> str | Thrown | None:
        """A decision's answer as it is typed, a roll's dice, or None to wait for it."""

    def stamp(self) -> int:
        """How long the record of the battle is, for one who keeps a record."""
        return 0

    def play(self, fight: Callable[[Board], object] | None = None) -> Self:
        """Go on to the end, or until a question has no answer."""
        try:
            resume(fight or self.battle.fight, self, self.moment)
        except _Paused:
            self.moment = Moment((*self._trail, self._wait), tuple(self._chosen))
        else:
            self.moment = Moment((self._mark(Did.FINISHED, FIGHT),))
        return self

    def _mark(self, did: Did, name: str, result: object = None, reply: str | Thrown | None = None) -> Mark:
        if self._is_told:
            self._is_told = False
            self.events.clear()
        return Mark(did, name, tuple(self.values), result, reply, self._asked, self.stamp())

    def call_step(self, call: Call) -> Any:
        if self._within:
            return call.run(self)
        trail = self._trail
        if isinstance(call.function, OpenStep):
            began = call.function.began
        else:
            began, self.depth = len(trail), self.depth + 1
            trail.append(self._mark(Did.BEGAN, step_name(call.function)))
        result = call.run(self)
        trail[began:] = [self._mark(Did.FINISHED, trail[began].name, result)]
        self.depth -= 1
        return result

    def _begin_question(self, name: str) -> None:
        is_resumed = self._wait.did is Did.WAITED and self._wait.asked == self._asked
        if not (self._within or is_resumed):
            self._wait = self._mark(Did.WAITED, name)

    def _end_question(self, did: Did, name: str, result: T, reply: str | Thrown) -> T:
        if self._within:
            self._within[-1] += 1
            # A seat takes its choices in order, so any after the one that it is asked are not yet made.
            if all(question_name(each.wanted.rule, each.wanted.seat) != name for each in self.waiting):
                self._chosen.append(Mark(did, name, self._wait.values, result, reply, self._asked, self._wait.stamp))
        else:
            self._asked += 1
            self._trail.append(self._mark(did, name, result, reply))
        return result

    def together(self, choose: Callable[[Item], T], items: Iterable[Item]) -> list[T]:
        self._begin_question(TOGETHER)
        around, already_waiting, choices = self._within, len(self.waiting), []
        for place, item in enumerate(items):
            self._within = [*around, place, 0]
            with suppress(_Paused):
                choices.append(choose(item))
        self._within = around
        if len(self.waiting) > already_waiting:
            raise _Paused
        if around:
            around[-1] += 1
            return choices
        self._asked += 1
        if made := self._chosen:
            unfinished = [mark._replace(asked=self._trail[-1].asked) for mark in made[:-1]]
            self._trail += [*unfinished, made[-1]._replace(asked=self._asked, stamp=self.stamp())]
        self._chosen = []
        return choices

    def decide(self, decision: Decision[T]) -> T:
        self._begin_question(name := question_name(decision.rule, decision.seat))
        if decision.order is not NO_ORDER:
            self.ordered.add(decision.seat)
            choice = decision.order
        elif not decision.parse and len(few := list(islice(decision.options(), 2))) == 1:
            choice = few[0]
        else:
            choice = meaning(str(self._reply_to(decision)), decision)
        return self._end_question(Did.DECIDED, name, choice, str(decision.spell(choice)))

    def roll(self, roll: Roll[T], rule: str, seat: str | None, what: str, /, **fields: object) -> T:
        if not roll.dice.number:
            self._faces = ()
            return super().roll(roll, rule, seat, what, **fields)
        while True:
            self._begin_question(name := question_name(rule, seat))
            thrown = self._reply_to(Throw(roll, rule, seat, fill(what, fields)))
            assert isinstance(thrown, Thrown)
            made, self._faces = thrown.as_made(roll), thrown.faces
            self.events.append(Event(Kind.ROLL, rule, what, fields, self.audience, seat, made, thrown.faces))
            if made.stands(thrown.faces):
                reading: T = made.read(thrown.faces)
                return self._end_question(Did.ROLLED, name, reading, thrown)
            self._asked += 1

    def retell(self, roll: Roll[Any], rule: str, seat: str | None, what: str, /, **fields: object) -> None:
        self.events.append(Event(Kind.ROLL, rule, what, fields, self.audience, seat, roll, roll.counted(self._faces)))

    @property
    def key(self) -> str:
        """That of the question that is due."""
        return ".".join(map(str, (self._asked, *self._within)))

    def _reply_to(self, wanted: Decision[Any] | Throw) -> str | Thrown:
        pending = Pending(self.key, wanted, self.audience)
        if (reply := self.reply(pending)) is None:
            self.waiting.append(pending)
            raise _Paused
        return reply


class DoctrinePlay(PausingReferee):
    """Answers every question itself, by doctrine and with dice from a seed."""

    def __init__(self, battle: Battle, moment: Moment | None, seed: int) -> None:
        super().__init__(battle, moment)
        self.dice = SeededDice(seed)

    def reply(self, pending: Pending) -> str | Thrown | None:
        if isinstance(wanted := pending.wanted, Throw):
            return Thrown(wanted.roll.dice, self.dice.faces(wanted))
        return wanted.spell(wanted.doctrine())

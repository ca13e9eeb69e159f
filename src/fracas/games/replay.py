"""Waiting for a person is fighting the battle again from its recorded answers, and stopping where they run out."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple, Self, TypeVar

from fracas.engine import NO_ORDER, Audience, Battle, Board, Decision, Dice, Modifier, Part, Roll
from fracas.engine.dice import Faces
from fracas.engine.events import Event, Kind, fill
from fracas.engine.referee import Referee, Throw, TypedDice
from fracas.engine.state import Snapshot
from fracas.engine.table import Call
from fracas.errors import BadInput
from fracas.games import parts
from fracas.games.entries import Answer, Changed, Decided, Rolled
from fracas.games.throws import can_show, modified

T = TypeVar("T")
Item = TypeVar("Item")

#: How a rule fails when the game master has put it in a position that cannot arise.
RULES_FAIL = (ArithmeticError, AssertionError, AttributeError, LookupError, TypeError, ValueError)


class Ask(NamedTuple):
    """A decision or a roll that has no recorded answer."""

    key: str
    wanted: Decision[Any] | Throw
    audience: Audience

    @property
    def seat(self) -> str | None:
        return self.wanted.seat

    @property
    def prompt(self) -> str:
        return self.wanted.what if isinstance(self.wanted, Throw) else self.wanted.prompt


class Misfit(Exception):
    """The record does not fit the battle as the rules now fight it."""

    def __init__(self, entry: object, cause: str) -> None:
        super().__init__(cause)
        self.entry, self.cause = entry, cause


class Waiting(BaseException):
    """Stops a replay. It is not an `Exception`, so that no rule can catch it by mistake."""


class _Finished(NamedTuple):
    """All that a step left behind, so that it need not run again."""

    result: Any
    values: tuple[Any, ...]
    writes: tuple[int, ...]
    events: list[Event]
    steps: int
    questions: int
    changes: int


@dataclass
class Memory:
    """What makes the next replay quick. It holds for as long as answers are only added."""

    steps: dict[int, _Finished] = field(default_factory=dict)
    choices: dict[str, Any] = field(default_factory=dict)
    #: The keys of the recorded answers that have been used.
    used: set[str] = field(default_factory=set)
    #: Whose orders have been followed, and at which question last.
    ordered: dict[str, int] = field(default_factory=dict)
    #: The position at each event, once somebody has stepped back through the story.
    stills: list[Snapshot] = field(default_factory=list)


class Replay(Referee):
    """A referee that takes its answers from a record, then from `fresh`, and stops when that gives none."""

    memoises = True

    def __init__(
        self,
        battle: Battle,
        answers: Mapping[str, Answer],
        fresh: Callable[["Replay", Ask], Answer | None] = lambda table, ask: None,
        changes: Sequence[Changed] = (),
        memory: Memory | None = None,
    ) -> None:
        super().__init__(battle, TypedDice(()))
        self.memory = memory or Memory()
        #: What it has stopped for; several, among simultaneous choices.
        self.waiting: list[Ask] = []
        #: How many questions have been answered. Simultaneous choices count as one.
        self.questions = 0
        self.writes = [0] * len(self.values)
        #: How many events and questions had passed when the innermost unfinished step began.
        self.step_began = (0, 0)
        self._answers, self._fresh = answers, fresh
        self._changes = [(change, parts.locate(battle.state, change.path)) for change in changes]
        self._changes_made = 0
        self._steps = 0
        self._within: list[int] = []

    def play(self, fight: Callable[[Board], object]) -> Self:
        """Go as far as the answers do. Raises `Misfit` if one is not an answer to its question."""
        with suppress(Waiting):
            fight(self)
        self._make_changes()
        return self

    def __getitem__(self, part: Part[T], /) -> T:
        if self._changes:
            self._make_changes()
        value: T = self.values[part.index]
        return value

    def __setitem__(self, part: Part[T], value: T, /) -> None:
        if self._changes:
            self._make_changes()
        self.values[part.index] = value
        self.writes[part.index] += 1

    def snapshot(self) -> Snapshot:
        self._make_changes()
        return super().snapshot()

    def _make_changes(self) -> None:
        while self._changes_made < len(self._changes):
            change, place = self._changes[self._changes_made]
            index = place.part.index
            if len(self.events) < change.events or self.questions < change.questions:
                return
            if self.writes[index] < change.writes:
                return
            try:
                self.values[index] = place.changed(self.values[index], change.value)
            except BadInput as error:
                raise Misfit(change, str(error)) from None
            self._changes_made += 1

    def call_step(self, call: Call) -> Any:
        if self._within:
            return call.run(self)
        number, self._steps = self._steps, self._steps + 1
        if done := self.memory.steps.get(number):
            self.values[:], self.writes[:] = done.values, done.writes
            self.events += done.events
            self._steps, self.questions, self._changes_made = done.steps, done.questions, done.changes
            return done.result
        around, self.step_began = self.step_began, (len(self.events), self.questions)
        result = call.run(self)
        self._remember(number, result)
        self.step_began = around
        return result

    def _remember(self, number: int, result: object) -> None:
        finished = self.memory.steps
        while finished and next(reversed(finished)) > number:
            finished.popitem()  # The steps within this one will not be reached again.
        events = self.events[self.step_began[0] :]
        counters = self._steps, self.questions, self._changes_made
        finished[number] = _Finished(result, tuple(self.values), tuple(self.writes), events, *counters)

    @property
    def _key(self) -> str:
        return ".".join(map(str, (self.questions, *self._within)))

    def _pass_question(self) -> None:
        if self._within:
            self._within[-1] += 1
        else:
            self.questions += 1

    def together(self, choose: Callable[[Item], T], items: Iterable[Item]) -> list[T]:
        around, already_waiting, chosen = self._within, len(self.waiting), []
        for place, item in enumerate(items):
            self._within = [*around, place, 0]
            with suppress(Waiting):
                chosen.append(choose(item))
        self._within = around
        if len(self.waiting) > already_waiting:
            raise Waiting
        self._pass_question()
        return chosen

    def decide(self, decision: Decision[T]) -> T:
        if (key := self._key) not in self.memory.choices:
            self.memory.choices[key] = self._choice(key, decision)
        self._pass_question()
        choice: T = self.memory.choices[key]
        return choice

    def _choice(self, key: str, decision: Decision[T]) -> T:
        if decision.order is not NO_ORDER:
            self.memory.ordered[decision.seat] = self.questions
            return decision.order
        if key not in self._answers and not decision.parse and len(few := list(islice(decision.options(), 2))) == 1:
            return few[0]
        return chosen(self._answer(Ask(key, decision, self.audience)), decision)

    def roll(self, roll: Roll[T], rule: str, seat: str | None, what: str, /, **fields: object) -> T:
        while True:
            made, faces = roll, Faces()
            if roll.dice.number:
                throw = Throw(roll, rule, seat, fill(what, fields))
                made, faces = thrown(self._answer(Ask(self._key, throw, self.audience)), throw)
                self._pass_question()
            self.events.append(Event(Kind.ROLL, rule, what, fields, self.audience, seat, made, faces))
            if made.stands(faces):
                return made.read(faces)

    def _answer(self, ask: Ask) -> Answer:
        answer = self._answers.get(ask.key) or self._fresh(self, ask)
        if answer is None:
            self.waiting.append(ask)
            raise Waiting
        self.memory.used.add(ask.key)
        return answer


def chosen(answer: Answer, decision: Decision[T]) -> T:
    """What a recorded answer to a decision means."""
    if not isinstance(answer, Decided) or (answer.seat, answer.rule) != (decision.seat, decision.rule):
        raise Misfit(answer, f'the rules ask {decision.seat} "{decision.prompt}" there')
    if decision.parse:
        with suppress(BadInput):  # Far quicker than listing the options, where it serves.
            return decision.parse(answer.answer)
    try:
        return decision.understand(answer.answer)
    except BadInput as error:
        raise Misfit(answer, f"the rules refuse it: {error}") from None


def thrown(answer: Answer, throw: Throw) -> tuple[Roll[Any], Faces]:
    """A roll as it was made, with whatever the game master added, and its faces."""
    roll = throw.roll
    if not isinstance(answer, Rolled) or (answer.seat, answer.rule) != (throw.seat, throw.rule):
        raise Misfit(answer, f'the rules roll for "{throw.what}" there')
    if Dice(answer.number, answer.sides) != roll.dice or not can_show(roll, answer.faces):
        raise Misfit(answer, f'the rules roll {roll.dice} for "{throw.what}" there')
    for modifier in answer.modifiers:
        if not (changed := modified(roll, Modifier(*modifier))):
            raise Misfit(answer, f'"{throw.what}" is not a sum, so it takes no modifier; change its faces instead')
        roll = changed
    return roll, answer.faces

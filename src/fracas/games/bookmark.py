"""A game's present position, from which odds and advice fight the rest of the battle thousands of times."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Any, Protocol, TypeVar

from fracas.engine import NO_ORDER, Board, Decision, Roll, Table
from fracas.engine.events import Event
from fracas.engine.referee import SeededDice, SingleBoard, Throw
from fracas.engine.state import Snapshot
from fracas.games.entries import Answer, Changed, Decided
from fracas.games.questions import Question, decision_question, doctrine_entry, roll_entry
from fracas.games.replay import Ask, Memory, Replay, Waiting, chosen
from fracas.games.sitting import Sitting
from fracas.scenarios.loading import Scenario, battle_of

T = TypeVar("T")
Item = TypeVar("Item")

_TELLING = ("tell", "retell", "skip", "heading", "subheading", "show", "heard_by")


class Policy(Protocol):
    """Takes every roll and decision after the bookmark, ordered and forced ones too."""

    def begin(self, board: Board) -> None:
        """Called once, at the bookmark, before anything else. It may overwrite parts."""

    def roll(self, roll: Roll[T], rule: str, seat: str | None, what: str, /, **fields: object) -> T: ...

    def decide(self, decision: Decision[T]) -> T: ...


@dataclass(frozen=True)
class Bookmark:
    """It can be pickled, for another process."""

    scenario: Scenario
    answers: Mapping[str, Answer]
    changes: tuple[Changed, ...]
    #: How many questions lie behind it.
    questions: int
    #: The key of the question that its seat is being asked, if there is one.
    pending: str | None

    def __reduce__(self) -> tuple[Any, ...]:
        return Bookmark, (self.scenario, self.answers, self.changes, self.questions, self.pending)

    @cached_property
    def _arrival(self) -> Replay:
        battle = battle_of(self.scenario)
        return _Arrival(self).play(battle.fight)

    @cached_property
    def _meanings(self) -> dict[tuple[str, str], Any]:
        return {}

    @property
    def position(self) -> Snapshot:
        return self._arrival.snapshot()

    def play_out(self, policy: Policy, answer: str | None = None) -> SingleBoard:
        """Fight the rest of the battle in silence, and give its end. `answer` answers the pending decision."""
        battle_of(self.scenario).fight(table := _Rollout(self, self._arrival.memory, policy, answer))
        return table


class _Arrival(Replay):
    """Stops at the bookmark, even if orders would carry it further."""

    def __init__(self, bookmark: Bookmark) -> None:
        past = {key: answer for key, answer in bookmark.answers.items() if answer.place < bookmark.questions}
        super().__init__(battle_of(bookmark.scenario), past, changes=bookmark.changes)
        self._stop = bookmark.questions

    def together(self, choose: Callable[[Item], T], items: Iterable[Item]) -> list[T]:
        if self.questions == self._stop:
            raise Waiting
        return super().together(choose, items)

    def decide(self, decision: Decision[T]) -> T:
        if self.questions == self._stop:
            raise Waiting
        return super().decide(decision)


class _Rollout(Replay):
    def __init__(self, bookmark: Bookmark, memory: Memory, policy: Policy, answer: str | None) -> None:
        super().__init__(battle_of(bookmark.scenario), bookmark.answers, changes=bookmark.changes, memory=memory)
        self._bookmark, self._policy, self._answer_given = bookmark, policy, answer

    def _has_arrived(self) -> bool:
        if self.listening and self.questions == self._bookmark.questions:
            self._make_changes()
            self.listening = self.memoises = False
            self._changes = []
            # Set on the instance, these cost the rest of the battle nothing.
            vars(self).update({verb: getattr(Table, verb).__get__(self) for verb in _TELLING}, roll=self._policy.roll)
            self._policy.begin(self)
        return not self.listening

    def _remember(self, number: int, result: object) -> None:
        """The memory is shared by every rollout, and already holds all that they have in common."""

    def roll(self, roll: Roll[T], rule: str, seat: str | None, what: str, /, **fields: object) -> T:
        if roll.dice.number and self._has_arrived():
            return self._policy.roll(roll, rule, seat, what, **fields)
        return super().roll(roll, rule, seat, what, **fields)

    def together(self, choose: Callable[[Item], T], items: Iterable[Item]) -> list[T]:
        self._has_arrived()
        return super().together(choose, items)

    def decide(self, decision: Decision[T]) -> T:
        if self.questions > self._bookmark.questions:
            return self._policy.decide(decision)
        if not self._has_arrived():
            return super().decide(decision)
        key, given = self._key, self._answers.get(self._key)
        self._pass_question()
        if key == self._bookmark.pending and self._answer_given is not None:
            meanings, text = self._bookmark._meanings, self._answer_given
            if (key, text) not in meanings:
                meanings[key, text] = decision.understand(text)
            choice: T = meanings[key, text]
            return choice
        return chosen(given, decision) if isinstance(given, Decided) else self._policy.decide(decision)


def bookmark_in(sitting: Sitting, seat: str | None) -> Bookmark:
    journal, questions, ask = sitting.journal, sitting.table().questions, sitting.ask_of(seat)
    answers = _known_to(seat, journal.answers, questions)
    return Bookmark(sitting.scenario, answers, tuple(journal.changes), questions, ask.key if ask else None)


def _known_to(seat: str | None, answers: Mapping[str, Answer], questions: int) -> dict[str, Answer]:
    """Without what other seats have chosen in secret, and not yet shown."""
    return {key: answer for key, answer in answers.items() if answer.place < questions or seat in (None, answer.seat)}


class _Rounds(Replay):
    """Notes where each round begins."""

    def __init__(self, sitting: Sitting) -> None:
        memory = Memory(choices=sitting.table().memory.choices)
        super().__init__(sitting.battle, sitting.journal.answers, changes=sitting.journal.changes, memory=memory)
        self.starts: list[tuple[Event, int]] = []

    def heading(self, rule: str, template: str, /, **fields: object) -> None:
        super().heading(rule, template, **fields)
        self.starts.append((self.events[-1], self.questions))


def bookmarks_by_round(sitting: Sitting, seat: str | None) -> list[tuple[str, Bookmark]]:
    """Each is at the first roll or decision of its round."""
    journal, marks = sitting.journal, []
    for heading, questions in [] if journal.unstirred() else _Rounds(sitting).play(sitting.battle.fight).starts:
        if heading.audience.includes(seat):
            answers = {key: answer for key, answer in journal.answers.items() if answer.place < questions}
            changes = tuple(change for change in journal.changes if change.questions <= questions)
            marks.append((heading.text, Bookmark(sitting.scenario, answers, changes, questions, None)))
    return marks


class _Opening(Replay):
    """Plays by orders, doctrine and a seed, up to a seat's first real choice."""

    def __init__(self, scenario: Scenario, seat: str | None, seed: int, past_orders: bool) -> None:
        self.given: dict[str, Answer] = {}
        super().__init__(battle_of(scenario), self.given, self._unattended)
        self._seat, self._seeded, self._past_orders = seat, SeededDice(seed), past_orders

    def _is_wanted(self, decision: Decision[Any]) -> bool:
        if decision.is_premise or self._seat not in (None, decision.seat):
            return False
        return len(list(islice(decision.options(), 2))) > 1

    def _unattended(self, table: Replay, ask: Ask) -> Answer | None:
        if isinstance(ask.wanted, Throw):
            self.given[ask.key] = roll_entry(ask.key, ask.wanted, self._seeded.faces(ask.wanted), "stream")
        elif not self._is_wanted(ask.wanted):
            self.given[ask.key] = doctrine_entry(ask.key, ask.wanted)
        return self.given.get(ask.key)

    def decide(self, decision: Decision[T]) -> T:
        order = decision.order
        if not self._past_orders and order is not NO_ORDER and self._is_wanted(decision):
            decision = replace(decision, order=NO_ORDER, doctrine=lambda: order)
        return super().decide(decision)


def opening_of(scenario: Scenario, seat: str | None, seed: int) -> tuple[Bookmark, Question] | None:
    """A seat's first open choice (with None, anybody's) or, if orders leave none, its first ordered one."""
    for past_orders in True, False:
        table = _Opening(scenario, seat, seed, past_orders).play(battle_of(scenario).fight)
        for ask in table.waiting:
            if isinstance(ask.wanted, Decision):
                answers = _known_to(ask.seat, table.given, table.questions)
                return Bookmark(scenario, answers, (), table.questions, ask.key), decision_question(1, ask.wanted)
    return None

"""A game's present position, from which odds and advice fight the rest of the battle thousands of times."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol, TypeVar

from fracas.engine import Board, Decision, Roll, Table
from fracas.engine.referee import SingleBoard
from fracas.engine.state import Snapshot
from fracas.games.entries import Answer, Changed, Decided
from fracas.games.replay import Memory, Replay, chosen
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
        past = {key: answer for key, answer in self.answers.items() if answer.place < self.questions}
        return Replay(battle.state, past, changes=self.changes).play(battle.fight)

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


class _Rollout(Replay):
    def __init__(self, bookmark: Bookmark, memory: Memory, policy: Policy, answer: str | None) -> None:
        super().__init__(battle_of(bookmark.scenario).state, bookmark.answers, changes=bookmark.changes, memory=memory)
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
    """For a seat, it leaves out what others have chosen in secret and not yet shown."""
    journal, questions, ask = sitting.journal, sitting.table().questions, sitting.ask_of(seat)
    answers = {
        key: answer
        for key, answer in journal.answers.items()
        if answer.place < questions or seat in (None, answer.seat)
    }
    return Bookmark(sitting.scenario, answers, tuple(journal.changes), questions, ask.key if ask else None)

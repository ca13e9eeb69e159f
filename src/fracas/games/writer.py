"""Carries a battle on: rolls the dice, plays the computer's seats, and writes it all in the journal."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from fracas.analysis.story import facts_known_to
from fracas.engine import Battle, Decision, Position
from fracas.engine.events import Kind
from fracas.engine.moments import Moment
from fracas.engine.pausing import Pending
from fracas.engine.referee import DiceSource, Throw
from fracas.engine.throws import Thrown
from fracas.engine.topics import subjects_of
from fracas.games import entries as e
from fracas.games.journal import Journal
from fracas.games.questions import decision_entry, roll_entry
from fracas.games.replay import Replay, Stretch, is_answer_to, refusal_of
from fracas.games.standing import reply_to

T = TypeVar("T")

#: So that answers which cost nothing cannot go round for ever, a person is asked after this many.
MOST_REPEATS_IN_A_ROUND = 50


@dataclass
class Spare:
    """Answers and overrides that were taken back, to be used again where they fit. Headings part their rounds."""

    entries: dict[int, e.Entry] = field(default_factory=dict)
    #: Its answers lapse once fewer steps than this are open.
    depth: int = 0
    #: Whether an answer serves only a question in the very same words.
    by_prompt: bool = False

    @classmethod
    def of(cls, entries: Iterable[tuple[int, e.Entry]], depth: int = 0, *, by_prompt: bool = False) -> "Spare":
        kept = {n: entry for n, entry in entries if isinstance(entry, e.Answer | e.Changed) or _is_heading(entry)}
        return cls({} if all(map(_is_heading, kept.values())) else kept, depth, by_prompt)

    @property
    def has_change_due(self) -> bool:
        return isinstance(next(iter(self.entries.values()), None), e.Changed)

    def take(self, pending: Pending) -> e.Answer | None:
        for number, entry in self.entries.items():
            if _is_heading(entry):
                break
            if isinstance(entry, e.Answer) and is_answer_to(pending, entry):
                if self.by_prompt and entry.prompt != pending.prompt:
                    continue
                if any(n < number and isinstance(earlier, e.Changed) for n, earlier in self.entries.items()):
                    self.lapse(min(n for n, earlier in self.entries.items() if isinstance(earlier, e.Changed)))
                    break
                del self.entries[number]
                again = {"copy_of": number, "closes": (), "prompt": pending.prompt, "key": pending.key}
                return None if refusal_of(pending, entry) else entry.model_copy(update=again)
        return None

    def begin_round(self) -> None:
        self.lapse(next((number for number, entry in self.entries.items() if _is_heading(entry)), None))

    def lapse(self, last: int | None = None) -> None:
        """Drop the answers up to this entry, or all of them. An override is never dropped."""
        kept = self.entries.items()
        self.entries = {n: entry for n, entry in kept if (last and n > last) or isinstance(entry, e.Changed)}


def _is_heading(entry: e.Entry) -> bool:
    return isinstance(entry, e.Told) and entry.kind == Kind.HEADING


class Writer(Replay):
    """Plays on from the present until a person is needed. `dice` takes the place of the journal's own.

    `waiting` has the questions that were put at this very moment. No standing answer takes one from a person who is
    looking at it.
    """

    def __init__(
        self,
        battle: Battle,
        journal: Journal,
        moment: Moment,
        spare: Spare,
        dice: DiceSource | None,
        waiting: Sequence[Pending],
    ) -> None:
        super().__init__(battle, journal, Stretch(moment, len(journal.lines), len(journal.lines) + 1))
        self._spare, self._dice = spare, dice
        self._shown = set({pending.answerer: pending.key for pending in reversed(waiting)}.values())
        self._put = {pending.key: pending.wanted for pending in waiting}
        self._repeats: Counter[object] = Counter()

    def decide(self, decision: Decision[T]) -> T:
        put = self._put.pop(self.key, None)  # It has listed its options already, which may have been slow.
        return super().decide(put if isinstance(put, Decision) else decision)

    def stamp(self) -> int:
        super().stamp()
        if self._spare.entries and self.depth < self._spare.depth:
            self._spare.lapse()
        return len(self.journal.lines)

    def hear(self, place: int) -> None:
        self.journal.add(told := e.Told.of(self.events[place]))
        if _is_heading(told):
            self._spare.begin_round()
            self._repeats.clear()

    def reply(self, pending: Pending) -> str | Thrown | None:
        self.stamp()
        for number, given in self.script.items():
            if isinstance(given, e.Answer) and is_answer_to(pending, given):
                del self.script[number]
                return given.reply
        answer = self._spare.take(pending)
        if not (answer or self._spare.has_change_due):
            answer = self._by_standing_answer(pending)
            if not (answer or needs_a_person(self.journal, pending, self._dice)):
                answer = self._unattended(pending)
        if answer:
            self.journal.add(answer)
        return answer.reply if answer else None

    def _by_standing_answer(self, pending: Pending) -> e.Decided | None:
        if isinstance(decision := pending.wanted, Throw) or not (given := self.journal.in_force(pending.answerer)):
            return None
        # A seat's simultaneous answers are matched to its questions by their order.
        if pending.key in self._shown or any(_is_ahead_of(pending, other) for other in self.waiting):
            return None
        reply = reply_to(pending, given, self.battle, self.snapshot())
        if reply.by is None or reply.answer is None:
            return None
        self._repeats[repeated := (reply.by.id, pending.answerer, subjects_of(decision))] += 1
        if self._repeats[repeated] > MOST_REPEATS_IN_A_ROUND:
            return None
        entry = decision_entry(pending.key, decision, reply.answer, "standing answer")
        return entry.model_copy(update={"standing": reply.by.id, "closes": (pending.answerer,)})

    def _unattended(self, pending: Pending) -> e.Answer:
        if not isinstance(wanted := pending.wanted, Throw):
            return decision_entry(pending.key, wanted, wanted.spell(wanted.doctrine()), "doctrine")
        if self._dice:
            return roll_entry(pending.key, wanted, self._dice.faces(wanted), "person")
        return roll_entry(pending.key, wanted, self.journal.draw(wanted.roll.dice), "stream")


def _is_ahead_of(pending: Pending, other: Pending) -> bool:
    is_alike = (other.wanted.rule, other.wanted.seat) == (pending.wanted.rule, pending.wanted.seat)
    return is_alike or other.answerer == pending.answerer


def needs_a_person(journal: Journal, pending: Pending, dice: DiceSource | None = None) -> bool:
    seated, wanted = journal.seated[pending.answerer], pending.wanted
    # A side that has been left to a program does not wait for the game master.
    is_left = wanted.seat in journal.delegated or journal.seated[wanted.seat].player != "person"
    if is_left and not isinstance(wanted, Throw) and wanted.is_game_masters:
        return False
    is_asked = seated.typed_dice and not dice if isinstance(wanted, Throw) else seated.player != "computer"
    return is_asked and pending.answerer not in journal.delegated


def viewers(battle: Battle) -> tuple[str | None, ...]:
    return (None, *battle.seats, e.SPECTATOR)


def scenes(battle: Battle, position: Position, *, ended: bool) -> tuple[e.Scene, ...]:
    show = battle.summary if ended else battle.view
    return tuple(
        e.Scene(seat=seat, figures=tuple(show(position, seat)), facts=facts_known_to(seat, battle, position))
        for seat in viewers(battle)
    )

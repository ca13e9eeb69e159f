"""Fights a stretch of a journal again: from a stored moment, on the answers and overrides that follow it."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from fracas.engine import Battle, Decision
from fracas.engine.fitting import changed
from fracas.engine.moments import Moment, meaning
from fracas.engine.pausing import PausingReferee, Pending
from fracas.engine.referee import Throw
from fracas.engine.resuming import Misfit
from fracas.engine.throws import Thrown
from fracas.errors import BadInput
from fracas.games import entries as e
from fracas.games import parts
from fracas.games.journal import Journal


class Stretch(NamedTuple):
    """The live entries between two numbers, and the moment at which they begin."""

    moment: Moment
    after: int
    before: int


def is_answer_to(pending: Pending, entry: e.Entry) -> bool:
    kind = e.Rolled if isinstance(pending.wanted, Throw) else e.Decided
    return isinstance(entry, kind) and (entry.rule, entry.seat) == (pending.wanted.rule, pending.wanted.seat)


def refusal_of(pending: Pending, answer: e.Answer) -> BadInput | None:
    """Why the rules do not take a recorded answer to their question, if they do not."""
    try:
        if isinstance(wanted := pending.wanted, Throw):
            assert isinstance(answer, e.Rolled)
            answer.reply.as_made(wanted.roll)
        else:
            meaning(str(answer.reply), wanted)
    except BadInput as error:
        return error
    return None


class Replay(PausingReferee):
    """Plays a stretch up to its first override, and adds nothing. The rules may have changed since it was played.

    Events need not match. A recorded decision that is not asked is passed over, and doctrine takes a new one.
    """

    def __init__(self, battle: Battle, journal: Journal, stretch: Stretch) -> None:
        moment, after, self.end = stretch
        super().__init__(battle, Moment(moment.trail, is_told=moment.is_told))
        self.journal = journal
        #: The entries that it has yet to come to, by number.
        self.script: dict[int, e.Answer | e.Told] = {}
        self.change: e.Changed | None = None
        self._heard = 0
        # Simultaneous choices that have been made are no part of a stored moment, so they are given again.
        for number, entry in journal.between(min(moment.stamp, after), self.end):
            if number > after and isinstance(entry, e.Changed):
                self.end, self.change = number, entry
                break
            if isinstance(entry, e.Answer) or (number > after and isinstance(entry, e.Told)):
                self.script[number] = entry

    @property
    def unfit(self) -> int | None:
        """Once it has played: the number of the first entry that it could not use."""
        unused = (number for number, entry in self.script.items() if isinstance(entry, e.Answer))
        return next(unused, self.end if self.change else None)

    def stamp(self) -> int:
        for place in range(self._heard, len(self.events)):
            self.hear(place)
        self._heard = len(self.events)
        return next(iter(self.script), self.end) - 1

    def hear(self, place: int) -> None:
        """The event at this place in `events` has been told."""
        if isinstance(self.script.get(number := next(iter(self.script), 0)), e.Told):
            del self.script[number]

    def reply(self, pending: Pending) -> str | Thrown | None:
        self.stamp()
        for number, answer in self._answers():
            # Dice come in a fixed order, so they serve even if a later version has another seat throw them.
            is_roll = isinstance(answer, e.Rolled) and isinstance(pending.wanted, Throw)
            if is_answer_to(pending, answer) or (is_roll and answer.rule == pending.wanted.rule):
                if refusal_of(pending, answer):
                    return None
                self._use(number, answer)
                return answer.reply
            if isinstance(answer, e.Rolled):
                break
        if isinstance(decision := pending.wanted, Decision) and self._is_history(pending):
            return decision.spell(decision.doctrine())
        return None

    def _answers(self) -> Iterator[tuple[int, e.Answer]]:
        return ((number, entry) for number, entry in self.script.items() if isinstance(entry, e.Answer))

    def _use(self, used: int, answer: e.Answer) -> None:
        for number, entry in list(self.script.items()):
            if number > used:
                return
            if number == used or isinstance(entry, e.Told) or entry.place != answer.place:
                del self.script[number]

    def _is_history(self, pending: Pending) -> bool:
        """Whether play went on past this question, and did not only make other choices at the same time."""
        places = set()
        for _, answer in self._answers():
            places.add(answer.place)
            if len(places) > 1 or not (answer.is_simultaneous and pending.is_simultaneous):
                return True
        return False


def replayed(battle: Battle, journal: Journal, stretch: Stretch, kind: type[Replay] = Replay) -> Replay:
    """Play a whole stretch, or as much of it as fits."""
    while True:
        table = kind(battle, journal, stretch).play()
        table.stamp()
        if not table.change or table.unfit != table.end or table.moment.is_over:
            return table
        with suppress(BadInput, Misfit):
            moment = overridden(battle, journal, table.moment, table.change, table.end)
            stretch = Stretch(moment, table.end, stretch.before)
            continue
        return table


def overridden(battle: Battle, journal: Journal, moment: Moment, change: e.Changed, number: int) -> Moment:
    """The moment after an override, whose entry has this number. Raises `BadInput` or `Misfit`."""
    place = parts.locate(battle, change.path)
    changes = {place.part: place.changed(moment[place.part], change.value)}
    # To ask another question, the step runs on from its last mark, which would lose whatever the wait alone holds.
    is_bare = not any(isinstance(entry, e.Answer | e.Changed) for _, entry in journal.between(moment.stamp, number))
    return changed(battle, moment, changes, doubts=True, may_ask_anew=is_bare)

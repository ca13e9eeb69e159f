"""Where a game stands as one seat knows it, for odds and advice to fight on from."""

from dataclasses import dataclass, replace
from typing import Any, TypeVar

from fracas.engine import NO_ORDER, Decision, registry
from fracas.engine.events import Kind
from fracas.engine.fitting import fit
from fracas.engine.moments import UNREAD, Mark, Moment
from fracas.engine.pausing import Pending
from fracas.engine.referee import Throw
from fracas.engine.storing import Codec, Data, Unstorable
from fracas.engine.throws import Thrown
from fracas.errors import BadInput
from fracas.games import entries as e
from fracas.games.base import BaseGame
from fracas.games.replay import Replay
from fracas.games.session import Session
from fracas.scenarios.loading import Scenario, battle_of

T = TypeVar("T")


@dataclass(frozen=True)
class Standpoint:
    """A moment with its scenario, less any choices that its seat has not seen. It can be sent to another process."""

    scenario: Scenario
    moment: Moment
    #: The rule and the seat of the decision that advice is wanted on.
    pending: tuple[str, str] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        chosen = tuple(mark._replace(result=UNREAD, values=()) for mark in self.moment.chosen)
        try:
            return _read, (self.scenario, _codec(self.scenario).write(self.moment.trail), chosen, self.pending)
        except Unstorable as error:
            raise BadInput(f"this game's odds cannot be sampled, because {error}") from None


def _codec(scenario: Scenario) -> Codec:
    return Codec(battle_of(scenario), registry.ruleset(scenario.ruleset).package)


def _read(
    scenario: Scenario, trail: list[Data], chosen: tuple[Mark, ...], pending: tuple[str, str] | None
) -> Standpoint:
    moment = Moment(_codec(scenario).read(trail), chosen)
    return Standpoint(scenario, fit(battle_of(scenario), moment, doubts=False).moment, pending)


class Standpoints(BaseGame):
    def standpoint(self, seat: str | None) -> Standpoint:
        """The present, for odds and advice. It is no part of the public library."""
        with self._reading_as(seat) as seat:
            session = self._session
            moment, pending = session.present().moment, session.pending(seat)
            if seat is not None:
                moment = (_supposed(session, seat, pending) or moment).chosen_by(seat)
            asked = pending.wanted if pending and isinstance(pending.wanted, Decision) else None
            return Standpoint(session.scenario, moment, (asked.rule, asked.seat) if asked else None)

    def standpoints_by_round(self, seat: str | None) -> list[tuple[str, Standpoint]]:
        """The heading of each round that a seat has heard of, and the battle at its first roll or open decision."""
        with self._reading_as(seat) as seat:
            session, rounds = self._session, []
            for number, entry in list(session.journal.live.items()):
                if isinstance(entry, e.Told) and entry.kind == Kind.HEADING and entry.reaches(seat):
                    then = session.as_it_stood(number)
                    rounds += (
                        [] if then.unfit else [(entry.text, Standpoint(session.scenario, Moment(then.moment.trail)))]
                    )
            return rounds


def _supposed(session: Session, seat: str, pending: Pending | None) -> Moment | None:
    """The present without what others have done since the seat last heard anything, if it looks the same to the seat.

    Such choices may be in the hands of an open step, where no guess at the parts could reach them.
    """
    journal, battle, now = session.journal, session.battle, session.present()
    if journal.ending or journal.unstirred():
        return None
    heard = (n for n, entry in reversed(journal.live.items()) if isinstance(entry, e.Told) and entry.reaches(seat))
    table = _Supposing(session, seat, next(heard, 0), goes_on=pending is not None).play()
    reached = next((each for each in table.waiting if each.answerer == seat), None)
    if table.unfit or table.moment.is_over or (reached and reached.prompt) != (pending and pending.prompt):
        return None
    return table.moment if list(battle.view(table, seat)) == list(battle.view(now, seat)) else None


class _Supposing(Replay):
    """Follows the journal up to an entry, and then only one seat's answers. Doctrine decides for the others."""

    def __init__(self, session: Session, seat: str, last: int, *, goes_on: bool) -> None:
        stretch = session.stretch_to(last)._replace(before=len(session.journal.lines) + 1)
        super().__init__(session.battle, session.journal, stretch)
        self._seat, self._last, self._goes_on = seat, last, goes_on
        own = {n for n, entry in self.script.items() if isinstance(entry, e.Decided) and entry.seat == seat}
        self.script = {n: entry for n, entry in self.script.items() if n <= last or n in own}

    def _is_unseen(self, seat: str | None) -> bool:
        return seat != self._seat and self.stamp() >= self._last

    def decide(self, decision: Decision[T]) -> T:
        return super().decide(replace(decision, order=NO_ORDER) if self._is_unseen(decision.seat) else decision)

    def reply(self, pending: Pending) -> str | Thrown | None:
        if not self._is_unseen((wanted := pending.wanted).seat):
            return super().reply(pending)
        if isinstance(wanted, Throw) or not (self._goes_on or self.script):
            return None
        return wanted.spell(wanted.doctrine())

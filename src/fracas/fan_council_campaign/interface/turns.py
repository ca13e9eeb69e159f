"""Resolving a turn and answering its questions; corrections and undo."""

import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import datetime

from fracas.engine.numbers import plain
from fracas.engine.seeds import checked_seed
from fracas.errors import BadInput, IllegalAnswer
from fracas.fan_council_campaign import deadlines, editing, receipts, resolving, undoing
from fracas.fan_council_campaign.interface.sheets import CampaignSheets
from fracas.fan_council_campaign.interface.stored import seat_named
from fracas.fan_council_campaign.operations import posted_method
from fracas.fan_council_campaign.store import Due
from fracas.fan_council_campaign.undoing import UndoPlan
from fracas.games.questions import Question, Stale, checked_text, named

#: How long `resolve` waits for another program. Told to try again, its caller might resolve the next turn.
_SECONDS_OF_PATIENCE = 600


class CampaignTurns(CampaignSheets):
    @property
    def waiting_for(self) -> tuple[str | None, ...]:
        """The seats that have a question. It is for the game master's eyes."""
        with self._transaction() as store:
            return tuple(dict.fromkeys(question.seat for question in store.open_questions()))

    def resolve(
        self, seed: int | None = None, *, auto: bool = False, turn: int | None = None, confirm: bool = True
    ) -> bool:
        """Resolve the turn, all or nothing. Says False if it has stopped for questions.

        `auto` leaves those to doctrine. A seed takes the place of the turn's committed secret. By default the turn is
        the one that this object last saw. If the last one to be resolved has not been confirmed, its resolver died
        before it could tell anybody, so this is taken for a retry, and resolves no other.
        """
        seed = None if seed is None else checked_seed(seed)
        with self._changing(self._seen[0] if turn is None else turn, patience=_SECONDS_OF_PATIENCE) as store:
            is_retry = turn is None and store.current.confirmed is None
            is_closed = is_retry or resolving.resolve(store, seed, auto=auto)
        if is_retry and self.submitted:  # Then it may as well be meant for the next turn.
            self.confirm()
            raise Stale(f"turn {self.turn - 1} was resolved by a command that was cut short; resolve again to go on")
        if is_closed and confirm:
            self.confirm()
        return is_closed

    @property
    def due(self) -> Due | None:
        """The turn's deadline. A server keeps to it, as does any program that calls `resolve_if_due`."""
        with self._transaction() as store:
            return deadlines.standing(store)

    def set_due(self, time: datetime | None, *, every_days: float | None = None, turn: int | None = None) -> None:
        """Give the turn a deadline or, with None, lift it."""
        with self._changing(turn, locked="it can have no deadline") as store:
            store.set_due(store.current.number, deadlines.checked(time, every_days) if time else None)

    def resolve_if_due(self) -> bool:
        """If the deadline has passed, resolve the turn with `auto`. Of any number of callers, one does so."""
        with self._transaction(writing=True) as store:
            if not (due := deadlines.standing(store)) or time.time() < due.time.timestamp():
                return False
            is_closed = resolving.resolve(store, None, auto=True)
            store.confirm(store.current.number, time.time())
        return is_closed

    def confirm(self) -> None:
        """Note that the game master has been told that the turn is resolved, after `resolve(confirm=False)`."""
        # The turn is resolved even if this fails, so it must not be said that nothing has changed.
        with suppress(BadInput), self._changing(self._seen[0]) as store:
            store.confirm(store.current.number, time.time())

    def turn_changed_since(self, moment: float) -> bool:
        """Whether a turn has been resolved or undone after this `time.time()`."""
        with self._transaction() as store:
            return moment < (store.current.confirmed or 0) <= time.time()

    def pending(self, seat: str | None = None) -> list[Question]:
        """The questions that the turn has for this seat."""
        with self._world() as world:
            seat = seat_named(world, seat)
            return [resolving.question_of(stored) for stored in self._store.open_questions() if stored.seat == seat]

    def watched(self, seat: str | None) -> list[Question]:
        """The game master's questions about this seat's fights, with their rosters. It cannot answer them."""
        with self._world() as world:
            seat = seat_named(world, seat)
            return list(filter(None, (resolving.watched(stored, seat) for stored in self._store.open_questions())))

    def answer(
        self,
        seat: str | None,
        id: int,
        text: str = "",
        *,
        logs: Sequence[bytes] = (),
        players: Mapping[str, Sequence[str]] = {},
        rolls: bytes | None = None,
    ) -> list[str]:
        """Answer a question; no text takes its default. Gives any warnings. Only `resolve` closes the turn.

        How a fight is fought may be answered with MegaMek `logs` and each side's `players`, or with forum `rolls`.
        """
        with self._transaction(writing=True) as store:
            seat, warnings = seat_named(store.present(), seat), list[str]()
            stored = next((q for q in store.open_questions() if (q.seat, q.id) == (seat, id)), None)
            if stored is None:
                raise Stale(f"{named(seat)} is not being asked a question {id}")
            text = checked_text(text, "the answer")
            if logs or rolls is not None:
                if not stored.place[0].endswith("/method") or seat is not None:
                    raise IllegalAnswer("logs and rolls answer the game master's question of how a fight is fought")
                text, warnings = posted_method(text, logs, players, rolls)
            resolving.answer(store, stored, text)
            return warnings

    def edit(
        self,
        changes: Mapping[str, object],
        reason: str = "",
        *,
        turn: int | None = None,
        typed: bool = False,
        dry_run: bool = False,
    ) -> list[str]:
        """Correct fields by their paths in the campaign file. Gives the lines that are logged.

        "none" takes a field out, and "+10" or "-10" changes an amount by so much. `typed` values are text as a person
        wrote it. A `dry_run` changes nothing, and adds a line for each order that the correction would make void.
        """
        reason = checked_text(reason, "the reason")
        changes = {path: editing.typed_value(str(value)) if typed else plain(value) for path, value in changes.items()}
        with self._changing(turn, locked="nothing can be corrected") as store:
            if dry_run:
                world, lines = editing.corrected(store.present(), changes)
                already = set(receipts.void_orders(store, None))
                return [
                    *lines,
                    *(str(void) for void in receipts.void_orders(store, None, world) if void not in already),
                ]
            return editing.correct(store, changes, reason)

    def undo_plan(self, *, afresh: bool = False) -> UndoPlan:
        """What `undo` would take back, and what it would keep."""
        with self._transaction() as store:
            return undoing.plan(store, afresh=afresh)

    def undo(self, *, token: str | None = None, afresh: bool = False) -> int:
        """Reopen a turn that has stopped part-way, or else the last one resolved. Gives its number.

        Its answers, and the corrections made since, are kept for when it is resolved again, unless that is to be done
        `afresh`. With a plan's `token`, it is refused unless that is still the plan.
        """
        seen = self._seen
        with self._transaction(writing=True) as store:
            self._seen = now = store.current.number, store.current.begun
            if token != undoing.plan(store, afresh=afresh).token if token else now != seen:
                raise Stale(f"the campaign has changed meanwhile, so nothing was undone; it is at turn {now[0]}")
            return undoing.undo(store, afresh=afresh)

"""Taking a move back: freely while its seat can have learnt nothing, and after that only by consent."""

from contextlib import suppress
from dataclasses import dataclass

from fracas.engine.events import Kind
from fracas.errors import BadInput
from fracas.games import entries as e
from fracas.games.base import BaseGame
from fracas.games.journal import Journal
from fracas.games.overrides import Rewind, override_part, remark_to, rewind_from
from fracas.games.questions import Stale, named
from fracas.games.replay import replayed
from fracas.games.session import Session
from fracas.names import respelt


@dataclass(frozen=True)
class UndoRequest:
    """A seat wants its last move back, and these people have yet to agree."""

    seat: str
    waiting_for: tuple[str, ...]


class Undoing(BaseGame):
    def undo(self, seat: str | None, revision: int | None = None) -> bool:
        """Take back a seat's last move or, for the game master, anybody's. False if it now waits for consent.

        With `revision`, it is refused if the seat has acted or undone since.
        """
        seat, session = self._seat(seat), self._session
        with self._writing() as journal:
            if revision is not None and revision != session.question_id(seat):
                raise Stale("the game has moved on since that undo was asked for")
            start = _last_move(session, seat)
            if seat is None:
                what = "override" if _is_override(journal.entries[start - 1]) else "move"
                _take_back(session, start, None, f"The game master takes back the last {what}")
            elif any(_is_override(entry) and _is_told(journal, n, seat) for n, entry in journal.between(start)):
                raise BadInput("the game master has stepped in since then, so only the game master can undo")
            elif _is_still_secret(session, start):
                change = _made_with(journal, start)
                journal.add(e.Undone(start=start, only=seat, standing_change=change, closes=(seat,)))
                session.present()
            elif _is_free(session, seat, start):
                _take_back(session, start, seat, "")
            else:
                if journal.undo_backers[:1] != [seat]:
                    journal.add(e.Requested(seat=seat))
                return _settle(session)
            return True

    def consent(self, seat: str | None, agrees: bool = True, *, to: str | None = None) -> bool:
        """Answer a request for an undo, from seat `to` if given. True if the move has now been taken back."""
        seat = self._seat(seat)
        with self._writing() as journal:
            self._session.settle()
            if not (request := _request_in(journal)):
                raise Stale("nobody is asking for an undo")
            if to is not None and respelt(to, self.seats) != request.seat:
                raise Stale(f"it is {request.seat} who asks now")
            journal.add(e.Consented(seat=seat, agrees=agrees))
            if not agrees and seat != request.seat:
                journal.add(remark_to(request.seat, f"The undo is refused by {named(seat)}"))
            return _settle(self._session)

    @property
    def undo_request(self) -> UndoRequest | None:
        with self._session.reading() as journal:
            return _request_in(journal)

    def undo_takes_back(self, seat: str | None) -> Rewind:
        """How much play `undo(seat)` would take back, as far as that seat knows."""
        with self._reading_as(seat, may_watch=False) as seat:
            return _rewind(self._session, seat, seat)

    def request_takes_back(self, seat: str | None) -> Rewind | None:
        """The same for the undo that is being asked for, if one is."""
        with self._reading_as(seat) as seat:
            request = _request_in(self._session.journal)
            return _rewind(self._session, request.seat, seat) if request else None


def _request_in(journal: Journal) -> UndoRequest | None:
    if not journal.undo_backers:
        return None
    others = tuple(seat for seat in journal.people() if seat not in journal.undo_backers)
    return UndoRequest(str(journal.undo_backers[0]), others)


def _rewind(session: Session, seat: str | None, viewer: str | None) -> Rewind:
    start = _last_move(session, seat)
    if seat is not None and _is_still_secret(session, start):
        return Rewind(0, 0, 1, (seat,))
    return rewind_from(session, start, viewer)


def _settle(session: Session) -> bool:
    request, by_decree = _request_in(session.journal), None in session.journal.undo_backers
    if request is None or (request.waiting_for and not by_decree):
        return False
    leave = "the game master's leave" if by_decree else "every player's consent"
    start = _last_move(session, request.seat)
    _take_back(session, start, request.seat, f"With {leave}, {request.seat} takes back a move and all that followed")
    return True


def _take_back(session: Session, start: int, seat: str | None, remark: str) -> None:
    journal, closes = session.journal, tuple(dict.fromkeys((seat, *session.waiting_for())))
    move, since = journal.entries[start - 1], [entry for _, entry in journal.between(start)]
    is_roll_override = isinstance(move, e.Rolled) and _is_override(move)
    restores = max(number for number in journal.taken_back if number < start) if is_roll_override else None
    journal.add(e.Undone(start=start, restores=restores, standing_change=_made_with(journal, start), closes=closes))
    if not journal.ending:
        journal.renew_secret()
    if isinstance(move, e.Seated):
        journal.add(move.model_copy(update={"player": "person", "closes": ()}))
    if remark:
        journal.add(e.Remarked(text=remark))
    for other in () if remark else journal.people():
        if other != seat and any(_is_news(entry, other) for entry in since):
            journal.add(remark_to(other, "A move is taken back, with all that followed"))
    session.settle()
    for change in since if seat is not None else ():
        if isinstance(change, e.Changed):  # The seat does not know of it, so it can neither undo it nor be refused.
            with suppress(BadInput):
                override_part(session, change.path, change.value, "as before the undo")


def _made_with(journal: Journal, move: int) -> int | None:
    """The entry in which a move was made a standing answer. Left in force, it would make the mistake again."""
    entry = journal.entries[move - 1]
    if not (isinstance(entry, e.Decided) and entry.standing and entry.copy_of is None):
        return None
    return next(number for number in range(move, 0, -1) if isinstance(journal.entries[number - 1], e.StandingChanged))


def _last_move(session: Session, seat: str | None) -> int:
    """Handing a seat to the computer is a move too. The game master may take back anybody's, and an override."""
    session.settle()
    journal = session.journal
    for number, entry in reversed(journal.live.items()):
        if seat is None and _is_override(entry):
            return number
        if isinstance(entry, e.Seated):
            is_move = entry is journal.seated[entry.seat] and number in journal.handovers
        elif isinstance(entry, e.Answer):
            is_move = entry.by == "person" and (isinstance(entry, e.Decided) or entry.copy_of is None)
        elif not (is_move := isinstance(entry, e.Delegated)):
            continue
        if is_move and (seat is None or (getattr(entry, "seat", None) == seat and entry.closes != (None,))):
            return number
    raise BadInput(f"{named(seat)} has no move to take back")


def _is_override(entry: e.Entry) -> bool:
    return isinstance(entry, e.Changed) or (
        isinstance(entry, e.Rolled) and entry.by == "game master" and entry.copy_of is None
    )


def _is_told(journal: Journal, override: int, seat: str) -> bool:
    """Whether one of the remarks that follow an override reaches a seat."""
    for entry in journal.entries[override:]:
        if not isinstance(entry, e.Remarked):
            break
        if entry.reaches(seat):
            return True
    return False


def _is_still_secret(session: Session, start: int) -> bool:
    """Whether the move is one of some simultaneous choices that have not all been made."""
    if session.journal.ending or isinstance(session.journal.entries[start - 1], e.Seated):
        return False
    table = session.present()
    return start > table.moment.stamp and any(pending.is_simultaneous for pending in table.waiting)


def _is_free(session: Session, seat: str, start: int) -> bool:
    """It goes only by what the seat may know, or the answer itself would tell the seat something."""
    journal, battle = session.journal, session.battle
    if journal.ending or any(_is_news(entry, seat) for _, entry in journal.between(start)):
        return False
    then = session.as_it_stood(start)
    if not set(battle.known_facts(session.present(), seat)) <= set(battle.known_facts(then, seat)):
        return False
    if not (others := [other for other in journal.people() if other != seat]):
        return True
    if not all(session.sees_turn(seat, other) for other in (*others, None)):
        return False
    again = replayed(battle, journal, session.stretch_to(start)._replace(before=len(journal.lines) + 1))
    moved = {entry.seat for _, entry in journal.between(then.moment.stamp) if isinstance(entry, e.Decided)}
    return moved | again.ordered <= {seat}


def _is_news(entry: e.Entry, seat: str) -> bool:
    """Dice that the seat has seen, or anything that it was told in private."""
    return isinstance(entry, e.Told) and entry.reaches(seat) and (entry.kind == Kind.ROLL or entry.audience is not None)

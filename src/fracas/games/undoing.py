"""Taking a move back: freely until dice are rolled or a secret is shown, and after that only by consent."""

from dataclasses import dataclass

from fracas.errors import BadInput
from fracas.games import entries as e
from fracas.games.journal import Journal
from fracas.games.questions import Stale, named
from fracas.games.replay import Replay
from fracas.games.sitting import Sitting


@dataclass(frozen=True)
class UndoRequest:
    """A seat wants its last move back, and these people have yet to agree."""

    seat: str
    waiting_for: tuple[str, ...]


def request_in(journal: Journal) -> UndoRequest | None:
    if not journal.undo_backers:
        return None
    others = tuple(seat for seat in journal.people() if seat not in journal.undo_backers)
    return UndoRequest(str(journal.undo_backers[0]), others)


def undo(sitting: Sitting, seat: str | None, revision: int | None) -> bool:
    sitting.check_seat(seat)
    if revision is not None and revision != sitting.question_id(seat):
        raise Stale("the game has moved on since that undo was asked for")
    journal, table = sitting.journal, sitting.table()
    start = _last_move(journal, seat)
    since = [entry for number, entry in journal.standing.items() if number >= start]
    if seat is None:
        _take_back(sitting, start, None, "The game master takes back the last move")
    elif any(map(_is_override, since)):
        raise BadInput("the game master has stepped in since then, so only the game master can undo")
    elif _is_still_secret(since, table):
        journal.add(e.Undone(start=start, only=seat, closes=(seat,)))
        sitting.advance()
    elif _is_free(sitting, seat, since):
        _take_back(sitting, start, seat, "")
    else:
        if journal.undo_backers[:1] != [seat]:
            journal.add(e.Requested(seat=seat))
        return _settle(sitting)
    return True


def consent(sitting: Sitting, seat: str | None, agrees: bool, to: str | None) -> bool:
    sitting.check_seat(seat)
    sitting.table()
    request = request_in(sitting.journal)
    if request is None or to not in (None, request.seat):
        raise Stale("nobody is asking for an undo" if request is None else f"it is {request.seat} who asks now")
    sitting.journal.add(e.Consented(seat=seat, agrees=agrees))
    return _settle(sitting)


def _settle(sitting: Sitting) -> bool:
    request, by_decree = request_in(sitting.journal), None in sitting.journal.undo_backers
    if request is None or (request.waiting_for and not by_decree):
        return False
    leave = "the game master's leave" if by_decree else "every player's consent"
    start = _last_move(sitting.journal, request.seat)
    _take_back(sitting, start, request.seat, f"With {leave}, {request.seat} takes back a move and all that followed")
    return True


def _take_back(sitting: Sitting, start: int, seat: str | None, remark: str) -> None:
    sitting.journal.add(e.Undone(start=start, closes=tuple(dict.fromkeys((seat, *sitting.waiting_for())))))
    if remark:
        sitting.journal.add(e.Remarked(text=remark))
    sitting.advance()


def _last_move(journal: Journal, seat: str | None) -> int:
    """The game master may take back anybody's."""
    for number, entry in reversed(journal.standing.items()):
        if isinstance(entry, e.Delegated) or (isinstance(entry, e.Answer) and entry.by == "person"):
            if seat is None or (entry.seat == seat and entry.closes != (None,)):
                return number
        elif seat is None and isinstance(entry, e.Changed):
            return number
    raise BadInput(f"{named(seat)} has no move to take back")


def _is_override(entry: e.Entry) -> bool:
    return isinstance(entry, e.Changed) or (isinstance(entry, e.Rolled) and entry.by == "game master")


def _is_still_secret(since: list[e.Entry], table: Replay) -> bool:
    """Whether the move is one of some simultaneous choices that have not all been made."""
    first = next((entry for entry in since if isinstance(entry, e.Answer)), None)
    return isinstance(first, e.Decided) and "." in first.key and first.place == table.questions


def _is_free(sitting: Sitting, seat: str, since: list[e.Entry]) -> bool:
    """Whether the seat can have learnt nothing since its move, and nobody else has moved."""
    if not all(_shows_nothing(entry, seat) for entry in since):
        return False
    journal, battle, now = sitting.journal, sitting.battle, sitting.table()
    answers = {entry.key: entry for entry in since if isinstance(entry, e.Answer)}
    first = min(answer.place for answer in answers.values())
    if any(other != seat and place >= first for other, place in now.memory.ordered.items()):
        return False
    if any(answer.place == first and answer.seat != seat for answer in journal.answers.values()):
        return False
    earlier = {key: answer for key, answer in journal.answers.items() if key not in answers}
    then = Replay(battle, earlier, changes=journal.changes).play(battle.fight)
    return set(battle.known_facts(now, seat)) <= set(battle.known_facts(then, seat))


def _shows_nothing(entry: e.Entry, seat: str) -> bool:
    match entry:
        case e.Decided() | e.Delegated():
            return entry.seat == seat
        case e.Told():
            return entry.audience is None or not entry.reaches(seat)
    return not isinstance(entry, e.Rolled | e.Ended)

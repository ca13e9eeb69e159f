"""The game master steps in, to change a part or a roll."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import takewhile
from typing import Any, TypeGuard

from fracas.analysis.story import Event, facts_known_to
from fracas.engine import Battle, Part, Position, counted, words
from fracas.engine.deadline import OutOfTime, within
from fracas.engine.events import Kind
from fracas.engine.fitting import RULES_FAIL, Overwritten, Watcher
from fracas.engine.moments import Moment
from fracas.engine.numbers import whole_number
from fracas.engine.pausing import DoctrinePlay
from fracas.engine.referee import Throw
from fracas.engine.resuming import Misfit
from fracas.engine.schema import MAX_NUMBER
from fracas.engine.state import Snapshot
from fracas.engine.table import Call
from fracas.errors import BadInput
from fracas.games import entries as e
from fracas.games import parts
from fracas.games.base import BaseGame
from fracas.games.journal import Journal, RollTold
from fracas.games.questions import Stale, checked_text, typed_faces
from fracas.games.replay import is_answer_to, overridden
from fracas.games.session import Session
from fracas.games.telling import event_of
from fracas.games.writer import Spare, scenes, viewers

_REHEARSALS, _SECONDS_TO_REHEARSE = 4, 2.0


@dataclass(frozen=True)
class Rewind:
    """How much play an override or an undo takes back. It is true if a person loses a move."""

    events: int
    rolls: int
    moves: int
    #: Whose moves they are.
    seats: tuple[str, ...]

    def __bool__(self) -> bool:
        return bool(self.moves)

    def __str__(self) -> str:
        moves = f"{counted(self.moves, 'move')} by {words(self.seats)}" if self.moves else "no moves"
        return f"That takes back {counted(self.events, 'event')}, {counted(self.rolls, 'roll')} and {moves}."


class Overriding(BaseGame):
    def parts(self) -> dict[str, str]:
        """For the game master: every path that `override` takes, with its value."""
        with self._session.reading():
            return parts.listing(self._session.battle.state, self._session.present())

    def override(self, path: str, value: str, reason: str = "", *, version: int | None = None) -> None:
        """Set a part to a value written as in TOML. Every seat whose view changes is told, and given the reason.

        With `version`, it raises `Stale` if the game has moved on since.
        """
        with self._overriding(version):
            override_part(self._session, path, value, reason)

    def rolls(self) -> dict[int, Event]:
        """For the game master: every roll, by the number that `override_roll` takes."""
        with self._session.reading() as journal:
            self._session.settle()
            return {number: event_of(roll.tellings[0]) for number, roll in enumerate(journal.rolls(), start=1)}

    def takes_back(self, roll: int | None = None) -> Rewind:
        """For the game master: how much play an override of this roll would take back."""
        with self._session.reading() as journal:
            self._session.settle()
            return rewind_from(self._session, _roll_numbered(journal, roll).number, None)

    def override_roll(
        self,
        roll: int | None = None,
        *,
        faces: Sequence[int] | None = None,
        modifier: int = 0,
        reason: str = "",
        version: int | None = None,
    ) -> None:
        """Give a roll (by default the last) other faces or one more modifier, and play on from it."""
        with self._overriding(version):
            _override_roll(self._session, roll, faces, modifier, reason)

    @contextmanager
    def _overriding(self, version: int | None) -> Iterator[None]:
        with self._moving_as(None):
            self._session.settle()
            if version not in (None, len(self._session.journal.lines)):
                raise Stale("the game has moved on since that override was written; look again")
            yield


def rewind_from(session: Session, start: int, viewer: str | None) -> Rewind:
    """The play from an entry on, as far as a seat knows of it."""
    since = [entry for _, entry in session.journal.between(start - 1)]
    heard = [entry for entry in since if isinstance(entry, e.Told) and entry.reaches(viewer)]
    movers = [str(entry.seat) for entry in since if _is_choice(entry) and session.sees_turn(viewer, entry.seat)]
    rolls = sum(told.kind == Kind.ROLL for told in heard)
    return Rewind(len(heard), rolls, len(movers), tuple(dict.fromkeys(movers)))


def _is_choice(entry: e.Entry) -> TypeGuard[e.Decided]:
    return isinstance(entry, e.Decided) and entry.is_choice


def override_part(session: Session, path: str, text: str, reason: str) -> None:
    journal, battle, before = session.journal, session.battle, session.present().moment
    if journal.ending or journal.unstirred():
        raise BadInput("a part can be changed only while the battle is being fought")
    place, why = parts.locate(battle, path.strip()), _because(reason)
    change = e.Changed(path=place.path, value=checked_text(text, "the value"))
    values = list(before.snapshot.values)
    values[place.part.index] = place.changed(before[place.part], change.value)
    if values[place.part.index] == before[place.part]:
        raise BadInput(f"{place.path} has that value already")
    try:
        remarks = list(_remarks(battle, before, Snapshot(values), place, why))
        after = overridden(battle, journal, before, change, len(journal.lines) + 1)
        _rehearse(battle, after, place.part, before[place.part])
    except Overwritten:
        cause = "the step in progress has used the old value and would put it back; change it once that step is over"
        raise BadInput(f"{place.path}: {cause}") from None
    except (Misfit, BadInput, *RULES_FAIL):
        cause = f"the rules cannot go on from {change.value}, or an answer already given would be illegal"
        raise BadInput(f"{place.path}: {cause}") from None
    told = [seat for seat in session.waiting_for() if any(remark.reaches(seat) for remark in remarks)]
    journal.add(change.model_copy(update={"closes": tuple(dict.fromkeys((None, *told)))}))
    for remark in remarks:
        journal.add(remark)
    session.advance(after)


def _rehearse(battle: Battle, moment: Moment, part: Part[Any], old: object) -> None:
    """Fight the rest of the battle a few times by doctrine, so that a value which breaks a rule fails here."""
    with suppress(OutOfTime), within(_SECONDS_TO_REHEARSE):
        for seed in range(_REHEARSALS):
            Watcher(table := DoctrinePlay(battle, moment, seed), moment, 0, part, old).run(Call(battle.fight))
            scenes(battle, table, ended=True)
            for event in table.events:
                e.Told.of(event)


def _remarks(battle: Battle, before: Position, after: Position, place: parts.Place, why: str) -> Iterator[e.Remarked]:
    """Each seat is told what has changed in its own view, and no more."""
    changes = _differences(parts.listing(battle.state, before), parts.listing(battle.state, after))
    yield remark_to(None, f"The game master changes {changes or place.path}{why}")
    for seat in viewers(battle)[1:]:
        was, now = facts_known_to(seat, battle, before), facts_known_to(seat, battle, after)
        if was != now or list(battle.view(before, seat)) != list(battle.view(after, seat)):
            yield remark_to(seat, f"The game master changes {_differences(was, now) or 'the position'}{why}")


def _differences(was: Mapping[str, object], now: Mapping[str, object]) -> str:
    changed = [name for name in now if name in was and was[name] != now[name]]
    return ", ".join(f"{name} from {words(was[name])} to {words(now[name])}" for name in changed)


def _because(reason: str) -> str:
    return f" ({reason})" if (reason := checked_text(reason, "the reason")) else ""


def remark_to(seat: str | None, text: str) -> e.Remarked:
    return e.Remarked(text=text, audience=() if seat is None else (seat,), game_master=seat is None)


def _roll_numbered(journal: Journal, roll: int | None) -> RollTold:
    """None is the last."""
    rolls = journal.rolls()
    if not rolls or (roll is not None and roll not in range(1, len(rolls) + 1)):
        raise BadInput(f"there is no such roll: {counted(len(rolls), 'roll has', 'rolls have')} been made")
    return rolls[int(roll or 0) - 1]


def _override_roll(session: Session, roll: int | None, faces: Sequence[int] | None, modifier: int, reason: str) -> None:
    journal, why = session.journal, _because(reason)
    if not (modifier := whole_number(modifier, "a modifier", -MAX_NUMBER, MAX_NUMBER)) and faces is None:
        raise BadInput("give the roll new faces, or a modifier")
    number, old, _ = made = _roll_numbered(journal, roll)
    then = session.as_it_stood(number)
    throw = then.waiting[0].wanted if then.waiting and is_answer_to(then.waiting[0], old) else None
    if then.unfit or not isinstance(throw, Throw):
        raise BadInput("that roll was made under other rules, and today's do not come to it")
    changed = old.model_copy(
        update={
            "by": "game master",
            "faces": old.faces if faces is None else typed_faces(" ".join(map(str, faces)), throw),
            "modifiers": (*old.modifiers, (modifier, "by the game master")) if modifier else old.modifiers,
            "copy_of": None,
            "closes": (),
        }
    )
    changed.reply.as_made(throw.roll)
    # People chose in the light of the old roll, so they choose again; dice that still fit are not rolled twice.
    later = takewhile(lambda item: not (_is_choice(item[1]) or isinstance(item[1], e.Changed)), journal.between(number))
    spare = Spare.of((item for item in later if not isinstance(item[1], e.Decided)), by_prompt=True)
    remarks = list(_roll_remarks(session, made, why))
    journal.add(e.Undone(start=number, closes=tuple(dict.fromkeys((None, *session.waiting_for())))))
    journal.add(changed)
    for remark in remarks:
        journal.add(remark)
    session.advance(then.moment, spare)


def _roll_remarks(session: Session, roll: RollTold, why: str) -> Iterator[e.Remarked]:
    for seat in viewers(session.battle):
        rewind = rewind_from(session, roll.number, seat)
        if told := roll.told_to(seat):
            yield remark_to(seat, f"The game master overrides a roll{why}. It was: {told.text}. {rewind}"[:-1])
        elif rewind.events or seat in rewind.seats:
            yield remark_to(seat, f"The game master takes play back. {rewind}"[:-1])

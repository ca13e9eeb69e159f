"""Who is being asked what, and what a seat can do with its question: answer it, or hand it to the computer."""

from typing import Literal, get_args

from fracas.engine.numbers import plain
from fracas.engine.pausing import Pending
from fracas.engine.referee import Throw
from fracas.errors import BadInput, IllegalAnswer, unknown
from fracas.games import entries as e
from fracas.games.base import BaseGame
from fracas.games.clicking import clickable
from fracas.games.questions import (
    ROLL_FOR_ME,
    Option,
    Question,
    Stale,
    checked_text,
    decision_entry,
    named,
    option_of,
    roll_entry,
    typed_faces,
)
from fracas.games.session import Session

RECEIPT_LENGTH = 20


class Moves(BaseGame):
    @property
    def waiting_for(self) -> tuple[str | None, ...]:
        """For the game master: every seat that is being asked."""
        return self.waiting_as_seen_by(None)

    def waiting_as_seen_by(self, seat: str | None) -> tuple[str | None, ...]:
        """Without any seat whose turn is a secret from this one, so it may be empty before the battle is over."""
        with self._reading_as(seat) as seat:
            return self._session.waiting_for(seat)

    def pending(self, seat: str | None) -> Question | None:
        with self._reading_as(seat) as seat:
            return self._session.question(seat)

    def revision(self, seat: str | None) -> int:
        """The id that a seat's question has, or that its next will have."""
        with self._reading_as(seat) as seat:
            return self._session.question_id(seat)

    def preview(self, seat: str | None, answer: str) -> Option:
        """What an answer would mean, without giving it."""
        with self._reading_as(seat, may_watch=False) as seat:
            check_asked(session := self._session, seat, None)
            text = checked_text(answer, "the answer")
            if (pending := session.pending(seat)) is None:
                return Option(text, text)
            if not isinstance(pending.wanted, Throw):
                decision = clickable(pending.wanted, session.battle, session.present(), seat)
                return option_of(decision, decision.understand(text))
            if text.casefold() == ROLL_FOR_ME:
                return Option(ROLL_FOR_ME, "Roll for me")
            faces = typed_faces(text, pending.wanted)
            typed = " ".join(map(str, faces))
            return Option(typed, pending.wanted.roll.show(faces) if seat is None or pending.is_heard else typed)

    def delegate(self, seat: str | None, question: int, span: e.Span) -> None:
        """Let doctrine decide for a seat, and the game roll for it, to the end of this `step`, `round` or `battle`."""
        with self._moving_as(seat) as seat:
            check_asked(session := self._session, seat, question)
            if span not in get_args(e.Span):
                raise BadInput(unknown("span", span, get_args(e.Span)))
            if session.journal.unstirred():
                raise IllegalAnswer("doctrine has no words for the dice; give your own first")
            session.journal.add(e.Delegated(seat=seat, span=span, closes=(seat,)))
            session.present()

    def assign(self, seat: str | None, player: e.Player | None = None, *, typed_dice: bool | None = None) -> None:
        """Change who plays a seat, or how its dice are rolled. It ends any delegation."""
        with self._moving_as(seat) as seat:
            now, waiting = self._session.journal.seated[seat], self._session.waiting_for()
            entry = seated(seat, player or now.player, now.typed_dice if typed_dice is None else typed_dice)
            self._session.journal.add(entry.model_copy(update={"closes": (seat,) if seat in waiting else ()}))
            if waiting:
                self._session.present()


def check_asked(session: Session, seat: str | None, question: int | None) -> None:
    if seat not in session.waiting_for():
        raise Stale("the battle is over" if session.journal.ending else f"nothing is being asked of {named(seat)} now")
    if question is not None and plain(question) != (current := session.question_id(seat)):
        raise Stale(f"that answers question {question}, but {named(seat)} is now being asked question {current}")


def answer(
    session: Session,
    seat: str | None,
    question: int,
    text: str,
    words: str = "",
    by: Literal["person", "advisor"] = "person",
    standing: int | None = None,
) -> str:
    """Record an answer and play on. Gives its receipt. `standing` is the standing answer that was given with it."""
    check_asked(session, seat, question)
    journal, text, words = session.journal, checked_text(text, "the answer"), checked_text(words, "the words")
    pending, now = session.pending(seat), session.present()
    journal.renew_secret()
    if words:
        journal.add(e.Stirred(seat=seat, words=words))
    if pending is None and not text:
        raise IllegalAnswer("give at least one word")
    entry = _entry(session, pending, text, by) if pending else e.Stirred(seat=seat, words=text)
    journal.add(entry.model_copy(update={"closes": (seat,)} | ({"standing": standing} if standing else {})))
    receipt = journal.seal[:RECEIPT_LENGTH]
    if pending:
        session.advance(now.moment, waiting=now.waiting)
    session.present()
    return receipt


def _entry(session: Session, pending: Pending, text: str, by: Literal["person", "advisor"]) -> e.Answer:
    wanted = pending.wanted
    if not isinstance(wanted, Throw):
        return decision_entry(pending.key, wanted, wanted.spell(wanted.understand(text)), by)
    if text.casefold() == ROLL_FOR_ME:
        return roll_entry(pending.key, wanted, session.journal.draw(wanted.roll.dice), "stream")
    return roll_entry(pending.key, wanted, typed_faces(text, wanted), "person")


def seated(seat: str | None, player: e.Player, typed_dice: bool) -> e.Seated:
    if player not in get_args(e.Player):
        raise BadInput(unknown("player", player, get_args(e.Player)))
    return e.Seated(seat=seat, player=player, typed_dice=typed_dice)

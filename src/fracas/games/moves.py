"""What a seat can do with its question: answer it, or hand it to doctrine."""

from typing import Literal, get_args

from fracas.engine.referee import Throw
from fracas.errors import BadInput, IllegalAnswer, unknown
from fracas.games import entries as e
from fracas.games.questions import ROLL_FOR_ME, Option, Stale, checked_text, named, option_of, roll_entry, typed_faces
from fracas.games.replay import Ask
from fracas.games.sitting import Sitting

RECEIPT_LENGTH = 20


def _check_asked(sitting: Sitting, seat: str | None, question: int | None) -> None:
    sitting.check_seat(seat)
    if seat not in sitting.waiting_for():
        raise Stale("the battle is over" if sitting.journal.ending else f"nothing is being asked of {named(seat)} now")
    if question is not None and question != (current := sitting.question_id(seat)):
        raise Stale(f"that answers question {question}, but {named(seat)} is now being asked question {current}")


def preview(sitting: Sitting, seat: str | None, text: str) -> Option:
    _check_asked(sitting, seat, None)
    text = checked_text(text, "the answer")
    if (ask := sitting.ask_of(seat)) is None:
        return Option(text, text)
    if not isinstance(ask.wanted, Throw):
        return option_of(ask.wanted, ask.wanted.understand(text))
    if text.casefold() == ROLL_FOR_ME:
        return Option(ROLL_FOR_ME, "Roll for me")
    faces = typed_faces(text, ask.wanted)
    return Option(" ".join(map(str, faces)), ask.wanted.roll.show(faces))


def answer(
    sitting: Sitting, seat: str | None, question: int, text: str, words: str, by: Literal["person", "advisor"]
) -> str:
    """Record an answer and play on. Gives its receipt."""
    _check_asked(sitting, seat, question)
    journal, text, words = sitting.journal, checked_text(text, "the answer"), checked_text(words, "the words")
    ask = sitting.ask_of(seat)
    if words:
        journal.add(e.Stirred(seat=seat, words=words))
    if ask is None and not text:
        raise IllegalAnswer("give at least one word")
    entry = _entry(sitting, ask, text, by) if ask else e.Stirred(seat=seat, words=text)
    journal.add(entry.model_copy(update={"closes": (seat,)}))
    receipt = journal.seal[:RECEIPT_LENGTH]
    sitting.advance()
    return receipt


def _entry(sitting: Sitting, ask: Ask, text: str, by: Literal["person", "advisor"]) -> e.Answer:
    wanted = ask.wanted
    if not isinstance(wanted, Throw):
        spelt = wanted.spell(wanted.understand(text))
        return e.Decided(key=ask.key, seat=ask.seat, rule=wanted.rule, prompt=ask.prompt, by=by, answer=spelt)
    if text.casefold() == ROLL_FOR_ME:
        return roll_entry(ask.key, wanted, sitting.journal.draw(wanted.roll.dice), "stream")
    return roll_entry(ask.key, wanted, typed_faces(text, wanted), "person")


def delegate(sitting: Sitting, seat: str | None, question: int, span: e.Span) -> None:
    _check_asked(sitting, seat, question)
    if span not in get_args(e.Span):
        raise BadInput(unknown("span", span, get_args(e.Span)))
    if sitting.journal.unstirred():
        raise IllegalAnswer("doctrine has no words for the dice; give your own first")
    sitting.journal.add(e.Delegated(seat=seat, span=span, closes=(seat,)))
    sitting.advance()


def seated(sitting: Sitting, seat: str | None, player: e.Player, typed_dice: bool) -> e.Seated:
    sitting.check_seat(seat)
    if player not in get_args(e.Player):
        raise BadInput(unknown("player", player, get_args(e.Player)))
    return e.Seated(seat=seat, player=player, typed_dice=typed_dice)


def assign(sitting: Sitting, seat: str | None, player: e.Player | None, typed_dice: bool | None) -> None:
    sitting.check_seat(seat)
    now, waiting = sitting.journal.seated[seat], sitting.waiting_for()
    entry = seated(sitting, seat, player or now.player, now.typed_dice if typed_dice is None else typed_dice)
    sitting.journal.add(entry.model_copy(update={"closes": (seat,) if seat in waiting else ()}))
    if waiting:
        sitting.advance()

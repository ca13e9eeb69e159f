"""Giving and withdrawing standing answers, and listing the questions that they could be given for."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import get_args

from fracas.analysis.measures import listed as as_list
from fracas.analysis.story import facts_known_to
from fracas.engine import Decision, registry
from fracas.engine.events import Kind
from fracas.engine.topics import Topic
from fracas.errors import BadInput, IllegalAnswer, unknown
from fracas.games import entries as e
from fracas.games import moves
from fracas.games.base import BaseGame
from fracas.games.questions import Stale, checked_text, decision_entry
from fracas.games.session import Session
from fracas.games.standing import ASK, DOCTRINE, Lasting, StandingAnswer, first_legal, holds, listed, reply_to
from fracas.names import named, respelt

MAX_STANDING_ANSWERS = 1_000
MAX_ALTERNATIVES = 30
_ROUNDS_RECALLED = 3


class StandingAnswers(BaseGame):
    def topics(self, seat: str | None) -> tuple[Topic, ...]:
        """The questions that a round is likely to bring a seat."""
        with self._reading_as(seat) as seat:
            return _topics(self._session, seat, _ROUNDS_RECALLED)

    def standing_answers(self, seat: str | None) -> tuple[StandingAnswer, ...]:
        """A seat's own. The game master's are those to the game master's questions."""
        with self._reading_as(seat) as seat:
            return listed(self._session.journal, seat)

    def check_standing(self, seat: str | None, *answers: StandingAnswer) -> None:
        """Raise whatever `stand` would of these answers, without giving them."""
        with self._reading_as(seat, may_watch=False) as seat:
            _checked(self._session, seat, answers)

    def stand(self, seat: str | None, *answers: StandingAnswer, withdraw: Iterable[int] = ()) -> str:
        """Give standing answers and withdraw others by id, at any time and all at once. Gives a receipt.

        If a new one answers the seat's question, play goes on.
        """
        session, withdrawn = self._session, tuple(withdraw)
        with self._moving_as(seat) as seat:
            session.settle()
            journal, held = session.journal, {each.id for each in listed(session.journal, seat)}
            if journal.ending:
                raise Stale("the battle is over")
            if missing := [id for id in withdrawn if id not in held]:
                raise Stale(f"there is no standing answer {missing[0]}")
            if not (answers or withdrawn):
                raise BadInput("give a standing answer, or withdraw one")
            _record(session, seat, given := _checked(session, seat, answers), withdrawn)
            if pending := session.pending(seat):
                reply = reply_to(pending, journal.in_force(seat), session.battle, session.present())
                if reply.by in given and reply.by and reply.answer is not None:
                    return moves.answer(session, seat, session.question_id(seat), reply.answer, standing=reply.by.id)
            return journal.seal[: moves.RECEIPT_LENGTH]


def _topics(session: Session, seat: str | None, rounds: int | None) -> tuple[Topic, ...]:
    """Those that the rule set foresees, and any other that the seat has been asked in the last few rounds."""
    if session.journal.ending or seat == e.SPECTATOR:
        return ()
    foreseen = () if seat is None else tuple(session.battle.topics(session.present(), seat))
    recalled: dict[object, Topic] = {}
    for entry in reversed(list(_asked_lately(session, seat, rounds))):
        if not any(each.name == entry.topic and set(each.subjects) <= set(entry.subjects) for each in foreseen):
            earlier = recalled.get(key := (entry.topic, entry.subjects))
            answers = tuple(dict.fromkeys((*entry.offered, entry.answer, *(earlier.answers if earlier else ()))))
            recalled[key] = Topic(entry.topic, entry.subjects, entry.prompt, answers, set(answers) == {"yes", "no"})
    return *foreseen, *recalled.values()


def _asked_lately(session: Session, seat: str | None, rounds: int | None) -> Iterator[e.Decided]:
    """The latest first. The present question is given as if doctrine's answer had been."""
    pending, question = session.pending(seat), session.question(seat)
    if pending and question and isinstance(pending.wanted, Decision):
        yield decision_entry(pending.key, pending.wanted, question.default, "person")
    headings = 0
    for entry in reversed(session.journal.live.values()):
        headings += isinstance(entry, e.Told) and entry.kind == Kind.HEADING and entry.reaches(seat)
        if headings == rounds:
            return
        if isinstance(entry, e.Decided) and entry.topic and entry.answerer == seat and entry.copy_of is None:
            yield entry


def _checked(session: Session, seat: str | None, answers: Sequence[StandingAnswer]) -> list[e.Standing]:
    """As they would be stored."""
    known = _Known(session, seat)
    given = [_stored(session, seat, known.respelt(each), place) for place, each in enumerate(answers)]
    if len(set(map(_scope, given))) < len(given):
        raise BadInput("two of those are for the same question; give one, with both answers in the order you prefer")
    return given


def keep(session: Session, seat: str | None, question: int, text: str, lasts: Lasting, condition: str) -> int:
    """Make a standing answer of the one that is about to be given. Gives its id."""
    moves.check_asked(session, seat, question)
    asked, pending = session.question(seat), session.pending(seat)
    if not (asked and pending and isinstance(decision := pending.wanted, Decision)):
        raise IllegalAnswer("only a decision can have a standing answer, not dice or words")
    answer = decision.spell(decision.understand(checked_text(text, "the answer")))
    new = _stored(session, seat, StandingAnswer(asked.topic, (answer,), asked.subjects, condition, lasts))
    # Where the same one has just failed, this is what to do when it does.
    for each in session.journal.in_force(seat):
        if _scope(each) == _scope(new) and first_legal(each, decision).excuse:
            new = new.model_copy(update={"answers": (*each.answers[: MAX_ALTERNATIVES - 1], answer)})
    _record(session, seat, [new], ())
    return new.id


def _record(session: Session, seat: str | None, given: Sequence[e.Standing], withdrawn: Sequence[int]) -> None:
    journal, scopes = session.journal, set(map(_scope, given))
    replaced = [id for id, each in journal.standing[seat].items() if _scope(each) in scopes]
    journal.add(e.StandingChanged(seat=seat, withdrawn=tuple(sorted({*withdrawn, *replaced})), given=tuple(given)))
    if len(listed(journal, seat)) > MAX_STANDING_ANSWERS:
        raise BadInput(f"a seat may have at most {MAX_STANDING_ANSWERS:,} standing answers")


def _stored(session: Session, seat: str | None, given: StandingAnswer, place: int = 0) -> e.Standing:
    """`place` counts those that are given before it, at the same time."""
    journal = session.journal
    if given.lasts not in get_args(Lasting):
        raise BadInput(unknown("length of time", str(given.lasts), get_args(Lasting)))
    if condition := checked_text(given.condition, "the condition"):
        holds(condition, session.battle, session.present(), seat)
    return e.Standing(
        id=len(journal.ever_standing[seat]) + place + 1,
        topic=given.topic,
        answers=given.answers,
        subjects=given.subjects,
        condition=condition,
        round=None if given.lasts == "always" else journal.round_of(seat) + (given.lasts == "next-round"),
    )


def _scope(standing: e.Standing) -> object:
    """A new standing answer replaces any with the same scope."""
    return standing.topic, frozenset(standing.subjects), standing.condition, standing.round


class _Known:
    """The words that a seat can use in a standing answer. They come only from what it has been shown."""

    def __init__(self, session: Session, seat: str | None) -> None:
        self._topics = _topics(session, seat, rounds=None)
        self._rules = registry.ruleset(session.terms.ruleset).catalogue.entries
        facts = facts_known_to(seat, session.battle, session.present())
        texts = [*(name.split(".") for name in facts), *(each.subjects for each in self._topics)]
        texts += [answer.split() for each in self._topics for answer in each.answers]
        self._subjects = dict.fromkeys(name for names in texts for name in names)

    def respelt(self, given: StandingAnswer) -> StandingAnswer:
        topic, names = checked_text(given.topic, "the topic"), dict.fromkeys(each.name for each in self._topics)
        if (topic := respelt(topic, [*names, *self._rules])) not in (*names, *self._rules):
            raise BadInput(unknown("topic or rule", topic, names))
        subjects = (checked_text(subject, "a subject") for subject in as_list(given.subjects))
        answers = [checked_text(answer, "the answer") for answer in as_list(given.answers)]
        if not (all(answers) and 0 < len(answers) <= MAX_ALTERNATIVES):
            raise IllegalAnswer(f"{topic}: give from 1 to {MAX_ALTERNATIVES} answers, none of them blank")
        return replace(
            given,
            topic=topic,
            subjects=tuple(named("subject", subject, self._subjects) for subject in subjects),
            answers=tuple(dict.fromkeys(self._answer(topic, answer) for answer in answers)),
        )

    def _answer(self, topic: str, text: str) -> str:
        alike = [each for each in self._topics if each.name == topic]
        answers = dict.fromkeys((*(answer for each in alike for answer in each.answers), DOCTRINE, ASK))
        meant = [answer for answer in answers if answer.casefold().split() == text.casefold().split()]
        if not meant and alike and all(each.is_closed for each in alike):
            raise IllegalAnswer(f"{topic}: {unknown('answer', text, answers)}")
        return meant[0] if len(meant) == 1 else text

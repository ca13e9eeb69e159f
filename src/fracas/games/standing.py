"""Standing answers: which one speaks to a question, and what it says."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

from fracas.analysis.measures import Vocabulary
from fracas.engine import Battle, Decision, Position
from fracas.engine.pausing import Pending
from fracas.engine.stakes import sides_of
from fracas.engine.topics import Topic, subjects_of, topic_of
from fracas.errors import BadInput
from fracas.games import entries as e
from fracas.games.journal import Journal

Lasting = Literal["always", "round", "next-round"]
#: Two answers that every decision takes, unless it has an option of that name.
DOCTRINE, ASK = "doctrine", "ask"

_LASTING = {"always": "", "round": ", this round", "next-round": ", next round"}


@dataclass(frozen=True)
class StandingAnswer:
    """An answer that is given for a seat whenever a question comes up, until it is withdrawn."""

    #: A question's `topic`, or the id of its rule.
    topic: str
    #: The first that is legal is given. If none is, the person is asked.
    answers: tuple[str, ...]
    #: It answers only questions that have all of these `subjects`.
    subjects: tuple[str, ...] = ()
    #: It answers only while this holds, as far as its seat knows.
    condition: str = ""
    lasts: Lasting = "always"
    #: Given by the game, and counted for each seat apart.
    id: int = 0

    @property
    def terms(self) -> str:
        """What it says, and when."""
        condition = f", while {self.condition}" if self.condition else ""
        return f"{', or else '.join(self.answers)}{condition}{_LASTING[self.lasts]}"

    def is_about(self, topic: Topic) -> bool:
        return self.topic == topic.name and set(self.subjects) <= set(topic.subjects)

    def __str__(self) -> str:
        return f"{heading_of(self.topic, self.subjects)}: {self.terms}"


def heading_of(topic: str, subjects: tuple[str, ...]) -> str:
    return f"{topic} for {' + '.join(subjects)}" if subjects else topic


def listed(journal: Journal, seat: str | None) -> tuple[StandingAnswer, ...]:
    """Those that have not lapsed."""
    now, shown = journal.round_of(seat), []
    for each in journal.standing[seat].values():
        lasts: Lasting = "always" if each.round is None else "round" if each.round == now else "next-round"
        if each.round is None or each.round >= now:
            shown.append(StandingAnswer(each.topic, each.answers, each.subjects, each.condition, lasts, each.id))
    return tuple(shown)


def holds(condition: str, battle: Battle, p: Position, seat: str | None) -> bool:
    """Raises `BadInput` if it is no condition over the facts that the seat knows now."""
    facts = battle.facts()
    known = facts if seat is None else {name: facts[name] for name in battle.known_facts(p, seat) if name in facts}
    vocabulary = Vocabulary(known, p, (*battle.seats, *sides_of(battle)), battle.stakes())
    if not isinstance(truth := vocabulary.formula(condition).read(known, p), bool):
        raise BadInput(f"`{condition}` should be true or false: compare it with something")
    return truth


def _covering(given: Iterable[e.Standing], decision: Decision[Any]) -> list[e.Standing]:
    """Those that are about a decision, in the order in which they have their say."""
    if not (alike := [each for each in given if each.topic in (topic_of(decision), decision.rule)]):
        return []
    subjects = set(subjects_of(decision))
    alike.sort(key=lambda each: (each.round is not None, bool(each.condition), len(each.subjects), each.id))
    return [each for each in reversed(alike) if subjects.issuperset(each.subjects)]


@dataclass(frozen=True)
class Reply:
    """What a seat's standing answers make of a decision."""

    by: e.Standing | None = None
    #: None leaves it to the person.
    answer: str | None = None
    #: For the person, if it was meant to answer and cannot.
    excuse: str = ""


def reply_to(pending: Pending, given: Iterable[e.Standing], battle: Battle, p: Position) -> Reply:
    """The first whose condition holds has the only say: no other stands in for one that fails."""
    if not isinstance(decision := pending.wanted, Decision):
        return Reply()
    for standing in _covering(given, decision):
        try:
            is_due = not standing.condition or holds(standing.condition, battle, p, pending.answerer)
        except BadInput:
            return Reply(standing, excuse=f"Your standing answer needs to know whether {standing.condition}.")
        if is_due:
            return first_legal(standing, decision)
    return Reply()


def first_legal(standing: e.Standing, decision: Decision[Any]) -> Reply:
    for answer in standing.answers:
        with suppress(BadInput):
            return Reply(standing, decision.spell(decision.understand(answer)))
        if answer in (DOCTRINE, ASK):
            return Reply(standing, decision.spell(decision.doctrine()) if answer == DOCTRINE else None)
    return Reply(standing, excuse=f"Your standing answer is not legal now: {', or else '.join(standing.answers)}.")

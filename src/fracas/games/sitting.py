"""A game while it is open: its journal, kept in step with its file, and the battle replayed up to the present."""

import hashlib
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

from fracas.engine import Battle, registry
from fracas.engine.referee import Throw
from fracas.errors import BadInput, Fault, unknown
from fracas.games import entries as e
from fracas.games import store
from fracas.games.clerk import Clerk, answerer, check_whole, retrace, scenes
from fracas.games.database import Database
from fracas.games.journal import Header, Journal, digests
from fracas.games.questions import Question, decision_question, roll_question, words_question
from fracas.games.replay import RULES_FAIL, Ask, Memory, Misfit, Replay
from fracas.scenarios.loading import Scenario, battle_of, from_data

RETOLD = (
    "This game was saved under rules that tell it differently from today's. It can be reported as it was played. "
    "To play on, the game master runs `fracas game update`, which retells it under today's rules, keeps its "
    "decisions and dice for as long as they fit, and takes back the rest."
)
UNLOADABLE = (
    "This game's scenario cannot be loaded under today's rules. It can be reported as it was played, but to play on "
    "you need the version of Fracas that saved it."
)
CONTINUES = (
    "This game was saved under another version of the rules. Today's tell it the same so far, and it continues "
    "under them."
)


class Outdated(BadInput):
    """Today's rules cannot replay this game."""


@cache
def rules_version(ruleset: str) -> str:
    """Changes whenever the code that fights a battle does, released or not."""
    digest = hashlib.sha256()
    for package in "fracas.engine", registry.ruleset(ruleset).package:
        for source in sorted(Path(str(files(package))).rglob("*.py")):
            digest.update(source.read_bytes().replace(b"\r\n", b"\n"))
    return f"{version('fracas')}+{digest.hexdigest()[:12]}"


def scenario_of(header: Header) -> Scenario:
    return from_data(header.terms.scenario, header.files, header.terms.title)


class Sitting:
    def __init__(self, journal: Journal, database: Database | None = None, scenario: Scenario | None = None) -> None:
        self.journal, self.database = journal, database
        self._scenario = scenario
        self._lock = threading.RLock()
        self._forget()

    @classmethod
    def begin(cls, scenario: Scenario, seed: int | None, stirred: bool) -> "Sitting":
        if e.SPECTATOR in scenario.seats:
            raise BadInput(f'a seat cannot be called "{e.SPECTATOR}"')
        terms = e.Terms(
            ruleset=scenario.ruleset,
            title=scenario.title,
            rules=rules_version(scenario.ruleset),
            seats=scenario.seats,
            scenario=dict(scenario.data),
            files=digests(scenario.files),
            seed=seed,
            stirred=stirred,
        )
        sitting = cls(Journal(Header.of(terms, scenario.files)), scenario=scenario)
        sitting.write_opening()
        return sitting

    def write_opening(self) -> None:
        opening = scenes(self.battle, self.battle.state.start(), ended=False)
        self.journal.add(e.Opened(rules=rules_version(self.terms.ruleset), scenes=opening))

    @property
    def terms(self) -> e.Terms:
        return self.journal.header.terms

    @property
    def scenario(self) -> Scenario:
        if self._scenario is None:
            try:
                self._scenario = scenario_of(self.journal.header)
            except BadInput:
                raise self._outdated(UNLOADABLE) from None
        return self._scenario

    @property
    def battle(self) -> Battle:
        return battle_of(self.scenario)

    def check_seat(self, seat: str | None, *, may_watch: bool = False) -> None:
        if seat == e.SPECTATOR and not may_watch:
            raise BadInput("a spectator can only watch")
        if seat not in (None, e.SPECTATOR, *self.terms.seats):
            raise BadInput(unknown("seat", str(seat), self.terms.seats))

    @contextmanager
    def reading(self) -> Iterator[Journal]:
        with self._lock:
            if self.database:
                store.catch_up(self.database, self.journal)
            try:
                yield self.journal
            except RULES_FAIL as error:
                if not self.journal.changes:
                    raise
                raise BadInput("the rules cannot go on from the position that the game master has set") from error

    @contextmanager
    def writing(self) -> Iterator[Journal]:
        """Whatever is added within this is on the disk when it ends or, if it fails, was never added."""
        with self._lock:
            stored = None
            try:
                with self.database.transaction() if self.database else nullcontext(), self.reading() as journal:
                    stored = len(journal.lines)
                    yield journal
                    if self.database:
                        store.append(self.database, journal, stored)
            except BaseException:
                if stored is not None and len(self.journal.lines) > stored:
                    self.journal = self.journal.up_to(stored)
                    self._forget()
                raise

    def _forget(self) -> None:
        self._era, self._memory, self._agreed = self.journal.era, Memory(), 0
        self._present: tuple[int, Replay] | None = None
        self._questions: dict[str | None, Question | None] = {}

    def _arrive(self, table: Replay) -> Replay:
        self._present, self._agreed, self._questions = (len(self.journal.lines), table), len(self.journal.events), {}
        return table

    def table(self) -> Replay:
        """The battle as it stands. Raises `Outdated` if today's rules would not have come to this."""
        if self._present and self._present[0] == len(self.journal.lines):
            return self._present[1]
        if self._era != self.journal.era:
            self._forget()
        try:
            table = retrace(self.battle, self.journal, self._memory, self._agreed)
            if not self.journal.unstirred():
                check_whole(self.battle, self.journal, table)
        except Misfit:
            raise self._outdated(RETOLD) from None
        return self._arrive(table)

    def advance(self, clerk: Clerk | None = None) -> None:
        """Play on from what has just been added."""
        if self.journal.unstirred():
            return
        if self._era != self.journal.era:
            self._forget()
        self._arrive((clerk or Clerk(self.journal)).advance(self.battle, self._memory))

    def _outdated(self, cause: str) -> Outdated:
        return Outdated(Fault(cause, file=str(self.database.path) if self.database else None))

    def notice(self) -> str:
        """How an unfinished game will continue, if its rules have changed."""
        if self.journal.ending:
            return ""
        try:
            self.table()
        except Outdated as error:
            return error.faults[0].cause
        return CONTINUES if self.journal.opening.rules != rules_version(self.terms.ruleset) else ""

    def waiting_for(self) -> tuple[str | None, ...]:
        if self.journal.ending:
            return ()
        asked: Sequence[str | None] = self.journal.unstirred()
        asked = asked or [answerer(ask) for ask in self.table().waiting]
        return tuple(seat for seat in (*self.terms.seats, None) if seat in asked)

    def ask_of(self, seat: str | None) -> Ask | None:
        """A seat with several simultaneous choices takes them one at a time."""
        if self.journal.ending or self.journal.unstirred():
            return None
        return next((ask for ask in self.table().waiting if answerer(ask) == seat), None)

    def question_id(self, seat: str | None) -> int:
        return self.journal.closed[seat] + 1

    def question(self, seat: str | None) -> Question | None:
        number = self.question_id(seat)
        if seat is not None and seat in self.journal.unstirred():
            return words_question(number, seat)
        if (ask := self.ask_of(seat)) is None:
            return None
        if isinstance(ask.wanted, Throw):
            return roll_question(number, seat, ask.wanted)
        if seat not in self._questions:
            self._questions[seat] = decision_question(number, ask.wanted)
        return self._questions[seat]

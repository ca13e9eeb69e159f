"""A game while it is open: its journal, kept in step with its file, and the moment at which its battle stands."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import replace
from typing import Any

from fracas.analysis.story import facts_known_to
from fracas.engine import Battle
from fracas.engine.deadline import OutOfTime, within
from fracas.engine.fitting import RULES_FAIL, StartsAgain
from fracas.engine.moments import Moment
from fracas.engine.pausing import Pending
from fracas.engine.referee import DiceSource, Throw
from fracas.engine.resuming import Misfit
from fracas.engine.storing import Unstorable
from fracas.errors import BadInput, Fault
from fracas.games import entries as e
from fracas.games import store
from fracas.games.clicking import clickable
from fracas.games.database import Database
from fracas.games.format_1 import as_format_1_read_it
from fracas.games.journal import Header, Journal, digests
from fracas.games.questions import Question, decision_question, roll_question, words_question
from fracas.games.replay import Replay, Stretch, overridden, replayed
from fracas.games.standing import reply_to
from fracas.games.stored_moments import StoredMoments, rules_version
from fracas.games.writer import Spare, Writer, needs_a_person, scenes
from fracas.scenarios.loading import Scenario, battle_of, from_data

UNLOADABLE = (
    "This game's scenario cannot be loaded under today's rules. It can be reported as it was played, but to play on "
    "you need the version of Fracas that saved it."
)
OTHER_ENDING = "Today's rules do not come to this game's ending. It can be reported as it was played."
CONTINUES = "This game was saved under another version of the rules, and continues under today's."
STARTS_AGAIN = (
    "The rules have changed, so the step in progress starts again, with the same dice and with every answer that is "
    "still legal"
)
STUCK = "the rules cannot go on from the position that the game master has set; set it back, or undo the override"


class Outdated(BadInput):
    """Today's rules cannot find this game's position."""


def scenario_of(header: Header) -> Scenario:
    files = header.files
    if not header.terms.sheets_as_shown:
        files = {name: as_format_1_read_it(content, name) for name, content in files.items()}
    return from_data(header.terms.scenario, files, header.terms.title)


class Session:
    def __init__(self, journal: Journal, database: Database | None = None, scenario: Scenario | None = None) -> None:
        self.database, self._scenario, self._lock = database, scenario, threading.RLock()
        #: How many entries the file holds. An old game may have more in memory, which its next move saves.
        self.stored = len(journal.lines)
        self._is_held = False
        self._turn_to(journal)

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy has no file."""
        return Session, (self.journal, None, self._scenario)

    @classmethod
    def begin(cls, scenario: Scenario, seed: int | None, stirred: bool) -> "Session":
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
            sheets_as_shown=True,
        )
        journal, battle = Journal(Header.of(terms, scenario.files)), battle_of(scenario)
        journal.add(e.Opened(rules=terms.rules, scenes=scenes(battle, battle.state.start(), ended=False)))
        return cls(journal, scenario=scenario)

    def _turn_to(self, journal: Journal) -> None:
        self.journal = journal
        self._moments: StoredMoments | None = None
        self._present: tuple[int, Replay] | None = None
        self._questions: dict[str | None, Question] = {}

    @property
    def terms(self) -> e.Terms:
        return self.journal.header.terms

    @property
    def scenario(self) -> Scenario:
        if self._scenario is None:
            with suppress(BadInput):
                self._scenario = scenario_of(self.journal.header)
        if self._scenario is None or self._scenario.seats != self.terms.seats:
            raise self._outdated(UNLOADABLE)
        return self._scenario

    @property
    def battle(self) -> Battle:
        return battle_of(self.scenario)

    @property
    def moments(self) -> StoredMoments:
        self._moments = self._moments or StoredMoments(self.battle, self.journal)
        return self._moments

    @contextmanager
    def reading(self) -> Iterator[Journal]:
        with self._lock:
            if not self._is_held and self.database and self._is_behind(self.database):
                with self.database.transaction(writing=False):
                    self._catch_up(self.database)
            with self._all_or_nothing():
                yield self.journal

    @contextmanager
    def held(self) -> Iterator[None]:
        with self.reading():
            was_held, self._is_held = self._is_held, True
            try:
                yield
            finally:
                self._is_held = was_held

    @contextmanager
    def writing(self, seconds: float) -> Iterator[Journal]:
        """Whatever is added within this is on the disk when it ends or, if it fails, was never added."""
        with self._lock:
            try:
                with self.database.transaction() if self.database else nullcontext():
                    if self.database and self._is_behind(self.database):
                        self._catch_up(self.database)
                    with self._all_or_nothing(), within(seconds):
                        yield self.journal
                    if self.database:
                        store.append(self.database, self.journal, self.stored)
            except BaseException as error:
                if self.database and len(self.journal.lines) > self.stored:
                    self._turn_to(self.journal.up_to(self.stored))
                if isinstance(error, OutOfTime):
                    cause = f"that would take over {seconds:g} seconds, so nothing has changed"
                    raise BadInput(f"{cause}; hand the computer a round at a time, or use `fracas run`") from None
                raise
            self.stored = len(self.journal.lines)

    @contextmanager
    def _all_or_nothing(self) -> Iterator[None]:
        length = len(self.journal.lines)
        try:
            yield
        except BaseException as error:
            is_overridden = self.journal.is_overridden
            if len(self.journal.lines) > length:
                self._turn_to(self.journal.up_to(length))
            if is_overridden and isinstance(error, (*RULES_FAIL, Misfit)):
                raise BadInput(STUCK) from error
            raise

    def _is_behind(self, database: Database) -> bool:
        return store.last_seal(database) != self.journal.lines[self.stored - 1].seal

    def _catch_up(self, database: Database) -> None:
        """Take in what another process has written, or the backup that has been put in the file's place."""
        if len(self.journal.lines) > self.stored:
            self._turn_to(self.journal.up_to(self.stored))
        if not store.catch_up(database, self.journal):
            journal = store.read(database)
            self._scenario = self._scenario if journal.header == self.journal.header else None
            self._turn_to(journal)
        self.stored = len(self.journal.lines)

    def stretch_to(self, before: int) -> Stretch:
        """From the last moment before an entry that today's rules still come to."""
        with suppress(Unstorable, StartsAgain):
            return self.moments.stretch(self.moments.last_before(before), before)
        return self.moments.stretch(0, before)

    def as_it_stood(self, before: int) -> Replay:
        """The battle at the first question that was not answered before this entry."""
        return replayed(self.battle, self.journal, self.stretch_to(before))

    def present(self) -> Replay:
        """The battle as it stands, having played whatever needs no person."""
        if not self._present or self._present[0] != len(self.journal.lines):
            if self.journal.unstirred():
                self._arrive(Replay(self.battle, self.journal, self.moments.stretch(0, 1)))
            elif self.journal.ending:
                self._arrive(self._ending(self.journal.ending))
            else:
                self._find_present()
        assert self._present
        return self._present[1]

    def _arrive(self, table: Replay) -> None:
        self._present, self._questions = (len(self.journal.lines), table), {}

    def _ending(self, ending: e.Ended) -> Replay:
        with suppress(*RULES_FAIL):
            table = replayed(self.battle, self.journal, stretch := self.stretch_to(len(self.journal.lines) + 1))
            facts, recorded = facts_known_to(None, self.battle, table), ending.scenes[0].facts
            if stretch.moment.is_over or (table.moment.is_over and recorded | facts == facts | recorded):
                return table
        raise self._outdated(OTHER_ENDING)

    def _find_present(self) -> None:
        journal, end = self.journal, len(self.journal.lines) + 1
        if not journal.has_begun:
            return self.advance(Moment.start(self.battle.state))
        try:
            stretch = self.moments.stretch(self.moments.last_before(end), end)
        except Unstorable:
            stretch = self.moments.stretch(0, end)
        except StartsAgain as step:
            return self._start_again(step.moment, step.moment.stamp + 1, step.moment.depth)
        table = replayed(self.battle, journal, stretch)
        if table.unfit:
            return self._start_again(table.moment, table.unfit, 0)
        if table.waiting and all(needs_a_person(journal, pending) for pending in table.waiting):
            return self._arrive(table)
        return self.advance(table.moment, waiting=table.waiting)

    def _start_again(self, moment: Moment, start: int, depth: int) -> None:
        journal = self.journal
        spare = Spare.of(journal.between(start - 1), depth)
        journal.add(e.Undone(start=start, keeps_story=True, closes=(None, *self.terms.seats)))
        journal.add(e.Remarked(text=STARTS_AGAIN))
        self.moments.write(moment, spare)
        self.advance(moment, spare)

    def advance(
        self,
        moment: Moment,
        spare: Spare | None = None,
        dice: DiceSource | None = None,
        waiting: Sequence[Pending] = (),
    ) -> None:
        """Play on from a moment, with the answers that have been added since, until a person is needed."""
        journal, battle = self.journal, self.battle
        journal.renew_secret()
        spare = spare or Spare(*journal.spare or ({}, 0))
        while True:
            table = Writer(battle, journal, moment, spare, dice, waiting).play()
            table.stamp()
            moment, waiting = table.moment, ()
            if moment.is_over or not spare.has_change_due:
                break
            change = spare.entries.pop(next(iter(spare.entries)))
            assert isinstance(change, e.Changed)
            self.moments.write(moment, spare)
            with suppress(BadInput, Misfit):
                moment = overridden(battle, journal, moment, change, len(journal.lines) + 1)
                journal.add(e.Changed(path=change.path, value=change.value))
        self.moments.write(moment, Spare() if moment.is_over or spare.by_prompt else spare)
        if moment.is_over:
            journal.add(e.Ended(scenes=scenes(battle, moment, ended=True)))
        self._arrive(table)
        if journal.is_overridden:  # If the position cannot even be shown, the move is refused while it still can be.
            scenes(battle, moment, ended=False)
            for seat in self.waiting_for():
                self.question(seat)

    def _outdated(self, cause: str) -> Outdated:
        return Outdated(Fault(cause, file=str(self.database.path) if self.database else None))

    def notice(self) -> str:
        """How an unfinished game will continue, if its rules have changed."""
        if self.journal.ending:
            return ""
        try:
            self.present()
        except Outdated as error:
            return error.faults[0].cause
        return CONTINUES if self.journal.rules != rules_version(self.terms.ruleset) else ""

    def waiting_for(self, viewer: str | None = None) -> tuple[str | None, ...]:
        """The seats that are being asked, but for any whose turn is a secret from the viewer."""
        if self.journal.ending:
            return ()
        asked: Sequence[str | None] = self.journal.unstirred()
        asked = asked or [each.answerer for each in self.present().waiting if self.sees_turn(viewer, each.answerer)]
        return tuple(seat for seat in (*self.terms.seats, None) if seat in asked)

    def sees_turn(self, viewer: str | None, seat: str | None) -> bool:
        return viewer is None or viewer == seat or self.battle.sees_turn(viewer, seat)

    def pending(self, seat: str | None) -> Pending | None:
        """A seat with several simultaneous choices takes them one at a time."""
        waiting = () if self.journal.ending else self.present().waiting
        return next((pending for pending in waiting if pending.answerer == seat), None)

    def settle(self) -> None:
        """Have the journal hold whatever today's rules add to an old game."""
        if not self.journal.ending:
            with suppress(Outdated):
                self.present()

    def question_id(self, seat: str | None) -> int:
        self.settle()
        return self.journal.closed[seat] + 1

    def question(self, seat: str | None) -> Question | None:
        number = self.question_id(seat)
        if seat is not None and seat in self.journal.unstirred():
            return words_question(number, seat)
        if (pending := self.pending(seat)) is None:
            return None
        if isinstance(pending.wanted, Throw):
            return roll_question(number, seat, pending.wanted)
        if seat not in self._questions:
            now = self.present()
            question = decision_question(number, clickable(pending.wanted, self.battle, now, seat))
            excuse = reply_to(pending, self.journal.in_force(seat), self.battle, now).excuse
            self._questions[seat] = replace(question, excuse=excuse)
        return self._questions[seat]

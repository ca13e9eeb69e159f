"""The library's way into a game. The terminal and the browser use nothing else."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any, Final, Literal, Self

from fracas.analysis.story import Event, Story
from fracas.engine.forces import Care
from fracas.engine.moments import Moment
from fracas.engine.referee import TypedDice
from fracas.engine.seeds import checked_seed
from fracas.engine.topics import Topic
from fracas.errors import BadInput
from fracas.games import instructing, moves, overrides, standing, store, telling, undoing
from fracas.games.bookmark import Bookmark, bookmark_in, bookmarks_by_round
from fracas.games.database import Database
from fracas.games.entries import SPECTATOR, Player, Span
from fracas.games.journal import Journal
from fracas.games.luck import Luck, luck
from fracas.games.overrides import Rewind
from fracas.games.parts import listing
from fracas.games.questions import Option, Question, Stale
from fracas.games.session import Outdated, Session
from fracas.games.standing import Lasting, StandingAnswer
from fracas.games.telling import View
from fracas.games.undoing import UndoRequest
from fracas.games.verification import Verdict, verify
from fracas.names import respelt
from fracas.scenarios import Source, load
from fracas.scenarios.doctrines import all_sides_at
from fracas.scenarios.loading import battle_of
from fracas.scenarios.sequels import Sequel, sequel_of

#: Plays the seats that are the advisor's. It gives its answer as a person would type it.
Advisor = Callable[["Game", Question], str]
PathName = str | os.PathLike[str]


class Game:
    """A battle in which people decide. Once it has a file, each change is on the disk before its method returns.

    The seat None is the game master, and `Game.SPECTATOR` knows only what is public. Whatever is refused raises
    `BadInput` and changes nothing. Threads may share a game, and processes may share its file.
    """

    SPECTATOR: Final = SPECTATOR
    #: A move, with all that the computer plays after it, is refused if it takes longer than this.
    move_seconds: float = 60

    def __init__(self, session: Session, advisor: Advisor | None = None) -> None:
        self._session, self._advisor = session, advisor

    @classmethod
    def create(
        cls,
        scenario: Source,
        path: PathName | None = None,
        *,
        players: Mapping[str, Player] | None = None,
        game_master: Literal["person", "computer"] = "person",
        level: str | None = None,
        typed_dice: Iterable[str | None] = (),
        seed: int | None = None,
        stir: bool = False,
        advisor: Advisor | None = None,
    ) -> Self:
        """Begin a game, and play up to its first question.

        A seat is a `person` unless `players` makes it the `computer` or the `advisor`. Seats in `typed_dice` type in
        their own. With `stir`, no die is rolled until each person has given some words to mix into the dice.
        `game_master` says who takes the choices that the rules leave to one.
        `level` names the doctrine by which the computer plays any seat, in place of the scenario's `[doctrines]`.
        """
        loaded = load(scenario)
        if level is not None:
            loaded = load(loaded, set={"doctrines": all_sides_at(battle_of(loaded), level)})
        session = Session.begin(loaded, None if seed is None else checked_seed(seed), stir)
        game = cls(session, advisor)
        players = {str(game._seat(seat)): player for seat, player in (players or {}).items() if seat is not None}
        typed = set(map(game._seat, [typed_dice] if isinstance(typed_dice, str) else typed_dice))
        if stir and seed is not None:
            raise BadInput("a seed fixes the dice, so words cannot be stirred into them")
        if "advisor" in players.values() and advisor is None:
            raise BadInput("a seat is to be played by the advisor, but none was given")
        for seat in dict.fromkeys((*session.terms.seats, None, *players, *typed)):
            player = game_master if seat is None else players.get(seat, "person")
            session.journal.add(moves.seated(session, seat, player, seat in typed))
        with game._writing():
            session.present()
        if path is not None:
            game.save(path)
        game.play_on()
        return game

    @classmethod
    def open(cls, path: PathName, *, advisor: Advisor | None = None) -> Self:
        database = Database.open(Path(path), store.GAME)
        try:
            with database.transaction(writing=False):
                return cls(Session(store.read(database), database), advisor)
        except BaseException:
            database.close()
            raise

    @staticmethod
    def verify(path: PathName, expect: Iterable[str] = ()) -> Verdict:
        """Check a saved game's dice, seals and story. `expect` lists its published commitment and any receipts."""
        return verify(path, expect)

    def save(self, path: PathName) -> None:
        """Write the game to a new file, which is kept up to date from then on."""
        with self._session.reading() as journal:
            database = store.create(Path(path), journal)
            self.close()
            self._session.database, self._session.stored = database, len(journal.lines)

    def close(self) -> None:
        if self._session.database:
            self._session.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def held_still(self) -> AbstractContextManager[None]:
        """Within this, all that is read is of one moment, whatever other threads and programs do meanwhile."""
        return self._session.held()

    @property
    def ruleset(self) -> str:
        return self._session.terms.ruleset

    @property
    def title(self) -> str:
        return self._session.terms.title

    @property
    def seats(self) -> tuple[str, ...]:
        return self._session.terms.seats

    @property
    def commitment(self) -> str:
        """Publish this before play. It binds the dice's secret, the scenario and its orders, and shows none."""
        return self._session.journal.header.commitment

    @property
    def players(self) -> dict[str, Player]:
        with self._session.reading() as journal:
            return {seat: journal.seated[seat].player for seat in self.seats}

    @property
    def game_master(self) -> Player:
        with self._session.reading() as journal:
            return journal.seated[None].player

    @property
    def typed_dice(self) -> tuple[str | None, ...]:
        with self._session.reading() as journal:
            return tuple(seat for seat, seated in journal.seated.items() if seated.typed_dice)

    @property
    def over(self) -> bool:
        with self._session.reading() as journal:
            return journal.ending is not None

    @property
    def waiting_for(self) -> tuple[str | None, ...]:
        """For the game master: every seat that is being asked."""
        return self.waiting_as_seen_by(None)

    def waiting_as_seen_by(self, seat: str | None) -> tuple[str | None, ...]:
        """Without any seat whose turn is a secret from this one, so it may be empty before the battle is over."""
        with self._reading_as(seat) as seat:
            return self._session.waiting_for(seat)

    def result(self, seat: str | None) -> str:
        """Who won, in words, as far as a seat may know. Empty until the battle is over."""
        with self._reading_as(seat) as seat:
            return telling.result(self._session, seat)

    @property
    def version(self) -> int:
        """For the game master: a number that changes whenever anything is added to the game."""
        with self._session.reading() as journal:
            self._session.settle()
            return len(journal.lines)

    @property
    def notice(self) -> str:
        """If the rules have changed since an unfinished game was saved, how it will continue."""
        with self._session.reading():
            return self._session.notice()

    @property
    def outdated(self) -> bool:
        """Whether today's rules cannot find its position. It can then only be reported, exported or verified."""
        with self._session.reading():
            try:
                self._session.present()
            except Outdated:
                return True
            return False

    def pending(self, seat: str | None) -> Question | None:
        with self._reading_as(seat) as seat:
            return self._session.question(seat)

    def preview(self, seat: str | None, answer: str) -> Option:
        """What an answer would mean, without giving it."""
        seat = self._seat(seat)
        with self._session.reading():
            return moves.preview(self._session, seat, answer)

    def act(
        self,
        seat: str | None,
        question: int,
        answer: str,
        *,
        words: str = "",
        lasts: Lasting | None = None,
        condition: str = "",
    ) -> str:
        """Answer the question with this id, and play on. `words` are stirred into the dice. Gives a receipt.

        With `lasts` or a `condition`, it becomes a standing answer too.
        """
        seat, kept = self._seat(seat), None
        with self._writing():
            if lasts or condition:
                kept = instructing.keep(self._session, seat, question, answer, lasts or "always", condition)
            receipt = moves.answer(self._session, seat, question, answer, words, standing=kept)
        self.play_on()
        return receipt

    def topics(self, seat: str | None) -> tuple[Topic, ...]:
        """The questions that a round is likely to bring a seat."""
        with self._reading_as(seat) as seat:
            return instructing.topics(self._session, seat)

    def standing_answers(self, seat: str | None) -> tuple[StandingAnswer, ...]:
        """A seat's own. The game master's are those to the game master's questions."""
        with self._reading_as(seat) as seat:
            return standing.listed(self._session.journal, seat)

    def stand(self, seat: str | None, *answers: StandingAnswer, withdraw: Iterable[int] = ()) -> str:
        """Give standing answers and withdraw others by id, at any time and all at once. Gives a receipt.

        If a new one answers the seat's question, play goes on.
        """
        seat = self._seat(seat)
        with self._writing():
            receipt = instructing.change(self._session, seat, answers, tuple(withdraw))
        self.play_on()
        return receipt

    def check_standing(self, seat: str | None, *answers: StandingAnswer) -> None:
        """Raise whatever `stand` would of these answers, without giving them."""
        seat = self._seat(seat)
        with self._session.reading():
            instructing.checked(self._session, seat, answers)

    def delegate(self, seat: str | None, question: int, span: Span) -> None:
        """Let doctrine decide for a seat, and the game roll for it, to the end of this `step`, `round` or `battle`."""
        seat = self._seat(seat)
        with self._writing():
            moves.delegate(self._session, seat, question, span)
        self.play_on()

    def assign(self, seat: str | None, player: Player | None = None, *, typed_dice: bool | None = None) -> None:
        """Change who plays a seat, or how its dice are rolled. It ends any delegation."""
        seat = self._seat(seat)
        with self._writing():
            moves.assign(self._session, seat, player, typed_dice)
        self.play_on()

    def play_on(self) -> None:
        """Let the advisor answer what it is asked. Only a game that was opened at the advisor's turn needs this."""
        while self._advisor and (question := self._advisors_question()):
            answer = self._advisor(self, question)  # It may think for seconds, so nothing is locked meanwhile.
            try:
                with self._writing():
                    moves.answer(self._session, question.seat, question.id, answer, by="advisor")
            except Stale:
                continue

    def _advisors_question(self) -> Question | None:
        questions = (self.pending(seat) for seat, player in self.players.items() if player == "advisor")
        return next((question for question in questions if question and question.kind == "decision"), None)

    def revision(self, seat: str | None) -> int:
        """The id that a seat's question has, or that its next will have."""
        with self._reading_as(seat) as seat:
            return self._session.question_id(seat)

    def undo(self, seat: str | None, revision: int | None = None) -> bool:
        """Take back a seat's last move or, for the game master, anybody's. False if it now waits for consent.

        With `revision`, it is refused if the seat has acted or undone since.
        """
        seat = self._seat(seat)
        with self._writing():
            return undoing.undo(self._session, seat, revision)

    def undo_takes_back(self, seat: str | None) -> Rewind:
        """How much play `undo(seat)` would take back, as far as that seat knows."""
        seat = self._seat(seat)
        with self._session.reading():
            return undoing.takes_back(self._session, seat, seat)

    def request_takes_back(self, seat: str | None) -> Rewind | None:
        """The same for the undo that is being asked for, if one is."""
        with self._reading_as(seat) as seat:
            request = undoing.request_in(self._session.journal)
            return undoing.takes_back(self._session, request.seat, seat) if request else None

    @property
    def undo_request(self) -> UndoRequest | None:
        with self._session.reading() as journal:
            return undoing.request_in(journal)

    def consent(self, seat: str | None, agrees: bool = True, *, to: str | None = None) -> bool:
        """Answer a request for an undo, from seat `to` if given. True if the move has now been taken back."""
        seat = self._seat(seat)
        with self._writing():
            return undoing.consent(self._session, seat, agrees, self._seat(to))

    def parts(self) -> dict[str, str]:
        """For the game master: every path that `override` takes, with its value."""
        with self._session.reading():
            return listing(self._session.battle.state, self._session.present())

    def override(self, path: str, value: str, reason: str = "", *, version: int | None = None) -> None:
        """Set a part to a value written as in TOML. Every seat whose view changes is told, and given the reason.

        With `version`, it raises `Stale` if the game has moved on since.
        """
        with self._writing(version):
            overrides.override_part(self._session, path, value, reason)
        self.play_on()

    def rolls(self) -> dict[int, Event]:
        """For the game master: every roll, by the number that `override_roll` takes."""
        with self._session.reading() as journal:
            self._session.settle()
            return {number: telling.event_of(roll.tellings[0]) for number, roll in enumerate(journal.rolls(), start=1)}

    def takes_back(self, roll: int | None = None) -> Rewind:
        """For the game master: how much play an override of this roll would take back."""
        with self._session.reading() as journal:
            self._session.settle()
            return overrides.rewind_from(self._session, overrides.roll_numbered(journal, roll).number, None)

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
        with self._writing(version):
            overrides.override_roll(self._session, roll, faces, modifier, reason)
        self.play_on()

    def update(self) -> str:
        """Save an old game's position under today's rules, as its next move would anyway."""
        with self._writing() as journal:
            if not (journal.ending or journal.unstirred()):
                self._session.advance(self._session.present().moment)
        return "The game is up to date."

    def view(self, seat: str | None, at: int | None = None) -> View:
        """What a seat sees now, or saw after the first `at` events of its story."""
        with self._reading_as(seat) as seat:
            return telling.view(self._session, seat, at)

    def story(self, seat: str | None) -> Story:
        with self._reading_as(seat) as seat:
            return telling.story(self._session, seat)

    def luck(self, seat: str | None) -> Luck:
        with self._reading_as(seat) as seat:
            return luck(self._session, seat)

    def export(self, seat: str | None) -> dict[str, Any]:
        """The game as plain data: all of it for the game master, and for a seat what it knows."""
        with self._reading_as(seat) as seat:
            return telling.export(self._session, seat)

    def survivors(self, side: str | None = None, *, after: Collection[Care] = ()) -> dict[str, Any]:
        """For the game master: the scenario data for a next battle between those who are left, or one side's force.

        `after` may hold "rest", "repair" and "reload".
        """
        return self.sequel(side, after=after).data

    def sequel(self, side: str | None = None, *, after: Collection[Care] = ()) -> Sequel:
        """The survivors, with the files that they need and, if they make no battle, the reason."""
        with self._session.reading() as journal:
            if journal.ending is None:
                raise BadInput("the battle is not over, so it has no survivors yet")
            return sequel_of(self._session.scenario, self._session.present(), side, after)

    def _seat(self, typed: str | None) -> str | None:
        """Case and spaces make no difference. A name that is no seat's is left to be refused."""
        return typed and respelt(typed, self.seats)

    @contextmanager
    def _writing(self, version: int | None = None) -> Iterator[Journal]:
        with self._session.writing(self.move_seconds) as journal:
            if version is not None:
                self._session.settle()
                if version != len(journal.lines):
                    raise Stale("the game has moved on since that override was written; look again")
            yield journal

    @contextmanager
    def _reading_as(self, typed: str | None) -> Iterator[str | None]:
        self._session.check_seat(seat := self._seat(typed), may_watch=True)
        with self._session.reading():
            yield seat


def bookmark_of(game: Game, seat: str | None) -> Bookmark:
    """The present position, for odds and advice. It is no part of the public library."""
    with game._reading_as(seat) as seat:
        return bookmark_in(game._session, seat)


def round_bookmarks(game: Game, seat: str | None) -> list[tuple[str, Bookmark]]:
    """The heading of each round that a seat has heard of, and the position as it began."""
    with game._reading_as(seat) as seat:
        return bookmarks_by_round(game._session, seat)


def recorded_run(scenario: Source, seed: int | None, dice: Sequence[int] | None) -> Game:
    """The battle that `fracas.run` would tell, as a game."""
    if dice is not None and seed is not None:
        raise BadInput("give a seed or dice, not both")
    source = None if dice is None else TypedDice(dice)
    session = Session.begin(load(scenario), None if source else checked_seed(seed), stirred=False)
    for seat in *session.terms.seats, None:
        session.journal.add(moves.seated(session, seat, "computer", typed_dice=source is not None))
    session.advance(Moment.start(session.battle.state), dice=source)
    if source:
        source.check_all_used()
    return Game(session)

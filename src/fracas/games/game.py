"""The library's way into a game, from its beginning to its survivors. Each other job is a base class."""

import os
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, Self

from fracas.engine.forces import Care
from fracas.engine.moments import Moment
from fracas.engine.referee import TypedDice
from fracas.engine.seeds import checked_seed
from fracas.errors import BadInput
from fracas.games import moves, standing_changes, store
from fracas.games.database import Database
from fracas.games.entries import Player
from fracas.games.luck import Luck, luck
from fracas.games.moves import Moves
from fracas.games.overrides import Overriding
from fracas.games.questions import Question, Stale
from fracas.games.session import Outdated, Session
from fracas.games.standing import Lasting
from fracas.games.standing_changes import StandingAnswers
from fracas.games.standpoint import Standpoints
from fracas.games.telling import Telling
from fracas.games.undoing import Undoing
from fracas.games.verification import Verdict, verify
from fracas.scenarios import Source, load
from fracas.scenarios.doctrines import all_sides_at
from fracas.scenarios.loading import battle_of
from fracas.scenarios.sequels import Sequel, sequel_of

#: Plays the seats that are the advisor's. It gives its answer as a person would type it.
Advisor = Callable[["Game", Question], str]
PathName = str | os.PathLike[str]


class Game(Moves, StandingAnswers, Undoing, Overriding, Telling, Standpoints):
    """A battle in which people decide. Once it has a file, each change is on the disk before its method returns.

    The seat None is the game master, and `Game.SPECTATOR` knows only what is public. Whatever is refused raises
    `BadInput` and changes nothing. Threads may share a game, and processes may share its file.
    """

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
            session.journal.add(moves.seated(seat, player, seat in typed))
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
        with self._moving_as(seat) as seat:
            kept = None
            if lasts or condition:
                kept = standing_changes.keep(self._session, seat, question, answer, lasts or "always", condition)
            return moves.answer(self._session, seat, question, answer, words, standing=kept)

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

    def update(self) -> str:
        """Save an old game's position under today's rules, as its next move would anyway."""
        with self._writing() as journal:
            if not (journal.ending or journal.unstirred()):
                self._session.advance(self._session.present().moment)
        return "The game is up to date."

    def luck(self, seat: str | None) -> Luck:
        with self._reading_as(seat) as seat:
            return luck(self._session, seat)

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


def recorded_run(scenario: Source, seed: int | None, dice: Sequence[int] | None) -> Game:
    """The battle that `fracas.run` would tell, as a game."""
    if dice is not None and seed is not None:
        raise BadInput("give a seed or dice, not both")
    source = None if dice is None else TypedDice(dice)
    session = Session.begin(load(scenario), None if source else checked_seed(seed), stirred=False)
    for seat in *session.terms.seats, None:
        session.journal.add(moves.seated(seat, "computer", typed_dice=source is not None))
    session.advance(Moment.start(session.battle.state), dice=source)
    if source:
        source.check_all_used()
    return Game(session)

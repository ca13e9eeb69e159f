"""What all of a `Game`'s jobs share: its terms, its players, and taking the lock to read or write as a seat."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Final

from fracas.errors import BadInput, unknown
from fracas.games.entries import SPECTATOR, Player
from fracas.games.journal import Journal
from fracas.games.session import Session
from fracas.names import respelt


class BaseGame(ABC):
    SPECTATOR: Final = SPECTATOR
    #: A move, with all that the computer plays after it, is refused if it takes longer than this.
    move_seconds: float = 60
    _session: Session

    @abstractmethod
    def play_on(self) -> None: ...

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
    def version(self) -> int:
        """For the game master: a number that changes whenever anything is added to the game."""
        with self._session.reading() as journal:
            self._session.settle()
            return len(journal.lines)

    def _seat(self, typed: str | None, *, may_watch: bool = False) -> str | None:
        """Case and spaces make no difference."""
        if (seat := typed and respelt(typed, self.seats)) not in (None, SPECTATOR, *self.seats):
            raise BadInput(unknown("seat", str(seat), self.seats))
        if seat == SPECTATOR and not may_watch:
            raise BadInput("a spectator can only watch")
        return seat

    @contextmanager
    def _reading_as(self, typed: str | None, *, may_watch: bool = True) -> Iterator[str | None]:
        seat = self._seat(typed, may_watch=may_watch)
        with self._session.reading():
            yield seat

    def _writing(self) -> AbstractContextManager[Journal]:
        return self._session.writing(self.move_seconds)

    @contextmanager
    def _moving_as(self, typed: str | None) -> Iterator[str | None]:
        """A change, after which the advisor takes any turns that have come to it."""
        seat = self._seat(typed)
        with self._writing():
            yield seat
        self.play_on()

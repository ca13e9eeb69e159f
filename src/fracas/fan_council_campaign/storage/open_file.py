"""An open campaign file: its transactions, and the turn that a change is meant for."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Self

from fracas.errors import BadInput, Fault
from fracas.fan_council_campaign.storage.store import Store
from fracas.fan_council_campaign.world.state import World
from fracas.fan_council_campaign.world.terms import PUBLIC
from fracas.games.questions import Stale
from fracas.names import named

File = str | os.PathLike[str]


class StoredCampaign:
    def __init__(self, store: Store, warnings: Iterable[Fault] = ()) -> None:
        self._store = store
        #: What `create` passed over in the files that it read.
        self.warnings = tuple(warnings)
        #: The turn as of the last call, and whether it had begun. That is the one that `resolve` and `undo` mean.
        self._seen = 0, False
        with self._transaction():
            pass

    def close(self) -> None:
        self._store.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    @contextmanager
    def _transaction(self, *, writing: bool = False, patience: float = 0) -> Iterator[Store]:
        with self._store.database.transaction(writing=writing, patience=patience):
            yield self._store
            current = self._store.current
        self._seen = current.number, current.begun

    @contextmanager
    def _world(self) -> Iterator[World]:
        """The world as the next turn opens, which is only to be read."""
        with self._transaction() as store:
            yield store.present()

    @contextmanager
    def _changing(self, turn: int | None, *, locked: str = "", patience: float = 0) -> Iterator[Store]:
        """By default, the turn that is open before any wait. `locked` says what a turn that has begun forbids."""
        meant = self.turn if turn is None else turn
        with self._transaction(writing=True, patience=patience) as store:
            now = store.current
            if meant != now.number:
                self._seen = now.number, now.begun
                state = "has been resolved already" if meant < now.number else "is not open"
                raise Stale(f"turn {meant} {state}, so nothing was done; the campaign is at turn {now.number}")
            if locked and now.begun:
                raise BadInput(
                    f"turn {meant} is being resolved, so {locked}; the game master can finish it, or undo it"
                )
            yield store

    @property
    def turn(self) -> int:
        """The next to be resolved."""
        with self._transaction() as store:
            return store.current.number

    @property
    def resolved(self) -> tuple[int, ...]:
        """The turns that have reports."""
        with self._transaction() as store:
            return tuple(turn.number for turn in store.turns()[:-1])

    @property
    def begun(self) -> bool:
        """Whether the turn has stopped part-way. Its sheets are then locked."""
        with self._transaction() as store:
            return store.current.begun


def faction_named(world: World, name: str) -> str:
    return named("faction", name, world.factions)


def seat_named(world: World, seat: str | None) -> str | None:
    if seat is None:
        return None
    return PUBLIC if seat.casefold() == PUBLIC else faction_named(world, seat)

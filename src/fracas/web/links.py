"""Who may sit where. A link holds a token, of which only the hash is kept."""

import hashlib
import secrets
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Literal, NamedTuple

from fracas.games.database import Database, Format

Kind = Literal["games", "campaigns"]
Role = Literal["gm", "seat", "spectator"]

LINKS = Format(
    noun="file of seat links",
    application_id=int.from_bytes(b"FrLk", "big"),
    migrations=[
        [
            "CREATE TABLE links (digest TEXT PRIMARY KEY, kind TEXT NOT NULL, id TEXT NOT NULL, role TEXT NOT NULL, "
            "name TEXT NOT NULL, UNIQUE (kind, id, role, name))"
        ],
    ],
)

_TOKEN_BYTES = 24


class Room(NamedTuple):
    """One game or campaign on this server."""

    kind: Kind
    id: str


class Chair(NamedTuple):
    role: Role
    #: A seat's or a faction's. The other roles have none.
    name: str = ""

    def seat(self, onlooker: str) -> str | None:
        """As the library names it, given what that calls somebody who only watches."""
        return {"gm": None, "spectator": onlooker, "seat": self.name}[self.role]


def chairs_for(seats: Iterable[str]) -> list[Chair]:
    return [*(Chair("seat", seat) for seat in seats), Chair("gm"), Chair("spectator")]


class Links:
    def __init__(self, path: Path) -> None:
        self._database = Database.open(path, LINKS) if path.exists() else Database.create(path, LINKS, lambda _: None)
        self._lock = threading.RLock()
        self._is_writing = False

    @contextmanager
    def together(self) -> Iterator[None]:
        """All the changes within this, or none."""
        with self._lock, nullcontext() if self._is_writing else self._database.transaction():
            was_writing, self._is_writing = self._is_writing, True
            try:
                yield
            finally:
                self._is_writing = was_writing

    def issue(self, room: Room, chairs: Iterable[Chair]) -> dict[Chair, str]:
        """A new token for each chair, in place of any that it had."""
        tokens = {chair: secrets.token_urlsafe(_TOKEN_BYTES) for chair in chairs}
        with self.together():
            for chair, token in tokens.items():
                self._database.execute("REPLACE INTO links VALUES (?, ?, ?, ?, ?)", _digest(token), *room, *chair)
        return tokens

    def revoke(self, room: Room, chair: Chair) -> None:
        self._execute("DELETE FROM links WHERE kind = ? AND id = ? AND role = ? AND name = ?", *room, *chair)

    def forget(self, room: Room) -> None:
        self._execute("DELETE FROM links WHERE kind = ? AND id = ?", *room)

    def chair_of(self, room: Room, token: str) -> Chair | None:
        query = "SELECT role, name FROM links WHERE digest = ? AND kind = ? AND id = ?"
        return next((Chair(*row) for row in self._execute(query, _digest(token), *room)), None)

    def chairs(self, room: Room) -> set[Chair]:
        """Those that have a link."""
        return {Chair(*row) for row in self._execute("SELECT role, name FROM links WHERE kind = ? AND id = ?", *room)}

    def close(self) -> None:
        with self._lock:
            self._database.close()

    def _execute(self, statement: str, *values: object) -> list[tuple[Role, str]]:
        with self._lock:
            return self._database.execute(statement, *values)


def _digest(token: str) -> str:
    """Tokens are long and random, so they need no salt and no slow hash."""
    return hashlib.sha256(token.encode()).hexdigest()

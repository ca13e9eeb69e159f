"""Who may sit where. A link holds a token, of which only the hash is kept."""

import hashlib
import json
import secrets
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any, Literal, NamedTuple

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
        # Where a link's holder is told the news, and the keys of what they have been told. All go with the link.
        [f"ALTER TABLE links ADD COLUMN {column} TEXT" for column in ("channel", "recipient", "told")],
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


class Subscription(NamedTuple):
    room: Room
    chair: Chair
    channel: str
    recipient: str
    told: frozenset[str]

    @property
    def identity(self) -> tuple[Room, Chair, str, str]:
        return self.room, self.chair, self.channel, self.recipient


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
                self._execute(
                    "REPLACE INTO links VALUES (?, ?, ?, ?, ?, NULL, NULL, NULL)", _digest(token), *room, *chair
                )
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
        return {Chair(role, name) for _, _, _, role, name, *_ in self.rows(room)}

    def subscribe(self, token: str, channel: str | None, recipient: str | None) -> None:
        statement = "UPDATE links SET channel = ?, recipient = ?, told = '[]' WHERE digest = ?"
        self._execute(statement, channel, recipient, _digest(token))

    def subscriptions(self) -> list[Subscription]:
        return self._subscriptions("TRUE")

    def subscription(self, room: Room, chair: Chair) -> Subscription | None:
        return next(iter(self._subscriptions("(kind, id, role, name) = (?, ?, ?, ?)", *room, *chair)), None)

    def _subscriptions(self, which: str, *values: object) -> list[Subscription]:
        query = f"SELECT kind, id, role, name, channel, recipient, told FROM links WHERE channel NOT NULL AND {which}"
        return [
            Subscription(Room(kind, id), Chair(role, name), channel, recipient, frozenset(json.loads(told)))
            for kind, id, role, name, channel, recipient, told in self._execute(query, *values)
        ]

    def note_told(self, subscription: Subscription, keys: Iterable[str]) -> None:
        room, chair, *where = subscription.identity
        statement = "UPDATE links SET told = ? WHERE (kind, id, role, name, channel, recipient) = (?, ?, ?, ?, ?, ?)"
        self._execute(statement, json.dumps(list(keys)), *room, *chair, *where)

    def rows(self, room: Room) -> list[Any]:
        return self._execute("SELECT * FROM links WHERE kind = ? AND id = ?", *room)

    def adopt(self, backup: "Links", rooms: Iterable[Room]) -> None:
        """Take a backup's links to those rooms that have none. So a link that was revoked since stays revoked."""
        with self.together():
            for room in (room for room in rooms if not self.chairs(room)):
                for row in backup.rows(room):
                    self._execute("REPLACE INTO links VALUES (?, ?, ?, ?, ?, ?, ?, ?)", *row)

    def close(self) -> None:
        with self._lock:
            self._database.close()

    def _execute(self, statement: str, *values: object) -> list[Any]:
        with self._lock:
            return self._database.execute(statement, *values)


def _digest(token: str) -> str:
    """Tokens are long and random, so they need no salt and no slow hash."""
    return hashlib.sha256(token.encode()).hexdigest()

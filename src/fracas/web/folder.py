"""A server's data folder. The server and its keeper's commands may use it at the same time."""

import os
import secrets
import sqlite3
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Literal, Self, get_args

from fracas.errors import BadInput, Fault
from fracas.files.text import read_bytes
from fracas.files.writing import write_file
from fracas.games.database import address
from fracas.web.links import Kind, Links, Room

Place = Literal["open", "archived", "deleted"]

PLACES: dict[Place, str] = {"open": "", "archived": "archive", "deleted": "deleted"}
LINKS_FILE, CHANNELS_FILE, KEY_FILE = "links.sqlite", "notify.toml", "key"

# No letter or digit that could be read as another, since the key may be copied by eye.
_KEY_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"
#: Longer than the server lets any move take.
_SECONDS_TO_WAIT = 100


def new_key() -> str:
    return "-".join("".join(secrets.choice(_KEY_LETTERS) for _ in range(4)) for _ in range(4))


class Folder:
    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        for place in PLACES.values():
            for inner in "", *get_args(Kind):
                (root / place / inner).mkdir(mode=0o700, parents=True, exist_ok=True)
        self.links = Links(root / LINKS_FILE)

    @classmethod
    def existing(cls, root: Path) -> Self:
        if not (root / LINKS_FILE).exists():
            raise BadInput(Fault("is not a server's data folder; see --data", file=str(root)))
        return cls(root)

    def path(self, room: Room, place: Place = "open") -> Path:
        return self.root / PLACES[place] / room.kind / f"{room.id}.fracas"

    def place_of(self, room: Room) -> Place | None:
        return next((place for place in PLACES if self.path(room, place).exists()), None)

    def rooms(self, *places: Place, kinds: tuple[Kind, ...] = get_args(Kind)) -> list[Room]:
        """By default, wherever they are."""
        folders = [(kind, self.root / PLACES[place] / kind) for place in places or PLACES for kind in kinds]
        return sorted({Room(kind, file.stem) for kind, folder in folders for file in folder.glob("*.fracas")})

    def stamp(self, room: Room) -> tuple[int, ...] | None:
        """Changes whenever an open room's file does."""
        try:
            status = self.path(room).stat()
        except OSError:
            return None
        return status.st_ino, status.st_size, status.st_mtime_ns

    def key(self) -> str:
        """One that outlasts a restart."""
        if not (path := self.root / KEY_FILE).exists():
            write_file(path, f"{new_key()}\n".encode(), private=True)
        if not (key := read_bytes(path).decode(errors="replace").strip().lower()):
            raise BadInput(Fault("is empty; delete it to get a new key", file=str(path)))
        return key

    def empty_the_bin(self, days: int) -> None:
        for room in self.rooms("deleted"):
            with suppress(FileNotFoundError):  # It has just been brought back.
                if time.time() - (file := self.path(room, "deleted")).stat().st_mtime > days * 86_400:
                    file.unlink()
                    if not self.place_of(room):
                        self.links.forget(room)


def move(path: Path, to: Path) -> None:
    """It waits for any write to end. The time of the file becomes that of the move, from which the bin counts."""
    if to.exists():
        raise BadInput(Fault("is in the way, so nothing was moved", file=str(to)))
    try:
        with ExitStack() as stack:
            with suppress(Damaged):
                stack.enter_context(locked(path))
            if sys.platform == "win32":  # It moves no file that is open, so no writer can be surprised there.
                stack.close()
            os.utime(path)
            path.replace(to)
    except OSError as error:
        raise BadInput(f"its file cannot be moved: {error.strerror}") from None


class Damaged(BadInput):
    """SQLite cannot read this file."""


@contextmanager
def locked(path: Path, *, alone: bool = True) -> Iterator[sqlite3.Connection]:
    """A file of any kind and version, which nobody writes meanwhile or, if `alone`, even reads.

    A write that was cut short is settled first.
    """
    try:
        uri = f"{address(path.resolve())}?mode=rw"
        with closing(sqlite3.connect(uri, timeout=_SECONDS_TO_WAIT, isolation_level=None, uri=True)) as connection:
            connection.execute("BEGIN EXCLUSIVE" if alone else "BEGIN")
            connection.execute("PRAGMA schema_version")
            connection.execute("PRAGMA locking_mode = EXCLUSIVE")  # The lock then outlasts the transaction.
            connection.execute("COMMIT")
            yield connection
    except sqlite3.DatabaseError as error:
        is_damaged = getattr(error, "sqlite_errorname", "").startswith(("SQLITE_NOTADB", "SQLITE_CORRUPT"))
        raise (Damaged if is_damaged else BadInput)(Fault(f"cannot be used: {error}", file=str(path))) from None

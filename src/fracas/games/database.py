"""One SQLite file that is never left broken: made whole or not at all, checked when opened, migrated when old."""

import os
import secrets
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from fracas.errors import BadInput, Fault

MAX_FILE_BYTES = 500_000_000

_SECONDS_TO_WAIT = 10
_DAMAGED = "is damaged, and has been left as it is"
_CAUSES = {
    "SQLITE_BUSY": "is in use by another program; try again",
    "SQLITE_FULL": "cannot be written, because the disk is full; nothing has changed",
    "SQLITE_IOERR": "cannot be read or written (is the disk full?); nothing has changed",
    "SQLITE_READONLY": "is read-only, or its folder is; nothing has changed",
    "SQLITE_CANTOPEN": "cannot be opened or written in that folder",
}

#: A statement, or a function for what SQL cannot say.
MigrationStep = str | Callable[[sqlite3.Connection], None]


@dataclass(frozen=True)
class Format:
    """A kind of file. Migration n turns version n - 1 into version n, and the first makes the tables.

    New files take every migration too, so there is one way to each version. Never edit one that has been released.
    """

    noun: str
    application_id: int
    migrations: Sequence[Sequence[MigrationStep]]

    @property
    def version(self) -> int:
        return len(self.migrations)

    def migrate(self, connection: sqlite3.Connection, start: int, end: int) -> None:
        for migration in self.migrations[start:end]:
            for step in migration:
                connection.execute(step) if isinstance(step, str) else step(connection)
        connection.execute(f"PRAGMA user_version = {end}")


class Database:
    """An open file. Whatever goes wrong with it is raised as `BadInput`. One thread may use it at a time."""

    def __init__(self, path: Path, connection: sqlite3.Connection) -> None:
        self.path = path
        self._connection = connection

    @classmethod
    def create(cls, path: Path, kind: Format, fill: Callable[["Database"], None]) -> Self:
        """Make a file under another name, and give it this one only when it is whole. It never replaces a file."""
        refuse_existing(path, kind)
        draft = path.with_name(f".fracas-{secrets.token_hex(8)}.tmp")
        try:
            with _explained(path):
                os.close(os.open(draft, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
                with closing(cls(path, _connect(draft))) as database, database.transaction():
                    database.execute(f"PRAGMA application_id = {kind.application_id}")
                    kind.migrate(database._connection, 0, kind.version)
                    fill(database)
                _publish(draft, path)
        finally:
            with suppress(OSError):
                draft.unlink()
        return cls.open(path, kind)

    @classmethod
    def open(cls, path: Path, kind: Format) -> Self:
        """Open a file of this kind, and bring it up to date. Any other file is refused untouched."""
        with _explained(path):
            if _application_id(path) != kind.application_id:
                raise _fault(path, f"is not a {kind.noun}")
            if path.stat().st_size > MAX_FILE_BYTES:
                raise _fault(path, f"is larger than the limit of {MAX_FILE_BYTES // 10**6} MB")
            database = cls(path, _connect(path))
        try:
            database._check(kind)
            database._bring_up_to_date(kind)
        except BaseException:
            database.close()
            raise
        return database

    def execute(self, statement: str, *values: object) -> list[Any]:
        """Run one statement, and give its rows."""
        with _explained(self.path):
            return self._connection.execute(statement, values).fetchall()

    @contextmanager
    def transaction(self, *, writing: bool = True) -> Iterator[None]:
        """All or nothing, with other writers kept waiting. Once it has ended, the change is on the disk."""
        try:
            self.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
            yield
            self.execute("COMMIT")
        except BaseException:
            with suppress(sqlite3.Error):  # Failing that, the next to open the file rolls it back.
                self._connection.rollback()
            raise

    def damaged(self, detail: str) -> BadInput:
        return _fault(self.path, f"{_DAMAGED}: {detail}")

    def close(self) -> None:
        self._connection.close()

    def _version(self) -> int:
        return int(self.execute("PRAGMA user_version")[0][0])

    def _check(self, kind: Format) -> None:
        if (version := self._version()) > kind.version:
            cause = f"was saved by a newer Fracas, in format {version}; this one reads up to format {kind.version}"
            raise _fault(self.path, f"{cause}. Upgrade Fracas to open it")
        # A trigger or a view is code, so the file may hold exactly our own tables and nothing else.
        with closing(sqlite3.connect(":memory:")) as model:
            kind.migrate(model, 0, max(version, 1))
            schema = "SELECT type, name, sql FROM sqlite_master ORDER BY name"
            if version < 1 or self.execute(schema) != model.execute(schema).fetchall():
                raise self.damaged(f"its tables are not those of a {kind.noun}")
        if self.execute("PRAGMA quick_check(1)") != [("ok",)]:
            raise self.damaged("its pages do not hold together")

    def _bring_up_to_date(self, kind: Format) -> None:
        if self._version() == kind.version:
            return
        if read_only := not (os.access(self.path, os.W_OK) and os.access(self.path.parent, os.W_OK)):
            with closing(self._connection) as original:
                self._connection = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
                original.backup(self._connection)
        with self.transaction(), _explained(self.path):
            kind.migrate(self._connection, self._version(), kind.version)
        self.execute(f"PRAGMA query_only = {read_only}")


def _application_id(path: Path) -> int | None:
    """What kind of SQLite file this is, if it is one, read without letting SQLite change it."""
    with _explained(path):
        if not path.is_file():
            raise _fault(path, "is not a file" if path.exists() else "cannot be read: no such file")
        # Not by open(): closing any handle on a file drops every lock that this process holds on it.
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?immutable=1", uri=True)) as connection:
            try:
                connection.execute("PRAGMA writable_schema = ON")  # Or a file in mid-write would seem cut short.
                return int(connection.execute("PRAGMA application_id").fetchone()[0])
            except sqlite3.DatabaseError as error:
                if error.sqlite_errorname == "SQLITE_NOTADB":
                    return None
                raise


def refuse_existing(path: Path, kind: Format) -> None:
    if os.path.lexists(path):
        raise _fault(path, f"already exists, and a new {kind.noun} never replaces a file; choose another name")


def _connect(path: Path) -> sqlite3.Connection:
    address = f"{path.resolve().as_uri()}?mode=rw"
    connection = sqlite3.connect(address, _SECONDS_TO_WAIT, isolation_level=None, check_same_thread=False, uri=True)
    try:
        connection.execute("PRAGMA trusted_schema = OFF")
        connection.execute("PRAGMA synchronous = EXTRA")
    except BaseException:
        connection.close()
        raise
    return connection


def _publish(draft: Path, path: Path) -> None:
    try:
        path.hardlink_to(draft)
    except FileExistsError:
        raise
    except OSError:  # Memory sticks and some shared folders have no links.
        path.touch(exist_ok=False)
        draft.replace(path)
    with suppress(OSError):  # Windows cannot open a folder, and has no need to.
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _fault(path: Path, cause: str) -> BadInput:
    return BadInput(Fault(cause, file=str(path)))


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.ProgrammingError:
        raise
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
        family = "_".join(getattr(error, "sqlite_errorname", "").split("_")[:2])
        raise _fault(path, _CAUSES.get(family, _DAMAGED)) from None
    except OSError as error:
        raise _fault(path, f"cannot be used: {(error.strerror or str(error)).lower()}") from None

"""One SQLite file that is never left broken: made whole or not at all, checked when opened, migrated when old."""

import os
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import Any, Self
from urllib.parse import quote

from fracas.errors import BadInput, Fault
from fracas.files.writing import drafted

MAX_FILE_BYTES = 500_000_000

_SECONDS_TO_WAIT = 10
_DAMAGED = "is damaged, and has been left as it is"
_CAUSES = {
    "SQLITE_BUSY": "is in use by another program; nothing has changed",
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
    #: A file of an earlier version shrinks when it is migrated, so it is opened whatever its size.
    compressed_since: int = 1

    @property
    def version(self) -> int:
        return len(self.migrations)

    def migrate(self, connection: sqlite3.Connection, start: int, end: int) -> None:
        for migration in self.migrations[start:end]:
            for step in migration:
                connection.execute(step) if isinstance(step, str) else step(connection)
        connection.execute(f"PRAGMA user_version = {end}")


class _InUse(threading.local):
    connection: sqlite3.Connection | None = None


class Database:
    """A file, of which no handle is kept between transactions.

    So it can be deleted, on Windows too, and a backup that is put in its place is simply what the next transaction
    sees. Each thread has transactions of its own. Whatever goes wrong with the file is raised as `BadInput`.
    """

    def __init__(self, path: Path, kind: Format) -> None:
        self.path, self._file, self._kind = path, path.resolve(), kind
        self._in_use, self._writing, self._checking = _InUse(), threading.RLock(), threading.RLock()
        self._checked: tuple[int, ...] | None = None
        #: Stands in for an old file that is read-only, and so cannot be migrated where it is.
        self._copy: sqlite3.Connection | None = None

    @classmethod
    def create(cls, path: Path, kind: Format, fill: Callable[["Database"], None]) -> Self:
        """Make a file under another name, and give it this one only when it is whole. It never replaces a file."""
        refuse_existing(path, kind)
        with drafted(path, private=True) as draft, _explained(path):
            database = cls(path, kind)
            database._file = draft.resolve()
            with database._using(_connect(database._file)) as connection, database.transaction():
                database.execute(f"PRAGMA application_id = {kind.application_id}")
                kind.migrate(connection, 0, kind.version)
                fill(database)
        return cls.open(path, kind)

    @classmethod
    def open(cls, path: Path, kind: Format) -> Self:
        """Open a file of this kind, and bring it up to date. Any other file is refused untouched."""
        database = cls(path, kind)
        with database._connected():
            return database

    def execute(self, statement: str, *values: object) -> list[Any]:
        """Run one statement, and give its rows."""
        with self._connected() as connection, _explained(self.path):
            return connection.execute(statement, values).fetchall()

    @contextmanager
    def transaction(self, *, writing: bool = True, patience: float = 0) -> Iterator[None]:
        """All or nothing, with other writers kept waiting. Once it has ended, the change is on the disk.

        With `patience`, it waits about so many seconds longer for other programs.
        """
        with self._writing if writing else nullcontext(), self._connected() as connection:
            try:
                self._insist("BEGIN IMMEDIATE" if writing else "BEGIN", patience)
                before = self._stamp()
                yield
                if writing and self._stamp() != before:
                    raise _fault(self.path, "was replaced while it was being changed, so the change was not made")
                if writing and (size := self._size()) > MAX_FILE_BYTES:
                    raise _fault(self.path, f"would grow past {_limit()}; nothing has changed")
                self._insist("COMMIT", patience)
            except BaseException:
                with suppress(sqlite3.Error):  # Failing that, the next to open the file rolls it back.
                    connection.rollback()
                raise
            with suppress(BadInput):  # It may have been moved since.
                if writing and before == self._checked and (after := self._stamp())[:2] == (before[0], size):
                    self._checked = after  # Our own change needs no checking.

    def contents(self) -> bytes:
        """A whole copy, whatever another program is writing or a killed one has left half done."""
        with self.transaction(writing=False), self._connected() as connection, _explained(self.path):
            return connection.serialize()

    def damaged(self, detail: str) -> BadInput:
        return _fault(self.path, f"{_DAMAGED}: {detail}")

    def close(self) -> None:
        with self._checking:
            if self._copy:
                self._copy.close()
            self._copy = self._checked = None

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        if self._in_use.connection:
            yield self._in_use.connection
            return
        if (stamp := self._stamp()) != self._checked:
            with self._checking, _explained(self.path):
                self._check(thoroughly=self._checked is None)
                self._checked = stamp
        with self._checking if self._copy else nullcontext():
            with _explained(self.path):
                connection = self._copy or _connect(self._file)
            with self._using(connection):
                yield connection

    @contextmanager
    def _using(self, connection: sqlite3.Connection) -> Iterator[sqlite3.Connection]:
        self._in_use.connection = connection
        try:
            yield connection
        finally:
            self._in_use.connection = None
            if connection is not self._copy:
                connection.close()

    def _insist(self, statement: str, patience: float) -> None:
        """SQLite's own wait cannot be interrupted, so a long one is made of short ones."""
        deadline = time.monotonic() + patience
        with self._connected() as connection, _explained(self.path):
            while True:
                try:
                    connection.execute(statement)
                    return
                except sqlite3.OperationalError as error:
                    if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                        raise

    def _stamp(self) -> tuple[int, ...]:
        """Changes whenever the file is written or replaced."""
        with _explained(self.path):
            if not self._file.is_file():
                raise _fault(self.path, "is not a file" if self._file.exists() else "cannot be read: no such file")
            status = self._file.stat()
        return status.st_ino, status.st_size, status.st_mtime_ns

    def _size(self) -> int:
        """In bytes, with what this transaction has added."""
        return int(self.execute("PRAGMA page_count")[0][0] * self.execute("PRAGMA page_size")[0][0])

    def _check(self, *, thoroughly: bool) -> None:
        kind = self._kind
        self.close()
        if _application_id(self._file) != kind.application_id:
            raise _fault(self.path, f"is not a {kind.noun}")
        with self._using(_connect(self._file)) as connection:
            with self.transaction(writing=False):
                version = self._check_tables()
            if version >= kind.compressed_since and self._file.stat().st_size > MAX_FILE_BYTES:
                raise _fault(self.path, f"is larger than {_limit()}")
            if (thoroughly or version < kind.version) and self.execute("PRAGMA quick_check(1)") != [("ok",)]:
                raise self.damaged("its pages do not hold together")
            if version < kind.version:
                self._bring_up_to_date(connection)

    def _check_tables(self) -> int:
        """Gives the file's version."""
        kind, ((version,),) = self._kind, self.execute("PRAGMA user_version")
        if version > kind.version:
            cause = f"was saved by a newer Fracas, in format {version}; this one reads up to format {kind.version}"
            raise _fault(self.path, f"{cause}. Upgrade Fracas to open it")
        # A trigger or a view is code, so the file may hold exactly our own tables and nothing else.
        with closing(sqlite3.connect(":memory:")) as model:
            kind.migrate(model, 0, max(version, 1))
            schema = "SELECT type, name, sql FROM sqlite_master ORDER BY name"
            if version < 1 or self.execute(schema) != model.execute(schema).fetchall():
                raise self.damaged(f"its tables are not those of a {kind.noun}")
        return int(version)

    def _bring_up_to_date(self, connection: sqlite3.Connection) -> None:
        if read_only := not (os.access(self._file, os.W_OK) and os.access(self._file.parent, os.W_OK)):
            copy = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
            connection.backup(copy)
            connection = self._copy = copy
        with connection:
            connection.execute("BEGIN IMMEDIATE")
            (version,) = connection.execute("PRAGMA user_version").fetchone()  # Another program may have been first.
            self._kind.migrate(connection, version, self._kind.version)
        if version < self._kind.compressed_since:
            with suppress(sqlite3.OperationalError):  # Without room for this, the file is whole, only larger.
                connection.execute("VACUUM")
        connection.execute(f"PRAGMA query_only = {read_only}")


def refuse_existing(path: Path, kind: Format) -> None:
    if os.path.lexists(path):
        raise _fault(path, f"already exists, and a new {kind.noun} never replaces a file; choose another name")


def address(path: PurePath) -> str:
    """SQLite takes no host in a URI, so a Windows network folder goes into its path, as `file:////host/share`."""
    return "file://" + "/" * (not path.as_posix().startswith("/")) + quote(os.fsencode(path.as_posix()), safe="/:")


def _application_id(path: Path) -> int | None:
    """What kind of SQLite file this is, if it is one, read without letting SQLite change it."""
    # Not by open(): closing any handle on a file drops every lock that this process holds on it.
    with closing(sqlite3.connect(f"{address(path)}?immutable=1", uri=True)) as connection:
        try:
            connection.execute("PRAGMA writable_schema = ON")  # Or a file in mid-write would seem cut short.
            return int(connection.execute("PRAGMA application_id").fetchone()[0])
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorname == "SQLITE_NOTADB":
                return None
            raise


def _connect(path: Path) -> sqlite3.Connection:
    uri = f"{address(path)}?mode=rw"
    connection = sqlite3.connect(uri, timeout=_SECONDS_TO_WAIT, isolation_level=None, uri=True)
    try:
        connection.execute("PRAGMA trusted_schema = OFF")
        connection.execute("PRAGMA synchronous = EXTRA")
        connection.execute("PRAGMA fullfsync = ON")  # On macOS, a plain fsync leaves the data in the drive's cache.
        # The file stays untouched until the commit, so a change to it before then is somebody else's.
        connection.execute("PRAGMA cache_spill = OFF")
    except BaseException:
        connection.close()
        raise
    return connection


def _limit() -> str:
    return f"the limit of {MAX_FILE_BYTES // 10**6} MB"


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

"""A journal in a `.fracas` file."""

from pathlib import Path

from fracas.games.database import Database, Format
from fracas.games.entries import read_entry
from fracas.games.journal import Header, Journal, Line
from fracas.games.stream import commitment

# Seals cover each entry's very text, so a migration may add tables and columns, but may not rewrite an entry.
GAME = Format(
    noun="saved game",
    application_id=int.from_bytes(b"Frac", "big"),
    migrations=[
        [
            "CREATE TABLE game (terms TEXT NOT NULL, secret TEXT NOT NULL, commitment TEXT NOT NULL, "
            "entries INTEGER NOT NULL)",
            "CREATE TABLE files (name TEXT PRIMARY KEY, content BLOB NOT NULL)",
            "CREATE TABLE journal (number INTEGER PRIMARY KEY, entry TEXT NOT NULL, seal TEXT NOT NULL)",
        ],
        # A game of format 1 has no stored moment. Its position is found by replaying it, until its next move.
        ["CREATE TABLE secrets (commitment TEXT PRIMARY KEY, secret TEXT NOT NULL)"],
    ],
)


def create(path: Path, journal: Journal) -> Database:
    def fill(database: Database) -> None:
        header = journal.header
        database.execute("INSERT INTO game VALUES (?, ?, ?, 0)", header.text, header.secret, header.commitment)
        for name, content in header.files.items():
            database.execute("INSERT INTO files VALUES (?, ?)", name, content)
        append(database, journal, 0)

    return Database.create(path, GAME, fill)


def append(database: Database, journal: Journal, stored: int) -> None:
    """Write the entries after the first so many. Call it within a transaction."""
    for promise, secret in journal.later_secrets.items():
        database.execute("INSERT OR IGNORE INTO secrets VALUES (?, ?)", promise, secret)
    for number, line in enumerate(journal.lines[stored:], start=stored + 1):
        database.execute("INSERT INTO journal VALUES (?, ?, ?)", number, *line)
    database.execute("UPDATE game SET entries = ?", len(journal.lines))


def read_header(database: Database) -> Header:
    rows = database.execute("SELECT CAST(terms AS TEXT), CAST(secret AS TEXT), CAST(commitment AS TEXT) FROM game")
    if len(rows) != 1:
        raise database.damaged("it does not hold one game")
    files = database.execute("SELECT CAST(name AS TEXT), CAST(content AS BLOB) FROM files")
    text, secret, commitment = rows[0]
    return Header(text, secret, commitment, dict(files))


def read_lines(database: Database, after: int = 0) -> dict[int, Line]:
    query = "SELECT number, CAST(entry AS TEXT), CAST(seal AS TEXT) FROM journal WHERE number > ? ORDER BY number"
    return {number: Line(text, seal) for number, text, seal in database.execute(query, after)}


def read_secrets(database: Database, header: Header) -> dict[str, str]:
    """Those that it has been reopened with. One that is not the secret committed to is left out."""
    rows = database.execute("SELECT CAST(commitment AS TEXT), CAST(secret AS TEXT) FROM secrets")
    return {promise: secret for promise, secret in rows if commitment(secret, header.commitment) == promise}


def last_seal(database: Database) -> str | None:
    rows = database.execute("SELECT CAST(seal AS TEXT) FROM journal ORDER BY number DESC LIMIT 1")
    return rows[0][0] if rows else None


def missing_at_end(database: Database) -> bool:
    return database.execute("SELECT entries = (SELECT max(number) FROM journal) FROM game") != [(1,)]


def read(database: Database) -> Journal:
    """The whole journal, if all is as it was sealed."""
    header = read_header(database)
    if flaw := header.flaw():
        raise database.damaged(flaw)
    catch_up(database, journal := Journal(header))
    if missing_at_end(database) or not journal.opening.scenes or journal.seated.keys() != {None, *header.terms.seats}:
        raise database.damaged("entries are missing from its journal")
    return journal


def catch_up(database: Database, journal: Journal) -> bool:
    """Take in whatever another process has written. False if the file does not go on from this journal."""
    known = len(journal.lines)
    lines = read_lines(database, known - 1)
    if known and lines.pop(known, None) != journal.lines[-1]:
        return False
    journal.later_secrets |= read_secrets(database, journal.header)
    for number, line in lines.items():
        if number != len(journal.lines) + 1 or journal.seal_for(line.text) != line.seal:
            raise database.damaged(f"entry {number} is not as it was written (`fracas verify` says more)")
        try:
            entry = read_entry(line.text)
        except ValueError:
            raise database.damaged(f"entry {number} cannot be read") from None
        journal.take(entry, line)
    return True

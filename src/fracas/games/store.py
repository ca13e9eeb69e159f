"""A journal in a `.fracas` file."""

from pathlib import Path

from fracas.games.database import Database, Format
from fracas.games.entries import read_entry
from fracas.games.journal import Header, Journal, Line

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


def catch_up(database: Database, journal: Journal) -> None:
    """Take in whatever another process has written."""
    for number, line in read_lines(database, len(journal.lines)).items():
        if number != len(journal.lines) + 1 or journal.header.seal(journal.seal, line.text) != line.seal:
            raise database.damaged(f"entry {number} is not as it was written (`fracas verify` says more)")
        try:
            entry = read_entry(line.text)
        except ValueError:
            raise database.damaged(f"entry {number} cannot be read") from None
        journal.take(entry, line)

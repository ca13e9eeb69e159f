"""The stored format of a campaign, as the steps that lead to it. Add a step, and never edit one that is released."""

import json
import sqlite3
import zlib
from collections import defaultdict
from fractions import Fraction
from typing import Any

from fracas.fan_council_campaign.storage.format_1 import respell_sheets
from fracas.games.database import Format, MigrationStep
from fracas.games.stream import new_secret

_FIRST: list[MigrationStep] = [
    "CREATE TABLE turns (number INTEGER PRIMARY KEY, state TEXT NOT NULL, secret TEXT NOT NULL, "
    "begun INTEGER NOT NULL DEFAULT 0, seed INTEGER, record TEXT)",
    "CREATE TABLE sheets (turn INTEGER NOT NULL, faction TEXT NOT NULL, rows TEXT NOT NULL, "
    "PRIMARY KEY (turn, faction))",
    # The game master's seat is ''. A question that is withdrawn keeps its row, so that no id is used twice.
    "CREATE TABLE questions (seat TEXT NOT NULL, id INTEGER NOT NULL, turn INTEGER NOT NULL, "
    "scope TEXT NOT NULL, key TEXT NOT NULL, question TEXT NOT NULL, answer TEXT, "
    "withdrawn INTEGER NOT NULL DEFAULT 0, PRIMARY KEY (seat, id))",
    "CREATE TABLE corrections (number INTEGER PRIMARY KEY, turn INTEGER NOT NULL, text TEXT NOT NULL, "
    "public TEXT NOT NULL)",
]


def _teach_packing(connection: sqlite3.Connection) -> None:
    connection.create_function("packed", 1, lambda text: text and zlib.compress(str(text).encode()))


def _account_for_corrections(connection: sqlite3.Connection) -> None:
    """Format 1 left them out of the ledger, so their RP are the gap between one turn's close and the next's start."""
    firsts = connection.execute(
        "SELECT min(corrections.number), last.record, next.state FROM corrections "
        "JOIN turns AS last ON last.number = turn - 1 JOIN turns AS next ON next.number = turn "
        "WHERE public = '' GROUP BY turn"
    )
    for number, record, state in firsts:
        try:
            ledger = _gaps(json.loads(record), json.loads(state))
        except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
            raise sqlite3.DatabaseError from None
        connection.execute("UPDATE edits SET ledger = ? WHERE number = ?", (json.dumps(ledger), number))


def _gaps(record: dict[str, Any], state: dict[str, Any]) -> list[tuple[object, ...]]:
    gaps = defaultdict(Fraction, {name: Fraction(str(entry.get("rp", 0))) for name, entry in state["factions"].items()})
    changes = [(name, amount) for name, book, amount, *_ in record["ledger"] if book == "rp"]
    for name, amount in (*record["opening"].items(), *changes):
        gaps[name] -= Fraction(str(amount))
    return [(name, "rp", float(gap), "FC-R108", "Correction by the game master") for name, gap in gaps.items() if gap]


def _renew_a_shown_secret(connection: sqlite3.Connection) -> None:
    """Format 1 let a turn that was reopened roll on from a secret that the players had read."""
    for (turn,) in connection.execute("SELECT turn FROM secrets JOIN turns ON turn = number WHERE shown AND NOT begun"):
        connection.execute("UPDATE secrets SET secret = ?, shown = 0 WHERE turn = ?", (new_secret(), turn))
        notice = f"The secret of turn {turn} had been published, so it has a new one. Its earlier commitment is void."
        connection.execute("INSERT INTO notices (turn, text, public) VALUES (?, ?, 1)", (turn, notice))


_SECOND: list[MigrationStep] = [
    # A secret outlasts an undo of its turn. `factions` have commitments of their own, and `shown` means published.
    "CREATE TABLE secrets (turn INTEGER PRIMARY KEY, secret TEXT NOT NULL, factions TEXT, shown INTEGER NOT NULL)",
    "INSERT INTO secrets SELECT number, secret, NULL, seed IS NULL AND (number + 2 <= (SELECT max(number) FROM turns) "
    "OR EXISTS (SELECT 1 FROM corrections WHERE public LIKE '% took turn ' || (turns.number + 1) || ' back%')) "
    "FROM turns",
    "CREATE TABLE notices (number INTEGER PRIMARY KEY, turn INTEGER NOT NULL, text TEXT NOT NULL, "
    "public INTEGER NOT NULL)",
    "INSERT INTO notices SELECT number, turn, public, 1 FROM corrections WHERE public != ''",
    _renew_a_shown_secret,
    # The game master's corrections. One is not `applied` while its turn is undone. Format 1 kept no `changes`.
    "CREATE TABLE edits (number INTEGER PRIMARY KEY, turn INTEGER NOT NULL, changes TEXT, reason TEXT NOT NULL, "
    "lines TEXT NOT NULL, ledger TEXT NOT NULL, applied INTEGER NOT NULL)",
    "INSERT INTO edits SELECT number, turn, NULL, '', text, '[]', 1 FROM corrections WHERE public = ''",
    _account_for_corrections,
    "DROP TABLE corrections",
    # From here on, a withdrawn question with an answer is one that an undo has set aside.
    "UPDATE questions SET answer = NULL WHERE withdrawn",
    respell_sheets,
    # Every BLOB is JSON, compressed by zlib. `state` is the world as the turn opens. `rules` is NULL until it has
    # begun, `record` until it is resolved, and `confirmed` until whoever resolved the turn before has been told so.
    _teach_packing,
    "CREATE TABLE states (number INTEGER PRIMARY KEY, begun INTEGER NOT NULL DEFAULT 0, seed INTEGER, confirmed REAL, "
    "rules TEXT, state BLOB NOT NULL, record BLOB)",
    "INSERT INTO states SELECT number, begun, seed, 0, NULL, packed(state), packed(record) FROM turns",
    "DROP TABLE turns",
    # When a turn resolves by itself, in seconds since 1970.
    "CREATE TABLE deadlines (turn INTEGER PRIMARY KEY, time REAL NOT NULL, every_days REAL)",
    # The highest version is the sheet that counts. Version 0 holds the orders that repeat from the turn before.
    "CREATE TABLE orders (turn INTEGER NOT NULL, faction TEXT NOT NULL, version INTEGER NOT NULL, rows BLOB NOT NULL, "
    "PRIMARY KEY (turn, faction, version))",
    "INSERT INTO orders SELECT turn, faction, 1, packed(rows) FROM sheets",
    "DROP TABLE sheets",
]

FORMAT = Format("Fracas campaign", int.from_bytes(b"FRCP", "big"), [_FIRST, _SECOND], compressed_since=2)

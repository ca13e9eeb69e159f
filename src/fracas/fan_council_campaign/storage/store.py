"""What a campaign keeps in its file. `migration.py` has the tables."""

import json
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple, Self

from fracas.errors import BadInput
from fracas.fan_council_campaign.orders.sheets import Rows
from fracas.fan_council_campaign.rules.dice import TurnDice
from fracas.fan_council_campaign.storage.migration import FORMAT
from fracas.fan_council_campaign.storage.records import TurnRecord, read_ledger, written_ledger
from fracas.fan_council_campaign.world.ledger import Posting
from fracas.fan_council_campaign.world.state import World
from fracas.fan_council_campaign.world.terms import REBELS
from fracas.files.sheets import Record
from fracas.games.database import MAX_FILE_BYTES, Database
from fracas.games.stream import new_secret

#: Names a question within its turn: the scope of its matter, and its key there.
Place = tuple[str, str]


class StoredTurn(NamedTuple):
    number: int
    begun: bool
    seed: int | None
    #: When whoever opened or reopened it was told so, in seconds since 1970. None if they never were.
    confirmed: float | None
    #: The version of the rules that resolved it, or have begun to.
    rules: str | None
    secret: str
    #: Whether players have been shown the secrets of its dice.
    shown: bool
    #: Those that have commitments of their own.
    factions: list[str] | None

    @property
    def committed_dice(self) -> TurnDice:
        return TurnDice(self.secret, self.number, self.factions)

    @property
    def dice(self) -> TurnDice:
        return self.committed_dice if self.seed is None else TurnDice(f"seed {self.seed}", self.number)


class Due(NamedTuple):
    """When a turn resolves by itself."""

    time: datetime
    #: If given, each later turn has a deadline too.
    every_days: float | None = None


class StoredQuestion(NamedTuple):
    seat: str | None
    id: int
    place: Place
    question: dict[str, Any]
    answer: str | None


class Correction(NamedTuple):
    number: int
    #: None for one from format 1, which cannot be made again.
    changes: dict[str, object] | None
    reason: str
    lines: list[str]
    ledger: list[Posting]


def state_text(world: World) -> str:
    return json.dumps(world.data(), separators=(",", ":"))


def _packed(text: str) -> bytes:
    if len(content := text.encode()) > MAX_FILE_BYTES:
        raise BadInput(f"a turn would take more than the limit of {MAX_FILE_BYTES // 10**6} MB; nothing has changed")
    return zlib.compress(content)


def _unpacked(packed: bytes) -> str:
    content = (reader := zlib.decompressobj()).decompress(packed, MAX_FILE_BYTES + 1)
    if not reader.eof:
        raise ValueError
    return content.decode()


class Store:
    """Every method is to be called within a transaction of `database`."""

    def __init__(self, database: Database) -> None:
        self.database, self._run = database, database.execute
        self._cached: tuple[bytes, World] | None = None

    @classmethod
    def create(cls, path: Path, world: World) -> Self:
        def fill(database: Database) -> None:
            (store := cls(database)).open_turn(world, state_text(world))
            store.confirm(world.turn, 0)

        return cls(Database.create(path, FORMAT, fill))

    @classmethod
    def open(cls, path: Path) -> Self:
        return cls(Database.open(path, FORMAT))

    @contextmanager
    def _reading(self, what: str) -> Iterator[None]:
        try:
            yield
        except (ValueError, TypeError, LookupError, AttributeError, RecursionError, zlib.error):
            raise self.database.damaged(f"{what} cannot be read") from None

    def turns(self) -> list[StoredTurn]:
        """The last is the one to be resolved next."""
        return self._turns("ORDER BY number")

    @property
    def current(self) -> StoredTurn:
        return self._turns("ORDER BY number DESC LIMIT 1")[0]

    def _turns(self, order: str) -> list[StoredTurn]:
        columns = "number, begun, seed, confirmed, rules, CAST(secret AS TEXT), shown, coalesce(factions, 'null')"
        if not (rows := self._run(f"SELECT {columns} FROM states JOIN secrets ON turn = number {order}")):
            raise self.database.damaged("it has no turn")
        with self._reading("a turn"):
            return [StoredTurn._make((*row[:-1], json.loads(row[-1]))) for row in rows]

    def state(self, turn: int) -> str:
        with self._reading(f"turn {turn}"):
            return _unpacked(self._run("SELECT state FROM states WHERE number = ?", turn)[0][0])

    def world(self, turn: int) -> World:
        """A copy of the caller's own."""
        with self._reading(f"turn {turn}"):
            return World.model_validate(json.loads(self.state(turn)))

    def present(self) -> World:
        """The world as the next turn opens, which is only to be read."""
        number, cached = self.current.number, self._cached
        ((state,),) = self._run("SELECT state FROM states WHERE number = ?", number)
        if cached is None or cached[0] != state:
            cached = self._cached = state, self.world(number)
        return cached[1]

    def record(self, turn: int) -> TurnRecord:
        with self._reading(f"the record of turn {turn}"):
            return TurnRecord.read(_unpacked(self._run("SELECT record FROM states WHERE number = ?", turn)[0][0]))

    def open_turn(self, world: World, state: str) -> None:
        """One that has been open before keeps its secret, since its commitment has gone out."""
        factions = json.dumps([name for name in world.factions if name != REBELS])
        self._run("INSERT INTO states (number, state) VALUES (?, ?)", world.turn, _packed(state))
        self._run("INSERT OR IGNORE INTO secrets VALUES (?, ?, ?, 0)", world.turn, new_secret(), factions)

    def renew_secret(self, turn: int) -> None:
        self._run("UPDATE secrets SET secret = ?, shown = 0 WHERE turn = ?", new_secret(), turn)

    def begin(self, turn: StoredTurn, rules: str) -> None:
        changes = "begun = 1, seed = ?, rules = ?, confirmed = coalesce(confirmed, 0)"
        self._run(f"UPDATE states SET {changes} WHERE number = ?", turn.seed, rules, turn.number)

    def close_turn(self, turn: int, record: TurnRecord) -> None:
        """This publishes the secrets of the turn before."""
        self._run("UPDATE states SET record = ? WHERE number = ?", _packed(record.text()), turn)
        unseeded = "SELECT number FROM states WHERE number = ? AND seed IS NULL"
        self._run(f"UPDATE secrets SET shown = 1 WHERE turn IN ({unseeded})", turn - 1)

    def confirm(self, turn: int, time: float) -> None:
        self._run("UPDATE states SET confirmed = ? WHERE number = ?", time, turn)

    def reopen(self, turn: int) -> None:
        """Its record and the world that came of it go. Sheets and secrets stay; answers and corrections wait."""
        self._run("UPDATE states SET record = NULL, rules = NULL, begun = 0, seed = NULL WHERE number = ?", turn)
        self._run("DELETE FROM states WHERE number > ?", turn)
        self._run("DELETE FROM orders WHERE turn > ? AND version = 0", turn)
        self._run("UPDATE questions SET withdrawn = 1 WHERE turn >= ?", turn)
        self._run("UPDATE edits SET applied = 0 WHERE turn > ?", turn)

    def forget(self, turn: int) -> None:
        """Drop the answers and corrections that wait for this turn to be resolved again."""
        self._run("UPDATE questions SET answer = NULL WHERE withdrawn AND turn = ?", turn)
        self._run("DELETE FROM edits WHERE turn = ?", turn + 1)

    def due(self, turn: int) -> Due | None:
        rows = self._run("SELECT time, every_days FROM deadlines WHERE turn = ?", turn)
        with self._reading("a deadline"):
            return Due(datetime.fromtimestamp(rows[0][0], UTC), rows[0][1]) if rows else None

    def set_due(self, turn: int, due: Due | None) -> None:
        """Any of a later turn goes."""
        self._run("DELETE FROM deadlines WHERE turn >= ?", turn)
        if due:
            self._run("INSERT INTO deadlines VALUES (?, ?, ?)", turn, due.time.timestamp(), due.every_days)

    def versions(self, turn: int, *, or_repeated: bool = False) -> dict[str, int]:
        """How many sheets each faction has sent. `or_repeated` adds a 0 for any that has only orders that repeat."""
        query = "SELECT faction, max(version) FROM orders WHERE turn = ? AND (version OR ?) GROUP BY 1 ORDER BY 1"
        return dict(self._run(query, turn, or_repeated))

    def sheet(self, turn: int, faction: str, version: int) -> Rows:
        rows = self._run("SELECT rows FROM orders WHERE (turn, faction, version) = (?, ?, ?)", turn, faction, version)
        with self._reading("a sheet"):
            records = json.loads(_unpacked(rows[0][0]))
            return [Record(int(n), {str(key): str(cell) for key, cell in cells.items()}) for n, cells in records]

    def sheets(self, turn: int) -> dict[str, Rows]:
        versions = self.versions(turn, or_repeated=True)
        return {faction: self.sheet(turn, faction, version) for faction, version in versions.items()}

    def turns_with_sheets(self) -> list[int]:
        return [turn for (turn,) in self._run("SELECT DISTINCT turn FROM orders ORDER BY turn")]

    def put_sheet(self, turn: int, faction: str, version: int, rows: Rows) -> None:
        self._run("INSERT INTO orders VALUES (?, ?, ?, ?)", turn, faction, version, _packed(json.dumps(rows)))

    def answers(self, turn: int, *, set_aside: bool = False) -> dict[Place, str]:
        """Those that stand, or those that an undo has `set_aside`."""
        query = "SELECT scope, key, answer FROM questions WHERE turn = ? AND answer NOT NULL AND withdrawn = ?"
        rows = self._run(f"{query} ORDER BY rowid", turn, set_aside)
        return {(scope, key): str(answer) for scope, key, answer in rows}

    def reinstate(self, turn: int, place: Place, answer: str) -> None:
        which = "(turn, scope, key, answer) = (?, ?, ?, ?)"
        self._run(f"UPDATE questions SET withdrawn = 0 WHERE {which}", turn, *place, answer)

    def open_questions(self) -> list[StoredQuestion]:
        return self._questions("answer IS NULL ORDER BY seat, id")

    def answered_questions(self, turn: int) -> list[StoredQuestion]:
        return self._questions("answer NOT NULL AND turn = ? ORDER BY rowid", turn)

    def _questions(self, which: str, *values: object) -> list[StoredQuestion]:
        columns = "seat, id, scope, key, question, answer"
        rows = self._run(f"SELECT {columns} FROM questions WHERE NOT withdrawn AND {which}", *values)
        with self._reading("a question"):
            return [
                StoredQuestion(seat or None, number, (scope, key), dict(json.loads(text)), answer)
                for seat, number, scope, key, text, answer in rows
            ]

    def ask(self, turn: int, seat: str | None, place: Place, question: dict[str, Any]) -> None:
        """Ids are counted for each seat apart, so that they tell nothing of another's questions."""
        ((last,),) = self._run("SELECT coalesce(max(id), 0) FROM questions WHERE seat = ?", seat or "")
        values = seat or "", last + 1, turn, *place, json.dumps(question)
        self._run("INSERT INTO questions (seat, id, turn, scope, key, question) VALUES (?, ?, ?, ?, ?, ?)", *values)

    def update(self, question: StoredQuestion, *, withdrawn: bool = False) -> None:
        """Write its answer and its place."""
        values = question.answer, *question.place, withdrawn, question.seat or "", question.id
        changes = "(answer, scope, key, withdrawn) = (?, ?, ?, ?)"
        self._run(f"UPDATE questions SET {changes} WHERE (seat, id) = (?, ?)", *values)

    def add_correction(self, turn: int, changes: Mapping[str, object], reason: str) -> int:
        """Gives its number. It waits until it is applied."""
        values = turn, json.dumps(changes, default=str), reason
        self._run("INSERT INTO edits VALUES (NULL, ?, ?, ?, '', '[]', 0)", *values)
        return int(self._run("SELECT last_insert_rowid()")[0][0])

    def apply_correction(self, number: int, world: World, lines: Sequence[str], ledger: Sequence[Posting]) -> None:
        values = "\n".join(lines), json.dumps(written_ledger(ledger)), number
        self._run("UPDATE edits SET lines = ?, ledger = ?, applied = 1 WHERE number = ?", *values)
        self._run("UPDATE states SET state = ? WHERE number = ?", _packed(state_text(world)), world.turn)

    def corrections(self, turn: int, *, applied: bool = True) -> list[Correction]:
        columns = "number, coalesce(changes, 'null'), reason, lines, ledger"
        rows = self._run(f"SELECT {columns} FROM edits WHERE turn = ? AND applied = ? ORDER BY 1", turn, applied)
        with self._reading("a correction"):
            return [
                Correction(number, json.loads(changes), reason, lines.split("\n"), read_ledger(json.loads(ledger)))
                for number, changes, reason, lines, ledger in rows
            ]

    def give_notice(self, turn: int, text: str, *, public: bool) -> None:
        self._run("INSERT INTO notices VALUES (NULL, ?, ?, ?)", turn, text, public)

    def notices(self, turn: int, seat: str | None) -> list[str]:
        """The game master reads the log of corrections too."""
        query = "SELECT text FROM notices WHERE turn = ? AND (public OR ?) ORDER BY number"
        rows = self._run(query, turn, seat is None)
        logged = [line for correction in self.corrections(turn) for line in correction.lines] if seat is None else []
        return [*(str(text) for (text,) in rows), *logged]

"""A campaign's one SQLite file. This is the stored format: add a migration, and never edit one."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeVar

from fracas.campaign.dice import TurnDice
from fracas.campaign.records import TurnRecord
from fracas.campaign.vetting import Rows
from fracas.campaign.world import World
from fracas.files.sheets import Record
from fracas.games.database import Database, Format
from fracas.games.stream import new_secret

T = TypeVar("T")

FORMAT = Format(
    "Fracas campaign",
    int.from_bytes(b"FRCP", "big"),
    migrations=[
        [
            # `state` is the world as the turn opens. `record` is NULL until the turn is resolved.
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
    ],
)


class TurnRow(NamedTuple):
    number: int
    secret: str
    begun: bool
    seed: int | None

    @property
    def dice(self) -> TurnDice:
        return TurnDice(self.secret if self.seed is None else f"seed {self.seed}", self.number)


class OpenQuestion(NamedTuple):
    seat: str | None
    id: int
    scope: str
    key: str
    question: dict[str, Any]


def state_text(world: World) -> str:
    return json.dumps(world.data(), separators=(",", ":"))


class Store:
    """Every method is to be called within a transaction of `database`."""

    def __init__(self, database: Database) -> None:
        self.database, self._run = database, database.execute

    @classmethod
    def create(cls, path: Path, world: World) -> Self:
        return cls(
            Database.create(path, FORMAT, lambda database: cls(database).open_turn(world.turn, state_text(world)))
        )

    @classmethod
    def open(cls, path: Path) -> Self:
        return cls(Database.open(path, FORMAT))

    def _read(self, what: str, read: Callable[[], T]) -> T:
        try:
            return read()
        except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
            raise self.database.damaged(f"{what} cannot be read") from None

    def turns(self) -> list[TurnRow]:
        """The last is the one to be resolved next."""
        rows = self._run("SELECT number, secret, begun, seed FROM turns ORDER BY number")
        if not rows:
            raise self.database.damaged("it has no turn")
        return [TurnRow(number, str(secret), bool(begun), seed) for number, secret, begun, seed in rows]

    @property
    def current(self) -> TurnRow:
        return self.turns()[-1]

    def state(self, turn: int) -> str:
        return self._read(
            f"turn {turn}", lambda: str(self._run("SELECT state FROM turns WHERE number = ?", turn)[0][0])
        )

    def world(self, turn: int) -> World:
        return self._read(f"turn {turn}", lambda: World.model_validate(json.loads(self.state(turn))))

    def record(self, turn: int) -> TurnRecord:
        rows = self._run("SELECT record FROM turns WHERE number = ?", turn)
        return self._read(f"the record of turn {turn}", lambda: TurnRecord.read(rows[0][0]))

    def open_turn(self, number: int, state: str) -> None:
        self._run("INSERT INTO turns (number, state, secret) VALUES (?, ?, ?)", number, state, new_secret())

    def begin(self, turn: TurnRow) -> None:
        self._run("UPDATE turns SET begun = 1, seed = ? WHERE number = ?", turn.seed, turn.number)

    def close_turn(self, turn: int, record: TurnRecord, state: str) -> None:
        self._run("UPDATE turns SET record = ? WHERE number = ?", record.text(), turn)
        self.open_turn(turn + 1, state)

    def reopen(self, turn: int) -> None:
        """Its sheets and its secret stay. Its answers, and all later turns, go."""
        self._run("UPDATE turns SET record = NULL, begun = 0, seed = NULL WHERE number = ?", turn)
        self._run("UPDATE questions SET withdrawn = 1 WHERE turn >= ?", turn)
        self._run("DELETE FROM turns WHERE number > ?", turn)
        self._run("DELETE FROM sheets WHERE turn > ?", turn)
        self._run("UPDATE corrections SET turn = ? WHERE turn > ?", turn, turn)

    def replace_state(self, world: World) -> None:
        self._run("UPDATE turns SET state = ? WHERE number = ?", state_text(world), world.turn)

    def sheets(self, turn: int) -> dict[str, Rows]:
        rows = self._run("SELECT faction, rows FROM sheets WHERE turn = ? ORDER BY faction", turn)
        return self._read(
            "a sheet",
            lambda: {
                name: [
                    Record(int(number), {str(k): str(v) for k, v in cells.items()})
                    for number, cells in json.loads(text)
                ]
                for name, text in rows
            },
        )

    def put_sheet(self, turn: int, faction: str, rows: Rows) -> None:
        self._run("INSERT OR REPLACE INTO sheets VALUES (?, ?, ?)", turn, faction, json.dumps(rows))

    def answers(self, turn: int) -> dict[tuple[str, str], str]:
        rows = self._run(
            "SELECT scope, key, answer FROM questions WHERE turn = ? AND answer NOT NULL AND NOT withdrawn", turn
        )
        return {(scope, key): str(answer) for scope, key, answer in rows}

    def open_questions(self) -> list[OpenQuestion]:
        rows = self._run(
            "SELECT seat, id, scope, key, question FROM questions WHERE answer IS NULL AND NOT withdrawn ORDER BY 1, 2"
        )
        return self._read(
            "a question",
            lambda: [
                OpenQuestion(seat or None, n, scope, key, dict(json.loads(text))) for seat, n, scope, key, text in rows
            ],
        )

    def ask(self, turn: int, seat: str | None, scope: str, key: str, question: dict[str, Any]) -> None:
        """Ids are counted for each seat apart, so that they tell nothing of another's questions."""
        ((last,),) = self._run("SELECT coalesce(max(id), 0) FROM questions WHERE seat = ?", seat or "")
        values = seat or "", last + 1, turn, scope, key, json.dumps(question)
        self._run("INSERT INTO questions (seat, id, turn, scope, key, question) VALUES (?, ?, ?, ?, ?, ?)", *values)

    def settle(self, question: OpenQuestion, answer: str | None) -> None:
        """Answer it or, with None, withdraw it."""
        statement = "UPDATE questions SET answer = ?, withdrawn = ? WHERE seat = ? AND id = ?"
        self._run(statement, answer, answer is None, question.seat or "", question.id)

    def log(self, turn: int, text: str, public: str) -> None:
        self._run("INSERT INTO corrections (turn, text, public) VALUES (?, ?, ?)", turn, text, public)

    def was_edited(self, turn: int) -> bool:
        return bool(self._run("SELECT 1 FROM corrections WHERE turn = ? AND public = ''", turn))

    def corrections(self, turn: int, seat: str | None) -> list[str]:
        rows = self._run("SELECT text, public FROM corrections WHERE turn = ? ORDER BY number", turn)
        return [str(text if seat is None else public) for text, public in rows if seat is None or public]

"""A Fan Council campaign, kept in one file."""

import os
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any, Literal, Self

from fracas import names
from fracas.engine import Drawing, Value
from fracas.engine.numbers import plain
from fracas.engine.seeds import checked_seed
from fracas.errors import BadInput, Fault, IllegalAnswer, unknown
from fracas.fan_council_campaign.commands import editing, exporting, reporting, resolving, submitting, undoing
from fracas.fan_council_campaign.commands.submitting import SheetVersion, VoidOrder
from fracas.fan_council_campaign.commands.undoing import UndoPlan
from fracas.fan_council_campaign.commands.verifying import Audit, audit, dice_list
from fracas.fan_council_campaign.orders.choices import Choice, choices
from fracas.fan_council_campaign.orders.computer import computer_orders
from fracas.fan_council_campaign.orders.order import COLUMNS, KINDS
from fracas.fan_council_campaign.orders.sheets import read_sheet, rows_of
from fracas.fan_council_campaign.rules.operations import posted_method
from fracas.fan_council_campaign.storage.migration import FORMAT
from fracas.fan_council_campaign.storage.store import Due, Store
from fracas.fan_council_campaign.views import hex_map
from fracas.fan_council_campaign.views.report import CampaignReport
from fracas.fan_council_campaign.world import knowledge
from fracas.fan_council_campaign.world.loading import load_world
from fracas.fan_council_campaign.world.state import World
from fracas.fan_council_campaign.world.terms import PUBLIC
from fracas.files.documents import Document, check_nesting, parse_document
from fracas.files.text import MAX_FILE_BYTES, read_bytes
from fracas.games.database import refuse_existing
from fracas.games.questions import Question, Stale, checked_text, named
from fracas.reports import svg
from fracas.rulesets.fan_council.rules.terms import caption

#: How long `resolve` waits for another program. Told to try again, its caller might resolve the next turn.
_SECONDS_OF_PATIENCE = 600

File = str | os.PathLike[str]


class Campaign:
    """A seat is a faction's name, `Campaign.PUBLIC`, or None for the game master.

    Whatever is refused raises `BadInput`, and changes nothing. Threads may share one, and processes its file.
    A change may name the `turn` that it is meant for, and then raises `Stale` if the campaign is at another.
    """

    PUBLIC = PUBLIC
    #: The columns of an order sheet, and the names of the orders.
    COLUMNS = COLUMNS
    ORDERS = tuple(map(caption, KINDS))

    def __init__(self, store: Store, warnings: Iterable[Fault] = ()) -> None:
        self._store = store
        #: What `create` passed over in the files that it read, or the last `resolve` in the sheets.
        self.warnings = tuple(warnings)
        #: The turn as of the last call, and whether it had begun. That is the one that `resolve` and `undo` mean.
        self._seen = 0, False
        with self._transaction():
            pass

    @classmethod
    def create(
        cls, source: File | bytes | Mapping[str, Any], path: File, *, files: Mapping[str, bytes] = {}, name: str = ""
    ) -> Self:
        """Start one in a new file, from a campaign file or its data.

        Given as bytes or data, it may read the sheets in `files` and nothing on disk. `name` is for its faults.
        """

        def read_named(sheet: str) -> bytes:
            if not isinstance(source, Mapping | bytes):
                return read_bytes(Path(source).parent / sheet)
            if sheet not in files:
                raise BadInput("was not given with the campaign file")
            return files[sheet]

        refuse_existing(Path(path), FORMAT)
        if isinstance(source, Mapping):
            check_nesting(dict(source), name)
            document = Document(name, "", plain(source))
        elif isinstance(source, bytes):
            document = parse_document(source, name, MAX_FILE_BYTES)
        else:
            document = parse_document(read_bytes(Path(source)), os.fspath(source), MAX_FILE_BYTES)
        world = load_world(document, read_named, warnings := list[Fault]())
        return cls(Store.create(Path(path), world), warnings)

    @classmethod
    def open(cls, path: File) -> Self:
        return cls(Store.open(Path(path)))

    def close(self) -> None:
        self._store.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    @staticmethod
    def example_files() -> dict[str, bytes]:
        """The bundled campaign: `campaign.toml`, its sheets, and `orders/turn-N/FACTION.csv`."""
        folder = Path(__file__).with_name("example")
        paths = (path for path in sorted(folder.rglob("*")) if path.is_file())
        return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}

    @property
    def turn(self) -> int:
        """The next to be resolved."""
        with self._transaction() as store:
            return store.current.number

    @property
    def resolved(self) -> tuple[int, ...]:
        """The turns that have reports."""
        with self._transaction() as store:
            return tuple(turn.number for turn in store.turns()[:-1])

    @property
    def begun(self) -> bool:
        """Whether the turn has stopped part-way. Its sheets are then locked."""
        with self._transaction() as store:
            return store.current.begun

    @property
    def title(self) -> str:
        with self._world() as world:
            return world.title

    @property
    def deadline(self) -> str:
        with self._world() as world:
            return world.deadline

    @property
    def factions(self) -> tuple[str, ...]:
        with self._world() as world:
            return tuple(world.factions)

    def factions_known(self, seat: str | None) -> tuple[str, ...]:
        """Rebels are a secret until they are seen."""
        with self._world() as world:
            return tuple(knowledge.factions_known(world, self._seat(seat)))

    @property
    def commitment(self) -> str:
        """To be published before the turn. It binds the dice that its threads will show."""
        with self._transaction() as store:
            return store.current.committed_dice.commitment

    def commitment_for(self, faction: str) -> str | None:
        """To be sent to the faction before the turn. It binds the dice that it is shown outside the threads."""
        with self._transaction() as store:
            return store.current.committed_dice.commitment_for(self._faction(faction))

    def facts(self, seat: str | None = None) -> dict[str, Value]:
        with self._world() as world:
            return knowledge.facts(world, self._seat(seat))

    def entries(self, table: Literal["hexes", "units", "factions"]) -> dict[str, dict[str, Any]]:
        """A table of the campaign file as it stands, with its defaults. It holds every secret."""
        with self._world() as world:
            return {name: entry.model_dump(mode="json") for name, entry in getattr(world, table).items()}

    def drawing(self, seat: str | None = None) -> Drawing:
        """The hex map, before it has a format."""
        with self._world() as world:
            return hex_map.drawing(world, self._seat(seat))

    def map(self, seat: str | None = None) -> str:
        """The hex map, as an SVG file."""
        return svg.standalone(self.drawing(seat))

    def situation(self, seat: str | None = None) -> CampaignReport:
        """How things stand, as a seat knows them."""
        with self._transaction() as store:
            return reporting.situation(store, self._seat(seat))

    def notices(self, seat: str | None = None) -> list[str]:
        """What the seat should know of this turn: undos, corrections, and orders that have become void."""
        with self._transaction() as store:
            return reporting.notices(store, self._seat(seat))

    def report(self, seat: str | None = None, turn: int | None = None) -> CampaignReport:
        """A resolved turn, by default the last, as a seat knows it. Before there is one, the situation."""
        with self._transaction() as store:
            seat, resolved = self._seat(seat), [row.number for row in store.turns()[:-1]]
            if turn is not None and turn not in resolved:
                span = f"turns {resolved[0]} to {resolved[-1]} have reports" if resolved else "none has yet"
                raise BadInput(f"turn {turn} has not been resolved here; {span}")
            if not resolved:
                return reporting.situation(store, seat)
            return reporting.turn_report(store, int(turn or resolved[-1]), seat)

    def dice(self, seat: str | None = None, turn: int | None = None) -> dict[str, Any]:
        """The rolls that a seat has heard, with what checks them. By default, of the last turn that can be checked."""
        with self._transaction() as store:
            return dice_list(store, turn, self._seat(seat))

    @property
    def submitted(self) -> tuple[str, ...]:
        return tuple(self.sheet_versions)

    @property
    def sheet_versions(self) -> dict[str, int]:
        """The number of each faction's last sheet for this turn."""
        with self._transaction() as store:
            return store.versions(store.current.number)

    @property
    def absent(self) -> tuple[str, ...]:
        """The players' factions that have sent no sheet for this turn."""
        with self._world() as world:
            sent = self._store.versions(world.turn)
            return tuple(name for name in world.factions if world.has_a_player(name) and name not in sent)

    def template(
        self, faction: str, format: Literal["xlsx", "csv"] = "xlsx", orders: Sequence[Mapping[str, str]] = ()
    ) -> bytes:
        """An order sheet that lists the faction's units, with any orders already filled in."""
        if format not in ("xlsx", "csv"):
            raise BadInput(unknown("format", format, ("xlsx", "csv")))
        with self._world() as world:
            table = exporting.template_rows(world, self._faction(faction), orders)
        return exporting.as_csv(table) if format == "csv" else exporting.template_xlsx(table)

    def submit(
        self,
        faction: str,
        sheet: File | bytes | Iterable[Mapping[str, object]],
        name: str = "",
        *,
        turn: int | None = None,
        replaces: int | None = None,
        empty: bool = False,
    ) -> CampaignReport:
        """Check a sheet and, if every row is legal, store it in place of any earlier one. Gives the receipt.

        It is a file, a file's bytes, or rows by column. Each fault has its row as its `line`. `replaces` is the version
        that its author last saw, or 0. Only with `empty` may a sheet without orders replace one with some.
        """
        if isinstance(sheet, str | os.PathLike):
            name, sheet = name or os.fspath(sheet), read_bytes(Path(sheet))
        rows, warnings = read_sheet(sheet, name) if isinstance(sheet, bytes) else rows_of(sheet, name)
        with self._changing(turn, locked="its sheets are locked") as store:
            faction = self._faction(faction)
            if replaces not in (None, store.versions(store.current.number).get(faction, 0)):
                raise Stale(f"another sheet has come from {faction} meanwhile, so this one was not stored")
            return submitting.take(store, faction, rows, name, warnings, empty=empty)

    def preview(self, faction: str, rows: Iterable[Mapping[str, object]]) -> dict[str, Any]:
        """Check rows without storing them: their `rows` as read, their `faults`, and the `mp` and `rp` left."""
        with self._world() as world:
            return submitting.preview(world, self._faction(faction), rows_of(rows, "")[0])

    def choices(self, faction: str, rows: Sequence[Mapping[str, str]], place: int, column: str) -> list[Choice]:
        """What could legally stand in one cell, as far as the faction knows. `place` counts the rows from 0."""
        if place not in range(len(rows)):
            raise BadInput(f"there is no row at place {place}")
        others = [row for row in rows_of(rows, "")[0] if row.number != place + 1]
        cells = {key: text.strip() for key, text in rows[place].items()}
        with self._world() as world:
            return choices(world, self._faction(faction), others, cells, column)

    def receipt(self, faction: str) -> CampaignReport | None:
        """How the faction's sheet stands today, if it has sent one."""
        with self._transaction() as store:
            return submitting.standing_receipt(store, self._faction(faction))

    def void_orders(self, seat: str | None = None) -> list[VoidOrder]:
        with self._transaction() as store:
            return submitting.void_orders(store, self._seat(seat))

    def sheets(self, faction: str) -> list[SheetVersion]:
        """Every sheet that the faction has sent for this turn. The last counts."""
        with self._transaction() as store:
            faction, turn = self._faction(faction), store.current.number
            versions = range(1, store.versions(turn).get(faction, 0) + 1)
            return [SheetVersion(n, [row.fields for row in store.sheet(turn, faction, n)]) for n in versions]

    def orders(self, faction: str) -> list[dict[str, str]]:
        """The rows that the faction has submitted for this turn or, until it does, those that repeat."""
        with self._transaction() as store:
            return [row.fields for row in submitting.standing(store, self._faction(faction))[1]]

    def restore(self, faction: str, version: int, *, turn: int | None = None) -> CampaignReport:
        """Submit one of the faction's earlier `sheets` again."""
        with self._changing(turn, locked="its sheets are locked") as store:
            return submitting.restore(store, self._faction(faction), plain(version))

    def computer_orders(self, faction: str) -> list[dict[str, str]]:
        """Legal orders, written from what the faction knows. They are not submitted."""
        with self._world() as world:
            return computer_orders(world, self._faction(faction))

    @property
    def waiting_for(self) -> tuple[str | None, ...]:
        """The seats that have a question. It is for the game master's eyes."""
        with self._transaction() as store:
            return tuple(dict.fromkeys(question.seat for question in store.open_questions()))

    def resolve(
        self, seed: int | None = None, *, auto: bool = False, turn: int | None = None, confirm: bool = True
    ) -> bool:
        """Resolve the turn, all or nothing. Says False if it has stopped for questions.

        `auto` leaves those to doctrine. A seed takes the place of the turn's committed secret. By default the turn is
        the one that this object last saw. If the last one to be resolved has not been confirmed, its resolver died
        before it could tell anybody, so this is taken for a retry, and resolves no other.
        """
        seed = None if seed is None else checked_seed(seed)
        with self._changing(self._seen[0] if turn is None else turn, patience=_SECONDS_OF_PATIENCE) as store:
            is_retry = turn is None and store.current.confirmed is None
            is_closed, self.warnings = (True, ()) if is_retry else resolving.resolve(store, seed, auto=auto)
        if is_retry and self.submitted:  # Then it may as well be meant for the next turn.
            self.confirm()
            raise Stale(f"turn {self.turn - 1} was resolved by a command that was cut short; resolve again to go on")
        if is_closed and confirm:
            self.confirm()
        return is_closed

    @property
    def due(self) -> Due | None:
        """The turn's deadline. A server keeps to it, as does any program that calls `resolve_if_due`."""
        with self._transaction() as store:
            return resolving.standing(store)

    def set_due(self, time: datetime | None, *, every_days: float | None = None, turn: int | None = None) -> None:
        """Give the turn a deadline or, with None, lift it."""
        with self._changing(turn, locked="it can have no deadline") as store:
            store.set_due(store.current.number, resolving.checked(time, every_days) if time else None)

    def resolve_if_due(self) -> bool:
        """If the deadline has passed, resolve the turn with `auto`. Of any number of callers, one does so."""
        with self._transaction(writing=True) as store:
            if not (due := resolving.standing(store)) or time.time() < due.time.timestamp():
                return False
            is_closed, _ = resolving.resolve(store, None, auto=True)
            store.confirm(store.current.number, time.time())
        return is_closed

    def confirm(self) -> None:
        """Note that the game master has been told that the turn is resolved, after `resolve(confirm=False)`."""
        # The turn is resolved even if this fails, so it must not be said that nothing has changed.
        with suppress(BadInput), self._changing(self._seen[0]) as store:
            store.confirm(store.current.number, time.time())

    def turn_changed_since(self, moment: float) -> bool:
        """Whether a turn has been resolved or undone after this `time.time()`."""
        with self._transaction() as store:
            return moment < (store.current.confirmed or 0) <= time.time()

    def pending(self, seat: str | None = None) -> list[Question]:
        """The questions that the turn has for this seat."""
        with self._transaction() as store:
            seat = self._seat(seat)
            return [resolving.question_of(stored) for stored in store.open_questions() if stored.seat == seat]

    def watched(self, seat: str | None) -> list[Question]:
        """The game master's questions about this seat's fights, with their rosters. It cannot answer them."""
        with self._transaction() as store:
            seat = self._seat(seat)
            return list(filter(None, (resolving.watched(stored, seat) for stored in store.open_questions())))

    def answer(
        self,
        seat: str | None,
        id: int,
        text: str = "",
        *,
        logs: Sequence[bytes] = (),
        players: Mapping[str, Sequence[str]] = {},
        rolls: bytes | None = None,
    ) -> list[str]:
        """Answer a question; no text takes its default. Gives any warnings. Only `resolve` closes the turn.

        How a fight is fought may be answered with MegaMek `logs` and each side's `players`, or with forum `rolls`.
        """
        with self._transaction(writing=True) as store:
            seat, warnings = self._seat(seat), list[str]()
            stored = next((q for q in store.open_questions() if (q.seat, q.id) == (seat, id)), None)
            if stored is None:
                raise Stale(f"{named(seat)} is not being asked a question {id}")
            text = checked_text(text, "the answer")
            if logs or rolls is not None:
                if not stored.place[0].endswith("/method") or seat is not None:
                    raise IllegalAnswer("logs and rolls answer the game master's question of how a fight is fought")
                text, warnings = posted_method(text, logs, players, rolls)
            resolving.answer(store, stored, text)
            return warnings

    def edit(
        self,
        changes: Mapping[str, object],
        reason: str = "",
        *,
        turn: int | None = None,
        typed: bool = False,
        dry_run: bool = False,
    ) -> list[str]:
        """Correct fields by their paths in the campaign file. Gives the lines that are logged.

        "none" takes a field out, and "+10" or "-10" changes an amount by so much. `typed` values are text as a person
        wrote it. A `dry_run` changes nothing, and adds a line for each order that the correction would make void.
        """
        reason = checked_text(reason, "the reason")
        changes = {path: editing.typed_value(str(value)) if typed else plain(value) for path, value in changes.items()}
        with self._changing(turn, locked="nothing can be corrected") as store:
            if dry_run:
                world, lines = editing.corrected(store.present(), changes)
                already = set(submitting.void_orders(store, None))
                newly = (void for void in submitting.void_orders(store, None, world) if void not in already)
                return [*lines, *map(str, newly)]
            return editing.correct(store, changes, reason)

    def undo_plan(self, *, afresh: bool = False) -> UndoPlan:
        """What `undo` would take back, and what it would keep."""
        with self._transaction() as store:
            return undoing.plan(store, afresh=afresh)

    def undo(self, *, token: str | None = None, afresh: bool = False) -> int:
        """Reopen a turn that has stopped part-way, or else the last one resolved. Gives its number.

        Its answers, and the corrections made since, are kept for when it is resolved again, unless that is to be done
        `afresh`. With a plan's `token`, it is refused unless that is still the plan.
        """
        seen = self._seen
        with self._transaction(writing=True) as store:
            self._seen = now = store.current.number, store.current.begun
            if token != undoing.plan(store, afresh=afresh).token if token else now != seen:
                raise Stale(f"the campaign has changed meanwhile, so nothing was undone; it is at turn {now[0]}")
            return undoing.undo(store, afresh=afresh)

    def export(self) -> dict[str, bytes]:
        """Everything, by file name: a campaign file that starts from here, and sheets. It holds every secret."""
        with self._transaction() as store:
            return exporting.everything(store)

    def audit(self) -> Audit:
        """Resolve every past turn again, and compare it with the record."""
        return audit(self._store)

    def verify(self) -> list[str]:
        """What the audit finds wrong, which should be nothing."""
        return self.audit().problems

    @contextmanager
    def _transaction(self, *, writing: bool = False, patience: float = 0) -> Iterator[Store]:
        with self._store.database.transaction(writing=writing, patience=patience):
            yield self._store
            current = self._store.current
        self._seen = current.number, current.begun

    @contextmanager
    def _world(self) -> Iterator[World]:
        """The world as the next turn opens, which is only to be read."""
        with self._transaction() as store:
            yield store.present()

    @contextmanager
    def _changing(self, turn: int | None, *, locked: str = "", patience: float = 0) -> Iterator[Store]:
        """By default, the turn that is open before any wait. `locked` says what a turn that has begun forbids."""
        meant = self.turn if turn is None else turn
        with self._transaction(writing=True, patience=patience) as store:
            now = store.current
            if meant != now.number:
                self._seen = now.number, now.begun
                state = "has been resolved already" if meant < now.number else "is not open"
                raise Stale(f"turn {meant} {state}, so nothing was done; the campaign is at turn {now.number}")
            if locked and now.begun:
                advice = "the game master can finish it, or undo it"
                raise BadInput(f"turn {meant} is being resolved, so {locked}; {advice}")
            yield store

    def _faction(self, name: str) -> str:
        return names.named("faction", name, self._store.present().factions)

    def _seat(self, seat: str | None) -> str | None:
        return None if seat is None else PUBLIC if seat.casefold() == PUBLIC else self._faction(seat)

"""A Fan Council campaign, kept in one file."""

import os
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal, Self

from fracas.campaign import exporting, knowledge, reporting, resolving
from fracas.campaign.computer import computer_orders
from fracas.campaign.editing import corrected
from fracas.campaign.founding import found
from fracas.campaign.mapping import drawing
from fracas.campaign.names import spelt
from fracas.campaign.operations import posted_method
from fracas.campaign.orders import COLUMNS, KINDS, caption
from fracas.campaign.reporting import Paper
from fracas.campaign.resolving import CampaignQuestion
from fracas.campaign.store import FORMAT, Store
from fracas.campaign.terms import PUBLIC
from fracas.campaign.vetting import read_sheet, rows_of, vet
from fracas.campaign.world import World
from fracas.engine import Drawing, Value
from fracas.engine.seeds import checked_seed
from fracas.errors import BadInput, IllegalAnswer, unknown
from fracas.files.documents import Document, check_nesting, parse_document
from fracas.files.text import MAX_FILE_BYTES, read_bytes
from fracas.games.database import refuse_existing
from fracas.games.questions import Stale, checked_text, named
from fracas.reports import svg

File = str | os.PathLike[str]


class Campaign:
    """A seat is a faction's name, `Campaign.PUBLIC`, or None for the game master.

    Whatever is refused raises `BadInput`, and changes nothing. Threads may share one, and processes its file.
    """

    PUBLIC = PUBLIC
    #: The columns of an order sheet, and the names of the orders.
    COLUMNS = COLUMNS
    ORDERS = tuple(map(caption, KINDS))

    def __init__(self, store: Store) -> None:
        self._store, self._lock = store, threading.RLock()
        self._cached: tuple[str, World] | None = None

    @classmethod
    def create(
        cls, source: File | bytes | Mapping[str, Any], path: File, *, files: Mapping[str, bytes] = {}, name: str = ""
    ) -> Self:
        """Start one in a new file, from a campaign file or its data.

        Given as bytes or data, it may read the sheets in `files` and nothing on disk. `name` is for its faults.
        """

        def among_files(sheet: str) -> bytes:
            if sheet not in files:
                raise BadInput("was not given with the campaign file")
            return files[sheet]

        refuse_existing(Path(path), FORMAT)
        if isinstance(source, Mapping):
            check_nesting(dict(source), name)
            world = found(Document(name, "", dict(source)), among_files)
        elif isinstance(source, bytes):
            world = found(parse_document(source, name, MAX_FILE_BYTES), among_files)
        else:
            file = Path(source)
            world = found(
                parse_document(read_bytes(file), os.fspath(source), MAX_FILE_BYTES),
                lambda sheet: read_bytes(file.parent / sheet),
            )
        return cls(Store.create(Path(path), world))

    @classmethod
    def open(cls, path: File) -> Self:
        return cls(Store.open(Path(path)))

    @staticmethod
    def example_files() -> dict[str, bytes]:
        """The bundled campaign: `campaign.toml`, its sheets, and `orders/turn-N/FACTION.csv`."""
        return exporting.example_files()

    def close(self) -> None:
        with self._lock:
            self._store.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    @contextmanager
    def _at_hand(self, *, writing: bool = False) -> Iterator[Store]:
        with self._lock, self._store.database.transaction(writing=writing):
            yield self._store

    @contextmanager
    def _world(self, *, writing: bool = False) -> Iterator[World]:
        """The world as the next turn opens, which is only to be read."""
        with self._at_hand(writing=writing) as store:
            state = store.state(number := store.current.number)
            if self._cached is None or self._cached[0] != state:
                self._cached = state, store.world(number)
            yield self._cached[1]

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

    @property
    def turn(self) -> int:
        """The next to be resolved."""
        with self._at_hand() as store:
            return store.current.number

    @property
    def begun(self) -> bool:
        """Whether the turn has stopped part-way. Its sheets are then locked."""
        with self._at_hand() as store:
            return store.current.begun

    @property
    def commitment(self) -> str:
        """To be published before the turn. It binds the dice that its threads will show."""
        with self._at_hand() as store:
            return store.current.dice.commitment

    @property
    def submitted(self) -> tuple[str, ...]:
        with self._at_hand() as store:
            return tuple(store.sheets(store.current.number))

    @property
    def absent(self) -> tuple[str, ...]:
        """The players' factions that have sent no sheet for this turn."""
        with self._world() as world:
            sent = self._store.sheets(world.turn)
            return tuple(name for name in world.factions if world.has_a_player(name) and name not in sent)

    @property
    def waiting_for(self) -> tuple[str | None, ...]:
        """The seats that have a question. It is for the game master's eyes."""
        with self._at_hand() as store:
            return tuple(dict.fromkeys(question.seat for question in store.open_questions()))

    def facts(self, seat: str | None = None) -> dict[str, Value]:
        with self._world() as world:
            return knowledge.facts(world, _seat(world, seat))

    def map(self, seat: str | None = None) -> str:
        """The hex map, as an SVG file."""
        return svg.standalone(map_drawing(self, seat))

    def situation(self, seat: str | None = None) -> Paper:
        """How things stand, as a seat knows them."""
        with self._world() as world:
            seat, notes = _seat(world, seat), []
            if seat is None:
                sent = self._store.sheets(world.turn)
                notes = [
                    f"Sheets are in from: {', '.join(sent) or 'nobody'}.",
                    *self._store.corrections(world.turn, None),
                ]
            return reporting.situation(world, seat, notes)

    def report(self, seat: str | None = None, turn: int | None = None) -> Paper:
        """A resolved turn, by default the last, as a seat knows it. Before there is one, the situation."""
        with self._lock:
            with self._world() as world:
                seat, resolved = _seat(world, seat), [row.number for row in self._store.turns()[:-1]]
                if turn is not None and turn not in resolved:
                    span = f"turns {resolved[0]} to {resolved[-1]} have reports" if resolved else "none has yet"
                    raise BadInput(f"turn {turn} has not been resolved here; {span}")
                if resolved:
                    return reporting.turn_report(self._store, turn or resolved[-1], seat)
            return self.situation(seat)

    def template(
        self, faction: str, format: Literal["xlsx", "csv"] = "xlsx", orders: Sequence[Mapping[str, str]] = ()
    ) -> bytes:
        """An order sheet that lists the faction's units, with any orders already filled in."""
        if format not in ("xlsx", "csv"):
            raise BadInput(unknown("format", format, ("xlsx", "csv")))
        with self._world() as world:
            table = exporting.template_rows(world, _faction(world, faction), orders)
        return exporting.template_csv(table) if format == "csv" else exporting.template_xlsx(table)

    def submit(self, faction: str, sheet: File | bytes | Iterable[Mapping[str, object]], name: str = "") -> Paper:
        """Check a sheet and, if every row is legal, store it in place of any earlier one. Gives the receipt.

        It is a file, a file's bytes, or rows by column. Each fault has its row as its `line`.
        """
        if isinstance(sheet, str | os.PathLike):
            name, sheet = name or os.fspath(sheet), read_bytes(Path(sheet))
        rows, warnings = read_sheet(sheet, name) if isinstance(sheet, bytes) else rows_of(sheet, name)
        with self._world(writing=True) as world:
            self._refuse_if_begun("its sheets are locked")
            review = vet(world, faction := _faction(world, faction), rows)
            if review.faults:
                raise BadInput(*(fault._replace(file=name or None) for fault in review.faults))
            self._store.put_sheet(world.turn, faction, rows)
            return reporting.receipt(world, faction, review, warnings)

    def orders(self, faction: str) -> list[dict[str, str]]:
        """The rows that the faction has submitted for this turn."""
        with self._world() as world:
            return [row.fields for row in self._store.sheets(world.turn).get(_faction(world, faction), [])]

    def computer_orders(self, faction: str) -> list[dict[str, str]]:
        """Legal orders, written from what the faction knows. They are not submitted."""
        with self._world() as world:
            return computer_orders(world, _faction(world, faction))

    def resolve(self, seed: int | None = None, *, auto: bool = False) -> bool:
        """Resolve the turn, all or nothing. Says False if it has stopped for questions.

        `auto` leaves those to doctrine. A seed takes the place of the turn's committed secret.
        """
        with self._at_hand(writing=True) as store:
            turn = store.current
            if seed is not None and checked_seed(seed) != turn.seed:
                if store.answers(turn.number):
                    self._refuse_if_begun("its dice are settled")
                store.reopen(turn.number)
                turn = turn._replace(seed=seed)
            store.begin(turn)
            t = resolving.replay(store, turn, store.answers(turn.number), auto=auto)
            resolving.post_questions(store, t)
            if not t.waiting:
                resolving.close(store, t)
            return not t.waiting

    def pending(self, seat: str | None = None) -> list[CampaignQuestion]:
        """The questions that the turn has for this seat."""
        with self._world() as world:
            seat = _seat(world, seat)
            return [resolving.question_of(stored) for stored in self._store.open_questions() if stored.seat == seat]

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
        with self._world(writing=True) as world:
            store, seat, warnings = self._store, _seat(world, seat), list[str]()
            stored = next((q for q in store.open_questions() if (q.seat, q.id) == (seat, id)), None)
            if stored is None:
                raise Stale(f"{named(seat)} is not being asked a question {id}")
            text = checked_text(text, "the answer")
            if logs or rolls is not None:
                if not stored.scope.endswith("/method") or seat is not None:
                    raise IllegalAnswer("logs and rolls answer the game master's question of how a fight is fought")
                text, warnings = posted_method(text, logs, players, rolls)
            text, place = text or stored.question["default"], (stored.scope, stored.key)
            t = resolving.replay(store, store.current, store.answers(world.turn) | {place: text}, auto=False)
            if place in t.refused:
                raise t.refused[place]
            store.settle(stored, text)
            resolving.post_questions(store, t)
            return warnings

    def edit(self, changes: Mapping[str, object], reason: str = "") -> list[str]:
        """Correct fields by their paths in the campaign file; "none" takes one out. Gives the lines that are logged."""
        reason = checked_text(reason, "the reason")
        with self._world(writing=True) as world:
            self._refuse_if_begun("nothing can be corrected")
            changed, lines = corrected(world, changes)
            self._store.replace_state(changed)
            for line in lines:
                self._store.log(world.turn, f"Corrected {line}" + f" ({reason})" * bool(reason), "")
            return lines

    def undo(self) -> int:
        """Reopen a turn that has stopped part-way, or else the last one resolved, with its sheets. Gives its number."""
        with self._at_hand(writing=True) as store:
            turns = store.turns()
            if not turns[-1].begun and not turns[1:]:
                raise BadInput("no turn has been resolved, so there is nothing to undo")
            number = turns[-1 if turns[-1].begun else -2].number
            store.reopen(number)
            notice = f"The game master took turn {number} back, to resolve it again."
            store.log(number, f"{notice} Any correction made after it was resolved has gone with it.", notice)
            return number

    def export(self) -> dict[str, bytes]:
        """Everything, by file name: a campaign file that starts from here, and sheets. It holds every secret."""
        with self._at_hand() as store:
            return exporting.everything(store)

    def verify(self) -> list[str]:
        """Resolve every past turn again. Gives what does not match, which should be nothing."""
        with self._at_hand() as store:
            return list(resolving.discrepancies(store))

    def _refuse_if_begun(self, so: str) -> None:
        if (turn := self._store.current).begun:
            raise BadInput(f"turn {turn.number} is being resolved, so {so}; the game master can finish it, or undo it")


def map_drawing(campaign: Campaign, seat: str | None) -> Drawing:
    """The map before it has a format, which is no part of the public library."""
    with campaign._world() as world:
        return drawing(world, _seat(world, seat))


def _faction(world: World, name: str) -> str:
    if (faction := spelt(name, world.factions)) is None:
        raise BadInput(unknown("faction", name, world.factions))
    return faction


def _seat(world: World, seat: str | None) -> str | None:
    if seat is None:
        return None
    return PUBLIC if seat.casefold() == PUBLIC else _faction(world, seat)

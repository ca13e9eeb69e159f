"""Order sheets: templates, submitting and receipts."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

from fracas.engine.numbers import plain
from fracas.errors import BadInput, unknown
from fracas.fan_council_campaign import exporting, receipts
from fracas.fan_council_campaign.choices import Choice, choices
from fracas.fan_council_campaign.computer import computer_orders
from fracas.fan_council_campaign.interface.stored import File, StoredCampaign, faction_named, seat_named
from fracas.fan_council_campaign.paper import Paper
from fracas.fan_council_campaign.receipts import SheetVersion, VoidOrder
from fracas.fan_council_campaign.vetting import read_sheet, rows_of
from fracas.files.text import read_bytes
from fracas.games.questions import Stale


class CampaignSheets(StoredCampaign):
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
            table = exporting.template_rows(world, faction_named(world, faction), orders)
        return exporting.template_csv(table) if format == "csv" else exporting.template_xlsx(table)

    def submit(
        self,
        faction: str,
        sheet: File | bytes | Iterable[Mapping[str, object]],
        name: str = "",
        *,
        turn: int | None = None,
        replaces: int | None = None,
        empty: bool = False,
    ) -> Paper:
        """Check a sheet and, if every row is legal, store it in place of any earlier one. Gives the receipt.

        It is a file, a file's bytes, or rows by column. Each fault has its row as its `line`. `replaces` is the version
        that its author last saw, or 0. Only with `empty` may a sheet without orders replace one with some.
        """
        if isinstance(sheet, str | os.PathLike):
            name, sheet = name or os.fspath(sheet), read_bytes(Path(sheet))
        rows, warnings = read_sheet(sheet, name) if isinstance(sheet, bytes) else rows_of(sheet, name)
        with self._changing(turn, locked="its sheets are locked") as store:
            faction = faction_named(world := store.present(), faction)
            if replaces not in (None, store.versions(world.turn).get(faction, 0)):
                raise Stale(f"another sheet has come from {faction} meanwhile, so this one was not stored")
            return receipts.take(store, faction, rows, name, warnings, empty=empty)

    def preview(self, faction: str, rows: Iterable[Mapping[str, object]]) -> dict[str, Any]:
        """Check rows without storing them: their `rows` as read, their `faults`, and the `mp` and `rp` left."""
        with self._world() as world:
            return receipts.preview(world, faction_named(world, faction), rows_of(rows, "")[0])

    def choices(self, faction: str, rows: Sequence[Mapping[str, str]], place: int, column: str) -> list[Choice]:
        """What could legally stand in one cell, as far as the faction knows. `place` counts the rows from 0."""
        if place not in range(len(rows)):
            raise BadInput(f"there is no row at place {place}")
        others = [row for row in rows_of(rows, "")[0] if row.number != place + 1]
        cells = {key: text.strip() for key, text in rows[place].items()}
        with self._world() as world:
            return choices(world, faction_named(world, faction), others, cells, column)

    def receipt(self, faction: str) -> Paper | None:
        """How the faction's sheet stands today, if it has sent one."""
        with self._world() as world:
            return receipts.standing_receipt(self._store, faction_named(world, faction))

    def void_orders(self, seat: str | None = None) -> list[VoidOrder]:
        with self._world() as world:
            return receipts.void_orders(self._store, seat_named(world, seat))

    def sheets(self, faction: str) -> list[SheetVersion]:
        """Every sheet that the faction has sent for this turn. The last counts."""
        with self._world() as world:
            return receipts.history(self._store, faction_named(world, faction))

    def orders(self, faction: str) -> list[dict[str, str]]:
        """The rows that the faction has submitted for this turn or, until it does, those that repeat."""
        with self._world() as world:
            return [row.fields for row in receipts.standing(self._store, faction_named(world, faction))[1]]

    def restore(self, faction: str, version: int, *, turn: int | None = None) -> Paper:
        """Submit one of the faction's earlier `sheets` again."""
        with self._changing(turn, locked="its sheets are locked") as store:
            return receipts.restore(store, faction_named(store.present(), faction), plain(version))

    def computer_orders(self, faction: str) -> list[dict[str, str]]:
        """Legal orders, written from what the faction knows. They are not submitted."""
        with self._world() as world:
            return computer_orders(world, faction_named(world, faction))

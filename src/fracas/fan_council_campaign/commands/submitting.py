"""Taking in a faction's sheet, and telling it how the sheet stands."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, partial
from typing import Any, NamedTuple

from fracas.engine import Note, counted, possessive
from fracas.errors import BadInput, Fault
from fracas.fan_council_campaign.orders.order import REPEAT
from fracas.fan_council_campaign.orders.review import Review, review_sheet
from fracas.fan_council_campaign.orders.sheets import Rows
from fracas.fan_council_campaign.storage.store import Store
from fracas.fan_council_campaign.views.report import ORDER_COLUMNS, CampaignReport, tabulated
from fracas.fan_council_campaign.world.state import World
from fracas.fan_council_campaign.world.values import shown
from fracas.files.text import squashed
from fracas.reports import Item


class EmptySheet(BadInput):
    """A sheet with no orders would replace one that has some."""


class SheetVersion(NamedTuple):
    """A faction's sheets for a turn are numbered from 1, and the last counts."""

    version: int
    rows: list[dict[str, str]]


class VoidOrder(NamedTuple):
    """A row that was legal when it came, and that a correction, an undo or an upgrade has since made illegal."""

    faction: str
    row: int
    cause: str
    rule: str | None

    def __str__(self) -> str:
        cause = Fault(self.cause, rule=self.rule)
        sheet = f"{possessive(self.faction)} sheet"
        return f"Row {self.row} of {sheet} can no longer stand, so send the sheet again: {cause}"


def take(
    store: Store, faction: str, rows: Rows, name: str, warnings: Iterable[Fault], *, empty: bool
) -> CampaignReport:
    """Store the sheet, if every row is legal, and give the receipt."""
    world = store.present()
    if faults := (review := review_sheet(world, faction, rows)).faults:
        raise BadInput(*(fault._replace(file=name or None) for fault in faults))
    last, replaced = standing(store, faction)
    if replaced and not rows and not empty:
        cause = f"has no orders, and would replace a sheet with {counted(len(replaced), 'order')}, which stays for now"
        raise EmptySheet(Fault(f"this sheet {cause}", file=name or None))
    store.put_sheet(world.turn, faction, last + 1, rows)
    notes = [f"It replaces sheet {last}, of {counted(len(replaced), 'order')}, which can be restored."] * bool(last)
    if replaced and not last:
        notes.append(f"It replaces the {counted(len(replaced), 'order')} that would have repeated from last turn.")
    return replace(_receipt(world, faction, last + 1, rows, review, notes), warnings=tuple(warnings))


def standing(store: Store, faction: str) -> tuple[int, Rows]:
    """The sheet that counts, after its version. Until one is sent, it is the orders that repeat."""
    turn = store.current.number
    version = store.versions(turn, or_repeated=True).get(faction)
    return (0, []) if version is None else (version, store.sheet(turn, faction, version))


def repeat_orders(store: Store, turn: int) -> None:
    """Give the next turn those of this turn's orders that were legal, and are to repeat."""
    sheets, world = store.sheets(turn), cache(partial(store.world, turn))
    for faction, rows in sheets.items():
        if any(REPEAT in squashed(row.fields.get("options", "")) for row in rows) and faction in world().factions:
            orders = review_sheet(world(), faction, rows, rehearse=False).orders
            repeated = {order.row for order in orders if order.repeats}
            kept = (row for row in rows if row.number in repeated)
            if renumbered := [row._replace(number=number) for number, row in enumerate(kept, 1)]:
                store.put_sheet(turn + 1, faction, 0, renumbered)


def preview(world: World, faction: str, rows: Rows) -> dict[str, Any]:
    """How a sheet would be read, and what its legal rows would leave."""
    review, treasury = review_sheet(world, faction, rows), world.factions[faction].rp
    mp, rp = review.spent
    return {
        "rows": _by_row(rows, review),
        "faults": review.faults,
        "mp": {"pool": float(review.mp_pool), "left": float(review.mp_pool - mp)},
        "rp": {"pool": float(treasury), "left": float(treasury - rp)},
    }


def restore(store: Store, faction: str, version: int) -> CampaignReport:
    turn = store.current.number
    if version not in range(1, (last := store.versions(turn).get(faction, 0)) + 1):
        raise BadInput(f"there is no sheet {version}; {faction} has sent {counted(last, 'sheet')} for turn {turn}")
    return take(store, faction, store.sheet(turn, faction, version), f"sheet {version}", (), empty=True)


def standing_receipt(store: Store, faction: str) -> CampaignReport | None:
    world = store.present()
    version, rows = standing(store, faction)
    if not (version or rows):
        return None
    review = review_sheet(world, faction, rows, rehearse=False)
    return _receipt(world, faction, version, rows, review, map(str, _void(faction, review)))


def void_orders(store: Store, seat: str | None, world: World | None = None) -> list[VoidOrder]:
    """A faction's own, or for the game master everybody's. By default, in the world as it is."""
    voids: list[VoidOrder] = []
    for faction, version in store.versions(turn := store.current.number, or_repeated=True).items():
        if seat in (None, faction) and faction in (world := world or store.present()).factions:
            voids += _void(faction, review_sheet(world, faction, store.sheet(turn, faction, version), rehearse=False))
    return voids


def _void(faction: str, review: Review) -> Iterator[VoidOrder]:
    return (VoidOrder(faction, fault.line or 0, fault.cause, fault.rule) for fault in review.faults)


def _receipt(
    world: World, faction: str, version: int, rows: Rows, review: Review, notes: Iterable[str]
) -> CampaignReport:
    orders, (mp, rp) = review.orders, review.spent
    total = f"{shown(mp)} of {shown(review.mp_pool)} MP, and {shown(rp)} of {shown(world.factions[faction].rp)} RP"
    items: list[Item] = [
        *tabulated("As understood", ORDER_COLUMNS, (order.echo() for order in orders)),
        Note(f"{counted(len(orders), 'order')}, for {total}."),
        *map(Note, notes),
    ]
    data = {
        "turn": world.turn,
        "faction": faction,
        "version": version,
        "orders": [{"row": o.row, "order": str(o), "mp": float(o.mp), "rp": float(o.cost)} for o in orders],
        "rows": _by_row(rows, review),
        "mp": float(mp),
        "rp": float(rp),
    }
    return CampaignReport(f"{world.title}: orders of {faction} for turn {world.turn}", faction, items, data)


def _by_row(rows: Rows, review: Review) -> list[dict[str, Any]]:
    """A row may give more than one order, as Hunting does."""
    told: dict[int | None, dict[str, Any]] = {
        number: {"row": number, "cells": cells, "understood": [], "mp": 0.0, "rp": 0.0, "faults": []}
        for number, cells in rows
    }
    for order in review.orders:
        told[order.row]["understood"].append(str(order))
        told[order.row]["mp"] += float(order.mp)
        told[order.row]["rp"] += float(order.cost)
    for fault in review.faults:
        told[fault.line]["faults"].append(fault.cause)
    return list(told.values())

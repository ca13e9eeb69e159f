"""A Fan Council campaign, kept in one file."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

from fracas.engine.numbers import plain
from fracas.errors import BadInput, Fault
from fracas.fan_council_campaign import exporting
from fracas.fan_council_campaign.founding import found
from fracas.fan_council_campaign.interface.stored import File
from fracas.fan_council_campaign.interface.turns import CampaignTurns
from fracas.fan_council_campaign.interface.views import CampaignViews
from fracas.fan_council_campaign.migration import FORMAT
from fracas.fan_council_campaign.orders import COLUMNS, KINDS, caption
from fracas.fan_council_campaign.paper import Paper
from fracas.fan_council_campaign.receipts import EmptySheet, SheetVersion, VoidOrder
from fracas.fan_council_campaign.store import Store
from fracas.fan_council_campaign.terms import PUBLIC
from fracas.fan_council_campaign.undoing import UndoPlan
from fracas.fan_council_campaign.verification import Audit, audit
from fracas.files.documents import Document, check_nesting, parse_document
from fracas.files.text import MAX_FILE_BYTES, read_bytes
from fracas.games.database import refuse_existing

__all__ = ["Audit", "Campaign", "EmptySheet", "Paper", "SheetVersion", "UndoPlan", "VoidOrder"]


class Campaign(CampaignViews, CampaignTurns):
    """A seat is a faction's name, `Campaign.PUBLIC`, or None for the game master.

    Whatever is refused raises `BadInput`, and changes nothing. Threads may share one, and processes its file.
    A change may name the `turn` that it is meant for, and then raises `Stale` if the campaign is at another.
    """

    PUBLIC = PUBLIC
    #: The columns of an order sheet, and the names of the orders.
    COLUMNS = COLUMNS
    ORDERS = tuple(map(caption, KINDS))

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
        warnings: list[Fault] = []
        if isinstance(source, Mapping):
            check_nesting(dict(source), name)
            world = found(Document(name, "", plain(source)), among_files, warnings)
        elif isinstance(source, bytes):
            world = found(parse_document(source, name, MAX_FILE_BYTES), among_files, warnings)
        else:
            file = Path(source)
            world = found(
                parse_document(read_bytes(file), os.fspath(source), MAX_FILE_BYTES),
                lambda sheet: read_bytes(file.parent / sheet),
                warnings,
            )
        return cls(Store.create(Path(path), world), warnings)

    @classmethod
    def open(cls, path: File) -> Self:
        return cls(Store.open(Path(path)))

    @staticmethod
    def example_files() -> dict[str, bytes]:
        """The bundled campaign: `campaign.toml`, its sheets, and `orders/turn-N/FACTION.csv`."""
        return exporting.example_files()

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

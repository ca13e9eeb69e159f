"""Something for one seat to read."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from fracas.engine import Sheet
from fracas.errors import Fault
from fracas.fan_council_campaign.world.state import RULESET
from fracas.fan_council_campaign.world.terms import PUBLIC
from fracas.fan_council_campaign.world.values import shown
from fracas.reports import Document, Item, Reportable

ORDER_COLUMNS = ("Row", "Order", "MP", "RP")


@dataclass(frozen=True)
class CampaignReport(Reportable):
    """A report, a situation or a receipt, in any report format or as data."""

    title: str
    seat: str | None
    _items: Sequence[Item] = field(repr=False)
    _data: Mapping[str, Any] = field(repr=False)
    warnings: tuple[Fault, ...] = ()

    @property
    def private(self) -> bool:
        """Whether it holds secrets, and so is not for a forum."""
        return self.seat != PUBLIC

    @property
    def subtitle(self) -> str:
        if not self.private:
            return "For everybody"
        return f"PRIVATE. For {self.seat or 'the game master'} only: do not post it where others can read it."

    def to_dict(self) -> dict[str, Any]:
        return {**self._data, "private": self.private}

    def _document(self) -> Document:
        return Document(self.title, self.subtitle, self._items, RULESET)


def tabulated(title: str, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> list[Sheet]:
    """Nothing, if it has no rows."""
    cells = tuple(
        tuple("" if cell is None else shown(cell) if isinstance(cell, Fraction) else str(cell) for cell in row)
        for row in rows
    )
    return [Sheet(title, tuple(columns), cells)] if cells else []

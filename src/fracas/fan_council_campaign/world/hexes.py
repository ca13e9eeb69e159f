"""The map's geometry (FC-R101): flat-topped hexes named `CCRR`, with every other column half a hex lower."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache

_DIRECTIONS = ((0, -1), (1, -1), (1, 0), (0, 1), (-1, 1), (-1, 0))
_LAST = 999


def code(column: int, row: int) -> str:
    """A map that outgrows 99 columns or rows gives its outer hexes six digits."""
    return f"{column:02}{row:02}" if max(column, row) < 100 else f"{column:03}{row:03}"


@lru_cache(maxsize=1 << 16)
def position(name: str) -> tuple[int, int]:
    """Its column and row."""
    half = (len(name) + 1) // 2
    return int(name[:-half]), int(name[-half:])


def is_hex(text: str) -> bool:
    return re.fullmatch(r"[0-9]{3,6}(\.0)?", text) is not None


def hex_code(value: object) -> str:
    """A hex as it is stored. `102`, which a spreadsheet leaves of it, is `0102`."""
    return _hex_code(str(value).strip().removeprefix("'"))


@lru_cache(maxsize=1 << 16)
def _hex_code(text: str) -> str:
    if not is_hex(text):
        raise ValueError(f'"{text[:40]}" is not a hex; write its column and row, as 0203')
    return code(*position(text.removesuffix(".0")))


@dataclass(frozen=True)
class HexGrid:
    odd_columns_low: bool = False

    def is_low(self, column: int) -> bool:
        return column % 2 == self.odd_columns_low

    def _shift(self, column: int) -> int:
        return (column + (not self.odd_columns_low)) // 2

    def _axial(self, name: str) -> tuple[int, int]:
        column, row = position(name)
        return column, row - self._shift(column)

    def distance(self, start: str, end: str) -> int:
        (q1, r1), (q2, r2) = self._axial(start), self._axial(end)
        return (abs(q1 - q2) + abs(r1 - r2) + abs(q1 + r1 - q2 - r2)) // 2

    def ring(self, centre: str, radius: int = 1) -> Iterator[str]:
        """The hexes exactly so far away."""
        q, r = self._axial(centre)
        q, r = q + _DIRECTIONS[4][0] * radius, r + _DIRECTIONS[4][1] * radius
        for across, down in _DIRECTIONS:
            for _ in range(radius):
                if 0 <= q <= _LAST and 0 <= r + self._shift(q) <= _LAST:
                    yield code(q, r + self._shift(q))
                q, r = q + across, r + down

    def within(self, centre: str, radius: int) -> list[str]:
        """The hex itself, and then the others, nearest first."""
        return [centre, *(name for far in range(1, radius + 1) for name in sorted(self.ring(centre, far)))]

    def route(self, start: str, end: str, avoid: Callable[[str], bool] = lambda name: False) -> tuple[str, ...]:
        """The hexes entered on a shortest way: of those, one with the fewest that are to be avoided."""
        ways: dict[str, tuple[int, tuple[str, ...]]] = {start: (0, ())}
        for left in reversed(range(self.distance(start, end))):
            before, ways = ways, {}
            for here, (cost, path) in before.items():
                for name in (end,) if left == 0 else self.ring(here):
                    if self.distance(name, end) == left:
                        # Few maps have a column or a row 0.
                        way = cost + avoid(name) + (0 in position(name)), (*path, name)
                        ways[name] = min(way, ways.get(name, way))
        return ways[end][1]

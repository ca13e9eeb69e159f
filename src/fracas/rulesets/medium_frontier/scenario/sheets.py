"""Card sheets, in either layout: our own fields under one header row, or the players' workbook."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate
from typing import Any, NamedTuple

from fracas.engine.schema import exact_number
from fracas.errors import BadInput, Fault, near
from fracas.files.sheets import Row, formula_failure, heading_key, number_text, read_tabs, tabs_headed, truth
from fracas.files.text import squashed
from fracas.rulesets.medium_frontier.scenario.fields import MAX_SHEET_ROWS

GENERATOR_TYPES, REACTOR_TYPES = ("⟛", "e"), ("x", "∿", "💣")

_TYPE, _NEEDS, _LIGHT, _HEAVY = "type", "support_requirements", "light_side", "heavy_side"
_PROVIDES, _ANY = "support_provided", "any"
_SIDE_FIGURES = {"mass", "rad_hard", "cooling"}
_NO_CARDS = ("", "total", "totals", "subtotal", "grandtotal")
_ALIASES = {"fuel_consumption": "consumption", "thrust_modifier": "thrust_mod", "fuel_consumption_modifier": "fuel_mod"}


def _number(cell: str) -> Fraction:
    return exact_number(number_text(cell))


def _amount(cell: str) -> Fraction:
    if (number := _number(cell)) < 0:
        raise ValueError(f"should be at least 0, not {cell}")
    return number


def _whole(cell: str) -> int:
    if (number := _number(cell)).denominator != 1:
        raise ValueError(f"should be a whole number, not {cell}")
    return int(number)


def _count(cell: str) -> int:
    _amount(cell)
    return _whole(cell)


def _supports(cell: str) -> tuple[tuple[str, ...], ...]:
    """`fins; pile | spare` needs fins, and either the pile or the spare."""
    needs = re.findall(r"\[[^\[\]]*\]|[^;,\[\]]+", re.sub(r"^\[(.*)\]$", r"\1", cell))
    choices = ([name.strip(" []\"'") for name in re.split(r"[|,]", need)] for need in needs)
    return tuple(tuple(filter(None, names)) for names in choices if any(names))


def _names(cell: str) -> tuple[str, ...]:
    return tuple(name for names in _supports(cell) for name in names)


_READERS: Mapping[str, Callable[[str], object]] = {
    **dict.fromkeys(("mass", "rad_hard", "thrust", "afterburn", "therms", "cooling"), _count),
    **dict.fromkeys(("solar", "crew", "raygun", "buggy"), truth),
    **dict.fromkeys(("consumption", "fuel_mod"), _amount),
    "thrust_mod": _whole,
    "supports": _supports,
    **dict.fromkeys(("traits", "stack_traits"), _names),
}


@dataclass
class SheetCard:
    """A row of a sheet. Its faults matter only to a scenario that uses it."""

    title: str
    file: str
    line: int
    figures: dict[str, Any] = field(default_factory=dict)
    heavy_side: dict[str, Any] = field(default_factory=dict)
    faults: list[Fault] = field(default_factory=list)

    def fault(self, cause: str, *heading: str) -> None:
        self.faults.append(Fault(cause, (self.title, *heading), file=self.file, line=self.line))


class _Column(NamedTuple):
    group: str
    heading: str
    #: The card's field that it holds, if it is one that we read.
    key: str
    #: The types of generator or reactor that a tick in it stands for.
    symbols: tuple[str, ...]


@lru_cache(maxsize=1 << 10)
def _column(group: str, heading: str) -> _Column:
    key = heading_key(heading)
    key = _ALIASES.get(key, next((known for known in _READERS if squashed(known) == squashed(key)), key))
    if key == "therms" and group in (_LIGHT, _HEAVY):
        key = "cooling"
    return _Column(group, heading, key, _symbols(group, heading.casefold().replace("\ufe0f", "")))


def _symbols(group: str, heading: str) -> tuple[str, ...]:
    if group in (_NEEDS, _PROVIDES) and (named := re.fullmatch(r"(.*?)[ _]*(generator|reactor)", heading)):
        every = GENERATOR_TYPES if named[2] == "generator" else REACTOR_TYPES
        return every if named[1] == _ANY else (named[1],)
    return (heading,) if group == _TYPE and not re.fullmatch(r"[a-z -]{2,}|", heading) else ()


def read_cards(content: bytes, file: str, warnings: list[Fault]) -> list[SheetCard]:
    """Raises `BadInput` if the file is no card sheet at all."""
    unread: list[Fault] = []
    if not (tabs := tabs_headed(read_tabs(content, file), _is_header, unread)):
        raise BadInput(Fault("no row has the column headings name and rad_hard", file=file), *unread)
    if (count := sum(len(tab.rows) for tab in tabs)) > MAX_SHEET_ROWS:
        raise BadInput(Fault(f"has {count:,} rows, and the limit is {MAX_SHEET_ROWS:,}", file=file))
    warnings += unread
    return [card for tab in tabs for card in _cards(tab.rows, tab.place, warnings)]


def _cards(sheet: Sequence[Row], place: str, warnings: list[Fault]) -> list[SheetCard]:
    # A heading that is merged over both header rows makes a table of the upper one, with nothing under it.
    tables = [(header, columns, rows) for header, columns, rows in _tables(sheet) if rows]
    for columns, header in {tuple(columns): header for header, columns, _ in reversed(tables)}.items():
        _check_columns(columns, place, header.number, warnings)
    cards = (_card(row, columns, place) for _, columns, rows in tables for row in rows)
    return [card for card in cards if squashed(card.title) not in _NO_CARDS]


def _is_header(row: Row) -> bool:
    return {"name", "radhard"} <= set(map(squashed, row.cells))


def _is_groups(row: Row) -> bool:
    return not {_TYPE, _NEEDS, _PROVIDES, _LIGHT, "thruster"}.isdisjoint(map(heading_key, row.cells))


def _carried_on(group: str, cell: str) -> str:
    """A group is named only over its first column."""
    return cell or group


def _tables(sheet: Sequence[Row]) -> Iterator[tuple[Row, list[_Column], Sequence[Row]]]:
    """Each header row, with its columns and the rows under it. Sheets may be pasted one below another."""
    starts = [place for place, row in enumerate(sheet) if _is_header(row)]
    groups: list[str] = []
    for start, end in zip(starts, [*starts[1:], len(sheet)], strict=False):
        header, above = sheet[start], sheet[:start] if start == starts[0] else sheet[start - 1 : start]
        if named := [row for row in above if _is_groups(row)]:
            groups = list(accumulate(map(heading_key, named[-1].cells), _carried_on))
        elif header.cells != sheet[starts[0]].cells:
            groups = []
        padded = groups + (groups[-1:] or [""]) * len(header.cells)
        ends_in_groups = end in starts and _is_groups(sheet[end - 1])
        yield header, list(map(_column, padded, header.cells)), sheet[start + 1 : end - ends_in_groups]


def _check_columns(columns: Sequence[_Column], file: str, line: int, warnings: list[Fault]) -> None:
    causes = []
    read = [(column.group, column.key) for column in columns if column.key in (*_READERS, "name")]
    grouped = any(column.group for column in columns)
    for column in columns:
        if not set(column.symbols) <= {*GENERATOR_TYPES, *REACTOR_TYPES} and column.key not in _READERS:
            causes.append(f'"{column.heading}" is no type of generator or reactor; save the sheet as CSV UTF-8')
        elif read.count((column.group, column.key)) > 1:
            causes.append(f'the column "{column.heading}" is there twice; is the row of groups above it missing?')
        elif not column.symbols and re.search(r"(generator|reactor)$", column.key):
            causes.append(f'"{column.heading}" needs the group "Support Requirements" or "Support Provided" above it')
        elif column.heading and column.key not in (*_READERS, "name") and not grouped:
            hint = "".join(f'; did you mean "{guess}"?' for guess in near(column.key, _READERS)[:1])
            warnings.append(Fault(f'the column "{column.heading}" is ignored{hint}', file=file, line=line))
    sides = {side: {column.key for column in columns if column.group == side} for side in (_LIGHT, _HEAVY)}
    if any(sides.values()) and not all(keys >= _SIDE_FIGURES for keys in sides.values()):
        causes.append('"Light Side" and "Heavy Side" should each stand over Mass, Rad-Hard and Therms')
    if causes:
        raise BadInput(*(Fault(cause, file=file, line=line) for cause in dict.fromkeys(causes)))


def _card(row: Row, columns: list[_Column], file: str) -> SheetCard:
    cells = [(column, cell) for column, cell in zip(columns, row.cells, strict=False) if cell not in ("", "-")]
    card = SheetCard(next((cell for column, cell in cells if column.key == "name"), ""), file, row.number)
    if stray := [cell for cell in row.cells[len(columns) :] if cell]:
        card.fault(f'"{stray[0]}" is under no heading')
    ticked: dict[str, set[str]] = {_TYPE: set(), _PROVIDES: set(), _NEEDS: set()}
    for column, cell in cells:
        try:
            if (column.key in _READERS or column.symbols) and (failure := formula_failure(cell)):
                card.fault(failure, column.heading)
            elif column.key in _READERS:
                (card.heavy_side if column.group == _HEAVY else card.figures)[column.key] = _READERS[column.key](cell)
            elif column.symbols and truth(cell):
                ticked[column.group].update(column.symbols)
        except ValueError as error:
            card.fault(str(error), column.heading)
    wanted = (frozenset(ticked[_NEEDS].intersection(kind)) for kind in (GENERATOR_TYPES, REACTOR_TYPES))
    card.figures |= {"types": frozenset(ticked[_TYPE] | ticked[_PROVIDES]), "requires": tuple(filter(None, wanted))}
    return card

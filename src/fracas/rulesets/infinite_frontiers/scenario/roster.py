"""Units and weapons from sheets: a row for each, under headings that are the scenario's own fields."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from itertools import pairwise
from typing import Any, NamedTuple

from pydantic import ValidationError

from fracas.engine import Context, words
from fracas.engine.effects.library import TAKEN_FOR_NOTES, are_notes
from fracas.engine.schema import exact_number
from fracas.engine.validation import cause_of_error
from fracas.errors import BadInput, Fault, FieldPath, unknown
from fracas.files.sheets import Row, heading_key, number_text, read_tabs, records_under, tabs_headed, truth
from fracas.rulesets.infinite_frontiers.rules.terms import TALENTS
from fracas.rulesets.infinite_frontiers.scenario.fields import MAX_UNITS, MAX_WEAPONS, Scenario, UnitModel, given

_NAME_HEADINGS = ("name", "unit", "weapon")
_SPELLINGS = {"armour": "armor", "specialisations": "specializations", "armor_piercing": "apen"}
_FOR_PEOPLE = ("notes", "points")
_ALIKE = 0.75
_MOST_ROWS = 2_000
_PACKAGE = "fracas.rulesets.infinite_frontiers"


def _number(cell: str) -> int | float:
    text = number_text(cell).removesuffix('"')
    if "/" in text:
        text = str(float(exact_number(text)))
    if not re.fullmatch(r"[-+]?(\d{1,9}(\.\d*)?|\.\d+)([eE][-+]?\d\d?)?", text):
        raise ValueError(f'should be a number, not "{cell}"')
    return int(number) if (number := float(text)).is_integer() else number


def _names(cell: str) -> list[str]:
    return [name.strip() for name in re.split(r"[,;]", cell) if name.strip()]


def _ratings(cell: str) -> dict[str, int]:
    """`rifles 2, morale 1`"""
    matches = [re.fullmatch(r"(.+?)[\s:=+]+(-?\d{1,9})", item) for item in _names(cell)]
    if not all(matches):
        raise ValueError(f'should be names with numbers, such as "rifles 2, morale 1", not "{cell}"')
    return {match[1]: int(match[2]) for match in matches if match}


_Readers = dict[str, Callable[[str], object]]
_COLUMNS: dict[str, _Readers] = {
    "units": {
        **dict.fromkeys(("side", "profile", "state"), str),
        **dict.fromkeys(("x", "y", "mind", "body", "spirit", "armor", "base", "height", "vp", *TALENTS), _number),
        **dict.fromkeys(("weapons", "squad", "traits", "statuses"), _names),
        **dict.fromkeys(("talents", "specializations", "wounds"), _ratings),
    },
    "weapons": {
        **dict.fromkeys(("range", "type", "attribute", "talent"), str),
        **dict.fromkeys(("damage", "shots", "apen", "ap_cost"), _number),
        "indirect": truth,
        "traits": _names,
    },
}


class Line(NamedTuple):
    file: str
    number: int

    def fault(self, field: FieldPath, cause: str) -> Fault:
        return Fault(cause, field, file=self.file, line=self.number)


@contextmanager
def with_rosters(scenario: Scenario, context: Context) -> Iterator[Scenario]:
    """The scenario with its rosters' rows put before its own tables, which may add to them field by field.

    Faults that are found meanwhile in a roster's units and weapons are placed at their rows.
    """
    rosters = _Rosters(context)
    for place, file in enumerate(scenario.roster):
        if (content := context.read(("roster", place), file)) is not None:
            rosters.read(content, file)
    context.stop_if_faulty()
    rosters.pass_over_notes(scenario)
    merged: dict[str, Any] = {table: dict(models) for table, models in rosters.tables.items()}
    for table, models in merged.items():
        for name, model in getattr(scenario, table).items():
            models[name] = models[name].model_copy(update=given(model)) if name in models else model
    for table, most in ("units", MAX_UNITS), ("weapons", MAX_WEAPONS):
        if len(merged[table]) > most:
            raise BadInput(Fault(f"makes {len(merged[table]):,} {table}, over the limit of {most}", ("roster",)))
    try:
        yield scenario.model_copy(update=merged)
    except BadInput:
        context.faults[:] = [rosters.placed(fault, scenario) for fault in context.faults]
        raise BadInput(*context.faults) from None


class _Rosters:
    def __init__(self, context: Context) -> None:
        self.tables: dict[str, dict[str, Any]] = {table: {} for table in _COLUMNS}
        self._lines: dict[FieldPath, Line] = {}
        self._faults, self._warnings = context.faults, context.warnings

    def placed(self, fault: Fault, scenario: Scenario) -> Fault:
        if not (line := self._lines.get(fault.field[:2])):
            return fault
        table, name, *within = fault.field
        inline = getattr(scenario, str(table)).get(name)
        is_inline = inline and within and within[0] in inline.model_fields_set
        return fault if is_inline else fault._replace(file=line.file, line=line.number)

    def pass_over_notes(self, scenario: Scenario) -> None:
        rows = {
            (table, name): row for table, models in self.tables.items() for name, row in models.items() if row.traits
        }
        if not are_notes((trait for row in rows.values() for trait in row.traits), scenario, _PACKAGE):
            return
        for (table, name), row in rows.items():
            cause = f"{TAKEN_FOR_NOTES}: {words(row.traits)}"
            self._warnings.append(self._lines[table, name].fault((table, name, "traits"), cause))
            self.tables[table][name] = row.model_copy(update={"traits": ()})

    def read(self, content: bytes, file: str) -> None:
        """A sheet may hold several tables, each under its own row of headings."""
        tables = []
        for _, place, rows, _ in tabs_headed(read_tabs(content, file), _table_headed_by, self._warnings):
            starts = [place for place, row in enumerate(rows) if _table_headed_by(row)]
            tables += [(rows[start], rows[start + 1 : end], place) for start, end in pairwise([*starts, len(rows)])]
        if not tables:
            cause = 'no row has the headings of units ("unit", "body", ...) or of weapons ("weapon", "damage", ...)'
            self._faults += [Fault(cause, ("roster",), file=file), *self._warnings]
        if sum(1 + len(rows) for _, rows, _ in tables) > _MOST_ROWS:
            raise BadInput(Fault(f"has over {_MOST_ROWS:,} rows", ("roster",), file=file))
        for table in tables:
            self._read_table(*table)

    def _read_table(self, header: Row, rows: list[Row], file: str) -> None:
        table, keys = _table_headed_by(header), [_key(cell) for cell in header.cells]
        naming = next(key for key in _NAME_HEADINGS if key in keys)
        known = [naming, *_COLUMNS[table], *_FOR_PEOPLE]
        if not self._check_columns(table, keys, known, Line(file, header.number)):
            return
        for number, cells in records_under(header._replace(cells=tuple(keys)), rows, file, (naming, *_COLUMNS[table])):
            name, line = cells.pop(naming, ""), Line(file, number)
            if name.casefold() in ("total", "totals") or name.startswith("```"):
                self._warnings.append(line.fault((table,), f'the row "{name}" is passed over'))
            else:
                self._read_row(table, name, {key: cells[key] for key in cells if key in _COLUMNS[table]}, line)

    def _check_columns(self, table: str, keys: list[str], known: list[str], line: Line) -> bool:
        """A heading that may be a slip is a fault. Any other unknown one is taken to be the player's own."""
        strangers = [key for key in keys if key and key not in known]
        slips = [
            key for key in strangers if get_close_matches(key, known, cutoff=_ALIKE) or key in UnitModel.model_fields
        ]
        self._faults += [line.fault((table,), unknown("column", key, known)) for key in slips]
        own = [key for key in strangers if key not in slips]
        self._warnings += [line.fault((table,), f'the column "{key}" is passed over') for key in own]
        return not slips

    def _read_row(self, table: str, name: str, cells: dict[str, str], line: Line) -> None:
        if not name or (table, name) in self._lines:
            self._faults.append(line.fault((table,), f'"{name}" is there twice' if name else "this row has no name"))
            return
        self._lines[table, name] = line
        cells = {key: cell for key, cell in cells.items() if cell != "-"}
        fields: dict[str, Any] = {}
        for key, cell in cells.items():
            try:
                fields[key] = _COLUMNS[table][key](cell)
            except ValueError as error:
                self._faults.append(line.fault((table, name, key), str(error)))
        if ("x" in cells) != ("y" in cells):
            self._faults.append(line.fault((table, name), "needs both x and y, or neither"))
        if talents := {talent: fields.pop(talent) for talent in TALENTS if talent in fields}:
            fields["talents"] = fields.get("talents", {}) | talents
        if len(place := [fields.pop(axis) for axis in "xy" if axis in fields]) == 2:
            fields["at"] = place
        try:
            self.tables[table] |= getattr(Scenario.model_validate({"ruleset": "", table: {name: fields}}), table)
        except ValidationError as failure:
            # A cell that could not be read has its fault already, and is not missing too.
            errors = [
                error for error in failure.errors() if error["type"] != "missing" or error["loc"][-1] not in cells
            ]
            self._faults += [line.fault(error["loc"], cause_of_error(error)) for error in errors]


def _key(heading: str) -> str:
    return _SPELLINGS.get(key := heading_key(heading), key)


def _table_headed_by(row: Row) -> str:
    """`units` or `weapons` if this is a row of headings, and otherwise nothing."""
    keys = set(map(_key, row.cells))
    if keys.isdisjoint(_NAME_HEADINGS):
        return ""
    if "damage" in keys:
        return "weapons"
    return "" if keys.isdisjoint(_COLUMNS["units"]) else "units"

"""Taking in a file: a scenario, a force, a Foundry ship, or a sheet or game log for a scenario to name."""

import copy
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from fracas.engine import registry
from fracas.errors import BadInput
from fracas.files.documents import parse_document
from fracas.files.sheets import read_sheets
from fracas.files.text import decode, squashed
from fracas.rulesets.expanse.scenario.foundry import read_actor
from fracas.rulesets.expanse.scenario.foundry.draft import unique_key
from fracas.rulesets.fan_council.scenario.megamek import read_log
from fracas.scenarios.force_files import FORCE
from fracas.web.jobs.reading import Upload
from fracas.web.jobs.rewriting import rewritten

_NAME_HEADINGS = {"name", "unit", "weapon", "card"}
#: What the rows under a heading are, if they are not units.
_TABLES = {"damage": "weapons", "radhard": "cards"}
_MOST_ROWS = 5_000
_MOST_FIGURES = 6
_BLANK_CELLS = {"", "-", "false", "no"}


class Imported(NamedTuple):
    """A file is a new text for the scenario or, if `text` is None, something for a scenario to name."""

    text: str | None = None
    #: Whether that text is the same scenario with something added.
    joins: bool = False
    #: Each row of a sheet that has a name, with enough of its figures to pick it out by, and the table that it is for.
    rows: Sequence[tuple[str, str, str]] = ()
    notes: Sequence[str] = ()
    #: For a force: its `kind`, `title` and `ruleset`, as the browser lists it.
    saved: Mapping[str, str] = {}


def take_in(name: str, content: bytes, upload: Upload) -> Imported:
    """Raises `BadInput` for a file that no scenario could use."""
    suffix = name.lower().rpartition(".")[2]
    if suffix == "json" and "ruleset" not in parse_document(content, name).data:
        return _foundry_ship(name, content, upload)
    if suffix in ("toml", "json"):
        if "ruleset" not in (text := decode(content, name)):  # One with faults is let in, to be mended here.
            raise BadInput("It is no scenario, since it names no ruleset.")
        return _force(name, content) or Imported(text)
    # MegaMek saves its log as HTML or text, and a spreadsheet may be saved as text too.
    if suffix in ("html", "htm", "mul") or b"BV remaining" in content:
        return _game_log(name, content)
    if not (rows := _named_rows(name, content)):
        raise BadInput("It has no rows under a heading such as Name, Card, Unit or Weapon.")
    notes = [f"Only the first {_MOST_ROWS:,} rows of {name} can be searched."] if rows[_MOST_ROWS:] else []
    return Imported(rows=rows[:_MOST_ROWS], notes=notes)


def _force(name: str, content: bytes) -> Imported | None:
    with suppress(BadInput):
        data = parse_document(content, name).data
        ruleset = registry.ruleset_id(str(data.get("ruleset")))
        if isinstance(data.get(FORCE), str) and registry.ruleset(ruleset).forces:
            return Imported(saved={"kind": "force", "title": data[FORCE], "ruleset": ruleset})
    return None


def _game_log(name: str, content: bytes) -> Imported:
    try:
        read_log(content, name)
    except BadInput as error:
        raise BadInput(f"Read as a MegaMek log, it {error.faults[0].cause}.") from None
    return Imported()


def _foundry_ship(name: str, content: bytes, upload: Upload) -> Imported:
    """The ship joins the scenario if that is of The Expanse, and otherwise begins one."""
    draft = read_actor(content, name)
    before: dict[str, Any] = {}
    with suppress(BadInput):
        before = upload.document().data
    if not (joins := squashed(str(before.get("ruleset"))) == "expanse" and isinstance(before.get("ships", {}), dict)):
        before = {}
    after: dict[str, Any] = {"ruleset": "expanse"} | copy.deepcopy(before)
    ships = after.setdefault("ships", {})
    ships[unique_key(draft.title, [*ships, "none"], "ship")] = draft.table
    text = rewritten(upload.text if joins else "", before, after)
    return Imported(text, joins, notes=[f"Not understood: {what}" for what in draft.not_understood])


def _named_rows(name: str, content: bytes) -> list[tuple[str, str, str]]:
    found = []
    for sheet in read_sheets(content, name):
        headings: tuple[str, ...] = ()
        column, table = 0, ""
        for row in sheet:
            if naming := [place for place, cell in enumerate(row.cells) if squashed(cell) in _NAME_HEADINGS]:
                headings, column = row.cells, naming[0]
                table = next((_TABLES[key] for key in map(squashed, headings) if key in _TABLES), "units")
            elif headings and any(row.cells[column : column + 1]):
                cells = (pair for place, pair in enumerate(zip(headings, row.cells, strict=False)) if place != column)
                figures = [f"{heading} {cell}" for heading, cell in cells if cell.casefold() not in _BLANK_CELLS]
                found.append((row.cells[column], ", ".join(figures[:_MOST_FIGURES]), table))
    return found

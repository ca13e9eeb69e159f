"""From a campaign file to a world, with every fault placed at its line or row."""

import copy
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from fracas.engine.schema import RefersTo
from fracas.engine.validation import validate
from fracas.errors import BadInput, Fault, FieldPath, unknown, untold
from fracas.fan_council_campaign.world.hexes import hex_code
from fracas.fan_council_campaign.world.pieces import Faction, Hex, Unit
from fracas.fan_council_campaign.world.state import World
from fracas.fan_council_campaign.world.terms import PUBLIC, Stance
from fracas.files.documents import Document
from fracas.files.paths import assign
from fracas.files.sheets import Record, Row, Tab, heading_key, number_text, read_tabs, records_of, tabs_headed, truth
from fracas.names import folded
from fracas.rulesets.fan_council.rules.arithmetic import plain
from fracas.rulesets.fan_council.rules.terms import ORBITAL_TOKENS, SHIPS, Quality, Token, UnitType
from fracas.rulesets.fan_council.scenario.checks import RAID_LIMIT
from fracas.rulesets.fan_council.scenario.fields import MAX_MARINES
from fracas.rulesets.fan_council.scenario.fields import Options as OperationOptions
from fracas.scenarios.spelling import mentions_in, respell, respellings

ReadFile = Callable[[str], bytes]

_STAND_INS = {"fp": 100, "hex": "0101", "faction": "?"}
_LISTS = ("elements", "known_to", "guests", "recipes")
_NUMBERS = ("rp", "fp", "hull", "marines", "armed_dropships", "mp_bonus", "restore_to", "banked")
#: For each table that may be a sheet: its model, the headings that its key may have, and a column that it must have.
_SHEETS: Mapping[str, tuple[type[Hex | Unit], tuple[str, ...], tuple[str, ...]]] = {
    "hexes": (Hex, ("hex", "ccrr", "id", "code"), ()),
    "units": (Unit, ("unit", "name", "id"), ("faction",)),
}


@dataclass
class _Origins:
    """Where the entries came from that are not in the campaign file under the same path."""

    document: Document
    warnings: list[Fault]
    rows: dict[FieldPath, tuple[str, int]] = field(default_factory=dict)
    teams: set[str] = field(default_factory=set)

    def place(self, fault: Fault) -> Fault:
        if fault.file:
            return fault
        if row := self.rows.get(fault.field[:2]):
            return fault._replace(file=row[0], line=row[1])
        if fault.field[:1] == ("units",) and self.teams.intersection(fault.field[1:2]):
            fault = fault._replace(field=("teams", *fault.field[1:]))
        return fault._replace(file=self.document.file or None, line=self.document.line_of(fault.field))


def load_world(document: Document, read_file: ReadFile, warnings: list[Fault] | None = None) -> World:
    """Raises `BadInput` with every fault found. The tabs that are not read are added to `warnings`."""
    data, origins, faults = dict(document.data), _Origins(document, [] if warnings is None else warnings), list[Fault]()
    for table in _SHEETS:
        if isinstance(name := data.get(table), str):
            data[table] = _sheet(table, name, read_file, origins, faults)
    # Without its units, all that names one would seem faulty too.
    is_missing_units = bool(faults) and isinstance(document.data.get("units"), str) and not data["units"]
    _expand_shorthand(data, origins, faults)
    faults += _twin_hexes(data.get("hexes"))
    world, invalid = validate(World, data)
    faults += invalid
    checkable = world or validate(World, _with_stand_ins(data, invalid))[0]
    if checkable and (spellings := respellings(mentions_in(checkable))):
        respell(written := checkable.data(), checkable, spellings)
        checkable = World.model_validate(written)
        world = world and checkable
    if checkable:
        _complete(checkable)
        mended = [fault.field for fault in invalid] + [("vips",)] * is_missing_units
        _, house_rules = validate(OperationOptions, checkable.options.operations)
        faults += [fault._replace(field=_as_written(fault.field, document)) for fault in house_rules]
        faults += [f for f in inconsistencies(checkable) if not any(f.field[: len(at)] == at for at in mended)]
    if faults or not world:
        raise BadInput(*sorted(map(origins.place, faults), key=lambda fault: (fault.file or "", fault.line or 0)))
    return world


def _with_stand_ins(data: dict[str, Any], faults: list[Fault]) -> dict[str, Any]:
    """A unit cannot do without these fields, and the rest of the file is still to be checked."""
    data = copy.deepcopy(data)
    for fault in faults:
        if len(fault.field) == 3 and fault.field[0] == "units" and fault.field[2] in _STAND_INS:
            assign(data, fault.field, _STAND_INS[str(fault.field[2])])
    return data


def _as_written(option: FieldPath, document: Document) -> FieldPath:
    return ("options", *option) if option[0] in document.data["options"] else ("options", "operations", *option)


def _expand_shorthand(data: dict[str, Any], origins: _Origins, faults: list[Fault]) -> None:
    options = data.get("options", {})
    if not isinstance(options, dict):
        return
    # An operation's house rules may stand beside the campaign's own.
    theirs = {key: value for key, value in options.items() if key in OperationOptions.model_fields}
    data["options"] = options = {key: value for key, value in options.items() if key not in theirs}
    if theirs and isinstance(options.get("operations", {}), dict):
        options["operations"] = options.get("operations", {}) | theirs
    if isinstance(data.get("pirates"), bool):
        options["pirates"] = data.pop("pirates")
        data |= {"pirates": {}} if options["pirates"] else {}
    if isinstance(teams := data.get("teams"), dict) and isinstance(units := data.get("units", {}), dict):
        del data["teams"]
        faults += [Fault("a unit has this name too", ("teams", name)) for name in teams if name in units]
        usual = {"type": UnitType.SPECIAL_FORCES.value, "quality": Quality.ELITE.value, "fp": 0}
        data["units"] = {**units, **{n: usual | t if isinstance(t, dict) else t for n, t in teams.items()}}
        origins.teams = set(teams)


def _twin_hexes(hexes: object) -> Iterator[Fault]:
    seen = set()
    for key in hexes if isinstance(hexes, dict) else ():
        with suppress(ValueError):
            if (name := hex_code(key)) in seen:
                yield Fault(f"the hex {name} is given twice", ("hexes", key), "FC-R101")
            seen.add(name)


def _complete(world: World) -> None:
    """Fill in what a file need not say twice."""
    if world.pirates:
        world.factions.setdefault(world.pirates.faction, Faction())
    for name, faction in world.factions.items():
        for ally in (world.factions[other] for other in faction.allies if other in world.factions and other != name):
            ally.allies = sorted({*ally.allies, name})
    for unit in world.units.values():
        if unit.is_team and not unit.fp and unit.stance != Stance.DESTROYED:
            with suppress(ValueError):  # Faulty house rules are reported in their own place.
                unit.fp = world.team_fp(unit.quality)


def _sheet(table: str, name: str, read_file: ReadFile, origins: _Origins, faults: list[Fault]) -> dict[str, Any]:
    model = _SHEETS[table][0]
    try:
        content = read_file(name)
    except BadInput as error:
        faults += [Fault(f"{name}: {fault.cause}", (table,)) for fault in error.faults]
        return {}
    try:
        records = list(_keyed_records(table, content, name, origins.warnings))
    except BadInput as error:
        faults += error.faults
        return {}
    entries: dict[str, Any] = {}
    for place, heading, (number, cells) in records:
        key = cells.pop(heading, "").removeprefix("'")
        if not key or key in entries:
            faults.append(Fault(f'"{key}" is given twice' if key else "is required", (heading,), None, place, number))
            continue
        entries[key], origins.rows[table, key] = {}, (place, number)
        for column, cell in cells.items():
            try:
                entries[key] |= {} if column == "notes" else {column: _value(model, column, cell)}
            except ValueError as error:
                faults.append(Fault(str(error), (table, key, column)))
    return entries


def _keyed_records(table: str, content: bytes, name: str, warnings: list[Fault]) -> Iterator[tuple[str, str, Record]]:
    """The rows of every tab that holds this table, each with its tab and the heading of its key."""
    model, headings, needed = _SHEETS[table]
    is_header, unread = partial(_key_heading, table), list[Fault]()
    # One workbook may hold both tables.
    tabs = [tab for tab in read_tabs(content, name) if not tab.name or _table_in(tab) in (table, None)]
    if not (tabs := tabs_headed(tabs, is_header, unread)):
        raise BadInput(Fault(f"no row has the column headings {', '.join((headings[0], *needed))}", file=name), *unread)
    warnings += [warning for warning in unread if warning not in warnings]
    for tab in tabs:
        heading = next(filter(None, map(is_header, tab.rows)))
        yield from ((tab.place, heading, row) for row in records_of(tab, is_header, (heading, *model.model_fields)))


def _table_in(tab: Tab) -> str | None:
    return next((table for row in tab.rows for table in ("units", "hexes") if _key_heading(table, row)), None)


def _key_heading(table: str, row: Row) -> str | None:
    _, headings, needed = _SHEETS[table]
    keys = set(map(heading_key, row.cells))
    return next((heading for heading in headings if keys >= {heading, *needed}), None)


def _value(model: type[Hex | Unit], column: str, cell: str) -> object:
    if column not in model.model_fields:
        raise ValueError(unknown("column", column, model.model_fields))
    if column in _LISTS:
        parts = re.split(r"[,;|\s]" if column == "elements" else r"[,;|]", cell)
        return list(filter(None, map(str.strip, parts)))
    if column == "tokens":
        return _tokens(cell)
    if model.model_fields[column].annotation is bool:
        return truth(cell)
    return number_text(cell) if column in _NUMBERS else re.sub(r"^'(?=[-+=@])", "", cell)


def _tokens(cell: str) -> dict[str, int]:
    """Read `nuclear 2, chemical`."""
    tokens = {}
    for part in re.split(r"[,;|]", cell.strip("{} ")):
        if not (match := re.fullmatch(r"\s*([A-Za-z-]+)\s*[=:x]?\s*(\d{1,6})?\s*", part)):
            raise ValueError(f'"{cell}" should list tokens as "nuclear 2, chemical 1"')
        tokens[match[1]] = int(match[2] or 1)
    return tokens


def cells_of(record: Hex | Unit, columns: tuple[str, ...]) -> list[object]:
    """A hex or a unit as a row that `load_world` reads back."""

    def cell(value: Any) -> object:
        if isinstance(value, dict):
            return ", ".join(f"{token} {number}" for token, number in value.items())
        if isinstance(value, list):
            return ", ".join(value)
        if isinstance(value, bool):
            return "true" if value else ""
        return "" if value is None else str(value) if isinstance(value, str) else plain(value)

    return [cell(getattr(record, column)) for column in columns]


MAX_FP = 100_000

#: Each is compared with every name that exists.
_MOST_STRANGERS = 200
_RESERVED = (PUBLIC, "gm", "none", "all", "nobody", "unmarkedforce", "localresistance")


def inconsistencies(world: World) -> Iterator[Fault]:
    yield from _faction_names(world)
    yield from _unknown_names(world)
    for name, unit in world.units.items():
        for column, cause, rule in _unit_faults(unit):
            yield Fault(cause, ("units", name, column), rule)
    for place, deal in enumerate(world.trade):
        if len(set(deal.between)) < 2:
            yield Fault("a deal is between two different factions", ("trade", place, "between"), "FC-R102")
    for place, work in enumerate(world.works):
        if (work.element is None) == (work.team is None):
            yield Fault("give either an element or a team", ("works", place))
    if world.pirates and not all(0 < fp <= RAID_LIMIT for fp in (*world.pirates.bands, world.pirates.incursion_fp)):
        yield Fault(f"a band only raids, so it has 0.25 to {RAID_LIMIT} FP", ("pirates",), "FC-125")


def _faction_names(world: World) -> Iterator[Fault]:
    seen: dict[str, str] = {}
    for name, faction in world.factions.items():
        key = folded(name)
        if key in _RESERVED:
            yield Fault(f'"{name}" is a word that Fracas needs for itself; choose another name', ("factions", name))
        elif seen.setdefault(key, name) != name:
            yield Fault(f'a sheet could not tell this name from "{seen[key]}"', ("factions", name))
        if (faction.interdicted_since or 0) > world.turn:
            yield Fault(f"is later than this turn, {world.turn}", ("factions", name, "interdicted_since"), "FC-R104")
        if faction.served_by in world.factions and not world.factions[str(faction.served_by)].provider:
            yield Fault(f"{faction.served_by} is not a provider", ("factions", name, "served_by"), "FC-101")


def _unknown_names(world: World) -> Iterator[Fault]:
    known: dict[str, Collection[str]] = {"faction": world.factions, "recipe": world.recipes, "unit": world.units}
    strangers = [
        (field, role.kinds[0], name)
        for field, name, role, _ in mentions_in(world)
        if isinstance(role, RefersTo) and name not in known[role.kinds[0]] and field[-2:] != ("passage", "all")
    ]
    yield from (Fault(unknown(kind, name, known[kind]), field) for field, kind, name in strangers[:_MOST_STRANGERS])
    yield from untold(len(strangers) - _MOST_STRANGERS)


def _unit_faults(unit: Unit) -> Iterator[tuple[str, str, str]]:
    if unit.hull is not None and unit.type not in SHIPS:
        yield "hull", "only a WarShip or a JumpShip has a hull", "FC-43"
    elif unit.hull is not None and unit.hull > (unit.fp if unit.restore_to is None else unit.restore_to):
        yield "hull", "is more than the unit's FP", "FC-43"
    if unit.restore_to is not None and (unit.type not in SHIPS or unit.fp >= unit.restore_to):
        yield "restore_to", "only a wrecked ship has this, and it is more than the FP restored so far", "FC-117"
    if max(unit.fp, unit.restore_to or 0, unit.armed_dropships) > MAX_FP:
        yield "fp", f"should be at most {MAX_FP:,}", "FC-R1"
    if max(unit.marines, unit.fp * (unit.type == UnitType.MARINES)) > MAX_MARINES:
        yield "marines", f"should be at most {MAX_MARINES}", "FC-40"
    if any(token in unit.tokens for token in ORBITAL_TOKENS):
        yield "tokens", "orbital tokens are worked out from hull and armed_dropships", "FC-49"
    if len(unit.recipes) > unit.tokens.get(Token.BIOLOGICAL, 0):
        yield "recipes", "lists more recipes than the unit has biological tokens", "FC-123"
    if unit.is_team and unit.quality == Quality.GREEN:
        yield "quality", "a team is regular or better", "FC-120"

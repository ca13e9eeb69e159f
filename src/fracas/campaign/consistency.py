"""What a campaign file's tables must agree on."""

from collections.abc import Collection, Iterable, Iterator

from fracas.campaign.pieces import Unit
from fracas.campaign.terms import PUBLIC
from fracas.campaign.world import World
from fracas.errors import Fault, FieldPath, unknown
from fracas.files.text import squashed
from fracas.rulesets.fan_council.checks import RAID_LIMIT
from fracas.rulesets.fan_council.scenario import MAX_MARINES
from fracas.rulesets.fan_council.terms import ORBITAL_TOKENS, SHIPS, Quality, Token, UnitType

MAX_FP = 100_000

_Mention = tuple[FieldPath, str | None]
_RESERVED = (PUBLIC, "gm", "none", "all", "nobody", "unmarkedforce", "localresistance")


def inconsistencies(world: World) -> Iterator[Fault]:
    yield from _faction_names(world)
    yield from _unknown("faction", _factions_mentioned(world), world.factions)
    yield from _unknown("recipe", _recipes_mentioned(world), world.recipes)
    yield from _unknown("unit", ((("vips", name, "unit"), vip.unit) for name, vip in world.vips.items()), world.units)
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
        key = squashed(name) or name
        if key in _RESERVED:
            yield Fault(f'"{name}" is a word that Fracas needs for itself; choose another name', ("factions", name))
        elif seen.setdefault(key, name) != name:
            yield Fault(f'a sheet could not tell this name from "{seen[key]}"', ("factions", name))
        if (faction.interdicted_since or 0) > world.turn:
            yield Fault(f"is later than this turn, {world.turn}", ("factions", name, "interdicted_since"), "FC-R104")
        if faction.served_by in world.factions and not world.factions[str(faction.served_by)].provider:
            yield Fault(f"{faction.served_by} is not a provider", ("factions", name, "served_by"), "FC-101")


def _unknown(kind: str, mentions: Iterable[_Mention], known: Collection[str]) -> Iterator[Fault]:
    for field, name in mentions:
        if name is not None and name not in known:
            yield Fault(unknown(kind, name, known), field)


def _factions_mentioned(world: World) -> Iterator[_Mention]:
    columns = {
        "factions": ("served_by", "allies", "waived_for"),
        "hexes": ("owner", "blockade", "research_tapped_by", "known_to", "guests"),
        "units": ("faction",),
        "vips": ("faction", "held_by"),
        "merchants": ("faction",),
        "recipes": ("known_by", "cures"),
        "trade": ("between",),
        "offers": ("by", "to"),
        "works": ("faction",),
        "invasions": ("attacker", "defender"),
    }
    for table, names in columns.items():
        entries = getattr(world, table)
        for key, entry in entries.items() if isinstance(entries, dict) else enumerate(entries):
            for column in names:
                value = getattr(entry, column)
                for name in value if isinstance(value, list | dict) else (value,):
                    yield (table, key, column), name
    for name, faction in world.factions.items():
        yield from ((("factions", name, "passage"), mover) for mover in faction.passage if mover != "all")


def _recipes_mentioned(world: World) -> Iterator[_Mention]:
    for name, unit in world.units.items():
        yield from ((("units", name, "recipes"), recipe) for recipe in unit.recipes)
    for name, place in world.hexes.items():
        yield from ((("hexes", name, "infections"), infection.recipe) for infection in place.infections)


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

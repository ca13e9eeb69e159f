"""What a campaign file's tables must agree on."""

from collections.abc import Collection, Iterator

from fracas.engine.schema import RefersTo
from fracas.errors import Fault, unknown, untold
from fracas.fan_council_campaign.pieces import Unit
from fracas.fan_council_campaign.terms import PUBLIC
from fracas.fan_council_campaign.world import World
from fracas.names import folded
from fracas.rulesets.fan_council.rules.terms import ORBITAL_TOKENS, SHIPS, Quality, Token, UnitType
from fracas.rulesets.fan_council.scenario.checks import RAID_LIMIT
from fracas.rulesets.fan_council.scenario.fields import MAX_MARINES
from fracas.scenarios.spelling import mentions_in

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

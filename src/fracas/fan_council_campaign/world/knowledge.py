"""What each seat knows, by allow-list (FC-122, FC-127). Maps, facts and reports are built from this alone."""

from collections.abc import Collection, Iterator
from fractions import Fraction
from itertools import combinations
from typing import Any

from fracas.engine import Value, counted
from fracas.fan_council_campaign.world.names import same_target
from fracas.fan_council_campaign.world.pieces import Hex, Sighting, Unit
from fracas.fan_council_campaign.world.routes import Network
from fracas.fan_council_campaign.world.state import World
from fracas.fan_council_campaign.world.terms import REBELS
from fracas.fan_council_campaign.world.values import shown
from fracas.rulesets.fan_council.rules.arithmetic import plain


def sighting(turn: int, unit: Unit, where: str, *, disguised: bool = False) -> Sighting:
    """A unit's full identity (FC-1)."""
    faction = None if disguised else unit.faction
    seen = {key: getattr(unit, key) for key in ("type", "quality", "fp")}
    return Sighting(turn=turn, faction=faction, hex=where, tokens=unit.marks, **seen)


def identity(name: str, unit: Unit) -> str:
    return f"{f'{name} {unit.marks}'.rstrip()} ({unit.quality} {unit.type}, {shown(unit.fp)} FP)"


def charted(world: World, seat: str | None, name: str) -> Hex:
    """A hex as a seat's map has it. Only what is copied here is ever shown."""
    place = world.seen_by(seat, name)
    if seat is None:
        return place
    own = place.owner == seat
    return Hex.model_construct(
        **{key: getattr(place, key) for key in _ON_EVERY_MAP},
        **{key: getattr(place, key) if own else default for key, default in _FOR_THE_OWNER.items()},
        infections=[i.model_copy(update={"recipe": None}) for i in place.infections if i.shows <= world.turn],
        known_to=[],
        guests=[guest for guest in place.guests if own or guest == seat],
    )


_ON_EVERY_MAP = (
    "owner", "world", "name", "rp", "elements", "hpg_destroyed", "hpg_damaged", "offline", "terror", "blockade",
    "interdicted_since",
)  # fmt: skip
_FOR_THE_OWNER: dict[str, Any] = {"banked": Fraction(0), "slumps": (), "drained_in": 0, "hidden": False}


def chart(world: World, seat: str | None) -> dict[str, Hex]:
    """The hexes of a seat's map that are more than empty space."""
    names = (name for name in sorted(world.hexes) if _is_something(world.seen_by(seat, name), world.turn, seat))
    return {name: charted(world, seat, name) for name in names}


def _is_something(place: Hex, turn: int, seat: str | None) -> bool:
    infected = any(seat is None or infection.shows <= turn for infection in place.infections)
    return bool(place.owner or place.world or place.name or place.rp or place.elements or place.blockade or infected)


def troubles(place: Hex, turn: int) -> list[str]:
    """What the map marks against a hex."""
    marks = {
        "HPG destroyed": place.hpg_destroyed,
        "interdicted": place.hpg_destroyed and place.interdicted_since is not None,
        f"HPG range 1 for {counted(place.hpg_damaged, 'turn')}": place.hpg_damaged,
        **{f"{outage.element.upper()} offline for {counted(outage.turns, 'turn')}": True for outage in place.offline},
        f"terrorized for {counted(place.terror, 'turn')}": place.terror,
        f"blockaded by {place.blockade}": place.blockade,
        "infected": any(infection.shows <= turn for infection in place.infections),
    }
    return [mark for mark, holds in marks.items() if holds]


def sightings(world: World, seat: str) -> dict[str, Sighting]:
    """Others' units, each as of when the seat last learned of it."""
    own = world.factions[seat].sightings if seat in world.factions else {}
    known = own | {name: seen for name, seen in world.public.items() if name not in own or seen.turn > own[name].turn}

    def is_its_own(name: str) -> bool:
        unit = world.units.get(world.covers.get(name, name))
        is_behind_it = unit is not None and unit.faction == seat and (unit.exists or name in world.covers)
        return known[name].faction == seat or is_behind_it

    return {name: known[name] for name in sorted(known) if not is_its_own(name)}


def known_as(text: str, known: Collection[str]) -> str | None:
    """Which of the units that a seat has seen it means."""
    return text if text in known else next((name for name in known if same_target(text, name)), None)


def base_found_at(world: World, faction: str, where: str) -> str | None:
    """The name of the pirate base that a faction has uncovered there (FC-126)."""
    found = (lead.base for lead in world.factions[faction].leads if lead.stage == "found")
    return next((name for name in found if name in world.bases and world.bases[str(name)].hex == where), None)


def factions_known(world: World, seat: str | None) -> list[str]:
    """Rebels are a faction from their first rising, which at first only the world's owner hears of (FC-127)."""
    if REBELS not in world.factions or seat in (None, REBELS):
        return list(world.factions)
    seen = any(unit.faction == REBELS for unit in sightings(world, str(seat)).values())
    on_the_map = any(world.seen_by(seat, name).owner == REBELS for name in world.hexes)
    return [name for name in world.factions if name != REBELS or seen or on_the_map]


def facts(world: World, seat: str | None) -> dict[str, Value]:
    known: dict[str, Value] = {"turn": world.turn}
    hexes = world.hexes if seat is None else chart(world, seat)
    entries = *_factions(world, seat), *_hexes(seat, hexes), *_units(world, seat), *_vips(world, seat)
    for prefix, values in entries:
        known |= {f"{prefix}.{key}": _value(value) for key, value in values.items() if value is not None}
    return known | _links(world, seat, hexes)


def _value(value: object) -> Value:
    if isinstance(value, Fraction):
        return plain(value)
    return value if isinstance(value, int) else str(value)


_Entries = Iterator[tuple[str, dict[str, object]]]


def _factions(world: World, seat: str | None) -> _Entries:
    for name in factions_known(world, seat):
        faction = world.factions[name]
        yield f"factions.{name}", {"provider": faction.provider, "interdicted": faction.interdicted_since is not None}
        if seat in (None, name):
            yield f"factions.{name}", {"rp": faction.rp, "mp": faction.mp, "salvage": faction.salvage, "sp": faction.sp}
            yield f"factions.{name}.allies", dict.fromkeys(faction.allies, True)
            yield f"factions.{name}.technologies", dict.fromkeys(faction.technologies, True)
            yield f"factions.{name}.research", {key: project.sp for key, project in faction.research.items()}


def _hexes(seat: str | None, hexes: dict[str, Hex]) -> _Entries:
    for name, place in hexes.items():
        yield f"hexes.{name}", {
            "owner": place.owner or "none",
            "world": place.world or "none",
            "rp": place.rp,
            "terror": place.terror,
            "blockade": place.blockade or "none",
            "infected": bool(place.infections),
            "banked": place.banked if seat in (None, place.owner) else None,
            **{f"working.{element}": place.working(element) for element in place.facilities},
        }  # fmt: skip


def _units(world: World, seat: str | None) -> _Entries:
    plain_to_see = "faction", "hex", "fp", "type", "quality"
    for name, seen in sightings(world, seat).items() if seat else ():
        yield f"units.{name}", {key: getattr(seen, key) for key in plain_to_see} | {"seen": seen.turn}
    for name, unit in world.units.items():
        if seat in (None, unit.faction):
            yield f"units.{name}", {key: getattr(unit, key) for key in (*plain_to_see, "stance")}
            yield f"units.{name}.tokens", {token.value: number for token, number in unit.tokens.items()}


def _vips(world: World, seat: str | None) -> _Entries:
    for name, vip in world.vips.items():
        if seat is None or seat in (vip.faction, vip.held_by):
            out_turns = max(0, vip.out_until - world.turn + 1)
            yield f"vips.{name}", {"hex": vip.hex, "fate": vip.fate, "out_turns": out_turns}


def _links(world: World, seat: str | None, hexes: dict[str, Hex]) -> dict[str, Value]:
    """A faction knows whom it can reach. Of others it knows what its map implies."""
    true = Network(world)
    apparent = true if seat is None else Network(world, hexes)
    pairs = combinations(sorted(factions_known(world, seat), key=lambda name: (name.casefold(), name)), 2)
    return {f"links.{a}.{b}": (true if seat in (a, b) else apparent).links(a, b) for a, b in pairs}

"""The facts of a battle, and which of them each seat may know."""

from collections.abc import Callable, Iterator
from functools import partial
from operator import attrgetter

from fracas.engine import Fact, Headline, Position, Value, fact_of
from fracas.rulesets.degree_skirmish.rules.awareness import awareness_among
from fracas.rulesets.degree_skirmish.rules.endings import winner
from fracas.rulesets.degree_skirmish.rules.knowledge import Contact, picture_for
from fracas.rulesets.degree_skirmish.rules.maps import MapKind, Spot
from fracas.rulesets.degree_skirmish.rules.state import Body, Build, Side, Unit, World, outermost, whereabouts
from fracas.rulesets.degree_skirmish.rules.terms import ACTIVE, Footing, Mods

_PUBLIC = "winner", "rounds", "seconds"
_MOST_UNITS_HEADLINED = 6


def facts_of(world: World) -> dict[str, Fact]:
    facts: dict[str, Fact] = {
        "winner": lambda p: winner(p, world),
        "rounds": fact_of(world.round),
        "seconds": lambda p: seconds(p, world),
        "first": fact_of(world.first),
        "engagement": fact_of(world.engagement),
    }
    for name, side in world.sides.items():
        facts[f"sides.{name}.won_engagement"] = fact_of(side.won_engagement, bool)
        facts[f"sides.{name}.standing"] = partial(_standing, side)
    for spot, site in world.setting.sites.items():
        facts[f"{_location_path(world, spot)}.subdual"] = fact_of(site.subdual, int)
        facts[f"{_location_path(world, spot)}.subdued"] = fact_of(site.subdual, site.is_subdued_by)
    for name, unit in world.units.items():
        facts |= {f"units.{name}.{key}": fact for key, fact in _unit_facts(world, unit).items()}
    return facts


def seconds(p: Position, world: World) -> int | float:
    """DS-19."""
    total = round(p[world.round] * world.setting.options.round_seconds, 9)
    return int(total) if total == int(total) else total


def _standing(side: Side, p: Position) -> int:
    return sum(p[unit.status] is ACTIVE for unit in side.units)


def _location_path(world: World, spot: Spot) -> str:
    return f"locations.{world.map.initial.label(spot)}"


def _unit_facts(world: World, unit: Unit) -> dict[str, Fact]:
    facts: dict[str, Fact] = {"status": lambda p: p[unit.status], "location": partial(_location, world, unit)}
    points = _points(unit.build) | {"front_ops": lambda body: body.front_ops}
    facts |= {key: partial(_left, unit, read) for key, read in points.items()}
    facts |= {"hp": fact_of(unit.body, points["hp"]), "ops": fact_of(unit.ops, sum)}
    for side in world.sides.values():
        if side.name != unit.side:
            facts[f"awareness.{side.name}"] = partial(_awareness, world, unit, side)
    facts |= {f"position.{kind}": fact_of(unit.footing, attrgetter(kind)) for kind in Footing._fields}
    return facts | {f"terrain.{effect}": fact_of(unit.finds, attrgetter(effect)) for effect in Mods._fields}


def _left(unit: Unit, read: Callable[[Body], int], p: Position) -> int:
    p[unit.remains]
    return read(p[unit.body])


def _points(build: Build) -> dict[str, Callable[[Body], int]]:
    """Those that show on a Revealed unit."""
    points: dict[str, Callable[[Body], int]] = {
        "hp": lambda body: body.hp,
        "front_armor": lambda body: sum(body.front_armor),
        "back_armor": lambda body: sum(body.back_armor),
    }
    points |= {f"armor.{kind}": partial(_armor, build, kind) for kind in build.front_armor + build.back_armor}
    return points | {f"systems.{name}": partial(_system, place) for place, name in enumerate(build.systems)}


def _armor(build: Build, wanted: str, body: Body) -> int:
    both_lines = zip(build.front_armor + build.back_armor, body.front_armor + body.back_armor, strict=True)
    return sum(points for kind, points in both_lines if kind == wanted)


def _system(place: int, body: Body) -> int:
    return body.systems[place]


def _location(world: World, unit: Unit, p: Position) -> Value:
    space = p[world.map]
    if not (spot := whereabouts(p, world, unit)):
        return "none"
    return spot.x if space.kind is MapKind.LINE else space.label(spot)


def _awareness(world: World, unit: Unit, side: Side, p: Position) -> str:
    return awareness_among(p, world, outermost(p, world, unit), side.units).name.lower()


def known_facts(p: Position, world: World, seat: str) -> Iterator[str]:
    """Neither `first` nor `engagement` is among them, since both tell of enemies that may never have been seen."""
    yield from _PUBLIC
    if seat not in world.viewpoints:
        return
    side, picture = world.viewpoints[seat].side, picture_for(p, world, seat)
    yield from (f"sides.{side}.won_engagement", f"sides.{side}.standing")
    for spot, _ in picture.subdual:
        yield from (f"{_location_path(world, spot)}.{key}" for key in ("subdual", "subdued"))
    for friend in picture.friends:
        hidden = ("awareness.",) if friend.finds else ("awareness.", "terrain.")
        keys = (key for key in _unit_facts(world, friend.unit) if not key.startswith(hidden))
        yield from (f"units.{friend.unit.name}.{key}" for key in keys)
    sees_for_side = not world.setting.by_unit or world.viewpoints[seat].eyes == world.sides[side].units
    for contact in picture.contacts:
        shown = (*_showing(contact), *([f"awareness.{side}"] if sees_for_side else []))
        yield from (f"units.{contact.name}.{key}" for key in shown)


def _showing(contact: Contact) -> list[str]:
    if not contact.looks:
        return ["location", "status"] if contact.standing else ["location"]
    return ["location", "status", *_points(contact.looks.build), *(f"position.{kind}" for kind in Footing._fields)]


def headlines(world: World) -> list[Headline]:
    lines = [Headline("winner", "Winner"), Headline("rounds", "Rounds fought")]
    if world.rolls_engagement:
        lines.append(Headline("engagement", "Engagement won by"))
    if len(world.units) > _MOST_UNITS_HEADLINED:
        return lines + [Headline(f"sides.{side}.standing", f"Units left: {side}") for side in world.sides]
    return lines + [Headline(f"units.{name}.hp", f"HPs left: {name}") for name in world.units]

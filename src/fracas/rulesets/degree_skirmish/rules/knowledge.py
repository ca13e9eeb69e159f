"""What a seat knows (DS-R26). Views, facts and advice all start from a `Picture`."""

from enum import IntEnum
from typing import NamedTuple

from fracas.engine import Position
from fracas.rulesets.degree_skirmish.rules.awareness import awareness_among
from fracas.rulesets.degree_skirmish.rules.maps import CLOSE, Map, Spot
from fracas.rulesets.degree_skirmish.rules.points import Points
from fracas.rulesets.degree_skirmish.rules.state import (
    Body,
    Build,
    HeldAction,
    Setting,
    Unit,
    Viewpoint,
    World,
    standing_at,
    whereabouts,
)
from fracas.rulesets.degree_skirmish.rules.terms import ACTIVE, REVEALED, Footing, Mods, Status


class Insight(IntEnum):
    """How much a seat knows of a unit. Each level includes those before it, and the first three follow awareness."""

    NOTHING = 0
    #: Its name, its location, and whether it still fights.
    NAME = 1
    #: Its points, weapons, positions and rolls.
    OUTSIDE = 2
    #: Its orders, held action, OPs and passengers.
    ALLY = 3
    #: Its finds (DS-38).
    ALL = 4


NOTHING, NAME, OUTSIDE, ALLY, ALL = Insight


class Friend(NamedTuple):
    unit: Unit
    status: Status
    spot: Spot | None
    aboard: str | None
    body: Body
    ops: Points
    footing: Footing
    #: None if they have not been shared with this seat.
    finds: Mods | None
    held: HeldAction | None


class Looks(NamedTuple):
    """What a Revealed enemy shows. OPs never show, so its `body` has none in the front line."""

    build: Build
    status: Status
    body: Body
    footing: Footing


class Contact(NamedTuple):
    """An enemy that is out of the fog."""

    name: str
    side: str
    spot: Spot
    standing: bool
    #: None while it is only Concealed.
    looks: Looks | None


class Picture(NamedTuple):
    """All that a seat knows of the battle. It holds no way to reach anything else."""

    setting: Setting
    space: Map
    friends: tuple[Friend, ...]
    contacts: tuple[Contact, ...]
    #: The Anthropic locations that it can see, with their subdual.
    subdual: tuple[tuple[Spot, int], ...]

    def contact(self, name: str) -> Contact | None:
        return next((contact for contact in self.contacts if contact.name == name), None)


def insight(p: Position, world: World, viewpoint: Viewpoint, unit: Unit) -> Insight:
    if unit.side == viewpoint.side:
        return ALL if _shares_finds(p, world, viewpoint, unit) else ALLY
    if p[unit.aboard] or not p[unit.location]:
        return NOTHING
    return Insight(awareness_among(p, world, unit, viewpoint.eyes))


def _shares_finds(p: Position, world: World, viewpoint: Viewpoint, ally: Unit) -> bool:
    if ally in viewpoint.eyes:
        return True
    here, distance = whereabouts(p, world, ally), p[world.map].distance
    spots = (whereabouts(p, world, eye) for eye in viewpoint.eyes if p[eye.status] is ACTIVE)
    return any(here and spot and distance(here, spot) <= CLOSE for spot in spots)


def picture_from(p: Position, world: World, viewpoint: Viewpoint) -> Picture:
    sites = world.setting.sites.items()
    seen = [(spot, p[site.subdual]) for spot, site in sites if site.anthropic and overlooks(p, world, viewpoint, spot)]
    friends, contacts = friends_of(p, world, viewpoint), contacts_of(p, world, viewpoint)
    return Picture(world.setting, p[world.map], friends, contacts, tuple(seen))


def outlook(world: World, unit: Unit) -> Viewpoint:
    """Its seat's viewpoint or, where awareness is kept by unit, its own: it acts on nothing else."""
    return Viewpoint(unit.side, (unit,)) if world.setting.by_unit else world.viewpoints[unit.seat]


def picture_for(p: Position, world: World, seat: str | None) -> Picture:
    """The game master counts every unit a friend. A spectator knows only the ground."""
    setting, space = world.setting, p[world.map]
    if seat is None:
        subdual = tuple((spot, p[site.subdual]) for spot, site in setting.sites.items() if site.anthropic)
        return Picture(setting, space, tuple(_friend(p, world, u, True) for u in world.units.values()), (), subdual)
    if seat in world.viewpoints:
        return picture_from(p, world, world.viewpoints[seat])
    return Picture(setting, space, (), (), ())


def friends_of(p: Position, world: World, viewpoint: Viewpoint) -> tuple[Friend, ...]:
    units = world.sides[viewpoint.side].units
    return tuple([_friend(p, world, unit, _shares_finds(p, world, viewpoint, unit)) for unit in units])


def contacts_of(p: Position, world: World, viewpoint: Viewpoint) -> tuple[Contact, ...]:
    found = []
    for enemy in world.sides[viewpoint.side].enemies:
        seen = awareness_among(p, world, enemy, viewpoint.eyes)
        if seen and (spot := p[enemy.location]) and not p[enemy.aboard]:
            status = p[enemy.status]
            looks = Looks(enemy.build, status, visible(p[enemy.body]), p[enemy.footing]) if seen is REVEALED else None
            found.append(Contact(enemy.name, enemy.side, spot, status is ACTIVE, looks))
    return tuple(found)


def visible(body: Body) -> Body:
    return body._replace(front_ops=0) if body.front_ops else body


def _friend(p: Position, world: World, unit: Unit, with_finds: bool) -> Friend:
    spot, finds = whereabouts(p, world, unit), p[unit.finds] if with_finds else None
    return Friend(
        unit, p[unit.status], spot, p[unit.aboard], p[unit.body], p[unit.ops], p[unit.footing], finds, p[unit.held]
    )


def overlooks(p: Position, world: World, viewpoint: Viewpoint, spot: Spot) -> bool:
    """A location is seen from within Close, and wherever an enemy is seen."""
    for friend in world.sides[viewpoint.side].units:
        if (here := standing_at(p, friend)) and p[world.map].distance(here, spot) <= CLOSE:
            return True
    return any(contact.spot == spot for contact in contacts_of(p, world, viewpoint))

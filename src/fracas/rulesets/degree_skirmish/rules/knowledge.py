"""What a seat knows (DS-R26). Views, facts, menus, advice and the built-in player all start from a `Picture`."""

from enum import IntEnum
from typing import NamedTuple

from fracas.engine import Position, query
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

    def friend(self, name: str) -> Friend:
        return next(friend for friend in self.friends if friend.unit.name == name)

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


@query
def picture(p: Position, world: World, viewpoint: Viewpoint) -> Picture:
    side = world.sides[viewpoint.side]
    alone = viewpoint.eyes == side.units
    friends = [_friend(p, world, unit, alone or _shares_finds(p, world, viewpoint, unit)) for unit in side.units]
    contacts = contacts_of(p, world, viewpoint)
    space = p[world.map]
    subdual = [
        (spot, p[site.subdual])
        for spot, site in world.setting.sites.items()
        if site.anthropic and _overlooked(space, spot, friends, contacts)
    ]
    return Picture(world.setting, space, tuple(friends), contacts, tuple(subdual))


def outlook(p: Position, world: World, unit: Unit) -> Picture:
    """Its seat's picture or, where awareness is kept by unit, the part of it that the unit itself can act on."""
    return picture(p, world, Viewpoint(unit.side, (unit,)) if world.setting.by_unit else world.viewpoints[unit.seat])


def picture_for(p: Position, world: World, seat: str | None) -> Picture:
    """The game master counts every unit a friend. A spectator knows only the ground."""
    setting, space = world.setting, p[world.map]
    if seat is None:
        subdual = tuple((spot, p[site.subdual]) for spot, site in setting.sites.items() if site.anthropic)
        return Picture(setting, space, tuple(_friend(p, world, u, True) for u in world.units.values()), (), subdual)
    if seat in world.viewpoints:
        return picture(p, world, world.viewpoints[seat])
    return Picture(setting, space, (), (), ())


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


def _overlooked(space: Map, spot: Spot, friends: list[Friend], contacts: tuple[Contact, ...]) -> bool:
    """A location is seen from within Close, and wherever an enemy is seen."""
    for friend in friends:
        if friend.spot and friend.status is ACTIVE and space.distance(friend.spot, spot) <= CLOSE:
            return True
    return spot in [contact.spot for contact in contacts]

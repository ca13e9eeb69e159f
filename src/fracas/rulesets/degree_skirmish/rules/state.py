"""The pieces of a battle: what never changes about each, and the keys to what does."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from fracas.engine import Effects, Part, Position, Tally, query
from fracas.rulesets.degree_skirmish.rules.actions import Action
from fracas.rulesets.degree_skirmish.rules.maps import Map, Spot
from fracas.rulesets.degree_skirmish.rules.points import Points
from fracas.rulesets.degree_skirmish.rules.terms import ACTIVE, Awareness, Footing, Mods, Reach, Status
from fracas.rulesets.degree_skirmish.scenario.fields import BattleResumeSpec, EngageSpec, FieldSpec, UnitSpec
from fracas.rulesets.degree_skirmish.scenario.options import Options

Orders = tuple[Action, ...]


class Body(NamedTuple):
    """The points that damage can take. Armor and systems are in the order of the unit's `Build`."""

    hp: int
    defensive_points: int
    front_ops: int
    front_armor: tuple[int, ...]
    back_armor: tuple[int, ...]
    systems: tuple[int, ...]

    @property
    def points(self) -> int:
        hp, defensive_points, front_ops, front_armor, back_armor, systems = self
        return hp + defensive_points + front_ops + sum(front_armor + back_armor + systems)


class OpenTurn(NamedTuple):
    """A turn that is under way."""

    aps: Points
    has_paid: bool = False
    orders_done: int = 0
    #: An action whose investment or OPs are still to be said.
    chosen: Action | None = None


class HeldAction(NamedTuple):
    """An action that has yet to land."""

    action: Action
    owed: int


class Incoming(NamedTuple):
    """An attack that waits on its victim's choice, as the victim knows it: yet to be rolled, or with damage to do."""

    source: str = ""
    #: Known only of the environment.
    degree: int | None = None
    damage: int = 0
    penetrates: bool = False


class Hold(NamedTuple):
    """Which side has had the objective to itself, and for how many rounds running."""

    side: str = ""
    rounds: int = 0


@dataclass(frozen=True, eq=False)
class Weapon:
    name: str
    degree: int
    reach: Reach
    #: The greatest distance at which it works.
    span: int
    system: str | None
    #: How many more units it attacks. None if it is no area weapon.
    extra_victims: int | None
    precision: int | None
    penetrating: bool
    subdue: bool
    effects: Effects


@dataclass(frozen=True, eq=False)
class Build:
    """How a unit is made, as anybody can tell once it is Revealed."""

    mechanized: bool
    weapons: Mapping[str, Weapon]
    front_armor: tuple[str, ...]
    back_armor: tuple[str, ...]
    systems: tuple[str, ...]
    back_systems: frozenset[str]

    def system(self, body: Body, name: str) -> int | None:
        """The points left in a system, or None if there never was one."""
        return body.systems[self.systems.index(name)] if name in self.systems else None

    def working_weapons(self, body: Body) -> tuple[Weapon, ...]:
        """A system works in full until its last point goes, and then its weapons go with it (DS-13, DS-R20)."""
        if all(body.systems):
            return tuple(self.weapons.values())
        return tuple(each for each in self.weapons.values() if not each.system or self.system(body, each.system))


@dataclass(frozen=True, eq=False)
class Unit:
    name: str
    side: str
    #: Who takes its decisions and rolls its dice.
    seat: str
    #: Its place in every enemy's `awareness`: its side's, or its own if awareness is kept by unit.
    watcher: int
    spec: UnitSpec
    build: Build
    wet: bool
    aps: Points
    mods: Mods
    start: Spot | None
    orders: Mapping[int, Orders]
    standing_orders: Orders | None
    effects: Effects

    status: Part[Status]
    body: Part[Body]
    ops: Part[Points]
    #: None until it arrives, and while it rides in a vehicle.
    location: Part[Spot | None]
    aboard: Part[str | None]
    #: How well each watcher has made it out.
    awareness: Part[tuple[Awareness, ...]]
    footing: Part[Footing]
    finds: Part[Mods]
    full_propulsion: Part[int]
    turn: Part[OpenTurn | None]
    held: Part[HeldAction | None]
    #: A mod that the game master has set for its next action's roll.
    next_mod: Part[int]
    #: The round in which it last began a turn. Odds leave it out.
    last_turn: Part[int]
    incoming: Part[Incoming | None]
    #: Read by the facts about its points other than HPs. If none is asked for, odds forget what it fell with.
    remains: Tally[None]

    def orders_for(self, round_number: int) -> Orders | None:
        return self.orders.get(round_number, self.standing_orders)


Units = tuple[Unit, ...]


@dataclass(frozen=True, eq=False)
class Side:
    name: str
    units: Units
    enemies: Units
    engage: EngageSpec
    won_engagement: Tally[bool]


class Viewpoint(NamedTuple):
    """Whose eyes a seat has."""

    side: str
    eyes: Units


@dataclass(frozen=True, eq=False)
class Site:
    """A location that the scenario describes."""

    mods: Mods
    #: The subdual that it takes to subdue it; 0 if it is not Anthropic.
    anthropic: int
    subdual: Part[int]
    effects: Effects
    #: Whether only the game master knows its traits.
    is_secret: bool

    def is_subdued_by(self, subdual: int) -> bool:
        return 0 < self.anthropic <= subdual

    @property
    def is_known(self) -> bool:
        """False if secret traits are all that it has, so that even to list it would give them away."""
        return not self.is_secret or any(self.mods) or self.anthropic > 0


@dataclass(frozen=True, eq=False)
class Setting:
    """What everybody knows: the World rules, the sides, and the lie of the land."""

    options: Options
    field: FieldSpec
    sites: Mapping[Spot, Site]
    objective: Spot | None
    sides: tuple[str, ...]
    rounds: int
    #: Whether awareness is kept for each observer, not each side (DS-R12).
    by_unit: bool


@dataclass(frozen=True, eq=False)
class World:
    """The whole battle, secrets and all."""

    setting: Setting
    units: Mapping[str, Unit]
    sides: Mapping[str, Side]
    viewpoints: Mapping[str, Viewpoint]
    rolls_engagement: bool
    rolls_initiative: bool
    resume: BattleResumeSpec

    #: A part, because the map grows if the sides do not fit on it (DS-R16).
    map: Part[Map]
    round: Part[int]
    initiative: Part[tuple[str, ...]]
    acting: Part[str | None]
    hold: Part[Hold]
    engagement: Tally[str]
    first: Tally[str]


def standing_at(p: Position, unit: Unit) -> Spot | None:
    """Where a unit stands. None if it is down, aboard or yet to arrive: it then neither sees nor can be hit."""
    return p[unit.location] if p[unit.status] is ACTIVE else None


def outermost(p: Position, world: World, unit: Unit) -> Unit:
    """The vehicle whose location and awareness a living passenger shares (DS-R20), or else the unit itself."""
    vehicle = p[unit.aboard]
    return world.units[vehicle] if vehicle and p[unit.status] is ACTIVE else unit


def whereabouts(p: Position, world: World, unit: Unit) -> Spot | None:
    return p[unit.location] or p[outermost(p, world, unit).location]


def passengers(p: Position, world: World, unit: Unit) -> Units:
    """The living units aboard."""
    return _riders(p, world, unit) if unit.build.mechanized else ()


@query
def _riders(p: Position, world: World, vehicle: Unit) -> Units:
    friends = world.sides[vehicle.side].units
    return tuple([unit for unit in friends if p[unit.aboard] == vehicle.name and p[unit.status] is ACTIVE])

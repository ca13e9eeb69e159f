"""The fields of a scenario file."""

import re
from collections.abc import Callable
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, PlainValidator, WithJsonSchema

from fracas.engine import (
    ONE_OR_MORE,
    Count,
    Defines,
    HasStatuses,
    HasTraits,
    Introduces,
    Keyword,
    Model,
    Name,
    RefersTo,
    ScenarioModel,
    Whole,
    short_for,
)
from fracas.engine.schema import MAX_ROUNDS
from fracas.files.text import squashed
from fracas.rulesets.degree_skirmish.rules.maps import MapKind
from fracas.rulesets.degree_skirmish.rules.terms import DEFAULT_ARMOR, MOST_MOD, PROPULSION, RULED_SYSTEMS, Reach
from fracas.rulesets.degree_skirmish.scenario.options import Location, Options

MAX_UNITS = 100
MAX_SIDES = 12
MAX_POINTS = 200
MAX_KINDS = 20
MAX_APS = 20
MAX_ORDERS = 100
MAX_MAP_SIDE = 250
MAX_LOCATIONS = 2_500
MAX_SITES = 500
MAX_OWN_SEATS = 20
#: Over all the units: their points, and their APs in all the rounds.
MAX_POINTS_IN_ALL = 5_000
MAX_APS_IN_ALL = 50_000
USUAL_ROUNDS = 30
#: In `awareness`, every enemy side that is not named.
EVERY_ENEMY = "*"


def _switch_or_number(least: int, most: int) -> Callable[[object], bool | int]:
    def read(value: object) -> bool | int:
        if isinstance(value, str):
            word = value.strip().lower()
            value = int(word) if re.fullmatch(r"\d{1,6}", word) else {"true": True, "false": False}.get(word)
        if isinstance(value, bool) or (isinstance(value, int) and least <= value <= most):
            return value
        raise ValueError(f"should be true, false or a whole number from {least} to {most}")

    return read


def _system_name(name: str) -> str:
    """`Life Support` is life_support, or it would pass for plain points and lose its rule."""
    return next((system for system in RULED_SYSTEMS if squashed(system) == squashed(name)), name)


def _each_once(systems: Any) -> Any:
    if isinstance(systems, dict) and len({_system_name(str(name)) for name in systems}) < len(systems):
        raise ValueError("names one system twice, in different spellings")
    return systems


def _keys_as_text(value: Any) -> Any:
    return {str(key): entry for key, entry in value.items()} if isinstance(value, dict) else value


_SWITCH_SCHEMA = WithJsonSchema({"type": ["boolean", "integer"]})
SystemName = Annotated[Name, AfterValidator(_system_name)]
UnitName = Annotated[Name, RefersTo("unit")]
SideName = Annotated[Name, RefersTo("side")]
SystemMeant = Annotated[SystemName, RefersTo("system")]
Degree = Annotated[Count, Field(le=10)]
Mod = Annotated[Whole, Field(ge=-10, le=10)]
SmallMod = Annotated[Count, Field(le=MOST_MOD)]
Stock = Annotated[Count, Field(le=MAX_POINTS)]
ApCount = Annotated[Count, Field(le=MAX_APS)]
Armor = Annotated[dict[Name, Stock], Field(max_length=MAX_KINDS), short_for(DEFAULT_ARMOR)]
Systems = Annotated[
    dict[Annotated[SystemName, Defines("system")], Stock], Field(max_length=MAX_KINDS), BeforeValidator(_each_once)
]
OrderList = Annotated[list[str], Field(max_length=MAX_ORDERS), ONE_OR_MORE]
Initiative = Annotated[list[UnitName], Field(max_length=MAX_UNITS)]
Size = Annotated[list[Annotated[Count, Field(ge=1, le=MAX_MAP_SIDE)]], Field(min_length=1, max_length=2)]


class Terrain(Keyword):
    UNIFORM = "uniform"
    AXIS = "axis"
    RANDOM = "random"


class TerrainEffect(Keyword):
    TABLE = "table"
    ATTACK = "attack"
    DEFENSE = "defense"
    RECON = "recon"
    EVASION = "evasion"
    HAZARD = "hazard"


class Skill(Keyword):
    RECON = "recon"
    AMBUSH = "ambush"


class Seen(Keyword):
    FOGGED = "fogged"
    CONCEALED = "concealed"
    REVEALED = "revealed"


class FieldSpec(Model):
    map: MapKind = MapKind.LINE
    size: Annotated[Size, ONE_OR_MORE] = Field(default=[10], description="A length, or [width, height]")
    distance: Reach | None = Field(default=None, description="How far apart the sides of a narrative are")
    terrain: Terrain = Terrain.UNIFORM
    terrain_degree: Degree = Field(default=3, description="The level of the roll for random terrain")
    terrain_effect: TerrainEffect = TerrainEffect.TABLE
    adverse: Degree = Field(default=0, description="The degree of the attack on wet units with no life support")


class ModsSpec(Model):
    attack: Mod = 0
    defense: Mod = 0
    recon: Mod = 0
    evasion: Mod = 0


class LocationSpec(ModsSpec, HasTraits):
    hazard: Degree = Field(default=0, description="The degree of its attack on the units in it, each round")
    anthropic: Annotated[bool | int, PlainValidator(_switch_or_number(0, MAX_POINTS)), _SWITCH_SCHEMA] = Field(
        default=False, description="Area weapons subdue it: true, or the points that this takes"
    )
    subdual: Stock = Field(default=0, description="The subdual that it has already taken")
    secret: bool = Field(default=False, description="Only the game master knows its traits")


class EngageSpec(Model):
    unit: UnitName | None = None
    skill: Skill | None = None
    distance: Reach | None = Field(default=None, description="Where an ambush puts the enemy")


class SideSpec(Model):
    engage: EngageSpec = EngageSpec.model_construct()
    held_for: Stock = Field(default=0, description="The rounds for which it has already held `hold_location`")


class ApsSpec(Model):
    vanilla: ApCount = 0
    attack: ApCount = 0
    defense: ApCount = 0
    recon: ApCount = 0
    evasion: ApCount = 0
    movement: ApCount = 0


class ApsLeftSpec(ApsSpec):
    movement: Stock = 0


class OpsSpec(Model):
    vanilla: Stock = 0
    attack: Stock = 0
    defense: Stock = 0
    recon: Stock = 0
    evasion: Stock = 0
    movement: Stock = 0
    entangled: Stock = 0


class WeaponSpec(HasTraits):
    degree: Degree
    range: Reach | None = Field(default=None, description="By default, as its degree gives")
    system: SystemMeant | None = Field(default=None, description="It stops working when this system is destroyed")
    area: Annotated[bool | int, PlainValidator(_switch_or_number(0, MAX_UNITS)), _SWITCH_SCHEMA] = Field(
        default=False, description="True, or the number of extra victims"
    )
    precision: Annotated[bool | int, PlainValidator(_switch_or_number(0, 10)), _SWITCH_SCHEMA] = Field(
        default=False, description="True, or its degree against friends"
    )
    penetrating: bool = Field(default=False, description="Every hit goes to the back line")
    subdue: bool = Field(default=False, description="Those it fells are subdued, not dead")


class FootingSpec(Model):
    offense: SmallMod = 0
    defense: SmallMod = 0


class FindsSpec(Model):
    attack: SmallMod = 0
    defense: SmallMod = 0
    recon: SmallMod = 0
    evasion: SmallMod = 0
    hazard: SmallMod = 0


class ResumeSpec(Model):
    """Where a unit had got to, for a battle that is picked up part-way."""

    position: FootingSpec = FootingSpec.model_construct()
    terrain: FindsSpec = Field(default=FindsSpec.model_construct(), description="Its finds")
    defensive_points: Stock = 0
    propulsion: Stock | None = Field(default=None, description="Its propulsion before any damage")
    held: str | None = Field(default=None, description="An action that has yet to land")
    owed: Stock = Field(default=0, description="The APs still to pay for the held action")
    aps: Annotated[ApsLeftSpec, short_for("vanilla")] | None = Field(
        default=None, description="Its first turn is under way, with these APs left"
    )
    has_paid: bool = Field(default=False, description="It has paid for an action in that turn")
    chosen: str | None = Field(default=None, description="An action whose investment or OPs are still to be said")
    has_acted: bool = Field(default=False, description="Its turn in the first round is over")
    attacked_at: Stock = Field(
        default=0, description="An attack on it is about to be rolled at this level, less its defense mods and OPs"
    )
    damage: Stock = Field(default=0, description="Damage that it is about to take")
    penetrated: bool = Field(default=False, description="That damage goes to the back line")


class StartingStatus(Keyword):
    ACTIVE = "active"
    INOPERABLE = "inoperable"
    SUBDUED = "subdued"
    SURRENDERED = "surrendered"


class UnitSpec(HasStatuses):
    side: Annotated[Name, Introduces("side")]
    status: StartingStatus = Field(default=StartingStatus.ACTIVE, description="Unless active, it takes no part")
    location: Location | None = None
    awareness: Annotated[dict[SideName, Seen], Field(max_length=MAX_SIDES), short_for(EVERY_ENEMY)] = Field(
        default={}, description="How well enemies see it at the start: one word, or a table by side"
    )
    arrives: Annotated[Count, Field(ge=1, le=MAX_ROUNDS)] = Field(default=1, description="The round in which it enters")
    aboard: UnitName | None = Field(default=None, description="The vehicle that it rides in")
    wet: bool | None = Field(default=None, description="It needs air; by default, unless it has systems")
    own_seat: bool = Field(default=False, description="A player of its own plays it")
    hp: Annotated[Stock, Field(ge=1)] = 3
    aps: Annotated[ApsSpec, short_for("vanilla")] = ApsSpec.model_construct(vanilla=2)
    ops: Annotated[OpsSpec, short_for("vanilla")] = OpsSpec.model_construct()
    front_ops: Stock = Field(default=0, description="Further OPs, staked in the front line to absorb damage")
    front_armor: Armor = Field(default_factory=dict)
    back_armor: Armor = Field(default_factory=dict)
    systems: Systems | None = Field(default=None, description="Having these makes it mechanized")
    back_systems: Annotated[list[SystemMeant], Field(max_length=MAX_KINDS), ONE_OR_MORE] | None = Field(
        default=None, description="The systems in the back line; by default life_support"
    )
    spare_points: ApCount = Field(
        default=0, description="Points to split between armor and propulsion before the battle"
    )
    attack: Degree | None = Field(default=None, description='Short for a weapon named "attack" of this degree')
    weapons: Annotated[dict[Name, Annotated[WeaponSpec, short_for("degree")]], Field(max_length=MAX_KINDS)] = Field(
        default_factory=dict
    )
    defense: Degree = 2
    recon: Degree = 2
    evasion: Degree = 2
    ambush: Degree = 0
    mods: ModsSpec = Field(default=ModsSpec.model_construct(), description="The game master's, on all its rolls")
    defense_ops: Stock | None = Field(default=None, description="An order: the OPs to spend against each attack")
    orders: Annotated[dict[str, OrderList], Field(max_length=MAX_ROUNDS + 1), BeforeValidator(_keys_as_text)] = Field(
        default={}, description='A whole turn for each round by its number, and "each" for the rest'
    )
    resume: ResumeSpec = ResumeSpec.model_construct()

    @property
    def takes_part(self) -> bool:
        return self.status is StartingStatus.ACTIVE

    @property
    def most_propulsion(self) -> int:
        return max((self.systems or {}).get(PROPULSION, 0) + self.spare_points, self.resume.propulsion or 0)


class BattleResumeSpec(Model):
    """Where traits and house rules had got to, for a battle that is picked up part-way."""

    round: Annotated[Count, Field(ge=1, le=MAX_ROUNDS)] | None = Field(
        default=None, description="The round that is under way, as house rules count it"
    )
    uses: dict[str, dict[str, Count]] = Field(default={}, description="How often limited effects have been used")


class Scenario(ScenarioModel):
    options: Options = Options.model_construct()
    initiative: Initiative | None = Field(default=None, description="Every unit, in a fixed order of play")
    engagement: bool | None = Field(default=None, description="Whether the sides roll for the initial engagement")
    resume: BattleResumeSpec = BattleResumeSpec.model_construct()
    field: FieldSpec = FieldSpec.model_construct()
    locations: Annotated[dict[str, LocationSpec], Field(max_length=MAX_SITES), BeforeValidator(_keys_as_text)] = Field(
        default_factory=dict
    )
    sides: Annotated[dict[SideName, SideSpec], Field(max_length=MAX_SIDES)] = Field(default_factory=dict)
    units: Annotated[dict[Annotated[Name, Defines("unit")], UnitSpec], Field(max_length=MAX_UNITS)]

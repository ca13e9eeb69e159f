"""The fields of a scenario file."""

from collections.abc import Callable
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, PlainValidator, WithJsonSchema

from fracas.engine import Count, Keyword, Model, Name, ScenarioModel, Whole
from fracas.rulesets.degree_skirmish.maps import MapKind
from fracas.rulesets.degree_skirmish.options import Location, Options
from fracas.rulesets.degree_skirmish.terms import DEFAULT_ARMOR, MOST_MOD, Reach

MOST_UNITS = 100
MOST_SIDES = 12
MOST_POINTS = 200
MOST_KINDS = 20
MOST_APS = 20
MOST_ORDERS = 100
LONGEST_SIDE = 250
MOST_LOCATIONS = 2_500
#: In `awareness`, every enemy side that is not named.
EVERY_ENEMY = "*"


def _short_for(key: str) -> BeforeValidator:
    """Lets a bare value stand for a table with this one key."""
    return BeforeValidator(lambda value: {key: value} if isinstance(value, int | float | str) else value)


def _as_list(value: object) -> object:
    return [value] if isinstance(value, str | int) else value


def _switch_or_number(least: int, most: int) -> Callable[[object], bool | int]:
    def read(value: object) -> bool | int:
        if isinstance(value, bool) or (isinstance(value, int) and least <= value <= most):
            return value
        raise ValueError(f"should be true, false or a whole number from {least} to {most}")

    return read


def _keys_as_text(value: Any) -> Any:
    return {str(key): entry for key, entry in value.items()} if isinstance(value, dict) else value


_SWITCH_SCHEMA = WithJsonSchema({"type": ["boolean", "integer"]})
Degree = Annotated[Count, Field(le=10)]
Mod = Annotated[Whole, Field(ge=-10, le=10)]
SmallMod = Annotated[Count, Field(le=MOST_MOD)]
Amount = Annotated[Count, Field(le=MOST_POINTS)]
ApCount = Annotated[Count, Field(le=MOST_APS)]
Armor = Annotated[dict[Name, Amount], Field(max_length=MOST_KINDS), _short_for(DEFAULT_ARMOR)]
OrderText = Annotated[str, Field(max_length=400)]
OrderList = Annotated[list[OrderText], Field(max_length=MOST_ORDERS), BeforeValidator(_as_list)]
Size = Annotated[list[Annotated[Count, Field(ge=1, le=LONGEST_SIDE)]], Field(min_length=1, max_length=2)]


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
    size: Annotated[Size, BeforeValidator(_as_list)] = Field(default=[10], description="A length, or [width, height]")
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


class LocationSpec(ModsSpec):
    hazard: Degree = Field(default=0, description="The degree of its attack on the units in it, each round")
    anthropic: Annotated[bool | int, PlainValidator(_switch_or_number(0, MOST_POINTS)), _SWITCH_SCHEMA] = Field(
        default=False, description="Area weapons subdue it: true, or the points that this takes"
    )
    subdual: Amount = Field(default=0, description="The subdual that it has already taken")


class EngageSpec(Model):
    unit: Name | None = None
    skill: Skill | None = None
    distance: Reach | None = Field(default=None, description="Where an ambush puts the enemy")


class SideSpec(Model):
    engage: EngageSpec = EngageSpec.model_construct()
    held_for: Amount = Field(default=0, description="The rounds for which it has already held `hold_location`")


class ApsSpec(Model):
    vanilla: ApCount = 0
    attack: ApCount = 0
    defense: ApCount = 0
    recon: ApCount = 0
    evasion: ApCount = 0
    movement: ApCount = 0


class ApsLeftSpec(ApsSpec):
    movement: Amount = 0


class OpsSpec(Model):
    vanilla: Amount = 0
    attack: Amount = 0
    defense: Amount = 0
    recon: Amount = 0
    evasion: Amount = 0
    movement: Amount = 0
    entangled: Amount = 0


class WeaponSpec(Model):
    degree: Degree
    range: Reach | None = Field(default=None, description="By default, as its degree gives")
    system: Name | None = Field(default=None, description="It stops working when this system is destroyed")
    area: Annotated[bool | int, PlainValidator(_switch_or_number(0, MOST_UNITS)), _SWITCH_SCHEMA] = Field(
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
    defensive_points: Amount = 0
    propulsion: Amount | None = Field(default=None, description="Its propulsion before any damage")
    held: OrderText | None = Field(default=None, description="An action that has yet to land")
    owed: Amount = Field(default=0, description="The APs still to pay for the held action")
    aps: Annotated[ApsLeftSpec, _short_for("vanilla")] | None = Field(
        default=None, description="Its first turn is under way, with these APs left"
    )
    has_paid: bool = Field(default=False, description="It has paid for an action in that turn")
    chosen: OrderText | None = Field(default=None, description="An action whose investment or OPs are still to be said")
    has_acted: bool = Field(default=False, description="Its turn in the first round is over")
    attacked_at: Amount = Field(
        default=0, description="An attack on it is about to be rolled at this level, less its defense mods and OPs"
    )
    damage: Degree = Field(default=0, description="Damage that it is about to take")
    penetrated: bool = Field(default=False, description="That damage goes to the back line")


class UnitSpec(Model):
    side: Name
    location: Location | None = None
    awareness: Annotated[dict[Name, Seen], _short_for(EVERY_ENEMY)] = Field(
        default={}, description="How well enemies see it at the start: one word, or a table by side"
    )
    arrives: Annotated[Count, Field(ge=1, le=1000)] = Field(default=1, description="The round in which it enters")
    aboard: Name | None = Field(default=None, description="The vehicle that it rides in")
    wet: bool | None = Field(default=None, description="It needs air; by default, unless it has systems")
    own_seat: bool = Field(default=False, description="A player of its own plays it")
    hp: Annotated[Amount, Field(ge=1)] = 3
    aps: Annotated[ApsSpec, _short_for("vanilla")] = ApsSpec.model_construct(vanilla=2)
    ops: Annotated[OpsSpec, _short_for("vanilla")] = OpsSpec.model_construct()
    front_ops: Amount = Field(default=0, description="Further OPs, staked in the front line to absorb damage")
    front_armor: Armor = Field(default_factory=dict)
    back_armor: Armor = Field(default_factory=dict)
    systems: Annotated[dict[Name, Amount], Field(max_length=MOST_KINDS)] | None = Field(
        default=None, description="Having these makes it mechanized"
    )
    back_systems: Annotated[list[Name], BeforeValidator(_as_list)] | None = Field(
        default=None, description="The systems in the back line; by default life_support"
    )
    spare_points: ApCount = Field(
        default=0, description="Points to split between armor and propulsion before the battle"
    )
    attack: Degree | None = Field(default=None, description='Short for a weapon named "attack" of this degree')
    weapons: Annotated[dict[Name, Annotated[WeaponSpec, _short_for("degree")]], Field(max_length=MOST_KINDS)] = Field(
        default_factory=dict
    )
    defense: Degree = 2
    recon: Degree = 2
    evasion: Degree = 2
    ambush: Degree = 0
    mods: ModsSpec = Field(default=ModsSpec.model_construct(), description="The game master's, on all its rolls")
    defense_ops: Amount | None = Field(default=None, description="An order: the OPs to spend against each attack")
    orders: Annotated[dict[str, OrderList], BeforeValidator(_keys_as_text)] = Field(
        default={}, description='A whole turn for each round by its number, and "each" for the rest'
    )
    resume: ResumeSpec = ResumeSpec.model_construct()


class Scenario(ScenarioModel):
    options: Options = Options.model_construct()
    initiative: list[Name] | None = Field(default=None, description="Every unit, in a fixed order of play")
    engagement: bool | None = Field(default=None, description="Whether the sides roll for the initial engagement")
    field: FieldSpec = FieldSpec.model_construct()
    locations: Annotated[dict[str, LocationSpec], Field(max_length=MOST_LOCATIONS), BeforeValidator(_keys_as_text)] = (
        Field(default_factory=dict)
    )
    sides: dict[Name, SideSpec] = Field(default_factory=dict)
    units: Annotated[dict[Name, UnitSpec], Field(max_length=MOST_UNITS)]

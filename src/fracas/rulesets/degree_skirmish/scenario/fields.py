"""The fields of a scenario file."""

import re
from collections.abc import Callable
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, PlainValidator, WithJsonSchema

from fracas.engine import (
    IN_TEXT,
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
    about,
    common,
    short_for,
)
from fracas.engine.schema import MAX_ROUNDS, Rounds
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
OrderList = Annotated[list[Annotated[str, IN_TEXT]], Field(max_length=MAX_ORDERS), ONE_OR_MORE]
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
    map: MapKind = common("A narrative has no locations", MapKind.LINE, rule="DS-39")
    size: Annotated[Size, ONE_OR_MORE] = common("A length, or a width and a height", [10], rule="DS-29")
    distance: Reach | None = about("How far apart the sides of a narrative are", None, rule="DS-25")
    terrain: Terrain = common("The same everywhere, along an axis, or rolled for", Terrain.UNIFORM, rule="DS-35")
    terrain_degree: Degree = about("The level of the roll for random terrain", 3, rule="DS-37")
    terrain_effect: TerrainEffect = about("What random terrain changes", TerrainEffect.TABLE, rule="DS-37")
    adverse: Degree = about("The degree of the attack on wet units with no life support", 0, rule="DS-17")


class ModsSpec(Model):
    attack: Mod = about("Added to attack", 0, rule="DS-35")
    defense: Mod = about("Added to defense", 0, rule="DS-35")
    recon: Mod = about("Added to recon", 0, rule="DS-35")
    evasion: Mod = about("Added to evasion", 0, rule="DS-35")


class LocationSpec(ModsSpec, HasTraits):
    hazard: Degree = about("The degree of its attack on the units in it, each round", 0, rule="DS-35")
    anthropic: Annotated[bool | int, PlainValidator(_switch_or_number(0, MAX_POINTS)), _SWITCH_SCHEMA] = about(
        "Area weapons subdue it: true, or the points that this takes", False, rule="DS-51"
    )
    subdual: Stock = about("The subdual that it has already taken", 0, rule="DS-51")
    secret: bool = about("Only the game master knows its traits", False)


class EngageSpec(Model):
    unit: UnitName | None = about("The unit that rolls for its side", None, rule="DS-20")
    skill: Skill | None = about("What it rolls", None, rule="DS-20")
    distance: Reach | None = about("Where an ambush puts the enemy", None, rule="DS-46")


class SideSpec(Model):
    engage: EngageSpec = about("How it makes the engagement roll", EngageSpec.model_construct(), rule="DS-20")
    held_for: Stock = about("The rounds for which it has already held `hold_location`", 0, rule="DS-R25")


class ApsSpec(Model):
    vanilla: ApCount = about("For any action", 0, rule="DS-2")
    attack: ApCount = about("For attack alone", 0, rule="DS-8")
    defense: ApCount = about("For defense alone", 0, rule="DS-8")
    recon: ApCount = about("For recon alone", 0, rule="DS-8")
    evasion: ApCount = about("For evasion alone", 0, rule="DS-8")
    movement: ApCount = about("For movement alone", 0, rule="DS-8")


class ApsLeftSpec(ApsSpec):
    movement: Stock = 0


class OpsSpec(Model):
    vanilla: Stock = about("For any roll", 0, rule="DS-R2")
    attack: Stock = about("For attack alone", 0, rule="DS-R2")
    defense: Stock = about("For defense alone", 0, rule="DS-R2")
    recon: Stock = about("For recon alone", 0, rule="DS-R2")
    evasion: Stock = about("For evasion alone", 0, rule="DS-R2")
    movement: Stock = about("For movement alone", 0, rule="DS-R2")
    entangled: Stock = about("Lost with the comms", 0, rule="DS-18")


class WeaponSpec(HasTraits):
    degree: Degree = common("Its strength, from 0 to 10", rule="DS-4")
    range: Reach | None = common("How far it reaches", None, rule="DS-27", unset="by its degree")
    system: SystemMeant | None = about("It stops working when this system is destroyed", None, rule="DS-14")
    area: Annotated[bool | int, PlainValidator(_switch_or_number(0, MAX_UNITS)), _SWITCH_SCHEMA] = about(
        "True, or the number of extra victims", False, rule="DS-47"
    )
    precision: Annotated[bool | int, PlainValidator(_switch_or_number(0, 10)), _SWITCH_SCHEMA] = about(
        "True, or its degree against friends", False, rule="DS-50"
    )
    penetrating: bool = about("Every hit goes to the back line", False, rule="DS-42")
    subdue: bool = about("Those it fells are subdued, not dead", False, rule="DS-R22")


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
    terrain: FindsSpec = about("Its finds", FindsSpec.model_construct())
    defensive_points: Stock = 0
    propulsion: Stock | None = about("Its propulsion before any damage", None)
    held: Annotated[str, IN_TEXT] | None = about("An action that has yet to land", None)
    owed: Stock = about("The APs still to pay for the held action", 0)
    aps: Annotated[ApsLeftSpec, short_for("vanilla")] | None = about(
        "Its first turn is under way, with these APs left", None
    )
    has_paid: bool = about("It has paid for an action in that turn", False)
    chosen: Annotated[str, IN_TEXT] | None = about("An action whose investment or OPs are still to be said", None)
    has_acted: bool = about("Its turn in the first round is over", False)
    attacked_at: Stock = about("An attack on it is about to be rolled at this level, less its defense mods and OPs", 0)
    damage: Stock = about("Damage that it is about to take", 0)
    penetrated: bool = about("That damage goes to the back line", False)


class StartingStatus(Keyword):
    ACTIVE = "active"
    INOPERABLE = "inoperable"
    SUBDUED = "subdued"
    SURRENDERED = "surrendered"


class UnitSpec(HasStatuses):
    side: Annotated[Name, Introduces("side")] = common("Units of one side fight together", rule="DS-R10")
    status: StartingStatus = about("Unless active, it takes no part", StartingStatus.ACTIVE)
    location: Location | None = common(
        "A number on a line; x,y on a grid or hexes", None, rule="DS-29", unset="as the rules deploy it"
    )
    awareness: Annotated[dict[SideName, Seen], Field(max_length=MAX_SIDES), short_for(EVERY_ENEMY)] = about(
        "How well enemies see it at the start: one word, or a table by side", {}, rule="DS-30"
    )
    arrives: Annotated[Count, Field(ge=1, le=MAX_ROUNDS)] = about("The round in which it enters", 1)
    aboard: UnitName | None = about("The vehicle that it rides in", None, rule="DS-12")
    wet: bool | None = about("It needs air; by default, unless it has systems", None, rule="DS-10")
    own_seat: bool = about("A player of its own plays it", False)
    hp: Annotated[Stock, Field(ge=1)] = common("Hit points", 3, rule="DS-44", title="HPs")
    aps: Annotated[ApsSpec, short_for("vanilla")] = common(
        "Action points for each turn", ApsSpec.model_construct(vanilla=2), rule="DS-2", title="APs"
    )
    ops: Annotated[OpsSpec, short_for("vanilla")] = common(
        "Points to spend on its rolls", OpsSpec.model_construct(), rule="DS-R2", title="OPs"
    )
    front_ops: Stock = about(
        "Further OPs, staked in the front line to absorb damage", 0, rule="DS-41", title="Front OPs"
    )
    front_armor: Armor = common("The first of its front line to go", rule="DS-43", default_factory=dict)
    back_armor: Armor = about("Stands beside its HPs in the back line", rule="DS-44", default_factory=dict)
    systems: Systems | None = about("Having these makes it mechanized", None, rule="DS-13")
    back_systems: Annotated[list[SystemMeant], Field(max_length=MAX_KINDS), ONE_OR_MORE] | None = about(
        "The systems in the back line; by default life_support", None, rule="DS-44"
    )
    spare_points: ApCount = about("Points to split between armor and propulsion before the battle", 0, rule="DS-15")
    attack: Degree | None = about('Short for a weapon named "attack" of this degree', None, rule="DS-4")
    weapons: Annotated[
        dict[Annotated[Name, Defines("weapon")], Annotated[WeaponSpec, short_for("degree")]],
        Field(max_length=MAX_KINDS),
    ] = common("What it attacks with", rule="DS-27", default_factory=dict)
    defense: Degree = common("Its degree when it defends", 2, rule="DS-R4")
    recon: Degree = common("Its degree when it looks for enemies", 2, rule="DS-28")
    evasion: Degree = common("Its degree when it hides", 2, rule="DS-34")
    ambush: Degree = about("Its degree in an ambush", 0, rule="DS-46")
    mods: ModsSpec = about("The game master's, on all its rolls", ModsSpec.model_construct())
    defense_ops: Stock | None = about("An order: the OPs to spend against each attack", None, title="Defense OPs")
    orders: Annotated[dict[str, OrderList], Field(max_length=MAX_ROUNDS + 1), BeforeValidator(_keys_as_text)] = about(
        'A whole turn for each round by its number, and "each" for the rest', {}
    )
    resume: ResumeSpec = about(
        "Where it had got to, in a battle that is picked up part-way", ResumeSpec.model_construct()
    )

    @property
    def takes_part(self) -> bool:
        return self.status is StartingStatus.ACTIVE

    @property
    def most_propulsion(self) -> int:
        return max((self.systems or {}).get(PROPULSION, 0) + self.spare_points, self.resume.propulsion or 0)


class BattleResumeSpec(Model):
    """Where traits and house rules had got to, for a battle that is picked up part-way."""

    round: Annotated[Count, Field(ge=1, le=MAX_ROUNDS)] | None = about(
        "The round that is under way, as house rules count it", None
    )
    uses: dict[str, dict[str, Count]] = about("How often limited effects have been used", {})


class Scenario(ScenarioModel):
    rounds: Rounds | None = common("The most rounds to fight", None, rule="DS-19", unset=str(USUAL_ROUNDS))
    options: Options = about(
        "World rules, and switches for the rulings that can be disputed", Options.model_construct(), rule="DS-45"
    )
    initiative: Initiative | None = about("Every unit, in a fixed order of play", None, rule="DS-24", unset="rolled")
    engagement: bool | None = about("Whether the sides roll for the initial engagement", None, rule="DS-20")
    resume: BattleResumeSpec = about("For a battle that is picked up part-way", BattleResumeSpec.model_construct())
    field: FieldSpec = common("The battlespace", FieldSpec.model_construct(), rule="DS-1")
    locations: Annotated[dict[str, LocationSpec], Field(max_length=MAX_SITES), BeforeValidator(_keys_as_text)] = about(
        "What is special about each place on the map", rule="DS-35", default_factory=dict
    )
    sides: Annotated[dict[SideName, SideSpec], Field(max_length=MAX_SIDES)] = about(
        "Orders for a whole side", rule="DS-20", default_factory=dict
    )
    units: Annotated[dict[Annotated[Name, Defines("unit")], UnitSpec], Field(max_length=MAX_UNITS)] = common(
        "At least two sides need one each", rule="DS-R10"
    )

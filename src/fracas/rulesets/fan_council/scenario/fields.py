"""What a Fan Council scenario may say. An order left as None is a decision for a person, or for doctrine."""

from fractions import Fraction
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from fracas.engine import Amount, Count, Exact, HasStatuses, HasTraits, Model, Name, ScenarioModel, Whole
from fracas.engine.schema import Defines, Introduces, RefersTo
from fracas.files.text import squashed
from fracas.rulesets.fan_council.rules.terms import (
    BaseKind,
    Element,
    Interdicted,
    Movement,
    OnIntercept,
    OnTwelve,
    Order,
    Prisoners,
    Quality,
    Reserve,
    Token,
    UnitOrder,
    UnitType,
    Use,
)

MAX_UNITS = MAX_LISTED = 200
MAX_TOKENS = 100
MAX_MARINES = 100

_ELEMENTS = {squashed(element): element for element in Element}
_SHORT_ORDERS = {
    "sabotage": Order.SABOTAGE_HEX_ELEMENT,
    "counterintelligence": Order.COUNTERINTELLIGENCE_OPERATIONS,
    "attackspecialforcesteam": Order.ATTACK_ENEMY_SF_TEAM,
    "guerrillahunt": Order.GUERILLA_HUNT,
}


def _long_order(value: object) -> object:
    return _SHORT_ORDERS.get(squashed(value), value) if isinstance(value, str) else value


def _in_quarters(number: Fraction) -> Fraction:
    if number < 0 or (number * 4).denominator != 1:
        raise ValueError(f"FP come in quarters from 0 up, such as 7.25, not {float(number):g} [FC-R1]")
    return number


def _positive(number: Fraction) -> Fraction:
    if number <= 0:
        raise ValueError("should be more than 0")
    return number


def _not_too_many(entries: object) -> object:
    """Checked before the entries are, so that a huge table is refused at once."""
    if isinstance(entries, dict | list) and len(entries) > MAX_LISTED:
        raise ValueError(f"has {len(entries):,} entries; the limit is {MAX_LISTED}")
    return entries


LIMITED = BeforeValidator(_not_too_many)
FP = Annotated[Exact, AfterValidator(_in_quarters)]
Multiplier = Annotated[Exact, AfterValidator(_positive)]
AnyOrder = Annotated[Order, BeforeValidator(_long_order)]
Round = Annotated[Whole, Field(ge=1, le=1000)]
Faction = Annotated[Name, Introduces("faction")]
FactionName = Annotated[Name, RefersTo("faction")]
UnitName = Annotated[Name, RefersTo("unit")]
RollModifier = Annotated[Whole, Field(ge=-100, le=100)]


class Multipliers(Model):
    green: Multiplier = Fraction("0.86")
    regular: Multiplier = Fraction(1)
    veteran: Multiplier = Fraction("1.38")
    elite: Multiplier = Fraction("1.82")
    heroic: Multiplier = Fraction("2.24")
    legendary: Multiplier = Fraction("2.63")


class PirateFP(Model):
    """The FP of one wing, company, lance or ship."""

    light_wing: FP = Fraction("1.5")
    medium_wing: FP = Fraction("2.25")
    heavy_wing: FP = Fraction(3)
    light_mechs: FP = Fraction(1)
    medium_mechs: FP = Fraction("1.5")
    heavy_mechs: FP = Fraction(2)
    assault_mechs: FP = Fraction("2.5")
    light_tanks: FP = Fraction("0.5")
    medium_tanks: FP = Fraction(1)
    heavy_tanks: FP = Fraction("1.5")
    marine_infantry: FP = Fraction("0.5")
    light_lance: FP = Fraction("0.25")
    battle_armor: FP = Fraction(1)
    light_warship: FP = Fraction(8)


class Options(Model):
    halves: Literal["up", "down"] = Field(default="up", description="Which way an exact eighth of an FP rounds")
    multipliers: Multipliers = Field(default_factory=Multipliers, description="FP multiplier by quality")
    critical_events: Annotated[Whole, Field(ge=0, le=3)] = Field(
        default=3, description="The most events from one check"
    )
    disrupted: Literal["defends", "silent"] = Field(
        default="defends", description="Whether a disrupted side fights back"
    )
    pirate_transit_target: Annotated[Whole, Field(ge=2, le=13)] = 9
    salvage_to: Literal["holder", "winner"] = "holder"
    castle_damage: Literal["own-fp", "enemy-fp"] = Field(
        default="own-fp", description="Whose FP a castle roll is a share of"
    )
    scatter: Literal["plus", "times"] = Field(default="plus", description="Scatter exposes (2d6 + 5)% or (2d6 x 5)%")
    sf_low_rolls: bool = Field(default=True, description="Whether a natural 2-4 fails a Special Forces mission")
    pirate_fp: PirateFP = Field(default_factory=PirateFP)
    after_3055: bool = Field(default=False, description="Pirate bases may have WarShips and battle armor")
    initiative: bool = Field(default=True, description="Whether initiative is rolled")
    fled: Literal["kept", "lost"] = Field(default="kept", description="Battle Value that fled a MegaMek game")


class Hex(HasTraits):
    name: Name | None = None
    output: Amount = Field(default=Fraction(0), description="RP a turn")
    blockade: bool = Field(default=False, description="Whether the defender blockades it")
    station: bool = Field(default=False, description="Whether it has a space station, which then holds a raid's target")
    elements: Annotated[list[Element], Field(max_length=20)] = Field(default=[], description="For the Horrors of War")


class Base(Model):
    kind: BaseKind = BaseKind.GROUND
    heavy: bool = Field(default=False, description="A station with heavy air defences")


class SideOrders(HasTraits):
    rolled: Annotated[list[Whole], Field(max_length=MAX_LISTED)] = Field(
        default=[], description="Natural totals of its first combat rolls, already posted"
    )
    modifier: RollModifier = Field(default=0, description="On its combat rolls")
    commit: Annotated[Whole, Field(ge=1, le=100)] | None = Field(
        default=None, description="Percent of its FP in each exchange"
    )
    on_twelve: OnTwelve | None = Field(default=None, description="Its choice on a critical check of 12")
    on_intercept: OnIntercept | None = Field(default=None, description="A raider's choice after a failed transit")
    retreat_below: Amount | None = Field(default=None, description="FP present at a round's end")
    surrender_below: Amount | None = Field(default=None, description="FP present at a round's end")
    scatter: bool | None = Field(default=None, description="Whether its ground units scatter under token strikes")
    going_to_ground: bool = Field(default=False, description="New guerillas first pay 1d6 FP")
    target_jumpships: bool | None = Field(default=None, description="Whether it sets aside the Honors of War")
    prisoners: Prisoners | None = Field(default=None, description="What it does with those who surrender")
    commander: FactionName | None = Field(default=None, description="The faction that leads a coordinated force")


class UnitModel(HasStatuses):
    side: FactionName
    fp: FP = Field(description="Force points, quality included")
    type: UnitType = UnitType.GROUND
    quality: Quality = Quality.REGULAR
    faction: Faction | None = Field(default=None, description="An ally under the side's command")
    leaves_in: Round | None = Field(default=None, description="The round in which it quits the alliance")
    movement: Movement | None = None
    hull: FP | None = Field(default=None, description="The ship's own FP; by default all")
    marines: FP = Field(default=Fraction(0), description="FP, apart from fp")
    taxis: Count = Field(default=0, description="Battle taxis")
    armed_dropships: FP = Field(default=Fraction(0), description="FP of DropShips with capital weapons")
    tokens: dict[Token, Annotated[Count, Field(le=MAX_TOKENS)]] = Field(
        default={}, description="How many of each it carries"
    )
    order: UnitOrder | None = None
    reserve: Reserve | None = None
    scuttle_in: Round | None = Field(default=None, description="The round in which the ship is scuttled")
    in_air: bool = Field(default=False, description="A Special Forces team that fights as aerospace")


class StrikeModel(Model):
    by: UnitName
    token: Token
    use: Use
    target: UnitName | None = Field(default=None, description="A unit, or the element to sabotage")
    round: Round = 1


class GameModel(Model):
    lost: Annotated[dict[FactionName, Exact], LIMITED] | None = Field(
        default=None, description="Percent of Battle Value, by side"
    )
    log: str | None = Field(default=None, description="MegaMek's game log, relative to this file")
    players: Annotated[dict[FactionName, Annotated[list[str], LIMITED]], LIMITED] = Field(
        default={}, description="Each side's players or teams in the log"
    )
    ships_destroyed: Annotated[list[UnitName], LIMITED] = Field(
        default=[], description="Units whose ship was lost in it"
    )
    winner: FactionName | None = Field(default=None, description="If the players agreed on one")


class MissionModel(HasTraits):
    bonus: Whole | None = Field(default=None, description="Bought, 0-3")
    modifier: RollModifier = Field(default=0, description="Any other modifier")
    team: Quality = Quality.ELITE
    enemy_team: Quality = Field(default=Quality.ELITE, description="The team attacked, or the protector")
    protection: Whole | None = Field(default=None, description="The protector's bought bonus; absent if unprotected")
    counterintelligence: Whole = Field(default=0, description="The target's bought bonus")
    interdicted: Interdicted = Field(default=Interdicted.NONE, description="Who is under a ComStar interdiction")
    difficulty: Annotated[Whole, Field(ge=2, le=30)] = Field(default=8, description="Where the game master sets it")
    chemical: bool = Field(default=False, description="A chemical token's +1")


class MissionInFight(MissionModel):
    order: AnyOrder
    side: FactionName | None = Field(default=None, description="By default the attacker")
    round: Round = 1


class Scenario(ScenarioModel):
    order: AnyOrder
    attacker: Faction = "attacker"
    defender: Faction = "defender"
    exchanges: Round = Field(
        default=1, description="Fights in a battle, trial or naval engagement; tries at a castle or supplies"
    )
    pirate_transit: bool | None = None
    zellbrigen: bool = False
    battles: Annotated[list[FactionName], Field(max_length=2)] = Field(
        default=[], description="Winners of an invasion's battles so far"
    )
    pool: FP = Field(default=Fraction(0), description="The salvage pool so far")
    landed: bool = Field(default=False, description="The attacker is already past any interdiction")
    defer_horrors: bool = Field(
        default=False, description="Leave the Horrors of War to be rolled on the whole turn's totals"
    )
    target: UnitName | None = Field(default=None, description="A hex element, a unit or a VIP")
    hex: Hex = Field(default_factory=Hex)
    base: Base = Field(default_factory=Base)
    options: Options = Field(default_factory=Options)
    sides: Annotated[dict[FactionName, SideOrders], LIMITED] = Field(default={}, description="Orders, by side")
    units: Annotated[dict[Annotated[Name, Defines("unit")], UnitModel], Field(max_length=MAX_UNITS), LIMITED] = Field(
        default={}, description="In loss order"
    )
    strikes: Annotated[list[StrikeModel], Field(max_length=MAX_LISTED)] = Field(
        default=[], description="Tokens to spend"
    )
    games: Annotated[list[GameModel], Field(max_length=MAX_LISTED)] = Field(
        default=[], description="MegaMek results, in turn"
    )
    operation: MissionModel = Field(
        default_factory=MissionModel, description="An intelligence or Special Forces mission"
    )
    operations: Annotated[list[MissionInFight], Field(max_length=20)] = Field(
        default=[], description="Missions in a fight"
    )

    @property
    def element(self) -> Element | None:
        """The target, if it is a hex element."""
        return _ELEMENTS.get(squashed(self.target)) if self.target else None

"""What a Fan Council scenario may say. An order left as None is a decision for a person, or for doctrine."""

from fractions import Fraction
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from fracas.engine import Amount, Count, Exact, HasStatuses, HasTraits, Model, Name, ScenarioModel, Whole, about, common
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
    halves: Literal["up", "down"] = about("Which way an exact eighth of an FP rounds", "up")
    multipliers: Multipliers = about("FP multiplier by quality", default_factory=Multipliers)
    critical_events: Annotated[Whole, Field(ge=0, le=3)] = about("The most events from one check", 3)
    disrupted: Literal["defends", "silent"] = about("Whether a disrupted side fights back", "defends")
    pirate_transit_target: Annotated[Whole, Field(ge=2, le=13)] = 9
    salvage_to: Literal["holder", "winner"] = "holder"
    castle_damage: Literal["own-fp", "enemy-fp"] = about("Whose FP a castle roll is a share of", "own-fp")
    scatter: Literal["plus", "times"] = about("Scatter exposes (2d6 + 5)% or (2d6 x 5)%", "plus")
    sf_low_rolls: bool = about("Whether a natural 2-4 fails a Special Forces mission", True)
    pirate_fp: PirateFP = Field(default_factory=PirateFP)
    after_3055: bool = about("Pirate bases may have WarShips and battle armor", False)
    initiative: bool = about("Whether initiative is rolled", True)
    fled: Literal["kept", "lost"] = about("Battle Value that fled a MegaMek game", "kept")


class Hex(HasTraits):
    name: Name | None = common("What reports call it", None)
    output: Amount = common("RP a turn", Fraction(0), rule="FC-24")
    blockade: bool = about("Whether the defender blockades it", False, rule="FC-28")
    station: bool = about("Whether it has a space station, which then holds a raid's target", False)
    elements: Annotated[list[Element], Field(max_length=20)] = about("For the Horrors of War", [], rule="FC-52")


class Base(Model):
    kind: BaseKind = about("Where the pirates are", BaseKind.GROUND, rule="FC-76")
    heavy: bool = about("A station with heavy air defences", False, rule="FC-77")


class SideOrders(HasTraits):
    rolled: Annotated[list[Whole], Field(max_length=MAX_LISTED)] = about(
        "Natural totals of its first combat rolls, already posted", []
    )
    modifier: RollModifier = about("On its combat rolls", 0, rule="FC-9")
    commit: Annotated[Whole, Field(ge=1, le=100)] | None = about(
        "Percent of its FP in each exchange", None, rule="FC-1"
    )
    on_twelve: OnTwelve | None = about("Its choice on a critical check of 12", None, rule="FC-13")
    on_intercept: OnIntercept | None = about("A raider's choice after a failed transit", None, rule="FC-39")
    retreat_below: Amount | None = about("FP present at a round's end", None)
    surrender_below: Amount | None = about("FP present at a round's end", None, rule="FC-17")
    scatter: bool | None = about("Whether its ground units scatter under token strikes", None, rule="FC-51")
    going_to_ground: bool = about("New guerillas first pay 1d6 FP", False, rule="FC-32")
    target_jumpships: bool | None = about(
        "Whether it sets aside the Honors of War", None, rule="FC-44", title="Target JumpShips"
    )
    prisoners: Prisoners | None = about("What it does with those who surrender", None, rule="FC-17")
    commander: FactionName | None = about("The faction that leads a coordinated force", None, rule="FC-5")


class UnitModel(HasStatuses):
    side: FactionName = common("The attacker or the defender", rule="FC-1")
    fp: FP = common("Force points, quality included, in quarters", rule="FC-1", title="FP")
    type: UnitType = common("What sort of force it is", UnitType.GROUND, rule="FC-1")
    quality: Quality = common("How experienced it is", Quality.REGULAR, rule="FC-1")
    faction: Faction | None = about("An ally under the side's command", None, rule="FC-5")
    leaves_in: Round | None = about("The round in which it quits the alliance", None, rule="FC-5")
    movement: Movement | None = about("How it travels", None, rule="FC-39", unset="by its type")
    hull: FP | None = about("The ship's own FP", None, rule="FC-43", unset="all its FP")
    marines: FP = about("FP, apart from fp", Fraction(0), rule="FC-40")
    taxis: Count = about("Battle taxis", 0, rule="FC-41")
    armed_dropships: FP = about(
        "FP of DropShips with capital weapons", Fraction(0), rule="FC-49", title="Armed DropShips"
    )
    tokens: dict[Token, Annotated[Count, Field(le=MAX_TOKENS)]] = about("How many of each it carries", {}, rule="FC-48")
    order: UnitOrder | None = about("What it was doing in the hex", None, rule="FC-19")
    reserve: Reserve | None = about("Whether it comes as a reinforcement", None, rule="FC-37")
    scuttle_in: Round | None = about("The round in which the ship is scuttled", None, rule="FC-46")
    in_air: bool = about("A Special Forces team that fights as aerospace", False, rule="FC-64")


class StrikeModel(Model):
    by: UnitName = about("The unit that spends the token", rule="FC-50")
    token: Token = about("The kind of token", rule="FC-48")
    use: Use = about("What it is spent on", rule="FC-50")
    target: UnitName | None = about("A unit, or the element to sabotage", None)
    round: Round = about("The round in which it is spent", 1)


class GameModel(Model):
    lost: Annotated[dict[FactionName, Exact], LIMITED] | None = about("Percent of Battle Value, by side", None)
    log: str | None = about("MegaMek's game log, relative to this file", None)
    players: Annotated[dict[FactionName, Annotated[list[str], LIMITED]], LIMITED] = about(
        "Each side's players or teams in the log", {}
    )
    ships_destroyed: Annotated[list[UnitName], LIMITED] = about("Units whose ship was lost in it", [])
    winner: FactionName | None = about("If the players agreed on one", None)


class MissionModel(HasTraits):
    bonus: Whole | None = about("Bought, 0-3", None, rule="FC-53")
    modifier: RollModifier = about("Any other modifier", 0)
    team: Quality = about("The quality of the team that goes", Quality.ELITE, rule="FC-64")
    enemy_team: Quality = about("The team attacked, or the protector", Quality.ELITE, rule="FC-71")
    protection: Whole | None = about("The protector's bought bonus; absent if unprotected", None, rule="FC-66")
    counterintelligence: Whole = about("The target's bought bonus", 0, rule="FC-62")
    interdicted: Interdicted = about("Who is under a ComStar interdiction", Interdicted.NONE, rule="FC-63")
    difficulty: Annotated[Whole, Field(ge=2, le=30)] = about("Where the game master sets it", 8)
    chemical: bool = about("A chemical token's +1", False)


class MissionInFight(MissionModel):
    order: AnyOrder = about("The mission", rule="FC-64")
    side: FactionName | None = about("By default the attacker", None)
    round: Round = about("The round in which it is carried out", 1)


class Scenario(ScenarioModel):
    order: AnyOrder = common("What the attacker was ordered to do", rule="FC-1")
    attacker: Faction = about("The side that gave the order", "attacker", rule="FC-1")
    defender: Faction = about("The other side", "defender", rule="FC-1")
    exchanges: Round = common(
        "Fights in a battle, trial or naval engagement; tries at a castle or supplies", 1, rule="FC-9"
    )
    pirate_transit: bool | None = about("Whether the attacker comes by a pirate point", None, rule="FC-39")
    zellbrigen: bool = about("Whether Clan honor rules hold", False, rule="FC-27")
    battles: Annotated[list[FactionName], Field(max_length=2)] = about(
        "Winners of an invasion's battles so far", [], rule="FC-4"
    )
    pool: FP = about("The salvage pool so far", Fraction(0), rule="FC-15")
    landed: bool = about("The attacker is already past any interdiction", False, rule="FC-33")
    defer_horrors: bool = about("Leave the Horrors of War to be rolled on the whole turn's totals", False, rule="FC-52")
    target: UnitName | None = about("A hex element, a unit or a VIP", None)
    hex: Hex = common("Where it is fought", default_factory=Hex)
    base: Base = about("For an attack on a pirate base", rule="FC-76", default_factory=Base)
    options: Options = about("Switches for the rulings that can be disputed", default_factory=Options)
    sides: Annotated[dict[FactionName, SideOrders], LIMITED] = about("Orders, by side", {})
    units: Annotated[dict[Annotated[Name, Defines("unit")], UnitModel], Field(max_length=MAX_UNITS), LIMITED] = common(
        "They take losses in this order", {}, rule="FC-1"
    )
    strikes: Annotated[list[StrikeModel], Field(max_length=MAX_LISTED)] = about("Tokens to spend", [], rule="FC-50")
    games: Annotated[list[GameModel], Field(max_length=MAX_LISTED)] = about("MegaMek results, in turn", [], rule="FC-8")
    operation: MissionModel = about("An intelligence or Special Forces mission", default_factory=MissionModel)
    operations: Annotated[list[MissionInFight], Field(max_length=20)] = about("Missions in a fight", [])

    @property
    def side_names(self) -> tuple[str, str]:
        return self.attacker, self.defender

    @property
    def element(self) -> Element | None:
        """The target, if it is a hex element."""
        return _ELEMENTS.get(squashed(self.target)) if self.target else None

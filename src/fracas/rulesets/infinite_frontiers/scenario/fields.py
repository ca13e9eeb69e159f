"""What a scenario file may say."""

import re
from typing import Annotated, Any, NamedTuple

from pydantic import AfterValidator, BeforeValidator, Field, PlainValidator, WithJsonSchema

from fracas.engine import (
    IN_TEXT,
    Context,
    Count,
    HasStatuses,
    HasTraits,
    Model,
    Name,
    Number,
    ScenarioModel,
    Whole,
    about,
    common,
    short_for,
)
from fracas.engine.schema import Defines, Introduces, RefersTo, Rounds
from fracas.rulesets.infinite_frontiers.rules.terms import (
    Attribute,
    Band,
    Broken,
    Cover,
    Defeat,
    MoraleThreshold,
    ObjectiveKind,
    OrderBy,
    Overwatch,
    ReactionFire,
    Shaken,
    Soak,
    SquadAp,
    StartingState,
    TerrainKind,
)

USUAL_ROUNDS = 5
MAX_UNITS = 200
MAX_PIECES = 100
MAX_CORNERS = 500
MAX_OBJECTIVES = 50
MAX_STATISTIC = 100
MAX_TABLE = 240
MAX_BASE = 20
MAX_REPEAT = 1_000
MAX_WEAPONS = 500
MAX_UNIT_ROUNDS = 2_000
#: Of a plan's rounds, the targets of an attack, and a unit's skills.
MAX_LONG_LIST = 100
#: Of a unit's weapons, a list of orders, the sides' tables and the rosters.
MAX_SHORT_LIST = 20
MAX_ORDER_LENGTH = 500

Statistic = Annotated[Whole, Field(ge=0, le=MAX_STATISTIC)]
Positive = Annotated[Whole, Field(ge=1, le=MAX_STATISTIC)]
Inches = Annotated[Number, Field(ge=0)]
Span = Annotated[Number, Field(ge=1, le=MAX_TABLE)]
Place = tuple[Number, Number]


class Options(Model):
    move_ap: Statistic = 1
    attack_ap: Statistic = 1
    cover_ap: Statistic = 1
    overwatch_ap: Statistic = 1
    interact_ap: Statistic = 1
    order_by: OrderBy = OrderBy.ROLLED
    squad_ap: SquadAp = SquadAp.EACH
    leader_counts_self: bool = False
    losing_cap: Count = 6
    reaction_range: Inches = 6
    reaction_fire: ReactionFire = ReactionFire.END
    overwatch: Overwatch = Overwatch.WIDER
    cover_stacks: bool = True
    stack_hits: bool = False
    min_difficulty: Statistic = 1
    defeat: Defeat = Defeat.ALL
    wounds_shrink: bool = True
    morale_threshold: MoraleThreshold = MoraleThreshold.FULL
    critical_margin: Positive = 2
    ones_break: bool = True
    shaken: Shaken = Shaken.HARDER_TO_HIT
    broken: Broken = Broken.UNTIL_FLED


class FixedDice(NamedTuple):
    """Initiative dice that the scenario fixes: for the first rounds, and for all that follow."""

    first: tuple[int, ...] = ()
    later: int | None = None

    def in_round(self, number: int) -> int | None:
        return self.first[number - 1] if number <= len(self.first) else self.later


def _fixed_dice(value: object) -> FixedDice:
    return FixedDice(first=tuple(map(_face, value))) if isinstance(value, list) else FixedDice(later=_face(value))


def _face(value: object) -> int:
    if not (face := re.fullmatch(r"([1-6])(\.0*)?", str(value).strip())):
        raise ValueError(f"should be a die face from 1 to 6, or a list of them, not {str(value)[:40]}")
    return int(face[1])


def _skill(name: str) -> str:
    """`Heavy Weapons` is `heavy-weapons`, so that a unit's skill meets a weapon's however each is spelt."""
    return re.sub(r"[\s_-]+", "-", name.strip().casefold())


def _ratings(ratings: dict[str, int]) -> dict[str, int]:
    if len(respelt := {_skill(name): points for name, points in ratings.items()}) < len(ratings):
        raise ValueError("names one skill twice, in different spellings")
    return respelt


def _order(text: str) -> str:
    if len(text) > MAX_ORDER_LENGTH:
        raise ValueError(f"an order should have at most {MAX_ORDER_LENGTH} characters")
    return text


def _listed(value: object) -> object:
    return [value] if isinstance(value, str) else value


def _one_or_more(item: Any, bare: Any = str) -> BeforeValidator:
    return BeforeValidator(_listed, json_schema_input_type=list[item] | bare)


def _by_round(value: object) -> object:
    orders = _listed(value)
    return [orders] if isinstance(orders, list) and not any(isinstance(item, list) for item in orders) else orders


Initiative = Annotated[FixedDice, PlainValidator(_fixed_dice), WithJsonSchema({"type": ["integer", "array"]})]
Skill = Annotated[Name, AfterValidator(_skill)]
Ratings = Annotated[dict[Name, Statistic], Field(max_length=MAX_LONG_LIST), AfterValidator(_ratings)]
Words = Annotated[tuple[str, ...], Field(max_length=MAX_SHORT_LIST), _one_or_more(str)]
UnitName = Annotated[str, RefersTo("unit")]
WeaponName = Annotated[str, RefersTo("weapon")]
Weapons = Annotated[tuple[WeaponName, ...], Field(max_length=MAX_SHORT_LIST), _one_or_more(WeaponName, WeaponName)]
Names = Annotated[tuple[UnitName, ...], Field(max_length=MAX_UNITS), _one_or_more(str)]
OrderList = Annotated[tuple[Annotated[str, AfterValidator(_order), IN_TEXT], ...], Field(max_length=MAX_SHORT_LIST)]
Reactions = Annotated[OrderList, _one_or_more(str)]
Plan = Annotated[
    tuple[OrderList, ...],
    Field(max_length=MAX_LONG_LIST),
    BeforeValidator(_by_round, json_schema_input_type=list[list[str]] | list[str] | str),
]
SoakOrder = Annotated[tuple[Soak, ...], _one_or_more(Soak, Soak)]


class TerrainModel(HasTraits):
    rect: tuple[Number, Number, Number, Number] | None = common(
        "x, y, width and depth, in inches", None, rule="IF-R22", title="Rectangle"
    )
    polygon: tuple[Place, ...] | None = about(
        "Its corners, in place of rect", None, rule="IF-R22", min_length=3, max_length=MAX_CORNERS
    )
    height: Inches = common("In inches", rule="IF-27")
    kind: TerrainKind = common(
        "Solid may be climbed; an area is walked and seen through", TerrainKind.SOLID, rule="IF-R22"
    )
    cover: Cover | None = common("What it gives to those behind or in it", None, rule="IF-36", unset="by its kind")


class ObjectiveModel(Model):
    at: Place = common("Inches from the south-west corner", rule="IF-R20")
    kind: ObjectiveKind = common(
        "Hold scores each round, a device once, an item at the end", ObjectiveKind.HOLD, rule="IF-R20"
    )
    vp: Count = common("What it scores", 1, rule="IF-R20", title="VP")
    radius: Inches = common("How near a unit must be to hold it", 3, rule="IF-R20")


class WeaponModel(HasTraits):
    damage: Count = common("Dealt by a hit, less the target's armor", rule="IF-29")
    range: Band = common("Close is 6 inches, medium 12 and long 24", rule="IF-28")
    shots: Statistic = common("Bonus dice, and the most targets", 0, rule="IF-30")
    apen: Count = common("Armor piercing", 0, rule="IF-42", title="APen")
    type: Skill | None = about("The Specialization that applies", None, rule="IF-33")
    attribute: Attribute = about("The attribute in its pool", Attribute.BODY, rule="IF-33")
    talent: Skill | None = about("The talent in its pool", None, rule="IF-33", unset="ranged or melee")
    indirect: bool = about("Needs no line of sight", False, rule="IF-27")
    ap_cost: Statistic | None = about(
        "What an attack with it costs", None, rule="IF-18", unset="the option attack_ap", title="AP cost"
    )


class UnitModel(HasStatuses):
    profile: Annotated[str, RefersTo("profile")] | None = about(
        "Gives it every field that it leaves out", None, json_schema_extra={"x-inherits": True}
    )
    side: Annotated[Name, Introduces("side")] | None = common("Units of one side fight together", None, rule="IF-R21")
    at: Place | None = common("Inches from the south-west corner", None, rule="IF-R22")
    mind: Positive = common("An attribute, which damage wears down", 4, rule="IF-43")
    body: Positive = common("An attribute, and the base of most attack pools", 4, rule="IF-33")
    spirit: Positive = common("An attribute, and the base of the morale pool", 4, rule="IF-46")
    armor: Count = common("Taken off each hit's damage", 0, rule="IF-41")
    talents: Ratings = common("ranged, melee, athletics, willpower, leader, or a weapon's own", {}, rule="IF-33")
    specializations: Ratings = about("By weapon type; morale applies to morale checks", {}, rule="IF-33")
    weapons: Weapons = common("The first is in hand", (), rule="IF-18")
    base: Annotated[Number, Field(gt=0, le=MAX_BASE)] = about("Diameter in inches", 1, rule="IF-R22")
    height: Annotated[Number, Field(gt=0)] = about("In inches, for line of sight", 1.5, rule="IF-27")
    vp: Count = about("What its loss gives each other side", 1, rule="IF-R21", title="VP")
    squad: Names = about("Its followers, in acting order", (), rule="IF-4")
    wounds: dict[Attribute, Count] = about("Damage already taken", {}, rule="IF-43")
    state: StartingState = about("Its morale at the start", StartingState.STEADY, rule="IF-49")
    initiative: Initiative | None = about(
        "A fixed die for every round, or a list for the first rounds", None, rule="IF-1"
    )
    plan: Plan | None = about("Orders for its turn in each round; the last list repeats", None, rule="IF-10")
    react: Reactions | None = about("Reactions; it takes the first that can be done", None, rule="IF-22")
    soak: SoakOrder | None = about('The attributes that take damage first, or "even"', None, rule="IF-43")


class SideModel(Model):
    priority: Names = about("Who gets the best die and goes first", (), rule="IF-2")
    bonus: Names = about("Who gets the Losing Player's AP", (), rule="IF-14")


class Circumstances(Model):
    distance: Inches | None = about("As measured, height included; 0 is base contact", None, rule="IF-35")
    cover: Cover = about("The terrain between them", Cover.NONE, rule="IF-36")
    taking_cover: bool = about("Whether the target took the Cover action", False, rule="IF-37")
    height: Number = about("Inches by which the attacker is higher", 0, rule="IF-38")
    fallen: Statistic = about("Friends already defeated this round, in sight and within 12 inches", 0, rule="IF-45")


class TargetModel(Circumstances):
    unit: UnitName = about("The unit that is attacked")


Target = Annotated[TargetModel, BeforeValidator(short_for("unit").func, json_schema_input_type=TargetModel | str)]
Targets = Annotated[tuple[Target, ...], Field(min_length=1, max_length=MAX_LONG_LIST), _one_or_more(Target)]


class AttackModel(Circumstances):
    attacker: UnitName = about("The unit that attacks", rule="IF-18")
    weapon: WeaponName | None = about("The one in hand unless given", None)
    targets: Targets = about("Up to the weapon's Shots", rule="IF-31")
    repeat: Annotated[Whole, Field(ge=1, le=MAX_REPEAT)] = about("Attacks, while a target stands", 1)

    def spelt_out(self) -> list[TargetModel]:
        """Each target, with the attack's circumstances wherever it gives none of its own."""
        shared = {name: getattr(self, name) for name in Circumstances.model_fields}
        return [target.model_copy(update=shared | given(target)) for target in self.targets]


class MoraleModel(Model):
    unit: UnitName = about("The unit that checks", rule="IF-44")
    fallen: Statistic = about("Friends defeated this round, in sight and within 12 inches", 0, rule="IF-45")


class Scenario(ScenarioModel):
    rounds: Rounds | None = common("The game's length", None, rule="IF-26", unset=str(USUAL_ROUNDS))
    options: Options = about("Switches for the rulings that can be disputed", default_factory=Options)
    table: tuple[Span, Span] = common("Width and depth in inches", (36, 36))
    environment: Annotated[Whole, Field(ge=-MAX_STATISTIC, le=MAX_STATISTIC)] = common(
        "Added to every difficulty", 0, rule="IF-39"
    )
    roster: Words = about("CSV or XLSX files of units and weapons", (), json_schema_extra={"format": "sheet"})
    terrain: dict[Annotated[Name, Defines("terrain")], TerrainModel] = common(
        "It blocks sight and gives cover", {}, rule="IF-R22", max_length=MAX_PIECES
    )
    objectives: dict[Annotated[Name, Defines("objective")], ObjectiveModel] = common(
        "What the sides score for", {}, rule="IF-R20", max_length=MAX_OBJECTIVES
    )
    weapons: dict[Annotated[Name, Defines("weapon")], WeaponModel] = common(
        "Any unit may carry them", {}, rule="IF-29", max_length=MAX_WEAPONS
    )
    profiles: dict[Annotated[Name, Defines("profile")], UnitModel] = about(
        "Fields that several units share", {}, max_length=MAX_UNITS
    )
    units: dict[Annotated[Name, Defines("unit")], UnitModel] = common(
        "Two to four sides need at least one each", {}, rule="IF-R21", max_length=MAX_UNITS
    )
    sides: dict[Annotated[Name, RefersTo("side")], SideModel] = about(
        "Orders for a whole side", {}, rule="IF-2", max_length=MAX_SHORT_LIST
    )
    attack: AttackModel | None = about("One attack, with no table", None)
    morale: MoraleModel | None = about("One morale check, with no table", None)

    def completed(self, context: Context) -> "Scenario":
        from fracas.rulesets.infinite_frontiers.scenario.roster import with_rosters  # It reads rows into these models.

        with with_rosters(self, context) as whole:
            return whole


def given(model: Model) -> dict[str, Any]:
    """The fields that were written, as against defaults."""
    return {name: value for name, value in model if name in model.model_fields_set}

"""What a scenario file may say."""

import re
from typing import Annotated, Any, NamedTuple

from pydantic import AfterValidator, BeforeValidator, Field, PlainValidator, WithJsonSchema

from fracas.engine import Context, Count, HasStatuses, HasTraits, Model, Name, Number, ScenarioModel, Whole
from fracas.engine.schema import Defines, Introduces, RefersTo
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


def _by_round(value: object) -> object:
    orders = _listed(value)
    return [orders] if isinstance(orders, list) and not any(isinstance(item, list) for item in orders) else orders


def _target(value: object) -> object:
    return {"unit": value} if isinstance(value, str) else value


def _about(text: str, default: Any = None, **more: Any) -> Any:
    return Field(default, description=text, **more)


Initiative = Annotated[FixedDice, PlainValidator(_fixed_dice), WithJsonSchema({"type": ["integer", "array"]})]
Skill = Annotated[Name, AfterValidator(_skill)]
Ratings = Annotated[dict[Name, Statistic], Field(max_length=MAX_LONG_LIST), AfterValidator(_ratings)]
_ONE_OR_MORE = BeforeValidator(_listed, json_schema_input_type=list[str] | str)
Words = Annotated[tuple[str, ...], Field(max_length=MAX_SHORT_LIST), _ONE_OR_MORE]
UnitName = Annotated[str, RefersTo("unit")]
WeaponName = Annotated[str, RefersTo("weapon")]
Weapons = Annotated[tuple[WeaponName, ...], Field(max_length=MAX_SHORT_LIST), _ONE_OR_MORE]
Names = Annotated[tuple[UnitName, ...], Field(max_length=MAX_UNITS), _ONE_OR_MORE]
OrderList = Annotated[tuple[Annotated[str, AfterValidator(_order)], ...], Field(max_length=MAX_SHORT_LIST)]
Reactions = Annotated[OrderList, _ONE_OR_MORE]
Plan = Annotated[
    tuple[OrderList, ...],
    Field(max_length=MAX_LONG_LIST),
    BeforeValidator(_by_round, json_schema_input_type=list[list[str]] | list[str] | str),
]
SoakOrder = Annotated[tuple[Soak, ...], BeforeValidator(_listed, json_schema_input_type=list[Soak] | Soak)]


class TerrainModel(HasTraits):
    rect: tuple[Number, Number, Number, Number] | None = _about("x, y, width and depth")
    polygon: tuple[Place, ...] | None = _about("Its corners, in place of rect", min_length=3, max_length=MAX_CORNERS)
    height: Inches
    kind: TerrainKind = TerrainKind.SOLID
    cover: Cover | None = _about("Heavy unless given, but light for an area")


class ObjectiveModel(Model):
    at: Place
    kind: ObjectiveKind = ObjectiveKind.HOLD
    vp: Count = 1
    radius: Inches = _about("How near a unit must be to hold it", 3)


class WeaponModel(HasTraits):
    damage: Count
    range: Band
    shots: Statistic = _about("Bonus dice, and the most targets", 0)
    apen: Count = _about("Armor piercing", 0)
    type: Skill | None = _about("The Specialization that applies")
    attribute: Attribute = Attribute.BODY
    talent: Skill | None = _about("Ranged unless given, but melee for a melee weapon")
    indirect: bool = _about("Needs no line of sight", False)
    ap_cost: Statistic | None = _about("The option attack_ap unless given")


class UnitModel(HasStatuses):
    profile: Annotated[str, RefersTo("profile")] | None = None
    side: Annotated[Name, Introduces("side")] | None = None
    at: Place | None = _about("Inches from the south-west corner")
    mind: Positive = 4
    body: Positive = 4
    spirit: Positive = 4
    armor: Count = 0
    talents: Ratings = _about("ranged, melee, athletics, willpower, leader, or a weapon's own", {})
    specializations: Ratings = _about("By weapon type; morale applies to morale checks", {})
    weapons: Weapons = _about("The first is in hand", (), json_schema_extra={"format": "sheet-row"})
    base: Annotated[Number, Field(gt=0, le=MAX_BASE)] = _about("Diameter in inches", 1)
    height: Annotated[Number, Field(gt=0)] = 1.5
    vp: Count = _about("What its loss gives each other side", 1)
    squad: Names = _about("Its followers, in acting order", ())
    wounds: dict[Attribute, Count] = _about("Damage already taken", {})
    state: StartingState = StartingState.STEADY
    initiative: Initiative | None = _about("A fixed die for every round, or a list for the first rounds")
    plan: Plan | None = _about("Orders for its turn in each round; the last list repeats")
    react: Reactions | None = _about("Reactions; it takes the first that can be done")
    soak: SoakOrder | None = _about('The attributes that take damage first, or "even"')


class SideModel(Model):
    priority: Names = _about("Who gets the best die and goes first", ())
    bonus: Names = _about("Who gets the Losing Player's AP", ())


class Circumstances(Model):
    distance: Inches | None = _about("As measured, height included; 0 is base contact")
    cover: Cover = Cover.NONE
    taking_cover: bool = False
    height: Number = _about("Inches by which the attacker is higher", 0)
    fallen: Statistic = _about("Friends already defeated this round, in sight and within 12 inches", 0)


class TargetModel(Circumstances):
    unit: UnitName


Target = Annotated[TargetModel, BeforeValidator(_target, json_schema_input_type=TargetModel | str)]
Targets = Annotated[
    tuple[Target, ...],
    Field(min_length=1, max_length=MAX_LONG_LIST),
    BeforeValidator(_listed, json_schema_input_type=list[Target] | str),
]


class AttackModel(Circumstances):
    attacker: UnitName
    weapon: WeaponName | None = _about("The one in hand unless given")
    targets: Targets
    repeat: Annotated[Whole, Field(ge=1, le=MAX_REPEAT)] = _about("Attacks, while a target stands", 1)

    def spelt_out(self) -> list[TargetModel]:
        """Each target, with the attack's circumstances wherever it gives none of its own."""
        shared = {name: getattr(self, name) for name in Circumstances.model_fields}
        return [target.model_copy(update=shared | given(target)) for target in self.targets]


class MoraleModel(Model):
    unit: UnitName
    fallen: Statistic = _about("Friends defeated this round, in sight and within 12 inches", 0)


class Scenario(ScenarioModel):
    options: Options = Field(default_factory=Options)
    table: tuple[Span, Span] = _about("Width and depth in inches", (36, 36))
    environment: Annotated[Whole, Field(ge=-MAX_STATISTIC, le=MAX_STATISTIC)] = _about("Added to every difficulty", 0)
    roster: Words = _about("CSV or XLSX files of units and weapons", (), json_schema_extra={"format": "sheet"})
    terrain: dict[Name, TerrainModel] = Field({}, max_length=MAX_PIECES)
    objectives: dict[Name, ObjectiveModel] = Field({}, max_length=MAX_OBJECTIVES)
    weapons: dict[Annotated[Name, Defines("weapon")], WeaponModel] = Field({}, max_length=MAX_WEAPONS)
    profiles: dict[Annotated[Name, Defines("profile")], UnitModel] = Field({}, max_length=MAX_UNITS)
    units: dict[Annotated[Name, Defines("unit")], UnitModel] = Field({}, max_length=MAX_UNITS)
    sides: dict[Annotated[Name, RefersTo("side")], SideModel] = Field({}, max_length=MAX_SHORT_LIST)
    attack: AttackModel | None = _about("One attack, with no table")
    morale: MoraleModel | None = _about("One morale check, with no table")

    def completed(self, context: Context) -> "Scenario":
        from fracas.rulesets.infinite_frontiers.scenario.roster import with_rosters  # It reads rows into these models.

        with with_rosters(self, context) as whole:
            return whole


def given(model: Model) -> dict[str, Any]:
    """The fields that were written, as against defaults."""
    return {name: value for name, value in model if name in model.model_fields_set}

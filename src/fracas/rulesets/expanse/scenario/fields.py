"""The scenario file: ships, their crews and their orders."""

import re
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import AfterValidator, BeforeValidator, Field

from fracas.engine import (
    ONE_OR_MORE,
    Context,
    Count,
    Defines,
    HasStatuses,
    HasTraits,
    Introduces,
    Model,
    Name,
    RefersTo,
    ScenarioModel,
    Whole,
    short_for,
)
from fracas.engine.schema import MAX_ROUNDS
from fracas.files.text import squashed
from fracas.rulesets.expanse.rules.terms import (
    REACTOR,
    Band,
    Condition,
    Damage,
    DoctrineName,
    Fate,
    Guided,
    Loss,
    Lurk,
    Role,
    Size,
    Stunt,
    Warfare,
    WeaponType,
    Wish,
)

T = TypeVar("T")

USUAL_ROUNDS = 10
USUAL_COMPETENCE = 2
USUAL_FORTUNE = 15
MAX_SHIPS = 40
MAX_WEAPONS = 40
MAX_CREW = 60
MAX_IN_FLIGHT = 100
MAX_SCORE = 50
MAX_PROGRESS = 9
MAX_LEAD = 100_000
#: In a `range` order, the key that stands for the ship's target. No ship can have this name.
THE_TARGET = ""

Score = Annotated[Whole, Field(ge=-MAX_SCORE, le=MAX_SCORE)]
RoundNumber = Annotated[Whole, Field(ge=1, le=MAX_ROUNDS)]


def _dice(text: str) -> str:
    return str(Damage.parse(text))


def _as_spelt(value: Any) -> Any:
    """`Per Round` is `per-round`, and `"12"` is 12."""
    if not isinstance(value, str):
        return value
    text = "-".join(value.lower().replace("_", " ").replace("-", " ").split())
    return int(value) if re.fullmatch(r" *[0-9]{1,9} *", value) else text


_Spelt = BeforeValidator(_as_spelt)
_ShipName = Annotated[Name, RefersTo("ship")]
_WeaponName = Annotated[Name, RefersTo("weapon")]
_Compartment = Annotated[Name, RefersTo("compartment")]
#: A weapon's name, or the reactor.
_System = Annotated[_WeaponName, AfterValidator(lambda name: REACTOR if squashed(name) == REACTOR else name)]
_Systems = Annotated[tuple[_System, ...], Field(max_length=MAX_WEAPONS + 1)]
_ByShip = Annotated[dict[_ShipName, T], Field(max_length=MAX_SHIPS)]
_Lead = Annotated[Count, Field(le=MAX_LEAD)]


class Options(Model):
    fortune_on_dice: bool = Field(
        default=False, description="Named crew may spend Fortune to turn a die of a test that they fail or lose"
    )
    guidance: Annotated[Literal["first", "all"], _Spelt] = "first"
    chase_tn: Score = 11
    escape_lead: Annotated[Whole, Field(ge=1)] = 15
    ew_shared: bool = False
    arcs: bool = True
    torpedo_modifiers: Annotated[Literal["arrival", "launch"], _Spelt] = "arrival"
    defense_rolls: Annotated[Literal["per-attack", "per-round"], _Spelt] = "per-attack"
    point_defense_tn: Annotated[Literal[10, 12], _Spelt] = 10
    plasma: Annotated[Literal["hit", "lasting"], _Spelt] = "hit"
    buy_off_dice: Annotated[Count, Field(le=10)] = 2
    losses: Annotated[Literal["chosen", "random"], _Spelt] = "chosen"
    loss_cap: Annotated[Literal["current", "ever"], _Spelt] = "current"
    targeted_serious: Annotated[Literal["any", "earned"], _Spelt] = "any"
    helm: Annotated[Literal["larger", "holder"], _Spelt] = "larger"
    compartments: Annotated[Literal["random", "chosen"], _Spelt] = "random"
    serious_repair: Annotated[Literal[5, 10], _Spelt] = 5
    double_duty: Annotated[Count, Field(le=MAX_SCORE)] = 0
    surprise: Annotated[Count, Field(le=MAX_SCORE)] = 2


class WeaponSpec(HasTraits):
    type: WeaponType
    ammo: Count | None = Field(default=None, description="Shots left; unlimited if not given")
    damage: Annotated[str, AfterValidator(_dice)] | None = Field(
        default=None, description="Its own dice, such as 5d6 or 3d6+1"
    )


class PersonSpec(HasTraits):
    role: Annotated[tuple[Role, ...] | None, ONE_OR_MORE] = Field(
        default=None, description="One, or a list", max_length=len(Role)
    )
    leadership: Score | None = Field(default=None, description="Their own skill, like the next four; else the ship's")
    piloting: Score | None = None
    technology: Score | None = None
    engineering: Score | None = None
    set_up_bonus: Score | None = None
    stamina: Score = Field(default=0, description="Constitution, +2 with the Stamina focus")
    toughness: Score = 0
    fortune: Count = USUAL_FORTUNE
    compartment: Annotated[Name, Introduces("compartment")] = "ops"
    condition: Condition = Condition.NONE


class LossCounts(Model):
    collateral: Whole = 0
    hull: Whole = 0
    maneuverability: Whole = 0
    sensors: Whole = 0
    weapons: Whole = 0


class StuntOrder(Model):
    stunt: Stunt
    sp: Count | None = Field(default=None, description="The most to spend on it")
    at: _ShipName | None = None
    test: Guided | None = Field(default=None, description="The test that Guidance helps")


class ShotOrder(Model):
    weapon: _WeaponName
    at: _ShipName | None = None
    loss: Loss | None = Field(default=None, description="Makes it a targeted attack")
    system: _WeaponName | None = Field(default=None, description="The victim's weapon to put offline")


class TorpedoSpec(ShotOrder):
    at: _ShipName
    launched: Band = Field(default=Band.LONG, description="The range that it was fired from")
    arrives: RoundNumber = Field(default=1, description="The round in which it arrives")
    lead: Annotated[_Lead, Field(ge=1)] | None = Field(
        default=None, description="In place of arrives: the lead of a target that is running from it"
    )


class HoldSpec(Model):
    ship: _ShipName
    weapon: _WeaponName | None = Field(default=None, description="The grappler; by default the first that works")


_Weapon = Annotated[WeaponSpec, short_for("type")]
_Stunt = Annotated[StuntOrder, short_for("stunt")]
_Shot = Annotated[ShotOrder, short_for("weapon")]
_Hold = Annotated[HoldSpec, short_for("ship")]
_Wishes = Annotated[
    dict[Annotated[str, RefersTo("ship")], Wish],
    Field(max_length=MAX_SHIPS),
    BeforeValidator(short_for(THE_TARGET).func, json_schema_input_type=Wish | dict[str, Wish]),
]


class Orders(Model):
    """One round's orders. What is left out goes to a person, or to doctrine."""

    lurk: Lurk | None = Field(default=None, description="What it does while it is undetected")
    target: _ShipName | None = None
    stunts: tuple[_Stunt, ...] | None = Field(default=None, description="Bought in this order", max_length=20)
    range: _Wishes | None = Field(default=None, description="The band wished for: toward the target, or by ship")
    maneuver_g: Whole | None = Field(default=None, description="High-G bonus to maneuver tests, 0 to 6")
    flee: bool | None = None
    release: bool | None = Field(default=None, description="Let go of a grappled ship")
    ew: Warfare | None = Field(default=None, description="What the electronic warfare bonus goes to")
    fire: tuple[_Shot, ...] | None = Field(default=None, max_length=2 * MAX_WEAPONS)
    outrun: bool | None = Field(default=None, description="Run from torpedoes launched this round")
    evasion_g: Whole | None = Field(default=None, description="High-G bonus to evasion, 0 to 6")
    roll_over: Count | None = Field(default=None, description="Give up when hits of this many dice are about to land")
    losses: tuple[Loss, ...] | None = Field(default=None, description="The normal losses to take first", max_length=20)
    serious_at: Count | None = Field(default=None, description="Take a serious loss when this much damage remains")
    serious: _Systems | None = Field(default=None, description="Weapons, or the reactor, to give up first")
    collateral: tuple[_Compartment, ...] | None = Field(
        default=None, description='The compartments to strike first, with compartments = "chosen"', max_length=MAX_CREW
    )
    repair: tuple[Loss, ...] | None = Field(default=None, description="Repair only these, in order", max_length=20)
    finish: Fate | None = Field(default=None, description="The fate of the ships that it takes out")
    fortune: Count | None = Field(
        default=None, description="The most Fortune to spend on one test, with fortune_on_dice"
    )


class StandingOrders(Orders):
    round: dict[RoundNumber, Orders] = Field(default={}, description="Replaces single orders in one round")

    def in_round(self, number: int | None) -> Orders:
        if number not in self.round:
            return self
        changes = self.round[number]
        return self.model_copy(update={key: getattr(changes, key) for key in changes.model_fields_set})


class ShipSpec(HasStatuses):
    size: Size
    side: Annotated[Name, Introduces("side")] | None = Field(default=None, description="By default the ship's own name")
    doctrine: DoctrineName | None = None
    status: Annotated[Literal["active", "crippled", "helpless", "rolled-over"], _Spelt] = Field(
        default="active", description="Unless active, it is out of the fight from the start"
    )
    sensors: Score = 0
    competence: Score = Field(default=USUAL_COMPETENCE, description="The crew's skill wherever none is given")
    leadership: Score | None = None
    piloting: Score | None = None
    technology: Score | None = None
    engineering: Score | None = None
    set_up_bonus: Score | None = Field(default=None, description="The captain's Intelligence, +2 with Leadership")
    hull: Size | None = Field(default=None, description="Hull category; by default the ship's size")
    plating: Score = Field(default=0, description="Added to every Hull total")
    headcount: Whole | None = Field(default=None, description="Everyone aboard, named crew included")
    juice: bool = True
    weapons: dict[Annotated[Name, Defines("weapon")], _Weapon] = Field(default={}, max_length=MAX_WEAPONS)
    crew: dict[Name, PersonSpec] = Field(default={}, max_length=MAX_CREW)
    losses: LossCounts = Field(default_factory=LossCounts, description="Normal losses at the start")
    offline: _Systems = Field(default=(), description="Weapons, or the reactor, that start offline")
    repair_progress: Annotated[Count, Field(le=MAX_PROGRESS)] = Field(
        default=0, description="Damage control's progress at the start"
    )
    in_flight: tuple[TorpedoSpec, ...] = Field(
        default=(), description="Its torpedoes that are already flying", max_length=MAX_IN_FLIGHT
    )
    leads: _ByShip[_Lead] = Field(default={}, description="Its lead over each enemy that it is already fleeing")
    holding: _Hold | None = Field(default=None, description="The ship that it has already grappled")
    arrives: RoundNumber = Field(default=1, description="The round in which it joins the fight")
    undetected: bool = Field(default=False, description="Its enemies do not know that it is there")
    orders: StandingOrders = Field(default_factory=StandingOrders)

    def working_grapplers(self) -> list[str]:
        grapplers = (name for name, weapon in self.weapons.items() if weapon.type is WeaponType.GRAPPLER)
        return [name for name in grapplers if name not in self.offline]


class Scenario(ScenarioModel):
    options: Options = Field(default_factory=Options)
    range: Band = Field(default=Band.LONG, description="The range between every pair of ships")
    ranges: _ByShip[_ByShip[Band]] = Field(default={}, description="Exceptions, as ranges.A.B in either order")
    doctrine: DoctrineName = Field(default=DoctrineName.COMPETENT, description="Takes the decisions that have no order")
    ships: dict[Annotated[Name, Defines("ship")], ShipSpec] = Field(max_length=MAX_SHIPS)

    def completed(self, context: Context) -> Self:
        ships = {name: ship.model_copy(update={"side": self.side_of(name)}) for name, ship in self.ships.items()}
        return self.model_copy(update={"ships": ships})

    def side_of(self, name: str) -> str:
        return self.ships[name].side or name

    def stated_band(self, one: str, other: str) -> Band | None:
        return self.ranges.get(one, {}).get(other) or self.ranges.get(other, {}).get(one)

    def all_orders(self) -> list[Orders]:
        return [each for spec in self.ships.values() for each in (spec.orders, *spec.orders.round.values())]

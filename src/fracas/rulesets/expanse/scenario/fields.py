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
    about,
    common,
    short_for,
)
from fracas.engine.schema import Rounds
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
    fortune_on_dice: bool = about("Named crew may spend Fortune to turn a die of a test that they fail or lose", False)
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
    type: WeaponType = common("Sets its range and its damage", rule="EX-23")
    ammo: Count | None = common("Shots left", None, unset="unlimited")
    damage: Annotated[str, AfterValidator(_dice)] | None = about(
        "Its own dice, such as 5d6 or 3d6+1", None, rule="EX-38", unset="its type's"
    )


class PersonSpec(HasTraits):
    role: Annotated[tuple[Role, ...] | None, ONE_OR_MORE] = common(
        "captain, pilot, sensors, weapons or engineer; several between commas", None, rule="EX-2", max_length=len(Role)
    )
    leadership: Score | None = about("Their own, as captain", None, rule="EX-3", unset="the ship's")
    piloting: Score | None = about("Their own, as pilot", None, rule="EX-16", unset="the ship's")
    technology: Score | None = about("Their own, at the sensors", None, rule="EX-21", unset="the ship's")
    engineering: Score | None = about("Their own, as engineer", None, rule="EX-52", unset="the ship's")
    set_up_bonus: Score | None = about(
        "Their Intelligence, +2 with Leadership", None, rule="EX-13", unset="the ship's", title="Set-Up bonus"
    )
    stamina: Score = common("Constitution, +2 with the Stamina focus", 0, rule="EX-18")
    toughness: Score = common("Taken off the damage that they suffer", 0, rule="EX-43")
    fortune: Count = common("Spent to buy off harm to them", USUAL_FORTUNE, rule="EX-43")
    compartment: Annotated[Name, Introduces("compartment")] = about(
        "Collateral strikes one compartment at a time", "ops", rule="EX-43"
    )
    condition: Condition = about("How they are hurt at the start", Condition.NONE, rule="EX-43")


class LossCounts(Model):
    collateral: Whole = about("Losses of this kind so far", 0, rule="EX-43")
    hull: Whole = about("Losses of this kind so far", 0, rule="EX-44")
    maneuverability: Whole = about("Losses of this kind so far", 0, rule="EX-45")
    sensors: Whole = about("Losses of this kind so far", 0, rule="EX-46")
    weapons: Whole = about("Losses of this kind so far", 0, rule="EX-47")


class StuntOrder(Model):
    stunt: Stunt = about("What the captain's SP buy", rule="EX-3")
    sp: Count | None = about("The most to spend on it", None, title="SP")
    at: _ShipName | None = about("The enemy that it is used on", None, unset="the target")
    test: Guided | None = about("The test that Guidance helps", None)


class ShotOrder(Model):
    weapon: _WeaponName = about("The weapon to fire", rule="EX-23")
    at: _ShipName | None = about("The ship to fire at", None, unset="the target")
    loss: Loss | None = about("Makes it a targeted attack", None, rule="EX-24")
    system: _WeaponName | None = about("The victim's weapon to put offline", None)


class TorpedoSpec(ShotOrder):
    at: _ShipName = about("The ship that it is flying at", rule="EX-31")
    launched: Band = about("The range that it was fired from", Band.LONG)
    arrives: Rounds = about("The round in which it arrives", 1)
    lead: Annotated[_Lead, Field(ge=1)] | None = about(
        "In place of arrives: the lead of a target that is running from it", None
    )


class HoldSpec(Model):
    ship: _ShipName = about("The ship that is held", rule="EX-25")
    weapon: _WeaponName | None = about("The grappler; by default the first that works", None)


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

    lurk: Lurk | None = about("What it does while it is undetected", None)
    target: _ShipName | None = about("The enemy that it faces", None)
    stunts: tuple[_Stunt, ...] | None = about("Bought in this order", None, rule="EX-3", max_length=20)
    range: _Wishes | None = about("The band wished for: toward the target, or by ship", None, rule="EX-15")
    maneuver_g: Whole | None = about("High-G bonus to maneuver tests, 0 to 6", None, rule="EX-17", title="Maneuver G")
    flee: bool | None = about("Whether it runs from the fight", None, rule="EX-20")
    release: bool | None = about("Let go of a grappled ship", None, rule="EX-25")
    ew: Warfare | None = about(
        "What the electronic warfare bonus goes to", None, rule="EX-21", title="Electronic warfare"
    )
    fire: tuple[_Shot, ...] | None = about("Its shots, in order", None, rule="EX-23", max_length=2 * MAX_WEAPONS)
    outrun: bool | None = about("Run from torpedoes launched this round", None, rule="EX-32")
    evasion_g: Whole | None = about("High-G bonus to evasion, 0 to 6", None, rule="EX-36", title="Evasion G")
    roll_over: Count | None = about("Give up when hits of this many dice are about to land", None, rule="EX-51")
    losses: tuple[Loss, ...] | None = about("The normal losses to take first", None, rule="EX-42", max_length=20)
    serious_at: Count | None = about("Take a serious loss when this much damage remains", None)
    serious: _Systems | None = about("Weapons, or the reactor, to give up first", None)
    collateral: tuple[_Compartment, ...] | None = about(
        'The compartments to strike first, with compartments = "chosen"', None, max_length=MAX_CREW
    )
    repair: tuple[Loss, ...] | None = about("Repair only these, in order", None, rule="EX-52", max_length=20)
    finish: Fate | None = about("The fate of the ships that it takes out", None, rule="EX-50")
    fortune: Count | None = about("The most Fortune to spend on one test, with fortune_on_dice", None)


class StandingOrders(Orders):
    round: dict[Rounds, Orders] = about("Replaces single orders in one round", {})

    def in_round(self, number: int | None) -> Orders:
        if number not in self.round:
            return self
        changes = self.round[number]
        return self.model_copy(update={key: getattr(changes, key) for key in changes.model_fields_set})


class ShipSpec(HasStatuses):
    size: Size = common("Sets its Hull and the crew that it needs", rule="EX-39")
    side: Annotated[Name, Introduces("side")] | None = common(
        "Ships of one side fight together", None, unset="its own name"
    )
    doctrine: DoctrineName | None = about("How the computer plays it", None, unset="the fight's")
    status: Annotated[Literal["active", "crippled", "helpless", "rolled-over"], _Spelt] = about(
        "Unless active, it is out of the fight from the start", "active"
    )
    sensors: Score = common("Added to electronic warfare and point defense", 0, rule="EX-21")
    competence: Score = common("The crew's skill wherever none is given", USUAL_COMPETENCE, rule="EX-2")
    leadership: Score | None = common("The captain's, for Command tests", None, rule="EX-3", unset="competence")
    piloting: Score | None = common("The pilot's, to maneuver and evade", None, rule="EX-16", unset="competence")
    technology: Score | None = common("The sensor operator's", None, rule="EX-21", unset="competence")
    engineering: Score | None = common("The engineer's, for damage control", None, rule="EX-52", unset="competence")
    set_up_bonus: Score | None = about(
        "The captain's Intelligence, +2 with Leadership", None, rule="EX-13", unset="competence", title="Set-Up bonus"
    )
    hull: Size | None = about("Its Hull category", None, rule="EX-39", unset="its size")
    plating: Score = about("Added to every Hull total", 0, rule="EX-38")
    headcount: Whole | None = about("Everyone aboard, named crew included", None, rule="EX-39", unset="optimum crew")
    juice: bool = about("Whether the crew have it, against high-G", True, rule="EX-19")
    weapons: dict[Annotated[Name, Defines("weapon")], _Weapon] = common(
        "What it fires", {}, rule="EX-23", max_length=MAX_WEAPONS
    )
    crew: dict[Annotated[Name, Defines("person")], PersonSpec] = common(
        "Only named crew are hurt by high-G and Collateral", {}, rule="EX-2", max_length=MAX_CREW
    )
    losses: LossCounts = about("Normal losses at the start", rule="EX-40", default_factory=LossCounts)
    offline: _Systems = about("Weapons, or the reactor, that start offline", ())
    repair_progress: Annotated[Count, Field(le=MAX_PROGRESS)] = about(
        "Damage control's progress at the start", 0, rule="EX-52"
    )
    in_flight: tuple[TorpedoSpec, ...] = about(
        "Its torpedoes that are already flying", (), rule="EX-31", max_length=MAX_IN_FLIGHT
    )
    leads: _ByShip[_Lead] = about("Its lead over each enemy that it is already fleeing", {}, rule="EX-20")
    holding: _Hold | None = about("The ship that it has already grappled", None, rule="EX-25")
    arrives: Rounds = about("The round in which it joins the fight", 1)
    undetected: bool = about("Its enemies do not know that it is there", False, rule="EX-R26")
    orders: StandingOrders = about("Decisions taken ahead of time", default_factory=StandingOrders)

    def working_grapplers(self) -> list[str]:
        grapplers = (name for name, weapon in self.weapons.items() if weapon.type is WeaponType.GRAPPLER)
        return [name for name in grapplers if name not in self.offline]


class Scenario(ScenarioModel):
    rounds: Rounds | None = common("The most rounds to fight", None, rule="EX-1", unset=str(USUAL_ROUNDS))
    options: Options = about("Switches for the rulings that can be disputed", default_factory=Options)
    range: Band = common("Between every pair of ships, at the start", Band.LONG, rule="EX-14")
    ranges: _ByShip[_ByShip[Band]] = about("Exceptions, as ranges.A.B in either order", {})
    doctrine: DoctrineName = about("Takes the decisions that have no order", DoctrineName.COMPETENT)
    ships: dict[Annotated[Name, Defines("ship")], ShipSpec] = common(
        "Each side needs at least one", max_length=MAX_SHIPS
    )

    def completed(self, context: Context) -> Self:
        ships = {name: ship.model_copy(update={"side": self.side_of(name)}) for name, ship in self.ships.items()}
        return self.model_copy(update={"ships": ships})

    def side_of(self, name: str) -> str:
        return self.ships[name].side or name

    def stated_band(self, one: str, other: str) -> Band | None:
        return self.ranges.get(one, {}).get(other) or self.ranges.get(other, {}).get(one)

    def all_orders(self) -> list[Orders]:
        return [each for spec in self.ships.values() for each in (spec.orders, *spec.orders.round.values())]

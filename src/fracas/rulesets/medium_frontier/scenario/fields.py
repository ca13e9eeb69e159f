"""The fields of a scenario file."""

from fractions import Fraction
from typing import Annotated, TypeVar

from pydantic import BeforeValidator, Field

from fracas.engine import (
    IN_TEXT,
    Amount,
    Count,
    HasStatuses,
    HasTraits,
    Keyword,
    Model,
    Name,
    ScenarioModel,
    Whole,
    about,
    common,
    short_for,
)
from fracas.engine.schema import Defines, Introduces, RefersTo

T = TypeVar("T")

MAX_PLAYERS = 12
MAX_CARDS = 60
#: Finding supports and sharing them out is a search, so each player has only so many cards that take part in it.
MAX_WORKBOOK_CARDS, MAX_RAYGUNS = 24, 8
MAX_SUPPORTS = 20
MAX_CUBES = 20
MAX_SHEETS = 30
MAX_SHEET_ROWS = 2_000
MAX_ORDERS = 100


class Place(Keyword):
    """MF-6: a site hex, or a space."""

    SITE = "site"
    SPACE = "space"


class RadiatorSide(Keyword):
    LIGHT = "light"
    HEAVY = "heavy"


def _listed(value: object) -> object:
    return [value] if isinstance(value, str) else value


Several = Annotated[
    list[T], Field(max_length=MAX_ORDERS), BeforeValidator(_listed, json_schema_input_type=list[str] | str)
]
#: The players are all who are named as owners, or in the order of play.
Owner = Annotated[Name, Introduces("player")]
PlayerName = Annotated[Name, RefersTo("player")]
StackName = Annotated[Name, RefersTo("stack")]
CardName = Annotated[Name, RefersTo("card")]
Cards = Several[CardName]
Stacks = Several[StackName]
Players = Several[PlayerName]
Supports = Annotated[
    list[Cards], Field(max_length=MAX_SUPPORTS), BeforeValidator(_listed, json_schema_input_type=list[Cards] | str)
]


class Options(Model):
    fuel_track: Annotated[list[Annotated[Whole, Field(ge=1)]], Field(max_length=100)] = Field(
        default=[9, 6, 4, 3, 3, 2, 2, 2, 2, 2]
    )
    chemical_consumption: Amount = Fraction(10)
    chemical_thrust: Count = 15
    site_size_for_all: bool = False
    pool_fuel_hits: bool = False
    interceptor_survives: bool = False
    evader_attacks: bool = False
    mutual_ground_once: bool = False
    capture_takes_claim: bool = True
    interrupt_locks: bool = False


class SiteEntry(HasTraits):
    size: Count = common("A landed stack needs more acceleration than this to lift off", rule="MF-24")
    liftoff: Amount | None = about("The share of a burn that lifting off costs", None, rule="MF-R4", unset="by size")
    claim: Owner | None = about("Who holds the claim", None, rule="MF-3", unset="the factory's owner")


class FactoryEntry(HasStatuses):
    owner: Owner = common("Whose factory it is", rule="MF-8")
    cubes: Annotated[Whole, Field(ge=0, le=MAX_CUBES)] = common("Each cube fires one beam", 2, rule="MF-31")


class TrackEntry(Model):
    factories: Count | None = about("Factories in the whole game, this one included", None, rule="MF-61")
    end_at: Count | None = about("The number of factories that ends the game", None, rule="MF-61")


class PlayerEntry(HasTraits):
    infamy: Count = about("Points of infamy so far", 0, rule="MF-54")
    water: Count = about("Water tanks in hand, with which to pay off infamy", 0, rule="MF-58")
    stacks_elsewhere: Count = about("Stacks far from here, which count toward the limit of three", 0, rule="MF-19")


class ActionEntry(Model):
    kind: str = about(
        "What the phasing player attempts",
        "claim-jump",
        rule="MF-3",
        json_schema_extra={"enum": ["claim-jump", "other"]},
    )
    at: Place | None = about("Where it is attempted", None, rule="MF-6")
    needs: Cards = about("Cards that must be there, and working, for the action to succeed", [])


class CardEntry(HasStatuses):
    card: Name | None = about(
        "Its name in a card sheet; other fields override the sheet's",
        None,
        json_schema_extra={"format": "sheet-row", "x-inherits": True},
    )
    side: RadiatorSide = about("Which side of a sheet's radiator is up", RadiatorSide.LIGHT)
    mass: Count = common("Adds to its stack's mass", 0, rule="MF-43")
    rad_hard: Count | None = common("An attack must beat this to destroy it", None, rule="MF-37", title="Rad-hard")
    thrust: Count | None = common("Makes the card a thruster", None, rule="MF-22")
    consumption: Amount = common("Fuel steps for a whole burn", Fraction(0), rule="MF-22")
    afterburn: Count | None = about("Fuel steps that buy 1 more acceleration", None, rule="MF-22")
    thrust_mod: Whole = about("Added to the thrust of a thruster that it supports", 0)
    fuel_mod: Amount = about("Multiplies the consumption of a thruster that it supports", Fraction(1))
    solar: bool = about("Whether it depends on sunlight", False)
    crew: bool = common("Crew never ram, and can fight on the ground", False, rule="MF-23")
    raygun: bool = common("It fires a beam while its supports work", False, rule="MF-31")
    buggy: bool = common("It can attack on the ground", False, rule="MF-28")
    supports: Supports | None = about("Cards that it needs; an inner list gives alternatives", None, rule="MF-32")
    stack: HasTraits = about("What it gives its whole stack while it works", default_factory=HasTraits)


class StackEntry(HasStatuses):
    owner: Owner = common("The player whose stack it is", rule="MF-7")
    at: Place | None = common("Landed, or in the space beside the site", None, rule="MF-6", unset="the site, if any")
    fuel: Amount = common("In tanks, such as 2.5 or 2 2/3", Fraction(0), rule="MF-63")
    cards: dict[
        Annotated[Name, Defines("card")],
        Annotated[CardEntry, BeforeValidator(short_for("card").func, json_schema_input_type=CardEntry | str)],
    ] = common("What the stack is made of", {}, rule="MF-19", max_length=MAX_CARDS)


class FormEntry(Model):
    source: StackName = about("The stack that they leave", rule="MF-19", alias="from")
    cards: Cards = about("The cards that move", [], rule="MF-19")
    fuel: Amount = about("In tanks", Fraction(0))


class BeamEntry(Model):
    by: CardName = about("A raygun card, or factory")
    at: Annotated[str, RefersTo("card"), IN_TEXT] = about("A card, STACK.fuel, factory, or none to hold fire")


class CombatEntry(Model):
    attacker: PlayerName | None = about("The phasing player; anyone else makes this an interrupt", None, rule="MF-14")
    defender: PlayerName | None = about("Needed if there are more than two players", None, rule="MF-7")
    at: Place | None = about("Where it is fought", None, rule="MF-6")
    scripted: bool | Players = about("True, or the players who do only what is ordered", False)
    form: dict[Annotated[Name, Introduces("stack")], FormEntry] = about(
        "Cards and fuel to move into a stack", {}, rule="MF-19", max_length=MAX_ORDERS
    )
    stay_out: Stacks = about("The attacker's stacks, or factory, that take no part", [], rule="MF-9")
    discard: Cards = about("Cards that are thrown away", [], rule="MF-20")
    jettison: dict[StackName, Amount] = about("Tanks that each stack dumps", {}, rule="MF-20", max_length=MAX_ORDERS)
    thruster: dict[StackName, CardName] = about(
        "Each stack's thruster, or chemical", {}, rule="MF-62", max_length=MAX_ORDERS
    )
    ram: dict[StackName, StackName] = about("Each stack's target, or none", {}, rule="MF-21", max_length=MAX_ORDERS)
    miss: Stacks = about("Rammers that miss on purpose", [])
    ground: dict[StackName, Stacks] = about("Each stack's targets, best first", {}, rule="MF-27", max_length=MAX_ORDERS)
    evade: Stacks = about("Stacks that evade a ground attack if they can", [], rule="MF-29")
    beams: list[BeamEntry] = about("In order of declaration", [], rule="MF-34", max_length=MAX_ORDERS)
    capture: bool | None = about("Whether crew who storm the factory take it or wreck it", None, rule="MF-53")
    pay: Players = about("Players who pay off the combat's point of infamy if they may", [], rule="MF-58")


class Scenario(ScenarioModel):
    options: Options = about("Switches for the rulings that can be disputed", default_factory=Options)
    phasing: Owner = common("Whose turn it is, and so who attacks", rule="MF-11")
    turn_order: Several[Owner] = about("Needed only if several players interrupt", [], rule="MF-15")
    solar: Whole = common("2 at Mercury, 0 at Earth, -2 at Ceres, -6 at Neptune", 0, title="Solar modifier")
    card_sheets: Annotated[
        list[str], Field(max_length=MAX_SHEETS), BeforeValidator(_listed, json_schema_input_type=list[str] | str)
    ] = about("Files of cards, relative to this one", [], json_schema_extra={"format": "sheet"})
    site: SiteEntry | None = common("Leave it out for open space", None, rule="MF-6")
    factory: FactoryEntry | None = common("It stands at the site, and fires beams", None, rule="MF-8")
    track: TrackEntry = about("The count of factories that ends the game", rule="MF-61", default_factory=TrackEntry)
    players: dict[Owner, PlayerEntry] = about(
        "Each player's infamy and water", {}, rule="MF-54", max_length=MAX_PLAYERS
    )
    action: ActionEntry | None = about("What the phasing player attempts, and others may interrupt", None, rule="MF-14")
    stacks: dict[Annotated[Name, Defines("stack")], StackEntry] = common(
        "Each player has at most three", {}, rule="MF-19", max_length=3 * MAX_PLAYERS
    )
    combats: dict[Name, CombatEntry] = about(
        "Orders; without any, the computer fights one attack", {}, rule="MF-18", max_length=MAX_PLAYERS + 1
    )

    @property
    def usual_place(self) -> Place:
        return Place.SITE if self.site else Place.SPACE

"""The fields of a scenario file."""

from fractions import Fraction
from typing import Annotated, TypeVar

from pydantic import BeforeValidator, Field

from fracas.engine import Amount, Count, HasStatuses, HasTraits, Keyword, Model, Name, ScenarioModel, Whole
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
    size: Count
    liftoff: Amount | None = Field(
        default=None, description="The share of a burn that lifting off costs; by size if omitted"
    )
    claim: Owner | None = Field(
        default=None, description="Who holds the claim: the factory's owner if omitted, else none"
    )


class FactoryEntry(HasStatuses):
    owner: Owner
    cubes: Annotated[Whole, Field(ge=0, le=MAX_CUBES)] = Field(default=2, description="Each cube fires one beam")


class TrackEntry(Model):
    factories: Count | None = Field(default=None, description="Factories in the whole game, this one included")
    end_at: Count | None = Field(default=None, description="The number of factories that ends the game")


class PlayerEntry(HasTraits):
    infamy: Count = 0
    water: Count = Field(default=0, description="Water tanks in hand, with which to pay off infamy")
    stacks_elsewhere: Count = Field(
        default=0, description="Stacks far from here, which count toward the limit of three"
    )


class ActionEntry(Model):
    kind: str = Field(default="claim-jump", json_schema_extra={"enum": ["claim-jump", "other"]})
    at: Place | None = None
    needs: Cards = Field(default=[], description="Cards that must be there, and working, for the action to succeed")


class CardEntry(HasStatuses):
    card: Name | None = Field(
        default=None,
        description="Its name in a card sheet; other fields override the sheet's",
        json_schema_extra={"format": "sheet-row"},
    )
    side: RadiatorSide = Field(default=RadiatorSide.LIGHT, description="Which side of a sheet's radiator is up")
    mass: Count = 0
    rad_hard: Count | None = Field(default=None, description="Radiation hardness; required unless a sheet gives it")
    thrust: Count | None = Field(default=None, description="Makes the card a thruster")
    consumption: Amount = Field(default=Fraction(0), description="Fuel steps for a whole burn")
    afterburn: Count | None = Field(default=None, description="Fuel steps that buy 1 more acceleration")
    thrust_mod: Whole = Field(default=0, description="Added to the thrust of a thruster that it supports")
    fuel_mod: Amount = Field(
        default=Fraction(1), description="Multiplies the consumption of a thruster that it supports"
    )
    solar: bool = False
    crew: bool = False
    raygun: bool = False
    buggy: bool = False
    supports: Supports | None = Field(default=None, description="Cards that it needs; an inner list gives alternatives")
    stack: HasTraits = Field(default_factory=HasTraits, description="What it gives its whole stack while it works")


def _from_a_sheet(value: object) -> object:
    return {"card": value} if isinstance(value, str) else value


class StackEntry(HasStatuses):
    owner: Owner
    at: Place | None = None
    fuel: Amount = Field(default=Fraction(0), description="In tanks")
    cards: dict[
        Annotated[Name, Defines("card")],
        Annotated[CardEntry, BeforeValidator(_from_a_sheet, json_schema_input_type=CardEntry | str)],
    ] = Field(default={}, max_length=MAX_CARDS)


class FormEntry(Model):
    source: StackName = Field(alias="from")
    cards: Cards = Field(default=[])
    fuel: Amount = Field(default=Fraction(0), description="In tanks")


class BeamEntry(Model):
    by: CardName = Field(description="A raygun card, or factory")
    at: Annotated[str, RefersTo("card")] = Field(description="A card, STACK.fuel, factory, or none to hold fire")


class CombatEntry(Model):
    attacker: PlayerName | None = Field(
        default=None, description="The phasing player; anyone else makes this an interrupt"
    )
    defender: PlayerName | None = None
    at: Place | None = None
    scripted: bool | Players = Field(default=False, description="True, or the players who do only what is ordered")
    form: dict[Annotated[Name, Introduces("stack")], FormEntry] = Field(
        default={}, max_length=MAX_ORDERS, description="Cards and fuel to move into a stack"
    )
    stay_out: Stacks = Field(default=[], description="The attacker's stacks, or factory, that take no part")
    discard: Cards = Field(default=[], description="Cards that are thrown away")
    jettison: dict[StackName, Amount] = Field(
        default={}, max_length=MAX_ORDERS, description="Tanks that each stack dumps"
    )
    thruster: dict[StackName, CardName] = Field(
        default={}, max_length=MAX_ORDERS, description="Each stack's thruster, or chemical"
    )
    ram: dict[StackName, StackName] = Field(
        default={}, max_length=MAX_ORDERS, description="Each stack's target, or none"
    )
    miss: Stacks = Field(default=[], description="Rammers that miss on purpose")
    ground: dict[StackName, Stacks] = Field(
        default={}, max_length=MAX_ORDERS, description="Each stack's targets, best first"
    )
    evade: Stacks = Field(default=[], description="Stacks that evade a ground attack if they can")
    beams: list[BeamEntry] = Field(default=[], max_length=MAX_ORDERS, description="In order of declaration")
    capture: bool | None = Field(default=None, description="Whether crew who storm the factory take it or wreck it")
    pay: Players = Field(default=[], description="Players who pay off the combat's point of infamy if they may")


class Scenario(ScenarioModel):
    options: Options = Field(default_factory=Options)
    phasing: Owner = Field(description="Whose turn it is")
    turn_order: Several[Owner] = Field(default=[], description="Needed only if several players interrupt")
    solar: Whole = Field(
        default=0, description="The solar modifier: 2 at Mercury, 0 at Earth, -2 at Ceres, -6 at Neptune"
    )
    card_sheets: Annotated[
        list[str], Field(max_length=MAX_SHEETS), BeforeValidator(_listed, json_schema_input_type=list[str] | str)
    ] = Field(default=[], description="Files of cards, relative to this one", json_schema_extra={"format": "sheet"})
    site: SiteEntry | None = Field(default=None, description="Omit it for open space")
    factory: FactoryEntry | None = None
    track: TrackEntry = Field(default_factory=TrackEntry)
    players: dict[Owner, PlayerEntry] = Field(default={}, max_length=MAX_PLAYERS)
    action: ActionEntry | None = Field(
        default=None, description="What the phasing player attempts, and others may interrupt"
    )
    stacks: dict[Annotated[Name, Defines("stack")], StackEntry] = Field(default={}, max_length=3 * MAX_PLAYERS)
    combats: dict[Name, CombatEntry] = Field(default={}, max_length=MAX_PLAYERS + 1)

    @property
    def usual_place(self) -> Place:
        return Place.SITE if self.site else Place.SPACE

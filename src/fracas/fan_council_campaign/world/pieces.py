"""The tables of a campaign file. The same records are the state that a turn changes, so any turn can be exported."""

from fractions import Fraction
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from fracas.engine import Count, Name, Whole
from fracas.engine.schema import Introduces, RefersTo
from fracas.fan_council_campaign.world.terms import (
    DURATIONS,
    Facility,
    Fate,
    Feature,
    Passage,
    Rank,
    RebuildSite,
    RecipeRule,
    Stance,
)
from fracas.fan_council_campaign.world.values import FP, RP, ZERO, Balance, HexCode, WorldModel
from fracas.rulesets.fan_council.rules.tables import TOKEN_MARKS
from fracas.rulesets.fan_council.rules.terms import SHIPS, BaseKind, Movement, Quality, Token, UnitType
from fracas.rulesets.fan_council.scenario.fields import MAX_TOKENS
from fracas.rulesets.fan_council.scenario.roster import movement_of

TOKEN_BURDEN = 5
MAX_ELEMENTS = 40

Bonus = Annotated[Whole, Field(ge=-3, le=3)]
FactionName = Annotated[Name, RefersTo("faction")]
RecipeName = Annotated[Name, RefersTo("recipe")]
Pair = Annotated[list[FactionName], Field(min_length=2, max_length=2)]


def _duration(text: str) -> str:
    if text not in DURATIONS:
        raise ValueError(f"should be one of {', '.join(DURATIONS)}")
    return text


class Recipe(WorldModel):
    duration: Annotated[str, BeforeValidator(lambda value: str(value).lower()), AfterValidator(_duration)] = "x"
    spread: Bonus = 0
    strength: Bonus = 0
    rules: list[RecipeRule] = Field(default_factory=list)
    features: list[Feature] = Field(default_factory=list)
    known_by: list[FactionName] = Field(default_factory=list)
    #: The total that each faction's cure needs.
    cures: dict[FactionName, Annotated[Count, Field(ge=3, le=5)]] = Field(default_factory=dict)
    #: The agent that it was identified from, whose name its finder never learns.
    copy_of: Name | None = None


class Laboratory(WorldModel):
    """What a faction's biological weapons program has unlocked (FC-124)."""

    launched: bool = False
    #: Steps along the Duration track.
    duration: Annotated[Count, Field(lt=len(DURATIONS))] = 0
    #: Steps along `spread+`, `spread-`, `strength+` and `strength-`.
    tracks: dict[Annotated[str, Field(pattern="^(spread|strength)[-+]$")], Bonus] = Field(default_factory=dict)
    rules: list[RecipeRule] = Field(default_factory=list)
    features: list[Feature] = Field(default_factory=list)
    intermediate_projects: Count = 0


class Project(WorldModel):
    sp: Count = 0
    needs: Count | None = None


class Reputation(WorldModel):
    """A modifier on a faction's incursion roll (FC-125)."""

    amount: Whole
    until: Count
    since: Count = 0


class Lead(WorldModel):
    """How far a faction has come in finding a pirate base (FC-126)."""

    #: Absent if the prisoners know of none.
    base: Name | None = None
    stage: Literal["prisoners", "cluster", "hex", "found"] = "prisoners"
    #: The middle of the cluster that it has been told of.
    cluster: HexCode | None = None


class Sighting(WorldModel):
    """What a seat believes of another's unit, as of when it learned it."""

    turn: Count
    faction: Name | None = None
    hex: HexCode | None = None
    type: UnitType | None = None
    quality: Quality | None = None
    fp: FP | None = None
    tokens: str = ""


class Mystery(WorldModel):
    """Something done to a faction by an unknown hand, which an Investigation can clear up."""

    turn: Count
    deed: str
    culprit: Name
    hex: HexCode | None = None
    #: The turn at whose end it comes out by itself, the disinformation having only half worked (FC-R133).
    exposed_in: Count | None = None


class Faction(WorldModel):
    rp: Balance = ZERO
    mp: RP = ZERO
    provider: bool = False
    served_by: FactionName | None = None
    #: Whether the computer writes its orders when it sends none.
    computer: bool = False
    salvage: FP = ZERO
    allies: list[FactionName] = Field(default_factory=list)
    #: By the mover's name, or `all`.
    passage: dict[FactionName, Passage] = Field(default_factory=dict)
    interdicted_since: Count | None = None
    #: Who may spy on it without the interdiction's penalty.
    waived_for: list[FactionName] = Field(default_factory=list)
    technologies: list[Name] = Field(default_factory=list)
    #: Stolen SP, which go to the next project that it works on.
    sp: Count = 0
    research: dict[Name, Project] = Field(default_factory=dict)
    laboratory: Laboratory = Field(default_factory=Laboratory)
    reputation: list[Reputation] = Field(default_factory=list)
    quiet_until: Count = 0
    bases_destroyed: list[Count] = Field(default_factory=list)
    leads: list[Lead] = Field(default_factory=list)
    sightings: dict[str, Sighting] = Field(default_factory=dict)
    mysteries: list[Mystery] = Field(default_factory=list)


class Outage(WorldModel):
    element: Facility
    turns: Count


class Slump(WorldModel):
    """What commerce raiders cost a hex in each of its next cycles."""

    rp: RP
    cycles: Count
    #: The turn of the raid, which is not one of those cycles.
    since: Count = 0


class Infection(WorldModel):
    recipe: RecipeName | None = None
    #: The turn in which it reached the hex, and the one in which it shows on the map.
    since: Count = 1
    shows: Count = 0


class Hex(WorldModel):
    owner: FactionName | None = None
    world: Rank | None = None
    name: Name | None = None
    rp: RP = ZERO
    elements: Annotated[list[Facility], Field(max_length=MAX_ELEMENTS)] = Field(default_factory=list)
    hidden: bool = False
    #: Who knows of a hidden world, besides its owner.
    known_to: list[FactionName] = Field(default_factory=list)
    #: Whose guest shipyards it has.
    guests: list[FactionName] = Field(default_factory=list)
    hpg_destroyed: bool = False
    #: The turn in which an overload destroyed its HPG, which interdicts it until that is replaced (FC-106).
    interdicted_since: Count | None = None
    #: Turns for which its HPG reaches only one hex.
    hpg_damaged: Count = 0
    offline: list[Outage] = Field(default_factory=list)
    terror: Count = 0
    blockade: FactionName | None = None
    banked: RP = ZERO
    slumps: list[Slump] = Field(default_factory=list)
    #: The turn in which it yields nothing, for having sent reinforcements.
    drained_in: Count = 0
    #: Whether its PF will make no SP when next used, and who takes them.
    research_spoilt: bool = False
    research_tapped_by: FactionName | None = None
    #: The project that its PF last worked on.
    project: Name | None = None
    infections: list[Infection] = Field(default_factory=list)

    def working(self, element: Facility) -> int:
        """How many of these are in service."""
        built = int(self.has_hpg) if element == Facility.HPG else self.elements.count(element)
        return built and max(0, built - sum(outage.element == element for outage in self.offline))

    @property
    def has_hpg(self) -> bool:
        return self.world not in (None, Rank.MEMBER) and not self.hpg_destroyed

    @property
    def facilities(self) -> list[Facility]:
        """Its elements, with the HPG that its rank implies."""
        return [Facility.HPG] * self.has_hpg + [element for element in self.elements if element != Facility.HPG]


class Unit(WorldModel):
    faction: FactionName
    hex: HexCode
    fp: FP
    type: UnitType = UnitType.GROUND
    quality: Quality = Quality.REGULAR
    movement: Movement | None = None
    hull: FP | None = None
    marines: FP = ZERO
    taxis: Count = 0
    armed_dropships: FP = ZERO
    tokens: dict[Token, Annotated[Count, Field(le=MAX_TOKENS)]] = Field(default_factory=dict)
    #: One for each biological token.
    recipes: list[RecipeName] = Field(default_factory=list)
    clandestine: bool = False
    improved_clandestine: bool = False
    yardship: bool = False
    #: What the flotilla adds to its faction's pool.
    mp_bonus: RP = ZERO
    stance: Stance = Stance.OPEN
    prize: bool = False
    #: A wreck's FP when it was whole.
    restore_to: FP | None = None
    #: The last turn in which it came through a round of combat, and a team's last operation.
    fought_in: Count = 0
    #: A team's successes that no training has used up.
    successes: Count = 0
    #: The turns that a team must spend rebuilding, and where.
    rebuilding: Count = 0
    rebuilds_at: RebuildSite = RebuildSite.ANYWHERE

    @property
    def moves(self) -> Movement:
        return movement_of(self.movement, self.type)

    @property
    def is_team(self) -> bool:
        return self.type == UnitType.SPECIAL_FORCES

    @property
    def is_hiding(self) -> bool:
        return self.stance in (Stance.GUERILLA, Stance.CASTLE)

    @property
    def exists(self) -> bool:
        return self.stance != Stance.DESTROYED

    @property
    def ship_fp(self) -> Fraction:
        if self.type not in SHIPS:
            return ZERO
        return (self.fp if self.restore_to is None else self.restore_to) if self.hull is None else self.hull

    @property
    def burden(self) -> Fraction:
        """Its FP for the price of moving. A stockpile counts 5 for each token (FC-115)."""
        return Fraction(TOKEN_BURDEN * sum(self.tokens.values())) if self.type == UnitType.STOCKPILE else self.fp

    @property
    def is_hulk(self) -> bool:
        """A wreck cannot fight until the ship itself is whole (FC-117)."""
        return self.restore_to is not None and self.fp < self.ship_fp

    @property
    def marks(self) -> str:
        """Its tokens, which are part of its name (FC-115)."""
        return "".join(TOKEN_MARKS[token] * self.tokens.get(token, 0) for token in Token) if self.tokens else ""


class Vip(WorldModel):
    faction: FactionName
    hex: HexCode
    #: The unit that the VIP travels with.
    unit: Annotated[Name, RefersTo("unit")] | None = None
    fate: Fate = Fate.FREE
    held_by: FactionName | None = None
    #: The last turn of an injury.
    out_until: Count = 0


class Merchant(WorldModel):
    faction: FactionName
    #: The RP a turn that it earns in each hex.
    investments: dict[HexCode, RP] = Field(default_factory=dict)


class Trade(WorldModel):
    between: Pair
    rp: RP
    #: The worlds that the deal depends on.
    hexes: list[HexCode] = Field(default_factory=list)
    archived: bool = True


class Offer(WorldModel):
    """An alliance, or with `rp` a trade deal, that the other side has yet to match."""

    by: FactionName
    to: FactionName
    turn: Count
    rp: RP | None = None


class Work(WorldModel):
    """An element or a team that is being built."""

    faction: FactionName
    hex: HexCode
    turns: Count
    element: Facility | None = None
    team: Name | None = None
    quality: Quality = Quality.ELITE


class Invasion(WorldModel):
    """One that has spilled over from the turn before (FC-114)."""

    hex: HexCode
    attacker: FactionName
    defender: FactionName
    battles: Annotated[list[Name], Field(max_length=2)] = Field(default_factory=list)
    pool: FP = ZERO
    landed: bool = False
    #: By default, all that the attacker has there.
    units: list[Name] = Field(default_factory=list)


class PirateBase(WorldModel):
    hex: HexCode
    kind: BaseKind = BaseKind.GROUND
    heavy: bool = False
    #: What is left of its defences, once they have been rolled.
    aero_fp: FP | None = None
    ground_fp: FP | None = None


class Pirates(WorldModel):
    """FC-R110, FC-R114."""

    faction: Annotated[Name, Introduces("faction")] = "pirates"
    #: The total on 2d6 at which a band raids a faction.
    raid_on: Annotated[Count, Field(ge=2, le=13)] = 10
    #: The FP that a band may have.
    bands: Annotated[list[FP], Field(min_length=1, max_length=36)] = Field([Fraction(2), Fraction(3), Fraction(5)])
    incursion_bands: Annotated[Count, Field(ge=1, le=20)] = 3
    incursion_fp: FP = Fraction(10)
    #: The total on 2d6 at which a beaten band's prisoners know the way to a base.
    lead_on: Annotated[Count, Field(ge=2, le=13)] = 7
    bases: dict[Name, PirateBase] = Field(default_factory=dict)


class Activity(WorldModel):
    """What a unit or a VIP did in a past turn, for intelligence to find."""

    turn: Count
    start: HexCode
    end: HexCode
    order: str = ""
    target: str = ""
    path: list[HexCode] = Field(default_factory=list)
    guard: str = ""


class Recon(WorldModel):
    """A successful Naval Recon, on which a Planned Naval Engagement may follow."""

    turn: Count
    faction: Name
    hex: HexCode
    by: list[Name]
    found: list[str]

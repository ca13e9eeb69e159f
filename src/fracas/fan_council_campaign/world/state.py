"""A whole campaign at the start of a turn, and the questions that every rule asks of it."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Annotated, Any, Literal

from pydantic import Field

from fracas.engine import Count, Name
from fracas.engine.schema import Defines
from fracas.fan_council_campaign.world.hexes import HexGrid
from fracas.fan_council_campaign.world.options import Options
from fracas.fan_council_campaign.world.pieces import (
    Activity,
    Faction,
    Hex,
    Invasion,
    Merchant,
    Offer,
    PirateBase,
    Pirates,
    Recipe,
    Recon,
    Sighting,
    Trade,
    Unit,
    Vip,
    Work,
)
from fracas.fan_council_campaign.world.terms import HPGS, REBELS
from fracas.fan_council_campaign.world.values import ZERO, HexCode, WorldModel
from fracas.rulesets.fan_council.rules.arithmetic import exact_fp, quarters, scaled, share
from fracas.rulesets.fan_council.rules.terms import Quality
from fracas.rulesets.fan_council.scenario.fields import Options as OperationOptions

RULESET = "fan-council"
MAX_FACTIONS = 500
MAX_HEXES = MAX_UNITS = 100_000

NewFaction = Annotated[Name, Defines("faction")]
NewUnit = Annotated[Name, Defines("unit")]

_SPACE = Hex()
_GRIDS = {"even": HexGrid(), "odd": HexGrid(odd_columns_low=True)}


class World(WorldModel):
    ruleset: Literal["fan-council"]
    title: str = "Untitled"
    turn: Annotated[Count, Field(ge=1)] = 1
    terra: HexCode | None = None
    #: Shown, and never enforced (FC-R108).
    deadline: str = ""
    options: Options = Field(default_factory=Options)
    factions: Annotated[dict[NewFaction, Faction], Field(min_length=1, max_length=MAX_FACTIONS)]
    hexes: Annotated[dict[HexCode, Hex], Field(max_length=MAX_HEXES)] = Field(default_factory=dict)
    units: Annotated[dict[NewUnit, Unit], Field(max_length=MAX_UNITS)] = Field(default_factory=dict)
    vips: dict[Name, Vip] = Field(default_factory=dict)
    merchants: dict[Name, Merchant] = Field(default_factory=dict)
    recipes: dict[Annotated[Name, Defines("recipe")], Recipe] = Field(default_factory=dict)
    trade: list[Trade] = Field(default_factory=list)
    pirates: Pirates | None = None
    offers: list[Offer] = Field(default_factory=list)
    works: list[Work] = Field(default_factory=list)
    invasions: list[Invasion] = Field(default_factory=list)
    recons: list[Recon] = Field(default_factory=list)
    #: Hexes as the public map still shows them (FC-122).
    stale: dict[HexCode, Hex] = Field(default_factory=dict)
    #: Units that threads have made public, and those in threads that turn public when this turn ends (FC-127).
    public: dict[str, Sighting] = Field(default_factory=dict)
    posted: dict[str, Sighting] = Field(default_factory=dict)
    #: The turns in which each unit and each VIP did something, latest first.
    traces: dict[str, list[Activity]] = Field(default_factory=dict)
    vip_traces: dict[str, Activity] = Field(default_factory=dict)
    #: The unit behind each cover name that disinformation has given out (FC-R132).
    covers: dict[Name, Name] = Field(default_factory=dict)

    def data(self) -> dict[str, Any]:
        """As a campaign file would give it. Options are written in full, so that no later default changes them."""
        return self.model_dump(mode="json", exclude_defaults=True) | {
            "turn": self.turn,
            "options": self.options.model_dump(mode="json"),
            **({"pirates": self.pirates.model_dump(mode="json", exclude_none=True)} if self.pirates else {}),
        }

    @property
    def grid(self) -> HexGrid:
        return _GRIDS[self.options.low_columns]

    def regraded(self, fp: Fraction, old: Quality, new: Quality) -> Fraction:
        """What these FP would be at another quality (FC-R3)."""
        options = OperationOptions.model_validate(self.options.operations)
        times, over = (getattr(options.multipliers, quality) for quality in (new, old))
        return exact_fp(scaled(quarters(fp), times, over, options.halves).quarters)

    def share(self, fp: Fraction, percent: int) -> Fraction:
        """FC-R1."""
        return exact_fp(share(quarters(fp), percent, self.options.operations.get("halves", "up")).quarters)

    def team_fp(self, quality: Quality) -> Fraction:
        return self.regraded(Fraction(1), Quality.REGULAR, quality)

    def at(self, name: str) -> Hex:
        """An unlisted hex is empty space (FC-R101), which is only to be read."""
        return self.hexes.get(name, _SPACE)

    def charted(self, name: str) -> Hex:
        """A hex that is to be changed."""
        return self.hexes.setdefault(name, Hex())

    def seen_by(self, seat: str | None, name: str) -> Hex:
        """A hex on a seat's map (FC-122). `knowledge.chart` takes out what even a charted hex keeps secret."""
        true = self.at(name)
        if seat is None or seat == true.owner:
            return true
        if true.hidden and seat not in true.known_to:
            return _SPACE
        stale = self.stale.get(name)
        return stale if stale and seat != stale.owner else true

    def label(self, name: str) -> str:
        """A hex, by a name that anybody may read."""
        place = self.at(name)
        return f"{place.name} ({name})" if place.name and not place.hidden else name

    def are_friends(self, one: str | None, other: str | None) -> bool:
        return one is not None and (one == other or (one in self.factions and other in self.factions[one].allies))

    def is_pirate(self, faction: str) -> bool:
        return self.pirates is not None and faction == self.pirates.faction

    def has_a_player(self, faction: str) -> bool:
        unmanned = faction not in self.factions or self.factions[faction].computer
        return not (unmanned or self.is_pirate(faction) or faction == REBELS)

    def is_interdicted(self, faction: str | None) -> bool:
        return faction in self.factions and self.factions[str(faction)].interdicted_since is not None

    def is_connected(self, name: str) -> bool:
        """Whether a world has a working HPG. One that has none suffers FC-102, as all do under FC-105."""
        place = self.at(name)
        return any(map(place.working, HPGS)) and not self.is_interdicted(place.owner)

    def strain(self, recipe: str | None) -> str:
        """Which agent a recipe makes. Copies make the same one, and so do all outbreaks that have no recipe."""
        known = self.recipes.get(recipe or "")
        return (known and known.copy_of) or recipe or "wild strain"

    @property
    def bases(self) -> dict[str, PirateBase]:
        return self.pirates.bases if self.pirates else {}

    def territory(self, faction: str) -> dict[str, Hex]:
        return {name: place for name, place in self.hexes.items() if place.owner == faction}

    def recipes_of(self, faction: str) -> list[str]:
        return [name for name, recipe in self.recipes.items() if faction in recipe.known_by]

    def units_of(self, faction: str) -> dict[str, Unit]:
        return {name: unit for name, unit in self.units.items() if unit.faction == faction and unit.exists}

    def mp_pool(self, faction: str, units: Iterable[Unit]) -> Fraction:
        """A salvaged flotilla adds nothing until it is whole (FC-117)."""
        bonuses = (unit.mp_bonus for unit in units if unit.mp_bonus and unit.restore_to is None)
        return self.factions[faction].mp + sum(bonuses, ZERO)

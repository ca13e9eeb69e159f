"""The numbers that the rulebook leaves to the game master, each with its default."""

from fractions import Fraction
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field

from fracas.engine import Count
from fracas.fan_council_campaign.world.values import FP, RP, WorldModel
from fracas.rulesets.fan_council.rules.tables import RAID_MINIMUM
from fracas.rulesets.fan_council.rules.terms import Element

Reach = Annotated[Count, Field(le=50)]
Target = Annotated[Count, Field(ge=2, le=13)]


def _at_most_one(share: Fraction) -> Fraction:
    if share > 1:
        raise ValueError("should be a share from 0 to 1, such as 0.5")
    return share


def _by_raid_chart(element: Element) -> Fraction:
    return RAID_MINIMUM[element] * 10


class MovementOptions(WorldModel):
    """FC-R103."""

    mp_per_fp: RP = Fraction(1)
    mobile: Reach = 3
    warship: Reach = 3
    lfb_mobile: Reach = 6
    transported: Reach = 6


class Costs(WorldModel):
    """In RP (FC-R109, FC-R113)."""

    fp: RP = Fraction(1)
    mf: RP = _by_raid_chart(Element.MF)
    sy: RP = _by_raid_chart(Element.SY)
    pf: RP = _by_raid_chart(Element.PF)
    rs: RP = _by_raid_chart(Element.RS)
    blackbox_factory: RP = _by_raid_chart(Element.BLACKBOX_FACTORY)
    hpg_hub: RP = _by_raid_chart(Element.HPG_HUB)
    station: RP = Fraction(25)
    castle_brian: RP = Fraction(100)
    repair: RP = Fraction(1)
    training: RP = Fraction(1)
    research: RP = Fraction(5)
    exploration: RP = Fraction(1)


class Industry(WorldModel):
    """FC-R113."""

    world_fp: FP = Fraction(2)
    factory_fp: FP = Fraction(10)
    element_turns: Annotated[Count, Field(ge=1)] = 2
    sp: Count = 10
    project_sp: Annotated[Count, Field(ge=1)] = 50


class Options(WorldModel):
    low_columns: Literal["even", "odd"] = "even"
    terror_yield: Annotated[RP, AfterValidator(_at_most_one)] = Fraction(0)
    largest_trade: RP = Fraction(25)
    partial_margin: Annotated[Count, Field(le=6)] = 2
    pirates: bool = True
    exploration: Target = 8
    bio_strength: Literal["subtracts", "adds"] = "subtracts"
    movement: MovementOptions = Field(default_factory=MovementOptions)
    costs: Costs = Field(default_factory=Costs)
    industry: Industry = Field(default_factory=Industry)
    #: The `[options]` of every operation.
    operations: dict[str, Any] = Field(default_factory=dict)

"""The prices and times that the rulebook itself gives. Those that it omits are in `options`."""

from fractions import Fraction
from typing import NamedTuple

from fracas.fan_council_campaign.orders.order import BioProject
from fracas.fan_council_campaign.world.terms import Facility, Feature, Rank, RecipeRule
from fracas.rulesets.fan_council.rules.terms import Quality, Token


class Price(NamedTuple):
    rp: Fraction
    turns: int


#: FC-101
HPG_REVENUE = {
    Rank.CONTROL: Fraction("0.10"),
    Rank.REGIONAL_CAPITAL: Fraction("0.25"),
    Rank.NATIONAL_CAPITAL: Fraction("0.50"),
}
IC_REVENUE = Fraction(2)


#: FC-115, each with where it is made.
TOKEN_PRICES = {Token.NUCLEAR: (Fraction(25), Facility.PF), Token.CHEMICAL: (Fraction(5), Facility.MF)}

#: FC-120
TEAM_PRICES = {
    Quality.ELITE: Price(Fraction(12), 6),
    Quality.VETERAN: Price(Fraction(8), 3),
    Quality.REGULAR: Price(Fraction(5), 1),
}
LEAST_TEAM_LIMIT = 3
TEAM_BASE_FP = 12
SUCCESSES_TO_TRAIN = {Quality.HEROIC: 1, Quality.LEGENDARY: 3}


def hpg_price(item: str, world: Rank | None) -> Price:
    """FC-104: an IC, or else class A on a capital and class B on a control world."""
    if item == Facility.IC:
        return Price(Fraction(24), 2)
    return Price(Fraction(5 if world in (Rank.REGIONAL_CAPITAL, Rank.NATIONAL_CAPITAL) else "2.5"), 1)


class ProjectTerms(NamedTuple):
    tier: int
    rp: int
    #: The total that it needs on 2d6; 0 where it has no such roll, or a table.
    needs: int = 0


#: FC-124. Develop Feature has no printed total, and takes Develop Rule's (FC-R118).
PROJECT_TERMS = {
    BioProject.QUARANTINE: ProjectTerms(1, 0),
    BioProject.APPLY_CURE: ProjectTerms(1, 0),
    BioProject.IDENTIFY_AGENT: ProjectTerms(1, 1, 8),
    BioProject.DEVELOP_CURE: ProjectTerms(1, 10, 9),
    BioProject.LAUNCH_BW_PROGRAM: ProjectTerms(1, 25, 12),
    BioProject.MANUFACTURE_BW_TOKEN: ProjectTerms(2, 25),
    BioProject.CREATE_NEW_RECIPE: ProjectTerms(2, 5, 8),
    BioProject.ENHANCED_DURATION: ProjectTerms(2, 5, 10),
    BioProject.ENHANCED_SPREAD: ProjectTerms(2, 5, 10),
    BioProject.ENHANCED_STRENGTH: ProjectTerms(2, 5, 10),
    BioProject.DEVELOP_RULE: ProjectTerms(3, 10, 11),
    BioProject.DEVELOP_FEATURE: ProjectTerms(3, 10, 11),
}
#: Any one of these must come first.
PREREQUISITES: dict[str, tuple[RecipeRule | Feature, ...]] = {
    RecipeRule.REROLL_UNTIL_NEW: (RecipeRule.REROLL_1_2, RecipeRule.REROLL_3_4, RecipeRule.REROLL_5_6),
    RecipeRule.SPREAD_EVERY_THREE_TURNS: (RecipeRule.SPREAD_EVERY_OTHER_TURN,),
    RecipeRule.SPARE_VIPS: (RecipeRule.SPARE_BIOSPHERE,),
    Feature.CURE_2_3: (Feature.CURE_2_4,),
    Feature.CURE_2: (Feature.CURE_2_3,),
    Feature.MUTATION_2: (Feature.MUTATION_1,),
    Feature.MUTATION_3: (Feature.MUTATION_2,),
    Feature.DELAYED_SYMPTOMS: (Feature.LONG_INCUBATION,),
    Feature.RAPID_ONSET_2: (Feature.RAPID_ONSET_1,),
    Feature.RAPID_ONSET_3: (Feature.RAPID_ONSET_2,),
}

"""The campaign's vocabulary, as its file spells it."""

from fracas.engine import Keyword

#: The seat of anybody at all.
PUBLIC = "public"
#: The faction that a revolt raises.
REBELS = "rebels"


class Rank(Keyword):
    """A world's level of development."""

    MEMBER = "member"
    CONTROL = "control"
    REGIONAL_CAPITAL = "regional-capital"
    NATIONAL_CAPITAL = "national-capital"

    @property
    def downgraded(self) -> "Rank":
        ladder = list(Rank)
        return ladder[max(0, ladder.index(self) - 1)]


class Facility(Keyword):
    HPG = "hpg"
    MF = "mf"
    IC = "ic"
    SY = "sy"
    PF = "pf"
    RS = "rs"
    BLACKBOX_FACTORY = "blackbox-factory"
    HPG_HUB = "hpg-hub"
    STATION = "station"
    CASTLE_BRIAN = "castle-brian"
    HWZ = "hwz"


HPGS = (Facility.HPG, Facility.IC)
#: Where a prize takes on a crew (FC-117).
INDUSTRIAL = (Facility.MF, Facility.SY, Facility.PF)


class Stance(Keyword):
    OPEN = "open"
    GUERILLA = "guerilla"
    CASTLE = "castle"
    ORBIT = "orbit"
    DESTROYED = "destroyed"


class Passage(Keyword):
    """A standing answer to those who would cross a faction's space."""

    ALLOW = "allow"
    INTERCEPT = "intercept"
    ASK = "ask"


class RebuildSite(Keyword):
    """Where a damaged team must be to rebuild (FC-120)."""

    ANYWHERE = "anywhere"
    FRIENDLY_HEX = "friendly-hex"
    FRIENDLY_PF = "friendly-pf"


class Fate(Keyword):
    FREE = "free"
    CAPTIVE = "captive"
    DEAD = "dead"


class RecipeRule(Keyword):
    """The rules that a recipe may have (FC-123)."""

    REROLL_1_2 = "reroll-1-2"
    REROLL_3_4 = "reroll-3-4"
    REROLL_5_6 = "reroll-5-6"
    REROLL_UNTIL_NEW = "reroll-until-new"
    SPREAD_EVERY_OTHER_TURN = "spread-every-other-turn"
    SPREAD_EVERY_THREE_TURNS = "spread-every-three-turns"
    SPARE_BIOSPHERE = "spare-biosphere"
    SPARE_INFRASTRUCTURE = "spare-infrastructure"
    SPARE_VIPS = "spare-vips"
    HARMLESS_ON_1 = "harmless-on-1"


class Feature(Keyword):
    CURE_2_4 = "cure-2-4"
    CURE_2_3 = "cure-2-3"
    CURE_2 = "cure-2"
    MUTATION_1 = "mutation-1"
    MUTATION_2 = "mutation-2"
    MUTATION_3 = "mutation-3"
    LONG_INCUBATION = "long-incubation"
    DELAYED_SYMPTOMS = "delayed-symptoms"
    VERY_DEADLY = "very-deadly"
    RAPID_SPREAD = "rapid-spread"
    HORRIFIC_SYMPTOMS = "horrific-symptoms"
    RAPID_ONSET_1 = "rapid-onset-1"
    RAPID_ONSET_2 = "rapid-onset-2"
    RAPID_ONSET_3 = "rapid-onset-3"


#: The Duration track, in the order that it is unlocked (FC-124).
DURATIONS = ("x", "6", "5", "4", "3", "2", "1", "3/6", "1/6")

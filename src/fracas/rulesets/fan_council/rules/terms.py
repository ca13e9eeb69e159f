"""The game's vocabulary, as a scenario spells it."""

from fracas.engine import Keyword


class Order(Keyword):
    BATTLE = "battle"
    TRIAL = "trial"
    INVASION = "invasion"
    NAVAL_ENGAGEMENT = "naval-engagement"
    PLANNED_NAVAL_ENGAGEMENT = "planned-naval-engagement"
    BREAK_INTERDICTION = "break-interdiction"
    BLOCKADE = "blockade"
    BLOCKADE_RUNNING = "blockade-running"
    COMMERCE_DISRUPTION = "commerce-disruption"
    RECON_RAID = "recon-raid"
    NAVAL_RECON = "naval-recon"
    RESOURCE_RAID = "resource-raid"
    DESTROY_RESOURCES_RAID = "destroy-resources-raid"
    PIRATE_BASE = "pirate-base"
    BOARDING = "boarding"
    SCUTTLE_WRECK = "scuttle-wreck"
    GUERILLA_HUNT = "guerilla-hunt"
    CASTLE_ASSAULT = "castle-assault"
    TOKEN_STRIKE = "token-strike"

    PLANETARY_GARRISON_POSTING = "planetary-garrison-posting"
    INDUSTRIAL_ESPIONAGE = "industrial-espionage"
    OPERATIONAL_ORDERS = "operational-orders"
    VIP_LOCATION = "vip-location"
    FORMATION_LOCATION = "formation-location"
    DISSEMINATE_DOMESTIC_DISINFORMATION = "disseminate-domestic-disinformation"
    DISSEMINATE_FOREIGN_DISINFORMATION = "disseminate-foreign-disinformation"
    TURN_AGENT = "turn-agent"
    INVESTIGATION = "investigation"
    COUNTERINTELLIGENCE_OPERATIONS = "counterintelligence-operations"

    PROTECT_VIP = "protect-vip"
    PROTECT_HEX_ELEMENT = "protect-hex-element"
    DISRUPT_COMMUNICATIONS_TACTICAL = "disrupt-communications-tactical"
    DISRUPT_COMMUNICATIONS_STRATEGIC = "disrupt-communications-strategic"
    DESTROY_SUPPLIES = "destroy-supplies"
    SABOTAGE_HEX_ELEMENT = "sabotage-hex-element"
    ATTACK_ENEMY_SF_TEAM = "attack-enemy-sf-team"
    INCITE_REVOLT = "incite-revolt"
    DISRUPT_RESEARCH = "disrupt-research"
    HEADHUNTING = "headhunting"
    TERRORISM = "terrorism"
    ASSASSINATION = "assassination"
    KIDNAPPING = "kidnapping"

    @property
    def caption(self) -> str:
        return caption(self).replace("Tactical", "(Tactical)").replace("Strategic", "(Strategic)")


def caption(order: str) -> str:
    """As the rulebook writes it."""
    return " ".join(word.upper() if word in ("vip", "sf", "bw", "hpg") else word.title() for word in order.split("-"))


#: The raids that meet the Raid Defense Force table.
MUSTERING_RAIDS = (Order.RECON_RAID, Order.RESOURCE_RAID, Order.DESTROY_RESOURCES_RAID, Order.PIRATE_BASE)
RAIDS = (*MUSTERING_RAIDS, Order.NAVAL_RECON, Order.PLANNED_NAVAL_ENGAGEMENT)
#: The operations that may come to an exchange.
FIGHTS = (
    *RAIDS, Order.BATTLE, Order.TRIAL, Order.INVASION, Order.NAVAL_ENGAGEMENT, Order.BREAK_INTERDICTION,
    Order.BLOCKADE, Order.COMMERCE_DISRUPTION,
)  # fmt: skip
TAKE_ROUNDS = (*FIGHTS, Order.TOKEN_STRIKE, Order.CASTLE_ASSAULT)
FOR_THE_GROUND = (Order.BATTLE, Order.TRIAL, Order.INVASION)
OF_INVASION_TYPE = (Order.INVASION, Order.BLOCKADE, Order.COMMERCE_DISRUPTION)
#: The missions that take effect inside a fight.
MISSIONS_IN_FIGHTS = (Order.DISRUPT_COMMUNICATIONS_TACTICAL, Order.DESTROY_SUPPLIES, Order.HEADHUNTING)


class UnitType(Keyword):
    GROUND = "ground"
    MILITIA = "militia"
    AERO = "aero"
    WARSHIP = "warship"
    JUMPSHIP = "jumpship"
    MARINES = "marines"
    SPECIAL_FORCES = "special-forces"
    STOCKPILE = "stockpile"


SHIPS = (UnitType.WARSHIP, UnitType.JUMPSHIP)
GROUND_TYPES = (UnitType.GROUND, UnitType.MILITIA, UnitType.SPECIAL_FORCES)
NAVAL_TYPES = (UnitType.AERO, UnitType.WARSHIP)


class Quality(Keyword):
    GREEN = "green"
    REGULAR = "regular"
    VETERAN = "veteran"
    ELITE = "elite"
    HEROIC = "heroic"
    LEGENDARY = "legendary"

    def shifted(self, levels: int) -> "Quality":
        """So many levels better, stopping at either end."""
        ladder = list(Quality)
        return ladder[max(0, min(len(ladder) - 1, ladder.index(self) + levels))]


class Movement(Keyword):
    STATIC = "static"
    TRANSPORTED = "transported"
    MOBILE = "mobile"
    LFB_MOBILE = "lfb-mobile"
    WARSHIP = "warship"


UNDER_THEIR_OWN_POWER = (Movement.MOBILE, Movement.LFB_MOBILE, Movement.WARSHIP)


class UnitOrder(Keyword):
    PATROL = "patrol"
    DEFENSIVE_INTERDICTION = "defensive-interdiction"
    OFFENSIVE_INTERDICTION = "offensive-interdiction"
    DEFENSE = "defense"
    GROUND_SUPPORT = "ground-support"
    HOLD = "hold"


class Reserve(Keyword):
    READY = "ready"
    UNPLANNED = "unplanned"


class Element(Keyword):
    HPG = "hpg"
    MF = "mf"
    IC = "ic"
    SY = "sy"
    PF = "pf"
    RS = "rs"
    BLACKBOX_FACTORY = "blackbox-factory"
    HPG_HUB = "hpg-hub"


class Token(Keyword):
    NUCLEAR = "nuclear"
    CHEMICAL = "chemical"
    BIOLOGICAL = "biological"
    ORBITAL = "orbital"
    ORBITAL_LIMITED = "orbital-limited"
    UNKNOWN = "unknown"


ORBITAL_TOKENS = (Token.ORBITAL, Token.ORBITAL_LIMITED)


class Use(Keyword):
    DAMAGE_1D6 = "damage-1d6"
    DAMAGE_2D6 = "damage-2d6"
    SHIP = "ship"
    STATION = "station"
    MEGAMEK = "megamek"
    SABOTAGE = "sabotage"
    TERRORISM = "terrorism"
    BIOSPHERE = "biosphere"
    INFECT = "infect"


class OnTwelve(Keyword):
    FORCE_RETREAT = "force-retreat"
    EVENTS = "events"


class OnIntercept(Keyword):
    PRESS = "press"
    ABORT = "abort"


class Prisoners(Keyword):
    RANSOM = "ransom"
    IMPRISON = "imprison"
    EXECUTE = "execute"


class Terms(Keyword):
    """What a side that surrenders gives up (FC-17)."""

    STANDARD = "standard"
    CREWS_GO_FREE = "crews-go-free"
    SAFE_PASSAGE = "safe-passage"


class Interdicted(Keyword):
    NONE = "none"
    SELF = "self"
    TARGET = "target"
    BOTH = "both"


class BaseKind(Keyword):
    STATION = "station"
    GROUND = "ground"


class Conclusion(Keyword):
    """How an operation or a mission comes out, for the side that ordered it."""

    NONE = "none"
    SUCCESS = "success"
    FAILURE = "failure"
    CONTINUES = "continues"
    FALSE_INTEL = "false-intel"
    COMPROMISED = "compromised"
    CAUGHT = "caught"
    TURNED_BACK = "turned-back"


class Team(Keyword):
    """How a Special Forces team comes out of a mission."""

    NONE = "none"
    SAFE = "safe"
    IDENTIFIED = "identified"
    LIGHT_DAMAGE = "light-damage"
    MODERATE_DAMAGE = "moderate-damage"
    HEAVY_DAMAGE = "heavy-damage"
    SURROUNDED = "surrounded"
    CAPTURED = "captured"
    DESTROYED = "destroyed"

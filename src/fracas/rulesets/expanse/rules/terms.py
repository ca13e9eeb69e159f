"""The game's words, and the tables that go with them."""

import re
from functools import lru_cache
from typing import NamedTuple

from fracas.engine import Keyword

REACTOR = "reactor"
MOST_STACKS = 6
HARDEST_BURN = 6
STAMINA_TN = 8
MAX_DAMAGE_DICE = 20


class Size(Keyword):
    TINY = "tiny"
    SMALL = "small"
    MEDIUM = "medium"
    LARGE = "large"
    HUGE = "huge"
    GIGANTIC = "gigantic"
    COLOSSAL = "colossal"
    TITANIC = "titanic"


#: Elsewhere a Size or a Hull category is its place in this list, from 0.
SIZES = tuple(Size)
TINY, SMALL = 0, 1
# EX-39
MINIMUM_CREW = (1, 1, 2, 4, 16, 64, 256, 1024)
OPTIMUM_CREW = (2, 2, 4, 16, 64, 512, 2048, 8192)
HULL_SCORES = ("1", "1d3", "1d6", "2d6", "3d6", "4d6", "5d6", "6d6")


class Band(Keyword):
    CLOSE = "close"
    MEDIUM = "medium"
    LONG = "long"


BANDS = tuple(Band)
DISTANCE = {band: place for place, band in enumerate(BANDS)}
#: Rounds that a torpedo flies (EX-31), and the start that a chased ship has (EX-32).
FLIGHT_TIME = {Band.CLOSE: 0, Band.MEDIUM: 1, Band.LONG: 2}
HEAD_START = {Band.CLOSE: 2, Band.MEDIUM: 5, Band.LONG: 10}


@lru_cache(maxsize=64)
def band_of_lead(lead: int) -> Band:
    """EX-R8."""
    return next((band for band in BANDS if lead <= HEAD_START[band]), Band.LONG)


class Wish(Keyword):
    CLOSE = "close"
    MEDIUM = "medium"
    LONG = "long"
    ANY = "any"


class WeaponType(Keyword):
    GRAPPLER = "grappler"
    PDC = "pdc"
    RAIL_GUN = "rail-gun"
    TORPEDO = "torpedo"
    PLASMA_TORPEDO = "plasma-torpedo"


class Damage(NamedTuple):
    """So many six-sided dice, plus a number."""

    dice: int
    bonus: int = 0

    def __str__(self) -> str:
        return f"{self.dice}d6{self.bonus:+}" if self.bonus else f"{self.dice}d6"

    @classmethod
    def parse(cls, text: str) -> "Damage":
        match = re.fullmatch(r"(\d{0,3})d6([-+]\d{1,2})?", "".join(text.lower().split()))
        if not match or not 1 <= int(match[1] or 1) <= MAX_DAMAGE_DICE:
            raise ValueError(f'should be 1 to {MAX_DAMAGE_DICE} six-sided dice, as "5d6" or "3d6+1", not "{text[:40]}"')
        return cls(int(match[1] or 1), int(match[2] or 0))


# EX-23
REACH = {
    WeaponType.GRAPPLER: Band.CLOSE,
    WeaponType.PDC: Band.CLOSE,
    WeaponType.RAIL_GUN: Band.MEDIUM,
    WeaponType.TORPEDO: Band.LONG,
    WeaponType.PLASMA_TORPEDO: Band.LONG,
}
DAMAGE = {
    WeaponType.GRAPPLER: Damage(0),
    WeaponType.PDC: Damage(2),
    WeaponType.RAIL_GUN: Damage(3),
    WeaponType.TORPEDO: Damage(4),
    WeaponType.PLASMA_TORPEDO: Damage(3),
}
TORPEDOES = WeaponType.TORPEDO, WeaponType.PLASMA_TORPEDO


class Loss(Keyword):
    COLLATERAL = "collateral"
    HULL = "hull"
    MANEUVERABILITY = "maneuverability"
    SENSORS = "sensors"
    WEAPONS = "weapons"
    REACTOR_OFFLINE = "reactor-offline"
    WEAPON_OFFLINE = "weapon-offline"


#: In the order of the random table.
NORMAL_LOSSES = tuple(Loss)[:5]
SERIOUS_LOSSES = Loss.REACTOR_OFFLINE, Loss.WEAPON_OFFLINE
#: All but Collateral and Hull (EX-53), in the order that `by-the-book` repairs them.
REPAIRABLE = (*SERIOUS_LOSSES, Loss.MANEUVERABILITY, Loss.SENSORS, Loss.WEAPONS)


class Stunt(Keyword):
    GUIDANCE = "guidance"
    BLINDING_MANEUVER = "blinding-maneuver"
    MULTI_TARGETING = "multi-targeting"
    ON_TARGET = "on-target"
    TACTICS = "tactics"
    EVASIVE_ACTION = "evasive-action"
    PERCEIVED_WEAKNESS = "perceived-weakness"
    PRECISE_HIT = "precise-hit"
    SET_UP = "set-up"


class StuntTerms(NamedTuple):
    title: str
    rule: str
    cost: int
    #: More SP buy more in steps of this; 0 if the cost is fixed.
    increment: int
    #: The last step of the round before which held SP can still buy it.
    last_step: int
    #: With a place for the number of increments paid.
    effect: str
    aimed: bool = False

    def prices(self, sp: int) -> range:
        """What may be paid for it out of so many SP."""
        return range(self.cost, (sp if self.increment else min(sp, self.cost)) + 1, self.increment or 1)


STUNTS = {
    Stunt.GUIDANCE: StuntTerms("Guidance", "EX-5", 1, 1, 7, "+{} to the test"),
    Stunt.BLINDING_MANEUVER: StuntTerms("Blinding Maneuver", "EX-6", 1, 1, 5, "-{} to its Sensors", aimed=True),
    Stunt.MULTI_TARGETING: StuntTerms("Multi-Targeting", "EX-7", 2, 0, 5, "PDCs attack and defend with no penalty"),
    Stunt.ON_TARGET: StuntTerms("On-Target", "EX-8", 2, 2, 5, "+{} to the TN to evade its attacks"),
    Stunt.TACTICS: StuntTerms("Tactics", "EX-9", 2, 2, 7, "+{} to its next command TN", aimed=True),
    Stunt.EVASIVE_ACTION: StuntTerms("Evasive Action", "EX-10", 3, 3, 6, "+{}d6 Hull"),
    Stunt.PERCEIVED_WEAKNESS: StuntTerms("Perceived Weakness", "EX-11", 3, 0, 5, "+1d6 damage on its first hit"),
    Stunt.PRECISE_HIT: StuntTerms("Precise Hit", "EX-12", 4, 0, 6, "one more loss from its first untargeted hit"),
    Stunt.SET_UP: StuntTerms("Set-Up", "EX-13", 4, 2, 4, "an attack of {}d6", aimed=True),
}


class Guided(Keyword):
    """The tests that Guidance can help."""

    MANEUVER = "maneuver"
    EW = "ew"
    EVASION = "evasion"
    POINT_DEFENSE = "point-defense"
    DAMAGE_CONTROL = "damage-control"


STEP_OF_TEST = {Guided.MANEUVER: 2, Guided.EW: 3, Guided.EVASION: 5, Guided.POINT_DEFENSE: 5, Guided.DAMAGE_CONTROL: 7}


class Role(Keyword):
    CAPTAIN = "captain"
    PILOT = "pilot"
    SENSORS = "sensors"
    WEAPONS = "weapons"
    ENGINEER = "engineer"


#: EX-2. Weapons control rolls nothing.
SKILL_OF = {
    Role.CAPTAIN: "leadership",
    Role.PILOT: "piloting",
    Role.SENSORS: "technology",
    Role.ENGINEER: "engineering",
}


class Condition(Keyword):
    NONE = "none"
    FATIGUED = "fatigued"
    EXHAUSTED = "exhausted"
    INJURED = "injured"
    WOUNDED = "wounded"
    TAKEN_OUT = "taken-out"


class Fate(Keyword):
    CRIPPLED = "crippled"
    HELPLESS = "helpless"
    DESTROYED = "destroyed"


class Status(Keyword):
    ACTIVE = "active"
    CRIPPLED = "crippled"
    HELPLESS = "helpless"
    DESTROYED = "destroyed"
    ROLLED_OVER = "rolled-over"
    ESCAPED = "escaped"
    NOT_ARRIVED = "not-arrived"
    UNDETECTED = "undetected"


TAKEN_OUT = Status.CRIPPLED, Status.HELPLESS, Status.DESTROYED
STILL_TO_BEAT = Status.ACTIVE, Status.NOT_ARRIVED, Status.UNDETECTED


class Lurk(Keyword):
    """What an undetected ship does as a round begins."""

    STRIKE = "strike"
    CLOSE = "close"
    WAIT = "wait"


class Warfare(Keyword):
    """What a ship does with an electronic warfare bonus."""

    DEFENSE = "defense"
    ATTACK = "attack"
    SPLIT = "split"
    OFF = "off"


class DoctrineName(Keyword):
    COMPETENT = "competent"
    BY_THE_BOOK = "by-the-book"
    EXPERT = "expert"

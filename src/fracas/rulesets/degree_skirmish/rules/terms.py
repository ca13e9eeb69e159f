"""The game's vocabulary: the small values that every section uses."""

from enum import IntEnum
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, cast

from fracas.engine import Keyword

T = TypeVar("T")


class Flavor(Keyword):
    VANILLA = "vanilla"
    ATTACK = "attack"
    DEFENSE = "defense"
    RECON = "recon"
    EVASION = "evasion"
    MOVEMENT = "movement"
    ENTANGLED = "entangled"


class Reach(Keyword):
    """The four distances (DS-25)."""

    PRESENT = "present"
    CLOSE = "close"
    FAR = "far"
    VERY_FAR = "very-far"


class Status(Keyword):
    ACTIVE = "active"
    DEAD = "dead"
    INOPERABLE = "inoperable"
    SUBDUED = "subdued"
    WITHDRAWN = "withdrawn"
    SURRENDERED = "surrendered"


class Awareness(IntEnum):
    """How well an enemy has made a unit out."""

    FOGGED = 0
    CONCEALED = 1
    REVEALED = 2


ACTIVE = Status.ACTIVE
FOGGED, CONCEALED, REVEALED = Awareness

DEFAULT_ARMOR = "default"
RULED_SYSTEMS = PROPULSION, SENSORS, LIFE_SUPPORT, COMMS = "propulsion", "sensors", "life_support", "comms"
#: The most that a position, or the finds of one effect, can add (DS-33, DS-37).
MOST_MOD = 2
#: The points of propulsion that give one movement AP (DS-15).
POINTS_PER_AP = 2


class Mods(NamedTuple):
    """What a location, a unit's finds or the game master add to rolls, and the degree of a hazard."""

    attack: int = 0
    defense: int = 0
    recon: int = 0
    evasion: int = 0
    hazard: int = 0


class Footing(NamedTuple):
    """The positions that a unit has taken within its location."""

    offense: int = 0
    defense: int = 0


NO_MODS, NO_FOOTING = Mods(), Footing()


def _replaced(value: T, /, **fields: object) -> T:
    return cast(T, cast(Any, value)._replace(**fields))


#: A NamedTuple's own `_replace` takes six times as long as looking the result up.
replaced = _replaced if TYPE_CHECKING else lru_cache(maxsize=1 << 14, typed=True)(_replaced)

"""The rulebook's words, and the readings that options choose between."""

from fracas.engine import Keyword

TALENTS = ("ranged", "melee", "athletics", "willpower", "leader")


class Attribute(Keyword):
    MIND = "mind"
    BODY = "body"
    SPIRIT = "spirit"


class Soak(Keyword):
    MIND = "mind"
    BODY = "body"
    SPIRIT = "spirit"
    EVEN = "even"


class Band(Keyword):
    # The first stands in for a faulty value, and the longest brings no false faults of distance with it.
    LONG = "long"
    MEDIUM = "medium"
    CLOSE = "close"
    MELEE = "melee"


class Cover(Keyword):
    NONE = "none"
    LIGHT = "light"
    HEAVY = "heavy"


class TerrainKind(Keyword):
    SOLID = "solid"
    IMPASSABLE = "impassable"
    AREA = "area"


class ObjectiveKind(Keyword):
    HOLD = "hold"
    DEVICE = "device"
    ITEM = "item"


class StartingState(Keyword):
    STEADY = "steady"
    RESOLVE = "resolve"
    SHAKEN = "shaken"
    BROKEN = "broken"


class OrderBy(Keyword):
    ROLLED = "rolled"
    UNSPENT = "unspent"


class SquadAp(Keyword):
    EACH = "each"
    SHARED = "shared"


class ReactionFire(Keyword):
    END = "end"
    EXPOSED = "exposed"


class Overwatch(Keyword):
    WIDER = "wider"
    DISCOUNT = "discount"
    REQUIRED = "required"


class Defeat(Keyword):
    ALL = "all"
    ANY = "any"


class MoraleThreshold(Keyword):
    FULL = "full"
    CURRENT = "current"


class Shaken(Keyword):
    HARDER_TO_HIT = "harder-to-hit"
    EASIER_TO_HIT = "easier-to-hit"
    OWN_ATTACKS = "own-attacks"


class Broken(Keyword):
    UNTIL_FLED = "until-fled"
    ONE_TURN = "one-turn"

"""What splitting and merging make of units (FC-R125), alike for a sheet's review and for the turn."""

from collections import Counter
from fractions import Fraction

from fracas.fan_council_campaign.pieces import Unit
from fracas.fan_council_campaign.world import World
from fracas.rulesets.fan_council.rules.terms import Quality, UnitType

DIVISIBLE = (UnitType.GROUND, UnitType.MILITIA, UnitType.AERO, UnitType.MARINES)

_INHERITED = (
    "faction", "hex", "type", "quality", "movement", "stance", "clandestine", "improved_clandestine", "fought_in",
)  # fmt: skip
_SUMMED = ("marines", "taxis", "armed_dropships", "mp_bonus", "recipes")


def detachment(unit: Unit, fp: Fraction) -> Unit:
    """Troops alone: whatever the unit carries stays with it."""
    return Unit(fp=fp, **{key: getattr(unit, key) for key in _INHERITED})


def merged(world: World, host: Unit, guest: Unit) -> Unit:
    """The whole is only as good as its worse part, so that no merger is a free training."""
    quality = min(host.quality, guest.quality, key=list(Quality).index)
    changes = {
        "quality": quality,
        "fp": sum(world.regraded(unit.fp, unit.quality, quality) for unit in (host, guest)),
        "tokens": dict(Counter(host.tokens) + Counter(guest.tokens)),
        **{key: getattr(host, key) + getattr(guest, key) for key in _SUMMED},
        **{key: min(getattr(host, key), getattr(guest, key)) for key in ("clandestine", "improved_clandestine")},
        "fought_in": min(host.fought_in, guest.fought_in),
    }
    return host.model_copy(update=changes)

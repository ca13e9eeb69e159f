"""Splitting and merging units (FC-R125). These rows are read first, so that the others can name what they make."""

from collections import Counter
from fractions import Fraction

from fracas.fan_council_campaign.orders.draft import Checks, Draft, Refusal
from fracas.fan_council_campaign.orders.order import Command, Order
from fracas.fan_council_campaign.world.names import signed
from fracas.fan_council_campaign.world.pieces import Unit
from fracas.fan_council_campaign.world.state import World
from fracas.fan_council_campaign.world.values import shown
from fracas.rulesets.fan_council.rules.terms import Quality, UnitType
from fracas.rulesets.fan_council.scenario.fields import MAX_MARINES, MAX_TOKENS


def _divisible(draft: Draft, order: Order) -> Unit:
    unit = draft.unit_of(order, "FC-R125")
    if unit.type not in DIVISIBLE:
        raise Refusal("unit", f"a {unit.type} unit is one thing, which is neither split nor merged", "FC-R125")
    order.hex, order.rule = unit.hex, "FC-R125"
    return unit


def _split(draft: Draft, order: Order) -> None:
    unit = _divisible(draft, order)
    if not order.fp or order.fp >= unit.fp:
        raise Refusal("fp", f"say how many FP leave {order.unit}: fewer than its {shown(unit.fp)}", "FC-R125")
    if not order.name:
        raise Refusal("name", "name the new unit", "FC-R125")
    order.name = signed(order.name, draft.name)
    if order.name in draft.units or order.name in draft.world.units:
        raise Refusal("name", "you have, or have had, a unit of that name", "FC-R112")
    draft.claim(order, "name", order.name, cause="a name is given once", rule="FC-R112", column="name")
    draft.set_unit(order.name, detachment(unit, order.fp))
    draft.set_unit(order.unit, unit.model_copy(update={"fp": unit.fp - order.fp}))


def _merge(draft: Draft, order: Order) -> None:
    guest = _divisible(draft, order)
    host = draft.unit_beside(order, "FC-R125")
    for what in "type", "moves", "stance":
        if (own := getattr(guest, what)) != (other := getattr(host, what)):
            cause = f"only like units merge: {order.unit} is {own}, and {order.target} {other}"
            raise Refusal("target", cause, "FC-R125")
    whole = merged(draft.world, host, guest)
    marines = whole.fp if whole.type == UnitType.MARINES else whole.marines
    if marines > MAX_MARINES or any(number > MAX_TOKENS for number in whole.tokens.values()):
        cause = f"a unit has at most {MAX_MARINES} FP of marines, and {MAX_TOKENS} tokens of a kind"
        raise Refusal("target", cause, "FC-R125")
    order.remarks.append(f"making {shown(whole.fp)} {whole.quality} FP")
    draft.set_unit(order.target, whole)
    draft.set_unit(order.unit, None)


CHECKS: Checks = {Command.SPLIT: _split, Command.MERGE: _merge}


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

"""Tokens that a sheet orders spent (FC-50, FC-115)."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from fracas.fan_council_campaign.orders import Order
from fracas.fan_council_campaign.rules.fights import tokens_held
from fracas.fan_council_campaign.rules.forces import Party
from fracas.fan_council_campaign.turn import Turn
from fracas.names import meant
from fracas.rulesets.fan_council.rules.tables import STRIKE_DICE
from fracas.rulesets.fan_council.rules.terms import Order as Operation
from fracas.rulesets.fan_council.rules.terms import Token, UnitType, Use


def in_the_fight(
    t: Turn, where: str, parties: tuple[Party, Party], alone: list[Order]
) -> Iterator[tuple[Order, dict[str, Any]]]:
    """A unit's strikes land in the first fight that it is in and that holds their targets.

    `alone` are the rows of a strike that is made with no fight.
    """
    spent = Counter[tuple[object, ...]]()
    for order in alone or t.at_hand.get(where, []):
        own, enemy = parties if order.unit in parties[0].units else parties[::-1]
        if order.kind != Operation.TOKEN_STRIKE or order in t.void or order.unit not in own.units:
            continue
        listing = {
            "by": order.unit,
            "token": order.item,
            "use": order.options["use"],
            "round": order.options.get("round", 1),
        }
        if listing["use"] in (*STRIKE_DICE, Use.SHIP):
            fit = (n for n in enemy.units if listing["use"] != Use.SHIP or t.world.units[n].type == UnitType.WARSHIP)
            listing["target"] = meant(order.target, fit)
        elif listing["use"] == Use.SABOTAGE and order.target:
            listing["target"] = meant(order.target, map(str, t.world.at(where).facilities))
        # Full orbital tokens come back every round (FC-49).
        key = order.unit, order.item, order.item == Token.ORBITAL and listing["round"]
        if listing.get("target", True) and spent[key] < tokens_held(t, order.unit, Token(order.item)):
            spent[key] += 1
            yield order, listing
        elif alone:
            t.cancel(order, "FC-50", "its target or its token is not there")

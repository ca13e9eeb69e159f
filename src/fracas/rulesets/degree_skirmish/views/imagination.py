"""A battle that goes on from the present position as one seat knows it, for advice that can give nothing away.

The enemy is made from the seat's picture and from chance. The position is read only for the seat's own side.
"""

from collections.abc import Collection
from random import Random

from fracas.engine import Position, as_written
from fracas.errors import BadInput, unknown
from fracas.rulesets.degree_skirmish.doctrine.estimates import incoming_level
from fracas.rulesets.degree_skirmish.rules.actions import Action, Verb, spell
from fracas.rulesets.degree_skirmish.rules.knowledge import Friend, Picture, outlook, picture_for, picture_from
from fracas.rulesets.degree_skirmish.rules.prospects import Prospects
from fracas.rulesets.degree_skirmish.rules.state import Orders, Unit, World
from fracas.rulesets.degree_skirmish.rules.terms import ACTIVE
from fracas.rulesets.degree_skirmish.scenario.fields import MAX_POINTS
from fracas.rulesets.degree_skirmish.scenario.orders import EACH_ROUND
from fracas.rulesets.degree_skirmish.views.guesses import guess_enemies, guess_exposure
from fracas.rulesets.degree_skirmish.views.survivors import Data, nonzero, setting_data, unit_data

_AIMED = Verb.ATTACK, Verb.BOARD


def imagine(p: Position, world: World, seat: str, random: Random) -> Data:
    if seat not in world.viewpoints:
        raise BadInput(unknown("seat", seat, world.viewpoints))
    picture, side, now = picture_for(p, world, seat), world.sides[world.viewpoints[seat].side], p[world.round]
    friends = {friend.unit.name: friend for friend in picture.friends if friend.status is ACTIVE}
    acting = friends[name].unit if (name := p[world.acting]) in friends else None
    in_reach = picture_from(p, world, outlook(world, acting)) if acting and acting.seat == seat else picture
    enemies = guess_enemies(picture, in_reach, side.name, random, begun=now > 0)

    data: Data = setting_data(picture, with_secrets=False) | {"rounds": world.setting.rounds - max(now - 1, 0)}
    data["engagement"] = world.rolls_engagement and not now
    data["units"] = units = {}
    for name, friend in friends.items():
        units[name] = _own_unit(p, picture, friend, now, random)
        units[name]["resume"] |= _attack_under_way(p, world, seat, friend.unit)
        _add_plans(p, picture, friend, units[name], max(now, 1), {*friends, *enemies})
    units |= enemies
    for contact in picture.contacts:
        if contact.looks and contact.standing:
            units[contact.name] |= world.units[contact.name].effects.as_written(p)
    if now and (in_force := side.units[0].effects.in_force):
        data["resume"] = {"round": (world.resume.round or 1) + now - 1, "uses": in_force.uses_by(p, side.name)}
    if own := [friends[name].unit for name in p[world.initiative] if name in friends]:
        data["initiative"], acted = _order_of_play(p, own, list(enemies), acting, now, random)
        for name in acted:
            units[name]["resume"] = units[name].get("resume", {}) | {"has_acted": True}
    if picture.space.has_locations:
        data["field"] = data.get("field", {}) | {"size": [picture.space.width, picture.space.height]}
    held_for = p[world.hold].rounds if p[world.hold].side == side.name else 0
    holding = {"held_for": min(held_for, world.setting.options.hold_rounds - 1)}
    data["sides"] = {side.name: holding if now else {"engage": as_written(side.engage)}} if friends else {}
    return data


def _own_unit(p: Position, picture: Picture, friend: Friend, now: int, random: Random) -> Data:
    unit, data = friend.unit, unit_data(p, friend)
    if not now and unit.spec.spare_points and friend.body == unit.body.initial:
        data["spare_points"] = unit.spec.spare_points
    if not friend.aboard:
        if (spot := friend.spot or unit.start) and picture.space.has_locations:
            data["location"] = picture.space.label(spot)
        if not friend.spot:
            data["arrives"] = max(1, unit.spec.arrives - max(now - 1, 0))
        elif now:
            data["awareness"] = guess_exposure(picture, friend.spot, random)
    data["resume"] = data.get("resume", {}) | {
        "position": nonzero(friend.footing),
        "terrain": nonzero(friend.finds) if friend.finds else {},
        "defensive_points": friend.body.defensive_points,
    }
    return data


def _attack_under_way(p: Position, world: World, seat: str, unit: Unit) -> Data:
    if not (incoming := p[unit.incoming]):
        return {}
    if incoming.damage:
        return {"damage": min(incoming.damage, MAX_POINTS), "penetrated": incoming.penetrates}
    level = incoming_level(Prospects(p, world, unit, world.viewpoints[seat]), incoming)
    return {"attacked_at": max(1, min(level, MAX_POINTS))}


def _add_plans(p: Position, picture: Picture, friend: Friend, data: Data, first: int, names: Collection[str]) -> None:
    """Its turn so far, its held action and its orders from round `first` on, but for any that name a unit now gone."""

    def spelt(*actions: Action | None) -> list[str]:
        return [spell(a, picture.space) for a in actions if a and (a.verb not in _AIMED or a.target in names)]

    unit, resume, turn = friend.unit, data["resume"], p[friend.unit.turn]
    if friend.held and (held := spelt(friend.held.action)):
        resume |= {"held": held[0], "owed": friend.held.owed}
    if turn:
        resume |= {"aps": nonzero(turn.aps), "has_paid": turn.has_paid}
        if chosen := spelt(turn.chosen):
            resume["chosen"] = chosen[0]
    lists = _orders_from(unit, first, turn.orders_done if turn else 0)
    data["orders"] = {key: spelt(*orders) for key, orders in lists.items()}


def _orders_from(unit: Unit, first: int, already_done: int) -> dict[str, Orders]:
    lists = {str(number - first + 1): orders for number, orders in unit.orders.items() if number > first}
    if (current := unit.orders_for(first)) is not None:
        lists["1"] = current[already_done:]
    return lists if unit.standing_orders is None else lists | {EACH_ROUND: unit.standing_orders}


def _order_of_play(
    p: Position, own: list[Unit], enemies: list[str], acting: Unit | None, now: int, random: Random
) -> tuple[list[str], list[str]]:
    """The order, with the enemies anywhere in it, and the units whose turns in this round are over."""
    if acting and any(p[unit.turn] for unit in own[: own.index(acting)]):
        # Turns of one action go round and round, so the round is picked up by turning the order.
        own = own[own.index(acting) :] + own[: own.index(acting)]
    acted = [unit.name for unit in own if now and p[unit.last_turn] == now and not p[unit.turn]]
    order = [unit.name for unit in own]
    for name in enemies:
        order.insert(random.randint(0, len(order)), name)
    reached = order.index(acting.name) if acting else max(map(order.index, acted), default=0)
    return order, list(dict.fromkeys(acted + order[:reached]))

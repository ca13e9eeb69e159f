"""Writes a battle back out as scenario data."""

from typing import Any

from fracas.engine import Position, as_written, carried_over
from fracas.rulesets.degree_skirmish.rules.knowledge import Friend, Picture, picture_for
from fracas.rulesets.degree_skirmish.rules.points import Points
from fracas.rulesets.degree_skirmish.rules.state import Body, Build, World
from fracas.rulesets.degree_skirmish.rules.terms import ACTIVE, PROPULSION, Footing, Mods, Status

Data = dict[str, Any]

#: What held only for the battle that a unit was written into.
_OF_ONE_BATTLE = "location", "awareness", "arrives", "orders", "spare_points"
ABLE = ACTIVE, Status.WITHDRAWN


def survivors(p: Position, world: World) -> Data:
    """All but the dead, with their damage, to be placed afresh."""
    picture = picture_for(p, world, None)
    units = {friend.unit.name: unit_data(p, friend) for friend in picture.friends if friend.status is not Status.DEAD}
    return {**setting_data(picture, with_secrets=True), "units": units}


def nonzero(values: Points | Mods | Footing) -> dict[str, int]:
    return {name: value for name, value in values._asdict().items() if value}


def setting_data(picture: Picture, *, with_secrets: bool) -> Data:
    setting, subdual = picture.setting, dict(picture.subdual)
    locations = {}
    for spot, site in setting.sites.items():
        anthropic = {"anthropic": site.anthropic, "subdual": subdual.get(spot, 0)} if site.anthropic else {}
        data: Data = nonzero(site.mods) | anthropic
        if site.effects.traits and (with_secrets or not site.is_secret):
            data |= {"traits": list(site.effects.traits), "secret": site.is_secret}
        if with_secrets or site.is_known:
            locations[picture.space.label(spot)] = data
    tables = {"options": as_written(setting.options), "field": as_written(setting.field), "locations": locations}
    return {"ruleset": "degree-skirmish", "rounds": setting.rounds} | {key: t for key, t in tables.items() if t}


def points_data(build: Build, body: Body) -> Data:
    lines = {
        "front_armor": dict(zip(build.front_armor, body.front_armor, strict=True)),
        "back_armor": dict(zip(build.back_armor, body.back_armor, strict=True)),
    }
    data: Data = {"hp": max(1, body.hp)} | {line: armor for line, armor in lines.items() if armor}
    return data | ({"systems": dict(zip(build.systems, body.systems, strict=True))} if build.mechanized else {})


def unit_data(p: Position, friend: Friend) -> Data:
    """A unit with what it has left, but not where it is or what it is doing."""
    unit, is_able = friend.unit, friend.status in ABLE
    is_slowed = p[unit.full_propulsion] > (unit.build.system(friend.body, PROPULSION) or 0)
    return carried_over(
        unit.spec,
        *_OF_ONE_BATTLE,
        status=None if is_able else friend.status,
        ops=nonzero(friend.ops),
        statuses=unit.effects.as_written(p).get("statuses"),
        front_ops=friend.body.front_ops,
        aboard=friend.aboard if is_able else None,
        resume={"propulsion": p[unit.full_propulsion]} if is_slowed else None,
    ) | points_data(unit.build, friend.body)

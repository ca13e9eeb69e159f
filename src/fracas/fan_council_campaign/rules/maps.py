"""The map is brought up to date for everybody, unless disinformation has delayed that (FC-122)."""

from fracas.fan_council_campaign.knowledge import troubles
from fracas.fan_council_campaign.pieces import Hex
from fracas.fan_council_campaign.terms import PUBLIC
from fracas.fan_council_campaign.turn import Turn
from fracas.fan_council_campaign.world import World
from fracas.rulesets.fan_council.rules.terms import Order as Operation

#: How each hex reads, to the seat None and to any seat that sees it otherwise.
Survey = dict[str, dict[str | None, str]]


def _reading(place: Hex, turn: int) -> str:
    """Without the counts of turns, which change by themselves."""
    marks = [mark.partition(" for ")[0] for mark in troubles(place, turn)]
    parts = [place.owner or "unowned", *filter(None, [place.world]), " ".join(place.elements).upper(), *marks]
    return ", ".join(filter(None, parts))


def survey(world: World) -> Survey:
    readings: Survey = {}
    for name, place in world.hexes.items():
        seats = (None, PUBLIC, *world.factions) if place.hidden or name in world.stale else (None,)
        readings[name] = {seat: _reading(world.seen_by(seat, name), world.turn) for seat in seats}
    return readings


def keep_copies(t: Turn) -> dict[str, Hex]:
    """The hexes that disinformation is about, as the turn opens."""
    names = (order.hex for order in t.given(Operation.DISSEMINATE_DOMESTIC_DISINFORMATION) if order.hex)
    return {name: t.world.at(name).model_copy(deep=True) for name in names}


def publish(t: Turn, before: Survey, copies: dict[str, Hex]) -> None:
    """A faction can delay the news of a hex that it held as the turn opened, or holds now, for one turn."""
    world, empty = t.world, dict[str | None, str]({None: _reading(Hex(), 0)})
    world.stale = {
        name: copies[name] for name, faction in t.delayed if faction in (copies[name].owner, world.at(name).owner)
    }
    for name in sorted(name for name, faction in t.delayed if (faction, name) in t.flimsy and name in world.stale):
        if not world.at(name).hidden:
            t.announce("FC-R133", f"The news of {world.label(name)} is a turn old")
    for name, now in sorted(survey(world).items()):
        then = before.get(name, empty)
        if len(now) == len(then) == 1:
            if now != then:
                t.announce("FC-122", f"{world.label(name)} is now: {now[None]}")
            continue
        for seat in (None, PUBLIC, *world.factions):
            if (reading := now.get(seat, now[None])) != then.get(seat, then.get(PUBLIC, then[None])):
                text = f"{world.label(name)} is now: {reading}"
                t.tell("FC-122", text) if seat is None else t.confide(seat, "FC-122", text)

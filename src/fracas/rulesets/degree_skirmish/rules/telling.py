"""Who hears of what (DS-R26)."""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from functools import partial

from fracas.engine import Narrator, Position, Teller, narration, narration_around, only, retold_to
from fracas.rulesets.degree_skirmish.rules.knowledge import ALL, Contact, Insight, contacts_of, insight
from fracas.rulesets.degree_skirmish.rules.state import Unit, World


def seats_knowing(p: Position, world: World, unit: Unit, least: Insight, most: Insight = ALL) -> list[str]:
    return [seat for seat, eyes in world.viewpoints.items() if least <= insight(p, world, eyes, unit) <= most]


def among_allies(t: Teller, world: World, side: str) -> AbstractContextManager[None]:
    """Within this, events reach a side's seats and the game master."""
    return t.heard_by(lambda: only(*(seat for seat, eyes in world.viewpoints.items() if eyes.side == side)))


def seen_by(t: Narrator, world: World, unit: Unit, least: Insight) -> AbstractContextManager[None]:
    """Within this, events reach the game master and the seats that know so much of a unit."""
    return t.heard_by(lambda: only(*seats_knowing(t, world, unit, least)))


@narration
def tell_of(
    t: Narrator, /, world: World, unit: Unit, least: Insight, rule: str, template: str, **fields: object
) -> None:
    """To the game master and the seats that know so much of the unit."""
    with seen_by(t, world, unit, least):
        t.tell(rule, template, unit=unit, **fields)


def glimpsed_by(t: Narrator, world: World, unit: Unit, least: Insight, most: Insight) -> AbstractContextManager[None]:
    """For the lesser account that is given to seats that know this much of a unit, and no more."""
    return t.heard_by(lambda: retold_to(*seats_knowing(t, world, unit, least, most)))


@narration_around
def noticing(t: Narrator, world: World, rule: str) -> Iterator[None]:
    """After this, each seat is told how its contacts have changed: and so nothing that its view does not show."""
    before = {seat: contacts_of(t, world, eyes) for seat, eyes in world.viewpoints.items()}
    yield
    for seat, eyes in world.viewpoints.items():
        earlier = {contact.name: contact for contact in before[seat]}
        # The game master need not hear it again for each of a side's players.
        with t.heard_by(partial(only if seat in world.sides else retold_to, seat)):
            for contact in contacts_of(t, world, eyes):
                _tell_change(t, world, rule, seat, earlier.pop(contact.name, None), contact)
            for name in earlier:
                t.tell(rule, "{unit} is lost to the sight of {seat}", unit=name, seat=seat)


def _tell_change(t: Narrator, world: World, rule: str, seat: str, before: Contact | None, now: Contact) -> None:
    space = t[world.map]
    if before and before.spot != now.spot:
        with t.heard_by(partial(retold_to, seat)):
            t.tell("DS-31", "{unit} moves to {spot}", unit=now.name, spot=space.label(now.spot))
    if not before or bool(before.looks) != bool(now.looks):
        level, at = "Revealed" if now.looks else "Concealed", space.at(now.spot)
        t.tell(rule, "{unit}{at} is now {level} to {seat}", unit=now.name, at=at, level=level, seat=seat)

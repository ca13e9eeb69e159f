"""Lasting harm to a hex, whatever has done it, and the Horrors of War (FC-113, FC-116)."""

from fracas.fan_council_campaign.rules.dice import THREAD
from fracas.fan_council_campaign.rules.turn import Turn
from fracas.fan_council_campaign.world.pieces import Hex, Infection, Outage
from fracas.fan_council_campaign.world.terms import Facility, Feature
from fracas.rulesets.fan_council.rules.horrors import ANY_ELEMENT, roll_horrors
from fracas.rulesets.fan_council.rules.state import Havoc
from fracas.rulesets.fan_council.rules.tables import TERROR_TURNS

INCUBATION_TURNS = 2

_NO_TARGETS = (Facility.HWZ, Facility.STATION, Facility.CASTLE_BRIAN)


def targets_in(place: Hex) -> list[Facility]:
    """The improvements that sabotage can strike."""
    return [element for element in place.facilities if element not in _NO_TARGETS]


def ravage(t: Turn, name: str, havoc: Havoc, recipe: str | None = None) -> None:
    if havoc == Havoc():
        return
    place = t.world.charted(name)
    if havoc.terror:
        terrorize(t, name, havoc.terror)
    for element, turns in havoc.elements:
        if element != ANY_ELEMENT and element in place.facilities:
            disable(place, Facility(element), turns)
        elif element == ANY_ELEMENT and (targets := targets_in(place)):
            disable(place, t.pick(targets, "FC-70", "The target of opportunity"), turns)
    if havoc.station_destroyed and Facility.STATION in place.elements:
        place.elements.remove(Facility.STATION)
    if havoc.biosphere_damaged and place.world:
        place.world = place.world.downgraded  # FC-R111
    if havoc.infected:
        infect(t, name, recipe)


def terrorize(t: Turn, name: str, successes: int = 1) -> None:
    """More successes in one turn lengthen the terror: 3, 5, 7, 8, 9, 10 turns (FC-116)."""
    toll, place = t.toll(name), t.world.charted(name)
    toll.terror += successes
    place.terror = max(place.terror, TERROR_TURNS(toll.terror))


def disable(place: Hex, element: Facility, turns: int | None) -> None:
    """Put one such element offline for so many turns or, with None, destroy it."""
    outages = [outage for outage in place.offline if outage.element == element]
    if turns is None:
        if element == Facility.HPG:
            place.hpg_destroyed, place.hpg_damaged = True, 0
        else:
            place.elements.remove(element)
        if len(outages) > place.facilities.count(element):
            place.offline.remove(outages[0])
    elif place.working(element):
        place.offline.append(Outage(element=element, turns=turns))
    else:
        outages[0].turns = max(outages[0].turns, turns)


def infect(t: Turn, name: str, recipe: str | None) -> None:
    """Release an agent. With no recipe it is X/0/0 (FC-123)."""
    place, agent = t.world.charted(name), t.world.recipes.get(recipe or "")
    hides = agent and {Feature.LONG_INCUBATION, Feature.DELAYED_SYMPTOMS} & set(agent.features)
    others = [infection for infection in place.infections if infection.recipe != recipe]
    showing = [infection.shows for infection in place.infections if infection.recipe == recipe]
    shows = min([t.number + INCUBATION_TURNS * bool(hides), *showing])
    place.infections = [*others, Infection(recipe=recipe, since=t.number, shows=shows)]


def face_the_horrors(t: Turn) -> None:
    """Once for each hex, on the whole turn's totals (FC-116, FC-R111)."""
    rolled = [name for name, toll in sorted(t.tolls.items()) if toll.atrocities.tokens or toll.bloodbath]
    for name in rolled:
        toll, place = t.tolls[name], t.world.at(name)
        t.roll_for(f"{name}/horrors")
        with t.among(THREAD, place.owner, *sorted(toll.factions)):
            t.subheading("FC-116", f"The Horrors of War at {t.world.label(name)}")
            elements = tuple(dict.fromkeys(element.value for element in targets_in(place)))
            havoc = roll_horrors(t, Havoc(), toll.damage, toll.atrocities, elements, Facility.STATION in place.elements)
            neighbours = sorted(t.world.grid.ring(name))
            while len(neighbours) > havoc.adjacent_terrorized > 0:
                neighbours.remove(t.pick(neighbours, "FC-116", "A neighbour that is spared"))
        ravage(t, name, havoc._replace(terror=0))
        for struck in [name] * havoc.terror + neighbours * bool(havoc.adjacent_terrorized):
            if struck in t.world.hexes:
                # Terror from an earlier turn counts as one success already.
                terrorize(t, struck, 1 + (t.toll(struck).terrorized_before and not t.toll(struck).terror))

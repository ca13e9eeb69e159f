"""The end of the turn: what wears off, what is remembered, and what becomes public (FC-127)."""

from fracas.fan_council_campaign.orders.order import Operation
from fracas.fan_council_campaign.rules.covert.dossiers import TURNS_REMEMBERED, activity
from fracas.fan_council_campaign.rules.covert.secrecy import expose
from fracas.fan_council_campaign.rules.turn import Turn
from fracas.fan_council_campaign.world.knowledge import troubles
from fracas.fan_council_campaign.world.pieces import Activity, Hex, Unit
from fracas.fan_council_campaign.world.state import World
from fracas.fan_council_campaign.world.terms import INDUSTRIAL, PUBLIC, Facility, Fate
from fracas.rulesets.fan_council.rules.terms import Quality, UnitType


def close(t: Turn) -> None:
    world = t.world
    for place in world.hexes.values():
        _wear_off(t, place)
    for name in sorted(t.drained):
        world.charted(name).drained_in = t.number + 1
    for name, unit in list(world.units.items()):
        if unit.exists:
            _refit(t, name, unit)
            _remember(t, name, unit)
    _follow_units(t)
    expose(t)
    for faction in world.factions.values():
        faction.reputation = [modifier for modifier in faction.reputation if modifier.until > t.number]
    world.recons = [recon for recon in world.recons if recon.turn == t.number]
    world.public, world.posted = world.public | world.posted, t.posted
    world.turn += 1


def _wear_off(t: Turn, place: Hex) -> None:
    """The turn in which a hex is struck is the first of those that it suffers."""
    if place.terror or place.hpg_damaged:
        place.terror, place.hpg_damaged = max(0, place.terror - 1), max(0, place.hpg_damaged - 1)
    if place.offline or place.slumps:
        for outage in place.offline:
            outage.turns = max(0, outage.turns - 1)
        for slump in place.slumps:
            slump.cycles = max(0, slump.cycles - (slump.since < t.number))
        place.offline = [outage for outage in place.offline if outage.turns]
        place.slumps = [slump for slump in place.slumps if slump.cycles]
    if 0 < place.drained_in <= t.number:
        place.drained_in = 0


def _refit(t: Turn, name: str, unit: Unit) -> None:
    if unit.type == UnitType.STOCKPILE and not unit.tokens and not unit.fp:
        t.books.destroy(name, "FC-115", "emptied")
    if not unit.prize and not unit.is_team:
        return
    place = t.world.at(unit.hex)
    friendly = t.world.are_friends(unit.faction, place.owner)
    if unit.prize and friendly and any(map(place.working, INDUSTRIAL)):
        fp = t.world.regraded(unit.fp, unit.quality, Quality.REGULAR)
        unit.prize, unit.quality, unit.hull = False, Quality.REGULAR, None
        t.books.set_fp(name, fp, "FC-117", "takes on a crew")
        t.inform(unit.faction, "FC-117", f"{name} takes on a regular crew")
    if unit.is_team:
        # FC-120
        t.books.set_fp(name, max(unit.fp, t.world.team_fp(unit.quality)), "FC-120", "back to full strength")
        sites = {"anywhere": True, "friendly-hex": friendly, "friendly-pf": friendly and place.working(Facility.PF)}
        if unit.rebuilding and unit.fought_in < t.number and sites[unit.rebuilds_at]:
            unit.rebuilding -= 1
            t.inform(unit.faction, "FC-120", f"{name} rebuilds; turns to go: {unit.rebuilding}")


def _remember(t: Turn, name: str, unit: Unit) -> None:
    traces = [trace for trace in t.world.traces.pop(name, ()) if trace.turn > t.number - TURNS_REMEMBERED]
    order, start = t.order_of.get(name), t.origins.get(name, unit.hex)
    if order or start != unit.hex:
        traces.insert(0, activity(t, order, start, unit.hex))
    if traces:
        t.world.traces[name] = traces


def _follow_units(t: Turn) -> None:
    guards = {order.target: order for order in t.orders if order.kind == Operation.PROTECT_VIP}
    for name, vip in t.world.vips.items():
        if vip.fate == Fate.FREE and vip.unit and t.is_own(vip.unit, vip.faction):
            vip.hex = t.world.units[vip.unit].hex
        else:
            vip.unit = None
        guard = guards.get(name)
        detail = f"{guard.unit} at +{guard.bonus}" if guard and guard.hex == vip.hex else ""
        t.world.vip_traces[name] = Activity(turn=t.number, start=t.vip_origins[name], end=vip.hex, guard=detail)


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
    delayed = (name for name, faction in t.delayed if faction in (copies[name].owner, world.at(name).owner))
    world.stale = {name: copies[name] for name in delayed}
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

"""What each row of an intelligence table reveals (FC-118).

A report is worded from a `Dossier`, which is either true or invented, so that the two cannot be told apart.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple, TypeVar

from fracas.campaign.orders import RESERVES, Order, caption
from fracas.campaign.pieces import Sighting, Trace
from fracas.campaign.rules.vips import whereabouts
from fracas.campaign.terms import Fate
from fracas.campaign.turn import Turn
from fracas.campaign.values import shown
from fracas.files.text import squashed
from fracas.rulesets.fan_council.terms import Order as Operation
from fracas.rulesets.fan_council.terms import Quality

T = TypeVar("T")

NO_ORDERS = "no orders"

_FORMATIONS = ("Guards", "Lancers", "Hussars", "Rangers", "Fusiliers", "Dragoons", "Militia", "Regulars", "Cavalry")
_LIKELY_ORDERS = ("Move", "Move", "Defense", "Resource Raid", "Invasion")


class Subject(NamedTuple):
    """A unit, and its doings in the turn asked about and in those before."""

    name: str
    marks: str
    quality: Quality
    fp: Fraction
    doings: Sequence[Trace]


@dataclass
class Dossier:
    units: list[Subject] = field(default_factory=list)
    #: Those arriving at a garrison, or leaving it.
    travellers: list[Subject] = field(default_factory=list)
    vip: Trace | None = None


@dataclass
class Finding:
    text: str
    sightings: dict[str, Sighting] = field(default_factory=dict)


def turn_asked(t: Turn, order: Order) -> int:
    return t.number - ("previous" in order.options)


def unit_named(t: Turn, order: Order) -> str | None:
    """The unit that an order names. A nameless team is found by the hex where it acted last turn (FC-59)."""
    if order.target:
        name = order.target if order.target in t.world.units else t.spellings.get(squashed(order.target))
        return name if name and t.world.units[name].exists else None
    if order.kind != Operation.FORMATION_LOCATION:
        return None
    for name, unit in t.world.units.items():
        acted = unit.is_team and unit.exists and unit.fought_in == t.number - 1 > 0 and unit.faction != order.faction
        if acted and any(
            trace.turn == unit.fought_in and order.hex in (trace.end, *trace.path[-1:])
            for trace in t.world.traces.get(name, ())
        ):
            return name
    return None


def vip_named(t: Turn, order: Order) -> str | None:
    alike = (
        name for name, vip in t.world.vips.items() if squashed(name) == squashed(order.target) and vip.fate != Fate.DEAD
    )
    return next(alike, None)


def _doings(t: Turn, name: str, turn: int) -> list[Trace]:
    """That turn's, and then each earlier one's."""
    here, order = t.origins.get(name, t.world.units[name].hex), t.order_of.get(name)
    now = Trace(turn=t.number, start=here, end=here)
    if order:
        now.order, now.target, now.path = caption(order.kind), order.aim, list(order.path)
        now.end = order.path[-1] if order.path and order.kind not in RESERVES else here
    doings, past = [now], {trace.turn: trace for trace in t.world.traces.get(name, ())}
    for earlier in range(t.number - 1, max(0, t.number - 5), -1):
        doings.append(past.get(earlier) or Trace(turn=earlier, start=doings[-1].start, end=doings[-1].start))
    return [trace for trace in doings if trace.turn <= turn]


def _subject(t: Turn, name: str, turn: int, alias: str = "") -> Subject:
    unit = t.world.units[name]
    return Subject(alias or name, unit.marks, unit.quality, unit.fp, _doings(t, name, turn))


def true_dossier(t: Turn, order: Order) -> Dossier | None:
    """None if there is no such target. Teams appear only to one who asks for them by name."""
    turn = turn_asked(t, order)
    if order.kind == Operation.VIP_LOCATION:
        return Dossier(vip=trace) if (trace := _vip(t, order)) else None
    if order.target or order.kind == Operation.FORMATION_LOCATION:
        name = unit_named(t, order)
        return Dossier([_subject(t, name, turn, order.target or _the_team(order))]) if name and turn else None
    garrison = order.kind == Operation.PLANETARY_GARRISON_POSTING
    candidates = t.units_at(order.hex) if garrison or turn == t.number else t.world.units
    others = (n for n, unit in candidates.items() if unit.exists and unit.faction != order.faction and not unit.is_team)
    subjects = [_subject(t, name, t.number if garrison else turn) for name in others]
    dossier = Dossier([subject for subject in subjects if subject.doings and subject.doings[0].start == order.hex])
    if garrison and "departing" in order.options:
        dossier.travellers = [subject for subject in dossier.units if subject.doings[0].end != order.hex]
    elif garrison:
        inbound = t.bound_for.get(order.hex, ())
        names = (o.unit for o in inbound if o.faction != order.faction and not t.world.units[o.unit].is_team)
        dossier.travellers = [_subject(t, name, t.number) for name in names]
    return dossier


def _the_team(order: Order) -> str:
    return f"The team that acted at {order.hex}"


def _vip(t: Turn, order: Order) -> Trace | None:
    if (name := vip_named(t, order)) is None:
        return None
    if "previous" in order.options:
        return t.world.vip_traces.get(name)
    vip = t.world.vips[name]
    where = (
        _doings(t, vip.unit, t.number)[0].end if vip.unit and t.is_own(vip.unit, vip.faction) else whereabouts(t, vip)
    )
    guards = (o for o in t.given(Operation.PROTECT_VIP) if o.target == name and o.hex == where)
    return Trace(turn=t.number, start=where, end=where, guard=next((f"{o.unit} at +{o.bonus}" for o in guards), ""))


def false_dossier(t: Turn, order: Order, victim: str | None, chance: Callable[[], float]) -> Dossier:
    """Made only of what the spy knows already and of inventions, so that it gives nothing away (FC-R108)."""

    def any_of(among: Sequence[T]) -> T:
        return among[int(chance() * len(among))]

    world, turn = t.world, turn_asked(t, order)
    worlds = [name for name in t.territories.get(victim, ()) if world.seen_by(order.faction, name).owner == victim]
    known = [
        name for name, seen in world.factions[order.faction].sightings.items() if victim and seen.faction == victim
    ]

    def nearby(name: str) -> list[str]:
        return [near for near in world.grid.ring(name) if world.seen_by(order.faction, near).world]

    def subject(name: str, start: str) -> Subject:
        end = any_of([start, start, *nearby(start)])
        path = [end] * (end != start)
        doing = Trace(
            turn=turn, start=start, end=end, order=any_of(_LIKELY_ORDERS) if path else "", target=end, path=path
        )
        past = [Trace(turn=earlier, start=start, end=start) for earlier in range(turn - 1, max(0, turn - 4), -1)]
        quality = any_of((Quality.GREEN, Quality.REGULAR, Quality.REGULAR, Quality.VETERAN, Quality.ELITE))
        return Subject(name, "", quality, Fraction(8 + int(chance() * 72), 4), [doing, *past])

    def invented() -> str:
        number = 4 + int(chance() * 16)
        return (
            known.pop(int(chance() * len(known))) if known and chance() < 0.5 else f"{number}th {any_of(_FORMATIONS)}"
        )

    if order.target or order.kind == Operation.FORMATION_LOCATION:
        where = any_of(worlds or list(world.hexes) or ["0101"])
        name = order.target or _the_team(order)
        guard = f"{invented()} at +{any_of((0, 0, 1))}" if chance() < 0.5 else ""
        return Dossier([subject(name, where)], vip=Trace(turn=turn, start=where, end=where, guard=guard))
    units = [subject(invented(), order.hex) for _ in range(any_of((0, 1, 1, 2, 2, 3)))]
    arriving = [subject(invented(), any_of(nearby(order.hex) or [order.hex])) for _ in range(any_of((0, 0, 1)))]
    return Dossier(units, units[: len(arriving)] if "departing" in order.options else arriving)


def garrison_report(t: Turn, order: Order, dossier: Dossier, total: int) -> Finding:
    """FC-55: names at 8, quality at 9, FP at 10; and the same of the travellers at 11, 12 and 13."""
    finding = Finding("")

    def listed(subjects: list[Subject], detail: int, where: str | None) -> str:
        lines = []
        for name, marks, quality, fp, _ in subjects:
            seen = Sighting(
                turn=t.number,
                hex=where,
                tokens=marks,
                quality=quality if detail else None,
                fp=fp if detail > 1 else None,
            )
            finding.sightings.setdefault(name, seen)
            details = (quality.value, f"{shown(fp)} FP")[:detail]
            lines.append(f"{name} {marks}".rstrip() + f" ({', '.join(details)})" * bool(details))
        return "; ".join(lines) or "none"

    finding.text = f"garrison: {listed(dossier.units, min(2, total - 8), order.hex)}"
    if total >= 11:
        way = "Departing" if "departing" in order.options else "Arriving"
        finding.text += f". {way}: {listed(dossier.travellers, min(2, total - 11), order.hex)}"
    return finding


def orders_report(t: Turn, order: Order, dossier: Dossier, total: int) -> Finding:
    """FC-57: the order at 8, its target at 10, and its flight path at 12."""
    lines = []
    for subject in dossier.units:
        doing = subject.doings[0]
        told = [doing.order or NO_ORDERS]
        told += [f"target {doing.target}"] * bool(doing.order and doing.target and total >= 10)
        told += [f"by {' '.join(doing.path)}"] * bool(doing.path and total >= 12)
        lines.append(f"{f'{subject.name} {subject.marks * (not order.target)}'.rstrip()}: {', '.join(told)}")
    return Finding(f"in turn {turn_asked(t, order)}, " + ("; ".join(lines) or "no unit was there"))


def vip_report(t: Turn, order: Order, dossier: Dossier, total: int) -> Finding:
    """FC-58: the place at 8, whether there is a guard at 10, and who it is at 12."""
    assert dossier.vip
    guard = dossier.vip.guard
    detail = f"guarded by {guard}" if guard and total >= 12 else "guarded" if guard else "unguarded"
    return Finding(
        f"in turn {dossier.vip.turn}, {order.target} is at {dossier.vip.end}" + f", {detail}" * (total >= 10)
    )


def formation_report(t: Turn, order: Order, dossier: Dossier, total: int) -> Finding:
    """FC-59: the start at 8 and the end at 10. Of the past: the end first, and a turn more a point over 11."""
    subject = dossier.units[0]
    doing, past = subject.doings[0], "previous" in order.options
    if total < 10:
        where = doing.end if past else doing.start
        text = f"{'ended' if past else 'starts'} turn {doing.turn} at {where}"
    else:
        where = doing.end
        turns = subject.doings[: max(1, total - 10) if past else 1]
        text = "; ".join(f"in turn {trace.turn} goes from {trace.start} to {trace.end}" for trace in turns)
    seen = {subject.name: Sighting(turn=doing.turn, hex=where)} if order.target else {}
    return Finding(f"{subject.name} {text}", seen)


REPORTS = {
    Operation.PLANETARY_GARRISON_POSTING: garrison_report,
    Operation.OPERATIONAL_ORDERS: orders_report,
    Operation.VIP_LOCATION: vip_report,
    Operation.FORMATION_LOCATION: formation_report,
}

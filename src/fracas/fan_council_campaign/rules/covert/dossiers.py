"""What each row of an intelligence table reveals (FC-118).

A report is worded from a `Dossier`, which is either true or invented, so that the two cannot be told apart.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from operator import attrgetter
from typing import NamedTuple

from fracas.fan_council_campaign.orders.order import RESERVES, Operation, Order
from fracas.fan_council_campaign.rules.turn import Turn
from fracas.fan_council_campaign.rules.war.vips import whereabouts
from fracas.fan_council_campaign.world.names import bare, same_target
from fracas.fan_council_campaign.world.pieces import Activity, Sighting, Vip
from fracas.fan_council_campaign.world.terms import Fate
from fracas.fan_council_campaign.world.values import shown
from fracas.names import folded
from fracas.rulesets.fan_council.rules.terms import Quality, caption

NO_ORDERS = "no orders"
#: How far back the best Formation Location can look.
TURNS_REMEMBERED = 5


class Subject(NamedTuple):
    """A unit, and its doings in the turn asked about and in those before."""

    name: str
    marks: str
    quality: Quality
    fp: Fraction
    doings: Sequence[Activity]


@dataclass
class Dossier:
    units: list[Subject] = field(default_factory=list)
    #: Those arriving at a garrison, or leaving it.
    travellers: list[Subject] = field(default_factory=list)
    vip: Activity | None = None

    def in_order(self) -> "Dossier":
        """By name. Any other order would say whose the units are, or when they were raised."""
        by_name = attrgetter("name")
        return Dossier(sorted(self.units, key=by_name), sorted(self.travellers, key=by_name), self.vip)


@dataclass
class SpyReport:
    text: str
    sightings: dict[str, Sighting] = field(default_factory=dict)


def turn_asked(t: Turn, order: Order) -> int:
    return t.number - ("previous" in order.options)


def index_units(t: Turn) -> None:
    """Each unit may be asked for by its name, or by any cover name that it has gone under."""
    for called, name in (*((name, name) for name in t.world.units), *t.world.covers.items()):
        t.spellings.setdefault(bare(called), {})[called] = name


def unit_named(t: Turn, order: Order) -> str | None:
    """The unit that an order names. A nameless team is found by the hex where it acted last turn (FC-59)."""
    if order.target:
        alike = t.spellings.get(bare(order.target), {})
        best_first = sorted(alike, key=lambda called: (called != order.target, called))
        named = (alike[called] for called in best_first if same_target(called, order.target))
        covers = {t.world.covers[cover]: cover for cover in t.disguised if cover in t.world.covers}
        units = ((name, t.world.units.get(name)) for name in (covers.get(name, name) for name in named))
        return next((name for name, unit in units if unit and unit.exists and unit.faction != order.faction), None)
    if order.kind != Operation.FORMATION_LOCATION:
        return None
    for name, unit in t.world.units.items():
        acted = unit.is_team and unit.exists and unit.fought_in == t.number - 1 > 0 and unit.faction != order.faction
        traces = (trace for trace in t.world.traces.get(name, ()) if trace.turn == unit.fought_in)
        if acted and any(order.hex in (trace.end, *trace.path[-1:]) for trace in traces):
            return name
    return None


def vip_named(t: Turn, order: Order) -> str | None:
    living = (name for name, vip in t.world.vips.items() if vip.fate != Fate.DEAD)
    return next((name for name in living if folded(name) == folded(order.target)), None)


def guard_of(t: Turn, order: Order) -> Order | None:
    """The best of the teams that protect the VIP whom an order names, where that VIP starts or ends the turn."""
    if (name := vip_named(t, order)) is None:
        return None
    places = whereabouts(t, t.world.vips[name]), _bound_for(t, t.world.vips[name])
    guards = (guard for guard in t.given(Operation.PROTECT_VIP) if guard.target == name and guard.hex in places)
    return max(guards, key=lambda guard: guard.bonus, default=None)


def _bound_for(t: Turn, vip: Vip) -> str:
    travels = vip.unit and t.is_own(vip.unit, vip.faction)
    return _doings(t, str(vip.unit), t.number)[0].end if travels else vip.hex


def activity(t: Turn, order: Order | None, start: str, end: str) -> Activity:
    doing = Activity(turn=t.number, start=start, end=end)
    if order:
        doing.order, doing.target, doing.path = caption(order.kind), order.aim, list(order.path)
    return doing


def _doings(t: Turn, name: str, turn: int) -> list[Activity]:
    """That turn's, and then each earlier one's."""
    here, order = t.origins.get(name, t.world.units[name].hex), t.order_of.get(name)
    now = activity(t, order, here, order.path[-1] if order and order.path and order.kind not in RESERVES else here)
    doings, past = [now], {trace.turn: trace for trace in t.world.traces.get(name, ())}
    for earlier in range(t.number - 1, max(0, t.number - TURNS_REMEMBERED - 1), -1):
        doings.append(past.get(earlier) or Activity(turn=earlier, start=doings[-1].start, end=doings[-1].start))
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
        return Dossier([_subject(t, name, turn, order.target or team_at(order.hex))]) if name and turn else None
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


def team_at(where: str) -> str:
    return f"The team that acted at {where}"


def _vip(t: Turn, order: Order) -> Activity | None:
    if (name := vip_named(t, order)) is None:
        return None
    vip = t.world.vips[name]
    if "previous" in order.options:
        return t.world.vip_traces.get(name) or Activity(turn=t.number - 1, start=vip.hex, end=whereabouts(t, vip))
    where, guard = _bound_for(t, vip), guard_of(t, order)
    return Activity(turn=t.number, start=where, end=where, guard=f"{guard.unit} at +{guard.bonus}" if guard else "")


def garrison_report(t: Turn, order: Order, dossier: Dossier, total: int) -> SpyReport:
    """FC-55: names at 8, quality at 9, FP at 10; and the same of the travellers at 11, 12 and 13."""
    finding = SpyReport("")

    def listed(subjects: list[Subject], detail: int, where: str | None) -> str:
        lines = []
        for name, marks, quality, fp, _ in subjects:
            seen = Sighting(turn=t.number, hex=where, tokens=marks)
            seen.quality, seen.fp = quality if detail else None, fp if detail > 1 else None
            finding.sightings.setdefault(name, seen)
            details = (quality.value, f"{shown(fp)} FP")[:detail]
            lines.append(f"{name} {marks}".rstrip() + f" ({', '.join(details)})" * bool(details))
        return "; ".join(lines) or "none"

    finding.text = f"garrison: {listed(dossier.units, min(2, total - 8), order.hex)}"
    if total >= 11:
        way = "Departing" if "departing" in order.options else "Arriving"
        finding.text += f". {way}: {listed(dossier.travellers, min(2, total - 11), order.hex)}"
    return finding


def orders_report(t: Turn, order: Order, dossier: Dossier, total: int) -> SpyReport:
    """FC-57: the order at 8, its target at 10, and its flight path at 12."""
    lines = []
    for subject in dossier.units:
        doing = subject.doings[0]
        told = [doing.order or NO_ORDERS]
        told += [f"target {doing.target}"] * bool(doing.order and doing.target and total >= 10)
        told += [f"by {' '.join(doing.path)}"] * bool(doing.path and total >= 12)
        lines.append(f"{f'{subject.name} {subject.marks * (not order.target)}'.rstrip()}: {', '.join(told)}")
    return SpyReport(f"in turn {turn_asked(t, order)}, " + ("; ".join(lines) or "no unit was there"))


def vip_report(t: Turn, order: Order, dossier: Dossier, total: int) -> SpyReport:
    """FC-58: the place at 8, whether there is a guard at 10, and who it is at 12."""
    assert dossier.vip
    guard = dossier.vip.guard
    detail = f"guarded by {guard}" if guard and total >= 12 else "guarded" if guard else "unguarded"
    place = f"in turn {dossier.vip.turn}, {order.target} is at {dossier.vip.end}"
    return SpyReport(place + f", {detail}" * (total >= 10))


def formation_report(t: Turn, order: Order, dossier: Dossier, total: int) -> SpyReport:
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
    return SpyReport(f"{subject.name} {text}", seen)


REPORTS = {
    Operation.PLANETARY_GARRISON_POSTING: garrison_report,
    Operation.OPERATIONAL_ORDERS: orders_report,
    Operation.VIP_LOCATION: vip_report,
    Operation.FORMATION_LOCATION: formation_report,
}

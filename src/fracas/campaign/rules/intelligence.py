"""The intelligence step (FC-118, FC-119), and the hunters who wait on it (FC-109)."""

from dataclasses import dataclass

from fracas.campaign.names import spelt
from fracas.campaign.network import handicap
from fracas.campaign.operations import Engagement, conduct
from fracas.campaign.orders import SPYING, Command, Order, caption
from fracas.campaign.rules import bases, dossiers
from fracas.campaign.rules.dossiers import REPORTS, Dossier, Finding
from fracas.campaign.rules.secrecy import blamed, leave_clue, leave_mystery, vigilance
from fracas.campaign.rules.vips import whereabouts
from fracas.campaign.turn import GAME_MASTER, Turn, choice, proposal
from fracas.campaign.vetting.marches import reach
from fracas.files.text import squashed
from fracas.rulesets.fan_council.state import Report
from fracas.rulesets.fan_council.terms import Order as Operation
from fracas.rulesets.fan_council.terms import Outcome

NOTHING = "no intelligence is gathered"
AMBUSH_ROW = 12
#: FC-56
GENERAL_THEFT, SMALL_DESIGN, TECHNOLOGY = 8, 10, 12
#: FC-61: the dice that a turned operation is taken to have rolled, by Turn Agent's row.
TURNED = {10: (2, 2), 11: (1, 2), 12: (1, 1)}

_DISINFORMATION = (Operation.DISSEMINATE_DOMESTIC_DISINFORMATION, Operation.DISSEMINATE_FOREIGN_DISINFORMATION)
_FIRST = (Operation.TURN_AGENT, Operation.COUNTERINTELLIGENCE_OPERATIONS, *_DISINFORMATION)
_SEEMING_TOTALS = (8, 8, 8, 8, 8, 9, 9, 9, 9, 10, 10, 10, 11, 11, 12)


@dataclass
class Errand:
    order: Order
    #: The faction that it acts against.
    victim: str | None
    turned: tuple[int, ...] = ()

    @property
    def scope(self) -> str:
        order = self.order
        return f"{order.hex}/{order.kind}/{order.faction}/{squashed(order.target)}"

    @property
    def title(self) -> str:
        return f"{self.order.faction}'s {caption(self.order.kind)} {self.order.aim}".rstrip()


def gather(t: Turn) -> None:
    """Turn Agent goes first (FC-R107), and then the disinformation that colours what the rest give away."""
    known_hexes = bases.pinpointed(t)
    t.spellings = {squashed(key): name for name in t.world.units for key in (name.rpartition(" (")[0], name) if key}
    errands = [Errand(order, _victim(t, order)) for order in t.given(*SPYING)]
    for errand in errands:
        if errand.order.kind == Operation.TURN_AGENT:
            _turn_agents(t, errand, errands)
    t.at_once((errand for errand in errands if errand.order.kind in _DISINFORMATION), _run)
    t.at_once((errand for errand in errands if errand.order.kind not in _FIRST), _run)
    for order in t.given(Command.EXPLORATION):
        bases.explore(t, order, known_hexes)
    for order in t.given(Command.HUNTING):
        if not order.hex:
            t.cancel(order, "FC-109", "the quarry is not found, so the hunters stay, and their MP are lost")


def _victim(t: Turn, order: Order) -> str | None:
    world = t.world
    if order.kind == Operation.VIP_LOCATION:
        return world.vips[name].faction if (name := dossiers.vip_named(t, order)) else None
    if order.kind in REPORTS:
        unit = dossiers.unit_named(t, order)
        return world.units[unit].faction if unit else None if order.target else world.at(order.hex).owner
    names_a_faction = order.kind in (Operation.TURN_AGENT, Operation.INDUSTRIAL_ESPIONAGE, _DISINFORMATION[1])
    return order.target if names_a_faction else None


def _roll(t: Turn, errand: Errand) -> tuple[Report, int]:
    """The operation's report, and its modified total."""
    order, victim = errand.order, errand.victim if errand.victim != errand.order.faction else None
    watch = vigilance(t, victim)
    plan: dict[str, object] = {
        "bonus": order.bonus,
        "difficulty": _difficulty(t, errand),
        "interdicted": handicap(t.world, t.network, order.faction, victim).value,
        "counterintelligence": watch.bonus if watch else 0,
    }
    if order.kind == Operation.VIP_LOCATION and (name := dossiers.vip_named(t, order)):
        where = whereabouts(t, t.world.vips[name])
        guards = (o for o in t.given(Operation.PROTECT_VIP) if o.target == name and where in (o.hex, t.origins[o.unit]))
        plan["protection"] = max((guard.bonus for guard in guards), default=None)
    data = {"order": order.kind.value, "attacker": order.faction, "defender": victim or "nobody", "operation": plan}
    t.tell("FC-118", errand.title + ", which an agent has turned" * bool(errand.turned))
    outcome = conduct(t, Engagement(errand.scope, data, faces=errand.turned))
    roll = next(event for event in outcome.events if event.roll)
    t.roll_for(errand.scope + "/findings")
    return outcome.of(outcome.op.missions[0].report), sum(roll.dice) + sum(amount for amount, _ in roll.modifiers)


def _difficulty(t: Turn, errand: Errand) -> int:
    order = errand.order
    if order.kind == Operation.INDUSTRIAL_ESPIONAGE and order.item:
        return SMALL_DESIGN if "small" in order.options else TECHNOLOGY
    if order.kind not in (*_DISINFORMATION, Operation.INVESTIGATION):
        return GENERAL_THEFT
    labels = {str(total): f"{total} or more" for total in range(5, 16)}
    decision = choice("FC-R108", GAME_MASTER, "What total does it need?", labels, "8")
    return int(t.put(errand.scope + "/difficulty", decision, f"{errand.title} {order.notes}".rstrip()))


def _turn_agents(t: Turn, agent: Errand, errands: list[Errand]) -> None:
    """So many of that faction's operations against this one are spoilt, in the order of its sheet (FC-119)."""
    order = agent.order
    report, _ = _roll(t, agent)
    against = (
        e
        for e in errands
        if (e.order.faction, e.victim) == (order.target, order.faction) and e.order.kind != order.kind
    )
    for errand in list(against)[: report.operations_turned]:
        errand.turned = TURNED[report.row]
    seems_to_work = report.outcome in (Outcome.SUCCESS, Outcome.FALSE_INTEL)
    _brief(t, agent, "an agent is turned" if seems_to_work else "it has no effect")
    _give_away(t, agent, report)


def _run(t: Turn, errand: Errand) -> None:
    report, total = _roll(t, errand)
    false = report.outcome == Outcome.FALSE_INTEL
    if report.outcome != Outcome.SUCCESS and not false:
        _brief(t, errand, "it fails" if errand.order.kind in _DISINFORMATION else NOTHING)
    elif errand.order.kind in REPORTS:
        _locate(t, errand, total, false=false)
    elif errand.order.kind in _DISINFORMATION:
        _brief(t, errand, "the story is put about")
        if not false:
            _deceive(t, errand.order)
    else:
        find = _steal if errand.order.kind == Operation.INDUSTRIAL_ESPIONAGE else _investigate
        _brief(t, errand, find(t, errand, false))
    _give_away(t, errand, report)


def _brief(t: Turn, errand: Errand, text: str) -> None:
    t.inform(errand.order.faction, "FC-118", f"{errand.title}: {text}")


def _give_away(t: Turn, errand: Errand, report: Report) -> None:
    order, victim = errand.order, errand.victim
    if report.outcome == Outcome.COMPROMISED and victim not in (None, order.faction):
        usual = f"Agents of {blamed(t, order.faction, victim)} are caught at {caption(order.kind)} {order.aim}"
        decision = proposal("FC-R108", f"It is compromised. What does {victim} learn?", usual)
        t.inform(victim, "FC-118", t.put(errand.scope + "/compromise", decision, errand.title))
    elif report.outcome != Outcome.SUCCESS:
        leave_clue(t, order, victim)


def _locate(t: Turn, errand: Errand, total: int, *, false: bool) -> None:
    """One of the four operations that have a table."""
    order, dossier = errand.order, dossiers.true_dossier(t, errand.order)
    if dossier is None:
        t.tell("FC-118", "There is no such target")
        return _brief(t, errand, NOTHING)
    if false:
        chance = t.turn_dice.invention(errand.scope).random
        total = _SEEMING_TOTALS[int(chance() * len(_SEEMING_TOTALS))] + order.bonus
        dossier = dossiers.false_dossier(t, order, errand.victim, chance)
    finding = REPORTS[Operation(order.kind)](t, order, dossier, total)
    if order.kind == Operation.FORMATION_LOCATION:
        _loose_the_hunters(t, errand, dossier, finding, total, false=false)
    if false:
        decision = proposal("FC-R108", "It brings back a false report. What does that say?", finding.text)
        text = t.put(errand.scope + "/false", decision, errand.title)
        finding = finding if text == finding.text else Finding(text)
    t.world.factions[order.faction].sightings |= finding.sightings
    return _brief(t, errand, finding.text)


def _loose_the_hunters(t: Turn, errand: Errand, dossier: Dossier, finding: Finding, total: int, *, false: bool) -> None:
    """They make for the best place that the report gives, true or not (FC-109)."""
    search, doing = errand.order, dossier.units[0].doings[0]
    quarry, past = dossiers.unit_named(t, search), "previous" in search.options
    where = doing.end if total >= 10 or past else doing.start
    if total >= AMBUSH_ROW and not past:
        if doing.end in doing.path[1:] and not false:
            decision = choice(
                "FC-R108", GAME_MASTER, "Where can it be ambushed?", {n: n for n in doing.path}, doing.end
            )
            where = t.put(errand.scope + "/ambush", decision, errand.title)
        finding.text += f"; it can be ambushed at {where}"
    for hunt in t.given(Command.HUNTING):
        if hunt.faction == search.faction and squashed(hunt.target) == squashed(search.target):
            unit, grid = t.world.units[hunt.unit], t.world.grid
            route = grid.route(
                unit.hex, where, lambda name: t.world.seen_by(search.faction, name).owner not in (None, search.faction)
            )
            hunt.path, hunt.hex, hunt.target = route[: reach(t.world, unit)], where, quarry or hunt.target
            if where != doing.end and total >= AMBUSH_ROW and hunt.path == route and quarry:
                t.ambushes[quarry] = where


def _steal(t: Turn, errand: Errand, false: bool) -> str:
    """FC-56. A false report is of finding nothing."""
    order = errand.order
    own, theirs = t.world.factions[order.faction], t.world.factions[order.target]
    wanted = [name for name in theirs.technologies if name not in own.technologies]
    wanted = list(filter(None, [spelt(order.item, wanted)])) if order.item else wanted
    if false or not wanted:
        return f"{order.target} has nothing of the kind to steal"
    own.technologies.append(stolen := t.pick(wanted, "FC-118", "What is stolen"))
    return f"the plans for {stolen} are stolen"


def _deceive(t: Turn, order: Order) -> None:
    """For the turn, it hides a unit's nationality or a hex's changes (FC-122), or it frames a faction (FC-R115)."""
    if order.kind == Operation.DISSEMINATE_FOREIGN_DISINFORMATION:
        t.framed[order.faction] = order.target
        if order.notes:
            t.announce("FC-119", f"It is said of {order.target}: {order.notes}")
            leave_mystery(t, order.target, f'the rumour "{order.notes}"', order.faction)
    elif t.is_own(order.target, order.faction):
        hex = t.order_of[order.target].hex if order.target in t.order_of else None
        comrades = (o.unit for o in t.order_of.values() if o.faction == order.faction and o.hex == hex)
        t.disguised.update((order.target, *(name for name in comrades if not t.world.units[name].is_team)))
    elif order.hex:
        t.delayed.append((order.hex, order.faction))


def _investigate(t: Turn, errand: Errand, false: bool) -> str:
    """Into pirates (FC-126), or else into the latest deed whose doer is unknown."""
    order, world = errand.order, t.world
    faction, chance = world.factions[order.faction], t.turn_dice.invention(errand.scope).random
    about_pirates = "pirate" in f"{order.target} {order.item}".casefold() or world.is_pirate(order.target)
    if about_pirates and not false:
        return bases.follow_lead(t, order.faction)
    if about_pirates:
        stages = {lead.stage for lead in faction.leads} & {"prisoners", "cluster"}
        where = list(world.hexes)[int(chance() * len(world.hexes))] if world.hexes else "0101"
        usual = (
            bases.pinpoint(where) if "cluster" in stages else bases.cluster(t, where) if stages else bases.NO_PRISONERS
        )
    elif faction.mysteries:
        mystery = faction.mysteries[-1] if false else faction.mysteries.pop()
        innocent = [name for name in world.factions if name not in (order.faction, mystery.culprit)] or ["nobody"]
        culprit = innocent[int(chance() * len(innocent))] if false else mystery.culprit
        usual = f"{culprit} was behind {mystery.deed}, in turn {mystery.turn}"
    else:
        usual = "nothing comes to light"
    prompt = "It brings back a false report. What does that say?" if false else "It succeeds. What does it find?"
    return t.put(errand.scope + "/answer", proposal("FC-R108", prompt, usual), f"{errand.title} {order.notes}".rstrip())

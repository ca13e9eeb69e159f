"""The intelligence step (FC-118, FC-119), and the hunters who wait on it (FC-109)."""

from dataclasses import dataclass
from typing import NamedTuple

from fracas.engine import possessive, total_of
from fracas.fan_council_campaign.orders.checks.marches import reach
from fracas.fan_council_campaign.orders.order import SPYING, Command, Operation, Order
from fracas.fan_council_campaign.rules.covert import dossiers, secrecy
from fracas.fan_council_campaign.rules.covert.dossiers import REPORTS, SpyReport
from fracas.fan_council_campaign.rules.covert.false_reports import Forger
from fracas.fan_council_campaign.rules.covert.investigations import investigate
from fracas.fan_council_campaign.rules.covert.secrecy import (
    blamed,
    handicap_on,
    in_secret_order,
    is_thinly_framed,
    leave_clue,
    leave_mystery,
    vigilance,
)
from fracas.fan_council_campaign.rules.operations import undertake
from fracas.fan_council_campaign.rules.turn import GAME_MASTER, Turn, choice, proposal
from fracas.fan_council_campaign.rules.war import pirate_bases
from fracas.fan_council_campaign.world.knowledge import known_as
from fracas.fan_council_campaign.world.names import bare, same_target
from fracas.fan_council_campaign.world.pieces import Activity
from fracas.fan_council_campaign.world.routes import Routes
from fracas.files.text import squashed
from fracas.names import meant
from fracas.rulesets.fan_council.rules.state import Report
from fracas.rulesets.fan_council.rules.terms import Conclusion, caption

NOTHING = "no intelligence is gathered"
USUAL_DIFFICULTY = 8
#: FC-56
SMALL_DESIGN, TECHNOLOGY = 10, 12
#: FC-59: the rows that give where a unit ends, and a place for an ambush.
END_ROW, AMBUSH_ROW = 10, 12
#: FC-61: the dice that a turned operation is taken to have rolled, by Turn Agent's row.
TURNED = {10: (2, 2), 11: (1, 2), 12: (1, 1)}

_DISINFORMATION = (Operation.DISSEMINATE_DOMESTIC_DISINFORMATION, Operation.DISSEMINATE_FOREIGN_DISINFORMATION)
#: The game master sets their difficulty, and they can half succeed.
_OPEN_ENDED = (*_DISINFORMATION, Operation.INVESTIGATION)
_FIRST = (Operation.TURN_AGENT, Operation.COUNTERINTELLIGENCE_OPERATIONS, *_DISINFORMATION)
_FALSE = "It brings back a false report. What does that say?"


@dataclass
class Attempt:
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
        return f"{possessive(self.order.faction)} {caption(self.order.kind)} {self.order.aim}".rstrip()


class SpyRoll(NamedTuple):
    report: Report
    total: int
    modifier: int
    needs: int

    @property
    def is_false(self) -> bool:
        return self.report.outcome == Conclusion.FALSE_INTEL

    def seeming_total(self, forger: Forger, margin: int = 0) -> int | None:
        """The total by which the spy is answered, or None if it comes no nearer than `margin` to what it needs."""
        if self.is_false:
            return forger.total(self.needs - margin)
        near_enough = self.report.outcome != Conclusion.COMPROMISED and self.total >= self.needs - margin
        return self.total if near_enough else None


def gather(t: Turn) -> None:
    """Turn Agent goes first (FC-R107), and then the disinformation that colours what the rest find or give away."""
    known_hexes = pirate_bases.pinpointed(t)
    dossiers.index_units(t)
    attempts = [Attempt(order, _victim(t, order)) for order in in_secret_order(t, t.given(*SPYING))]
    for attempt in attempts:
        if attempt.order.kind == Operation.TURN_AGENT:
            _turn_agents(t, attempt, attempts)
    t.at_once((attempt for attempt in attempts if attempt.order.kind in _DISINFORMATION), _run)
    secrecy.put_on(t)
    t.at_once((attempt for attempt in attempts if attempt.order.kind not in _FIRST), _run)
    for order in t.given(Command.EXPLORATION):
        pirate_bases.explore(t, order, known_hexes)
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


def _roll(t: Turn, attempt: Attempt) -> SpyRoll:
    order, victim = attempt.order, attempt.victim if attempt.victim != attempt.order.faction else None
    watch, needs = vigilance(t, victim), _difficulty(t, attempt)
    plan: dict[str, object] = {
        "bonus": order.bonus,
        "difficulty": needs,
        "interdicted": handicap_on(t, order, victim).value,
        "counterintelligence": watch.bonus if watch else 0,
    }
    if order.kind == Operation.VIP_LOCATION and (guard := dossiers.guard_of(t, order)):
        plan["protection"] = guard.bonus
    t.tell("FC-118", attempt.title + ", which an agent has turned" * bool(attempt.turned))
    outcome = undertake(t, attempt.scope, order.kind, (order.faction, victim or "nobody"), plan, attempt.turned)
    roll = next(event for event in outcome.events if event.roll)
    t.roll_for(attempt.scope + "/findings")
    modifier = total_of(roll.modifiers)
    return SpyRoll(outcome.report, sum(roll.dice) + modifier, modifier, needs)


def _difficulty(t: Turn, attempt: Attempt) -> int:
    order = attempt.order
    if order.kind == Operation.TURN_AGENT:
        return min(TURNED)
    if order.kind == Operation.INDUSTRIAL_ESPIONAGE and order.item:
        return SMALL_DESIGN if "small" in order.options else TECHNOLOGY
    if order.kind not in _OPEN_ENDED:
        return USUAL_DIFFICULTY
    labels = {str(total): f"{total} or more" for total in range(5, 16)}
    decision = choice("FC-R108", GAME_MASTER, "What total does it need?", labels, str(USUAL_DIFFICULTY))
    return int(t.put(attempt.scope + "/difficulty", decision, f"{attempt.title} {order.notes}".rstrip()))


def _turn_agents(t: Turn, agent: Attempt, attempts: list[Attempt]) -> None:
    """Which operations are spoilt is left to chance, or a sheet could shield its dear ones behind cheap ones."""
    order, rolled = agent.order, _roll(t, agent)
    theirs = (other for other in attempts if (other.order.faction, other.victim) == (order.target, order.faction))
    exposed = {f"row {other.order.row}, {other.title}": other for other in theirs if other.order.kind != order.kind}
    for _ in range(min(len(exposed), rolled.report.operations_turned)):
        exposed.pop(t.pick(exposed, "FC-119", "Which operation is turned")).turned = TURNED[rolled.report.row]
    seems_to_work = rolled.seeming_total(Forger(t, order, agent.scope, rolled.modifier)) is not None
    _brief(t, agent, "an agent is turned" if seems_to_work else "it has no effect")
    _give_away(t, agent, rolled.report)


def _run(t: Turn, attempt: Attempt) -> None:
    order, rolled = attempt.order, _roll(t, attempt)
    forger = Forger(t, order, attempt.scope, rolled.modifier)
    if order.kind in REPORTS:
        _brief(t, attempt, _locate(t, attempt, rolled, forger))
    elif order.kind in _DISINFORMATION:
        _disinform(t, attempt, rolled, forger)
    elif order.kind == Operation.INVESTIGATION:
        _brief(t, attempt, _investigate(t, attempt, rolled, forger))
    else:
        _brief(t, attempt, _steal(t, order, rolled, forger))
    _give_away(t, attempt, rolled.report)


def _brief(t: Turn, attempt: Attempt, text: str) -> None:
    t.inform(attempt.order.faction, "FC-118", f"{attempt.title}: {text}")


def _give_away(t: Turn, attempt: Attempt, report: Report) -> None:
    order, victim = attempt.order, attempt.victim
    if report.outcome == Conclusion.COMPROMISED and victim not in (None, order.faction):
        usual = f"Agents of {blamed(t, order.faction, victim)} are caught at {caption(order.kind)} {order.aim}"
        decision = proposal("FC-R108", f"It is compromised. What does {victim} learn?", usual)
        t.inform(victim, "FC-118", t.put(attempt.scope + "/compromise", decision, attempt.title))
        if blamed(t, order.faction, victim) != order.faction:
            act, exposed = f"{caption(order.kind)} against {order.aim}", is_thinly_framed(t, order.faction, victim)
            leave_mystery(t, victim, act, order.faction, order.hex, exposed=exposed)
    elif report.outcome != Conclusion.SUCCESS:
        leave_clue(t, order, victim)


def _disinform(t: Turn, attempt: Attempt, rolled: SpyRoll, forger: Forger) -> None:
    """It brings back no intelligence to be false, so a natural 3 or 4 is a plain failure (FC-R134)."""
    total = None if rolled.is_false else rolled.seeming_total(forger, t.world.options.partial_margin)
    if total is None:
        _brief(t, attempt, "it fails")
        return
    partial = total < rolled.needs
    _brief(t, attempt, "the story is put about" + ", but it will not hold for long" * partial)
    secrecy.deceive(t, attempt.order, partial=partial)


def _investigate(t: Turn, attempt: Attempt, rolled: SpyRoll, forger: Forger) -> str:
    if (total := rolled.seeming_total(forger, t.world.options.partial_margin)) is None:
        return NOTHING
    partial = total < rolled.needs
    usual = investigate(t, attempt.order, forger, partial=partial, false=rolled.is_false)
    prompt = _FALSE if rolled.is_false else f"It {'half ' * partial}succeeds. What does it find?"
    about = f"{attempt.title} {attempt.order.notes}".rstrip()
    return t.put(attempt.scope + "/answer", proposal("FC-R108", prompt, usual), about)


def _steal(t: Turn, order: Order, rolled: SpyRoll, forger: Forger) -> str:
    """FC-56. A false report is of finding nothing, since plans that were not there would soon be missed."""
    if rolled.seeming_total(forger) is None:
        return NOTHING
    own, theirs = t.world.factions[order.faction], t.world.factions[order.target]
    wanted = [name for name in theirs.technologies if name not in own.technologies]
    wanted = list(filter(None, [meant(order.item, wanted)])) if order.item else wanted
    if rolled.is_false or not wanted:
        return f"{order.target} has nothing of the kind to steal"
    own.technologies.append(stolen := t.pick(wanted, "FC-118", "What is stolen"))
    return f"the plans for {stolen} are stolen"


def _locate(t: Turn, attempt: Attempt, rolled: SpyRoll, forger: Forger) -> str:
    """One of the four operations that have a table."""
    order = attempt.order
    dossier = forger.dossier() if rolled.is_false else dossiers.true_dossier(t, order)
    if (total := rolled.seeming_total(forger)) is None:
        return NOTHING
    if dossier is None:
        t.tell("FC-118", "There is no such target")
        return NOTHING
    finding = REPORTS[Operation(order.kind)](t, order, dossier.in_order(), total)
    if order.kind == Operation.FORMATION_LOCATION:
        places = _places_found(t, attempt, dossier.units[0].doings[0], total, false=rolled.is_false)
        finding.text += f"; it can be ambushed at {places['ambush']}" if "ambush" in places else ""
        _loose_the_hunters(t, order, places)
    if rolled.is_false:
        text = t.put(attempt.scope + "/false", proposal("FC-R108", _FALSE, finding.text), attempt.title)
        finding = finding if text == finding.text else SpyReport(text)
    _file(t, order.faction, finding)
    return finding.text


def _file(t: Turn, faction: str, finding: SpyReport) -> None:
    """A report adds to what is known of a unit. Its nationality and its type are not forgotten."""
    own, public = t.world.factions[faction].sightings, t.world.public
    for typed, seen in finding.sightings.items():
        known = [name for name in (typed, *t.spellings.get(bare(typed), ())) if name in own or name in public]
        name = known_as(typed, known) or typed
        if earlier := own.get(name) or public.get(name):
            seen.faction, seen.type = earlier.faction, earlier.type
        if not earlier or earlier.turn <= seen.turn:
            own[name] = seen


def _places_found(t: Turn, attempt: Attempt, doing: Activity, total: int, *, false: bool) -> dict[str, str]:
    """Where hunters may be sent, the best place last (FC-59)."""
    if "previous" in attempt.order.options:
        return {"start": doing.end}
    places = {"start": doing.start} | ({"end": doing.end} if total >= END_ROW else {})
    if total >= AMBUSH_ROW:
        places["ambush"] = doing.end
        if doing.end in doing.path[1:] and not false:
            sites = {name: name for name in doing.path}
            decision = choice("FC-R108", GAME_MASTER, "Where can it be ambushed?", sites, doing.end)
            places["ambush"] = t.put(attempt.scope + "/ambush", decision, attempt.title)
    return places


def _loose_the_hunters(t: Turn, search: Order, places: dict[str, str]) -> None:
    """They make for the place that their row names, or else the best that the report gives, true or not (FC-109)."""
    quarry, world = dossiers.unit_named(t, search), t.world
    routes = Routes(world, search.faction)
    for hunt in t.given(Command.HUNTING):
        if hunt.faction == search.faction and same_target(hunt.target, search.target):
            unit, where = world.units[hunt.unit], places.get(hunt.options.get("at", ""), [*places.values()][-1])
            route = world.grid.route(unit.hex, where, lambda name: bool(routes.foreign_owner(search.faction, name)))
            hunt.path, hunt.hex, hunt.quarry = route[: reach(world, unit)], where, quarry or ""
            if quarry and hunt.path == route and where == places.get("ambush") != places.get("end"):
                t.ambushes[quarry] = where

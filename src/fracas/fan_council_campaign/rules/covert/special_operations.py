"""Special Forces missions, and what lasts of them (FC-120, FC-121)."""

from fractions import Fraction
from typing import Any

from fracas.engine import counted
from fracas.fan_council_campaign.orders.order import MISSIONS, Operation, Order
from fracas.fan_council_campaign.rules.communications import overload
from fracas.fan_council_campaign.rules.covert import dossiers
from fracas.fan_council_campaign.rules.covert.secrecy import (
    blamed,
    handicap_on,
    in_secret_order,
    is_thinly_framed,
    leave_mystery,
)
from fracas.fan_council_campaign.rules.economy.research import disrupt_research
from fracas.fan_council_campaign.rules.operations import FinishedFight, undertake
from fracas.fan_council_campaign.rules.turn import Turn, choice
from fracas.fan_council_campaign.rules.war import vips
from fracas.fan_council_campaign.rules.war.fights import count_toll
from fracas.fan_council_campaign.rules.war.forces import NOBODY, Parties
from fracas.fan_council_campaign.rules.war.havoc import ravage, targets_in
from fracas.fan_council_campaign.world.knowledge import sighting
from fracas.fan_council_campaign.world.names import same_target
from fracas.fan_council_campaign.world.pieces import Faction, Unit
from fracas.fan_council_campaign.world.terms import REBELS, Facility, RebuildSite, Stance
from fracas.names import meant
from fracas.rulesets.fan_council.rules.missions import account_of
from fracas.rulesets.fan_council.rules.state import Mission, Report
from fracas.rulesets.fan_council.rules.terms import MISSIONS_IN_FIGHTS, Conclusion, Movement, Team, Token, caption
from fracas.rulesets.fan_council.scenario.checks import GUERILLA_LIMIT

_GUARDS = (Operation.PROTECT_VIP, Operation.PROTECT_HEX_ELEMENT)
_AT_A_VIP = (Operation.ASSASSINATION, Operation.KIDNAPPING)
_AT_AN_ELEMENT = Operation.SABOTAGE_HEX_ELEMENT, Operation.DISRUPT_COMMUNICATIONS_STRATEGIC, Operation.DISRUPT_RESEARCH
_REBUILDS_AT = {
    Team.LIGHT_DAMAGE: RebuildSite.ANYWHERE,
    Team.MODERATE_DAMAGE: RebuildSite.FRIENDLY_HEX,
    Team.HEAVY_DAMAGE: RebuildSite.FRIENDLY_PF,
}


def operate(t: Turn) -> None:
    """Teams hunt each other first. Those whose missions take effect in a fight wait for it (FC-R107)."""
    by_hex: dict[str, list[Order]] = {}
    for order in t.given(*(kind for kind in MISSIONS if kind not in (*_GUARDS, *MISSIONS_IN_FIGHTS))):
        by_hex.setdefault(order.hex, []).append(order)
    t.at_once((orders for _, orders in sorted(by_hex.items())), _operate_in_hex)
    for order in t.given(*_GUARDS):
        t.world.units[order.unit].fought_in = t.number


def _operate_in_hex(t: Turn, orders: list[Order]) -> None:
    for order in sorted(in_secret_order(t, orders), key=lambda order: order.kind != Operation.ATTACK_ENEMY_SF_TEAM):
        if not _is_ready(t, order):
            t.cancel(order, "FC-120", "the team is not there, or not fit")
        elif (victim := _victim(t, order)) is None:
            t.cancel(order, "FC-120", "the team finds no such target there")
        else:
            _attempt(t, order, victim)


def _is_ready(t: Turn, order: Order) -> bool:
    team = t.world.units[order.unit]
    return order not in t.void and team.exists and team.hex == order.hex and not team.rebuilding


def _victim(t: Turn, order: Order) -> str | None:
    """The faction that it strikes at, if its target is there. A target's name is settled as it is spelt."""
    place = t.world.at(order.hex)
    if order.kind in _AT_A_VIP:
        name = dossiers.vip_named(t, order)
        vip = vips.vips_at(t, order.hex).get(name or "")
        return vip.faction if vip and vip.faction != order.faction else None
    if order.kind == Operation.ATTACK_ENEMY_SF_TEAM:
        return t.world.units[name].faction if (name := _enemy_team(t, order)) else None
    needs = {
        Operation.SABOTAGE_HEX_ELEMENT: order.item in place.facilities if order.item else targets_in(place),
        Operation.DISRUPT_COMMUNICATIONS_STRATEGIC: place.has_hpg,
        Operation.DISRUPT_RESEARCH: Facility.PF in place.elements,
    }
    there = needs.get(Operation(order.kind), order.hex in t.world.hexes)
    return (place.owner if place.owner not in (None, order.faction) else NOBODY) if there else None


def _enemy_team(t: Turn, order: Order) -> str | None:
    for name, unit in t.units_at(order.hex).items():
        if unit.is_team and not t.world.are_friends(order.faction, unit.faction):
            true_name = t.world.covers.get(name, name)
            if not order.target or same_target(order.target, true_name) or meant(order.target, [unit.faction]):
                return name
    return None


def _guard(t: Turn, order: Order) -> Order | None:
    """The team that protects its target (FC-66)."""
    kind = Operation.PROTECT_VIP if order.kind in _AT_A_VIP else Operation.PROTECT_HEX_ELEMENT
    guards = (
        guard
        for guard in t.given(kind)
        if guard.hex == order.hex and guard.faction != order.faction and _is_ready(t, guard)
        and (order.kind in _AT_AN_ELEMENT or (order.kind in _AT_A_VIP and guard.target == dossiers.vip_named(t, order)))
    )  # fmt: skip
    return max(guards, key=lambda guard: guard.bonus, default=None)


def _plan(t: Turn, order: Order, victim: str) -> dict[str, Any]:
    team = t.world.units[order.unit]
    return {"bonus": order.bonus, "team": team.quality.value, "interdicted": handicap_on(t, order, victim).value}


def _attempt(t: Turn, order: Order, victim: str) -> None:
    plan, guard = _plan(t, order, victim), _guard(t, order)
    opponent = _enemy_team(t, order) if order.kind == Operation.ATTACK_ENEMY_SF_TEAM else guard and guard.unit
    if opponent:
        plan |= {"enemy_team": t.world.units[opponent].quality.value} | ({"protection": guard.bonus} if guard else {})
    if "chemical" in order.options and t.world.units[order.unit].tokens.get(Token.CHEMICAL):
        plan["chemical"] = True
        t.books.add_tokens(order.unit, Token.CHEMICAL, -1, "FC-115", f"spent on {caption(order.kind)}")
    scope = f"{order.hex}/{order.kind}/{order.faction}/{order.unit}"
    element = {"target": order.item} if order.kind == Operation.SABOTAGE_HEX_ELEMENT and order.item else {}
    t.tell("FC-120", f"{order.faction}: {order}")
    outcome = undertake(t, scope, order.kind, (order.faction, victim), plan, (), **element)
    t.roll_for(scope + "/aftermath")
    _debrief(t, order, victim, outcome.op.missions[0], report := outcome.report)
    if opponent and report.enemy_team != Team.NONE:
        t.inform(victim, "FC-120", f"{opponent} is attacked by another team at {order.hex}")
        doing = f"defending itself at {order.hex}"
        suffer(t, opponent, report.enemy_team, report.enemy_team_out_turns, order.faction, doing)
    count_toll(t, order.hex, outcome, [])
    if order.kind == Operation.TERRORISM:
        t.toll(order.hex).atrocities = t.toll(order.hex).atrocities._replace(terrorism=True)
    ravage(t, order.hex, outcome.of(outcome.op.havoc))
    _take_effect(t, order, victim, report)


def _debrief(t: Turn, order: Order, victim: str, mission: Mission, report: Report) -> None:
    team, act = t.world.units[order.unit], f"{caption(order.kind)} at {order.hex}"
    team.fought_in = t.number
    team.successes += report.outcome == Conclusion.SUCCESS
    t.void.add(order)
    t.confide(order.faction, "FC-120", f"{order.unit}: {act} {account_of(mission, report, true=False)}")
    if report.outcome == Conclusion.SUCCESS and report.team == Team.SAFE:
        leave_mystery(t, victim, act, order.faction, order.hex)
    suffer(t, order.unit, report.team, report.team_out_turns, victim, f"attempting {act}")


def suffer(t: Turn, name: str, state: Team, turns: int, enemy: str, doing: str) -> None:
    """What Escape and Evasion, or a fight, has left of a team (FC-65, FC-120)."""
    team = t.world.units[name]
    if state in (Team.NONE, Team.SAFE):
        return
    if state == Team.SURROUNDED:
        labels = {"surrender": "Surrender, which reveals whose team it is", "suicide": "It is not taken alive"}
        decision = choice("FC-65", team.faction, f"{name} is surrounded. What does it do?", labels)
        if t.put(f"{team.hex}/surrounded/{name}", decision, doing) == "surrender":
            state = Team.CAPTURED
    # Disinformation hides a team's nationality, but never a prisoner's (FC-119).
    hidden = name in t.disguised and state != Team.CAPTURED
    seeming = team.faction if state == Team.CAPTURED else blamed(t, team.faction, enemy)
    fate = {Team.CAPTURED: "is captured", Team.SURROUNDED: "dies surrounded", Team.DESTROYED: "is destroyed"}.get(state)
    if enemy in t.world.factions:
        whose = "unknown nationality" if hidden else seeming
        t.confide(enemy, "FC-120", f"A team of {whose}, {doing}, {fate or 'gets away'}")
    if hidden or seeming != team.faction:
        exposed = (team.faction, name) in t.flimsy if hidden else is_thinly_framed(t, team.faction, enemy)
        leave_mystery(t, enemy, f"the team {doing}", team.faction, team.hex, exposed=exposed)
    if fate:
        t.books.destroy(name, "FC-120", fate)
    elif turns:
        team.rebuilding, team.rebuilds_at, team.fought_in = turns, _REBUILDS_AT[state], t.number
    rebuilds = f"takes {state}, and must rebuild for {counted(turns, 'turn')} ({team.rebuilds_at})"
    t.inform(team.faction, "FC-120", f"{name} {fate or (rebuilds if turns else 'is seen, but unharmed')}")


def _take_effect(t: Turn, order: Order, victim: str, report: Report) -> None:
    """FC-121."""
    succeeded = report.outcome == Conclusion.SUCCESS
    if order.kind in _AT_A_VIP and (name := dossiers.vip_named(t, order)):
        if succeeded:
            vips.remove(t, name, order.faction if order.kind == Operation.KIDNAPPING else None)
        elif report.vip_out_turns:
            vips.injure(t, name, report.vip_out_turns)
    elif order.kind == Operation.DISRUPT_COMMUNICATIONS_STRATEGIC and succeeded:
        overload(t, order.hex)
    elif order.kind == Operation.DISRUPT_RESEARCH and succeeded:
        disrupt_research(t, order, report)
    elif order.kind == Operation.HEADHUNTING:
        vips.lose_vips(t, f"{order.hex}/headhunt/{order.unit}", order.hex, victim, order.faction, report.vips_lost, 0)
    elif report.rebel_fp:
        _raise_rebels(t, order.hex, victim, Fraction(report.rebel_fp))


def _raise_rebels(t: Turn, where: str, ruler: str, fp: Fraction) -> None:
    """They are a faction of their own, whose orders the game master may write (FC-R115)."""
    t.world.factions.setdefault(REBELS, Faction())
    stance = Stance.GUERILLA if fp <= GUERILLA_LIMIT else Stance.OPEN
    rebels = Unit(faction=REBELS, hex=where, fp=fp, movement=Movement.STATIC, stance=stance)
    name = t.books.enlist(f"Rising of {where}", rebels, "FC-121", "rises")
    t.posted[name] = seen = sighting(t.number, rebels, where)
    if ruler in t.world.factions:
        t.world.factions[ruler].sightings[name] = seen
    t.post([ruler], "FC-121", f"{name}: {fp} FP of rebels appear at {t.world.label(where)}")


def in_the_fight(t: Turn, where: str, parties: Parties) -> list[tuple[Order, dict[str, Any]]]:
    """The missions that go inside the first fight in their hex in which their side, or an ally, stands."""
    missions = []
    for order in t.at_hand.get(where, ()):
        if order.kind in MISSIONS_IN_FIGHTS and _is_ready(t, order):
            for own, enemy in parties, parties[::-1]:
                is_a_friend = t.world.are_friends(order.faction, own.faction)
                helps = order.against == enemy.faction if order.against else is_a_friend
                if helps and order.faction not in enemy.factions(t):
                    side = own.side(t) if own is parties[0] else own.faction
                    listing = {"order": order.kind.value, "side": side, "round": order.options.get("round", 1)}
                    missions.append((order, listing | _plan(t, order, enemy.faction)))
                    break
    return missions[:20]


def debrief_fight(t: Turn, outcome: FinishedFight, orders: list[Order], parties: Parties) -> None:
    for order, mission in zip(orders, outcome.op.missions, strict=True):
        if (report := outcome.of(mission.report)).outcome != Conclusion.NONE:
            _debrief(t, order, parties[mission.enemy.index].faction, mission, report)


def stand_down(t: Turn) -> None:
    """With no fight to join, a headhunt still goes ahead. The others have nothing to disrupt."""
    for order in t.given(*MISSIONS_IN_FIGHTS):
        owner = order.against or t.world.at(order.hex).owner
        if order.kind == Operation.HEADHUNTING and _is_ready(t, order) and owner not in (None, order.faction):
            _attempt(t, order, str(owner))
        else:
            t.cancel(order, "FC-120", "no fight comes for the team to act in")

"""Intelligence (FC-53 to FC-63) and Special Forces (FC-64 to FC-75). Paying for a mission, and what comes of it."""

from collections.abc import Sequence
from fractions import Fraction
from typing import ClassVar

from fracas.engine import Board, Modifier, NoOrder, Position, Teller, narration, only, ordered, retold_to, step
from fracas.rulesets.fan_council.rules.arithmetic import decimal
from fracas.rulesets.fan_council.rules.asks import Menu, SideAsk
from fracas.rulesets.fan_council.rules.attempts import Bonuses, first_attempt, operate, success_row
from fracas.rulesets.fan_council.rules.horrors import ANY_ELEMENT, spend_chemical, struck
from fracas.rulesets.fan_council.rules.losses import regrade
from fracas.rulesets.fan_council.rules.state import Havoc, Mission, Operation, Report, Shaken, Side
from fracas.rulesets.fan_council.rules.strikes import ravage
from fracas.rulesets.fan_council.rules.tables import INTELLIGENCE, MISSIONS
from fracas.rulesets.fan_council.rules.terms import Conclusion, Element, Order, Quality, Team

MOST_BONUS = 3


def cost_of(order: Order, bonus: int) -> Fraction:
    """Each point of bonus doubles the cost (FC-53)."""
    return MISSIONS[order].cost * (1 << bonus)


class BuyBonus(SideAsk[int]):
    mission: Mission
    rule = "FC-53"
    question = "What bonus do you buy for {mission.order.caption}?"

    def options(self, p: Position) -> Sequence[int]:
        return range(MOST_BONUS + 1)

    def label(self, p: Position, bonus: int) -> str:
        return f"+{bonus} for {decimal(cost_of(self.mission.order, bonus))} RP"

    def order(self, p: Position) -> int | NoOrder:
        return ordered(self.mission.plan.bonus)


class StrikeAgain(Menu[bool]):
    rule = "FC-69"
    question = "Does the team go for their supplies again?"
    labels: ClassVar = {True: "Strike again", False: "Withdraw the team"}


def _bonuses(p: Position, mission: Mission, bought: int) -> Bonuses:
    stat = "intelligence" if mission.order in INTELLIGENCE else "special_forces"
    return Modifier(bought, "bought"), *mission.effects.changes(p, stat, 0, mission.enemy)


@step("FC-53")
def launch(t: Board, op: Operation, mission: Mission) -> bool:
    """Pay for a mission and make its first attempt. Says whether it succeeded."""
    with t.heard_by(lambda: only(mission.side.name)):
        bonus = t.ask(BuyBonus(mission.side, mission))
        cost, template = cost_of(mission.order, bonus), "{side} pays {cost} RP for {what} at +{bonus}"
        t.tell("FC-53", template, side=mission.side, cost=decimal(cost), what=mission.order.caption, bonus=bonus)
    if mission.plan.chemical:
        spend_chemical(t, op)
    with t.heard_by(only), t.acting(mission, mission.enemy):
        report = first_attempt(t, op, mission, t[mission.guard], _bonuses(t, mission, bonus))._replace(cost=cost)
    succeeded = report.outcome == Conclusion.SUCCESS
    t[mission.tries] = max(0, t[mission.tries] - 1) if succeeded else 0
    t[mission.bonus] = bonus if t[mission.tries] else 0
    t[mission.report] = report
    _debrief(t, mission, report)
    _take_effect(t, op, mission, report)
    return succeeded


@step("FC-69")
def try_again(t: Board, op: Operation, mission: Mission) -> None:
    """Destroy Supplies is paid for once, and may roll on until it fails."""
    if not t[mission.tries]:
        return
    report = Report(Conclusion.FAILURE, team=Team.SAFE)
    if t.ask(StrikeAgain(mission.side)):
        with t.heard_by(only), t.acting(mission, mission.enemy):
            report = operate(t, op, mission, t[mission.guard], _bonuses(t, mission, t[mission.bonus]), report)
        _debrief(t, mission, report)
    t[mission.tries] = t[mission.tries] - 1 if report.outcome == Conclusion.SUCCESS else 0
    if t.keeps(mission.report):
        so_far = t[mission.report]._replace(team=report.team, team_out_turns=report.team_out_turns)
        disabled = min(100, so_far.disabled_percent + report.disabled_percent)
        t[mission.report] = so_far._replace(disabled_percent=disabled)
    _take_effect(t, op, mission, report)


def is_revealed(report: Report) -> bool:
    return report.team not in (Team.NONE, Team.SAFE)


def account_of(mission: Mission, report: Report, *, true: bool) -> str:
    """How it went. To the spy, a false report is a plain success and a compromised one a plain failure."""
    outcome, row = report.outcome, report.row
    if outcome == Conclusion.FALSE_INTEL and not true:
        outcome, row = Conclusion.SUCCESS, success_row(mission)
    if outcome == Conclusion.FALSE_INTEL:
        return "fails, and brings back a false report"
    if outcome == Conclusion.COMPROMISED and true:
        return "is compromised"
    finding = mission.table.rows.get(row)
    return ("succeeds" if outcome == Conclusion.SUCCESS else "fails") + (f": {finding.text}" if finding else "")


@narration
def _debrief(t: Teller, mission: Mission, report: Report) -> None:
    rule_id, what = mission.table.rule, mission.order.caption
    with t.heard_by(only):
        t.tell(rule_id, "{what} {result}", what=what, result=account_of(mission, report, true=True))
    with t.heard_by(lambda: retold_to(mission.side.name)):
        t.tell(rule_id, "{what} {result}", what=what, result=account_of(mission, report, true=False))
    if is_revealed(report):
        with t.heard_by(lambda: only(mission.side.name, mission.enemy.name)):
            template = "{side}'s team, on {what}, is revealed: {state}"
            t.tell("FC-65", template, side=mission.side, what=what, state=report.team)
    elif report.outcome == Conclusion.COMPROMISED:
        with t.heard_by(lambda: retold_to(mission.enemy.name)):
            t.tell("FC-54", "{side} is caught at {what}", side=mission.side, what=what)


def _take_effect(t: Board, op: Operation, mission: Mission, report: Report) -> None:
    enemy = mission.enemy
    if report.terror or report.offline_turns or report.element_destroyed:
        ravage(t, op, lambda havoc: _scarred(havoc, op, mission, report))
    t.add(enemy.vips_lost, report.vips_lost)
    t.add(enemy.vips_captured, report.vips_lost * (mission.order == Order.KIDNAPPING))
    if percent := report.disabled_percent:
        absent = t[enemy.absent]
        if mission.order == Order.DESTROY_SUPPLIES:
            spell, t[enemy.absent] = "the turn", absent._replace(this_turn=min(100, absent.this_turn + percent))
        else:
            spell, t[enemy.absent] = "this round", absent._replace(this_round=absent.this_round + percent)
        template = "{percent}% of {side} is out of action for {spell}"
        t.tell(mission.table.rule, template, percent=percent, side=enemy, spell=spell)
    if mission.order == Order.HEADHUNTING and report.outcome == Conclusion.SUCCESS:
        shake(t, op, enemy)


def _scarred(havoc: Havoc, op: Operation, mission: Mission, report: Report) -> Havoc:
    if report.terror:
        return havoc._replace(terror=havoc.terror + 1)
    named = op.scenario.element or mission.target or ANY_ELEMENT
    element = Element.HPG if mission.order == Order.DISRUPT_COMMUNICATIONS_STRATEGIC else named
    return struck(havoc, str(element), None if report.element_destroyed else report.offline_turns)


@step("FC-73")
def shake(t: Board, op: Operation, side: Side) -> None:
    for unit in side.units:
        before = t[unit.condition]
        if before.present and before.quality != Quality.GREEN:
            with t.heard_by(lambda: only(side.name)):
                regrade(t, op, unit, -1, "FC-73")
            t[side.shaken] += (Shaken(unit.place, before.quarters, t[unit.condition].quarters),)
    t.tell("FC-73", "{side} has lost commanders, and drops a quality level for the turn", side=side)


@step("FC-73")
def rally(t: Board, op: Operation, side: Side) -> None:
    """Headhunting wears off, so that the facts give each unit's lasting quality and FP (FC-R35)."""
    for place, before, after in reversed(t[side.shaken]):
        unit = side.units[place]
        unharmed = t[unit.condition].quarters == after
        with t.heard_by(lambda: only(side.name)):
            regrade(t, op, unit, 1, "FC-73")
        if unharmed:
            condition = t[unit.condition]
            t[unit.condition] = condition._replace(quarters=before, hull=min(before, condition.hull))
        op.rely_on(t, "FC-R35")
    t[side.shaken] = ()

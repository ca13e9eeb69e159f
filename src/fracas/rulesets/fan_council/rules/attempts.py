"""The rolls of one attempt at a mission (FC-54, FC-64 to FC-66, FC-71). The game master makes them, in secret."""

from contextlib import AbstractContextManager

from fracas.engine import Check, Modifier, Table, rule
from fracas.rulesets.fan_council.rules.arithmetic import QUARTERS, fp, scaled
from fracas.rulesets.fan_council.rules.findings import BLOWN, BUNGLED, MissionRoll, captions, collect
from fracas.rulesets.fan_council.rules.state import Guard, Mission, Operation, Report, Side
from fracas.rulesets.fan_council.rules.tables import (
    D6,
    D20,
    ESCAPE_AND_EVASION,
    INTELLIGENCE,
    SIMPLE_RESOLUTION,
    TEAM_SKILL,
    TWO_D6,
    roll_amount,
)
from fracas.rulesets.fan_council.rules.terms import Conclusion, Interdicted, Order, Quality, Team

#: What has been bought for a mission, and what effects add to it.
Bonuses = tuple[Modifier, ...]

PROTECTION = 2
STOLEN_RESEARCH_ROW = 14
_DAMAGED = (Team.LIGHT_DAMAGE, Team.MODERATE_DAMAGE, Team.HEAVY_DAMAGE)
_KEEPS_ONLY_SP = Check(D20, needs=2, passes="the SP", fails="a random technology instead")


def _as_team(t: Table, mission: Mission, side: Side) -> AbstractContextManager[None]:
    return t.acting(mission, mission.enemy) if side is mission.side else t.acting(side, mission)


def _skill(team: Quality) -> Modifier:
    return Modifier(TEAM_SKILL[team], team.value)


def interdiction_penalties(interdicted: Interdicted) -> tuple[Modifier, Modifier]:
    """FC-63."""
    return (
        Modifier(-4 * (interdicted in (Interdicted.SELF, Interdicted.BOTH)), "interdicted"),
        Modifier(-2 * (interdicted in (Interdicted.TARGET, Interdicted.BOTH)), "target interdicted"),
    )


def _roll_on_table(t: Table, mission: Mission, guard: Guard, bonuses: Bonuses, *, low_rolls_fail: bool) -> int:
    plan, spying = mission.plan, mission.order in INTELLIGENCE
    modifiers = (
        Modifier(0, "") if spying else _skill(plan.team),
        *bonuses,
        Modifier(plan.modifier, "modifier"),
        Modifier(plan.chemical, "chemical"),
        Modifier(mission.order == Order.SABOTAGE_HEX_ELEMENT and not mission.target, "any target"),
        Modifier(0 if guard.protection is None else -PROTECTION - guard.protection, "protection"),
        # Counterintelligence never touches Special Forces (FC-62).
        Modifier(-guard.counterintelligence * spying, "counterintelligence"),
        *interdiction_penalties(plan.interdicted),
    )
    rows = captions(mission.order) or ((success_row(mission), "success"),)
    roll = MissionRoll(TWO_D6, tuple(Modifier(int(by), why) for by, why in modifiers if by), rows, low_rolls_fail)
    return t.roll(roll, mission.table.rule, None, mission.order.caption)


def success_row(mission: Mission) -> int:
    """FC-R28."""
    return mission.plan.difficulty if mission.table.success is None else mission.table.success


@rule("FC-54")
def _spy(t: Table, mission: Mission, guard: Guard, bonuses: Bonuses) -> Report:
    row = _roll_on_table(t, mission, guard, bonuses, low_rolls_fail=True)
    if row <= 0:
        return Report({BLOWN: Conclusion.COMPROMISED, BUNGLED: Conclusion.FALSE_INTEL, 0: Conclusion.FAILURE}[row])
    report, finding = Report(Conclusion.SUCCESS, row=row), mission.table.rows.get(row)
    return collect(t, report, mission.table.rule, finding, None) if finding else report


@rule("FC-65")
def _escape(t: Table, mission: Mission, side: Side, team: Quality) -> tuple[Team, int]:
    """Escape and Evasion: the team's state, and its turns out of action."""
    roll = ESCAPE_AND_EVASION.roll(_skill(team))
    with _as_team(t, mission, side):
        state = t.roll(roll, "FC-65", None, "Escape and Evasion for {side}", side=side, label="escape")
        return state, roll_amount(t, D6, "FC-65", None, "Turns to rebuild", "rebuild") if state in _DAMAGED else 0


def _escaping(t: Table, mission: Mission, report: Report) -> Report:
    state, turns = _escape(t, mission, mission.side, mission.plan.team)
    return report._replace(team=state, team_out_turns=turns)


def team_fp(op: Operation, team: Quality) -> int:
    """FC-64: one FP, times its quality."""
    return scaled(QUARTERS, op.multiplier(team), op.multiplier(Quality.REGULAR), op.options.halves).quarters


def _team_blow(t: Table, op: Operation, mission: Mission, side: Side, team: Quality, *more: Modifier) -> int:
    with _as_team(t, mission, side):
        row = t.roll(SIMPLE_RESOLUTION.roll(_skill(team), *more), "FC-R29", None, "{side}'s team fights", side=side)
    blow = op.share(team_fp(op, team), row.percent)
    t.tell("FC-R29", "It deals {blow}", blow=blow)
    return blow.quarters


def _team_fight(t: Table, op: Operation, mission: Mission, enemy: Quality, *more: Modifier) -> tuple[Report, int, int]:
    """One pair of bare rolls (FC-R29): who is left, the damage dealt, and the damage taken."""
    dealt = _team_blow(t, op, mission, mission.side, mission.plan.team, *more)
    taken = _team_blow(t, op, mission, mission.enemy, enemy)
    own = Team.DESTROYED if taken >= team_fp(op, mission.plan.team) else Team.SAFE
    theirs = Team.DESTROYED if dealt >= team_fp(op, enemy) else Team.SAFE
    return Report(Conclusion.FAILURE, team=own, enemy_team=theirs), dealt, taken


@rule("FC-71")
def _attack_team(t: Table, op: Operation, mission: Mission, enemy: Quality, bonuses: Bonuses) -> Report:
    plan = mission.plan
    more = *bonuses, Modifier(plan.modifier, "modifier"), Modifier(int(plan.chemical), "chemical")
    report, dealt, taken = _team_fight(t, op, mission, enemy, *more)
    if dealt < taken and report.team == Team.SAFE:
        report = _escaping(t, mission, report)
    if dealt > taken and report.enemy_team == Team.SAFE:
        state, turns = _escape(t, mission, mission.enemy, enemy)
        report = report._replace(enemy_team=state, enemy_team_out_turns=turns)
    return report._replace(outcome=Conclusion.SUCCESS) if dealt > taken and report.team != Team.DESTROYED else report


@rule("FC-66")
def _pass_the_guards(t: Table, op: Operation, mission: Mission, guards: Quality) -> tuple[Report, bool]:
    """The team gets through by taking a quarter of the protectors' FP."""
    report, dealt, _ = _team_fight(t, op, mission, guards)
    if report.team == Team.DESTROYED:
        return report, False
    if 4 * dealt >= team_fp(op, guards):
        t.tell("FC-66", "That is 25% or more of the guards' {whole} FP", whole=fp(team_fp(op, guards)))
        return report, True
    t.tell("FC-66", "That is under 25% of the guards' {whole} FP, so the mission fails", whole=fp(team_fp(op, guards)))
    return _escaping(t, mission, report), False


@rule("FC-64")
def operate(t: Table, op: Operation, mission: Mission, guard: Guard, bonuses: Bonuses, report: Report) -> Report:
    """One roll by a team on its mission's table. Below the table, or on a low roll, it must escape (FC-R27)."""
    row = _roll_on_table(t, mission, guard, bonuses, low_rolls_fail=op.options.sf_low_rolls)
    if row <= 0:
        return _escaping(t, mission, report)
    finding = mission.table.rows[row]
    report = collect(t, report, mission.table.rule, finding, None)._replace(
        outcome=Conclusion.SUCCESS if row >= success_row(mission) else Conclusion.FAILURE,
        row=0 if finding.empty else row,
        team=Team.IDENTIFIED if finding.identified else Team.SAFE,
    )
    if mission.order == Order.DISRUPT_RESEARCH and row == STOLEN_RESEARCH_ROW:
        only_sp = t.roll(_KEEPS_ONLY_SP, "FC-68", None, "The team brings home", label="yield")
        return report._replace(technology_stolen=not only_sp)
    return report


def first_attempt(t: Table, op: Operation, mission: Mission, guard: Guard, bonuses: Bonuses) -> Report:
    spying = mission.order in INTELLIGENCE
    if mission.table.success == 0:
        return Report(Conclusion.SUCCESS, team=Team.NONE if spying else Team.SAFE)
    if spying:
        return _spy(t, mission, guard, bonuses)
    if mission.order == Order.ATTACK_ENEMY_SF_TEAM:
        return _attack_team(t, op, mission, guard.team, bonuses)
    report, through = Report(Conclusion.FAILURE, team=Team.SAFE), True
    if guard.protection is not None:
        report, through = _pass_the_guards(t, op, mission, guard.team)
    return operate(t, op, mission, guard, bonuses, report) if through else report

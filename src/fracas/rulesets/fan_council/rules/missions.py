"""Intelligence (FC-53 to FC-63) and Special Forces (FC-64 to FC-75). The game master rolls, in secret."""

from fracas.engine import Board, Check, Modifier, Table, Total, only, retold_to, rule, step
from fracas.rulesets.fan_council.rules import asks as doctrine
from fracas.rulesets.fan_council.rules.arithmetic import QUARTERS, decimal, fp, scaled
from fracas.rulesets.fan_council.rules.findings import BLOWN, BUNGLED, MissionRoll, captions, collect
from fracas.rulesets.fan_council.rules.horrors import ANY_ELEMENT, spend_chemical, struck
from fracas.rulesets.fan_council.rules.losses import regrade
from fracas.rulesets.fan_council.rules.state import Guard, Havoc, Mission, Operation, Report, Shaken, Side
from fracas.rulesets.fan_council.rules.strikes import ravage
from fracas.rulesets.fan_council.rules.tables import (
    D6,
    D20,
    ESCAPE_AND_EVASION,
    INTELLIGENCE,
    SIMPLE_RESOLUTION,
    TEAM_SKILL,
    TWO_D6,
)
from fracas.rulesets.fan_council.rules.terms import Element, Interdicted, Order, Outcome, Quality, Team

PROTECTION = 2
STOLEN_RESEARCH_ROW = 14
_DAMAGED = (Team.LIGHT_DAMAGE, Team.MODERATE_DAMAGE, Team.HEAVY_DAMAGE)
_KEEPS_ONLY_SP = Check(D20, needs=2, passes="the SP", fails="a random technology instead")


def _skill(team: Quality) -> Modifier:
    return Modifier(TEAM_SKILL[team], team.value)


def interdiction_penalties(interdicted: Interdicted) -> tuple[Modifier, Modifier]:
    """FC-63."""
    return (
        Modifier(-4 * (interdicted in (Interdicted.SELF, Interdicted.BOTH)), "interdicted"),
        Modifier(-2 * (interdicted in (Interdicted.TARGET, Interdicted.BOTH)), "target interdicted"),
    )


def _modifiers(mission: Mission, guard: Guard, bonus: int) -> tuple[Modifier, ...]:
    plan, spying = mission.plan, mission.order in INTELLIGENCE
    return (
        Modifier(0, "") if spying else _skill(plan.team),
        Modifier(bonus, "bought"),
        Modifier(plan.modifier, "modifier"),
        Modifier(plan.chemical, "chemical"),
        Modifier(mission.order == Order.SABOTAGE_HEX_ELEMENT and not mission.target, "any target"),
        Modifier(0 if guard.protection is None else -PROTECTION - guard.protection, "protection"),
        # Counterintelligence never touches Special Forces (FC-62).
        Modifier(-guard.counterintelligence * spying, "counterintelligence"),
        *interdiction_penalties(plan.interdicted),
    )


def success_row(mission: Mission) -> int:
    """FC-R28."""
    return mission.plan.difficulty if mission.table.success is None else mission.table.success


def _roll_on_table(t: Table, mission: Mission, guard: Guard, bonus: int, *, low_rolls_fail: bool) -> int:
    rows = captions(mission.order) or ((success_row(mission), "success"),)
    modifiers = tuple(Modifier(int(amount), why) for amount, why in _modifiers(mission, guard, bonus) if amount)
    roll = MissionRoll(TWO_D6, modifiers, rows, low_rolls_fail)
    return t.roll(roll, mission.table.rule, None, mission.order.caption)


@rule("FC-54")
def _spy(t: Table, mission: Mission, guard: Guard, bonus: int) -> Report:
    row = _roll_on_table(t, mission, guard, bonus, low_rolls_fail=True)
    if row <= 0:
        return Report({BLOWN: Outcome.COMPROMISED, BUNGLED: Outcome.FALSE_INTEL, 0: Outcome.FAILURE}[row])
    report, finding = Report(Outcome.SUCCESS, row=row), mission.table.rows.get(row)
    return collect(t, report, mission.table.rule, finding, None) if finding else report


@rule("FC-65")
def escape(t: Table, whose: Side, team: Quality) -> tuple[Team, int]:
    """Escape and Evasion: the team's state, and its turns out of action."""
    state = t.roll(ESCAPE_AND_EVASION.roll(_skill(team)), "FC-65", None, "Escape and Evasion for {side}", side=whose)
    return state, t.roll(Total(D6), "FC-65", None, "Turns to rebuild") if state in _DAMAGED else 0


def _escaping(t: Table, mission: Mission, report: Report) -> Report:
    state, turns = escape(t, mission.side, mission.plan.team)
    return report._replace(team=state, team_out_turns=turns)


def team_fp(op: Operation, team: Quality) -> int:
    """FC-64: one FP, times its quality."""
    return scaled(QUARTERS, op.multiplier(team), op.multiplier(Quality.REGULAR), op.options.halves).quarters


def _team_blow(t: Table, op: Operation, side: Side, team: Quality, *more: Modifier) -> int:
    row = t.roll(SIMPLE_RESOLUTION.roll(_skill(team), *more), "FC-R29", None, "{side}'s team fights", side=side)
    blow = op.share(team_fp(op, team), row.percent)
    t.tell("FC-R29", "It deals {blow}", blow=blow)
    return blow.quarters


def _team_fight(t: Table, op: Operation, mission: Mission, enemy: Quality, *more: Modifier) -> tuple[Report, int, int]:
    """One pair of bare rolls (FC-R29): who is left, the damage dealt, and the damage taken."""
    dealt = _team_blow(t, op, mission.side, mission.plan.team, *more)
    taken = _team_blow(t, op, mission.enemy, enemy)
    own = Team.DESTROYED if taken >= team_fp(op, mission.plan.team) else Team.SAFE
    theirs = Team.DESTROYED if dealt >= team_fp(op, enemy) else Team.SAFE
    return Report(Outcome.FAILURE, team=own, enemy_team=theirs), dealt, taken


@rule("FC-71")
def _attack_team(t: Table, op: Operation, mission: Mission, enemy: Quality, bonus: int) -> Report:
    plan = mission.plan
    more = Modifier(bonus, "bought"), Modifier(plan.modifier, "modifier"), Modifier(int(plan.chemical), "chemical")
    report, dealt, taken = _team_fight(t, op, mission, enemy, *more)
    if dealt < taken and report.team == Team.SAFE:
        report = _escaping(t, mission, report)
    if dealt > taken and report.enemy_team == Team.SAFE:
        state, turns = escape(t, mission.enemy, enemy)
        report = report._replace(enemy_team=state, enemy_team_out_turns=turns)
    return report._replace(outcome=Outcome.SUCCESS) if dealt > taken and report.team != Team.DESTROYED else report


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
def _operate(t: Table, op: Operation, mission: Mission, guard: Guard, bonus: int, report: Report) -> Report:
    """One roll by a team on its mission's table. Below the table, or on a low roll, it must escape (FC-R27)."""
    row = _roll_on_table(t, mission, guard, bonus, low_rolls_fail=op.options.sf_low_rolls)
    if row <= 0:
        return _escaping(t, mission, report)
    finding = mission.table.rows[row]
    report = collect(t, report, mission.table.rule, finding, None)._replace(
        outcome=Outcome.SUCCESS if row >= success_row(mission) else Outcome.FAILURE,
        row=0 if finding.empty else row,
        team=Team.IDENTIFIED if finding.identified else Team.SAFE,
    )
    if mission.order == Order.DISRUPT_RESEARCH and row == STOLEN_RESEARCH_ROW:
        return report._replace(technology_stolen=not t.roll(_KEEPS_ONLY_SP, "FC-68", None, "The team brings home"))
    return report


def _first_attempt(t: Table, op: Operation, mission: Mission, guard: Guard, bonus: int) -> Report:
    spying = mission.order in INTELLIGENCE
    if mission.table.success == 0:
        return Report(Outcome.SUCCESS, team=Team.NONE if spying else Team.SAFE)
    if spying:
        return _spy(t, mission, guard, bonus)
    if mission.order == Order.ATTACK_ENEMY_SF_TEAM:
        return _attack_team(t, op, mission, guard.team, bonus)
    report, through = Report(Outcome.FAILURE, team=Team.SAFE), True
    if guard.protection is not None:
        report, through = _pass_the_guards(t, op, mission, guard.team)
    return _operate(t, op, mission, guard, bonus, report) if through else report


@step("FC-53")
def launch(t: Board, op: Operation, mission: Mission) -> bool:
    """Pay for a mission and make its first attempt. Says whether it succeeded."""
    with t.heard_by(lambda: only(mission.side.name)):
        bonus = doctrine.bonus_bought(t, mission)
        cost = doctrine.cost_of(mission, bonus)
        t.tell(
            "FC-53",
            "{side} pays {cost} RP for {what} at +{bonus}",
            side=mission.side,
            cost=decimal(cost),
            what=mission.order.caption,
            bonus=bonus,
        )
    if mission.plan.chemical:
        spend_chemical(t, op)
    with t.heard_by(only):
        report = _first_attempt(t, op, mission, t[mission.guard], bonus)._replace(cost=cost)
    succeeded = report.outcome == Outcome.SUCCESS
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
    report = Report(Outcome.FAILURE, team=Team.SAFE)
    if doctrine.strikes_again(t, mission):
        with t.heard_by(only):
            report = _operate(t, op, mission, t[mission.guard], t[mission.bonus], report)
        _debrief(t, mission, report)
    t[mission.tries] = t[mission.tries] - 1 if report.outcome == Outcome.SUCCESS else 0
    if t.keeps(mission.report):
        so_far = t[mission.report]
        disabled = min(100, so_far.disabled_percent + report.disabled_percent)
        t[mission.report] = so_far._replace(
            team=report.team, team_out_turns=report.team_out_turns, disabled_percent=disabled
        )
    _take_effect(t, op, mission, report)


def is_revealed(report: Report) -> bool:
    return report.team not in (Team.NONE, Team.SAFE)


def is_known_to_target(report: Report) -> bool:
    return is_revealed(report) or report.outcome == Outcome.COMPROMISED


def account_of(mission: Mission, report: Report, *, true: bool) -> str:
    """How it went. To the spy, a false report is a plain success and a compromised one a plain failure."""
    outcome, row = report.outcome, report.row
    if outcome == Outcome.FALSE_INTEL and not true:
        outcome, row = Outcome.SUCCESS, success_row(mission)
    if outcome == Outcome.FALSE_INTEL:
        return "fails, and brings back a false report"
    if outcome == Outcome.COMPROMISED and true:
        return "is compromised"
    finding = mission.table.rows.get(row)
    return ("succeeds" if outcome == Outcome.SUCCESS else "fails") + (f": {finding.text}" if finding else "")


def _debrief(t: Table, mission: Mission, report: Report) -> None:
    if not t.listening:
        return
    rule_id, what = mission.table.rule, mission.order.caption
    with t.heard_by(only):
        t.tell(rule_id, "{what} {result}", what=what, result=account_of(mission, report, true=True))
    with t.heard_by(lambda: retold_to(mission.side.name)):
        t.tell(rule_id, "{what} {result}", what=what, result=account_of(mission, report, true=False))
    if is_revealed(report):
        with t.heard_by(lambda: only(mission.side.name, mission.enemy.name)):
            t.tell(
                "FC-65",
                "{side}'s team, on {what}, is revealed: {state}",
                side=mission.side,
                what=what,
                state=report.team,
            )
    elif report.outcome == Outcome.COMPROMISED:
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
        for_the_turn = mission.order == Order.DESTROY_SUPPLIES
        t[enemy.absent] = absent._replace(
            this_turn=min(100, absent.this_turn + percent * for_the_turn),
            this_round=absent.this_round + percent * (not for_the_turn),
        )
        spell = "the turn" if for_the_turn else "this round"
        t.tell(
            mission.table.rule,
            "{percent}% of {side} is out of action for {spell}",
            percent=percent,
            side=enemy,
            spell=spell,
        )
    if mission.order == Order.HEADHUNTING and report.outcome == Outcome.SUCCESS:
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

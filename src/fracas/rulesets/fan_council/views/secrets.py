"""What each seat may know, by allow-list."""

from collections.abc import Iterable
from typing import Any

from fracas.engine import Part, Position
from fracas.rulesets.fan_council.rules.missions import is_revealed
from fracas.rulesets.fan_council.rules.state import Condition, Guard, Mission, Operation, Post, Side, Tokens, Unit
from fracas.rulesets.fan_council.rules.tables import INTELLIGENCE, MISSIONS, RAID_DEFENSE
from fracas.rulesets.fan_council.rules.terms import Conclusion, Order, Quality, Token
from fracas.rulesets.fan_council.views.facts import leading_missions

_RESULT = ("winner", "success", "outcome")
_PLAIN_TO_SEE = (
    "offline_turns", "element_destroyed", "horrors", "terror_successes", "terrorized_turns", "adjacent_terrorized",
    "biosphere_damaged", "station_destroyed", "infected", "rebel_fp",
)  # fmt: skip
_OF_A_FIGHT = (
    *_RESULT, "salvage_pool", "rounds_fought", "landed", "rp", "rp_later", "rp_cycles", "battles.fought", "battles.1",
    "battles.2", "tokens_used", "tokens_on_ground", "terrorism_used", "bloodbath",
)  # fmt: skip
_OF_ANY_SIDE = (
    "damage", "reinforced_fp", "vips_lost", "vips_captured", "salvage", "captured_fp", "ransom_rp", "prisoners",
    "retreated", "modifier",
)  # fmt: skip
_OF_A_UNIT = ("fp", "quality", "marines", "ship", "hull", "present_fp", "prize_fp", "surrendered")
_OF_A_TEAM = ("row", "team", "team_out_turns", "revealed", "disabled_percent", "vip_out_turns", "technology_stolen")
_OF_A_MISSION_IN_A_FIGHT = ("success", "cost_rp", "row", "team", "team_out_turns", "disabled_percent")


def known_units(p: Position, op: Operation, side: Side, seat: str | None) -> list[Unit]:
    """Its own, those declared, and those that its recon has found."""
    if seat in (None, side.name):
        return list(side.roster)
    names = p[side.declared] | (p[op.scouted] if seat == op.attacker.name else frozenset())
    return [unit for unit in side.roster if unit.name in names]


def knows_of(p: Position, mission: Mission, seat: str | None) -> bool:
    if seat == mission.enemy.name:
        return is_revealed(report := p[mission.report]) or report.outcome == Conclusion.COMPROMISED
    return seat in (None, mission.side.name)


def knows_the_base(p: Position, op: Operation, seat: str | None) -> bool:
    return op.scenario.order == Order.PIRATE_BASE and (seat in (None, op.defender.name) or p[op.rounds_fought] > 0)


def known_facts(p: Position, op: Operation, seat: str, names: Iterable[str]) -> list[str]:
    known = {*_PLAIN_TO_SEE, *_mission_facts(p, op, seat)}
    if op.scenario.order not in MISSIONS:
        known |= {*_OF_A_FIGHT, *(f"sides.{side.name}.{fact}" for side in op.sides for fact in _OF_ANY_SIDE)}
    if op.scenario.order == Order.COMMERCE_DISRUPTION and not op.missions:
        known.add("revealed")
    if knows_the_base(p, op, seat):
        known |= {"base.aero_fp", "base.ground_fp"}
    for side in op.sides:
        if side.name == seat:
            known |= {f"sides.{seat}.{fact}" for fact in ("fp", *_OF_ANY_SIDE)}
        for unit in known_units(p, op, side, seat):
            known |= {f"units.{unit.name}.{fact}" for fact in (*_OF_A_UNIT, *(f"tokens.{token}" for token in Token))}
    return [name for name in names if name in known or name.startswith("elements.")]


def _mission_facts(p: Position, op: Operation, seat: str) -> list[str]:
    """A spy cannot tell a false report from a true one, so it knows only what it paid."""
    order, known = op.scenario.order, []
    if leading := leading_missions(op):
        if seat == leading[0].side.name:
            known += ["cost_rp"] if order in INTELLIGENCE else ["cost_rp", *_RESULT, *_OF_A_TEAM]
        elif knows_of(p, leading[0], seat):
            known += [*_RESULT, "team", "revealed"]
        if seat == leading[0].enemy.name or (order == Order.ATTACK_ENEMY_SF_TEAM and seat == op.attacker.name):
            known += ["enemy_team", "enemy_team_out_turns", "vip_out_turns"] * knows_of(p, leading[0], seat)
    for place, mission in enumerate(op.missions, start=1):
        if seat == mission.side.name:
            known += [f"operations.{place}.{fact}" for fact in _OF_A_MISSION_IN_A_FIGHT]
    return known


def guess(p: Position, op: Operation, seat: str) -> dict[Part[Any], object]:
    """What a seat has not seen is taken to be absent, except that a raid expects a full muster."""
    parts: dict[Part[Any], object] = {}
    for mission in op.missions:
        parts |= {mission.guard: Guard()} if mission.side.name == seat else {mission.tries: 0}
    for side in (side for side in op.sides if side.name != seat):
        seen = known_units(p, op, side, seat)
        parts |= {side.inbound: (), side.called_ready: True, side.called_unplanned: True}
        if side is op.attacker:
            parts[op.invaders] = sum(unit.condition.initial.present for unit in seen)
        for unit in side.roster:
            if unit not in seen:
                parts[unit.condition] = Condition(0, 0, Quality.REGULAR, post=Post.GONE)
                parts[unit.marines], parts[unit.tokens] = 0, Tokens()
        if side.stand_in and not p[side.fighting.line]:
            raiders = sum(p[unit.condition].present for unit in op.attacker.units)
            parts[side.stand_in.condition] = Condition(op.share(raiders, RAID_DEFENSE(12)).quarters, 0, Quality.REGULAR)
    return parts

"""How an operation ended, by name. FP and RP are numbers such as 2.75."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import TypeVar

from fracas.engine import Fact, Headline, Part, Position, Value, words
from fracas.rulesets.fan_council.rules.arithmetic import fp
from fracas.rulesets.fan_council.rules.endings import result_of
from fracas.rulesets.fan_council.rules.missions import is_revealed
from fracas.rulesets.fan_council.rules.state import NOBODY, Havoc, Mission, Operation, Ship, Side, Tokens, Unit
from fracas.rulesets.fan_council.rules.tables import INTELLIGENCE, MISSIONS, TERROR_TURNS
from fracas.rulesets.fan_council.rules.terms import FIGHTS, Element, Order, Outcome, Token

T = TypeVar("T")


def _of(part: Part[T], read: Callable[[T], Value]) -> Fact:
    return lambda p: read(p[part])


def number(amount: Fraction) -> int | float:
    return int(amount) if amount.denominator == 1 else float(amount)


def facts_of(op: Operation) -> dict[str, Fact]:
    facts: dict[str, Fact] = {
        "winner": lambda p: result_of(p, op).winner,
        "success": lambda p: result_of(p, op).winner == op.attacker.name,
        "outcome": lambda p: result_of(p, op).outcome,
    }
    if op.scenario.order in MISSIONS:
        facts["outcome"] = _of(op.missions[0].report, lambda report: report.outcome)
    for side in op.sides:
        facts |= {f"sides.{side.name}.{name}": fact for name, fact in _side_facts(side).items()}
    for unit in (*op.attacker.roster, *op.defender.roster):
        facts |= {f"units.{unit.name}.{name}": fact for name, fact in _unit_facts(unit).items()}
    facts |= _fight_facts(op) | _hex_facts(op) | _mission_facts(op)
    for place, mission in enumerate(op.missions if op.scenario.order not in MISSIONS else (), start=1):
        facts |= {f"operations.{place}.{name}": fact for name, fact in _facts_within_a_fight(mission).items()}
    return facts


def _side_facts(side: Side) -> dict[str, Fact]:
    return {
        "fp": lambda p: fp(sum(p[unit.condition].quarters for unit in side.units)),
        "damage": _of(side.damage, fp),
        "reinforced_fp": _of(side.reinforced, fp),
        "vips_lost": _of(side.vips_lost, int),
        "vips_captured": _of(side.vips_captured, int),
        "salvage": _of(side.salvage, fp),
        "captured_fp": _of(side.equipment, fp),
        "ransom_rp": _of(side.ransom, fp),
        "prisoners": _of(side.prisoners, words),
        "retreated": _of(side.retreated, bool),
        "modifier": _of(side.modifier, int),
    }


def ship_of(p: Position, unit: Unit) -> Ship:
    """A wreck is lost until a roll says otherwise."""
    ship = p[unit.condition].ship
    return Ship.LOST if ship in (Ship.WRECKED, Ship.WRECKED_IN_MEGAMEK) else ship


def _unit_facts(unit: Unit) -> dict[str, Fact]:
    carried = [token for token in Token if unit.tokens.initial.of(token)]
    return {
        "fp": _of(unit.condition, lambda condition: fp(condition.quarters)),
        "quality": _of(unit.condition, lambda condition: condition.quality),
        "marines": _of(unit.marines, fp),
        "ship": partial(ship_of, unit=unit),
        "hull": _of(unit.condition, lambda condition: fp(condition.hull)),
        "present_fp": _of(unit.condition, lambda condition: fp(condition.present)),
        "prize_fp": _of(unit.prize, fp),
        "surrendered": _of(unit.surrendered, bool),
        **{f"tokens.{token}": _of(unit.tokens, partial(Tokens.of, token=token)) for token in carried},
    }


def _fight_facts(op: Operation) -> dict[str, Fact]:
    def battle(place: int) -> Fact:
        return _of(op.battles, lambda winners: winners[place] if place < len(winners) else NOBODY)

    facts = {
        "salvage_pool": _of(op.pool, fp),
        "rounds_fought": _of(op.rounds_fought, int),
        "landed": _of(op.landed, bool),
        "rp": _of(op.plunder, lambda plunder: number(plunder.rp)),
        "rp_later": _of(op.plunder, lambda plunder: number(plunder.rp_a_cycle * plunder.cycles)),
        "rp_cycles": _of(op.plunder, lambda plunder: plunder.cycles),
        "base.aero_fp": _of(op.defences, lambda defences: fp(defences.aero)),
        "base.ground_fp": _of(op.defences, lambda defences: fp(defences.ground)),
    }
    if op.scenario.order == Order.INVASION:
        facts["battles.fought"] = _of(op.battles, len)
        facts |= {f"battles.{place + 1}": battle(place) for place in range(2)}
    return facts


def _offline_turns(havoc: Havoc, element: str | None = None) -> int:
    return max((turns or 0 for name, turns in havoc.elements if element in (None, name)), default=0)


def _is_destroyed(havoc: Havoc, element: str | None = None) -> bool:
    return any(turns is None for name, turns in havoc.elements if element in (None, name))


def _hex_facts(op: Operation) -> dict[str, Fact]:
    facts = {
        "offline_turns": _of(op.havoc, _offline_turns),
        "element_destroyed": _of(op.havoc, _is_destroyed),
        "horrors": _of(op.havoc, lambda havoc: havoc.horrors),
        "terror_successes": _of(op.havoc, lambda havoc: havoc.terror),
        "terrorized_turns": _of(op.havoc, lambda havoc: TERROR_TURNS(havoc.terror)),
        "adjacent_terrorized": _of(op.havoc, lambda havoc: havoc.adjacent_terrorized),
        "biosphere_damaged": _of(op.havoc, lambda havoc: havoc.biosphere_damaged),
        "station_destroyed": _of(op.havoc, lambda havoc: havoc.station_destroyed),
        "infected": _of(op.havoc, lambda havoc: havoc.infected),
        "tokens_used": _of(op.atrocities, lambda atrocities: atrocities.tokens),
        "tokens_on_ground": _of(op.atrocities, lambda atrocities: atrocities.on_ground),
        "terrorism_used": _of(op.atrocities, lambda atrocities: atrocities.terrorism),
        "bloodbath": _of(op.bloodbath, bool),
    }
    struck = [strike.element for _, strike in op.strikes if strike.element in list(Element)]
    for element in dict.fromkeys(map(str, (*op.scenario.hex.elements, *struck))):
        facts[f"elements.{element}.offline_turns"] = _of(op.havoc, partial(_offline_turns, element=element))
        facts[f"elements.{element}.destroyed"] = _of(op.havoc, partial(_is_destroyed, element=element))
    return facts


def leading_missions(op: Operation) -> list[Mission]:
    """The missions that the plain facts speak of: those of the side that has the first."""
    return [mission for mission in op.missions if mission.side is op.missions[0].side]


def _mission_facts(op: Operation) -> dict[str, Fact]:
    missions = leading_missions(op)

    def first(field: str, otherwise: Value = 0) -> Fact:
        return lambda p: getattr(p[missions[0].report], field) if missions else otherwise

    def revealed(p: Position) -> bool:
        reports, plunder = [p[mission.report] for mission in missions], p[op.plunder]
        return plunder.caught or any(map(is_revealed, reports))

    counts = "row", "team_out_turns", "enemy_team_out_turns", "rebel_fp", "vip_out_turns", "operations_turned"
    return {
        "cost_rp": lambda p: number(sum((p[mission.report].cost for mission in missions), Fraction(0))),
        "team": first("team", NOBODY),
        "enemy_team": first("enemy_team", NOBODY),
        "revealed": revealed,
        "disabled_percent": lambda p: min(100, sum(p[mission.report].disabled_percent for mission in missions)),
        "technology_stolen": first("technology_stolen", False),
        **{name: first(name) for name in counts},
    }


def _facts_within_a_fight(mission: Mission) -> dict[str, Fact]:
    return {
        "success": _of(mission.report, lambda report: report.outcome == Outcome.SUCCESS),
        "cost_rp": _of(mission.report, lambda report: number(report.cost)),
        "row": _of(mission.report, lambda report: report.row),
        "team": _of(mission.report, lambda report: report.team),
        "team_out_turns": _of(mission.report, lambda report: report.team_out_turns),
        "disabled_percent": _of(mission.report, lambda report: report.disabled_percent),
    }


_WRECKAGE = Headline("element_destroyed", "Destroyed"), Headline("offline_turns", "Turns offline")
_PRIZES = {
    Order.RESOURCE_RAID: (Headline("rp", "RP stolen"),),
    Order.COMMERCE_DISRUPTION: (Headline("rp", "RP lost now"), Headline("rp_later", "RP lost later")),
    Order.DESTROY_RESOURCES_RAID: _WRECKAGE,
    Order.SABOTAGE_HEX_ELEMENT: _WRECKAGE,
    Order.PIRATE_BASE: (Headline("base.aero_fp", "Air defences"), Headline("base.ground_fp", "Defenders")),
    Order.TOKEN_STRIKE: (Headline("terrorized_turns", "Turns of terror"),),
}  # fmt: skip


def headlines(op: Operation) -> list[Headline]:
    order = op.scenario.order
    prizes = _PRIZES.get(order, ())
    if order in MISSIONS:
        team = [] if order in INTELLIGENCE else [Headline("team", "The team")]
        return [Headline("outcome", "Outcome"), Headline("row", "Row reached"), *prizes, *team]
    if order == Order.PIRATE_BASE and not op.attacker.units:
        return list(prizes)
    lead = Headline("outcome", "Outcome") if order not in FIGHTS or prizes else Headline("winner", "Winner")
    left = [Headline(f"sides.{side.name}.fp", f"FP left to {side.name}") for side in op.sides if side.roster]
    return [lead, *prizes, *left]

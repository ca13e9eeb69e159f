"""How an operation ended, by name. FP and RP are numbers such as 2.75."""

from fractions import Fraction
from functools import partial

from fracas.engine import Fact, Headline, Position, Value, fact_of, words
from fracas.rulesets.fan_council.rules.arithmetic import fp, plain
from fracas.rulesets.fan_council.rules.endings import result_of
from fracas.rulesets.fan_council.rules.missions import is_revealed
from fracas.rulesets.fan_council.rules.state import NOBODY, Havoc, Mission, Operation, Ship, Side, Tokens, Unit
from fracas.rulesets.fan_council.rules.tables import INTELLIGENCE, MISSIONS, TERROR_TURNS
from fracas.rulesets.fan_council.rules.terms import FIGHTS, Conclusion, Element, Order, Token


def facts_of(op: Operation) -> dict[str, Fact]:
    facts: dict[str, Fact] = {
        "winner": lambda p: result_of(p, op).winner,
        "success": lambda p: result_of(p, op).winner == op.attacker.name,
        "outcome": lambda p: result_of(p, op).outcome,
    }
    if op.scenario.order in MISSIONS:
        facts["outcome"] = fact_of(op.missions[0].report, lambda report: report.outcome)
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
        "damage": fact_of(side.damage, fp),
        "reinforced_fp": fact_of(side.reinforced, fp),
        "vips_lost": fact_of(side.vips_lost, int),
        "vips_captured": fact_of(side.vips_captured, int),
        "salvage": fact_of(side.salvage, fp),
        "captured_fp": fact_of(side.equipment, fp),
        "ransom_rp": fact_of(side.ransom, fp),
        "prisoners": fact_of(side.prisoners, words),
        "retreated": fact_of(side.retreated, bool),
        "modifier": fact_of(side.modifier, int),
    }


def ship_of(p: Position, unit: Unit) -> Ship:
    """A wreck is lost until a roll says otherwise."""
    ship = p[unit.condition].ship
    return Ship.LOST if ship in (Ship.WRECKED, Ship.WRECKED_IN_MEGAMEK) else ship


def _unit_facts(unit: Unit) -> dict[str, Fact]:
    carried = [token for token in Token if unit.tokens.initial.of(token)]
    return {
        "fp": fact_of(unit.condition, lambda condition: fp(condition.quarters)),
        "quality": fact_of(unit.condition, lambda condition: condition.quality),
        "marines": fact_of(unit.marines, fp),
        "ship": partial(ship_of, unit=unit),
        "hull": fact_of(unit.condition, lambda condition: fp(condition.hull)),
        "present_fp": fact_of(unit.condition, lambda condition: fp(condition.present)),
        "prize_fp": fact_of(unit.prize, fp),
        "surrendered": fact_of(unit.surrendered, bool),
        **{f"tokens.{token}": fact_of(unit.tokens, partial(Tokens.of, token=token)) for token in carried},
    }


def _fight_facts(op: Operation) -> dict[str, Fact]:
    def battle(place: int) -> Fact:
        return fact_of(op.battles, lambda winners: winners[place] if place < len(winners) else NOBODY)

    facts = {
        "salvage_pool": fact_of(op.pool, fp),
        "rounds_fought": fact_of(op.rounds_fought, int),
        "landed": fact_of(op.landed, bool),
        "rp": fact_of(op.plunder, lambda plunder: plain(plunder.rp)),
        "rp_later": fact_of(op.plunder, lambda plunder: plain(plunder.rp_a_cycle * plunder.cycles)),
        "rp_cycles": fact_of(op.plunder, lambda plunder: plunder.cycles),
        "base.aero_fp": fact_of(op.defences, lambda defences: fp(defences.aero)),
        "base.ground_fp": fact_of(op.defences, lambda defences: fp(defences.ground)),
    }
    if op.scenario.order == Order.INVASION:
        facts["battles.fought"] = fact_of(op.battles, len)
        facts |= {f"battles.{place + 1}": battle(place) for place in range(2)}
    return facts


def _offline_turns(havoc: Havoc, element: str | None = None) -> int:
    return max((turns or 0 for name, turns in havoc.elements if element in (None, name)), default=0)


def _is_destroyed(havoc: Havoc, element: str | None = None) -> bool:
    return any(turns is None for name, turns in havoc.elements if element in (None, name))


def _hex_facts(op: Operation) -> dict[str, Fact]:
    facts = {
        "offline_turns": fact_of(op.havoc, _offline_turns),
        "element_destroyed": fact_of(op.havoc, _is_destroyed),
        "horrors": fact_of(op.havoc, lambda havoc: havoc.horrors),
        "terror_successes": fact_of(op.havoc, lambda havoc: havoc.terror),
        "terrorized_turns": fact_of(op.havoc, lambda havoc: TERROR_TURNS(havoc.terror)),
        "adjacent_terrorized": fact_of(op.havoc, lambda havoc: havoc.adjacent_terrorized),
        "biosphere_damaged": fact_of(op.havoc, lambda havoc: havoc.biosphere_damaged),
        "station_destroyed": fact_of(op.havoc, lambda havoc: havoc.station_destroyed),
        "infected": fact_of(op.havoc, lambda havoc: havoc.infected),
        "tokens_used": fact_of(op.atrocities, lambda atrocities: atrocities.tokens),
        "tokens_on_ground": fact_of(op.atrocities, lambda atrocities: atrocities.on_ground),
        "terrorism_used": fact_of(op.atrocities, lambda atrocities: atrocities.terrorism),
        "bloodbath": fact_of(op.bloodbath, bool),
    }
    struck = [strike.element for _, strike in op.strikes if strike.element in list(Element)]
    for element in dict.fromkeys(map(str, (*op.scenario.hex.elements, *struck))):
        facts[f"elements.{element}.offline_turns"] = fact_of(op.havoc, partial(_offline_turns, element=element))
        facts[f"elements.{element}.destroyed"] = fact_of(op.havoc, partial(_is_destroyed, element=element))
    return facts


def leading_missions(op: Operation) -> list[Mission]:
    """The missions that the plain facts speak of: those of the side that has the first."""
    return [mission for mission in op.missions if mission.side is op.missions[0].side]


def _mission_facts(op: Operation) -> dict[str, Fact]:
    missions = leading_missions(op)

    def first(field: str, otherwise: Value = 0) -> Fact:
        return lambda p: getattr(p[missions[0].report], field) if missions else otherwise

    counts = "row", "team_out_turns", "enemy_team_out_turns", "rebel_fp", "vip_out_turns", "operations_turned"
    return {
        "cost_rp": lambda p: plain(sum((p[mission.report].cost for mission in missions), Fraction(0))),
        "team": first("team", NOBODY),
        "enemy_team": first("enemy_team", NOBODY),
        "revealed": lambda p: any([p[op.plunder].caught, *(is_revealed(p[mission.report]) for mission in missions)]),
        "disabled_percent": lambda p: min(100, sum(p[mission.report].disabled_percent for mission in missions)),
        "technology_stolen": first("technology_stolen", False),
        **{name: first(name) for name in counts},
    }


def _facts_within_a_fight(mission: Mission) -> dict[str, Fact]:
    return {
        "success": fact_of(mission.report, lambda report: report.outcome == Conclusion.SUCCESS),
        "cost_rp": fact_of(mission.report, lambda report: plain(report.cost)),
        "row": fact_of(mission.report, lambda report: report.row),
        "team": fact_of(mission.report, lambda report: report.team),
        "team_out_turns": fact_of(mission.report, lambda report: report.team_out_turns),
        "disabled_percent": fact_of(mission.report, lambda report: report.disabled_percent),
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

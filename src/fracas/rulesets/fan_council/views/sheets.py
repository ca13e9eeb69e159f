"""The opening and the close of the after-action report (FC-18), as each seat may know them."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache

from fracas.engine import Block, Note, Position, Sheet, counted, possessive, registry, words
from fracas.engine.catalogue import Ruling
from fracas.rulesets.fan_council.rules.arithmetic import decimal, fp
from fracas.rulesets.fan_council.rules.forces import kind_of
from fracas.rulesets.fan_council.rules.missions import account_of, is_revealed
from fracas.rulesets.fan_council.rules.pirates import pirate_units
from fracas.rulesets.fan_council.rules.state import NOBODY, Mission, Operation, Post, Report, Ship, Side, Unit
from fracas.rulesets.fan_council.rules.tables import MISSIONS, TERROR_TURNS, TOKEN_MARKS
from fracas.rulesets.fan_council.rules.terms import Conclusion, Order, Team, Token
from fracas.rulesets.fan_council.views.drawing import draw_forces
from fracas.rulesets.fan_council.views.facts import ship_of
from fracas.rulesets.fan_council.views.secrets import known_units, knows_of, knows_the_base

_MOST_MARKS = 5
_CONTESTS = (Order.BATTLE, Order.TRIAL, Order.NAVAL_ENGAGEMENT, Order.PIRATE_BASE)
_CALLED = {Order.BREAK_INTERDICTION: "breakthrough", Order.BLOCKADE_RUNNING: "blockade run"}
_SHIP_NOTES = {Ship.CAPTURED: "ship captured", Ship.SALVAGEABLE: "wreck, salvageable", Ship.LOST: "ship lost"}


def _fp(amount: int) -> str:
    return f"{fp(amount):.2f}"


def situation(p: Position, op: Operation, seat: str | None) -> list[Block]:
    if op.scenario.order in MISSIONS and not knows_of(p, op.missions[0], seat):
        return [Note("Nothing is known of any mission.")]
    blocks: list[Block] = [Note(_headline(op))]
    if any(known := [known_units(p, op, side, seat) for side in op.sides]):
        blocks.append(draw_forces(p, op, known))
    for side, units in zip(op.sides, known, strict=True):
        if units:
            rows = tuple((*_identity(p, unit), _fp(p[unit.condition].quarters), _notes(p, unit)) for unit in units)
            blocks.append(Sheet(_title(p, op, side, units), ("Unit", "Type", "Quality", "FP", "Notes"), rows))
    return [*blocks, *map(Note, _state_of_play(p, op, seat))]


def _headline(op: Operation) -> str:
    scenario = op.scenario
    place = f" at {scenario.hex.name}" if scenario.hex.name else ""
    target = f", targeting {scenario.target}" if scenario.target else ""
    terms = {
        "by pirate point": scenario.pirate_transit,
        "under zellbrigen": scenario.zellbrigen,
        "into a blockade": scenario.hex.blockade,
    }
    how = "".join(f", {term}" for term, holds in terms.items() if holds)
    return f"{scenario.order.caption}{place}: {op.attacker.name} against {op.defender.name}{target}{how}."


def _title(p: Position, op: Operation, side: Side, units: list[Unit]) -> str:
    here = sum(p[unit.condition].present for unit in units)
    factions: Counter[str] = Counter()
    for unit in units:
        factions[unit.listed.faction or side.name] += unit.condition.initial.present
    # The largest force commands, unless the allies agree otherwise (FC-5).
    commander = f", commanded by {side.orders.commander or factions.most_common(1)[0][0]}" if len(factions) > 1 else ""
    return f"{side.name} ({'attacker' if side is op.attacker else 'defender'}{commander}): {_fp(here)} FP in the hex"


def _identity(p: Position, unit: Unit) -> tuple[str, str, str]:
    """A unit's tokens are part of its name (FC-48)."""
    held = ((TOKEN_MARKS[token], p[unit.tokens].of(token)) for token in Token)
    marks = "".join(mark * number if number <= _MOST_MARKS else f"{mark}x{number}" for mark, number in held)
    condition = p[unit.condition]
    kind = kind_of(unit, condition) if condition.quarters and not unit.listed.in_air else unit.listed.type
    return f"{unit.name} {marks}".rstrip(), kind, condition.quality


def _notes(p: Position, unit: Unit) -> str:
    condition, listed = p[unit.condition], unit.listed
    notes = {
        str(listed.faction): listed.faction,
        f"hull {_fp(condition.hull)}": condition.hull,
        f"marines {_fp(p[unit.marines])}": p[unit.marines] and condition.quarters,
        counted(listed.taxis, "taxi"): listed.taxis and condition.quarters,
        "in the air": listed.in_air,
        str(listed.order): listed.order,
        f"{listed.reserve} reserve": condition.post == Post.WAITING,
        f"{_fp(condition.behind)} not called": condition.behind,
        "has left": condition.post == Post.GONE,
        "surrendered": p[unit.surrendered],
        _SHIP_NOTES.get(ship_of(p, unit), ""): ship_of(p, unit) in _SHIP_NOTES,
    }
    return ", ".join(note for note, holds in notes.items() if holds)


def _state_of_play(p: Position, op: Operation, seat: str | None) -> Iterator[str]:
    if battles := p[op.battles]:
        yield f"Battles so far went to {words(battles)}."
    if p[op.pool] and p[op.result].outcome == Conclusion.CONTINUES:
        yield f"The salvage pool stands at {_fp(p[op.pool])} FP."
    if interdiction := p[op.interdiction]:
        whose = possessive(op.sides[interdiction.side])
        yield f"{whose} interdiction fails after {fp(interdiction.margin) / 4:g} FP more."
    for side in op.sides:
        if p[side.disrupted]:
            yield f"{side.name} is disrupted."
        if p[side.edge]:
            yield f"{side.name} rolls at {p[side.edge]:+} for events."
        for due, place, amount in p[side.inbound] if seat in (None, side.name) else ():
            yield f"{_fp(amount)} FP of {side.units[place].name} arrive in round {due}."


def after_action(p: Position, op: Operation, seat: str | None) -> list[Block]:
    def before(unit: Unit) -> str:
        return "as rolled" if unit.name in pirate_units(op.scenario) else _fp(unit.condition.initial.quarters)

    blocks: list[Block] = [] if op.scenario.order in MISSIONS else [Note(_verdict(p, op))]
    for mission in op.missions:
        if knows_of(p, mission, seat) and p[mission.report].outcome != Conclusion.NONE:
            blocks.append(Note(" ".join(_debriefing(mission, p[mission.report], seat))))
    for side in op.sides:
        if units := known_units(p, op, side, seat):
            rows = tuple((*_identity(p, u), before(u), _fp(p[u.condition].quarters), _notes(p, u)) for u in units)
            title = f"{side.name}: {_fp(sum(p[unit.condition].quarters for unit in units))} FP survive"
            blocks.append(Sheet(title, ("Unit", "Type", "Quality", "Before", "After", "Notes"), rows))
    blocks += map(Note, (*_gains(p, op), *_lasting_effects(p, op, seat)))
    if op.scenario.order not in MISSIONS or seat in (None, op.attacker.name):
        blocks += map(Note, _authorities(p, op))
    return blocks or [Note("Nothing to report.")]


def _verdict(p: Position, op: Operation) -> str:
    (outcome, winner), what = p[op.result], _CALLED.get(op.scenario.order) or op.scenario.order.replace("-", " ")
    if outcome == Conclusion.CONTINUES:
        return f"Undecided: the {what} continues."
    if outcome == Conclusion.NONE:
        return "The defences are rolled, and nobody attacks yet."
    how = {Conclusion.SUCCESS: "succeeds", Conclusion.CAUGHT: "is caught", Conclusion.TURNED_BACK: "is turned back"}
    retreats = "".join(f" {side.name} retreats." for side in op.sides if p[side.retreated] and _has_survivors(p, side))
    result = "" if op.scenario.order in _CONTESTS else f" The {what} {how.get(outcome, 'fails')}."
    return f"Winner: {'nobody' if winner == NOBODY else winner}.{result}{retreats}"


def _has_survivors(p: Position, side: Side) -> bool:
    return any(p[unit.condition].quarters for unit in side.roster if unit.name in p[side.declared])


def _debriefing(mission: Mission, report: Report, seat: str | None) -> Iterator[str]:
    own = seat in (None, mission.side.name)
    account = account_of(mission, report, true=seat != mission.side.name)
    yield f"{possessive(mission.side.name)} {mission.order.caption} {account}."
    if own:
        yield f"It cost {decimal(report.cost)} RP."
    if report.team != Team.NONE:
        out = f", out for {counted(report.team_out_turns, 'turn')}" if report.team_out_turns and own else ""
        yield f"Team: {report.team}{out}{', nationality revealed' * is_revealed(report)}."
    if report.enemy_team != Team.NONE and (seat != mission.side.name or mission.order == Order.ATTACK_ENEMY_SF_TEAM):
        yield f"{possessive(mission.enemy.name)} team: {report.enemy_team}."
    yields = {
        f"{report.rebel_fp} FP of rebels appear.": report.rebel_fp,
        f"The VIP is out for {counted(report.vip_out_turns, 'turn')}.": report.vip_out_turns,
        f"{report.disabled_percent}% of the enemy was kept out.": report.disabled_percent,
        f"{counted(report.operations_turned, 'operation')} turned.": report.operations_turned and seat is None,
        "A technology is stolen instead of SP.": report.technology_stolen and own,
    }
    yield from (text for text, holds in yields.items() if holds)


def _gains(p: Position, op: Operation) -> Iterator[str]:
    if p[op.pool]:
        yield f"Salvage pool: {_fp(p[op.pool])} FP."
    for side, enemy in op.pairs:
        gains = {
            f"{_fp(p[side.salvage])} FP of salvage": p[side.salvage],
            f"{_fp(p[side.equipment])} FP of captured equipment": p[side.equipment],
            f"prisoners to ransom for {_fp(p[side.ransom])} RP": p[side.ransom],
            **{f"{unit.name} as a green prize of {_fp(p[unit.prize])} FP": p[unit.prize] for unit in enemy.roster},
        }
        if taken := [gain for gain, amount in gains.items() if amount]:
            yield f"{side.name} gains {words(taken)}."


def _lasting_effects(p: Position, op: Operation, seat: str | None) -> Iterator[str]:
    havoc, plunder, defences = p[op.havoc], p[op.plunder], p[op.defences]
    for element, turns in havoc.elements:
        yield f"Hit: {element}, " + ("destroyed." if turns is None else f"offline for {counted(turns, 'turn')}.")
    effects = {
        f"The hex loses {decimal(plunder.rp)} RP.": plunder.rp,
        f"It loses {decimal(plunder.rp_a_cycle)} RP a cycle for {plunder.cycles} cycles.": plunder.cycles,
        f"{op.attacker.name} is identified.": plunder.caught,
        f"The hex is terrorized for {TERROR_TURNS(havoc.terror)} turns.": havoc.terror,
        f"Adjacent hexes terrorized for 3 turns: {havoc.adjacent_terrorized}.": havoc.adjacent_terrorized,
        "The space station is destroyed.": havoc.station_destroyed,
        "The world drops a level of development.": havoc.biosphere_damaged,
        "The hex is infected.": havoc.infected,
    }
    yield from (text for text, holds in effects.items() if holds)
    if knows_the_base(p, op, seat):
        yield f"The base had {_fp(defences.aero)} FP aloft and {_fp(defences.ground)} FP within."
    for side in op.sides:
        if lost := p[side.vips_lost]:
            yield f"{side.name} loses {counted(lost, 'VIP')}, {p[side.vips_captured]} of them alive."
        if p[side.modifier]:
            yield f"{side.name} rolls at {p[side.modifier]:+} for the rest of the turn."


@cache
def _rulings() -> Iterable[Ruling]:
    return registry.ruleset("fan-council").catalogue.rulings.values()


def _authorities(p: Position, op: Operation) -> Iterator[str]:
    if rulings := [f"{ruling.id} ({ruling.title})" for ruling in _rulings() if ruling.id in p[op.relied_on]]:
        yield f"Rulings relied on: {', '.join(rulings)}."
    changed = op.options.model_dump(exclude_unset=True, exclude_defaults=True, warnings=False)
    yield f"Options: {', '.join(_settings(changed))}." if changed else "Options: all at their defaults."


def _settings(options: dict[str, object], prefix: str = "") -> Iterator[str]:
    for name, value in options.items():
        if isinstance(value, dict):
            yield from _settings(value, f"{name}.")
        else:
            yield f"{prefix}{name} = {str(value).lower()}"

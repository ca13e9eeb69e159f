"""Any operation between units on the map: who is listed for it, and what it leaves of them (FC-R111)."""

from dataclasses import replace
from typing import Any

from fracas.engine import Board, counted
from fracas.fan_council_campaign.orders.order import Operation
from fracas.fan_council_campaign.rules.operations import Engagement, FinishedFight, conduct
from fracas.fan_council_campaign.rules.turn import Momentum, Salvage, Turn, Waiting
from fracas.fan_council_campaign.rules.war.forces import NOBODY, UNMARKED, Parties, Party
from fracas.fan_council_campaign.rules.war.havoc import ravage
from fracas.fan_council_campaign.rules.war.vips import lose_vips
from fracas.fan_council_campaign.rules.war.wrecks import settle_ship
from fracas.fan_council_campaign.world.knowledge import sighting
from fracas.fan_council_campaign.world.listing import hex_listing, unit_listing
from fracas.fan_council_campaign.world.pieces import Unit
from fracas.rulesets.fan_council.battle import FanCouncil
from fracas.rulesets.fan_council.rules import state
from fracas.rulesets.fan_council.rules.arithmetic import exact_fp
from fracas.rulesets.fan_council.rules.missions import rally, shake
from fracas.rulesets.fan_council.rules.state import Absent, Atrocities, Initiative, Post, Ship, Side
from fracas.rulesets.fan_council.rules.terms import (
    FIGHTS,
    NAVAL_TYPES,
    ORBITAL_TOKENS,
    RAIDS,
    TAKE_ROUNDS,
    Conclusion,
    Quality,
    Token,
    UnitOrder,
    UnitType,
)
from fracas.rulesets.fan_council.scenario.checks import USUAL_ROUNDS
from fracas.rulesets.fan_council.scenario.fields import MAX_UNITS, UnitModel
from fracas.rulesets.fan_council.scenario.roster import orbital_allowance, tokens_of

_IN_SPACE = (Operation.NAVAL_ENGAGEMENT, Operation.PLANNED_NAVAL_ENGAGEMENT, Operation.BLOCKADE)
_SALVAGED_BY_THE_WINNER = (Operation.TRIAL, Operation.NAVAL_ENGAGEMENT)


def rounds_left(t: Turn, where: str, parties: Parties) -> int:
    """A fight starts when the hex, and all who are in it, have done with their earlier ones (FC-R120)."""
    present = (name for party in parties for name, fields in party.units.items() if "reserve" not in fields)
    return USUAL_ROUNDS - max((t.hex_rounds.get(where, 0), *(t.unit_rounds.get(name, 0) for name in present)))


def fight(
    t: Turn, scope: str, order: Operation, where: str, parties: Parties, caption: str = "", **fields: Any
) -> FinishedFight:
    """Fight it, and write its losses, spoils and havoc into the world. `fields` go into its scenario."""
    striking = (strike.get(key) for strike in fields.get("strikes", ()) for key in ("by", "target"))
    named = {fields.get("target"), *striking}
    parties = _fielded(t, where, parties[0], parties[1], named), _fielded(t, where, parties[1], parties[0], named)
    left = rounds_left(t, where, parties)
    time = ""
    if 0 < left < USUAL_ROUNDS and order in TAKE_ROUNDS:
        fields["rounds"], time = left, f", with {counted(left, 'round')} of the turn left"
    names = [name for party in parties for name in party.units]
    sides = parties[0].side(t), parties[1].faction
    engagement = Engagement(
        scope,
        _scenario(t, order, where, parties, sides) | fields,
        seats={side: party.factions(t) for side, party in zip(sides, parties, strict=True)},
        title=f"{caption or order.caption} at {t.world.label(where)}: {sides[0]} against {sides[1]}{time}",
        negotiable=order in FIGHTS and all(party.units for party in parties),
        walkover=not parties[1].units and order != Operation.PIRATE_BASE,
        play=lambda board, battle: _with_momentum(t, where, parties, board, battle),
    )
    try:
        if t.engaged.intersection(names):
            raise Waiting
        outcome = conduct(t, engagement)
    except Waiting:
        t.engaged.update(names)
        raise
    _keep_time(t, where, parties, outcome, USUAL_ROUNDS - left)
    _settle(t, scope, where, parties, outcome)
    return outcome


def _fielded(t: Turn, where: str, party: Party, enemy: Party, named: set[str | None]) -> Party:
    """One fight takes only so many units. Past that a side fields its largest, and is told so (FC-R124)."""
    room = MAX_UNITS - min(MAX_UNITS // 2, len(enemy.units) + len(enemy.extras)) - len(party.extras)
    if len(party.units) <= room:
        return party
    ranked = sorted(party.units, key=lambda name: (name not in named, -t.world.units[name].fp))
    idle = set(ranked[room:])
    text = f"A fight takes {MAX_UNITS} units at most, so at {t.world.label(where)} the smallest stand by"
    t.inform(party.faction, "FC-R124", f"{text}: {', '.join(ranked[room:])}. Merge them to bring them in")
    return replace(party, units={name: fields for name, fields in party.units.items() if name not in idle})


def _keep_time(t: Turn, where: str, parties: Parties, outcome: FinishedFight, start: int) -> None:
    if not (fought := outcome.of(outcome.op.rounds_fought)):
        return
    t.hex_rounds[where] = start + fought
    for side, party in zip(outcome.op.sides, parties, strict=True):
        for piece in side.roster:
            post = outcome.of(piece.condition).post
            came = post == Post.HERE or (post == Post.GONE and piece.name in outcome.of(side.declared))
            if came and piece.name in party.units:
                t.unit_rounds[piece.name] = start + fought


def _scenario(t: Turn, order: Operation, where: str, parties: Parties, sides: tuple[str, str]) -> dict[str, Any]:
    units: dict[str, Any] = {}
    for side, party in zip(sides, parties, strict=True):
        for name, more in party.units.items():
            faction = t.world.units[name].faction
            allied = faction != party.faction and side != UNMARKED
            units[name] = _listing(t, name, side) | more | ({"faction": faction} if allied else {})
        units |= {name: {"side": side} | listing for name, listing in party.extras.items()}
    return {
        "order": order.value,
        "attacker": sides[0],
        "defender": sides[1],
        "hex": hex_listing(t.world.at(where), t.world.label(where), parties[1].faction),
        "units": units,
        "sides": {side: party.standing_orders() for side, party in zip(sides, parties, strict=True)},
    }


def _listing(t: Turn, name: str, side: str) -> dict[str, Any]:
    listing = unit_listing(t.world.units[name], side)
    if "in_air" in getattr(t.order_of.get(name), "options", ()):
        listing["in_air"] = True
    if name in t.orbitals_left:
        left = min(orbital_allowance(UnitModel(**listing))[Token.ORBITAL_LIMITED], t.orbitals_left[name])
        listing["tokens"] = listing.get("tokens", {}) | {Token.ORBITAL_LIMITED.value: left}
    return listing


def tokens_held(t: Turn, name: str, token: Token) -> int:
    return tokens_of(UnitModel(**_listing(t, name, NOBODY))).of(token)


def _with_momentum(t: Turn, where: str, parties: Parties, board: Board, battle: FanCouncil) -> None:
    """What an earlier fight in the hex did for the rest of the turn holds in this one (FC-114)."""
    op = battle.op
    for side, party in zip(op.sides, parties, strict=True):
        if momentum := t.momentum.get((where, party.faction)):
            board[side.edge] = board[side.modifier] = momentum.modifier
            board[side.initiative], board[side.absent] = Initiative(momentum.initiative), momentum.absent
            if momentum.leaderless:
                shake(board, op, side)
    battle.fight(board)
    for side in op.sides:
        rally(board, op, side)


def _settle(t: Turn, scope: str, where: str, parties: Parties, outcome: FinishedFight) -> None:
    op = outcome.op
    t.roll_for(scope + "/aftermath")
    what = f"{op.scenario.order.caption} at {where}"
    spent = {piece.name for piece in op.units if outcome.of(piece.tokens).biological < piece.tokens.initial.biological}
    carriers = (t.world.units[name] for party in parties for name in party.units if name in spent)
    recipe = next((unit.recipes[0] for unit in carriers if unit.recipes), None)
    witnesses = [faction for party in parties for faction in party.factions(t)]
    for side, party, enemy in zip(op.sides, parties, parties[::-1], strict=True):
        for piece in side.roster:
            if piece.name in party.units:
                _settle_unit(t, outcome, piece, enemy, where, what)
                if piece.name in outcome.of(side.declared) and not outcome.is_unseen:
                    _disclose(t, piece.name, where, witnesses, outcome.of(op.rounds_fought) > 0)
        t.books.bank(party.faction, outcome.fp(side.equipment), "FC-17", f"Captured equipment: {what}")
        _gather_salvage(t, where, party.faction, outcome, side, what)
        lost, captured = outcome.of(side.vips_lost), outcome.of(side.vips_captured)
        lose_vips(t, scope, where, party.faction, enemy.faction, lost, captured)
        _carry_on(t.momentum.setdefault((where, party.faction), Momentum()), outcome, side)
    count_toll(t, where, outcome, witnesses)
    ravage(t, where, outcome.of(op.havoc), recipe)


def _gather_salvage(t: Turn, where: str, faction: str, outcome: FinishedFight, side: Side, what: str) -> None:
    """A raider's share is its own, and so is what a visitor wins by FC-R16. The rest goes with the hex (FC-R122)."""
    op, fp = outcome.op, outcome.fp(side.salvage)
    kind = Operation.NAVAL_ENGAGEMENT if outcome.of(op.plan_failed) else op.scenario.order
    by_winning = kind in _SALVAGED_BY_THE_WINNER or op.options.salvage_to == "winner"
    won = by_winning and outcome.of(op.result).winner == side.name and faction != t.world.at(where).owner
    if (kind in RAIDS and side is op.attacker) or (won and kind != Operation.INVASION):
        t.books.bank(faction, fp, "FC-15", f"Salvage: {what}")
    elif fp:
        t.salvage.append(Salvage(where, fp, faction, what))


def count_toll(t: Turn, where: str, outcome: FinishedFight, witnesses: list[str]) -> None:
    op, toll = outcome.op, t.toll(where)
    before, now = toll.atrocities, outcome.of(op.atrocities)
    toll.damage += sum(outcome.of(side.damage) for side in op.sides)
    toll.bloodbath |= outcome.of(op.bloodbath)
    terrorism = before.terrorism or now.terrorism
    toll.atrocities = Atrocities(before.tokens + now.tokens, before.on_ground + now.on_ground, terrorism)
    toll.factions.update(witnesses)


def _carry_on(momentum: Momentum, outcome: FinishedFight, side: Side) -> None:
    momentum.modifier, momentum.initiative = outcome.of(side.modifier), outcome.of(side.initiative).bonus
    if side is outcome.op.defender:
        _wear_down_interdiction(momentum, outcome, side)
    for mission in (mission for mission in outcome.op.missions if mission.enemy is side):
        report = outcome.of(mission.report)
        if mission.order == Operation.DESTROY_SUPPLIES:
            momentum.absent = Absent(this_turn=min(100, momentum.absent.this_turn + report.disabled_percent))
        momentum.leaderless |= mission.order == Operation.HEADHUNTING and report.outcome == Conclusion.SUCCESS


def _wear_down_interdiction(momentum: Momentum, outcome: FinishedFight, side: Side) -> None:
    """Once a quarter of a fleet is lost, it keeps nobody from landing for the rest of the turn (FC-35)."""
    if outcome.kind in _IN_SPACE:
        craft = (piece for piece in side.roster if piece.type in NAVAL_TYPES and piece.listed.order != UnitOrder.HOLD)
        momentum.fleet = momentum.fleet or sum(piece.condition.initial.present for piece in craft)
        momentum.fleet_lost += outcome.of(side.damage)
    failed = any(event.rule == "FC-35" for event in outcome.events)
    momentum.interdiction_broken |= failed or 0 < momentum.fleet <= 4 * momentum.fleet_lost


def _disclose(t: Turn, name: str, where: str, witnesses: list[str], fought: bool) -> None:
    """A unit that takes part is declared in full (FC-1), to the thread and so in time to all (FC-127)."""
    unit = t.world.units[name]
    t.posted[name] = seen = sighting(t.number, unit, where, disguised=name in t.disguised)
    for faction in witnesses:
        if faction != unit.faction and faction in t.world.factions:
            t.world.factions[faction].sightings[name] = seen
    if fought:
        unit.fought_in = t.number


def _settle_unit(t: Turn, outcome: FinishedFight, piece: state.Unit, enemy: Party, where: str, what: str) -> None:
    name, unit, condition = piece.name, t.world.units[piece.name], outcome.of(piece.condition)
    before = unit.model_copy()
    _spend_tokens(t, outcome, piece, unit, what)
    t.books.set_fp(name, exact_fp(condition.quarters), "FC-R111", what)
    unit.quality = Quality.REGULAR if unit.is_team and condition.quality == Quality.GREEN else condition.quality
    if piece.listed.marines:
        unit.marines = outcome.fp(piece.marines)
    if outcome.of(piece.surrendered) and enemy.faction in t.world.factions:
        for token, number in list(unit.tokens.items()):
            for _ in range(number):
                t.books.pass_token(name, t.books.stockpile(enemy.faction, where), token, "FC-115", "surrendered")
    if condition.ship != Ship.NONE:
        settle_ship(t, name, before, outcome, piece, enemy, where)
    lasts = condition.ship == Ship.AFLOAT or (unit.type == UnitType.STOCKPILE and unit.tokens)
    if not unit.fp and not lasts:
        t.books.destroy(name, "FC-R111", what)


def _spend_tokens(t: Turn, outcome: FinishedFight, piece: state.Unit, unit: Unit, what: str) -> None:
    held, left = piece.tokens.initial, outcome.of(piece.tokens)
    for token in list(unit.tokens):
        if token not in ORBITAL_TOKENS and left.of(token) < held.of(token):
            t.books.add_tokens(piece.name, token, left.of(token) - held.of(token), "FC-115", f"spent in the {what}")
    # Limited orbital tokens come back only when the turn ends (FC-115).
    if left.orbital_limited < held.orbital_limited:
        t.orbitals_left[piece.name] = left.orbital_limited

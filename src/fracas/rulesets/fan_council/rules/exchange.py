"""One exchange: Simple Resolution (FC-9) or a MegaMek game (FC-8)."""

from typing import NamedTuple

from fracas.engine import Board, Modifier, Narrator, Position, itemised, narration, query, step, total_of
from fracas.rulesets.fan_council.rules.acting import as_side, dealing_hits, happens_to, side_percentage, taking_part
from fracas.rulesets.fan_council.rules.arithmetic import Share, fp
from fracas.rulesets.fan_council.rules.boarding import seize_opportunity
from fracas.rulesets.fan_council.rules.criticals import make_checks
from fracas.rulesets.fan_council.rules.fighting import Captures, Threat
from fracas.rulesets.fan_council.rules.forces import Force, Forces, draw_up, line_of, stands, strength
from fracas.rulesets.fan_council.rules.losses import (
    allocate,
    fails_survival,
    give_up,
    hurt,
    reduced,
    withdraw_from_line,
)
from fracas.rulesets.fan_council.rules.repairs import assess_damage, recover
from fracas.rulesets.fan_council.rules.state import Game, Operation, Ship, Side, Unit
from fracas.rulesets.fan_council.rules.tables import INTERDICTION, SIMPLE_RESOLUTION, Chart, Row

LAST_STAND_PERCENT = 10
BREAKING_INTERDICTION = 2


class Clash(NamedTuple):
    """The terms of an exchange."""

    forces: Forces
    #: Whether the operation can go on after it, and whether this turn has a round left for that.
    goes_on: bool = False
    rounds_left: bool = True
    #: The side whose transports are trying to break an interdiction (FC-36).
    breaker: Side | None = None
    #: Whether its losses are summed with those of other exchanges (FC-R11).
    summed: bool = False

    @property
    def lasting(self) -> bool:
        """Whether an event's modifier may yet meet a roll."""
        return self.goes_on and self.rounds_left


class Verdict(NamedTuple):
    winner: Side | None
    driven_off: Side | None = None
    destroyed: tuple[Side, ...] = ()


def exchange(t: Board, op: Operation, clash: Clash) -> Verdict:
    draw_up(t, op, clash.forces)
    return engage(t, op, clash)


def engage(t: Board, op: Operation, clash: Clash) -> Verdict:
    """An exchange between forces that are drawn up, in FC-R4's order."""
    op.rely_on(t, "FC-R1", "FC-R10", "FC-R11", "FC-R12")
    happens_to(t, op, "exchange", taking_part(t, *op.sides))
    if game := _next_game(t, op):
        t.subheading("FC-8", "MegaMek game")
        with dealing_hits(t, op):
            for side in op.sides:
                _lose_battle_value(t, op, side, game)
        verdict = _take_the_count(t, op, clash, game.winner)
    else:
        t.subheading("FC-9", "Break Interdiction" if clash.breaker else "Simple Resolution")
        op.rely_on(t, "FC-R2", "FC-R4")
        for side in op.sides:
            _make_combat_roll(t, op, side, clash)
        verdict = _resolve_simply(t, op, clash)
    recover(t, op, lasting=clash.lasting)
    _announce(t, op, verdict)
    for side in op.sides:
        if t.keeps(side.initiative):
            t[side.initiative] = t[side.initiative]._replace(won_last_exchange=side is verdict.winner)
    return verdict


@step("FC-9")
def _resolve_simply(t: Board, op: Operation, clash: Clash) -> Verdict:
    for side in op.sides:
        make_checks(t, op, side, lasting=clash.lasting, disrupting=clash.goes_on)
    for side in op.sides if op.options.critical_events else ():
        _take_captives(t, op, side)
    for side in op.sides:
        _deal_damage(t, op, side)
    trade_damage(t, op)
    return _take_the_count(t, op, clash)


def _take_the_count(t: Board, op: Operation, clash: Clash, agreed_winner: str | None = None) -> Verdict:
    if clash.summed:
        _sum_losses(t, op)
    if Force.INTERDICTORS in clash.forces:
        _wear_down_interdiction(t, op)
    verdict = _judge(t, op, agreed_winner)
    if winner := verdict.winner:
        happens_to(t, op, "victory", taking_part(t, winner))
    assess_damage(t, op)
    return verdict


def combat_roll(t: Board, op: Operation, side: Side, chart: Chart[Row], rule: str, *more: Modifier) -> Row:
    """A roll that is already posted uses no dice, so effects can only add to it."""
    modifiers = (Modifier(side.orders.modifier, "modifier"), Modifier(t[side.edge], "events"), *more)
    with as_side(t, op, side, rule):
        if not (posted := t[side.posted]):
            return t.roll(chart.roll(*modifiers), rule, side.name, "{side} rolls", side=side, label="combat")
        modifiers += t.additions(rule, side.name, label="combat")
    t[side.posted] = posted[1:]
    total = posted[0] + total_of(modifiers)
    working = f"{posted[0]}{itemised(modifiers)} = {total}" if itemised(modifiers) else total
    t.tell(rule, "{side} has posted {working}: {row}", side=side, working=working, row=chart(total))
    return chart(total)


@step("FC-9", "FC-36")
def _make_combat_roll(t: Board, op: Operation, side: Side, clash: Clash) -> None:
    row = None
    if op.options.disrupted == "silent" and t[side.disrupted]:
        t.tell("FC-R9", "{side} is disrupted, and does not fight back", side=side)
    elif clash.breaker is None:
        row = combat_roll(t, op, side, SIMPLE_RESOLUTION, "FC-9")
    else:
        transports = Modifier(-BREAKING_INTERDICTION, "transports")
        modifier = transports if side is clash.breaker else Modifier(BREAKING_INTERDICTION, "interdicting")
        row = combat_roll(t, op, side, INTERDICTION, "FC-36", modifier)
    t[side.fighting.row], t[side.disrupted] = row, False
    if row is not None and row.letters and op.options.critical_events:
        # A side checks for its own high roll and for the enemy's low one, so perhaps twice (FC-R5).
        t[(op.enemy_of(side) if row.letters == "EC" else side).fighting.checks] += 1
    if not clash.lasting:
        t[side.edge] = 0


@step("FC-9", "FC-11")
def _take_captives(t: Board, op: Operation, side: Side) -> None:
    """Captures come before damage, and are not damage (FC-R6)."""
    enemy, (captives, boardings) = op.enemy_of(side), t[side.fighting.captures]
    t[side.fighting.captures] = Captures()
    if captives:
        t[enemy.fighting.lost] += captives
        for unit, amount in allocate(t, enemy, captives):
            give_up(t, op, unit, amount)
    for _ in range(boardings):
        seize_opportunity(t, op, side)


@step("FC-9")
def _deal_damage(t: Board, op: Operation, side: Side) -> None:
    """Its percentage of the FP that it has in the fight after captures."""
    if (percent := t[side.fighting.percent]) is None:
        return
    percent = side_percentage(t, op, side, "damage", percent, "FC-9")
    damage = op.share(strength(t, side), percent)
    t[side.fighting.percent], t[op.enemy_of(side).fighting.damage] = None, damage.quarters
    _tell_share(t, "FC-9", side, "deals", damage)


@narration
def _tell_share(t: Narrator, rule: str, side: Side, does: str, share: Share) -> None:
    t.tell(rule, "{side} ({units}) {does} {share}", side=side, units=line_of(t, side), does=does, share=share)


def trade_damage(t: Board, op: Operation) -> None:
    with dealing_hits(t, op):
        for side in op.sides:
            _take_damage(t, op, side)


@step("FC-9", "FC-43")
def _take_damage(t: Board, op: Operation, side: Side) -> None:
    """Damage stops at the side's FP in the fight, or at the tenth that a last stand keeps (FC-R7)."""
    own = side.fighting
    most = sum(t[own.line])
    if most and t[own.last_stand]:
        most -= (kept := max(1, op.share(most, LAST_STAND_PERCENT).quarters))
        if t[own.damage] > most:
            t.tell("FC-R7", "{side} makes a last stand, and keeps {kept} FP", side=side, kept=fp(kept))
            op.rely_on(t, "FC-R7")
    t[own.last_stand] = False
    t[own.damage] = damage = min(t[own.damage], most)
    t[own.lost] += damage
    for unit, amount in allocate(t, side, damage):
        _note_damaged(t, side, unit)
        hurt(t, unit, amount, "FC-9", hull_first=fails_survival(t, side, unit, amount))


def _note_damaged(t: Board, side: Side, unit: Unit) -> None:
    if t.keeps(side.fighting.damaged):
        t[side.fighting.damaged] += (unit.place,)


def _next_game(t: Board, op: Operation) -> Game | None:
    if not op.games:
        return None
    played = t[op.games_played]
    t[op.games_played] = min(played, len(op.games)) + 1
    return op.games[played] if played < len(op.games) else None


@step("FC-8")
def _lose_battle_value(t: Board, op: Operation, side: Side, game: Game) -> None:
    """A side loses the share of its FP that it lost of its BV (FC-R32), from the hulls of its lost ships first."""
    own, loss = side.fighting, op.share(sum(t[side.fighting.line]), game.lost[side.index])
    _tell_share(t, "FC-8", side, "loses", loss)
    op.rely_on(t, "FC-R32")
    t[own.damage] = t[own.lost] = left = loss.quarters
    for ship in (unit for unit in side.units if unit.name in game.ships_destroyed):
        condition = t[ship.condition]
        if condition.ship != Ship.AFLOAT or not (t[own.line][ship.place] or not condition.quarters):
            t.skip("FC-8", "{ship} was not in this game", ship=ship)
            continue
        left -= (taken := withdraw_from_line(t, side, ship, min(left, condition.hull)))
        t[ship.condition] = reduced(condition, taken)._replace(hull=0, ship=Ship.WRECKED_IN_MEGAMEK)
        t.tell("FC-8", "The ship {ship} is destroyed, for {amount} FP of that", ship=ship, amount=fp(taken))
    for unit, amount in allocate(t, side, left):
        _note_damaged(t, side, unit)
        hurt(t, unit, amount, "FC-8", Ship.WRECKED_IN_MEGAMEK)


@query
def _lost_less(p: Position, op: Operation) -> Side:
    return op.attacker if p[op.attacker.fighting.lost] < p[op.defender.fighting.lost] else op.defender


@step("FC-12", "FC-13")
def _judge(t: Board, op: Operation, agreed_winner: str | None) -> Verdict:
    """Who won (FC-R11), and who is driven off (FC-R8) or disrupted (FC-R9). The destroyed threaten nobody."""
    standing = [side for side in op.sides if stands(t, side)]
    threats = [t[side.fighting.threat] if side in standing else Threat() for side in op.sides]
    driven = [enemy for side, enemy in op.pairs if threats[side.index].drives_off]
    driven_off = driven[0] if len(driven) == 1 else None
    if agreed_winner:
        winner: Side | None = op.sides[agreed_winner != op.attacker.name]
    elif len(standing) < 2:
        winner = standing[0] if standing else None
    else:
        winner = op.enemy_of(driven_off) if driven_off else _lost_less(t, op)
    if driven[1:]:
        t.tell("FC-R8", "Each side would drive the other off, so neither does")
    for side, enemy in op.pairs:
        t[enemy.disrupted] = threats[side.index].disrupts
        t[side.fighting.threat] = Threat()
    disrupted = (enemy for side, enemy in op.pairs if threats[side.index].disrupts and enemy is not driven_off)
    op.rely_on(t, *["FC-R8"] * bool(driven), *("FC-R9" for side in disrupted if side in standing))
    return Verdict(winner, driven_off, tuple(side for side in op.sides if side not in standing))


@step("FC-3")
def _sum_losses(t: Board, op: Operation) -> None:
    t[op.lead] += t[op.defender.fighting.lost] - t[op.attacker.fighting.lost]


@step("FC-35")
def _wear_down_interdiction(t: Board, op: Operation) -> None:
    if interdiction := t[op.interdiction]:
        lost = t[op.sides[interdiction.side].fighting.lost]
        t[op.interdiction] = interdiction._replace(margin=max(0, interdiction.margin - 4 * lost))


@narration
def _announce(t: Narrator, op: Operation, verdict: Verdict) -> None:
    for side in op.sides:
        if side in verdict.destroyed:
            t.tell("FC-R8", "{side} has nothing left in the fight", side=side)
        elif side is verdict.driven_off:
            t.tell("FC-12", "{side} is driven off", side=side)
        elif t[side.disrupted]:
            t.tell("FC-12", "{side} is disrupted, and can give no orders next round", side=side)
    t.tell("FC-R11", "{side} wins the exchange", side=verdict.winner or "Nobody")

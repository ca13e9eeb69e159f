"""Ready reserves (FC-107) and unplanned reinforcement (FC-108): who may be called, and where they end."""

from fracas.fan_council_campaign.orders.checks.regrouping import DIVISIBLE, detachment
from fracas.fan_council_campaign.orders.order import READY_RESERVES, RESERVES, Command, Operation, Order
from fracas.fan_council_campaign.rules.operations import FinishedFight
from fracas.fan_council_campaign.rules.turn import Momentum, Turn
from fracas.fan_council_campaign.rules.war.forces import Parties, Party
from fracas.fan_council_campaign.rules.war.movement import convoys_of, fly
from fracas.fan_council_campaign.rules.war.withdrawals import haven
from fracas.fan_council_campaign.world.names import serial, unsigned
from fracas.fan_council_campaign.world.values import shown
from fracas.rulesets.fan_council.rules import state
from fracas.rulesets.fan_council.rules.arithmetic import exact_fp
from fracas.rulesets.fan_council.rules.state import Post
from fracas.rulesets.fan_council.rules.terms import Reserve

_NO_FIGHT = {
    Command.OFFENSIVE_READY_RESERVE: "its side began no battle or invasion there",
    Command.DEFENSIVE_READY_RESERVE: "no battle or invasion came against its side there",
    Command.UNPLANNED_REINFORCEMENT: "its side was in no battle or invasion there",
}


def stand_by(t: Turn, kind: Operation, where: str, parties: Parties) -> None:
    """List each side's reserves for this hex, if their way to it is open (FC-R121)."""
    for party, enemy, ready in zip(parties, parties[::-1], READY_RESERVES, strict=True):
        orders = [order for order in t.at_hand.get(where, ()) if _is_on_call(t, order, party, enemy, ready)]
        _clear_the_way(t, orders, invading=kind == Operation.INVASION and party is parties[0])
        for order in orders:
            if order not in t.void:
                party.units[order.unit] = {"reserve": Reserve.READY if order.kind == ready else Reserve.UNPLANNED}


def _is_on_call(t: Turn, order: Order, party: Party, enemy: Party, ready: Command) -> bool:
    """A side's own reserves for the hex, and its allies'."""
    name, enemies = order.unit, enemy.factions(t)
    if order.kind not in RESERVES or order in t.void or not t.is_own(name, order.faction) or order.faction in enemies:
        return False
    if name in t.reserves.arrived or name in t.reserves.late or name in t.under_way:
        return False
    if t.unit_rounds.get(name, 0) > t.hex_rounds.get(order.hex, 0):
        t.reserves.idle[order] = "it was fighting in its own hex"
        return False
    called = t.momentum.get((order.hex, party.faction), Momentum()).called_reserves
    callable_now = order.kind == Command.UNPLANNED_REINFORCEMENT or (order.kind == ready and not called)
    return callable_now and t.world.are_friends(party.faction, order.faction)


def _clear_the_way(t: Turn, orders: list[Order], *, invading: bool) -> None:
    """A reserve's flight plan is declared when the first fight that it waits for begins."""
    for convoy in convoys_of(t, orders, "reserve"):
        hexes = convoy.start, *convoy.lead.path
        barrier = t.routes.hostile_space_on(convoy.faction, hexes[:-1]) if invading and not convoy.lead.unseen else None
        if convoy.lead not in t.reserves.cleared:
            barrier = barrier or fly(t, convoy)
        elif not convoy.lead.uses_a_pirate_point:
            barrier = barrier or t.routes.blockade_on(convoy.faction, hexes)
        for order in convoy.orders:
            t.reserves.cleared.add(order)
            if barrier:
                t.cancel(order, barrier.rule, f"it cannot come: {barrier.cause}")


def settle(t: Turn, where: str, parties: Parties, outcome: FinishedFight) -> None:
    for side, party in zip(outcome.op.sides, parties, strict=True):
        for piece in side.roster:
            if not piece.listed.reserve or (name := piece.name) not in party.units:
                continue
            called, condition = outcome.of(piece.called), outcome.of(piece.condition)
            if called is None:
                t.reserves.idle[t.order_of[name]] = _why_uncalled(outcome, piece.listed.reserve)
            else:
                _pay_for_the_call(t, where, party, name, set_out=called > 0)
            has_come = condition.post == Post.HERE
            behind = condition.behind if has_come else condition.quarters - (called or 0)
            goes = bool(called) and (not behind or _part_company(t, piece, condition.quarters - behind, behind))
            if goes and has_come:
                t.books.move(name, where)
                t.reserves.arrived.add(name)
                continue
            # It takes no part in the side's advance or retreat.
            del party.units[name]
            if goes and condition.post == Post.WAITING:
                t.reserves.late.append(name)


def _part_company(t: Turn, piece: state.Unit, sent: int, behind: int) -> bool:
    """What was not called stays at home, as a unit of its own (FC-R119). Says whether the named unit leaves."""
    name, order, unit = piece.name, t.order_of[piece.name], t.world.units[piece.name]
    if unit.type not in DIVISIBLE:
        if sent < behind:
            t.inform(order.faction, "FC-R119", f"{name} sent only its lesser part, which goes home")
        return sent >= behind
    # What befell the part that fought did not befall the rest.
    rest = detachment(unit, t.world.regraded(exact_fp(behind), unit.quality, piece.listed.quality))
    rest.quality = piece.listed.quality
    if not sent:
        t.books.set_fp(name, rest.fp, "FC-R119", "the part that was not called")
        unit.quality = rest.quality
        return False
    t.books.set_fp(name, exact_fp(sent), "FC-R119", "leaves behind the part that was not called")
    # A name that is made from a cover name would give the disguise away.
    usual, numbered = f"{unsigned(name, unit.faction)} reserve", next(serial("Reserve", f"{t.number}/{name}"))
    label = t.books.enlist(numbered if name in t.disguised else usual, rest, "FC-R119", "not called")
    t.origins[label], t.order_of[label] = rest.hex, order
    text = f"{shown(rest.fp)} FP of {name} are not called, and stay at {rest.hex} as {label}"
    t.inform(order.faction, "FC-R119", text)
    return True


def _why_uncalled(outcome: FinishedFight, reserve: Reserve) -> str:
    if outcome.of(outcome.op.rounds_fought) < 2 and not outcome.continues:
        return "the fight was over in its first round"
    if reserve == Reserve.UNPLANNED:
        return "at no round's end was its side outnumbered 2 to 1 and able to call it"
    return "at no round's end was its side outnumbered and able to call it"


def _pay_for_the_call(t: Turn, where: str, party: Party, name: str, *, set_out: bool) -> None:
    order = t.order_of[name]
    t.reserves.called.add(order)
    if order.kind != Command.UNPLANNED_REINFORCEMENT:
        t.momentum[where, party.faction].called_reserves = True
        return
    t.void.add(order)
    if set_out:
        origin = t.origins[name]
        t.books.enter(order.faction, "mp", -order.mp, "FC-108", f"Row {order.row}: {name} is called")
        t.drained.add(origin)
        told = order.faction, t.world.at(origin).owner
        t.inform(told, "FC-108", f"{t.world.label(origin)} will yield nothing next turn")


def stand_down(t: Turn) -> None:
    """When the fighting is over: where the latecomers stop, and why the rest never came."""
    invading = {(invasion.hex, invasion.attacker) for invasion in t.world.invasions}
    for name in t.reserves.late:
        order, unit = t.order_of[name], t.world.units[name]
        holds = t.world.are_friends(unit.faction, t.world.at(order.hex).owner) or (order.hex, unit.faction) in invading
        if not unit.exists or name in t.under_way:
            continue
        if holds and (order.uses_a_pirate_point or not t.routes.blockader(unit.faction, order.hex)):
            to, verb = order.hex, "arrives after the fighting at"
        else:
            to, verb = haven(t, order.hex, unit.faction) or unit.hex, "comes too late, and stops at"
        t.books.move(name, to)
        t.inform(unit.faction, order.rule, f"{name} {verb} {t.world.label(to)}")
    for order in t.given(*RESERVES):
        if order not in t.reserves.called:
            why = t.reserves.idle.get(order) or f"{_NO_FIGHT[Command(order.kind)]} (raids do not count)"
            t.inform(order.faction, order.rule, f"{order.unit} is not called to {t.world.label(order.hex)}: {why}")

"""Ready reserves (FC-107) and unplanned reinforcement (FC-108): who may be called, and where they end."""

from fracas.campaign.operations import Outcome
from fracas.campaign.orders import RESERVES, Command
from fracas.campaign.rules.fights import Party
from fracas.campaign.rules.forces import haven, send
from fracas.campaign.turn import Momentum, Turn
from fracas.rulesets.fan_council.state import Post
from fracas.rulesets.fan_council.terms import Reserve


def stand_by(t: Turn, where: str, parties: tuple[Party, Party]) -> None:
    """List each side's reserves for this hex. Allies may send unplanned ones."""
    ready = Command.OFFENSIVE_READY_RESERVE, Command.DEFENSIVE_READY_RESERVE
    for party, enemy, kind in zip(parties, parties[::-1], ready, strict=True):
        called = t.momentum.get((where, party.faction), Momentum()).called_reserves
        for order in t.at_hand.get(where, ()):
            free = order.kind in RESERVES and order not in t.void and t.is_own(order.unit, order.faction)
            elsewhere = any(order.unit in taken for taken in (t.withdrawals, t.arrived, enemy.units))
            if not free or elsewhere or order.faction in enemy.factions(t):
                continue
            if order.kind == kind and order.faction in party.factions(t) and not called:
                party.units[order.unit] = {"reserve": Reserve.READY.value}
            elif order.kind == Command.UNPLANNED_REINFORCEMENT and t.world.are_friends(party.faction, order.faction):
                party.units[order.unit] = {"reserve": Reserve.UNPLANNED.value}


def settle(t: Turn, where: str, parties: tuple[Party, Party], outcome: Outcome) -> None:
    calls = {
        getattr(event.fields.get("unit"), "name", ""): event.roll is None or event.roll.read(event.dice)
        for event in outcome.events
        if event.rule in ("FC-37", "FC-38") and "due" in event.fields
    }
    for side, party in zip(outcome.op.sides, parties, strict=True):
        for piece in side.roster:
            if piece.listed.reserve and piece.name in party.units:
                if piece.name in calls:
                    _pay_for_the_call(t, where, party, piece.name, set_out=calls[piece.name])
                condition = outcome.of(piece.condition)
                if condition.post == Post.HERE and condition.present >= condition.behind:
                    t.books.move(piece.name, where)
                    t.arrived.add(piece.name)
                    continue
                # It takes no part in the side's advance or retreat.
                del party.units[piece.name]
                if condition.post == Post.WAITING and calls.get(piece.name):
                    _come_too_late(
                        t,
                        where,
                        piece.name,
                        outcome.of(outcome.op.result).winner != side.name and not outcome.continues,
                    )


def _pay_for_the_call(t: Turn, where: str, party: Party, name: str, *, set_out: bool) -> None:
    order = t.order_of[name]
    if order.kind != Command.UNPLANNED_REINFORCEMENT:
        t.momentum[where, party.faction].called_reserves = True
        return
    t.void.add(order)
    if set_out:
        origin = t.origins[name]
        t.books.enter(order.faction, "mp", -order.mp, "FC-108", f"Row {order.row}: {name} is called")
        t.drained.add(origin)
        t.inform(
            (order.faction, t.world.at(origin).owner), "FC-108", f"{t.world.label(origin)} will yield nothing next turn"
        )


def _come_too_late(t: Turn, where: str, name: str, side_lost: bool) -> None:
    rule = t.order_of[name].rule
    if side_lost:
        send(t, name, haven(t, where, t.world.units[name].faction), rule, "comes too late, and stops at")
    else:
        send(t, name, where, rule, "arrives after the fighting at")
